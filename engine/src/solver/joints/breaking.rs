//! How much joints may pass on before they break.
//!
//! A blow has an impulse but no force of its own: the shorter the substep, the larger its force seems. So a joint's
//! *load* is its force averaged over about one step, and that is what its strength limits. In each substep it gives
//! only the impulse that keeps the load within the strength. It breaks when it has given all of that.

use glam::Vec2;

use crate::joints::{Joint, Load, Reaction};
use crate::math::{LaneOps, Lanes, Vec2s, WIDTH, lanes_of};
use crate::pace::Slice;

/// A joint breaks at this share of its allowance, so that rounding cannot hold it just below.
const SPENT: f32 = 0.999;

/// The impulse that a joint of no strength gives as it breaks. With none, it could not be told from one with no load.
const TOKEN: f32 = 1e-17;

/// The impulses on the first bodies of eight joints, and the turning impulses about their anchors.
/// The latter lie along x, so that one piece of code limits both.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wrench([Vec2s; 2]);

impl Wrench {
    #[inline(always)]
    pub fn new(linear: Vec2s, twist: Lanes) -> Self {
        Self([linear, Vec2s { x: twist, y: Lanes::ZERO }])
    }

    #[inline(always)]
    fn plus(self, other: Self, share: Lanes) -> Self {
        Self([0, 1].map(|kind| self.0[kind] + other.0[kind] * share))
    }
}

/// The strengths and the loads of eight joints. Each pair of values is for the force and the torque.
#[derive(Clone, Copy, Debug)]
pub struct Breaking {
    strengths: [Lanes; 2],
    break_impulse: Lanes,
    loads: [Lanes; 2],
    /// The length of the step that those are means over.
    step: Lanes,
    /// What the joints have absorbed in this substep.
    absorbed: Wrench,
    /// The mask of those that have broken, and the force and torque that each broke under.
    broken: Lanes,
    cause: Wrench,
}

impl Breaking {
    /// `None` if none of the joints can break.
    pub fn of<'a>(joints: [&Joint; WIDTH], reaction: impl Fn(usize) -> &'a Reaction) -> Option<Self> {
        let limit =
            |of: fn(&Joint) -> Option<f32>| lanes_of(|lane| of(joints[lane]).unwrap_or(f32::INFINITY));
        joints.iter().any(|joint| joint.can_break()).then(|| Self {
            strengths: [limit(|it| it.break_force), limit(|it| it.break_torque)],
            break_impulse: limit(|it| it.break_impulse),
            loads: [0, 1].map(|kind| lanes_of(|lane| reaction(lane).load.sizes[kind])),
            step: lanes_of(|lane| reaction(lane).load.step),
            absorbed: Wrench::default(),
            broken: Lanes::ZERO,
            cause: Wrench::default(),
        })
    }

    /// What the loads count for in this substep, as impulses. A load from a shorter step may have been a blow, and
    /// one from a longer step a steady force, so each counts for the shorter of the two.
    fn carried(&self, slice: &Slice) -> [Lanes; 2] {
        let time = self.step.lesser(Lanes::splat(slice.step)) * (1.0 - slice.substep / slice.step);
        self.loads.map(|load| load * time)
    }

    /// The most that the joints may give in this substep.
    fn allowances(&self, slice: &Slice) -> [Lanes; 2] {
        let [force, torque] = self.strengths.map(|strength| strength * slice.step);
        let (most, carried) = ([force.lesser(self.break_impulse), torque], self.carried(slice));
        [0, 1].map(|kind| (most[kind].greater(Lanes::splat(TOKEN)) - carried[kind]).greater(Lanes::ZERO))
    }

    /// The share of `wanted` that the joints can give on top of `given`.
    pub fn bearable(&self, given: Wrench, wanted: Wrench, slice: &Slice) -> Lanes {
        let allowances = self.allowances(slice);
        let [by_force, by_torque] = [0, 1].map(|kind| {
            let (given, wanted, allowance) = (given.0[kind], wanted.0[kind], allowances[kind]);
            // Where the line from `given` along `wanted` leaves the disc of the allowance.
            let per_length = wanted.length().inverse_or_zero();
            let direction = wanted * per_length;
            let across = given.cross(direction);
            let half_chord = (allowance * allowance - across * across).greater(Lanes::ZERO).sqrt();
            let share = ((half_chord - given.dot(direction)) * per_length).within(Lanes::ZERO, Lanes::ONE);
            (given + wanted).length().simd_gt(allowance).select(share, Lanes::ONE)
        });
        !self.broken & by_force.lesser(by_torque)
    }

    /// The share of their remembered impulses that the joints can keep.
    pub fn hold(&self, applied: Wrench, slice: &Slice) -> Lanes {
        self.bearable(self.absorbed, applied, slice)
    }

    /// The share of a `blow` that the joints can absorb, on top of their remembered impulses. It is counted as given.
    pub fn absorb(&mut self, applied: Wrench, blow: Wrench, slice: &Slice) -> Lanes {
        let share = self.bearable(self.absorbed.plus(applied, Lanes::ONE), blow, slice);
        self.absorbed = self.absorbed.plus(blow, share);
        share
    }

    /// Ends a substep, and breaks the joints that have given their whole allowance in it.
    pub fn conclude(&mut self, applied: Wrench, slice: &Slice) {
        let Wrench(given) = std::mem::take(&mut self.absorbed).plus(applied, Lanes::ONE);
        let (allowances, carried, was_broken) = (self.allowances(slice), self.carried(slice), self.broken);
        self.step = Lanes::splat(slice.step);
        for (kind, given) in given.into_iter().enumerate() {
            let size = given.length();
            self.loads[kind] = (carried[kind] + size) / slice.step;
            self.broken |= size.simd_ge(allowances[kind] * SPENT) & allowances[kind].is_finite();
            let load = given * (size.inverse_or_zero() * self.loads[kind]);
            self.cause.0[kind] = Vec2s::select(was_broken, self.cause.0[kind], load);
        }
    }

    /// With what broke each joint as its other body felt it, where `sign` is -1.
    pub fn seen_from(&self, sign: Lanes) -> Self {
        Self { cause: Wrench::default().plus(self.cause, sign), ..*self }
    }

    /// As a [`Reaction`] keeps it.
    pub fn load_of(&self, lane: usize) -> Load {
        Load { sizes: self.loads.map(|loads| loads.as_array()[lane]), step: self.step.as_array()[lane] }
    }

    /// The force and the torque that a joint broke under, if it has.
    pub fn cause_of(&self, lane: usize) -> Option<(Vec2, f32)> {
        let [force, torque] = self.cause.0.map(|it| it.lane(lane));
        (self.broken.to_bitmask() >> lane & 1 == 1).then_some((force, torque.x))
    }
}
