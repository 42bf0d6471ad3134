//! Forces between bodies within a cutoff, integrated by velocity Verlet inside the solver's substeps.
//!
//! The forces of a world become a [matrix] of [laws] by species. Its [members] have Verlet lists of
//! [neighbours], which a [search] renews whenever one has left its skin, even in mid-slice. An
//! evaluation reads the members' [sites], and [sweeps](sweep) each law over the lists. The one at the
//! start of a slice also sets the [pace].

#[cfg(feature = "snapshots")]
mod cache;
mod cloud;
mod description;
mod laws;
mod matrix;
mod measure;
mod members;
mod neighbours;
mod pace;
mod plan;
mod search;
mod sites;
mod strays;
mod sums;
mod sweep;
mod tuning;
mod verlet;

#[cfg(feature = "snapshots")]
pub(crate) use cache::PairCache;
pub use description::{PairForce, PairForceId, Pairing};
pub use laws::{
    CustomLaw, Flocking, ForceTable, LennardJones, PairBatch, PairBodies, PairLaw, SoftRepulsion,
};
pub(crate) use sites::Sites;
pub use sums::{Neighbour, Neighbourhoods};
pub(crate) use tuning::MAX_PAIRS;

use educe::Educe;

use crate::bodies::Store;
use crate::error::{Error, check};
use crate::handle::Arena;
use crate::math::{Record, Wrap, sample_rows};
use crate::pace::Need;
use crate::panics::Panics;
use cloud::{Cloud, Wanted};
use matrix::Matrix;
use members::Roll;
use pace::{Pace, Survey};
use sweep::Detail;
use tuning::{SCATTERED, SKIN_EVALUATIONS};

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct PairForces {
    pub all: Arena<PairForce>,
    matrix: Matrix,
    cloud: Cloud,
    /// Force, stiffness and damping, by slot.
    forces: Vec<Record>,
    /// Whether all three are of the present laws, at the cloud's places.
    is_surveyed: bool,
    pace: Pace,
    /// The time for which the next evaluation has yet to act, from the last substep.
    pub owed: f32,
    /// The last substep.
    substep: f32,
    evaluations: usize,
    pub panics: Panics,
    /// Why the forces have been off since some time in this step.
    pub failure: Option<Error>,
}

impl PairForces {
    pub fn is_on(&self) -> bool {
        self.matrix.involved != 0
    }

    fn is_acting(&self) -> bool {
        self.is_on() && self.failure.is_none()
    }

    /// A bit for each species that feels or is felt.
    pub fn involved(&self) -> u64 {
        self.matrix.involved
    }

    /// Whether the bodies that take part could be a zone of their own. Solid ones could not, since these forces may
    /// throw them at any speed.
    pub fn are_few_points(&self, store: &Store) -> bool {
        let (rows, bodies) = (&self.cloud.neighbours.members.rows, &store.dynamic);
        let is_solid_member = |row: usize| bodies.is_among(row, self.involved()) && bodies.is_solid(row);
        !self.is_on() || 2 * rows.len() < store.awake && !(0..store.awake).any(is_solid_member)
    }

    /// Makes these the forces, if the bodies and the seams allow it.
    pub fn replace(&mut self, all: Arena<PairForce>, store: &Store, wrap: Wrap) -> Result<(), Error> {
        let matrix = Matrix::new(&all.iter().map(|(_, force)| force).collect::<Vec<_>>())?;
        check_seams(matrix.cutoffs.longest(), wrap)?;
        if matrix.cutoffs.longest() > self.matrix.cutoffs.longest()
            && store.len().saturating_mul(store.len()) > MAX_PAIRS
        {
            let wanted =
                Wanted { cutoffs: &matrix.cutoffs, has_velocities: false, skin: 0.0, limit: MAX_PAIRS };
            Cloud::of(store, Roll { species: matrix.involved, has_obstacles: true }, wrap, wanted)?;
        }
        self.adopt(all, matrix);
        Ok(())
    }

    /// The same for a snapshot, whose bodies may have crowded since.
    #[cfg(feature = "snapshots")]
    pub fn restore(&mut self, all: Arena<PairForce>, wrap: Wrap) -> Result<(), Error> {
        self.replace(all, &Store::default(), wrap)
    }

    fn adopt(&mut self, all: Arena<PairForce>, matrix: Matrix) {
        if all.len == 0 {
            *self = Self::default();
        } else if matrix.cutoffs != self.matrix.cutoffs {
            self.forget_lists();
        }
        (self.all, self.matrix, self.is_surveyed) = (all, matrix, false);
    }

    /// Keeps only the forces themselves.
    pub fn forget_past(&mut self) {
        let Self { all, matrix, .. } = std::mem::take(self);
        (self.all, self.matrix) = (all, matrix);
    }

    /// Makes the next step search afresh.
    pub fn forget_lists(&mut self) {
        self.cloud.is_listed = false;
    }

    pub fn check_seams(&self, wrap: Wrap) -> Result<(), Error> {
        check_seams(self.matrix.cutoffs.longest(), wrap)
    }

    fn roll(&self) -> Roll {
        Roll { species: self.matrix.involved, has_obstacles: true }
    }

    /// Finds the forces at the start of a step. It changes no body, so the step can still be refused.
    pub fn begin_step(&mut self, store: &Store, wrap: Wrap, step: f32) -> Result<(), Error> {
        (self.evaluations, self.cloud.searches) = (0, 0);
        if self.is_on() {
            self.cloud.follow(store, self.roll());
            self.survey(Sites::of(store, wrap), MAX_PAIRS)?;
            self.set_pace(Sites::of(store, wrap), step);
        }
        Ok(())
    }

    /// The evaluations and the searches of this step.
    pub fn counts(&self) -> [usize; 2] {
        [self.evaluations, self.cloud.searches]
    }

    /// What the next slice must be cut into.
    pub fn need(&self) -> Need {
        if self.is_acting() { self.pace.need() } else { Need::NONE }
    }

    /// Catches up with rows that have moved since the last slice.
    pub fn follow_rows(&mut self, store: &Store, wrap: Wrap) {
        if self.is_acting() {
            self.cloud.follow(store, self.roll());
            if !self.cloud.is_listed {
                self.failure = self.survey(Sites::of(store, wrap), 2 * MAX_PAIRS).err();
            }
        }
    }

    /// Brings the forces up to date, with what the pace needs. Those of the last slice's end may still hold.
    fn survey(&mut self, sites: Sites, limit: usize) -> Result<(), Error> {
        let was_surveyed = std::mem::take(&mut self.is_surveyed);
        let is_stale = self.place(sites, limit)? || !was_surveyed;
        let reads_state = is_stale && self.evaluate(sites, Detail::Pace);
        self.is_surveyed = !(reads_state || self.panics.any());
        Ok(())
    }

    fn set_pace(&mut self, sites: Sites, step: f32) {
        let Self { matrix, cloud: Cloud { neighbours, .. }, forces, .. } = self;
        self.pace.follow(
            Survey { sites, matrix, members: &neighbours.members, patches: &neighbours.patches, forces },
            step,
        );
    }

    fn place(&mut self, sites: Sites, limit: usize) -> Result<bool, Error> {
        let (cutoffs, has_velocities) = (&self.matrix.cutoffs, self.matrix.reads_velocities());
        let skin = SKIN_EVALUATIONS * self.pace.speed * self.substep;
        self.cloud.place(sites, Wanted { cutoffs, has_velocities, skin, limit })
    }

    /// Returns whether the forces depend on more than the places.
    fn evaluate(&mut self, sites: Sites, detail: Detail) -> bool {
        (self.evaluations, self.is_surveyed) = (self.evaluations + 1, false);
        self.cloud.evaluate(&self.matrix, sites, &self.panics, detail, &mut self.forces)
    }

    /// An order for the awake rows that puts neighbours near each other in memory, if theirs has
    /// decayed. It moves only members that are not solid, which the broad phase leaves as they are.
    pub fn tidy_rows(&self, store: &Store) -> Option<Vec<u32>> {
        let (members, bodies) = (&self.cloud.neighbours.members, &store.dynamic);
        let is_loose = |&row: &u32| (row as usize) < store.awake && !bodies.is_solid(row as usize);
        let sample = sample_rows(members.len().saturating_sub(1)).map(|slot| &members.rows[slot..slot + 2]);
        let strays =
            sample.clone().filter(|two| two.iter().all(is_loose) && two[0].abs_diff(two[1]) > SCATTERED.0);
        (self.is_acting() && strays.count() as f32 > SCATTERED.1 * sample.len() as f32).then(|| {
            let mut sorted = members.rows.iter().copied().filter(is_loose);
            let moves = |row: &u32| is_loose(row) && (members.slots[*row as usize] as usize) < members.len();
            (0..store.awake as u32)
                .map(|row| moves(&row).then(|| sorted.next()).flatten().unwrap_or(row))
                .collect()
        })
    }
}

/// In a narrower world, a body would meet another on both sides.
pub(crate) fn check_seams(cutoff: f32, wrap: Wrap) -> Result<(), Error> {
    check::that(
        cutoff <= 0.5 * wrap.narrowest(),
        "cutoff",
        cutoff,
        "at most half of the size of a world that wraps",
    )
}
