//! Reading the fluid, and setting how stiff it is.

use glam::Vec2;

use super::World;
use crate::bodies::{BodyId, Fluid, Home};
use crate::error::Error;
use crate::fluid::SENSITIVITY;

/// A particle of fluid, as the last step left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// The body that it is.
    pub id: BodyId,
    /// What it is part of.
    pub fluid: Fluid,
    /// Its centre.
    pub position: Vec2,
    /// In length / time.
    pub velocity: Vec2,
    /// The side of the square of fluid that it stands for: twice its radius.
    pub spacing: f32,
    /// Force / length. It is never negative, and zero until the particle's first step.
    pub pressure: f32,
    /// The share by which the fluid around it is denser than at rest, or zero where it is thinner.
    pub compression: f32,
}

/// What the fluid did in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FluidStats {
    /// How many particles took part.
    pub particles: usize,
    /// Into how many slices the step was cut for the fluid and what it may touch. Its cost is in proportion. Zero with no fluid.
    pub slices: u32,
    /// The speed of sound in the lightest fluid, which the engine chooses. In length / time.
    pub sound_speed: f32,
    /// The mean of the particles' [`compression`](Particle::compression).
    pub mean_compression: f32,
}

impl World {
    /// Every enabled particle of fluid, in an order that changes between steps.
    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        let rows =
            if self.store.dynamic.fluid.uniform() == Some(&None) { 0 } else { self.store.dynamic.len() };
        (0..rows).filter_map(|row| self.particle_in(row))
    }

    /// One particle, or `None` if the body is not fluid or is disabled.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn particle(&self, id: BodyId) -> Result<Option<Particle>, Error> {
        let place = self.store.find(id)?;
        Ok(if place.home == Home::Dynamic { self.particle_in(place.row) } else { None })
    }

    /// See [`Settings::fluid_compression`](crate::Settings::fluid_compression).
    pub fn fluid_compression(&self) -> f32 {
        self.settings.fluid_compression
    }

    /// Changes how far fluid may be compressed, and wakes every body. Fluid that is there softens
    /// gradually.
    ///
    /// # Errors
    ///
    /// If it is not from 0.001 to 0.05.
    pub fn set_fluid_compression(&mut self, compression: f32) -> Result<(), Error> {
        self.change_settings(self.settings.fluid_compression(compression))
    }

    /// What the fluid did in the last step.
    pub fn fluid_stats(&self) -> FluidStats {
        let (particles, sum) =
            self.particles().fold((0, 0.0), |(count, sum), it| (count + 1, sum + f64::from(it.compression)));
        FluidStats {
            particles,
            slices: self.fluid.pace.slices,
            sound_speed: self.fluid.pace.sound_speed,
            mean_compression: (sum / particles.max(1) as f64) as f32,
        }
    }

    fn particle_in(&self, row: usize) -> Option<Particle> {
        let bodies = &self.store.dynamic;
        let fluid = bodies.fluid[row]?;
        let squeeze = bodies.squeeze[row];
        Some(Particle {
            id: bodies.id[row],
            fluid,
            position: bodies.position(row),
            velocity: bodies.velocity(row),
            spacing: 2.0 * bodies.radius[row],
            pressure: (self.fluid.pace.stiffness * SENSITIVITY * f64::from(squeeze.strain())) as f32,
            compression: squeeze.compression,
        })
    }
}
