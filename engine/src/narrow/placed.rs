//! The parts that one group collides, each with all that the kernels need of its body.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::contact::{IMAGE_SHIFT, thickness_of};
use crate::bodies::{BodyId, NO_ROW, Table};
use crate::broad::{Nearby, Pair};
use crate::buffer::recycled;
use crate::math::{MOST_LANES, Pose, Vec2s, Vector, WIDTH, into_lanes, lanes_of, prefetch, rotations};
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
    /// How much nearer spin and acceleration can bring it on its way.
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

    /// The first part of a dynamic body, which has this geometry and rotation.
    #[inline(always)]
    fn of_body(
        bodies: &Table,
        row: usize,
        (geometry, rotation): (Option<&'a Geometry>, Vec2),
        dt: f32,
    ) -> Self {
        let (position, velocity, radius) = (bodies.position(row), bodies.velocity(row), bodies.radius[row]);
        let of_body = |placed: Self, margin: f32, has_siblings: bool| Self {
            stance: Stance { position, velocity, margin, ..placed.stance },
            row: row as u32,
            id: bodies.id[row],
            has_siblings,
            ..placed
        };
        let Some(geometry) = geometry else {
            let mut ball = Self::new(&Convex::POINT, Pose::IDENTITY);
            (ball.stance.radius, ball.stance.thickness) = (radius, radius);
            return of_body(ball, 0.0, false);
        };
        let placed = Self::new(&geometry.parts[0], geometry.pose(rotation));
        of_body(placed, geometry.swing(bodies.spin[row] * dt), geometry.parts.len() > 1)
    }

    /// Another part of the same body.
    #[inline(always)]
    pub fn sibling(&self, geometry: &'a Geometry, index: usize) -> Self {
        let Self { stance, core, .. } =
            Self::new(&geometry.parts[index], geometry.pose(self.stance.rotation));
        let Stance { position, velocity, margin, .. } = self.stance;
        Self { stance: Stance { position, velocity, margin, ..stance }, core, index: index as u32, ..*self }
    }

    /// That of its core, seen from its stance's position.
    #[inline(always)]
    pub fn pose(&self) -> Pose {
        Pose { position: self.stance.origin, rotation: self.stance.rotation }
    }

    /// Those of its core, seen from there too.
    #[inline(always)]
    pub fn corners(&self) -> Vec2s {
        self.core.points.rotated(Vec2s::splat(self.stance.rotation)) + Vec2s::splat(self.stance.origin)
    }
}

/// The first part of each body that occurs in some pairs, and then any others that are needed.
#[derive(Default)]
pub struct PlacedBodies<'a> {
    pub parts: Vec<Placed<'a>>,
    /// For each row of a window, its place among `parts`. All are [`NO_ROW`] between uses.
    places: Vec<u32>,
    rows: Vec<usize>,
    geometries: Vec<Option<&'a Geometry>>,
    /// The least thickness of any of those bodies' parts.
    pub thinnest: f32,
}

impl<'a> PlacedBodies<'a> {
    /// Replaces the contents with the bodies of some pairs, whose rows lie in a window. It leaves the pairs of their
    /// places in `placed`.
    pub fn place_pairs(
        &mut self,
        bodies: &'a Table,
        (pairs, window): (&[Pair], Range<usize>),
        dt: f32,
        placed: &mut Vec<Pair>,
    ) {
        self.places.resize(self.places.len().max(window.len()), NO_ROW);
        self.rows.resize(window.len().min(2 * pairs.len()) + 1, 0);
        pairs.clone_into(placed);
        let (places, rows, mut count) = (&mut self.places[..], &mut self.rows[..], 0);
        // Whether a row is new is a coin toss, so nothing branches on it.
        for side in placed.as_flattened_mut() {
            let place = &mut places[*side as usize - window.start];
            rows[count as usize] = *side as usize;
            (*side, count) = (count.min(*place), count + u32::from(*place == NO_ROW));
            *place = *side;
        }
        self.rows.truncate(count as usize);
        self.rows.iter().for_each(|row| places[row - window.start] = NO_ROW);
        self.place(bodies, dt);
    }

    /// Replaces the contents with these rows, in their order.
    pub fn place_rows(&mut self, bodies: &'a Table, rows: impl Iterator<Item = usize>, dt: f32) {
        self.rows.clear();
        self.rows.extend(rows);
        self.place(bodies, dt);
    }

    fn place(&mut self, bodies: &'a Table, dt: f32) {
        // Shapes lie all over the heap. Short loops that only touch them overlap their cache misses.
        self.geometries.clear();
        self.geometries.extend(self.rows.iter().map(|&row| bodies.geometry(row)));
        for parts in self.geometries.iter().flatten().map(|geometry| &geometry.parts) {
            prefetch(parts, 0, size_of::<Convex>());
        }
        self.parts.clear();
        self.thinnest = f32::INFINITY;
        for (rows, geometries) in self.rows.chunks(WIDTH).zip(self.geometries.chunks(WIDTH)) {
            let rotations = rotations(lanes_of(|lane| bodies.angle[rows[lane.min(rows.len() - 1)]]));
            for (lane, (&row, &geometry)) in rows.iter().zip(geometries).enumerate() {
                let part = Placed::of_body(bodies, row, (geometry, rotations.lane(lane)), dt);
                let thickness =
                    geometry.filter(|_| part.has_siblings).map_or(part.stance.thickness, |it| it.thickness);
                self.thinnest = if thickness < self.thinnest { thickness } else { self.thinnest };
                self.parts.push(part);
            }
        }
    }

    /// The same buffers, borrowing nothing.
    pub fn recycled<'b>(self) -> PlacedBodies<'b> {
        let Self { parts, places, rows, geometries, thinnest } = self;
        PlacedBodies { parts: recycled(parts), places, rows, geometries: recycled(geometries), thinnest }
    }
}
