//! Tells a jam from a load that passes.
//!
//! Stiffness answers a load by keeping its overlap small. Bodies that have too little room overlap as far at any
//! stiffness, so the step can only say so.

use super::{Slice, Tally};
use crate::tuning::{JAM_STEPS, PEAK_OVERLAP};

/// Among fewer contacts, one hit by a paddle can make the mean.
const FEW_CONTACTS: f32 = 16.0;

/// The overlap of a landing is at its peak within so many steps.
const LANDING_STEPS: f32 = 5.0;

/// A mean that keeps this share of itself has not fallen. It wavers as contacts open and close.
const SETBACK: f32 = 0.95;

/// What a zone remembers of how far its bodies are squeezed.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Jam {
    /// The largest mean overlap under load that the last review found in any cluster.
    pub of_clusters: f32,
    /// For how many steps that or the zone's own mean has been more than a passing load may cause.
    steps: f32,
    /// The zone's mean in the last slice, and for how many steps it has been past the tolerance and has not fallen.
    of_zone: f32,
    rising: f32,
}

impl Jam {
    /// Whether reviews should follow each other quickly, to see if it lasts.
    pub fn is_suspected(&self) -> bool {
        self.steps > 0.0
    }

    /// Learns from a slice. Returns the overlap if there is a jam: one that has lasted, or that builds up
    /// in a zone which `is_driven` by moving obstacles.
    pub fn follow(&mut self, tally: &Tally, is_driven: bool, slice: &Slice, tolerance: f32) -> Option<f32> {
        let (of_zone, peak) =
            (tally.overlap.min(tally.sag) / tally.overlapping.max(1.0), PEAK_OVERLAP * tolerance);
        let (overlap, share) = (of_zone.max(self.of_clusters), slice.length / slice.step);
        let rises = tally.overlapping >= FEW_CONTACTS && of_zone > tolerance.max(SETBACK * self.of_zone);
        (self.of_zone, self.rising) = (of_zone, if rises { self.rising + share } else { 0.0 });
        self.steps = match overlap > peak {
            false => 0.0,
            true if is_driven && of_zone > peak && self.rising >= LANDING_STEPS => JAM_STEPS,
            true => self.steps + share,
        };
        (self.steps >= JAM_STEPS).then_some(overlap)
    }
}
