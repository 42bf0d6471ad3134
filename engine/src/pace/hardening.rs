//! Stiffening for the joint of a mesh that is stretched most.
//!
//! A mesh bounces on its joints. Stiffening while they are stretched and softening while they are slack
//! would drive that, as a child drives a swing. So only a new widest gap stiffens, and that then holds.

use super::Slice;
use crate::tuning::{EASING, HARDENING_STEPS, WIDE_GAP};

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Hardening {
    /// The widest gap that has been answered.
    peak: f32,
    softest: f32,
    steps_left: f32,
}

impl Hardening {
    /// The longest substep that the next slice may be tuned for.
    pub fn softest(&self) -> f32 {
        if self.peak > 0.0 { self.softest } else { f32::INFINITY }
    }

    pub fn follow(&mut self, widest: f32, tolerance: f32, slice: &Slice) {
        let ([wide, lasting], share) = (WIDE_GAP.map(|it| it * tolerance), slice.length / slice.step);
        let answered = self.peak.max(wide);
        self.steps_left -= share;
        if widest > answered {
            let softest = slice.tuned.min(self.softest()) * (answered / widest).max(0.5).sqrt();
            *self = Self { peak: widest, softest, steps_left: HARDENING_STEPS };
        } else if self.steps_left <= 0.0 {
            *self = Self::default();
            return;
        } else if widest > 0.5 * wide {
            self.softest = self.softest.min(slice.tuned);
        } else {
            self.softest *= 1.0 + EASING * share;
        }
        if widest > lasting {
            self.steps_left = HARDENING_STEPS;
        }
    }
}
