//! The straight path of a part's core, swept against a wall that stands still.

use glam::Vec2;

use crate::shape::Convex;
use crate::tuning::CORE;

#[derive(Clone, Copy)]
pub struct Path {
    pub start: Vec2,
    pub end: Vec2,
    pub thickness: f32,
}

impl Path {
    /// The share of the way at which the core meets a wall, and what moves the end back out.
    pub fn hit(&self, wall: &Convex) -> Option<(f32, Vec2)> {
        let (travel, core) = (self.end - self.start, CORE * self.thickness);
        let mut nearest = wall.nearest(self.start);
        let clearance = nearest.distance;
        // A body that starts inside is the solver's to push out. One that starts close may not sink.
        let limit = Some(core.min(0.999 * clearance)).filter(|_| clearance > 0.0)?;
        let mut share = 0.0;
        for _ in 0..16 {
            let closing = -travel.dot(nearest.normal);
            if nearest.distance - limit >= closing * (1.0 - share) || closing <= 0.0 {
                return None;
            }
            if share > 0.0 && nearest.distance - limit <= 0.01 * limit {
                break;
            }
            share += (nearest.distance - limit) / closing;
            nearest = wall.nearest(self.start + travel * share);
        }
        let height = nearest.distance + travel.dot(nearest.normal) * (1.0 - share);
        Some((share, nearest.normal * (clearance.clamp(2.0 * core, self.thickness) - height)))
    }
}
