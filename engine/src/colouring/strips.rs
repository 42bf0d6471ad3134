//! The first level of colouring: strips of consecutive rows.

use std::ops::Range;

use crate::tuning::{LARGE_WORLD, LONG_STRIP, SHORT_STRIP, SINGLE_STRIP};

/// Cuts the sorted rows into strips of one length.
///
/// A strip's group holds the constraints that stay within that strip and the next. So the even
/// groups share no body, nor do the odd ones, and a pass is two parallel phases over disjoint
/// slices. Constraints that reach further form the *far* group. The cut depends on the scene alone,
/// never on the number of threads.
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
            ..=SINGLE_STRIP => SINGLE_STRIP,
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

    /// The index of the far group, which follows those of the strips.
    #[inline]
    pub fn far(&self) -> usize {
        self.count()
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
        self.start(strip)..self.start(strip + 1).min(self.rows)
    }

    /// The rows that a group's constraints may touch.
    #[inline]
    pub fn window(&self, group: usize) -> Range<usize> {
        if group == self.far() {
            0..self.rows
        } else {
            self.start(group)..self.start(group + 2).min(self.rows)
        }
    }

    #[inline]
    pub fn group_of(&self, [a, b]: [u32; 2]) -> usize {
        let (low, high) = (self.of(a.min(b)), self.of(a.max(b)));
        if high - low <= 1 { low } else { self.far() }
    }
}
