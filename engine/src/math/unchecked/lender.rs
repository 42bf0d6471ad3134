//! Lends pieces of some slices to whichever thread asks, and never one piece to two.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::lookup::prefetch_at;
use crate::math::{Scratch, ToScratch};

/// `N` columns, cut into pieces of one length. Unlike with a lock for each, neighbouring pieces
/// can be borrowed as one slice.
pub struct Lender<'a, T, const N: usize> {
    columns: [*mut T; N],
    len: usize,
    piece: usize,
    is_lent: Scratch<AtomicBool>,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: as for a `Mutex`: each value is reached by one thread at a time.
unsafe impl<T: Send, const N: usize> Sync for Lender<'_, T, N> {}

impl<'a, T, const N: usize> Lender<'a, T, N> {
    pub fn new(columns: [&'a mut [T]; N], piece: usize) -> Self {
        let len = columns.iter().map(|column| column.len()).min().unwrap_or(0);
        let is_lent = (0..len.div_ceil(piece)).map(|_| AtomicBool::new(false)).scratch();
        Self { columns: columns.map(<[T]>::as_mut_ptr), len, piece, is_lent, borrow: PhantomData }
    }

    /// Asks for a piece to be brought into the cache. A loan waits for the writes before it, so their misses would not overlap.
    #[inline(always)]
    pub fn prefetch(&self, piece: usize) {
        for column in self.columns {
            prefetch_at(column.wrapping_add(piece * self.piece), self.piece * size_of::<T>() + 63);
        }
    }

    /// Hands `borrower` these pieces of each column. Panics if one is out on loan, or is not there.
    #[inline(always)]
    pub fn lend(&self, pieces: Range<usize>, borrower: impl FnOnce([&mut [T]; N])) {
        let flags = &self.is_lent[pieces.clone()];
        assert!(flags.iter().all(|flag| !flag.swap(true, Acquire)), "a piece is lent twice");
        let [start, end] = [pieces.start, pieces.end].map(|piece| self.len.min(piece * self.piece));
        // SAFETY: the rows lie within every column, and the flags make this their only borrow.
        borrower(
            self.columns
                .map(|column| unsafe { std::slice::from_raw_parts_mut(column.add(start), end - start) }),
        );
        flags.iter().for_each(|flag| flag.store(false, Release));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "lent twice"]
    fn loans_cannot_overlap() {
        let mut values = [0; 10];
        let lender = Lender::new([&mut values], 4);
        lender.lend(0..2, |_| lender.lend(1..3, |_| ()));
    }

    #[test]
    fn the_last_piece_is_short() {
        let mut values = [0; 10];
        let lender = Lender::new([&mut values], 4);
        lender
            .lend(1..3, |[rest]| lender.lend(0..1, |[first]| assert_eq!((first.len(), rest.len()), (4, 6))));
    }
}
