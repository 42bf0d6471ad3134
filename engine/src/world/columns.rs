//! Reading and writing whole columns.

use super::World;
use crate::bodies::{BodyId, Columns, ColumnsMut};

impl World {
    /// The dynamic bodies' columns, with no copy.
    pub fn columns(&self) -> Columns<'_> {
        Columns::of(&self.store.dynamic, 0..self.store.dynamic.len(), self.store.awake)
    }

    /// Lends the dynamic bodies' columns to `edit`.
    ///
    /// Afterwards, sleepers that were moved wake, and bodies that were given a number that is not
    /// finite are [set aside](Self::bodies_set_aside). Those whose rotation is locked keep no spin.
    pub fn edit_columns<Output>(&mut self, edit: impl FnOnce(ColumnsMut) -> Output) -> Output {
        let rim = self.sleep.rim.holds(&self.store).map(|hold| hold.row as usize);
        let watched = rim.chain(self.store.awake..self.store.dynamic.len());
        let before: Vec<_> = watched.map(|row| (row, self.store.dynamic.state(row))).collect();
        let bodies = &mut self.store.dynamic;
        let output = edit(ColumnsMut {
            id: &bodies.id,
            x: &mut bodies.x,
            y: &mut bodies.y,
            angle: &mut bodies.angle,
            velocity_x: &mut bodies.velocity_x,
            velocity_y: &mut bodies.velocity_y,
            angular_velocity: &mut bodies.spin,
            radius: &bodies.radius,
            inverse_mass: &bodies.inverse_mass,
            user_data: &mut bodies.user_data,
        });
        if bodies.traits.values().iter().any(|traits| traits.rotation_locked) {
            let locked = (0..bodies.len()).filter(|&row| bodies.traits[row].rotation_locked);
            locked.for_each(|row| bodies.spin[row] = 0.0);
        }
        let moved = before
            .into_iter()
            .filter(|&(row, before)| bodies.state(row) != before)
            .map(|(row, _)| bodies.id[row]);
        let moved: Vec<BodyId> = moved.collect();
        let broken: Vec<BodyId> =
            (0..bodies.len()).filter(|&row| !bodies.is_finite(row)).map(|row| bodies.id[row]).collect();
        moved.into_iter().for_each(|id| self.disturb(id));
        broken.into_iter().for_each(|id| self.put_aside(id));
        self.index.invalidate();
        output
    }
}
