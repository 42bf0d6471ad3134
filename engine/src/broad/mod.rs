//! The broad phase: which bodies may touch soon?
//!
//! Awake bodies are kept sorted by [size](levels) and by the cell of a [grid](grid), and a [search](search) pairs those
//! whose skins meet. The pairs hold for as long as each body stays inside the skin that it had
//! then, so a calm world does almost nothing here. The few that leave become [loose](loose), and
//! search for themselves. When there are too many, everything is sorted again.
//! Within a step, one search [serves several slices](strays), and in a gas it serves [several steps](candidates).

#[cfg(feature = "snapshots")]
mod cache;
mod candidates;
mod crowd;
mod discs;
mod grid;
mod levels;
mod loose;
mod nearby;
mod obstacles;
mod pairs;
mod renewal;
mod sample;
mod search;
mod shortlist;
mod sizes;
mod strays;
#[cfg(test)]
mod tests;
mod traffic;

use std::ops::Range;

use educe::Educe;
use glam::Vec2;
use rayon::prelude::*;

#[cfg(feature = "snapshots")]
pub use cache::BroadCache;
pub use discs::{Probe, swell};
pub use grid::{Grid, Layout};
pub use nearby::{Nearby, find_nearby};
#[cfg(feature = "snapshots")]
pub use obstacles::Recent;
pub use obstacles::{Obstacles, PartTree};
pub use pairs::{Pair, PairGroup, PairList};
pub use sample::crowd;
pub use traffic::Traffic;

use crate::bodies::{Stale, Store, Table};
use crate::colouring::Strips;
use crate::math::{ToScratch, WIDTH, Wrap, load, set_bits, store, with_best_simd};
use crate::parallel;
use crate::surface::Material;
use crate::tuning::CHUNK;
use levels::{Levels, Paths};
use loose::{Loose, Surroundings};
use pairs::Sole;
use search::Search;
use strays::Foresight;

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct BroadPhase {
    pub strips: Strips,
    /// The pairs of each strip, and then the far ones.
    pub groups: Vec<PairGroup>,
    /// Whether the last update sorted the bodies.
    pub sorted: bool,
    /// If not, the rows that it found filled, emptied or edited, in order.
    pub renewed: Vec<u32>,
    /// How many bodies had more neighbours than are looked for.
    pub crowded: usize,
    pub levels: Levels,
    pub foresight: Foresight,
    /// The velocity that the grids move with, for as long as that lasts.
    drift: Vec2,
    /// The most that two bodies of the grid can approach in that time, in radii of the smallest.
    pub grid_travel: f32,
    /// The radius of the smallest.
    pub smallest: f32,
    /// The widest range of cohesion among the bodies, as of the last sort. Pairs are found that far out.
    pub reach: f32,
    /// How far a body may move and keep its [candidates], in its radii. With zero there are none.
    leeway: f32,
    /// The [swollen](swell) radius of each row in the grid, or NaN if it is loose.
    radius: Vec<f32>,
    /// Where each row was when it was sorted.
    anchor_x: Vec<f32>,
    anchor_y: Vec<f32>,
    loose: Loose,
    /// The loose bodies that a sort would put back in the grid, and their steps spent searching.
    strayed: usize,
    strayed_steps: usize,
    /// The rows of each chunk that have just become loose.
    leavers: Vec<Vec<u32>>,
}

impl BroadPhase {
    /// Finds the pairs for the next `dt`. It may rearrange the awake rows.
    pub fn update(&mut self, store: &mut Store, traffic: &Traffic, wrap: Wrap, dt: f32) {
        self.groups.iter_mut().flat_map(PairGroup::lists).for_each(|list| list.changed = false);
        self.renewed.clear();
        let rows_changed = std::mem::take(&mut store.rows_changed);
        self.sorted = self.groups.is_empty()
            || rows_changed && !self.renew_rows(store)
            || !self.release_leavers(&store.dynamic, dt);
        if rows_changed && store.dynamic.stale.uniform() != Some(&Stale::Nothing) {
            store.dynamic.stale.spread()[..store.awake].fill(Stale::Nothing);
        }
        (self.grid_travel, self.drift) = (0.0, Vec2::ZERO);
        self.foresight.restart(dt);
        if self.sorted {
            // Where many rows come and go, the next step sorts again anyway.
            let leeway = if rows_changed { 0.0 } else { self.choose_leeway(store, traffic, dt) };
            if !self.sort(store, (traffic, wrap), dt, leeway) {
                self.sort(store, (traffic, wrap), dt, 0.0);
            }
        } else {
            self.levels.all.iter_mut().for_each(|level| level.reach = 0.5 * level.grid.layout.cell);
        }
        if self.leeway > 0.0 {
            self.grid_travel = f32::INFINITY;
            self.sift(&store.dynamic, dt);
        }
        self.search_loose(store, wrap, 0);
        self.groups.iter_mut().flat_map(PairGroup::lists).for_each(PairList::finish_loose);
    }

    /// Sorts and pairs all bodies. With a `leeway` it finds candidates instead, and fails if that does not suit them.
    fn sort(&mut self, store: &mut Store, (traffic, wrap): (&Traffic, Wrap), dt: f32, leeway: f32) -> bool {
        let (paths, ahead) = if leeway > 0.0 { (Paths::default(), 0.0) } else { (traffic.paths(dt), dt) };
        (self.leeway, self.reach) = (leeway, widest_reach(&store.dynamic, store.awake));
        let sizes = self.levels.sort(store, &traffic.classes, paths, swell(self.reach) * (1.0 + leeway));
        self.strips = Strips::new(store.awake, self.levels.span(store, paths));
        self.anchor(&store.dynamic, (traffic, wrap, paths));
        self.search_grids(store, paths, ahead);
        let travel = sizes.iter().map(|it| it.travel.min(it.cell)).fold(0.0, f32::max);
        self.smallest = sizes.iter().map(|it| it.smallest).fold(f32::INFINITY, f32::min);
        (self.grid_travel, self.drift) = (4.0 * travel / self.smallest, paths.drift);
        leeway == 0.0
            || self.groups.iter().all(|it| it.crowded == 0) && self.release_leavers(&store.dynamic, dt)
    }

    /// Makes the next update sort and pair everything.
    pub fn forget(&mut self) {
        self.groups.clear();
    }

    /// The rows from here on are not solid.
    pub fn solid_rows(&self) -> usize {
        self.radius.len()
    }

    /// Whether the last update found any of these rows filled, emptied or edited.
    pub fn has_renewed(&self, rows: Range<usize>) -> bool {
        strays::has_any_in(&self.renewed, rows)
    }

    /// How many bodies search for themselves, and not through the grid.
    pub fn loose_count(&self) -> usize {
        self.loose.rows.len()
    }

    /// Notes where the sorted bodies are, and which of them are loose from the start.
    fn anchor(&mut self, bodies: &Table, (traffic, wrap, paths): (&Traffic, Wrap, Paths)) {
        let count = self.levels.len();
        self.fit_rows(count);
        let past_seam = Vec2::select(
            wrap.period.cmpeq(Vec2::ZERO),
            Vec2::NEG_INFINITY,
            wrap.origin + 1.5 * self.levels.cell(),
        );
        let swell = swell(self.reach);
        let no_bullets = bodies.traits.uniform().is_some_and(|traits| !traits.bullet);
        let anchors = self.anchor_x.par_chunks_mut(CHUNK).zip(self.anchor_y.par_chunks_mut(CHUNK));
        let chunks = self.radius.par_chunks_mut(CHUNK).zip(anchors).zip(&mut self.leavers).enumerate();
        let strayed = parallel::map(chunks, |(chunk, ((radii, (x, y)), loose))| {
            let rows = chunk * CHUNK..chunk * CHUNK + radii.len();
            x.copy_from_slice(&bodies.x[rows.clone()]);
            y.copy_from_slice(&bodies.y[rows.clone()]);
            loose.clear();
            with_best_simd!(level, [radii, loose], {
                let mut strayed = 0;
                for start in rows.clone().step_by(WIDTH) {
                    let [mut left_out, fast] = traffic.misfits(level, bodies, start, past_seam, paths);
                    if !no_bullets {
                        left_out |= (start..rows.end)
                            .zip(0..WIDTH)
                            .map(|(row, lane)| u32::from(bodies.traits[row].bullet) << lane)
                            .sum::<u32>();
                    }
                    let fast = set_bits(fast & !left_out);
                    for lane in
                        fast.filter(|lane| start + lane < count && bodies.fluid[start + lane].is_none())
                    {
                        (left_out, strayed) = (left_out | 1 << lane, strayed + 1);
                    }
                    store(radii, start - rows.start, load(&bodies.radius, start) * swell);
                    for row in set_bits(left_out & 0xff).map(|lane| start + lane).filter(|&row| row < count) {
                        radii[row - rows.start] = f32::NAN;
                        loose.push(row as u32);
                    }
                }
                strayed
            })
        });
        self.loose.rows.clear();
        self.loose.rows.extend(self.leavers.iter().flatten());
        (self.strayed, self.strayed_steps) = (strayed.iter().sum(), 0);
    }

    fn search_grids(&mut self, store: &Store, paths: Paths, dt: f32) {
        let (strips, bodies) = (self.strips, &store.dynamic);
        self.groups.resize_with(strips.groups(), PairGroup::default);
        // The search fills the lists of pairs. Candidates are more, so they lend those their own memory.
        self.swap_candidates();
        self.groups.iter_mut().flat_map(PairGroup::lists).for_each(PairList::restart);
        for group in &mut self.groups {
            group.crowded = 0;
            group.candidates.clear();
        }
        let has_leeway = self.leeway > 0.0;
        let widened = self.radius[..if has_leeway { self.radius.len() } else { 0 }]
            .iter()
            .map(|radius| radius * (1.0 + self.leeway))
            .scratch();
        let radius = if has_leeway { &*widened } else { &self.radius };
        let (levels, only_fluid) = (&self.levels.all, holds_only_fluid(bodies, radius));
        let groups = &mut self.groups[..if only_fluid { 0 } else { strips.count() }];
        parallel::each(groups.par_iter_mut().enumerate(), |(strip, group)| {
            let (sole, mut crowded) = (Sole::of(store, strips.window(strip)), 0);
            let mut keep = |found: &[Pair]| group.keep(found, (strip, strips), sole, store);
            for (index, level) in levels.iter().enumerate() {
                let [own, all] = [strips.rows(strip), level.rows()];
                let rows = own.start.max(all.start)..own.end.min(all.end);
                if rows.is_empty() {
                    continue;
                }
                let search = Search { bodies, radius: &radius[..all.end], grid: &level.grid, paths, dt };
                crowded += levels[..index]
                    .iter()
                    .map(|it| search.upwards(rows.clone(), it, &mut keep))
                    .sum::<usize>();
                let keep = &mut keep;
                crowded += with_best_simd!(simd, [rows, keep], search.run(simd, rows, keep));
            }
            group.crowded = crowded;
        });
        for strip in 0..strips.count() {
            while let Some(pair) = self.groups[strip].foreign.pop() {
                if let Some(list) = self.groups[strips.group_of(pair)].list_for(pair, store) {
                    list.pairs.push(pair);
                }
            }
        }
        self.swap_candidates();
        self.groups.iter_mut().flat_map(PairGroup::lists).for_each(|list| list.kept = list.pairs.len());
    }

    /// Adds the pairs of the loose bodies from `first` on to the lists, which have yet to take them in.
    fn search_loose(&mut self, store: &Store, wrap: Wrap, first: usize) {
        let (bodies, swell) = (&store.dynamic, swell(self.reach));
        let Foresight { ahead: dt, elapsed, .. } = self.foresight;
        let (radius, levels) = (&self.radius[..], &self.levels.all[..]);
        let is_wet = holds_only_fluid(bodies, radius);
        let around =
            Surroundings { bodies, swell, radius, levels, is_wet, drift: self.drift, elapsed, wrap, dt };
        self.crowded =
            self.loose.search(around, first) + self.groups.iter().map(|group| group.crowded).sum::<usize>();
        self.foresight.ahead = self.loose.horizon.unwrap_or(dt);
        for pair in self.loose.pairs() {
            if let Some(list) = self.groups[self.strips.group_of(pair)].list_for(pair, store) {
                list.add_loose(pair);
            }
        }
    }
}

/// Whether all bodies of the grid, which has these `radii`, are fluid.
fn holds_only_fluid(bodies: &Table, radii: &[f32]) -> bool {
    match bodies.fluid.uniform() {
        Some(all) => all.is_some(),
        None => radii.iter().zip(bodies.fluid.values()).all(|(radius, it)| it.is_some() || radius.is_nan()),
    }
}

/// The widest range of cohesion among the first `count` bodies.
fn widest_reach(bodies: &Table, count: usize) -> f32 {
    let widest = |materials: &[Material]| {
        materials.iter().filter(|it| it.cohesion > 0.0).map(Material::reach).fold(0.0, f32::max)
    };
    match bodies.material.uniform() {
        _ if bodies.has_surfaces() => (0..count).map(|row| bodies.cohesion_reach(row)).fold(0.0, f32::max),
        Some(material) => material.reach(),
        None => parallel::map(bodies.material.values_in(0..count).par_chunks(CHUNK), widest)
            .drain(..)
            .fold(0.0, f32::max),
    }
}
