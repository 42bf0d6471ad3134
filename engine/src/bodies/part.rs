//! One convex part of a body, with what its piece and its body together make of it.

use glam::Vec2;

use super::{BodyId, Table};
use crate::math::rotation;
use crate::shape::{Convex, Pieces};
use crate::surface::{Filter, Material, Surface};

/// A body and one of its parts, wherever sorting moves it.
pub type PartName = (BodyId, u32);

#[derive(Clone, Copy)]
pub struct PartRef<'a> {
    pub table: &'a Table,
    pub row: usize,
    pub index: usize,
    /// That of its piece, if any piece of the body has one.
    surface: Option<&'a Surface>,
}

impl<'a> PartRef<'a> {
    #[inline]
    pub fn name(&self) -> PartName {
        (self.table.id[self.row], self.index as u32)
    }

    #[inline]
    pub fn piece(&self) -> u32 {
        self.table
            .geometry(self.row)
            .and_then(|it| it.pieces.as_ref())
            .map_or(0, |it| it.piece_of(self.index))
    }

    #[inline]
    pub fn material(&self) -> &'a Material {
        self.surface.and_then(|it| it.material.as_ref()).unwrap_or(&self.table.material[self.row])
    }

    #[inline]
    pub fn filter(&self) -> Filter {
        let body = self.table.filter[self.row];
        self.surface.and_then(|it| it.filter).map_or(body, |own| Filter {
            mask: if body.mask == 0 { 0 } else { own.mask },
            group: if own.group == 0 { body.group } else { own.group },
            ..own
        })
    }

    #[inline]
    pub fn is_sensor(&self) -> bool {
        self.table.traits[self.row].sensor || self.surface.is_some_and(|it| it.sensor)
    }

    /// Its outline, with a point of the world as the origin.
    #[inline]
    pub fn seen_from(&self, viewpoint: Vec2) -> Convex {
        self.table.part(self.row, self.index, self.table.pose_from(self.row, viewpoint))
    }

    /// The side on which alone it is solid, in the world.
    #[inline]
    pub fn one_way(&self) -> Option<Vec2> {
        Some(self.surface?.one_way?.rotate(rotation(self.table.angle[self.row])))
    }

    /// Whether two parts of bodies that [may collide](super::Store::may_collide) do.
    #[inline]
    pub fn meets(&self, other: &PartRef) -> bool {
        self.surface.or(other.surface).is_none()
            || !self.is_sensor() && !other.is_sensor() && self.filter().meets(other.filter())
    }
}

impl Table {
    #[inline]
    pub fn part_ref(&self, row: usize, index: usize) -> PartRef<'_> {
        PartRef { table: self, row, index, surface: self.surfaces(row).and_then(|it| it.surface_of(index)) }
    }

    /// A body's pieces, if any differs from it.
    #[inline]
    pub fn surfaces(&self, row: usize) -> Option<&Pieces> {
        self.has_surfaces().then(|| self.shape(row)?.pieces().filter(|pieces| pieces.have_surfaces()))?
    }

    /// The widest range of cohesion on a body.
    #[inline]
    pub fn cohesion_reach(&self, row: usize) -> f32 {
        let reach = self.material[row].reach();
        self.surfaces(row).map_or(reach, |pieces| pieces.cohesion_reach.max(reach))
    }

    /// Whether a body, or any piece of it, is a sensor.
    #[inline]
    pub fn senses(&self, row: usize) -> bool {
        self.traits[row].sensor || self.surfaces(row).is_some_and(|pieces| pieces.has_sensors)
    }
}
