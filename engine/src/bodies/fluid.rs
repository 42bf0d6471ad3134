//! What a fluid is like, and the bodies that it is made of.

use glam::Vec2;

use super::{Body, Implied};
use crate::properties::{Group, properties};
use crate::shape::Shape;

properties! {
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
        pub density: f32 = 1.0, POSITIVE, DENSITY => density;
        /// Kinematic viscosity, in length² / time. It adds to the little that keeps particles calm.
        pub viscosity: f32 = 0.0, NON_NEGATIVE, powers(0, 2, -1) => viscosity;
        /// The energy of a length of surface, in mass · length / time².
        pub surface_tension: f32 = 0.0, NON_NEGATIVE, FORCE => surface_tension;
    }
}

impl Group for Fluid {
    fn blank() -> Self {
        Self::WATER
    }
}

impl Default for Fluid {
    fn default() -> Self {
        Self::WATER
    }
}

impl Fluid {
    /// The default: density 1, as for any body, with no viscosity or surface tension of its own.
    pub const WATER: Self = Self::with_defaults();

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
}
