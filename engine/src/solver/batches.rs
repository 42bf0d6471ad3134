//! The view that kernels take of stored batches, in whichever register they run.

use std::marker::PhantomData;

use super::sides::Both;
use crate::math::{Lanes, Lookup, Record, Records, Vec2s, Vector};

/// Eight constraints, each between two rows.
pub trait Paired {
    /// The rows of each side, counted from the start of the group's window.
    fn rows(&self) -> [&Lookup; 2];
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
    pub fn get(&self, field: impl Fn(&Batch) -> Lanes) -> L {
        L::of_lanes(
            #[inline(always)]
            |set| field(&self.0[set]),
        )
    }

    #[inline(always)]
    pub fn vector(&self, field: impl Fn(&Batch) -> Vec2s) -> Vec2s<L> {
        Vec2s::of_eights(|set| field(&self.0[set]))
    }

    #[inline(always)]
    pub fn set(&mut self, field: impl Fn(&mut Batch) -> &mut Lanes, value: L) {
        for set in 0..L::EIGHTS {
            *field(&mut self.0[set]) = value.eight(set).into();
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
