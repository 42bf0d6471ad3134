//! The last slice's impulses, kept while contacts are dealt into new batches.

use std::ops::Range;

use educe::Educe;
use wide::u32x8;

use super::unfiled::{Named, Unfiled};
use crate::buffer::{self, Spare};
use crate::colouring::Strips;
use crate::math::{Lookup, Record, Records, Rows, Scratch, ToScratch, WIDTH, set_bits};

/// Two of the last slice's rows, lower first. An obstacle counts as a row above all others.
pub type Key = [u32; 2];

/// Values by key. Each strip has a [`Partition`] of the lists here, sorted by the keys' lower rows.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Memory<V> {
    /// The last slice's.
    strips: Strips,
    /// For each strip, the first entry of each row and the end of the last. Then an empty row.
    firsts: Spare<Vec<u32>>,
    /// Each entry's higher row. Padded, so that eight can be read from any entry.
    partners: Spare<Vec<u32>>,
    /// Each entry's value, and a default one after them.
    values: Spare<Vec<V>>,
    pub unfiled: Unfiled<V>,
}

/// What one batch has to be remembered.
pub struct Entries<V> {
    /// The two rows of each lane, in any order.
    pub rows: [u32x8; 2],
    /// The bitmask of the lanes that count.
    pub lanes: u32,
    pub values: [V; WIDTH],
}

impl<V: Copy> Entries<V> {
    pub fn each(self) -> impl Iterator<Item = (Key, V)> {
        let [a, b] = self.rows.map(u32x8::to_array);
        set_bits(self.lanes).map(move |lane| (key(a[lane], b[lane]), self.values[lane]))
    }
}

/// One strip's share of a [`Memory`].
pub struct Partition<'a, V> {
    first_entry: u32,
    firsts: &'a mut [u32],
    partners: &'a mut [u32],
    values: &'a mut [V],
}

impl<V: Copy> Partition<'_, V> {
    /// Replaces the contents, by a counting sort.
    #[inline(always)]
    pub fn fill(&mut self, entries: impl Iterator<Item = Entries<V>> + Clone) {
        let (first_entry, firsts) = (self.first_entry, &mut *self.firsts);
        let (partners, values) = (&mut *self.partners, &mut *self.values);
        firsts.fill(0);
        if values.is_empty() {
            return;
        }
        let mask = firsts.len() - 2;
        entries.clone().for_each(
            #[inline(always)]
            |Entries { rows: [a, b], lanes, .. }| {
                let low = a.min(b).to_array();
                set_bits(lanes).for_each(|lane| firsts[low[lane % WIDTH] as usize & mask] += 1);
            },
        );
        let mut end = first_entry;
        for first in firsts.iter_mut() {
            end += *first;
            *first = end;
        }
        entries.for_each(
            #[inline(always)]
            |entries| {
                let [a, b] = entries.rows;
                let (low, high) = (a.min(b).to_array(), a.max(b).to_array());
                for lane in set_bits(entries.lanes).map(|lane| lane % WIDTH) {
                    let first = &mut firsts[low[lane] as usize & mask];
                    *first -= 1;
                    let entry = (*first - first_entry) as usize;
                    (partners[entry], values[entry]) = (high[lane], entries.values[lane]);
                }
            },
        );
    }
}

impl Named for Record {}
impl Named for f32 {}

impl<V: Copy + Default + Named> Memory<V> {
    /// A partition for each strip, with room for so many entries. Each must then be filled.
    pub fn partitions(
        &mut self,
        strips: Strips,
        rooms: impl Iterator<Item = usize> + Clone,
    ) -> Scratch<Partition<'_, V>> {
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
        partitions.scratch()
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

    /// The value with this key and name, if there is one. Gives up with `None` if that would mean looking through
    /// more than `most`.
    #[inline]
    pub fn recall_among(&self, most: usize, key: Key, name: u32) -> Option<Option<&V>> {
        let entries = Some(self.entries_of(key[0])).filter(|entries| entries.len() <= most)?;
        let matches = |first: usize| set_bits(self.matches(first, key[1])).map(move |lane| first + lane);
        let found =
            entries.clone().step_by(WIDTH).flat_map(matches).take_while(|entry| entries.contains(entry));
        Some(
            found
                .map(|entry| &self.values[entry])
                .find(|it| it.name() == name)
                .or_else(|| self.unfiled.find(key, name)),
        )
    }

    /// Hands `found` the index of each eight pairs of rows, the entry that is first under each pair or else the
    /// default's, and the bitmask of those that may have one that only [`recall_among`](Self::recall_among) finds.
    /// It does not branch on which have any: that is a coin toss.
    #[inline(always)]
    pub fn look_up_all(&self, pairs: &[[u32x8; 2]], mut found: impl FnMut(usize, &Lookup, u32)) {
        let mut ranges = [[[0; WIDTH]; 2]; RECALLED_AT_ONCE];
        for (&[a, b], range) in pairs.iter().zip(&mut ranges) {
            *range = Lookup::new(self.places(a.min(b)).to_array()).read([&self.firsts, &self.firsts[1..]]);
        }
        let mut entries = [(Lookup::default(), 0); RECALLED_AT_ONCE];
        for ((&[a, b], range), entry) in pairs.iter().zip(&ranges).zip(&mut entries) {
            *entry = self.entries(a.min(b), a.max(b), range);
        }
        for (index, (entries, elsewhere)) in entries[..pairs.len()].iter().enumerate() {
            found(index, entries, *elsewhere);
        }
    }

    #[inline(always)]
    pub fn value(&self, entry: u32) -> &V {
        &self.values[entry as usize]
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
        let is_unfiled =
            spread.simd_gt(u32x8::splat(1)) | !high.simd_lt(u32x8::splat(self.strips.rows as u32));
        let is_unfiled = if self.unfiled.all.is_empty() { u32x8::ZERO } else { is_unfiled };
        (Lookup::new(entries.to_array()), (!found & (count.simd_gt(width) | is_unfiled)).to_bitmask())
    }

    /// The default value.
    pub fn nothing(&self) -> &V {
        &self.values[self.values.len() - 1]
    }

    /// Every entry in the partitions whose lower row is this, in the order that they are searched in.
    pub fn all_of(&self, row: u32) -> impl DoubleEndedIterator<Item = (Key, &V)> {
        self.entries_of(row).map(move |entry| ([row, self.partners[entry]], &self.values[entry]))
    }
}

/// The most batches that [`Memory::look_up_all`] takes.
pub const RECALLED_AT_ONCE: usize = 16;

impl Memory<Record> {
    /// Hands `found` the index of each eight pairs of rows, and their values, with zeros for those
    /// that have none.
    #[inline(always)]
    pub fn recall_all(&self, pairs: &[[u32x8; 2]], mut found: impl FnMut(usize, Records)) {
        if self.unfiled.all.len() > self.partners.len() {
            let keys = |&[a, b]: &[u32x8; 2]| {
                (0..WIDTH).map(move |lane| key(a.as_array()[lane], b.as_array()[lane]))
            };
            self.unfiled.prefetch(pairs.iter().flat_map(keys));
        }
        self.look_up_all(
            pairs,
            #[inline(always)]
            |index, entries, elsewhere| {
                if elsewhere == 0 {
                    return found(index, Records::gather(&self.values, entries));
                }
                let [a, b] = pairs[index];
                let [mut values] = entries.read([&self.values]);
                for lane in set_bits(elsewhere) {
                    values[lane] = self
                        .recall_among(usize::MAX, key(a.as_array()[lane], b.as_array()[lane]), 0)
                        .flatten()
                        .copied()
                        .unwrap_or_default();
                }
                found(index, Records::from_array(values));
            },
        );
    }
}

#[inline(always)]
pub fn key(a: u32, b: u32) -> Key {
    [a.min(b), a.max(b)]
}
