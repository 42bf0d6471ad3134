//! A tile of terrain: a grid of depths, and the convex parts that marching squares cuts it into.

use arrayvec::ArrayVec;
use glam::Vec2;

use super::{Convex, Shape};
use crate::error::{Error, check};

/// An outline keeps this share of a cell clear of each point of the grid, so that no side has no length.
const CLEARANCE: f32 = 1.0 / 32.0;

/// A grid of points, each with its depth below the ground. The first is at the origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    pub(crate) columns: usize,
    pub(crate) cell: f32,
    /// Row by row from the low end, in 127ths of a cell. Above zero is solid.
    pub(crate) depths: Vec<i8>,
    pub(crate) rounding: f32,
}

/// The corners of what is solid of a cell, each with whether it lies on the surface.
type Patch = ArrayVec<(Vec2, bool), 6>;

impl Tile {
    /// The distance between two points of the grid.
    pub fn cell(&self) -> f32 {
        self.cell
    }

    /// From its first point to its last.
    pub fn size(&self) -> Vec2 {
        self.point(self.columns.saturating_sub(1), self.rows().saturating_sub(1))
    }

    fn rows(&self) -> usize {
        self.depths.len() / self.columns.max(1)
    }

    fn point(&self, column: usize, row: usize) -> Vec2 {
        Vec2::new(column as f32, row as f32) * self.cell
    }

    /// A depth in cells, as it is stored. What is solid stays so.
    pub(crate) fn rounded(cells: f32) -> i8 {
        let depth = (127.0 * cells.clamp(-1.0, 1.0)).round() as i8;
        if cells > 0.0 { depth.max(1) } else { depth }
    }

    /// This tile, with the depth that a function gives each point and its old depth. `None` if that changes nothing.
    pub(crate) fn edited(&self, mut depth: impl FnMut(Vec2, i8) -> i8) -> Option<Self> {
        let points =
            (0..self.depths.len()).map(|index| self.point(index % self.columns, index / self.columns));
        let depths: Vec<i8> = points.zip(&self.depths).map(|(point, &old)| depth(point, old)).collect();
        (depths != self.depths).then_some(Self { depths, ..*self })
    }

    /// Its cells, as the column and the row of their low corners.
    fn cells(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let columns = self.columns - 1;
        (0..self.rows() - 1).flat_map(move |row| (0..columns).map(move |column| (column, row)))
    }

    fn corners(&self, (column, row): (usize, usize)) -> [(Vec2, f32); 4] {
        [(column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1)].map(|(column, row)| {
            (self.point(column, row), f32::from(self.depths[row * self.columns + column]))
        })
    }

    /// What is solid of a cell. Two corners that are solid across it are joined, which keeps that convex.
    fn patch(&self, cell: (usize, usize)) -> Patch {
        let (corners, mut patch) = (self.corners(cell), Patch::new());
        for (index, &(from, depth)) in corners.iter().enumerate() {
            patch.extend((depth > 0.0).then_some((from, false)));
            // Both cells of a side find its crossing from the solid end, and so agree to the bit.
            let mut ends = [(from, depth), corners[(index + 1) % 4]];
            ends.sort_by(|a, b| b.1.total_cmp(&a.1));
            let [(inside, depth), (outside, height)] = ends;
            if depth > 0.0 && height <= 0.0 {
                let share = (depth / (depth - height)).clamp(CLEARANCE, 1.0 - CLEARANCE);
                patch.push((inside + (outside - inside) * share, true));
            }
        }
        patch
    }

    /// Full cells are merged into boxes. A tile that is all dug away keeps one point, which nothing can touch.
    pub(super) fn parts(&self) -> Result<Vec<Convex>, Error> {
        check::size("cell", self.cell)?;
        check::count("depths in a tile", self.depths.len(), Shape::MAX_PARTS)?;
        let is_grid = self.columns >= 2 && self.rows() >= 2 && self.depths.len().is_multiple_of(self.columns);
        check::that(is_grid, "columns", self.columns as f32, "at least 2, and fill at least 2 whole rows")?;
        check::size("the size of a tile", self.size().max_element())?;
        let is_full = |cell| self.corners(cell).iter().all(|corner| corner.1 > 0.0);
        let (mut left, mut parts) = (self.cells().map(is_full).collect::<Vec<_>>(), Vec::new());
        let (columns, rows) = (self.columns - 1, self.rows() - 1);
        for (column, row) in self.cells() {
            let width = left[row * columns..][column..columns].iter().take_while(|&&it| it).count();
            let run = |row: usize| row * columns + column..row * columns + column + width;
            let corners: ArrayVec<Vec2, 6> = if width > 0 {
                let height = (row..rows).take_while(|&row| left[run(row)].iter().all(|&it| it)).count();
                (row..row + height).for_each(|row| left[run(row)].fill(false));
                let ends = [(0, 0), (width, 0), (width, height), (0, height)];
                ends.into_iter().map(|(across, up)| self.point(column + across, row + up)).collect()
            } else if is_full((column, row)) {
                continue;
            } else {
                self.patch((column, row)).into_iter().map(|corner| corner.0).collect()
            };
            parts.extend((!corners.is_empty()).then(|| Convex::new(&corners, self.rounding)));
        }
        Ok(if parts.is_empty() { vec![Convex::POINT] } else { parts })
    }

    /// The lines between ground and air, of a valid tile.
    pub(super) fn surface(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.cells().map(|cell| self.patch(cell)).flat_map(|patch| {
            let sides = (0..patch.len()).map(move |index| [patch[index], patch[(index + 1) % patch.len()]]);
            sides.filter(|[from, to]| from.1 && to.1).map(|side| side.map(|corner| corner.0))
        })
    }
}
