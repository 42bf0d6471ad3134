//! The section in which format version 2 holds the collision groups.

use serde::Deserialize;

use super::bodies::HOMES;
use super::{SnapshotError, require};
use crate::world::World;

#[derive(Deserialize)]
pub struct Groups {
    /// For each table, one for each row, or one for all if its filters are stored once.
    tables: [Vec<u32>; 3],
    /// Of each emitter's template.
    emitters: Vec<u32>,
}

impl Groups {
    pub fn restore(self, world: &mut World) -> Result<(), SnapshotError> {
        const MISFIT: &str = "the collision groups do not fit the bodies";
        for (groups, home) in self.tables.into_iter().zip(HOMES) {
            let table = world.store.table_mut(home);
            require(groups.len() == table.filter.values().len(), MISFIT)?;
            match (table.filter.uniform().copied(), groups.first()) {
                (Some(filter), Some(&group)) => table.filter.reset(table.len(), filter.group(group)),
                _ => table.filter.spread().iter_mut().zip(groups).for_each(|(it, group)| it.group = group),
            }
        }
        require(self.emitters.len() == world.sources.emitters.len, MISFIT)?;
        for ((_, emitter), group) in world.sources.emitters.iter_mut().zip(self.emitters) {
            emitter.template.filter.group = group;
        }
        Ok(())
    }
}
