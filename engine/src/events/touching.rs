//! Which pairs have begun to touch, and which have ended. Only changes are sorted.

use educe::Educe;
use rustc_hash::FxHashMap;

use super::places;
use crate::bodies::{BodyId, Store, Traits};
use crate::solver::Solver;
use crate::tuning::FLUSH;

type Pair = [BodyId; 2];

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "snapshots", serde(into = "Lists", from = "Lists"))]
pub(crate) struct Touching {
    pub began: Vec<Pair>,
    pub ended: Vec<Pair>,
    /// The pairs that have begun and not ended, in no order, and the place of each among them.
    pairs: Vec<Pair>,
    places: FxHashMap<Pair, u32>,
    /// Whether each has been seen in this step.
    seen: Vec<bool>,
}

enum Sighting {
    Known(u32),
    New(Pair),
}

impl Touching {
    pub fn observe(&mut self, store: &Store, solver: &Solver) {
        let any_asks = |traits: &[Traits]| traits.iter().any(|traits| traits.contact_events);
        if !any_asks(store.dynamic.traits.values()) && !any_asks(store.obstacles.traits.values()) {
            return;
        }
        let mut sightings = solver.read_solved(
            |rows| any_asks(store.dynamic.traits.values_in(rows)),
            |contact| {
                // A little hysteresis keeps a resting contact from flickering.
                let is_close = contact.touched() || contact.gap < FLUSH * contact.thickness;
                let is_heard =
                    || places(&contact, store).iter().any(|&(table, row)| table.traits[row].contact_events);
                let [a, b] = (is_close && is_heard()).then(|| contact.bodies(&solver.ids))?;
                let known = self.places.get(&a.pair_with(b)).map(|&place| Sighting::Known(place));
                known.or_else(|| contact.touched().then(|| Sighting::New(a.pair_with(b))))
            },
        );
        for sighting in sightings.drain(..) {
            match sighting {
                Sighting::Known(place) => self.seen[place as usize] = true,
                Sighting::New(pair) => self.began.push(pair),
            }
        }
    }

    /// Compares what touched in this step with what did before. Sleepers go on touching.
    pub fn end_step(&mut self, store: &Store) {
        let is_dormant = |pair: Pair| match pair.map(|id| store.find(id)) {
            [Ok(a), Ok(b)] => store.is_asleep(a) || store.is_asleep(b),
            _ => false,
        };
        for place in (0..self.pairs.len()).rev().filter(|&place| !self.seen[place]) {
            if !is_dormant(self.pairs[place]) {
                let pair = self.pairs.swap_remove(place);
                self.places.remove(&pair);
                self.places.extend(self.pairs.get(place).map(|&moved| (moved, place as u32)));
                self.ended.push(pair);
            }
        }
        self.ended.sort_unstable();
        self.began.sort_unstable();
        self.began.dedup();
        let began = std::mem::take(&mut self.began);
        self.add(&began);
        self.began = began;
    }

    /// Notes pairs that have begun, and starts a step's sightings.
    fn add(&mut self, pairs: &[Pair]) {
        for &pair in pairs {
            self.places.entry(pair).or_insert_with(|| {
                self.pairs.push(pair);
                self.pairs.len() as u32 - 1
            });
        }
        self.seen.clear();
        self.seen.resize(self.pairs.len(), false);
    }
}

/// The pairs that began, that ended and that touch. Those are sorted, so that their history does not show.
#[cfg(feature = "snapshots")]
type Lists = [Vec<Pair>; 3];

#[cfg(feature = "snapshots")]
impl From<Touching> for Lists {
    fn from(Touching { began, ended, mut pairs, .. }: Touching) -> Self {
        pairs.sort_unstable();
        [began, ended, pairs]
    }
}

#[cfg(feature = "snapshots")]
impl From<Lists> for Touching {
    fn from([began, ended, pairs]: Lists) -> Self {
        let mut touching = Self { began, ended, ..Self::default() };
        touching.add(&pairs);
        touching
    }
}
