//! The section that holds the tolerance, the caps and the stiffness.

use serde::{Deserialize, Serialize};

use super::SnapshotError;
use crate::error::check;
use crate::pace::stiffness::stiffness_of;
use crate::settings::Settings;
use crate::world::World;

#[derive(Serialize, Deserialize)]
pub struct Pace {
    tolerance: f32,
    max_substeps: u32,
    max_slices: u32,
    /// The substep that most bodies' contacts are tuned for, or zero before the first step.
    tuned_substep: f32,
}

impl Pace {
    pub fn of(world: &World) -> Self {
        let Settings { tolerance, max_substeps, max_slices, .. } = world.settings;
        let column = &world.store.dynamic.stiffness;
        let mut sample: Vec<f32> =
            crate::math::sample_rows(world.store.dynamic.len()).map(|row| column[row]).collect();
        sample.sort_by(f32::total_cmp);
        let median = sample.get(sample.len() / 2).filter(|&&it| it > 0.0);
        let tuned_substep = median.map_or(0.0, |stiffness| 1.0 / stiffness.sqrt());
        Self { tolerance, max_substeps, max_slices, tuned_substep }
    }

    pub fn restore(self, world: &mut World) -> Result<(), SnapshotError> {
        let Self { tolerance, max_substeps, max_slices, tuned_substep } = self;
        world.settings = Settings { tolerance, max_substeps, max_slices, ..world.settings };
        world.settings.validate()?;
        check::non_negative("the tuned substep", tuned_substep)?;
        let (bodies, stiffness) = (&mut world.store.dynamic, stiffness_of(tuned_substep));
        bodies.stiffness.reset(bodies.id.len(), if stiffness.is_finite() { stiffness } else { 0.0 });
        Ok(())
    }
}
