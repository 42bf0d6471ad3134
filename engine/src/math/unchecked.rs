//! The engine's only `unsafe`: addressing eight scattered rows, and the shuffles that transpose them.

use bytemuck::cast;
use wide::u32x8;

use super::{Lanes, Record, Rows, WIDTH};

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

/// Runs a kernel with the processor's newer instructions, even where the build may not assume them.
/// Only what is inlined into it gains.
#[inline(always)]
pub fn tuned<Output>(kernel: impl FnOnce() -> Output) -> Output {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
    {
        use std::arch::is_x86_feature_detected as has;

        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn newer<Output>(kernel: impl FnOnce() -> Output) -> Output {
            kernel()
        }
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
            // SAFETY: the processor has each feature that `newer` enables.
            return unsafe { newer(kernel) };
        }
    }
    kernel()
}

#[cfg(all(target_arch = "x86_64", target_feature = "avx"))]
pub(super) use avx::{interleave_halves, join, split, transpose_halves};
#[cfg(not(all(target_arch = "x86_64", target_feature = "avx")))]
pub(super) use portable::{interleave_halves, join, split, transpose_halves};

/// AVX transposes both halves of a register at once, in half the shuffles.
#[cfg(all(target_arch = "x86_64", target_feature = "avx"))]
mod avx {
    use std::arch::x86_64::*;

    use super::{Lanes, Record, cast};

    #[inline(always)]
    pub fn join(low: Record, high: Record) -> Lanes {
        // SAFETY: this module is compiled only with AVX, and the call touches no memory.
        cast(unsafe { _mm256_set_m128(cast(high), cast(low)) })
    }

    #[inline(always)]
    pub fn split(both: Lanes) -> [Record; 2] {
        let mut both: __m256 = cast(both);
        // SAFETY: as in `join`, and the assembly is empty. It keeps the compiler from splitting the
        // register before the shuffles that led to it, and doing each of those twice.
        unsafe {
            std::arch::asm!("/* {0} */", inout(ymm_reg) both, options(pure, nomem, nostack, preserves_flags));
            [cast(_mm256_castps256_ps128(both)), cast(_mm256_extractf128_ps::<1>(both))]
        }
    }

    #[inline(always)]
    pub fn interleave_halves(a: Lanes, b: Lanes) -> [Lanes; 2] {
        // SAFETY: as in `join`.
        cast(unsafe { [_mm256_unpacklo_ps(cast(a), cast(b)), _mm256_unpackhi_ps(cast(a), cast(b))] })
    }

    #[inline(always)]
    pub fn transpose_halves(rows: [Lanes; 4]) -> [Lanes; 4] {
        let [a, b, c, d]: [__m256; 4] = cast(rows);
        // SAFETY: as in `join`.
        cast(unsafe {
            let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
            [
                _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
                _mm256_shuffle_ps::<0xEE>(ab_low, cd_low),
                _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
                _mm256_shuffle_ps::<0xEE>(ab_high, cd_high),
            ]
        })
    }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "avx")))]
mod portable {
    use wide::f32x4;

    use super::{Lanes, Record, cast};

    #[inline(always)]
    pub fn join(low: Record, high: Record) -> Lanes {
        cast([low, high])
    }

    #[inline(always)]
    pub fn split(both: Lanes) -> [Record; 2] {
        cast(both)
    }

    #[inline(always)]
    pub fn interleave_halves(a: Lanes, b: Lanes) -> [Lanes; 2] {
        let [[a_low, a_high], [b_low, b_high]]: [[f32x4; 2]; 2] = cast([a, b]);
        cast([
            a_low.interleave_low(b_low),
            a_high.interleave_low(b_high),
            a_low.interleave_high(b_low),
            a_high.interleave_high(b_high),
        ])
    }

    #[inline(always)]
    pub fn transpose_halves(rows: [Lanes; 4]) -> [Lanes; 4] {
        let halves: [[f32x4; 2]; 4] = cast(rows);
        let low = f32x4::transpose(halves.map(|row| row[0]));
        let high = f32x4::transpose(halves.map(|row| row[1]));
        std::array::from_fn(|i| cast([low[i], high[i]]))
    }
}
