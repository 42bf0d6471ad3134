//! All that is not a plain ball or fluid: shapes, joints, fields and overlays.

use std::f32::consts::TAU;

use shingle::{Field, FieldKind, FieldRegion, Form, Instance, JointKind, Region, Shape, SoftKind, Vec2};

use super::tint::Tint;
use super::{Colour, Sketch, marks};
use crate::frame::{Link, Ripple, Skin, Solid};
use crate::{Camera, Colouring, Frame, Lens, Overlay, Rect};

const LIQUID: Colour = Colour::rgb(0x3f8fe8);
const FIELD: Colour = Colour::rgb(0xb98cff);
const SINK: Colour = Colour::rgb(0xff6b81);
/// Closer lines than this many pixels would be a grey wash.
const LEAST_CELL: f32 = 4.0;

pub(super) struct Scenery<'a> {
    pub frame: &'a Frame,
    pub lens: &'a Lens,
    pub camera: &'a Camera,
    pub tint: &'a Tint<'a>,
}

impl Scenery<'_> {
    /// Sketches what lies behind the balls, and what lies before them.
    pub fn sketch(&self, behind: &mut Sketch, before: &mut Sketch) {
        let Self { frame, camera, .. } = *self;
        behind.restart(camera.viewport);
        before.restart(camera.viewport);
        if self.lens.shows(Overlay::Grid) {
            self.grid(behind, camera.grid(), 0.05);
            self.grid(behind, camera.coarse_grid(), 0.13);
        }
        frame.emitters.iter().for_each(|emitter| self.zone(behind, emitter, Colour::ACCENT, true));
        frame.sinks.iter().for_each(|(sink, is_outside)| self.zone(behind, sink, SINK, !is_outside));
        frame.ghosts.iter().for_each(|ghost| self.zone(behind, ghost, Colour::JOINT, false));
        let is_behind = |link: &&Link| link.is_thread || link.rail.is_some();
        frame.links.iter().filter(is_behind).for_each(|link| self.link(behind, link));
        // In the other colourings, the points under a skin have more to say.
        if self.lens.colouring == Colouring::Body && !self.lens.shows(Overlay::Contacts) {
            frame.skins.iter().for_each(|skin| self.skin(before, skin));
        }
        frame.solids.iter().for_each(|solid| self.solid(before, solid));
        frame.wheels.iter().for_each(|wheel| self.wheel(before, wheel));
        frame.links.iter().filter(|link| !is_behind(link)).for_each(|link| self.link(before, link));
        frame.links.iter().for_each(|link| self.fastening(before, link));
        frame.fields.iter().for_each(|field| self.field(before, field));
        frame.ripples.iter().for_each(|ripple| self.ripple(before, ripple));
        if self.lens.shows(Overlay::Cells) {
            self.grid(before, frame.cell_size, 0.28);
        }
        if self.lens.shows(Overlay::Contacts) {
            self.contacts(before);
        }
        marks::traces(before, camera, &frame.traces);
        marks::highlights(before, camera, &frame.highlights);
    }

    fn zone(&self, sketch: &mut Sketch, region: &Region, colour: Colour, is_filled: bool) {
        if is_filled {
            shape(sketch, self.camera, region.shape(), region.position(), region.angle(), colour.faded(0.08));
        }
        marks::outline(sketch, self.camera, region, 1.0, colour.faded(0.25));
    }

    fn solid(&self, sketch: &mut Sketch, Solid { body, shape: outline, encloses }: &Solid) {
        let colour = match self.tint.of(body) {
            _ if *encloses => Colour::FRAME,
            colour if body.is(Instance::SENSOR) => colour.faded(0.15),
            colour => colour,
        };
        let position = body.position - self.frame.lag * body.velocity;
        let angle = body.angle - self.frame.lag * body.angular_velocity;
        shape(sketch, self.camera, outline, position, angle, colour);
    }

    fn wheel(&self, sketch: &mut Sketch, body: &Instance) {
        const SPOKES: usize = 5;
        let (colour, radius) = (self.tint.of(body), body.radius * self.camera.scale);
        let centre = self.camera.to_screen(body.position - self.frame.lag * body.velocity);
        let angle = self.frame.lag * body.angular_velocity - body.angle;
        if radius > 4.0 {
            sketch.disc(centre, radius, colour.mixed(Colour::BACKGROUND, 0.45));
            sketch.disc(centre, 0.72 * radius, colour);
            for spoke in (0..SPOKES).map(|spoke| Vec2::from_angle(angle + TAU * spoke as f32 / SPOKES as f32))
            {
                sketch.disc(
                    centre + 0.46 * radius * spoke,
                    0.13 * radius,
                    colour.mixed(Colour::BACKGROUND, 0.6),
                );
            }
        }
    }

    fn skin(&self, sketch: &mut Sketch, &Skin { kind, ref outline, radius, colour }: &Skin) {
        let points = || outline.points.iter().map(|&point| self.camera.to_screen(point));
        let radius = radius * self.camera.scale + 0.4;
        match kind {
            SoftKind::Cloth => {}
            SoftKind::Solid if outline.closed => {
                sketch.polygon(points(), radius, colour.mixed(Colour::WHITE, 0.35));
                sketch.polygon(points(), radius - 1.5, colour);
            }
            _ if outline.closed => {
                sketch.polygon(points(), 0.0, colour.faded(0.45));
                sketch.line(points().chain(points().take(1)), 2.0 * radius, colour);
            }
            _ => sketch.line(points(), 2.0 * radius, colour),
        }
    }

    fn link(&self, sketch: &mut Sketch, link: &Link) {
        let (ends, girth) =
            (link.anchors.map(|end| self.camera.to_screen(end)), link.girth * self.camera.scale);
        if let Some(rail) = link.rail.map(|rail| rail.map(|end| self.camera.to_screen(end))) {
            sketch.line(rail, 7.0, Colour::JOINT.faded(0.4));
            sketch.line(rail, 3.0, Colour::BACKGROUND);
        } else if link.kind == JointKind::Spring && !link.is_thread && girth > 2.0 {
            coil(sketch, ends, girth, Colour::JOINT);
        } else if let Some([first, second]) = link.pulleys.map(|it| it.map(|at| self.camera.to_screen(at))) {
            sketch.line([ends[0], first, second, ends[1]], 1.5, Colour::JOINT);
            for wheel in [first, second] {
                sketch.disc(wheel, 6.0, Colour::KINEMATIC);
                sketch.disc(wheel, 2.5, Colour::BACKGROUND);
            }
        } else if link.is_ram {
            sketch.line(ends, (0.04 * girth).clamp(1.5, 5.0), Colour::WHITE.faded(0.8));
            sketch.line(
                [ends[0].lerp(ends[1], 0.45), ends[1]],
                (0.1 * girth).clamp(3.5, 11.0),
                Colour::JOINT,
            );
        } else if link.kind.is_link() || link.kind == JointKind::Gear {
            let width = (0.12 * girth).clamp(0.8, 3.0);
            sketch.line(ends, width, Colour::JOINT.faded(if link.is_thread { 0.55 } else { 0.85 }));
            if !link.is_thread && girth > 6.0 {
                ends.into_iter().for_each(|end| sketch.disc(end, 1.0 + width, Colour::JOINT));
            }
        }
    }

    /// The pins and hinges of a joint, and the line of a grab.
    fn fastening(&self, sketch: &mut Sketch, link: &Link) {
        let ends = link.anchors.map(|end| self.camera.to_screen(end));
        let pin = link.pin().map(|pin| self.camera.to_screen(pin)).zip(link.pin_radius(self.camera.scale));
        if link.kind == JointKind::Grab {
            sketch.line(ends, 2.0, Colour::ACCENT);
            ends.into_iter().for_each(|end| sketch.disc(end, 3.5, Colour::ACCENT));
        } else if let (JointKind::Weld | JointKind::Prismatic, Some((pin, radius))) = (link.kind, pin) {
            sketch.panel(Rect::around(pin, radius), 1.0, Colour::KINEMATIC);
            sketch.panel(Rect::around(pin, 0.45 * radius), 0.0, Colour::BACKGROUND);
        } else if let Some((pin, radius)) = pin {
            sketch.disc(pin, radius, if link.has_motor { Colour::WARNING } else { Colour::KINEMATIC });
            sketch.disc(pin, 0.45 * radius, Colour::BACKGROUND);
        }
    }

    fn field(&self, sketch: &mut Sketch, field: &Field) {
        let (centre, scale) = (self.camera.to_screen(field.position()), self.camera.scale);
        let is_liquid = matches!(field.kind(), FieldKind::Buoyancy { .. });
        match field.region() {
            FieldRegion::Circle { radius } if is_liquid => {
                sketch.disc(centre, radius * scale, LIQUID.faded(0.25))
            }
            FieldRegion::Circle { radius } => sketch.ring(centre, radius * scale, 1.2, FIELD.faded(0.4)),
            FieldRegion::Rect { size } => {
                sketch.panel(
                    Rect::new(centre - 0.5 * size * scale, size * scale),
                    2.0,
                    if is_liquid { LIQUID.faded(0.25) } else { FIELD.faded(0.07) },
                );
            }
            _ => {}
        }
        if matches!(field.kind(), FieldKind::PointGravity { .. } | FieldKind::Vortex { .. }) {
            for (radius, opacity) in [(14.0, 0.2), (9.0, 0.4), (4.5, 1.0)] {
                sketch.disc(centre, radius, FIELD.faded(opacity));
            }
        } else if let FieldKind::Uniform { acceleration: push, .. } | FieldKind::Wind { velocity: push, .. } =
            field.kind()
        {
            let half = 10.0 * (push * Vec2::new(1.0, -1.0)).normalize_or_zero();
            sketch.disc(centre, 14.0, FIELD.faded(0.2));
            marks::arrow(sketch, [centre - half, centre + half], FIELD);
        }
    }

    fn ripple(&self, sketch: &mut Sketch, &Ripple { centre, radii: [start, end], age }: &Ripple) {
        let (centre, left) = (self.camera.to_screen(centre), 1.0 - age);
        let radius = (end + (start - end) * left * left) * self.camera.scale;
        sketch.disc(centre, radius, Colour::WARNING.faded(0.3 * left * left));
        sketch.ring(centre, radius, 3.0, Colour::WHITE.faded(0.8 * left));
    }

    fn grid(&self, sketch: &mut Sketch, cell: f32, opacity: f32) {
        let (pixels, viewport) = (cell * self.camera.scale, self.camera.viewport);
        if pixels < LEAST_CELL {
            return;
        }
        let first = self.camera.to_screen((self.camera.to_world(viewport.min) / cell).round() * cell);
        let colour = Colour::WHITE.faded(opacity);
        for line in 0..=(viewport.size().max_element() / pixels) as usize + 1 {
            let Vec2 { x, y } = (first + line as f32 * pixels).floor();
            sketch.panel(Rect::new([x, viewport.min.y], [1.0, viewport.size().y]), 0.0, colour);
            sketch.panel(Rect::new([viewport.min.x, y], [viewport.size().x, 1.0]), 0.0, colour);
        }
    }

    fn contacts(&self, sketch: &mut Sketch) {
        let reach = (0.36 * self.frame.cell_size * self.camera.scale).clamp(0.6, 40.0);
        for contact in &self.frame.contacts {
            let (point, arm) =
                (self.camera.to_screen(contact.point), contact.normal * Vec2::new(reach, -reach));
            let colour = Colour::DISTINCT[contact.colour % Colour::DISTINCT.len()];
            sketch.line([point - arm, point + arm], (0.3 * reach).clamp(1.0, 3.0), colour);
        }
    }
}

/// A shape at a pose in the world.
pub(crate) fn shape(
    sketch: &mut Sketch,
    camera: &Camera,
    shape: &Shape,
    position: Vec2,
    angle: f32,
    colour: Colour,
) {
    let (turn, origin) = (Vec2::from_angle(angle), camera.to_screen(position));
    if let Some(radius) = shape.as_ball().map(|radius| radius * camera.scale) {
        sketch.disc(origin, radius.max(0.8), colour);
        if radius > 8.0 {
            sketch.ring(origin, 0.7 * radius, 0.08 * radius, colour.mixed(Colour::BACKGROUND, 0.25));
        }
        return;
    }
    // A tile of terrain is one with its neighbours, and one that is all dug away keeps only a point.
    let is_single = shape.parts().nth(1).is_none() && !matches!(shape.form(), Form::Tile(_));
    for part in shape.parts().filter(|part| part.points().len() > 1 || part.radius() > 0.0) {
        let points = || part.points().iter().map(|&point| camera.to_screen(position + turn.rotate(point)));
        let (radius, surface) = (part.radius() * camera.scale, part.surface());
        if surface.sensor {
            sketch.polygon(points(), radius.max(0.7), colour.faded(0.15));
        } else if let Some(side) = surface.one_way {
            // Only the solid side is drawn in full.
            sketch.polygon(points(), radius.max(0.7), colour.faded(0.35));
            let place = |point: Vec2| camera.to_screen(position + turn.rotate(point + side * part.radius()));
            for (&from, &to) in part.points().iter().zip(part.points().iter().cycle().skip(1)) {
                if from == to || (from - to).normalize().perp().dot(side) >= 0.5 {
                    sketch.line([place(from), place(to)], 2.5, colour);
                }
            }
        } else if is_single && part.points().len() > 2 && shape.area() * camera.scale.powi(2) > 30.0 {
            // A darker rim parts it from neighbours of its own colour.
            sketch.polygon(points(), radius, colour.mixed(Colour::BACKGROUND, 0.35));
            sketch.polygon(points(), radius - 1.0, colour);
        } else {
            // A little extra hides the seams between parts, and gives a segment some body.
            sketch.polygon(
                points(),
                radius.max(if is_single && part.points().len() > 2 { 0.0 } else { 0.7 }),
                colour,
            );
        }
    }
}

/// A spring between two pixels, for a body of this radius in pixels.
pub(crate) fn coil(sketch: &mut Sketch, [from, to]: [Vec2; 2], girth: f32, colour: Colour) {
    const BENDS: usize = 16;
    let side = (to - from).normalize_or_zero().perp() * (0.45 * girth).clamp(3.0, 10.0);
    let along = |share: f32| from.lerp(to, 0.12 + 0.78 * share);
    let bends = (0..BENDS).map(|bend| along((bend as f32 + 0.5) / BENDS as f32) + [side, -side][bend % 2]);
    sketch.line([from, along(0.0)].into_iter().chain(bends).chain([along(1.0), to]), 1.5, colour);
}
