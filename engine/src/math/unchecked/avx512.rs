//! Two sets of eight lanes in one AVX-512 register, chosen when the program runs.
//!
//! The kernels wait on their chains of operations. With two batches in each, they wait half as often.

use std::arch::is_x86_feature_detected as has;
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};
use std::sync::LazyLock;

use super::avx::Avx;
use crate::math::{LaneOps, Level, Vector};

/// Its methods need a processor with AVX-512. Nothing outside this file can name it, so a kernel learns of it
/// only from a [`Level`].
#[derive(Clone, Copy)]
pub struct Avx512(__m512);

/// VBMI2 is not used. It leaves out Skylake, which slows its clock for these registers.
static IS_PRESENT: LazyLock<bool> = LazyLock::new(|| {
    let is_wide = has!("avx512f") && has!("avx512dq") && has!("avx512vl") && has!("avx512vbmi2");
    is_wide && has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt")
});

/// Runs `wide` if the processor has AVX-512, and `narrow` otherwise.
#[inline(always)]
pub fn with_avx512_or<State, Output>(
    state: State,
    wide: impl FnOnce(Level<Avx512>, State) -> Output,
    narrow: impl FnOnce(State) -> Output,
) -> Output {
    #[target_feature(enable = "avx512f,avx512dq,avx512vl,avx2,bmi1,bmi2,popcnt")]
    fn enabled<Output>(kernel: impl FnOnce() -> Output) -> Output {
        kernel()
    }
    if *IS_PRESENT {
        // SAFETY: the processor has each feature that is enabled.
        unsafe {
            enabled(
                #[inline(always)]
                || wide(Level::assumed(), state),
            )
        }
    } else {
        narrow(state)
    }
}

/// Calls AVX-512 intrinsics that touch no memory.
macro_rules! avx512 {
    ($calls:expr) => {
        // SAFETY: see `Avx512`.
        unsafe { $calls }
    };
}

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for Avx512 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx512!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}
operators!(Add add _mm512_add_ps, Sub sub _mm512_sub_ps, Mul mul _mm512_mul_ps);
operators!(Div div _mm512_div_ps, BitAnd bitand _mm512_and_ps, BitOr bitor _mm512_or_ps);
derived_operators!(Avx512);

impl Neg for Avx512 {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(avx512!(_mm512_xor_ps(self.0, _mm512_set1_ps(-0.0))))
    }
}

impl Not for Avx512 {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(avx512!(_mm512_xor_ps(self.0, _mm512_castsi512_ps(_mm512_set1_epi32(-1)))))
    }
}

impl Avx512 {
    #[inline(always)]
    fn compare<const RELATION: i32>(self, other: Self) -> Self {
        let mask = avx512!(_mm512_cmp_ps_mask::<RELATION>(self.0, other.0));
        Self(avx512!(_mm512_castsi512_ps(_mm512_movm_epi32(mask))))
    }
}

impl LaneOps for Avx512 {
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self(avx512!(_mm512_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self(avx512!(_mm512_max_ps(self.0, other.0)))
    }
}

impl Vector for Avx512 {
    type Eight = Avx;
    const EIGHTS: usize = 2;

    #[inline(always)]
    fn of_eights(eight: impl Fn(usize) -> Avx) -> Self {
        let (low, high) = (eight(0).0, eight(1).0);
        Self(avx512!(_mm512_insertf32x8::<1>(_mm512_zextps256_ps512(low), high)))
    }

    #[inline(always)]
    fn eight(self, index: usize) -> Avx {
        Avx(avx512!(if index == 0 {
            _mm512_castps512_ps256(self.0)
        } else {
            _mm512_extractf32x8_ps::<1>(self.0)
        }))
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx512!(_mm512_set1_ps(value)))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx512!(_mm512_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn simd_gt(self, other: Self) -> Self {
        self.compare::<_CMP_GT_OQ>(other)
    }

    #[inline(always)]
    fn simd_ge(self, other: Self) -> Self {
        self.compare::<_CMP_GE_OQ>(other)
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        let mask = self.to_bitmask() as u16;
        Self(avx512!(_mm512_mask_blend_ps(mask, no.0, yes.0)))
    }

    #[inline(always)]
    fn to_bitmask(self) -> u32 {
        avx512!(_mm512_movepi32_mask(_mm512_castps_si512(self.0))).into()
    }

    #[inline(always)]
    fn interleave_fours(self, other: Self) -> [Self; 2] {
        avx512!([
            Self(whole(_mm512_unpacklo_ps(self.0, other.0))),
            Self(whole(_mm512_unpackhi_ps(self.0, other.0)))
        ])
    }

    #[inline(always)]
    fn transpose_fours([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let ([ab_low, ab_high], [cd_low, cd_high]) = (a.interleave_fours(b), c.interleave_fours(d));
        avx512!([
            Self(whole(_mm512_shuffle_ps::<0x44>(ab_low.0, cd_low.0))),
            Self(whole(_mm512_shuffle_ps::<0xEE>(ab_low.0, cd_low.0))),
            Self(whole(_mm512_shuffle_ps::<0x44>(ab_high.0, cd_high.0))),
            Self(whole(_mm512_shuffle_ps::<0xEE>(ab_high.0, cd_high.0))),
        ])
    }
}

#[target_feature(enable = "avx512f")]
#[inline]
fn whole(mut register: __m512) -> __m512 {
    // SAFETY: the assembly is empty. It keeps the compiler from doing a shuffle in halves or quarters.
    unsafe {
        std::arch::asm!("/* {0} */", inout(zmm_reg) register, options(pure, nomem, nostack, preserves_flags))
    };
    register
}
