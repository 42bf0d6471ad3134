//! Reading one joint.

use glam::Vec2;

use super::{BodyRef, World};
use crate::bodies::BodyId;
use crate::joints::{Attached, Joint, JointId, JointKind};
use crate::math::{Wrap, wrap_angle};

/// A joint of a [`World`], to read.
#[derive(Clone, Copy, Debug)]
pub struct JointRef<'a> {
    pub(super) world: &'a World,
    pub(super) id: JointId,
    pub(super) attached: &'a Attached,
}

impl<'a> JointRef<'a> {
    /// Its handle.
    pub fn id(&self) -> JointId {
        self.id
    }

    /// Its first body, and its second unless it is pinned.
    pub fn bodies(&self) -> (BodyId, Option<BodyId>) {
        (self.attached.first, self.attached.second)
    }

    /// Its description, with local anchors, and with its length or reference angle filled in.
    pub fn joint(&self) -> &'a Joint {
        &self.attached.joint
    }

    /// Where its two anchors are in the world.
    pub fn anchors(&self) -> [Vec2; 2] {
        anchor_points(self.joint(), self.ends())
    }

    /// The first body's angle against the second, from the reference angle, between -π and π.
    pub fn angle(&self) -> f32 {
        wrap_angle(angle_between(self.ends()) - self.joint().reference_angle.unwrap_or(0.0))
    }

    /// How far the first anchor is from the second, along the joint's axis. For a joint with none, along
    /// the second body's x.
    pub fn travel(&self) -> f32 {
        let [first, second] = self.anchors();
        self.world.settings.wrap().shortest(first - second).dot(self.axis())
    }

    /// The distance between its anchors. For a pulley, the rope that it takes to reach them.
    pub fn span(&self) -> f32 {
        span(self.joint(), self.anchors(), self.world.settings.wrap())
    }

    /// How fast it moves, as its motor would measure that: the rate of its angle if it [turns](JointKind::turns),
    /// of its travel if it has an axis, and otherwise of its length. For a pulley, that is the first strand.
    #[doc(alias("b2PrismaticJoint_GetSpeed", "GetJointSpeed"))]
    pub fn speed(&self) -> f32 {
        let (kind, ends, anchors) = (self.joint().kind, self.ends(), self.anchors());
        let at = |side: usize, point: Vec2| ends[side].map_or(Vec2::ZERO, |body| body.velocity_at(point));
        let [first, second] = ends.map(|body| body.map_or(0.0, |body| body.angular_velocity()));
        let [(strand, _), _] = strands(self.joint(), anchors, self.world.settings.wrap());
        match kind {
            _ if kind.turns() => first - second,
            _ if kind.has_axis() => (at(0, anchors[0]) - at(1, anchors[0])).dot(self.axis()),
            JointKind::Pulley => at(0, anchors[0]).dot(strand.normalize_or_zero()),
            _ => (at(0, anchors[0]) - at(1, anchors[1])).dot(strand.normalize_or_zero()),
        }
    }

    /// The torque or the force that its motor gave at the end of the last step, towards a higher [speed](Self::speed).
    #[doc(alias("b2RevoluteJoint_GetMotorTorque", "b2PrismaticJoint_GetMotorForce"))]
    pub fn motor_effort(&self) -> f32 {
        let reaction = &self.world.joints.reactions[self.id.index()];
        let is_driven = self.joint().motor.is_some() && reaction.substep > 0.0;
        if is_driven { reaction.impulses[2] / reaction.substep } else { 0.0 }
    }

    /// The unit direction of its travel, in the world.
    pub fn axis(&self) -> Vec2 {
        let axis = self.joint().axis.normalize();
        self.ends()[1].map_or(axis, |body| body.vector_to_world(axis))
    }

    /// The force on the first body, at the end of the last step.
    pub fn force(&self) -> Vec2 {
        self.world.joints.reactions[self.id.index()].force
    }

    /// The torque on the first body, about its anchor, at the end of the last step.
    pub fn torque(&self) -> f32 {
        self.world.joints.reactions[self.id.index()].torque
    }

    pub(super) fn ends(&self) -> [Option<BodyRef<'a>>; 2] {
        [Some(self.attached.first), self.attached.second].map(|id| self.world.body(id?).ok())
    }
}

pub(super) fn anchor_points(joint: &Joint, bodies: [Option<BodyRef>; 2]) -> [Vec2; 2] {
    [0, 1].map(|side| {
        let point = joint.anchors[side].point();
        bodies[side].map_or(point, |body| body.point_to_world(point))
    })
}

pub(super) fn angle_between(bodies: [Option<BodyRef>; 2]) -> f32 {
    let [first, second] = bodies.map(|body| body.map_or(0.0, |body| body.angle()));
    wrap_angle(first - second)
}

/// The distance between the anchors, or the rope that a pulley takes to reach them.
pub(super) fn span(joint: &Joint, anchors: [Vec2; 2], wrap: Wrap) -> f32 {
    strands(joint, anchors, wrap).into_iter().map(|(strand, weight)| weight * strand.length()).sum()
}

/// The line to each anchor from what it hangs on, and how much of that counts in the span.
fn strands(joint: &Joint, [first, second]: [Vec2; 2], wrap: Wrap) -> [(Vec2, f32); 2] {
    let all = match joint.kind {
        JointKind::Pulley => [(first - joint.first_pulley, 1.0), (second - joint.second_pulley, joint.ratio)],
        _ => [(first - second, 1.0), (second - first, 0.0)],
    };
    all.map(|(strand, weight)| (wrap.shortest(strand), weight))
}
