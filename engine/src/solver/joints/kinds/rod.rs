//! A link as a block, for the direct solve: the distance between the anchors is limited.

use super::{Frame, Freedom, Kind, X};
use crate::math::{Lanes, Vec2s};

pub const KIND: Kind = Kind { locked: 0, limited: 0, swing: Some(1), ..Kind::new(freedoms) };

fn freedoms(frame: &Frame) -> [Freedom; 3] {
    let length = frame.apart.length();
    let direction = Vec2s::select(length.simd_gt(Lanes::ZERO), frame.apart * (Lanes::ONE / length), X);
    [frame.along(direction), frame.along(direction.perp()), frame.turn()]
}
