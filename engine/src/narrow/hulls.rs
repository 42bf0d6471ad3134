//! Convex parts, one in each lane.

use super::placed::{Side, Stances};
use crate::math::{Vec2s, Vector, into_lanes};

/// One edge of each part.
#[derive(Clone, Copy)]
pub struct Edges<L> {
    pub start: Vec2s<L>,
    pub end: Vec2s<L>,
    pub normal: Vec2s<L>,
    pub index: L,
}

impl<L: Vector> Edges<L> {
    #[inline(always)]
    pub fn select(mask: L, yes: Self, no: Self) -> Self {
        Self {
            start: Vec2s::select(mask, yes.start, no.start),
            end: Vec2s::select(mask, yes.end, no.end),
            normal: Vec2s::select(mask, yes.normal, no.normal),
            index: mask.select(yes.index, no.index),
        }
    }

    /// Of the first `count` edges, the first with the highest score, and that score.
    #[inline(always)]
    pub fn best(count: usize, scored: impl Fn(usize) -> (Self, L)) -> (Self, L) {
        let (mut best, mut highest) = scored(0);
        for index in 1..count {
            let (edge, score) = scored(index);
            (best, highest) = (Self::select(score.simd_gt(highest), edge, best), score.greater(highest));
        }
        (best, highest)
    }

    /// From the nearest point of the edge to another point.
    #[inline(always)]
    pub fn towards(&self, point: Vec2s<L>) -> Vec2s<L> {
        self.locate(point).rotated(self.normal)
    }

    /// How far a point is above the edge, and past its ends.
    #[inline(always)]
    fn locate(&self, point: Vec2s<L>) -> Vec2s<L> {
        let offset = point - self.start;
        let along = self.normal.cross(offset);
        let beyond = along - along.within(L::zero(), self.normal.cross(self.end - self.start));
        Vec2s { x: self.normal.dot(offset), y: beyond }
    }
}

/// Parts with up to `N` corners, a multiple of four. Spare corners repeat the first.
#[derive(Clone, Copy)]
pub struct Hulls<const N: usize, L> {
    corners: [Vec2s<L>; N],
    /// The most corners that any has.
    most: usize,
    normals: [Vec2s<L>; N],
    pub radius: L,
    /// The mask of those whose core is a polygon.
    has_inside: L,
}

impl<const N: usize, L: Vector> Hulls<N, L> {
    #[inline(always)]
    pub fn new(side: &Side, stances: &Stances<L>, most: usize) -> Self {
        let (mut corners, mut normals) = ([Vec2s::zero(); N], [Vec2s::zero(); N]);
        for first in (0..N).step_by(4) {
            let x: [L; 4] = into_lanes(|lane| &side[lane].core.points.x, first / 4);
            let y: [L; 4] = into_lanes(|lane| &side[lane].core.points.y, first / 4);
            let normal_x: [L; 4] = into_lanes(|lane| &side[lane].core.normals.x, first / 4);
            let normal_y: [L; 4] = into_lanes(|lane| &side[lane].core.normals.y, first / 4);
            for at in 0..4 {
                corners[first + at] = Vec2s { x: x[at], y: y[at] }.rotated(stances.rotation) + stances.origin;
                normals[first + at] = Vec2s { x: normal_x[at], y: normal_y[at] }.rotated(stances.rotation);
            }
        }
        Self {
            corners,
            most,
            normals,
            radius: stances.radius,
            has_inside: stances.corners.simd_gt(L::splat(2.0)),
        }
    }

    /// How many corners are worth a look. Four are quicker to take than to count.
    #[inline(always)]
    pub fn len(&self) -> usize {
        if N > 4 { self.most.min(N) } else { N }
    }

    #[inline(always)]
    pub fn corners(&self) -> &[Vec2s<L>] {
        &self.corners[..self.len()]
    }

    /// How far the core reaches in a direction.
    #[inline(always)]
    pub fn extent(&self, direction: Vec2s<L>) -> L {
        let mut furthest = self.corners[0].dot(direction);
        for corner in &self.corners()[1..] {
            furthest = corner.dot(direction).greater(furthest);
        }
        furthest
    }

    #[inline(always)]
    pub fn edge(&self, index: usize) -> Edges<L> {
        let (start, end) = (self.corners[index], self.corners[(index + 1) % N]);
        Edges { start, end, normal: self.normals[index], index: L::splat(index as f32) }
    }

    /// The face that the core of `other` stands highest above, and that height.
    #[inline(always)]
    pub fn best_face(&self, other: &Self) -> (Edges<L>, L) {
        Edges::best(
            self.len(),
            #[inline(always)]
            |index| {
                let edge = self.edge(index);
                (edge, -other.extent(-edge.normal) - edge.start.dot(edge.normal))
            },
        )
    }

    /// The distance from the nearest surface to each point, and the surface's normal there.
    /// [`Convex::nearest`](crate::shape::Convex::nearest) does this for one part, with its edges in the lanes.
    #[inline(always)]
    pub fn nearest(&self, point: Vec2s<L>) -> (L, Vec2s<L>) {
        let (mut places, mut is_inside) = ([Vec2s::zero(); N], self.has_inside);
        for (index, place) in places[..self.len()].iter_mut().enumerate() {
            *place = self.edge(index).locate(point);
            is_inside = is_inside & place.x.simd_le(L::zero());
        }
        let (Edges { start: place, normal, .. }, score) = Edges::best(
            self.len(),
            #[inline(always)]
            |index| {
                let place = places[index];
                (
                    Edges { start: place, ..self.edge(index) },
                    is_inside.select(place.x, -place.length_squared()),
                )
            },
        );
        let distance = is_inside.select(score, (-score).sqrt());
        let slope = Vec2s { x: place.x / distance, y: place.y / distance };
        (distance - self.radius, Vec2s::select(distance.is_positive(), normal.rotated(slope), normal))
    }
}
