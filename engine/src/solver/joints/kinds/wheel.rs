//! A wheel: its hub stays on the axis. The slide has the suspension and the limits, and the turn the motor.

use super::{Form, Frame, Freedom, Kind};
use crate::math::Vector;

pub const KIND: Kind = Kind { locked: 1, limited: 1, ..Kind::new(Form::Wheel) };

#[inline(always)]
pub fn freedoms<L: Vector>(frame: &Frame<L>) -> [Freedom<L>; 3] {
    [frame.sliding(frame.axis.perp()), frame.sliding(frame.axis), frame.turn()]
}
