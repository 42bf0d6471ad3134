//! Which particles come within each other's reach, found once a search.

use glam::Vec2;
use rayon::prelude::*;

use super::cells::{Cells, Midway};
use super::tuning::{MAX_NEIGHBOURS, MAX_RUN, PATCH, ROUGH_REACH};
use crate::math::{
    Aabb, Lanes, Level, Lookup, Record, Records, Simd, Vec2s, WIDTH, Wrap, load, set_bits, with_best_simd,
};
use crate::neighbours::{Found, Lane, Lists, Probe, Search};
use crate::parallel;

/// The row past those of `awake` bodies, whose record is out of every particle's reach.
pub(super) fn nobody(awake: usize) -> usize {
    awake.next_multiple_of(WIDTH)
}

/// Eight rows, by their number among all such.
#[derive(Clone, Copy)]
pub(super) struct Block(pub usize);

impl Block {
    /// Its part of the records of all rows.
    #[inline(always)]
    pub fn of<L: Simd>(self, records: &[Record]) -> Records<L> {
        Records::from_array(records.as_chunks().0[self.0])
    }

    /// Its number within its patch.
    #[inline(always)]
    pub fn in_patch(self) -> usize {
        self.0 % (PATCH / WIDTH)
    }
}

/// Fills the lists of each [`PATCH`] awake rows. A row with no neighbour left names [`nobody`].
pub(super) fn find(patches: &mut Vec<Lists>, cells: &Cells, midway: Midway) {
    patches.resize_with(midway.awake.div_ceil(PATCH), Lists::default);
    parallel::each(patches.par_iter_mut().enumerate(), |(index, patch)| {
        Found::lend(|found| {
            with_best_simd!(level, [patch, found], cells.fill(level, patch, index * PATCH, midway, found));
        });
    });
}

impl Cells {
    #[inline(always)]
    fn fill<L: Simd>(
        &self,
        level: Level<L>,
        patch: &mut Lists,
        first: usize,
        midway: Midway,
        found: &mut Found,
    ) {
        let Self { x, y, reach: reaches, order, .. } = self;
        let search =
            Search::<true> { x, y, reaches, most_neighbours: MAX_NEIGHBOURS, longest_run: MAX_RUN as u32 };
        let filters = &midway.bodies.filter;
        let unfiltered = filters.uniform().is_some_and(|filter| filter.meets(*filter));
        patch.restart(nobody(midway.awake) + 1);
        for start in (first..midway.awake).take(PATCH).step_by(WIDTH) {
            let (particles, mut calm) = (midway.particles(start).to_bitmask(), [None; WIDTH]);
            found.clear();
            for lane in set_bits(particles) {
                let index = self.ranks[start + lane] as usize;
                let probe = Probe { index, place: Vec2::new(x[index], y[index]), reach: reaches[index] };
                if self.travel_x[index].is_nan() {
                    calm[lane] = Some(probe);
                } else {
                    self.search_rough(level, probe, midway.wrap, &mut found.lanes[lane]);
                }
            }
            let keys = self.grid.layout.keys(midway.positions(start).to::<L>());
            search.around_eight(level, &self.grid, keys, |lane| calm[lane], found);
            for lane in set_bits(particles).filter(|_| !unfiltered) {
                found.lanes[lane]
                    .retain(|at| filters[start + lane].meets(filters[order[at as usize] as usize]));
            }
            patch.push(
                found,
                0,
                [order.len() as u32 - 1; WIDTH],
                #[inline(always)]
                |ranks| Lookup::new(ranks).read([order])[0],
            );
        }
    }

    /// Lists the particles within reach of a rough one, and the other rough ones whose paths bring them within reach.
    #[inline(always)]
    fn search_rough<L: Simd>(&self, _: Level<L>, probe: Probe, wrap: Wrap, found: &mut Lane) {
        let (rank, far) = (probe.index, ROUGH_REACH * self.grid.layout.cell);
        let travel = Vec2s::all(Vec2::new(self.travel_x[rank], self.travel_y[rank]));
        let world = Aabb { min: wrap.origin, max: wrap.origin + wrap.period }.grown(far);
        for shift in wrap.images() {
            let (place, before) = (probe.place + shift, found.len);
            if !(shift.cmpeq(Vec2::ZERO) | (place.cmpge(world.min) & place.cmple(world.max))).all() {
                continue;
            }
            for run in self.grid.runs_in(Aabb::around(place, far)) {
                for start in (run.start..run.end.min(run.start + MAX_RUN)).step_by(WIDTH) {
                    if found.len > MAX_NEIGHBOURS {
                        break;
                    }
                    let offset = Vec2s::load(&self.x, &self.y, start).to::<L>() - Vec2s::all(place);
                    let path = Vec2s::load(&self.travel_x, &self.travel_y, start).to::<L>() - travel;
                    let when = (-offset.dot(path) / path.length_squared()).within(-L::one(), L::one());
                    let reach = L::from(load(&self.reach, start) + Lanes::splat(probe.reach));
                    let midway = offset.length_squared();
                    let closest = (offset + path * when).length_squared().lesser(midway);
                    let near =
                        (closest.simd_lt(reach * reach) & midway.simd_lt(L::splat(far * far))).to_bitmask();
                    let others = ((1 << (run.end - start).min(WIDTH)) - 1)
                        & !(1 << rank.wrapping_sub(start).min(WIDTH));
                    found.append::<WIDTH>(start as u32, near & others);
                }
            }
            if before > 0 && found.len > before {
                // In a world hardly wider than a kernel, two particles can meet on both sides.
                found.dedup();
            }
        }
    }
}
