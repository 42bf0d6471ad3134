//! Rearranges columns into a new order of rows.
//!
//! Few bodies overtake each other in a step, so the new order is mostly short runs of the old one.
//! The runs are found once, and each is then one wide copy in every column.

use bytemuck::Pod;
use rayon::prelude::*;

use super::{BodyId, Column};
use crate::math::{LANES_OF_MASK, WIDTH, with_best_simd};
use crate::parallel;
use crate::tuning::CHUNK;

/// Up to eight rows that stay consecutive: the old row of the first, and its new place in its chunk.
type Run = [u32; 2];

/// The plan for one order, and the buffers that columns pass through.
#[derive(Clone, Debug, Default)]
pub struct Shuffler {
    plan: Plan,
    /// A buffer can only be swapped for one of its size and alignment. Most targets need two of these.
    words: Vec<u32>,
    handles: Vec<BodyId>,
    word_pairs: Vec<[u32; 2]>,
}

#[derive(Clone, Debug, Default)]
struct Plan {
    rows: usize,
    /// The runs of each chunk of new rows.
    chunks: Vec<Vec<Run>>,
}

impl Shuffler {
    /// Prepares to make row `i` the one that was `order[i]`.
    pub fn plan(&mut self, order: &[u32]) {
        self.plan.rows = order.len();
        self.plan.chunks.resize_with(order.len().div_ceil(CHUNK), Vec::new);
        parallel::each((&mut self.plan.chunks, order.par_chunks(CHUNK)), |(runs, order)| {
            with_best_simd!(_, [runs], find_runs(order, runs))
        });
    }

    /// Rearranges a column of 4-byte or 8-byte values.
    pub fn dense<T: Pod + Send + Sync>(&mut self, column: &mut Vec<T>) {
        match (size_of::<T>(), align_of::<T>()) {
            (4, _) => self.plan.apply_as_bits(column, &mut self.words),
            (_, 8) => self.plan.apply_as_bits(column, &mut self.handles),
            _ => self.plan.apply_as_bits(column, &mut self.word_pairs),
        }
    }

    pub fn shared<T: Copy + PartialEq + Send + Sync>(&self, column: &mut Column<T>) {
        if let Some((each, spare)) = column.with_spare() {
            self.plan.apply(each, spare);
        }
    }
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
    runs.shrink_to(2 * count);
    runs.extend(places[..count].iter().copied().chain(rest).map(|place| [order[place as usize], place]));
}

impl Plan {
    fn apply_as_bits<T: Pod, Bits: Pod + Send + Sync>(&self, column: &mut Vec<T>, spare: &mut Vec<Bits>) {
        let mut bits = bytemuck::cast_vec(std::mem::take(column));
        self.apply(&mut bits, spare);
        *column = bytemuck::cast_vec(bits);
    }

    fn apply<T: Copy + Send + Sync>(&self, column: &mut Vec<T>, spare: &mut Vec<T>) {
        let Some(&filler) = column.first() else { return };
        spare.resize(self.rows, filler);
        parallel::each((spare.par_chunks_mut(CHUNK), &self.chunks), |(new, runs)| {
            with_best_simd!(_, [new], copy_runs(column, new, runs))
        });
        if self.rows == column.len() {
            std::mem::swap(column, spare);
        } else {
            column[..self.rows].copy_from_slice(spare);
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
