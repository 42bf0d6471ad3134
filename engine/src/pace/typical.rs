//! The typical size and acceleration of a zone's bodies, from a sample.

use crate::bodies::Store;
use crate::math::sample_rows;

#[derive(Clone, Copy, Debug, Default)]
pub struct Typical {
    pub radius: f32,
    pub acceleration: f32,
}

impl Typical {
    /// `speed_per_step` is what its acceleration gives a row in a step of `dt`.
    pub fn of(store: &Store, speed_per_step: impl Fn(usize) -> f32, dt: f32) -> Self {
        let (bodies, rows) = (&store.dynamic, sample_rows(store.awake));
        let mean =
            |value: &dyn Fn(usize) -> f32| rows.clone().map(value).sum::<f32>() / rows.len().max(1) as f32;
        Self { radius: mean(&|row| bodies.radius[row]), acceleration: mean(&speed_per_step) / dt }
    }
}
