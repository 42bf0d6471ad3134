//! How hard contacts are pressed and struck, which the pace follows.

use std::ops::Add;

use super::context::Context;
use crate::math::{Lanes, Simd, Vector};
use crate::tuning::{HARD_HIT, UNLOADED_OVERLAP};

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

/// Some contacts in lanes, as a [`Tally`] sees them.
pub struct Reading<L> {
    pub gap: L,
    pub approach: L,
    /// The speed that the contact's impulse stands for.
    pub load: L,
    pub thickness: L,
}

impl<L: Vector> Reading<L> {
    #[inline(always)]
    pub fn eight(&self, set: usize) -> Reading<L::Eight> {
        let Self { gap, approach, load, thickness } = *self;
        let (gap, approach) = (gap.eight(set), approach.eight(set));
        Reading { gap, approach, load: load.eight(set), thickness: thickness.eight(set) }
    }
}

/// A [`Tally`] in the making, with a sum in each lane. Spare lanes count again for the first.
pub struct Tallies<L> {
    overlapping: L,
    overlap: L,
    sag: L,
    deepest: L,
    most_crushed: L,
    hits: L,
    compliance: L,
    length: L,
    /// The approach of a hard hit is this much, and so much more for each unit of thickness.
    hard: [L; 2],
}

impl<L: Simd> Tallies<L> {
    #[inline(always)]
    pub fn new(compliance: f32, context: &Context) -> Self {
        let zero = L::zero();
        Self {
            overlapping: zero,
            overlap: zero,
            sag: zero,
            deepest: zero,
            most_crushed: zero,
            hits: zero,
            compliance: L::splat(compliance),
            length: L::splat(context.slice.length),
            hard: [L::splat(2.0 * context.slice.speed_per_step), L::splat(HARD_HIT / context.slice.step)],
        }
    }

    #[inline(always)]
    pub fn add(&mut self, Reading { gap, approach, load, thickness }: Reading<L>) {
        let (one, overlaps) = (L::splat(1.0), (-gap).is_positive());
        let per_thickness = overlaps & (one / thickness);
        let (overlap, sag) = (overlaps & (-gap * per_thickness), load * self.compliance * per_thickness);
        self.overlapping = self.overlapping + (overlaps & one);
        (self.overlap, self.sag) = (self.overlap + overlap, self.sag + sag);
        self.deepest = overlap.greater(self.deepest);
        self.most_crushed = overlap.lesser(sag * L::splat(4.0)).greater(self.most_crushed);
        let is_hard = approach.simd_gt(self.hard[0] + self.hard[1] * thickness);
        self.hits = self.hits + (is_hard & ((approach + self.hard[0]) * self.length).simd_gt(gap) & one);
    }

    #[inline(always)]
    pub fn total(&self) -> Tally {
        let sum = |lanes: L| Into::<Lanes>::into(lanes).to_array().into_iter().sum();
        Tally {
            overlapping: sum(self.overlapping),
            overlap: sum(self.overlap),
            sag: sum(self.sag),
            deepest: self.deepest.largest(),
            most_crushed: self.most_crushed.largest(),
            hits: sum(self.hits),
        }
    }
}
