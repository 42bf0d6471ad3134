//! One blow, outwards from a point.

use glam::Vec2;

use crate::bodies::Table;
use crate::error::{Error, check};
use crate::math::Wrap;

/// A blast, to [set off](crate::World::explode).
///
/// It strikes each dynamic body at the point nearest to its centre, so shapes start to spin. Its
/// strength falls in a straight line with the distance of that point, to nothing at its radius.
/// A negative strength pulls inwards.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Explosion {
    center: Vec2,
    radius: f32,
    strength: Strength,
    layers: Option<u32>,
    is_sheltered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Strength {
    Impulse(f32),
    Speed(f32),
}

impl Explosion {
    /// A blast of this impulse at its centre, in mass · length / time. Light bodies fly faster.
    pub fn impulse(center: impl Into<Vec2>, radius: f32, impulse: f32) -> Self {
        Self {
            center: center.into(),
            radius,
            strength: Strength::Impulse(impulse),
            layers: None,
            is_sheltered: false,
        }
    }

    /// A blast that adds this speed at its centre, whatever a body's mass.
    pub fn speed(center: impl Into<Vec2>, radius: f32, speed: f32) -> Self {
        Self {
            center: center.into(),
            radius,
            strength: Strength::Speed(speed),
            layers: None,
            is_sheltered: false,
        }
    }

    /// Limits it to the bodies on any of these [layers](crate::Filter::layers).
    pub fn on_layers(self, layers: u32) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// Whether fixed and kinematic bodies shelter what is behind them, if it would collide with them. By default they do not.
    pub fn sheltered(self, is_sheltered: bool) -> Self {
        Self { is_sheltered, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check::vector("explosion centre", self.center)?;
        check::positive("explosion radius", self.radius)?;
        match self.strength {
            Strength::Impulse(impulse) => check::finite("explosion impulse", impulse),
            Strength::Speed(speed) => check::finite("explosion speed", speed),
        }
    }

    /// The velocity and the spin that a body is left with, if the blast reaches it. `is_blocked` tells whether a wall
    /// lies on a ray, given its start, its direction and its length.
    pub(crate) fn strike(
        &self,
        bodies: &Table,
        row: usize,
        wrap: Wrap,
        is_blocked: impl Fn(Vec2, Vec2, f32) -> bool,
    ) -> Option<(Vec2, f32)> {
        let offset = wrap.shortest(bodies.position(row) - self.center);
        let spared = self.layers.is_some_and(|layers| bodies.filter[row].layers & layers == 0);
        if spared || offset.length() >= self.radius + bodies.radius[row] {
            return None;
        }
        let pose = bodies.pose_from(row, self.center + wrap.laps_in(bodies.position(row) - self.center));
        let parts = (0..bodies.part_count(row)).map(|part| bodies.part(row, part, pose).nearest(Vec2::ZERO));
        let (distance, direction) = match parts.min_by(|a, b| a.distance.total_cmp(&b.distance)) {
            Some(nearest) if nearest.distance > 0.0 => (nearest.distance, -nearest.normal),
            Some(_) => (0.0, offset.normalize_or_zero()),
            None => (offset.length(), offset.normalize_or_zero()),
        };
        let share = Some(1.0 - distance / self.radius).filter(|&share| share > 0.0)?;
        // The ray is a little short at both ends, as a blast may go off on a wall, and a body may lie on one.
        let margin = (1e-4 * self.radius).max(8.0 * f32::EPSILON * self.center.abs().max_element());
        let length = distance - margin - margin;
        if self.is_sheltered
            && length > 0.0
            && is_blocked(self.center + direction * margin, direction, length)
        {
            return None;
        }
        let impulse = match self.strength {
            Strength::Impulse(impulse) => share * impulse,
            Strength::Speed(speed) => share * speed / bodies.inverse_mass[row],
        };
        let lever = if bodies.is_shaped(row) { direction.perp_dot(offset) } else { 0.0 };
        Some((
            bodies.velocity(row) + direction * (impulse * bodies.inverse_mass[row]),
            bodies.spin[row] + lever * impulse * bodies.inverse_inertia[row],
        ))
    }
}
