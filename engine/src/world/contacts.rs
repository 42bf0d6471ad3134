//! The contacts of the last step.

use super::World;
use crate::bodies::{BodyId, Home, Place};
use crate::error::Error;
use crate::events::Contact;
use crate::math::Aabb;
use crate::narrow::without_image;
use crate::solver::{Past, Solver};
use crate::tuning::{MAX_COHESION_RANGE, SKIN};

impl World {
    /// The contacts of the last step, between bodies that are still there, and those of sleepers.
    /// A contact that lasted for any part of the step is there once.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        let awake = self.zones.all.iter().map(|zone| &zone.solver).flat_map(Solver::touched);
        let asleep = self.sleep.islands.values().flat_map(|island| island.contacts.iter().copied());
        awake.filter_map(|past| self.awake_contact(&past)).chain(asleep)
    }

    /// Those of the [contacts](Self::contacts) that one body has, on either side.
    /// [`Contact::seen_from`] puts it first.
    ///
    /// It looks only near a dynamic body, and at all contacts with obstacles for an obstacle. To ask about
    /// most bodies, one pass over `contacts` is faster.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    #[doc(alias("b2Body_GetContactData", "contact_pairs_with", "GetContactList"))]
    pub fn contacts_of(&self, id: BodyId) -> Result<impl Iterator<Item = Contact>, Error> {
        let (place, body) = (self.store.find(id)?, self.body(id)?);
        let mut solved = Vec::new();
        match self.last_place(place) {
            _ if body.is_asleep() => {}
            Some((solver, row)) => solved = solver.touched_by(id, Some(row)),
            None => self.zones.all.iter().for_each(|zone| solved.extend(zone.solver.touched_by(id, None))),
        }
        // The order in which batches are searched must not show, as a restored world has none.
        solved.sort_by_key(Past::name);
        let area = Aabb::around(body.center_of_mass(), body.radius() * (1.0 + SKIN + MAX_COHESION_RANGE));
        let islands =
            self.sleep.islands_around(area, self.settings.wrap()).filter(|_| place.home != Home::Aside);
        let mut keys: Vec<u32> = islands.collect();
        keys.sort_unstable();
        keys.dedup();
        let asleep = keys.into_iter().flat_map(|key| &self.sleep.islands[&key].contacts);
        let asleep = asleep.filter(move |contact| contact.bodies.contains(&id)).copied();
        Ok(solved.into_iter().filter_map(|past| self.awake_contact(&past)).chain(asleep))
    }

    /// The solver that last had a body as a dynamic one, and its row there.
    fn last_place(&self, Place { home, row }: Place) -> Option<(&Solver, u32)> {
        let table = self.store.table(home);
        let (id, last_row) = (table.id[row], table.last_row[row]);
        let solvers = || self.zones.all.iter().map(|zone| &zone.solver);
        let known = solvers().find(|solver| solver.ids.get(last_row as usize) == Some(&id));
        // An edit forgets the row.
        let search =
            || solvers().find_map(|it| Some((it, it.ids.iter().position(|&other| other == id)? as u32)));
        let was_obstacle =
            home == Home::Obstacles && !self.store.obstacle_changes.rows.contains(&(row as u32));
        known.map(|solver| (solver, last_row)).or_else(|| (!was_obstacle).then(search)?)
    }

    /// Sleepers have their contacts in their islands.
    fn awake_contact(&self, past: &Past) -> Option<Contact> {
        self.contact(past)
            .filter(|it| !it.bodies.iter().any(|&id| self.store.is_asleep(self.store.place(id))))
    }

    pub(crate) fn contact(&self, &Past { bodies, contact }: &Past) -> Option<Contact> {
        let ends = [self.body(bodies[0]).ok()?, self.body(bodies[1]).ok()?];
        let piece = |side: usize| match contact.parts[side] {
            0 if !ends[side].table.has_shapes() => 0,
            part => ends[side].table.part_ref(ends[side].row, without_image(part)).piece(),
        };
        Some(Contact {
            bodies,
            pieces: [piece(0), piece(1)],
            point: ends[0].center_of_mass() + contact.arms[0],
            normal: contact.normal,
            normal_force: contact.impulses.total_normal / self.last_dt,
            friction_force: contact.impulses.total_tangent / self.last_dt,
            overlap: (-contact.gap).max(0.0),
            colour: contact.colour as usize,
        })
    }
}
