//! Keeps the pairs up to date between sorts, by setting loose the few bodies that need it.

use rayon::prelude::*;

use super::BroadPhase;
use crate::bodies::{Stale, Store, Table};
use crate::colouring::Strips;
use crate::math::{
    Level, Scratch, Simd, ToScratch, Vec2s, WIDTH, load, sample_rows, set_bits, with_best_simd,
};
use crate::parallel;
use crate::tuning::{CHUNK, FEW_BODIES, MAX_LOOSE_SHARE, SKIN};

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
        let mut unpaired = Scratch::new();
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
        for group in self.groups.iter_mut().filter(|_| awake < before) {
            group.candidates.retain(|pair| pair.iter().all(|&row| (row as usize) < count));
        }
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

    /// The bitmask of the eight rows from `start` that would leave their skins or their leeways in this step.
    #[inline(always)]
    fn leaving<L: Simd>(&self, _: Level<L>, bodies: &Table, start: usize, dt: f32) -> u32 {
        let moved =
            bodies.positions(start).to::<L>() - Vec2s::load(&self.anchor_x, &self.anchor_y, start).to();
        let will_move = moved + bodies.velocities(start).to() * dt;
        let room = L::from(load(&self.radius, start)) * self.leeway.max(SKIN);
        let furthest = moved.length_squared().greater(will_move.length_squared());
        (furthest.simd_gt(room * room) & room.is_positive()).to_bitmask()
    }

    /// Sets loose the bodies that leave their skins. Returns false if sorting would be cheaper.
    pub(super) fn release_leavers(&mut self, bodies: &Table, dt: f32) -> bool {
        let count = self.radius.len();
        let sampled = sample_rows(count).filter(|&row| self.leaving(Level::PLAIN, bodies, row, dt) & 1 == 1);
        let are_many = count > FEW_BODIES;
        if are_many && (sampled.count() > 8 || self.strayed_steps > count / 4) {
            return false;
        }
        let mut leavers = std::mem::take(&mut self.leavers);
        parallel::each(leavers.par_iter_mut().enumerate(), |(chunk, leavers)| {
            leavers.clear();
            with_best_simd!(level, [leavers], {
                for start in (chunk * CHUNK..count).take(CHUNK).step_by(WIDTH) {
                    leavers.extend(
                        set_bits(self.leaving(level, bodies, start, dt)).map(|lane| (start + lane) as u32),
                    );
                }
            });
        });
        self.leavers = leavers;
        self.strayed += self.leavers.iter().map(Vec::len).sum::<usize>();
        // Sifting has a cost too, so a crowd that has calmed down goes back to its skins.
        let sifting = if self.leeway > 0.0 { count / 64 } else { 0 };
        self.strayed_steps = (self.strayed_steps + self.strayed + sifting).min(count);
        if are_many && self.strayed as f32 > MAX_LOOSE_SHARE * count as f32 {
            return false;
        }
        let leavers = self.leavers.iter().flatten().copied().scratch();
        self.loose.rows.extend_from_slice(&leavers);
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
        let touched = self.strips.groups_among(rows);
        let groups = self.groups.iter_mut().zip(&*touched).filter(|(_, touched)| **touched);
        let mut lists = groups.flat_map(|(group, _)| group.lists()).scratch();
        lists.iter_mut().for_each(|list| list.changed |= are_renewed);
        // With a leeway, the kept pairs are about to be sifted anew.
        lists.retain(|list| list.kept > 0 && self.leeway == 0.0);
        parallel::each(&mut *lists, |list| list.evict(&self.radius));
    }
}

/// The rows that are checked with no branch.
const RUN: usize = 128;

fn is_as_solved(bodies: &Table, rows: std::ops::Range<usize>) -> bool {
    let last_rows = bodies.last_row[rows.clone()].iter().zip(rows.start as u32..);
    last_rows.fold(true, |all, (&last, row)| all & (last == row))
        & bodies.stale.values_in(rows).iter().fold(true, |all, &stale| all & (stale == Stale::Nothing))
}
