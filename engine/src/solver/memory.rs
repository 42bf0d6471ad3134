//! The last step's impulses, kept while contacts are dealt into new batches.

use std::hint::select_unpredictable;
use std::ops::Range;

use wide::u32x8;

use crate::colouring::Strips;
use crate::math::{WIDTH, set_bits};

/// Two of the last step's rows, lower first. An obstacle counts as a row above all others.
pub type Key = [u32; 2];

/// The values whose keys start in one strip, sorted by that row.
#[derive(Clone, Debug)]
pub struct Shelf<V> {
    /// For each row, its first entry. Empty if there are no entries.
    firsts: Vec<u32>,
    /// Padded, so that eight can be read from any entry.
    partners: Vec<u32>,
    /// And a default one after them.
    values: Vec<V>,
}

impl<V> Default for Shelf<V> {
    fn default() -> Self {
        Self { firsts: Vec::new(), partners: Vec::new(), values: Vec::new() }
    }
}

impl<V: Copy + Default> Shelf<V> {
    /// The bitmask of those among the first eight `entries` that are with `partner`.
    #[inline(always)]
    fn matches(&self, entries: Range<usize>, partner: u32) -> u32 {
        let partners = u32x8::from_array(self.partners[entries.start..][..WIDTH].as_chunks().0[0]);
        partners.simd_eq(u32x8::splat(partner)).to_bitmask() & ((1 << entries.len().min(WIDTH)) - 1)
    }

    /// Replaces the contents, by a counting sort.
    #[inline]
    pub fn fill(&mut self, strips: Strips, entries: impl Iterator<Item = (Key, V)> + Clone) {
        self.firsts.clear();
        if entries.clone().next().is_none() {
            return;
        }
        let local = |row: u32| row as usize & (strips.length() - 1);
        self.firsts.resize(strips.length() + 1, 0);
        let firsts = self.firsts.as_mut_slice();
        entries.clone().for_each(|([row, _], _)| firsts[local(row)] += 1);
        let mut count = 0;
        for first in firsts.iter_mut() {
            count += *first;
            *first = count;
        }
        crate::buffer::fit(&mut self.partners, count as usize + WIDTH);
        crate::buffer::fit(&mut self.values, count as usize + 1);
        self.values[count as usize] = V::default();
        let (partners, values) = (self.partners.as_mut_slice(), self.values.as_mut_slice());
        entries.for_each(|([row, partner], value)| {
            firsts[local(row)] -= 1;
            let entry = firsts[local(row)] as usize;
            (partners[entry], values[entry]) = (partner, value);
        });
    }
}

#[derive(Clone, Debug, Default)]
pub struct Memory<V> {
    /// The last step's.
    pub strips: Strips,
    pub shelves: Vec<Shelf<V>>,
    /// Sorted entries that belong to no shelf: far contacts, and those of woken bodies.
    pub strays: Vec<(Key, V)>,
}

impl<V: Copy + Default> Memory<V> {
    /// The shelf of a row, and its entries there.
    #[inline(always)]
    fn entries(&self, row: u32) -> Option<(&Shelf<V>, Range<usize>)> {
        let (shelf, local) =
            (self.shelves.get(self.strips.of(row))?, row as usize & (self.strips.length() - 1));
        let &[first, end] = shelf.firsts.get(local..local + 2)?.first_chunk()?;
        Some((shelf, first as usize..end as usize))
    }

    /// The value under `key` that `is_it` accepts.
    #[inline]
    pub fn recall(&self, key: Key, is_it: impl Fn(&V) -> bool) -> Option<&V> {
        let shelved = self.entries(key[0]).and_then(|(shelf, entries)| {
            let matches =
                |start| set_bits(shelf.matches(start..entries.end, key[1])).map(move |lane| start + lane);
            entries
                .clone()
                .step_by(WIDTH)
                .find_map(|start| matches(start).map(|entry| &shelf.values[entry]).find(|it| is_it(it)))
        });
        shelved.or_else(|| {
            let strays = &self.strays[self.strays.partition_point(|entry| entry.0 < key)..];
            strays.iter().take_while(|entry| entry.0 == key).map(|entry| &entry.1).find(|it| is_it(it))
        })
    }

    /// The one value under `key`, or the default. It does not branch on which: that is a coin toss.
    #[inline(always)]
    pub fn recall_only(&self, key: Key) -> V {
        match self.entries(key[0]) {
            Some((shelf, entries)) if entries.len() <= WIDTH && self.strays.is_empty() => {
                let (matches, blank) = (shelf.matches(entries.clone(), key[1]), shelf.values.len() - 1);
                shelf.values[select_unpredictable(
                    matches == 0,
                    blank,
                    entries.start + matches.trailing_zeros() as usize,
                )]
            }
            None if self.strays.is_empty() => V::default(),
            _ => self.recall(key, |_| true).copied().unwrap_or_default(),
        }
    }
}

#[inline(always)]
pub fn key(a: u32, b: u32) -> Key {
    [a.min(b), a.max(b)]
}
