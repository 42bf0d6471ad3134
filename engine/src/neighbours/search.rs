//! Finds the points within reach of eight others, in the nine cells around each.

use std::ops::Range;

use glam::Vec2;

use super::{Found, Lane};
use crate::broad::{Grid, Layout};
use crate::math::{Aabb, Level, Rows, Simd, Vec2s, WIDTH, load};

/// The points that are tested at once. Three cells seldom hold more, so the usual search has no loop to mispredict.
pub const PIECE: usize = 3 * WIDTH;

/// Points in the order of a grid. If they are `SIZED`, each adds a reach of its own to that of a probe, and the two
/// together are within a cell.
#[derive(Clone, Copy)]
pub struct Search<'a, const SIZED: bool> {
    pub x: &'a [f32],
    pub y: &'a [f32],
    /// Empty unless they are `SIZED`.
    pub reaches: &'a [f32],
    /// A probe's search stops once it has more neighbours than this, and tests no more of one run of cells than that.
    pub most_neighbours: usize,
    pub longest_run: u32,
}

/// A point whose neighbours are sought, or its image across a seam.
#[derive(Clone, Copy)]
pub struct Probe {
    pub index: usize,
    pub place: Vec2,
    pub reach: f32,
}

/// The first points of a run, with a bit for each that is within reach.
#[derive(Clone, Copy, Default)]
struct Piece {
    start: u32,
    near: u32,
    /// The end of the whole run.
    end: u32,
}

impl<const SIZED: bool> Search<'_, SIZED> {
    /// Adds to each lane the neighbours of its probe, if it has one. `keys` are those of their cells.
    #[inline(always)]
    pub fn around_eight<L: Simd>(
        &self,
        level: Level<L>,
        grid: &Grid,
        keys: Rows,
        probe: impl Fn(usize) -> Option<Probe>,
        found: &mut Found,
    ) {
        let Layout { cell, width, cells, .. } = grid.layout;
        // Every test comes before any append, as a store whose address waits for a test holds up later loads.
        let mut pieces = [None; WIDTH];
        for (lane, key) in keys.into_iter().enumerate() {
            let first = key.wrapping_sub(width + 1) & (cells - 1);
            if let Some(probe) = probe(lane).filter(|it| it.reach <= cell)
                && let Some(starts) = grid.starts.get(first as usize..(first + 2 * width + 4) as usize)
            {
                let run = |line: usize| starts[line * width as usize]..starts[line * width as usize + 3];
                pieces[lane] = Some([
                    self.test(level, probe, run(0)),
                    self.test(level, probe, run(1)).without(probe.index),
                    self.test(level, probe, run(2)),
                ]);
            }
        }
        for (lane, (pieces, found)) in pieces.iter().zip(&mut found.lanes).enumerate() {
            let Some(pieces) = pieces else {
                probe(lane).into_iter().for_each(|probe| self.around(probe, grid, found));
                continue;
            };
            for &Piece { start, near, end } in pieces {
                found.append::<PIECE>(start, near);
                if end > start + PIECE as u32
                    && let Some(probe) = probe(lane)
                {
                    self.scan(level, probe, start + PIECE as u32..end, found);
                }
            }
        }
    }

    /// The same for one probe of any reach, and where the grid's table wraps.
    #[inline(never)]
    pub fn around(&self, probe: Probe, grid: &Grid, found: &mut Lane) {
        for run in grid.runs_in(Aabb::around(probe.place, if SIZED { grid.layout.cell } else { probe.reach }))
        {
            self.scan(Level::PLAIN, probe, run.start as u32..run.end as u32, found);
        }
    }

    /// Adds the points of a run that are within reach.
    #[inline(always)]
    fn scan<L: Simd>(&self, level: Level<L>, probe: Probe, run: Range<u32>, found: &mut Lane) {
        let end = run.end.min(run.start.saturating_add(self.longest_run));
        for start in (run.start..end).step_by(PIECE) {
            if found.len > self.most_neighbours {
                return;
            }
            found.append::<PIECE>(start, self.test(level, probe, start..end).without(probe.index).near);
        }
    }

    #[inline(always)]
    fn test<L: Simd>(&self, _: Level<L>, probe: Probe, Range { start, end }: Range<u32>) -> Piece {
        let (mut padded, mut near) = (None, 0);
        let [x, y, reaches] = self.piece(start as usize, &mut padded);
        for first in (0..PIECE).step_by(WIDTH) {
            let offset = Vec2s::load(x, y, first).to::<L>() - Vec2s::all(probe.place);
            let reach = L::splat(probe.reach);
            let reach = if SIZED { L::from(load(reaches, first)) + reach } else { reach };
            near |= offset.length_squared().simd_lt(reach * reach).to_bitmask() << first;
        }
        Piece { start, near: near & ((1 << (end - start).min(PIECE as u32)) - 1), end }
    }

    /// The columns from `start`, which are copied to `padded` at their end.
    #[inline(always)]
    fn piece<'a>(&'a self, start: usize, padded: &'a mut Option<[[f32; PIECE]; 3]>) -> [&'a [f32; PIECE]; 3] {
        #[cold]
        fn pad(columns: [&[f32]; 3], start: usize) -> [[f32; PIECE]; 3] {
            columns
                .map(|column| std::array::from_fn(|index| column.get(start + index).copied().unwrap_or(0.0)))
        }
        let reaches = if SIZED { self.reaches } else { self.x };
        match (self.x[start..].first_chunk(), self.y[start..].first_chunk(), reaches[start..].first_chunk()) {
            (Some(x), Some(y), Some(reaches)) => [x, y, reaches],
            _ => padded.insert(pad([self.x, self.y, reaches], start)).each_ref(),
        }
    }
}

impl Piece {
    #[inline(always)]
    fn without(self, index: usize) -> Self {
        Self { near: self.near & !(1 << (index as u32).wrapping_sub(self.start).min(31)), ..self }
    }
}
