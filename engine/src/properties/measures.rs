//! Where the numbers of a property may lie, and what they measure.

use crate::error::{Error, check};

/// The numbers that a [`Property`](super::Property) may hold.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Range {
    /// The least of them.
    pub least: f32,
    /// The most.
    pub most: f32,
    /// The same in words, as an error has it.
    pub text: &'static str,
}

impl Range {
    #[inline]
    pub(crate) fn check(&self, field: &'static str, value: f32) -> Result<(), Error> {
        check::that((self.least..=self.most).contains(&value), field, value, self.text)
    }
}

pub mod ranges {
    use super::Range;

    pub const FINITE: Range = range(f32::MIN, f32::MAX, "finite");
    pub const NON_NEGATIVE: Range = range(0.0, f32::MAX, "finite and not negative");
    pub const POSITIVE: Range = range(f32::MIN_POSITIVE, f32::MAX, "positive and finite");
    pub const BOUNDED: Range = range(-1e9, 1e9, "within ±1e9");
    pub const SHARE: Range = range(0.0, 1.0, "from 0 to 1");
    pub const COEFFICIENT: Range = range(0.0, 1e6, "from 0 to 1e6");

    pub const fn range(least: f32, most: f32, text: &'static str) -> Range {
        Range { least, most, text }
    }
}

/// What a quantity measures, as the power of each base quantity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dimension {
    /// Of mass.
    pub mass: i8,
    /// Of length.
    pub length: i8,
    /// Of time.
    pub time: i8,
    /// Of angle, in radians.
    pub angle: i8,
    /// Of a joint's own coordinate, which is an angle where the joint turns and a length elsewhere.
    pub coordinate: i8,
}

pub mod dimensions {
    use super::Dimension;

    pub const NUMBER: Dimension = powers(0, 0, 0);
    pub const MASS: Dimension = powers(1, 0, 0);
    pub const LENGTH: Dimension = powers(0, 1, 0);
    pub const TIME: Dimension = powers(0, 0, 1);
    pub const RATE: Dimension = powers(0, 0, -1);
    pub const SPEED: Dimension = powers(0, 1, -1);
    pub const ACCELERATION: Dimension = powers(0, 1, -2);
    pub const DENSITY: Dimension = powers(1, -2, 0);
    pub const FORCE: Dimension = powers(1, 1, -2);
    pub const TORQUE: Dimension = powers(1, 2, -2);
    pub const ANGLE: Dimension = Dimension { angle: 1, ..NUMBER };
    pub const SPIN: Dimension = Dimension { angle: 1, ..RATE };
    pub const SPIN_RATE: Dimension = Dimension { time: -2, ..SPIN };
    pub const COORDINATE: Dimension = of_joint(1, NUMBER);

    /// Of mass, length and time.
    pub const fn powers(mass: i8, length: i8, time: i8) -> Dimension {
        Dimension { mass, length, time, angle: 0, coordinate: 0 }
    }

    /// Another dimension, times a power of a joint's coordinate.
    pub const fn of_joint(coordinate: i8, other: Dimension) -> Dimension {
        Dimension { coordinate, ..other }
    }
}
