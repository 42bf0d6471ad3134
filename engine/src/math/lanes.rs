//! Eight numbers at a time. There are eight logical lanes on every target, so results agree.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::Lookup;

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
    fn largest(self) -> f32;
    /// One over each lane, and zero for lanes that are not positive.
    fn inverse_or_zero(self) -> Self;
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

    #[inline(always)]
    fn largest(self) -> f32 {
        let [low, high]: [wide::f32x4; 2] = bytemuck::cast(self);
        let [a, b, c, d, ..] = self.greater(bytemuck::cast([high, low])).to_array();
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        greater(greater(a, c), greater(b, d))
    }

    #[inline(always)]
    fn inverse_or_zero(self) -> Self {
        self.simd_gt(Self::ZERO) & (Self::ONE / self)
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

/// Eight vectors.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Vec2s {
    pub x: Lanes,
    pub y: Lanes,
}

impl Vec2s {
    #[inline(always)]
    pub const fn splat(vector: Vec2) -> Self {
        Self { x: Lanes::splat(vector.x), y: Lanes::splat(vector.y) }
    }

    #[inline(always)]
    pub fn load(x: &[f32], y: &[f32], start: usize) -> Self {
        Self { x: load(x, start), y: load(y, start) }
    }

    /// Eight scattered rows of two columns.
    #[inline(always)]
    pub fn pick(x: &[f32], y: &[f32], rows: &Lookup) -> Self {
        let [x, y] = rows.read([x, y]).map(Lanes::from_array);
        Self { x, y }
    }

    #[inline(always)]
    pub fn of(vector: impl FnMut(usize) -> Vec2) -> Self {
        let vectors: [Vec2; WIDTH] = std::array::from_fn(vector);
        Self { x: lanes_of(|lane| vectors[lane].x), y: lanes_of(|lane| vectors[lane].y) }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x.as_array()[lane], self.y.as_array()[lane])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Lanes {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Lanes {
        self.x * other.y - self.y * other.x
    }

    /// A quarter turn from x towards y.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    #[inline(always)]
    pub fn length_squared(self) -> Lanes {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> Lanes {
        self.dot(self).sqrt()
    }

    /// Turned by a rotation given as (cosine, sine).
    #[inline(always)]
    pub fn rotated(self, by: Self) -> Self {
        Self { x: self.x * by.x - self.y * by.y, y: self.x * by.y + self.y * by.x }
    }

    #[inline(always)]
    pub fn select(mask: Lanes, yes: Self, no: Self) -> Self {
        Self { x: mask.select(yes.x, no.x), y: mask.select(yes.y, no.y) }
    }
}

impl Add for Vec2s {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Vec2s {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Neg for Vec2s {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

impl<Scale: Copy> Mul<Scale> for Vec2s
where
    Lanes: Mul<Scale, Output = Lanes>,
{
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: Scale) -> Self {
        Self { x: self.x * scale, y: self.y * scale }
    }
}

impl AddAssign for Vec2s {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2s {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
