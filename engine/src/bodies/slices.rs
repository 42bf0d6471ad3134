//! Whole columns of the dynamic bodies, as slices.

use std::ops::Range;

use super::{BodyId, Table};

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

/// The forces that [`World::apply_forces`](crate::World::apply_forces) is to add. They start at zero, and row `i`
/// of every slice is one body.
#[derive(Debug)]
#[non_exhaustive]
pub struct ForceColumns<'a> {
    /// The bodies.
    pub bodies: Columns<'a>,
    /// The x of forces at the centres of mass, in mass · length / time².
    pub force_x: &'a mut [f32],
    /// The y of forces.
    pub force_y: &'a mut [f32],
    /// Torques, in mass · length² / time².
    pub torque: &'a mut [f32],
}

/// [`Columns`], to write to in [`World::edit_columns`](crate::World::edit_columns).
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
    /// See [`BodyRef::radius`](crate::BodyRef::radius). [`World::edit_radii`](crate::World::edit_radii) changes them.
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
