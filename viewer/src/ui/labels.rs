//! Words at places of the world: on arrows, on the grid, and beside what is being drawn.

use egui::{Align2, Color32, Id, LayerId, Order, Painter, Pos2, Rect, Ui, vec2};
use shingle::Vec2;

use super::Pass;
use super::theme::{self, FONT};
use crate::units::{Unit, rounded};
use crate::{Knob, Overlay};

impl Pass<'_> {
    pub(super) fn labels(&mut self, ui: &Ui) {
        let (report, stage) = (&self.frame.report, self.state.layout.stage());
        let mut tags = Tags { painter: ui.painter().with_clip_rect(stage), taken: Vec::new() };
        if self.state.lens.shows(Overlay::Grid) {
            self.number_grid(&tags.painter);
        }
        for arrow in &self.frame.traces.arrows {
            let [tail, tip] = arrow.ends.map(|end| self.place_of(end));
            if let Some(label) = arrow.label.as_ref().filter(|_| stage.contains(tail)) {
                // An arrow with no length has its label to its right.
                let way = if tail.distance(tip) < 2.0 { egui::Vec2::X } else { (tip - tail).normalized() };
                tags.add(tip, way, label, theme::colour(arrow.colour));
            }
        }
        let (highlights, aside) = (&self.frame.highlights, vec2(1.0, 1.0));
        let stroke = self.stroke.or(self.state.ruler);
        let caption = stroke.and_then(|it| it.caption(report.knobs[Knob::BallSize], &report.units));
        if let Some((stroke, caption)) = stroke.zip(caption.as_ref().or(highlights.size.as_ref())) {
            // What is under way shows even over a window.
            if self.stroke.is_some() {
                tags.painter.set_layer_id(LayerId::new(Order::Foreground, Id::unique("caption")));
            }
            tags.add(self.place_of(stroke.to) + 8.0 * aside, aside, caption, Color32::WHITE);
        }
        self.outcome.labelled.extend(tags.taken);
    }

    fn place_of(&self, point: Vec2) -> Pos2 {
        self.state.layout.to_point(self.camera.to_screen(point))
    }

    /// Along the bottom and the left of the view.
    fn number_grid(&self, painter: &Painter) {
        let (seen, step) = (self.camera.visible(), self.camera.coarse_grid());
        let suffix = Unit::LENGTH.suffix(&self.frame.report.units);
        for axis in 0..2 {
            // The corner is left empty, where the two rows of numbers would meet.
            let first = (seen.min[axis] / step + 0.8).ceil();
            for line in 0..=(seen.size()[axis] / step) as usize {
                let mut point = seen.min;
                point[axis] = (first + line as f32) * step;
                let text = rounded(point[axis].into(), 6) + &suffix;
                painter.text(
                    self.place_of(point) + vec2(3.0, 0.0),
                    Align2::LEFT_BOTTOM,
                    text,
                    FONT,
                    theme::QUIET,
                );
            }
        }
    }
}

/// Labels that keep clear of each other.
struct Tags {
    painter: Painter,
    taken: Vec<(String, Rect)>,
}

impl Tags {
    /// Puts a label just beyond a point, in some direction, or as near to that as there is room.
    fn add(&mut self, point: Pos2, way: egui::Vec2, text: &str, colour: Color32) {
        let galley = self.painter.layout_no_wrap(text.to_owned(), FONT, colour);
        let (half, way) = (0.5 * galley.size() + vec2(3.0, 0.0), way / way.abs().max_elem());
        let room = self.painter.clip_rect().shrink2(half);
        let centre = (point + way * (half + vec2(3.0, 3.0))).min(room.max).max(room.min);
        let step = vec2(0.0, 2.0 * half.y + 1.0) * if way.y < 0.0 { -1.0 } else { 1.0 };
        let at = |steps: u8| Rect::from_center_size(centre + f32::from(steps) * step, 2.0 * half);
        let rect =
            (0..6).map(at).find(|&rect| !self.taken.iter().any(|it| it.1.intersects(rect))).unwrap_or(at(0));
        self.painter.rect_filled(rect, 3, theme::BACKGROUND.gamma_multiply(0.8));
        self.painter.galley(rect.min + vec2(3.0, 0.0), galley, colour);
        self.taken.push((text.to_owned(), rect));
    }
}
