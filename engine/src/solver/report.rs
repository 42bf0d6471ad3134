//! What the solver says of a contact after a slice.

use glam::Vec2;

use crate::bodies::BodyId;
use crate::tuning::FLUSH;

/// What the second body has been given, over the step so far.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Impulses {
    /// Less what cohesion has pulled.
    pub total_normal: f32,
    pub total_tangent: f32,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Solved {
    /// The rows that the bodies had in the slice, each in its table.
    #[cfg_attr(feature = "snapshots", serde(skip))]
    pub rows: [u32; 2],
    pub parts: [u32; 2],
    /// The second body, if it is an obstacle.
    pub obstacle: Option<BodyId>,
    pub normal: Vec2,
    /// From each dynamic body's centre of mass to the middle of the contact.
    pub arms: [Vec2; 2],
    #[cfg_attr(feature = "snapshots", serde(skip))]
    pub start_gap: f32,
    /// At the end of the slice.
    pub gap: f32,
    pub thickness: f32,
    pub impulses: Impulses,
    /// The fastest approach that bounced, or zero.
    pub bounce_speed: f32,
    pub colour: u32,
}

impl Solved {
    /// The two bodies, given the one in each dynamic row.
    #[inline]
    pub fn bodies(&self, ids: &[BodyId]) -> [BodyId; 2] {
        let id = |side: usize| ids[self.rows[side] as usize];
        [id(0), self.obstacle.unwrap_or_else(|| id(1))]
    }

    /// The impulse on the second body, over the step so far.
    #[inline]
    pub fn impulse(&self) -> Vec2 {
        self.normal.rotate(Vec2::new(self.impulses.total_normal, self.impulses.total_tangent))
    }

    /// Whether it gave any impulse. With cohesion, it may have done so across a gap.
    #[inline]
    pub fn acted(&self) -> bool {
        self.impulses.total_normal != 0.0 || self.impulses.total_tangent != 0.0
    }

    /// Whether the bodies pushed on each other, or ended flush.
    #[inline]
    pub fn touched(&self) -> bool {
        self.impulses.total_normal > 0.0
            || self.bounce_speed > 0.0
            || self.gap <= 0.1 * FLUSH * self.thickness
    }
}
