//! What a fluid is like, and the bodies that it is made of.

use glam::Vec2;

use super::{Body, Implied};
use crate::error::{Error, check};
use crate::shape::Shape;

/// What a fluid is like. Its values are checked when a particle of it is spawned.
///
/// ```
/// use shingle::{Bounds, Fluid, Settings, World};
///
/// let tank = Bounds::new([0.0, 0.0], [2.0, 2.0]);
/// let mut world = World::new(Settings::default().gravity([0.0, -10.0]).bounds(tank))?;
/// world.spawn_all(Fluid::WATER.block([0.0, 0.0], [20, 10], 0.05))?;
/// world.spawn(Fluid::WATER.density(0.8).particle(0.05).position([1.5, 1.0]))?;
/// world.step(1.0 / 60.0)?;
/// assert_eq!(world.particles().count(), 201);
/// # Ok::<(), shingle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Fluid {
    /// Mass / length². Bodies of less density float.
    pub density: f32,
    /// Kinematic viscosity, in length² / time. It adds to the little that keeps particles calm.
    pub viscosity: f32,
    /// The energy of a length of surface, in mass · length / time².
    pub surface_tension: f32,
}

impl Default for Fluid {
    fn default() -> Self {
        Self::WATER
    }
}

impl Fluid {
    /// The default: density 1, as for any body, with no viscosity or surface tension of its own.
    pub const WATER: Self = Self { density: 1.0, viscosity: 0.0, surface_tension: 0.0 };

    /// With another [`density`](field@Self::density).
    pub const fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// With another [`viscosity`](field@Self::viscosity).
    pub const fn viscosity(self, viscosity: f32) -> Self {
        Self { viscosity, ..self }
    }

    /// With another [`surface_tension`](field@Self::surface_tension).
    pub const fn surface_tension(self, surface_tension: f32) -> Self {
        Self { surface_tension, ..self }
    }

    /// One particle, which stands for a square of fluid with sides of `spacing`.
    ///
    /// It is a ball of that diameter, and takes any of a [`Body`]'s builders. It has no friction:
    /// fluid clings to solids by its viscosity.
    pub fn particle(self, spacing: f32) -> Body {
        let ball = Body::dynamic(Shape::ball(0.5 * spacing)).lock_rotation(true).can_sleep(false);
        let implied = Implied { mass: true, moment: false };
        Body { fluid: Some(self), implied, ..ball.friction(0.0) }.density(self.density)
    }

    /// Particles at rest that fill a box from its low `corner`: so many along x, and along y.
    pub fn block(
        self,
        corner: impl Into<Vec2>,
        [columns, rows]: [usize; 2],
        spacing: f32,
    ) -> impl ExactSizeIterator<Item = Body> {
        let (corner, particle) = (corner.into(), self.particle(spacing));
        (0..columns.saturating_mul(rows)).map(move |index| {
            let site = Vec2::new((index / rows) as f32, (index % rows) as f32);
            particle.clone().position(corner + (site + 0.5) * spacing)
        })
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check::positive("density", self.density)?;
        check::non_negative("viscosity", self.viscosity)?;
        check::non_negative("surface tension", self.surface_tension)
    }
}
