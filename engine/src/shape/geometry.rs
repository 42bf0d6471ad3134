//! The measures of a list of parts: area, centroid and moment.

use std::sync::OnceLock;

use glam::Vec2;

use super::{Convex, Form, Moments, Pieces, Shape};
use crate::error::Error;
use crate::math::{Aabb, Aabbs, Pose, Tree, WIDTH, set_bits};

/// The boxes of a shape's parts.
#[derive(Debug)]
enum PartBoxes {
    /// One in each lane.
    Few(Aabbs),
    Many(Tree),
}

/// A shape's parts, and what a body needs to know of them.
#[derive(Debug)]
pub struct Geometry {
    pub parts: Vec<Convex>,
    pub area: f32,
    /// If every piece has a density.
    pub mass: Option<f32>,
    /// The centre of mass.
    pub centroid: Vec2,
    /// The mean squared distance from the centroid: inertia for a unit of mass.
    pub gyration: f32,
    /// The distance from the centroid to the furthest surface.
    pub reach: f32,
    /// The most that its outline moves outwards for a radian of turn, and for any turn at all.
    swings: [f32; 2],
    /// That of the thinnest part.
    pub thickness: f32,
    /// Of a compound.
    pub pieces: Option<Box<Pieces>>,
    /// Built when it is first searched. Obstacles have trees of their own.
    boxes: OnceLock<Box<PartBoxes>>,
}

impl Geometry {
    /// Its centroid is moved to `center`, if that is given.
    pub fn of(form: &Form, center: Option<Vec2>) -> Result<Self, Error> {
        match form {
            Form::Compound(pieces) => {
                Pieces::of(pieces).map(|(parts, it)| Self::new(parts, Some(it.into()), center))
            }
            _ => form.parts().map(|parts| Self::new(parts, None, center)),
        }
    }

    fn new(parts: Vec<Convex>, pieces: Option<Box<Pieces>>, center: Option<Vec2>) -> Self {
        // Moments about a far origin would cancel badly.
        let origin = parts.first().map_or(Vec2::ZERO, |part| part.center);
        let surface = |part| pieces.as_ref().and_then(|it| it.surface_of(part));
        let density = |part| surface(part).and_then(|it| it.density);
        let has_mass = (0..parts.len()).all(|part| density(part).is_some());
        let (mut moments, mut area) = (Moments::default(), 0.0);
        // Sensors weigh nothing, unless nothing else does.
        for sensors in [false, true] {
            let is_counted = |part| surface(part).is_some_and(|it| it.sensor) == sensors;
            for part in (0..if area == 0.0 { parts.len() } else { 0 }).filter(|&part| is_counted(part)) {
                let own = Moments::of_part(&parts[part], origin.as_dvec2());
                area += own.area;
                moments.add(&own, density(part).filter(|_| has_mass).map_or(1.0, f64::from));
            }
        }
        let per_area = if moments.area > 0.0 { 1.0 / moments.area } else { 0.0 };
        let offset = moments.first * per_area;
        let centroid = center.unwrap_or(origin + offset.as_vec2());
        let reaches =
            parts.iter().flat_map(|part| part.corners().map(|at| at.distance(centroid) + part.radius));
        let reach = reaches.fold(0.0, f32::max);
        // A disc about the centroid that lies inside looks the same however it is turned.
        let inner =
            if let [part] = &parts[..] { (-part.nearest(centroid).distance).clamp(0.0, reach) } else { 0.0 };
        Self {
            area: area as f32,
            mass: has_mass.then_some(moments.area as f32),
            centroid,
            gyration: (moments.second * per_area - offset.length_squared()) as f32,
            reach,
            swings: [((reach - inner) * (reach + inner)).sqrt(), reach - inner],
            thickness: parts.iter().map(|part| part.thickness).fold(f32::INFINITY, f32::min),
            parts,
            pieces,
            boxes: OnceLock::new(),
        }
    }

    /// Whether another has the same part at this index, in the same piece and with the same surface.
    pub fn shares_part(&self, other: &Self, index: usize) -> bool {
        let (Some(own), Some(theirs)) = (self.parts.get(index), other.parts.get(index)) else { return false };
        let [piece, their_piece] =
            [self, other].map(|it| it.pieces.as_ref().map(|it| (it.piece_of(index), it.surface_of(index))));
        own.radius == theirs.radius && own.corners().eq(theirs.corners()) && piece == their_piece
    }

    /// How much nearer a `turn` about its centroid can bring it to anything.
    #[inline(always)]
    pub fn swing(&self, turn: f32) -> f32 {
        (turn.abs() * self.swings[0]).min(self.swings[1])
    }

    /// The pose of the shape when it is turned, seen from its centroid.
    #[inline(always)]
    pub fn pose(&self, rotation: Vec2) -> Pose {
        Pose { position: -rotation.rotate(self.centroid), rotation }
    }

    /// The parts whose boxes overlap an area, in the shape's own coordinates.
    #[inline(always)]
    pub fn parts_in(&self, area: Aabb) -> impl Iterator<Item = usize> {
        let (few, tree) = match &**self.boxes.get_or_init(|| self.part_boxes().into()) {
            PartBoxes::Few(boxes) => (boxes.overlapping(&area) & ((1 << self.parts.len()) - 1), None),
            PartBoxes::Many(tree) => (0, Some(tree)),
        };
        set_bits(few).chain(tree.into_iter().flat_map(move |tree| tree.overlapping(area)))
    }

    #[cold]
    fn part_boxes(&self) -> PartBoxes {
        if self.parts.len() <= WIDTH {
            return PartBoxes::Few(Aabbs::of(|lane| {
                self.parts.get(lane).map_or(Aabb::EMPTY, Convex::bounds)
            }));
        }
        let mut tree = Tree::default();
        tree.rebuild(self.parts.iter().map(Convex::bounds));
        PartBoxes::Many(tree)
    }
}

/// A valid shape's parts, turned about its origin. A point is a ball of no radius.
pub fn turned_parts(shape: &Shape, angle: f32) -> impl Iterator<Item = Convex> {
    let (pose, geometry) = (Pose::new(Vec2::ZERO, angle), shape.geometry());
    let disc = geometry.is_none().then(|| Convex::ball(Vec2::ZERO, shape.as_ball().unwrap_or(0.0)));
    let parts = geometry.into_iter().flat_map(|geometry| &geometry.parts);
    disc.into_iter().chain(parts.map(move |part| part.placed(pose)))
}
