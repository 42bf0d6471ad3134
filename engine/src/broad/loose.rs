//! Finds the pairs of the loose bodies: those that the grid's own search leaves out.
//!
//! A body is loose if its size does not suit the cells, if it is too fast for them or a bullet, if
//! it lies on the seam of a world that wraps, if it has left its skin since the last sort, or if it has
//! [strayed](super::strays) from its path. Loose bodies search the grid for the others, and a tree for each other.
//!
//! Particles of fluid make no pairs among themselves. So where the grid holds nothing else, the loose ones only ask the tree.

use educe::Educe;
use glam::Vec2;
use rayon::prelude::*;

use super::crowd::bulk;
use super::discs::{Discs, Probe};
use super::levels::Level;
use super::pairs::Pair;
use crate::bodies::Table;
use crate::math::{Aabb, Aabbs, ToScratch, Tree, Vec2s, WIDTH, Wrap, load, set_bits};
use crate::parallel;
use crate::tuning::{CHUNK, MAX_NEIGHBOURS, MAX_SWEEP, SKIN};

const BODIES_PER_TASK: usize = 32;

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Loose {
    pub rows: Vec<u32>,
    /// How far ahead the last search looked, if that was less than it was asked to.
    pub horizon: Option<f32>,
    /// The first of `rows` that searches. Those before it have their pairs with all but these.
    first: usize,
    areas: Vec<Aabb>,
    tree: Tree,
    found: Vec<Found>,
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
struct Found {
    pairs: Vec<Pair>,
    crowded: usize,
}

/// What loose bodies are searched against.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub bodies: &'a Table,
    /// What radii are [multiplied](super::swell) by, as those of the rows in the grid are already.
    pub swell: f32,
    pub radius: &'a [f32],
    pub levels: &'a [Level],
    /// Whether the grid holds only fluid.
    pub is_wet: bool,
    /// The velocity that the bodies of the grid roughly share.
    pub drift: Vec2,
    /// The time since they were sorted, for which that has carried them away from their cells.
    pub elapsed: f32,
    pub wrap: Wrap,
    pub dt: f32,
}

impl Surroundings<'_> {
    /// Whether a loose body can meet nothing but the loose ones that are not fluid.
    fn only_asks(&self, row: u32) -> bool {
        self.is_wet && self.bodies.fluid[row as usize].is_some()
    }

    fn probe(&self, row: usize, shift: Vec2) -> Probe {
        Probe::new(
            self.bodies.position(row) + shift,
            self.bodies.velocity(row),
            self.bodies.radius[row] * self.swell,
        )
    }

    /// What a body covers on its way, seen from the drift.
    fn area(&self, row: usize) -> Aabb {
        let travel = (self.bodies.velocity(row) - self.drift) * self.dt;
        Aabb::around(
            self.bodies.position(row) - self.drift * self.elapsed,
            self.bodies.radius[row] * self.swell * (1.0 + SKIN),
        )
        .swept(travel)
    }

    /// The time in which all but a few of these rows stay near. Many long sweeps would cost the
    /// square of their number.
    fn horizon(&self, rows: &[u32]) -> Option<f32> {
        let cell = self.levels.last().map_or(0.0, |level| level.grid.layout.cell);
        let until_far = |&row: &u32| {
            let size = self.bodies.radius[row as usize].max(cell);
            MAX_SWEEP.1 * size / self.bodies.velocity(row as usize).distance(self.drift)
        };
        let mut times = rows.iter().map(until_far).filter(|&time| time < self.dt).scratch();
        (times.len() > MAX_SWEEP.0).then(|| *times.select_nth_unstable_by(MAX_SWEEP.0, f32::total_cmp).1)
    }

    /// The shifts under which an area may touch the world's bodies.
    fn images(&self, area: Aabb, margin: f32) -> impl Iterator<Item = Vec2> {
        let Wrap { origin, period, .. } = self.wrap;
        self.wrap.images().filter(move |&shift| {
            let Aabb { min: low, max: high } = area.moved(shift + self.drift * self.elapsed).grown(margin);
            (shift.cmpeq(Vec2::ZERO) | (low.cmple(origin + period) & high.cmpge(origin))).all()
        })
    }
}

impl Loose {
    /// Finds every pair with one of the loose bodies from `first` on. Returns how many bodies were too crowded to find all.
    pub fn search(&mut self, around: Surroundings, first: usize) -> usize {
        (self.first, self.horizon) = (first, around.horizon(&self.rows[first..]));
        let around = Surroundings { dt: self.horizon.unwrap_or(around.dt), ..around };
        self.areas.clear();
        self.areas.extend(self.rows.iter().map(|&row| around.area(row as usize)));
        let sought =
            self.areas.iter().copied().zip(0..).filter(|it| !around.only_asks(self.rows[it.1 as usize]));
        self.tree.rebuild_numbered(sought.clone());

        // Many large bodies over a fine grid would scan it many times. Its bodies ask the tree then.
        let cost_of = |area: Aabb| around.levels.iter().map(|level| level.grid.cost_of(area)).sum::<usize>();
        let scans: usize = sought.filter(|it| it.1 as usize >= first).map(|it| cost_of(it.0)).sum();
        let scan_grid = scans <= 32 * self.rows.len() + 8 * around.radius.len();
        let margin = self
            .areas
            .iter()
            .map(|area| (area.max - area.min).max_element())
            .fold(around.levels[0].grid.layout.cell, f32::max);
        let first_to_ask = if around.is_wet { 0 } else { first };
        let loose_tasks = (self.rows.len() - first_to_ask).div_ceil(BODIES_PER_TASK);
        let grid_tasks = if scan_grid { 0 } else { around.radius.len().div_ceil(CHUNK) };

        let mut found = std::mem::take(&mut self.found);
        found.resize_with(found.len().max(loose_tasks + grid_tasks), Found::default);
        for found in &mut found {
            found.pairs.clear();
            found.crowded = 0;
        }
        parallel::each(found[..loose_tasks + grid_tasks].par_iter_mut().enumerate(), |(task, found)| {
            if let Some(chunk) = task.checked_sub(loose_tasks) {
                self.meet_chunk(chunk, around, &mut found.pairs);
            }
            for item in (first_to_ask + task * BODIES_PER_TASK..self.rows.len()).take(BODIES_PER_TASK) {
                let only_asks = around.only_asks(self.rows[item]);
                for shift in around.images(self.areas[item], margin).filter(|_| only_asks || item >= first) {
                    found.crowded += usize::from(self.meet_loose(item, shift, around, &mut found.pairs));
                    if scan_grid && !only_asks {
                        self.meet_grid(item, shift, around, &mut found.pairs);
                    }
                }
            }
            if around.wrap.is_on() {
                // In a world hardly larger than its bodies, two can meet on both sides.
                found.pairs.sort_unstable();
                found.pairs.dedup();
            }
        });
        self.found = found;
        self.found.iter().map(|found| found.crowded).sum()
    }

    /// The pairs that the last search found.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.found.iter().flat_map(|found| found.pairs.iter().copied())
    }

    /// The smaller body starts each pair, so a cap on its pairs never starves a large body.
    fn meet_loose(&self, item: usize, shift: Vec2, around: Surroundings, pairs: &mut Vec<Pair>) -> bool {
        let row = self.rows[item];
        let probe = around.probe(row as usize, shift);
        let rank = |row: u32| (around.bodies.radius[row as usize], row);
        let others = (self.tree.overlapping(self.areas[item].moved(shift)))
            .filter(|&other| match around.only_asks(row) {
                true => item.max(other) >= self.first,
                false => other < self.first || rank(self.rows[other]) > rank(row),
            })
            .map(|item| self.rows[item])
            .filter(|&other| probe.meets(&around.probe(other as usize, Vec2::ZERO), around.dt) != 0);
        let (bodies, index) = (around.bodies, row as usize);
        // There is room for more along the way.
        let travel = bodies.velocity(index).distance(around.drift) * around.dt / bodies.radius[index];
        let (position, mut room) = (bodies.position(index) + shift, 2.0 * MAX_NEIGHBOURS as f32);
        for other in others {
            let offset = bodies.position(other as usize) - position;
            let is_ahead = offset.length() > bodies.radius[index] + bodies.radius[other as usize];
            room -= bulk(bodies, index, other as usize, offset) / if is_ahead { 1.0 + travel } else { 1.0 };
            if room < 0.0 {
                return true;
            }
            pairs.push([row, other]);
        }
        false
    }

    fn meet_grid(&self, item: usize, shift: Vec2, around: Surroundings, pairs: &mut Vec<Pair>) {
        let (row, discs) = (self.rows[item], Discs::new(around.bodies, around.radius));
        let probe = around.probe(row as usize, shift);
        let area = self.areas[item].moved(shift);
        for run in around.levels.iter().flat_map(|level| level.grid.runs_in(area.grown(level.reach))) {
            // Rows may have gone since the sort.
            let run = run.start..run.end.min(around.radius.len());
            for start in run.clone().step_by(WIDTH) {
                let lanes = set_bits(discs.meeting(&probe, &(start..run.end), around.dt));
                pairs.extend(lanes.map(|lane| [row, (start + lane) as u32]));
            }
        }
    }

    fn meet_chunk(&self, chunk: usize, around: Surroundings, pairs: &mut Vec<Pair>) {
        let (discs, end) = (Discs::new(around.bodies, around.radius), around.radius.len());
        for start in (chunk * CHUNK..end).take(CHUNK).step_by(WIDTH) {
            let reach = load(around.radius, start) * (1.0 + SKIN);
            let travel = (around.bodies.velocities(start) - Vec2s::splat(around.drift)) * around.dt;
            for shift in around.wrap.images() {
                let centers =
                    around.bodies.positions(start) - Vec2s::splat(shift + around.drift * around.elapsed);
                let near = self.tree.overlapping_lanes(Aabbs::swept_discs(centers, reach, travel));
                for (item, _) in near.filter(|&(item, _)| item >= self.first) {
                    let row = self.rows[item];
                    let mask = discs.meeting(&around.probe(row as usize, shift), &(start..end), around.dt);
                    pairs.extend(set_bits(mask).map(|lane| [row, (start + lane) as u32]));
                }
            }
        }
    }
}
