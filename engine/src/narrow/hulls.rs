//! Eight convex parts, one in each lane.

use bytemuck::{cast, cast_ref};

use super::placed::Stances;
use crate::math::{LaneOps, Lanes, Record, Records, Vec2s, WIDTH};
use crate::shape::Convex;

const ZERO: Lanes = Lanes::ZERO;

/// One edge of each part.
#[derive(Clone, Copy)]
pub struct Edges {
    pub start: Vec2s,
    pub end: Vec2s,
    pub normal: Vec2s,
    pub index: Lanes,
}

impl Edges {
    #[inline(always)]
    pub fn select(mask: Lanes, yes: Self, no: Self) -> Self {
        Self {
            start: Vec2s::select(mask, yes.start, no.start),
            end: Vec2s::select(mask, yes.end, no.end),
            normal: Vec2s::select(mask, yes.normal, no.normal),
            index: mask.select(yes.index, no.index),
        }
    }

    /// Of the first `count` edges, the first with the highest score, and that score.
    #[inline(always)]
    pub fn best(count: usize, scored: impl Fn(usize) -> (Self, Lanes)) -> (Self, Lanes) {
        let (mut best, mut highest) = scored(0);
        for index in 1..count {
            let (edge, score) = scored(index);
            (best, highest) = (Self::select(score.simd_gt(highest), edge, best), score.greater(highest));
        }
        (best, highest)
    }

    /// How far a point is above the edge, and past its ends.
    #[inline(always)]
    fn locate(&self, point: Vec2s) -> Vec2s {
        let offset = point - self.start;
        let along = self.normal.cross(offset);
        let beyond = along - along.within(ZERO, self.normal.cross(self.end - self.start));
        Vec2s { x: self.normal.dot(offset), y: beyond }
    }
}

/// Parts with up to `N` corners, a multiple of four. Spare corners repeat the first.
#[derive(Clone, Copy)]
pub struct Hulls<const N: usize> {
    pub corners: [Vec2s; N],
    normals: [Vec2s; N],
    pub radius: Lanes,
    /// The mask of those whose core is a polygon.
    has_inside: Lanes,
}

impl<const N: usize> Hulls<N> {
    #[inline(always)]
    pub fn new(cores: [&Convex; WIDTH], stances: &Stances) -> Self {
        let (mut corners, mut normals) = ([Vec2s::default(); N], [Vec2s::default(); N]);
        for first in (0..N).step_by(4) {
            let four = |field: fn(&Convex) -> &Lanes| -> [Lanes; 4] {
                let half = |lane: usize| cast_ref::<_, [Record; 2]>(field(cores[lane]))[first / 4];
                cast(Records::from_array(std::array::from_fn(half)))
            };
            let (x, y) = (four(|core| &core.points.x), four(|core| &core.points.y));
            let (normal_x, normal_y) = (four(|core| &core.normals.x), four(|core| &core.normals.y));
            for at in 0..4 {
                corners[first + at] = Vec2s { x: x[at], y: y[at] }.rotated(stances.rotation) + stances.origin;
                normals[first + at] = Vec2s { x: normal_x[at], y: normal_y[at] }.rotated(stances.rotation);
            }
        }
        Self { corners, normals, radius: stances.radius, has_inside: stances.corners.simd_gt(2.0) }
    }

    #[inline(always)]
    pub fn moved(mut self, by: Vec2s) -> Self {
        self.corners.iter_mut().for_each(|corner| *corner += by);
        self
    }

    #[inline(always)]
    pub fn edge(&self, index: usize) -> Edges {
        let (start, end) = (self.corners[index], self.corners[(index + 1) % N]);
        Edges { start, end, normal: self.normals[index], index: Lanes::splat(index as f32) }
    }

    /// The face that the core of `other` stands highest above, and that height.
    #[inline(always)]
    pub fn best_face(&self, other: &Self) -> (Edges, Lanes) {
        Edges::best(
            N,
            #[inline(always)]
            |index| {
                let edge = self.edge(index);
                let mut lowest = other.corners[0].dot(edge.normal);
                other.corners[1..].iter().for_each(|corner| lowest = corner.dot(edge.normal).lesser(lowest));
                (edge, lowest - edge.start.dot(edge.normal))
            },
        )
    }

    /// The distance from the nearest surface to each point, and the surface's normal there.
    /// [`Convex::nearest`] does this for one part, with its edges in the lanes.
    #[inline(always)]
    pub fn nearest(&self, point: Vec2s) -> (Lanes, Vec2s) {
        let (mut places, mut is_inside) = ([Vec2s::default(); N], self.has_inside);
        for (index, place) in places.iter_mut().enumerate() {
            *place = self.edge(index).locate(point);
            is_inside &= place.x.simd_le(ZERO);
        }
        let scored = |index: usize| {
            let place = places[index];
            (Edges { start: place, ..self.edge(index) }, is_inside.select(place.x, -place.length_squared()))
        };
        let (Edges { start: place, normal, .. }, score) = Edges::best(N, scored);
        let distance = is_inside.select(score, (-score).sqrt());
        let slope = Vec2s { x: place.x / distance, y: place.y / distance };
        (distance - self.radius, Vec2s::select(distance.simd_gt(ZERO), normal.rotated(slope), normal))
    }
}
