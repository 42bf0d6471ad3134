//! The sums over each particle's neighbours: its density, and the forces that follow from it.
//!
//! Weighing measures every link and keeps its slope, so the forces take no square root. Each acts
//! along the line between two particles, and on both alike, so momentum and angular momentum are kept.

use std::ops::Range;

use super::Substep;
use super::kernel::{Link, SLOPE};
use super::neighbours::Block;
use super::relief;
use super::tuning::{CORE, CORE_STIFFNESS, JITTER, PATCH, SHEAR, SUPPORT};
use crate::buffer;
use crate::math::{Lanes, Lookups, Record, Records, Simd, Vec2s, WIDTH};

/// Keeps divisions by a distance finite.
const NEAR: f32 = 0.1 * JITTER;

/// What weighing has learnt of the slots of one patch.
#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    slopes: Vec<Lanes>,
    /// Whether each block has a pair within the [`CORE`].
    has_close: [bool; PATCH / WIDTH],
}

/// Eight particles, and which of the `slots` are theirs.
#[derive(Clone)]
pub(super) struct Eight<'a> {
    pub block: Block,
    pub run: Range<usize>,
    pub slots: &'a Lookups,
    pub substep: &'a Substep<'a>,
}

impl Eight<'_> {
    /// The records of their neighbours, slot by slot.
    #[inline(always)]
    fn others(&self, records: &[Record]) -> impl Iterator<Item = [Record; WIDTH]> {
        self.slots.read(self.run.clone(), records)
    }

    #[inline(always)]
    fn offset<L: Simd, const EVEN: bool>(&self, own: &Records<L>, other: &Records<L>) -> Vec2s<L> {
        if EVEN {
            own.linear - other.linear
        } else {
            self.substep.wrap.shortest_lanes(own.linear - other.linear)
        }
    }

    #[inline(always)]
    fn measure<L: Simd, const EVEN: bool>(
        &self,
        own: &Records<L>,
        other: &Records<L>,
    ) -> (Vec2s<L>, Link<L, EVEN>) {
        let offset = self.offset::<L, EVEN>(own, other);
        (offset, Link::new(offset, [own.angular, other.angular]))
    }
}

/// The sums over the links of eight particles.
struct Weights<L> {
    sum: L,
    moments: Vec2s<L>,
    nearest: L,
}

impl<L: Simd> Weights<L> {
    /// Returns the link's slope.
    #[inline(always)]
    fn add<const EVEN: bool, const FIRST: bool>(
        &mut self,
        (offset, link): (Vec2s<L>, Link<L, EVEN>),
    ) -> Lanes {
        self.sum += link.weight();
        self.nearest = self.nearest.lesser(link.distance);
        if FIRST {
            self.moments += relief::moments(offset, link.slope());
        }
        link.slope().into()
    }
}

impl Links {
    pub fn fit(&mut self, slots: &Lookups) {
        buffer::fit(&mut self.slopes, slots.all().len());
    }

    #[inline(always)]
    pub fn has_close(&self, block: Block) -> bool {
        self.has_close[block.in_patch()]
    }

    /// The sum of the neighbours' weights, and of their [moments](relief::moments) if this is the `FIRST` substep of
    /// a slice. Each link is added a turn after it is measured, so that the sums do not hold the processor up while
    /// they wait for its square root.
    #[inline(always)]
    pub fn weigh<L: Simd, const EVEN: bool, const FIRST: bool>(
        &mut self,
        eight: &Eight,
        places: &[Record],
    ) -> (L, Vec2s<L>) {
        let own = eight.block.of::<L>(places);
        let mut sums = Weights { sum: L::zero(), moments: Vec2s::zero(), nearest: L::one() };
        if let Some((last, slopes)) = self.slopes[eight.run.clone()].split_last_mut() {
            let Range { start, end } = eight.run;
            let mut link =
                eight.measure::<L, EVEN>(&own, &Records::gather(places, &eight.slots.all()[start]));
            for (other, slope) in eight.slots.read(start + 1..end, places).zip(slopes) {
                let next = eight.measure(&own, &Records::from_array(other));
                *slope = sums.add::<EVEN, FIRST>(std::mem::replace(&mut link, next));
            }
            *last = sums.add::<EVEN, FIRST>(link);
        }
        self.has_close[eight.block.in_patch()] = sums.nearest.simd_lt(L::splat(CORE / SUPPORT)).any();
        (sums.sum, sums.moments)
    }

    /// How steeply pressure falls, from records of position and pressure.
    #[inline(always)]
    pub fn push<L: Simd, const EVEN: bool>(&self, eight: &Eight, pressures: &[Record]) -> Vec2s<L> {
        let (own, mut sum) = (eight.block.of::<L>(pressures), Vec2s::zero());
        for (other, &slope) in eight.others(pressures).zip(&self.slopes[eight.run.clone()]) {
            let other = Records::<L>::from_array(other);
            sum += eight.offset::<L, EVEN>(&own, &other) * ((own.angular + other.angular) * L::from(slope));
        }
        sum
    }

    /// As [`push`](Self::push), from records of position and shear stress.
    #[inline(always)]
    pub fn relieve<L: Simd, const EVEN: bool>(&self, eight: &Eight, stresses: &[Record]) -> Vec2s<L> {
        let (own, mut sum) = (eight.block.of::<L>(stresses), Vec2s::zero());
        for (other, &slope) in eight.others(stresses).zip(&self.slopes[eight.run.clone()]) {
            let other = Records::<L>::from_array(other);
            let stress = Vec2s { x: own.angular + other.angular, y: own.inverse + other.inverse };
            sum += relief::traction(stress, eight.offset::<L, EVEN>(&own, &other) * L::from(slope));
        }
        sum
    }

    /// The same for the repulsion of those that are too close.
    #[inline(always)]
    pub fn part<L: Simd, const EVEN: bool>(
        &self,
        eight: &Eight,
        places: &[Record],
        pressures: &[Record],
    ) -> Vec2s<L> {
        const FIRMNESS: f32 = CORE_STIFFNESS * SUPPORT * SUPPORT / SLOPE;
        const REST: f32 = 1.0 - CORE / SUPPORT;
        let mut sum = Vec2s::zero();
        for (rows, &slope) in eight.slots.all()[eight.run.clone()].iter().zip(&self.slopes[eight.run.clone()])
        {
            if EVEN && !L::from(slope).simd_gt(L::splat(REST * REST * REST)).any() {
                continue;
            }
            let (own, other) = (eight.block.of::<L>(pressures), Records::<L>::gather(pressures, rows));
            let sizes = match EVEN {
                true => [L::one(); 2],
                false => [eight.block.of::<L>(places).angular, Records::<L>::gather(places, rows).angular],
            };
            let offset = eight.offset::<L, EVEN>(&own, &other);
            let link = Link::<L, EVEN>::new(offset, sizes);
            let overlap = (L::splat(CORE / SUPPORT) - link.distance).greater(L::zero());
            let share = own.inverse.lesser(other.inverse);
            let push = overlap * FIRMNESS * (share * share) / (link.distance + L::splat(NEAR));
            sum += offset * link.per_offset(push);
        }
        sum
    }

    /// The same for viscosity, in Monaghan's form. Particles are `PLAIN` if they are even, and all
    /// have one viscosity.
    #[inline(always)]
    pub fn shear<L: Simd, const PLAIN: bool>(
        &self,
        eight: &Eight,
        [flows, places, pressures]: [&[Record]; 3],
    ) -> Vec2s<L> {
        let (own, mut sum) = (eight.block.of::<L>(flows), Vec2s::zero());
        let viscosity = eight.block.of::<L>(places).inverse * eight.block.of::<L>(pressures).inverse;
        let slots = eight.slots.all()[eight.run.clone()].iter().zip(&self.slopes[eight.run.clone()]);
        for (other, (rows, &slope)) in eight.others(flows).zip(slots) {
            let (other, slope) = (Records::<L>::from_array(other), L::from(slope));
            let offset = eight.offset::<L, PLAIN>(&own, &other);
            let mut closing =
                offset.dot(Vec2s { x: other.angular - own.angular, y: other.inverse - own.inverse });
            if !PLAIN {
                let others = Records::<L>::gather(places, rows).inverse
                    * Records::<L>::gather(pressures, rows).inverse;
                closing = closing * viscosity.lesser(others);
            }
            let push = closing * (slope / (offset.length_squared() + L::splat(NEAR * NEAR)));
            sum += offset * (slope.is_positive() & push);
        }
        (if PLAIN { sum * viscosity } else { sum }) * (SHEAR * eight.substep.per_reach)
    }
}
