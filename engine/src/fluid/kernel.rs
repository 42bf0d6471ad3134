//! How much one particle counts for another: Wendland's C² kernel, which does not let them pair up.

use std::f32::consts::PI;

use super::tuning::{SUPPORT, WALL_REACH, WALL_WEIGHT};
use crate::math::{Lanes, Simd, Vec2s};

/// What a particle adds to its own density: the kernel at its centre. Weights are in this unit.
pub(super) const OWN_WEIGHT: f32 = 7.0 / PI / (SUPPORT * SUPPORT);

/// The unit of [`Link::slope`].
pub(super) const SLOPE: f32 = 20.0 * OWN_WEIGHT;

/// As [`OWN_WEIGHT`], for [`Link::company`].
pub(super) const OWN_COMPANY: f32 = 3.0 / PI / (SUPPORT * SUPPORT);

/// The sum of weights in a square lattice at rest, which is a little over 1.
pub(super) fn rest_weight() -> f32 {
    let sites = (-2..=2).flat_map(|x| (-2..=2).map(move |y| glam::Vec2::new(x as f32, y as f32) / SUPPORT));
    let link = |site| Link::<Lanes, true>::new(Vec2s::splat(site), [Lanes::ONE; 2]);
    OWN_WEIGHT * sites.map(|site| link(site).weight().as_array()[0]).sum::<f32>()
}

/// How much of a small, even compression the sum of weights shows. A particle's own weight does
/// not grow, so it is not quite all, and the pressure that acts is that share of the nominal one.
pub const SENSITIVITY: f64 = 0.93;

/// The part of a kernel that lies in a flat wall `distance` spacings away, and how steeply it falls.
#[inline]
pub(super) fn wall_weight(distance: f32) -> (f32, f32) {
    let rest = (1.0 - distance * (1.0 / WALL_REACH)).clamp(0.0, 1.0);
    // Inside a solid the weight stays as it is, and the contact does the pushing.
    let slope = if distance > 0.0 { 3.0 * WALL_WEIGHT / WALL_REACH * rest * rest } else { 0.0 };
    (WALL_WEIGHT * rest * rest * rest, slope)
}

/// Eight pairs of particles, measured in their reach. They are `EVEN` if all have one spacing and
/// the world has no seams, which spares a division and a search for the shortest way.
#[derive(Clone, Copy)]
pub(super) struct Link<L, const EVEN: bool> {
    /// At most 1, where every kernel is zero.
    pub distance: L,
    /// The largest particles' reach over theirs.
    scale: L,
    /// The neighbour's area, over that of the pair's mean spacing.
    area: L,
}

impl<L: Simd, const EVEN: bool> Link<L, EVEN> {
    /// `offset` is the shortest way, in the reach of the largest particles, and `sizes` are over their spacing.
    #[inline(always)]
    pub fn new(offset: Vec2s<L>, sizes: [L; 2]) -> Self {
        if EVEN {
            return Self { distance: offset.length().lesser(L::one()), scale: L::one(), area: L::one() };
        }
        let scale = L::splat(2.0) / (sizes[0] + sizes[1]);
        let (offset, side) = (offset * scale, sizes[1] * scale);
        Self { distance: offset.length().lesser(L::one()), scale, area: side * side }
    }

    /// What the neighbour adds to the particle's density.
    #[inline(always)]
    pub fn weight(&self) -> L {
        let rest = L::one() - self.distance;
        self.by_area((rest * rest * rest) * (rest * (self.distance * 4.0 + L::one())))
    }

    /// How steeply that falls, over the length of the offset.
    #[inline(always)]
    pub fn slope(&self) -> L {
        let rest = L::one() - self.distance;
        self.per_offset(rest * rest * rest)
    }

    /// Like [`weight`](Self::weight), but flatter, so that crowding along a surface cannot make up
    /// for the empty side.
    #[inline(always)]
    pub fn company(&self) -> L {
        let rest = L::one() - self.distance * self.distance;
        self.by_area(rest * rest)
    }

    /// Turns a repulsion per distance into pressure over length, per length of the offset.
    #[inline(always)]
    pub fn per_offset(&self, push: L) -> L {
        if EVEN { push } else { push * (self.area * self.scale * self.scale) }
    }

    #[inline(always)]
    fn by_area(&self, value: L) -> L {
        if EVEN { value } else { value * self.area }
    }
}
