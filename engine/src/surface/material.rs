//! Surfaces, and how two of them combine.

use crate::error::{Error, check};
use crate::tuning::MAX_COHESION_RANGE;

/// How the values of two touching bodies become one.
///
/// A chosen rule wins over the default. Of two chosen rules, the later in this list wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[doc(alias = "CoefficientCombineRule")]
pub enum Combine {
    /// √(a·b). The default for friction.
    GeometricMean,
    /// (a + b) / 2.
    Average,
    /// The smaller. The default for restitution, so a ball's own bounce decides against a wall.
    Min,
    /// a·b.
    Multiply,
    /// The larger, as a bumper wants. The default for cohesion, so a wet grain sticks to a plain wall.
    Max,
}

impl Combine {
    #[inline]
    fn apply(self, a: f32, b: f32) -> f32 {
        match self {
            Self::GeometricMean => (a * b).sqrt(),
            Self::Average => 0.5 * (a + b),
            Self::Min => a.min(b),
            Self::Multiply => a * b,
            Self::Max => a.max(b),
        }
    }
}

/// What a body's surface is like. Read the fields, and change them directly or with the builders.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
#[doc(alias = "b2SurfaceMaterial")]
pub struct Material {
    /// Coulomb's coefficient. 0.3 by default.
    pub friction: f32,
    /// The share of the approach speed that a bounce returns. Above 1 it adds energy.
    pub restitution: f32,
    /// The torque against rolling, over normal force times radius. A pair takes the larger.
    pub rolling_resistance: f32,
    /// How fast the surface runs around the body, as a conveyor belt does, in length / time.
    /// Positive turns from y towards x, so that a surface that faces y carries things along x.
    #[doc(alias("tangentSpeed", "conveyor"))]
    pub surface_speed: f32,
    /// The force with which it pulls on what it touches, or nearly touches. A pair takes the larger.
    #[doc(alias = "adhesion")]
    pub cohesion: f32,
    /// The gap within which cohesion pulls, as a share of the thinner dynamic body's radius, or of a
    /// shape's half thickness. Above 0 and at most 0.5, and 0.1 by default.
    pub cohesion_range: f32,
    /// The rule for friction, if not the default.
    pub friction_rule: Option<Combine>,
    /// The rule for restitution, if not the default.
    pub restitution_rule: Option<Combine>,
    /// The rule for cohesion, if not the default.
    pub cohesion_rule: Option<Combine>,
}

impl Default for Material {
    fn default() -> Self {
        Self::DYNAMIC
    }
}

impl Material {
    /// The default for dynamic bodies: friction 0.3, and no bounce.
    pub const DYNAMIC: Self = Self {
        friction: 0.3,
        restitution: 0.0,
        rolling_resistance: 0.0,
        surface_speed: 0.0,
        cohesion: 0.0,
        cohesion_range: 0.1,
        friction_rule: None,
        restitution_rule: None,
        cohesion_rule: None,
    };

    /// The default for fixed and kinematic bodies: friction 0.3, and restitution 1.
    pub const OBSTACLE: Self = Self { restitution: 1.0, ..Self::DYNAMIC };

    /// With another [`friction`](field@Self::friction).
    pub const fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// With another [`restitution`](field@Self::restitution).
    pub const fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// With another [`rolling_resistance`](field@Self::rolling_resistance).
    pub const fn rolling_resistance(self, resistance: f32) -> Self {
        Self { rolling_resistance: resistance, ..self }
    }

    /// With another [`surface_speed`](field@Self::surface_speed).
    pub const fn surface_speed(self, speed: f32) -> Self {
        Self { surface_speed: speed, ..self }
    }

    /// With another [`cohesion`](field@Self::cohesion).
    pub const fn cohesion(self, force: f32) -> Self {
        Self { cohesion: force, ..self }
    }

    /// With another [`cohesion_range`](field@Self::cohesion_range).
    pub const fn cohesion_range(self, share: f32) -> Self {
        Self { cohesion_range: share, ..self }
    }

    /// With a [`friction_rule`](field@Self::friction_rule).
    pub const fn friction_rule(self, rule: Combine) -> Self {
        Self { friction_rule: Some(rule), ..self }
    }

    /// With a [`restitution_rule`](field@Self::restitution_rule).
    pub const fn restitution_rule(self, rule: Combine) -> Self {
        Self { restitution_rule: Some(rule), ..self }
    }

    /// With a [`cohesion_rule`](field@Self::cohesion_rule).
    pub const fn cohesion_rule(self, rule: Combine) -> Self {
        Self { cohesion_rule: Some(rule), ..self }
    }

    #[inline]
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let coefficient =
            |field, value| check::that((0.0..=1e6).contains(&value), field, value, "from 0 to 1e6");
        coefficient("friction", self.friction)?;
        coefficient("restitution", self.restitution)?;
        coefficient("rolling resistance", self.rolling_resistance)?;
        check::non_negative("cohesion", self.cohesion)?;
        let range = self.cohesion_range;
        check::that(
            range > 0.0 && range <= MAX_COHESION_RANGE,
            "cohesion range",
            range,
            "above 0, and at most 0.5",
        )?;
        check::finite("surface speed", self.surface_speed)
    }

    #[inline]
    pub(crate) fn friction_with(&self, other: &Self) -> f32 {
        let rule = self.friction_rule.max(other.friction_rule).unwrap_or(Combine::GeometricMean);
        rule.apply(self.friction, other.friction)
    }

    #[inline]
    pub(crate) fn restitution_with(&self, other: &Self) -> f32 {
        let rule = self.restitution_rule.max(other.restitution_rule).unwrap_or(Combine::Min);
        rule.apply(self.restitution, other.restitution)
    }

    #[inline]
    pub(crate) fn rolling_resistance_with(&self, other: &Self) -> f32 {
        self.rolling_resistance.max(other.rolling_resistance)
    }

    #[inline]
    pub(crate) fn surface_speed_with(&self, other: &Self) -> f32 {
        self.surface_speed + other.surface_speed
    }

    #[inline]
    pub(crate) fn cohesion_with(&self, other: &Self) -> f32 {
        let rule = self.cohesion_rule.max(other.cohesion_rule).unwrap_or(Combine::Max);
        rule.apply(self.cohesion, other.cohesion).min(f32::MAX)
    }

    /// The range of its cohesion, or zero if it has none.
    #[inline]
    pub(crate) fn reach(&self) -> f32 {
        if self.cohesion > 0.0 { self.cohesion_range } else { 0.0 }
    }

    #[inline]
    pub(crate) fn reach_with(&self, other: &Self) -> f32 {
        self.reach().max(other.reach())
    }
}
