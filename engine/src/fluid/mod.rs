//! Fluid: weakly compressible smoothed particle hydrodynamics, inside the solver's substeps.
//!
//! A particle is a ball that meets solids through ordinary contacts, and other particles through
//! pressure. Before a step, the [pace] chooses a stiffness, and asks for slices and substeps short
//! enough for it. Each slice finds [neighbours] and [walls]. Each substep runs three [passes]: it places the
//! particles, sums the [kernel] to learn their [squeeze], and pushes them apart.

mod kernel;
mod neighbours;
mod pace;
mod passes;
mod squeeze;
mod tension;
mod tuning;
mod walls;

pub(crate) use kernel::SENSITIVITY;
pub(crate) use pace::Pace as FluidPace;

use crate::bodies::{Column, Store, Table};
use crate::broad::Obstacles;
use crate::forces::Push;
use crate::math::{Aabb, Wrap};
use crate::pace::Slice;
use crate::settings::{Accuracy, Settings};
use crate::solver::{Context, Motions};
use neighbours::{Midway, Neighbours, Patch};
use pace::Survey;
use passes::Passes;
use squeeze::Squeezes;
use tuning::SUBSTEPS_PER_SEARCH;
use walls::{Shore, Wall, Walls};

/// `pace` carries over from step to step. The rest is scratch space.
#[derive(Clone, Debug, Default)]
pub(crate) struct FluidSolver {
    pub pace: FluidPace,
    /// The share of each strain that the next slice keeps.
    easing: f32,
    squeezes: Squeezes,
    neighbours: Neighbours,
    walls: Walls,
    passes: Passes,
    scratch: Vec<f32>,
}

impl FluidSolver {
    /// Whether any particle is awake.
    pub fn is_needed(store: &Store) -> bool {
        let bodies = &store.dynamic;
        bodies.fluid.uniform() != Some(&None) && (0..store.awake).any(|row| is_particle(bodies, row))
    }

    /// Sets the pace for a step of `dt`. `pushes` are for the fewest substeps that the settings allow.
    pub fn set_pace(
        &mut self,
        store: &Store,
        obstacles: &Obstacles,
        pushes: &Column<Push>,
        settings: &Settings,
        dt: f32,
    ) {
        let trees = obstacles.trees().into_iter().filter(|it| it.tree.bounds() != Aabb::EMPTY);
        let survey = Survey {
            bodies: &store.dynamic,
            awake: store.awake,
            pushes,
            substep: dt / settings.substeps as f32,
            obstacles: trees.map(|it| it.tree.bounds()).reduce(|a, b| a.union(b)),
        };
        let Accuracy { max_substeps, max_slices, .. } = settings.accuracy;
        let most = max_substeps.min(max_slices * SUBSTEPS_PER_SEARCH);
        let pace = self.pace.next(&survey.demand(&mut self.scratch), dt, most);
        self.easing = ((self.pace.stiffness / pace.stiffness) as f32).min(1.0);
        self.pace = pace;
    }

    /// The slices and the substeps that the step would take with no caps.
    pub fn wanted(&self) -> [u32; 2] {
        [self.pace.wanted_substeps.div_ceil(SUBSTEPS_PER_SEARCH), self.pace.wanted_substeps]
    }

    /// Readies the fluid for the substeps of a slice, once its rows are sorted.
    pub fn prepare(&mut self, store: &Store, obstacles: &Obstacles, wrap: Wrap, slice: &Slice) {
        let (bodies, awake, dt) = (&store.dynamic, store.awake, slice.length);
        self.squeezes.load(&bodies.squeeze, awake, std::mem::replace(&mut self.easing, 1.0));
        self.neighbours.update(Midway { bodies, awake, wrap, dt });
        self.walls.update(Shore { store, obstacles, neighbours: &self.neighbours, wrap, dt });
        self.passes.load(bodies, awake, self.pace.stiffness, slice.substep);
    }

    /// Gives the particles what the slice has left of their squeeze.
    pub fn finish(&mut self, store: &mut Store) {
        self.squeezes.store(&mut store.dynamic.squeeze, store.awake);
        self.pace.slices += 1;
    }

    /// Runs at the start of each of the solver's substeps.
    pub fn substep(&mut self, motions: &mut Motions, context: &Context) {
        let substep = Substep {
            patches: &self.neighbours.patches,
            walls: &self.walls.all,
            wrap: context.wrap,
            elapsed: context.elapsed,
            dt: context.slice.substep,
            beats: context.slice.substep / self.pace.beat,
        };
        self.passes.run(motions, &mut self.squeezes, substep);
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
