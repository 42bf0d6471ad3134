//! What a step did, and how long it took.

use std::time::Duration;

use crate::parallel::Sharing;

/// A stage of [`World::step`](crate::World::step), for profiling.
///
/// A later version may add stages, reorder them, or move work from one to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Sorting bodies by cell, and pairing neighbours.
    Broad,
    /// Gravity, drag, fields and the like. Pair forces count here between slices, and to the solver within them.
    Forces,
    /// Finding the neighbours of fluid and the outlines of soft bodies. The solver applies their pressure.
    Fluid,
    /// Contacts of shapes, and contacts with obstacles.
    Narrow,
    /// Dealing constraints into batches.
    Colouring,
    /// The substeps.
    Solver,
    /// Sweeping against obstacles, and moving the bodies.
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

/// A reason for a short slice or a short substep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Rule {
    /// Nothing but the settings: the step itself, and its least substeps.
    #[default]
    Step,
    /// Bodies travel far against their neighbours.
    Travel,
    /// Fast bodies would cost more to search for than a slice does.
    Search,
    /// A hit changes two paths, which the contacts could not foresee.
    Hit,
    /// A shape turns.
    Turning,
    /// Bodies fall onto an obstacle, or roll round each other.
    Fall,
    /// A joint turns fast, or its motor starts.
    Joint,
    /// Substeps are growing back after a short one.
    Growth,
    /// An overlap is very deep.
    Overlap,
    Fluid,
    PairForce,
    /// The stiffest body or spring.
    Stiffness,
    /// A kinematic body shakes.
    Oscillation,
    /// A light body bobs in a liquid.
    Buoyancy,
}

impl Rule {
    /// The name of each, in the order of the variants.
    const NAMES: [&str; 14] = [
        "step",
        "travel",
        "search",
        "hit",
        "turning",
        "fall",
        "joint",
        "growth",
        "overlap",
        "fluid",
        "pair force",
        "stiffness",
        "oscillation",
        "buoyancy",
    ];
}

/// A limit that a step has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub enum Cap {
    /// [`Settings::max_substeps`](crate::Settings::max_substeps). Contacts and fluid are too soft.
    Substeps,
    /// [`Settings::max_slices`](crate::Settings::max_slices). Fast bodies may pass through each other.
    Slices,
    /// [`Emitter::MAX_PER_STEP`](crate::Emitter::MAX_PER_STEP). An emitter gave fewer bodies than its rate.
    Emission,
    /// The room that bodies have. They are squeezed far past the [tolerance](crate::Settings::tolerance), as by a
    /// kinematic piston, and no setting would part them. The [`Shortfall`] has their mean overlap and the tolerance,
    /// both in thousandths.
    Room,
}

/// How far a cap kept a step from what the scene needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Shortfall {
    /// The cap that was reached. If several were, the cap on the work that was further off.
    pub cap: Cap,
    /// About how high the cap would have had to be.
    pub needed: u32,
    /// How high it was.
    pub allowed: u32,
}

impl Shortfall {
    /// The further off of two. A cap on the work comes before a jam, as it may be the cause of that overlap.
    pub(crate) fn worse(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        let excess = |it: &Self| it.needed as f32 / it.allowed as f32;
        one.into_iter().chain(other).max_by(|a, b| {
            (b.cap == Cap::Room).cmp(&(a.cap == Cap::Room)).then(excess(a).total_cmp(&excess(b)))
        })
    }
}

impl std::fmt::Display for Shortfall {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { cap, needed, allowed } = self;
        let work = match cap {
            Cap::Substeps => "substeps",
            Cap::Slices => "slices",
            Cap::Emission => {
                return write!(
                    formatter,
                    "an emitter owed {needed} bodies, and gives {allowed} in a step at most"
                );
            }
            Cap::Room => {
                let [overlap, tolerance] = [needed, allowed].map(|&it| it as f32 / 10.0);
                return write!(
                    formatter,
                    "jammed bodies overlap by {overlap}%, and the tolerance is {tolerance}%"
                );
            }
        };
        write!(formatter, "the step needed about {needed} {work}, and max_{work} is {allowed}")
    }
}

/// The statistics of one step.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Stats {
    /// The dynamic bodies that were awake.
    pub awake: usize,
    /// How many slices the step was cut into, in the part of the world that needed it most.
    pub slices: u32,
    /// The solver passes, likewise.
    pub substeps: u32,
    /// The cap that cost accuracy, if one did. See also [`crowded`](Self::crowded).
    pub shortfall: Option<Shortfall>,
    /// The contacts that the last slice solved, those that never closed included.
    pub contacts: usize,
    /// The deepest overlap at the start of any slice, over the radius or half thickness of the
    /// smaller body.
    pub deepest_overlap: f32,
    /// The mean of the overlaps at the start of the last slice, in the same measure.
    /// [`Settings::tolerance`](crate::Settings::tolerance) applies to it.
    pub mean_overlap: f32,
    /// The bodies in such a crowd that some of their overlaps were left for a later step, or
    /// with more parts near one other body than are collided.
    pub crowded: usize,
    /// Whether jointed or compound bodies were made inside others, and have not all come apart.
    /// Those bodies do not stiffen meanwhile, so the tolerance does not hold between them.
    pub is_tangled: bool,
    /// The side of the broad phase's cells, which start at multiples of it. For debug drawing.
    pub cell_size: f32,
    /// The most colours that one strip needed.
    pub(crate) colours: usize,
    /// How often bodies were sorted and paired anew. A calm world keeps its pairs.
    pub(crate) sorts: usize,
    pub(crate) zones: usize,
    pub(crate) work: usize,
    /// The same with manifolds and joints, each of which costs about as much as a ball with its contacts.
    pub(crate) all_work: usize,
    /// The contacts that `mean_overlap` is the mean of.
    pub(crate) overlapping: f32,
    /// The bodies that searched for neighbours one by one, for their size or their speed.
    pub(crate) loose: usize,
    pub(crate) direct_joints: usize,
    pub(crate) collided: usize,
    pub(crate) evaluations: usize,
    pub(crate) searches: usize,
    /// The slices and the substeps whose length each [`Rule`] set.
    cuts: [[u32; 2]; Rule::NAMES.len()],
    #[cfg_attr(feature = "snapshots", serde(skip))]
    pub(crate) sharing: Sharing,
    #[cfg_attr(feature = "snapshots", serde(skip))]
    times: [Duration; Stage::ALL.len()],
}

impl Stats {
    /// The wall time of one stage. On `wasm32-unknown-unknown` all times are zero, unless the
    /// `wasm-bindgen` feature is on.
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
    /// | `sorts` | How often bodies were sorted and paired anew: 0 if the pairs were kept |
    /// | `zones` | The parts of the world that were stepped apart, each at its own pace |
    /// | `work` | The substeps of all awake bodies, added up |
    /// | `loose` | The bodies that searched for neighbours one by one, for their size or speed |
    /// | `collided` | The pairs of convex parts that the narrow phase looked at |
    /// | `direct` | The joints that the last slice solved directly |
    /// | `evaluations` | How often pair forces were evaluated |
    /// | `searches` | How often their neighbours were listed anew |
    /// | `forks` | How often threads were forked and joined |
    /// | `span` | After [`profile_step`](crate::World::profile_step): the nanoseconds of its longest chain of tasks |
    pub fn counter(&self, name: &str) -> Option<usize> {
        match name {
            "colours" => Some(self.colours),
            "sorts" => Some(self.sorts),
            "zones" => Some(self.zones),
            "work" => Some(self.work),
            "loose" => Some(self.loose),
            "collided" => Some(self.collided),
            "direct" => Some(self.direct_joints),
            "evaluations" => Some(self.evaluations),
            "searches" => Some(self.searches),
            "forks" => Some(self.sharing.forks),
            "span" => Some((self.serial_time() + self.sharing.span).as_nanos() as usize),
            _ => None,
        }
    }

    /// Why the step was cut as it was: the name of each rule, with the slices and the substeps whose length it set,
    /// over all zones. A step's last slice counts as `step`. As with [`counter`](Self::counter), any version may change the names.
    pub fn cuts(&self) -> impl Iterator<Item = (&'static str, [u32; 2])> {
        Rule::NAMES.into_iter().zip(self.cuts)
    }

    /// The part of the step's time in which one thread worked alone, which more threads cannot shorten.
    pub fn serial_time(&self) -> Duration {
        self.total_time().saturating_sub(self.sharing.shared)
    }

    /// Counts a slice, given the rules that set its length and that of its substeps.
    pub(crate) fn count_cut(&mut self, [of_slice, of_substep]: [Rule; 2], substeps: u32) {
        self.cuts[of_slice as usize][0] += 1;
        self.cuts[of_substep as usize][1] += substeps;
    }

    pub(crate) fn charge(&mut self, stage: Stage, time: Duration) {
        self.times[stage as usize] += time;
    }
}
