//! The sums that mechanics conserves.

use glam::{DVec2, Vec2};

use crate::world::World;

/// Sums over the enabled dynamic bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// Their mass.
    pub mass: f32,
    /// Their common centre of mass, or the origin if there is no body.
    pub center_of_mass: Vec2,
    /// Their momentum.
    pub momentum: Vec2,
    /// Their angular momentum about the world's origin, spin included.
    pub angular_momentum: f32,
    /// The energy of their motion, spin included.
    pub kinetic_energy: f32,
    /// Their energy in the world's gravity and their own constant accelerations, from zero at the
    /// origin. Springs and fields are not counted.
    pub potential_energy: f32,
}

impl Totals {
    /// Kinetic and potential energy together.
    pub fn energy(&self) -> f32 {
        self.kinetic_energy + self.potential_energy
    }
}

impl World {
    /// Mass, momentum and energy, summed in double precision.
    pub fn totals(&self) -> Totals {
        let bodies = &self.store.dynamic;
        let invert = |inverse: f32| if inverse > 0.0 { 1.0 / f64::from(inverse) } else { 0.0 };
        let [mut total_mass, mut angular_momentum, mut kinetic, mut potential] = [0.0; 4];
        let [mut moment, mut momentum] = [DVec2::ZERO; 2];
        for row in 0..bodies.len() {
            let (mass, inertia) = (invert(bodies.inverse_mass[row]), invert(bodies.inverse_inertia[row]));
            let (position, velocity) = (bodies.position(row).as_dvec2(), bodies.velocity(row).as_dvec2());
            let (spin, motion) = (f64::from(bodies.spin[row]), &bodies.motion[row]);
            let pull = self.gravity() * motion.gravity_scale + motion.acceleration;
            total_mass += mass;
            moment += mass * position;
            momentum += mass * velocity;
            angular_momentum += mass * position.perp_dot(velocity) + inertia * spin;
            kinetic += 0.5 * (mass * velocity.length_squared() + inertia * spin * spin);
            potential -= mass * pull.as_dvec2().dot(position);
        }
        Totals {
            mass: total_mass as f32,
            center_of_mass: if total_mass > 0.0 { (moment / total_mass).as_vec2() } else { Vec2::ZERO },
            momentum: momentum.as_vec2(),
            angular_momentum: angular_momentum as f32,
            kinetic_energy: kinetic as f32,
            potential_energy: potential as f32,
        }
    }
}
