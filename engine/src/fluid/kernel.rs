//! How much one particle counts for another: Wendland's C² kernel, which does not let them pair up.

use std::f32::consts::PI;

use super::tuning::SUPPORT;
use crate::math::{LaneOps, Lanes, Vec2s};

/// The kernel at its centre, for a reach of 1.
const PEAK: f32 = 7.0 / PI;

/// What a particle adds to its own density.
pub(super) const OWN_WEIGHT: f32 = PEAK / (SUPPORT * SUPPORT);

/// The sum of weights in a square lattice at rest, which is a little over 1.
pub(super) fn rest_weight() -> f32 {
    let sites = (-3..=3).flat_map(|x| (-3..=3).map(move |y| glam::Vec2::new(x as f32, y as f32)));
    let weight = |site| Link::new(Vec2s::splat(site), Lanes::ONE, Lanes::ONE).weight().as_array()[0];
    OWN_WEIGHT + sites.map(weight).sum::<f32>()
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
    #[inline(always)]
    pub fn new(offset: Vec2s, spacing: Lanes, other_spacing: Lanes) -> Self {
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

    /// The pull between two particles with surface tension 1 per reach, as a pressure.
    ///
    /// It is a push from close by, so that it sums to no pressure inside the fluid.
    #[inline(always)]
    pub fn cohesion(&self) -> Lanes {
        const BALANCE: f32 = 0.6;
        const STRENGTH: f32 = 900.0;
        (Lanes::ONE - self.distance) * (self.distance - BALANCE).greater(Lanes::splat(-0.3)) * STRENGTH
    }

    /// The sum that a repulsion of `push` per distance adds to: pressure over length.
    #[inline(always)]
    pub fn apart(&self, push: Lanes) -> Vec2s {
        let along = self.offset * (push * self.area * self.scale);
        Vec2s { x: self.holds & along.x, y: self.holds & along.y }
    }
}
