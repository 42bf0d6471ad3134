//! Takes the [`Tally`] of contacts in lanes.

use super::context::Context;
use crate::math::{Lanes, Simd, Vector};
use crate::pace::Tally;
use crate::tuning::{HARD_HIT, TANGLED};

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
    deepest_new: L,
    deep: L,
    deep_overlap: L,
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
            deepest_new: zero,
            deep: zero,
            deep_overlap: zero,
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
        self.overlapping += overlaps & one;
        (self.overlap, self.sag) = (self.overlap + overlap, self.sag + sag);
        self.deepest = overlap.greater(self.deepest);
        self.most_crushed = overlap.lesser(sag * L::splat(4.0)).greater(self.most_crushed);
        let is_deep = overlap.simd_gt(L::splat(TANGLED[1]));
        if is_deep.any() {
            self.deepest_new = (!load.is_positive() & overlap).greater(self.deepest_new);
            self.deep += is_deep & one;
            self.deep_overlap += is_deep & overlap;
        }
        let is_hard = approach.simd_gt(self.hard[0] + self.hard[1] * thickness);
        self.hits += is_hard & ((approach + self.hard[0]) * self.length).simd_gt(gap) & one;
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
            deepest_new: self.deepest_new.largest(),
            deep: sum(self.deep),
            deep_overlap: sum(self.deep_overlap),
            hits: sum(self.hits),
        }
    }
}
