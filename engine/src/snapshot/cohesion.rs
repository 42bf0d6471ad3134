//! The section that holds the cohesion of materials. It is left out if all have the default.

use serde::{Deserialize, Serialize};

use super::bodies::HOMES;
use super::mirror::Mirror;
use super::{SnapshotError, require, stored};
use crate::surface::Material;
use crate::world::World;

#[derive(Serialize, Deserialize)]
pub struct Cohesions {
    /// For each table, one for each row, or one for all if its materials are stored once.
    tables: [Vec<Cohesion>; 3],
    /// Of each emitter's template.
    emitters: Vec<Cohesion>,
    bounds: Option<Cohesion>,
}

#[derive(Serialize, Deserialize)]
struct Cohesion {
    force: f32,
    range: f32,
    rule: Option<stored::Combine>,
}

impl Cohesion {
    fn of(material: &Material) -> Self {
        Self {
            force: material.cohesion,
            range: material.cohesion_range,
            rule: Mirror::of(&material.cohesion_rule),
        }
    }

    fn give(self, material: &mut Material) -> Result<(), SnapshotError> {
        (material.cohesion, material.cohesion_range) = (self.force, self.range);
        material.cohesion_rule = self.rule.live();
        Ok(material.validate()?)
    }
}

impl Cohesions {
    pub fn of(world: &World) -> Option<Self> {
        let tables = HOMES.map(|home| world.store.table(home).material.values());
        let emitters = || world.emitters().map(|(_, emitter)| &emitter.template.material);
        let bounds = world.settings.bounds.map(|bounds| bounds.wall_material());
        let values = |it: &Material| (it.cohesion, it.cohesion_range, it.cohesion_rule);
        let mut all = tables.into_iter().flatten().chain(emitters()).chain(&bounds);
        all.any(|it| values(it) != values(&Material::DYNAMIC)).then(|| Self {
            tables: tables.map(|materials| materials.iter().map(Cohesion::of).collect()),
            emitters: emitters().map(Cohesion::of).collect(),
            bounds: bounds.as_ref().map(Cohesion::of),
        })
    }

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
