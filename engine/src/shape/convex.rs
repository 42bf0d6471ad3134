//! The one solid that collides: a rounded convex polygon, with a corner in each lane.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::math::{Aabb, LaneOps, Lanes, Pose, Vec2s, WIDTH, lanes_of, rotation};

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
    /// Around the core.
    pub turned_box: TurnedBox,
}

/// A box along a core's longest edge, which fits a slanted part far better than an upright one.
#[derive(Clone, Copy, Debug)]
pub struct TurnedBox {
    pub center: Vec2,
    pub axis: Vec2,
    /// Along the axis, and across it.
    pub half_size: Vec2,
}

impl TurnedBox {
    fn around(points: Vec2s, axis: Vec2) -> Self {
        let Aabb { min, max } = bounds(points.rotated(Vec2s::splat(Vec2::new(axis.x, -axis.y))));
        Self { center: axis.rotate(0.5 * (min + max)), axis, half_size: 0.5 * (max - min) }
    }

    #[inline(always)]
    pub fn placed(&self, pose: Pose) -> Self {
        Self { center: pose.to_world(self.center), axis: pose.rotation.rotate(self.axis), ..*self }
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        let half_size = self.axis.abs() * self.half_size.x + self.axis.perp().abs() * self.half_size.y;
        Aabb { min: self.center - half_size, max: self.center + half_size }
    }
}

#[inline(always)]
fn bounds(points: Vec2s) -> Aabb {
    let max = Vec2::new(points.x.largest(), points.y.largest());
    Aabb { min: -Vec2::new((-points.x).largest(), (-points.y).largest()), max }
}

/// The first edge with the highest score, and that score.
#[inline(always)]
fn best_edge(scores: Lanes) -> (usize, f32) {
    let best = scores.largest();
    (scores.simd_eq(Lanes::splat(best)).to_bitmask().trailing_zeros() as usize % WIDTH, best)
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
        let (outwards, lengths) = (points - Vec2s::splat(center), lanes_of(|lane| edge(lane).length()));
        Self {
            points,
            normals,
            lengths,
            count,
            radius,
            center,
            thickness: radius + (-(-outwards.dot(normals)).largest()).max(0.0),
            reach: radius + outwards.length().largest(),
            turned_box: TurnedBox::around(points, normals.lane(best_edge(lengths).0).perp()),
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
            turned_box: TurnedBox { center, axis: Vec2::X, half_size: Vec2::ZERO },
        }
    }

    #[inline]
    pub fn placed(&self, pose: Pose) -> Self {
        let rotation = Vec2s::splat(pose.rotation);
        Self {
            points: self.points.rotated(rotation) + Vec2s::splat(pose.position),
            normals: self.normals.rotated(rotation),
            center: pose.to_world(self.center),
            turned_box: self.turned_box.placed(pose),
            ..*self
        }
    }

    #[inline]
    pub fn moved(&self, by: Vec2) -> Self {
        let turned_box = TurnedBox { center: self.turned_box.center + by, ..self.turned_box };
        Self { points: self.points + Vec2s::splat(by), center: self.center + by, turned_box, ..*self }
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

    /// Points along its surface, with a rounded corner as sides of up to a 32nd of a turn.
    pub fn outline(&self) -> impl Iterator<Item = Vec2> {
        (0..self.count).flat_map(move |corner| {
            let [before, after] =
                [corner + self.count - 1, corner].map(|edge| self.normals.lane(edge % self.count));
            let sweep = if self.count == 1 {
                TAU
            } else {
                libm::atan2f(before.perp_dot(after).abs(), before.dot(after))
            };
            let sides = if self.radius > 0.0 { (sweep * (32.0 / TAU)).ceil() } else { 0.0 };
            let normal = move |step: usize| rotation(sweep * step as f32 / sides.max(1.0)).rotate(before);
            (0..=sides as usize).map(move |step| self.points.lane(corner) + self.radius * normal(step))
        })
    }

    pub fn bounds(&self) -> Aabb {
        bounds(self.points).grown(self.radius)
    }

    /// The nearest surface to `point`.
    #[inline(always)]
    pub fn nearest(&self, point: Vec2) -> Nearest {
        let offsets = Vec2s::splat(point) - self.points;
        let heights = offsets.dot(self.normals);
        if self.count > 2 && heights.simd_le(Lanes::ZERO).all() {
            let (edge, height) = best_edge(heights);
            return Nearest { distance: height - self.radius, normal: self.normals.lane(edge) };
        }
        let along = self.normals.cross(offsets);
        let beyond = along - along.within(Lanes::ZERO, self.lengths);
        let (edge, score) = best_edge(-(heights * heights + beyond * beyond));
        let (distance, face) = ((-score).sqrt(), self.normals.lane(edge));
        let slope = Vec2::new(heights.as_array()[edge], beyond.as_array()[edge]) / distance;
        Nearest {
            distance: distance - self.radius,
            normal: if distance > 0.0 { face.rotate(slope) } else { face },
        }
    }
}
