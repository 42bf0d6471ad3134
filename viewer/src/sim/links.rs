//! The joints that have a length: the tools that hang them, and what a new length moves.

use std::f32::consts::TAU;

use anyhow::{Context, Result};
use shingle::{BodyId, Joint, JointId, JointKind, Shape, Stiffness, Vec2};

use super::drives::on_keys;
use super::selection::{joined_but_by, moves};
use super::setup::Setup;
use crate::{Knob, Stroke, Tool};

/// The most that a spring stretches to, in multiples of its length at rest.
const MOST_STRETCH: f32 = 2.5;
/// A winch's pull over the weight of its load, and all of its rope over what is out at first.
const WINCH_STRENGTH: f32 = 4.0;
const WINCH_ROPE: f32 = 4.0;

impl Setup {
    /// Each end holds the body that is there. An end in the open is a pin, and if that would leave
    /// nothing to move, the far end is a new ball.
    pub fn hang_link(&mut self, stroke: &Stroke, start: Option<(BodyId, Vec2)>) -> Result<()> {
        let radius = self.knobs[Knob::BallSize];
        let far = stroke.from + stroke.span(radius);
        let end = self.target(far, stroke.pixel)?.map(|body| (body.id(), body.point_to_local(far)));
        let end = end.filter(|end| start.is_none_or(|start| start.0 != end.0));
        let is_loose = |end: &(BodyId, Vec2)| moves(&self.world, end.0);
        let ((body, anchor), other, pin) = match (start.filter(is_loose), end.filter(is_loose)) {
            (_, Some(end)) => (end, start, stroke.from),
            (Some(start), None) => (start, end, far),
            (None, None) => {
                let ball = self.loose(Shape::ball(radius)).position(far);
                ((self.world.spawn(ball)?, Vec2::ZERO), start, stroke.from)
            }
        };
        // Under the scene's own gravity, a ball then hangs a third lower than it was put.
        let frequency = (3.0 * self.knobs.usual_gravity() / stroke.from.distance(far)).sqrt() / TAU;
        let link = match stroke.tool {
            Tool::Rod => Joint::distance(),
            Tool::Winch => {
                let (gravity, length) = (self.knobs.usual_gravity(), stroke.from.distance(far));
                let winch =
                    Joint::winch(-0.3 * (gravity * length).sqrt(), WINCH_STRENGTH * self.weight_with(body));
                winch.limits(0.1 * length, WINCH_ROPE * length)
            }
            _ => Joint::spring(Stiffness::frequency(frequency.max(0.5), 0.04)).max_stretch(MOST_STRETCH),
        };
        let (other, other_anchor) = other.unzip();
        let id = self.fasten(body, other, link.anchors(anchor, other_anchor.unwrap_or(pin)))?;
        self.info.drives.extend(link.motor.map(|motor| (id, on_keys(motor, ["up", "down"], true))));
        Ok(())
    }

    /// Hangs the bodies at the two ends of a stroke from wheels that are level, above both.
    pub fn hang_pulley(&mut self, stroke: &Stroke, start: Option<(BodyId, Vec2)>) -> Result<()> {
        let ends = [start.and_then(|it| self.world.body(it.0).ok()), self.target(stroke.to, stroke.pixel)?];
        let [first, second] = ends.map(|end| end.filter(|it| moves(&self.world, it.id())));
        let pair = first.zip(second).filter(|(first, second)| first.id() != second.id());
        let (first, second) = pair.context("A pulley needs two loose bodies: drag from one to the other")?;
        // A load that hung from anywhere but its centre would tip over.
        let (ends, up) =
            ([first, second].map(|it| it.center_of_mass()), -self.world.gravity().normalize_or(Vec2::NEG_Y));
        let clearance = first.radius().max(second.radius()) + 10.0 * self.knobs[Knob::BallSize];
        let top = ends[0].dot(up).max(ends[1].dot(up)) + clearance;
        let [one, other] = ends.map(|end| end + (top - end.dot(up)) * up);
        let joint = Joint::pulley(one, other, 1.0)
            .anchors(first.point_to_local(ends[0]), second.point_to_local(ends[1]));
        self.fasten(first.id(), Some(second.id()), joint).map(drop)
    }

    /// Moves what hangs on a link, whose length has changed from `was`, so that it does not jump when time starts.
    pub fn take_up_length(&mut self, id: JointId, was: f32) -> Result<()> {
        let (world, joint) = (&self.world, self.world.joint(id)?);
        let (described, span, (first, second)) = (*joint.joint(), joint.span(), joint.bodies());
        let (length, [near, far]) = (described.length.unwrap_or(was), joint.anchors());
        let growth = match described.kind {
            JointKind::Distance if described.limits.is_some() => 0.0,
            JointKind::Spring => (length - was).max(-0.9 * span),
            // A slack rope stays so.
            JointKind::Rope | JointKind::Winch | JointKind::Pulley if span < 0.99 * was => {
                (length - span).min(0.0)
            }
            _ => length - span,
        };
        let is_loose = |&id: &BodyId| moves(world, id);
        let is_free = |body: BodyId, other: Option<BodyId>| {
            let parts = joined_but_by(world, [body], Some(id));
            let joints = parts.iter().flat_map(|&part| world.joints_of(part)).filter(|&it| it != id);
            let mut pairs = joints.filter_map(|it| world.joint(it).ok()).map(|it| it.bodies());
            let is_held = pairs.any(|(a, b)| !is_loose(&a) || b.filter(is_loose).is_none());
            (is_loose(&body) && !is_held && other.is_none_or(|it| !parts.contains(&it))).then_some(parts)
        };
        let ends = match described.kind {
            JointKind::Pulley => [near - described.first_pulley, far - described.second_pulley],
            _ => [near - far, far - near],
        };
        let of_first = is_free(first, second).map(|parts| (parts, growth * ends[0].normalize_or_zero()));
        let of_second =
            || Some((is_free(second?, Some(first))?, growth / described.ratio * ends[1].normalize_or_zero()));
        // A part of a closed linkage cannot move alone, so the next steps find its place.
        let Some((parts, offset)) = of_first.or_else(of_second) else { return Ok(()) };
        for part in parts {
            let mut body = self.world.body_mut(part)?;
            body.set_position(body.get().position() + offset)?;
        }
        Ok(())
    }
}
