//! Keeps the pairs up to date between sorts, by setting loose the few bodies that need it.

use rayon::prelude::*;

use super::BroadPhase;
use crate::bodies::{Stale, Store, Table};
use crate::colouring::Strips;
use crate::math::{LaneOps, Lanes, Vec2s, WIDTH, load, sample_rows, set_bits};
use crate::parallel;
use crate::tuning::{CHUNK, MAX_LOOSE_SHARE, SKIN};

impl BroadPhase {
    /// Sets loose the bodies that are new to their rows, or have been edited. Their pairs may reach
    /// far, which the solver allows. Returns false if sorting would be cheaper, or is needed.
    pub(super) fn renew_rows(&mut self, store: &Store) -> bool {
        let (bodies, awake, before) = (&store.dynamic, store.awake, self.strips.rows);
        let (strips, most) = (Strips { rows: awake, ..self.strips }, MAX_LOOSE_SHARE * awake as f32);
        if strips.count() != self.strips.count() {
            return false;
        }
        let staleness = |row: usize| {
            let has_stayed = row < awake.min(before) && bodies.last_row[row] == row as u32;
            if has_stayed { bodies.stale[row] } else { Stale::All }
        };
        let mut unpaired = Vec::new();
        for start in (0..awake.max(before)).step_by(RUN) {
            let rows = start..awake.max(before).min(start + RUN);
            if rows.end <= awake.min(before) && is_as_solved(bodies, rows.clone()) {
                continue;
            }
            for row in rows.filter(|&row| staleness(row) != Stale::Nothing) {
                self.renewed.push(row as u32);
                unpaired.extend((staleness(row) == Stale::All).then_some(row as u32));
            }
            if unpaired.len() as f32 > most {
                return false;
            }
        }

        // The other pairs were not sought far enough for its cohesion.
        if unpaired
            .iter()
            .any(|&row| (row as usize) < awake && bodies.cohesion_reach(row as usize) > self.reach)
        {
            return false;
        }

        self.strips = strips;
        self.loose.rows.retain(|row| unpaired.binary_search(row).is_err());
        let solid = unpaired.iter().filter(|&&row| (row as usize) < awake && bodies.is_solid(row as usize));
        self.strayed += solid
            .clone()
            .filter(|&&row| !self.radius.get(row as usize).is_some_and(|it| it.is_nan()))
            .count();
        let count =
            self.radius.len().min(awake).max(solid.clone().next_back().map_or(0, |&row| row as usize + 1));
        self.loose.rows.extend(solid);
        self.fit_rows(count);
        self.evict(&unpaired, true);
        true
    }

    /// Gives the columns so many rows. New ones are not in the grid.
    pub(super) fn fit_rows(&mut self, count: usize) {
        for column in [&mut self.radius, &mut self.anchor_x, &mut self.anchor_y] {
            column.resize(count, f32::NAN);
        }
        self.leavers.resize_with(count.div_ceil(CHUNK), Vec::new);
    }

    /// The bitmask of the eight rows from `start` that would leave their skins in this step.
    #[inline(always)]
    fn leaving(&self, bodies: &Table, start: usize, dt: f32) -> u32 {
        let moved = bodies.positions(start) - Vec2s::load(&self.anchor_x, &self.anchor_y, start);
        let (radius, will_move) = (load(&self.radius, start), moved + bodies.velocities(start) * dt);
        let furthest = moved.length_squared().greater(will_move.length_squared());
        (furthest.simd_gt(radius * radius * (SKIN * SKIN)) & radius.simd_gt(Lanes::ZERO)).to_bitmask()
    }

    /// Sets loose the bodies that leave their skins. Returns false if sorting would be cheaper.
    pub(super) fn release_leavers(&mut self, bodies: &Table, dt: f32) -> bool {
        let count = self.radius.len();
        let sampled = sample_rows(count).filter(|&row| self.leaving(bodies, row, dt) & 1 == 1).count();
        if sampled > 8 || self.strayed_steps > count / 4 {
            return false;
        }
        let mut leavers = std::mem::take(&mut self.leavers);
        parallel::each(leavers.par_iter_mut().enumerate(), |(chunk, leavers)| {
            leavers.clear();
            for start in (chunk * CHUNK..count).take(CHUNK).step_by(WIDTH) {
                leavers.extend(set_bits(self.leaving(bodies, start, dt)).map(|lane| (start + lane) as u32));
            }
        });
        self.leavers = leavers;
        self.strayed += self.leavers.iter().map(Vec::len).sum::<usize>();
        self.strayed_steps += self.strayed;
        if self.strayed as f32 > MAX_LOOSE_SHARE * count as f32 {
            return false;
        }
        let leavers = self.leavers.concat();
        self.loose.rows.extend(&leavers);
        self.evict(&leavers, false);
        true
    }

    /// Takes rows out of the grid, and drops their kept pairs. If they `are_renewed`, even a pair that
    /// is found again needs a new batch.
    fn evict(&mut self, rows: &[u32], are_renewed: bool) {
        if rows.is_empty() {
            return;
        }
        for &row in rows {
            self.radius.get_mut(row as usize).into_iter().for_each(|radius| *radius = f32::NAN);
        }
        let groups =
            self.groups.iter_mut().zip(self.strips.groups_among(rows)).filter(|(_, touched)| *touched);
        let mut lists: Vec<_> = groups.flat_map(|(group, _)| group.lists()).collect();
        lists.iter_mut().for_each(|list| list.changed |= are_renewed);
        lists.retain(|list| list.kept > 0);
        parallel::each(lists, |list| list.evict(&self.radius));
    }
}

/// The rows that are checked with no branch.
const RUN: usize = 128;

fn is_as_solved(bodies: &Table, rows: std::ops::Range<usize>) -> bool {
    let last_rows = bodies.last_row[rows.clone()].iter().zip(rows.start as u32..);
    last_rows.fold(true, |all, (&last, row)| all & (last == row))
        & bodies.stale.values_in(rows).iter().fold(true, |all, &stale| all & (stale == Stale::Nothing))
}
