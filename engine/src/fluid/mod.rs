//! Fluid: weakly compressible smoothed particle hydrodynamics, inside the solver's substeps.
//!
//! A particle is a ball that meets solids through ordinary contacts, and other particles through
//! pressure. Before a step, the [pace] chooses a stiffness, and cuts the step into slices short
//! enough for it. Each slice finds [neighbours] and [walls]. Each substep runs three [passes]: it places the
//! particles, sums the [kernel] to learn their [squeeze], and pushes them apart.

mod kernel;
mod neighbours;
mod pace;
mod passes;
mod report;
mod squeeze;
mod substance;
mod tension;
mod tuning;
mod walls;

pub use report::{FluidStats, Particle};
pub use substance::Fluid;

use crate::World;
use crate::bodies::Table;
use crate::math::Wrap;
use crate::solver::{Context, Motions};
use neighbours::{Midway, Neighbours, Patch};
use pace::{Pace, Survey};
use passes::Passes;
use squeeze::Squeeze;
use walls::{Shore, Wall, Walls};

/// `pace` and `squeeze` carry over from step to step. The rest is scratch space.
#[derive(Clone, Debug, Default)]
pub(crate) struct FluidSolver {
    pub pace: Pace,
    pub squeeze: Squeeze,
    neighbours: Neighbours,
    walls: Walls,
    passes: Passes,
    scratch: Vec<f32>,
}

impl FluidSolver {
    /// Runs at the start of each of the solver's substeps.
    pub fn substep(&mut self, motions: &mut Motions, context: &Context) {
        if self.pace.slices == 0 {
            return;
        }
        let substep = Substep {
            patches: &self.neighbours.patches,
            walls: &self.walls.all,
            wrap: context.wrap,
            elapsed: context.elapsed,
            dt: context.substep,
            beats: context.substep / self.pace.beat,
        };
        self.passes.run(motions, &mut self.squeeze, substep);
    }
}

/// What each pass of a substep is told.
#[derive(Clone, Copy)]
struct Substep<'a> {
    patches: &'a [Patch],
    walls: &'a [Wall],
    wrap: Wrap,
    /// How far into the slice it starts.
    elapsed: f32,
    dt: f32,
    /// Its length, in the time that sound takes to cross a spacing.
    beats: f32,
}

impl World {
    /// Sets the fluid's pace, and says into how many equal slices a step of `dt` must be cut.
    pub(crate) fn fluid_slices(&mut self, dt: f32) -> u32 {
        let Self { store, fluid, forces, obstacles, settings, .. } = self;
        let bodies = &store.dynamic;
        if bodies.fluid.uniform() == Some(&None) || !(0..store.awake).any(|row| is_particle(bodies, row)) {
            if fluid.pace.slices > 0 {
                *fluid = FluidSolver::default();
            }
            return 1;
        }
        forces.update(store, settings.gravity, dt, settings.substeps);
        // Last step's trees may be outdated, and a restored world has none.
        obstacles.update(&store.obstacles, store.obstacles_changed, dt);
        let trees = obstacles.trees().into_iter().filter(|it| !it.parts.is_empty());
        let survey = Survey {
            bodies,
            awake: store.awake,
            squeeze: &fluid.squeeze,
            pushes: &forces.pushes,
            substep: dt / settings.substeps as f32,
            obstacles: trees.map(|it| it.tree.bounds()).reduce(|a, b| a.union(b)),
        };
        let pace = fluid.pace.next(&survey.demand(&mut fluid.scratch), dt, settings.substeps);
        if pace.stiffness > fluid.pace.stiffness {
            fluid.squeeze.ease((fluid.pace.stiffness / pace.stiffness) as f32);
        }
        fluid.pace = pace;
        pace.slices
    }

    /// Readies the fluid for the substeps of a slice, once its rows are sorted.
    pub(crate) fn solve_fluid(&mut self, dt: f32) {
        let Self { store, fluid, obstacles, settings, .. } = self;
        if fluid.pace.slices > 0 {
            let (bodies, awake, wrap) = (&store.dynamic, store.awake, settings.wrap());
            fluid.squeeze.follow(&bodies.last_row[..awake]);
            fluid.neighbours.update(Midway { bodies, awake, wrap, dt });
            fluid.walls.update(Shore { store, obstacles, neighbours: &fluid.neighbours, wrap, dt });
            fluid.passes.load(bodies, awake, fluid.pace.stiffness, dt / settings.substeps as f32);
        }
    }
}

/// Whether a row is fluid that can push and be pushed.
#[inline(always)]
fn is_particle(bodies: &Table, row: usize) -> bool {
    bodies.fluid[row].is_some() && bodies.is_solid(row)
}
