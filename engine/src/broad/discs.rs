//! The broad phase's one test: can these bounding discs meet within the step?

use std::ops::Range;

use glam::Vec2;

use crate::bodies::Table;
use crate::math::{LaneOps, Lanes, Lookup, Records, Simd, Vec2s, WIDTH, load};
use crate::tuning::SKIN;

/// How much larger discs are taken to be, so that two touch when their gap is `reach` of the smaller radius.
#[inline]
pub fn swell(reach: f32) -> f32 {
    1.0 + 0.5 * reach
}

/// A moving disc in each lane: eight different ones, or one in all.
#[derive(Clone, Copy)]
pub struct Probe<L = Lanes> {
    position: Vec2s<L>,
    velocity: Vec2s<L>,
    radius: L,
}

impl Probe {
    #[inline(always)]
    pub fn new(position: Vec2, velocity: Vec2, radius: f32) -> Self {
        Self {
            position: Vec2s::splat(position),
            velocity: Vec2s::splat(velocity),
            radius: Lanes::splat(radius),
        }
    }

    /// The bitmask of the lanes whose skins touch this disc's at some time up to `dt`.
    #[inline(always)]
    pub fn meets(&self, other: &Self, dt: f32) -> u32 {
        let (offset, velocity) = (other.position - self.position, other.velocity - self.velocity);
        let closest =
            (-offset.dot(velocity) / velocity.length_squared()).within(Lanes::ZERO, Lanes::splat(dt));
        let reach = (self.radius + other.radius) * (1.0 + SKIN);
        (offset + velocity * closest).length_squared().simd_lt(reach * reach).to_bitmask()
    }

    #[inline(always)]
    pub fn to<L: Simd>(self) -> Probe<L> {
        Probe { position: self.position.to(), velocity: self.velocity.to(), radius: self.radius.into() }
    }
}

impl<L: Simd> Probe<L> {
    /// The centre and, as the angular part, the radius of a disc that holds its skin for `dt`.
    #[inline(always)]
    pub fn around_path(&self, dt: f32) -> Records<L> {
        let half = self.velocity * (0.5 * dt);
        Records {
            linear: self.position + half,
            angular: self.radius * (1.0 + SKIN) + half.length(),
            inverse: L::zero(),
        }
    }

    /// The lanes of [`meets`](Probe::meets), and a few more, in half the time. It leaves out the
    /// square of the travel, which is small for bodies that suit a grid.
    #[inline(always)]
    pub fn may_meet(&self, other: &Self, dt: f32) -> u32 {
        let (offset, velocity) = (other.position - self.position, other.velocity - self.velocity);
        let reach = (self.radius + other.radius) * L::splat(1.0 + SKIN);
        let nearing = offset.dot(velocity).lesser(L::zero()) * L::splat(2.0 * dt);
        (reach * reach - offset.length_squared()).simd_gt(nearing).to_bitmask()
    }
}

/// The columns of the discs in the grid. They have one length, so one check covers them all.
#[derive(Clone, Copy)]
pub struct Discs<'a> {
    x: &'a [f32],
    y: &'a [f32],
    velocity_x: &'a [f32],
    velocity_y: &'a [f32],
    /// NaN for loose bodies, which then meet nothing.
    pub radius: &'a [f32],
}

impl<'a> Discs<'a> {
    #[inline(always)]
    pub fn new(bodies: &'a Table, radius: &'a [f32]) -> Self {
        let len = radius.len();
        Self {
            x: &bodies.x[..len],
            y: &bodies.y[..len],
            velocity_x: &bodies.velocity_x[..len],
            velocity_y: &bodies.velocity_y[..len],
            radius,
        }
    }

    #[inline(always)]
    pub fn probe<L: Simd>(&self, row: usize) -> Probe<L> {
        Probe {
            position: Vec2s { x: L::splat(self.x[row]), y: L::splat(self.y[row]) },
            velocity: Vec2s { x: L::splat(self.velocity_x[row]), y: L::splat(self.velocity_y[row]) },
            radius: L::splat(self.radius[row]),
        }
    }

    #[inline(always)]
    pub fn pick<L: Simd>(&self, rows: &Lookup) -> Probe<L> {
        let [x, y, velocity_x, velocity_y, radius] =
            rows.read([self.x, self.y, self.velocity_x, self.velocity_y, self.radius]);
        let lanes = |values| L::from(Lanes::from_array(values));
        Probe {
            position: Vec2s { x: lanes(x), y: lanes(y) },
            velocity: Vec2s { x: lanes(velocity_x), y: lanes(velocity_y) },
            radius: lanes(radius),
        }
    }

    #[inline(always)]
    pub fn lanes(&self, start: usize) -> Probe {
        Probe {
            position: Vec2s::load(self.x, self.y, start),
            velocity: Vec2s::load(self.velocity_x, self.velocity_y, start),
            radius: load(self.radius, start),
        }
    }

    /// The bitmask of those among the first eight of `rows` that `probe` meets.
    #[inline(always)]
    pub fn meeting(&self, probe: &Probe, rows: &Range<usize>, dt: f32) -> u32 {
        probe.meets(&self.lanes(rows.start), dt) & ((1 << rows.len().min(WIDTH)) - 1)
    }
}
