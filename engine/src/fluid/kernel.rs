//! How much one particle counts for another: Wendland's C² kernel, which does not let them pair up.

use std::f32::consts::PI;

use super::tuning::{SUPPORT, WALL_REACH, WALL_WEIGHT};
use crate::math::{Lanes, Records, Vec2s, Wrap};

/// The kernel at its centre, for a reach of 1.
const PEAK: f32 = 7.0 / PI;

/// What a particle adds to its own density.
pub(super) const OWN_WEIGHT: f32 = PEAK / (SUPPORT * SUPPORT);

/// [`PEAK`] and [`OWN_WEIGHT`], for [`Link::company`].
const FLAT_PEAK: f32 = 3.0 / PI;
pub(super) const OWN_COMPANY: f32 = FLAT_PEAK / (SUPPORT * SUPPORT);

/// The sum of weights in a square lattice at rest, which is a little over 1.
pub(super) fn rest_weight() -> f32 {
    let sites = (-3..=3).flat_map(|x| (-3..=3).map(move |y| glam::Vec2::new(x as f32, y as f32)));
    let weight = |site| Link::new(Vec2s::splat(site), Lanes::ONE, Lanes::ONE).weight().as_array()[0];
    OWN_WEIGHT + sites.map(weight).sum::<f32>()
}

/// How much of a small, even compression the sum of weights shows. A particle's own weight does
/// not grow, so it is not quite all, and the pressure that acts is that share of the nominal one.
pub const SENSITIVITY: f64 = 0.93;

/// The part of a kernel that lies in a flat wall `distance` spacings away, and how steeply it falls.
#[inline]
pub(super) fn wall_weight(distance: f32) -> (f32, f32) {
    let rest = (1.0 - distance / WALL_REACH).clamp(0.0, 1.0);
    // Inside a solid the weight stays as it is, and the contact does the pushing.
    let slope = if distance > 0.0 { 3.0 * WALL_WEIGHT / WALL_REACH * rest * rest } else { 0.0 };
    (WALL_WEIGHT * rest * rest * rest, slope)
}

/// Eight pairs of particles, measured in their reach, so that no unit of length can overflow.
pub(super) struct Link {
    /// From the neighbour to the particle.
    pub offset: Vec2s,
    pub distance: Lanes,
    /// One over the reach.
    pub scale: Lanes,
    /// The neighbour's area.
    pub area: Lanes,
    /// The mask of the pairs that are within reach, and are not one particle twice.
    pub holds: Lanes,
}

impl Link {
    /// From records of position and spacing.
    #[inline(always)]
    pub fn between(own: &Records, other: &Records, wrap: Wrap) -> Self {
        Self::new(wrap.shortest_lanes(own.linear - other.linear), own.angular, other.angular)
    }

    #[inline(always)]
    fn new(offset: Vec2s, spacing: Lanes, other_spacing: Lanes) -> Self {
        let scale = Lanes::splat(2.0 / SUPPORT) / (spacing + other_spacing);
        let (offset, side) = (offset * scale, other_spacing * scale);
        let distance = offset.length();
        let holds = distance.simd_gt(Lanes::ZERO) & distance.simd_lt(Lanes::ONE);
        Self { offset, distance, scale, area: side * side, holds }
    }

    /// What the neighbour adds to the particle's density, where rest is about 1.
    #[inline(always)]
    pub fn weight(&self) -> Lanes {
        let rest = Lanes::ONE - self.distance;
        self.holds & (self.area * (rest * rest) * (rest * rest) * (self.distance * (4.0 * PEAK) + PEAK))
    }

    /// How steeply the kernel falls, over the distance.
    #[inline(always)]
    pub fn slope(&self) -> Lanes {
        let rest = Lanes::ONE - self.distance;
        rest * rest * (rest * (20.0 * PEAK))
    }

    /// Like [`weight`](Self::weight), but flatter, so that crowding along a surface cannot make up
    /// for the empty side.
    #[inline(always)]
    pub fn company(&self) -> Lanes {
        let rest = Lanes::ONE - self.distance * self.distance;
        self.holds & (self.area * rest * rest * FLAT_PEAK)
    }

    /// How steeply [`company`](Self::company) falls, over the distance.
    #[inline(always)]
    pub fn company_slope(&self) -> Lanes {
        (Lanes::ONE - self.distance * self.distance) * (4.0 * FLAT_PEAK)
    }

    /// The sum that a repulsion of `push` per distance adds to: pressure over length.
    #[inline(always)]
    pub fn apart(&self, push: Lanes) -> Vec2s {
        let along = self.offset * (push * self.area * self.scale);
        Vec2s { x: self.holds & along.x, y: self.holds & along.y }
    }
}
