//! Eight numbers at a time. There are eight logical lanes on every target, so results agree.

use super::{Lookup, Vector, with_best_simd};

/// The number of lanes.
pub const WIDTH: usize = 8;

/// Eight scalars, or the mask that comparing them gives.
pub type Lanes = wide::f32x8;

/// The row that each lane stands for.
pub type Rows = [u32; WIDTH];

/// Operations that `wide` has only in forms that differ between targets.
pub trait LaneOps: Copy {
    /// The smaller of the two, or `other` where either is NaN.
    fn lesser(self, other: Self) -> Self;
    /// The larger of the two, or `other` where either is NaN.
    fn greater(self, other: Self) -> Self;
    /// Clamped to a range. NaN becomes `low`.
    #[inline(always)]
    fn within(self, low: Self, high: Self) -> Self {
        self.greater(low).lesser(high)
    }
    /// The largest lane.
    #[inline(always)]
    fn largest(self) -> f32
    where
        Self: Into<Lanes>,
    {
        let [low, high]: [wide::f32x4; 2] = bytemuck::cast(self.into());
        let [a, b, c, d, ..] = self.into().greater(bytemuck::cast([high, low])).to_array();
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        greater(greater(a, c), greater(b, d))
    }
    /// One over each lane, and zero for lanes that are not positive.
    #[inline(always)]
    fn inverse_or_zero(self) -> Self
    where
        Self: Vector,
    {
        self.is_positive() & (Self::one() / self)
    }
}

impl LaneOps for Lanes {
    // x86 has these two as single instructions, at a quarter of the latency of comparing and selecting.
    #[allow(clippy::disallowed_methods)]
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if cfg!(target_feature = "sse") {
            self.fast_min(other)
        } else {
            self.simd_lt(other).select(self, other)
        }
    }

    #[allow(clippy::disallowed_methods)]
    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if cfg!(target_feature = "sse") {
            self.fast_max(other)
        } else {
            other.simd_lt(self).select(self, other)
        }
    }
}

/// Lanes made one by one.
#[inline(always)]
pub fn lanes_of(value: impl FnMut(usize) -> f32) -> Lanes {
    Lanes::from_array(std::array::from_fn(value))
}

/// Eight rows of a column from `start`, with zeros past its end.
#[inline(always)]
pub fn load(column: &[f32], start: usize) -> Lanes {
    #[cold]
    fn pad<'a>(rest: &[f32], padded: &'a mut [f32; WIDTH]) -> &'a [f32; WIDTH] {
        padded[..rest.len()].copy_from_slice(rest);
        padded
    }
    // Choosing between addresses keeps the usual load in a register. Values would meet on the stack.
    let mut padded;
    Lanes::from_array(*match column.get(start..start + WIDTH).and_then(<[f32]>::first_chunk) {
        Some(values) => values,
        None => {
            padded = [0.0; WIDTH];
            pad(column.get(start..).unwrap_or_default(), &mut padded)
        }
    })
}

/// Writes lanes to a column from `start`, dropping those past its end.
#[inline(always)]
pub fn store(column: &mut [f32], start: usize, lanes: Lanes) {
    match column[start..].first_chunk_mut() {
        Some(values) => *values = lanes.to_array(),
        None => column[start..].iter_mut().zip(lanes.to_array()).for_each(|(to, value)| *to = value),
    }
}

/// Eight scattered rows of a column.
#[inline(always)]
pub fn pick(column: &[f32], rows: &Lookup) -> Lanes {
    Lanes::from_array(rows.read([column])[0])
}

/// The least and the most of some numbers, none of which is negative. With none, they are NaN and zero.
pub fn extremes(values: &[f32]) -> [f32; 2] {
    // Bits are in the order of these numbers, and quicker to compare.
    let wider =
        |[least, most]: [u32; 2], value: &f32| [least.min(value.to_bits()), most.max(value.to_bits())];
    with_best_simd!(_, [], values.iter().fold([u32::MAX, 0], wider)).map(f32::from_bits)
}

/// The positions of a bitmask's ones, lowest first.
#[inline(always)]
pub fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// For each bitmask, the lanes of its ones.
pub static LANES_OF_MASK: [[u8; WIDTH]; 256] = {
    let mut table = [[0; WIDTH]; 256];
    let mut mask = 0;
    while mask < 256 {
        let (mut rest, mut found) = (mask as u32, 0);
        while rest != 0 {
            table[mask][found] = rest.trailing_zeros() as u8;
            (rest, found) = (rest & (rest - 1), found + 1);
        }
        mask += 1;
    }
    table
};
