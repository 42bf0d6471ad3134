//! A link as a block, for the direct solve: the distance between the anchors is limited.

use super::{Form, Frame, Freedom, Kind, x};
use crate::math::{Vec2s, Vector};

pub const KIND: Kind = Kind { locked: 0, limited: 0, swing: Some(1), ..Kind::new(Form::Link) };

#[inline(always)]
pub fn freedoms<L: Vector>(frame: &Frame<L>) -> [Freedom<L>; 3] {
    let length = frame.apart.length();
    let direction = Vec2s::select(length.is_positive(), frame.apart * (L::one() / length), x());
    [frame.along(direction), frame.along(direction.perp()), frame.turn()]
}
