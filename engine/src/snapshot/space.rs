//! The section that says where the origin has moved to. It is left out if that has not moved.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{SnapshotError, require};
use crate::world::World;

#[derive(Serialize, Deserialize)]
pub struct Space {
    origin: [f64; 2],
    /// Part of the frozen layout, and not read: the bounds say the same.
    wraps: bool,
}

impl Space {
    pub fn of(world: &World) -> Option<Self> {
        (world.origin != DVec2::ZERO)
            .then(|| Self { origin: world.origin(), wraps: world.settings.wrap().is_on() })
    }

    pub fn restore(self, world: &mut World) -> Result<(), SnapshotError> {
        require(self.origin.iter().all(|it| it.is_finite()), "the origin is not finite")?;
        world.origin = self.origin.into();
        Ok(())
    }
}
