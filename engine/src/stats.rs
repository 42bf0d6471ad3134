//! What a step did, and how long it took.

use std::time::Duration;

/// A stage of [`World::step`](crate::World::step).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Sorting bodies by cell, and pairing neighbours.
    Broad,
    /// Gravity, drag, fields and the like.
    Forces,
    /// The pressure of fluid and of soft bodies.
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
    /// Every stage, in the order of a step.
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
    /// The most colours that one strip needed.
    pub colours: usize,
    /// The deepest overlap at the start, over the radius or half thickness of the smaller body.
    pub deepest_overlap: f32,
    /// Whether all bodies were sorted and paired anew. A calm world keeps its pairs.
    pub sorted: bool,
    /// The bodies that searched for neighbours one by one, for their size or their speed.
    pub loose: usize,
    /// The bodies in such a crowd that some of their overlaps were left for a later step.
    pub crowded: usize,
    /// The side of the grid's cells, which start at multiples of it.
    pub cell_size: f32,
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

    pub(crate) fn charge(&mut self, stage: Stage, time: Duration) {
        self.times[stage as usize] += time;
    }
}
