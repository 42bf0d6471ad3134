//! Fluid: weakly compressible smoothed particle hydrodynamics, inside the solver's substeps.
//!
//! A particle is a ball that meets solids through ordinary contacts, and other particles through
//! pressure. Before a step, the [pace] chooses a stiffness, and asks for slices and substeps short
//! enough for it. Each search sorts the particles into [cells] and lists their [neighbours], and each slice finds the [walls].
//! Each substep runs the [passes]: it places the particles, sums the [kernel] over their [links] to
//! learn their [squeeze], and pushes them apart, with [relief] from shear stress.
//! Last, [tension] pulls along each fluid's [outline].

mod cells;
mod kernel;
mod links;
mod neighbours;
mod outline;
mod pace;
mod passes;
mod relief;
mod squeeze;
mod survey;
mod tension;
mod tuning;
mod walls;

pub(crate) use kernel::SENSITIVITY;
pub(crate) use pace::Pace as FluidPace;

use educe::Educe;

use crate::bodies::{Column, Store, Table};
use crate::broad::Obstacles;
use crate::buffer::Spare;
use crate::forces::Push;
use crate::math::{Aabb, Record, WIDTH, Wrap};
use crate::narrow::Screen;
use crate::neighbours::Lists;
use crate::pace::Slice;
use crate::settings::Settings;
use crate::solver::{Context, Motions};
use cells::{Cells, Midway};
use links::Eight;
use neighbours::Block;
use passes::Passes;
use squeeze::Squeezes;
use survey::{Census, Survey};
use tension::Tension;
use tuning::{CALMING, MAX_STRAIN, PATCH, SHEAR_INTERVAL, SLACK_RELEASE, SUBSTEPS_PER_CAP, SUPPORT};
use walls::{Shore, Walls};

/// `pace` carries over from step to step. The rest is scratch space.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct FluidSolver {
    pub pace: FluidPace,
    /// The share of each strain that the next slice keeps.
    easing: f32,
    max_strain: f32,
    census: Census,
    /// The substeps of the slice that have run.
    substeps: u32,
    squeezes: Spare<Squeezes>,
    cells: Spare<Cells>,
    patches: Spare<Vec<Lists>>,
    walls: Spare<Walls>,
    passes: Spare<Passes>,
    tension: Spare<Tension>,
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
            substep: dt / settings.usual_substeps() as f32,
            obstacles: trees.map(|it| it.tree.bounds()).reduce(|a, b| a.union(b)),
        };
        let demand = survey.demand();
        let pace = self.pace.next(&demand, dt, settings);
        self.census = demand.census;
        self.max_strain =
            MAX_STRAIN * (settings.fluid_compression / Settings::default().fluid_compression).max(1.0).sqrt();
        self.easing = ((self.pace.stiffness / pace.stiffness) as f32).min(1.0);
        self.pace = pace;
    }

    /// The slices and the substeps that the step would take with no caps.
    pub fn wanted(&self) -> [u32; 2] {
        [self.pace.wanted_substeps.div_ceil(SUBSTEPS_PER_CAP), self.pace.wanted_substeps]
    }

    /// Readies the fluid for the substeps of a slice, once its rows are sorted.
    /// It lists the neighbours for a time `ahead`. With none, the last lists still hold.
    pub fn prepare(
        &mut self,
        store: &Store,
        obstacles: &Obstacles,
        screen: &Screen,
        wrap: Wrap,
        (slice, ahead): (&Slice, Option<f32>),
    ) {
        let (bodies, awake, dt) = (&store.dynamic, store.awake, slice.length);
        self.squeezes.load(&bodies.squeeze, awake, std::mem::replace(&mut self.easing, 1.0));
        let midway = Midway { bodies, awake, census: self.census, wrap, dt };
        if let Some(dt) = ahead {
            self.cells.update(Midway { dt, ..midway });
            neighbours::find(&mut self.patches, &self.cells, Midway { dt, ..midway });
        }
        let horizon = dt + self.pace.longest_slice(slice.step);
        self.pace.wall_time =
            self.walls.update(Shore { store, obstacles, screen, cells: &self.cells, wrap, dt, horizon });
        self.passes.load(midway, self.pace.stiffness, slice.substep);
        self.tension.load(midway, self.pace.stiffness);
        self.substeps = 0;
    }

    /// Gives the particles what the slice has left of their squeeze.
    pub fn finish(&mut self, store: &mut Store) {
        self.squeezes.store(&mut store.dynamic.squeeze, store.awake);
        self.pace.slices += 1;
    }

    /// Runs at the start of each of the solver's substeps.
    pub fn substep(&mut self, motions: &mut Motions, context: &Context) {
        let (slice, wrap, per_reach) =
            (context.slice, context.wrap, 1.0 / (SUPPORT * self.census.spacings[1]));
        let substep = Substep {
            patches: &self.patches,
            walls: &self.walls,
            per_reach,
            wrap: Wrap { origin: wrap.origin * per_reach, period: wrap.period * per_reach },
            is_even: self.census.has_one_spacing() && !wrap.is_on(),
            has_one_kind: self.census.has_one_kind(),
            is_first: self.substeps == 0,
            elapsed: context.elapsed,
            dt: slice.substep,
            beats: slice.substep / self.pace.beat,
            release: SLACK_RELEASE * self.pace.beat / slice.step,
            shear_time: self.shear_time(&slice),
            max_strain: self.max_strain,
        };
        self.passes.run(motions, &mut self.squeezes, &substep);
        if self.tension.is_on() {
            self.tension.pull(&self.passes.places, motions, &substep);
        }
        self.substeps += 1;
    }

    /// For how long viscosity acts in this substep. A weak one acts in only a few, evenly spread.
    fn shear_time(&self, slice: &Slice) -> f32 {
        let rate = self.census.viscous_rate as f32 + CALMING / self.pace.beat;
        let turns = ((slice.length * rate / SHEAR_INTERVAL).ceil() as u32).clamp(1, slice.substeps);
        let is_due = (self.substeps * turns + slice.substeps / 2) % slice.substeps + turns >= slice.substeps;
        if is_due { slice.length / turns as f32 } else { 0.0 }
    }
}

/// What each pass of a substep is told.
struct Substep<'a> {
    patches: &'a [Lists],
    walls: &'a Walls,
    /// One over the reach of the largest particles, and the seams in that unit.
    per_reach: f32,
    wrap: Wrap,
    /// As for a [link](kernel::Link).
    is_even: bool,
    has_one_kind: bool,
    /// Whether it starts the slice, and so renews the [relief].
    is_first: bool,
    /// How far into the slice it starts.
    elapsed: f32,
    dt: f32,
    /// Its length, in the time that sound takes to cross a spacing.
    beats: f32,
    /// The share of a compression by which left-over slack falls in a beat.
    release: f32,
    shear_time: f32,
    max_strain: f32,
}

impl Substep<'_> {
    #[inline(always)]
    fn eights(&self, patch: usize) -> impl Iterator<Item = Eight<'_>> {
        let slots = &self.patches[patch].slots;
        let lists = self.patches[patch].lists().zip(patch * PATCH / WIDTH..);
        lists.map(move |(list, block)| Eight { block: Block(block), run: list.run, slots, substep: self })
    }

    /// What walls add to the density of each row of a patch.
    #[inline(always)]
    fn wall_weights(&self, patch: usize, shifts: &[Record]) -> [f32; PATCH] {
        let mut weights = [0.0; PATCH];
        for wall in self.walls.of_patch(patch) {
            weights[wall.row % PATCH] += wall.weight(shifts, self.elapsed).0;
        }
        weights
    }
}

/// Whether a row is fluid that can push and be pushed.
#[inline(always)]
fn is_particle(bodies: &Table, row: usize) -> bool {
    bodies.fluid[row].is_some() && bodies.is_solid(row)
}
