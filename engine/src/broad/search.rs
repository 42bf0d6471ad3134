//! Finds the pairs among the bodies in the grid.
//!
//! Each body looks forwards only, so each pair is found once: through the rest of its cell and the
//! next one, and through the three cells beside it in the next line. That is two runs of rows, and
//! the runs of eight consecutive rows nearly coincide, so those eight search together.

use std::ops::Range;

use super::crowd::bulk;
use super::discs::Discs;
use super::grid::Grid;
use super::levels::{self, Paths};
use super::pairs::Pair;
use crate::bodies::Table;
use crate::math::{Aabb, LANES_OF_MASK, Level, Lookup, Rows, Simd, WIDTH, set_bits};
use crate::tuning::{MAX_NEIGHBOURS, MAX_RUN, SKIN};

/// The pairs that are collected before they are handed on.
const BUFFER: usize = 256;

/// The plans that are made in one go.
const PLANS: usize = 64;

/// The most pairs that eight rows find together. Thin shapes need that many. Past it, each is held
/// to its own cap.
const MAX_SHARED_PAIRS: usize = 3 * WIDTH * MAX_NEIGHBOURS;

/// Collects pairs with no branch on how many a test found.
struct Found<Flush> {
    pairs: Buffer,
    len: usize,
    flush: Flush,
}

type Buffer = [u64; BUFFER + MAX_SHARED_PAIRS + 2 * WIDTH];

/// Writes `first + lane * stride` for each lane in `mask`, after `len` pairs. Returns the new length.
#[inline(always)]
fn push(buffer: &mut Buffer, len: usize, first: [usize; 2], stride: Pair, mask: u32) -> usize {
    let [first, stride]: [u64; 2] = bytemuck::cast([first.map(|row| row as u32), stride]);
    for (pair, &lane) in buffer[len..len + WIDTH].iter_mut().zip(&LANES_OF_MASK[mask as usize % 256]) {
        *pair = first + u64::from(lane) * stride;
    }
    len + mask.count_ones() as usize
}

impl<Flush: FnMut(&[Pair])> Found<Flush> {
    #[inline(always)]
    fn make_room(&mut self) {
        if self.len >= BUFFER {
            self.flush();
        }
    }

    fn flush(&mut self) {
        (self.flush)(bytemuck::cast_slice(&self.pairs[..self.len]));
        self.len = 0;
    }
}

/// Where eight consecutive rows look.
struct Plan {
    /// Each is tested against the row so far after it.
    offsets: Range<usize>,
    /// All are tested against each of these.
    beside: Range<usize>,
}

pub struct Search<'a> {
    pub bodies: &'a Table,
    /// The radii of the rows in the grid.
    pub radius: &'a [f32],
    pub grid: &'a Grid,
    pub paths: Paths,
    pub dt: f32,
}

impl Search<'_> {
    /// Hands `keep` the pairs that start in `rows`. Returns how many bodies were too crowded to
    /// find all of theirs.
    #[inline(always)]
    pub fn run<L: Simd>(&self, _: Level<L>, rows: Range<usize>, keep: impl FnMut(&[Pair])) -> usize {
        let discs = Discs::new(self.bodies, self.radius);
        let mut found = Found { pairs: [0; _], len: 0, flush: keep };
        let mut crowded = 0;
        // The rows of a level may start anywhere in a strip.
        let first = rows.start.next_multiple_of(WIDTH).min(rows.end);
        for (row, key) in (rows.start..first).zip(self.keys::<L>(rows.start)) {
            crowded += usize::from(self.alone(discs, row, key, &mut found).is_none());
        }
        let rows = first..rows.end;
        // With the plans made beforehand, a mispredicted loop is found out at once.
        let mut plans = [const { None }; PLANS];
        for (index, start) in rows.clone().step_by(WIDTH).enumerate() {
            if index % PLANS == 0 {
                for (plan, start) in plans.iter_mut().zip((start..rows.end).step_by(WIDTH)) {
                    *plan = self.plan(start, self.keys::<L>(start));
                }
            }
            match self.together::<L>(discs, start, plans[index % PLANS].take(), &mut found.pairs, found.len) {
                Some(len) => found.len = len,
                None => {
                    for (row, key) in (start..rows.end).zip(self.keys::<L>(start)) {
                        crowded += usize::from(self.alone(discs, row, key, &mut found).is_none());
                    }
                }
            }
            found.make_room();
        }
        found.flush();
        crowded
    }

    /// Hands `keep` the pairs of `rows` with the bodies of a level of larger ones. Returns how many
    /// were too crowded to find all of theirs.
    pub fn upwards(&self, rows: Range<usize>, level: &levels::Level, keep: impl FnMut(&[Pair])) -> usize {
        let (discs, bodies) = (Discs::new(self.bodies, self.radius), self.bodies);
        let (mut found, mut crowded) = (Found { pairs: [0; _], len: 0, flush: keep }, 0);
        for start in rows.clone().step_by(WIDTH) {
            let eight = start..rows.end.min(start + WIDTH);
            let area = |row: usize| {
                let reach = self.radius[row] * (1.0 + SKIN) + level.reach;
                Aabb::around(bodies.position(row), reach)
                    .swept((bodies.velocity(row) - self.paths.drift) * self.dt)
            };
            let members = eight.clone().filter(|&row| !self.radius[row].is_nan());
            let all = members.clone().map(area).fold(Aabb::EMPTY, Aabb::union);
            let is_small = (all.max - all.min).max_element() < 4.0 * level.reach;
            if is_small && level.grid.runs_in(all).map(|run| run.len()).sum::<usize>() <= 2 * MAX_NEIGHBOURS {
                for other in level.grid.runs_in(all).flatten() {
                    let mask = discs.meeting(&discs.probe(other), &eight, self.dt);
                    found.len = push(&mut found.pairs, found.len, [start, other], [1, 0], mask);
                }
                found.make_room();
            } else {
                for row in members {
                    let runs = level.grid.runs_in(area(row));
                    crowded +=
                        usize::from(self.among(discs, row, runs, 2 * MAX_NEIGHBOURS, &mut found).is_none());
                }
            }
        }
        found.flush();
        crowded
    }

    #[inline(always)]
    fn keys<L: Simd>(&self, start: usize) -> Rows {
        self.grid.layout.keys(self.paths.middles(self.bodies, start).to::<L>())
    }

    /// The plan for the eight rows from `start`. There is none in a crowd, nor at the table's ends.
    #[inline(always)]
    fn plan(&self, start: usize, keys: Rows) -> Option<Plan> {
        let (starts, width) = (&self.grid.starts, self.grid.layout.width as usize);
        let beside_end = *starts.get(keys[WIDTH - 1] as usize + width + 2)? as usize;
        // The first line is also searched from the last, which wraps round to it.
        if keys[0] as usize <= width + 1 || beside_end.max(start) + WIDTH > self.radius.len() {
            return None;
        }
        let mut beside = starts[keys[0] as usize + width - 1] as usize..beside_end;
        let [own_ends] = Lookup::new(keys).read([&starts[2..]]);
        let ahead = |lane: usize| own_ends[lane] - (start + lane) as u32;
        let mut offsets = 1..(0..WIDTH).map(ahead).fold(0, u32::max) as usize;
        if beside.start + 1 < start + WIDTH + offsets.end {
            // The runs run into each other, so the first takes over the second.
            (offsets.end, beside.end) = (beside.end - start, 0);
        }
        (offsets.len() + beside.len() <= MAX_RUN).then_some(Plan { offsets, beside })
    }

    /// Adds the pairs of eight rows to the `len` in `buffer`. Gives up if they are very many.
    #[inline(always)]
    fn together<L: Simd>(
        &self,
        discs: Discs,
        start: usize,
        plan: Option<Plan>,
        buffer: &mut Buffer,
        mut len: usize,
    ) -> Option<usize> {
        let (plan, eight, limit) = (plan?, discs.lanes(start).to::<L>(), len.min(BUFFER) + MAX_SHARED_PAIRS);
        for other in start + plan.offsets.start..start + plan.offsets.end {
            len =
                push(buffer, len, [start, other], [1, 1], eight.may_meet(&discs.lanes(other).to(), self.dt));
            (len <= limit).then_some(())?;
        }
        for other in plan.beside {
            len = push(buffer, len, [start, other], [1, 0], eight.may_meet(&discs.probe(other), self.dt));
            (len <= limit).then_some(())?;
        }
        Some(len)
    }

    /// Searches for one row. Gives up when it has more neighbours than could fit around it.
    #[cold]
    fn alone(
        &self,
        discs: Discs,
        row: usize,
        key: u32,
        found: &mut Found<impl FnMut(&[Pair])>,
    ) -> Option<()> {
        let [own, own_wrapped] = self.grid.runs(key, 2);
        let [next, next_wrapped] = self.grid.runs(key + self.grid.layout.width - 1, 3);
        let runs = [row + 1..own.end, own_wrapped, next, next_wrapped];
        self.among(discs, row, runs.into_iter().filter(|_| !self.radius[row].is_nan()), MAX_NEIGHBOURS, found)
    }

    /// Searches some runs for one row, until it has the bulk of so many neighbours.
    #[inline]
    fn among(
        &self,
        discs: Discs,
        row: usize,
        runs: impl Iterator<Item = Range<usize>>,
        neighbours: usize,
        found: &mut Found<impl FnMut(&[Pair])>,
    ) -> Option<()> {
        let (probe, position) = (discs.probe(row), self.bodies.position(row));
        let (mut room, mut is_whole) = (neighbours as f32, true);
        for run in runs {
            is_whole &= run.len() <= MAX_RUN;
            for start in run.clone().take(MAX_RUN).step_by(WIDTH) {
                let mask = discs.meeting(&probe, &(start..run.end), self.dt);
                if mask == 0 {
                    continue;
                }
                let fits = |&lane: &usize| {
                    room -=
                        bulk(self.bodies, row, start + lane, self.bodies.position(start + lane) - position);
                    room >= 0.0
                };
                let kept = set_bits(mask).take_while(fits).map(|lane| 1 << lane).sum();
                found.len = push(&mut found.pairs, found.len, [row, start], [0, 1], kept);
                found.make_room();
                (kept == mask).then_some(())?;
            }
        }
        is_whole.then_some(())
    }
}
