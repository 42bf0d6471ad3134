//! The section that says where the origin has moved to, and whether all reaches across the seams. It is left out
//! if neither applies.

use serde::{Deserialize, Serialize};

use super::{SnapshotError, require};
use crate::world::World;

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Space {
    origin: [f64; 2],
    is_periodic: bool,
}

impl Space {
    pub fn of(world: &World) -> Option<Self> {
        let is_periodic = world.bounds().is_some_and(|bounds| bounds.is_periodic());
        Some(Self { origin: world.origin(), is_periodic }).filter(|space| *space != Self::default())
    }

    pub fn restore(self, world: &mut World) -> Result<(), SnapshotError> {
        require(self.origin.iter().all(|it| it.is_finite()), "the origin is not finite")?;
        world.origin = self.origin.into();
        if let Some(bounds) = world.settings.bounds.as_mut().filter(|_| self.is_periodic) {
            let [x, y] = bounds.wraps();
            *bounds = bounds.periodic(x, y);
        }
        Ok(())
    }
}
