//! The section in which format version 2 holds the fluid's compression.

use serde::Deserialize;

use super::SnapshotError;
use crate::world::World;

#[derive(Deserialize)]
pub struct FluidSettings {
    compression: f32,
}

impl FluidSettings {
    pub fn restore(self, world: &mut World) -> Result<(), SnapshotError> {
        world.settings.fluid_compression = self.compression;
        Ok(world.settings.validate()?)
    }
}
