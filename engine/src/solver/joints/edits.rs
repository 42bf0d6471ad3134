//! What joints will need of the pace, where the last slice cannot tell: they are new, or they or their bodies
//! have been edited.

use glam::{Vec2, Vec3};

use super::connections::{Connection, End};
use crate::bodies::Store;
use crate::joints::{Joint, JointKind, Joints, Motor};
use crate::math::Wrap;
use crate::pace::{Need, Rule};
use crate::tuning::{FOLLOW_THROUGH, JOINT_TURN};

/// Substeps for the joints that may turn fast, and a short slice for the motors that may start their bodies.
pub fn need_of_edited_joints(joints: &Joints, store: &Store, wrap: Wrap) -> Need {
    let edited = joints.unknown.ones().filter_map(|slot| Connection::of(slot as u32, joints, store));
    edited.fold(Need::NONE, |need, Connection { slot, ends, .. }| {
        let joint = &joints.in_slot(slot).joint;
        need.and(Rule::Joint.substeps(JOINT_TURN / turning(joint, ends, store, wrap)))
            .and(starting(joint, ends, store))
    })
}

/// About how fast a joint's arms turn.
fn turning(joint: &Joint, ends: [End; 2], store: &Store, wrap: Wrap) -> f32 {
    let (bodies, anchors) = (&store.dynamic, joint.anchors.map(|anchor| anchor.point()));
    let [first, second] = [0, 1].map(|side| match ends[side] {
        End::Body(row) => (bodies.position(row as usize), bodies.velocity(row as usize)),
        End::Obstacle(row) => {
            (store.obstacles.position(row as usize), store.obstacles.velocity(row as usize))
        }
        End::Ground => (anchors[side], Vec2::ZERO),
    });
    // A wheel on its hub has no arm to turn.
    let spin = |side: usize| {
        let row = ends[side].row()? as usize;
        let arm = anchors[side].distance(bodies.local_pivot(row));
        (arm > 0.0).then(|| bodies.spin[row].abs() * (arm / bodies.radius[row]).min(1.0).sqrt())
    };
    let apart = wrap.shortest(first.0 - second.0);
    let swing = Some(apart.perp_dot(first.1 - second.1).abs() / apart.length_squared());
    match joint.kind {
        JointKind::Spring | JointKind::Grab | JointKind::Friction => 0.0,
        kind => (0..2)
            .filter_map(spin)
            .chain(swing.filter(|it| kind.is_link() && it.is_finite()))
            .fold(0.0, f32::max),
    }
}

/// Contacts are foreseen from velocities, and a motor can change those at once. So the slice ends before the
/// motor has taken the thinnest part of a shape far.
fn starting(joint: &Joint, ends: [End; 2], store: &Store) -> Need {
    let (motor, bodies) = (joint.motor.unwrap_or(Motor::new(0.0, 0.0)), &store.dynamic);
    let carrier = Motor::new(joint.velocity.length(), joint.max_force.unwrap_or(0.0));
    let (slider, turner) = if joint.kind.turns() { (carrier, motor) } else { (motor, Motor::new(0.0, 0.0)) };
    let rows = ends.map(|end| end.row().map(|row| row as usize));
    let [first, second] =
        rows.map(|row| row.map_or(Vec3::ZERO, |row| bodies.velocity(row).extend(bodies.spin[row])));
    let time = |row: usize| {
        let room = FOLLOW_THROUGH * bodies.geometry(row)?.thickness.max(1e-3 * bodies.radius[row]);
        let taken = |room: f32, change: f32, acceleration: f32| {
            (room / change).max((2.0 * room / acceleration).sqrt())
        };
        let slide = slider.speed.abs() + (first - second).truncate().length();
        let turn =
            (turner.speed - (first - second).z).abs().max(joint.target.map_or(0.0, |_| turner.speed.abs()));
        let turning = taken(room / bodies.radius[row], turn, turner.strength * bodies.inverse_inertia[row]);
        Some(turning.min(taken(room, slide, slider.strength * bodies.inverse_mass[row])))
    };
    Rule::Joint.slices(rows.into_iter().flatten().filter_map(time).fold(f32::INFINITY, f32::min))
}
