//! Waking islands.

use glam::Vec2;

use super::World;
use crate::bodies::{BodyId, Home};
use crate::parallel;
use crate::sleep::{Island, Touch};
use crate::solver::resting_slot;
use crate::tuning::{SINGLE_STRIP, SKIN};
use crate::zones::Stride;

impl World {
    /// Wakes every sleeping body.
    pub fn wake_all(&mut self) {
        self.sleep.watch.sightings.clear();
        self.wake_islands(self.sleep.islands.keys().copied().collect());
    }

    /// Wakes what a change to this body could move. Call it before the change and after.
    #[inline]
    pub(crate) fn disturb(&mut self, id: BodyId) {
        self.disturb_parts(id, |_| true);
    }

    /// The same for a change to only some parts of an obstacle, given by their indices.
    #[inline]
    pub(super) fn disturb_parts(&mut self, id: BodyId, is_changed: impl Fn(usize) -> bool) {
        self.index.note_change(id);
        self.wake_body(id);
        self.joints.note_edit_of(id, &self.store);
        if self.sleep.islands.is_empty() {
            return;
        }
        if self.store.place(id).home == Home::Dynamic {
            self.wake_islands(self.islands_of(self.sleep.rim.sleepers_of(id)));
        } else {
            self.wake_around(id, is_changed);
        }
    }

    /// Wakes a dynamic body's island.
    #[inline]
    pub(crate) fn wake_body(&mut self, id: BodyId) {
        self.sleep.watch.forget(id);
        if !self.sleep.islands.is_empty() && self.store.is_asleep(self.store.place(id)) {
            self.wake_islands(self.islands_of([id]));
        }
    }

    /// Wakes what rests on some parts of an obstacle, or hangs from it.
    fn wake_around(&mut self, id: BodyId, is_changed: impl Fn(usize) -> bool) {
        let (place, joined) =
            (self.store.place(id), self.joints.of(id).filter_map(|joint| self.joints.arena.get(joint.0)));
        let joined: Vec<BodyId> = joined.flat_map(|attached| attached.bodies()).collect();
        let (table, row) = (self.store.table(place.home), place.row);
        let (pose, parts) = (
            table.pose_from(row, Vec2::ZERO),
            if table.traits[row].sensor { 0 } else { table.part_count(row) },
        );
        let areas = (0..parts)
            .filter(|&index| is_changed(index))
            .map(|index| table.part(row, index, pose))
            .map(|part| part.bounds().grown(SKIN * part.thickness));
        let keys: Vec<u32> =
            areas.flat_map(|area| self.sleep.islands_around(area, self.settings.wrap())).collect();
        self.wake_islands(keys);
        joined.into_iter().for_each(|body| self.wake_body(body));
    }

    /// Wakes what could be touched or pushed in a slice of `dt`, in a step of `step`.
    pub(super) fn wake_approached(&mut self, dt: f32, step: f32) {
        if !self.forces.are_steady() {
            return self.wake_all();
        }
        let wrap = self.settings.wrap();
        self.wake_islands(self.sleep.islands_approached(&self.store, &self.obstacles, wrap, dt));
        // Each round makes a new rim, further out. Nothing has touched these yet, so their time at rest still counts.
        while let sleepers = self.sleep.rim.disturbed(&self.store, wrap, step)
            && !self.restore_islands(self.islands_of(sleepers)).is_empty()
        {}
        self.wake_unfooted();
    }

    fn wake_unfooted(&mut self) {
        let keys = self.sleep.unfooted(&self.store, self.settings.wrap());
        self.restore_islands(keys);
    }

    /// Nothing has touched these yet, so their time at rest still counts. If it began anew, two still
    /// neighbours could wake each other in turn for ever.
    pub(super) fn wake_within_reach(&mut self, stride: Stride) {
        self.restore_islands(self.sleep.islands_within_reach(&self.store, stride));
        self.wake_unfooted();
    }

    fn islands_of(&self, sleepers: impl IntoIterator<Item = BodyId>) -> Vec<u32> {
        sleepers.into_iter().map(|id| self.sleep.island_of(id)).collect()
    }

    /// Their members must prove again that they are at rest.
    fn wake_islands(&mut self, keys: Vec<u32>) {
        self.restore_islands(keys).into_iter().for_each(|id| self.sleep.watch.forget(id));
    }

    /// Puts islands back among the awake rows. Returns their members.
    fn restore_islands(&mut self, keys: Vec<u32>) -> Vec<BodyId> {
        let islands: Vec<Island> = keys.iter().filter_map(|key| self.sleep.islands.remove(key)).collect();
        if islands.is_empty() {
            return Vec::new();
        }
        let neighbours =
            islands.iter().flat_map(|island| &island.border).map(|touch| self.store.place(touch.bodies[1]));
        let zone = { neighbours }
            .find(|&it| self.store.is_awake(it))
            .map_or(0, |it| self.store.dynamic.zone[it.row]);
        let members: Vec<BodyId> = islands.iter().flat_map(|island| &island.members).copied().collect();
        for row in self.store.wake_all(members.iter().copied()) {
            self.store.dynamic.zone.set(row, zone);
        }
        if members.len() > SINGLE_STRIP.max(self.store.awake / 2) {
            self.zones.all[usize::from(zone)].pace.clock.postpone();
        }
        members.iter().for_each(|&id| self.index.note_sleep_change(id));
        let work = members.len() * self.settings.usual_substeps() as usize;
        parallel::join_or_lead(work, || self.hand_back(islands, zone));
        self.sleep.are_footed = false;
        members
    }

    /// Gives what some islands have kept to the solver, or to the neighbours that sleep on.
    fn hand_back(&mut self, islands: Vec<Island>, zone: u8) {
        let Self { store, sleep, zones, .. } = self;
        let sleeps = |id: &BodyId| store.find(*id).is_ok_and(|place| store.is_asleep(place));
        for &touch @ Touch { bodies: [member, other], .. } in islands.iter().flat_map(|it| &it.border) {
            if sleeps(&other) { sleep.rim.add(touch) } else { sleep.rim.release(other, member) }
        }
        let heir_of = |ids: [BodyId; 2]| ids.into_iter().find(sleeps).map(|id| sleep.island_of(id));
        let place = |rows: [u32; 2]| {
            let [a, b] = rows.map(|row| store.in_slot(resting_slot(row)));
            let (ids, bodies) = ([a?, b?], &store.dynamic);
            if let Some(heir) = heir_of(ids) {
                return Some((Some(heir), rows));
            }
            let places = ids.map(|id| store.place(id));
            let is_in_zone = places.iter().all(|&it| store.is_awake(it) && bodies.zone[it.row] == zone);
            is_in_zone.then(|| (None, places.map(|place| bodies.last_row[place.row])))
        };
        let mut legacies =
            parallel::map(islands, |Island { contacts, impulses, border_impulses, .. }| {
                let contacts = if sleep.rim.is_empty() { &[] } else { &contacts[..] };
                let contacts: Vec<_> =
                    contacts.iter().filter_map(|&it| Some((heir_of(it.bodies)?, it))).collect();
                (contacts, impulses, border_impulses.divide(place))
            });

        let solver = &mut zones.all[usize::from(zone)].solver;
        for (contacts, impulses, shares) in legacies.drain(..) {
            for (heir, contact) in contacts {
                sleep.islands.entry(heir).and_modify(|heir| heir.contacts.push(contact));
            }
            solver.restore(impulses);
            for (heir, impulses) in shares {
                match heir.and_then(|key| sleep.islands.get_mut(&key)) {
                    Some(heir) => heir.border_impulses.append(impulses),
                    None => solver.restore(impulses),
                }
            }
        }
    }
}
