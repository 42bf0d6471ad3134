//! Lets the hottest kernels be written once, and run in the widest registers that the processor has.

use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, Neg, Not, Sub, SubAssign};

use super::{LaneOps, Lanes, Record, WIDTH};

/// One or two sets of [`Lanes`] in some kind of register. Every kind gives the same bits.
pub trait Vector:
    LaneOps
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Mul<f32, Output = Self>
    + AddAssign
    + SubAssign
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
{
    /// The register for one set.
    type Eight: Simd;
    /// How many sets it holds.
    const EIGHTS: usize;
    const LANES: usize = WIDTH * Self::EIGHTS;

    fn of_eights(eight: impl Fn(usize) -> Self::Eight) -> Self;
    fn eight(self, index: usize) -> Self::Eight;
    fn splat(value: f32) -> Self;
    fn sqrt(self) -> Self;
    fn simd_gt(self, other: Self) -> Self;
    fn simd_ge(self, other: Self) -> Self;
    fn select(self, yes: Self, no: Self) -> Self;
    fn to_bitmask(self) -> u32;
    /// Within each four lanes: the first two of both in turn, and then the last two.
    fn interleave_fours(self, other: Self) -> [Self; 2];
    /// Transposes the first four lanes as a 4×4 matrix, and likewise each further four.
    fn transpose_fours(rows: [Self; 4]) -> [Self; 4];

    #[inline(always)]
    fn of_lanes(lanes: impl Fn(usize) -> Lanes) -> Self {
        Self::of_eights(
            #[inline(always)]
            |index| lanes(index).into(),
        )
    }

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    #[inline(always)]
    fn one() -> Self {
        Self::splat(1.0)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self & Self::splat(f32::from_bits(u32::MAX >> 1))
    }

    /// The floor. SSE2 has no instruction for it, and `wide` would call the library for each lane.
    #[inline(always)]
    fn round_down(self) -> Self {
        // From here on every number is whole, so a sum with it is rounded to one.
        let whole = Self::splat(8_388_608.0);
        let sign = self & Self::splat(-0.0);
        let nearest = (self + (whole | sign)) - (whole | sign);
        self.abs().simd_lt(whole).select((nearest - (nearest.simd_gt(self) & Self::one())) | sign, self)
    }

    #[inline(always)]
    fn simd_lt(self, other: Self) -> Self {
        other.simd_gt(self)
    }

    #[inline(always)]
    fn simd_le(self, other: Self) -> Self {
        other.simd_ge(self)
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
        self.to_bitmask() == (1 << Self::LANES) - 1
    }
}

/// The lanes of the widest [`Vector`].
pub const MOST_LANES: usize = 2 * WIDTH;

/// A [`Vector`] of eight.
pub trait Simd: Vector<Eight = Self> + From<Lanes> + Into<Lanes> {
    /// Two records, side by side.
    fn join(low: Record, high: Record) -> Self;
    fn split(self) -> [Record; 2];
}

/// Runs a kernel with `level` bound to the best [`Level`](super::Level), with the processor's newer instructions even where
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
                (|$level: $crate::math::Level<$crate::math::Lanes>| $kernel)($crate::math::Level::PLAIN)
            }
        }
    };
}
pub(crate) use with_best_simd;

/// As [`with_best_simd`], for a kernel that can also take two sets of lanes at once.
macro_rules! with_widest_simd {
    ($level:pat_param, [$($moved:ident),*], $kernel:expr) => {
        cfg_select! {
            target_arch = "x86_64" => {
                $crate::math::with_avx512_or(
                    ($($moved,)*),
                    #[inline(always)]
                    |$level, ($($moved,)*)| $kernel,
                    #[inline(always)]
                    |($($moved,)*)| $crate::math::with_best_simd!($level, [$($moved),*], $kernel),
                )
            }
            _ => { $crate::math::with_best_simd!($level, [$($moved),*], $kernel) }
        }
    };
}
pub(crate) use with_widest_simd;

impl Vector for Lanes {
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
    fn simd_ge(self, other: Self) -> Self {
        self.simd_ge(other)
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
            fn interleave_fours(self, other: Self) -> [Self; 2] {
                super::unchecked::Avx::from(self).interleave_fours(other.into()).map(Self::from)
            }

            #[inline(always)]
            fn transpose_fours(rows: [Self; 4]) -> [Self; 4] {
                super::unchecked::Avx::transpose_fours(rows.map(Into::into)).map(Self::from)
            }
        }
        _ => {
            #[inline(always)]
            fn interleave_fours(self, other: Self) -> [Self; 2] {
                let [[a_low, a_high], [b_low, b_high]]: [[wide::f32x4; 2]; 2] = bytemuck::cast([self, other]);
                let first = [a_low.interleave_low(b_low), a_high.interleave_low(b_high)];
                bytemuck::cast([first, [a_low.interleave_high(b_low), a_high.interleave_high(b_high)]])
            }

            #[inline(always)]
            fn transpose_fours(rows: [Self; 4]) -> [Self; 4] {
                let halves: [[wide::f32x4; 2]; 4] = bytemuck::cast(rows);
                let low = wide::f32x4::transpose(halves.map(|row| row[0]));
                let high = wide::f32x4::transpose(halves.map(|row| row[1]));
                std::array::from_fn(|index| bytemuck::cast([low[index], high[index]]))
            }
        }
    }
}

impl Simd for Lanes {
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
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Level, lanes_of};

    /// The bits of each operation, on the last set of lanes. The others hold `b` and `a`.
    #[inline(always)]
    fn every_operation<L: Vector>(_: Level<L>, a: Lanes, b: Lanes) -> Vec<[u32; 8]> {
        let last = |own, other| L::of_lanes(|index| if index + 1 == L::EIGHTS { own } else { other });
        let (a, b) = (last(a, b), last(b, a));
        let (mask, bits) = (a.simd_gt(b), a.simd_gt(b).to_bitmask() >> (WIDTH * (L::EIGHTS - 1)));
        let sums =
            [a + b, a - b, a * b, a / b, a.sqrt(), a.lesser(b), a.greater(b), mask.select(a, b), !mask & a];
        let masks = [a.simd_ge(b), a.simd_lt(b), a.simd_le(b), mask | a, a.abs(), a * 0.3, a.round_down()];
        let moves =
            L::transpose_fours([a, b, -a, L::splat(bits as f32)]).into_iter().chain(a.interleave_fours(b));
        let bits = |lanes: L| {
            let [low, high] = lanes.eight(L::EIGHTS - 1).split();
            let lanes: Lanes = L::Eight::join(low, high).into();
            lanes.to_array().map(|it| if it.is_nan() { u32::MAX } else { it.to_bits() })
        };
        sums.into_iter().chain(masks).chain(moves).map(bits).collect()
    }

    #[test]
    fn rounding_down_gives_the_floor() {
        for value in [0.0, 1e-40, 0.3, 0.5, 1.0, 2.5, 8_388_607.5, 8_388_609.0, 3e38, f32::INFINITY] {
            for value in [value, -value] {
                assert_eq!(Lanes::splat(value).round_down().as_array()[0].to_bits(), value.floor().to_bits());
            }
        }
    }

    #[test]
    fn every_register_gives_the_bits_of_plain_lanes() {
        let values = [0.0, -0.0, 1.5, -2.25, 1e-40, f32::INFINITY, f32::NAN, 3e38];
        for turn in 0..8 {
            let (a, b) = (Lanes::from_array(values), lanes_of(|lane| values[(lane + turn) % 8]));
            let plain = every_operation(Level::PLAIN, a, b);
            assert_eq!(with_best_simd!(level, [], every_operation(level, a, b)), plain);
            assert_eq!(with_widest_simd!(level, [], every_operation(level, a, b)), plain);
        }
    }
}
