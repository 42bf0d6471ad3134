//! Soft bodies.

use crate::{Error, World};

/// A soft body to spawn.
#[derive(Clone, Debug)]
pub struct SoftBody;

#[derive(Clone, Debug, Default)]
pub(crate) struct SoftBodies;

impl World {
    /// Adds a soft body.
    pub fn spawn_soft(&mut self, _: SoftBody) -> Result<(), Error> {
        Err(Error::Unsupported("soft bodies are not built yet"))
    }

    /// Runs in each slice, after the broad phase and the forces, and before the narrow phase.
    pub(crate) fn press_soft_bodies(&mut self, _dt: f32) {}

    /// Runs at the end of each step.
    pub(crate) fn tend_soft_bodies(&mut self) {}
}
