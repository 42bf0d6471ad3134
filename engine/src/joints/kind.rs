//! The kinds of joint.

use glam::Vec2;

use self::JointKind::*;
use super::Anchor;
use crate::properties::words;

/// What a joint holds. Each is described at the constructor of [`Joint`](super::Joint) that has its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// Two anchors near a length.
    Spring,
    /// Two anchors at a length.
    Distance,
    /// Two anchors within a length.
    Rope,
    /// A point in common.
    Revolute,
    /// The first body on an axis, unturned.
    Prismatic,
    /// The two bodies as one.
    Weld,
    /// A hub on an axis.
    Wheel,
    /// A point near a target.
    Grab,
    /// The turn of one wheel to that of another.
    Gear,
    /// The turn of a wheel to its travel along an axis.
    Rack,
    /// Two bodies on one rope, which runs over two points of the world.
    Pulley,
    /// Two anchors within a length that a motor changes.
    Winch,
    /// The bodies' velocities together, with a limited force and torque.
    Friction,
}

words! {
    JointKind {
        "spring" => Spring, "distance" => Distance, "rope" => Rope, "revolute" => Revolute,
        "prismatic" => Prismatic, "weld" => Weld, "wheel" => Wheel, "grab" => Grab, "gear" => Gear,
        "rack" => Rack, "pulley" => Pulley, "winch" => Winch, "friction" => Friction,
    }
}

impl JointKind {
    /// Whether it acts only along the line between its anchors.
    pub const fn is_link(self) -> bool {
        matches!(self, Spring | Distance | Rope | Winch)
    }

    /// Whether it has an [axis](field@super::Joint::axis).
    pub const fn has_axis(self) -> bool {
        matches!(self, Prismatic | Wheel | Rack)
    }

    /// Whether its coordinate is an angle: that of its motor, and of its [speed](crate::JointRef::speed).
    pub const fn turns(self) -> bool {
        matches!(self, Revolute | Weld | Wheel | Gear | Friction)
    }

    /// The anchors of a joint that is placed by one point of the world, or by none. `None` if that does not say
    /// enough: a link between two bodies has two ends, and only a link or a gear goes without a place.
    pub fn anchors_at(self, point: Option<Vec2>, is_pinned: bool) -> Option<[Anchor; 2]> {
        let origin = Anchor::Local(Vec2::ZERO);
        match point.map(Anchor::World) {
            Some(point) if self.has_length() => is_pinned.then_some([origin, point]),
            Some(point) => Some([point; 2]),
            None => ((self.has_length() || self == Gear) && !is_pinned).then_some([origin; 2]),
        }
    }

    /// Whether it has a [length](field@super::Joint::length).
    pub(crate) const fn has_length(self) -> bool {
        self.is_link() || matches!(self, Pulley)
    }

    /// Whether it has a [reference angle](super::Joint::reference_angle).
    pub(crate) const fn has_angle(self) -> bool {
        matches!(self, Revolute | Prismatic | Weld | Wheel | Friction)
    }
}
