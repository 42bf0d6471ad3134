//! Reads and writes of eight scattered rows.

use std::ops::Range;

use bytemuck::cast;
use educe::Educe;
use wide::u32x8;

use crate::buffer;
use crate::math::{Rows, WIDTH};

/// Eight rows to read and write, with one range check for all of them.
///
/// They are stored doubled. x86 scales an index by eight at most, so a 16-byte record would
/// otherwise cost a shift on each access.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lookup {
    /// Always even, which the accesses rely on.
    doubled: Rows,
}

impl Lookup {
    #[inline(always)]
    pub fn new(rows: Rows) -> Self {
        debug_assert!(rows.iter().all(|&row| row < 1 << 31));
        Self { doubled: cast(u32x8::from_array(rows) << 1) }
    }

    #[inline(always)]
    pub fn rows(&self) -> u32x8 {
        u32x8::from_array(self.doubled) >> 1
    }

    #[inline(always)]
    pub fn row(&self, lane: usize) -> u32 {
        self.doubled[lane] / 2
    }

    /// These rows of each column. Panics if one is out of range.
    #[inline(always)]
    pub fn read<T: Copy, const N: usize>(&self, columns: [&[T]; N]) -> [[T; WIDTH]; N] {
        self.assert_below(columns.iter().fold(usize::MAX, |len, column| len.min(column.len())));
        let offsets: [usize; WIDTH] = std::array::from_fn(|lane| self.offset::<T>(lane));
        // SAFETY: each offset is that of a row that was just checked against every column.
        let item = |column: &[T], offset: usize| unsafe { *column.as_ptr().byte_add(offset) };
        std::array::from_fn(|index| std::array::from_fn(|lane| item(columns[index], offsets[lane])))
    }

    /// The first and the second halves of these rows. Read whole, they become a slow `vpgather`.
    #[inline(always)]
    pub fn read_halves<T: Copy>(&self, column: &[[T; 2]]) -> [[T; WIDTH]; 2] {
        let halves = column.as_flattened();
        Self::new(self.doubled).read([halves, &halves[1..]])
    }

    /// Hands `write` each lane, with its row of the column. Panics if one is out of range.
    #[inline(always)]
    pub fn write<T>(&self, column: &mut [T], mut write: impl FnMut(usize, &mut T)) {
        self.assert_below(column.len());
        for lane in 0..WIDTH {
            // SAFETY: as in `read`. The reference ends with the call, so equal rows do not alias.
            write(lane, unsafe { &mut *column.as_mut_ptr().byte_add(self.offset::<T>(lane)) });
        }
    }

    #[inline(always)]
    fn assert_below(&self, len: usize) {
        assert!(u32x8::from_array(self.doubled).simd_lt(u32x8::splat((len as u32).wrapping_mul(2))).all());
    }

    /// A row's distance from the first, in bytes.
    #[inline(always)]
    fn offset<T>(&self, lane: usize) -> usize {
        const { assert!(size_of::<T>().is_multiple_of(2)) };
        // Left alone, the compiler picks the row out of the vector that was checked, which makes a
        // solve pass a fifth slower.
        // SAFETY: a reference is valid to read.
        let doubled = unsafe { std::ptr::read_volatile(&self.doubled[lane]) };
        debug_assert!(doubled.is_multiple_of(2));
        doubled as usize * (size_of::<T>() / 2)
    }
}

/// A list of [`Lookup`]s that is read many times, with one range check for a whole run of them.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Lookups {
    all: Vec<Lookup>,
    /// No row of theirs is this high.
    bound: usize,
}

impl Lookups {
    /// Empties the list, for rows below `bound`.
    pub fn restart(&mut self, bound: usize) {
        self.all.clear();
        self.bound = bound;
    }

    /// Makes room for so many more.
    #[inline(always)]
    pub fn reserve(&mut self, additional: usize) {
        let len = self.all.len() + additional;
        buffer::make_room(&mut self.all, len);
    }

    /// Panics if a row is not below the bound.
    #[inline(always)]
    pub fn push(&mut self, rows: Lookup) {
        rows.assert_below(self.bound);
        self.all.push(rows);
    }

    #[inline(always)]
    pub fn all(&self) -> &[Lookup] {
        &self.all
    }

    /// The rows of a column that each of a `run` names. Panics if the column is shorter than the bound.
    #[inline(always)]
    pub fn read<T: Copy>(&self, run: Range<usize>, column: &[T]) -> impl Iterator<Item = [T; WIDTH]> {
        assert!(self.bound <= column.len());
        self.all[run].iter().map(
            #[inline(always)]
            move |rows| {
                // SAFETY: each row was checked against the bound, and that against the column.
                std::array::from_fn(|lane| unsafe { *column.as_ptr().byte_add(rows.offset::<T>(lane)) })
            },
        )
    }
}

/// Asks for the first `bytes` of an item to be brought into the cache. It need not be in the slice.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize, bytes: usize) {
    prefetch_at(items.as_ptr().wrapping_add(index), bytes);
}

#[inline(always)]
pub(super) fn prefetch_at<T>(address: *const T, bytes: usize) {
    for line in (0..bytes).step_by(64).map(|offset| address.wrapping_byte_add(offset)) {
        cfg_select! {
            target_arch = "x86_64" => {
                // SAFETY: every such processor has the instruction, and it reads nothing.
                unsafe { std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line.cast()) }
            }
            _ => { _ = line }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(rows: Rows) -> Lookups {
        let mut lookups = Lookups::default();
        lookups.restart(4);
        lookups.push(Lookup::new(rows));
        lookups
    }

    #[test]
    fn a_list_reads_what_it_names() {
        let read: Vec<_> = listed([3, 0, 1, 2, 3, 3, 0, 1]).read(0..1, &[5, 6, 7, 8]).collect();
        assert_eq!(read, [[8, 5, 6, 7, 8, 8, 5, 6]]);
    }

    #[test]
    #[should_panic]
    fn a_list_refuses_a_row_past_its_bound() {
        listed([0, 0, 0, 4, 0, 0, 0, 0]);
    }

    #[test]
    #[should_panic]
    fn a_list_refuses_a_column_that_is_too_short() {
        _ = listed([0; 8]).read(0..1, &[5, 6, 7]);
    }
}
