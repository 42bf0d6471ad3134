//! How stiff the fluid is, and so how finely a step is cut.
//!
//! Real water is so stiff that following its sound would take thousands of substeps. This one is
//! just stiff enough for its depth, its speed and its load, which are [measured](super::survey)
//! before each step.

use super::survey::Demand;
use super::tuning::*;
use crate::pace::{Need, Rule};
use crate::settings::Settings;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pace {
    /// Pressure over strain. All fluids share it, so a heavy one cannot overpower a light one's
    /// particles. Zero while there is no fluid.
    pub stiffness: f64,
    /// How long sound takes to cross a spacing, at the least.
    pub beat: f32,
    pub sound_speed: f32,
    /// The substeps that a step takes for it. Zero while there is no fluid.
    pub substeps: u32,
    /// Those that it would take with no cap. Fluid that gets fewer is softer instead.
    pub wanted_substeps: u32,
    /// The slices of the last step.
    pub slices: u32,
    /// The substeps of a slice: the fewest that are asked for, and the most that the flow allows.
    slice_substeps: [u32; 2],
    /// The longest that the next slice may be, for the solids that the particles are passing.
    pub(super) wall_time: f32,
}

impl Pace {
    /// What a step of `dt` must be cut into.
    pub fn need(&self, dt: f32) -> Need {
        let (substep, [fewest, most]) = (dt / self.substeps as f32, self.slice_substeps);
        let in_slice = ((self.wall_time / substep) as u32).min(most).max(fewest);
        Need {
            rules: [Rule::Fluid; 2],
            slice: if self.substeps > in_slice { in_slice as f32 * substep } else { f32::INFINITY },
            substep,
        }
    }

    /// How far ahead one search may look. Walls ask for shorter slices, but those keep the lists.
    pub fn need_of_search(&self, dt: f32) -> Need {
        Self { wall_time: f32::INFINITY, ..*self }.need(dt)
    }

    /// The longest slice that it asks for, in a step of `dt`.
    pub(super) fn longest_slice(&self, dt: f32) -> f32 {
        dt * (self.slice_substeps[0].max(self.slice_substeps[1]) as f32 / self.substeps as f32).min(1.0)
    }

    /// The pace of the next step, of `dt`.
    pub(super) fn next(self, demand: &Demand, dt: f32, settings: &Settings) -> Self {
        let Settings { max_substeps, max_slices, fluid_compression, .. } = *settings;
        let max_substeps = max_substeps.min(max_slices * SUBSTEPS_PER_CAP);
        let (dt, old, census) = (f64::from(dt), self.stiffness, &demand.census);
        let (compression, least_mass) = (f64::from(fluid_compression), census.least_mass());
        let courant = COURANT[0].min(COURANT[1] / (1.0 + 2.0 * compression));
        let stiffness_for = |beat: f64| least_mass / (beat * beat);
        let beats = dt * (old / least_mass).sqrt();
        let excess = demand.mean_strain / strain_of(LOAD_COMPRESSION * compression);
        // No splash strains a whole pool several times too far, so that is a weight. Or else the particles were made
        // too close, and then most of their compression is slack.
        let is_pressed = demand.mean_compression < 3.0 * demand.mean_strain;
        let urgency = if is_pressed { (excess * excess * excess / 8.0).max(1.0) } else { 1.0 };
        let loaded = old * excess.min(1.0 + STIFFENING * beats * excess * urgency * urgency);
        let wanted = (demand.weight_pressure / strain_of(compression))
            .max(demand.flow_pressure * FLOW_SHARE / compression)
            .max(census.tension * STIFFNESS_OVER_TENSION)
            .max(loaded);
        let kept = if old > 0.0 {
            (wanted / STEADY_SHARE).max(old / (1.0 + SOFTENING * beats)).max(stiffness_for(dt)).min(old)
        } else {
            stiffness_for(dt)
        };
        let stiffness = wanted.max(kept).min(stiffness_for(dt / (f64::from(max_substeps) * courant)));

        let substeps_for = |stiffness: f64| {
            let sound = (stiffness / least_mass).sqrt() / courant;
            (dt * sound.max(census.viscous_rate / f64::from(VISCOUS_COURANT)) - 1e-6).ceil() as u32
        };
        let substeps = substeps_for(stiffness).clamp(1, max_substeps);
        let travel = demand.squared_speed.sqrt() * dt / f64::from(substeps) / f64::from(census.spacings[0]);
        let [fewest, most] = SLICE_TRAVEL.map(|limit| (f64::from(limit) / travel) as u32);
        Self {
            stiffness,
            beat: (least_mass / stiffness).sqrt() as f32,
            sound_speed: (stiffness / census.least_density).sqrt() as f32,
            substeps,
            wanted_substeps: substeps_for(wanted),
            slices: 0,
            slice_substeps: [
                fewest.clamp(2, SLICE_SUBSTEPS[0]).max(substeps.div_ceil(max_slices)),
                most.min(SLICE_SUBSTEPS[1]),
            ],
            wall_time: self.wall_time,
        }
    }
}

/// What still pushes back, of a compression that has lasted.
fn strain_of(compression: f64) -> f64 {
    compression * f64::from(1.0 - CREEP)
}
