//! A pulley: one row limits the sum of two strands, each from a point of the world to an anchor.
//!
//! All other rows push their two bodies in opposite directions. This one is such a row along the first strand, and a
//! *skew* that turns its pull on the second body into one along the second strand.

use super::{Form, Freedom, Kind};
use crate::joints::Joint;
use crate::math::{LaneOps, Lanes, Vec2s, WIDTH, Wrap, lanes_of};
use crate::pace::Slice;
use crate::solver::context::Pass;
use crate::solver::joints::{Applied, Block, Stop};
use crate::solver::sides::{Axis, Both};

pub const KIND: Kind = Kind { locked: 0, limited: 0, ..Kind::new(Form::Pulley) };

/// Each pair is for the first body and the second.
#[derive(Clone, Debug, Default)]
pub struct Pulley {
    points: [Vec2s; 2],
    ratio: Lanes,
    /// From those points to the centres at the start of the slice, and to the anchors now.
    offsets: [Vec2s; 2],
    strands: [Vec2s; 2],
    pub skew: Vec2s,
    /// The skew of what the block has applied.
    pub given: Vec2s,
}

impl Pulley {
    pub fn of(joints: [&Joint; WIDTH]) -> Self {
        Self {
            points: [
                Vec2s::of(|lane| joints[lane].first_pulley),
                Vec2s::of(|lane| joints[lane].second_pulley),
            ],
            ratio: lanes_of(|lane| joints[lane].ratio),
            ..Self::default()
        }
    }

    pub fn prepare(&mut self, block: &mut Block, centers: [Vec2s; 2], wrap: Wrap) {
        self.offsets = [0, 1].map(|side| wrap.shortest_lanes(centers[side] - self.points[side]));
        self.follow(block, &Both::default());
        block.applied = Applied::along(&block.freedoms[0].axis, block.limit_impulse);
        self.given = self.skew * block.limit_impulse;
    }

    pub fn follow(&mut self, block: &mut Block, shifts: &Both) {
        let (arms, moves) = (block.arms, [shifts.b.linear, shifts.a.linear]);
        self.strands = [0, 1].map(|side| self.offsets[side] + moves[side] + arms[side]);
        let [first, second] = self.strands.map(|strand| strand * strand.length().inverse_or_zero());
        let second = second * self.ratio;
        let axis = Axis { direction: first, lever_a: -arms[1].cross(second), lever_b: arms[0].cross(first) };
        let row = Freedom { axis, value: self.strands[0].dot(first) + self.strands[1].dot(second) };
        let [of_a, of_b] = block.inverse_masses;
        let linear = of_b * first.length_squared() + of_a * second.length_squared();
        let compliance = block.sides.inertias.compliance(linear, axis, axis);
        (block.freedoms[0], block.compliances[0], block.masses[0]) =
            (row, compliance, compliance.inverse_or_zero());
        self.skew = first + second;
    }

    /// The acceleration of the rope that is due to turning alone, along the row.
    pub fn curving(&self, block: &Block, both: &Both) -> Vec2s {
        let [first, second] = [(0, both.b), (1, both.a)].map(|(side, body)| {
            let (strand, arm) = (self.strands[side], block.arms[side]);
            let per_length = strand.length().inverse_or_zero();
            let across = strand.cross(body.linear + arm.perp() * body.angular) * per_length;
            (across * across - strand.dot(arm) * body.angular * body.angular) * per_length
        });
        block.freedoms[0].axis.direction * (first + second * self.ratio)
    }

    pub fn run(
        &mut self,
        block: &mut Block,
        both: &mut Both,
        pass: Pass,
        stop: Stop<Lanes>,
        slice: &Slice,
    ) -> bool {
        let Freedom { axis, value } = block.freedoms[0];
        let mut ahead = Lanes::ZERO;
        if pass == Pass::Solve {
            block.alone().take_back(both);
            both.a.linear -= std::mem::take(&mut self.given) * both.a.inverse;
            (block.limit_impulse, ahead) =
                (Lanes::ZERO, block.curving.dot(axis.direction) * (0.5 * slice.substep));
        }
        let is_remembered = matches!(pass, Pass::Solve | Pass::Relax);
        let old = if is_remembered { block.limit_impulse } else { Lanes::ZERO };
        let speed = both.along(axis) + both.a.linear.dot(self.skew) + ahead - block.compliances[0] * old;
        let mut change = stop.correction(value, block.limits, speed) * block.masses[0] - old;
        if is_remembered {
            block.applied.add(&axis, change);
            (block.limit_impulse, self.given) = (old + change, self.given + self.skew * change);
        } else {
            change *= block.absorbable(&Applied::along(&axis, change), slice);
        }
        block.sides.inertias.push_along(both, axis, change);
        both.a.linear += self.skew * (change * both.a.inverse);
        !is_remembered && (change.abs() * block.compliances[0]).simd_gt(slice.negligible_speed).any()
    }
}
