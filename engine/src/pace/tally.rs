//! How hard contacts and joints are loaded, as the solver reports it.

use std::ops::Add;

use crate::tuning::UNLOADED_OVERLAP;

/// What a [`Reading`] is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Contact,
    Joint,
    /// The pull across a contact. It counts as a crush, and not towards the tolerance.
    Cohesion,
}

/// One contact at the start of a slice, or one joint at its end.
///
/// Lengths are shares of the contact's thickness, or of the joint's size.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// The rows of its dynamic bodies. If it has only one, that is there twice.
    pub rows: [u32; 2],
    pub source: Source,
    /// The overlap or the joint's error. It is negative for an open gap.
    pub error: f32,
    /// The error at which its spring would carry its load.
    pub sag: f32,
    /// Whether it is about to be struck hard.
    pub is_hit: bool,
}

impl Reading {
    /// The part of the error that more stiffness would take away. A blow has a large load and no
    /// overlap yet, and bodies on one spot have the reverse.
    pub fn crush(&self) -> f32 {
        self.error.min(self.sag)
    }
}

/// Sums over some contacts at the start of a slice. Lengths are in each contact's thickness.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// How many overlap.
    pub overlapping: f32,
    pub overlap: f32,
    /// The overlap at which their springs would carry their loads.
    pub sag: f32,
    pub deepest: f32,
}

impl Tally {
    /// Whether the overlaps are far more than loads explain, as when bodies start on one spot.
    pub fn is_unloaded(&self) -> bool {
        self.overlap > UNLOADED_OVERLAP * self.sag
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
        }
    }
}
