//! Digging, which turns a fixed shape into terrain at the first touch.

use anyhow::Result;
use shingle::{BodyKind, BodyRef, Form, Region, Shape, Terrain, Vec2};

use super::setup::Setup;
use crate::Stroke;
use crate::capture::region_of;
use crate::extent::bounds_of;

/// The side of a new terrain's cells, in pixels, unless the shape is too thin for that.
const CELL: f32 = 3.0;
/// A shape that would need more cells is left whole.
const MOST_CELLS: f32 = 1e6;

impl Setup {
    /// Digs from the last place of the pointer to where it is.
    pub fn dig(&mut self, stroke: &Stroke, last: Vec2) -> Result<()> {
        let (way, radius) = (stroke.to - last, stroke.brush().unwrap_or_default());
        let spade =
            if way == Vec2::ZERO { Shape::ball(radius) } else { Shape::capsule(way.length(), radius) };
        let spade = Region::new(spade, last.midpoint(stroke.to), way.to_angle());
        for id in self.world.query().in_shape(spade.shape(), spade.position(), spade.angle())? {
            if let Some(terrain) = self.as_terrain(self.world.body(id)?, stroke.pixel) {
                self.world.add_terrain(terrain)?;
                self.world.remove(id)?;
            }
        }
        Ok(self.world.dig(&spade).map(drop)?)
    }

    /// What holds a joint is left whole, as the joint would go with it.
    fn as_terrain(&self, body: BodyRef, pixel: f32) -> Option<Terrain> {
        let is_plain =
            !matches!(body.shape().form(), Form::Tile(_)) && self.world.joints_of(body.id()).next().is_none();
        if body.kind() != BodyKind::Fixed || !is_plain || self.encloses(body) {
            return None;
        }
        let size = bounds_of(body).size();
        let thickness = body.shape().area() / size.length();
        let cell = (CELL * pixel).max((size.element_product() / MOST_CELLS).sqrt()).min(thickness / 3.0);
        (size.element_product() < 2.0 * MOST_CELLS * cell * cell)
            .then(|| Terrain::from_region(region_of(body), cell).template(body.to_body()))
    }
}
