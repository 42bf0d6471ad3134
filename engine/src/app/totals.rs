//! The sums that mechanics conserves, and the temperature and the pressure.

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
    /// origin. Fields, mutual gravity and cohesion are not counted.
    pub potential_energy: f32,
    /// The energy in all [springs](crate::JointRef::spring_energy), those of soft bodies included.
    pub spring_energy: f32,
    /// The energy in [pair forces](crate::PairForce), from zero at their cutoffs. Flocking has none.
    /// It is NaN, as the pressure is, if there are too many [pairs](World::MAX_PAIRS).
    pub pair_energy: f32,
    /// The mean energy of a body's travel against the common centre of mass. That is the temperature
    /// where Boltzmann's constant is 1. Spin is not counted.
    pub temperature: f32,
    /// The mean pressure within the [bounds](crate::Bounds), in force / length, or zero with none.
    /// It is that of the bodies' travel, contacts, joints and pair forces. Fluid has
    /// [its own](crate::Particle::pressure).
    pub pressure: f32,
}

impl Totals {
    /// The sum of the four energies: kinetic, potential, and those in springs and pair forces.
    pub fn energy(&self) -> f32 {
        self.kinetic_energy + self.potential_energy + self.spring_energy + self.pair_energy
    }
}

impl World {
    /// Mass, momentum, energy, temperature and pressure, summed in double precision.
    ///
    /// It visits every body and joint. With bounds it visits every contact too, and with pair forces it
    /// evaluates those.
    pub fn totals(&self) -> Totals {
        let bodies = &self.store.dynamic;
        let invert = |inverse: f32| if inverse > 0.0 { 1.0 / f64::from(inverse) } else { 0.0 };
        let [mut total_mass, mut angular_momentum, mut travel, mut turning, mut potential] = [0.0; 5];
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
            travel += 0.5 * mass * velocity.length_squared();
            turning += 0.5 * inertia * spin * spin;
            potential -= mass * pull.as_dvec2().dot(position);
        }
        let heat = (travel - 0.5 * momentum.length_squared() / total_mass).max(0.0);
        let pairs = self.pair_forces.measure(&self.store, self.settings.wrap());
        let pressure = self.bounds().map_or(0.0, |bounds| {
            let of_joints: f64 = self.joints().map(|joint| f64::from(joint.virial())).sum();
            (heat + 0.5 * (self.contact_virial() + of_joints + pairs.virial)) / bounds.area()
        });
        Totals {
            spring_energy: self
                .joints()
                .map(|joint| f64::from(joint.spring_energy()))
                .fold(0.0, |sum, it| sum + it) as f32,
            pair_energy: pairs.energy as f32,
            temperature: (heat / (bodies.len().max(2) - 1) as f64) as f32,
            pressure: pressure as f32,
            mass: total_mass as f32,
            center_of_mass: if total_mass > 0.0 { (moment / total_mass).as_vec2() } else { Vec2::ZERO },
            momentum: momentum.as_vec2(),
            angular_momentum: angular_momentum as f32,
            kinetic_energy: (travel + turning) as f32,
            potential_energy: potential as f32,
        }
    }
}
