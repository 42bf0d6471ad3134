//! A union-find forest, which says what is connected.

use super::{Scratch, ToScratch};

pub struct Forest {
    parents: Scratch<u32>,
}

impl Forest {
    /// Each of `rows` rows on its own.
    pub fn new(rows: usize) -> Self {
        Self { parents: (0..rows as u32).scratch() }
    }

    /// The lowest row of the set that `row` is in.
    #[inline]
    pub fn root(&mut self, row: u32) -> usize {
        let mut row = row as usize;
        while self.parents[row] as usize != row {
            self.parents[row] = self.parents[self.parents[row] as usize];
            row = self.parents[row] as usize;
        }
        row
    }

    /// The set of each row, numbered in the order of their lowest rows, and how many numbers there are.
    /// The rows that are `left_out` are each on their own, and share the number zero.
    pub fn numbered(mut self, left_out: &[bool]) -> (Scratch<u32>, usize) {
        let mut count = 1;
        for (row, &is_left_out) in left_out.iter().enumerate() {
            // A parent is a lower row, so it has its number already.
            let parent = self.parents[row] as usize;
            let is_new = parent == row && !is_left_out;
            self.parents[row] = if parent == row { count * u32::from(is_new) } else { self.parents[parent] };
            count += u32::from(is_new);
        }
        (self.parents, count as usize)
    }

    #[inline]
    pub fn unite(&mut self, [a, b]: [u32; 2]) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }
}
