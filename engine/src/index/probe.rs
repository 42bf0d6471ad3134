//! The rough test of a search: a box, which may travel along a line.

use std::cell::Cell;
use std::ops::Range;

use glam::Vec2;

use crate::math::{Aabb, Vec2s, WIDTH, load, set_bits};

/// Stands for an endless distance, and leaves room for sums.
const FAR: f32 = 1e36;

/// Covers rounding, in the largest coordinate concerned. With it no rough test refuses what the
/// exact test would accept, so an answer does not depend on which rough tests were made.
const SLACK: f32 = 16.0 * f32::EPSILON;

/// `area`, with [`SLACK`] all round.
#[inline]
pub fn padded(area: Aabb) -> Aabb {
    let area = Aabb { min: area.min.max(Vec2::splat(-FAR)), max: area.max.min(Vec2::splat(FAR)) };
    area.grown(SLACK * area.min.abs().max(area.max.abs()).max_element())
}

/// Where a search looks. It can be narrowed while the search runs.
pub struct Probe {
    start: Aabb,
    /// A unit vector, or zero for a box that stays.
    pub direction: Vec2,
    /// Whether the search is for what is nearest to the centre.
    pub closes_in: bool,
    length: Cell<f32>,
    area: Cell<Aabb>,
    work: Cell<usize>,
}

impl Probe {
    /// The [work](Self::work) of starting a search, and of dealing with each thing that it finds.
    pub const FIND: usize = 16;

    #[inline]
    pub fn over(area: Aabb) -> Self {
        Self::along(area, Vec2::ZERO, 0.0)
    }

    #[inline]
    pub fn along(start: Aabb, direction: Vec2, length: f32) -> Self {
        let (start, area) = (padded(start), Cell::default());
        let probe = Self {
            start,
            direction,
            closes_in: false,
            length: Cell::new(0.0),
            area,
            work: Cell::new(Self::FIND),
        };
        probe.set_length(length);
        probe
    }

    pub fn around(point: Vec2, reach: f32) -> Self {
        let probe = Self { closes_in: true, ..Self::over(Aabb::around(point, 0.0)) };
        probe.set_reach(reach);
        probe
    }

    /// The box before it travels.
    #[inline]
    pub fn start(&self) -> Aabb {
        self.start
    }

    /// All that is still looked at.
    #[inline]
    pub fn area(&self) -> Aabb {
        self.area.get()
    }

    #[inline]
    pub fn length(&self) -> f32 {
        self.length.get()
    }

    #[inline]
    pub fn set_length(&self, length: f32) {
        self.length.set(length.min(FAR));
        // Each axis is padded alone, or an endless ray along x would cover every y.
        let travel = self.direction * self.length() * (1.0 + SLACK);
        self.area.set(self.start.swept(travel));
    }

    /// Looks no further than `reach` from the first box.
    pub fn set_reach(&self, reach: f32) {
        self.area.set(padded(self.start.grown(reach.max(0.0))));
    }

    /// About how many tests of two boxes the search has been worth.
    pub fn work(&self) -> usize {
        self.work.get()
    }

    #[inline(always)]
    pub fn add_work(&self, work: usize) {
        self.work.set(self.work.get().wrapping_add(work));
    }

    /// Looks no further at all.
    pub fn stop(&self) {
        self.area.set(Aabb::EMPTY);
    }

    /// How far a box of this half size reaches to each side of the line.
    #[inline(always)]
    fn width_of(&self, half_size: Vec2) -> f32 {
        self.direction.perp().abs().dot(half_size)
    }

    #[inline(always)]
    pub fn meets_box(&self, bounds: &Aabb) -> bool {
        let offset = bounds.center() - self.start.center();
        let half_size = 0.5 * (bounds.max - bounds.min + (self.start.max - self.start.min));
        // Asked this way round, a box so vast that the sums are NaN is met.
        let passes_by =
            self.direction.perp_dot(offset).abs() > self.width_of(half_size + SLACK * offset.abs());
        self.area().overlaps(bounds) && !passes_by
    }

    /// Calls `visit` with those of `rows` whose discs it may meet.
    #[inline(always)]
    pub fn scan(&self, [x, y, radius]: [&[f32]; 3], rows: Range<usize>, mut visit: impl FnMut(usize)) {
        let (center, direction) = (Vec2s::splat(self.start.center()), Vec2s::splat(self.direction));
        let width = self.width_of(0.5 * (self.start.max - self.start.min));
        let travels = self.direction != Vec2::ZERO;
        self.add_work(1 + rows.len() / WIDTH);
        let mut start = rows.start;
        while start < rows.end {
            let (at, reach) = (Vec2s::load(x, y, start), load(radius, start) * (1.0 + SLACK));
            let Aabb { min, max } = self.area();
            let across = (at.x + reach).simd_ge(min.x) & (at.x - reach).simd_le(max.x);
            let mut met =
                (across & (at.y + reach).simd_ge(min.y) & (at.y - reach).simd_le(max.y)).to_bitmask();
            if met != 0 {
                if travels {
                    let offset = at - center;
                    let slack = (offset.x.abs() + offset.y.abs()) * SLACK;
                    met &= direction.cross(offset).abs().simd_le(reach + width + slack).to_bitmask();
                }
                set_bits(met & ((1 << (rows.end - start).min(WIDTH)) - 1))
                    .for_each(|lane| visit(start + lane));
            }
            start += WIDTH;
        }
    }
}
