//! What joints tell after a slice: their reactions, their strain, and which of them broke.

use glam::Vec2;

use super::breaking::Breaking;
use crate::colouring::live_lanes;
use crate::joints::{Joints, Reaction};
use crate::math::{LaneOps, Lanes, Rows, lanes_of, set_bits};
use crate::pace::stiffness::stiffness_of;
use crate::pace::{Reading, Slice, Source};
use crate::solver::context::Context;
use crate::solver::sides::Sides;
use crate::tuning::{DIRECT_STEPS, DIRECT_STRAIN, JOINT_RELEASE, JOINT_TURN, SWING_WEIGHT};

/// How far eight joints are from holding, as a share of their size or in radians.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strain {
    pub error: Lanes,
    /// The error that their loads explain in lanes, times the stiffness that it would be at.
    pub load: Lanes,
    /// How fast their arms turn, in radians per unit of time.
    pub turning: Lanes,
}

/// How stiff eight joints are in lanes.
///
/// A joint follows the stiffer of its bodies. But it is stretched, and to stiffen it at once would give it energy.
/// So it goes only as far as keeps its force, and a little more.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    stiffness: Lanes,
    /// The most that the next slice may have, or zero for a new joint.
    most: Lanes,
    of_bodies: Lanes,
    /// Its stiffness in this slice, as a share of the substep's.
    pub share: Lanes,
}

impl Tuning {
    pub fn new(reaction: impl Fn(usize) -> Reaction) -> Self {
        Self { most: lanes_of(|lane| reaction(lane).stiffness[1]), ..Self::default() }
    }

    /// As a [`Reaction`] keeps it.
    #[inline(always)]
    pub fn of_lane(&self, lane: usize) -> [f32; 2] {
        [self.stiffness.as_array()[lane], self.most.as_array()[lane]]
    }

    /// A joint that turns fast is at least as stiff as the substep that this calls for.
    #[inline(always)]
    pub fn prepare(&mut self, of_bodies: Lanes, squared_turning: Lanes, context: &Context) {
        let goal = (squared_turning * stiffness_of(JOINT_TURN)).greater(of_bodies);
        let stiffness = self.most.simd_gt(Lanes::ZERO).select(self.most.lesser(goal), goal);
        let share = (stiffness * (context.slice.substep * context.slice.substep)).lesser(Lanes::ONE);
        *self = Self { stiffness, of_bodies, share, ..*self };
    }

    /// Ends a slice.
    #[inline(always)]
    pub fn follow(&mut self, Strain { error, load, .. }: &Strain, context: &Context) {
        let release = JOINT_RELEASE * context.slice.length / context.slice.step;
        self.most = ((*load + self.stiffness * release) / *error).greater(self.stiffness);
    }

    /// Adds the joints in these `slots` whose error is more than `least`. Their rows count from `start`.
    #[inline(always)]
    pub fn read(
        &self,
        strain: &Strain,
        slots: &Rows,
        (start, sides): (usize, &Sides),
        least: f32,
        readings: &mut Vec<Reading>,
    ) {
        for lane in
            set_bits(strain.error.simd_gt(least).to_bitmask()).filter(|lane| live_lanes(slots).contains(lane))
        {
            readings.push(Reading {
                rows: [&sides.a, &sides.b].map(|rows| start as u32 + rows.row(lane)),
                source: Source::Joint,
                error: strain.error.as_array()[lane],
                sag: strain.load.as_array()[lane] / self.of_bodies.as_array()[lane],
                is_hit: false,
            });
        }
    }
}

/// A joint that broke, with the force and the torque on its first body.
pub struct Broken {
    pub slot: u32,
    pub force: Vec2,
    pub torque: f32,
}

pub struct Report<'a> {
    joints: &'a mut Joints,
    pub substep: f32,
    /// The inverse of the load that calls for a direct solve.
    per_load: f32,
    /// What turns a rate of turning into a weight on that load.
    swing_time: f32,
    /// What is left of a strain after this slice.
    fading: f32,
    pub broken: Vec<Broken>,
    /// The fastest that any turns.
    pub turning: f32,
}

impl<'a> Report<'a> {
    pub fn new(joints: &'a mut Joints, slice: &Slice, tolerance: f32) -> Self {
        let per_load = 1.0 / (DIRECT_STRAIN * tolerance * stiffness_of(slice.base_substep));
        let fading = 1.0 - slice.length / slice.step / DIRECT_STEPS;
        Self {
            joints,
            substep: slice.substep,
            per_load,
            swing_time: SWING_WEIGHT * slice.step / JOINT_TURN,
            fading,
            broken: Vec::new(),
            turning: 0.0,
        }
    }

    /// Adds to the reactions of the joints in these `slots`, once they are [noted](Self::note).
    pub fn note_loads(&mut self, slots: &Rows, breaking: &Breaking) {
        for (lane, slot) in live_lanes(slots).map(|lane| (lane, slots[lane])) {
            self.joints.reactions[slot as usize].load = breaking.load_of(lane);
            self.broken.extend(breaking.cause_of(lane).map(|(force, torque)| Broken { slot, force, torque }));
        }
    }

    /// `load` and `turning` are those of its [`Strain`].
    #[inline]
    pub fn note(&mut self, slot: u32, reaction: Reaction, [load, turning]: [f32; 2]) {
        let Reaction { strain: old, is_in_mesh, .. } = self.joints.reactions[slot as usize];
        self.turning = if turning > self.turning { turning } else { self.turning };
        let mut strain = load * self.per_load * (1.0 + turning * self.swing_time).min(SWING_WEIGHT);
        if reaction.firmness > 0.0 {
            // It leaves the direct solve at half the load that it came at.
            strain = (2.0 * strain).max(old.min(2.0) * self.fading).min(f32::MAX);
        }
        let reaction = Reaction { substep: self.substep, strain, is_in_mesh, is_known: true, ..reaction };
        self.joints.set_reaction(slot as usize, reaction);
    }
}
