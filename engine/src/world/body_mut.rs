//! Changing one body.

use glam::Vec2;

use super::{BodyRef, World};
use crate::bodies::{
    Body, BodyId, BodyKind, Fluid, Home, Inertia, Motion, NO_ROW, Place, Row, Stale, Table, Tangle, Traits,
};
use crate::error::{Error, check};
use crate::math::{Pose, wrap_angle};
use crate::properties::Declared;
use crate::shape::Shape;
use crate::surface::{Filter, Material};

/// A body of a [`World`], to change. Each quantity is as [`Body`] describes it.
///
/// A change that could move anything wakes it.
#[derive(Debug)]
pub struct BodyMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) id: BodyId,
}

impl<'a> BodyMut<'a> {
    pub(crate) fn new(world: &'a mut World, id: BodyId) -> Self {
        Self { world, id }
    }

    /// The body, to read.
    pub fn get(&self) -> BodyRef<'_> {
        BodyRef::new(self.world, self.world.store.place(self.id))
    }

    /// Puts its origin somewhere at once, with no collisions on the way.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn set_position(&mut self, position: impl Into<Vec2>) -> Result<(), Error> {
        self.set_pose(position, self.get().angle())
    }

    /// Turns it about its origin at once.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn set_angle(&mut self, angle: f32) -> Result<(), Error> {
        self.set_pose(self.get().position(), angle)
    }

    /// Sets its position and its angle.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    #[doc(alias("b2Body_SetTransform", "teleport"))]
    pub fn set_pose(&mut self, position: impl Into<Vec2>, angle: f32) -> Result<(), Error> {
        let (position, body) = (position.into(), self.get());
        check::vector("position", position)?;
        check::finite("angle", angle)?;
        let pivot = Pose::new(position, angle).to_world(body.table.local_pivot(body.row));
        self.change_place(|table, row| {
            table.set_position(row, pivot);
            table.angle[row] = wrap_angle(angle);
        });
        Ok(())
    }

    /// Makes a kinematic body travel to a pose during the next step, pushing what it meets, and
    /// go no further. It turns the shorter way. Until the step after that, its
    /// [velocity](BodyRef::velocity) is that of the move.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or the body is not kinematic and enabled.
    #[doc(alias("b2Body_SetTargetTransform", "set_next_kinematic_position"))]
    pub fn move_to(&mut self, position: impl Into<Vec2>, angle: f32) -> Result<(), Error> {
        let position = position.into();
        check::vector("position", position)?;
        check::finite("angle", angle)?;
        if self.get().kind() != BodyKind::Kinematic || !self.get().is_enabled() {
            return Err(Error::Unsupported("only an enabled kinematic body can move to a target"));
        }
        if self.get().oscillation().is_some() {
            return Err(Error::Unsupported("a body that oscillates cannot move to a target"));
        }
        self.world.targets.insert(self.id, (position, wrap_angle(angle)));
        self.world.disturb(self.id);
        Ok(())
    }

    /// Sets the velocity of its centre of mass.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or a fixed body would move.
    #[doc(alias("b2Body_SetLinearVelocity", "set_linvel"))]
    pub fn set_velocity(&mut self, velocity: impl Into<Vec2>) -> Result<(), Error> {
        let BodyRef { table, row, .. } = self.get();
        self.set_velocities(velocity.into(), table.spin[row])
    }

    /// Sets its angular velocity, unless rotation is locked.
    ///
    /// # Errors
    ///
    /// If the number is not finite, or a fixed body would turn.
    pub fn set_angular_velocity(&mut self, angular_velocity: f32) -> Result<(), Error> {
        let BodyRef { table, row, .. } = self.get();
        self.set_velocities(table.velocity(row), angular_velocity)
    }

    fn set_velocities(&mut self, velocity: Vec2, spin: f32) -> Result<(), Error> {
        check::vector("velocity", velocity)?;
        check::finite("angular_velocity", spin)?;
        self.get().kind().check_velocity(velocity, spin)?;
        self.world.arrivals.remove(&self.id);
        self.change(|table, row| {
            table.set_velocity(row, velocity);
            table.spin[row] = spin;
            table.restrain(row);
        });
        Ok(())
    }

    /// Adds a force at its centre of mass, for the next step.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    #[doc(alias("b2Body_ApplyForceToCenter", "add_force"))]
    pub fn apply_force(&mut self, force: impl Into<Vec2>) -> Result<(), Error> {
        self.add_load(force.into(), 0.0)
    }

    /// Adds a force at a point of the world, for the next step.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn apply_force_at(&mut self, force: impl Into<Vec2>, point: impl Into<Vec2>) -> Result<(), Error> {
        let force = force.into();
        self.add_load(force, self.arm(point.into())?.perp_dot(force))
    }

    /// Adds a torque, for the next step.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn apply_torque(&mut self, torque: f32) -> Result<(), Error> {
        self.add_load(Vec2::ZERO, torque)
    }

    /// Changes its momentum at once.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    #[doc(alias = "b2Body_ApplyLinearImpulseToCenter")]
    pub fn apply_impulse(&mut self, impulse: impl Into<Vec2>) -> Result<(), Error> {
        self.add_momentum(impulse.into(), 0.0)
    }

    /// Changes its momentum at once, by a blow at a point of the world.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn apply_impulse_at(
        &mut self,
        impulse: impl Into<Vec2>,
        point: impl Into<Vec2>,
    ) -> Result<(), Error> {
        let impulse = impulse.into();
        self.add_momentum(impulse, self.arm(point.into())?.perp_dot(impulse))
    }

    /// Changes its angular momentum at once.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn apply_angular_impulse(&mut self, impulse: f32) -> Result<(), Error> {
        self.add_momentum(Vec2::ZERO, impulse)
    }

    fn arm(&self, point: Vec2) -> Result<Vec2, Error> {
        check::vector("point", point).map(|()| self.get().arm_to(point))
    }

    /// Whether forces move the body. They do nothing to the others, as in nature to a wall.
    fn yields(&self) -> bool {
        self.world.store.place(self.id).home == Home::Dynamic
    }

    fn add_load(&mut self, force: Vec2, torque: f32) -> Result<(), Error> {
        let body = self.get();
        let mut applied = body.table.applied[body.row];
        (applied.force, applied.torque) = (applied.force + force, applied.torque + torque);
        check::vector("force", applied.force)?;
        check::finite("torque", applied.torque)?;
        if self.yields() {
            self.change(|table, row| table.applied.set(row, applied));
        }
        Ok(())
    }

    fn add_momentum(&mut self, linear: Vec2, angular: f32) -> Result<(), Error> {
        check::vector("impulse", linear)?;
        check::finite("angular impulse", angular)?;
        let BodyRef { table, row, .. } = self.get();
        let velocity = table.velocity(row) + linear * table.inverse_mass[row];
        let spin = table.spin[row] + angular * table.inverse_inertia[row];
        if self.yields() { self.set_velocities(velocity, spin) } else { Ok(()) }
    }

    /// Changes its surface.
    ///
    /// # Errors
    ///
    /// If one of its values is out of range.
    pub fn set_material(&mut self, material: Material) -> Result<(), Error> {
        material.check()?;
        if material.restitution != self.get().material().restitution {
            self.world.chosen_restitutions.remove(&self.id);
        }
        self.change_nature(|table, row| table.material.set(row, material));
        Ok(())
    }

    /// Changes which bodies it collides with.
    pub fn set_filter(&mut self, filter: Filter) {
        self.change_nature(|table, row| table.filter.set(row, filter));
    }

    /// Changes its [species](crate::Body::species).
    ///
    /// # Errors
    ///
    /// If it is above 63.
    pub fn set_species(&mut self, species: u8) -> Result<(), Error> {
        crate::bodies::check_species(species)?;
        self.change(|table, row| table.species.set(row, species));
        Ok(())
    }

    /// Changes the user's number.
    pub fn set_user_data(&mut self, user_data: u64) {
        let place = self.world.store.place(self.id);
        self.world.store.table_mut(place.home).user_data[place.row] = user_data;
    }

    /// Sets the time left until it is removed, or lets it stay.
    ///
    /// # Errors
    ///
    /// If the value is negative or not finite.
    pub fn set_lifetime(&mut self, lifetime: Option<f32>) -> Result<(), Error> {
        lifetime.map_or(Ok(()), |lifetime| check::non_negative("lifetime", lifetime))?;
        let (place, expiry) =
            (self.world.store.place(self.id), lifetime.map(|left| self.world.time + f64::from(left)));
        self.world.store.table_mut(place.home).expiry.set(place.row, expiry);
        Ok(())
    }

    /// Makes it dynamic, kinematic or fixed. It stops if it becomes fixed, and keeps its velocity if it
    /// becomes dynamic.
    ///
    /// A restitution that is the default of its old kind becomes that of the new one, so a wall that comes
    /// loose does not bounce for ever. Changing back gives it the restitution that it had.
    ///
    /// # Errors
    ///
    /// If the body would become [invalid](Body::validate).
    #[doc(alias("b2Body_SetType", "set_body_type"))]
    pub fn set_kind(&mut self, kind: BodyKind) -> Result<(), Error> {
        let old = self.get();
        let body = Body { kind, ..old.to_body() };
        let body = match kind {
            BodyKind::Dynamic => body.velocity(old.velocity()).angular_velocity(old.angular_velocity()),
            BodyKind::Kinematic => body,
            BodyKind::Fixed => body.velocity(Vec2::ZERO).angular_velocity(0.0),
        };
        let [from, to] = [old.kind(), kind].map(|kind| kind.default_material().restitution);
        let restitution = body.material.restitution;
        let is_chosen = restitution != from || self.world.chosen_restitutions.contains(&self.id);
        self.rebuild(if is_chosen { body } else { body.restitution(to) })?;
        if is_chosen && restitution == to {
            self.world.chosen_restitutions.insert(self.id);
        } else {
            self.world.chosen_restitutions.remove(&self.id);
        }
        Ok(())
    }

    /// Gives it another shape or size, at the same origin and of the same density.
    ///
    /// # Errors
    ///
    /// If the body would become [invalid](Body::validate), or the world would have too many
    /// [convex parts](World::MAX_PARTS).
    pub fn set_shape(&mut self, shape: Shape) -> Result<(), Error> {
        let body = self.get().to_body();
        let inertia = match (body.inertia.mass, body.shape.area()) {
            (Some(mass), area) if area > 0.0 && shape.area() > 0.0 => {
                Inertia { density: mass / area, mass: None, moment: None }
            }
            _ => Inertia { moment: None, ..body.inertia },
        };
        let (old, new) = (body.shape.clone(), shape.clone());
        let is_kept = |part| old.geometry().zip(new.geometry()).is_some_and(|(a, b)| a.shares_part(b, part));
        self.rebuild_parts(Body { shape, inertia, ..body }, |part| !is_kept(part))
    }

    /// Makes a particle one of another fluid, with the mass that goes with it.
    ///
    /// # Errors
    ///
    /// If the body is not a particle, or the fluid is [invalid](Body::validate).
    pub fn set_fluid(&mut self, fluid: Fluid) -> Result<(), Error> {
        if self.get().fluid().is_none() {
            return Err(Error::Unsupported("only a particle has a fluid"));
        }
        self.rebuild(Body { fluid: Some(fluid), ..self.get().to_body() }.density(fluid.density))
    }

    /// Sets its mass, and scales its inertia with it.
    ///
    /// # Errors
    ///
    /// If the value is out of range.
    pub fn set_mass(&mut self, mass: f32) -> Result<(), Error> {
        let mut body = self.get().to_body();
        body.inertia.moment =
            body.inertia.moment.zip(body.inertia.mass).map(|(moment, old)| moment * (mass / old));
        self.rebuild(body.mass(mass))
    }

    /// Sets its moment about the centre of mass.
    ///
    /// # Errors
    ///
    /// If the value is out of range.
    pub fn set_inertia(&mut self, inertia: f32) -> Result<(), Error> {
        self.rebuild(self.get().to_body().inertia(inertia))
    }

    /// Locks its rotation, or frees it with the inertia of an even solid.
    ///
    /// # Errors
    ///
    /// If the body would become [invalid](Body::validate).
    pub fn set_rotation_locked(&mut self, locked: bool) -> Result<(), Error> {
        self.rebuild(self.get().to_body().lock_rotation(locked))
    }

    /// Takes it out of the simulation, or puts it back. Its handle and its joints stay.
    #[doc(alias = "b2Body_Disable")]
    pub fn set_enabled(&mut self, enabled: bool) {
        if enabled != self.get().is_enabled() {
            self.replace(
                enabled,
                |_| true,
                |row| Row { traits: Traits { broken: false, ..row.traits }, ..row },
            );
        }
    }

    /// Wakes it, and all that it rests on or holds up.
    pub fn wake(&mut self) {
        self.world.disturb(self.id);
    }

    pub(super) fn rebuild(&mut self, body: Body) -> Result<(), Error> {
        self.rebuild_parts(body, |_| true)
    }

    /// The same, where only some of its parts differ in any way.
    fn rebuild_parts(&mut self, body: Body, is_changed: impl Fn(usize) -> bool) -> Result<(), Error> {
        let new = body.to_row(self.world.time)?;
        self.world
            .store
            .check_room(&new, self.get().table.shape(self.get().row).map_or(0, Shape::part_count))?;
        self.replace(self.get().is_enabled(), is_changed, |old| Row {
            id: old.id,
            applied: if new.kind == BodyKind::Dynamic { old.applied } else { new.applied },
            expiry: old.expiry,
            joint_count: old.joint_count,
            stiffness: old.stiffness,
            traits: Traits { broken: old.traits.broken, ..new.traits },
            ..new
        });
        Ok(())
    }

    /// Takes the body out of its table, and puts a changed one into the table that suits that.
    fn replace(
        &mut self,
        enabled: bool,
        is_changed: impl Fn(usize) -> bool,
        change: impl FnOnce(Row) -> Row,
    ) {
        self.world.disturb_parts(self.id, &is_changed);
        let row = self.world.store.take(self.world.store.place(self.id));
        let row =
            Row { last_row: NO_ROW, squeeze: Default::default(), tangle: Tangle::Unknown, ..change(row) };
        if !enabled || row.kind != BodyKind::Kinematic {
            self.world.forget_target(self.id);
        }
        self.world.store.put(row, enabled);
        self.world.joints.note_mass_of(self.id, &self.world.store);
        self.world.disturb_parts(self.id, &is_changed);
    }

    fn change(&mut self, change: impl FnOnce(&mut Table, usize)) -> Place {
        self.world.disturb(self.id);
        let place = self.world.store.place(self.id);
        change(self.world.store.table_mut(place.home), place.row);
        place
    }

    /// A change after which the body may touch others.
    fn change_place(&mut self, change: impl FnOnce(&mut Table, usize)) {
        let place = self.change(change);
        self.world.store.table_mut(place.home).tangle.set(place.row, Tangle::Unknown);
        if place.home == Home::Obstacles {
            self.world.store.obstacle_changes.rows.insert(place.row as u32);
        }
        self.world.disturb(self.id);
    }

    /// A change that outdates the body's pairs and batches.
    fn change_nature(&mut self, change: impl FnOnce(&mut Table, usize)) {
        self.change_place(change);
        self.world.store.outdate(self.world.store.place(self.id), Stale::All);
    }

    pub(super) fn change_traits(&mut self, traits: Traits) -> Result<(), Error> {
        traits.check()?;
        if traits.center_of_mass != self.get().local_center_of_mass() {
            return self.rebuild(Body { traits, ..self.get().to_body() });
        }
        self.world.store.has_diggers |= traits.digs.is_some();
        self.change_nature(|table, row| {
            table.traits.update(row, |it| *it = Traits { broken: it.broken, ..traits })
        });
        Ok(())
    }

    pub(super) fn change_motion(&mut self, motion: Motion) -> Result<(), Error> {
        motion.check()?;
        self.world.store.has_restraints |= motion.is_restrained();
        self.change(|table, row| {
            table.motion.set(row, motion);
            table.restrain(row);
        });
        Ok(())
    }
}
