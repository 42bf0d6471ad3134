//! Which piece of a compound each convex part belongs to, and what that piece's surface is like.

use std::ops::Range;

use super::{Convex, Piece, Shape};
use crate::error::{Error, ShapeFault, check};
use crate::math::rotation;
use crate::surface::{Material, Surface};

#[derive(Debug, Default)]
pub struct Pieces {
    /// Where each piece's parts end.
    ends: Vec<u32>,
    /// One for each piece, or none if all are the default. One-way sides are unit vectors of the compound.
    surfaces: Vec<Surface>,
    pub has_filters: bool,
    pub has_sensors: bool,
    pub has_densities: bool,
    /// The widest range of cohesion among their own materials.
    pub cohesion_reach: f32,
}

impl Pieces {
    /// The convex parts of a compound, and their pieces.
    pub(super) fn of(pieces: &[Piece]) -> Result<(Vec<Convex>, Self), Error> {
        let (mut parts, mut all) = (Vec::new(), Self::default());
        for piece in pieces {
            parts.extend(piece.parts()?);
            check::count("parts in a shape", parts.len(), Shape::MAX_PARTS)?;
            all.ends.push(parts.len() as u32);
        }
        if pieces.iter().any(|piece| piece.surface != Surface::default()) {
            pieces.iter().for_each(|piece| all.add_surface(piece));
        }
        if parts.is_empty() { Err(ShapeFault::Empty.into()) } else { Ok((parts, all)) }
    }

    fn add_surface(&mut self, piece: &Piece) {
        let (surface, material) = (piece.surface, piece.surface.material.unwrap_or_default());
        self.has_filters |= surface.filter.is_some();
        self.has_sensors |= surface.sensor;
        self.has_densities |= surface.density.is_some();
        self.cohesion_reach = self.cohesion_reach.max(material.reach());
        let side = surface.one_way.map(|side| side.as_dvec2().normalize().as_vec2());
        self.surfaces.push(Surface { one_way: side.map(|it| rotation(piece.angle()).rotate(it)), ..surface });
    }

    #[inline]
    pub fn have_surfaces(&self) -> bool {
        !self.surfaces.is_empty()
    }

    #[inline]
    pub fn piece_of(&self, part: usize) -> u32 {
        self.ends.partition_point(|&end| end as usize <= part) as u32
    }

    #[inline]
    pub fn surface_of(&self, part: usize) -> Option<&Surface> {
        self.have_surfaces().then(|| self.surfaces.get(self.piece_of(part) as usize))?
    }

    /// A piece's own material, if it has one.
    pub fn material_of(&self, piece: u32) -> Option<&Material> {
        self.surfaces.get(piece as usize)?.material.as_ref()
    }

    /// The parts of a piece, if it is a sensor.
    pub fn sensor_parts(&self, piece: u32) -> Option<Range<usize>> {
        let piece = piece as usize;
        self.surfaces.get(piece).filter(|surface| surface.sensor)?;
        Some(piece.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[piece] as usize)
    }

    pub fn sensors(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.surfaces).filter(|(_, surface)| surface.sensor).map(|(piece, _)| piece)
    }
}
