//! The narrow phase's output.

use glam::Vec2;

use super::manifold::approach;
use crate::bodies::BodyId;
use crate::shape::Convex;
use crate::tuning::{FLUSH, SKIN};

/// Two parts that touch, or may within the step.
#[derive(Clone, Copy, Debug)]
pub struct PartContact {
    /// The first is a dynamic row. The second is dynamic or an obstacle's, as the list says.
    pub rows: [u32; 2],
    pub ids: [BodyId; 2],
    pub parts: [u32; 2],
    pub touch: Touch,
}

/// The geometry of a contact, at the start of the step.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// From the first body to the second.
    pub normal: Vec2,
    /// From the first body's centre of mass to each point.
    pub arms: [Vec2; 2],
    /// From the first body's centre of mass to the second's, when they touch.
    pub offset: Vec2,
    /// Negative for overlap, and infinite for a second point that is not there.
    pub gaps: [f32; 2],
    pub feature: u32,
    /// That of the thinner dynamic part, which tolerances scale with.
    pub thickness: f32,
}

/// How two bodies move against each other in a step.
#[derive(Clone, Copy)]
pub struct Passage {
    /// From the first body's centre of mass to the second's.
    pub offset: Vec2,
    /// How far that changes.
    pub travel: Vec2,
    /// How much nearer spin and acceleration can bring them.
    pub margin: f32,
}

impl Passage {
    /// The contact of two parts, each about its own body's centre of mass, if they may touch.
    #[inline(always)]
    pub fn touch(&self, a: &Convex, b: &Convex, thickness: f32) -> Option<Touch> {
        let (manifold, share) = approach(a, b, self.offset, self.travel, FLUSH * thickness)?;
        let opening = self.travel.dot(manifold.normal);
        let least_gap = manifold.gap() - opening * share + opening.min(0.0);
        // Levers are those of the moment of touching, with what is left of the gap closed.
        let closed = manifold.normal * manifold.gap().max(0.0);
        (least_gap < self.margin + 2.0 * SKIN * thickness).then(|| Touch {
            normal: manifold.normal,
            arms: manifold.points.map(|point| point - 0.5 * closed),
            offset: self.offset + self.travel * share - closed,
            gaps: manifold.gaps.map(|gap| gap - opening * share),
            feature: manifold.feature,
            thickness,
        })
    }
}

impl Touch {
    #[inline]
    pub fn gap(&self) -> f32 {
        self.gaps[0].min(self.gaps[1])
    }
}

/// A part's thickness, or a little for a segment, which has none.
#[inline]
pub fn thickness_of(part: &Convex) -> f32 {
    part.thickness.max(0.01 * part.reach)
}
