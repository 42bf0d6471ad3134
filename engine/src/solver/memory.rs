//! The last step's impulses, kept while contacts are dealt into new batches.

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
    values: Vec<V>,
}

impl<V> Default for Shelf<V> {
    fn default() -> Self {
        Self { firsts: Vec::new(), partners: Vec::new(), values: Vec::new() }
    }
}

impl<V: Copy + Default> Shelf<V> {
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
        crate::buffer::fit(&mut self.values, count as usize);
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

impl<V: Copy> Memory<V> {
    /// The value under `key` that `is_it` accepts.
    #[inline(always)]
    pub fn recall(&self, key: Key, is_it: impl Fn(&V) -> bool) -> Option<V> {
        let [row, partner] = key;
        let local = row as usize & (self.strips.length() - 1);
        if let Some(shelf) = self.shelves.get(self.strips.of(row))
            && let Some(&[first, end]) = shelf.firsts.get(local..local + 2)
        {
            let mut start = first as usize;
            loop {
                let partners = wide::u32x8::from_array(*shelf.partners[start..].first_chunk()?);
                let left = end as usize - start;
                let matches =
                    partners.simd_eq(wide::u32x8::splat(partner)).to_bitmask() & ((1 << left.min(WIDTH)) - 1);
                if let Some(value) = set_bits(matches).map(|lane| shelf.values[start + lane]).find(&is_it) {
                    return Some(value);
                }
                if left <= WIDTH {
                    break;
                }
                start += WIDTH;
            }
        }
        let strays = &self.strays[self.strays.partition_point(|entry| entry.0 < key)..];
        strays.iter().take_while(|entry| entry.0 == key).map(|entry| entry.1).find(is_it)
    }
}

#[inline(always)]
pub fn key(a: u32, b: u32) -> Key {
    [a.min(b), a.max(b)]
}
