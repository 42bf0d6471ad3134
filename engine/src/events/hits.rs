//! The impacts of a step. Contacts that are too slow for any threshold are passed over in lanes.

use educe::Educe;
use rustc_hash::FxHashMap;

use super::{Hit, places};
use crate::bodies::{BodyId, Column, Store, Traits};
use crate::forces::Push;
use crate::math::Scratch;
use crate::narrow::without_image;
use crate::pace::Slice;
use crate::solver::{Name, Past, Solved, Solver};

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Hits {
    pub all: Vec<Hit>,
    /// The sorted pairs that hit in the last step. The rest of their impact is no new hit.
    pub hitting: Vec<[BodyId; 2]>,
    /// What that will be after this step.
    #[cfg_attr(feature = "snapshots", serde(skip))]
    struck: Vec<[BodyId; 2]>,
    /// Which of `all` each contact of the current zone is.
    #[cfg_attr(feature = "snapshots", serde(skip))]
    hit_of: FxHashMap<Name, usize>,
}

impl Hits {
    pub fn observe(&mut self, store: &Store, solver: &Solver, pushes: &Column<Push>, slice: &Slice) {
        let least =
            |traits: &[Traits]| traits.iter().filter_map(|it| it.hit_events).fold(f32::INFINITY, f32::min);
        let threshold = least(store.dynamic.traits.values()).min(least(store.obstacles.traits.values()));
        if threshold == f32::INFINITY {
            return;
        }
        // Lanes round differently.
        let speed = 0.99 * threshold.max(pushes.uniform().map_or(0.0, |push| push.speed_per_step));
        let mut found = solver.read_struck(
            (speed, &store.dynamic),
            |rows| least(store.dynamic.traits.values_in(rows)) < f32::INFINITY,
            |contact| {
                let past = Past { bodies: contact.bodies(&solver.ids), contact };
                let (hit, pair) =
                    (hit(past, store, pushes, slice)?, past.bodies[0].pair_with(past.bodies[1]));
                let is_new = contact.bounce_speed > 0.0 || self.hitting.binary_search(&pair).is_err();
                Some((pair, is_new.then(|| (past.name(), hit))))
            },
        );
        for (pair, new) in found.drain(..) {
            self.struck.push(pair);
            new.into_iter().for_each(|(name, hit)| self.note(name, hit));
        }
    }

    fn note(&mut self, name: Name, hit: Hit) {
        let index = *self.hit_of.entry(name).or_insert(self.all.len());
        match self.all.get_mut(index) {
            Some(earlier) if earlier.speed < hit.speed => *earlier = hit,
            Some(_) => {}
            None => self.all.push(hit),
        }
    }

    /// Gives a zone's hits the impulses of all its slices.
    pub fn end_zone(&mut self, solver: &Solver, slices: u32) {
        if slices > 1 && !self.hit_of.is_empty() {
            self.hit_of.values().for_each(|&index| self.all[index].impulse = 0.0);
            let hit_of =
                |past: Past| Some((*self.hit_of.get(&past.name())?, past.contact.impulses.total_normal));
            let slots = || self.hit_of.keys().flatten().map(|(id, _)| id.index());
            let mut is_hit = Scratch::filled(false, slots().max().map_or(0, |last| last + 1));
            slots().for_each(|slot| is_hit[slot] = true);
            for (index, impulse) in
                solver.read_pushed(|id| is_hit.get(id.index()) == Some(&true), hit_of).drain(..)
            {
                self.all[index].impulse += impulse;
            }
        }
        self.hit_of.clear();
    }

    pub fn end_step(&mut self) {
        self.struck.sort_unstable();
        self.struck.dedup();
        std::mem::swap(&mut self.hitting, &mut self.struck);
        self.struck.clear();
    }
}

/// The impact at a contact that has pushed, if one of its bodies wants to hear of it.
#[inline]
fn hit(Past { bodies, contact }: Past, store: &Store, pushes: &Column<Push>, slice: &Slice) -> Option<Hit> {
    let Solved { normal, bounce_speed, .. } = contact;
    let sides @ [(own, row), (others, other)] = places(&contact, store);
    let point = own.position(row) + contact.arms[0];
    let approach = (own.velocity_at(row, point) - others.velocity_at(other, point)).dot(normal);
    let speed = approach.max(bounce_speed);
    let is_heard =
        sides.iter().any(|&(table, row)| table.traits[row].hit_events.is_some_and(|least| speed >= least));
    // In a later slice, the impulse may be from an earlier one.
    let has_met = !slice.resumes || bounce_speed > 0.0 || contact.gap < 0.1 * contact.thickness;
    (is_heard && has_met && speed > pushes[row].speed_per_step).then(|| {
        let until_impact =
            if approach > 0.0 { (contact.start_gap / approach).clamp(0.0, slice.length) } else { 0.0 };
        let point = point + own.velocity(row) * until_impact;
        let piece =
            |side: usize| sides[side].0.part_ref(sides[side].1, without_image(contact.parts[side])).piece();
        let (pieces, user_data) = ([0, 1].map(piece), sides.map(|(table, row)| table.user_data[row]));
        Hit { bodies, pieces, user_data, point, normal, speed, impulse: contact.impulses.total_normal }
    })
}
