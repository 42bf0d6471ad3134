//! The section for what single bodies keep from a move to a target or a change of kind. It is left out if none does.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::mirror::Mirror;
use super::{SnapshotError, require, stored};
use crate::bodies::BodyKind;
use crate::error::check;
use crate::world::World;

#[derive(Serialize, Deserialize)]
pub struct Past {
    arrivals: Vec<(stored::BodyId, Vec2, f32)>,
    chosen_restitutions: Vec<stored::BodyId>,
}

impl Past {
    pub fn of(world: &World) -> Option<Self> {
        (!world.arrivals.is_empty() || !world.chosen_restitutions.is_empty()).then(|| Self {
            arrivals: world
                .arrivals
                .iter()
                .map(|(id, &(velocity, spin))| (Mirror::of(id), velocity, spin))
                .collect(),
            chosen_restitutions: world.chosen_restitutions.iter().map(Mirror::of).collect(),
        })
    }

    pub fn restore(self, world: &mut World) -> Result<(), SnapshotError> {
        for (id, velocity, spin) in self.arrivals {
            let body = world.body(id.live())?;
            let moves = body.kind() == BodyKind::Kinematic && body.is_enabled();
            require(moves, "a body that is not kinematic has reached a target")?;
            check::vector("velocity", velocity)?;
            check::finite("angular velocity", spin)?;
            world.arrivals.insert(body.id(), (velocity, spin));
        }
        for id in self.chosen_restitutions {
            world.chosen_restitutions.insert(world.body(id.live())?.id());
        }
        Ok(())
    }
}
