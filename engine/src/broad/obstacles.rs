//! The parts of fixed and kinematic bodies, in trees.

use std::collections::BTreeSet;
use std::sync::Arc;

use educe::Educe;
use glam::Vec2;

use crate::bodies::{BodyKind, Table};
use crate::buffer::Steady;
use crate::math::{Aabb, Simd, Tree, Vec2s};
use crate::shape::{Convex, TurnedBox};

/// One convex part of an obstacle.
#[derive(Clone, Debug)]
pub struct ObstaclePart {
    pub row: usize,
    /// Which of its body's parts this is.
    pub index: usize,
    /// Turned as in the world, but still about its body's origin, where it is most precise.
    pub shape: Convex,
    pub origin: Vec2,
    /// The most that any of it moves in the slice.
    travel: f32,
    /// The range of its cohesion, or zero.
    reach: f32,
}

impl ObstaclePart {
    fn new(obstacles: &Table, row: usize, index: usize, shape: Convex, dt: f32) -> Self {
        let rim = shape.center.length() + shape.reach;
        let shaken = obstacles.oscillation(row).map_or(0.0, |it| it.travel(rim, dt));
        Self {
            row,
            index,
            shape,
            origin: obstacles.position(row),
            travel: (obstacles.velocity(row).length() + obstacles.spin[row].abs() * rim) * dt + shaken,
            reach: obstacles.part_ref(row, index).material().reach(),
        }
    }

    pub fn area(&self) -> Aabb {
        self.shape.bounds().moved(self.origin).grown(self.travel)
    }

    /// The part, with `viewpoint` as the origin.
    #[inline]
    pub fn seen_from(&self, viewpoint: Vec2) -> Convex {
        self.shape.moved(self.origin - viewpoint)
    }

    /// The bitmask of the points that are within `reach` of the turned box.
    #[inline(always)]
    pub fn near<L: Simd>(&self, points: Vec2s<L>, reach: L) -> u32 {
        let TurnedBox { center, axis, half_size } = self.shape.turned_box;
        let (offset, axis) = (points - Vec2s::all(self.origin + center), Vec2s::all(axis));
        let inside = Vec2s { x: axis.dot(offset).abs(), y: axis.cross(offset).abs() } - Vec2s::all(half_size);
        let outside = Vec2s { x: inside.x.greater(L::zero()), y: inside.y.greater(L::zero()) };
        let reach = reach + L::splat(self.travel + self.shape.radius);
        outside.length_squared().simd_le(reach * reach).to_bitmask()
    }
}

/// The parts of the obstacles of one kind.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct PartTree {
    pub parts: Vec<ObstaclePart>,
    pub tree: Tree,
    /// The widest of the parts in the tree.
    reach: f32,
}

impl PartTree {
    fn rebuild(&mut self, obstacles: &Table, rows: impl Iterator<Item = u32>, dt: f32) {
        self.parts.clear();
        for row in rows.map(|row| row as usize).filter(|&row| obstacles.is_solid(row)) {
            let pose = obstacles.pose_from(row, obstacles.position(row));
            let part = |index| ObstaclePart::new(obstacles, row, index, obstacles.part(row, index, pose), dt);
            let solid = (0..obstacles.part_count(row)).filter(|&it| !obstacles.part_ref(row, it).is_sensor());
            self.parts.extend(solid.map(part));
        }
        self.tree.rebuild(self.parts.iter().map(ObstaclePart::area));
        self.measure_reach();
    }

    fn measure_reach(&mut self) {
        self.reach = self.parts.iter().map(|part| part.reach).fold(0.0, f32::max);
    }

    fn has_parts_of(&self, row: usize) -> bool {
        self.parts.binary_search_by_key(&row, |part| part.row).is_ok()
    }

    /// Takes a row's parts out of the tree. They keep their places in the list.
    fn remove(&mut self, row: usize) {
        let first = self.parts.partition_point(|part| part.row < row);
        let mut had_reach = false;
        for (part, item) in self.parts[first..].iter_mut().take_while(|part| part.row == row).zip(first..) {
            self.tree.remove(item, part.area());
            had_reach |= std::mem::take(&mut part.reach) > 0.0;
        }
        if had_reach && !self.parts.iter().any(|part| part.reach == self.reach) {
            self.measure_reach();
        }
    }

    /// The furthest that any part moves.
    pub fn travel(&self) -> f32 {
        self.parts.iter().map(|part| part.travel).fold(0.0, f32::max)
    }

    /// What each moving part covers in the slice.
    pub fn moving_areas(&self) -> impl Iterator<Item = Aabb> {
        self.parts.iter().filter(|part| part.travel > 0.0).map(ObstaclePart::area)
    }
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Obstacles {
    /// The fixed bodies that have stayed as they were, and then those that have changed lately. Clones of a world share them.
    fixed: [Arc<PartTree>; 2],
    pub kinematic: PartTree,
    pub kinematic_rows: Steady<BTreeSet<u32>>,
    pub recent: Recent,
}

/// The fixed bodies in the second tree. Changing one rebuilds that tree alone, until those rebuilds
/// have cost as much as one of all.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Recent {
    rows: BTreeSet<u32>,
    /// How many more parts may be placed.
    budget: u32,
}

impl Obstacles {
    /// `recent` may name any rows.
    pub fn new(obstacles: &Table, mut recent: Recent) -> Self {
        let rows =
            |kind| (0..obstacles.len() as u32).filter(move |&row| obstacles.kind[row as usize] == kind);
        recent.rows = rows(BodyKind::Fixed).filter(|row| recent.rows.contains(row)).collect();
        let mut fixed: [PartTree; 2] = Default::default();
        fixed[0].rebuild(obstacles, rows(BodyKind::Fixed).filter(|row| !recent.rows.contains(row)), 0.0);
        fixed[1].rebuild(obstacles, recent.rows.iter().copied(), 0.0);
        Self {
            fixed: fixed.map(Arc::new),
            kinematic: PartTree::default(),
            kinematic_rows: Steady(rows(BodyKind::Kinematic).collect()),
            recent,
        }
    }

    pub fn trees(&self) -> [&PartTree; 3] {
        [&self.fixed[0], &self.fixed[1], &self.kinematic]
    }

    /// The widest range of cohesion among them.
    pub fn reach(&self) -> f32 {
        self.trees().into_iter().map(|tree| tree.reach).fold(0.0, f32::max)
    }

    /// Takes in the rows that have been filled, emptied or edited.
    pub fn renew(&mut self, obstacles: &Table, rows: &BTreeSet<u32>) {
        let mut is_outdated = false;
        for &row in rows {
            if self.fixed[0].has_parts_of(row as usize) {
                Arc::make_mut(&mut self.fixed[0]).remove(row as usize);
            }
            self.kinematic_rows.remove(&row);
            is_outdated |= self.recent.rows.remove(&row);
            match ((row as usize) < obstacles.len()).then(|| obstacles.kind[row as usize]) {
                Some(BodyKind::Fixed) => is_outdated |= self.recent.rows.insert(row),
                Some(_) => _ = self.kinematic_rows.insert(row),
                None => {}
            }
        }
        if !is_outdated {
            return;
        }
        let parts: usize = self.recent.rows.iter().map(|&row| obstacles.part_count(row as usize)).sum();
        if let Some(budget) = self.recent.budget.checked_sub(parts as u32) {
            self.recent.budget = budget;
            Arc::make_mut(&mut self.fixed[1]).rebuild(obstacles, self.recent.rows.iter().copied(), 0.0);
        } else {
            self.merge(obstacles);
        }
    }

    /// Moves the fixed bodies of the second tree into the first.
    pub fn merge(&mut self, obstacles: &Table) {
        if !self.recent.rows.is_empty() {
            *self = Self::new(obstacles, Recent::default());
        }
        self.recent.budget = self.fixed[0].parts.len() as u32;
    }

    /// Places the kinematic parts for a slice of `dt`.
    pub fn place_kinematic(&mut self, obstacles: &Table, dt: f32) {
        self.kinematic.rebuild(obstacles, self.kinematic_rows.iter().copied(), dt);
    }
}
