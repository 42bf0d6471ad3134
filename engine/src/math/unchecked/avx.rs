//! Eight lanes in one AVX register, chosen when the program runs.
//!
//! `wide` fixes its width at compile time, and a build with no target flags gets two SSE registers.
//! That makes the kernels half as slow again, so they run on [`Avx`] where the processor has it.

use std::arch::is_x86_feature_detected as has;
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use bytemuck::cast;

use crate::math::{LaneOps, Lanes, Level, Record, Simd, Vector};

/// Its methods need a processor with AVX. Unless the whole build assumes that, nothing outside `unchecked` can name
/// it, so a kernel learns of it only from a [`Level`].
#[derive(Clone, Copy)]
pub struct Avx(pub(super) __m256);

/// Runs `wide` if the processor has AVX2 and the build does not assume it, and `plain` otherwise.
#[inline(always)]
pub fn with_avx_or<State, Output>(
    state: State,
    wide: impl FnOnce(Level<Avx>, State) -> Output,
    plain: impl FnOnce(Level<Lanes>, State) -> Output,
) -> Output {
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn enabled<Output>(kernel: impl FnOnce() -> Output) -> Output {
        kernel()
    }
    if !cfg!(target_feature = "avx2") && has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
        // SAFETY: the processor has each feature that is enabled.
        unsafe {
            enabled(
                #[inline(always)]
                || wide(Level::assumed(), state),
            )
        }
    } else {
        plain(Level::PLAIN, state)
    }
}

/// Calls AVX intrinsics that touch no memory.
macro_rules! avx {
    ($calls:expr) => {
        // SAFETY: see `Avx`.
        unsafe { $calls }
    };
}

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for Avx {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}
operators!(Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps);
operators!(Div div _mm256_div_ps, BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps);
derived_operators!(Avx);

impl Neg for Avx {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(avx!(_mm256_xor_ps(self.0, _mm256_set1_ps(-0.0))))
    }
}

impl Not for Avx {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(avx!(_mm256_xor_ps(self.0, cast([u32::MAX; 8]))))
    }
}

impl From<Lanes> for Avx {
    #[inline(always)]
    fn from(lanes: Lanes) -> Self {
        Self(cast(lanes))
    }
}

impl From<Avx> for Lanes {
    #[inline(always)]
    fn from(lanes: Avx) -> Self {
        cast(lanes.0)
    }
}

impl LaneOps for Avx {
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self(avx!(_mm256_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self(avx!(_mm256_max_ps(self.0, other.0)))
    }
}

impl Simd for Avx {
    #[inline(always)]
    fn join(low: Record, high: Record) -> Self {
        Self(avx!(_mm256_set_m128(cast(high), cast(low))))
    }

    #[inline(always)]
    fn split(self) -> [Record; 2] {
        cast(avx!(halves(self.0)))
    }
}

impl Vector for Avx {
    type Eight = Self;
    const EIGHTS: usize = 1;

    #[inline(always)]
    fn of_eights(eight: impl Fn(usize) -> Self) -> Self {
        eight(0)
    }

    #[inline(always)]
    fn eight(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn round_down(self) -> Self {
        Self(avx!(_mm256_floor_ps(self.0)))
    }

    #[inline(always)]
    fn simd_gt(self, other: Self) -> Self {
        Self(avx!(_mm256_cmp_ps::<_CMP_GT_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn simd_ge(self, other: Self) -> Self {
        Self(avx!(_mm256_cmp_ps::<_CMP_GE_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(avx!(_mm256_blendv_ps(no.0, yes.0, self.0)))
    }

    #[inline(always)]
    fn to_bitmask(self) -> u32 {
        avx!(_mm256_movemask_ps(self.0)) as u32
    }

    #[inline(always)]
    fn interleave_fours(self, other: Self) -> [Self; 2] {
        avx!([Self(_mm256_unpacklo_ps(self.0, other.0)), Self(_mm256_unpackhi_ps(self.0, other.0))])
    }

    /// Both halves at once, in half the shuffles that SSE takes.
    #[inline(always)]
    fn transpose_fours([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let ([ab_low, ab_high], [cd_low, cd_high]) = (a.interleave_fours(b), c.interleave_fours(d));
        avx!([
            Self(_mm256_shuffle_ps::<0x44>(ab_low.0, cd_low.0)),
            Self(_mm256_shuffle_ps::<0xEE>(ab_low.0, cd_low.0)),
            Self(_mm256_shuffle_ps::<0x44>(ab_high.0, cd_high.0)),
            Self(_mm256_shuffle_ps::<0xEE>(ab_high.0, cd_high.0)),
        ])
    }
}

#[target_feature(enable = "avx")]
#[inline]
fn halves(mut both: __m256) -> [__m128; 2] {
    // SAFETY: the assembly is empty. It keeps the compiler from splitting the register before the
    // shuffles that led to it, and doing each of those twice.
    unsafe {
        std::arch::asm!("/* {0} */", inout(ymm_reg) both, options(pure, nomem, nostack, preserves_flags))
    };
    [_mm256_castps256_ps128(both), _mm256_extractf128_ps::<1>(both)]
}
