//! How hard contacts are pressed and struck, and joints stretched, as the solver reports it.

use std::ops::Add;

use super::Slice;
use crate::bodies::Store;
use crate::tuning::{CRUSHED, DRIVEN_SUBSTEPS, LOADED_OVERLAP, UNLOADED_OVERLAP};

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
    /// The deepest overlap that has carried no load yet, if that is deep.
    pub deepest_new: f32,
    /// How many are deep enough to be part of a tangle, and their share of `overlap`.
    pub deep: f32,
    pub deep_overlap: f32,
    /// How many are about to be struck hard.
    pub hits: f32,
}

impl Tally {
    /// Whether the overlaps are far more than loads explain, as when bodies start on one spot.
    pub fn is_unloaded(&self) -> bool {
        self.overlap > UNLOADED_OVERLAP * self.sag
    }

    /// With the joints in place of the contacts, if those come nearer to the tolerance.
    pub fn or_joints(self, Stretch { count, weight, error, sag }: Stretch, tolerance: f32) -> Self {
        let joints =
            Self { overlapping: count, overlap: count * error / weight, sag: count * sag / weight, ..self };
        if weight > 0.0 && joints.loaded_overlap() > self.loaded_overlap().max(0.5 * tolerance) {
            joints
        } else {
            self
        }
    }

    /// A kinematic body drives a wedged one with any force that it takes, and stiffening against that would
    /// blow the pile apart. So one crushed contact stiffens only as far as unequal masses can explain.
    pub fn limit_driven(&mut self, slice: &Slice, store: &Store, least_substeps: u32) {
        let inverses = (0..store.awake).map(|row| store.dynamic.inverse_mass[row]);
        let [least, most] = inverses.fold([f32::INFINITY, 0.0_f32], |[a, b], it| [a.min(it), b.max(it)]);
        if slice.step / slice.tuned > DRIVEN_SUBSTEPS * least_substeps as f32 * (most / least).sqrt() {
            self.most_crushed = CRUSHED[1];
        }
    }

    /// A blow has a large load and no overlap yet, and bodies on one spot have the reverse.
    pub fn loaded_overlap(&self) -> f32 {
        self.mean_overlap().min(LOADED_OVERLAP * self.mean_sag())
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
            deepest_new: self.deepest_new.max(other.deepest_new),
            deep: self.deep + other.deep,
            deep_overlap: self.deep_overlap + other.deep_overlap,
            hits: self.hits + other.hits,
        }
    }
}

/// Sums over some joints at the end of a slice. Each is weighted by its error, so slack ones hide none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stretch {
    pub count: f32,
    pub weight: f32,
    pub error: f32,
    /// The error that their loads explain.
    pub sag: f32,
}

impl Add for Stretch {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            weight: self.weight + other.weight,
            error: self.error + other.error,
            sag: self.sag + other.sag,
        }
    }
}
