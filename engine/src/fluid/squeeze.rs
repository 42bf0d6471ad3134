//! How far each particle is compressed, and how much of that pushes back.
//!
//! Compression is *strain*, which makes pressure, plus *slack*, which does not. Slack creeps after
//! the compression, and that lag absorbs sound, as in Zener's model of a solid. It also takes up at
//! once whatever a spawn, an edit or a blow would add beyond reason, and gives it back slowly.

use rayon::prelude::*;

use super::tuning::{CREEP, CREEP_TIME, MAX_CREEP, MAX_STRAIN};
use crate::buffer;
use crate::math::{LaneOps, Lanes, WIDTH};
use crate::parallel;
use crate::tuning::CHUNK;

/// A value for each row of the last slice, and spare ones up to a whole number of lanes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Squeeze {
    pub compression: Vec<f32>,
    pub slack: Vec<f32>,
    spare: Vec<f32>,
}

/// One particle's part of [`Squeeze`].
#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    pub compression: f32,
    pub strain: f32,
}

impl Squeeze {
    /// Zero for a particle that was not in the last slice.
    #[inline]
    pub(super) fn of(&self, last_row: u32) -> Reading {
        let values = self.compression.get(last_row as usize).zip(self.slack.get(last_row as usize));
        values.map_or_else(Reading::default, |(&compression, slack)| Reading {
            compression,
            strain: compression - slack,
        })
    }

    /// Follows the particles to their new rows. A new one starts with no strain, however crowded.
    pub(super) fn follow(&mut self, last_rows: &[u32]) {
        let (len, slack) = (last_rows.len().next_multiple_of(WIDTH), &self.slack);
        buffer::fit(&mut self.spare, len);
        parallel::each((self.spare.par_chunks_mut(CHUNK), last_rows.par_chunks(CHUNK)), |(new, rows)| {
            for (new, &row) in new.iter_mut().zip(rows) {
                *new = slack.get(row as usize).copied().unwrap_or(f32::MAX);
            }
        });
        std::mem::swap(&mut self.slack, &mut self.spare);
        buffer::fit(&mut self.compression, len);
    }

    /// Leaves `share` of every strain, so that pressure does not jump when the fluid stiffens.
    pub(super) fn ease(&mut self, share: f32) {
        for (slack, &compression) in self.slack.iter_mut().zip(&self.compression) {
            *slack = compression - (compression - *slack) * share;
        }
    }
}

/// The slack after `beats` at this compression.
#[inline(always)]
pub(super) fn creep(slack: Lanes, compression: Lanes, beats: f32) -> Lanes {
    let slack = slack.within(compression - MAX_STRAIN, compression);
    let limit = (compression + 1.0) * MAX_CREEP;
    slack + ((compression * CREEP - slack) * (1.0 / CREEP_TIME)).within(-limit, limit) * beats
}
