//! A weld: all is locked. The turn comes first, so that no long arm spins a small body.

use super::{Form, Frame, Freedom, Kind, x, y};
use crate::math::Vector;

pub const KIND: Kind = Kind { locked: 3, turn: 0, ..Kind::new(Form::Weld) };

#[inline(always)]
pub fn freedoms<L: Vector>(frame: &Frame<L>) -> [Freedom<L>; 3] {
    [frame.turn(), frame.along(x()), frame.along(y())]
}
