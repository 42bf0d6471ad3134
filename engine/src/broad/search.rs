//! Finds the pairs among the bodies in the grid.
//!
//! Each body looks forwards only, so each pair is found once: through the rest of its cell and the
//! next one, and through the three cells beside it in the next line. That is two runs of rows.

use std::ops::Range;

use super::discs::{Discs, Probe};
use super::grid::Grid;
use super::pairs::Pair;
use crate::bodies::Table;
use crate::math::{LANES_OF_MASK, WIDTH, set_bits};
use crate::tuning::{MAX_NEIGHBOURS, MAX_RUN};

const BUFFER: usize = 256;

/// Collects pairs with no branch on how many a test found.
struct Found<Flush> {
    pairs: [u64; BUFFER + 2 * WIDTH],
    len: usize,
    flush: Flush,
}

impl<Flush: FnMut(&[Pair])> Found<Flush> {
    #[inline(always)]
    fn push(&mut self, row: usize, start: usize, mask: u32) {
        let first: u64 = bytemuck::cast([row as u32, start as u32]);
        let pairs = LANES_OF_MASK[mask as usize % 256]
            .map(|lane| first + bytemuck::cast::<_, u64>([0, u32::from(lane)]));
        self.pairs[self.len..][..WIDTH].copy_from_slice(&pairs);
        self.len += mask.count_ones() as usize;
    }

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

pub struct Search<'a> {
    pub bodies: &'a Table,
    /// The radii of the rows in the grid.
    pub radius: &'a [f32],
    pub grid: &'a Grid,
    /// The smallest of them.
    pub smallest: f32,
    pub dt: f32,
}

impl Search<'_> {
    /// Hands `keep` the pairs that start in `rows`. Returns how many bodies were too crowded to
    /// find all of theirs.
    pub fn run(&self, rows: Range<usize>, keep: impl FnMut(&[Pair])) -> usize {
        let (discs, layout, starts) =
            (Discs::new(self.bodies, self.radius), self.grid.layout, &self.grid.starts);
        let mut found = Found { pairs: [0; _], len: 0, flush: keep };
        let mut crowded = 0;
        for start in rows.clone().step_by(WIDTH) {
            for (row, key) in (start..rows.end).zip(layout.keys(self.bodies.positions(start))) {
                let (probe, cell) = (discs.probe(row), key as usize);
                let Some(&[_, _, own_end, .., next_start, _, _, next_end]) =
                    starts.get(cell..cell + layout.width as usize + 3)
                else {
                    crowded += usize::from(self.scan(row, &probe, &self.wrapped_runs(row, key), &mut found));
                    continue;
                };
                let runs = [row + 1..own_end as usize, next_start as usize..next_end as usize];
                if runs[0].len().max(runs[1].len()) <= WIDTH {
                    found.push(row, runs[0].start, discs.meeting(&probe, &runs[0], self.dt));
                    found.push(row, runs[1].start, discs.meeting(&probe, &runs[1], self.dt));
                    found.make_room();
                } else {
                    crowded += usize::from(self.scan(row, &probe, &runs, &mut found));
                }
            }
        }
        found.flush();
        crowded
    }

    #[cold]
    fn wrapped_runs(&self, row: usize, key: u32) -> [Range<usize>; 4] {
        let [own, own_wrapped] = self.grid.runs(key, 2);
        let [next, next_wrapped] = self.grid.runs(key + self.grid.layout.width - 1, 3);
        [row + 1..own.end, own_wrapped, next, next_wrapped]
    }

    /// Searches runs of any length. Returns whether it gave up.
    #[inline]
    fn scan(
        &self,
        row: usize,
        probe: &Probe,
        runs: &[Range<usize>],
        found: &mut Found<impl FnMut(&[Pair])>,
    ) -> bool {
        let discs = Discs::new(self.bodies, self.radius);
        // A large body has room for more neighbours, so the cap counts against the smaller.
        let mut room = (MAX_NEIGHBOURS as f32 * self.radius[row] / self.smallest) as usize;
        for run in runs.iter().filter(|_| !self.radius[row].is_nan()) {
            for start in run.clone().take(MAX_RUN).step_by(WIDTH) {
                let mask = discs.meeting(probe, &(start..run.end), self.dt);
                let Some(left) = room.checked_sub(mask.count_ones() as usize) else {
                    found.push(row, start, set_bits(mask).take(room).map(|lane| 1 << lane).sum());
                    found.make_room();
                    return true;
                };
                room = left;
                found.push(row, start, mask);
                found.make_room();
            }
        }
        runs.iter().any(|run| run.len() > MAX_RUN)
    }
}
