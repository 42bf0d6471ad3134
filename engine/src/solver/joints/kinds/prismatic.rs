//! A slider: the first body stays on the axis, unturned. Its slide may be limited, sprung and driven.

use super::{Form, Frame, Freedom, Kind};
use crate::math::Vector;

pub const KIND: Kind = Kind { turn: 0, ..Kind::new(Form::Prismatic) };

#[inline(always)]
pub fn freedoms<L: Vector>(frame: &Frame<L>) -> [Freedom<L>; 3] {
    [frame.turn(), frame.sliding(frame.axis.perp()), frame.sliding(frame.axis)]
}
