//! What holds for a whole world.

use glam::Vec2;

use crate::error::{Error, check};
use crate::math::Wrap;
use crate::{Body, Material, Shape};

/// How a [`World`](crate::World) starts. The world has a getter and a setter for each.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Settings {
    pub(crate) gravity: Vec2,
    pub(crate) substeps: u32,
    pub(crate) sleeping: bool,
    pub(crate) bounds: Option<Bounds>,
}

impl Default for Settings {
    /// No gravity, since no direction is assumed to be up; 4 substeps; sleeping on; no bounds.
    fn default() -> Self {
        Self { gravity: Vec2::ZERO, substeps: 4, sleeping: true, bounds: None }
    }
}

impl Settings {
    /// The acceleration of every dynamic body, in length / time².
    pub fn gravity(self, gravity: impl Into<Vec2>) -> Self {
        Self { gravity: gravity.into(), ..self }
    }

    /// The solver passes in a step, from 1 to 256. Twice as many give a quarter of the overlap.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// Whether supported bodies that have come to rest stop costing time.
    pub fn sleeping(self, sleeping: bool) -> Self {
        Self { sleeping, ..self }
    }

    /// Closes the world in with walls, or wraps it around.
    pub fn bounds(self, bounds: Bounds) -> Self {
        Self { bounds: Some(bounds), ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check::vector("gravity", self.gravity)?;
        check::that((1..=256).contains(&self.substeps), "substeps", self.substeps as f32, "from 1 to 256")?;
        self.bounds.as_ref().map_or(Ok(()), Bounds::validate)
    }

    pub(crate) fn wrap(&self) -> Wrap {
        self.bounds.map_or_else(Wrap::default, |bounds| Wrap {
            origin: bounds.min,
            period: Vec2::select(bounds.wraps.into(), bounds.max - bounds.min, Vec2::ZERO),
        })
    }
}

/// The edges of a world. Each axis has two walls, or wraps around.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Bounds {
    min: Vec2,
    max: Vec2,
    wraps: [bool; 2],
    material: Material,
}

impl Bounds {
    /// Four walls around the box between two corners.
    pub fn new(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        Self { min: min.into(), max: max.into(), wraps: [false; 2], material: Material::OBSTACLE }
    }

    /// Along x, and along y: whether a body that leaves one side enters the other. Dynamic bodies
    /// collide, and joints hold, across the seam. Obstacles, fields and queries do not reach across it.
    pub fn wrapping(self, x: bool, y: bool) -> Self {
        Self { wraps: [x, y], ..self }
    }

    /// What the walls are made of.
    pub fn material(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// The low and the high corner.
    pub fn corners(&self) -> [Vec2; 2] {
        [self.min, self.max]
    }

    /// Whether x wraps, and whether y does.
    pub fn wraps(&self) -> [bool; 2] {
        self.wraps
    }

    /// What the walls are made of.
    pub fn wall_material(&self) -> Material {
        self.material
    }

    fn validate(&self) -> Result<(), Error> {
        check::size("the width of the bounds", self.max.x - self.min.x)?;
        check::size("the height of the bounds", self.max.y - self.min.y)?;
        self.material.validate()?;
        self.walls().map_or(Ok(()), |walls| walls.validate())
    }

    /// The walls, as one fixed body.
    pub(crate) fn walls(&self) -> Option<Body> {
        let (size, center) = (self.max - self.min, 0.5 * self.min + 0.5 * self.max);
        let thickness = 0.25 * size.min_element();
        let sides = [Vec2::X, Vec2::Y].into_iter().zip(self.wraps).filter(|(_, wraps)| !wraps);
        let walls = sides.flat_map(|(axis, _)| [axis, -axis]).map(|outwards| {
            let extent =
                Vec2::select(outwards.cmpeq(Vec2::ZERO), size + 2.0 * thickness, Vec2::splat(thickness));
            Shape::rect(extent.x, extent.y).placed(outwards * 0.5 * (size + thickness), 0.0)
        });
        (self.wraps != [true; 2])
            .then(|| Body::fixed(Shape::compound(walls)).position(center).material(self.material))
    }
}
