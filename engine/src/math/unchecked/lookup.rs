//! Reads and writes of eight scattered rows.

use bytemuck::cast;
use wide::u32x8;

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

    #[inline(always)]
    pub fn set(&mut self, lane: usize, row: u32) {
        self.doubled[lane] = row << 1;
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

/// Asks for the first `bytes` of an item to be brought into the cache. It need not be in the slice.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize, bytes: usize) {
    for line in
        (0..bytes).step_by(64).map(|offset| items.as_ptr().wrapping_add(index).wrapping_byte_add(offset))
    {
        cfg_select! {
            target_arch = "x86_64" => {
                // SAFETY: every such processor has the instruction, and it reads nothing.
                unsafe { std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line.cast()) }
            }
            _ => { _ = line }
        }
    }
}
