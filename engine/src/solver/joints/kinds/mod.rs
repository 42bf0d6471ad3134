//! What each kind of joint holds. A new kind is a file here, and a line in each of the lists below.
//! One that takes more than three freedoms of a frame also has a [rig].

mod gear;
mod grab;
mod planar;
mod prismatic;
mod pulley;
mod revolute;
mod rig;
mod rod;
mod servo;
mod weld;
mod wheel;
mod winch;

pub use rig::Rig;

use crate::joints::{Joint, JointKind};
use crate::math::{Lanes, Vec2s, Vector, bundle};
use crate::solver::sides::Axis;

/// How the solver holds a joint. Those of one form share blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// A spring, a rope or a distance joint.
    Link,
    Revolute,
    Prismatic,
    Weld,
    Wheel,
    Grab,
    Gear,
    Rack,
    Pulley,
    Winch,
    /// A friction joint, or a weld whose anchors part and which bends.
    Planar,
    /// A weld whose anchors part, but which does not bend.
    Unturning,
}

impl Form {
    #[inline]
    pub fn of(joint: &Joint) -> Self {
        match joint.kind {
            JointKind::Spring | JointKind::Distance | JointKind::Rope => Self::Link,
            JointKind::Revolute => Self::Revolute,
            JointKind::Prismatic => Self::Prismatic,
            JointKind::Weld => match (joint.stiffness, joint.angular_stiffness) {
                (None, None) => Self::Weld,
                (None, Some(_)) => Self::Revolute,
                (Some(_), None) => Self::Unturning,
                (Some(_), Some(_)) => Self::Planar,
            },
            JointKind::Wheel => Self::Wheel,
            JointKind::Grab => Self::Grab,
            JointKind::Gear => Self::Gear,
            JointKind::Rack => Self::Rack,
            JointKind::Pulley => Self::Pulley,
            JointKind::Winch => Self::Winch,
            JointKind::Friction => Self::Planar,
        }
    }

    pub fn kind(self) -> &'static Kind {
        match self {
            Self::Link => &rod::KIND,
            Self::Revolute => &revolute::KIND,
            Self::Prismatic => &prismatic::KIND,
            Self::Weld => &weld::KIND,
            Self::Wheel => &wheel::KIND,
            Self::Grab => &grab::KIND,
            Self::Gear => &gear::GEAR,
            Self::Rack => &gear::RACK,
            Self::Pulley => &pulley::KIND,
            Self::Winch => &winch::KIND,
            Self::Planar => &planar::KIND,
            Self::Unturning => &planar::UNTURNING,
        }
    }
}

/// A form of joint, as three ways in which its first body can move against its second.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub form: Form,
    /// How many of them, from the first, are held at zero.
    pub locked: usize,
    /// Which has the limits and the spring, which has the motor, and which is the turn.
    pub limited: usize,
    pub driven: usize,
    pub turn: usize,
    /// Which swings the line between the anchors, if the joint pulls along that.
    pub swing: Option<usize>,
}

impl Kind {
    /// Two freedoms are locked, and the third is a turn.
    const fn new(form: Form) -> Self {
        Self { form, locked: 2, limited: 2, driven: 2, turn: 2, swing: None }
    }

    /// A pointer to a function could not run in every register.
    #[inline(always)]
    pub fn freedoms<L: Vector>(&self, frame: &Frame<L>) -> [Freedom<L>; 3] {
        match self.form {
            Form::Grab => grab::freedoms(frame),
            Form::Prismatic => prismatic::freedoms(frame),
            Form::Revolute => revolute::freedoms(frame),
            Form::Link | Form::Winch | Form::Gear | Form::Pulley => rod::freedoms(frame),
            Form::Weld => weld::freedoms(frame),
            Form::Wheel | Form::Rack => wheel::freedoms(frame),
            Form::Planar | Form::Unturning => planar::freedoms(frame),
        }
    }
}

/// One way to move. The axis has the joint's second body as its side `a`, and the first as `b`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Freedom<L = Lanes> {
    pub axis: Axis<L>,
    /// How far the first body has moved that way.
    pub value: L,
}

/// How the two bodies of eight joints stand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame<L = Lanes> {
    /// From each body's centre to its anchor.
    pub arms: [Vec2s<L>; 2],
    /// From the second anchor to the first.
    pub apart: Vec2s<L>,
    /// Of the first body against the second, from the reference angle.
    pub angle: L,
    /// The joint's axis, which turns with the second body.
    pub axis: Vec2s<L>,
}

bundle!(Freedom { axis, value });
bundle!(Frame { arms, apart, angle, axis });

#[inline(always)]
fn x<L: Vector>() -> Vec2s<L> {
    Vec2s { x: L::one(), y: L::zero() }
}

#[inline(always)]
fn y<L: Vector>() -> Vec2s<L> {
    Vec2s { x: L::zero(), y: L::one() }
}

impl<L: Vector> Frame<L> {
    /// Of one anchor against the other.
    #[inline(always)]
    fn along(&self, direction: Vec2s<L>) -> Freedom<L> {
        let (lever_b, lever_a) = (self.arms[0].cross(direction), self.arms[1].cross(direction));
        Freedom { axis: Axis { direction, lever_a, lever_b }, value: self.apart.dot(direction) }
    }

    /// Of the first anchor against the point of the second body that it is at.
    #[inline(always)]
    fn sliding(&self, direction: Vec2s<L>) -> Freedom<L> {
        Self { arms: [self.arms[0], self.arms[1] + self.apart], ..*self }.along(direction)
    }

    #[inline(always)]
    fn turn(&self) -> Freedom<L> {
        Freedom {
            axis: Axis { direction: Vec2s::zero(), lever_a: L::one(), lever_b: L::one() },
            value: self.angle,
        }
    }
}
