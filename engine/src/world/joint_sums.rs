//! What a joint adds to the totals.

use glam::Vec2;

use super::{BodyRef, JointRef};
use crate::bodies::BodyKind;
use crate::joints::{JointKind, Stiffness};

impl JointRef<'_> {
    /// The energy in its springs: half the stiffness times the square of the stretch, turn or travel.
    /// It is zero if it has none, is slack, or holds a body that is disabled.
    pub fn spring_energy(&self) -> f32 {
        let (joint, ends, anchors) = (self.joint(), self.ends(), self.anchors());
        if joint.stiffness.or(joint.angular_stiffness).is_none() || !self.acts() {
            return 0.0;
        }
        let apart = self.world.settings.wrap().shortest(anchors[0] - anchors[1]);
        let levers = |direction: Vec2, anchors: [Vec2; 2]| {
            [0, 1].map(|side| {
                ends[side].map_or(0.0, |it| (anchors[side] - it.center_of_mass()).perp_dot(direction))
            })
        };
        // How far it is from rest, how much of that is travel, and the lever of each body.
        let bend = (self.angle(), 0.0, [1.0; 2]);
        let stretch = match joint.kind {
            JointKind::Revolute => bend,
            JointKind::Grab | JointKind::Weld => (apart.length(), 1.0, [0.0; 2]),
            kind if kind.has_axis() => {
                (self.travel(), 1.0, levers(self.axis(), [anchors[0], anchors[1] + apart]))
            }
            _ => {
                let stretch = apart.length() - joint.length.unwrap_or(0.0);
                let stretch = if joint.pull_only { stretch.max(0.0) } else { stretch };
                (stretch, 1.0, levers(apart.normalize_or_zero(), anchors))
            }
        };
        self.energy_of(joint.stiffness, stretch) + self.energy_of(joint.angular_stiffness, bend)
    }

    fn energy_of(&self, spring: Option<Stiffness>, (error, travel, levers): (f32, f32, [f32; 2])) -> f32 {
        let (stiffness, _, is_per_mass) = spring.map(Stiffness::coefficients).unwrap_or_default();
        let compliance = |(body, lever): (Option<BodyRef>, f32)| {
            let BodyRef { table, row, .. } = body.filter(is_dynamic)?;
            Some(travel * table.inverse_mass[row] + lever * lever * table.inverse_inertia[row])
        };
        let compliance: f32 = self.ends().into_iter().zip(levers).filter_map(compliance).sum();
        match compliance {
            _ if !is_per_mass => 0.5 * stiffness * error * error,
            0.0 => 0.0,
            _ => 0.5 * stiffness * error * error / compliance,
        }
    }

    /// The line between its ends times its push along that. A dynamic end is a centre of mass.
    pub(crate) fn virial(&self) -> f32 {
        let (ends, anchors) = (self.ends(), self.anchors());
        let [first, second] = [0, 1]
            .map(|side| ends[side].filter(is_dynamic).map_or(anchors[side], |body| body.center_of_mass()));
        if self.acts() { self.world.settings.wrap().shortest(first - second).dot(self.force()) } else { 0.0 }
    }

    fn acts(&self) -> bool {
        self.ends().iter().flatten().all(BodyRef::is_enabled)
    }
}

fn is_dynamic(body: &BodyRef) -> bool {
    body.kind() == BodyKind::Dynamic
}
