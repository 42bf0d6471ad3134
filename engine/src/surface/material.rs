//! Surfaces, and how two of them combine.

use crate::properties::{Group, properties, words};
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

words! {
    Combine {
        "geometric_mean" => GeometricMean, "average" => Average, "min" => Min, "multiply" => Multiply, "max" => Max,
    }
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

properties! {
    /// What a body's surface is like. Read the fields, and change them directly or with the builders.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    #[must_use]
    #[doc(alias = "b2SurfaceMaterial")]
    pub struct Material {
        /// Coulomb's coefficient. 0.3 by default.
        pub friction: f32 = 0.3, COEFFICIENT, NUMBER => friction;
        /// The share of the approach speed that a bounce returns. Above 1 it adds energy.
        pub restitution: f32 = 0.0, COEFFICIENT, NUMBER => restitution;
        /// The torque against rolling, over normal force times radius. A pair takes the larger.
        pub rolling_resistance: f32 = 0.0, COEFFICIENT, NUMBER => rolling_resistance;
        /// How fast the surface runs around the body, as a conveyor belt does, in length / time.
        /// Positive turns from y towards x, so that a surface that faces y carries things along x.
        #[doc(alias("tangentSpeed", "conveyor"))]
        pub surface_speed: f32 = 0.0, FINITE, SPEED => surface_speed;
        /// The force with which it pulls on what it touches, or nearly touches. A pair takes the larger.
        #[doc(alias = "adhesion")]
        pub cohesion: f32 = 0.0, NON_NEGATIVE, FORCE => cohesion;
        /// The gap within which cohesion pulls, as a share of the thinner dynamic body's radius, or of a
        /// shape's half thickness. Above 0 and at most 0.5, and 0.1 by default.
        pub cohesion_range: f32 = 0.1, range(1e-45, MAX_COHESION_RANGE, "above 0, and at most 0.5"), NUMBER
            => cohesion_range;
        /// The rule for friction, if not the default.
        pub friction_rule: Combine => friction_rule;
        /// The rule for restitution, if not the default.
        pub restitution_rule: Combine => restitution_rule;
        /// The rule for cohesion, if not the default.
        pub cohesion_rule: Combine => cohesion_rule;
    }
}

impl Group for Material {
    fn blank() -> Self {
        Self::DYNAMIC
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::DYNAMIC
    }
}

impl Material {
    /// The default for dynamic bodies: friction 0.3, and no bounce.
    pub const DYNAMIC: Self = Self::with_defaults();

    /// The default for fixed and kinematic bodies: friction 0.3, and restitution 1.
    pub const OBSTACLE: Self = Self { restitution: 1.0, ..Self::DYNAMIC };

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
