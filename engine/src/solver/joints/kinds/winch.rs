//! A winch: its motor keeps the distance between the anchors to a length, and changes that.

use super::servo::Servo;
use super::{Form, Kind, rod};
use crate::joints::Joint;
use crate::math::{LaneOps, Lanes, WIDTH, lanes_of};
use crate::pace::Slice;
use crate::solver::context::{Context, Pass};
use crate::solver::joints::{Block, Stop};
use crate::solver::sides::Both;

pub const KIND: Kind = Kind { form: Form::Winch, driven: 0, ..rod::KIND };

/// A motor slips once it gives this share of its strength, so that rounding cannot hold it just below.
const SLIPPING: f32 = 0.999;

#[derive(Clone, Debug)]
pub struct Winch {
    servo: Servo,
    /// The least and the most length.
    range: [Lanes; 2],
    /// How far below its length it is free: without end for a rope, and not at all for a ram.
    slack: Lanes,
    pub length: Lanes,
    /// How fast that changes, and since when in the slice.
    rate: Lanes,
    elapsed: f32,
}

impl Winch {
    pub fn of(joints: [&Joint; WIDTH]) -> Self {
        Self {
            servo: Servo::of(joints),
            range: [0, 1].map(|end| lanes_of(|lane| joints[lane].limits.unwrap_or([0.0, f32::MAX])[end])),
            slack: lanes_of(|lane| if joints[lane].pull_only { f32::INFINITY } else { 0.0 }),
            length: lanes_of(|lane| joints[lane].length.unwrap_or(0.0)),
            rate: Lanes::ZERO,
            elapsed: 0.0,
        }
    }

    pub fn prepare(&mut self) {
        self.elapsed = 0.0;
    }

    pub fn follow(&mut self, block: &Block, Context { slice, elapsed, .. }: &Context) {
        let ([least, most], span) = (self.range, block.freedoms[0].value);
        if *elapsed > self.elapsed {
            let wound = self.length + self.rate * (elapsed - std::mem::replace(&mut self.elapsed, *elapsed));
            let slips = block.motor_impulse.abs().simd_ge(-block.efforts[0] * (SLIPPING * slice.substep));
            self.length = slips.select(wound.within(span, span + self.slack), wound);
        }
        self.length = self.length.within(least, most);
        let speed = self.servo.speed_for(self.servo.way_from(self.length, self.range), block, slice);
        self.rate = speed.within((least - self.length) / slice.substep, (most - self.length) / slice.substep);
    }

    /// The speed that its motor may let the anchors part at.
    pub fn speed(&self, block: &Block, stop: Stop<Lanes>) -> Lanes {
        let ([_, most], _) = stop.allowed(block.freedoms[0].value - self.length, [-self.slack, Lanes::ZERO]);
        self.rate + most
    }

    pub fn run(
        &self,
        block: &mut Block,
        both: &mut Both,
        pass: Pass,
        stop: Stop<Lanes>,
        slice: &Slice,
    ) -> bool {
        let ahead = if pass == Pass::Solve { 0.5 * slice.substep } else { 0.0 };
        block.motor_speed =
            self.speed(block, stop) - block.curving.dot(block.freedoms[0].axis.direction) * ahead;
        block.alone().run(both, pass, stop, slice)
    }
}
