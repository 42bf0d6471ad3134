//! A uniform grid with no bounds, hashed so that neighbouring cells stay neighbours.
//!
//! A cell's key is `line * width + place`, wrapped into a table sized by the number of bodies.
//! Lines run across the crowd's short axis. With bodies sorted by key, the cells side by side in a
//! line hold one unbroken run of rows. Distant cells may share a key, which costs a distance test.

use std::ops::Range;

use educe::Educe;
use glam::Vec2;
use rayon::prelude::*;
use wide::i32x8;

use crate::buffer::{self, Spare};
use crate::math::{Aabb, Lanes, Level, Rows, Scratch, Simd, Vec2s, WIDTH, with_best_simd};
use crate::parallel;
use crate::tuning::CHUNK;

/// How positions become keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Layout {
    /// The side of a cell.
    pub cell: f32,
    /// Whether line follows line along x.
    pub long_axis_is_x: bool,
    /// The cells in a line.
    pub width: u32,
    /// The cells in the table: a power of two.
    pub cells: u32,
    /// Subtracted from keys, so that the table wraps outside the crowd.
    pub offset: u32,
}

impl Layout {
    /// For `count` bodies that mostly lie within `crowd`.
    pub fn new(cell: f32, crowd: Aabb, count: usize) -> Self {
        Self::along(cell, crowd, count, (crowd.max - crowd.min).max_position() == 0)
    }

    /// The same, for bodies that are in order along one axis. Changing it moves every row, so it
    /// stays until the other is clearly longer.
    pub fn keeping(cell: f32, crowd: Aabb, count: usize, axis: usize) -> Self {
        let size = crowd.max - crowd.min;
        Self::along(cell, crowd, count, (axis == 0) != (size[1 - axis] > 1.5 * size[axis]))
    }

    fn along(cell: f32, crowd: Aabb, count: usize, long_axis_is_x: bool) -> Self {
        let size = ((crowd.max - crowd.min) / cell + 4.0).min(Vec2::splat(1e9));
        let wanted = (size.element_product() as usize).clamp(count, 3 * count).max(256);
        let cells = wanted.next_power_of_two() as u32;
        let (length, across) = if long_axis_is_x { (size.x, size.y) } else { (size.y, size.x) };
        let mut width = (across as u32).clamp(4, (2 * cells).isqrt());
        if length * width as f32 > cells as f32 {
            // The lines wrap. A shift near the golden ratio lands each turn beside the others.
            let skewed = |width: &u32| (0.3..0.45).contains(&((cells % width) as f32 / *width as f32));
            width = (width..width + width / 2).find(skewed).unwrap_or(width);
        }
        let layout = Self { cell, long_axis_is_x, width, cells, offset: 0 };
        Self { offset: layout.keys(Vec2s::splat(crowd.min - cell))[0], ..layout }
    }

    /// The line of each point, and its place in that line.
    #[inline(always)]
    fn coordinates<L: Simd>(&self, points: Vec2s<L>) -> [i32x8; 2] {
        let [line, place] = if self.long_axis_is_x { [points.x, points.y] } else { [points.y, points.x] };
        [self.index(line), self.index(place)]
    }

    #[inline(always)]
    fn index<L: Simd>(&self, at: L) -> i32x8 {
        let limit = L::splat(1e9);
        Into::<Lanes>::into((at * (1.0 / self.cell)).within(-limit, limit).round_down()).fast_trunc_int()
    }

    #[inline(always)]
    pub fn keys<L: Simd>(&self, points: Vec2s<L>) -> Rows {
        let [line, place] = self.coordinates(points);
        let key = line * i32x8::splat(self.width as i32) + place - i32x8::splat(self.offset as i32);
        bytemuck::cast(key & i32x8::splat(self.cells as i32 - 1))
    }

    /// The keys of the rows from `first`, or one past the last cell for those that do not belong in the grid.
    #[inline(always)]
    fn fill_keys<L: Simd>(
        &self,
        _: Level<L>,
        keys: &mut [Rows],
        first: usize,
        points: &impl Fn(usize) -> (Vec2s, Lanes),
    ) {
        let outside = Lanes::splat(f32::from_bits(self.cells));
        for (keys, start) in keys.iter_mut().zip((first..).step_by(WIDTH)) {
            let (points, inside) = (*points)(start);
            *keys = bytemuck::cast(inside.select(bytemuck::cast(self.keys(points.to::<L>())), outside));
        }
    }
}

/// Consecutive unsorted rows whose keys lie in one bucket of cells.
#[derive(Clone, Debug)]
struct Streak {
    bucket: u32,
    rows: Range<u32>,
}

/// Where each cell's bodies start, once they are sorted.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Grid {
    pub layout: Layout,
    /// The first sorted row of each cell, and then the end of the last.
    pub starts: Vec<u32>,
    keys: Spare<Vec<Rows>>,
    streaks: Spare<Vec<Vec<Streak>>>,
    buckets: Spare<Vec<Vec<Range<u32>>>>,
}

impl Grid {
    /// Sorts `count` rows by cell, and leaves their old rows in `order`.
    ///
    /// `points` gives eight positions from a row on, with a mask of those that belong in the grid.
    /// The others go last. This is a stable counting sort: the table is cut into buckets, and each
    /// counts its own rows, which arrive in few streaks because the last order still nearly holds.
    pub fn sort(
        &mut self,
        layout: Layout,
        count: usize,
        points: impl Fn(usize) -> (Vec2s, Lanes) + Sync,
        order: &mut Vec<u32>,
    ) {
        let bucket_cells = (8 * layout.width).next_power_of_two().max(CHUNK as u32).min(layout.cells);
        self.layout = layout;
        self.find_streaks(count, bucket_cells.ilog2(), points);
        self.buckets.resize_with((layout.cells / bucket_cells) as usize + 1, Vec::new);
        self.buckets.iter_mut().for_each(Vec::clear);
        for streak in self.streaks.iter().flatten() {
            self.buckets[streak.bucket as usize].push(streak.rows.clone());
        }

        order.resize(count, 0);
        self.starts.resize(layout.cells as usize + 1, 0);
        let (mut rest, mut tasks) = (order.as_mut_slice(), Scratch::new());
        for (streaks, starts) in self.buckets.iter().zip(self.starts.chunks_mut(bucket_cells as usize)) {
            let first = (count - rest.len()) as u32;
            let order;
            (order, rest) = rest.split_at_mut(streaks.iter().map(Range::len).sum());
            tasks.push((streaks, first, starts, order));
        }
        let keys = self.keys.as_flattened();
        parallel::each(&mut *tasks, |(streaks, first, starts, order)| {
            sort_bucket(keys, streaks, *first, starts, order);
        });
    }

    fn find_streaks(&mut self, count: usize, shift: u32, points: impl Fn(usize) -> (Vec2s, Lanes) + Sync) {
        let layout = self.layout;
        self.keys.resize(count.div_ceil(WIDTH), Rows::default());
        self.streaks.resize_with(count.div_ceil(CHUNK), Vec::new);
        let chunks = self.keys.par_chunks_mut(CHUNK / WIDTH).zip(&mut *self.streaks).enumerate();
        parallel::each(chunks, |(chunk, (keys, streaks))| {
            let rows = chunk * CHUNK..count.min((chunk + 1) * CHUNK);
            let lent = &mut *keys;
            with_best_simd!(level, [lent], layout.fill_keys(level, lent, rows.start, &points));
            // The first sort finds a streak for nearly every row; later ones should not keep the room.
            let last = streaks.len();
            streaks.clear();
            buffer::trim(streaks, last);
            let mut row = rows.start as u32;
            for keys in keys.as_flattened()[..rows.len()].chunk_by(|a, b| a >> shift == b >> shift) {
                streaks.push(Streak { bucket: keys[0] >> shift, rows: row..row + keys.len() as u32 });
                row += keys.len() as u32;
            }
        });
    }

    /// The end of its rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.starts.last().map_or(0, |&end| end as usize)
    }

    /// The rows of `count` cells from `key` on: two runs where the table wraps.
    #[inline]
    pub fn runs(&self, key: u32, count: u32) -> [Range<usize>; 2] {
        let cells = self.layout.cells;
        let (first, start) = (key & (cells - 1), |cell: u32| self.starts[cell as usize] as usize);
        let end = first + count.min(cells);
        [start(first)..start(end.min(cells)), start(0)..start(end.saturating_sub(cells))]
    }

    /// Runs that hold every row whose position was in `area`, and no row twice.
    #[inline]
    pub fn runs_in(&self, area: Aabb) -> impl Iterator<Item = Range<usize>> {
        let (key, lines, cells) = self.cover(area);
        (0..lines).flat_map(move |line| self.runs(key + line * self.layout.width, cells))
    }

    /// About how many tests of eight rows [`runs_in`](Self::runs_in) leads to.
    pub fn cost_of(&self, area: Aabb) -> usize {
        let (_, lines, cells) = self.cover(area);
        lines as usize * (1 + cells as usize / WIDTH)
    }

    /// The first key of an area, its lines, and the cells to take from each.
    #[inline]
    fn cover(&self, area: Aabb) -> (u32, u32, u32) {
        let corners = Vec2s::of(|lane| if lane == 0 { area.min } else { area.max });
        let span = |at: i32x8| (i64::from(at.as_array()[1]) - i64::from(at.as_array()[0]) + 1).max(0) as u64;
        let [lines, places] = self.layout.coordinates(corners).map(span);
        let (key, Layout { width, cells, .. }) = (self.layout.keys(corners)[0], self.layout);
        match lines.saturating_sub(1) * u64::from(width) + places {
            all if all >= u64::from(cells) => (0, 1, cells),
            all if places >= u64::from(width) => (key, 1, all as u32),
            _ => (key, lines as u32, places as u32),
        }
    }
}

fn sort_bucket(keys: &[u32], streaks: &[Range<u32>], first: u32, starts: &mut [u32], order: &mut [u32]) {
    if streaks.is_empty() {
        return starts.fill(first);
    }
    let mask = starts.len() - 1;
    let cells = |rows: &Range<u32>| {
        keys[rows.start as usize..rows.end as usize].iter().map(|&key| key as usize & mask)
    };
    starts.fill(0);
    streaks.iter().for_each(|rows| cells(rows).for_each(|cell| starts[cell] += 1));
    let mut end = first;
    for start in starts.iter_mut() {
        end += *start;
        *start = end;
    }
    for rows in streaks.iter().rev() {
        for (cell, row) in cells(rows).zip(rows.clone()).rev() {
            starts[cell] -= 1;
            order[(starts[cell] - first) as usize] = row;
        }
    }
}
