//! Putting islands to sleep, and waking them.

use glam::Vec2;

use super::World;
use crate::bodies::{BodyId, Home};
use crate::sleep::{Bonds, Island, islands_at_rest};
use crate::solver::resting_row;
use crate::tuning::SKIN;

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
        for id in island.members {
            self.store.wake(self.store.place(id).row);
            self.sleep.watch.forget(id);
        }
        self.solver.restore(island.impulses);
    }

    pub(super) fn wake_approached(&mut self, dt: f32) {
        if !self.forces.are_steady() {
            return self.wake_all();
        }
        for key in self.sleep.islands_approached(&self.store, &self.obstacles, self.settings.wrap(), dt) {
            self.wake_island(key);
        }
    }

    /// Puts to sleep the islands that have come to rest. The rows must be as they were solved.
    pub(super) fn settle(&mut self, dt: f32) {
        let Some(steps) = self.sleep.watch.tick() else { return };
        let is_as_solved = !self.store.rows_changed && !self.store.obstacles_changed;
        if !(self.settings.sleeping && self.forces.are_steady() && is_as_solved) {
            return;
        }
        let calm = self.sleep.watch.look(&self.store, &self.forces.pushes, steps, dt);
        if !calm.contains(&true) {
            return;
        }
        let bonds =
            Bonds { store: &self.store, broad: &self.broad, solver: &self.solver, joints: &self.joints };
        let island_of = islands_at_rest(&calm, bonds);
        let Some(&last) = island_of.iter().flatten().max() else { return };

        let mut islands = vec![Island::default(); last + 1];
        for (&id, &island) in self
            .store
            .dynamic
            .id
            .iter()
            .zip(&island_of)
            .filter_map(|(id, island)| Some((id, island.as_ref()?)))
        {
            islands[island].members.push(id);
        }
        for solved in self.solver.solved().filter(|solved| solved.touched()) {
            if let Some(island) = island_of[solved.rows[0] as usize] {
                islands[island].contacts.extend(self.contact(&solved));
            }
        }
        for (island, impulses) in islands.iter_mut().zip(self.solver.save(&island_of, last + 1)) {
            island.impulses = impulses;
        }
        for &id in islands.iter().flat_map(|island| &island.members) {
            let row = self.store.put_to_sleep(self.store.place(id).row);
            let bodies = &mut self.store.dynamic;
            bodies.set_velocity(row, Vec2::ZERO);
            (bodies.spin[row], bodies.last_row[row]) = (0.0, resting_row(id));
        }
        self.sleep.adopt(islands, &self.store);
    }
}
