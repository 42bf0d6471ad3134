//! The description of a shape, and its breakdown into convex parts.

use std::f32::consts::TAU;

use glam::Vec2;

use super::pieces::Pieces;
use super::{Convex, Shape, Tile, outline};
use crate::error::{Error, check};
use crate::math::{Pose, rotation};
use crate::surface::Surface;
use crate::tuning::MAX_SIZE;

/// How a [`Shape`] was described. Each variant matches the constructor of that name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form {
    /// See [`Shape::point`].
    Point,
    /// See [`Shape::ball`].
    Ball {
        /// The radius.
        radius: f32,
    },
    /// See [`Shape::rect`].
    Rect {
        /// The full size along x, before rounding.
        width: f32,
        /// The full size along y, before rounding.
        height: f32,
        /// See [`Shape::rounded`].
        rounding: f32,
    },
    /// See [`Shape::polygon`].
    Polygon {
        /// The outline, as it was given.
        points: Vec<Vec2>,
        /// See [`Shape::rounded`].
        rounding: f32,
    },
    /// See [`Shape::capsule`].
    Capsule {
        /// The distance between the centres of the ends.
        length: f32,
        /// The radius of the ends.
        radius: f32,
    },
    /// See [`Shape::chain`].
    Chain {
        /// The points, as they were given.
        points: Vec<Vec2>,
        /// Whether the last point joins the first.
        closed: bool,
        /// See [`Shape::rounded`].
        rounding: f32,
    },
    /// See [`Shape::agitator`].
    Agitator {
        /// How many vanes there are.
        vanes: usize,
        /// The distance from the hub to the centre of a vane's tip.
        length: f32,
        /// Half the thickness of a vane.
        radius: f32,
    },
    /// See [`Shape::ring`].
    Ring {
        /// The radius of the hole.
        inner: f32,
        /// That of the rim.
        outer: f32,
        /// See [`Shape::rounded`].
        rounding: f32,
    },
    /// A part of a [terrain](crate::Terrain).
    Tile(Tile),
    /// See [`Shape::compound`].
    Compound(Vec<Piece>),
}

/// One piece of a compound. It is never a compound itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    form: Form,
    position: Vec2,
    angle: f32,
    pub(super) surface: Surface,
}

impl Piece {
    /// The piece, in its own coordinates.
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// Where the piece's origin lies in the compound.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// How far the piece is turned in the compound.
    pub fn angle(&self) -> f32 {
        self.angle
    }

    /// How it differs from its body.
    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    /// Its convex parts, in the compound's coordinates.
    pub(super) fn parts(&self) -> Result<impl Iterator<Item = Convex>, Error> {
        check_point(self.position)?;
        check::finite("angle", self.angle)?;
        self.surface.validate()?;
        let pose = Pose::new(self.position, self.angle);
        Ok(self.form.parts()?.into_iter().map(move |part| part.placed(pose)))
    }

    fn placed(self, position: Vec2, angle: f32) -> Self {
        let position = Pose::new(position, angle).to_world(self.position);
        Self { position, angle: angle + self.angle, ..self }
    }
}

impl Form {
    pub(super) fn into_pieces(self) -> Vec<Piece> {
        match self {
            Self::Compound(pieces) => pieces,
            form => vec![Piece { form, position: Vec2::ZERO, angle: 0.0, surface: Surface::default() }],
        }
    }

    /// See [`Shape::compound`].
    pub(crate) fn compound(forms: impl IntoIterator<Item = Self>) -> Self {
        Self::Compound(forms.into_iter().flat_map(Self::into_pieces).take(Shape::MAX_PARTS + 1).collect())
    }

    /// See [`Shape::placed`].
    pub(crate) fn placed(self, position: Vec2, angle: f32) -> Self {
        Self::Compound(self.into_pieces().into_iter().map(|piece| piece.placed(position, angle)).collect())
    }

    /// See [`Shape::rounded`].
    pub(crate) fn rounded(mut self, by: f32) -> Self {
        match &mut self {
            Self::Point => return Self::Ball { radius: by },
            Self::Ball { radius } | Self::Capsule { radius, .. } | Self::Agitator { radius, .. } => {
                *radius += by
            }
            Self::Rect { rounding, .. }
            | Self::Polygon { rounding, .. }
            | Self::Chain { rounding, .. }
            | Self::Ring { rounding, .. }
            | Self::Tile(Tile { rounding, .. }) => {
                *rounding += by;
            }
            Self::Compound(pieces) => {
                pieces.iter_mut().for_each(|piece| piece.form = piece.form.clone().rounded(by));
            }
        }
        self
    }

    /// The convex parts, or why there are none.
    pub(super) fn parts(&self) -> Result<Vec<Convex>, Error> {
        match *self {
            Self::Point => Ok(Vec::new()),
            Self::Ball { radius } => {
                check::size("radius", radius)?;
                Ok(vec![Convex::new(&[Vec2::ZERO], radius)])
            }
            Self::Rect { width, height, rounding } => {
                check::size("width", width)?;
                check::size("height", height)?;
                check_rounding(rounding)?;
                let (x, y) = (0.5 * width, 0.5 * height);
                Ok(vec![Convex::new(&[[-x, -y], [x, -y], [x, y], [-x, y]].map(Vec2::from), rounding)])
            }
            Self::Polygon { ref points, rounding } => {
                check::count("polygon points", points.len(), Shape::MAX_POLYGON_POINTS)?;
                points.iter().copied().try_for_each(check_point)?;
                check_rounding(rounding)?;
                Ok(outline::decompose(points)?.iter().map(|corners| Convex::new(corners, rounding)).collect())
            }
            Self::Capsule { length, radius } => {
                check::size("length", length)?;
                check::size("radius", radius)?;
                Ok(vec![Convex::new(&[Vec2::X * (-0.5 * length), Vec2::X * (0.5 * length)], radius)])
            }
            Self::Chain { ref points, closed, rounding } => {
                check::count("chain points", points.len(), Shape::MAX_PARTS)?;
                points.iter().copied().try_for_each(check_point)?;
                check_rounding(rounding)?;
                Ok(outline::segments(points, closed)?
                    .iter()
                    .map(|ends| Convex::new(ends, rounding))
                    .collect())
            }
            Self::Agitator { vanes, length, radius } => {
                check::that(vanes > 0, "vanes", 0.0, "at least 1")?;
                check::count("vanes", vanes, 1024)?;
                check::size("vane length", length)?;
                check::size("vane radius", radius)?;
                let tip = |vane| length * rotation(TAU * vane as f32 / vanes as f32);
                Ok((0..vanes).map(|vane| Convex::new(&[Vec2::ZERO, tip(vane)], radius)).collect())
            }
            Self::Ring { inner, outer, rounding } => {
                check::size("inner radius", inner)?;
                check::size("outer radius", outer)?;
                check::that(outer >= 1.0001 * inner, "outer radius", outer, "more than the inner")?;
                check_rounding(rounding)?;
                let sector = |[from, to]: [Vec2; 2]| [inner * from, outer * from, outer * to, inner * to];
                Ok(ring_sides().map(|side| Convex::new(&sector(side), rounding)).collect())
            }
            Self::Tile(ref tile) => check_rounding(tile.rounding).and_then(|()| tile.parts()),
            Self::Compound(ref pieces) => Pieces::of(pieces).map(|(parts, _)| parts),
        }
    }
}

pub const RING_SIDES: usize = 64;

/// The sides of a ring of radius one.
pub(super) fn ring_sides() -> impl Iterator<Item = [Vec2; 2]> {
    (0..RING_SIDES).map(|side| {
        [side, (side + 1) % RING_SIDES].map(|corner| rotation(TAU * corner as f32 / RING_SIDES as f32))
    })
}

fn check_rounding(rounding: f32) -> Result<(), Error> {
    if rounding == 0.0 { Ok(()) } else { check::size("rounding", rounding) }
}

fn check_point(point: Vec2) -> Result<(), Error> {
    let within =
        |value: f32| check::that(value.abs() <= MAX_SIZE, "a shape's coordinate", value, "within ±1e9");
    within(point.x).and(within(point.y))
}
