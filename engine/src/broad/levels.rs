//! A grid for each [size class](super::sizes), over consecutive rows, with the largest bodies first.

use std::ops::Range;

use educe::Educe;
use glam::Vec2;

use super::grid::{Grid, Layout};
use super::sample;
use super::sizes::{Class, Classes, Sizes};
use crate::bodies::{Store, Table};
use crate::math::{Lanes, Scratch, Vec2s, sample_rows};

/// The paths that bodies are sorted by. Each is filed under the middle of its own, so a cell needs room for only
/// half of its travel.
#[derive(Clone, Copy, Debug, Default)]
pub struct Paths {
    /// The velocity that the bodies roughly share, and that the grids move with.
    pub drift: Vec2,
    pub half_time: f32,
    /// The most travel in that time that cells make room for, in radii.
    pub most_travel: f32,
}

impl Paths {
    /// Those of the eight rows from `start`.
    #[inline(always)]
    pub fn middles(&self, bodies: &Table, start: usize) -> Vec2s {
        bodies.positions(start) + (bodies.velocities(start) - Vec2s::splat(self.drift)) * self.half_time
    }
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Level {
    pub grid: Grid,
    /// How far one of its bodies reaches from where it was sorted, seen from the drift.
    pub reach: f32,
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Levels {
    pub all: Vec<Level>,
}

impl Level {
    pub fn rows(&self) -> Range<usize> {
        self.grid.starts[0] as usize..self.grid.len()
    }
}

impl Levels {
    /// The side of the largest cells.
    pub fn cell(&self) -> f32 {
        self.all.first().map_or(1.0, |level| level.grid.layout.cell)
    }

    /// How many rows were sorted into them.
    pub fn len(&self) -> usize {
        self.all.last().map_or(0, |level| level.grid.len())
    }

    /// Fits a grid to each class, and sorts the awake rows by their cells. Solid bodies of no class lie
    /// among those of the first, and the others come last.
    pub fn sort(&mut self, store: &mut Store, classes: &[Class], paths: Paths, swell: f32) -> Classes<Sizes> {
        let (bodies, count, sampled) = (&store.dynamic, store.awake, sample::solid_rows(store));
        let sizes: Classes<Sizes> =
            classes.iter().map(|class| class.measure(bodies, count, paths, swell)).collect();
        self.all.resize_with(classes.len(), Level::default);
        // The old row of each new one, and the same for one level.
        let (mut order, mut part, mut first) = (Scratch::new(), Scratch::new(), 0);
        for (index, (level, sizes)) in self.all.iter_mut().zip(&sizes).enumerate() {
            let holds = |radius: Lanes| match index {
                0 => classes[1..]
                    .iter()
                    .fold(radius.simd_gt(Lanes::ZERO), |it, class| it & !class.holds_lanes(radius)),
                _ => classes[index].holds_lanes(radius),
            };
            let members = sampled.iter().filter(|&&row| holds(Lanes::splat(bodies.radius[row])).any());
            let places = members.map(|&row| bodies.position(row));
            let share = count * places.clone().count() / sampled.len().max(1);
            let layout = Layout::keeping(
                sizes.cell,
                sample::crowd(places.clone()),
                share,
                sample::sorted_axis(places),
            );
            level.grid.sort(
                layout,
                count,
                #[inline(always)]
                |start| (paths.middles(bodies, start), holds(bodies.solid_radii(start))),
                if index == 0 { &mut order } else { &mut part },
            );
            if index > 0 {
                order.truncate(first);
                order.extend_from_slice(&part[..level.grid.len()]);
                level.grid.starts.iter_mut().for_each(|start| *start += first as u32);
            }
            level.reach = (0.5 * sizes.cell).max(sizes.largest + sizes.travel.min(2.0 * sizes.cell));
            first = level.grid.len();
        }
        if order.len() < count {
            order.extend((0..count as u32).filter(|&row| !bodies.is_solid(row as usize)));
        }
        store.sort(&order);
        sizes
    }

    /// About the most rows between neighbours of one level.
    pub fn span(&self, store: &Store, paths: Paths) -> usize {
        let span = |grid: &Grid, row: usize| {
            let key = grid.layout.keys(paths.middles(&store.dynamic, row))[0];
            grid.runs(key, grid.layout.width + 2)[0].len()
        };
        let level = |row: usize| &self.all[self.all.partition_point(|level| level.grid.len() <= row)];
        sample_rows(self.len()).map(|row| span(&level(row).grid, row)).max().unwrap_or(0)
    }
}
