//! The tools that join bodies into machines. Strengths follow the parts, so that a first try works.

use anyhow::{Context, Result};
use shingle::{Anchor, BodyId, BodyKind, BodyRef, Joint, JointId, JointRef, Motor, Shape, Stiffness, Vec2};

use super::drives::on_keys;
use super::pick::AIM;
use super::selection::joined_to;
use super::setup::Setup;
use crate::capture::is_axle;
use crate::{Knob, Stroke};

/// A wheel's mass over that of its chassis, and how far it sags and may travel, in its own radii.
const WHEEL_MASS: f32 = 0.15;
const WHEEL_SAG: f32 = 0.15;
const WHEEL_TRAVEL: f32 = 0.5;
const TYRE_FRICTION: f32 = 2.0;
/// A wheel's push over its car's weight. Two of them climb 30°, and do not lift the nose.
const WHEEL_PUSH: f32 = 0.25;
/// Any other motor's speed, in radians / s, and its torque over what would hold its load out level.
const ARM_SPEED: f32 = 2.0;
const ARM_STRENGTH: f32 = 4.0;

fn is_loose(body: &BodyRef) -> bool {
    body.kind() == BodyKind::Dynamic
}

impl Setup {
    /// The smallest loose body at the start of a stroke, and the next body behind it.
    fn pair_at(&self, stroke: &Stroke) -> Result<(BodyRef<'_>, Option<BodyId>)> {
        let mut bodies = self.stack_at(stroke.from, stroke.pixel)?;
        let place = bodies.iter().position(is_loose);
        let name = stroke.tool.name().to_lowercase();
        let first =
            bodies.remove(place.with_context(|| format!("A {name} needs a loose body: start on one"))?);
        Ok((first, bodies.first().map(BodyRef::id)))
    }

    /// Joins two bodies, or pins one to the world.
    pub fn fasten(&mut self, first: BodyId, second: Option<BodyId>, joint: Joint) -> Result<JointId> {
        Ok(match second {
            Some(second) => self.world.join(first, second, joint)?,
            None => self.world.pin(first, joint)?,
        })
    }

    pub fn hinge(&mut self, stroke: &Stroke) -> Result<JointId> {
        let (first, second) = self.pair_at(stroke)?;
        // A wheel that is a little off its centre would hobble.
        let near = (0.25 * first.radius()).min(3.0 * AIM * stroke.pixel);
        let centre = first.center_of_mass();
        let pivot = if centre.distance(stroke.from) < near { centre } else { stroke.from };
        self.fasten(first.id(), second, Joint::revolute(pivot))
    }

    /// The hinge under the pointer, or a new one.
    fn hinge_at(&mut self, stroke: &Stroke) -> Result<JointId> {
        let is_there = |joint: &JointRef| {
            is_axle(joint) && joint.anchors()[0].distance(stroke.from) < 2.0 * AIM * stroke.pixel
        };
        let there = self.world.joints().find(is_there).map(|joint| joint.id());
        there.map_or_else(|| self.hinge(stroke), Ok)
    }

    pub fn motorise(&mut self, stroke: &Stroke) -> Result<()> {
        let id = self.hinge_at(stroke)?;
        self.power(id, !stroke.is_other)
    }

    /// The servo turns its arm towards the end of the stroke. After a click, it holds that as it is.
    pub fn fit_servo(&mut self, stroke: &Stroke) -> Result<()> {
        let id = self.hinge_at(stroke)?;
        self.power(id, false)?;
        let joint = self.world.joint(id)?;
        let (rotor, pivot) = (self.world.body(joint.bodies().0)?, joint.anchors()[0]);
        let arm = Some(rotor.center_of_mass() - pivot).filter(|arm| arm.length() > 0.05 * rotor.radius());
        let turn = arm.unwrap_or(Vec2::from_angle(rotor.angle())).angle_to(stroke.to - pivot);
        let target = joint.angle() + if stroke.is_click() { 0.0 } else { turn };
        Ok(self.world.edit_joint(id, |joint| {
            joint.motor = joint.motor.map(|motor| Motor::new(motor.speed.abs(), motor.strength));
            joint.target = Some(target);
        })?)
    }

    /// Meshes the wheels at the two ends of a stroke, in the ratio of their radii. One with no axle gets one.
    pub fn mesh(&mut self, stroke: &Stroke) -> Result<()> {
        let (first, behind) = self.pair_at(stroke)?;
        let others = self.stack_at(stroke.to, stroke.pixel)?;
        let place = others.iter().position(|it| is_loose(it) && it.id() != first.id());
        let place = place.context("A gear needs two loose bodies: drag from one to the other")?;
        let (second, under) = (others[place], others.get(place + 1).map(BodyRef::id));
        let (ids, ratio) = ([first.id(), second.id()], second.radius() / first.radius());
        let mut hubs = [first.center_of_mass(), second.center_of_mass()];
        for ((id, holder), hub) in ids.into_iter().zip([behind, under]).zip(&mut hubs) {
            let axle = self.world.joints_of(id).filter_map(|it| self.world.joint(it).ok()).find(is_axle);
            match axle.map(|it| it.anchors()[0]) {
                Some(pin) => *hub = pin,
                None => _ = self.fasten(id, holder.filter(|it| !ids.contains(it)), Joint::revolute(*hub))?,
            }
        }
        let mut gear = Joint::gear(ratio);
        gear.anchors = hubs.map(Anchor::World);
        self.fasten(ids[0], Some(ids[1]), gear).map(drop)
    }

    /// The weight of a body, and of all that is joined to it.
    pub fn weight_with(&self, body: BodyId) -> f32 {
        let load = joined_to(&self.world, [body]).into_iter().filter_map(|id| self.world.body(id).ok());
        self.knobs.usual_gravity() * load.map(|body| body.mass()).sum::<f32>()
    }

    /// Forward is clockwise, which rolls a wheel to the right.
    fn power(&mut self, id: JointId, is_on_keys: bool) -> Result<()> {
        let (joint, gravity) = (self.world.joint(id)?, self.knobs.usual_gravity());
        let (first, second) = joint.bodies();
        let weight = self.weight_with(first);
        let (rotor, chassis) = (self.world.body(first)?, second.and_then(|id| self.world.body(id).ok()));
        let wheel = rotor.shape().as_ball().zip(chassis.filter(is_loose));
        let motor = match wheel {
            Some((radius, chassis)) => {
                Motor::new(-1.8 * (gravity * chassis.radius()).sqrt() / radius, WHEEL_PUSH * weight * radius)
            }
            None => {
                let arm = rotor.radius() + rotor.center_of_mass().distance(joint.anchors()[0]);
                Motor::new(-ARM_SPEED, ARM_STRENGTH * weight * arm)
            }
        };
        let drive = on_keys(motor, ["right", "left"], wheel.is_none());
        self.world.edit_joint(id, |joint| (joint.motor, joint.target) = (Some(motor), None))?;
        _ = if is_on_keys { self.info.drives.insert(id, drive) } else { self.info.drives.remove(&id) };
        Ok(())
    }

    /// Hangs a new wheel on the largest loose body that it touches, or else on the background.
    pub fn fit_wheel(&mut self, stroke: &Stroke) -> Result<()> {
        let (hub, radius) = (stroke.from, stroke.span(self.knobs[Knob::BallSize]).length());
        let touched = self.world.query().in_circle(hub, radius)?.into_iter();
        let parts = touched.filter_map(|id| self.world.body(id).ok()).filter(is_loose);
        let chassis =
            parts.filter(|it| it.radius() > 0.5 * radius).max_by(|a, b| a.radius().total_cmp(&b.radius()));
        let up = chassis.map(|it| it.vector_to_local(-self.world.gravity().normalize_or(Vec2::NEG_Y)));
        let chassis = chassis.map(|it| (it.id(), it.mass())).zip(up);

        let wheel = self.loose(Shape::ball(radius)).position(hub).friction(TYRE_FRICTION).restitution(0.1);
        let (wheel, joint) = match chassis {
            Some(((_, mass), up)) => {
                // Each of two wheels carries half of the chassis, with 70% of critical damping.
                let rate = (self.knobs.usual_gravity() / (WHEEL_SAG * radius)).sqrt();
                let suspension = Stiffness::constant(0.5 * mass * rate * rate, 0.7 * mass * rate);
                let travel = WHEEL_TRAVEL * radius;
                (wheel.mass(WHEEL_MASS * mass), Joint::wheel(hub, up, suspension).limits(-travel, travel))
            }
            None => (wheel, Joint::revolute(hub)),
        };
        let wheel = self.world.spawn(wheel)?;
        let id = self.fasten(wheel, chassis.map(|((id, _), _)| id), joint)?;
        if stroke.is_other { Ok(()) } else { self.power(id, true) }
    }

    pub fn weld(&mut self, stroke: &Stroke) -> Result<()> {
        let (first, behind) = self.pair_at(stroke)?;
        let first = first.id();
        let reached = self.stack_at(stroke.to, stroke.pixel)?.iter().map(BodyRef::id).find(|&id| id != first);
        self.fasten(first, reached.or(behind), Joint::weld(stroke.from.midpoint(stroke.to))).map(drop)
    }

    /// The body slides from where it is to the end of the stroke. A click gives a level rail with no ends.
    pub fn lay_rail(&mut self, stroke: &Stroke) -> Result<()> {
        let (first, second) = self.pair_at(stroke)?;
        let span = stroke.span(self.knobs[Knob::BallSize]);
        let holder = second.and_then(|id| self.world.body(id).ok());
        let axis = holder.map_or(span, |holder| holder.vector_to_local(span)).normalize();
        let mut joint = Joint::prismatic(stroke.from, axis);
        joint.limits = (!stroke.is_click()).then_some([0.0, span.length()]);
        self.fasten(first.id(), second, joint).map(drop)
    }
}
