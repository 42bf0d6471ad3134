//! A grab: a spring of limited force pulls one anchor to the other, alike in every direction.

use super::{Form, Frame, Freedom, Kind, x, y};
use crate::math::{LaneOps, Lanes, Vec2s, Vector};
use crate::solver::joints::block::{Applied, Block};
use crate::solver::sides::Both;

pub const KIND: Kind = Kind::new(Form::Grab);

/// The third passes through both centres. The spring is set for that, and so for their masses alone.
#[inline(always)]
pub fn freedoms<L: Vector>(frame: &Frame<L>) -> [Freedom<L>; 3] {
    let centers = Frame { arms: [Vec2s::zero(); 2], apart: Vec2s::zero(), ..*frame };
    [frame.along(x()), frame.along(y()), centers.along(x())]
}

/// Each anchor gets the change of speed that the spring would give a point.
pub fn pull(block: &mut Block, both: &mut Both, substep: f32) {
    block.alone().take_back(both);
    let (compliance, mut applied) = (both.inverse_mass(), Applied::default());
    for (Freedom { axis, value }, &mass) in block.basis[..2].iter().zip(&block.masses) {
        applied.add(axis, block.spring.impulse(*value, both.along(*axis), compliance) * compliance * mass);
    }
    let share = (block.efforts[1] * substep / applied.linear.length()).lesser(Lanes::ONE);
    block.alone().apply(both, &applied.scaled(share));
}
