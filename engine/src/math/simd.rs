//! Lets the hottest kernels be written once, and run in the widest registers that the processor has.

use std::marker::PhantomData;
use std::ops::{Add, BitAnd, Div, Mul, Neg, Not, Sub};

use super::{LaneOps, Lanes, Record};

/// Eight scalars in some kind of register. Every kind gives the same bits as [`Lanes`].
pub trait Simd:
    LaneOps
    + From<Lanes>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + BitAnd<Output = Self>
    + Not<Output = Self>
{
    fn splat(value: f32) -> Self;
    fn sqrt(self) -> Self;
    fn simd_gt(self, other: Self) -> Self;
    fn select(self, yes: Self, no: Self) -> Self;
    fn to_bitmask(self) -> u32;
    /// Two records, side by side.
    fn join(low: Record, high: Record) -> Self;
    fn split(self) -> [Record; 2];
    /// Within each half of the lanes: the first two of both in turn, and then the last two.
    fn interleave_halves(self, other: Self) -> [Self; 2];
    /// Transposes the low halves as a 4×4 matrix, and likewise the high ones.
    fn transpose_halves(rows: [Self; 4]) -> [Self; 4];

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    /// The mask of the lanes above zero.
    #[inline(always)]
    fn is_positive(self) -> Self {
        self.simd_gt(Self::zero())
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.to_bitmask() != 0
    }

    #[inline(always)]
    fn all(self) -> bool {
        self.to_bitmask() == 0xff
    }
}

/// Tells a kernel which kind of [`Simd`] to run on.
pub type Level<L> = PhantomData<L>;

/// Runs a kernel with `level` bound to the best [`Level`], with the processor's newer instructions even where
/// the build may not assume them. Only what is inlined into it gains. The variables in brackets
/// are moved in, as those that it changes must be.
macro_rules! with_best_simd {
    ($level:pat_param, [$($moved:ident),*], $kernel:expr) => {
        cfg_select! {
            target_arch = "x86_64" => {
                $crate::math::with_avx_or(
                    ($($moved,)*),
                    #[inline(always)]
                    |$level, ($($moved,)*)| $kernel,
                    #[inline(always)]
                    |$level, ($($moved,)*)| $kernel,
                )
            }
            _ => {
                (|$level: $crate::math::Level<$crate::math::Lanes>| $kernel)(Default::default())
            }
        }
    };
}
pub(crate) use with_best_simd;

impl Simd for Lanes {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn simd_gt(self, other: Self) -> Self {
        self.simd_gt(other)
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        self.select(yes, no)
    }

    #[inline(always)]
    fn to_bitmask(self) -> u32 {
        self.to_bitmask()
    }

    cfg_select! {
        all(target_arch = "x86_64", target_feature = "avx") => {
            #[inline(always)]
            fn join(low: Record, high: Record) -> Self {
                super::unchecked::Avx::join(low, high).into()
            }

            #[inline(always)]
            fn split(self) -> [Record; 2] {
                super::unchecked::Avx::from(self).split()
            }

            #[inline(always)]
            fn interleave_halves(self, other: Self) -> [Self; 2] {
                super::unchecked::Avx::from(self).interleave_halves(other.into()).map(Self::from)
            }

            #[inline(always)]
            fn transpose_halves(rows: [Self; 4]) -> [Self; 4] {
                super::unchecked::Avx::transpose_halves(rows.map(Into::into)).map(Self::from)
            }
        }
        _ => {
            #[inline(always)]
            fn join(low: Record, high: Record) -> Self {
                bytemuck::cast([low, high])
            }

            #[inline(always)]
            fn split(self) -> [Record; 2] {
                bytemuck::cast(self)
            }

            #[inline(always)]
            fn interleave_halves(self, other: Self) -> [Self; 2] {
                let [[a_low, a_high], [b_low, b_high]]: [[wide::f32x4; 2]; 2] = bytemuck::cast([self, other]);
                let first = [a_low.interleave_low(b_low), a_high.interleave_low(b_high)];
                bytemuck::cast([first, [a_low.interleave_high(b_low), a_high.interleave_high(b_high)]])
            }

            #[inline(always)]
            fn transpose_halves(rows: [Self; 4]) -> [Self; 4] {
                let halves: [[wide::f32x4; 2]; 4] = bytemuck::cast(rows);
                let low = wide::f32x4::transpose(halves.map(|row| row[0]));
                let high = wide::f32x4::transpose(halves.map(|row| row[1]));
                std::array::from_fn(|index| bytemuck::cast([low[index], high[index]]))
            }
        }
    }
}
