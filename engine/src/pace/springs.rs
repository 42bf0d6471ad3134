//! The substeps that springs need.
//!
//! A spring is stepped explicitly, so a substep may last only so much of its swing. Each body keeps the rate of
//! substeps that its stiffest spring needs, and takes that along as it sleeps or changes zone.

use crate::bodies::{BodyId, Home, Store};
use crate::joints::{Attached, JointKind, Joints, Stiffness};
use crate::math::{ToScratch, extremes};
use crate::tuning::{MAX_SHARED_SPRING_PHASE, MAX_SPRING_PHASE};

/// Brings the rates up to date, around the bodies whose joints or masses have changed.
pub fn renew(joints: &mut Joints, store: &mut Store) {
    if joints.reweighed.is_empty() {
        return;
    }
    let mut bodies = joints.reweighed.drain().scratch();
    // Emptying a set takes as long as it has room for.
    joints.reweighed.shrink_to(4 * bodies.len());
    let springs_of = |id: BodyId| {
        joints
            .of(id)
            .map(|joint| joints.in_slot(joint.0.slot))
            .filter(|it| it.joint.stiffness.or(it.joint.angular_stiffness).is_some())
    };
    let mut others = bodies.iter().flat_map(|&id| springs_of(id)).flat_map(Attached::bodies).scratch();
    bodies.append(&mut others);
    bodies.sort_unstable();
    bodies.dedup();
    for &id in &*bodies {
        if let Some(place) = store.find(id).ok().filter(|place| place.home == Home::Dynamic) {
            let rates = springs_of(id).flat_map(|it| {
                let turns = it.joint.kind == JointKind::Revolute;
                [(it.joint.stiffness, turns), (it.joint.angular_stiffness, true)].map(|(stiffness, turns)| {
                    stiffness.map_or(0.0, |stiffness| rate_of(it, stiffness, turns, store))
                })
            });
            let rate = rates.fold(0.0, f32::max);
            store.dynamic.spring_rate.set(place.row, rate);
        }
    }
}

/// The most substeps in a unit of time that the springs of any awake body need.
pub fn rate(store: &Store) -> f32 {
    extremes(store.dynamic.spring_rate.values_in(0..store.awake))[1]
}

/// The rate at which the solver's limits leave a spring as stiff as it is, however its bodies turn.
fn rate_of(spring: &Attached, stiffness: Stiffness, turns: bool, store: &Store) -> f32 {
    let (joint, bodies) = (&spring.joint, &store.dynamic);
    // The speed that a unit impulse gives the two ends, and the same if each of their joints gave one.
    let (mut compliance, mut shared, mut inverse_mass) = (0.0, 0.0, 0.0);
    for (place, anchor) in spring.bodies().map(|id| store.place(id)).zip(joint.anchors) {
        let row = match place.home {
            Home::Dynamic => place.row,
            Home::Obstacles => continue,
            Home::Aside => return 0.0,
        };
        let (linear, angular) = (bodies.inverse_mass[row], bodies.inverse_inertia[row]);
        let (own, sharers) = match joint.kind {
            JointKind::Grab => (linear, 1),
            _ if turns => (angular, bodies.joint_count[row]),
            _ => (
                linear + angular * anchor.point().distance_squared(bodies.local_pivot(row)),
                bodies.joint_count[row],
            ),
        };
        (compliance, shared) = (compliance + own, shared + own * sharers as f32);
        inverse_mass += linear;
    }
    let (stiffness, _, is_per_mass) = stiffness.coefficients();
    let alone = match is_per_mass {
        false => stiffness * compliance,
        // A weld's spring is set for the masses alone, and is quicker where its arms turn the bodies.
        true if joint.kind == JointKind::Weld && !turns => stiffness * compliance / inverse_mass,
        true => stiffness,
    };
    let beside_others = if shared > compliance { alone / MAX_SHARED_SPRING_PHASE } else { 0.0 };
    // With ends that cannot move, this is not a number, and `max` passes it over.
    beside_others.max(alone * (shared / compliance) / MAX_SPRING_PHASE).sqrt()
}
