//! The last step's impulses, kept while contacts are dealt into new batches.

use std::ops::Range;

use rayon::prelude::*;
use wide::u32x8;

use crate::colouring::Strips;
use crate::math::{Lookup, Record, Records, Rows, WIDTH, set_bits};
use crate::tuning::CHUNK;
use crate::{buffer, parallel};

/// Two of the last step's rows, lower first. An obstacle counts as a row above all others.
pub type Key = [u32; 2];

/// Values by key. Each strip has a [`Partition`] of the lists here, sorted by the keys' lower rows.
#[derive(Clone, Debug, Default)]
pub struct Memory<V> {
    /// The last step's.
    strips: Strips,
    /// For each strip, the first entry of each row and the end of the last. Then an empty row.
    firsts: Vec<u32>,
    /// Each entry's higher row. Padded, so that eight can be read from any entry.
    partners: Vec<u32>,
    /// Each entry's value, and a default one after them.
    values: Vec<V>,
    /// Sorted entries that belong to no partition: far contacts, and those of woken or restored bodies.
    pub strays: Vec<(Key, V)>,
}

/// One strip's share of a [`Memory`].
pub struct Partition<'a, V> {
    first_entry: u32,
    firsts: &'a mut [u32],
    partners: &'a mut [u32],
    values: &'a mut [V],
}

impl<V: Copy> Partition<'_, V> {
    /// Replaces the contents, by a counting sort. Entries come batch by batch.
    #[inline(always)]
    pub fn fill(self, entries: impl Iterator<Item: IntoIterator<Item = (Key, V)>> + Clone) {
        let Self { first_entry, firsts, partners, values } = self;
        firsts.fill(0);
        if values.is_empty() {
            return;
        }
        let mask = firsts.len() - 2;
        for entries in entries.clone() {
            for ([row, _], _) in entries {
                firsts[row as usize & mask] += 1;
            }
        }
        let mut end = first_entry;
        for first in firsts.iter_mut() {
            end += *first;
            *first = end;
        }
        for entries in entries {
            for ([row, partner], value) in entries {
                let first = &mut firsts[row as usize & mask];
                *first -= 1;
                let entry = (*first - first_entry) as usize;
                (partners[entry], values[entry]) = (partner, value);
            }
        }
    }
}

impl<V: Copy + Default + Send> Memory<V> {
    /// Sorts the strays, in parallel if a large pile has woken.
    pub fn sort_strays(&mut self) {
        if self.strays.len() > 16 * CHUNK {
            parallel::forking(|| self.strays.par_sort_by_key(|entry| entry.0));
        } else {
            self.strays.sort_by_key(|entry| entry.0);
        }
    }

    /// A partition for each strip, with room for so many entries. Each must then be filled.
    pub fn partitions(
        &mut self,
        strips: Strips,
        rooms: impl Iterator<Item = usize> + Clone,
    ) -> Vec<Partition<'_, V>> {
        let (entries, stride) = (rooms.clone().sum::<usize>(), strips.length() + 1);
        self.strips = strips;
        buffer::fit(&mut self.firsts, strips.count() * stride + 2);
        buffer::fit(&mut self.partners, entries + WIDTH);
        buffer::fit(&mut self.values, entries + 1);
        self.firsts[strips.count() * stride..].fill(0);
        self.values[entries] = V::default();
        let (mut partners, mut values, mut end) = (&mut self.partners[..], &mut self.values[..], 0);
        let partitions = self.firsts.chunks_exact_mut(stride).zip(rooms).map(|(firsts, room)| {
            end += room;
            Partition {
                first_entry: (end - room) as u32,
                firsts,
                partners: partners.split_off_mut(..room).unwrap_or_default(),
                values: values.split_off_mut(..room).unwrap_or_default(),
            }
        });
        partitions.collect()
    }

    /// Where a row's first entry is noted. Rows from outside the strips share the empty one.
    #[inline(always)]
    fn places(&self, rows: u32x8) -> u32x8 {
        let rows = rows.min(u32x8::splat(self.strips.start(self.strips.count()) as u32));
        rows + (rows >> self.strips.shift)
    }

    /// The bitmask of the eight entries from `first` that are with `partner`.
    #[inline(always)]
    fn matches(&self, first: usize, partner: u32) -> u32 {
        let partners = u32x8::from_array(self.partners[first..first + WIDTH].as_chunks().0[0]);
        partners.simd_eq(u32x8::splat(partner)).to_bitmask()
    }

    #[inline(always)]
    fn entries_of(&self, row: u32) -> Range<usize> {
        let place = self.places(u32x8::splat(row)).to_array()[0] as usize;
        self.firsts[place] as usize..self.firsts[place + 1] as usize
    }

    /// The value under `key` that `is_it` accepts, if there is one. Gives up with `None` if that would
    /// mean looking through more than `most`.
    #[inline]
    pub fn recall_among(&self, most: usize, key: Key, is_it: impl Fn(&V) -> bool) -> Option<Option<&V>> {
        let entries = Some(self.entries_of(key[0])).filter(|entries| entries.len() <= most)?;
        let matches = |first: usize| set_bits(self.matches(first, key[1])).map(move |lane| first + lane);
        let found =
            entries.clone().step_by(WIDTH).flat_map(matches).take_while(|entry| entries.contains(entry));
        if let Some(stored) = found.map(|entry| &self.values[entry]).find(|it| is_it(it)) {
            return Some(Some(stored));
        }
        let strays = &self.strays[self.strays.partition_point(|entry| entry.0 < key)..];
        let mut under_key = strays.iter().take_while(|entry| entry.0 == key).map(|entry| &entry.1);
        strays.get(most).is_none_or(|entry| entry.0 != key).then(|| under_key.find(|it| is_it(it)))
    }

    /// The first value under each of eight keys, or the default, with no branch on which. Then the bitmask
    /// of those that have none here, but may have one that only [`recall_among`](Self::recall_among) finds.
    #[inline(always)]
    pub fn recall_first(&self, low: u32x8, high: u32x8) -> ([&V; WIDTH], u32) {
        let ranges = Lookup::new(self.places(low).to_array()).read([&self.firsts, &self.firsts[1..]]);
        let (entries, elsewhere) = self.entries(low, high, &ranges);
        (std::array::from_fn(|lane| &self.values[entries.row(lane) as usize]), elsewhere)
    }

    /// The entries among the first eight of each range, and the bitmask of those that may be elsewhere.
    #[inline(always)]
    fn entries(&self, low: u32x8, high: u32x8, &[first, end]: &[Rows; 2]) -> (Lookup, u32) {
        let partners = high.to_array();
        let skipped = std::array::from_fn(|lane| {
            (self.matches(first[lane] as usize, partners[lane]) | 1 << WIDTH).trailing_zeros()
        });
        let (first, end, skipped) =
            (u32x8::from_array(first), u32x8::from_array(end), u32x8::from_array(skipped));
        let (count, width) = (end - first, u32x8::splat(WIDTH as u32));
        let found = skipped.simd_lt(count.min(width));
        let entries = found.select(first + skipped, u32x8::splat(self.values.len() as u32 - 1));
        let spread = (high >> self.strips.shift) - (low >> self.strips.shift);
        let is_stray = spread.simd_gt(u32x8::splat(1)) | !high.simd_lt(u32x8::splat(self.strips.rows as u32));
        (Lookup::new(entries.to_array()), (!found & (count.simd_gt(width) | is_stray)).to_bitmask())
    }

    /// The default value.
    pub fn nothing(&self) -> &V {
        &self.values[self.values.len() - 1]
    }

    /// Every entry whose lower row is this, in the order that they are searched in.
    pub fn all_of(&self, row: u32) -> impl DoubleEndedIterator<Item = (Key, &V)> {
        let stored =
            self.entries_of(row).map(move |entry| ([row, self.partners[entry]], &self.values[entry]));
        let strays = &self.strays[self.strays.partition_point(|entry| entry.0[0] < row)..];
        stored
            .chain(strays[..strays.partition_point(|entry| entry.0[0] == row)].iter().map(|it| (it.0, &it.1)))
    }
}

/// The most batches that [`Memory::recall_all`] takes.
pub const RECALLED_AT_ONCE: usize = 16;

impl Memory<Record> {
    /// Hands `found` the index of each eight pairs of rows, and their values, with zeros for those
    /// that have none. It does not branch on which do: that is a coin toss.
    #[inline(always)]
    pub fn recall_all(&self, pairs: &[[u32x8; 2]], mut found: impl FnMut(usize, Records)) {
        let mut ranges = [[[0; WIDTH]; 2]; RECALLED_AT_ONCE];
        for (&[a, b], range) in pairs.iter().zip(&mut ranges) {
            *range = Lookup::new(self.places(a.min(b)).to_array()).read([&self.firsts, &self.firsts[1..]]);
        }
        let mut entries = [(Lookup::default(), 0); RECALLED_AT_ONCE];
        for ((&[a, b], range), entry) in pairs.iter().zip(&ranges).zip(&mut entries) {
            *entry = self.entries(a.min(b), a.max(b), range);
        }
        for (index, (&[a, b], (entries, elsewhere))) in pairs.iter().zip(&entries).enumerate() {
            if *elsewhere == 0 {
                found(index, Records::gather(&self.values, entries));
                continue;
            }
            let [mut values] = entries.read([&self.values]);
            for lane in set_bits(*elsewhere) {
                values[lane] = self
                    .recall_among(usize::MAX, key(a.as_array()[lane], b.as_array()[lane]), |_| true)
                    .flatten()
                    .copied()
                    .unwrap_or_default();
            }
            found(index, Records::from_array(values));
        }
    }
}

#[inline(always)]
pub fn key(a: u32, b: u32) -> Key {
    [a.min(b), a.max(b)]
}
