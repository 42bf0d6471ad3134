//! The view that kernels take of stored batches, in whichever register they run.

use std::marker::PhantomData;

use super::sides::Both;
use crate::colouring::Colours;
use crate::math::{Bundle, Lanes, Lookup, Record, Records, Vector};

/// Eight constraints, each between two rows.
pub trait Paired {
    /// The rows of each side, counted from the start of the group's window.
    fn rows(&self) -> [&Lookup; 2];
}

/// Runs a kernel on each of some batches, and gives it the first one's index. It takes the registers `$L` where a
/// batch `joins_next`, and else those for one. A macro, as a closure cannot be generic.
macro_rules! for_batches {
    ($all:expr, $L:ty, |$first:pat_param, $batches:pat_param| $kernel:expr) => {{
        let (all, mut index): (&mut [_], _) = ($all, 0);
        while index < all.len() {
            if const { <$L>::EIGHTS > 1 } && all[index].joins_next {
                let ($first, $batches) = (index, $crate::solver::batches::Batches::<_, $L>::at(all, index));
                $kernel;
                index += <$L>::EIGHTS;
            } else {
                let ($first, $batches) =
                    (index, $crate::solver::batches::Batches::<_, <$L as Vector>::Eight>::at(all, index));
                $kernel;
                index += 1;
            }
        }
    }};
}
pub(super) use for_batches;

/// Notes which batches may share a register with the next: they have one colour, and `run_alike`.
pub fn join_alike<Batch>(
    batches: &mut [Batch],
    colours: &Colours,
    run_alike: impl Fn(&Batch, &Batch) -> bool,
    joins_next: impl Fn(&mut Batch) -> &mut bool,
) {
    for colour in colours.ranges() {
        for index in colour.clone() {
            let is_alike = index + 1 < colour.end && run_alike(&batches[index], &batches[index + 1]);
            *joins_next(&mut batches[index]) = is_alike;
        }
    }
}

/// As many batches of one colour as a register holds. They share no body, so it changes no bit
/// whether they run together or in turn.
pub struct Batches<'a, Batch, L>(pub &'a mut [Batch], PhantomData<L>);

impl<'a, Batch: Paired, L: Vector> Batches<'a, Batch, L> {
    /// Those from `first` on.
    #[inline(always)]
    pub fn at(batches: &'a mut [Batch], first: usize) -> Self {
        Self(&mut batches[first..][..L::EIGHTS], PhantomData)
    }

    #[inline(always)]
    pub fn get<B: Bundle>(&self, field: impl Fn(&Batch) -> B) -> B::In<L> {
        B::of_sets(
            #[inline(always)]
            |set| field(&self.0[set]),
        )
    }

    #[inline(always)]
    pub fn set<B: Bundle>(&mut self, field: impl Fn(&mut Batch) -> &mut B, value: B::In<L>) {
        for set in 0..L::EIGHTS {
            *field(&mut self.0[set]) = B::part(value, set);
        }
    }

    #[inline(always)]
    pub fn add(&mut self, field: impl Fn(&mut Batch) -> &mut Lanes, value: L) {
        let mut before = [Lanes::ZERO; 2];
        for (before, batch) in before.iter_mut().zip(&mut self.0[..L::EIGHTS]) {
            *before = *field(batch);
        }
        self.set(field, value + L::of_lanes(|set| before[set]));
    }

    /// The velocities of the second sides of these batches, the first of which is at `first`, unless all are dynamic.
    #[inline(always)]
    pub fn driven(&self, all: &[Records], first: usize) -> Option<Records<L>> {
        if all.is_empty() { None } else { Some(Records::of_sets(|set| all[first + set])) }
    }

    #[inline(always)]
    pub fn gather(&self, records: &[Record]) -> Both<L> {
        self.gather_driven(records, None)
    }

    /// `driven` is the second side, where that is an obstacle.
    #[inline(always)]
    pub fn gather_driven(&self, records: &[Record], driven: Option<Records<L>>) -> Both<L> {
        let a = Records::gather_all(records, |set| self.0[set].rows()[0]);
        match driven {
            Some(b) => Both { a, b },
            None => Both { a, b: Records::gather_all(records, |set| self.0[set].rows()[1]) },
        }
    }

    #[inline(always)]
    pub fn scatter(&self, both: Both<L>, records: &mut [Record]) {
        self.scatter_driven(both, records, false);
    }

    #[inline(always)]
    pub fn scatter_driven(&self, both: Both<L>, records: &mut [Record], is_driven: bool) {
        both.a.scatter_all(records, |set| self.0[set].rows()[0]);
        if !is_driven {
            both.b.scatter_all(records, |set| self.0[set].rows()[1]);
        }
    }

    #[inline(always)]
    pub fn scatter_linear(&self, both: Both<L>, records: &mut [Record]) {
        both.a.scatter_linear(records, |set| self.0[set].rows()[0]);
        both.b.scatter_linear(records, |set| self.0[set].rows()[1]);
    }
}
