//! How hard contacts are pressed and struck, as the solver reports it.

use std::ops::Add;

use crate::tuning::UNLOADED_OVERLAP;

/// Sums over some contacts at the start of a slice. Lengths are in each contact's thickness.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// How many overlap.
    pub overlapping: f32,
    pub overlap: f32,
    /// The overlap at which their springs would carry their loads.
    pub sag: f32,
    pub deepest: f32,
    /// The deepest overlap that is at least a quarter due to its load.
    pub most_crushed: f32,
    /// How many are about to be struck hard.
    pub hits: f32,
}

impl Tally {
    /// Whether the overlaps are far more than loads explain, as when bodies start on one spot.
    pub fn is_unloaded(&self) -> bool {
        self.overlap > UNLOADED_OVERLAP * self.sag
    }

    pub fn mean_overlap(&self) -> f32 {
        self.overlap / self.overlapping.max(1.0)
    }

    pub fn mean_sag(&self) -> f32 {
        self.sag / self.overlapping.max(1.0)
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            overlapping: self.overlapping + other.overlapping,
            overlap: self.overlap + other.overlap,
            sag: self.sag + other.sag,
            deepest: self.deepest.max(other.deepest),
            most_crushed: self.most_crushed.max(other.most_crushed),
            hits: self.hits + other.hits,
        }
    }
}
