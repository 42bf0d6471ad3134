//! Outlines, and regions of the world.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use shingle::{Body, Form, Settings, World};

use crate::arrays::{self, pair, points, vector_array};
use crate::description::{Filter, Material};
use crate::error::{Failure, Outcome, check_count};
use crate::threads::guarded;
use crate::values::{count, show};

/// The outline of a body. It never changes, and any number of bodies can share one.
#[pyclass(frozen, eq, module = "shingle")]
#[derive(PartialEq)]
pub struct Shape(pub shingle::Shape);

impl Shape {
    /// Refuses a bad shape where it is made, and not where it is spawned.
    fn checked(make: impl FnOnce() -> shingle::Shape) -> Outcome<Self> {
        guarded(|| {
            let shape = make();
            shape.validate()?;
            Ok(Self(shape))
        })
    }

    /// The shapes in any iterable.
    pub fn list(shapes: &Bound<PyAny>) -> Outcome<Vec<shingle::Shape>> {
        arrays::list("shapes", shapes, |item| match item.cast::<Self>() {
            Ok(shape) => Ok(shape.get().0.clone()),
            Err(_) => Err(Failure::expected("each shape", "a shingle.Shape", &item)),
        })
    }
}

#[pymethods]
impl Shape {
    /// A disc about the origin.
    #[staticmethod]
    fn ball(radius: f32) -> Outcome<Self> {
        Self::checked(|| shingle::Shape::ball(radius))
    }

    /// A point mass. It takes forces and joints, but never collides or turns.
    #[staticmethod]
    fn point() -> Self {
        Self(shingle::Shape::point())
    }

    /// A rectangle about the origin, of full width and height.
    #[staticmethod]
    fn rect(width: f32, height: f32) -> Outcome<Self> {
        Self::checked(|| shingle::Shape::rect(width, height))
    }

    /// A solid polygon, convex or concave, in either winding.
    #[staticmethod]
    #[pyo3(signature = (corners))]
    fn polygon(corners: &Bound<PyAny>) -> Outcome<Self> {
        let corners = points("corners", corners)?;
        Self::checked(|| shingle::Shape::polygon(corners))
    }

    /// The smallest convex polygon that holds some points.
    #[staticmethod]
    fn hull(points: &Bound<PyAny>) -> Outcome<Self> {
        let points = arrays::points("points", points)?;
        Self::checked(|| shingle::Shape::hull(points))
    }

    /// A regular polygon about the origin, with a corner at `radius` along x.
    #[staticmethod]
    fn regular(sides: i64, radius: f32) -> Outcome<Self> {
        let sides = count("sides", sides)?;
        Self::checked(|| shingle::Shape::regular(sides, radius))
    }

    /// A solid ring about the origin, between two radii.
    #[staticmethod]
    fn ring(inner: f32, outer: f32) -> Outcome<Self> {
        Self::checked(|| shingle::Shape::ring(inner, outer))
    }

    /// A capsule along x, about the origin. `length` lies between the centres of its two ends.
    #[staticmethod]
    fn capsule(length: f32, radius: f32) -> Outcome<Self> {
        Self::checked(|| shingle::Shape::capsule(length, radius))
    }

    /// A line that is solid from both sides. With a `radius` it is a capsule.
    #[staticmethod]
    #[pyo3(signature = (start, end, radius=0.0))]
    fn segment(start: [f32; 2], end: [f32; 2], radius: f32) -> Outcome<Self> {
        Self::checked(|| shingle::Shape::segment(start, end).rounded(radius))
    }

    /// Segments from each point to the next, for ground and funnels. A `closed` one is a hollow drum.
    #[staticmethod]
    #[pyo3(signature = (points, *, closed=false))]
    fn chain(points: &Bound<PyAny>, closed: bool) -> Outcome<Self> {
        let points = arrays::points("points", points)?;
        Self::checked(|| {
            if closed { shingle::Shape::closed_chain(points) } else { shingle::Shape::chain(points) }
        })
    }

    /// Capsule vanes spread evenly about the origin, the first along x.
    #[staticmethod]
    fn agitator(vanes: i64, length: f32, radius: f32) -> Outcome<Self> {
        let vanes = count("vanes", vanes)?;
        Self::checked(|| shingle::Shape::agitator(vanes, length, radius))
    }

    /// Several shapes as one. Give each piece its place with `placed`, and a surface of its own with `with_surface`.
    #[staticmethod]
    fn compound(shapes: &Bound<PyAny>) -> Outcome<Self> {
        let shapes = Self::list(shapes)?;
        let parts = |sum: usize, shape: &shingle::Shape| {
            let sum = sum + shape.parts().count();
            check_count("parts", sum, shingle::Shape::MAX_PARTS).map(|()| sum)
        };
        shapes.iter().try_fold(0, parts)?;
        Self::checked(|| shingle::Shape::compound(shapes))
    }

    /// This shape, turned by `angle` and then moved to `position`.
    #[pyo3(signature = (position, angle=0.0))]
    fn placed(&self, position: [f32; 2], angle: f32) -> Outcome<Self> {
        Self::checked(|| self.0.clone().placed(position, angle))
    }

    /// This shape, grown by `radius` all round, which rounds its corners.
    fn rounded(&self, radius: f32) -> Outcome<Self> {
        Self::checked(|| self.0.clone().rounded(radius))
    }

    /// This shape, with a material, a filter or a density in place of its body's, as a sensor, or solid only
    /// to what meets it from the side `one_way`.
    #[pyo3(signature = (*, material=None, filter=None, density=None, sensor=None, one_way=None))]
    fn with_surface(
        &self,
        material: Option<&Bound<Material>>,
        filter: Option<&Bound<Filter>>,
        density: Option<f32>,
        sensor: Option<bool>,
        one_way: Option<[f32; 2]>,
    ) -> Outcome<Self> {
        use shingle::Shape as Own;
        let mut shape = self.0.clone();
        shape = material.map(|it| it.as_super().get().value()).into_iter().fold(shape, Own::material);
        shape = filter.map(|it| it.as_super().get().value()).into_iter().fold(shape, Own::filter);
        shape = density.into_iter().fold(shape, Own::density);
        shape = one_way.into_iter().fold(shape, Own::one_way);
        // A piece that is a sensor is valid only beside a solid one.
        Ok(Self(sensor.into_iter().fold(shape, Own::sensor)))
    }

    /// The area, which times a density is a mass.
    #[getter]
    fn area(&self) -> f32 {
        self.0.area()
    }

    /// The convex parts that collide, each as its corners and how far its surface lies outside those.
    #[getter]
    fn parts<'py>(&self, py: Python<'py>) -> Outcome<Vec<(Bound<'py, PyAny>, f32)>> {
        let corners = |points: &[_]| vector_array(py, points.iter().copied(), &[points.len()]);
        self.0.parts().map(|part| Ok((corners(part.points())?, part.radius()))).collect()
    }

    /// A shape is stored as a snapshot of one body, a format that every later version reads.
    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Outcome<(Bound<'py, PyAny>, (Bound<'py, PyBytes>,))> {
        let bytes = guarded(|| {
            let mut world = World::new(Settings::default())?;
            world.spawn(Body::fixed(this.get().0.clone()))?;
            Ok(world.snapshot_without_caches())
        })?;
        Ok((this.get_type().getattr("_restore")?, (PyBytes::new(this.py(), &bytes),)))
    }

    #[staticmethod]
    fn _restore(bytes: &[u8]) -> Outcome<Self> {
        let shape = guarded(|| Ok(World::restore(bytes)?.bodies().next().map(|body| body.shape())))?;
        shape.map(Self).ok_or_else(|| Failure::value("the snapshot holds no shape"))
    }

    fn __repr__(&self) -> String {
        match self.0.form() {
            Form::Point => "Shape.point()".into(),
            Form::Ball { radius, .. } => format!("Shape.ball({radius:?})"),
            Form::Rect { width, height, rounding: 0.0, .. } => format!("Shape.rect({width:?}, {height:?})"),
            Form::Capsule { length, radius, .. } => format!("Shape.capsule({length:?}, {radius:?})"),
            _ => format!("<Shape parts={} area={:?}>", self.0.parts().count(), self.area()),
        }
    }
}

/// A part of the world, to fill, emit in, drain or dig: a shape, turned by `angle` and then moved to `position`.
#[pyclass(frozen, eq, module = "shingle")]
#[derive(PartialEq)]
pub struct Region(pub shingle::Region);

#[pymethods]
impl Region {
    #[new]
    #[pyo3(signature = (shape, position=None, angle=0.0))]
    fn new(shape: &Shape, position: Option<[f32; 2]>, angle: f32) -> Self {
        Self(shingle::Region::new(shape.0.clone(), position.unwrap_or_default(), angle))
    }

    /// The box between two opposite corners.
    #[staticmethod]
    fn rect(corner: [f32; 2], opposite: [f32; 2]) -> Self {
        Self(shingle::Region::rect(corner, opposite))
    }

    /// A disc.
    #[staticmethod]
    fn circle(center: [f32; 2], radius: f32) -> Self {
        Self(shingle::Region::circle(center, radius))
    }

    /// One point, as a nozzle.
    #[staticmethod]
    fn point(point: [f32; 2]) -> Self {
        Self(shingle::Region::point(point))
    }

    fn __contains__(&self, point: [f32; 2]) -> Outcome<bool> {
        guarded(|| Ok(self.0.contains(point)))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> (Bound<'py, PyType>, (Shape, (f32, f32), f32)) {
        let region = &this.get().0;
        (this.get_type(), (Shape(region.shape().clone()), pair(region.position()), region.angle()))
    }

    fn __repr__(&self) -> String {
        let shape = Shape(self.0.shape().clone()).__repr__();
        format!("Region({shape}, {}, {:?})", show(&self.0.position().into()), self.0.angle())
    }
}
