//! What solids are to the particles beside them: the missing part of their kernels.
//!
//! Contacts keep particles out of solids. But a kernel that reaches into one finds nothing there,
//! so particles would crowd along it until their density was made up. Each nearby surface, taken as
//! flat for a slice, adds what fluid in its place would. It also drags on viscous fluid.

use glam::Vec2;
use rayon::prelude::*;

use super::cells::Cells;
use super::is_particle;
use super::kernel::wall_weight;
use super::tuning::{FLATNESS, PATCH, SLICE_TRAVEL, TOUCHING, WALL_REACH, WALL_SKEW};
use crate::bodies::{PartRef, Store, Table};
use crate::broad::{Nearby, Obstacles, find_nearby};
use crate::math::{Aabb, Record, Scratch, ToScratch, Wrap, load};
use crate::narrow::Screen;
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
    per_spacing: f32,
    /// How many spacings the particle passes in a unit of time, unless it stays beside one flat face
    /// of an obstacle.
    haste: f32,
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
    pub fn is_dynamic(&self) -> bool {
        matches!(self.solid, Solid::Body { .. })
    }

    /// What it adds to the particle's density now, and how fast that falls with distance.
    #[inline(always)]
    pub fn weight(&self, shifts: &[Record], elapsed: f32) -> (f32, f32) {
        let (weight, slope) = wall_weight(self.distance + self.moved(shifts, elapsed) * self.per_spacing);
        (self.share * weight, self.share * slope * self.per_spacing)
    }

    /// What it adds to the particle's [skew](super::relief) at the start of the slice.
    #[inline]
    pub fn skew(&self) -> Vec2 {
        let moment = WALL_SKEW * self.share * self.distance * wall_weight(self.distance).1;
        self.normal.rotate(self.normal) * (0.5 * moment)
    }

    /// How far the particle's centre is from it now.
    #[inline]
    pub fn gap(&self, shifts: &[Record], elapsed: f32) -> f32 {
        self.distance / self.per_spacing + self.moved(shifts, elapsed)
    }

    /// The particle's `velocity` over the surface. Only a dynamic solid needs the `velocities`.
    #[inline(always)]
    pub fn slip(&self, velocity: Vec2, velocities: &[Record]) -> Vec2 {
        (velocity - self.motion(velocities, 1.0)).reject_from_normalized(self.normal)
    }

    /// What its contact will leave of the particle's `velocity`.
    #[inline(always)]
    pub fn stop(&self, velocity: Vec2, velocities: &[Record], shifts: &[Record], elapsed: f32) -> Vec2 {
        let touches = self.gap(shifts, elapsed) * self.per_spacing < TOUCHING;
        let approach = (self.motion(velocities, 1.0) - velocity).dot(self.normal).max(0.0);
        if touches { velocity + self.normal * approach } else { velocity }
    }

    /// Takes from the solid an impulse that it gave to the particle.
    #[inline]
    pub fn react(&self, impulse: Vec2, velocities: &mut [Record], shifts: &[Record]) {
        if let Solid::Body { row, arm } = self.solid {
            let body = &mut velocities[row];
            body.linear -= impulse * body.inverse;
            body.angular -= arm.perp_dot(impulse) * shifts[row].inverse;
        }
    }

    #[inline(always)]
    fn moved(&self, shifts: &[Record], elapsed: f32) -> f32 {
        (shifts[self.row].linear - self.motion(shifts, elapsed)).dot(self.normal)
    }

    /// The solid's shift in `time` or, for a time of 1, its velocity.
    #[inline(always)]
    fn motion(&self, records: &[Record], time: f32) -> Vec2 {
        match self.solid {
            Solid::Obstacle(velocity) => velocity * time,
            Solid::Body { row, arm } => records[row].linear + arm.perp() * records[row].angular,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Walls {
    /// Those of each patch: by the particle's row, and nearest first.
    patches: Vec<Vec<Wall>>,
    /// Those of them that are dynamic bodies. They cannot be pushed patch by patch.
    pub dynamic: Vec<Wall>,
}

/// What walls are found in.
#[derive(Clone, Copy)]
pub(super) struct Shore<'a> {
    pub store: &'a Store,
    pub obstacles: &'a Obstacles,
    pub screen: &'a Screen,
    pub cells: &'a Cells,
    pub wrap: Wrap,
    /// The length of the slice, and the latest that the next one may end.
    pub dt: f32,
    pub horizon: f32,
}

impl Walls {
    /// Returns the longest slice that the next ones will stay true for.
    pub fn update(&mut self, shore: Shore) -> f32 {
        let (bodies, awake) = (&shore.store.dynamic, shore.store.awake);
        let rows = |patch: usize| patch * PATCH..awake.min((patch + 1) * PATCH);
        self.patches.resize_with(awake.div_ceil(PATCH), Vec::new);
        self.patches.iter_mut().for_each(Vec::clear);
        if bodies.fluid.uniform().is_none() {
            let mut found = parallel::gather(0..self.patches.len(), |patch, found| {
                let solids = rows(patch).filter(|&row| bodies.fluid[row].is_none() && bodies.is_solid(row));
                solids.for_each(|row| shore.beside_body(row, found));
            });
            found.drain(..).for_each(|wall| self.patches[wall.row / PATCH].push(wall));
        }
        let hastes = parallel::map(self.patches.par_iter_mut().enumerate(), |(patch, walls)| {
            shore.beside_obstacles(rows(patch), walls);
            let coming =
                walls.iter().filter(|wall| wall.share == 0.0).map(|wall| wall.haste).fold(0.0, f32::max);
            walls.retain(|wall| wall.share > 0.0);
            sort(walls);
            walls.chunk_by_mut(|a, b| a.row == b.row).for_each(hide);
            walls.retain(|wall| wall.share > 0.0);
            walls.iter().map(|wall| wall.haste).fold(coming, f32::max)
        });
        self.dynamic.clear();
        self.dynamic.extend(self.patches.iter().flatten().filter(|wall| wall.is_dynamic()));
        SLICE_TRAVEL[0] / hastes.iter().copied().fold(0.0, f32::max)
    }

    pub fn of_patch(&self, patch: usize) -> &[Wall] {
        &self.patches[patch]
    }

    /// Nearest first.
    pub fn of_row(&self, row: usize) -> &[Wall] {
        let walls = self.of_patch(row / PATCH);
        let walls = &walls[walls.partition_point(|wall| wall.row < row)..];
        &walls[..walls.iter().take_while(|wall| wall.row == row).count()]
    }
}

/// By row, and nearest first. Ties stay in order, without the buffer that a stable sort would allocate.
fn sort(walls: &mut Vec<Wall>) {
    let mut numbered = walls.drain(..).enumerate().scratch();
    numbered.sort_unstable_by(|(i, a), (j, b)| {
        a.row.cmp(&b.row).then(a.distance.total_cmp(&b.distance)).then(i.cmp(j))
    });
    walls.extend(numbered.iter().map(|it| it.1));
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
        let mut nearby = Scratch::new();
        find_nearby(
            &self.obstacles.trees(),
            rows,
            self.wrap,
            #[inline(always)]
            |start: usize| {
                let reach = load(&bodies.radius, start) * (2.0 * WALL_REACH);
                (bodies.positions(start), reach, bodies.velocities(start) * self.horizon)
            },
            &mut nearby,
        );
        for Nearby { row, part, shift, .. } in nearby.drain(..) {
            if is_particle(bodies, row) && self.store.may_collide(row, obstacles, part.row) {
                let position = bodies.position(row) + shift;
                let velocity = obstacles.velocity_at(part.row, position);
                let shape = part.seen_from(position);
                let wall = self.wall(row, &shape, Vec2::ZERO, velocity, Solid::Obstacle(velocity));
                found.extend(wall.filter(|wall| self.holds(obstacles.part_ref(part.row, part.index), wall)));
            }
        }
    }

    /// Adds the walls that a dynamic body is to the particles around it.
    fn beside_body(&self, solid: usize, found: &mut Vec<Wall>) {
        let bodies = &self.store.dynamic;
        let (center, travel) = (bodies.position(solid), bodies.velocity(solid) * self.horizon);
        let around = |area: Aabb| self.cells.around(area.swept(travel), self.wrap);
        if around(Aabb::around(center, bodies.radius[solid])).next().is_none() {
            return;
        }
        let (pose, density) = (bodies.pose_from(solid, center), least_density(bodies, solid));
        for index in 0..bodies.part_count(solid) {
            let (part, of) = (bodies.part(solid, index, pose), bodies.part_ref(solid, index));
            for row in
                around(part.bounds().moved(center)).filter(|&row| self.store.may_collide(row, bodies, solid))
            {
                let arm = self.wrap.shortest(bodies.position(row) - center);
                let velocity = bodies.velocity_at(solid, center + arm);
                let wall = self.wall(row, &part, arm, velocity, Solid::Body { row: solid, arm });
                found.extend(wall.filter(|wall| self.holds(of, wall)).map(|wall| {
                    // Pressure would shake a skin that is lighter than the particles along it. Such
                    // a body is left to its contacts, which bear any ratio of masses.
                    let heft = density * part.thickness / wall.per_spacing * bodies.inverse_mass[row];
                    Wall { share: wall.share * heft.min(1.0).sqrt(), ..wall }
                }));
            }
        }
    }

    /// Whether the part that a wall stands for is solid to its particle.
    #[inline]
    fn holds(&self, part: PartRef, wall: &Wall) -> bool {
        !Screen::is_needed(self.store)
            || self.screen.blocks([part, self.store.dynamic.part_ref(wall.row, 0)], || wall.normal)
    }

    /// The wall that `part` is to a particle at `point`, if it comes within reach. It has no share
    /// if that is only after the slice.
    #[inline]
    fn wall(&self, row: usize, part: &Convex, point: Vec2, velocity: Vec2, solid: Solid) -> Option<Wall> {
        let (bodies, nearest) = (&self.store.dynamic, part.nearest(point));
        let spacing = 2.0 * bodies.radius[row];
        let relative = bodies.velocity(row) - velocity;
        let is_near = |time: f32| {
            nearest.distance + relative.dot(nearest.normal).min(0.0) * time < WALL_REACH * spacing
        };
        let stays_flat = || {
            let along = relative.reject_from_normalized(nearest.normal) * self.horizon;
            matches!(solid, Solid::Obstacle(_))
                && part.nearest(point + along).normal.dot(nearest.normal) > FLATNESS
        };
        is_near(self.horizon).then(|| Wall {
            row,
            normal: nearest.normal,
            distance: nearest.distance / spacing,
            per_spacing: 1.0 / spacing,
            haste: if stays_flat() { 0.0 } else { relative.length() / spacing },
            // A part hardly larger than a particle fills little of a kernel.
            share: if is_near(self.dt) { part.reach / (part.reach + 0.5 * spacing) } else { 0.0 },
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
