//! The typical size, speed and acceleration of a zone's bodies, from a sample.

use crate::bodies::{Column, Store};
use crate::broad::sample_rows;
use crate::forces::Push;

#[derive(Clone, Copy, Debug, Default)]
pub struct Weather {
    pub radius: f32,
    /// The root of the mean square.
    pub speed: f32,
    pub acceleration: f32,
}

impl Weather {
    /// `pushes` are those of a step of `dt`.
    pub fn of(store: &Store, pushes: &Column<Push>, dt: f32) -> Self {
        let (bodies, rows) = (&store.dynamic, sample_rows(store.awake));
        let mean =
            |value: &dyn Fn(usize) -> f32| rows.clone().map(value).sum::<f32>() / rows.len().max(1) as f32;
        Self {
            radius: mean(&|row| bodies.radius[row]),
            speed: mean(&|row| bodies.velocity(row).length_squared()).sqrt(),
            acceleration: mean(&|row| pushes[row].speed_per_step) / dt,
        }
    }
}
