//! The forces on one body, each by its cause. The step's own kernels find them, one field at a time.

use glam::Vec2;

use super::batch::Batch;
use super::{FieldKind, Forces, Timing};
use crate::bodies::Store;
use crate::math::{WIDTH, Wrap};

/// What acts on a body from afar, at one instant: see [`World::forces_on`](crate::World::forces_on).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyForces {
    /// The world's gravity, times the body's share of that.
    pub weight: Vec2,
    /// Its own acceleration, and the force that has been applied for the next step.
    pub applied: Vec2,
    /// Uniform fields, vortices, and the gravity of points and of single bodies.
    pub fields: Vec2,
    /// The upthrust of [liquids](crate::Field::buoyancy).
    pub buoyancy: Vec2,
    /// Its damping and drag, and the drag of winds and liquids.
    pub drag: Vec2,
}

/// No time passes. The substep only sets the cap on drag.
const INSTANT: Timing = Timing { step: 0.0, dt: 0.0, substep: 1.0, lead: 0.0 };

impl Forces {
    /// The forces on a row of the dynamic bodies.
    pub fn breakdown(&self, store: &Store, row: usize, gravity: Vec2, wrap: Wrap) -> BodyForces {
        let (bodies, lane) = (&store.dynamic, row % WIDTH);
        let (motion, velocity, mass) =
            (bodies.motion[row], bodies.velocity(row), 1.0 / bodies.inverse_mass[row]);
        let loaded = Batch::load(bodies, row - lane, Vec2::ZERO, 0.0);
        let mut free = loaded;
        free.acceleration = Default::default();
        let drag = |flow: Vec2, linear: f32, quadratic: f32| {
            let rate = free.drag_rate(flow, linear.into(), quadratic.into(), INSTANT).to_array()[lane];
            mass * rate * (flow - velocity)
        };
        let mut forces = BodyForces {
            weight: mass * motion.gravity_scale * gravity,
            applied: mass * loaded.acceleration.lane(lane),
            drag: drag(Vec2::ZERO, motion.linear_drag, motion.quadratic_drag)
                - mass * motion.linear_damping * velocity,
            ..BodyForces::default()
        };
        let known = self.fields.iter().filter(|(_, field)| field.custom.is_none() && !field.is_orphan(store));
        for field in known.filter_map(|(_, field)| field.acting(store, wrap, 0.0)) {
            let mut batch = [free];
            field.accelerate(bodies, row..row + 1, &mut batch, (gravity, INSTANT, &self.panics));
            let force = mass * batch[0].acceleration.lane(lane);
            match field.kind {
                FieldKind::Wind { velocity: flow, linear_drag, quadratic_drag } => {
                    if field.covers(bodies, &free).to_bitmask() >> lane & 1 == 1 {
                        forces.drag += drag(flow, linear_drag, quadratic_drag);
                    }
                }
                FieldKind::Buoyancy { velocity: flow, .. } => {
                    let grip = mass * batch[0].immersion.rates[0].to_array()[lane];
                    forces.buoyancy += force - grip * flow;
                    forces.drag += grip * (flow - velocity);
                }
                _ => forces.fields += force,
            }
        }
        forces
    }
}
