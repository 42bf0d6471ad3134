//! Shapes. Every one but the plain ball becomes a list of rounded convex parts.

mod convex;
mod edges;
mod form;
mod gap;
mod geometry;
mod moments;
mod outline;
mod pieces;
mod surfaces;
mod tile;

use std::f32::consts::TAU;
use std::sync::{Arc, OnceLock};

use glam::Vec2;

pub(crate) use convex::{Convex, TurnedBox};
#[cfg(feature = "snapshots")]
pub(crate) use form::RING_SIDES;
pub use form::{Form, Piece};
pub(crate) use gap::Gap;
pub(crate) use geometry::{Geometry, turned_parts};
pub(crate) use moments::Moments;
pub(crate) use pieces::Pieces;
pub use tile::Tile;

use crate::error::{Error, check};
use crate::math::rotation;
use crate::surface::Surface;

/// The outline of a body, in the body's own coordinates.
///
/// Making a shape never fails: a bad one is refused, with its cause, when a body is given it.
/// Clones share their geometry, so make a shape once for many bodies.
#[derive(Clone, Debug)]
#[doc(alias("Collider", "SharedShape"))]
pub struct Shape(Repr);

#[derive(Clone, Debug)]
enum Repr {
    Point,
    Ball(f32),
    Parts(Arc<Built>),
}

struct Built {
    form: Form,
    geometry: Result<Geometry, Error>,
    /// The shape that it was, if a body has moved its centre of mass.
    uncentered: Option<Shape>,
    /// Found when it is first drawn.
    edges: OnceLock<Box<edges::Edges>>,
}

impl Built {
    fn shape(form: Form, center: Option<Vec2>, uncentered: Option<Shape>) -> Shape {
        let geometry = Geometry::of(&form, center);
        Shape(Repr::Parts(Arc::new(Self { form, geometry, uncentered, edges: OnceLock::new() })))
    }
}

/// All else follows from the form.
impl std::fmt::Debug for Built {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.form.fmt(formatter)
    }
}

impl Shape {
    /// The most points in one polygon.
    pub const MAX_POLYGON_POINTS: usize = 2048;

    /// The most convex parts in one shape: the segments of a chain, or the pieces of a compound.
    pub const MAX_PARTS: usize = 1 << 20;

    /// A disc about the origin.
    #[doc(alias("circle", "b2Circle"))]
    pub const fn ball(radius: f32) -> Self {
        Self(Repr::Ball(radius))
    }

    /// A point mass. It takes forces and joints, but never collides or turns. Its mass is 1
    /// unless one is given.
    pub const fn point() -> Self {
        Self(Repr::Point)
    }

    /// A rectangle about the origin, of full width and height.
    #[doc(alias("cuboid", "b2MakeBox"))]
    pub fn rect(width: f32, height: f32) -> Self {
        Form::Rect { width, height, rounding: 0.0 }.into()
    }

    /// A triangle, in either winding.
    pub fn triangle(a: impl Into<Vec2>, b: impl Into<Vec2>, c: impl Into<Vec2>) -> Self {
        Self::polygon([a.into(), b.into(), c.into()])
    }

    /// A solid polygon, convex or concave, in either winding. Repeated and collinear points are
    /// dropped. It must not cross itself.
    #[doc(alias("b2MakePolygon", "convex_decomposition"))]
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Form::Polygon { points: collect(points), rounding: 0.0 }.into()
    }

    /// The smallest convex polygon that holds some points.
    #[doc(alias("b2ComputeHull", "convex_hull"))]
    pub fn hull(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::polygon(outline::hull(collect(points)))
    }

    /// A solid ring about the origin, between two radii. Its outlines have 64 sides.
    #[doc(alias = "annulus")]
    pub fn ring(inner: f32, outer: f32) -> Self {
        Form::Ring { inner, outer, rounding: 0.0 }.into()
    }

    /// A regular polygon about the origin, with a corner at `radius` along x.
    pub fn regular(sides: usize, radius: f32) -> Self {
        Self::polygon((0..sides).map(|side| radius * rotation(TAU * side as f32 / sides as f32)))
    }

    /// A capsule along x, about the origin. `length` lies between the centres of its two ends.
    #[doc(alias("b2Capsule", "capsule_x"))]
    pub fn capsule(length: f32, radius: f32) -> Self {
        Form::Capsule { length, radius }.into()
    }

    /// A line with no thickness, solid from both sides. [Rounded](Self::rounded), it is a capsule.
    pub fn segment(from: impl Into<Vec2>, to: impl Into<Vec2>) -> Self {
        Self::chain([from.into(), to.into()])
    }

    /// Segments from each point to the next, for terrain and funnels.
    #[doc(alias("b2CreateChain", "polyline"))]
    pub fn chain(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Form::Chain { points: collect(points), closed: false, rounding: 0.0 }.into()
    }

    /// A [chain](Self::chain) that returns to its first point: a hollow drum.
    pub fn closed_chain(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Form::Chain { points: collect(points), closed: true, rounding: 0.0 }.into()
    }

    /// Capsule vanes spread evenly about the origin, the first along x.
    pub fn agitator(vanes: usize, length: f32, radius: f32) -> Self {
        Form::Agitator { vanes, length, radius }.into()
    }

    /// Several shapes as one. Give each its place with [`placed`](Self::placed). Where pieces
    /// overlap, their mass counts twice.
    ///
    /// Contacts, hits and sensors name a piece by its index in this list. A compound in the list adds all of
    /// its own pieces. Each can have its own [material](Self::material) and [filter](Self::filter), and be a
    /// [sensor](Self::sensor) or [one-way](Self::one_way).
    pub fn compound(shapes: impl IntoIterator<Item = Shape>) -> Self {
        Form::compound(shapes.into_iter().map(|shape| shape.form())).into()
    }

    /// This shape, turned by `angle` and then moved to `position`.
    #[must_use]
    #[doc(alias = "b2MakeOffsetBox")]
    pub fn placed(self, position: impl Into<Vec2>, angle: f32) -> Self {
        self.form().placed(position.into(), angle).into()
    }

    /// This shape, grown by `radius` all round, which rounds its corners.
    #[must_use]
    pub fn rounded(self, radius: f32) -> Self {
        self.form().rounded(radius).into()
    }

    /// How the shape was described.
    pub fn form(&self) -> Form {
        match &self.0 {
            Repr::Point => Form::Point,
            &Repr::Ball(radius) => Form::Ball { radius },
            Repr::Parts(built) => built.form.clone(),
        }
    }

    /// The radius, if this is a plain ball.
    pub fn as_ball(&self) -> Option<f32> {
        if let Repr::Ball(radius) = self.0 { Some(radius) } else { None }
    }

    /// The convex parts that collide, for drawing. A point, or a bad shape, has none.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        let ball = self.as_ball().map(|radius| Convex::new(&[Vec2::ZERO], radius));
        let parts = self.geometry().into_iter().flat_map(|geometry| geometry.parts.iter().copied());
        ball.into_iter().chain(parts).enumerate().map(|(index, part)| Part {
            piece: self.pieces().map_or(0, |pieces| pieces.piece_of(index)),
            surface: self.pieces().and_then(|pieces| pieces.surface_of(index)).copied().unwrap_or_default(),
            points: std::array::from_fn(|corner| part.points.lane(corner)),
            count: part.count,
            radius: part.radius,
        })
    }

    /// The area, which times a density is a mass.
    #[inline]
    pub fn area(&self) -> f32 {
        let ball = self.as_ball().map_or(0.0, |radius| 0.5 * TAU * radius * radius);
        self.geometry().map_or(ball, |geometry| geometry.area)
    }

    /// Says why a body would refuse this shape, if it would.
    ///
    /// # Errors
    ///
    /// If a length is out of range, the outline has a [fault](crate::ShapeFault), or it has too many
    /// points or parts.
    #[inline]
    pub fn validate(&self) -> Result<(), Error> {
        match &self.0 {
            Repr::Point => Ok(()),
            &Repr::Ball(radius) => check::size("radius", radius),
            Repr::Parts(built) => built.geometry.as_ref().map(|_| ()).map_err(Error::clone),
        }
    }

    /// This shape, for a body whose mass is centred at a point. A ball is then no plain one.
    pub(crate) fn centered(&self, center: Vec2) -> Self {
        Built::shape(self.form(), Some(center), Some(self.clone()))
    }

    /// As it was before that.
    pub(crate) fn uncentered(&self) -> Self {
        self.built().and_then(|built| built.uncentered.as_ref()).unwrap_or(self).clone()
    }

    /// What it is, if it is a tile of terrain.
    pub(crate) fn as_tile(&self) -> Option<&Tile> {
        if let Form::Tile(tile) = &self.built()?.form { Some(tile) } else { None }
    }

    fn built(&self) -> Option<&Built> {
        if let Repr::Parts(built) = &self.0 { Some(built) } else { None }
    }

    /// What a body of this shape counts towards [`World::MAX_PARTS`](crate::World::MAX_PARTS).
    #[inline]
    pub(crate) fn part_count(&self) -> usize {
        self.geometry().map_or(0, |geometry| geometry.parts.len())
    }

    /// The parts and their measures. Balls and points need none.
    #[inline]
    pub(crate) fn geometry(&self) -> Option<&Geometry> {
        if let Repr::Parts(built) = &self.0 { built.geometry.as_ref().ok() } else { None }
    }
}

/// One point more than any shape may have is enough to refuse an endless iterator.
fn collect(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Vec<Vec2> {
    points.into_iter().take(Shape::MAX_PARTS + 2).map(Into::into).collect()
}

impl From<Form> for Shape {
    fn from(form: Form) -> Self {
        match form {
            Form::Point => Self::point(),
            Form::Ball { radius } => Self::ball(radius),
            form => Built::shape(form, None, None),
        }
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Repr::Parts(a), Repr::Parts(b)) => Arc::ptr_eq(a, b) || a.form == b.form,
            (Repr::Point, Repr::Point) => true,
            (Repr::Ball(a), Repr::Ball(b)) => a == b,
            _ => false,
        }
    }
}

/// A convex part of a [`Shape`]: everything within a radius of a point, a segment or a polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    points: [Vec2; Convex::MAX_POINTS],
    count: usize,
    radius: f32,
    piece: u32,
    surface: Surface,
}

impl Part {
    /// The corners, turning from x towards y.
    pub fn points(&self) -> &[Vec2] {
        &self.points[..self.count]
    }

    /// How far the surface lies outside the corners.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Which piece of a [compound](Shape::compound) it belongs to. Any other shape is piece 0.
    pub fn piece(&self) -> u32 {
        self.piece
    }

    /// That piece's surface, with its one-way side as a unit vector in the whole shape's coordinates.
    pub fn surface(&self) -> &Surface {
        &self.surface
    }
}
