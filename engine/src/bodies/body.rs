//! The description of a body that is yet to be spawned.

use glam::Vec2;

use super::Fluid;
use super::{NO_ROW, Row};
use crate::error::{Error, ShapeFault, check};
use crate::math::{Pose, wrap_angle};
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

/// A body's own share in the forces on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub gravity_scale: f32,
    pub acceleration: Vec2,
    pub angular_acceleration: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub linear_drag: f32,
    pub quadratic_drag: f32,
}

impl Default for Motion {
    fn default() -> Self {
        Self {
            gravity_scale: 1.0,
            acceleration: Vec2::ZERO,
            angular_acceleration: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            linear_drag: 0.0,
            quadratic_drag: 0.0,
        }
    }
}

impl Motion {
    #[inline]
    pub fn validate(&self) -> Result<(), Error> {
        check::finite("gravity scale", self.gravity_scale)?;
        check::vector("acceleration", self.acceleration)?;
        check::finite("angular acceleration", self.angular_acceleration)?;
        check::non_negative("linear damping", self.linear_damping)?;
        check::non_negative("angular damping", self.angular_damping)?;
        check::non_negative("linear drag", self.linear_drag)?;
        check::non_negative("quadratic drag", self.quadratic_drag)
    }
}

/// The choices that give a body special treatment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traits {
    pub bullet: bool,
    pub sensor: bool,
    pub rotation_locked: bool,
    pub stays_awake: bool,
    pub contact_events: bool,
    /// Set aside for a number that was not finite.
    pub broken: bool,
    /// The least approach speed that is reported as a hit.
    pub hit_threshold: Option<f32>,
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
        let mass = self.mass.unwrap_or(self.density * shape.area());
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
        /// Whether nothing can turn the body.
        #[doc(alias("lock_rotations", "motionLocks", "fixedRotation"))]
        lock_rotation(locked: bool) => traits.rotation_locked = locked;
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
        /// Velocity decays as e^(-rate · time), at any time step. In 1 / time.
        linear_damping(rate: f32) => motion.linear_damping = rate;
        /// Angular velocity decays as e^(-rate · time), at any time step. In 1 / time.
        angular_damping(rate: f32) => motion.angular_damping = rate;
        /// A force of `coefficient` · speed against the motion. In mass / time.
        linear_drag(coefficient: f32) => motion.linear_drag = coefficient;
        /// A force of `coefficient` · speed² against the motion. In mass / length.
        quadratic_drag(coefficient: f32) => motion.quadratic_drag = coefficient;
        /// The share of the world's gravity that the body feels.
        gravity_scale(scale: f32) => motion.gravity_scale = scale;
        /// The body's own constant acceleration, in length / time².
        acceleration(acceleration: impl Into<Vec2>) => motion.acceleration = acceleration.into();
        /// The body's own constant angular acceleration, in radians / time².
        angular_acceleration(acceleration: f32) => motion.angular_acceleration = acceleration;
        /// Whether it is swept against dynamic bodies even when a cap on the work leaves others unswept.
        #[doc(alias("isBullet", "ccd_enabled"))]
        bullet(bullet: bool) => traits.bullet = bullet;
        /// Whether it only notices what is inside it or crosses it, and collides with nothing.
        #[doc(alias("isSensor", "trigger"))]
        sensor(sensor: bool) => traits.sensor = sensor;
        /// Whether it may sleep. One that may not keeps its pile awake, or in a large pile what is near.
        can_sleep(can_sleep: bool) => traits.stays_awake = !can_sleep;
        /// Whether the start and the end of its contacts are reported.
        contact_events(report: bool) => traits.contact_events = report;
        /// Reports its hits at this approach speed or more, in length / time.
        hit_events(threshold: f32) => traits.hit_threshold = Some(threshold);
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
        self.validate_nature()?;
        self.to_row_of_valid_nature(now)
    }

    fn validate_nature(&self) -> Result<(), Error> {
        self.material.validate()?;
        self.motion.validate()?;
        check_species(self.species)?;
        self.fluid.as_ref().map_or(Ok(()), Fluid::validate)?;
        self.traits.hit_threshold.map_or(Ok(()), |speed| check::non_negative("hit threshold", speed))?;
        self.lifetime.map_or(Ok(()), |lifetime| check::non_negative("lifetime", lifetime))
    }

    /// As [`to_row`](Self::to_row), for a body that [is like](Self::is_like) one that passed.
    #[inline(always)]
    pub(crate) fn to_row_of_valid_nature(&self, now: f64) -> Result<Row, Error> {
        self.shape.validate()?;
        check::vector("position", self.position)?;
        check::finite("angle", self.angle)?;
        check::vector("velocity", self.velocity)?;
        check::finite("angular velocity", self.spin)?;
        if self.fluid.is_some() && (self.kind != BodyKind::Dynamic || self.shape.as_ball().is_none()) {
            return Err(Error::Unsupported("a particle of fluid must be a dynamic ball"));
        }
        self.kind.check_velocity(self.velocity, self.spin)?;
        let [inverse_mass, inverse_inertia] = self.inertia.inverses(&self.shape, self.kind)?;
        let (pivot, radius) = match self.shape.geometry() {
            None => (self.position, self.shape.as_ball().unwrap_or(0.0)),
            Some(solid) if self.kind == BodyKind::Dynamic => {
                (Pose::new(self.position, self.angle).to_world(solid.centroid), solid.reach)
            }
            Some(solid) => (self.position, solid.centroid.length() + solid.reach),
        };
        let locked = self.traits.rotation_locked;
        Ok(Row {
            user_data: self.user_data,
            x: pivot.x,
            y: pivot.y,
            angle: wrap_angle(self.angle),
            velocity_x: self.velocity.x,
            velocity_y: self.velocity.y,
            spin: if locked { 0.0 } else { self.spin },
            radius,
            inverse_mass,
            inverse_inertia: if locked { 0.0 } else { inverse_inertia },
            last_row: NO_ROW,
            expiry: self.lifetime.map(|lifetime| now + f64::from(lifetime)),
            shape: self.shape.geometry().map(|_| self.shape.clone()),
            ..self.nature()
        })
    }
}
