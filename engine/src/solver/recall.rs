//! Finds the impulses that a manifold had in the last slice.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast};
use rustc_hash::FxHashMap;
use wide::u32x8;

use super::manifold_batch::Batch;
use super::memory::{Key, Memory, RECALLED_AT_ONCE, key};
use super::unfiled::Named;
use crate::math::{Lanes, Lookup, WIDTH, from_lanes, into_lanes, set_bits};
use crate::narrow::PartContact;

/// A body with more contacts than this has them looked up by hash.
const MANY_CONTACTS: usize = 32;

/// Marks an obstacle's slot, where it stands in for a row in a [`Key`].
pub const OBSTACLE: u32 = 1 << 31;

/// A contact's impulses, and what tells it from others between the same rows.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Remembered {
    pub normal: [f32; 2],
    pub tangent: f32,
    pub rolling: f32,
    /// The normal and the tangent impulse of the step so far. They last no longer than the step.
    #[cfg_attr(feature = "snapshots", serde(skip))]
    pub totals: [f32; 2],
    pub feature: f32,
    /// See [`name_of`].
    pub name: u32,
}

impl Named for Remembered {
    fn name(&self) -> u32 {
        self.name
    }
}

/// A hash of a contact's second body and of its two parts, which is never zero. If two contacts between the same rows
/// should share one, the second only starts from the wrong impulses.
#[inline(always)]
pub fn name_of(contact: &PartContact) -> u32 {
    let parts = u64::from(contact.parts[0]) << 32 | u64::from(contact.parts[1]);
    let mix = |bits: u64| bits.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
    mix(mix(contact.ids[1].to_bits()) ^ parts) as u32 | 1
}

pub struct Recall<'a> {
    /// The last row of each body in the window.
    last_rows: &'a [u32],
    memory: &'a Memory<Remembered>,
    /// For the last row of each body with many contacts, those contacts by their keys and names.
    hubs: FxHashMap<u32, FxHashMap<(Key, u32), &'a Remembered>>,
}

impl<'a> Recall<'a> {
    pub fn new(last_rows: &'a [u32], memory: &'a Memory<Remembered>) -> Self {
        Self { last_rows, memory, hubs: FxHashMap::default() }
    }

    /// Gives up to [`RECALLED_AT_ONCE`] batches, which have their geometry, the impulses that their contacts last had.
    #[inline(always)]
    pub fn fill(&mut self, batches: &mut [Batch], against_obstacles: bool) {
        let (mut pairs, memory) = ([[u32x8::ZERO; 2]; RECALLED_AT_ONCE], self.memory);
        for (batch, pair) in batches.iter().zip(&mut pairs) {
            let last_rows = |rows: &Lookup| rows.read([self.last_rows])[0];
            let partners = if against_obstacles { batch.partners } else { last_rows(&batch.sides.b) };
            *pair = [last_rows(&batch.sides.a).into(), partners.into()];
        }
        memory.look_up_all(
            &pairs[..batches.len()],
            #[inline(always)]
            |index, entries, elsewhere| {
                let (batch, [a, b]) = (&mut batches[index], pairs[index]);
                let mut found: [_; WIDTH] = from_fn(|lane| memory.value(entries.row(lane)));
                let names: u32x8 = cast(into_lanes::<Lanes, _>(|lane| found[lane], 1)[3]);
                let is_another = !(names.simd_eq(u32x8::from(batch.names)) | names.simd_eq(u32x8::ZERO));
                for lane in set_bits(elsewhere | is_another.to_bitmask()) {
                    found[lane] = self.search(key(a.as_array()[lane], b.as_array()[lane]), batch.names[lane]);
                }
                batch.take_impulses(found);
            },
        );
    }

    fn search(&mut self, key: Key, name: u32) -> &'a Remembered {
        let found = self.memory.recall_among(MANY_CONTACTS, key, name);
        found
            .unwrap_or_else(|| self.of_hub(key, name).or_else(|| self.memory.unfiled.find(key, name)))
            .unwrap_or(self.memory.nothing())
    }

    #[cold]
    fn of_hub(&mut self, key: Key, name: u32) -> Option<&'a Remembered> {
        let contacts = || self.memory.all_of(key[0]).rev().map(|(key, it)| ((key, it.name), it)).collect();
        self.hubs.entry(key[0]).or_insert_with(contacts).get(&(key, name)).copied()
    }
}

impl Batch {
    #[inline(always)]
    fn take_impulses(&mut self, remembered: [&Remembered; WIDTH]) {
        let [first, second, tangent, rolling]: [Lanes; 4] = into_lanes(|lane| remembered[lane], 0);
        let [total_impulse, total_tangent, feature, _]: [Lanes; 4] = into_lanes(|lane| remembered[lane], 1);
        // Where other edges touch now, the deeper point takes over the load.
        let is_same = feature.simd_eq(self.feature);
        let (load, is_first) = (first + second, self.points[0].found_gap.simd_le(self.points[1].found_gap));
        self.points[0].impulse = is_same.select(first, is_first & load);
        self.points[1].impulse = is_same.select(second, !is_first & load);
        (self.tangent_impulse, self.rolling_impulse) = (tangent, rolling);
        (self.total_impulse, self.total_tangent) = (total_impulse, total_tangent);
    }

    /// What is remembered of each lane. `totals` are those that the next slice goes on from.
    #[inline(always)]
    pub fn remembered(&self, [normal, tangent]: [Lanes; 2]) -> [Remembered; WIDTH] {
        let mut all = [Remembered::default(); WIDTH];
        let [first, second] = [self.points[0].impulse, self.points[1].impulse];
        from_lanes([first, second, self.tangent_impulse, self.rolling_impulse], 0, &mut all);
        from_lanes([normal, tangent, self.feature, cast(self.names)], 1, &mut all);
        all
    }
}
