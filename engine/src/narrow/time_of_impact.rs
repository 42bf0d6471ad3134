//! Finds the moment at which moving parts first touch, so that a contact is made before it closes.

use super::contact::Touches;
use super::manifold::Manifolds;
use super::placed::Stances;
use crate::math::{Vec2s, Vector, Wrap};
use crate::tuning::{FLUSH, SINKING, SKIN, SUBSTEP_TRAVEL};

/// How far ahead contacts are made.
#[derive(Clone, Copy)]
pub struct Horizon {
    pub wrap: Wrap,
    pub dt: f32,
    /// The gap that makes a contact between parts at rest, in their thickness.
    pub skin: f32,
}

impl Horizon {
    /// For a slice of `dt`, with cohesion of up to this `reach`.
    pub fn new(wrap: Wrap, dt: f32, reach: f32) -> Self {
        Self { wrap, dt, skin: 2.0 * SKIN + reach }
    }
}

/// Bitmasks of what one look has shown of some pairs.
pub struct Verdicts {
    /// Those that touch later on their way, and need another look there.
    pub are_early: u32,
    pub may_touch: u32,
    /// See [`PartContact::is_brisk`](super::PartContact).
    pub are_brisk: u32,
}

/// How the parts of a pair in each lane move against each other, as far as the horizon.
#[derive(Clone, Copy)]
pub struct Sweeps<L> {
    /// From the first body's centre of mass to the second's.
    offset: Vec2s<L>,
    /// How far that changes.
    travel: Vec2s<L>,
    /// The widest gap, at the closest point of the way, that makes a contact.
    margin: L,
    /// The part of that which is for turning and falling.
    swing: L,
    thickness: L,
}

impl<L: Vector> Sweeps<L> {
    #[inline(always)]
    pub fn new(a: &Stances<L>, b: &Stances<L>, Horizon { wrap, dt, skin }: Horizon) -> Self {
        let thickness = a.thickness.lesser(b.thickness);
        Self {
            offset: wrap.shortest_lanes(b.position - a.position),
            travel: (b.velocity - a.velocity) * dt,
            margin: a.margin + b.margin + thickness * skin,
            swing: a.margin + b.margin,
            thickness,
        }
    }

    /// The difference below which faces are flush.
    #[inline(always)]
    pub fn flush(&self) -> L {
        self.thickness * FLUSH
    }

    /// A gap that the parts cannot close on their way.
    #[inline(always)]
    pub fn far(&self) -> L {
        self.margin + self.travel.x.abs() + self.travel.y.abs()
    }

    /// Between the bodies, after a `share` of their way.
    #[inline(always)]
    pub fn offset_after(&self, share: L) -> Vec2s<L> {
        self.offset + self.travel * share
    }

    /// The contacts for the `manifolds` after a `share` of the way, and the share at which to look next.
    ///
    /// Distance is convex along the way, so Newton's method closes in on the first touch from the near side. Parts
    /// that pass close by get a plane that keeps them apart all the way. So an open contact never stops a body
    /// that would have missed.
    #[inline(always)]
    pub fn touches(&self, manifolds: Manifolds<L>, share: L) -> (Touches<L>, L, Verdicts) {
        let (gap, closing) = (manifolds.gap(), -self.travel.dot(manifolds.normal));
        let travel = self.travel.x.abs() + self.travel.y.abs();
        let is_early = gap.simd_gt(self.flush() * 0.25) & gap.simd_lt(closing * (L::one() - share));
        let is_brisk = (travel + self.swing).simd_gt(self.thickness * SUBSTEP_TRAVEL)
            | gap.simd_lt(self.thickness * -SINKING[0]);
        let has_passed = share.is_positive() & closing.simd_le(L::zero());
        let least_gap = manifolds.gap() + closing * share - closing.greater(L::zero());
        // Levers are those of the moment of touching, with what is left of the gap closed.
        let closed = manifolds.normal * manifolds.gap().greater(L::zero());
        let touches = Touches {
            normal: manifolds.normal,
            arms: [manifolds.points[0] - closed * 0.5, manifolds.points[1] - closed * 0.5],
            offset: self.offset_after(share) - closed,
            gaps: [manifolds.gaps[0] + closing * share, manifolds.gaps[1] + closing * share],
            feature: manifolds.feature,
            thickness: self.thickness,
        };
        let may_touch = (!has_passed & least_gap.simd_lt(self.margin)).to_bitmask();
        let verdicts =
            Verdicts { are_early: is_early.to_bitmask(), may_touch, are_brisk: is_brisk.to_bitmask() };
        (touches, share + gap / closing, verdicts)
    }
}
