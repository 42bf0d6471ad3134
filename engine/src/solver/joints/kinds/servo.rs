//! A servo: a motor whose speed follows the way that is left to a target.

use crate::joints::Joint;
use crate::math::{LaneOps, Lanes, Vector, WIDTH, lanes_of, wrap_angles};
use crate::pace::Slice;
use crate::solver::joints::Block;
use crate::tuning::SERVO_CLOSING;

#[derive(Clone, Debug)]
pub struct Servo {
    /// The mask of the lanes that have a target.
    aims: Lanes,
    target: Lanes,
    speed: Lanes,
}

impl Servo {
    pub fn of(joints: [&Joint; WIDTH]) -> Self {
        Self {
            aims: lanes_of(|lane| f32::from(joints[lane].target.is_some())).is_positive(),
            target: lanes_of(|lane| joints[lane].target.unwrap_or(0.0)),
            speed: lanes_of(|lane| joints[lane].motor.map_or(0.0, |it| it.speed)),
        }
    }

    pub fn aim(&self, block: &mut Block, slice: &Slice) {
        let (kind, endless) = (block.kind, Lanes::splat(f32::INFINITY));
        let limits = if kind.driven == kind.limited { block.limits } else { [-endless, endless] };
        let way = self.way_from(block.freedoms[kind.driven].value, limits);
        // A wheel that is free to go round takes the shorter way.
        let is_free = if kind.driven == kind.turn { !limits[1].is_finite() } else { Lanes::ZERO };
        block.motor_speed = self.speed_for(is_free.select(wrap_angles(way), way), block, slice);
    }

    /// To the target, or to the limit that is nearest to that.
    pub fn way_from(&self, value: Lanes, [least, most]: [Lanes; 2]) -> Lanes {
        self.target.within(least, most) - value
    }

    /// The speed from which half of the motor's strength can stop the two bodies at the end of a `way`.
    /// The lanes with no target keep their own.
    pub fn speed_for(&self, way: Lanes, block: &Block, slice: &Slice) -> Lanes {
        let braking = -block.efforts[0] * block.compliances[block.kind.driven];
        let most = (braking * way.abs()).sqrt().lesser(self.speed.abs());
        self.aims.select((way * (SERVO_CLOSING / slice.step)).within(-most, most), self.speed)
    }
}
