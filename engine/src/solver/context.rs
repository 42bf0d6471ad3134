//! What every constraint of a pass is told.

use std::f32::consts::TAU;

use glam::Vec2;

use super::window::Window;
use crate::bodies::{Column, Store, Table};
use crate::forces::Push;
use crate::joints::Reaction;
use crate::math::{LaneOps, Lanes, Lookup, Wrap, lanes_of, pick};
use crate::pace::Slice;
use crate::tuning::{FLUSH, MAX_SUBSTEP_GROWTH};

/// One visit to every constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Once a slice: measure, and add the last slice's impulses to each body's gain.
    Prepare,
    /// Gives pairs that are about to hit their whole rebound.
    Bounce,
    /// Only for the direct solve: a first [`Solve`](Self::Solve), so that contacts in lanes meet mechanisms that hold.
    Lead,
    /// Stops what is about to hit, by impulses that are not remembered, so nothing springs back.
    Absorb,
    /// The same after positions move, for what has just closed.
    Arrest,
    /// Before positions move: holds, and pushes errors out softly.
    Solve,
    /// After positions move: takes back the speed that pushing out gave, and applies friction.
    Relax,
    /// With the last relax pass: moves apart what overlaps under no load, and leaves its velocity alone.
    Part,
    /// Visits no constraint, and only carries work on the bodies.
    Idle,
}

/// Which part of a substep's pressure is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    Whole,
    /// The halves, for forces that keep energy through a bounce.
    BeforeBounces,
    AfterBounces,
}

impl Pass {
    /// The widest gap that it absorbs at, in thicknesses. After the move, what can bounce is left
    /// to the next substep.
    #[inline(always)]
    pub fn reach(self, restitution: Lanes) -> Lanes {
        if self == Self::Arrest {
            restitution.simd_gt(Lanes::ZERO).select(Lanes::splat(f32::NEG_INFINITY), Lanes::splat(FLUSH))
        } else {
            Lanes::splat(f32::INFINITY)
        }
    }
}

/// A constraint as a damped spring, stepped implicitly (Erin Catto's soft constraints).
#[derive(Clone, Copy, Debug)]
pub struct Softness {
    /// The speed asked for, per unit of error.
    pub rate: f32,
    /// The share of the rigid impulse that is applied.
    pub share: f32,
}

impl Softness {
    /// Only keeps an error from growing.
    pub const RIGID: Self = Self { rate: 0.0, share: 1.0 };

    /// The stiffest spring that a substep can carry. `cycles` is its frequency times the substep.
    pub fn new(cycles: f32, damping_ratio: f32, substep: f32) -> Self {
        let phase = TAU * cycles;
        let stiffness = phase * (2.0 * damping_ratio + phase);
        Self { rate: phase / (2.0 * damping_ratio + phase) / substep, share: stiffness / (1.0 + stiffness) }
    }

    /// The error at which the spring holds an impulse that would change the speed by one unit.
    pub fn compliance(&self) -> f32 {
        (1.0 - self.share) / (self.share * self.rate)
    }
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// As they were at the start of the slice.
    pub bodies: &'a Table,
    pub obstacles: &'a Table,
    pub pushes: &'a Column<Push>,
    /// The rows that have a lock or a cap on their speed, in order.
    pub restrained: &'a [u32],
    pub wrap: Wrap,
    pub slice: Slice,
    /// How far into the slice positions are.
    pub elapsed: f32,
    /// Whether they have moved for the last time.
    pub is_last: bool,
    /// The substep of the last slice, or zero.
    pub last_substep: f32,
    /// This substep over that one, which scales remembered impulses.
    pub time_scale: f32,
}

impl<'a> Context<'a> {
    pub fn new(
        store: &'a Store,
        pushes: &'a Column<Push>,
        wrap: Wrap,
        slice: Slice,
        last_substep: f32,
    ) -> Self {
        Self {
            bodies: &store.dynamic,
            obstacles: &store.obstacles,
            pushes,
            restrained: &[],
            wrap,
            slice,
            elapsed: 0.0,
            is_last: false,
            last_substep,
            // The impulses of a far shorter substep say more of impacts than of steady loads.
            time_scale: rescaling(last_substep, slice.substep).min(2.0 * MAX_SUBSTEP_GROWTH),
        }
    }

    /// One for each axis that a row is free along.
    #[inline]
    pub fn free_axes(&self, row: usize) -> Vec2 {
        if self.restrained.is_empty() { Vec2::ONE } else { self.bodies.motion[row].free_axes() }
    }

    /// A joint's impulses, as if they were from the last slice. It may have slept, or changed zone.
    pub fn recall(&self, reaction: &Reaction) -> [f32; 7] {
        let scale = if self.last_substep > 0.0 { self.last_substep } else { self.slice.substep };
        reaction.impulses.map(|impulse| impulse * rescaling(reaction.substep, scale))
    }

    /// The stiffnesses of a window's bodies, or just one if they agree. That is worth a look for so many `constraints`.
    pub fn stiffnesses(&self, window: &Window, constraints: usize) -> &'a [f32] {
        let end = self.bodies.len().min(window.start + window.velocities.len());
        let all = self.bodies.stiffness.values_in(window.start..end);
        let agree = || all.iter().fold(true, |agree, &it| agree & (it == all[0]));
        if all.len() < 16 * constraints && agree() { &all[..1] } else { all }
    }

    /// The speed below which these rows, counted from `start`, do not bounce.
    #[inline]
    pub fn bounce_threshold(&self, start: usize, rows: &Lookup) -> Lanes {
        match self.pushes.uniform() {
            Some(push) => Lanes::splat(push.speed_per_step),
            None => lanes_of(|lane| self.pushes[start + rows.row(lane) as usize].speed_per_step),
        }
    }
}

/// The greater stiffness of each two rows, from the [stiffnesses](Context::stiffnesses) of their window.
#[inline(always)]
pub fn stiffer_of(stiffnesses: &[f32], [a, b]: [&Lookup; 2]) -> Lanes {
    match stiffnesses {
        &[all] => Lanes::splat(all),
        _ => pick(stiffnesses, a).greater(pick(stiffnesses, b)),
    }
}

/// What turns the impulses of one substep into those of another. A substep of zero is none.
pub fn rescaling(from: f32, to: f32) -> f32 {
    if from > 0.0 { to / from } else { 1.0 }
}
