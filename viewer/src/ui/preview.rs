//! What a stroke would do if it ended now.

use shingle::Vec2;

use crate::draw::{self, Colour, Sketch};
use crate::frame::Report;
use crate::{Camera, Knob, Session, Stroke, Tool};

const GHOST: f32 = 0.45;
/// The flight is shown for this many steps, with a dot at every third.
const FLIGHT_STEPS: usize = 120;

/// Sketches a stroke that is `under_way`, or else the tool's cursor.
pub fn stroke(sketch: &mut Sketch, stroke: &Stroke, under_way: bool, report: &Report, camera: &Camera) {
    let (ball, ghost) = (report.knobs[Knob::BallSize], Colour::ACCENT.faded(GHOST));
    let [from, to] = [stroke.from, stroke.to].map(|point| camera.to_screen(point));
    if let Some(brush) = stroke.brush() {
        return sketch.ring(to, brush * camera.scale, 1.2, Colour::WHITE.faded(0.4));
    }
    if !under_way {
        return;
    }
    if let Some(draft) = stroke.draft(ball) {
        return draw::shape(sketch, camera, &draft.shape, draft.position, draft.angle, ghost);
    }
    let (end, radius) = (camera.to_screen(stroke.from + stroke.span(ball)), ball * camera.scale);
    match stroke.tool {
        Tool::Ball => slingshot(sketch, stroke, report, camera),
        Tool::Spring => {
            draw::coil(sketch, [end, from], radius, Colour::ACCENT);
            sketch.disc(end, radius, ghost);
        }
        Tool::Attractor => sketch.ring(from, from.distance(end), 1.5, Colour::ACCENT),
        Tool::Blob => sketch.disc(from, from.distance(end), ghost),
        Tool::Rope => sketch.line([from, end], (0.7 * radius).max(2.0), ghost),
        Tool::Cut => sketch.disc(to, 4.0, Colour::WARNING),
        _ => {}
    }
}

fn slingshot(sketch: &mut Sketch, stroke: &Stroke, report: &Report, camera: &Camera) {
    let (start, radius) = report.slung.unwrap_or((stroke.from, report.knobs[Knob::BallSize]));
    let (mut position, mut velocity) = (start, stroke.launch_velocity());
    let kept = (-report.knobs[Knob::AirResistance] * Session::STEP).exp();
    for step in 1..=FLIGHT_STEPS {
        let before = velocity;
        velocity = (velocity + report.gravity * Session::STEP) * kept;
        position += Vec2::midpoint(before, velocity) * Session::STEP;
        if step % 3 == 0 {
            let left = 1.0 - step as f32 / FLIGHT_STEPS as f32;
            sketch.disc(camera.to_screen(position), 2.4, Colour::WHITE.faded(0.15 + 0.8 * left));
        }
    }
    let (centre, hand, radius) =
        (camera.to_screen(start), camera.to_screen(stroke.to), radius * camera.scale);
    let side = (hand - centre).normalize_or_zero().perp() * radius;
    sketch.line([centre + side, hand, centre - side], 1.6, Colour::WARNING);
    sketch.ring(centre, radius + 1.0, 2.0, Colour::WHITE);
    if report.slung.is_none() {
        sketch.disc(centre, radius, Colour::ACCENT.faded(0.8));
    }
}
