//! Eight contacts between plain balls, as they are stored.

use super::batches::{self, Paired};
use super::sides::Sides;
use crate::colouring::live_mask;
use crate::math::{Lanes, Lookup, Vec2s, Vector, lanes_of, set_bits};
use crate::surface::Material;

/// Eight contacts. What the solve pass needs comes first, so it loads half of the batch.
/// Aligned, each half is exactly three cache lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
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
    /// The normal and the tangent impulse of the step so far.
    pub total_impulse: Lanes,
    pub total_tangent: Lanes,
}

/// What a batch needs to bounce.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rebound {
    pub restitution: Lanes,
    pub threshold: Lanes,
    /// The fastest approach that bounced in this step.
    pub speed: Lanes,
}

/// How the surfaces of some contacts rub.
#[derive(Clone, Copy)]
pub struct Surface<L> {
    pub friction: L,
    /// How fast they slide past each other when the balls are still.
    pub speed: L,
    /// Whether any may cohere.
    pub coheres: bool,
}

impl Batch {
    #[inline(always)]
    pub fn sides(&self) -> Sides {
        Sides { a: self.a, b: self.b, ..Sides::default() }
    }

    /// On the second ball, in a substep.
    #[inline(always)]
    pub fn impulse(&self) -> Vec2s {
        self.normal * self.normal_impulse + self.normal.perp() * self.tangent_impulse
    }

    /// The lanes of a mask that are not spare.
    #[inline(always)]
    pub fn live(&self, mask: Lanes) -> impl Iterator<Item = usize> + Clone + use<> {
        set_bits(mask.to_bitmask() & live_mask(self.a.rows()))
    }

    #[inline(always)]
    pub fn mix(&self, materials: &[Material], combine: impl Fn(&Material, &Material) -> f32) -> Lanes {
        let material = |rows: &Lookup, lane| &materials[rows.row(lane) as usize];
        match materials {
            [all] => Lanes::splat(combine(all, all)),
            _ => lanes_of(|lane| combine(material(&self.a, lane), material(&self.b, lane))),
        }
    }
}

impl Paired for Batch {
    #[inline(always)]
    fn rows(&self) -> [&Lookup; 2] {
        [&self.a, &self.b]
    }
}

pub type Batches<'a, L> = batches::Batches<'a, Batch, L>;

impl<L: Vector> Batches<'_, L> {
    #[inline(always)]
    pub fn normal(&self) -> Vec2s<L> {
        self.get(|it| it.normal)
    }

    #[inline(always)]
    pub fn radii(&self) -> [L; 2] {
        [self.get(|it| it.radius_a), self.get(|it| it.radius_b)]
    }
}
