//! Putting islands to sleep.

use glam::Vec2;

use super::World;
use crate::sleep::{Bonds, Footing, Island, Patches, Rest, Touch};
use crate::solver::resting_row;
use crate::zones::Zone;

impl World {
    /// The islands of the current zone that have been at rest for this `time`, in steps of `dt`.
    pub(super) fn islands_at_rest(&mut self, time: f32, dt: f32) -> Vec<Island> {
        let is_as_solved = !self.store.rows_changed;
        if !(self.settings.sleeping && self.forces.are_steady() && is_as_solved) {
            return Vec::new();
        }
        let (solver, restless) = (&self.zones.current().solver, self.pair_forces.involved());
        let last_slice = (&solver.motions.shifts[..], solver.length);
        let verdicts =
            self.sleep.watch.look(&self.store, &self.forces.pushes, last_slice, restless, time, dt);
        if verdicts.iter().all(|verdict| verdict.rest == Rest::Moving) {
            return Vec::new();
        }
        let (Self { store, joints, sleep, .. }, Zone { broad, solver, .. }) = (&*self, self.zones.current());
        let radius = self.typical(dt).radius;
        let bonds = Bonds { store, broad, solver, joints, rim: &sleep.rim, radius, dt };
        let Patches { island_of, count } = Patches::at_rest(&verdicts, bonds);
        if count == 0 {
            return Vec::new();
        }

        let ids = &store.dynamic.id;
        let island_of =
            |row: u32| island_of.get(row as usize).copied().flatten().map(|island| island as usize);
        let impulses = solver.save_pairs(2 * count, |row, other| {
            let rows = [row, other.unwrap_or(row)];
            let [a, b] = rows.map(island_of);
            Some((2 * a.or(b)? + usize::from(a != b), rows.map(|row| resting_row(ids[row as usize]))))
        });
        let mut impulses = impulses.into_iter();
        let island = |_| Island::new([(); 2].map(|()| impulses.next().unwrap_or_default()));
        let mut islands: Vec<Island> = (0..count).map(island).collect();
        for (&id, row) in ids[..store.awake].iter().zip(0..) {
            island_of(row).into_iter().for_each(|island| islands[island].members.push(id));
        }
        for past in solver.touched() {
            let places = past.bodies.into_iter().map(|id| store.place(id)).filter(|&it| store.is_awake(it));
            if let Some(island) = { places }.find_map(|place| island_of(place.row as u32)) {
                islands[island].contacts.extend(self.contact(&past));
            }
        }
        let cut = bonds.pairs().filter(|&[a, b]| island_of(a) != island_of(b));
        for touch in Touch::all(cut, &islands, store, self.settings.wrap()) {
            for touch in [touch, touch.reversed()] {
                let island = island_of(store.place(touch.bodies[0]).row as u32);
                island.into_iter().for_each(|island| islands[island].border.push(touch));
            }
        }
        for island in &mut islands {
            island.footing = Footing::of(island, store, self.settings.wrap(), |row| {
                self.forces.pushes[row].speed_per_step / dt
            });
        }
        islands
    }

    pub(super) fn put_to_sleep(&mut self, mut islands: Vec<Island>) {
        if !islands.is_empty() {
            self.sleep.keep_footed(&mut islands, &self.store, self.settings.wrap());
        }
        if islands.is_empty() {
            return;
        }
        for Island { members, border, .. } in &mut islands {
            for &id in &*members {
                let row = self.store.put_to_sleep(self.store.place(id).row);
                let bodies = &mut self.store.dynamic;
                bodies.set_velocity(row, Vec2::ZERO);
                bodies.zone.set(row, 0);
                (bodies.spin[row], bodies.last_row[row]) = (0.0, resting_row(id));
                border.extend(self.sleep.rim.remove(id));
                self.index.note_sleep_change(id);
            }
        }
        for touch in islands.iter().flat_map(|island| &island.border) {
            if self.store.is_awake(self.store.place(touch.bodies[1])) {
                self.sleep.rim.add(touch.reversed());
            }
        }
        self.sleep.adopt(islands, &self.store);
    }
}
