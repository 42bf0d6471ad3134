//! Buttons for the keys that drive, on a screen that may have no keyboard.

use egui::{Align2, Painter, Rect, Shape, Stroke, Vec2, vec2};

use super::theme::{self, FONT};
use super::{Control, Pass};
use crate::Key;

const SIDE: f32 = 52.0;
const GAP: f32 = 8.0;
const ARROWS: [(&str, Key, Vec2); 4] = [
    ("left", Key::Left, Vec2::LEFT),
    ("right", Key::Right, Vec2::RIGHT),
    ("up", Key::Up, Vec2::UP),
    ("down", Key::Down, Vec2::DOWN),
];

impl Pass<'_> {
    /// They are only painted here. Several can be held at once, so it is the app that follows the fingers.
    pub(super) fn pad(&mut self, painter: &Painter) {
        let (report, stage) = (&self.frame.report, self.state.layout.stage());
        let is_used =
            |name: &str| report.driving_keys.contains(name) || report.score.is_some() && name != "up";
        let arrows = ARROWS.into_iter().filter(|it| is_used(it.0)).map(|(_, key, way)| (key, way));
        let letters = report.driving_keys.iter().filter_map(|name| name.parse().ok());
        let keys: Vec<_> = arrows.chain(letters.map(|letter| (Key::Letter(letter), Vec2::ZERO))).collect();
        for (row, keys) in keys.chunks(4).enumerate() {
            for (column, &(key, way)) in keys.iter().enumerate() {
                let place = vec2(column as f32 - 0.5 * (keys.len() - 1) as f32, -0.6 - row as f32);
                let rect =
                    Rect::from_center_size(stage.center_bottom() + (SIDE + GAP) * place, Vec2::splat(SIDE));
                painter.rect_filled(rect, 10, theme::HOVERED.gamma_multiply(0.8));
                if let Key::Letter(letter) = key {
                    painter.text(
                        rect.center(),
                        Align2::CENTER_CENTER,
                        letter.to_ascii_uppercase(),
                        FONT,
                        theme::TEXT,
                    );
                } else {
                    let tip = [way.rot90() - 0.5 * way, 0.5 * way, -way.rot90() - 0.5 * way];
                    painter.add(Shape::line(
                        tip.map(|it| rect.center() + 9.0 * it).to_vec(),
                        Stroke::new(2.5, theme::TEXT),
                    ));
                }
                self.outcome.controls.push((Control::Pad(key), rect));
            }
        }
    }
}
