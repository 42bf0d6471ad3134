//! Adding, finding and removing bodies.

use std::borrow::Borrow;

use super::{BodyMut, BodyRef, World};
use crate::bodies::{Body, BodyId, BodyKind, Home, Place, Row};
use crate::error::{Error, check};
use crate::tuning::CHUNK;

/// The bodies that threads share at a time in a large spawn.
const SPAWN_BATCH: usize = 16 * CHUNK;

impl World {
    /// Adds a body.
    ///
    /// # Errors
    ///
    /// If the body is [invalid](Body::validate), or the world would have too many
    /// [bodies](Self::MAX_BODIES) or [convex parts](Self::MAX_PARTS).
    #[doc(alias("b2CreateBody", "insert"))]
    pub fn spawn(&mut self, body: Body) -> Result<BodyId, Error> {
        let id = self.insert(&body)?;
        self.disturb(id);
        Ok(id)
    }

    /// Adds many bodies, and returns their handles in order. If one is refused, none is added.
    ///
    /// Tens of thousands of like balls or points are added in the caller's rayon pool.
    ///
    /// # Errors
    ///
    /// As [`spawn`](Self::spawn).
    pub fn spawn_all(
        &mut self,
        bodies: impl IntoIterator<Item = impl Borrow<Body>>,
    ) -> Result<Vec<BodyId>, Error> {
        let bodies = bodies.into_iter();
        let expected = bodies.size_hint().0;
        check::count("bodies", self.len().saturating_add(expected), Self::MAX_BODIES)?;
        self.store.reserve(expected);
        let mut ids = Vec::with_capacity(expected);
        let (rows_changed, obstacles) = (self.store.rows_changed, self.store.obstacles.len() as u32);
        let vacated = self.store.obstacle_changes.rows.range(obstacles..).copied().collect::<Vec<_>>();
        let storage = (self.store.dynamic.storage(), self.store.obstacles.storage());
        if let Err(error) = self.insert_all(bodies, &mut ids) {
            ids.into_iter().rev().for_each(|id| self.store.undo_insert(id));
            self.store.rows_changed = rows_changed;
            self.store.obstacle_changes.rows.split_off(&obstacles);
            self.store.obstacle_changes.rows.extend(vacated);
            // Stages take other paths for a column that is stored once.
            self.store.dynamic.revert_storage(storage.0);
            self.store.obstacles.revert_storage(storage.1);
            return Err(error);
        }
        ids.iter().for_each(|&id| self.disturb(id));
        Ok(ids)
    }

    /// Inserts bodies until one is refused. The iterator stays on this thread, so the others get
    /// batches of it, for as long as those are of like balls or points.
    fn insert_all(
        &mut self,
        mut bodies: impl Iterator<Item = impl Borrow<Body>>,
        ids: &mut Vec<BodyId>,
    ) -> Result<(), Error> {
        let (mut pattern, mut batch) = (None, Vec::new());
        if bodies.size_hint().0 >= SPAWN_BATCH {
            self.store.dynamic.touch_room(bodies.size_hint().0);
        }
        for _ in 0..bodies.size_hint().0 / SPAWN_BATCH {
            batch.clear();
            batch.extend(bodies.by_ref().take(SPAWN_BATCH));
            let batch: Vec<&Body> = batch.iter().map(Borrow::borrow).collect();
            match pattern.as_ref().and_then(|pattern| self.insert_in_parallel(&batch, pattern)) {
                Some(inserted) => ids.extend_from_slice(inserted),
                None => self.insert_each(batch.into_iter(), &mut pattern, ids)?,
            }
        }
        self.insert_each(bodies, &mut pattern, ids)
    }

    /// Inserts all of a batch, if all are valid, have no outline and are like the last body.
    fn insert_in_parallel(&mut self, batch: &[&Body], last: &Body) -> Option<&[BodyId]> {
        let now = self.time;
        (self.len() + batch.len() <= Self::MAX_BODIES).then_some(())?;
        self.store.extend_alike(batch.len(), |index| {
            let body = Some(batch[index]).filter(|it| it.is_like(last))?;
            body.to_row_of_valid_nature(now).ok().filter(|row| row.shape.is_none())
        })
    }

    fn insert_each(
        &mut self,
        bodies: impl Iterator<Item = impl Borrow<Body>>,
        pattern: &mut Option<Body>,
        ids: &mut Vec<BodyId>,
    ) -> Result<(), Error> {
        for body in bodies {
            ids.push(self.insert_next(body.borrow(), pattern)?);
        }
        Ok(())
    }

    /// Inserts one of a run of bodies. Those like the `pattern` skip the checks that it passed.
    #[inline(always)]
    fn insert_next(&mut self, body: &Body, pattern: &mut Option<Body>) -> Result<BodyId, Error> {
        if pattern.as_ref().is_some_and(|pattern| body.is_like(pattern)) && self.len() < Self::MAX_BODIES {
            let row = body.to_row_of_valid_nature(self.time)?;
            self.store.check_room(&row, 0)?;
            return Ok(self.store.insert_alike(row));
        }
        let is_appended = body.kind == BodyKind::Dynamic && self.sleep.islands.is_empty();
        *pattern = is_appended.then(|| body.clone());
        self.insert(body)
    }

    fn insert(&mut self, body: &Body) -> Result<BodyId, Error> {
        check::count("bodies", self.len() + 1, Self::MAX_BODIES)?;
        let row = body.to_row(self.time)?;
        self.store.check_room(&row, 0)?;
        Ok(self.store.insert(row))
    }

    /// Removes a body, and its joints.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    #[doc(alias("b2DestroyBody", "despawn"))]
    pub fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        self.store.find(id)?;
        self.discard(id);
        Ok(())
    }

    /// Removes many bodies. If a handle is stale, none is removed. One may be given twice.
    ///
    /// # Errors
    ///
    /// If a handle is stale.
    pub fn remove_all(&mut self, ids: impl IntoIterator<Item = BodyId>) -> Result<(), Error> {
        let ids: Vec<BodyId> =
            ids.into_iter().map(|id| self.store.find(id).map(|_| id)).collect::<Result<_, _>>()?;
        ids.into_iter().for_each(|id| self.discard(id));
        Ok(())
    }

    /// Removes the bodies, of every kind, that fail a test. Returns how many.
    ///
    /// The [walls](Self::walls) belong to the bounds, and do not take the test.
    pub fn retain(&mut self, mut keep: impl FnMut(BodyRef) -> bool) -> usize {
        let tested = self.bodies().filter(|body| Some(body.id()) != self.walls);
        let failed: Vec<BodyId> = tested.filter(|&body| !keep(body)).map(|body| body.id()).collect();
        failed.iter().for_each(|&id| self.discard(id));
        failed.len()
    }

    /// Removes a body, unless it is gone already.
    pub(crate) fn discard(&mut self, id: BodyId) {
        if self.contains(id) {
            self.disturb(id);
            self.forget_target(id);
            self.chosen_restitutions.remove(&id);
            for joint in self.joints.of(id).collect::<Vec<_>>() {
                self.detach(joint);
            }
            let row = self.store.remove(self.store.place(id));
            self.events.departed.note(id, row.user_data);
            self.awaits_scene |= self.store.dynamic.len() == 0;
        }
    }

    /// Whether the handle names a body of this world.
    pub fn contains(&self, id: BodyId) -> bool {
        self.store.find(id).is_ok()
    }

    /// The [user data](Body::user_data) of a body that is in this world, or that is gone and is named by one of
    /// the last step's [events](Self::events).
    #[doc(alias = "b2Body_GetUserData")]
    pub fn user_data(&self, id: BodyId) -> Option<u64> {
        self.body(id).map_or_else(|_| self.events.departed.user_data(id), |body| Some(body.user_data()))
    }

    /// How many bodies there are, of every kind.
    pub fn len(&self) -> usize {
        self.store.len()
    }

    /// Whether there is no body of any kind.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A body, to read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    #[inline]
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>, Error> {
        Ok(BodyRef::new(self, self.store.find(id)?))
    }

    /// A body, to change.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>, Error> {
        self.store.find(id)?;
        Ok(BodyMut::new(self, id))
    }

    /// Every body, in an order that changes between steps. [`columns`](Self::columns) is faster.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        [Home::Obstacles, Home::Dynamic, Home::Aside].into_iter().flat_map(|home| self.bodies_in(home))
    }

    /// The fixed and kinematic bodies: those that [`columns`](Self::columns) leaves out.
    pub fn obstacles(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.bodies_in(Home::Obstacles)
    }

    fn bodies_in(&self, home: Home) -> impl Iterator<Item = BodyRef<'_>> {
        (0..self.store.table(home).len()).map(move |row| BodyRef::new(self, Place { home, row }))
    }

    /// The bodies that were disabled because their pose or velocity stopped being finite.
    ///
    /// They are at rest, with zero for each bad number. Remove them, or mend them and
    /// [enable](BodyMut::set_enabled) them again.
    pub fn bodies_set_aside(&self) -> impl Iterator<Item = BodyId> {
        let aside = &self.store.aside;
        (0..aside.len()).filter(|&row| aside.traits[row].broken).map(|row| aside.id[row])
    }

    /// Disables a body that is no longer finite, before it spoils the others.
    pub(crate) fn put_aside(&mut self, id: BodyId) {
        self.forget_target(id);
        self.disturb(id);
        let mut row = self.store.take(self.store.place(id));
        for value in [&mut row.x, &mut row.y, &mut row.angle].into_iter().filter(|value| !value.is_finite()) {
            *value = 0.0;
        }
        row.traits.broken = true;
        self.store.put(Row { velocity_x: 0.0, velocity_y: 0.0, spin: 0.0, ..row }, false);
        self.joints.note_mass_of(id, &self.store);
    }
}
