//! How a contact's overlap and load become its push, and what it tells the pace of them.

use wide::u32x8;

use super::context::{Context, Softness, stiffer_of};
use crate::math::{LaneOps, Lanes, Lookup, Simd, Vector, WIDTH, set_bits};
use crate::pace::{Reading, Slice, Source, Tally};
use crate::tuning::{HARD_HIT, MAX_PUSH_DEPTH, RELEASE, RELEASE_FALL, UNLOADED_OVERLAP};

/// How stiff the contacts of a window are, for one slice.
///
/// The kernels run every contact as stiffly as the substep allows. A softer one starts the slice with only
/// its share of its overlap, and so with its own force. A change of substep therefore changes no force.
#[derive(Clone, Copy)]
pub struct Stiffnesses<'a> {
    /// Those of the window's bodies, or one for all.
    bodies: &'a [f32],
    squared_substep: f32,
    /// See [`Softness::compliance`].
    pub compliance: f32,
    /// The overlap that is given back in this slice: so much, and so much more for each unit of thickness.
    release: [f32; 2],
    /// The overlap that may always push, in thicknesses at the substep's stiffness.
    gentle: f32,
}

impl<'a> Stiffnesses<'a> {
    pub fn new(bodies: &'a [f32], softness: Softness, context: &Context) -> Self {
        let Slice { step, length, substep, base_substep, speed_per_step, .. } = context.slice;
        let release = [RELEASE_FALL * speed_per_step * length, RELEASE * length / step];
        // A whole thickness at the least stiffness has too little energy to throw anything.
        let gentle = (substep * substep / (base_substep * base_substep)).min(MAX_PUSH_DEPTH);
        Self {
            bodies,
            squared_substep: substep * substep,
            compliance: softness.compliance(),
            release,
            gentle,
        }
    }

    /// The stiffness of the contacts between these rows, as a share of the substep's.
    #[inline(always)]
    pub fn shares(&self, rows: [&Lookup; 2]) -> Lanes {
        (stiffer_of(self.bodies, rows) * self.squared_substep).lesser(Lanes::ONE)
    }

    /// The gap that the kernel starts from, for a contact that has this `share` of its stiffness.
    ///
    /// `load` is the speed that the contact's impulse stands for. It pushes with no more of its overlap than that
    /// explains, and a little more. So stiffening keeps the force, and the rest is given back at a bounded speed.
    #[inline(always)]
    pub fn start_gap<L: Vector>(&self, gap: L, load: L, thickness: L, share: L) -> L {
        let deepest = load * self.compliance + thickness * self.release[1] + L::splat(self.release[0]);
        gap.greater((gap * share).greater(-deepest.greater(thickness * self.gentle)))
    }
}

/// Some contacts in lanes, at the start of a slice.
pub struct Start<L> {
    pub gap: L,
    pub approach: L,
    /// The overlap at which the contact's own spring would carry its load.
    pub sag: L,
    pub thickness: L,
}

impl<L: Vector> Start<L> {
    #[inline(always)]
    pub fn eight(&self, set: usize) -> Start<L::Eight> {
        let Self { gap, approach, sag, thickness } = *self;
        let (gap, approach) = (gap.eight(set), approach.eight(set));
        Start { gap, approach, sag: sag.eight(set), thickness: thickness.eight(set) }
    }
}

/// What is kept of a batch's [`Start`]. Lengths are in each contact's thickness.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gauge {
    pub overlap: [f32; WIDTH],
    pub sag: [f32; WIDTH],
    /// The bitmask of those that are about to be struck hard.
    pub hits: u32,
}

impl Gauge {
    /// The mask of the contacts that overlap by more than this.
    #[inline(always)]
    pub fn deeper_than(&self, overlap: f32) -> Lanes {
        Lanes::from(self.overlap).simd_gt(overlap)
    }

    /// The mask of the contacts whose overlaps are far more than their loads explain, and of the open ones.
    #[inline(always)]
    pub fn unloaded(&self) -> Lanes {
        let overlap = Lanes::from(self.overlap);
        overlap.simd_gt(Lanes::from(self.sag) * UNLOADED_OVERLAP) | overlap.simd_le(Lanes::ZERO)
    }

    /// The rows of the hits, in a batch between these rows.
    #[inline(always)]
    pub fn hit_rows(&self, rows: [&Lookup; 2]) -> impl Iterator<Item = u32> {
        set_bits(self.hits).flat_map(move |lane| rows.map(|rows| rows.row(lane)))
    }

    /// One lane of a batch between these rows, which count from `start`.
    #[inline(always)]
    pub fn reading(&self, lane: usize, start: usize, rows: [&Lookup; 2]) -> Reading {
        Reading {
            rows: rows.map(|rows| start as u32 + rows.row(lane)),
            source: Source::Contact,
            error: self.overlap[lane],
            sag: self.sag[lane],
            is_hit: self.hits >> lane & 1 == 1,
        }
    }
}

/// A [`Tally`] in the making, with a sum in each lane.
pub struct Tallies<L> {
    overlapping: L,
    overlap: L,
    sag: L,
    deepest: L,
    length: L,
    /// The approach of a hard hit is this much, and so much more for each unit of thickness.
    hard: [L; 2],
}

impl<L: Simd> Tallies<L> {
    #[inline(always)]
    pub fn new(context: &Context) -> Self {
        let zero = L::zero();
        Self {
            overlapping: zero,
            overlap: zero,
            sag: zero,
            deepest: zero,
            length: L::splat(context.slice.length),
            hard: [L::splat(2.0 * context.slice.speed_per_step), L::splat(HARD_HIT / context.slice.step)],
        }
    }

    #[inline(always)]
    pub fn add(
        &mut self,
        Start { gap, approach, sag, thickness }: Start<L>,
        [rows, _]: [&Lookup; 2],
    ) -> Gauge {
        // Spare lanes repeat the first.
        let is_spare = rows.rows().simd_eq(u32x8::splat(rows.row(0)))
            & u32x8::from_array([0, !0, !0, !0, !0, !0, !0, !0]);
        let (one, overlaps) =
            (L::one(), !L::from(bytemuck::cast::<_, Lanes>(is_spare)) & (-gap).is_positive());
        let per_thickness = one / thickness;
        let (overlap, sag) = (-gap * per_thickness, sag * per_thickness);
        self.overlapping += overlaps & one;
        (self.overlap, self.sag) = (self.overlap + (overlaps & overlap), self.sag + (overlaps & sag));
        self.deepest = overlap.greater(self.deepest);
        let is_hard = approach.simd_gt(self.hard[0] + self.hard[1] * thickness);
        let hits = is_hard & ((approach + self.hard[0]) * self.length).simd_gt(gap);
        let array = |lanes: L| Into::<Lanes>::into(lanes).to_array();
        Gauge { overlap: array(overlap), sag: array(sag), hits: hits.to_bitmask() }
    }

    #[inline(always)]
    pub fn total(&self) -> Tally {
        let sum = |lanes: L| Into::<Lanes>::into(lanes).to_array().into_iter().sum();
        Tally {
            overlapping: sum(self.overlapping),
            overlap: sum(self.overlap),
            sag: sum(self.sag),
            deepest: self.deepest.largest(),
        }
    }
}
