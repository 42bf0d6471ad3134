//! The section in which format version 2 holds the cohesion of materials.

use serde::Deserialize;

use super::bodies::HOMES;
use super::mirror::Mirror;
use super::{SnapshotError, require, stored};
use crate::properties::Declared;
use crate::surface::Material;
use crate::world::World;

#[derive(Deserialize)]
pub struct Cohesions {
    /// For each table, one for each row, or one for all if its materials are stored once.
    tables: [Vec<Cohesion>; 3],
    /// Of each emitter's template.
    emitters: Vec<Cohesion>,
    bounds: Option<Cohesion>,
}

#[derive(Deserialize)]
struct Cohesion {
    force: f32,
    range: f32,
    rule: Option<stored::Combine>,
}

impl Cohesion {
    fn give(self, material: &mut Material) -> Result<(), SnapshotError> {
        (material.cohesion, material.cohesion_range) = (self.force, self.range);
        material.cohesion_rule = self.rule.live();
        Ok(material.check()?)
    }
}

impl Cohesions {
    pub fn restore(self, world: &mut World) -> Result<(), SnapshotError> {
        const MISFIT: &str = "the cohesions do not fit the materials";
        for (cohesions, home) in self.tables.into_iter().zip(HOMES) {
            let table = world.store.table_mut(home);
            let mut materials = table.material.values().to_vec();
            require(cohesions.len() == materials.len(), MISFIT)?;
            cohesions.into_iter().zip(&mut materials).try_for_each(|(it, material)| it.give(material))?;
            match (table.material.uniform(), materials.first()) {
                (Some(_), Some(&material)) => table.material.reset(table.len(), material),
                _ => *table.material.spread() = materials,
            }
        }
        require(self.emitters.len() == world.sources.emitters.len, MISFIT)?;
        for ((_, emitter), cohesion) in world.sources.emitters.iter_mut().zip(self.emitters) {
            cohesion.give(&mut emitter.template.material)?;
        }
        require(self.bounds.is_some() == world.settings.bounds.is_some(), MISFIT)?;
        if let Some((bounds, cohesion)) = world.settings.bounds.as_mut().zip(self.bounds) {
            let mut material = bounds.wall_material();
            cohesion.give(&mut material)?;
            *bounds = bounds.material(material);
        }
        Ok(())
    }
}
