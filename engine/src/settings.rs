//! What holds for a whole world.

use glam::Vec2;

use crate::bodies::Body;
use crate::error::{Error, check};
use crate::math::Wrap;
use crate::shape::Shape;
use crate::surface::Material;
use crate::tuning::USUAL_SUBSTEPS;

/// How a [`World`](crate::World) starts. The world has a getter and a setter for each.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[doc(alias("b2WorldDef", "IntegrationParameters"))]
pub struct Settings {
    pub(crate) gravity: Vec2,
    /// `None` leaves the fewest to the engine.
    pub(crate) substeps: Option<u32>,
    pub(crate) sleeping: bool,
    pub(crate) bounds: Option<Bounds>,
    pub(crate) accuracy: Accuracy,
}

/// How right a step should be, and the most that it may spend on that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Accuracy {
    pub tolerance: f32,
    pub max_substeps: u32,
    pub max_slices: u32,
    pub fluid_compression: f32,
}

impl Default for Accuracy {
    fn default() -> Self {
        Self { tolerance: 0.015, max_substeps: 256, max_slices: 128, fluid_compression: 0.01 }
    }
}

impl Default for Settings {
    /// No gravity, since no direction is assumed to be up; sleeping on; no bounds; a tolerance of
    /// 1.5%; up to 256 substeps, in up to 128 slices; fluid that compresses by 1%.
    fn default() -> Self {
        Self {
            gravity: Vec2::ZERO,
            substeps: None,
            sleeping: true,
            bounds: None,
            accuracy: Accuracy::default(),
        }
    }
}

impl Settings {
    /// The highest that [`max_substeps`](Self::max_substeps) and [`max_slices`](Self::max_slices) go.
    pub const HIGHEST_CAP: u32 = 4096;

    /// The acceleration of every dynamic body, in length / time².
    pub fn gravity(self, gravity: impl Into<Vec2>) -> Self {
        Self { gravity: gravity.into(), ..self }
    }

    /// The fewest solver passes in a step, from 1 to 256. The engine adds more where the scene needs
    /// them. Twice as many give a quarter of the overlap.
    ///
    /// With `None`, the default, the fewest are four. A crowd of plain balls may then go down to three where
    /// it lies in heaps, and to one where no force acts.
    pub fn substeps(self, substeps: impl Into<Option<u32>>) -> Self {
        Self { substeps: substeps.into(), ..self }
    }

    /// The mean overlap that lasting contacts may have, over the radius or half thickness of the
    /// smaller body. It covers the errors of joints too, over their size.
    /// From 0.0001 to 0.25. A quarter of it takes twice the substeps.
    pub fn tolerance(self, tolerance: f32) -> Self {
        Self { accuracy: Accuracy { tolerance, ..self.accuracy }, ..self }
    }

    /// The most solver passes in a step: from [`substeps`](Self::substeps) to 4,096.
    /// [`Stats::shortfall`](crate::Stats::shortfall) tells when a scene needs more.
    pub fn max_substeps(self, max_substeps: u32) -> Self {
        Self { accuracy: Accuracy { max_substeps, ..self.accuracy }, ..self }
    }

    /// The most times that contacts are looked for in a step, from 1 to 4,096.
    /// [`Stats::shortfall`](crate::Stats::shortfall) tells when a scene needs more.
    pub fn max_slices(self, max_slices: u32) -> Self {
        Self { accuracy: Accuracy { max_slices, ..self.accuracy }, ..self }
    }

    /// Holds a frame rate, at the price of accuracy: every step takes this many substeps, from 1 to
    /// 256, and looks for contacts at most once in four of them.
    pub fn fixed_budget(self, substeps: u32) -> Self {
        self.substeps(substeps).max_substeps(substeps).max_slices(substeps.div_ceil(4))
    }

    /// The mean share by which fluid may be compressed, by its weight or its flow. From 0.001 to 0.05.
    /// Four times as much takes half the substeps, and makes water bouncier.
    pub fn fluid_compression(self, fluid_compression: f32) -> Self {
        Self { accuracy: Accuracy { fluid_compression, ..self.accuracy }, ..self }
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
        let substeps = self.substeps.unwrap_or(1);
        check::that((1..=256).contains(&substeps), "substeps", substeps as f32, "from 1 to 256")?;
        let Accuracy { tolerance, max_substeps, max_slices, fluid_compression } = self.accuracy;
        check::that((1e-4..=0.25).contains(&tolerance), "tolerance", tolerance, "from 0.0001 to 0.25")?;
        let fits = (substeps..=Self::HIGHEST_CAP).contains(&max_substeps);
        check::that(fits, "max_substeps", max_substeps as f32, "from `substeps` to 4096")?;
        let fits = (1..=Self::HIGHEST_CAP).contains(&max_slices);
        check::that(fits, "max_slices", max_slices as f32, "from 1 to 4096")?;
        let fits = (1e-3..=0.05).contains(&fluid_compression);
        check::that(fits, "fluid_compression", fluid_compression, "from 0.001 to 0.05")?;
        self.bounds.as_ref().map_or(Ok(()), Bounds::validate)
    }

    /// The fewest substeps for all but a crowd of balls.
    pub(crate) fn usual_substeps(&self) -> u32 {
        self.substeps.unwrap_or(USUAL_SUBSTEPS.min(self.accuracy.max_substeps))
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

    /// Along x, and along y: whether the two ends are joined in a seam, in place of their walls.
    ///
    /// Dynamic and kinematic bodies that leave one side enter the other. Contacts, joints, forces, queries,
    /// sensors and sources reach across the seam, by the shortest way. What hangs over it, by up to half of
    /// the world, is there on the other side.
    #[doc(alias("periodic", "torus", "toroidal", "seamless"))]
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

    pub(crate) fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by, ..self }
    }

    /// What the walls are made of.
    pub fn wall_material(&self) -> Material {
        self.material
    }

    pub(crate) fn area(&self) -> f64 {
        (self.max - self.min).as_dvec2().element_product()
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
