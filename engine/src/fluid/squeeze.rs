//! How far each particle is compressed, and how much of that pushes back.
//!
//! Compression is *strain*, which makes pressure, plus *slack*, which does not. Slack creeps after
//! the compression, and that lag absorbs sound, as in Zener's model of a solid. It also takes up at
//! once whatever a spawn, an edit or a blow would add beyond reason, and gives it back slowly.

use rayon::prelude::*;

use super::tuning::{CREEP, CREEP_TIME, MAX_CREEP, MAX_STRAIN};
use crate::bodies::{Column, Squeeze};
use crate::math::{LaneOps, Lanes, WIDTH};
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
        parallel::each(self.slack[..rows].par_chunks_mut(CHUNK).enumerate(), |(chunk, slacks)| {
            for (slack, row) in slacks.iter_mut().zip(chunk * CHUNK..) {
                *slack = column[row].slack + column[row].strain() * (1.0 - share);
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

/// The slack after `beats` at this compression.
#[inline(always)]
pub(super) fn creep(slack: Lanes, compression: Lanes, beats: f32) -> Lanes {
    let slack = slack.within(compression - MAX_STRAIN, compression);
    let limit = (compression + 1.0) * MAX_CREEP;
    slack + ((compression * CREEP - slack) * (1.0 / CREEP_TIME)).within(-limit, limit) * beats
}
