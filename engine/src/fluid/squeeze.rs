//! How far each particle is compressed, and how much of that pushes back.
//!
//! Compression is *strain*, which makes pressure, plus *slack*, which does not. Slack creeps after
//! the compression, and that lag absorbs sound, as in Zener's model of a solid. It also takes up at
//! once whatever a spawn, an edit or a blow would add beyond reason, and gives it back slowly.

use rayon::prelude::*;

use super::Substep;
use super::tuning::{CREEP, CREEP_TIME, MAX_CREEP};
use crate::bodies::{Column, Squeeze};
use crate::math::{Simd, WIDTH};
use crate::tuning::CHUNK;
use crate::{buffer, parallel};

/// The bodies' [squeezes](Squeeze) during a slice, and spare ones up to a whole number of lanes.
#[derive(Clone, Debug, Default)]
pub(super) struct Squeezes {
    pub compression: Vec<f32>,
    pub slack: Vec<f32>,
}

impl Squeezes {
    /// Reads the first `rows` rows. It leaves `share` of every strain, so that pressure does not jump
    /// when the fluid stiffens.
    pub fn load(&mut self, column: &Column<Squeeze>, rows: usize, share: f32) {
        buffer::fit(&mut self.slack, rows.next_multiple_of(WIDTH));
        buffer::fit(&mut self.compression, rows.next_multiple_of(WIDTH));
        self.slack[rows..].fill(0.0);
        let chunks = self.slack[..rows].par_chunks_mut(CHUNK).zip(self.compression.par_chunks_mut(CHUNK));
        parallel::each(chunks.enumerate(), |(chunk, (slacks, compressions))| {
            for ((slack, compression), row) in slacks.iter_mut().zip(compressions).zip(chunk * CHUNK..) {
                *slack = column[row].slack + column[row].strain() * (1.0 - share);
                *compression = column[row].compression;
            }
        });
    }

    /// Writes them back.
    pub fn store(&self, column: &mut Column<Squeeze>, rows: usize) {
        let values = self.compression.par_chunks(CHUNK).zip(self.slack.par_chunks(CHUNK));
        parallel::each(column.spread()[..rows].par_chunks_mut(CHUNK).zip(values), |(squeezes, values)| {
            for (squeeze, (&compression, &slack)) in squeezes.iter_mut().zip(values.0.iter().zip(values.1)) {
                *squeeze = Squeeze { compression, slack };
            }
        });
    }
}

/// The slack after a substep at this compression.
#[inline(always)]
pub(super) fn creep<L: Simd>(slack: L, compression: L, substep: &Substep) -> L {
    let slack = slack.within(compression - L::splat(substep.max_strain), compression);
    let limit = (compression + L::one()) * MAX_CREEP;
    // Beats get shorter as the fluid stiffens, so the slack that this has left is given back by the clock.
    let is_left_over = slack.simd_gt(compression * (2.0 * CREEP));
    let release = is_left_over.select((compression * substep.release).lesser(limit), limit);
    slack + ((compression * CREEP - slack) * (1.0 / CREEP_TIME)).within(-release, limit) * substep.beats
}
