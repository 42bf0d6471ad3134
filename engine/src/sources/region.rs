//! A part of the plane.

use glam::Vec2;

use crate::error::{Error, check};
use crate::math::{Aabb, Random};
use crate::shape::turned_parts;
use crate::shape::{Convex, Shape};

/// A shape at a place in the world, for a [`Fill`](super::Fill), an [`Emitter`](super::Emitter)
/// or a [`Sink`](super::Sink).
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub(crate) shape: Shape,
    pub(crate) position: Vec2,
    pub(crate) angle: f32,
}

impl Region {
    /// Any shape, turned by `angle` and then moved to `position`.
    pub fn new(shape: Shape, position: impl Into<Vec2>, angle: f32) -> Self {
        Self { shape, position: position.into(), angle }
    }

    /// The box between two opposite corners.
    pub fn rect(corner: impl Into<Vec2>, opposite: impl Into<Vec2>) -> Self {
        let (corner, opposite) = (corner.into(), opposite.into());
        let size = (opposite - corner).abs();
        Self::new(Shape::rect(size.x, size.y), 0.5 * corner + 0.5 * opposite, 0.0)
    }

    /// A disc.
    pub fn circle(center: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(Shape::ball(radius), center, 0.0)
    }

    /// One point, as a nozzle.
    pub fn point(point: impl Into<Vec2>) -> Self {
        Self::new(Shape::point(), point, 0.0)
    }

    /// The outline, in its own coordinates.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Where the shape's origin lies.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// How far the shape is turned.
    pub fn angle(&self) -> f32 {
        self.angle
    }

    /// Whether a point lies inside, or on the edge.
    pub fn contains(&self, point: impl Into<Vec2>) -> bool {
        let offset = point.into() - self.position;
        self.parts().any(|part| part.nearest(offset).distance <= 0.0)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.shape.validate()?;
        check::vector("the region's position", self.position)?;
        check::finite("the region's angle", self.angle)
    }

    /// The parts, about [`position`](Self::position).
    pub(crate) fn parts(&self) -> impl Iterator<Item = Convex> {
        turned_parts(&self.shape, self.angle)
    }
}

pub(super) fn bounds_of(parts: &[Convex]) -> Aabb {
    parts.iter().map(Convex::bounds).fold(Aabb::EMPTY, Aabb::union)
}

/// Draws points evenly from a region, about its position.
pub(super) struct Sampler {
    parts: Vec<Convex>,
    /// The running total of the areas of the parts' boxes.
    areas: Vec<f32>,
}

impl Sampler {
    pub fn new(region: &Region) -> Self {
        let parts: Vec<Convex> = region.parts().collect();
        let areas = parts.iter().map(Convex::bounds).scan(0.0, |total, Aabb { min, max }| {
            // A line along an axis still gets a share.
            *total += (max - min).max(Vec2::splat(1e-3 * min.distance(max))).element_product();
            Some(*total)
        });
        Self { areas: areas.collect(), parts }
    }

    pub fn point(&self, random: &mut Random) -> Vec2 {
        let mut point = Vec2::ZERO;
        for _ in 0..8 {
            let share = random.fraction() * self.areas[self.areas.len() - 1];
            let part = &self.parts[self.areas.partition_point(|&total| total < share)];
            let Aabb { min, max } = part.bounds();
            point = min + (max - min) * Vec2::new(random.fraction(), random.fraction());
            let nearest = part.nearest(point);
            if nearest.distance <= 0.0 {
                break;
            }
            // What is too thin to hit takes the nearest point to a miss.
            point -= nearest.normal * nearest.distance;
        }
        point
    }
}
