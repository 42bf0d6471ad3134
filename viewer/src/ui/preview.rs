//! What a stroke would do if it ended now.

use shingle::Vec2;

use crate::draw::{self, Colour, Sketch};
use crate::frame::Highlights;
use crate::{Camera, Knob, Rect, Report, Session, Stroke, Tool};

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
    if !under_way && stroke.tool != Tool::Wheel {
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
        Tool::Rod | Tool::Winch => {
            sketch.line([from, end], 2.0, Colour::ACCENT);
            sketch.disc(end, radius, ghost);
        }
        Tool::Weld | Tool::Gear | Tool::Pulley | Tool::Servo => sketch.line([from, to], 4.0, ghost),
        Tool::Slider => sketch.line([from, end], 7.0, ghost),
        Tool::Hinge | Tool::Motor => sketch.disc(from, 5.0, Colour::ACCENT),
        Tool::Emitter => {
            sketch.disc(from, 1.5 * radius, ghost);
            flight(sketch, stroke.from, stroke.jet_velocity(), report, camera);
        }
        Tool::Sink | Tool::Pond => {
            let corners = stroke.rect(ball).corners().map(|corner| camera.to_screen(corner));
            sketch.panel(Rect::holding(corners).unwrap_or_default(), 0.0, ghost);
        }
        Tool::Attractor | Tool::Wheel => sketch.ring(from, from.distance(end), 1.5, Colour::ACCENT),
        Tool::Blob => sketch.disc(from, from.distance(end), ghost),
        Tool::Rope => sketch.line([from, end], (0.7 * radius).max(2.0), ghost),
        Tool::Ruler => {
            let tick = 6.0 * (to - from).normalize_or(Vec2::X).perp();
            sketch.line([from, to], 1.5, Colour::WHITE);
            [from, to].into_iter().for_each(|end| sketch.line([end - tick, end + tick], 1.5, Colour::WHITE));
        }
        Tool::Cut => sketch.disc(to, 4.0, Colour::WARNING),
        _ => {}
    }
}

/// An outline that is being drawn, up to the pointer.
pub fn outline(sketch: &mut Sketch, points: &[Vec2], pointer: Vec2, camera: &Camera) {
    let Some(&first) = points.first() else { return };
    let pixels = || points.iter().chain([&pointer]).map(|&point| camera.to_screen(point));
    sketch.polygon(pixels(), 0.0, Colour::ACCENT.faded(0.5 * GHOST));
    sketch.line(pixels(), 2.0, Colour::ACCENT);
    sketch.ring(camera.to_screen(first), 6.0, 1.5, Colour::WHITE);
}

/// The box around the selection, the handle that turns it, and those that resize it.
pub fn handles(sketch: &mut Sketch, highlights: &Highlights, camera: &Camera) {
    let Some(bounds) = highlights.bounds else { return };
    let (colour, handle) =
        (Colour::ACCENT.faded(GHOST), camera.to_screen(Highlights::handle(bounds, 1.0 / camera.scale)));
    draw::frame_around(sketch, camera, bounds.grown(5.0 / camera.scale), colour);
    sketch.line([handle, Vec2::new(handle.x, camera.to_screen(bounds.max).y - 5.0)], 1.0, colour);
    sketch.disc(handle, Highlights::HANDLE, Colour::ACCENT);
    sketch.ring(handle, 0.45 * Highlights::HANDLE, 1.4, Colour::BACKGROUND);
    if Highlights::has_room(&highlights.grips, 1.0 / camera.scale) {
        for grip in highlights.grips.iter().map(|&grip| camera.to_screen(grip)) {
            sketch.panel(Rect::around(grip, 5.0), 1.5, Colour::BACKGROUND);
            sketch.panel(Rect::around(grip, 4.0), 1.0, Colour::WHITE);
        }
    }
}

/// The points around the pointer that Shift snaps to.
pub fn grid(sketch: &mut Sketch, pointer: Vec2, camera: &Camera) {
    const REACH: i32 = 8;
    for offset in (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| Vec2::new(x as f32, y as f32)))
    {
        let point = ((pointer / camera.grid()).round() + offset) * camera.grid();
        let opacity = 0.6 * (1.0 - offset.length() / REACH as f32).max(0.0);
        sketch.disc(
            camera.to_screen(point),
            if offset == Vec2::ZERO { 3.0 } else { 1.2 },
            Colour::WHITE.faded(opacity),
        );
    }
}

fn flight(sketch: &mut Sketch, mut position: Vec2, mut velocity: Vec2, report: &Report, camera: &Camera) {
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
}

fn slingshot(sketch: &mut Sketch, stroke: &Stroke, report: &Report, camera: &Camera) {
    let (start, radius) = report.slung.unwrap_or((stroke.from, report.knobs[Knob::BallSize]));
    flight(sketch, start, stroke.launch_velocity(), report, camera);
    let (centre, hand, radius) =
        (camera.to_screen(start), camera.to_screen(stroke.to), radius * camera.scale);
    let side = (hand - centre).normalize_or_zero().perp() * radius;
    sketch.line([centre + side, hand, centre - side], 1.6, Colour::WARNING);
    sketch.ring(centre, radius + 1.0, 2.0, Colour::WHITE);
    if report.slung.is_none() {
        sketch.disc(centre, radius, Colour::ACCENT.faded(0.8));
    }
}
