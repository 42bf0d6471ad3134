//! A slider: the first body stays on the axis, unturned. Its slide may be limited, sprung and driven.

use super::Kind;

pub const KIND: Kind = Kind {
    turn: 0,
    ..Kind::new(|frame| [frame.turn(), frame.sliding(frame.axis.perp()), frame.sliding(frame.axis)])
};
