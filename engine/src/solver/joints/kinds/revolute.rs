//! A hinge: the anchors stay together, and the turn may be limited, sprung and driven.

use super::{Kind, X, Y};

pub const KIND: Kind = Kind::new(|frame| [frame.along(X), frame.along(Y), frame.turn()]);
