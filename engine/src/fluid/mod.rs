//! Fluid.

use crate::{Error, World};

/// What a fluid is like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fluid;

impl Fluid {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        Ok(())
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FluidSolver;

impl World {
    /// Into how many equal slices a step of `dt` must be cut.
    pub(crate) fn fluid_slices(&self, _dt: f32) -> u32 {
        1
    }

    /// Runs in each slice, after the broad phase and the forces, and before the narrow phase.
    pub(crate) fn solve_fluid(&mut self, _dt: f32) {}
}
