//! Verlet lists: each member's neighbours within its cutoff and a skin.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use educe::Educe;
use rayon::prelude::*;

use super::matrix::Cutoffs;
use super::members::Members;
use super::plan::Plan;
use super::search::Search;
use super::tuning::PATCH;
use crate::broad::Grid;
use crate::buffer::Spare;
use crate::error::{Error, check};
use crate::math::{Lanes, Scratch, ToScratch, Vec2s, Wrap, lanes_of, sample_rows};
use crate::neighbours::{Found, Lists};
use crate::parallel;

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(super) struct Neighbours {
    pub members: Members,
    pub plan: Plan,
    /// The lists of each [`PATCH`] slots.
    pub patches: Vec<Lists>,
    /// How many neighbours the lists have room for.
    pub entries: usize,
    grids: Vec<Grid>,
    spare: Spare<Members>,
}

impl Neighbours {
    /// Sorts the members by their anchors, as the plan says, and lists up to `limit` neighbours.
    pub fn search(&mut self, cutoffs: &Cutoffs, wrap: Wrap, limit: usize) -> Result<(), Error> {
        const WHAT: &str = "pairs within the cutoff";
        self.sort(cutoffs);
        let (members, reaches) = (&self.members, self.plan.reaches(&self.members, cutoffs));
        let longest_reach = cutoffs.longest() + self.plan.skin;
        let search = Search { members, longest_reach, grids: &self.grids, reaches: &reaches, cutoffs, wrap };
        if members.len().saturating_mul(members.len()) > limit {
            // One far-sighted body in the sample must not speak for thousands.
            let mut counts = sample_rows(members.len()).map(|slot| search.count(slot)).scratch();
            counts.sort_unstable();
            check::count(WHAT, counts[counts.len() / 4].saturating_mul(members.len()), limit)?;
        }
        let entries = AtomicUsize::new(0);
        self.patches.resize_with(members.len().div_ceil(PATCH), Lists::default);
        parallel::each(self.patches.par_iter_mut().enumerate(), |(index, patch)| {
            let room = limit.saturating_sub(entries.load(Relaxed));
            Found::lend(|found| search.fill(patch, index * PATCH, room, found));
            entries.fetch_add(patch.entries(), Relaxed);
        });
        self.entries = entries.into_inner();
        // How far past the limit the threads got depends on their timing.
        check::count(WHAT, self.entries.min(limit + 1), limit).inspect_err(|_| self.patches.clear())
    }

    fn sort(&mut self, cutoffs: &Cutoffs) {
        let Self { members, plan, grids, .. } = self;
        let (mut order, mut part) = (Scratch::new(), Scratch::new());
        grids.resize_with(plan.layouts.len(), Grid::default);
        for (level, (grid, &layout)) in grids.iter_mut().zip(&plan.layouts).enumerate() {
            let is_on_level = |&species: &u8| usize::from(plan.levels[cutoffs.class_of(species)]) == level;
            let points = |start: usize| {
                let holds = match plan.layouts.len() {
                    1 => Lanes::ONE,
                    _ => {
                        lanes_of(|lane| f32::from(members.species.get(start + lane).is_some_and(is_on_level)))
                    }
                };
                (Vec2s::load(&members.x, &members.y, start), holds.simd_gt(Lanes::ZERO))
            };
            grid.sort(layout, members.len(), points, &mut part);
            let first = order.len() as u32;
            order.extend_from_slice(&part[..grid.len()]);
            if first > 0 {
                grid.starts.iter_mut().for_each(|start| *start += first);
            }
        }
        members.permute(&order, &mut self.spare);
    }
}
