//! The section that holds the collision groups. It is left out if there are none.

use serde::{Deserialize, Serialize};

use super::bodies::HOMES;
use super::{SnapshotError, require};
use crate::world::World;

#[derive(Serialize, Deserialize)]
pub struct Groups {
    /// For each table, one for each row, or one for all if its filters are stored once.
    tables: [Vec<u32>; 3],
    /// Of each emitter's template.
    emitters: Vec<u32>,
}

impl Groups {
    pub fn of(world: &World) -> Option<Self> {
        let tables = HOMES.map(|home| {
            world.store.table(home).filter.values().iter().map(|it| it.group).collect::<Vec<_>>()
        });
        let emitters: Vec<u32> = world.emitters().map(|(_, emitter)| emitter.template.filter.group).collect();
        let any = tables.iter().flatten().chain(&emitters).any(|&group| group != 0);
        any.then_some(Self { tables, emitters })
    }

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
