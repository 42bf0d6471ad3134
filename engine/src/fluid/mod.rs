//! Fluid.

mod report;
mod substance;

pub use report::{FluidStats, Particle};
pub use substance::Fluid;

use crate::World;
use crate::solver::{Context, Motions};

#[derive(Clone, Debug, Default)]
struct Pace {
    slices: u32,
    sound_speed: f32,
    stiffness: f64,
}

#[derive(Clone, Debug, Default)]
struct Squeeze;

impl Squeeze {
    fn of(&self, _last_row: u32) -> [f32; 2] {
        [0.0; 2]
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FluidSolver {
    pace: Pace,
    squeeze: Squeeze,
}

impl FluidSolver {
    /// Runs at the start of each of the solver's substeps.
    pub fn substep(&mut self, _motions: &mut Motions, _context: &Context) {}
}

impl World {
    /// Into how many equal slices a step of `dt` must be cut.
    pub(crate) fn fluid_slices(&mut self, _dt: f32) -> u32 {
        1
    }

    /// Runs in each slice, after the broad phase and the forces, and before the narrow phase.
    pub(crate) fn solve_fluid(&mut self, _dt: f32) {}
}
