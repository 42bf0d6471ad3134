//! What holds for a whole world.

use glam::Vec2;

use crate::bodies::Body;
use crate::error::{Error, check};
use crate::math::Wrap;
use crate::properties::{Declared, Range, properties, ranges};
use crate::shape::Shape;
use crate::surface::Material;
use crate::tuning::USUAL_SUBSTEPS;

properties! {
    /// How a [`World`](crate::World) starts. The world has a getter and a setter for each.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[must_use]
    #[doc(alias("b2WorldDef", "IntegrationParameters"))]
    pub struct Settings {
        /// The acceleration of every dynamic body.
        pub(crate) gravity: Vec2 = Vec2::ZERO, FINITE, ACCELERATION;
        /// The fewest solver passes in a step, unless that is left to the engine.
        pub(crate) substeps: u32, range(1.0, 256.0, "from 1 to 256"), NUMBER;
        /// The mean overlap that lasting contacts may have, over the radius or half thickness of the
        /// smaller body. It covers the errors of joints too, over their size.
        /// From 0.0001 to 0.25. A quarter of it takes twice the substeps.
        pub(crate) tolerance: f32 = 0.015, range(1e-4, 0.25, "from 0.0001 to 0.25"), NUMBER => tolerance;
        /// The most solver passes in a step: from [`substeps`](Self::substeps()) to 4,096.
        /// [`Stats::shortfall`](crate::Stats::shortfall) tells when a scene needs more.
        pub(crate) max_substeps: u32 = 256, CAP, NUMBER => max_substeps;
        /// The most times that contacts are looked for in a step, from 1 to 4,096.
        /// [`Stats::shortfall`](crate::Stats::shortfall) tells when a scene needs more.
        pub(crate) max_slices: u32 = 128, CAP, NUMBER => max_slices;
        /// The mean share by which fluid may be compressed, by its weight or its flow. From 0.001 to 0.05.
        /// Four times as much takes half the substeps, and makes water bouncier.
        pub(crate) fluid_compression: f32 = 0.01, range(1e-3, 0.05, "from 0.001 to 0.05"), NUMBER => fluid_compression;
        /// Whether supported bodies that have come to rest stop costing time.
        pub(crate) sleeping: bool = true => sleeping;
    }
    others {
        pub(crate) bounds: Option<Bounds>,
    }
    also {
        /// What the walls of the bounds are made of.
        Settings { bounds: Some(Bounds { material: walls, .. }), .. } => walls: Material;
    }
}

const CAP: Range = ranges::range(1.0, Settings::HIGHEST_CAP as f32, "from 1 to 4096");

impl Default for Settings {
    /// No gravity, since no direction is assumed to be up; sleeping on; no bounds; a tolerance of
    /// 1.5%; up to 256 substeps, in up to 128 slices; fluid that compresses by 1%.
    fn default() -> Self {
        Self::with_defaults(None)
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

    /// Holds a frame rate, at the price of accuracy: every step takes this many substeps, from 1 to
    /// 256, and looks for contacts at most once in four of them.
    pub fn fixed_budget(self, substeps: u32) -> Self {
        self.substeps(substeps).max_substeps(substeps).max_slices(substeps.div_ceil(4))
    }

    /// Closes the world in with walls, or wraps it around.
    pub fn bounds(self, bounds: Bounds) -> Self {
        Self { bounds: Some(bounds), ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.check()?;
        let fits = self.substeps.unwrap_or(1) <= self.max_substeps;
        check::that(fits, "max_substeps", self.max_substeps as f32, "from `substeps` to 4096")?;
        self.bounds.as_ref().map_or(Ok(()), Bounds::validate)
    }

    /// The fewest substeps for all but a crowd of balls.
    pub(crate) fn usual_substeps(&self) -> u32 {
        self.substeps.unwrap_or(USUAL_SUBSTEPS.min(self.max_substeps))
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
