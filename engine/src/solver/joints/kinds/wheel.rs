//! A wheel: its hub stays on the axis. The slide has the suspension and the limits, and the turn the motor.

use super::Kind;

pub const KIND: Kind = Kind {
    locked: 1,
    limited: 1,
    ..Kind::new(|frame| [frame.sliding(frame.axis.perp()), frame.sliding(frame.axis), frame.turn()])
};
