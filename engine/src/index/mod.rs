//! Finds the bodies near a probe, and builds only as much of an index as is worth it.
//!
//! A few searches are cheapest as scans of the columns. Once scans have cost about as much as an
//! index would, one is built. Bodies that change after that go into small layers on top of it,
//! which merge like the digits of a binary counter (Bentley and Saxe), so that searches and changes
//! can take turns at a logarithmic cost. Fixed bodies and sleepers have layers of their own, which
//! outlast steps.

mod candidate;
mod cells;
mod probe;

use std::ops::Range;

use glam::Vec2;

pub use candidate::{Candidate, Extent, Impact, within};
pub use probe::Probe;

use crate::bodies::{BodyId, BodyKind, Home, Store, Table};
use crate::lazy::Lazy;
use crate::math::{Aabb, Tree};
use cells::Cells;
use probe::padded;

/// The top layer takes this many changed bodies before another is started.
const SMALLEST_LAYER: usize = 16;

/// The most changes that are listed for the sensors. After more, they look at every body.
const MAX_LISTED: usize = 1024;

/// The three sets of bodies, as bits.
pub const FIXED: u8 = 1;
pub const ASLEEP: u8 = 2;
pub const MOVING: u8 = 4;

#[derive(Clone, Debug, Default)]
pub struct QueryIndex {
    fixed: Stack<FIXED>,
    asleep: Stack<ASLEEP>,
    moving: Stack<MOVING>,
    /// Counts the bodies that have fallen asleep or woken.
    pub sleep_changes: u64,
    /// The bodies that changed since this was last taken, if that is known.
    changed: Option<Vec<BodyId>>,
}

impl QueryIndex {
    /// One body was spawned, moved or changed, or is about to be changed or removed.
    #[inline]
    pub fn note_change(&mut self, id: BodyId) {
        self.fixed.note_change(id.0.slot);
        self.moving.note_change(id.0.slot);
        match &mut self.changed {
            Some(changed) if changed.len() < MAX_LISTED => changed.push(id),
            changed => *changed = None,
        }
    }

    /// One body fell asleep or woke. A sleeper changes in no other way.
    pub fn note_sleep_change(&mut self, id: BodyId) {
        self.asleep.note_change(id.0.slot);
        self.moving.note_change(id.0.slot);
        self.sleep_changes += 1;
    }

    /// Any body that is neither fixed nor asleep may have moved.
    pub fn invalidate(&mut self) {
        self.moving = Stack::default();
    }

    /// Builds all that searches would come to build.
    pub fn prepare(&self, store: &Store) {
        self.fixed.prepare(store);
        self.asleep.prepare(store);
        self.moving.prepare(store);
    }

    /// The bodies that changed since the last call, or `None` if any may have.
    pub fn take_changed(&mut self) -> Option<Vec<BodyId>> {
        self.changed.replace(Vec::new())
    }

    /// Visits every body or part of some sets that the probe meets, in any order and perhaps twice.
    #[inline]
    pub fn search(&self, store: &Store, probe: &Probe, sets: u8, mut visit: impl FnMut(Candidate)) {
        if sets & MOVING != 0 {
            self.moving.search(store, probe, &mut visit);
        }
        if sets & ASLEEP != 0 && store.awake < store.dynamic.len() {
            self.asleep.search(store, probe, &mut visit);
        }
        if sets & FIXED != 0 {
            self.fixed.search(store, probe, &mut visit);
        }
    }
}

/// The layers of one set of bodies.
#[derive(Clone, Debug, Default)]
struct Stack<const SET: u8> {
    base: Lazy<Built>,
    /// The slots of the bodies that changed since the base was built, the oldest layer first.
    layers: Vec<(Vec<u32>, Lazy<Built>)>,
    /// The layer that speaks for each slot, counted from one. The base speaks for the rest.
    depths: Vec<u8>,
    changes: usize,
}

impl<const SET: u8> Stack<SET> {
    #[inline]
    fn note_change(&mut self, slot: u32) {
        match self.base.built() {
            None => {}
            Some(base) if self.changes > base.len + SMALLEST_LAYER => *self = Self::default(),
            Some(_) => self.lift(slot),
        }
    }

    fn prepare(&self, store: &Store) {
        self.base.force(|| Self::build_base(store));
        self.layers
            .iter()
            .for_each(|(slots, index)| index.force(|| Built::new(None, Self::members(store, slots))));
    }

    /// Moves a slot to the top layer.
    fn lift(&mut self, slot: u32) {
        if self.layers.last().is_none_or(|(top, _)| top.len() >= SMALLEST_LAYER) {
            self.merge_layers();
            self.layers.push(Default::default());
        }
        let depth = self.layers.len();
        let (top, index) = &mut self.layers[depth - 1];
        *index = Lazy::default();
        self.depths.resize(self.depths.len().max(slot as usize + 1), 0);
        if std::mem::replace(&mut self.depths[slot as usize], depth as u8) != depth as u8 {
            top.push(slot);
            self.changes += 1;
        }
    }

    fn merge_layers(&mut self) {
        while let depth @ 2.. = self.layers.len()
            && let [.., (below, index), (top, _)] = &mut self.layers[..]
            && below.len() < 2 * top.len()
        {
            below.retain(|&slot| usize::from(self.depths[slot as usize]) == depth - 1);
            top.iter().for_each(|&slot| self.depths[slot as usize] -= 1);
            below.append(top);
            *index = Lazy::default();
            self.layers.pop();
        }
    }

    fn dynamic_rows(store: &Store) -> Range<usize> {
        match SET {
            MOVING => 0..store.awake,
            ASLEEP => store.awake..store.dynamic.len(),
            _ => 0..0,
        }
    }

    fn holds_obstacle(store: &Store, row: usize) -> bool {
        SET == if store.obstacles.kind[row] == BodyKind::Fixed { FIXED } else { MOVING }
    }

    /// The bodies that are in these slots now.
    fn members<'a>(store: &'a Store, slots: &'a [u32]) -> impl Iterator<Item = (&'a Table, usize)> {
        let places = slots.iter().filter_map(|&slot| store.in_slot(slot)).map(|id| store.place(id));
        let held = places.filter(|place| match place.home {
            Home::Dynamic => Self::dynamic_rows(store).contains(&place.row),
            Home::Obstacles => Self::holds_obstacle(store, place.row),
            Home::Aside => false,
        });
        held.map(|place| (store.table(place.home), place.row))
    }

    #[inline]
    fn search(&self, store: &Store, probe: &Probe, visit: &mut impl FnMut(Candidate)) {
        let mut visit_at = |depth: usize, found: Candidate| {
            if self.depths.get(found.id.index()).map_or(0, |&depth| usize::from(depth)) == depth {
                visit(found);
            }
        };
        match self.base.get(|| Self::build_base(store)) {
            Some(built) => built.search(probe, &mut |found| visit_at(0, found)),
            None => Self::scan_base(store, probe, &mut |found| visit_at(0, found)),
        }
        for ((slots, index), depth) in self.layers.iter().zip(1..) {
            match index.get(|| Built::new(None, Self::members(store, slots))) {
                Some(built) => built.search(probe, &mut |found| visit_at(depth, found)),
                None => Self::members(store, slots)
                    .map(|(table, row)| Candidate::of(table, row))
                    .filter(|found| probe.meets_box(&padded(Aabb::around(found.center, found.radius))))
                    .for_each(|found| visit_at(depth, found)),
            }
        }
    }

    fn scan_base(store: &Store, probe: &Probe, visit: &mut dyn FnMut(Candidate)) {
        let Store { dynamic, obstacles, .. } = store;
        probe.scan([&dynamic.x, &dynamic.y, &dynamic.radius], Self::dynamic_rows(store), |row| {
            visit(Candidate::of(dynamic, row));
        });
        probe.scan([&obstacles.x, &obstacles.y, &obstacles.radius], Self::obstacle_rows(store), |row| {
            if Self::holds_obstacle(store, row) {
                visit(Candidate::of(obstacles, row));
            }
        });
    }

    /// The rows that may hold obstacles of the set.
    fn obstacle_rows(store: &Store) -> Range<usize> {
        let is_foreign = || store.obstacles.kind.uniform().is_some() && !Self::holds_obstacle(store, 0);
        if SET == ASLEEP || store.obstacles.len() == 0 || is_foreign() {
            0..0
        } else {
            0..store.obstacles.len()
        }
    }

    fn build_base(store: &Store) -> Built {
        let (Store { dynamic, obstacles, .. }, rows) = (store, Self::dynamic_rows(store));
        let (cells, others) = (!rows.is_empty()).then(|| Cells::new(dynamic, rows.clone())).unzip();
        let others = others.into_iter().flatten().map(|row| (dynamic, row as usize));
        let held = Self::obstacle_rows(store).filter(|&row| Self::holds_obstacle(store, row));
        let mut built = Built::new(cells, others.chain(held.map(|row| (obstacles, row))));
        built.len += rows.len();
        built
    }
}

/// A grid for the crowd, and a tree for the parts of all other bodies.
#[derive(Debug)]
struct Built {
    cells: Option<Cells>,
    tree: Tree,
    parts: Vec<Candidate>,
    /// A measure of the work that building took.
    len: usize,
}

impl Built {
    fn new<'a>(cells: Option<Cells>, bodies: impl Iterator<Item = (&'a Table, usize)>) -> Self {
        let (mut parts, mut boxes, mut tree) = (Vec::new(), Vec::new(), Tree::default());
        for (table, row) in bodies {
            let body = Candidate::of(table, row);
            let whole = Aabb::around(body.center, body.radius);
            if body.extent == Extent::Disc {
                parts.push(body);
                boxes.push(padded(whole));
                continue;
            }
            // A part is as imprecise as the whole body is large.
            let (pose, slack) =
                (table.pose_from(row, Vec2::ZERO), (padded(whole).max - whole.max).x.max(0.0));
            for part in 0..table.part_count(row) {
                parts.push(Candidate { extent: Extent::Part(part as u32), ..body });
                boxes.push(table.part(row, part, pose).bounds().grown(slack));
            }
        }
        tree.rebuild(boxes);
        Self { cells, tree, len: parts.len(), parts }
    }

    #[inline]
    fn search(&self, probe: &Probe, visit: &mut impl FnMut(Candidate)) {
        if let Some(cells) = &self.cells {
            cells.search(probe, visit);
        }
        let met = self.tree.search(|bounds| u32::from(probe.meets_box(bounds)));
        met.for_each(|(part, _)| visit(self.parts[part]));
    }
}
