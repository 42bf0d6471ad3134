//! Boxes with round corners. As fans of thin triangles, they would cost more than all the rest.

use std::sync::Arc;

use egui::{Color32, CornerRadius, PaintCallback, Rect, Shape, Stroke, StrokeKind, Vec2};

use super::Clip;
use super::texture::{fill, over, packed, scaled};
use crate::draw::canvas::Band;

/// In whole pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Panel {
    pub rect: Rect,
    radius: f32,
    colour: u32,
}

/// Swaps plain boxes and discs for panels, which egui passes through in their order.
pub(super) fn claim(shape: &mut Shape, scale: f32) {
    let (rect, radius, colour, stroke, side) = match shape {
        Shape::Vec(shapes) => return shapes.iter_mut().for_each(|shape| claim(shape, scale)),
        Shape::Rect(it)
            if it.brush.is_none()
                && [it.blur_width, it.angle] == [0.0; 2]
                && it.corner_radius == CornerRadius::same(it.corner_radius.nw) =>
        {
            (it.rect, f32::from(it.corner_radius.nw), it.fill, it.stroke, it.stroke_kind)
        }
        Shape::Circle(it) => (
            Rect::from_center_size(it.center, Vec2::splat(2.0 * it.radius)),
            it.radius,
            it.fill,
            it.stroke,
            StrokeKind::Outside,
        ),
        _ => return,
    };
    let panel = |grown: f32, colour: Color32| {
        let pixels = Rect {
            min: (rect.expand(grown).min * scale).round(),
            max: (rect.expand(grown).max * scale).round(),
        };
        let radius = ((radius + grown) * scale).min(0.5 * pixels.size().min_elem()).max(0.0);
        let callback = Arc::new(Panel { rect: pixels, radius, colour: packed(colour) });
        Shape::Callback(PaintCallback { rect: pixels / scale, callback })
    };
    let Stroke { width, color: rim } = stroke;
    if stroke.is_empty() {
        *shape = if colour == Color32::TRANSPARENT { Shape::Noop } else { panel(0.0, colour) };
    } else if colour.is_opaque() {
        let outside = match side {
            StrokeKind::Inside => 0.0,
            StrokeKind::Middle => 0.5 * width,
            StrokeKind::Outside => width,
        };
        *shape = Shape::Vec(vec![panel(outside, rim), panel(outside - width, colour)]);
    }
}

impl Panel {
    pub fn paint(&self, band: &mut Band, Clip { columns, rows }: Clip) {
        let core = self.rect.shrink(self.radius);
        let beyond =
            |at: usize, low: f32, high: f32| (low - (at as f32 + 0.5)).max(at as f32 + 0.5 - high).max(0.0);
        let straight =
            [core.min.x.ceil(), core.max.x.floor()].map(|x| (x as usize).clamp(columns.start, columns.end));
        for y in rows {
            let (pixels, rise) = (band.row(y), beyond(y, core.min.y, core.max.y));
            let [start, end] = if rise > 0.0 {
                [straight[0], straight[1].max(straight[0])]
            } else {
                [columns.start, columns.end]
            };
            fill(&mut pixels[start..end], self.colour);
            for x in (columns.start..start).chain(end..columns.end) {
                let run = beyond(x, core.min.x, core.max.x);
                let cover = (self.radius + 0.5 - (run * run + rise * rise).sqrt()).clamp(0.0, 1.0);
                pixels[x] = over(scaled(self.colour, (256.0 * cover) as u32), pixels[x]);
            }
        }
    }
}
