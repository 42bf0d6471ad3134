//! What the broad phase carries from step to step, as plain data for snapshots.

use serde::{Deserialize, Serialize};

use super::{BroadPhase, Layout, Pair, PairGroup};
use crate::colouring::Strips;
use crate::math::WIDTH;
use crate::tuning::{CHUNK, MAX_BODIES, MAX_COHESION_RANGE, MAX_LEEWAY, SINGLE_STRIP};

#[derive(Serialize, Deserialize)]
pub struct BroadCache {
    strips: Strips,
    /// For each group, the balls' and the shapes' pairs, and how many of them are kept.
    groups: Vec<[(Vec<Pair>, usize); 2]>,
    candidates: Vec<Vec<Pair>>,
    leeway: f32,
    /// The layout of each, and where its cells start.
    levels: Vec<(Layout, Vec<u32>)>,
    columns: [Vec<f32>; 3],
    loose: Vec<u32>,
    strayed: [u32; 2],
    crowded: usize,
    smallest: f32,
    reach: f32,
}

impl BroadPhase {
    pub fn cache(&self) -> BroadCache {
        let lists =
            |group: &PairGroup| [&group.balls, &group.shapes].map(|list| (list.pairs.clone(), list.kept));
        BroadCache {
            strips: self.strips,
            groups: self.groups.iter().map(lists).collect(),
            candidates: self.groups.iter().map(|it| it.candidates.clone()).collect(),
            leeway: self.leeway,
            levels: self.levels.all.iter().map(|it| (it.grid.layout, it.grid.starts.clone())).collect(),
            columns: [&self.radius, &self.anchor_x, &self.anchor_y].map(Vec::clone),
            loose: self.loose.rows.clone(),
            strayed: [self.strayed, self.strayed_steps].map(|count| count as u32),
            crowded: self.crowded,
            smallest: self.smallest,
            reach: self.reach,
        }
    }
}

impl BroadCache {
    /// The broad phase, if this is a sound one.
    pub fn restore(self) -> Option<BroadPhase> {
        if !self.is_sound() {
            return None;
        }
        let [radius, anchor_x, anchor_y] = self.columns;
        let mut broad =
            BroadPhase { strips: self.strips, radius, anchor_x, anchor_y, ..BroadPhase::default() };
        (broad.crowded, broad.smallest, broad.reach) = (self.crowded, self.smallest, self.reach);
        broad.groups.resize_with(self.groups.len(), PairGroup::default);
        for (list, saved) in
            broad.groups.iter_mut().flat_map(PairGroup::lists).zip(self.groups.into_iter().flatten())
        {
            (list.pairs, list.kept) = saved;
        }
        broad.groups.iter_mut().zip(self.candidates).for_each(|(group, saved)| group.candidates = saved);
        broad.leeway = self.leeway;
        broad.levels.all.resize_with(self.levels.len(), Default::default);
        for (level, saved) in broad.levels.all.iter_mut().zip(self.levels) {
            (level.grid.layout, level.grid.starts) = saved;
        }
        broad.loose.rows = self.loose;
        [broad.strayed, broad.strayed_steps] = self.strayed.map(|count| count as usize);
        broad.leavers.resize_with(broad.radius.len().div_ceil(CHUNK), Vec::new);
        Some(broad)
    }

    fn is_sound(&self) -> bool {
        let (strips, solid) = (self.strips, self.columns[0].len());
        let is_grid = |(layout, starts): &(Layout, Vec<u32>)| {
            layout.cell > 0.0
                && layout.cells.is_power_of_two()
                && (4..layout.cells).contains(&layout.width)
                && starts.len() == layout.cells as usize + 1
                && starts.is_sorted()
        };
        let is_solid = |&row: &u32| (row as usize) < solid;
        let belong = |(group, pairs): (usize, &Vec<Pair>)| {
            pairs.iter().all(|pair| pair.iter().all(is_solid) && strips.group_of(*pair) == group)
        };
        let holds =
            |group: usize, (pairs, kept): &(Vec<Pair>, usize)| *kept <= pairs.len() && belong((group, pairs));
        strips.rows <= MAX_BODIES
            && (WIDTH.ilog2()..=(2 * strips.rows).max(SINGLE_STRIP).next_power_of_two().ilog2())
                .contains(&strips.shift)
            && self.groups.len() == strips.groups()
            && (0.0..=MAX_COHESION_RANGE).contains(&self.reach)
            && (0.0..=MAX_LEEWAY).contains(&self.leeway)
            && self.candidates.iter().enumerate().all(belong)
            && solid <= strips.rows
            && self.columns.iter().all(|column| column.len() == solid)
            && !self.levels.is_empty()
            && self.levels.iter().all(is_grid)
            && self.loose.len() <= solid
            && self.loose.iter().all(is_solid)
            && self
                .groups
                .iter()
                .enumerate()
                .all(|(group, lists)| lists.iter().all(|list| holds(group, list)))
    }
}
