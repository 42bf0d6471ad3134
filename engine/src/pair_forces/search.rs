//! Fills the lists of one patch from the grids.

use glam::Vec2;

use super::matrix::Cutoffs;
use super::members::Members;
use super::tuning::PATCH;
use crate::broad::Grid;
use crate::math::{Aabb, Level, Simd, Vec2s, WIDTH, Wrap, set_bits, with_best_simd};
use crate::neighbours::{self, Found, Lane, Lists, Probe};

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub members: &'a Members,
    pub grids: &'a [Grid],
    /// See [`Plan::reaches`](super::plan::Plan::reaches).
    pub reaches: &'a [f32],
    pub longest_reach: f32,
    pub cutoffs: &'a Cutoffs,
    pub wrap: Wrap,
}

impl Search<'_> {
    /// Lists the neighbours of the slots from `first`. It gives up after more than `room` entries.
    /// A slot with none left names itself, and no block's lists are empty.
    pub fn fill(&self, patch: &mut Lists, first: usize, room: usize, found: &mut Found) {
        with_best_simd!(level, [patch, found], {
            patch.restart(self.members.len().next_multiple_of(WIDTH));
            for start in (first..self.members.len()).take(PATCH).step_by(WIDTH) {
                self.find(level, start, found);
                patch.push(found, 1, std::array::from_fn(|lane| (start + lane) as u32), |slots| slots);
                if patch.entries() > room {
                    break;
                }
            }
        });
    }

    /// How many neighbours one slot has.
    pub fn count(&self, slot: usize) -> usize {
        Found::lend(|found| {
            with_best_simd!(level, [found], {
                self.find(level, slot, found);
                found.lanes[0].len
            })
        })
    }

    /// Finds the neighbours of eight slots.
    #[inline(always)]
    fn find<L: Simd>(&self, simd: Level<L>, start: usize, found: &mut Found) {
        let members = self.members;
        let (places, species) = (
            Vec2s::load(&members.x, &members.y, start),
            &members.species[start..members.len().min(start + WIDTH)],
        );
        let near_seam = self.wrap.near_seam(places, self.longest_reach);
        found.clear();
        for (level, grid) in self.grids.iter().enumerate() {
            let probe = |lane: usize| {
                let reach =
                    self.reaches[self.cutoffs.class_of(*species.get(lane)?) * self.grids.len() + level];
                (reach > 0.0).then(|| Probe { index: start + lane, place: places.lane(lane), reach })
            };
            self.points().around_eight(simd, grid, grid.layout.keys(places.to::<L>()), probe, found);
            for (lane, probe) in set_bits(near_seam).filter_map(|lane| Some((lane, probe(lane)?))) {
                found.crosses_seam |= self.across_seams(probe, grid, &mut found.lanes[lane]);
            }
        }
    }

    #[inline(always)]
    fn points(&self) -> neighbours::Search<'_, false> {
        let Members { x, y, .. } = self.members;
        neighbours::Search { x, y, reaches: &[], most_neighbours: usize::MAX, longest_run: u32::MAX }
    }

    /// Returns whether it found any.
    #[inline(never)]
    fn across_seams(&self, probe: Probe, grid: &Grid, found: &mut Lane) -> bool {
        let world =
            Aabb { min: self.wrap.origin, max: self.wrap.origin + self.wrap.period }.grown(probe.reach);
        let before = found.len;
        for shift in self.wrap.images().skip(1) {
            let place = probe.place + shift;
            if (shift.cmpeq(Vec2::ZERO) | (place.cmpge(world.min) & place.cmple(world.max))).all() {
                self.points().around(Probe { place, ..probe }, grid, found);
            }
        }
        found.len > before
    }
}
