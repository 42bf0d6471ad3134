//! Colouring: which constraints can be solved at the same time?
//!
//! There are two levels. [`Strips`] say which groups can run on different threads. Within a group,
//! a [`Palette`] says which constraints can share the lanes of a batch.

mod strips;

use std::cell::RefCell;
use std::ops::Range;

use educe::Educe;
pub use strips::Strips;
use wide::u32x8;

use crate::math::{Rows, WIDTH};

/// The colours that a bit mask tracks.
const MASKED: usize = u32::BITS as usize;

/// The colours whose buffers are kept. A wheel in water has hundreds.
const KEPT: usize = 1024;

/// Which batches have which colour.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Colours {
    ends: Vec<u32>,
}

impl Colours {
    /// Becomes a copy, in the buffer that it has.
    pub fn copy(&mut self, other: &Self) {
        self.ends.clone_from(&other.ends);
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The batches of each colour.
    #[inline]
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end as usize)..end as usize))
    }

    pub fn of(&self, batch: usize) -> usize {
        self.ends.partition_point(|&end| end as usize <= batch)
    }
}

/// Greedy colouring, and its buffers.
#[derive(Debug, Default)]
pub struct Palette {
    /// For each body, the colours of its constraints, as a bit mask and as a count of those past it.
    taken: Vec<u32>,
    taken_past: Vec<u32>,
    /// The constraints of each colour. All empty between uses.
    members: Vec<Vec<u32>>,
    batches: Vec<Rows>,
    colours: Colours,
}

thread_local!(static PALETTE: RefCell<Palette> = RefCell::default());

impl Palette {
    /// Lends this thread's palette, which stays in its cache from one group to the next.
    pub fn lend(paint: impl FnOnce(&mut Self)) {
        PALETTE.with_borrow_mut(paint);
    }

    /// Those of the last call.
    pub fn colours(&self) -> &Colours {
        &self.colours
    }

    /// Deals constraints into batches in which no body occurs twice, colour by colour.
    ///
    /// `ends` gives each constraint's two rows, below `bodies`; one with a single body gives that
    /// twice. The result numbers the constraints. Spare lanes repeat the first: they compute and
    /// write the same values, so kernels need no mask.
    #[inline(always)]
    pub fn batches(&mut self, bodies: usize, ends: impl ExactSizeIterator<Item = [u32; 2]>) -> &[Rows] {
        self.batches.clear();
        self.colours.ends.clear();
        if ends.len() == 0 {
            return &[];
        }
        self.choose_colours(bodies, ends);
        for members in self.members.iter_mut().take_while(|members| !members.is_empty()) {
            let (full, rest) = members.as_chunks();
            self.batches.extend_from_slice(full);
            if let Some(first) = rest.first() {
                self.batches.push(std::array::from_fn(|lane| *rest.get(lane).unwrap_or(first)));
            }
            self.colours.ends.push(self.batches.len() as u32);
            members.clear();
        }
        self.members.truncate(KEPT);
        &self.batches
    }

    #[inline(always)]
    fn choose_colours(&mut self, bodies: usize, ends: impl Iterator<Item = [u32; 2]>) {
        self.taken.clear();
        self.taken.resize(bodies, 0);
        self.taken_past.clear();
        self.members.resize_with(self.members.len().max(MASKED), Vec::new);
        let taken = self.taken.as_mut_slice();
        for ([a, b], constraint) in ends.map(|rows| rows.map(|row| row as usize)).zip(0..) {
            let (of_a, of_b) = (taken[a], taken[b]);
            let free = !(of_a | of_b);
            let lowest = free & free.wrapping_neg();
            (taken[a], taken[b]) = (of_a | lowest, of_b | lowest);
            let mut colour = free.trailing_zeros() as usize;
            if free == 0 {
                std::hint::cold_path();
                // A large body can have any number of contacts. Past the mask, each body counts up.
                self.taken_past.resize(bodies, 0);
                let level = self.taken_past[a].max(self.taken_past[b]);
                (self.taken_past[a], self.taken_past[b]) = (level + 1, level + 1);
                colour += level as usize;
                self.members.resize_with(self.members.len().max(colour + 1), Vec::new);
            }
            self.members[colour].push(constraint);
        }
    }
}

/// The lanes of a batch that are not spare, from the first rows or the numbers in it.
#[inline]
pub fn live_lanes(rows: &Rows) -> Range<usize> {
    0..live_mask((*rows).into()).count_ones() as usize
}

/// The same as a bitmask.
#[inline(always)]
pub fn live_mask(rows: u32x8) -> u32 {
    rows.simd_eq(u32x8::splat(rows.as_array()[0])).to_bitmask() ^ ((1 << WIDTH) - 2)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(200) })]

        #[test]
        fn no_body_is_twice_in_a_batch_and_no_constraint_is_lost(
            bodies in 1..60u32,
            picks in prop::collection::vec(any::<[u32; 2]>(), 0..600),
        ) {
            let ends: Vec<[u32; 2]> = picks.iter().map(|pair| pair.map(|pick| pick % bodies)).collect();
            let mut dealt = Vec::new();
            for batch in Palette::default().batches(bodies as usize, ends.iter().copied()) {
                let members = &batch[live_lanes(batch)];
                for (index, &one) in members.iter().enumerate() {
                    for &other in &members[..index] {
                        prop_assert!(!ends[one as usize].iter().any(|row| ends[other as usize].contains(row)));
                    }
                }
                dealt.extend_from_slice(members);
            }
            dealt.sort_unstable();
            prop_assert_eq!(dealt, (0..ends.len() as u32).collect::<Vec<_>>());
        }

        #[test]
        fn a_group_s_window_holds_its_pairs(rows in 1..50_000u32, picks in any::<[u32; 2]>(), span in 0..3000usize) {
            let (strips, pair) = (Strips::new(rows as usize, span), picks.map(|pick| pick % rows));
            let window = strips.window(strips.group_of(pair));
            prop_assert!(pair.iter().all(|&row| window.contains(&(row as usize))));
            prop_assert!(pair.iter().all(|&row| strips.groups_of(row).any(|it| it == strips.group_of(pair))));
            let mut far: Vec<_> = strips.far().collect();
            far.sort_unstable();
            prop_assert!(far.into_iter().eq(strips.count()..strips.groups()));
        }
    }
}
