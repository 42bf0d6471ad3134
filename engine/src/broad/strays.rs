//! Lets one search serve several slices.
//!
//! A search foresees straight paths for some time ahead, most often the whole step. The slices within that time keep
//! its rows and its pairs. Only a body that *strays* from its path, as one does that hits or is hit, searches again.

use std::ops::Range;

use educe::Educe;
use rayon::prelude::*;

use super::{BroadPhase, PairGroup};
use crate::bodies::{Store, Table};
use crate::math::{
    LaneOps, Lanes, Record, Records, Scratch, ToScratch, WIDTH, Wrap, lanes_of, load, set_bits, store,
};
use crate::parallel;
use crate::tuning::{CHUNK, MAX_STRAY_SHARE, STRAY};

/// What is left of the last search. It lasts no longer than the step.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Foresight {
    /// The time that it still holds for, and the time since it was made.
    pub ahead: f32,
    pub(super) elapsed: f32,
    /// For each row, how far from the end of its foreseen path it is now headed.
    deviations: Vec<f32>,
    /// The rows that are too far, in order.
    strays: Vec<u32>,
}

impl Foresight {
    pub(super) fn restart(&mut self, ahead: f32) {
        (self.ahead, self.elapsed) = (ahead, 0.0);
        self.deviations.clear();
        self.strays.clear();
    }

    /// Whether it was made for an earlier slice.
    pub fn is_resumed(&self) -> bool {
        self.elapsed > 0.0
    }

    /// Whether any of these rows has just strayed.
    pub fn has_strays_in(&self, rows: Range<usize>) -> bool {
        has_any_in(&self.strays, rows)
    }
}

/// Whether any of some `sorted` rows lies in a range.
pub(super) fn has_any_in(sorted: &[u32], rows: Range<usize>) -> bool {
    let first = sorted.partition_point(|&row| (row as usize) < rows.start);
    sorted.get(first).is_some_and(|&row| (row as usize) < rows.end)
}

impl BroadPhase {
    /// Ends a slice of `dt`, while the columns still hold the velocities from before it. It notes the bodies that have
    /// strayed, among bodies of at least this `thickness`. Those that `need_a_look` count as such too.
    pub fn follow(
        &mut self,
        bodies: &Table,
        [velocities, shifts]: [&[Record]; 2],
        [dt, thickness]: [f32; 2],
        need_a_look: &[u32],
    ) {
        let Foresight { ahead, elapsed, deviations, strays } = &mut self.foresight;
        (*ahead, *elapsed) = (*ahead - dt, *elapsed + dt);
        if *ahead < 0.01 * dt {
            *ahead = 0.0;
            return;
        }
        deviations.resize(self.radius.len(), 0.0);
        let found =
            parallel::gather(deviations.par_chunks_mut(CHUNK).enumerate(), |(chunk, deviations), strays| {
                let first = chunk * CHUNK;
                for start in (first..first + deviations.len()).step_by(WIDTH) {
                    let lanes = |records: &[Record]| <Records>::from_array(records[start..].as_chunks().0[0]);
                    let (velocity, shift, whole) = (lanes(velocities), lanes(shifts), dt + *ahead);
                    let miss = shift.linear + velocity.linear * *ahead - bodies.velocities(start) * whole;
                    let (mut deviation, radius) =
                        (load(deviations, start - first) + miss.length(), load(&bodies.radius, start));
                    if bodies.has_shapes() {
                        let turn =
                            shift.angular + velocity.angular * *ahead - load(&bodies.spin, start) * whole;
                        let is_shaped = |row: usize| row < bodies.len() && bodies.is_shaped(row);
                        deviation +=
                            lanes_of(|lane| f32::from(is_shaped(start + lane))) * turn.abs() * radius;
                    }
                    let has_strayed = deviation.simd_gt(radius.lesser(Lanes::splat(thickness)) * STRAY);
                    store(deviations, start - first, !has_strayed & deviation);
                    strays.extend(set_bits(has_strayed.to_bitmask()).map(|lane| (start + lane) as u32));
                }
            });
        strays.clear();
        strays.extend(found.iter().chain(need_a_look));
        strays.retain(|&row| (row as usize) < self.radius.len() && bodies.is_solid(row as usize));
        strays.sort_unstable();
        strays.dedup();
    }

    /// Pairs the strays anew, for the rest of the last search's time. Returns false if a new search would be
    /// cheaper, or is needed.
    pub fn resume(&mut self, store: &Store, wrap: Wrap) -> bool {
        let (strays, count) = (&self.foresight.strays, self.radius.len());
        if store.rows_changed || strays.len() as f32 > MAX_STRAY_SHARE * count as f32 {
            return false;
        }
        self.groups.iter_mut().flat_map(PairGroup::lists).for_each(|list| list.changed = false);
        self.renewed.clear();
        self.sorted = false;
        if strays.is_empty() {
            return true;
        }
        let mut is_stray = Scratch::filled(false, count);
        for &row in strays {
            is_stray[row as usize] = true;
            self.strayed +=
                usize::from(!std::mem::replace(&mut self.radius[row as usize], f32::NAN).is_nan());
        }
        let touched = self.strips.groups_among(strays);
        let groups = self.groups.iter_mut().zip(&*touched).filter(|(_, touched)| **touched);
        let lists = groups.flat_map(|(group, _)| group.lists()).filter(|it| !it.pairs.is_empty());
        parallel::each(&mut *lists.scratch(), |list| list.drop_pairs_of(&is_stray));
        self.loose.rows.retain(|&row| !is_stray[row as usize]);
        let first = self.loose.rows.len();
        self.loose.rows.extend(strays);
        self.search_loose(store, wrap, first);
        self.groups.iter_mut().flat_map(PairGroup::lists).for_each(|list| list.append_loose());
        true
    }
}
