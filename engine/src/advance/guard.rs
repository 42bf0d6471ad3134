//! The last word on fixed obstacles: no body's core enters one.
//!
//! Contacts stop what they could foresee. A body struck in mid-step, or pinched by a vane, can still
//! be driven at a wall, so its solved path is swept and, where it must be, bent along the surface.

use glam::Vec2;

use crate::bodies::Store;
use crate::broad::PartTree;
use crate::math::{Aabb, Record, rotation};
use crate::narrow::thickness_of;
use crate::shape::Convex;
use crate::tuning::CORE;

/// How often a path is bent before the body is held where it was.
const MAX_BENDS: usize = 4;

/// Corrects a body's displacement, so that the middle of each of its parts stays outside.
pub fn confine(store: &Store, fixed: &PartTree, row: usize, shift: &mut Record) {
    let (bodies, center) = (&store.dynamic, store.dynamic.position(row));
    let (pose, turn) = (bodies.pose_from(row, center), rotation(shift.angular));
    for _ in 0..=MAX_BENDS {
        let correction = (0..bodies.part_count(row)).find_map(|index| {
            let part = bodies.part(row, index, pose);
            let path = Path {
                start: part.center,
                end: shift.linear + turn.rotate(part.center),
                thickness: thickness_of(&part),
            };
            let area = Aabb::around(center + path.start, CORE * path.thickness).swept(path.end - path.start);
            let walls = fixed.tree.overlapping(area).map(|item| &fixed.parts[item]);
            let hits = walls.filter(|wall| store.may_collide(row, &store.obstacles, wall.row));
            hits.filter_map(|wall| path.hit(&wall.seen_from(center))).min_by(|a, b| a.0.total_cmp(&b.0))
        });
        match correction {
            Some((_, correction)) => shift.linear += correction,
            None => return,
        }
    }
    (shift.linear, shift.angular) = (Vec2::ZERO, 0.0);
}

struct Path {
    start: Vec2,
    end: Vec2,
    thickness: f32,
}

impl Path {
    /// The share of the way at which the core meets a wall, and what moves the end back out.
    fn hit(&self, wall: &Convex) -> Option<(f32, Vec2)> {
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
