//! The end of a slice: solved motion is [guarded](guard), and written back to the columns.

mod departures;
mod guard;
mod path;

use std::f32::consts::TAU;

use rayon::prelude::*;

pub use departures::Departures;
pub use guard::{Guard, leeway};

use crate::bodies::{BodyId, Table};
use crate::math::{Level, Records, Scratch, Simd, Vec2s, WIDTH, Wrap, load, set_bits, store, with_best_simd};
use crate::parallel;
use crate::solver::Motions;
use crate::tuning::CHUNK;

/// Moves the first `awake` bodies. Returns those that are no longer finite.
pub fn bodies(bodies: &mut Table, awake: usize, motions: &Motions, wrap: Wrap) -> Scratch<BodyId> {
    let Table { id, x, y, angle, velocity_x, velocity_y, spin, last_row, .. } = bodies;
    let [x, y, angle, velocity_x, velocity_y, spin] =
        [x, y, angle, velocity_x, velocity_y, spin].map(|column| column[..awake].par_chunks_mut(CHUNK));
    let chunks =
        (x, y, angle, velocity_x, velocity_y, spin, last_row[..awake].par_chunks_mut(CHUNK)).into_par_iter();
    parallel::gather(
        chunks.enumerate(),
        |(chunk, (x, y, angle, velocity_x, velocity_y, spin, last_row)), broken| {
            let (first, columns) = (chunk * CHUNK, [x, y, angle, velocity_x, velocity_y, spin]);
            let note = |row: usize| broken.extend((row < awake).then(|| id[row]));
            with_best_simd!(level, [columns, last_row, note], {
                move_rows(level, columns, first, motions, wrap, note);
                last_row.iter_mut().zip(first as u32..).for_each(|(last_row, row)| *last_row = row);
            });
        },
    )
}

/// Writes the poses and the velocities of the rows from `first`, and tells `note_broken` of those that are not finite.
#[inline(always)]
fn move_rows<L: Simd>(
    _: Level<L>,
    [x, y, angle, velocity_x, velocity_y, spin]: [&mut [f32]; 6],
    first: usize,
    motions: &Motions,
    wrap: Wrap,
    mut note_broken: impl FnMut(usize),
) {
    let [velocities, shifts] = [&motions.velocities, &motions.shifts].map(|it| it[first..].as_chunks().0);
    for (start, (&velocities, &shifts)) in (0..x.len()).step_by(WIDTH).zip(velocities.iter().zip(shifts)) {
        let (velocity, shift) = (Records::<L>::from_array(velocities), Records::<L>::from_array(shifts));
        let position = wrap.inside(Vec2s::load(x, y, start).to() + shift.linear);
        let turned = L::from(load(angle, start)) + shift.angular;
        let turned = turned - (turned * (1.0 / TAU) + L::splat(0.5)).round_down() * TAU;
        let values = [position.x, position.y, turned, velocity.linear.x, velocity.linear.y, velocity.angular];
        let mut zero_if_finite = L::zero();
        for (column, lanes) in [&mut *x, y, angle, velocity_x, velocity_y, spin].into_iter().zip(values) {
            store(column, start, lanes.into());
            zero_if_finite += lanes * 0.0;
        }
        let broken = zero_if_finite.simd_ge(L::zero()).to_bitmask() ^ 0xff;
        set_bits(broken).for_each(|lane| note_broken(first + start + lane));
    }
}
