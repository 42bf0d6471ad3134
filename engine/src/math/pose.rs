//! Positions and rotations. Trigonometry comes from `libm`, which is the same on every target.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::{Vec2s, Vector};

/// The (cosine, sine) of an angle.
#[inline]
pub fn rotation(angle: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(angle);
    Vec2::new(cosine, sine)
}

/// [`rotation`] in lanes, to a few roundings: Taylor's series for half of each angle, and then doubled.
#[inline(always)]
pub fn rotations<L: Vector>(angles: L) -> Vec2s<L> {
    let half = wrap_angles(angles) * 0.5;
    let (square, mut sine, mut cosine) = (half * half, L::one(), L::one());
    for [of_sine, of_cosine] in
        [[156.0, 132.0], [110.0, 90.0], [72.0, 56.0], [42.0, 30.0], [20.0, 12.0], [6.0, 2.0]]
    {
        sine = L::one() - square * (1.0 / of_sine) * sine;
        cosine = L::one() - square * (1.0 / of_cosine) * cosine;
    }
    let sine = half * sine;
    Vec2s { x: L::one() - sine * sine * 2.0, y: sine * cosine * 2.0 }
}

/// [`wrap_angle`] in lanes.
#[inline(always)]
pub fn wrap_angles<L: Vector>(angles: L) -> L {
    let is_within = angles.abs().simd_le(L::splat(PI));
    if is_within.all() {
        return angles;
    }
    let turns = (angles * (1.0 / TAU) + L::splat(0.5)).round_down();
    is_within.select(angles, angles - turns * TAU)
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Lanes;

    #[test]
    fn rotations_in_lanes_agree_with_those_of_libm() {
        for angle in (-2000..2000).map(|step| step as f32 * 0.005) {
            let error = rotations(Lanes::splat(angle)).lane(0).distance(rotation(angle));
            assert!(error < 1e-6, "{error} at {angle}");
        }
    }
}
