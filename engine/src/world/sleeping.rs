//! Putting islands to sleep, and waking them.

use glam::Vec2;

use super::World;
use crate::bodies::{BodyId, Home};
use crate::sleep::{Bonds, Island, islands_at_rest};
use crate::solver::resting_row;
use crate::tuning::SKIN;
use crate::zones::{Stride, Zone};

impl World {
    /// Wakes every sleeping body.
    pub fn wake_all(&mut self) {
        self.sleep.watch.sightings.clear();
        while let Some(&key) = self.sleep.islands.keys().next() {
            self.wake_island(key);
        }
    }

    /// Wakes what a change to this body could move. Call it before the change and after.
    #[inline]
    pub(crate) fn disturb(&mut self, id: BodyId) {
        self.index.note_change(id);
        self.wake_body(id);
        if !self.sleep.islands.is_empty() && self.store.place(id).home != Home::Dynamic {
            self.wake_around(id);
        }
    }

    /// Wakes a dynamic body's island.
    #[inline]
    pub(crate) fn wake_body(&mut self, id: BodyId) {
        self.sleep.watch.forget(id);
        if !self.sleep.islands.is_empty() && self.store.is_asleep(self.store.place(id)) {
            self.wake_island(self.sleep.island_of(id));
        }
    }

    /// Wakes what rests on an obstacle, or hangs from it.
    fn wake_around(&mut self, id: BodyId) {
        let (place, joined) =
            (self.store.place(id), self.joints.of(id).filter_map(|joint| self.joints.arena.get(joint.0)));
        let joined: Vec<BodyId> = joined.flat_map(|attached| attached.bodies()).collect();
        let (table, row) = (self.store.table(place.home), place.row);
        let (pose, parts) = (
            table.pose_from(row, Vec2::ZERO),
            if table.traits[row].sensor { 0 } else { table.part_count(row) },
        );
        let areas = (0..parts)
            .map(|index| table.part(row, index, pose))
            .map(|part| part.bounds().grown(SKIN * part.thickness));
        let keys: Vec<u32> = areas.flat_map(|area| self.sleep.islands_in(area)).collect();
        keys.into_iter().for_each(|key| self.wake_island(key));
        joined.into_iter().for_each(|body| self.wake_body(body));
    }

    fn wake_island(&mut self, key: u32) {
        let Some(island) = self.sleep.islands.remove(&key) else { return };
        let Zone { pace, solver, .. } = &mut self.zones.all[0];
        // Stiffness is one for a whole zone, so it is that of most of its bodies.
        if island.members.len() > self.store.awake {
            pace.stiffness = island.stiffness;
        }
        solver.restore(island.impulses);
        for id in island.members {
            self.store.wake(self.store.place(id).row);
            self.sleep.watch.forget(id);
        }
    }

    pub(super) fn wake_approached(&mut self, dt: f32) {
        if !self.forces.are_steady() {
            return self.wake_all();
        }
        for key in self.sleep.islands_approached(&self.store, &self.obstacles, self.settings.wrap(), dt) {
            self.wake_island(key);
        }
    }

    pub(super) fn wake_within_reach(&mut self, stride: Stride) {
        self.sleep
            .islands_within_reach(&self.store, stride)
            .into_iter()
            .for_each(|key| self.wake_island(key));
    }

    /// The islands of the current zone that have been at rest for so many steps of `dt`.
    pub(super) fn islands_at_rest(&mut self, steps: u32, dt: f32) -> Vec<Island> {
        let is_as_solved = !self.store.rows_changed;
        if !(self.settings.sleeping && self.forces.are_steady() && is_as_solved) {
            return Vec::new();
        }
        let calm = self.sleep.watch.look(&self.store, &self.forces.pushes, steps, dt);
        if !calm.contains(&true) {
            return Vec::new();
        }
        let Zone { broad, solver, pace, .. } = self.zones.current();
        let island_of =
            islands_at_rest(&calm, Bonds { store: &self.store, broad, solver, joints: &self.joints });
        let count = island_of.iter().flatten().max().map_or(0, |last| last + 1);
        if count == 0 {
            return Vec::new();
        }

        let ids = &self.store.dynamic.id;
        let place = |row: u32| Some(((*island_of.get(row as usize)?)?, resting_row(ids[row as usize])));
        let island = |impulses| Island::new(impulses, pace.stiffness);
        let mut islands: Vec<Island> = solver.save(count, place).into_iter().map(island).collect();
        for (&id, island) in ids.iter().zip(&island_of) {
            island.iter().for_each(|&island| islands[island].members.push(id));
        }
        for past in solver.touched() {
            let place = Some(self.store.place(past.bodies[0])).filter(|&place| self.store.is_awake(place));
            if let Some(island) = place.and_then(|place| island_of[place.row]) {
                islands[island].contacts.extend(self.contact(&past, solver.substep));
            }
        }
        islands
    }

    pub(super) fn put_to_sleep(&mut self, islands: Vec<Island>) {
        if islands.is_empty() {
            return;
        }
        for &id in islands.iter().flat_map(|island| &island.members) {
            let row = self.store.put_to_sleep(self.store.place(id).row);
            let bodies = &mut self.store.dynamic;
            bodies.set_velocity(row, Vec2::ZERO);
            bodies.zone.set(row, 0);
            (bodies.spin[row], bodies.last_row[row]) = (0.0, resting_row(id));
        }
        self.sleep.adopt(islands, &self.store);
    }
}
