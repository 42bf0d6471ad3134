//! Reading one body.

use glam::Vec2;

use super::World;
use crate::bodies::Fluid;
use crate::bodies::{Body, BodyId, BodyKind, Home, Implied, Inertia, Place, Table, Traits};
use crate::math::{Pose, Record, rotation, unrotate};
use crate::shape::Shape;
use crate::surface::{Filter, Material};

/// A body of a [`World`], to read. Each quantity is as [`Body`] describes it.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub(crate) world: &'a World,
    place: Place,
    pub(crate) table: &'a Table,
    pub(crate) row: usize,
}

/// Declares getters that each read one field of a column.
macro_rules! getters {
    ($($(#[$doc:meta])* $name:ident -> $Type:ty = $column:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(&self) -> $Type {
            self.table.$column[self.row]
        }
    )*};
}

impl<'a> BodyRef<'a> {
    #[inline]
    pub(crate) fn new(world: &'a World, place: Place) -> Self {
        Self { world, place, table: world.store.table(place.home), row: place.row }
    }

    getters! {
        /// Its handle.
        id -> BodyId = id;
        /// What moves it.
        kind -> BodyKind = kind;
        /// Its turn from x towards y, in radians between -π and π.
        angle -> f32 = angle;
        /// A ball's radius, or that of a circle about the centre of mass that holds the body.
        radius -> f32 = radius;
        /// Its surface.
        material -> Material = material;
        /// Which bodies it collides with.
        filter -> Filter = filter;
        /// What it is a particle of, if it is fluid.
        fluid -> Option<Fluid> = fluid;
        /// See [`Body::species`].
        species -> u8 = species;
        /// The user's number.
        user_data -> u64 = user_data;
    }

    /// Its row in the [columns](World::columns), if it is dynamic and enabled. It holds until the world next changes.
    #[inline]
    pub fn row(&self) -> Option<usize> {
        (self.place.home == Home::Dynamic).then_some(self.row)
    }

    /// Where its shape's origin lies.
    #[inline]
    pub fn position(&self) -> Vec2 {
        match self.table.local_pivot(self.row) {
            Vec2::ZERO => self.center_of_mass(),
            _ => self.pose().position,
        }
    }

    /// The point that it turns about: a dynamic body's centre of mass, and the origin of any other.
    #[inline]
    pub fn center_of_mass(&self) -> Vec2 {
        self.table.position(self.row)
    }

    /// The velocity of its [centre of mass](Self::center_of_mass). After a step in which it
    /// [moved to a target](crate::BodyMut::move_to), that is the velocity of the move. It has that of an
    /// [oscillation](Body::oscillation) in it.
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        self.arrival().map_or(self.table.velocity(self.row), |(velocity, _)| velocity)
    }

    /// As [`velocity`](Self::velocity), in radians / time.
    #[inline]
    pub fn angular_velocity(&self) -> f32 {
        self.arrival().map_or(self.table.spin[self.row], |(_, spin)| spin)
    }

    #[inline]
    fn arrival(&self) -> Option<(Vec2, f32)> {
        let Self { table, row, .. } = *self;
        (self.place.home == Home::Obstacles).then_some(())?;
        let shaken = |it: Record| (table.velocity(row) + it.linear, table.spin[row] + it.angular);
        self.world
            .arrivals
            .get(&self.id())
            .copied()
            .or_else(|| Some(shaken(table.oscillation(row)?.velocity(0.0))))
    }

    /// The velocity of the body at a point of the world.
    pub fn velocity_at(&self, point: impl Into<Vec2>) -> Vec2 {
        self.velocity() + self.arm_to(point.into()).perp() * self.angular_velocity()
    }

    /// Its outline.
    pub fn shape(&self) -> Shape {
        self.table.shape(self.row).map(Shape::uncentered).unwrap_or_else(|| match self.radius() {
            0.0 => Shape::point(),
            radius => Shape::ball(radius),
        })
    }

    /// Its mass, which counts only while it is dynamic. Zero for an obstacle with no area.
    pub fn mass(&self) -> f32 {
        invert(self.table.inverse_mass[self.row])
    }

    /// Its moment about the centre of mass. Zero for a point, and while rotation is locked.
    pub fn inertia(&self) -> f32 {
        invert(self.table.inverse_inertia[self.row])
    }

    /// Whether it is dynamic and asleep.
    pub fn is_asleep(&self) -> bool {
        self.world.store.is_asleep(self.place)
    }

    /// Whether it takes part in the simulation.
    pub fn is_enabled(&self) -> bool {
        self.place.home != Home::Aside
    }

    /// The time left until it is removed, if it was given a lifetime.
    pub fn lifetime(&self) -> Option<f32> {
        self.table.expiry[self.row].map(|expiry| (expiry - self.world.time).max(0.0) as f32)
    }

    /// A point of the body, in the world's coordinates.
    pub fn point_to_world(&self, point: impl Into<Vec2>) -> Vec2 {
        self.pose().to_world(point.into())
    }

    /// A point of the world, in the body's coordinates.
    pub fn point_to_local(&self, point: impl Into<Vec2>) -> Vec2 {
        self.table.pose_from(self.row, self.on_its_side(point.into())).to_local(Vec2::ZERO)
    }

    /// A direction of the body, in the world's coordinates.
    pub fn vector_to_world(&self, vector: impl Into<Vec2>) -> Vec2 {
        rotation(self.angle()).rotate(vector.into())
    }

    /// A direction of the world, in the body's coordinates.
    pub fn vector_to_local(&self, vector: impl Into<Vec2>) -> Vec2 {
        unrotate(rotation(self.angle()), vector.into())
    }

    /// A description that spawns a copy of the body as it is now. Of one that has
    /// [moved to a target](crate::BodyMut::move_to), the copy is at rest there.
    pub fn to_body(&self) -> Body {
        let (shape, given) = (self.shape(), |value: f32| Some(value).filter(|&value| value > 0.0));
        Body {
            kind: self.kind(),
            position: self.position(),
            angle: self.angle(),
            velocity: self.table.velocity(self.row),
            spin: self.table.spin[self.row],
            inertia: Inertia { density: 1.0, mass: given(self.mass()), moment: given(self.inertia()) },
            implied: Implied { mass: true, moment: true },
            material: self.material(),
            filter: self.filter(),
            motion: self.table.motion[self.row],
            traits: Traits { broken: false, ..self.table.traits[self.row] },
            fluid: self.fluid(),
            species: self.species(),
            lifetime: self.lifetime(),
            user_data: self.user_data(),
            shape,
        }
    }

    /// From its centre of mass to a point of the world.
    pub(super) fn arm_to(&self, point: Vec2) -> Vec2 {
        self.on_its_side(point) - self.center_of_mass()
    }

    /// The copy of a point that is on this body's side of the seams. A body can be longer than half of the world,
    /// so a point within its reach stays as it is.
    fn on_its_side(&self, point: Vec2) -> Vec2 {
        let (wrap, offset) = (self.world.settings.wrap(), point - self.center_of_mass());
        if wrap.is_on() && offset.length() > self.radius() { point - wrap.laps_in(offset) } else { point }
    }

    fn pose(&self) -> Pose {
        self.table.pose_from(self.row, Vec2::ZERO)
    }
}

fn invert(inverse: f32) -> f32 {
    if inverse > 0.0 { 1.0 / inverse } else { 0.0 }
}

impl std::fmt::Debug for BodyRef<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("BodyRef").field(&self.id()).field(&self.to_body()).finish()
    }
}
