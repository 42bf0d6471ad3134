//! Forces that users compute themselves.

use std::ops::Range;
use std::sync::Arc;

use super::batch::Batch;
use super::{BLOCK, Field};
use crate::bodies::{Columns, Table};
use crate::math::{Vec2s, WIDTH, load, store};

/// Some of the awake bodies, for a [custom field](Field::custom). Row `i` of every slice is one body.
///
/// The forces start at zero. Those that are not finite, and those on bodies outside the field's
/// region or layers, are ignored.
///
/// Compute a force that depends on position from `sample_x` and `sample_y`. From the positions in
/// `bodies` it would lag, and orbits and swings would gain energy.
#[derive(Debug)]
#[non_exhaustive]
pub struct ForceChunk<'a> {
    /// The bodies, as they are at the start of the step.
    pub bodies: Columns<'a>,
    /// The x at which to evaluate a force: each centre of mass, carried forward into the step.
    pub sample_x: &'a [f32],
    /// The y of the same points.
    pub sample_y: &'a [f32],
    /// The x of forces at the centres of mass, in mass · length / time².
    pub force_x: &'a mut [f32],
    /// The y of forces.
    pub force_y: &'a mut [f32],
    /// Torques, in mass · length² / time².
    pub torque: &'a mut [f32],
}

impl ForceChunk<'_> {
    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.bodies.is_empty()
    }
}

/// A closure that the clones of a world share.
#[derive(Clone)]
pub(crate) struct Custom(Arc<dyn Fn(ForceChunk) + Send + Sync>);

impl Custom {
    pub(super) fn new(force: impl Fn(ForceChunk) + Send + Sync + 'static) -> Self {
        Self(Arc::new(force))
    }

    pub(super) fn accelerate(
        &self,
        field: &Field,
        bodies: &Table,
        rows: Range<usize>,
        batches: &mut [Batch],
    ) {
        let mut columns = [[0.0; BLOCK]; 5];
        let [x, y, force_x, force_y, torque] = columns.each_mut().map(|column| &mut column[..rows.len()]);
        for (batch, start) in batches.iter().zip((0..).step_by(WIDTH)) {
            store(x, start, batch.position.x);
            store(y, start, batch.position.y);
        }
        self.0(ForceChunk {
            bodies: Columns::of(bodies, rows.clone(), rows.len()),
            sample_x: x,
            sample_y: y,
            force_x,
            force_y,
            torque,
        });
        for (batch, start) in batches.iter_mut().zip((0..).step_by(WIDTH)) {
            let (covered, angular) =
                (field.covers(bodies, batch), load(torque, start) * batch.inverse_inertia);
            batch.accelerate(covered, Vec2s::load(force_x, force_y, start) * batch.inverse_mass);
            batch.angular_acceleration += covered & angular.is_finite() & angular;
        }
    }
}

impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Custom {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("closure")
    }
}
