//! The particles by cell, where they will be in the middle of the slice. That halves the skin they need.
//!
//! Most move with those around them, so a thin skin holds all that they can meet. Where speeds
//! differ too much for that, they are *rough*, and their paths are compared instead.

use glam::{Vec2, Vec4};
use rayon::prelude::*;

use super::is_particle;
use super::neighbours::nobody;
use super::survey::{Census, sample};
use super::tuning::{CALM_TRAVEL, PATCH, SKIN, SUPPORT};
use crate::bodies::Table;
use crate::broad::{Grid, Layout};
use crate::buffer;
use crate::math::{Aabb, LaneOps, Lanes, Lookup, ToScratch, Vec2s, WIDTH, Wrap, lanes_of, pick};
use crate::neighbours::PIECE;
use crate::parallel;

/// The awake bodies, at the start of a slice of `dt`.
#[derive(Clone, Copy)]
pub(super) struct Midway<'a> {
    pub bodies: &'a Table,
    pub awake: usize,
    pub census: Census,
    pub wrap: Wrap,
    pub dt: f32,
}

impl Midway<'_> {
    #[inline(always)]
    pub fn positions(&self, start: usize) -> Vec2s {
        self.ahead(self.bodies.positions(start), self.bodies.velocities(start))
    }

    #[inline(always)]
    fn ahead(&self, positions: Vec2s, velocities: Vec2s) -> Vec2s {
        self.wrap.inside(positions + velocities * (0.5 * self.dt))
    }

    /// The mask of the particles among eight rows.
    #[inline(always)]
    pub fn particles(&self, start: usize) -> Lanes {
        if start + WIDTH <= self.awake && self.bodies.fluid.uniform().is_some() {
            return self.bodies.solid_radii(start).simd_gt(Lanes::ZERO);
        }
        let has = |row: usize| row < self.awake && is_particle(self.bodies, row);
        lanes_of(|lane| f32::from(has(start + lane))).simd_gt(Lanes::ZERO)
    }

    /// A grid for the particles, fitted to the box that holds all but strays.
    fn layout(&self) -> Layout {
        let rows = sample(self.bodies, self.awake, self.census.count, 128);
        let mut places = rows.map(|row| self.bodies.position(row)).scratch();
        let mut crowd = Aabb::default();
        for axis in 0..2 * usize::from(!places.is_empty()) {
            places.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
            let trim = places.len() / 64;
            let (low, high) = (places[trim][axis], places[places.len() - 1 - trim][axis]);
            (crowd.min[axis], crowd.max[axis]) = (1.1 * low - 0.1 * high, 1.1 * high - 0.1 * low);
        }
        Layout::new(self.census.spacings[1] * (SUPPORT + SKIN), crowd, self.census.count)
    }
}

#[derive(Debug, Default)]
pub(super) struct Cells {
    pub grid: Grid,
    /// The row at each rank, with [`nobody`] last, and the rank of each particle's row.
    pub order: Vec<u32>,
    pub ranks: Vec<u32>,
    /// By rank: places, and shares of a pair's reach.
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub reach: Vec<f32>,
    /// By rank: how far rough particles go in half the slice. NaN for the others.
    pub travel_x: Vec<f32>,
    pub travel_y: Vec<f32>,
    /// For each eight ranks, the most that they travel in each of four directions.
    extremes: Vec<Vec4>,
}

impl Cells {
    pub fn update(&mut self, midway: Midway) {
        let points = |start: usize| (midway.positions(start), midway.particles(start));
        self.grid.sort(midway.layout(), midway.awake, points, &mut self.order);
        buffer::fit(&mut self.ranks, midway.awake);
        self.order.iter().zip(0..).for_each(|(&row, rank)| self.ranks[row as usize] = rank);
        // The last eight are made up with copies of one particle.
        let count = self.grid.len();
        self.order.truncate(count);
        self.order.resize(count.next_multiple_of(WIDTH), self.order.last().copied().unwrap_or(0));
        self.gather(midway);
        self.mark_calm(midway);
        self.order.push(nobody(midway.awake) as u32);
    }

    /// The rows of the particles that come within a kernel of `area`, and a few more.
    pub fn around(&self, area: Aabb, wrap: Wrap) -> impl Iterator<Item = usize> {
        let area = area.grown(self.grid.layout.cell);
        wrap.images().flat_map(move |shift| {
            let area = area.moved(shift);
            let inside =
                move |&at: &usize| area.overlaps(&Aabb::around(Vec2::new(self.x[at], self.y[at]), 0.0));
            self.grid.runs_in(area).flatten().filter(inside).map(|at| self.order[at] as usize)
        })
    }

    fn gather(&mut self, midway: Midway) {
        let Self { order, x, y, reach, travel_x, travel_y, extremes, .. } = self;
        buffer::fit(extremes, order.len() / WIDTH);
        let [x, y, reach, travel_x, travel_y] = [x, y, reach, travel_x, travel_y].map(|column| {
            buffer::fit(column, order.len() + PIECE);
            column.as_chunks_mut::<WIDTH>().0.par_chunks_mut(PATCH / WIDTH)
        });
        let tasks = (
            order.par_chunks(PATCH),
            extremes.par_chunks_mut(PATCH / WIDTH),
            x,
            y,
            reach,
            travel_x,
            travel_y,
        );
        parallel::each(tasks, |(order, extremes, x, y, reach, travel_x, travel_y)| {
            for (at, &rows) in order.as_chunks().0.iter().enumerate() {
                let (bodies, rows) = (midway.bodies, &Lookup::new(rows));
                let velocity = Vec2s::pick(&bodies.velocity_x, &bodies.velocity_y, rows);
                let place = midway.ahead(Vec2s::pick(&bodies.x, &bodies.y, rows), velocity);
                let travel = velocity * (0.5 * midway.dt);
                (x[at], y[at]) = (place.x.to_array(), place.y.to_array());
                (travel_x[at], travel_y[at]) = (travel.x.to_array(), travel.y.to_array());
                reach[at] = (pick(&bodies.radius, rows) * (SUPPORT + SKIN)).to_array();
                let most = |travel: Lanes| travel.greater(Lanes::splat(f32::MIN)).largest();
                extremes[at] = Vec4::new(most(travel.x), most(travel.y), most(-travel.x), most(-travel.y));
            }
        });
    }

    /// Forgets the travel of each eight that move like all within two cells of them.
    fn mark_calm(&mut self, midway: Midway) {
        let Self { grid, x, y, travel_x, travel_y, extremes, .. } = self;
        let (Layout { width, cell, .. }, wrap) = (grid.layout, midway.wrap);
        let limit = CALM_TRAVEL * midway.census.spacings[0];
        let is_calm = |eight: usize| {
            let places = Vec2s::load(x, y, eight * WIDTH);
            let is_by_seam = |at: Lanes, axis: usize| {
                let half = 0.5 * wrap.period[axis];
                half > 0.0 && (at - (wrap.origin[axis] + half)).abs().simd_gt(half - 2.0 * cell).any()
            };
            let ([first, .., last], mut most) = (grid.layout.keys(places), extremes[eight]);
            for line in 0..5 {
                let key = (first + line * width).wrapping_sub(2 * width + 2);
                for run in
                    grid.runs(key, last.saturating_sub(first) + 5).into_iter().filter(|it| !it.is_empty())
                {
                    let eights = &extremes[run.start / WIDTH..run.end.div_ceil(WIDTH)];
                    most =
                        eights.iter().take(16).fold(most, |most, &it| Vec4::select(it.cmpgt(most), it, most));
                }
            }
            let spread = Vec2::new(most.x + most.z, most.y + most.w) / limit;
            spread.length_squared() < 1.0 && !is_by_seam(places.x, 0) && !is_by_seam(places.y, 1)
        };
        let [travel_x, travel_y] = [travel_x, travel_y]
            .map(|it| it.as_chunks_mut::<WIDTH>().0[..extremes.len()].par_chunks_mut(PATCH / WIDTH));
        parallel::each(travel_x.zip(travel_y).enumerate(), |(patch, (travel_x, travel_y))| {
            for at in (0..travel_x.len()).filter(|at| is_calm(patch * PATCH / WIDTH + at)) {
                (travel_x[at], travel_y[at]) = ([f32::NAN; WIDTH], [f32::NAN; WIDTH]);
            }
        });
    }
}
