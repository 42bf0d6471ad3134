//! Positions and rotations. Trigonometry comes from `libm`, which is the same on every target.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::{Lanes, Vec2s};

/// The (cosine, sine) of an angle.
#[inline]
pub fn rotation(angle: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(angle);
    Vec2::new(cosine, sine)
}

/// [`rotation`] in lanes, to a few roundings: Taylor's series for half of each angle, and then doubled.
#[inline(always)]
pub fn rotations(angles: Lanes) -> Vec2s {
    let half = wrap_angles(angles) * 0.5;
    let square = half * half;
    let series = |divisors: [f32; 6]| {
        divisors.into_iter().fold(Lanes::ONE, |rest, divisor| Lanes::ONE - square * (1.0 / divisor) * rest)
    };
    let sine = half * series([156.0, 110.0, 72.0, 42.0, 20.0, 6.0]);
    let cosine = series([132.0, 90.0, 56.0, 30.0, 12.0, 2.0]);
    Vec2s { x: Lanes::ONE - sine * sine * 2.0, y: sine * cosine * 2.0 }
}

/// [`wrap_angle`] in lanes.
#[inline(always)]
pub fn wrap_angles(angles: Lanes) -> Lanes {
    if angles.abs().simd_le(PI).all() { angles } else { angles - (angles * (1.0 / TAU) + 0.5).floor() * TAU }
}

/// Undoes a rotation given as (cosine, sine).
#[inline]
pub fn unrotate(rotation: Vec2, vector: Vec2) -> Vec2 {
    Vec2::new(rotation.dot(vector), rotation.perp_dot(vector))
}

/// The same direction, between -π and π.
#[inline]
pub fn wrap_angle(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { libm::remainderf(angle, TAU) }
}

/// A rotation followed by a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec2,
    pub rotation: Vec2,
}

impl Pose {
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, rotation: Vec2::X };

    #[inline]
    pub fn new(position: Vec2, angle: f32) -> Self {
        Self { position, rotation: rotation(angle) }
    }

    #[inline]
    pub fn to_world(self, point: Vec2) -> Vec2 {
        self.position + self.rotation.rotate(point)
    }

    #[inline]
    pub fn to_local(self, point: Vec2) -> Vec2 {
        unrotate(self.rotation, point - self.position)
    }

    /// The pose that undoes this one.
    #[inline]
    pub fn inverse(self) -> Self {
        Self { position: self.to_local(Vec2::ZERO), rotation: Vec2::new(self.rotation.x, -self.rotation.y) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotations_in_lanes_agree_with_those_of_libm() {
        for angle in (-2000..2000).map(|step| step as f32 * 0.005) {
            let error = rotations(Lanes::splat(angle)).lane(0).distance(rotation(angle));
            assert!(error < 1e-6, "{error} at {angle}");
        }
    }
}
