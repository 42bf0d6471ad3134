//! A hinge: the anchors stay together, and the turn may be limited, sprung and driven.

use super::{Form, Frame, Freedom, Kind, x, y};
use crate::math::Vector;

pub const KIND: Kind = Kind::new(Form::Revolute);

#[inline(always)]
pub fn freedoms<L: Vector>(frame: &Frame<L>) -> [Freedom<L>; 3] {
    [frame.along(x()), frame.along(y()), frame.turn()]
}
