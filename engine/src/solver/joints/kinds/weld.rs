//! A weld: all is locked. The turn comes first, so that no long arm spins a small body.

use super::{Kind, X, Y};

pub const KIND: Kind =
    Kind { locked: 3, turn: 0, ..Kind::new(|frame| [frame.turn(), frame.along(X), frame.along(Y)]) };
