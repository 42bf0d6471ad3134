//! What moves a joint along its free coordinate: a spring, or a motor.

use self::Stiffness::{Constant, Frequency};
use crate::properties::{Group, declare, properties};

/// How hard a spring pulls.
///
/// A step takes the substeps that its springs need. One that would need more than
/// [`max_substeps`](crate::Settings::max_substeps) is softened to that, and the step reports a shortfall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Stiffness {
    /// Hooke's law.
    Constant {
        /// Force / length, or torque / radian.
        stiffness: f32,
        /// Force / speed, or torque / angular velocity.
        damping: f32,
    },
    /// Whatever makes the two bodies alone swing at a frequency.
    Frequency {
        /// In cycles / time.
        frequency: f32,
        /// 0 swings for ever, and 1 just fails to overshoot.
        damping_ratio: f32,
    },
}

impl Stiffness {
    /// See [`Constant`](Self::Constant).
    pub const fn constant(stiffness: f32, damping: f32) -> Self {
        Self::Constant { stiffness, damping }
    }

    /// See [`Frequency`](Self::Frequency).
    pub const fn frequency(frequency: f32, damping_ratio: f32) -> Self {
        Self::Frequency { frequency, damping_ratio }
    }

    /// Stiffness and damping, and whether they are for each unit of mass.
    pub(crate) fn coefficients(self) -> (f32, f32, bool) {
        match self {
            Self::Constant { stiffness, damping } => (stiffness, damping, false),
            Self::Frequency { frequency, damping_ratio } => {
                let rate = std::f32::consts::TAU * frequency.min(1e15);
                (rate * rate, 2.0 * rate * damping_ratio.min(1e15), true)
            }
        }
    }
}

declare! {
    impl Stiffness {
        /// Force / length, or torque / radian.
        Constant { stiffness, .. } => stiffness: f32, NON_NEGATIVE, of_joint(-2, TORQUE);
        /// Force / speed, or torque / angular velocity.
        Constant { damping, .. } => damping: f32, NON_NEGATIVE, of_joint(-2, powers(1, 2, -1));
        /// At which the two bodies alone would swing, in cycles / time.
        Frequency { frequency, .. } => frequency: f32, NON_NEGATIVE, RATE;
        /// 0 swings for ever, and 1 just fails to overshoot.
        Frequency { damping_ratio, .. } => damping_ratio: f32, NON_NEGATIVE, NUMBER;
    }
    hooks {
        fn prepare(&mut self, name: &str) {
            match (name, *self) {
                ("stiffness" | "damping", Frequency { .. }) => *self = Self::constant(0.0, 0.0),
                ("frequency" | "damping_ratio", Constant { .. }) => *self = Self::frequency(0.0, 0.0),
                _ => {}
            }
        }
    }
}

impl Group for Stiffness {
    fn blank() -> Self {
        Self::frequency(0.0, 0.0)
    }
}

properties! {
    /// Drives a joint at a speed.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Motor {
        /// In radians / time where the joint turns, and otherwise in length / time.
        pub speed: f32 = 0.0, FINITE, of_joint(1, RATE);
        /// The most torque where the joint turns, and otherwise the most force.
        pub strength: f32 = 0.0, NON_NEGATIVE, of_joint(-1, TORQUE);
    }
}

impl Group for Motor {
    fn blank() -> Self {
        Self::with_defaults()
    }
}

impl Motor {
    /// Drives at `speed`, with at most this `strength`.
    pub const fn new(speed: f32, strength: f32) -> Self {
        Self { speed, strength }
    }
}
