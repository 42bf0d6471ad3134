//! Vectors in lanes, so that a kernel reads like its formula.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use glam::Vec2;

use super::{Bundle, Lanes, Lookup, Simd, Vector, WIDTH, bundle, lanes_of, load};

/// Eight vectors.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Vec2s<L = Lanes> {
    pub x: L,
    pub y: L,
}

bundle!(Vec2s { x, y });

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

    /// The same, in another kind of register.
    #[inline(always)]
    pub fn to<L: Simd>(self) -> Vec2s<L> {
        Vec2s { x: self.x.into(), y: self.y.into() }
    }
}

impl<L: Vector> Vec2s<L> {
    #[inline(always)]
    pub fn eight(self, set: usize) -> Vec2s {
        Bundle::part(self, set)
    }

    /// One vector in every lane.
    #[inline(always)]
    pub fn all(vector: Vec2) -> Self {
        Self { x: L::splat(vector.x), y: L::splat(vector.y) }
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self { x: L::zero(), y: L::zero() }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> L {
        self.x * other.y - self.y * other.x
    }

    /// A quarter turn from x towards y.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    #[inline(always)]
    pub fn length_squared(self) -> L {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> L {
        self.dot(self).sqrt()
    }

    /// Turned by a rotation given as (cosine, sine).
    #[inline(always)]
    pub fn rotated(self, by: Self) -> Self {
        Self { x: self.x * by.x - self.y * by.y, y: self.x * by.y + self.y * by.x }
    }

    #[inline(always)]
    pub fn select(mask: L, yes: Self, no: Self) -> Self {
        Self { x: mask.select(yes.x, no.x), y: mask.select(yes.y, no.y) }
    }
}

impl<L: Vector> Add for Vec2s<L> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<L: Vector> Sub for Vec2s<L> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<L: Vector> Neg for Vec2s<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

impl<Scale: Copy, L: Mul<Scale, Output = L>> Mul<Scale> for Vec2s<L> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: Scale) -> Self {
        Self { x: self.x * scale, y: self.y * scale }
    }
}

impl<L: Vector> AddAssign for Vec2s<L> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<L: Vector> SubAssign for Vec2s<L> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
