//! Adding terrain, digging it and filling it.

use glam::Vec2;

use crate::bodies::{BodyId, BodyKind};
use crate::error::{Error, check};
use crate::math::{Aabb, Pose};
use crate::shape::{Form, Shape, Tile};
use crate::sources::{Region, Stamp, Terrain};
use crate::world::World;

type Edit = fn(&Stamp, &Tile, Pose) -> Option<Tile>;

impl World {
    /// Adds a terrain as tiles of 16 × 16 cells, and returns their handles. Each is a body like any other.
    ///
    /// # Errors
    ///
    /// If a value is out of range, the values fill no whole rows, the template is dynamic or invalid, or there would be
    /// too many cells, bodies or convex parts.
    pub fn add_terrain(&mut self, terrain: Terrain) -> Result<Vec<BodyId>, Error> {
        let tiles = terrain.tiles()?;
        if tiles.iter().any(|tile| tile.kind == BodyKind::Dynamic) {
            return Err(Error::Unsupported("a terrain's template must be fixed or kinematic"));
        }
        self.spawn_all(tiles)
    }

    /// Takes a region out of all terrain, and returns the area that it has lost.
    ///
    /// Only the tiles that change are rebuilt, and only what lies on those wakes.
    ///
    /// # Errors
    ///
    /// If the region is invalid, or there would be too many convex parts.
    pub fn dig(&mut self, region: &Region) -> Result<f32, Error> {
        region.validate()?;
        self.edit_terrain(&Stamp::new(region.parts().collect()), region.position(), Stamp::dig).map(f32::abs)
    }

    /// Makes all terrain solid within a region, as far as its grid reaches, and returns the area that it has gained.
    ///
    /// # Errors
    ///
    /// As [`dig`](Self::dig).
    pub fn fill_terrain(&mut self, region: &Region) -> Result<f32, Error> {
        region.validate()?;
        self.edit_terrain(&Stamp::new(region.parts().collect()), region.position(), Stamp::fill)
    }

    /// Lets the awake and the kinematic bodies that [dig](crate::Body::digs) do so.
    pub(crate) fn run_diggers(&mut self) {
        if !self.store.has_diggers {
            return;
        }
        let awake = (0..self.store.awake).map(|row| (&self.store.dynamic, row));
        let kinematic =
            self.obstacles.kinematic_rows.iter().map(|&row| (&self.store.obstacles, row as usize));
        let stamps =
            awake.chain(kinematic.filter(|(table, row)| *row < table.len())).filter_map(|(table, row)| {
                let (reach, center) = (table.traits[row].digs?, table.position(row));
                let mut parts = Vec::from_iter(
                    (0..table.part_count(row)).map(|it| table.part_ref(row, it).seen_from(center)),
                );
                parts.iter_mut().for_each(|part| part.radius += reach);
                Some((Stamp::new(parts), center))
            });
        for (stamp, center) in stamps.collect::<Vec<_>>() {
            // In a world with no room for more parts, the ground stays and stops the body.
            _ = self.edit_terrain(&stamp, center, Stamp::dig);
        }
    }

    /// The stamp lies about `origin`. Returns the area that the terrain has gained.
    fn edit_terrain(&mut self, stamp: &Stamp, origin: Vec2, edit: Edit) -> Result<f32, Error> {
        let (obstacles, wrap, area) = (&self.store.obstacles, self.settings.wrap(), stamp.bounds());
        let edited = |row: usize| {
            let old = obstacles.shape(row)?;
            let tile = old.as_tile()?;
            let reach = Aabb::around(obstacles.position(row) - origin, tile.size().length() + tile.cell());
            let mut new: Option<Tile> = None;
            for shift in
                wrap.shifts_of(area.moved(origin)).filter(|&shift| reach.overlaps(&area.moved(shift)))
            {
                let pose = obstacles.pose_from(row, origin + shift);
                new = edit(stamp, new.as_ref().unwrap_or(tile), pose).or(new);
            }
            Some((obstacles.id[row], old.clone(), Shape::from(Form::Tile(new?))))
        };
        let edits: Vec<_> = (0..obstacles.len()).filter_map(edited).collect();
        let added: usize =
            edits.iter().map(|(_, old, new)| new.part_count().saturating_sub(old.part_count())).sum();
        check::count("convex parts in a world", self.store.total_parts() + added, Self::MAX_PARTS)?;
        edits.into_iter().try_fold(0.0, |gained, (id, old, new)| {
            let area = new.area() - old.area();
            self.body_mut(id)?.set_shape(new).map(|()| gained + area)
        })
    }
}
