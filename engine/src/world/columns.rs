//! Whole columns of the dynamic bodies, as slices.

use std::ops::Range;

use super::World;
use crate::bodies::{BodyId, Table};

/// The enabled dynamic bodies, a slice for each property. Row `i` of every slice is one body.
///
/// The order of rows changes with steps, spawns and removals: use `id` to follow a body.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Columns<'a> {
    /// Handles.
    pub id: &'a [BodyId],
    /// The x of centres of mass, which for a ball is its position.
    pub x: &'a [f32],
    /// The y of centres of mass.
    pub y: &'a [f32],
    /// Angles, in radians.
    pub angle: &'a [f32],
    /// The x of velocities.
    pub velocity_x: &'a [f32],
    /// The y of velocities.
    pub velocity_y: &'a [f32],
    /// Angular velocities.
    pub angular_velocity: &'a [f32],
    /// See [`BodyRef::radius`](crate::BodyRef::radius).
    pub radius: &'a [f32],
    /// One over each mass.
    pub inverse_mass: &'a [f32],
    /// The user's numbers.
    pub user_data: &'a [u64],
    /// How many of the rows are awake. They come first.
    pub awake: usize,
}

impl<'a> Columns<'a> {
    pub(crate) fn of(bodies: &'a Table, rows: Range<usize>, awake: usize) -> Self {
        Self {
            id: &bodies.id[rows.clone()],
            x: &bodies.x[rows.clone()],
            y: &bodies.y[rows.clone()],
            angle: &bodies.angle[rows.clone()],
            velocity_x: &bodies.velocity_x[rows.clone()],
            velocity_y: &bodies.velocity_y[rows.clone()],
            angular_velocity: &bodies.spin[rows.clone()],
            radius: &bodies.radius[rows.clone()],
            inverse_mass: &bodies.inverse_mass[rows.clone()],
            user_data: &bodies.user_data[rows],
            awake,
        }
    }

    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.id.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.id.is_empty()
    }
}

/// [`Columns`], to write to in [`World::edit_columns`].
#[derive(Debug)]
#[non_exhaustive]
pub struct ColumnsMut<'a> {
    /// Handles.
    pub id: &'a [BodyId],
    /// The x of centres of mass, which for a ball is its position.
    pub x: &'a mut [f32],
    /// The y of centres of mass.
    pub y: &'a mut [f32],
    /// Angles, in radians.
    pub angle: &'a mut [f32],
    /// The x of velocities.
    pub velocity_x: &'a mut [f32],
    /// The y of velocities.
    pub velocity_y: &'a mut [f32],
    /// Angular velocities.
    pub angular_velocity: &'a mut [f32],
    /// See [`BodyRef::radius`](crate::BodyRef::radius).
    pub radius: &'a [f32],
    /// One over each mass.
    pub inverse_mass: &'a [f32],
    /// The user's numbers.
    pub user_data: &'a mut [u64],
}

impl ColumnsMut<'_> {
    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.id.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.id.is_empty()
    }
}

impl World {
    /// The dynamic bodies' columns, with no copy.
    pub fn columns(&self) -> Columns<'_> {
        Columns::of(&self.store.dynamic, 0..self.store.dynamic.len(), self.store.awake)
    }

    /// Lends the dynamic bodies' columns to `edit`.
    ///
    /// Afterwards, sleepers that were moved wake, and bodies that were given a number that is not
    /// finite are [set aside](Self::bodies_set_aside).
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
