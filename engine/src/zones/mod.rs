//! Zones: parts of the world that cannot meet within a step, and so go through it at their own pace.
//!
//! A world is one zone for as long as the fewest substeps do. Once it has paid for more, its
//! [clumps] are joined into [flocks] that may meet, and those are [dealt](regroup) into zones. The
//! awake rows are kept in the order of their zones, largest first. Before each step, zones that
//! might meet are regrouped. The [account] says when splitting, or staying split, is worth its cost.

mod account;
mod clumps;
mod flocks;
mod regroup;

use std::ops::Range;

pub use account::{Account, Effort};
pub use clumps::Stride;

use educe::Educe;

use crate::bodies::Store;
use crate::broad::BroadPhase;
use crate::joints::Joints;
use crate::narrow::NarrowPhase;
use crate::pace::Pace;
use crate::solver::Solver;

/// Fewer awake bodies than this stay one zone.
const LEAST_BODIES: usize = 256;

/// Some awake bodies, and what the stages remember of them.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Zone {
    pub pace: Pace,
    pub broad: BroadPhase,
    pub narrow: NarrowPhase,
    pub solver: Solver,
    /// How many rows it has, if it is one of several.
    pub rows: usize,
    /// Whether it is known to hold no fluid, and nothing that pair forces act on. All of those are in one zone.
    pub is_dry: bool,
    /// Within a step: whether its rows may have changed since they were last paired.
    pub rows_changed: bool,
}

#[derive(Educe, Debug)]
#[educe(Clone)]
pub struct Zones {
    /// Never empty. Bodies that are new, or have just woken, are in the first.
    pub all: Vec<Zone>,
    /// The one that is being stepped.
    pub current: usize,
    pub account: Account,
}

impl Default for Zones {
    fn default() -> Self {
        Self { all: vec![Zone::default()], current: 0, account: Account::default() }
    }
}

impl Zones {
    /// Eight large flocks, and three groups of small ones.
    #[cfg(feature = "snapshots")]
    pub const MOST: usize = 11;

    pub fn current(&self) -> &Zone {
        &self.all[self.current]
    }

    pub fn current_mut(&mut self) -> &mut Zone {
        &mut self.all[self.current]
    }

    pub fn are_several(&self) -> bool {
        self.all.len() > 1
    }

    /// Makes the next step sort and pair everything.
    pub fn forget_pairs(&mut self) {
        self.all.iter_mut().for_each(|zone| zone.broad.forget());
    }

    /// The awake rows of a zone.
    pub fn rows(&self, zone: usize, store: &Store) -> Range<usize> {
        let first = self.all[..zone].iter().map(|zone| zone.rows).sum();
        if self.are_several() { first..first + self.all[zone].rows } else { 0..store.awake }
    }

    /// Notes what the next step will cost if the world stays one zone.
    pub fn foresee(&mut self, effort: Effort, least_substeps: u32) {
        if !self.are_several() {
            self.account.foresee(effort, least_substeps);
        }
    }

    /// Whether the next step starts by looking for zones, or has several already.
    pub fn may_be_several(&self) -> bool {
        self.are_several() || self.account.is_split_due()
    }

    /// Makes sure that no two zones can meet in a step. `species` has a bit for each that pair forces involve. It is `None`,
    /// and the zones are merged, if a force reaches across the world or if those bodies cannot be a zone of their own.
    pub fn arrange(&mut self, store: &mut Store, joints: &Joints, stride: Stride, species: Option<u64>) {
        if store.rows_changed && self.are_several() {
            self.order_rows(store);
        }
        let (is_local, species) = (species.is_some(), species.unwrap_or(0));
        if !is_local || store.awake < LEAST_BODIES || self.are_several() && self.account.is_spent() {
            self.account.close(store.awake);
            if self.are_several() {
                self.regroup(store, &vec![0; store.awake], species);
            }
        } else if self.account.is_split_due()
            || self.are_several() && self.may_meet(store, joints, stride, species)
        {
            let (before, clumps) = (self.all.len(), clumps::of_rows(&store.dynamic, 0..store.awake, species));
            self.regroup(store, &flocks::groups(&clumps, store, joints, stride), species);
            self.account.charge_regrouping(store.awake, clumps.len(), [before, self.all.len()]);
        }
    }

    fn may_meet(&self, store: &Store, joints: &Joints, stride: Stride, species: u64) -> bool {
        let is_across = |attached: &crate::joints::Attached| {
            let places = attached.bodies().map(|id| store.place(id)).filter(|&place| store.is_awake(place));
            let mut zones = places.map(|place| store.dynamic.zone[place.row]);
            zones.next().zip(zones.next()).is_some_and(|(one, other)| one != other)
        };
        let bodies = &store.dynamic;
        let wets_dry_zone = |row: usize| {
            clumps::is_wet(bodies, row, species) && self.all[usize::from(bodies.zone[row])].is_dry
        };
        (store.rows_changed || species != 0) && (0..store.awake).any(wets_dry_zone)
            || store.rows_changed && joints.arena.iter().any(|(_, it)| is_across(it))
            || clumps::may_meet(
                &store.dynamic,
                (0..self.all.len()).map(|zone| self.rows(zone, store)),
                stride,
            )
    }

    /// Tells every zone if the world's rows have changed.
    pub fn take_changes(&mut self, store: &mut Store) {
        if std::mem::take(&mut store.rows_changed) {
            if self.are_several() {
                self.order_rows(store);
            }
            self.all.iter_mut().for_each(|zone| zone.rows_changed = true);
        }
    }

    /// Hands back what they have left for the next step.
    pub fn return_changes(&mut self, store: &mut Store) {
        self.all.iter_mut().for_each(|zone| store.rows_changed |= std::mem::take(&mut zone.rows_changed));
    }
}
