//! Fluid: weakly compressible smoothed particle hydrodynamics, inside the solver's substeps.
//!
//! A particle is a ball that meets solids through ordinary contacts, and other particles through
//! pressure. Before a step, the [pace] chooses a stiffness, and cuts the step into slices short
//! enough for it. Each slice finds [neighbours]. Each substep runs three [passes]: it places the
//! particles, sums the [kernel] to learn their [squeeze], and pushes them apart.

mod kernel;
mod neighbours;
mod pace;
mod passes;
mod report;
mod squeeze;
mod substance;
mod tuning;

pub use report::{FluidStats, Particle};
pub use substance::Fluid;

use crate::World;
use crate::bodies::Table;
use crate::solver::{Context, Motions};
use crate::tuning::SINGLE_STRIP;
use neighbours::{Midway, Neighbours};
use pace::{Pace, Survey};
use passes::{Passes, Substep};
use squeeze::Squeeze;

/// `pace` and `squeeze` carry over from step to step. The rest is scratch space.
#[derive(Clone, Debug, Default)]
pub(crate) struct FluidSolver {
    pub pace: Pace,
    pub squeeze: Squeeze,
    neighbours: Neighbours,
    passes: Passes,
    heights: Vec<f32>,
}

impl FluidSolver {
    /// Runs at the start of each of the solver's substeps.
    pub fn substep(&mut self, motions: &mut Motions, context: &Context) {
        if self.pace.slices == 0 {
            return;
        }
        let patches = &self.neighbours.patches;
        let substep = Substep { patches, wrap: context.wrap, dt: context.substep, beat: self.pace.beat };
        self.passes.place(&motions.shifts);
        self.passes.weigh(&motions.velocities, &mut self.squeeze, substep);
        self.passes.push(&mut motions.velocities, substep);
    }
}

impl World {
    /// Sets the fluid's pace, and says into how many equal slices a step of `dt` must be cut.
    pub(crate) fn fluid_slices(&mut self, dt: f32) -> u32 {
        let Self { store, fluid, obstacles, settings, .. } = self;
        let trees = [&obstacles.fixed, &obstacles.kinematic].into_iter().filter(|it| !it.parts.is_empty());
        let survey = Survey {
            bodies: &store.dynamic,
            awake: if store.dynamic.fluid.uniform() == Some(&None) { 0 } else { store.awake },
            squeeze: &fluid.squeeze,
            gravity: settings.gravity,
            obstacles: trees.map(|it| it.tree.bounds()).reduce(|a, b| a.union(b)),
        };
        let Some(demand) = survey.demand(&mut fluid.heights) else {
            if fluid.pace.slices > 0 {
                *fluid = FluidSolver::default();
            }
            return 1;
        };
        let pace = fluid.pace.next(&demand, dt, settings.substeps);
        if pace.stiffness > fluid.pace.stiffness {
            fluid.squeeze.ease((fluid.pace.stiffness / pace.stiffness) as f32);
        }
        fluid.pace = pace;
        pace.slices
    }

    /// Readies the fluid for the substeps of a slice, once its rows are sorted.
    pub(crate) fn solve_fluid(&mut self, dt: f32) {
        let Self { store, fluid, settings, .. } = self;
        if fluid.pace.slices > 0 {
            let (bodies, awake) = (&store.dynamic, store.awake);
            fluid.squeeze.follow(&bodies.last_row[..awake]);
            fluid.neighbours.update(Midway { bodies, awake, wrap: settings.wrap(), dt });
            fluid.passes.load(bodies, awake, fluid.pace, dt / settings.substeps as f32);
        }
    }
}

/// Whether a row is fluid that can push and be pushed.
#[inline(always)]
fn is_particle(bodies: &Table, row: usize) -> bool {
    bodies.fluid[row].is_some() && bodies.is_solid(row)
}

/// The fewest patches in a task: all of them, in a world too small to wake a thread for.
fn grain(rows: usize) -> usize {
    if rows <= SINGLE_STRIP { usize::MAX } else { 1 }
}
