//! The one solid that collides: a rounded convex polygon, with a corner in each lane.

use glam::Vec2;

use crate::math::{Aabb, LaneOps, Lanes, Pose, Vec2s, WIDTH, lanes_of};

/// Everything within `radius` of a point, a segment or a convex polygon: its core.
///
/// Edge `i` runs from corner `i` to the next. Spare lanes repeat the first.
#[derive(Clone, Copy, Debug)]
pub struct Convex {
    pub points: Vec2s,
    pub normals: Vec2s,
    pub lengths: Lanes,
    pub count: usize,
    pub radius: f32,
    /// A point well inside.
    pub center: Vec2,
    /// The distance from `center` to the nearest surface.
    pub thickness: f32,
    /// The distance from `center` to the furthest surface.
    pub reach: f32,
}

/// Where a point lies from a surface.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    /// Negative inside.
    pub distance: f32,
    /// The surface's outward normal there.
    pub normal: Vec2,
}

impl Convex {
    pub const MAX_POINTS: usize = WIDTH;

    /// A ball of no size, at the origin.
    pub const POINT: Self = Self::ball(Vec2::ZERO, 0.0);

    /// From one to eight distinct corners that turn from x towards y.
    pub fn new(corners: &[Vec2], radius: f32) -> Self {
        let count = corners.len();
        let index = |lane: usize| if lane < count { lane } else { 0 };
        let edge = |lane: usize| corners[(index(lane) + 1) % count] - corners[index(lane)];
        let points = Vec2s::of(|lane| corners[index(lane)]);
        let normals = Vec2s::of(|lane| -edge(lane).normalize_or(Vec2::Y).perp());
        let center = corners.iter().sum::<Vec2>() / count as f32;
        let outwards = points - Vec2s::splat(center);
        Self {
            points,
            normals,
            lengths: lanes_of(|lane| edge(lane).length()),
            count,
            radius,
            center,
            thickness: radius + (-(-outwards.dot(normals)).largest()).max(0.0),
            reach: radius + outwards.length().largest(),
        }
    }

    #[inline]
    pub const fn ball(center: Vec2, radius: f32) -> Self {
        let (points, normals) = (Vec2s::splat(center), Vec2s::splat(Vec2::X));
        Self {
            points,
            normals,
            lengths: Lanes::ZERO,
            count: 1,
            radius,
            center,
            thickness: radius,
            reach: radius,
        }
    }

    #[inline]
    pub fn placed(&self, pose: Pose) -> Self {
        let rotation = Vec2s::splat(pose.rotation);
        Self {
            points: self.points.rotated(rotation) + Vec2s::splat(pose.position),
            normals: self.normals.rotated(rotation),
            center: pose.to_world(self.center),
            ..*self
        }
    }

    #[inline]
    pub fn moved(&self, by: Vec2) -> Self {
        Self { points: self.points + Vec2s::splat(by), center: self.center + by, ..*self }
    }

    #[inline]
    pub fn corners(&self) -> impl Iterator<Item = Vec2> + Clone {
        (0..self.count.min(WIDTH)).map(|corner| self.points.lane(corner))
    }

    #[inline]
    pub fn edge(&self, index: usize) -> [Vec2; 2] {
        // The lane after the last corner repeats the first.
        [self.points.lane(index), self.points.lane((index + 1) % WIDTH)]
    }

    pub fn bounds(&self) -> Aabb {
        self.corners().fold(Aabb::EMPTY, |all, corner| all.union(Aabb::around(corner, self.radius)))
    }

    /// The direction of the longest edge.
    pub fn long_axis(&self) -> Vec2 {
        self.normals.lane(self.best_edge(self.lengths).0).perp()
    }

    /// The first edge with the highest score, and that score.
    #[inline(always)]
    pub fn best_edge(&self, scores: Lanes) -> (usize, f32) {
        let best = scores.largest();
        (scores.simd_eq(Lanes::splat(best)).to_bitmask().trailing_zeros() as usize % WIDTH, best)
    }

    /// The nearest surface to `point`.
    #[inline(always)]
    pub fn nearest(&self, point: Vec2) -> Nearest {
        let offsets = Vec2s::splat(point) - self.points;
        let heights = offsets.dot(self.normals);
        if self.count > 2 && heights.simd_le(Lanes::ZERO).all() {
            let (edge, height) = self.best_edge(heights);
            return Nearest { distance: height - self.radius, normal: self.normals.lane(edge) };
        }
        let along = self.normals.cross(offsets);
        let beyond = along - along.within(Lanes::ZERO, self.lengths);
        let (edge, score) = self.best_edge(-(heights * heights + beyond * beyond));
        let (distance, face) = ((-score).sqrt(), self.normals.lane(edge));
        let slope = Vec2::new(heights.as_array()[edge], beyond.as_array()[edge]) / distance;
        Nearest {
            distance: distance - self.radius,
            normal: if distance > 0.0 { face.rotate(slope) } else { face },
        }
    }
}
