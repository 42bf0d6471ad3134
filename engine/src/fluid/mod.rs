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

use crate::bodies::{Column, Store, Table};
use crate::broad::Obstacles;
use crate::forces::Push;
use crate::math::Wrap;
use crate::settings::Settings;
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
    /// Whether any particle is awake. If none is, the fluid's state is dropped.
    pub fn is_needed(&mut self, store: &Store) -> bool {
        let bodies = &store.dynamic;
        let any =
            bodies.fluid.uniform() != Some(&None) && (0..store.awake).any(|row| is_particle(bodies, row));
        if !any && self.pace.slices > 0 {
            *self = Self::default();
        }
        any
    }

    /// Sets the pace, and says into how many equal slices a step of `dt` must be cut.
    pub fn set_pace(
        &mut self,
        store: &Store,
        obstacles: &Obstacles,
        pushes: &Column<Push>,
        substeps: u32,
        dt: f32,
    ) -> u32 {
        let trees = obstacles.trees().into_iter().filter(|it| !it.parts.is_empty());
        let survey = Survey {
            bodies: &store.dynamic,
            awake: store.awake,
            squeeze: &self.squeeze,
            pushes,
            substep: dt / substeps as f32,
            obstacles: trees.map(|it| it.tree.bounds()).reduce(|a, b| a.union(b)),
        };
        let pace = self.pace.next(&survey.demand(&mut self.scratch), dt, substeps);
        if pace.stiffness > self.pace.stiffness {
            self.squeeze.ease((self.pace.stiffness / pace.stiffness) as f32);
        }
        self.pace = pace;
        pace.slices
    }

    /// Readies the fluid for the substeps of a slice, once its rows are sorted.
    pub fn prepare(&mut self, store: &Store, obstacles: &Obstacles, settings: &Settings, dt: f32) {
        if self.pace.slices > 0 {
            let (bodies, awake, wrap) = (&store.dynamic, store.awake, settings.wrap());
            self.squeeze.follow(&bodies.last_row[..awake]);
            self.neighbours.update(Midway { bodies, awake, wrap, dt });
            self.walls.update(Shore { store, obstacles, neighbours: &self.neighbours, wrap, dt });
            self.passes.load(bodies, awake, self.pace.stiffness, dt / settings.substeps as f32);
        }
    }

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

/// Whether a row is fluid that can push and be pushed.
#[inline(always)]
fn is_particle(bodies: &Table, row: usize) -> bool {
    bodies.fluid[row].is_some() && bodies.is_solid(row)
}
