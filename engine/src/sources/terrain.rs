//! Ground that can be dug: its description, and the tiles that it is cut into.

use glam::Vec2;

use super::Region;
use super::region::bounds_of;
use crate::bodies::Body;
use crate::error::{Error, check};
use crate::math::{Aabb, Pose, Tree};
use crate::shape::{Convex, Form, Shape, Tile};

/// The cells along the side of a tile. An edit rebuilds the tiles that it touches, and wakes what lies on them.
const TILE: usize = 16;

/// Ground on a grid of square cells, to [add](crate::World::add_terrain), [dig](crate::World::dig) and
/// [fill](crate::World::fill_terrain). Its values are checked when it is added.
///
/// ```
/// # use shingle::*;
/// # let mut world = World::new(Settings::default())?;
/// let hills = (0..200 * 50).map(|cell| 20.0 + 8.0 * ((cell % 200) as f32 / 15.0).sin() - (cell / 200) as f32);
/// world.add_terrain(Terrain::from_values(200, hills, 0.25).corner([-25.0, -5.0]))?;
/// let area = world.dig(&Region::circle([0.0, 0.0], 2.0))?;
/// assert!(area > 5.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[doc(alias("heightfield", "voxels", "destructible", "march_soft"))]
pub struct Terrain {
    source: Source,
    cell: f32,
    corner: Vec2,
    template: Body,
}

#[derive(Clone, Debug, PartialEq)]
enum Source {
    Values { columns: usize, values: Vec<f32> },
    Region(Region),
}

impl Terrain {
    /// The most cells in one terrain.
    pub const MAX_CELLS: usize = 1 << 24;

    /// Solid where a value is above zero, with an outline that passes smoothly between the values. There is one for the
    /// middle of each cell, row by row from the lowest y. A cell is `cell` wide.
    pub fn from_values(columns: usize, values: impl IntoIterator<Item = f32>, cell: f32) -> Self {
        Self::new(
            Source::Values { columns, values: values.into_iter().take(Self::MAX_CELLS + 1).collect() },
            cell,
        )
    }

    /// The same for cells that are solid or not. The corners of the outline are cut by half a cell.
    pub fn from_bitmap(columns: usize, are_solid: impl IntoIterator<Item = bool>, cell: f32) -> Self {
        Self::from_values(columns, are_solid.into_iter().map(|it| if it { 1.0 } else { -1.0 }), cell)
    }

    /// Solid inside a region, on a grid that fills the box around that.
    pub fn from_region(region: Region, cell: f32) -> Self {
        Self::new(Source::Region(region), cell)
    }

    fn new(source: Source, cell: f32) -> Self {
        Self { source, cell, corner: Vec2::ZERO, template: Body::fixed(Shape::point()) }
    }

    /// Puts the low corner of its first cell somewhere else than at the origin. It moves a region by as much.
    pub fn corner(self, corner: impl Into<Vec2>) -> Self {
        Self { corner: corner.into(), ..self }
    }

    /// The body that each tile is a copy of, for its material, filter and user data. Its shape and pose are ignored.
    pub fn template(self, template: Body) -> Self {
        Self { template, ..self }
    }

    /// The columns and the rows, and the low corner.
    pub(crate) fn grid(&self) -> Result<([usize; 2], Vec2), Error> {
        check::size("cell", self.cell)?;
        check::vector("corner", self.corner)?;
        let (counts, low) = match &self.source {
            &Source::Values { columns, ref values } => {
                check::count("cells in a terrain", values.len(), Self::MAX_CELLS)?;
                let is_grid = !values.is_empty() && values.len().is_multiple_of(columns);
                check::that(is_grid, "columns", columns as f32, "the length of each row of values")?;
                values.iter().try_for_each(|&value| check::finite("a terrain's value", value))?;
                ([columns, values.len() / columns], Vec2::ZERO)
            }
            Source::Region(region) => {
                region.validate()?;
                let Aabb { min, max } = bounds_of(&region.parts().collect::<Vec<_>>());
                let counts = ((max - min) / self.cell - 1e-3).ceil().max(Vec2::ONE);
                (counts.to_array().map(|it| it as usize), region.position + min)
            }
        };
        check::count("cells in a terrain", counts[0].saturating_mul(counts[1]), Self::MAX_CELLS)?;
        Ok((counts, low + self.corner))
    }

    /// How many tiles a grid of so many columns and rows has.
    #[cfg(feature = "scene-files")]
    pub(crate) fn tile_count(counts: [usize; 2]) -> usize {
        counts.map(|count| (count + 1).div_ceil(TILE)).iter().product()
    }

    /// A body for each tile. The grid of depths has a border of air, which closes the outline.
    pub(crate) fn tiles(&self) -> Result<Vec<Body>, Error> {
        let ([columns, rows], low) = self.grid()?;
        let stamp = if let Source::Region(region) = &self.source {
            Some(Stamp::new(region.parts().collect()))
        } else {
            None
        };
        let tile = |(left, bottom): (usize, usize)| {
            let [width, height] = [columns + 1 - left, rows + 1 - bottom].map(|rest| rest.min(TILE) + 1);
            let origin = low + (Vec2::new(left as f32, bottom as f32) - 0.5) * self.cell;
            let depth = |index: usize| match &self.source {
                Source::Values { values, .. } => {
                    depth_at(values, [columns, rows], [left + index % width, bottom + index / width])
                }
                Source::Region(_) => -i8::MAX,
            };
            let tile = Tile {
                columns: width,
                cell: self.cell,
                depths: (0..width * height).map(depth).collect(),
                rounding: 0.0,
            };
            let filled = match (&self.source, &stamp) {
                (Source::Region(region), Some(stamp)) => {
                    stamp.fill(&tile, Pose::new(origin - self.corner - region.position, 0.0))
                }
                _ => None,
            };
            self.template.clone().shape(Form::Tile(filled.unwrap_or(tile)).into()).position(origin).angle(0.0)
        };
        let corners = (0..=rows)
            .step_by(TILE)
            .flat_map(|bottom| (0..=columns).step_by(TILE).map(move |left| (left, bottom)));
        Ok(corners.map(tile).collect())
    }
}

/// The depth at a point of the grid with its border. Values have any scale, so each is taken against its slope.
fn depth_at(values: &[f32], counts: [usize; 2], [column, row]: [usize; 2]) -> i8 {
    let value = |point: [usize; 2]| {
        let nearest = [0, 1].map(|axis| point[axis].clamp(1, counts[axis]));
        let value = f64::from(values[(nearest[1] - 1) * counts[0] + nearest[0] - 1]);
        if nearest == point { value } else { -value.abs() }
    };
    let own = value([column, row]);
    let beside = [
        [column.saturating_sub(1), row],
        [column + 1, row],
        [column, row.saturating_sub(1)],
        [column, row + 1],
    ];
    let across = beside.map(value).into_iter().filter(|&other| (other > 0.0) != (own > 0.0));
    let slope = across.map(|other| (other - own).abs()).fold(0.0, f64::max);
    Tile::rounded(if slope > 0.0 {
        (own / slope) as f32
    } else if own > 0.0 {
        1.0
    } else {
        -1.0
    })
}

/// Convex parts, ready to be dug out of tiles or filled into them.
pub(crate) struct Stamp {
    parts: Vec<Convex>,
    tree: Tree,
}

impl Stamp {
    pub fn new(parts: Vec<Convex>) -> Self {
        let mut tree = Tree::default();
        tree.rebuild(parts.iter().map(Convex::bounds));
        Self { parts, tree }
    }

    pub fn bounds(&self) -> Aabb {
        self.tree.bounds()
    }

    /// How deep a point is inside, as a tile stores that. One on a seam between two parts is inside too.
    fn depth(&self, point: Vec2, cell: f32) -> i8 {
        let near = self.tree.overlapping(Aabb::around(point, cell));
        let distance = near.map(|part| self.parts[part].nearest(point).distance).fold(cell, f32::min);
        Tile::rounded(1e-3 - distance / cell)
    }

    /// The tile has a `pose` in the stamp's coordinates. `None` if nothing changes.
    pub fn dig(&self, tile: &Tile, pose: Pose) -> Option<Tile> {
        tile.edited(
            |point, old| {
                if old == -i8::MAX { old } else { old.min(-self.depth(pose.to_world(point), tile.cell)) }
            },
        )
    }

    pub fn fill(&self, tile: &Tile, pose: Pose) -> Option<Tile> {
        tile.edited(|point, old| old.max(self.depth(pose.to_world(point), tile.cell)))
    }
}
