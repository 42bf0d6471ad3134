//! Lists of neighbours, for fluid and for pair forces.
//!
//! Each point lists all of its neighbours, so a pass writes to its own points only, needs no colours, and can be
//! asymmetric. The lists of a *block* of eight points lie side by side, so that each lane sums for one of them.
//! A [search] finds them among points that are sorted by the cells of a grid.

mod search;

use std::cell::RefCell;
use std::ops::Range;

use bytemuck::cast;
use educe::Educe;
use wide::u32x8;

pub use search::{PIECE, Probe, Search};

use crate::math::{LANES_OF_MASK, Lanes, Lookup, Lookups, Rows, WIDTH};

/// The lists of some consecutive blocks.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Lists {
    /// One neighbour for each point of a block.
    pub slots: Lookups,
    /// For each block, where its slots end, and whether any reaches across a seam.
    blocks: Vec<(u32, bool)>,
}

/// The lists of one block.
pub struct List<'a> {
    /// Its slots, and where they are among all.
    pub others: &'a [Lookup],
    pub run: Range<usize>,
    pub crosses_seam: bool,
}

impl Lists {
    /// Empties them, for neighbours below `bound`.
    pub fn restart(&mut self, bound: usize) {
        self.slots.restart(bound);
        self.blocks.clear();
    }

    /// Adds a block, with at least so many slots. A point with no neighbour left has its `filler`.
    /// `name` turns eight indices of the search into what is stored.
    #[inline(always)]
    pub fn push(&mut self, found: &mut Found, least: usize, filler: Rows, name: impl Fn(Rows) -> Rows) {
        let lens: Rows = found.lanes.each_ref().map(|lane| lane.len as u32);
        let longest = least.max(lens.into_iter().fold(0, u32::max) as usize);
        found.lanes.iter_mut().for_each(|lane| lane.make_room(longest));
        self.slots.reserve(longest);
        for first in (0..longest).step_by(WIDTH) {
            let mut eights = [Lanes::ZERO; WIDTH];
            for (eight, lane) in eights.iter_mut().zip(&found.lanes) {
                *eight = cast::<Rows, _>(lane.indices[first..][..WIDTH].as_chunks().0[0]);
            }
            for (slot, indices) in (first..longest).zip(Lanes::transpose(eights)) {
                let is_live = u32x8::splat(slot as u32).simd_lt(u32x8::from(lens));
                self.slots
                    .push(Lookup::new(name(is_live.select(cast(indices), u32x8::from(filler)).to_array())));
            }
        }
        self.blocks.push((self.slots.all().len() as u32, found.crosses_seam));
    }

    /// Those of each block.
    #[inline(always)]
    pub fn lists(&self) -> impl Iterator<Item = List<'_>> {
        let mut start = 0;
        self.blocks.iter().map(move |&(end, crosses_seam)| {
            let run = std::mem::replace(&mut start, end as usize)..end as usize;
            List { others: &self.slots.all()[run.clone()], run, crosses_seam }
        })
    }

    /// How many neighbours they have room for.
    pub fn entries(&self) -> usize {
        self.slots.all().len() * WIDTH
    }
}

/// The neighbours of a block, before they are put side by side.
#[derive(Default)]
pub struct Found {
    pub lanes: [Lane; WIDTH],
    pub crosses_seam: bool,
}

impl Found {
    /// Lends this thread's.
    pub fn lend<Output>(work: impl FnOnce(&mut Self) -> Output) -> Output {
        thread_local!(static FOUND: RefCell<Found> = RefCell::default());
        FOUND.with_borrow_mut(work)
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.lanes.iter_mut().for_each(|lane| lane.len = 0);
        self.crosses_seam = false;
    }
}

/// The neighbours of one point. Its buffer has room to spare, so that eight are written with no branch.
#[derive(Default)]
pub struct Lane {
    indices: Vec<u32>,
    pub len: usize,
}

/// [`LANES_OF_MASK`] in whole lanes, which need no widening.
static OFFSETS: [Rows; 256] = {
    let (mut table, mut entry) = ([[0; WIDTH]; 256], 0);
    while entry < 256 * WIDTH {
        table[entry / WIDTH][entry % WIDTH] = LANES_OF_MASK[entry / WIDTH][entry % WIDTH] as u32;
        entry += 1;
    }
    table
};

impl Lane {
    /// Makes the buffer at least so long, and eight more.
    #[inline(always)]
    fn make_room(&mut self, len: usize) {
        if self.indices.len() < len + WIDTH {
            self.indices.resize(2 * (len + WIDTH), 0);
        }
    }

    /// Adds the indices from `start` that have a bit in `near`, which has so many `BITS`.
    #[inline(always)]
    pub fn append<const BITS: usize>(&mut self, start: u32, near: u32) {
        self.make_room(self.len + BITS);
        let (room, mut count) = (&mut self.indices[self.len..self.len + BITS], 0);
        for first in (0..BITS as u32).step_by(WIDTH) {
            let near = (near >> first) as u8;
            let found = u32x8::from_array(OFFSETS[usize::from(near)]) + u32x8::splat(start + first);
            room[count..count + WIDTH].copy_from_slice(found.as_array());
            count += near.count_ones() as usize;
        }
        self.len += count;
    }

    pub fn retain(&mut self, mut keep: impl FnMut(u32) -> bool) {
        for index in 0..std::mem::take(&mut self.len) {
            self.indices[self.len] = self.indices[index];
            self.len += usize::from(keep(self.indices[index]));
        }
    }

    /// Sorts them, and leaves each once.
    pub fn dedup(&mut self) {
        let mut last = None;
        self.indices[..self.len].sort_unstable();
        self.retain(|index| last.replace(index) != Some(index));
    }
}
