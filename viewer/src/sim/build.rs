//! The things that tools add to the world.

use std::f32::consts::TAU;

use anyhow::{Result, bail, ensure};
use shingle::scenes::Tag;
use shingle::{
    Body, BodyId, BodyKind, Emitter, Field, FieldRegion, Fluid, Region, Shape, Sink, SoftBody, Vec2,
};

use super::outline;
use super::setup::Setup;
use crate::draw::{Colour, Ramp};
use crate::stroke::Draft;
use crate::{Knob, Stroke, Tool};

/// In radians / s.
const AGITATOR_SPEED: f32 = 1.6;
const POND_DRAG: f32 = 2.0;
/// The radius of a poured ball, over that of a single one.
const POURED_SIZE: f32 = 0.35;
/// In water, loose shapes float and a shot ball sinks.
const SHAPE_DENSITY: f32 = 0.5;
const BALL_DENSITY: f32 = 2.5;
const OIL: (Fluid, u32) = (Fluid::WATER.density(0.6), 0xe8a02e);

fn tag(colour: Colour) -> u64 {
    Tag::coloured(colour.0).into()
}

impl Setup {
    /// Makes what a finished stroke describes. `start` is the body under its start, and the point
    /// in that body's coordinates.
    pub fn build(&mut self, stroke: &Stroke, start: Option<(BodyId, Vec2)>) -> Result<()> {
        let radius = self.knobs[Knob::BallSize];
        match (stroke.tool, stroke.draft(radius)) {
            (_, Some(draft)) => self.place(draft, stroke.is_other),
            (Tool::Ball, _) => {
                let ball =
                    self.loose(Shape::ball(radius)).position(stroke.from).velocity(stroke.launch_velocity());
                self.spawn(ball.density(BALL_DENSITY)).map(drop)
            }
            (Tool::Spring | Tool::Rod | Tool::Winch, _) => self.hang_link(stroke, start),
            (Tool::Pulley, _) => self.hang_pulley(stroke, start),
            (Tool::Gear, _) => self.mesh(stroke),
            (Tool::Servo, _) => self.fit_servo(stroke),
            (Tool::Pond, _) => {
                let (rect, liquid) =
                    (stroke.rect(radius), Field::buoyancy(Fluid::WATER.density, POND_DRAG, Vec2::ZERO));
                let pond = liquid.at(rect.centre()).within(FieldRegion::Rect { size: rect.size() });
                Ok(self.world.add_field(pond).map(drop)?)
            }
            (Tool::Wheel, _) => self.fit_wheel(stroke),
            (Tool::Hinge, _) => self.hinge(stroke).map(drop),
            (Tool::Motor, _) => self.motorise(stroke),
            (Tool::Weld, _) => self.weld(stroke),
            (Tool::Slider, _) => self.lay_rail(stroke),
            (Tool::Emitter, _) => self.aim_jet(stroke),
            (Tool::Sink, _) => {
                let rect = stroke.rect(radius);
                Ok(self.world.add_sink(Sink::new(Region::rect(rect.min, rect.max))).map(drop)?)
            }
            (Tool::Attractor, _) => self.attract(stroke),
            (Tool::Blob, _) => self.blow_blob(stroke),
            (Tool::Rope, _) => self.hang_rope(stroke, start.map(|start| start.0)),
            _ => Ok(()),
        }
    }

    /// Makes a body of a drawn outline.
    pub fn draw(&mut self, points: &[Vec2], stroke: &Stroke) -> Result<()> {
        let corners = outline::tidied(points, stroke.pixel)?;
        let position = corners.iter().sum::<Vec2>() / corners.len() as f32;
        let shape = Shape::polygon(corners.into_iter().map(|corner| corner - position));
        let kind = if stroke.is_other { BodyKind::Fixed } else { BodyKind::Dynamic };
        self.place(Draft { kind, shape, position, angle: 0.0 }, false)
    }

    fn spawn(&mut self, body: Body) -> Result<BodyId> {
        Ok(self.world.spawn(body)?)
    }

    fn new_colour(&mut self) -> u64 {
        tag(Ramp::BODIES.around(self.random.f32()))
    }

    pub fn loose(&mut self, shape: Shape) -> Body {
        let colour = self.new_colour();
        self.surfaces.dress(Body::dynamic(shape)).user_data(colour)
    }

    fn place(&mut self, Draft { kind, shape, position, angle }: Draft, reversed: bool) -> Result<()> {
        let body = match kind {
            BodyKind::Dynamic => self.loose(shape).density(SHAPE_DENSITY),
            BodyKind::Kinematic => Body::kinematic(shape).angular_velocity(if reversed {
                AGITATOR_SPEED
            } else {
                -AGITATOR_SPEED
            }),
            _ => Body::fixed(shape).user_data(tag(Colour::FIXED)),
        };
        self.spawn(body.position(position).angle(angle)).map(drop)
    }

    fn aim_jet(&mut self, stroke: &Stroke) -> Result<()> {
        let (ball, spacing) = (self.knobs[Knob::BallSize], self.water_spacing());
        let (template, rate, mouth) = match stroke.is_other {
            true => (Fluid::WATER.particle(spacing), 120.0, 2.5 * spacing),
            false => (self.loose(Shape::ball(0.6 * ball)), 10.0, 1.5 * ball),
        };
        let template = template.velocity(stroke.jet_velocity());
        let emitter = Emitter::new(Region::circle(stroke.from, mouth), template, rate);
        Ok(self.world.add_emitter(emitter.spread(0.03).seed(self.random.u64(..1 << 32))).map(drop)?)
    }

    fn attract(&mut self, stroke: &Stroke) -> Result<()> {
        let reach = stroke.span(self.knobs[Knob::BallSize]).length();
        // At its rim it pulls a little harder than gravity, so that it can lift.
        let strength =
            1.6 * self.knobs.usual_gravity() * reach * reach * if stroke.is_other { -1.0 } else { 1.0 };
        self.world
            .add_field(Field::point_gravity(stroke.from, strength, 0.35 * reach).within_radius(reach))?;
        Ok(())
    }

    fn blow_blob(&mut self, stroke: &Stroke) -> Result<()> {
        let ball = self.knobs[Knob::BallSize];
        let radius = stroke.span(ball).length();
        // Skins that start crossed would stay hooked together.
        let is_soft = |id| self.world.joints_of(id).next().is_some() && self.world.soft_body_of(id).is_some();
        let neighbours = self.world.query().in_circle(stroke.from, 1.1 * radius)?;
        ensure!(
            !neighbours.into_iter().any(is_soft),
            "There is no room there: another soft body is in the way"
        );
        let points = ((TAU * radius / (0.6 * ball)) as usize).clamp(16, 72);
        let blob = SoftBody::blob(stroke.from, radius, points).density(SHAPE_DENSITY);
        self.spawn_soft_body(blob)
    }

    fn hang_rope(&mut self, stroke: &Stroke, start: Option<BodyId>) -> Result<()> {
        const MOST_SEGMENTS: f32 = 120.0;
        let ball = self.knobs[Knob::BallSize];
        let span = stroke.span(ball);
        let end = self
            .target(stroke.from + span, stroke.pixel)?
            .map(|body| body.id())
            .filter(|&end| Some(end) != start);
        let segments = (span.length() / (0.6 * ball)).clamp(2.0, MOST_SEGMENTS) as usize;
        // It runs from the surface of one body to that of the other, as it cannot lie inside them.
        let mut open = Vec::new();
        for point in (0..=segments).map(|point| stroke.from + span * point as f32 / segments as f32) {
            let covering = self.world.query().at_point(point)?;
            if ![start, end].iter().flatten().any(|body| covering.contains(body)) {
                open.push(point);
            }
        }
        let [from, .., to] = open[..] else { bail!("Drag the rope further, into the open") };
        // A light rope would stretch under a heavy load.
        let rope = SoftBody::rope(from, to, open.len() - 1).density(8.0);
        let rope = match start {
            Some(start) => rope.tie(from, start),
            None => rope.pin(from),
        };
        self.spawn_soft_body(end.into_iter().fold(rope, |rope, end| rope.tie(to, end)))
    }

    fn spawn_soft_body(&mut self, soft: SoftBody) -> Result<()> {
        let [_, air, friction] = self.surfaces.fresh;
        let soft = soft.user_data(self.new_colour()).friction(friction);
        self.world.spawn_soft_body(soft.each_point(|point| point.linear_damping(air)))?;
        Ok(())
    }

    pub fn pour_balls(&mut self, stroke: &Stroke) -> Result<()> {
        let radius = POURED_SIZE * self.knobs[Knob::BallSize];
        let colour = tag(Ramp::BODIES.around(0.15 * self.world.time() as f32));
        // Sizes vary, or the heap would set into a crystal.
        let shape = Shape::ball(radius * (1.0 - 0.25 * self.random.f32()));
        self.pour(stroke, self.surfaces.dress(Body::dynamic(shape)).user_data(colour), 2.1 * radius)
    }

    fn water_spacing(&self) -> f32 {
        self.world.particles().next().map_or(0.5 * self.knobs.usual_radius(), |it| it.spacing)
    }

    pub fn pour_water(&mut self, stroke: &Stroke) -> Result<()> {
        let spacing = self.water_spacing();
        let particle = match stroke.is_other {
            true => OIL.0.particle(spacing).user_data(Tag::coloured(OIL.1).into()),
            false => Fluid::WATER.particle(spacing),
        };
        self.pour(stroke, particle, spacing)
    }

    /// Adds copies of a body at those places of a lattice under the brush that are free.
    fn pour(&mut self, stroke: &Stroke, body: Body, pitch: f32) -> Result<()> {
        const MOST_ACROSS: f32 = 24.0;
        let reach = (stroke.brush().unwrap_or_default() / pitch).min(0.5 * MOST_ACROSS);
        let (sites, room) = (-(reach as i32)..=reach as i32, Shape::ball(0.49 * pitch));
        // A slow jet would be torn apart as it falls and stretches.
        let speed = 2.0 * (self.world.gravity().length() * pitch * reach.max(1.0)).sqrt();
        let body = body.velocity(self.world.gravity().normalize_or_zero() * speed);
        let centre = stroke.to + 0.3 * pitch * Vec2::new(self.random.f32() - 0.5, self.random.f32() - 0.5);
        let mut bodies = Vec::new();
        for site in sites.clone().flat_map(|y| sites.clone().map(move |x| Vec2::new(x as f32, y as f32))) {
            let position = centre + site * pitch;
            if site.length() <= reach && self.world.query().is_clear(&room, position, 0.0)? {
                bodies.push(body.clone().position(position));
            }
        }
        self.world.spawn_all(bodies)?;
        Ok(())
    }
}
