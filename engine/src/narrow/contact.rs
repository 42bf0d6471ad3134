//! The narrow phase's output.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::bodies::BodyId;
use crate::math::{Lanes, Vec2s, Wrap};
use crate::shape::Convex;

/// Two parts that touch, or may within the slice.
#[derive(Clone, Copy, Debug)]
pub struct PartContact {
    /// The first is a dynamic row. The second is dynamic or an obstacle's, as the list says.
    pub rows: [u32; 2],
    pub ids: [BodyId; 2],
    /// Which part of each body. Above [`IMAGE_SHIFT`], an obstacle's also says across which seam.
    pub parts: [u32; 2],
    pub touch: Touch,
}

/// No world has more parts than this many bits can count.
pub const IMAGE_SHIFT: u32 = crate::tuning::MAX_PARTS.ilog2();

impl PartContact {
    /// What takes the first body to the obstacle's side of a seam.
    #[inline]
    pub fn image(&self, wrap: Wrap) -> Vec2 {
        match self.parts[1] >> IMAGE_SHIFT {
            0 => Vec2::ZERO,
            image => wrap.images().nth(image as usize).unwrap_or_default(),
        }
    }
}

/// The geometry of a contact, at the start of the slice.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Touch {
    /// From the first body to the second.
    pub normal: Vec2,
    /// From the first body's centre of mass to each point.
    pub arms: [Vec2; 2],
    /// From the first body's centre of mass to the second's, when they touch.
    pub offset: Vec2,
    /// Negative for overlap, and infinite for a second point that is not there.
    pub gaps: [f32; 2],
    /// A small whole number that names the edges that touch.
    pub feature: f32,
    /// That of the thinner dynamic part, which tolerances scale with.
    pub thickness: f32,
}

/// Eight [touches](Touch).
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Touches {
    pub normal: Vec2s,
    pub arms: [Vec2s; 2],
    pub offset: Vec2s,
    pub gaps: [Lanes; 2],
    pub feature: Lanes,
    pub thickness: Lanes,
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
