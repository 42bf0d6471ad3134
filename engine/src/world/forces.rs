//! Adding, changing and reading the forces of a world.

use glam::Vec2;

use super::World;
use crate::bodies::{BodyId, BodyKind};
use crate::error::{Error, check};
use crate::forces::{BodyForces, Explosion, Field, FieldId, MutualGravity};

impl World {
    /// The most fields in one world. Each costs a visit to every awake body.
    pub const MAX_FIELDS: usize = 1 << 16;

    /// Adds a field, and wakes every body.
    ///
    /// # Errors
    ///
    /// If the field is [invalid](Field::validate), its source is stale, or there would be too many.
    pub fn add_field(&mut self, field: Field) -> Result<FieldId, Error> {
        self.check_field(&field)?;
        check::count("fields", self.forces.fields.len + 1, Self::MAX_FIELDS)?;
        self.wake_all();
        Ok(FieldId(self.forces.fields.insert(field)))
    }

    /// Puts another field in the place of one, and wakes every body if they differ.
    ///
    /// # Errors
    ///
    /// If a handle is stale, or the field is [invalid](Field::validate).
    pub fn set_field(&mut self, id: FieldId, field: Field) -> Result<(), Error> {
        self.check_field(&field)?;
        if *self.stored_field(id)? != field {
            self.forces.fields.values[id.index()] = Some(field);
            self.wake_all();
        }
        Ok(())
    }

    /// Moves a field and its region. One that followed a body stops doing so.
    ///
    /// # Errors
    ///
    /// If the handle is stale, the position is not finite, or the field is
    /// [a body's gravity](Field::gravity_of).
    pub fn move_field(&mut self, id: FieldId, position: impl Into<Vec2>) -> Result<(), Error> {
        self.set_field(id, self.field(id)?.at(position))
    }

    /// Removes a field, and wakes every body.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn remove_field(&mut self, id: FieldId) -> Result<(), Error> {
        self.stored_field(id)?;
        self.forces.fields.remove(id.0);
        self.wake_all();
        Ok(())
    }

    /// A copy of a field. One that follows a body has that body's position.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn field(&self, id: FieldId) -> Result<Field, Error> {
        let mut field = self.stored_field(id)?.clone();
        if let Some(place) = field.source.map(|source| self.store.place(source)) {
            field.position = self.store.table(place.home).position(place.row);
        }
        Ok(field)
    }

    /// Every field, as [`field`](Self::field) gives it.
    pub fn fields(&self) -> impl Iterator<Item = (FieldId, Field)> {
        let ids = self.forces.fields.iter().map(|(handle, _)| FieldId(handle));
        ids.filter_map(|id| Some((id, self.field(id).ok()?)))
    }

    /// The forces on a body as it is now, by cause. All are zero unless it is dynamic and enabled.
    ///
    /// [Contacts](Self::contacts_of) and [joints](crate::JointRef::force) report their own. Custom fields,
    /// mutual gravity, pair forces and the pressure of fluid are left out.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn forces_on(&self, id: BodyId) -> Result<BodyForces, Error> {
        let of_row = |row| self.forces.breakdown(&self.store, row, self.gravity(), self.settings.wrap());
        Ok(self.body(id)?.row().map(of_row).unwrap_or_default())
    }

    /// The gravity between bodies, if it is on.
    pub fn mutual_gravity(&self) -> Option<MutualGravity> {
        self.forces.mutual_gravity
    }

    /// Turns gravity between all dynamic bodies on or off. No body sleeps while it is on.
    ///
    /// # Errors
    ///
    /// If it is [invalid](MutualGravity::validate).
    pub fn set_mutual_gravity(&mut self, gravity: Option<MutualGravity>) -> Result<(), Error> {
        gravity.as_ref().map_or(Ok(()), MutualGravity::validate)?;
        if gravity != self.forces.mutual_gravity {
            self.forces.mutual_gravity = gravity;
            self.forces.attraction = Default::default();
            self.wake_all();
        }
        Ok(())
    }

    /// Sets off an explosion, and wakes what it strikes. Returns how many bodies that is.
    ///
    /// # Errors
    ///
    /// If a value is out of range, or a velocity would overflow.
    #[doc(alias = "b2World_Explode")]
    pub fn explode(&mut self, explosion: Explosion) -> Result<usize, Error> {
        explosion.validate()?;
        let (bodies, mut struck) = (&self.store.dynamic, Vec::new());
        let wrap = self.settings.wrap();
        for row in 0..bodies.len() {
            let is_blocked = |start, direction, length| {
                let walls =
                    self.query().kinds([BodyKind::Fixed, BodyKind::Kinematic]).filter(bodies.filter[row]);
                matches!(walls.cast_ray(start, direction, length), Ok(Some(_)))
            };
            if let Some((velocity, spin)) = explosion.strike(bodies, row, wrap, is_blocked) {
                check::vector("velocity after the explosion", velocity)?;
                check::finite("angular velocity after the explosion", spin)?;
                struck.push((bodies.id[row], velocity, spin));
            }
        }
        for &(id, velocity, spin) in &struck {
            self.disturb(id);
            let row = self.store.place(id).row;
            self.store.dynamic.set_velocity(row, velocity);
            self.store.dynamic.spin[row] = spin;
            self.store.dynamic.restrain(row);
        }
        Ok(struck.len())
    }

    /// A field outlives its source until the next step, but only inside the engine.
    fn stored_field(&self, id: FieldId) -> Result<&Field, Error> {
        let field = self.forces.fields.get(id.0).filter(|field| !field.is_orphan(&self.store));
        field.ok_or(Error::StaleHandle("field"))
    }

    fn check_field(&self, field: &Field) -> Result<(), Error> {
        field.source.map(|source| self.store.find(source)).transpose()?;
        field.validate()
    }
}
