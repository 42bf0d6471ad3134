//! The description of a body that is yet to be spawned.

use glam::Vec2;

use super::{Fluid, Motion, NO_ROW, Row, Traits};
use crate::error::{Error, ShapeFault, check};
use crate::math::{Pose, wrap_angle};
use crate::properties::{Declared, Group, declare, words};
use crate::shape::Shape;
use crate::surface::{Combine, Filter, Material};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyKind {
    /// Forces, contacts and joints move it.
    #[default]
    Dynamic,
    /// It moves at the velocity that it is given, and nothing can push it.
    Kinematic,
    /// It stays where it is put.
    Fixed,
}

words! { BodyKind { "dynamic" => Dynamic, "kinematic" => Kinematic, "fixed" => Fixed } }

impl BodyKind {
    #[inline]
    pub(crate) fn default_material(self) -> Material {
        if self == Self::Dynamic { Material::DYNAMIC } else { Material::OBSTACLE }
    }

    #[inline]
    pub(crate) fn check_velocity(self, velocity: Vec2, spin: f32) -> Result<(), Error> {
        if self == Self::Fixed && (velocity != Vec2::ZERO || spin != 0.0) {
            return Err(Error::Unsupported("a fixed body cannot have a velocity: make it kinematic"));
        }
        Ok(())
    }
}

/// How a body's mass and moment are decided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inertia {
    pub density: f32,
    pub mass: Option<f32>,
    pub moment: Option<f32>,
}

impl Inertia {
    /// Inverse mass and inverse moment. Both are zero for an obstacle that has no area.
    #[inline(always)]
    pub fn inverses(&self, shape: &Shape, kind: BodyKind) -> Result<[f32; 2], Error> {
        check::positive("density", self.density)?;
        self.mass.map_or(Ok(()), |mass| check::positive("mass", mass))?;
        self.moment.map_or(Ok(()), |moment| check::positive("inertia", moment))?;
        let gyration = match (shape.geometry(), shape.as_ball()) {
            (Some(geometry), _) if geometry.area > 0.0 => geometry.gyration,
            (Some(_), _) if kind == BodyKind::Dynamic => return Err(ShapeFault::NoArea.into()),
            (Some(_), _) => return Ok([0.0; 2]),
            (None, Some(radius)) => 0.5 * radius * radius,
            (None, None) => return Ok([invert("mass", self.mass.unwrap_or(1.0))?, 0.0]),
        };
        let of_pieces = || shape.geometry().and_then(|geometry| geometry.mass);
        let mass = self.mass.or_else(of_pieces).unwrap_or(self.density * shape.area());
        Ok([invert("mass", mass)?, invert("inertia", self.moment.unwrap_or(mass * gyration))?])
    }
}

/// Which values of an [`Inertia`] the engine filled in, so that a density may replace them.
#[derive(Clone, Copy, Default)]
pub struct Implied {
    pub mass: bool,
    pub moment: bool,
}

/// Where its numbers came from does not make a body differ.
impl PartialEq for Implied {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Implied {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

#[inline]
pub fn check_mass(field: &'static str, value: f32) -> Result<(), Error> {
    check::that((1e-36..=1e37).contains(&value), field, value, "between 1e-36 and 1e37")
}

#[inline]
fn invert(field: &'static str, value: f32) -> Result<f32, Error> {
    check_mass(field, value).map(|()| 1.0 / value)
}

/// How many species there are. A set of them is the bits of a `u64`.
pub const SPECIES: u8 = 64;

#[inline]
pub fn check_species(species: u8) -> Result<(), Error> {
    check::that(species < SPECIES, "species", species.into(), "from 0 to 63")
}

/// A body to [spawn](crate::World::spawn). Its values are checked then.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[doc(alias("b2BodyDef", "RigidBodyBuilder"))]
pub struct Body {
    pub(crate) kind: BodyKind,
    pub(crate) shape: Shape,
    pub(crate) position: Vec2,
    pub(crate) angle: f32,
    pub(crate) velocity: Vec2,
    pub(crate) spin: f32,
    pub(crate) inertia: Inertia,
    pub(crate) implied: Implied,
    pub(crate) material: Material,
    pub(crate) filter: Filter,
    pub(crate) motion: Motion,
    pub(crate) traits: Traits,
    pub(crate) fluid: Option<Fluid>,
    pub(crate) species: u8,
    pub(crate) lifetime: Option<f32>,
    pub(crate) user_data: u64,
}

declare! {
    impl Body {
        /// What moves it.
        Body { kind, .. } => kind: BodyKind;
        /// Where the shape's origin lies.
        Body { position, .. } => position: Vec2, FINITE, LENGTH;
        /// The turn from x towards y.
        Body { angle, .. } => angle: f32, FINITE, ANGLE;
        /// Of a dynamic body's centre of mass, or a kinematic one's origin.
        Body { velocity, .. } => velocity: Vec2, FINITE, SPEED;
        /// How fast it turns.
        Body { spin: angular_velocity, .. } => angular_velocity: f32, FINITE, SPIN;
        /// It decides the mass, unless that is given.
        Body { inertia: Inertia { density, .. }, .. } => density: f32, POSITIVE, DENSITY;
        /// The mass, whatever the density.
        Body { inertia: Inertia { mass, .. }, .. } => mass: Option<f32>, POSITIVE, MASS;
        /// The moment about the centre of mass, if not that of an even solid.
        Body { inertia: Inertia { moment: inertia, .. }, .. } => inertia: Option<f32>, POSITIVE, powers(1, 2, 0);
        /// What it is a particle of.
        Body { fluid, .. } => fluid: Option<Fluid>;
        /// Its kind for pair forces.
        Body { species, .. } => species: u8, range(0.0, (SPECIES - 1) as f32, "from 0 to 63"), NUMBER;
        /// The time after which it is removed.
        Body { lifetime, .. } => lifetime: Option<f32>, NON_NEGATIVE, TIME;
        /// A number of the user's, which the engine only carries.
        Body { user_data, .. } => user_data: u64;
    }
    includes { material: Material, filter: Filter, motion: Motion, traits: Traits }
    hooks {
        fn conclude(&mut self, path: &str) {
            match (path, self.fluid) {
                ("density", _) => *self = self.clone().density(self.inertia.density),
                ("fluid.density", Some(fluid)) => *self = self.clone().density(fluid.density),
                ("mass", _) => self.implied.mass = false,
                ("inertia", _) => self.implied.moment = false,
                _ => {}
            }
        }
    }
}

impl Group for Body {
    fn blank() -> Self {
        Self::dynamic(Shape::point())
    }
}

/// Declares builders that each set one field.
macro_rules! builders {
    ($($(#[$doc:meta])* $name:ident($argument:ident: $Type:ty) => $($field:ident).+ = $value:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(mut self, $argument: $Type) -> Self {
            self.$($field).+ = $value;
            self
        }
    )*};
}

impl Body {
    /// A body of any kind, at rest at the origin, with density 1 and its kind's default material.
    #[inline]
    pub fn new(kind: BodyKind, shape: Shape) -> Self {
        Self {
            kind,
            shape,
            position: Vec2::ZERO,
            angle: 0.0,
            velocity: Vec2::ZERO,
            spin: 0.0,
            inertia: Inertia { density: 1.0, mass: None, moment: None },
            implied: Implied::default(),
            material: kind.default_material(),
            filter: Filter::default(),
            motion: Motion::default(),
            traits: Traits::default(),
            fluid: None,
            species: 0,
            lifetime: None,
            user_data: 0,
        }
    }

    /// A body that forces, contacts and joints move.
    #[inline]
    pub fn dynamic(shape: Shape) -> Self {
        Self::new(BodyKind::Dynamic, shape)
    }

    /// A body that moves as it is told, and that nothing can push.
    #[doc(alias("kinematic_velocity_based", "kinematic_position_based"))]
    pub fn kinematic(shape: Shape) -> Self {
        Self::new(BodyKind::Kinematic, shape)
    }

    /// A body that stays where it is put.
    #[doc(alias("static", "b2_staticBody"))]
    pub fn fixed(shape: Shape) -> Self {
        Self::new(BodyKind::Fixed, shape)
    }

    /// A body for a [`Character`](crate::Character) to move: dynamic, but with no gravity, friction or turning.
    pub fn character(shape: Shape) -> Self {
        Self::dynamic(shape)
            .gravity_scale(0.0)
            .lock_rotation(true)
            .friction(0.0)
            .friction_rule(Combine::Multiply)
    }

    builders! {
        /// Another shape.
        shape(shape: Shape) => shape = shape;
        /// Where the shape's origin lies.
        position(position: impl Into<Vec2>) => position = position.into();
        /// The turn from x towards y, in radians.
        angle(angle: f32) => angle = angle;
        /// Of a dynamic body's centre of mass, or a kinematic one's origin, in length / time.
        velocity(velocity: impl Into<Vec2>) => velocity = velocity.into();
        /// In radians / time.
        angular_velocity(angular_velocity: f32) => spin = angular_velocity;
        /// The whole surface at once.
        material(material: Material) => material = material;
        /// See [`Material::friction`](field@Material::friction).
        friction(friction: f32) => material.friction = friction;
        /// See [`Material::restitution`](field@Material::restitution).
        restitution(restitution: f32) => material.restitution = restitution;
        /// See [`Material::rolling_resistance`](field@Material::rolling_resistance).
        rolling_resistance(resistance: f32) => material.rolling_resistance = resistance;
        /// See [`Material::surface_speed`](field@Material::surface_speed).
        surface_speed(speed: f32) => material.surface_speed = speed;
        /// See [`Material::cohesion`](field@Material::cohesion).
        cohesion(force: f32) => material.cohesion = force;
        /// See [`Material::cohesion_range`](field@Material::cohesion_range).
        cohesion_range(share: f32) => material.cohesion_range = share;
        /// How this body's friction combines with another's.
        friction_rule(rule: Combine) => material.friction_rule = Some(rule);
        /// How this body's restitution combines with another's.
        restitution_rule(rule: Combine) => material.restitution_rule = Some(rule);
        /// How this body's cohesion combines with another's.
        cohesion_rule(rule: Combine) => material.cohesion_rule = Some(rule);
        /// Which bodies it collides with.
        filter(filter: Filter) => filter = filter;
        /// Its kind for [pair forces](crate::PairForce), from 0 to 63. It is 0 by default.
        species(species: u8) => species = species;
        /// Removes the body after this much simulated time.
        lifetime(lifetime: f32) => lifetime = Some(lifetime);
        /// A number of the user's, which the engine only carries.
        user_data(user_data: u64) => user_data = user_data;
    }

    /// Mass / length². It decides the mass, unless [`mass`](Self::mass) has given one. So it replaces that
    /// of a [copy](crate::BodyRef::to_body), and is the fluid's own for a [particle](Fluid::particle).
    #[inline]
    pub fn density(mut self, density: f32) -> Self {
        self.inertia.density = density;
        if self.implied.mass && self.shape != Shape::point() {
            self.fluid = self.fluid.map(|fluid| fluid.density(density));
            let spacing = self.fluid.and(self.shape.as_ball()).map(|radius| 2.0 * radius);
            self.inertia.mass = spacing.map(|spacing| density * spacing * spacing);
            self.inertia.moment.take_if(|_| self.implied.moment);
        }
        self
    }

    /// The mass, whatever the density.
    #[inline]
    pub fn mass(mut self, mass: f32) -> Self {
        (self.inertia.mass, self.implied.mass) = (Some(mass), false);
        self
    }

    /// The moment about the centre of mass, in mass · length², if not that of an even solid.
    #[inline]
    pub fn inertia(mut self, inertia: f32) -> Self {
        (self.inertia.moment, self.implied.moment) = (Some(inertia), false);
        self
    }

    /// The shape that it was given.
    pub fn outline(&self) -> &Shape {
        &self.shape
    }

    /// Says why [`spawn`](crate::World::spawn) would refuse this body, if it would.
    ///
    /// # Errors
    ///
    /// If its shape is bad, a value is out of range, or it has one that its kind cannot have.
    pub fn validate(&self) -> Result<(), Error> {
        self.to_row(0.0).map(|_| ())
    }

    /// The body as it is stored, if spawned when the world's time is `now`.
    pub(crate) fn to_row(&self, now: f64) -> Result<Row, Error> {
        self.check()?;
        self.to_row_of_valid_nature(now)
    }

    /// As [`to_row`](Self::to_row), for a body that [is like](Self::is_like) one that passed.
    #[inline(always)]
    pub(crate) fn to_row_of_valid_nature(&self, now: f64) -> Result<Row, Error> {
        self.shape.validate()?;
        check::vector("position", self.position)?;
        check::finite("angle", self.angle)?;
        check::vector("velocity", self.velocity)?;
        check::finite("angular_velocity", self.spin)?;
        if self.fluid.is_some() && (self.kind != BodyKind::Dynamic || self.shape.as_ball().is_none()) {
            return Err(Error::Unsupported("a particle of fluid must be a dynamic ball"));
        }
        self.kind.check_velocity(self.velocity, self.spin)?;
        let loaded = self.loaded_shape()?;
        let shape = loaded.as_ref().unwrap_or(&self.shape);
        let [inverse_mass, inverse_inertia] = self.inertia.inverses(shape, self.kind)?;
        let (pivot, radius) = match shape.geometry() {
            None => (self.position, self.shape.as_ball().unwrap_or(0.0)),
            Some(solid) if self.kind == BodyKind::Dynamic => {
                (Pose::new(self.position, self.angle).to_world(solid.centroid), solid.reach)
            }
            Some(solid) => (self.position, solid.centroid.length() + solid.reach),
        };
        let locked = self.traits.lock_rotation;
        let velocity =
            if self.kind == BodyKind::Dynamic { self.motion.allowed(self.velocity) } else { self.velocity };
        Ok(Row {
            user_data: self.user_data,
            x: pivot.x,
            y: pivot.y,
            angle: wrap_angle(self.angle),
            velocity_x: velocity.x,
            velocity_y: velocity.y,
            spin: if locked { 0.0 } else { self.spin },
            radius,
            inverse_mass,
            inverse_inertia: if locked { 0.0 } else { inverse_inertia },
            last_row: NO_ROW,
            expiry: self.lifetime.map(|lifetime| now + f64::from(lifetime)),
            shape: shape.geometry().map(|_| shape.clone()),
            ..self.nature()
        })
    }

    /// Its shape with its mass laid out, unless that lies evenly.
    #[inline(always)]
    fn loaded_shape(&self) -> Result<Option<Shape>, Error> {
        let weighed = self.shape.with_missing_densities(self.inertia.density);
        match self.traits.center_of_mass.filter(|_| self.kind == BodyKind::Dynamic) {
            None => Ok(weighed),
            Some(_) if self.fluid.is_some() || self.shape == Shape::point() => {
                Err(Error::Unsupported("a point or a particle of fluid cannot have a `center_of_mass`"))
            }
            Some(center) => Ok(Some(weighed.as_ref().unwrap_or(&self.shape).centered(center))),
        }
    }
}
