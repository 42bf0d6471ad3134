//! Eight contacts between plain balls, as they are stored, and the view that kernels take of them.

use std::marker::PhantomData;

use super::sides::Both;
use crate::bodies::Material;
use crate::math::{Lanes, Lookup, Record, Records, Vec2s, Vector, lanes_of};

/// Eight contacts. What the solve pass needs comes first, so it loads half of the batch.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Batch {
    /// Rows, counted from the start of the group's window.
    pub a: Lookup,
    pub b: Lookup,
    pub normal: Vec2s,
    pub gap: Lanes,
    pub normal_impulse: Lanes,
    pub start_gap: Lanes,
    pub tangent_impulse: Lanes,
    pub radius_a: Lanes,
    pub radius_b: Lanes,
    /// The normal impulse of the step so far.
    pub total_impulse: Lanes,
}

/// What a batch needs to bounce.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rebound {
    pub restitution: Lanes,
    pub threshold: Lanes,
    /// The fastest approach that bounced in this step.
    pub speed: Lanes,
}

/// What a batch needs to resist rolling.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rolling {
    /// The most torque for a unit of normal force.
    pub arm: Lanes,
    pub impulse: Lanes,
}

impl Batch {
    #[inline(always)]
    pub fn mix(&self, materials: &[Material], combine: impl Fn(&Material, &Material) -> f32) -> Lanes {
        let material = |rows: &Lookup, lane| &materials[rows.row(lane) as usize];
        match materials {
            [all] => Lanes::splat(combine(all, all)),
            _ => lanes_of(|lane| combine(material(&self.a, lane), material(&self.b, lane))),
        }
    }
}

/// As many batches of one colour as a register holds. They share no body, so it changes no bit
/// whether they run together or in turn.
pub struct Batches<'a, L>(pub &'a mut [Batch], PhantomData<L>);

impl<'a, L: Vector> Batches<'a, L> {
    /// Those from `first` on.
    #[inline(always)]
    pub fn at(batches: &'a mut [Batch], first: usize) -> Self {
        Self(&mut batches[first..][..L::EIGHTS], PhantomData)
    }

    #[inline(always)]
    pub fn get(&self, field: impl Fn(&Batch) -> Lanes) -> L {
        L::of_lanes(|set| field(&self.0[set]))
    }

    #[inline(always)]
    pub fn set(&mut self, field: impl Fn(&mut Batch) -> &mut Lanes, value: L) {
        for set in 0..L::EIGHTS {
            *field(&mut self.0[set]) = value.eight(set).into();
        }
    }

    #[inline(always)]
    pub fn normal(&self) -> Vec2s<L> {
        Vec2s::of_eights(|set| self.0[set].normal)
    }

    #[inline(always)]
    pub fn radii(&self) -> [L; 2] {
        [self.get(|it| it.radius_a), self.get(|it| it.radius_b)]
    }

    #[inline(always)]
    pub fn gather(&self, records: &[Record]) -> Both<L> {
        let a = Records::gather_all(records, |set| &self.0[set].a);
        Both { a, b: Records::gather_all(records, |set| &self.0[set].b) }
    }

    #[inline(always)]
    pub fn scatter(&self, both: Both<L>, records: &mut [Record]) {
        both.a.scatter_all(records, |set| &self.0[set].a);
        both.b.scatter_all(records, |set| &self.0[set].b);
    }

    #[inline(always)]
    pub fn scatter_linear(&self, both: Both<L>, records: &mut [Record]) {
        both.a.scatter_linear(records, |set| &self.0[set].a);
        both.b.scatter_linear(records, |set| &self.0[set].b);
    }
}
