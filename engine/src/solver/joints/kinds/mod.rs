//! What each kind of joint holds. A new kind is a file here, and a line in [`Kind::of`].

mod grab;
mod prismatic;
mod revolute;
mod rod;
mod weld;
mod wheel;

use super::block::{Applied, Block};
use crate::joints::JointKind;
use crate::math::{Lanes, Vec2s};
use crate::solver::sides::{Axis, Both};

/// A kind of joint, as three ways in which its first body can move against its second.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub freedoms: fn(&Frame) -> [Freedom; 3],
    /// How many of them, from the first, are held at zero.
    pub locked: usize,
    /// Which has the limits and the spring, which has the motor, and which is the turn.
    pub limited: usize,
    pub driven: usize,
    pub turn: usize,
    /// Which swings the line between the anchors, if the joint pulls along that.
    pub swing: Option<usize>,
    /// For a joint that holds nothing rigidly: its whole impulse, at these velocities and in this substep.
    pub pull: Option<fn(&Block, &Both, f32) -> Applied>,
}

impl Kind {
    /// Two freedoms are locked, and the third is a turn.
    const fn new(freedoms: fn(&Frame) -> [Freedom; 3]) -> Self {
        Self { freedoms, locked: 2, limited: 2, driven: 2, turn: 2, swing: None, pull: None }
    }

    pub fn of(kind: JointKind) -> &'static Self {
        match kind {
            JointKind::Spring | JointKind::Distance | JointKind::Rope => &rod::KIND,
            JointKind::Revolute => &revolute::KIND,
            JointKind::Prismatic => &prismatic::KIND,
            JointKind::Weld => &weld::KIND,
            JointKind::Wheel => &wheel::KIND,
            JointKind::Grab => &grab::KIND,
        }
    }
}

/// One way to move. The axis has the joint's second body as its side `a`, and the first as `b`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Freedom {
    pub axis: Axis,
    /// How far the first body has moved that way.
    pub value: Lanes,
}

/// How the two bodies of eight joints stand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// From each body's centre to its anchor.
    pub arms: [Vec2s; 2],
    /// From the second anchor to the first.
    pub apart: Vec2s,
    /// Of the first body against the second, from the reference angle.
    pub angle: Lanes,
    /// The joint's axis, which turns with the second body.
    pub axis: Vec2s,
}

const X: Vec2s = Vec2s::splat(glam::Vec2::X);
const Y: Vec2s = Vec2s::splat(glam::Vec2::Y);

impl Frame {
    /// Of one anchor against the other.
    #[inline(always)]
    fn along(&self, direction: Vec2s) -> Freedom {
        let [lever_b, lever_a] = self.arms.map(|arm| arm.cross(direction));
        Freedom { axis: Axis { direction, lever_a, lever_b }, value: self.apart.dot(direction) }
    }

    /// Of the first anchor against the point of the second body that it is at.
    #[inline(always)]
    fn sliding(&self, direction: Vec2s) -> Freedom {
        Self { arms: [self.arms[0], self.arms[1] + self.apart], ..*self }.along(direction)
    }

    #[inline(always)]
    fn turn(&self) -> Freedom {
        let axis = Axis { direction: Vec2s::default(), lever_a: Lanes::ONE, lever_b: Lanes::ONE };
        Freedom { axis, value: self.angle }
    }
}
