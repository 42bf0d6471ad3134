//! Remembered impulses that belong to no strip: those of far contacts, and of woken or restored bodies.

use educe::Educe;

use super::memory::Key;
use crate::math::prefetch;

/// Ends a chain.
const NONE: u32 = u32::MAX;

/// A value that may share its key with others.
pub trait Named {
    /// What tells it from those.
    fn name(&self) -> u32 {
        0
    }
}

/// A list that is filled in bulk, and then indexed by hash. A whole pile may wake at once, so nothing is moved for that.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Unfiled<V> {
    pub all: Vec<(Key, V)>,
    /// The first entry with each hash, and the next after each entry.
    firsts: Vec<u32>,
    nexts: Vec<u32>,
}

impl<V: Named> Unfiled<V> {
    /// Readies it for [`find`](Self::find).
    pub fn index(&mut self) {
        self.firsts.clear();
        self.firsts.resize(self.all.len().next_power_of_two(), NONE);
        self.nexts.resize(self.all.len(), NONE);
        for (entry, (key, value)) in self.all.iter().enumerate().rev() {
            let bucket = self.bucket(*key, value.name());
            self.nexts[entry] = std::mem::replace(&mut self.firsts[bucket], entry as u32);
        }
    }

    /// The first value with this key and name.
    #[inline]
    pub fn find(&self, key: Key, name: u32) -> Option<&V> {
        let mut entry = self.firsts[self.bucket(key, name)];
        while let Some((own, value)) = self.all.get(entry as usize) {
            if *own == key && value.name() == name {
                return Some(value);
            }
            entry = self.nexts[entry as usize];
        }
        None
    }

    /// Asks for the first entries under some keys with no name. After a large waking, each would miss the cache twice.
    #[inline]
    pub fn prefetch(&self, keys: impl Iterator<Item = Key> + Clone) {
        keys.clone().for_each(|key| prefetch(&self.firsts, self.bucket(key, 0), 1));
        for entry in keys.map(|key| self.firsts[self.bucket(key, 0)] as usize) {
            prefetch(&self.all, entry, size_of::<(Key, V)>());
            prefetch(&self.nexts, entry, 1);
        }
    }

    /// Keys of neighbouring rows get buckets that are near each other.
    #[inline]
    fn bucket(&self, [low, high]: Key, name: u32) -> usize {
        low.wrapping_mul(3).wrapping_add(high).wrapping_add(name) as usize & (self.firsts.len() - 1)
    }
}
