//! The pace of a zone: how its step is cut into slices, and those into substeps.
//!
//! Two needs are kept apart. *Travel* asks for short slices, since contacts change only between them:
//! the stages report it as a [`Need`], and each slice is planned when its turn comes. *Load* asks
//! for [stiff](stiffness) bodies, and the stiffest asks for short substeps. The [budget] grants both,
//! as far as the caps allow.

mod budget;
mod cluster;
mod floor;
mod jam;
mod need;
mod review;
pub mod springs;
pub mod stiffness;
mod tally;
pub mod tangles;
mod typical;

pub use budget::{Budget, Cut, ROUNDING};
pub use floor::Crowd;
pub use jam::Jam;
pub use need::Need;
pub use review::{Review, ReviewClock};
pub use tally::{Reading, Source, Tally};
pub use typical::Typical;

use crate::settings::Settings;
pub(crate) use crate::stats::Rule;
use crate::tuning::{FLUTTER, MAX_SUBSTEP_GROWTH, PARTING, SPRING_STIFFENING};

/// A part of a step in which the contacts stay the same, as the solver is told of it.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    /// The length of the whole step.
    pub step: f32,
    pub length: f32,
    pub substeps: u32,
    pub substep: f32,
    /// The fewest substeps that the zone may take in this step.
    pub least_substeps: u32,
    pub crowd: Crowd,
    /// The substep of a step that takes the usual number. Mechanisms are tuned for it, so that they do not change with
    /// what else goes on in the zone.
    pub base_substep: f32,
    /// The substep that springs are softened for, if they are too stiff for it. That takes a shortfall.
    pub spring_substep: f32,
    /// Whether another slice of the step came before.
    pub resumes: bool,
    /// The speed that a typical body's acceleration gives it in a whole step.
    pub speed_per_step: f32,
    /// An approach that is not worth absorbing.
    pub negligible_speed: f32,
}

impl Slice {
    /// The share of an unloaded overlap that this slice takes off.
    pub fn parting_share(&self) -> f32 {
        PARTING * self.length / self.step
    }
}

/// What a zone remembers of its needs.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Pace {
    /// What the next slice will likely need. A good guess spares it a needlessly wide search.
    forecast: Need,
    /// See [`Slice::base_substep`].
    base_substep: f32,
    pub clock: ReviewClock,
    pub jam: Jam,
    /// The most stiffness that the last review found a need for.
    pub needed_stiffness: f32,
    /// The fastest that any joint turned in the last slice, in radians per unit of time.
    pub joint_turning: f32,
}

/// How much longer than the last a slice is hoped to last. One that is too long is cut short.
const HOPE: f32 = 1.3;

impl Pace {
    /// What is known of the next slice's need before its contacts are, if its substep would otherwise be `longest`.
    pub fn expected(&self, longest: f32) -> Need {
        // Substeps that must grow back do so in short slices, and not over the whole rest of the step.
        let Need { substep, .. } = self.forecast;
        self.forecast.and(Rule::Growth.slices(if substep < 0.99 * longest {
            2.0 * substep
        } else {
            f32::INFINITY
        }))
    }

    /// The slice for a cut that the budget has granted.
    pub fn slice(&mut self, cut: Cut, budget: &Budget, typical: &Typical, settings: &Settings) -> Slice {
        let (step, speed_per_step) = (budget.step, typical.acceleration * budget.step);
        // It outlasts a few short steps, as a spring that stiffened while it was stretched would gain energy.
        let lasting = self.base_substep * (1.0 - SPRING_STIFFENING * cut.length / step);
        self.base_substep = lasting.max(step / settings.usual_substeps() as f32);
        let shortest = self.base_substep * settings.usual_substeps() as f32 / settings.max_substeps as f32;
        Slice {
            step,
            length: cut.length,
            substeps: cut.substeps,
            substep: cut.substep(),
            least_substeps: budget.least_substeps,
            crowd: budget.crowd,
            base_substep: self.base_substep,
            spring_substep: shortest.max(cut.substep()),
            resumes: budget.slices > 0,
            speed_per_step,
            negligible_speed: 0.1 * speed_per_step + 1e-4 * typical.radius / step,
        }
    }

    /// Learns from a slice that has been solved, and from the `need` that its contacts showed.
    pub fn follow(&mut self, slice: &Slice, need: Need, tally: &Tally) {
        // Contacts further off than this slice could see may cut a much longer one short.
        let seen = if 4.0 * slice.length < slice.step { 4.0 * slice.length } else { f32::INFINITY };
        let growth = if tally.sag > 0.0 { MAX_SUBSTEP_GROWTH * slice.substep } else { f32::INFINITY };
        let steady = if tally.deepest > FLUTTER.0 { FLUTTER.1 * slice.substep } else { f32::INFINITY };
        self.forecast = (need.rules[0].slices(HOPE * need.slice))
            .and(Rule::Growth.slices(seen))
            .and(Rule::Overlap.slices(steady))
            .and(Rule::Growth.substeps(growth));
    }
}
