//! Rearranges columns into a new order of rows.
//!
//! Few bodies overtake each other in a step, so the new order is mostly short runs of the old one.
//! The runs are found once, and each is then one wide copy in every column.

use std::mem::take;
use std::slice::from_mut;

use bytemuck::{Pod, cast_vec};
use rayon::prelude::*;

use super::{BodyId, Column};
use crate::math::{LANES_OF_MASK, Scratch, ToScratch, WIDTH, with_best_simd};
use crate::tuning::CHUNK;
use crate::{buffer, parallel};

/// Up to eight rows that stay consecutive: the old row of the first, and its new place in its chunk.
type Run = [u32; 2];

/// The most rows for which every column has a spare. Beyond, memory matters more than a few loops.
const MOST_AT_ONCE: usize = 1 << 17;

/// The plan for one order, and the buffers that columns pass through.
#[derive(Debug, Default)]
pub struct Shuffler {
    rows: usize,
    /// The runs of each chunk of new rows.
    chunks: Vec<Vec<Run>>,
    /// A buffer can only be swapped for one of its size and alignment.
    words: Vec<Vec<u32>>,
    handles: Vec<Vec<BodyId>>,
    word_pairs: Vec<Vec<[u32; 2]>>,
}

/// Dense columns on their way through a [`Shuffler`], by their layout.
pub struct Bits {
    words: Scratch<Vec<u32>>,
    handles: Scratch<Vec<BodyId>>,
    word_pairs: Scratch<Vec<[u32; 2]>>,
}

impl Bits {
    pub fn new() -> Self {
        Self { words: Scratch::new(), handles: Scratch::new(), word_pairs: Scratch::new() }
    }

    /// Takes a column of 4-byte or 8-byte values.
    pub fn take<T: Pod>(&mut self, column: &mut Vec<T>) {
        match (size_of::<T>(), align_of::<T>()) {
            (4, _) => self.words.push(cast_vec(take(column))),
            (_, 8) => self.handles.push(cast_vec(take(column))),
            _ => self.word_pairs.push(cast_vec(take(column))),
        }
    }

    /// Gives the columns back, in the order in which they were taken.
    pub fn give<T: Pod>(&mut self) -> Vec<T> {
        match (size_of::<T>(), align_of::<T>()) {
            (4, _) => cast_vec(self.words.remove(0)),
            (_, 8) => cast_vec(self.handles.remove(0)),
            _ => cast_vec(self.word_pairs.remove(0)),
        }
    }
}

impl Shuffler {
    /// Prepares to make row `i` the one that was `order[i]`.
    pub fn plan(&mut self, order: &[u32]) {
        self.rows = order.len();
        self.chunks.resize_with(order.len().div_ceil(CHUNK), Vec::new);
        parallel::each((&mut self.chunks, order.par_chunks(CHUNK)), |(runs, order)| {
            with_best_simd!(_, [runs], find_runs(order, runs))
        });
    }

    pub fn dense(&mut self, bits: &mut Bits) {
        fn apply_all<T: Copy + Send + Sync>(columns: &mut [Vec<T>], spares: &mut Vec<Vec<T>>, plan: Plan) {
            spares.resize_with(if plan.rows <= MOST_AT_ONCE { columns.len().max(1) } else { 1 }, Vec::new);
            columns.chunks_mut(spares.len()).for_each(|columns| plan.apply(columns, spares));
        }
        let plan = Plan { rows: self.rows, chunks: &self.chunks };
        apply_all(&mut bits.words, &mut self.words, plan);
        apply_all(&mut bits.handles, &mut self.handles, plan);
        apply_all(&mut bits.word_pairs, &mut self.word_pairs, plan);
    }

    pub fn shared<T: Copy + PartialEq + Send + Sync>(&self, column: &mut Column<T>) {
        if let Some((each, spare)) = column.with_spare() {
            Plan { rows: self.rows, chunks: &self.chunks }.apply(from_mut(each), from_mut(spare));
        }
    }
}

#[derive(Clone, Copy)]
struct Plan<'a> {
    rows: usize,
    chunks: &'a [Vec<Run>],
}

#[inline(always)]
fn find_runs(order: &[u32], runs: &mut Vec<Run>) {
    let (mut places, mut count) = ([0; CHUNK + WIDTH], 0);
    for (eight, first) in order.as_chunks::<WIDTH>().0.iter().zip((0..).step_by(WIDTH)) {
        let breaks =
            (1..WIDTH).fold(1, |all, lane| all | usize::from(eight[lane] != eight[lane - 1] + 1) << lane);
        places[count..count + WIDTH]
            .copy_from_slice(&LANES_OF_MASK[breaks].map(|lane| first + u32::from(lane)));
        count += breaks.count_ones() as usize;
    }
    let rest = (order.len() - order.len() % WIDTH) as u32..order.len() as u32;
    // The first sort finds a run for nearly every row; later ones should not keep the room.
    runs.clear();
    buffer::trim(runs, count);
    runs.extend(places[..count].iter().copied().chain(rest).map(|place| [order[place as usize], place]));
}

impl Plan<'_> {
    /// Rearranges each column through the spare beside it, all in one loop.
    fn apply<T: Copy + Send + Sync>(self, columns: &mut [Vec<T>], spares: &mut [Vec<T>]) {
        let Some(&filler) = columns[0].first() else { return };
        spares.iter_mut().for_each(|spare| spare.resize(self.rows, filler));
        let mut news = spares.iter_mut().map(|spare| spare.chunks_mut(CHUNK)).scratch();
        let mut pieces = Scratch::new();
        self.chunks.iter().for_each(|_| pieces.extend(news.iter_mut().filter_map(Iterator::next)));
        parallel::each((pieces.par_chunks_mut(columns.len()), self.chunks), |(news, runs)| {
            for (old, new) in columns.iter().zip(news) {
                with_best_simd!(_, [new], copy_runs(old, new, runs));
            }
        });
        drop((news, pieces));
        // The sleepers' rows follow. Whichever part is smaller is copied.
        for (column, spare) in columns.iter_mut().zip(spares) {
            if 2 * self.rows > column.len() {
                spare.extend_from_slice(&column[self.rows..]);
                std::mem::swap(column, spare);
            } else {
                column[..self.rows].copy_from_slice(spare);
            }
        }
    }
}

/// Each copy is of eight rows, however short the run. Later runs overwrite the excess.
#[inline(always)]
fn copy_runs<T: Copy>(old: &[T], new: &mut [T], runs: &[Run]) {
    for &[from, to] in runs {
        let (from, to) = (from as usize, to as usize);
        if let (Some(old), Some(new)) = (old.get(from..from + WIDTH), new.get_mut(to..to + WIDTH)) {
            new.copy_from_slice(old);
        } else {
            new[to..].iter_mut().zip(&old[from..]).take(WIDTH).for_each(|(new, old)| *new = *old);
        }
    }
}
