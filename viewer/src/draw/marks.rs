//! What is drawn onto the world to point things out: outlines, trails and arrows.

use std::f32::consts::{FRAC_PI_2, TAU};

use shingle::{Form, Region, Vec2};

use super::{Colour, Sketch};
use crate::frame::{Arrow, Highlights, Traces};
use crate::{Camera, Rect};

/// A trail is drawn in stretches of this many steps, each fainter than the next.
const STRETCH: usize = 10;
/// The angle between two points of a rounded corner.
const ARC_STEP: f32 = 0.4;

pub(super) fn highlights(sketch: &mut Sketch, camera: &Camera, highlights: &Highlights) {
    highlights.outlines.iter().for_each(|region| outline(sketch, camera, region, 2.0, Colour::WHITE));
    for ends in highlights.spots.iter().map(|ends| ends.map(|end| camera.to_screen(end))) {
        sketch.line(ends, 2.0, Colour::WHITE);
        ends.into_iter().for_each(|end| sketch.ring(end, 8.0, 2.0, Colour::WHITE));
    }
    highlights.lasso.into_iter().for_each(|lasso| frame_around(sketch, camera, lasso, Colour::ACCENT));
}

pub(super) fn traces(sketch: &mut Sketch, camera: &Camera, traces: &Traces) {
    for (trail, colour) in &traces.trails {
        for start in (0..trail.len().saturating_sub(1)).step_by(STRETCH) {
            let stretch = &trail[start..trail.len().min(start + STRETCH + 1)];
            let colour = colour.faded(0.9 * (start + stretch.len()) as f32 / trail.len() as f32);
            sketch.line(stretch.iter().map(|&point| camera.to_screen(point)), 1.5, colour);
        }
    }
    for &Arrow { ends, colour, .. } in &traces.arrows {
        let [tail, tip] = ends.map(|end| camera.to_screen(end));
        // The force of a blow would reach far beyond the window.
        arrow(sketch, [tail, tail + (tip - tail).clamp_length_max(camera.viewport.size().y)], colour);
    }
}

/// From one pixel to another, unless it is too short to have a direction.
pub(super) fn arrow(sketch: &mut Sketch, [tail, tip]: [Vec2; 2], colour: Colour) {
    let head = (0.6 * (tip - tail)).clamp_length_max(9.0);
    if head.length() > 1.5 {
        let (neck, side) = (tip - head, 0.45 * head.perp());
        for (rim, colour) in [(1.0, Colour::BACKGROUND.faded(0.6)), (0.0, colour)] {
            sketch.line([tail, neck], 2.0 + 2.0 * rim, colour);
            sketch.polygon([tip, neck + side, neck - side], rim, colour);
        }
    }
}

/// The four sides of a box of the world.
pub(crate) fn frame_around(sketch: &mut Sketch, camera: &Camera, rect: Rect, colour: Colour) {
    let Rect { min, max } =
        Rect::holding(rect.corners().map(|it| camera.to_screen(it).round())).unwrap_or_default();
    for (corner, size) in
        [(min, Vec2::X), (min, Vec2::Y), (max.with_x(min.x), Vec2::X), (max.with_y(min.y), Vec2::Y)]
    {
        sketch.panel(Rect::new(corner, size * (max - min) + 1.0), 0.0, colour);
    }
}

/// The edge of a shape.
pub(super) fn outline(sketch: &mut Sketch, camera: &Camera, region: &Region, width: f32, colour: Colour) {
    let turn = Vec2::from_angle(region.angle());
    let place = |point: Vec2| camera.to_screen(region.position() + turn.rotate(point));
    // Side by side, as one line would be painted across all that it encloses.
    let mut ring = |points: &[Vec2]| {
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
            sketch.line([place(from), place(to)], width, colour);
        }
    };
    match region.shape().form() {
        Form::Point => sketch.ring(place(Vec2::ZERO), 4.0, width, colour),
        Form::Ball { radius } => sketch.ring(place(Vec2::ZERO), radius * camera.scale, width, colour),
        Form::Polygon { points, rounding: 0.0 } => ring(&points),
        _ => region.shape().parts().for_each(|part| ring(&rounded(part.points(), part.radius()))),
    }
}

/// The outline of a convex core that is grown by a radius.
fn rounded(core: &[Vec2], radius: f32) -> Vec<Vec2> {
    let heading = |at: usize| (core[(at + 1) % core.len()] - core[at % core.len()]).to_angle();
    let corner = |at: usize| {
        let start = heading(at + core.len() - 1);
        let sweep = if core.len() == 1 { TAU } else { (heading(at) - start).rem_euclid(TAU) };
        let steps = if radius > 0.0 { (sweep / ARC_STEP).ceil() } else { 0.0 };
        let normal =
            move |step: usize| Vec2::from_angle(start - FRAC_PI_2 + sweep * step as f32 / steps.max(1.0));
        (0..=steps as usize).map(move |step| core[at] + radius * normal(step))
    };
    (0..core.len()).flat_map(corner).collect()
}
