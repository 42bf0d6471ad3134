//! The contacts that came and went within a step, so that a step reports all of them.
//!
//! A contact that lasts carries its total from slice to slice, with its remembered impulses. One
//! that ends leaves it here.

use educe::Educe;
use rustc_hash::FxHashMap;

use super::report::Solved;
use crate::bodies::BodyId;
use crate::buffer;
use crate::lazy::Lazy;

/// A contact, with the bodies that its rows stood for.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Past {
    pub bodies: [BodyId; 2],
    pub contact: Solved,
}

/// What tells a contact from all others, whichever way round it is found.
pub type Name = [(BodyId, u32); 2];

impl Past {
    pub fn name(&self) -> Name {
        let [a, b] = [0, 1].map(|side| (self.bodies[side], self.contact.parts[side]));
        [a.min(b), a.max(b)]
    }
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Ledger {
    entries: Vec<Past>,
    /// How many were left when they were last merged.
    merged: usize,
    /// Each body of each entry, in order, with the place of that entry.
    by_body: Lazy<Vec<(BodyId, u32)>>,
}

impl Ledger {
    pub fn clear(&mut self) {
        let len = self.entries.len();
        self.entries.clear();
        // A violent step should leave no large buffer behind.
        buffer::trim(&mut self.entries, len);
        (self.merged, self.by_body) = Default::default();
    }

    /// Lets `add` append the contacts that have ended among so many bodies.
    pub fn append(&mut self, bodies: usize, add: impl FnOnce(&mut Vec<Past>)) {
        add(&mut self.entries);
        // The same pair may part in every slice.
        if self.entries.len() > 2 * self.merged + 4 * bodies {
            self.entries = merge(self.iter());
            self.merged = self.entries.len();
        }
    }

    pub fn entries(&self) -> &[Past] {
        &self.entries
    }

    pub fn iter(&self) -> impl Iterator<Item = Past> {
        self.entries.iter().copied()
    }

    /// Each contact of one body once, given those of the last slice.
    pub fn of_body_with(&self, id: BodyId, last: impl Iterator<Item = Past>) -> Vec<Past> {
        if self.entries.is_empty() { last.collect() } else { merge(self.of_body(id).into_iter().chain(last)) }
    }

    /// The entries of one body, in the order that they came in.
    pub fn of_body(&self, id: BodyId) -> Vec<Past> {
        if self.entries.is_empty() {
            return Vec::new();
        }
        let Some(index) = self.by_body.get(|| self.index()) else {
            return self.iter().filter(|it| it.bodies.contains(&id)).collect();
        };
        let own =
            index[index.partition_point(|entry| entry.0 < id)..].iter().take_while(|entry| entry.0 == id);
        own.map(|&(_, place)| self.entries[place as usize]).collect()
    }

    fn index(&self) -> Vec<(BodyId, u32)> {
        let mut index: Vec<_> =
            self.iter().zip(0..).flat_map(|(it, place)| it.bodies.map(|id| (id, place))).collect();
        index.sort_unstable();
        index
    }

    /// Each contact of the step once, given those of its last slice.
    pub fn with(&self, last: impl Iterator<Item = Past>) -> impl Iterator<Item = Past> {
        let over = self.iter();
        let (merged, last) =
            if self.entries.is_empty() { (Vec::new(), Some(last)) } else { (merge(over.chain(last)), None) };
        merged.into_iter().chain(last.into_iter().flatten())
    }
}

impl From<Vec<Past>> for Ledger {
    fn from(entries: Vec<Past>) -> Self {
        Self { entries, ..Self::default() }
    }
}

/// The latest entry of each contact, with the impulse of them all.
fn merge(entries: impl Iterator<Item = Past>) -> Vec<Past> {
    let (mut merged, mut places) = (Vec::<Past>::new(), FxHashMap::default());
    for mut entry in entries {
        let place = *places.entry(entry.name()).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(earlier) => {
                entry.contact.impulses.total_normal += earlier.contact.impulses.total_normal;
                entry.contact.impulses.total_tangent += earlier.contact.impulses.total_tangent;
                *earlier = entry;
            }
            None => merged.push(entry),
        }
    }
    merged
}
