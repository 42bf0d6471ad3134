//! What a step did, and how long it took.

use std::time::Duration;

/// A stage of [`World::step`](crate::World::step), for profiling.
///
/// A later version may add stages, reorder them, or move work from one to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Sorting bodies by cell, and pairing neighbours.
    Broad,
    /// Gravity, drag, fields and the like.
    Forces,
    /// Finding the neighbours of fluid and the outlines of soft bodies. The solver applies their pressure.
    Fluid,
    /// Contacts of shapes, and contacts with obstacles.
    Narrow,
    /// Dealing constraints into batches.
    Colouring,
    /// The substeps.
    Solver,
    /// Sweeping against fixed obstacles, and moving the bodies.
    Advance,
    /// Events, sleep, sources and sinks.
    Events,
}

impl Stage {
    /// Every stage, in the order of a step. Their times add up to [`Stats::total_time`].
    pub const ALL: &[Self] = &[
        Self::Broad,
        Self::Forces,
        Self::Fluid,
        Self::Narrow,
        Self::Colouring,
        Self::Solver,
        Self::Advance,
        Self::Events,
    ];

    /// The stage's name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Broad => "broad",
            Self::Forces => "forces",
            Self::Fluid => "fluid",
            Self::Narrow => "narrow",
            Self::Colouring => "colouring",
            Self::Solver => "solver",
            Self::Advance => "advance",
            Self::Events => "events",
        }
    }
}

/// The statistics of one step.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// The dynamic bodies that were awake.
    pub awake: usize,
    /// The contacts that were solved, those that never closed included.
    pub contacts: usize,
    /// The deepest overlap at the start, over the radius or half thickness of the smaller body.
    pub deepest_overlap: f32,
    /// The bodies in such a crowd that some of their overlaps were left for a later step.
    pub crowded: usize,
    /// The side of the broad phase's cells, which start at multiples of it. For debug drawing.
    pub cell_size: f32,
    /// The most colours that one strip needed.
    pub(crate) colours: usize,
    /// Whether all bodies were sorted and paired anew. A calm world keeps its pairs.
    pub(crate) sorted: bool,
    /// The bodies that searched for neighbours one by one, for their size or their speed.
    pub(crate) loose: usize,
    pub(crate) parallel: Duration,
    times: [Duration; Stage::ALL.len()],
}

impl Stats {
    /// The wall time of one stage.
    pub fn time(&self, stage: Stage) -> Duration {
        self.times[stage as usize]
    }

    /// The wall time of the whole step.
    pub fn total_time(&self) -> Duration {
        self.times.iter().sum()
    }

    /// A count of the engine's inner work, for profiling, or `None` if there is none of that name.
    ///
    /// The names follow the implementation, so any version may add or drop some:
    ///
    /// | Name | Counts |
    /// |---|---|
    /// | `colours` | The most graph colours that one strip of contacts needed |
    /// | `sorts` | 1 if all bodies were sorted and paired anew, and 0 if the pairs were kept |
    /// | `loose` | The bodies that searched for neighbours one by one, for their size or speed |
    pub fn counter(&self, name: &str) -> Option<usize> {
        match name {
            "colours" => Some(self.colours),
            "sorts" => Some(self.sorted.into()),
            "loose" => Some(self.loose),
            _ => None,
        }
    }

    /// The part of that time in which one thread worked alone, which more threads cannot shorten.
    pub fn serial_time(&self) -> Duration {
        self.total_time().saturating_sub(self.parallel)
    }

    pub(crate) fn charge(&mut self, stage: Stage, time: Duration) {
        self.times[stage as usize] += time;
    }
}
