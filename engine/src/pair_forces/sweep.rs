//! One law's pass over one patch. Each lane sums for one body, so nothing is written to a neighbour.

use std::sync::atomic::AtomicBool;

use super::laws::Kernel;
use super::matrix::Layer;
use super::members::Members;
use super::sites::{OBSTACLE, Places, Sites};
use super::tuning::PATCH;
use crate::math::{Lanes, Level, Lookup, Record, Records, Simd, Vec2s, WIDTH, lanes_of, with_best_simd};
use crate::neighbours::{List, Lists};
use crate::panics::Panics;

/// What is summed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    /// The force's x and y.
    Force,
    /// Those, stiffness and damping.
    Pace,
    /// Offset times force, as xx, yy and xy, and energy. Each body gets its [share](Sweep::shares) of a pair.
    Totals,
}

/// What eight neighbours do.
#[derive(Clone, Copy)]
pub(super) struct Action<L> {
    /// The force away from each, over its distance.
    pub repulsion: L,
    pub energy: L,
    /// How steeply the force falls with distance.
    pub stiffness: L,
    /// The force towards each one's velocity, for a unit of difference.
    pub damping: L,
}

/// What all neighbours do to eight bodies: the numbers that the [`Detail`] names.
pub(super) type Sum = Records;

impl Action<Lanes> {
    /// Adds to a sum for [`Detail::Totals`], in the lanes that hold.
    #[inline(always)]
    pub fn add_to_totals(&self, holds: Lanes, shares: Lanes, offset: Vec2s, sum: &mut Sum) {
        let force = offset * (holds & (self.repulsion * shares));
        sum.linear += Vec2s { x: offset.x * force.x, y: offset.y * force.y };
        sum.angular += offset.x * force.y;
        sum.inverse += holds & (self.energy * shares);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sweep<'a> {
    pub layer: &'a Layer,
    pub classes: usize,
    /// The patch, and its number.
    pub patch: &'a Lists,
    pub index: usize,
    pub members: &'a Members,
    pub places: &'a Places,
    pub sites: Sites<'a>,
    pub panics: &'a Panics,
    /// Set once a closure has read what can change while no body moves.
    pub reads_state: &'a AtomicBool,
}

/// Eight bodies whose neighbours are being summed.
pub(super) struct Block<L> {
    position: Vec2s<L>,
    /// Where each one's row of the matrix starts.
    entries: L,
    /// What all pairs have, if there is one class.
    parameters: Records<L>,
    crosses_seam: bool,
}

/// Eight bodies, and a neighbour of each.
pub(super) struct Pairs<'a, L> {
    /// From the neighbour to the body.
    pub offset: Vec2s<L>,
    pub distance_squared: L,
    /// The mask of those that are within the cutoff, and not on one spot.
    pub holds: L,
    /// The first of their two records.
    pub parameters: Records<L>,
    /// Where those are in the matrix, unless it has one class.
    entries: Option<Lookup>,
    layer: &'a Layer,
}

impl<L: Simd> Pairs<'_, L> {
    /// The second record.
    #[inline(always)]
    pub fn more_parameters(&self) -> Records<L> {
        match &self.entries {
            Some(entries) => Records::gather(&self.layer.parameters[1], entries),
            None => splat(self.layer.parameters[1][0]),
        }
    }

    #[inline(always)]
    pub fn samples(&self) -> &[Record] {
        &self.layer.samples
    }
}

impl<'a> Sweep<'a> {
    pub fn first_block(&self) -> usize {
        self.index * (PATCH / WIDTH)
    }

    #[inline(always)]
    pub fn lists(&self) -> impl Iterator<Item = List<'a>> + use<'a> {
        self.patch.lists()
    }

    /// One of the patch's blocks.
    #[inline(always)]
    pub fn block<L: Simd>(&self, block: usize, list: &List) -> Block<L> {
        let own = self.own::<L>(&self.places.positions, block);
        Block {
            position: own.linear,
            entries: own.angular * self.classes as f32,
            parameters: splat(self.layer.parameters[0][0]),
            crosses_seam: list.crosses_seam,
        }
    }

    #[inline(always)]
    fn own<L: Simd>(&self, records: &[Record], block: usize) -> Records<L> {
        Records::from_array(records.as_chunks().0[self.first_block() + block])
    }

    #[inline(always)]
    pub fn pairs<L: Simd>(&self, own: &Block<L>, others: &Lookup) -> Pairs<'a, L> {
        self.pairs_of(self.classes == 1 && !own.crosses_seam, own, others)
    }

    /// They `are_plain` if there is one class, and no seam.
    #[inline(always)]
    fn pairs_of<L: Simd>(&self, are_plain: bool, own: &Block<L>, others: &Lookup) -> Pairs<'a, L> {
        let other = Records::<L>::gather(&self.places.positions, others);
        let (mut offset, mut entries, mut parameters) = (own.position - other.linear, None, own.parameters);
        if !are_plain && own.crosses_seam {
            offset = self.sites.wrap.shortest_lanes(offset);
        }
        if !are_plain && self.classes > 1 {
            parameters = Records::gather(
                &self.layer.parameters[0],
                entries.insert(lookup(own.entries + other.angular)),
            );
        }
        let distance_squared = offset.length_squared();
        let holds = distance_squared.simd_lt(parameters.inverse) & distance_squared.is_positive();
        Pairs { offset, distance_squared, holds, parameters, entries, layer: self.layer }
    }

    /// Adds what a law does to the sum of each block.
    pub fn run<K: Kernel>(&self, detail: Detail, sums: &mut [Sum]) {
        match detail {
            Detail::Force => with_best_simd!(level, [sums], self.sum_forces::<K, _, false>(level, sums)),
            Detail::Pace => with_best_simd!(level, [sums], self.sum_forces::<K, _, true>(level, sums)),
            Detail::Totals => self.sum_totals::<K>(sums),
        }
    }

    #[inline(always)]
    fn sum_forces<K: Kernel, L: Simd, const PACE: bool>(&self, _: Level<L>, sums: &mut [Sum]) {
        for ((block, list), sum) in self.lists().enumerate().zip(sums) {
            if self.classes == 1 && !list.crosses_seam {
                self.sum_block::<K, L, PACE>(true, block, &list, sum);
            } else {
                self.sum_block::<K, L, PACE>(false, block, &list, sum);
            }
        }
    }

    #[inline(always)]
    fn sum_block<K: Kernel, L: Simd, const PACE: bool>(
        &self,
        is_plain: bool,
        block: usize,
        list: &List,
        sum: &mut Sum,
    ) {
        let (own, velocities) = (self.block::<L>(block, list), self.places.velocities.as_slice());
        let velocity = if K::READS_VELOCITIES { self.own(velocities, block).linear } else { Vec2s::zero() };
        let (mut force, mut stiffness, mut damping) = (sum.linear.to::<L>(), L::zero(), L::zero());
        for others in list.others {
            let pairs = self.pairs_of(is_plain, &own, others);
            let action = K::act(&pairs);
            force += pairs.offset * (pairs.holds & action.repulsion);
            if K::READS_VELOCITIES {
                force += (Records::<L>::gather(velocities, others).linear - velocity)
                    * (pairs.holds & action.damping);
                damping += pairs.holds & action.damping;
            }
            if PACE {
                stiffness += pairs.holds & action.stiffness.abs();
            }
        }
        sum.linear = force.eight(0);
        if K::READS_VELOCITIES {
            let diagonal = own.entries + self.own::<L>(&self.places.positions, block).angular;
            let (drive, rate) =
                K::propel(Records::gather(&self.layer.parameters[1], &lookup(diagonal)), velocity.eight(0));
            sum.linear += drive;
            sum.inverse += damping.into() + rate;
        }
        if PACE {
            sum.angular += stiffness.into();
        }
    }

    fn sum_totals<K: Kernel>(&self, sums: &mut [Sum]) {
        for ((block, list), sum) in self.lists().enumerate().zip(sums) {
            let own = self.block::<Lanes>(block, &list);
            for others in list.others {
                let pairs = self.pairs(&own, others);
                K::act(&pairs).add_to_totals(pairs.holds, self.shares(others), pairs.offset, sum);
            }
        }
    }

    /// A body has half of a pair's energy and virial, or all if its neighbour is an obstacle.
    pub fn shares(&self, others: &Lookup) -> Lanes {
        let is_obstacle =
            |slot: u32| self.members.rows.get(slot as usize).is_some_and(|&row| row >= OBSTACLE);
        lanes_of(|lane| if is_obstacle(others.row(lane)) { 1.0 } else { 0.5 })
    }
}

#[inline(always)]
fn splat<L: Simd>(Record { linear, angular, inverse }: Record) -> Records<L> {
    Records { linear: Vec2s::splat(linear).to(), angular: L::splat(angular), inverse: L::splat(inverse) }
}

/// From lanes of whole numbers.
#[inline(always)]
fn lookup(entries: impl Into<Lanes>) -> Lookup {
    Lookup::new(bytemuck::cast(entries.into().fast_trunc_int()))
}
