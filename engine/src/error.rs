//! What can go wrong, and the checks that find it.

use glam::Vec2;

/// A refused call. A call that is refused changes nothing.
///
/// Match on the variants. The texts in them are for people, and a later version may reword them.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is outside its range.
    #[error("{field} must be {expected}, but is {value}")]
    #[non_exhaustive]
    InvalidValue {
        /// The quantity, as the API names it.
        field: &'static str,
        /// The number that was refused.
        value: f32,
        /// The range that it must lie in.
        expected: &'static str,
    },
    /// An outline cannot be made into a solid.
    #[error("invalid shape: {0}")]
    InvalidShape(ShapeFault),
    /// The handle names something that was removed, or that never was in this world.
    #[error("stale handle: that {0} is not in this world")]
    StaleHandle(&'static str),
    /// The call makes no sense for this kind of body or joint.
    #[error("{0}")]
    Unsupported(&'static str),
    /// A property is given to, or asked of, a kind of thing that does not have it.
    #[error("`{0}` does not apply to this kind")]
    Inapplicable(&'static str),
    /// No [property](crate::Properties) has this path.
    #[error("there is no property `{0}`")]
    UnknownProperty(String),
    /// A [property](crate::Properties) was given a value of another type.
    #[error("{field} must be {expected}")]
    #[non_exhaustive]
    WrongType {
        /// The property.
        field: &'static str,
        /// What it takes.
        expected: &'static str,
    },
    /// A stated limit of size was passed.
    #[error("too many {what}: {requested}, where the limit is {limit}")]
    #[non_exhaustive]
    LimitExceeded {
        /// What was counted.
        what: &'static str,
        /// How many were asked for.
        requested: usize,
        /// How many are allowed.
        limit: usize,
    },
}

// Derived, this would make the fault a source too, and reports would print it twice.
impl From<ShapeFault> for Error {
    fn from(fault: ShapeFault) -> Self {
        Self::InvalidShape(fault)
    }
}

/// Why an outline is not a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeFault {
    /// Too few points are left once repeats are dropped.
    #[error("too few distinct points")]
    TooFewPoints,
    /// The outline encloses nothing, or a dynamic body was given only segments.
    #[error("it has no area")]
    NoArea,
    /// Two edges of the outline cross or touch.
    #[error("the outline crosses itself")]
    SelfCrossing,
    /// A compound has no pieces.
    #[error("a compound needs at least one solid piece")]
    Empty,
}

/// Range checks that name the field when they fail.
pub(crate) mod check {
    use super::{Error, Vec2};
    use crate::tuning::{MAX_SIZE, MIN_SIZE};

    #[inline]
    pub fn that(holds: bool, field: &'static str, value: f32, expected: &'static str) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(Error::InvalidValue { field, value, expected }) }
    }

    #[inline]
    pub fn finite(field: &'static str, value: f32) -> Result<(), Error> {
        that(value.is_finite(), field, value, "finite")
    }

    #[inline]
    pub fn vector(field: &'static str, value: Vec2) -> Result<(), Error> {
        finite(field, value.x)?;
        finite(field, value.y)
    }

    /// Returns the unit vector.
    #[inline]
    pub fn direction(field: &'static str, value: Vec2) -> Result<Vec2, Error> {
        vector(field, value)?;
        that(value != Vec2::ZERO, field, 0.0, "longer than zero")?;
        Ok(value.as_dvec2().normalize().as_vec2())
    }

    #[inline]
    pub fn positive(field: &'static str, value: f32) -> Result<(), Error> {
        that(value.is_normal() && value > 0.0, field, value, "positive and finite")
    }

    #[inline]
    pub fn non_negative(field: &'static str, value: f32) -> Result<(), Error> {
        that(value.is_finite() && value >= 0.0, field, value, "finite and not negative")
    }

    pub fn time_step(dt: f32) -> Result<(), Error> {
        that(dt == 0.0 || (1e-12..=1e12).contains(&dt), "dt", dt, "zero, or between 1e-12 and 1e12")
    }

    /// For coefficients, whose products must stay finite.
    pub fn moderate(field: &'static str, value: f32) -> Result<(), Error> {
        that(value.abs() <= 1e24, field, value, "between -1e24 and 1e24")
    }

    /// For limits and thresholds, where infinity means "none".
    #[inline]
    pub fn limit(field: &'static str, value: f32) -> Result<(), Error> {
        that(value >= 0.0, field, value, "zero or more")
    }

    #[inline]
    pub fn size(field: &'static str, value: f32) -> Result<(), Error> {
        that((MIN_SIZE..=MAX_SIZE).contains(&value), field, value, "between 1e-7 and 1e9")
    }

    #[inline]
    pub fn count(what: &'static str, requested: usize, limit: usize) -> Result<(), Error> {
        if requested <= limit { Ok(()) } else { Err(Error::LimitExceeded { what, requested, limit }) }
    }
}
