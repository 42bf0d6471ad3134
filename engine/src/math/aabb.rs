//! Axis-aligned boxes.

use glam::Vec2;

use super::{LaneOps, Lanes, Vec2s};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    pub min: Vec2,
    pub max: Vec2,
}

impl Aabb {
    /// The box that holds nothing, and changes no union.
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    #[inline]
    pub fn around(center: Vec2, reach: f32) -> Self {
        Self { min: center - reach, max: center + reach }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// All that the box covers on its way.
    #[inline]
    pub fn swept(self, travel: Vec2) -> Self {
        self.union(self.moved(travel))
    }

    #[inline]
    pub fn center(&self) -> Vec2 {
        0.5 * self.min + 0.5 * self.max
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}

/// Eight boxes.
#[derive(Clone, Copy, Debug)]
pub struct Aabbs {
    min: Vec2s,
    max: Vec2s,
}

impl Aabbs {
    pub fn of(bounds: impl Fn(usize) -> Aabb) -> Self {
        Self { min: Vec2s::of(|lane| bounds(lane).min), max: Vec2s::of(|lane| bounds(lane).max) }
    }

    /// The boxes of eight discs on their way. A NaN radius gives a box that overlaps nothing.
    #[inline(always)]
    pub fn swept_discs(center: Vec2s, radius: Lanes, travel: Vec2s) -> Self {
        let (end, radius) = (center + travel, Vec2s { x: radius, y: radius });
        Self {
            min: Vec2s { x: center.x.lesser(end.x), y: center.y.lesser(end.y) } - radius,
            max: Vec2s { x: center.x.greater(end.x), y: center.y.greater(end.y) } + radius,
        }
    }

    /// The bitmask of the lanes that overlap `other`.
    #[inline(always)]
    pub fn overlapping(&self, other: &Aabb) -> u32 {
        let (min, max) = (Vec2s::splat(other.min), Vec2s::splat(other.max));
        let across = self.min.x.simd_le(max.x) & min.x.simd_le(self.max.x);
        (across & self.min.y.simd_le(max.y) & min.y.simd_le(self.max.y)).to_bitmask()
    }
}
