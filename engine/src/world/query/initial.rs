//! What a cast starts in touch with, so that it can be [ignored](super::Query::ignoring_start).

use glam::Vec2;

use super::Query;
use crate::narrow::thickness_of;
use crate::shape::Convex;
use crate::tuning::{FLUSH, MAX_PUSH_DEPTH};

/// Only the deepest few touches hide other parts.
const MAX_PLANES: usize = 4;

/// The start of one part's cast. All is seen from the cast's origin.
pub struct Start {
    mover: Convex,
    /// Gaps up to this are touches.
    tolerance: f32,
    /// The gap, the normal and the level of surfaces that it rests on and does not head into, deepest first.
    planes: [Option<[f32; 4]>; MAX_PLANES],
}

impl Start {
    pub fn new(query: &Query, mover: &Convex, origin: Vec2, direction: Vec2) -> Self {
        let tolerance = FLUSH * thickness_of(mover) + 4.0 * f32::EPSILON * origin.abs().max_element();
        let mut start = Self { mover: *mover, tolerance, planes: [None; MAX_PLANES] };
        query.parts_near(mover.bounds().grown(tolerance), origin, |_, _, part| {
            let gap = part.gap_to(mover);
            let is_shallow =
                (-tolerance - MAX_PUSH_DEPTH * mover.thickness..=tolerance).contains(&gap.distance);
            if is_shallow && gap.normal.dot(direction) >= -FLUSH {
                start.add([gap.distance, gap.normal.x, gap.normal.y, part.extent(gap.normal)]);
            }
        });
        start
    }

    /// The order in which planes are found must not show.
    fn add(&mut self, mut plane: [f32; 4]) {
        for place in &mut self.planes {
            match place {
                Some(known) if *known == plane => return,
                Some(known) if plane < *known => std::mem::swap(known, &mut plane),
                Some(_) => {}
                None => return *place = Some(plane),
            }
        }
    }

    /// Whether the cast starts in touch with a part, or that lies behind a surface that it does.
    pub fn ignores(&self, part: &Convex) -> bool {
        let tolerance = self.tolerance + 4.0 * f32::EPSILON * part.reach;
        let mut planes = self.planes.iter().flatten();
        planes.any(|&[_, x, y, level]| part.extent(Vec2::new(x, y)) <= level + tolerance)
            || part.gap_to(&self.mover).distance <= tolerance
    }
}
