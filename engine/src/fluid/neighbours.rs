//! Which particles are within each other's reach, found once a slice.
//!
//! Each particle lists all of its neighbours, so a pass writes to its own rows only and needs no
//! colours. The lists of eight rows lie side by side, so that each lane sums for one particle.

use glam::Vec2;
use rayon::prelude::*;

use super::is_particle;
use super::tuning::{MAX_NEIGHBOURS, MAX_RUN, PATCH, SKIN, SUPPORT};
use crate::bodies::Table;
use crate::broad::{Grid, Layout};
use crate::buffer;
use crate::math::{
    Aabb, LANES_OF_MASK, Lanes, Lookup, Record, Records, Rows, Vec2s, WIDTH, Wrap, lanes_of, load,
};
use crate::parallel;

/// The neighbours of [`PATCH`] rows.
#[derive(Clone, Debug, Default)]
pub(super) struct Patch {
    /// One neighbour for each of eight rows. A row with none left names itself.
    slots: Vec<Lookup>,
    /// Where the slots of each eight rows start, and then the end of the last.
    starts: Vec<u32>,
}

impl Patch {
    /// Each block of the patch that is number `index`, with its slots.
    #[inline(always)]
    pub fn blocks(&self, index: usize) -> impl Iterator<Item = (Block, &[Lookup])> {
        let slots = self.starts.windows(2).map(|ends| &self.slots[ends[0] as usize..ends[1] as usize]);
        (index * PATCH / WIDTH..).map(Block).zip(slots)
    }
}

/// Eight rows, by their number among all such.
#[derive(Clone, Copy)]
pub(super) struct Block(pub usize);

impl Block {
    /// Its part of the records of all rows.
    #[inline(always)]
    pub fn of(self, records: &[Record]) -> Records {
        Records::from_array(records.as_chunks().0[self.0])
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Neighbours {
    pub patches: Vec<Patch>,
    grid: Grid,
    /// The rows by cell, with their places and their shares of a pair's reach.
    order: Vec<u32>,
    x: Vec<f32>,
    y: Vec<f32>,
    reach: Vec<f32>,
}

/// The particles where they will be in the middle of the slice, which halves the skin they need.
#[derive(Clone, Copy)]
pub(super) struct Midway<'a> {
    pub bodies: &'a Table,
    pub awake: usize,
    pub wrap: Wrap,
    pub dt: f32,
}

impl Midway<'_> {
    #[inline(always)]
    fn positions(&self, start: usize) -> Vec2s {
        self.wrap.inside(self.bodies.positions(start) + self.bodies.velocities(start) * (0.5 * self.dt))
    }

    #[inline(always)]
    fn has(&self, row: usize) -> bool {
        row < self.awake && is_particle(self.bodies, row)
    }

    #[inline(always)]
    fn reach(&self, row: usize) -> f32 {
        self.bodies.radius[row] * (SUPPORT + SKIN)
    }

    /// A grid for the particles, fitted to the box that holds all but strays.
    fn layout(&self) -> Layout {
        let rows = (0..self.awake).filter(|&row| self.has(row));
        let (count, reach) =
            rows.clone().fold((0, 0.0_f32), |all, row| (all.0 + 1, all.1.max(self.reach(row))));
        let mut sample: Vec<Vec2> =
            rows.step_by(count / 128 + 1).map(|row| self.bodies.position(row)).collect();
        let mut crowd = Aabb::default();
        for axis in (0..2).filter(|_| count > 0) {
            sample.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
            let trim = sample.len() / 64;
            let (low, high) = (sample[trim][axis], sample[sample.len() - 1 - trim][axis]);
            (crowd.min[axis], crowd.max[axis]) = (1.1 * low - 0.1 * high, 1.1 * high - 0.1 * low);
        }
        Layout::new(if count > 0 { 2.0 * reach } else { 1.0 }, crowd, count)
    }
}

impl Neighbours {
    pub fn update(&mut self, midway: Midway) {
        self.sort(midway);
        let mut patches = std::mem::take(&mut self.patches);
        patches.resize_with(midway.awake.div_ceil(PATCH), Patch::default);
        parallel::each(patches.par_iter_mut().enumerate(), |(index, patch)| {
            self.fill(patch, index * PATCH, midway)
        });
        self.patches = patches;
    }

    /// The rows of the particles that come within a kernel of `area`, and a few more.
    pub fn around(&self, area: Aabb, wrap: Wrap) -> impl Iterator<Item = usize> {
        let area = area.grown(self.grid.layout.cell);
        wrap.images().flat_map(move |shift| {
            let area = area.moved(shift);
            let inside =
                move |&at: &usize| area.overlaps(&Aabb::around(Vec2::new(self.x[at], self.y[at]), 0.0));
            self.grid.runs_in(area).flatten().filter(inside).map(|at| self.order[at] as usize)
        })
    }

    fn sort(&mut self, midway: Midway) {
        let points = |start: usize| {
            let present = lanes_of(|lane| f32::from(midway.has(start + lane)));
            (midway.positions(start), present.simd_gt(Lanes::ZERO))
        };
        self.grid.sort(midway.layout(), midway.awake, points, &mut self.order);
        let count = self.grid.len();
        // A lane of spare rows keeps the last loads on the fast path.
        self.order.resize(count + WIDTH, 0);
        [&mut self.x, &mut self.y, &mut self.reach].into_iter().for_each(|it| buffer::fit(it, count + WIDTH));
        let [x, y, reach] = [&mut self.x, &mut self.y, &mut self.reach].map(|it| it.par_chunks_mut(PATCH));
        parallel::each((self.order[..count].par_chunks(PATCH), x, y, reach), |(rows, x, y, reach)| {
            for (at, &row) in rows.iter().enumerate() {
                let (bodies, row) = (midway.bodies, row as usize);
                let place = bodies.position(row) + bodies.velocity(row) * (0.5 * midway.dt);
                (x[at], y[at]) =
                    if midway.wrap.is_on() { midway.positions(row).lane(0) } else { place }.into();
                reach[at] = midway.reach(row);
            }
        });
    }

    fn fill(&self, patch: &mut Patch, first: usize, midway: Midway) {
        patch.slots.clear();
        patch.starts.clear();
        patch.starts.push(0);
        let mut lists = [List::EMPTY; WIDTH];
        let unfiltered = midway.bodies.filter.uniform().is_some_and(|filter| filter.meets(*filter));
        for start in (first..midway.awake).take(PATCH).step_by(WIDTH) {
            let places = midway.positions(start);
            let keys = self.grid.layout.keys(places);
            for (lane, list) in lists.iter_mut().enumerate() {
                let row = start + lane;
                list.len = 0;
                if midway.has(row) {
                    let probe = Probe { row: row as u32, place: places.lane(lane), reach: midway.reach(row) };
                    self.search(probe, keys[lane], list);
                    if midway.wrap.is_on() {
                        self.search_across_seams(probe, midway.wrap, list);
                    }
                    if !unfiltered {
                        list.retain(|other| {
                            midway.bodies.filter[row]
                                .meets(midway.bodies.filter[self.order[other as usize] as usize])
                        });
                    }
                }
            }
            let (filled, longest) = (patch.slots.len(), lists.iter().map(|list| list.len).max().unwrap_or(0));
            patch
                .slots
                .resize(filled + longest, Lookup::new(std::array::from_fn(|lane| (start + lane) as u32)));
            for (lane, list) in lists.iter().enumerate() {
                let slots = patch.slots[filled..].iter_mut();
                slots
                    .zip(&list.found[..list.len])
                    .for_each(|(slot, &at)| slot.set(lane, self.order[at as usize]));
            }
            patch.starts.push(patch.slots.len() as u32);
        }
    }

    /// Adds the particles within reach, from the nine cells around `key`.
    #[inline(always)]
    fn search(&self, probe: Probe, key: u32, list: &mut List) {
        let (width, place) = (self.grid.layout.width, Vec2s::splat(probe.place));
        for line in [key.wrapping_sub(width), key, key + width] {
            for run in self.grid.runs(line.wrapping_sub(1), 3) {
                let (mut start, end) = (run.start, run.end.min(run.start + MAX_RUN));
                while start < end && list.len <= MAX_NEIGHBOURS - WIDTH {
                    let rows: Rows = self.order[start..][..WIDTH].as_chunks().0[0];
                    let (offset, reach) = (
                        Vec2s::load(&self.x, &self.y, start) - place,
                        load(&self.reach, start) + probe.reach,
                    );
                    let own = wide::u32x8::from_array(rows).simd_eq(wide::u32x8::splat(probe.row));
                    let near =
                        offset.length_squared().simd_lt(reach * reach) & !bytemuck::cast::<_, Lanes>(own);
                    list.push(start, near.to_bitmask() & ((1 << (end - start).min(WIDTH)) - 1));
                    start += WIDTH;
                }
            }
        }
    }

    #[cold]
    fn search_across_seams(&self, probe: Probe, wrap: Wrap, list: &mut List) {
        let world = Aabb { min: wrap.origin, max: wrap.origin + wrap.period }.grown(self.grid.layout.cell);
        let found = list.len;
        for shift in wrap.images().skip(1) {
            let place = probe.place + shift;
            if (shift.cmpeq(Vec2::ZERO) | (place.cmpge(world.min) & place.cmple(world.max))).all() {
                self.search(Probe { place, ..probe }, self.grid.layout.keys(Vec2s::splat(place))[0], list);
            }
        }
        if list.len > found {
            // In a world hardly wider than a kernel, two particles can meet on both sides.
            let mut last = None;
            list.found[..list.len].sort_unstable();
            list.retain(|at| last.replace(at) != Some(at));
        }
    }
}

/// The particle whose neighbours are sought.
#[derive(Clone, Copy)]
struct Probe {
    row: u32,
    place: Vec2,
    reach: f32,
}

/// One particle's neighbours, by their places in the grid's order.
struct List {
    found: [u32; MAX_NEIGHBOURS],
    len: usize,
}

impl List {
    const EMPTY: Self = Self { found: [0; _], len: 0 };

    /// Adds the lanes in `mask`, counted from `start`. There must be room for all eight.
    #[inline(always)]
    fn push(&mut self, start: usize, mask: u32) {
        let found = LANES_OF_MASK[mask as usize % 256].map(|lane| start as u32 + u32::from(lane));
        self.found[self.len..][..WIDTH].copy_from_slice(&found);
        self.len += mask.count_ones() as usize;
    }

    fn retain(&mut self, mut keep: impl FnMut(u32) -> bool) {
        for index in 0..std::mem::take(&mut self.len) {
            self.found[self.len] = self.found[index];
            self.len += usize::from(keep(self.found[index]));
        }
    }
}
