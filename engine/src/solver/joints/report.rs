//! What joints tell after a slice: their reactions, their strain, and which of them broke.

use glam::Vec2;

use super::breaking::Breaking;
use crate::colouring::live_lanes;
use crate::joints::Reaction;
use crate::math::{LaneOps, Lanes, Lender, Rows, Scratch, Vec2s, bundle, lanes_of, set_bits};
use crate::pace::stiffness::stiffness_of;
use crate::pace::{Reading, Slice, Source};
use crate::solver::context::Context;
use crate::solver::sides::Sides;
use crate::tuning::{DIRECT_STEPS, DIRECT_STRAIN, JOINT_RELEASE, JOINT_TURN, SWING_WEIGHT};

/// How far eight joints are from holding, as a share of their size or in radians.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strain<L = Lanes> {
    pub error: L,
    /// The error that their loads explain in lanes, times the stiffness that it would be at.
    pub load: L,
    /// How fast their arms turn, in radians per unit of time.
    pub turning: L,
}

bundle!(Strain { error, load, turning });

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
    pub fn new<'a>(reaction: impl Fn(usize) -> &'a Reaction) -> Self {
        Self { most: lanes_of(|lane| reaction(lane).stiffness[1]), ..Self::default() }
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

/// What eight joints did in the last substep, as a [`Reaction`] has it.
#[derive(Default)]
pub struct Outcome {
    pub impulses: [Lanes; 7],
    pub force: Vec2s,
    pub torque: Lanes,
    pub firmness: Lanes,
    pub slip: Lanes,
}

/// What the reports of all groups share.
pub struct Terms<'a> {
    reactions: Lender<'a, Reaction, 1>,
    pub substep: f32,
    /// The inverse of the load that calls for a direct solve.
    per_load: f32,
    /// What turns a rate of turning into a weight on that load.
    swing_time: f32,
    /// What is left of a strain after this slice.
    fading: f32,
}

impl<'a> Terms<'a> {
    pub fn new(reactions: &'a mut [Reaction], slice: &Slice, tolerance: f32) -> Self {
        Self {
            reactions: Lender::new([reactions], 1),
            substep: slice.substep,
            per_load: 1.0 / (DIRECT_STRAIN * tolerance * stiffness_of(slice.base_substep)),
            swing_time: SWING_WEIGHT * slice.step / JOINT_TURN,
            fading: 1.0 - slice.length / slice.step / DIRECT_STEPS,
        }
    }
}

/// What the world must hear of, once the joints have their reactions.
#[derive(Default)]
pub struct News {
    pub broken: Vec<Broken>,
    /// The slot of each winch, and the length that it has come to.
    pub reeled: Scratch<(u32, f32)>,
    /// The fastest that any joint turns.
    pub turning: f32,
    /// The slots that are [listed](crate::joints::Joints::list) wrongly now.
    pub outdated: Vec<u32>,
}

impl News {
    pub fn and(mut self, mut other: Self) -> Self {
        self.broken.append(&mut other.broken);
        self.reeled.append(&mut other.reeled);
        self.outdated.append(&mut other.outdated);
        Self { turning: self.turning.max(other.turning), ..self }
    }
}

/// The report of one task.
pub struct Report<'a, 'b> {
    pub terms: &'b Terms<'a>,
    pub news: News,
}

impl Report<'_, '_> {
    /// Writes the reactions of the joints in these `slots`.
    #[inline(always)]
    pub fn note(
        &mut self,
        slots: &Rows,
        outcome: &Outcome,
        (strain, tuning): (&Strain, &Tuning),
        breaking: Option<&Breaking>,
    ) {
        let (Terms { reactions, substep, per_load, swing_time, fading }, news) = (self.terms, &mut self.news);
        let strains =
            strain.load * *per_load * (strain.turning * *swing_time + 1.0).lesser(Lanes::splat(SWING_WEIGHT));
        news.turning = strain.turning.greater(Lanes::splat(news.turning)).largest();
        slots.iter().for_each(|&slot| reactions.prefetch(slot as usize));
        for lane in live_lanes(slots) {
            let (slot, at) = (slots[lane], |lanes: &Lanes| lanes.as_array()[lane]);
            reactions.lend(slot as usize..slot as usize + 1, |[reaction]| {
                let (reaction, firmness, mut strain) =
                    (&mut reaction[0], at(&outcome.firmness), at(&strains));
                if firmness > 0.0 {
                    // It leaves the direct solve at half the load that it came at.
                    strain = (2.0 * strain).max(reaction.strain.min(2.0) * fading).min(f32::MAX);
                }
                let listed = reaction.lists();
                *reaction = Reaction {
                    impulses: std::array::from_fn(|index| at(&outcome.impulses[index])),
                    substep: *substep,
                    force: outcome.force.lane(lane),
                    torque: at(&outcome.torque),
                    slip: at(&outcome.slip),
                    load: breaking.map(|it| it.load_of(lane)).unwrap_or_default(),
                    stiffness: [at(&tuning.stiffness), at(&tuning.most)],
                    is_known: true,
                    strain,
                    firmness,
                    is_in_mesh: reaction.is_in_mesh,
                };
                if reaction.lists() != listed {
                    news.outdated.push(slot);
                }
            });
            if let Some((force, torque)) = breaking.and_then(|it| it.cause_of(lane)) {
                news.broken.push(Broken { slot, force, torque });
            }
        }
    }
}
