//! The parts that one group collides, each with all that the kernels need of its body.

use std::hint::black_box;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::contact::{IMAGE_SHIFT, thickness_of};
use crate::bodies::{BodyId, Table};
use crate::broad::{Nearby, Pair};
use crate::buffer::recycled;
use crate::math::{MOST_LANES, Pose, Vec2s, Vector, into_lanes, rotation, set_bits};
use crate::shape::{Convex, Geometry};

/// Where a part is, and how it moves.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Stance {
    /// Of the body's centre of mass.
    pub position: Vec2,
    pub velocity: Vec2,
    /// The pose of the part's core, seen from `position`.
    pub rotation: Vec2,
    pub origin: Vec2,
    pub radius: f32,
    /// Infinite for an obstacle, so that tolerances follow the dynamic part.
    pub thickness: f32,
    /// How much nearer spin and acceleration can bring it in the step.
    pub margin: f32,
    pub corners: f32,
}

/// A [`Stance`] in each lane.
#[derive(Clone, Copy)]
pub struct Stances<L> {
    pub position: Vec2s<L>,
    pub velocity: Vec2s<L>,
    pub rotation: Vec2s<L>,
    pub origin: Vec2s<L>,
    pub radius: L,
    pub thickness: L,
    pub margin: L,
    pub corners: L,
}

/// One side of a pair in each lane. Narrower registers leave the last out.
pub type Side<'a> = [&'a Placed<'a>; MOST_LANES];

impl<L: Vector> Stances<L> {
    #[inline(always)]
    pub fn of(side: &Side) -> Self {
        let stance = |lane: usize| &side[lane].stance;
        let [x, y, velocity_x, velocity_y] = into_lanes(stance, 0);
        let [cosine, sine, origin_x, origin_y] = into_lanes(stance, 1);
        let [radius, thickness, margin, corners] = into_lanes(stance, 2);
        Self {
            position: Vec2s { x, y },
            velocity: Vec2s { x: velocity_x, y: velocity_y },
            rotation: Vec2s { x: cosine, y: sine },
            origin: Vec2s { x: origin_x, y: origin_y },
            radius,
            thickness,
            margin,
            corners,
        }
    }
}

/// One convex part of a body.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub stance: Stance,
    /// Its corners. A ball's one is at the origin.
    pub core: &'a Convex,
    pub row: u32,
    pub id: BodyId,
    /// Which of its body's parts this is.
    pub index: u32,
    /// Whether it is one of several parts of a dynamic body.
    pub has_siblings: bool,
}

impl<'a> Placed<'a> {
    /// A part at a pose, of a body that stands still at the origin.
    #[inline(always)]
    pub fn new(part: &'a Convex, pose: Pose) -> Self {
        let (core, origin) = if part.count == 1 {
            (&Convex::POINT, pose.to_world(part.center))
        } else {
            (part, pose.position)
        };
        let stance = Stance {
            rotation: pose.rotation,
            origin,
            radius: part.radius,
            thickness: thickness_of(part),
            corners: part.count as f32,
            ..Stance::zeroed()
        };
        Self { stance, core, row: 0, id: BodyId::default(), index: 0, has_siblings: false }
    }

    /// An obstacle's part, as a body at `position` meets it.
    #[inline(always)]
    pub fn of_obstacle(
        Nearby { part, image, shift, .. }: Nearby<'a>,
        obstacles: &Table,
        position: Vec2,
        margin: f32,
    ) -> Self {
        let viewpoint = position + shift;
        let pose = Pose { position: part.origin - viewpoint, rotation: Vec2::X };
        let (placed, velocity) = (Self::new(&part.shape, pose), obstacles.velocity_at(part.row, viewpoint));
        Self {
            stance: Stance { position, velocity, margin, thickness: f32::INFINITY, ..placed.stance },
            row: part.row as u32,
            id: obstacles.id[part.row],
            index: part.index as u32 | image << IMAGE_SHIFT,
            ..placed
        }
    }

    /// The first part of a dynamic body.
    #[inline(always)]
    pub fn of_body(bodies: &'a Table, row: usize, dt: f32) -> Self {
        let (position, velocity, radius) = (bodies.position(row), bodies.velocity(row), bodies.radius[row]);
        let of_body = |placed: Self, margin: f32, has_siblings: bool| Self {
            stance: Stance { position, velocity, margin, ..placed.stance },
            row: row as u32,
            id: bodies.id[row],
            has_siblings,
            ..placed
        };
        let Some(geometry) = bodies.geometry(row) else {
            let mut ball = Self::new(&Convex::POINT, Pose::IDENTITY);
            (ball.stance.radius, ball.stance.thickness) = (radius, radius);
            return of_body(ball, 0.0, false);
        };
        let placed = Self::new(&geometry.parts[0], geometry.pose(rotation(bodies.angle[row])));
        of_body(placed, swing(bodies.spin[row], radius, dt), geometry.parts.len() > 1)
    }

    /// Another part of the same body.
    #[inline]
    pub fn sibling(&self, geometry: &'a Geometry, index: usize) -> Self {
        let Self { stance, core, .. } =
            Self::new(&geometry.parts[index], geometry.pose(self.stance.rotation));
        let Stance { position, velocity, margin, .. } = self.stance;
        Self { stance: Stance { position, velocity, margin, ..stance }, core, index: index as u32, ..*self }
    }

    fn pose(&self) -> Pose {
        Pose { position: self.stance.origin, rotation: self.stance.rotation }
    }

    /// The part, seen from its stance's position.
    pub fn convex(&self) -> Convex {
        Convex { radius: self.stance.radius, ..self.core.placed(self.pose()) }
    }
}

/// How far spin can move an outline of this radius in a step.
#[inline]
pub fn swing(spin: f32, radius: f32, dt: f32) -> f32 {
    (spin.abs() * dt).min(1.0) * radius
}

/// The first part of each body that occurs in some pairs, and then any others that are needed.
#[derive(Default)]
pub struct PlacedBodies<'a> {
    pub parts: Vec<Placed<'a>>,
    start: u32,
    /// For each 32 rows from `start`: a bit for those that occur, and how many do before them.
    words: Vec<(u32, u32)>,
    rows: Vec<usize>,
    cores: Vec<&'a Convex>,
}

impl<'a> PlacedBodies<'a> {
    /// Replaces the contents. The rows of `pairs` lie in `window`.
    pub fn place(&mut self, bodies: &'a Table, pairs: &[Pair], window: Range<usize>, dt: f32) {
        self.find_rows(pairs, window);
        // Shapes lie all over the heap. Short loops that only touch them overlap their cache misses.
        self.cores.clear();
        self.cores.extend(self.rows.iter().filter_map(|&row| bodies.geometry(row)?.parts.first()));
        black_box(
            self.cores.iter().map(|it| it.points.lane(0).x + it.normals.lane(0).x + it.radius).sum::<f32>(),
        );

        self.parts.clear();
        self.parts.extend(self.rows.iter().map(|&row| Placed::of_body(bodies, row, dt)));
    }

    fn find_rows(&mut self, pairs: &[Pair], window: Range<usize>) {
        self.start = window.start as u32;
        self.words.clear();
        self.words.resize(window.len().div_ceil(32), (0, 0));
        for row in pairs.as_flattened().iter().map(|row| row - self.start) {
            self.words[row as usize / 32].0 |= 1 << (row % 32);
        }
        self.rows.clear();
        for ((bits, before), first_row) in self.words.iter_mut().zip(window.step_by(32)) {
            *before = self.rows.len() as u32;
            self.rows.extend(set_bits(*bits).map(|bit| first_row + bit));
        }
    }

    /// The same buffers, borrowing nothing.
    pub fn recycled<'b>(self) -> PlacedBodies<'b> {
        let Self { parts, start, words, rows, cores } = self;
        PlacedBodies { parts: recycled(parts), start, words, rows, cores: recycled(cores) }
    }

    /// Which of `parts` is a row's first.
    #[inline(always)]
    pub fn of(&self, row: u32) -> u32 {
        let (bits, before) = self.words[(row - self.start) as usize / 32];
        before + (bits & ((1 << ((row - self.start) % 32)) - 1)).count_ones()
    }
}
