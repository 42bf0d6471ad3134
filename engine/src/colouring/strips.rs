//! The first level of colouring: strips of consecutive rows.

use std::ops::Range;

use crate::math::{Scratch, WIDTH};
use crate::tuning::{LARGE_WORLD, LONG_STRIP, SHORT_STRIP, SINGLE_STRIP};

/// Half as many far groups can be solved at once.
const MOST_BLOCKS: usize = 16;

/// Cuts the sorted rows into strips of one length.
///
/// A strip's group holds the constraints that stay within that strip and the next. So the even
/// groups share no body, nor do the odd ones, and a pass is two parallel phases over disjoint
/// slices. Constraints that reach further form a *far* group for each pair of blocks of strips.
/// The cut depends on the scene alone, never on the number of threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Strips {
    pub rows: usize,
    /// The length of a strip is two to this power.
    pub shift: u32,
}

impl Strips {
    /// For `rows` bodies, whose neighbours are up to about `span` rows away.
    pub fn new(rows: usize, span: usize) -> Self {
        let length = match rows {
            ..=SINGLE_STRIP => rows.max(WIDTH),
            LARGE_WORLD.. => span.max(LONG_STRIP),
            _ => span.max(SHORT_STRIP),
        };
        Self { rows, shift: length.next_power_of_two().ilog2() }
    }

    #[inline]
    pub fn length(&self) -> usize {
        1 << self.shift
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.rows.div_ceil(self.length())
    }

    /// The length of a block is two to this power.
    #[inline]
    fn block_shift(&self) -> u32 {
        self.shift + self.count().div_ceil(MOST_BLOCKS).max(4).next_power_of_two().ilog2()
    }

    /// With two strips, nothing is far.
    #[inline]
    fn blocks(&self) -> usize {
        if self.count() > 2 { self.rows.div_ceil(1 << self.block_shift()) } else { 0 }
    }

    /// How many groups there are: one for each strip, and then the far ones.
    #[inline]
    pub fn groups(&self) -> usize {
        self.count() + triangle(self.blocks())
    }

    /// The far groups, in runs that share no block, so that each run can be solved at once.
    pub fn far(self) -> impl Iterator<Item = usize> {
        let blocks = self.blocks();
        let pairs =
            (0..blocks).flat_map(move |sum| (0..blocks).map(move |low| (low, (sum + blocks - low) % blocks)));
        pairs.filter(|(low, high)| low <= high).map(move |(low, high)| self.count() + triangle(high) + low)
    }

    /// The groups that may hold a constraint on a row.
    pub fn groups_of(self, row: u32) -> impl Iterator<Item = usize> {
        let (strip, own) = (self.of(row), row as usize >> self.block_shift());
        let far =
            (0..self.blocks()).map(move |other| self.count() + triangle(own.max(other)) + own.min(other));
        (strip.saturating_sub(1)..=strip).chain(far)
    }

    /// Some sorted rows, as a run for each strip that has any.
    pub fn runs(self, rows: &[u32]) -> impl Iterator<Item = (usize, &[u32])> + Clone {
        rows.chunk_by(move |&a, &b| self.of(a) == self.of(b)).map(move |rows| (self.of(rows[0]), rows))
    }

    /// For each group, whether it may hold a constraint on any of these rows.
    pub fn groups_among(self, rows: &[u32]) -> Scratch<bool> {
        let mut groups = Scratch::filled(false, self.groups());
        for (_, rows) in self.runs(rows) {
            self.groups_of(rows[0]).for_each(|group| groups[group] = true);
        }
        groups
    }

    #[inline]
    pub fn of(&self, row: u32) -> usize {
        (row >> self.shift) as usize
    }

    #[inline]
    pub fn start(&self, strip: usize) -> usize {
        strip << self.shift
    }

    #[inline]
    pub fn rows(&self, strip: usize) -> Range<usize> {
        self.start(strip).min(self.rows)..self.start(strip + 1).min(self.rows)
    }

    /// The rows that a group's constraints may touch.
    #[inline]
    pub fn window(&self, group: usize) -> Range<usize> {
        let Some(far) = group.checked_sub(self.count()) else {
            return self.start(group)..self.start(group + 2).min(self.rows);
        };
        let high = ((8 * far + 1).isqrt() - 1) / 2;
        (far - triangle(high)) << self.block_shift()..((high + 1) << self.block_shift()).min(self.rows)
    }

    #[inline]
    pub fn group_of(&self, [a, b]: [u32; 2]) -> usize {
        let (low, high) = (a.min(b), a.max(b));
        if self.of(high) - self.of(low) <= 1 {
            return self.of(low);
        }
        let [low, high] = [low, high].map(|row| row as usize >> self.block_shift());
        self.count() + triangle(high) + low
    }
}

/// How many pairs of so many blocks there are, a block with itself included.
#[inline]
fn triangle(blocks: usize) -> usize {
    blocks * (blocks + 1) / 2
}
