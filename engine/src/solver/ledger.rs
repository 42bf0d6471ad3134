//! The contacts that came and went within a step, so that a step reports all of them.
//!
//! A contact that lasts carries its total from slice to slice, with its remembered impulses. One
//! that ends leaves it here.

use rustc_hash::FxHashMap;

use super::report::{Impulses, Solved};
use crate::bodies::BodyId;

/// A contact, with the bodies that its rows stood for.
#[derive(Clone, Copy, Debug)]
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

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    entries: Vec<Past>,
    /// How many entries were left when they were last merged.
    merged: usize,
}

impl Ledger {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.merged = 0;
    }

    /// Takes the contacts that have ended among so many bodies.
    pub fn append(&mut self, parted: &mut Vec<Past>, bodies: usize) {
        self.entries.append(parted);
        // The same pair may part in every slice.
        if self.entries.len() > 2 * self.merged + 4 * bodies {
            self.entries = merge(self.entries.drain(..));
            self.merged = self.entries.len();
        }
    }

    /// Each contact of the step once, given those of its last slice.
    pub fn with(&self, last: impl Iterator<Item = Past>) -> impl Iterator<Item = Past> {
        let over = self.entries.iter().map(|&Past { bodies, contact }| {
            let impulses = Impulses { last_tangent: 0.0, ..contact.impulses };
            Past { bodies, contact: Solved { impulses, ..contact } }
        });
        let (merged, last) =
            if self.entries.is_empty() { (Vec::new(), Some(last)) } else { (merge(over.chain(last)), None) };
        merged.into_iter().chain(last.into_iter().flatten())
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
                *earlier = entry;
            }
            None => merged.push(entry),
        }
    }
    merged
}
