//! What solids are to the particles beside them: the missing part of their kernels.
//!
//! Contacts keep particles out of solids. But a kernel that reaches into one finds nothing there,
//! so particles would crowd along it until their density was made up. Each nearby surface, taken as
//! flat for a slice, adds what fluid in its place would. It also drags on viscous fluid.

use glam::Vec2;
use rayon::prelude::*;

use super::is_particle;
use super::kernel::wall_weight;
use super::neighbours::Neighbours;
use super::tuning::{PATCH, WALL_REACH};
use crate::bodies::{Store, Table};
use crate::broad::{Nearby, Obstacles, find_nearby};
use crate::math::{Aabb, Record, Wrap, load};
use crate::parallel;
use crate::shape::Convex;

/// A surface beside a particle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
    pub row: usize,
    /// Towards the particle.
    pub normal: Vec2,
    /// To the particle's centre at the start of the slice, in spacings.
    distance: f32,
    spacing: f32,
    /// How much of a whole wall it is.
    share: f32,
    solid: Solid,
}

#[derive(Clone, Copy, Debug)]
enum Solid {
    /// Its velocity at the particle.
    Obstacle(Vec2),
    /// `arm` leads from its centre of mass to the particle.
    Body { row: usize, arm: Vec2 },
}

impl Wall {
    /// What it adds to the particle's density now, and how fast that falls with distance.
    #[inline]
    pub fn weight(&self, shifts: &[Record], elapsed: f32) -> (f32, f32) {
        let moved = self.relative(shifts, elapsed).dot(self.normal);
        let (weight, slope) = wall_weight(self.distance + moved / self.spacing);
        (self.share * weight, self.share * slope / self.spacing)
    }

    /// The particle's velocity over the surface.
    #[inline]
    pub fn slip(&self, velocities: &[Record]) -> Vec2 {
        self.relative(velocities, 1.0).reject_from_normalized(self.normal)
    }

    /// Changes the particle's velocity, and the solid's in return.
    #[inline]
    pub fn kick(&self, gain: Vec2, velocities: &mut [Record], shifts: &[Record]) {
        velocities[self.row].linear += gain;
        if let Solid::Body { row, arm } = self.solid {
            let (impulse, body) = (gain / velocities[self.row].inverse, &mut velocities[row]);
            body.linear -= impulse * body.inverse;
            body.angular -= arm.perp_dot(impulse) * shifts[row].inverse;
        }
    }

    /// The particle's shift in `time` or, for a time of 1, its velocity, less the solid's.
    #[inline]
    fn relative(&self, records: &[Record], time: f32) -> Vec2 {
        records[self.row].linear
            - match self.solid {
                Solid::Obstacle(velocity) => velocity * time,
                Solid::Body { row, arm } => records[row].linear + arm.perp() * records[row].angular,
            }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Walls {
    /// By the particle's row, and nearest first.
    pub all: Vec<Wall>,
    found: Vec<Vec<Wall>>,
}

/// What walls are found in.
#[derive(Clone, Copy)]
pub(super) struct Shore<'a> {
    pub store: &'a Store,
    pub obstacles: &'a Obstacles,
    pub neighbours: &'a Neighbours,
    pub wrap: Wrap,
    pub dt: f32,
}

impl Walls {
    pub fn update(&mut self, shore: Shore) {
        let (bodies, awake) = (&shore.store.dynamic, shore.store.awake);
        self.found.resize_with(awake.div_ceil(PATCH), Vec::new);
        parallel::each(self.found.par_iter_mut().enumerate(), |(patch, found)| {
            let rows = patch * PATCH..awake.min((patch + 1) * PATCH);
            found.clear();
            shore.beside_obstacles(rows.clone(), found);
            if bodies.fluid.uniform().is_none() {
                let solids = rows.filter(|&row| bodies.fluid[row].is_none() && bodies.is_solid(row));
                solids.for_each(|row| shore.beside_body(row, found));
            }
        });
        self.all.clear();
        self.found.iter().for_each(|found| self.all.extend_from_slice(found));
        self.all.sort_by(|a, b| a.row.cmp(&b.row).then(a.distance.total_cmp(&b.distance)));
        self.all.chunk_by_mut(|a, b| a.row == b.row).for_each(hide);
        self.all.retain(|wall| wall.share > 0.0);
    }
}

/// The most walls of one particle.
const MAX_WALLS: usize = 6;

/// Counts each wall only as far as it stands out of the nearer ones, so that seams make no bumps.
fn hide(walls: &mut [Wall]) {
    walls.iter_mut().skip(MAX_WALLS).for_each(|wall| wall.share = 0.0);
    for far in (1..walls.len().min(MAX_WALLS)).rev() {
        for near in 0..far {
            let (front, back) = (walls[near], walls[far]);
            let depth = back.distance.max(0.5) * back.normal.dot(front.normal) / front.distance.max(0.5);
            walls[far].share -= back.share.min(front.share) * depth.clamp(0.0, 1.0);
        }
    }
}

impl Shore<'_> {
    /// Adds the walls that obstacles are to these rows.
    fn beside_obstacles(&self, rows: std::ops::Range<usize>, found: &mut Vec<Wall>) {
        let Store { dynamic: bodies, obstacles, .. } = self.store;
        let paths = |start: usize| {
            let reach = load(&bodies.radius, start) * (2.0 * WALL_REACH);
            (bodies.positions(start), reach, bodies.velocities(start) * self.dt)
        };
        let mut nearby = Vec::new();
        find_nearby(&self.obstacles.trees(), rows, Wrap::default(), paths, &mut nearby);
        for Nearby { row, part, .. } in nearby {
            if is_particle(bodies, row) && self.store.may_collide(row, obstacles, part.row) {
                let position = bodies.position(row);
                let velocity = obstacles.velocity_at(part.row, position);
                let shape = part.seen_from(position);
                found.extend(self.wall(row, &shape, Vec2::ZERO, velocity, Solid::Obstacle(velocity)));
            }
        }
    }

    /// Adds the walls that a dynamic body is to the particles around it.
    fn beside_body(&self, solid: usize, found: &mut Vec<Wall>) {
        let bodies = &self.store.dynamic;
        let (center, travel) = (bodies.position(solid), bodies.velocity(solid) * self.dt);
        let around = |area: Aabb| self.neighbours.around(area.swept(travel), self.wrap);
        if around(Aabb::around(center, bodies.radius[solid])).next().is_none() {
            return;
        }
        let (pose, density) = (bodies.pose_from(solid, center), least_density(bodies, solid));
        for part in (0..bodies.part_count(solid)).map(|index| bodies.part(solid, index, pose)) {
            for row in
                around(part.bounds().moved(center)).filter(|&row| self.store.may_collide(row, bodies, solid))
            {
                let arm = self.wrap.shortest(bodies.position(row) - center);
                let velocity = bodies.velocity_at(solid, center + arm);
                found.extend(self.wall(row, &part, arm, velocity, Solid::Body { row: solid, arm }).map(
                    |wall| {
                        // Pressure would shake a skin that is lighter than the particles along it. Such
                        // a body is left to its contacts, which bear any ratio of masses.
                        let heft = 0.5 * density * part.thickness * wall.spacing * bodies.inverse_mass[row];
                        Wall { share: wall.share * heft.min(1.0).sqrt(), ..wall }
                    },
                ));
            }
        }
    }

    /// The wall that `part` is to a particle at `point`, if it comes within reach in the slice.
    #[inline]
    fn wall(&self, row: usize, part: &Convex, point: Vec2, velocity: Vec2, solid: Solid) -> Option<Wall> {
        let (bodies, nearest) = (&self.store.dynamic, part.nearest(point));
        let spacing = 2.0 * bodies.radius[row];
        let approach = ((velocity - bodies.velocity(row)).dot(nearest.normal) * self.dt).max(0.0);
        (nearest.distance - approach < WALL_REACH * spacing).then(|| Wall {
            row,
            normal: nearest.normal,
            distance: nearest.distance / spacing,
            spacing,
            // A part hardly larger than a particle fills little of a kernel.
            share: part.reach / (part.reach + 0.5 * spacing),
            solid,
        })
    }
}

/// A body's density, or less if it turns more easily than an even solid would.
fn least_density(bodies: &Table, row: usize) -> f32 {
    let squared_radius = bodies.radius[row] * bodies.radius[row];
    let area = bodies.geometry(row).map_or(std::f32::consts::PI * squared_radius, |geometry| geometry.area);
    1.0 / (area * bodies.inverse_mass[row].max(0.25 * bodies.inverse_inertia[row] * squared_radius))
}
