//! A world whose edges are joined.

use glam::Vec2;

use super::{Aabb, Lanes, Vec2s, Vector};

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

    /// The world, grown by a share of its size. It is endless along an axis that does not wrap.
    pub fn area(&self, margin: f32) -> Aabb {
        let (wraps, margin) = (self.period.cmpgt(Vec2::ZERO), margin * self.period);
        Aabb {
            min: Vec2::select(wraps, self.origin - margin, Vec2::NEG_INFINITY),
            max: Vec2::select(wraps, self.origin + self.period + margin, Vec2::INFINITY),
        }
    }

    /// An area, cut down to one period on each axis where it is wider. The part nearest to the world is left.
    pub fn one_lap_of(&self, area: Aabb) -> Aabb {
        let is_wider = self.period.cmpgt(Vec2::ZERO) & (area.max - area.min).cmpgt(self.period);
        let min = self.origin.min(area.max - self.period).max(area.min);
        Aabb {
            min: Vec2::select(is_wider, min, area.min),
            max: Vec2::select(is_wider, min + self.period, area.max),
        }
    }

    /// The shifts by whole periods that take an area to where bodies may be: the world, and half of it
    /// all round. The first is zero.
    #[inline]
    pub fn shifts_of(self, area: Aabb) -> impl Iterator<Item = Vec2> {
        let laps = move |axis: usize| {
            let (period, room) = (self.period[axis], self.area(0.5));
            if period == 0.0 {
                return 0..=0;
            }
            let laps = |from: Vec2, to: Vec2| (to[axis] - from[axis]) / period;
            // So many cover the world, however vast the area.
            let middle = laps(area.center(), self.origin + 0.5 * self.period).round().clamp(-1e9, 1e9) as i32;
            let first = (laps(area.max, room.min).ceil() as i32).max(middle - 2);
            first..=(laps(area.min, room.max).floor() as i32).min(middle + 2)
        };
        let others = self.is_on().then(|| {
            laps(0).flat_map(move |x| laps(1).map(move |y| Vec2::new(x as f32, y as f32) * self.period))
        });
        std::iter::once(Vec2::ZERO).chain(others.into_iter().flatten().filter(|&shift| shift != Vec2::ZERO))
    }

    /// The shortest of the offsets that are the same around the seams.
    #[inline(always)]
    pub fn shortest_lanes<L: Vector>(&self, offset: Vec2s<L>) -> Vec2s<L> {
        if !self.is_on() {
            return offset;
        }
        Vec2s { x: shortest_along(offset.x, self.period.x), y: shortest_along(offset.y, self.period.y) }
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
            _ => (offset * (1.0 / period) + 0.5).round_down() * period,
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
    pub fn inside<L: Vector>(&self, point: Vec2s<L>) -> Vec2s<L> {
        let offset = point - Vec2s::all(self.origin + 0.5 * self.period);
        point + (self.shortest_lanes(offset) - offset)
    }

    /// [`inside`](Self::inside), of one point. One so far off that its laps overflow stays where it is.
    pub fn point_inside(&self, point: Vec2) -> Vec2 {
        self.is_on()
            .then(|| self.inside(Vec2s::splat(point)).lane(0))
            .filter(|it| it.is_finite())
            .unwrap_or(point)
    }

    /// The shifts that take a point to itself and to its copies in the adjoining tiles.
    pub fn images(&self) -> impl Iterator<Item = Vec2> + use<> {
        let shifts = |period: f32| [0.0, -period, period].into_iter().take(if period == 0.0 { 1 } else { 3 });
        let period = self.period;
        shifts(period.x).flat_map(move |x| shifts(period.y).map(move |y| Vec2::new(x, y)))
    }
}

#[inline(always)]
fn shortest_along<L: Vector>(offset: L, period: f32) -> L {
    match period {
        0.0 => offset,
        _ => offset - (offset / L::splat(period) + L::splat(0.5)).round_down() * period,
    }
}
