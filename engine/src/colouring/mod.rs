//! Colouring: which constraints can be solved at the same time?
//!
//! There are two levels. [`Strips`] say which groups can run on different threads. Within a group,
//! a [`Palette`] says which constraints can share the lanes of a batch.

mod strips;

pub use strips::Strips;

use crate::math::{Rows, WIDTH};

/// The colours that a bit mask tracks.
const MASKED: usize = u32::BITS as usize;

/// Which batches have which colour.
#[derive(Clone, Debug, Default)]
pub struct Colours {
    ends: Vec<u32>,
}

impl Colours {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn of(&self, batch: usize) -> usize {
        self.ends.partition_point(|&end| end as usize <= batch)
    }
}

/// Greedy colouring, and its buffers.
#[derive(Clone, Debug, Default)]
pub struct Palette {
    /// For each body, the colours of its constraints. All zero between uses.
    taken: Vec<u32>,
    colours: Vec<u32>,
    /// For each colour, its size and then its next free lane.
    cursors: Vec<u32>,
    batches: Vec<Rows>,
}

impl Palette {
    /// Notes where the colours of the last call end.
    pub fn note_colours(&self, colours: &mut Colours) {
        colours.ends.clear();
        colours.ends.extend(self.cursors.iter().map(|lanes| lanes.div_ceil(WIDTH as u32)));
    }

    /// Deals constraints into batches in which no body occurs twice, colour by colour.
    ///
    /// `ends` gives each constraint's two rows, below `bodies`; one with a single body gives that
    /// twice. The result numbers the constraints. Spare lanes repeat the first: they compute and
    /// write the same values, so kernels need no mask.
    pub fn batches(
        &mut self,
        bodies: usize,
        ends: impl ExactSizeIterator<Item = [u32; 2]> + Clone,
    ) -> &[Rows] {
        self.batches.clear();
        self.cursors.clear();
        if ends.len() == 0 {
            return &[];
        }
        self.choose_colours(bodies, ends);
        self.cursors.resize(self.colours.iter().max().map_or(0, |&last| last as usize + 1), 0);
        self.colours.iter().for_each(|&colour| self.cursors[colour as usize] += 1);
        let mut lanes = 0;
        for cursor in &mut self.cursors {
            (*cursor, lanes) = (lanes, lanes + cursor.next_multiple_of(WIDTH as u32));
        }
        self.batches.resize(lanes as usize / WIDTH, Rows::default());
        let lanes = self.batches.as_flattened_mut();
        for (&colour, constraint) in self.colours.iter().zip(0..) {
            let cursor = &mut self.cursors[colour as usize];
            lanes[*cursor as usize] = constraint;
            *cursor += 1;
        }
        for end in self.cursors.iter().map(|&end| end as usize).filter(|end| end % WIDTH != 0) {
            let first = lanes[end - end % WIDTH];
            lanes[end..end.next_multiple_of(WIDTH)].fill(first);
        }
        &self.batches
    }

    fn choose_colours(&mut self, bodies: usize, ends: impl Iterator<Item = [u32; 2]> + Clone) {
        self.taken.resize(bodies, 0);
        let taken = self.taken.as_mut_slice();
        let ends = ends.map(|rows| rows.map(|row| row as usize));
        self.colours.clear();
        self.colours.extend(ends.clone().map(|[a, b]| {
            let (of_a, of_b) = (taken[a], taken[b]);
            let free = !(of_a | of_b);
            let lowest = free & free.wrapping_neg();
            (taken[a], taken[b]) = (of_a | lowest, of_b | lowest);
            free.trailing_zeros()
        }));
        taken.fill(0);
        if self.colours.contains(&(MASKED as u32)) {
            // A large body can have any number of contacts. Past the mask, each body counts up.
            for (colour, [a, b]) in
                self.colours.iter_mut().zip(ends).filter(|(colour, _)| **colour as usize == MASKED)
            {
                let level = taken[a].max(taken[b]);
                (taken[a], taken[b]) = (level + 1, level + 1);
                *colour += level;
            }
            taken.fill(0);
        }
    }
}

/// The lanes of a batch that are not spare, from the first rows or the numbers in it.
#[inline]
pub fn live_lanes(rows: &Rows) -> std::ops::Range<usize> {
    0..WIDTH + 1 - rows.iter().filter(|&&row| row == rows[0]).count()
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
        }
    }
}
