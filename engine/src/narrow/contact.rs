//! The narrow phase's output.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::bodies::{BodyId, PartRef, Table};
use crate::math::{MOST_LANES, Vec2s, Vector, Wrap, from_lanes, into_lanes};
use crate::shape::Convex;

/// Two parts that touch, or may within the slice.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct PartContact {
    /// The first is a dynamic row. The second is dynamic or an obstacle's, as the list says.
    pub rows: [u32; 2],
    pub ids: [BodyId; 2],
    /// Which part of each body. Above [`IMAGE_SHIFT`], an obstacle's also says across which seam.
    pub parts: [u32; 2],
    /// Where the collider has placed its two parts.
    #[cfg_attr(feature = "snapshots", serde(skip))]
    pub(super) places: [u32; 2],
    /// Whether it may be fast or deep enough to matter to the pace.
    #[cfg_attr(feature = "snapshots", serde(skip))]
    pub(super) is_brisk: bool,
    /// Which of its list's [amendments](super::Amendment) it takes, counted from one.
    #[cfg_attr(feature = "snapshots", serde(skip))]
    pub amendment: u32,
    pub touch: Touch,
}

/// No world has more parts than this many bits can count.
pub const IMAGE_SHIFT: u32 = crate::tuning::MAX_PARTS.ilog2();

/// The index of a part, from one of [`PartContact::parts`].
#[inline]
pub fn without_image(part: u32) -> usize {
    part as usize % (1 << IMAGE_SHIFT)
}

impl PartContact {
    /// Its parts. `others` is the table of the second.
    #[inline]
    pub fn sides<'a>(&self, bodies: &'a Table, others: &'a Table) -> [PartRef<'a>; 2] {
        [(bodies, 0), (others, 1)]
            .map(|(table, side)| table.part_ref(self.rows[side] as usize, without_image(self.parts[side])))
    }

    /// The velocity of the second of its [sides](Self::sides) against the first.
    pub fn relative_velocity(&self, [a, b]: [PartRef; 2], wrap: Wrap) -> Vec2 {
        let arm = self.touch.middle();
        let second = if std::ptr::eq(a.table, b.table) {
            b.table.velocity(b.row) + b.table.spin[b.row] * (arm - self.touch.offset).perp()
        } else {
            b.table.velocity_at(b.row, a.table.position(a.row) + self.image(wrap) + arm)
        };
        second - a.table.velocity(a.row) - a.table.spin[a.row] * arm.perp()
    }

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
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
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

/// A [`Touch`] in each lane.
#[derive(Clone, Copy)]
pub struct Touches<L> {
    pub normal: Vec2s<L>,
    pub arms: [Vec2s<L>; 2],
    pub offset: Vec2s<L>,
    pub gaps: [L; 2],
    pub feature: L,
    pub thickness: L,
}

impl<L: Vector> Touches<L> {
    #[inline(always)]
    pub fn of<'a>(touch: impl Fn(usize) -> &'a Touch + Copy) -> Self {
        let [x, y, first_x, first_y] = into_lanes(touch, 0);
        let [second_x, second_y, offset_x, offset_y] = into_lanes(touch, 1);
        let [first_gap, second_gap, feature, thickness] = into_lanes(touch, 2);
        Self {
            normal: Vec2s { x, y },
            arms: [Vec2s { x: first_x, y: first_y }, Vec2s { x: second_x, y: second_y }],
            offset: Vec2s { x: offset_x, y: offset_y },
            gaps: [first_gap, second_gap],
            feature,
            thickness,
        }
    }

    #[inline(always)]
    pub fn write(self, touches: &mut [Touch; MOST_LANES]) {
        let Self { normal, arms: [first, second], offset, gaps, feature, thickness } = self;
        from_lanes([normal.x, normal.y, first.x, first.y], 0, touches);
        from_lanes([second.x, second.y, offset.x, offset.y], 1, touches);
        from_lanes([gaps[0], gaps[1], feature, thickness], 2, touches);
    }
}

impl Touch {
    #[inline]
    pub fn gap(&self) -> f32 {
        self.gaps[0].min(self.gaps[1])
    }

    /// The arm to between its points.
    pub fn middle(&self) -> Vec2 {
        self.arms[0].midpoint(self.arms[1])
    }
}

/// A part's thickness, or a little for a segment, which has none.
#[inline]
pub fn thickness_of(part: &Convex) -> f32 {
    part.thickness.max(0.01 * part.reach)
}
