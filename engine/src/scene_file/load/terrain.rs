//! The entries that make terrain.

use super::Loader;
use crate::error::check;
use crate::scene_file::entries::TerrainKeys;
use crate::scene_file::error::{Fault, Under, need};
use crate::{BodyKind, Shape, Terrain, Vec2};

impl Loader {
    pub(super) fn add_terrain(&mut self, keys: TerrainKeys) -> Result<(), Fault> {
        let cell = need(keys.cell, "cell")?;
        let terrain = match (keys.rows, keys.values, keys.region) {
            (Some(rows), None, None) => of_rows(&pictured(&rows).under("rows")?, cell).under("rows")?,
            (None, Some(values), None) => of_rows(&values, cell).under("values")?,
            (None, None, region @ Some(_)) => Terrain::from_region(self.region(region)?, cell),
            _ => return Err(Fault::new("give exactly one of `rows`, `values` and `region`")),
        };
        let mut body = keys.body.unwrap_or_default();
        if !body.assigned.has("kind") {
            body.assigned.set("kind", &BodyKind::Fixed);
        }
        let template = self.template(Some(body), Some(Shape::point()))?;
        let terrain = terrain.corner(keys.corner.map_or(Vec2::ZERO, Vec2::from)).template(template);
        let (counts, _) = terrain.grid()?;
        self.cells += (counts[0] + 1) * (counts[1] + 1);
        check::count("cells of terrain in a scene file", self.cells, 2 * Terrain::MAX_CELLS)?;
        self.count_bodies(Terrain::tile_count(counts))?;
        let ids = self.world.add_terrain(terrain)?;
        for &id in &ids {
            self.parts.count(&self.world.body(id)?.shape(), 1)?;
        }
        self.name_group(keys.name, ids).map(drop)
    }
}

/// The values of a picture in which `#` is ground, and `.` or a space is air. A short row ends in air.
fn pictured(rows: &[String]) -> Result<Vec<Vec<f32>>, Fault> {
    let columns = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    check::count("cells in a terrain", columns.saturating_mul(rows.len()), Terrain::MAX_CELLS)?;
    let value = |mark: char| match mark {
        '#' => Ok(1.0),
        '.' | ' ' => Ok(-1.0),
        _ => Err(Fault::new(format!("{mark:?} is neither ground, `#`, nor air, `.`"))),
    };
    let row = |text: &String| {
        text.chars().chain(std::iter::repeat('.')).take(columns).map(value).collect::<Result<_, _>>()
    };
    rows.iter().enumerate().map(|(index, text)| row(text).under_index(index)).collect()
}

/// The first row is the highest, as in a picture.
fn of_rows(rows: &[Vec<f32>], cell: f32) -> Result<Terrain, Fault> {
    let columns = rows.first().map_or(0, Vec::len);
    match rows.iter().position(|row| row.len() != columns) {
        Some(index) => {
            Err(Fault::new(format!("this row has {} values, and the first has {columns}", rows[index].len())))
                .under_index(index)
        }
        None => Ok(Terrain::from_values(columns, rows.iter().rev().flatten().copied(), cell)),
    }
}
