//! The end of a slice: solved motion is [guarded](guard), and written back to the columns.

mod guard;
mod path;

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use glam::Vec2;
use rayon::prelude::*;

pub use guard::{Guard, leeway};

use crate::bodies::{BodyId, Table};
use crate::math::{Lanes, Record, Records, Vec2s, WIDTH, Wrap, load, set_bits, store, wrap_angle};
use crate::parallel;
use crate::solver::Motions;
use crate::tuning::CHUNK;

/// Moves the first `awake` bodies. Returns those that are no longer finite.
pub fn bodies(bodies: &mut Table, awake: usize, motions: &Motions, wrap: Wrap) -> Vec<BodyId> {
    let Table { id, x, y, angle, velocity_x, velocity_y, spin, last_row, .. } = bodies;
    let [x, y, angle, velocity_x, velocity_y, spin] =
        [x, y, angle, velocity_x, velocity_y, spin].map(|column| column[..awake].par_chunks_mut(CHUNK));
    let chunks =
        (x, y, angle, velocity_x, velocity_y, spin, last_row[..awake].par_chunks_mut(CHUNK)).into_par_iter();
    let broken = parallel::map(
        chunks.enumerate(),
        |(chunk, (x, y, angle, velocity_x, velocity_y, spin, last_row))| {
            let (first, mut broken) = (chunk * CHUNK, Vec::new());
            let lanes = |records: &[Record], start: usize| {
                Records::from_array(records[first + start..].as_chunks().0[0])
            };
            for start in (0..x.len()).step_by(WIDTH) {
                let (velocity, shift) = (lanes(&motions.velocities, start), lanes(&motions.shifts, start));
                let position = wrap.inside(Vec2s::load(x, y, start) + shift.linear);
                let turned = load(angle, start) + shift.angular;
                let turned = turned - (turned * (1.0 / TAU) + 0.5).floor() * TAU;
                let values =
                    [position.x, position.y, turned, velocity.linear.x, velocity.linear.y, velocity.angular];
                let finite =
                    values.iter().fold(Lanes::ZERO, |sum, &value| sum + value * 0.0).simd_eq(Lanes::ZERO);
                let rows = set_bits(finite.to_bitmask() ^ 0xff).map(|lane| first + start + lane);
                broken.extend(rows.filter(|&row| row < awake).map(|row| id[row]));
                for (column, lanes) in
                    [&mut *x, y, angle, velocity_x, velocity_y, spin].into_iter().zip(values)
                {
                    store(column, start, lanes);
                }
            }
            last_row.iter_mut().zip(first as u32..).for_each(|(last_row, row)| *last_row = row);
            broken
        },
    );
    broken.concat()
}

/// Where the kinematic bodies were at the start of a step. Every zone takes them through all of it.
pub struct Departures(Vec<(usize, Vec2, f32)>);

impl Departures {
    pub fn of(obstacles: &Table, rows: &BTreeSet<u32>) -> Self {
        Self(
            rows.iter()
                .map(|&row| row as usize)
                .map(|row| (row, obstacles.position(row), obstacles.angle[row]))
                .collect(),
        )
    }

    /// Puts them where they are so far into the step.
    pub fn place(&self, obstacles: &mut Table, elapsed: f32) {
        for &(row, position, angle) in &self.0 {
            obstacles.set_position(row, position + obstacles.velocity(row) * elapsed);
            obstacles.angle[row] = wrap_angle(angle + obstacles.spin[row] * elapsed);
        }
    }

    /// Those that are no longer finite.
    pub fn broken(&self, obstacles: &Table) -> Vec<BodyId> {
        self.0.iter().filter(|it| !obstacles.is_finite(it.0)).map(|it| obstacles.id[it.0]).collect()
    }
}
