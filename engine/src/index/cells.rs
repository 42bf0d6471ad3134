//! The dynamic bodies of ordinary size, copied out in the order of a grid's cells.

use std::ops::Range;

use glam::Vec2;

use super::candidate::{Candidate, Extent};
use super::probe::{Probe, padded};
use crate::bodies::{BodyId, Table};
use crate::broad::{Grid, Layout};
use crate::math::{Aabb, LaneOps, Lanes, Random, load};
use crate::parallel;

/// How many bodies the grid is fitted to.
const SAMPLE: usize = 127;

/// The furthest that a cast looks at a time, in cells. It starts with one, as crowds stop it soon.
const LONGEST_STRETCH: f32 = 6.0;

#[derive(Clone, Debug)]
pub struct Cells {
    grid: Grid,
    x: Vec<f32>,
    y: Vec<f32>,
    radius: Vec<f32>,
    id: Vec<BodyId>,
    /// Empty if no body is.
    is_shaped: Vec<bool>,
    largest: f32,
    /// Holds every centre.
    centers: Aabb,
}

impl Cells {
    /// Takes in those of some rows that suit one grid, and returns the rows of the others.
    pub fn new(bodies: &Table, rows: Range<usize>) -> (Self, Vec<u32>) {
        let (first, count, radii) = (rows.start, rows.len(), &bodies.radius[rows.clone()]);
        let (crowd, limit) = (crowd(bodies, rows), 2.0 * quantiles(radii, [0.9])[0]);
        let size = crowd.max - crowd.min;
        let room = crowd.grown(size.max_element());
        let fitting = radii.iter().map(|&radius| if radius <= limit { radius } else { 0.0 });
        let largest = fitting.fold(0.0, f32::max);
        // Sparse bodies get wider cells, so that a ray crosses no more cells than there are bodies.
        let spacing = (size.element_product() / count as f32).sqrt().max(size.max_element() / count as f32);
        let cell = (2.0 * largest).max(spacing).clamp(1e-30, 1e30);
        let points = |start| {
            let start = first + start;
            let at = bodies.positions(start);
            let inside = |at: Lanes, axis: usize| {
                at.within(Lanes::splat(room.min[axis]), Lanes::splat(room.max[axis])).simd_eq(at)
            };
            (at, inside(at.x, 0) & inside(at.y, 1) & load(&bodies.radius, start).simd_le(limit))
        };
        let (mut grid, mut order) = (Grid::default(), Vec::new());
        parallel::lead(4 * count, || grid.sort(Layout::new(cell, crowd, count), count, points, &mut order));
        order.iter_mut().for_each(|row| *row += first as u32);
        let others = order.split_off(grid.len());
        let rows = || order.iter().map(|&row| row as usize);
        let [x, y, radius]: [Vec<f32>; 3] =
            [&bodies.x, &bodies.y, &bodies.radius].map(|column| rows().map(|row| column[row]).collect());
        let ([left, right], [bottom, top]) = (range(&x), range(&y));
        let centers = Aabb { min: Vec2::new(left, bottom), max: Vec2::new(right, top) };
        let id = rows().map(|row| bodies.id[row]).collect();
        let is_shaped = rows().take_while(|_| bodies.has_shapes()).map(|row| bodies.is_shaped(row)).collect();
        (Self { grid, x, y, radius, id, is_shaped, largest: 1.001 * largest, centers }, others)
    }

    /// Visits every body that the probe meets, some perhaps twice.
    #[inline]
    pub fn search(&self, probe: &Probe, visit: &mut impl FnMut(Candidate)) {
        if probe.closes_in {
            self.search_outwards(probe, visit);
        } else if probe.direction == Vec2::ZERO {
            self.search_area(probe, probe.area(), visit);
        } else {
            self.search_along(probe, visit);
        }
    }

    #[inline]
    fn search_area(&self, probe: &Probe, area: Aabb, visit: &mut impl FnMut(Candidate)) {
        let area = area.grown(self.largest);
        if !area.overlaps(&self.centers) {
            return;
        }
        let area = Aabb { min: area.min.max(self.centers.min), max: area.max.min(self.centers.max) };
        self.grid.runs_in(area).for_each(|rows| {
            probe.scan([&self.x, &self.y, &self.radius], rows, |row| {
                visit(Candidate {
                    id: self.id[row],
                    center: Vec2::new(self.x[row], self.y[row]),
                    radius: self.radius[row],
                    extent: if self.is_shaped.get(row) == Some(&true) {
                        Extent::AllParts
                    } else {
                        Extent::Disc
                    },
                    is_dynamic: true,
                });
            });
        });
    }

    /// Searches ever larger squares, until one holds all that the probe has closed in to.
    fn search_outwards(&self, probe: &Probe, visit: &mut impl FnMut(Candidate)) {
        let mut reach = self.grid.layout.cell;
        loop {
            let (square, wanted) = (probe.start().grown(reach), probe.area());
            self.search_area(
                probe,
                Aabb { min: square.min.max(wanted.min), max: square.max.min(wanted.max) },
                visit,
            );
            if [probe.area(), self.centers].iter().any(|&area| square.union(area) == square) {
                return;
            }
            reach *= 2.0;
        }
    }

    /// Searches stretch after stretch of the way, until a hit has cut it short.
    fn search_along(&self, probe: &Probe, visit: &mut impl FnMut(Candidate)) {
        let (start, direction) = (probe.start(), probe.direction);
        let room = padded(self.centers.grown(self.largest));
        let (mut enter, mut leave) = (0.0f32, probe.length());
        for axis in (0..2).filter(|&axis| direction[axis] != 0.0) {
            let ends = [room.min - start.max, room.max - start.min].map(|gap| gap[axis] / direction[axis]);
            (enter, leave) = (enter.max(ends[0].min(ends[1])), leave.min(ends[0].max(ends[1])));
        }
        // A stretch is long enough to move on from a far origin, too.
        let shortest = self.grid.layout.cell.max((start.max - start.min).max_element()).max(1e-4 * leave);
        let mut stretch = shortest;
        while enter <= leave.min(probe.length()) {
            let end = (enter + stretch).min(probe.length());
            let area = start.moved(direction * enter).union(start.moved(direction * end));
            self.search_area(probe, area.grown(1e-5 * end), visit);
            (enter, stretch) = (enter + stretch, (2.0 * stretch).min(LONGEST_STRETCH * shortest));
        }
    }
}

/// The least and the greatest value. Zeros if there is none.
fn range(values: &[f32]) -> [f32; 2] {
    let first = values.first().copied().unwrap_or(0.0);
    [values.iter().copied().fold(first, f32::min), values.iter().copied().fold(first, f32::max)]
}

/// The box that holds nearly all bodies.
fn crowd(bodies: &Table, rows: Range<usize>) -> Aabb {
    let [[left, right], [bottom, top]] =
        [&bodies.x, &bodies.y].map(|column| quantiles(&column[rows.clone()], [0.02, 0.98]));
    let bounded = |x, y| Vec2::new(x, y).clamp(Vec2::splat(-1e18), Vec2::splat(1e18));
    Aabb { min: bounded(left, bottom), max: bounded(right, top) }
}

/// The values below which these shares of a column lie, from a sample. It must not be empty.
fn quantiles<const N: usize>(column: &[f32], shares: [f32; N]) -> [f32; N] {
    let mut random = Random { state: 0 };
    let mut sample = [(); SAMPLE].map(|()| column[random.below(column.len())]);
    sample.sort_unstable_by(f32::total_cmp);
    shares.map(|share| sample[(share * SAMPLE as f32) as usize])
}
