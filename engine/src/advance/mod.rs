//! The end of a step: solved motion is [guarded](guard), and written back to the columns.

mod guard;

use std::f32::consts::TAU;

use rayon::prelude::*;

use crate::bodies::{BodyId, Store, Table};
use crate::broad::{PartTree, parts_near};
use crate::math::{Lanes, Record, Records, Vec2s, WIDTH, Wrap, lanes_of, load, set_bits, store, wrap_angle};
use crate::parallel;
use crate::solver::Motions;
use crate::tuning::{CHUNK, CORE};

/// Keeps the cores of the first `solid` bodies out of fixed obstacles.
pub fn guard(bodies: &Store, solid: usize, fixed: &PartTree, motions: &mut Motions) {
    if fixed.parts.is_empty() {
        return;
    }
    let table = &bodies.dynamic;
    parallel::each(
        motions.shifts[..solid.next_multiple_of(WIDTH)].par_chunks_mut(CHUNK).enumerate(),
        |(chunk, shifts)| {
            let first = chunk * CHUNK;
            let paths = |start: usize| {
                // A shape's parts may lie anywhere within its radius.
                let share = |row: usize| if row < solid && table.is_shaped(row) { 1.0 } else { CORE };
                let shares = if table.has_shapes() {
                    lanes_of(|lane| share(start + lane))
                } else {
                    Lanes::splat(CORE)
                };
                let travel = Records::from_array(shifts[start - first..].as_chunks().0[0]).linear;
                (table.positions(start), load(&table.radius, start) * shares, travel)
            };
            let mut near = Vec::new();
            parts_near(&[fixed], first..solid.min(first + CHUNK), paths, |row, _| near.push(row));
            near.sort_unstable();
            near.dedup();
            near.into_iter().for_each(|row| guard::confine(bodies, fixed, row, &mut shifts[row - first]));
        },
    );
}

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

/// Moves the kinematic bodies in `rows`. Returns those that are no longer finite.
pub fn obstacles(obstacles: &mut Table, rows: &[usize], dt: f32) -> Vec<BodyId> {
    for &row in rows {
        obstacles.set_position(row, obstacles.position(row) + obstacles.velocity(row) * dt);
        obstacles.angle[row] = wrap_angle(obstacles.angle[row] + obstacles.spin[row] * dt);
    }
    rows.iter().filter(|&&row| !obstacles.is_finite(row)).map(|&row| obstacles.id[row]).collect()
}
