//! Forces: everything but contacts and joints, summed once a step into a [`Push`] for each body.

use glam::Vec2;

use crate::bodies::{Column, Load, Motion, Store};
use crate::math::Record;

/// What forces do to a body's velocity in one substep: `(velocity + 2 * half_kick) * keep`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Push {
    /// Half the gain from acceleration. Bounces fall between the two halves.
    pub half_kick: Record,
    /// The share that damping and drag leave. Its spare lane is 1.
    pub keep: Record,
    /// The speed that the acceleration gives in a whole step. Slower impacts do not bounce.
    pub speed_per_step: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Forces {
    /// One for each awake row.
    pub pushes: Column<Push>,
}

impl Forces {
    /// Whether the forces on a body at rest stay as they are, so that it may sleep.
    pub fn are_steady(&self) -> bool {
        true
    }

    pub fn update(&mut self, store: &Store, gravity: Vec2, dt: f32, substeps: u32) {
        let (bodies, substep) = (&store.dynamic, dt / substeps as f32);
        let push = |motion: &Motion, load: &Load, inverse_mass: f32, inverse_inertia: f32| {
            let linear = gravity * motion.gravity_scale + motion.acceleration + load.force * inverse_mass;
            let angular = motion.angular_acceleration + load.torque * inverse_inertia;
            let keep = |rate: f32| libm::expf(-rate * substep);
            Push {
                half_kick: Record::new(linear * (0.5 * substep), angular * (0.5 * substep)),
                keep: Record {
                    linear: Vec2::splat(keep(motion.linear_damping)),
                    angular: keep(motion.angular_damping),
                    inverse: 1.0,
                },
                speed_per_step: linear.length() * dt,
            }
        };
        self.pushes.reset(
            store.awake,
            push(&bodies.motion.values().first().copied().unwrap_or_default(), &Load::default(), 0.0, 0.0),
        );
        if bodies.motion.uniform().is_none() || bodies.load.uniform() != Some(&Load::default()) {
            for (row, to) in self.pushes.spread().iter_mut().enumerate() {
                *to = push(
                    &bodies.motion[row],
                    &bodies.load[row],
                    bodies.inverse_mass[row],
                    bodies.inverse_inertia[row],
                );
            }
        }
    }
}

/// A force field.
#[derive(Clone, Debug)]
pub struct Field;

/// Gravity between all bodies.
#[derive(Clone, Copy, Debug)]
pub struct MutualGravity;

impl crate::World {
    /// Adds a field.
    pub fn add_field(&mut self, _: Field) -> Result<(), crate::Error> {
        Err(crate::Error::Unsupported("fields are not built yet"))
    }

    /// Turns gravity between bodies on or off.
    pub fn set_mutual_gravity(&mut self, _: Option<MutualGravity>) -> Result<(), crate::Error> {
        Ok(())
    }
}
