//! Members, their lists and their places, kept in step with the bodies.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use educe::Educe;
use rayon::prelude::*;

use super::matrix::{Cutoffs, Matrix};
use super::members::Roll;
use super::neighbours::Neighbours;
use super::sites::{Places, Sites};
use super::sweep::{Detail, Sum, Sweep};
use super::tuning::PATCH;
use crate::bodies::Store;
use crate::error::Error;
use crate::math::{Record, WIDTH, Wrap};
use crate::panics::Panics;
use crate::{buffer, parallel};

/// What a search is for.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub cutoffs: &'a Cutoffs,
    pub has_velocities: bool,
    pub skin: f32,
    /// The most entries.
    pub limit: usize,
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(super) struct Cloud {
    pub neighbours: Neighbours,
    pub places: Places,
    /// Whether the lists are those of the members, at their anchors.
    pub is_listed: bool,
    pub searches: usize,
}

impl Cloud {
    /// Of the bodies as they are, with no skin to speak of.
    pub fn of(store: &Store, roll: Roll, wrap: Wrap, wanted: Wanted) -> Result<Self, Error> {
        let mut cloud = Self::default();
        cloud.follow(store, roll);
        cloud.place(Sites::of(store, wrap), wanted).map(|_| cloud)
    }

    /// Catches up with what was spawned, removed or sorted.
    pub fn follow(&mut self, store: &Store, roll: Roll) {
        if !(self.is_listed && self.neighbours.members.follow(store, roll)) {
            self.neighbours.members.enlist(store, roll);
            self.is_listed = false;
        }
    }

    /// Reads the members' places, and searches again if the lists no longer hold. Returns whether
    /// anything has changed.
    pub fn place(&mut self, sites: Sites, wanted: Wanted) -> Result<bool, Error> {
        let (neighbours, Wanted { cutoffs, has_velocities, skin, limit }) = (&mut self.neighbours, wanted);
        if self.is_listed && neighbours.entries <= limit {
            let change = self.places.load(sites, &neighbours.members, cutoffs, has_velocities);
            if change.furthest <= 0.5 * neighbours.plan.skin {
                return Ok(change.has_moved);
            }
        }
        (self.is_listed, self.searches) = (false, self.searches + 1);
        sites.anchor(&mut neighbours.members);
        neighbours.plan.renew(&neighbours.members, cutoffs, skin, sites.wrap);
        neighbours.search(cutoffs, sites.wrap, limit)?;
        neighbours.members.note_slots(sites.bodies.len());
        self.places.load(sites, &neighbours.members, cutoffs, has_velocities);
        self.is_listed = true;
        Ok(true)
    }

    /// Sums every law into a record for each slot. Returns whether any read more than the places.
    pub fn evaluate(
        &self,
        matrix: &Matrix,
        sites: Sites,
        panics: &Panics,
        detail: Detail,
        outputs: &mut Vec<Record>,
    ) -> bool {
        let reads_state = &AtomicBool::new(matrix.reads_velocities());
        buffer::fit(outputs, self.places.positions.len());
        let (members, places, classes) = (&self.neighbours.members, &self.places, matrix.cutoffs.classes);
        let patches = self.neighbours.patches.par_iter().zip(outputs.par_chunks_mut(PATCH)).enumerate();
        parallel::each(patches, |(index, (patch, outputs))| {
            let mut sums = [Sum::default(); PATCH / WIDTH];
            for layer in &matrix.layers {
                let sweep =
                    Sweep { layer, classes, patch, index, members, places, sites, panics, reads_state };
                layer.law.sweep(sweep, detail, &mut sums);
            }
            sums.iter().zip(outputs.as_chunks_mut().0).for_each(|(sum, outputs)| *outputs = sum.to_array());
        });
        reads_state.load(Relaxed)
    }
}
