//! The obstacles' parts near some bodies, on either side of the seams of a world that wraps.

use std::ops::Range;

use glam::Vec2;

use super::obstacles::{ObstaclePart, PartTree};
use super::shortlist::parts_near;
use crate::math::{Aabb, Aabbs, Lanes, Vec2s, WIDTH, Wrap};

/// An obstacle's part that a body may touch.
#[derive(Clone, Copy)]
pub struct Nearby<'a> {
    pub row: usize,
    pub part: &'a ObstaclePart,
    /// Which of the world's [images](Wrap::images) of the body may touch it, and that image's shift.
    pub image: u32,
    pub shift: Vec2,
}

/// Fills `found`, in the order of the rows. `paths` is as for [`parts_near`].
#[inline(always)]
pub fn find_nearby<'a>(
    trees: &[&'a PartTree],
    rows: Range<usize>,
    wrap: Wrap,
    paths: impl Fn(usize) -> (Vec2s, Lanes, Vec2s),
    found: &mut Vec<Nearby<'a>>,
) {
    found.clear();
    parts_near(trees, rows.clone(), &paths, |row, part| {
        found.push(Nearby { row, part, image: 0, shift: Vec2::ZERO });
    });
    if wrap.is_on() && trees.iter().any(|tree| !tree.parts.is_empty()) {
        find_across_seams(trees, rows, wrap, &paths, found);
    }
    // The shape of a tree follows from its history, which must not show.
    found.sort_unstable_by_key(|near| (near.row, near.image, near.part.row, near.part.index));
}

fn find_across_seams<'a>(
    trees: &[&'a PartTree],
    rows: Range<usize>,
    wrap: Wrap,
    paths: &dyn Fn(usize) -> (Vec2s, Lanes, Vec2s),
    found: &mut Vec<Nearby<'a>>,
) {
    let room = wrap.area(0.5);
    let all = trees.iter().map(|tree| tree.tree.bounds()).fold(Aabb::EMPTY, Aabb::union);
    let world = Aabb { min: room.min.max(all.min), max: room.max.min(all.max) };
    for start in rows.clone().step_by(WIDTH) {
        let (position, radius, travel) = paths(start);
        for (shift, image) in wrap.images().zip(0..).skip(1) {
            let position = position + Vec2s::splat(shift);
            let crossing = Aabbs::swept_discs(position, radius, travel).overlapping(&world);
            if crossing != 0 {
                parts_near(
                    trees,
                    start..rows.end.min(start + WIDTH),
                    &|_| (position, radius, travel),
                    |row, part| {
                        if crossing >> (row - start) & 1 == 1 && part.area().overlaps(&world) {
                            found.push(Nearby { row, part, image, shift });
                        }
                    },
                );
            }
        }
    }
}
