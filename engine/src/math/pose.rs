//! Positions and rotations. Trigonometry comes from `libm`, which is the same on every target.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::{Lanes, Vec2s, Vector};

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

/// The axes along which the world wraps around.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wrap {
    /// The low corner of the world.
    pub origin: Vec2,
    /// The world's size on each axis that wraps, and zero on the others.
    pub period: Vec2,
}

impl Wrap {
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.period != Vec2::ZERO
    }

    /// The shortest of the offsets that are the same around the seams.
    #[inline(always)]
    pub fn shortest_lanes<L: Vector>(&self, offset: Vec2s<L>) -> Vec2s<L> {
        if !self.is_on() {
            return offset;
        }
        Vec2s::of_eights(
            #[inline(always)]
            |set| self.across_seams(offset.eight(set)),
        )
    }

    #[inline(always)]
    fn across_seams(&self, offset: Vec2s) -> Vec2s {
        let shortest = |offset: Lanes, period: f32| match period {
            0.0 => offset,
            _ => offset - (offset / period + 0.5).floor() * period,
        };
        Vec2s { x: shortest(offset.x, self.period.x), y: shortest(offset.y, self.period.y) }
    }

    #[inline(always)]
    pub fn shortest(&self, offset: Vec2) -> Vec2 {
        if self.is_on() { self.shortest_lanes(Vec2s::splat(offset)).lane(0) } else { offset }
    }

    /// The whole periods in each offset, to within rounding. They are exactly zero for a short one.
    #[inline(always)]
    pub fn laps(&self, offset: Vec2s) -> Vec2s {
        let laps = |offset: Lanes, period: f32| match period {
            0.0 => Lanes::ZERO,
            _ => (offset * (1.0 / period) + 0.5).floor() * period,
        };
        Vec2s { x: laps(offset.x, self.period.x), y: laps(offset.y, self.period.y) }
    }

    /// [`laps`](Self::laps), of one offset.
    #[inline]
    pub fn laps_in(&self, offset: Vec2) -> Vec2 {
        self.laps(Vec2s::splat(offset)).lane(0)
    }

    /// The shorter period, or infinity.
    pub fn narrowest(&self) -> f32 {
        Vec2::select(self.period.cmpgt(Vec2::ZERO), self.period, Vec2::INFINITY).min_element()
    }

    /// The bitmask of the points of the world that are within `reach` of a seam.
    #[inline(always)]
    pub fn near_seam(&self, points: Vec2s, reach: f32) -> u32 {
        let near = |at: Lanes, axis: usize| match self.period[axis] {
            0.0 => 0,
            period => (at.simd_lt(self.origin[axis] + reach)
                | at.simd_gt(self.origin[axis] + period - reach))
            .to_bitmask(),
        };
        near(points.x, 0) | near(points.y, 1)
    }

    /// Points brought back into the world. Those inside keep their bits.
    #[inline(always)]
    pub fn inside(&self, point: Vec2s) -> Vec2s {
        let offset = point - Vec2s::splat(self.origin + 0.5 * self.period);
        point + (self.shortest_lanes(offset) - offset)
    }

    /// The shifts that take a point to itself and to its copies in the adjoining tiles.
    pub fn images(&self) -> impl Iterator<Item = Vec2> + use<> {
        let shifts = |period: f32| [0.0, -period, period].into_iter().take(if period == 0.0 { 1 } else { 3 });
        let period = self.period;
        shifts(period.x).flat_map(move |x| shifts(period.y).map(move |y| Vec2::new(x, y)))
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
