//! Giving the pieces of a shape surfaces of their own.

use glam::Vec2;

use super::{Form, Piece, Pieces, Shape};
use crate::math::{rotation, unrotate};
use crate::surface::{Filter, Material, Surface};

impl Shape {
    /// This shape, with a material in place of its body's. It is meant for a piece of a
    /// [compound](Self::compound): a whole body is faster with [`Body::material`](crate::Body::material).
    #[must_use]
    pub fn material(self, material: Material) -> Self {
        self.form().covered(Surface { material: Some(material), ..Surface::default() }).into()
    }

    /// This shape, with a filter in place of its body's. A body with [`Filter::NONE`] still collides with nothing.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        self.form().covered(Surface { filter: Some(filter), ..Surface::default() }).into()
    }

    /// This shape, with a density in place of its body's. It moves the centre of mass of a [compound](Self::compound).
    #[must_use]
    pub fn density(self, density: f32) -> Self {
        self.form().covered(Surface { density: Some(density), ..Surface::default() }).into()
    }

    /// This shape with a `density` for the pieces that have none, if others have one.
    #[inline]
    pub(crate) fn with_missing_densities(&self, density: f32) -> Option<Self> {
        self.geometry().filter(|it| it.mass.is_none())?.pieces.as_ref().filter(|it| it.has_densities)?;
        let filled =
            |_, piece: &Piece| Surface { density: piece.surface.density.or(Some(density)), ..piece.surface };
        Some(self.clone().with_surfaces(filled))
    }

    /// This shape, as a [sensor](crate::Body::sensor) on a body whose other pieces are solid. It adds no mass
    /// to them.
    #[must_use]
    pub fn sensor(self, sensor: bool) -> Self {
        self.with_surfaces(|_, piece| Surface { sensor, ..piece.surface })
    }

    /// This shape, solid only to what meets it within 60° of one `side`. All else passes through, until it
    /// is clear again. The side turns with the shape.
    ///
    /// ```
    /// # use shingle::{Body, Shape};
    /// let ledge = Body::fixed(Shape::rect(4.0, 0.2).one_way([0.0, 1.0]));
    /// ```
    #[must_use]
    #[doc(alias("one_sided", "update_as_oneway_platform"))]
    pub fn one_way(self, side: impl Into<Vec2>) -> Self {
        self.form().covered(Surface { one_way: Some(side.into()), ..Surface::default() }).into()
    }

    /// This shape as a compound, with the surface that a function gives each piece and its index.
    pub(crate) fn with_surfaces(self, surface: impl Fn(usize, &Piece) -> Surface) -> Self {
        let mut pieces = self.form().into_pieces();
        pieces.iter_mut().enumerate().for_each(|(index, piece)| piece.surface = surface(index, piece));
        Form::Compound(pieces).into()
    }

    /// The surface of a piece, if there is such a one.
    pub(crate) fn surface(&self, piece: u32) -> Option<Surface> {
        match &self.0 {
            super::Repr::Parts(built) if let Form::Compound(pieces) = &built.form => {
                pieces.get(piece as usize).map(|piece| piece.surface)
            }
            _ => (piece == 0).then(Surface::default),
        }
    }

    #[inline]
    pub(crate) fn pieces(&self) -> Option<&Pieces> {
        self.geometry()?.pieces.as_deref()
    }

    #[inline]
    pub(crate) fn has_surfaces(&self) -> bool {
        self.pieces().is_some_and(Pieces::have_surfaces)
    }
}

impl Form {
    /// This form as a compound, with what a surface sets. Its pieces keep the rest.
    pub(crate) fn covered(self, surface: Surface) -> Self {
        let mut pieces = self.into_pieces();
        for piece in &mut pieces {
            let (own, turn) = (piece.surface, rotation(piece.angle()));
            piece.surface = Surface {
                material: surface.material.or(own.material),
                filter: surface.filter.or(own.filter),
                density: surface.density.or(own.density),
                sensor: surface.sensor || own.sensor,
                one_way: surface.one_way.map(|side| unrotate(turn, side)).or(own.one_way),
            };
        }
        Self::Compound(pieces)
    }
}
