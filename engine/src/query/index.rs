//! Finds the bodies near a probe, and builds only as much of an index as is worth it.
//!
//! A few searches are cheapest as scans of the columns. Once scans have cost about as much as an
//! index would, one is built. Bodies that change after that go into small layers on top of it,
//! which merge like the digits of a binary counter (Bentley and Saxe), so that searches and changes
//! can take turns at a logarithmic cost. Fixed bodies have layers of their own, which outlast steps.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use glam::Vec2;

use super::candidate::{Candidate, Extent};
use super::cells::Cells;
use super::probe::{Probe, padded};
use crate::bodies::{BodyId, BodyKind, Home, Store, Table};
use crate::broad::Tree;
use crate::handle::Handle;
use crate::math::Aabb;

/// How many scans cost about as much as building an index.
const SCANS_BEFORE_BUILDING: u32 = 24;

/// The top layer takes this many changed bodies before another is started.
const SMALLEST_LAYER: usize = 16;

/// The most changes that are listed for the sensors. After more, they look at every body.
const MAX_LISTED: usize = 1024;

#[derive(Clone, Debug, Default)]
pub struct QueryIndex {
    fixed: Stack<true>,
    moving: Stack<false>,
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

    /// Any body that is not fixed may have moved.
    pub fn invalidate(&mut self) {
        self.moving = Stack::default();
    }

    /// The bodies that changed since the last call, or `None` if any may have.
    pub fn take_changed(&mut self) -> Option<Vec<BodyId>> {
        self.changed.replace(Vec::new())
    }

    /// Visits every enabled body or part that the probe meets, in any order and perhaps twice.
    #[inline]
    pub fn search(&self, store: &Store, probe: &Probe, fixed_too: bool, mut visit: impl FnMut(Candidate)) {
        self.moving.search(store, probe, &mut visit);
        if fixed_too {
            self.fixed.search(store, probe, &mut visit);
        }
    }
}

/// The layers of the fixed bodies, or of the others.
#[derive(Clone, Debug, Default)]
struct Stack<const FIXED: bool> {
    base: Lazy,
    /// The slots of the bodies that changed since the base was built, the oldest layer first.
    layers: Vec<(Vec<u32>, Lazy)>,
    /// The layer that speaks for each slot, counted from one. The base speaks for the rest.
    depths: Vec<u8>,
    changes: usize,
}

impl<const FIXED: bool> Stack<FIXED> {
    #[inline]
    fn note_change(&mut self, slot: u32) {
        match self.base.built.get() {
            None => {}
            Some(base) if self.changes > base.len + SMALLEST_LAYER => *self = Self::default(),
            Some(_) => self.lift(slot),
        }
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

    fn holds(table: &Table, row: usize) -> bool {
        (table.kind[row] == BodyKind::Fixed) == FIXED
    }

    /// The bodies that are in these slots now.
    fn members<'a>(store: &'a Store, slots: &'a [u32]) -> impl Iterator<Item = (&'a Table, usize)> {
        slots.iter().filter_map(|&slot| {
            let generation = *store.slots.generations.get(slot as usize)?;
            let place = store.find(BodyId(Handle { slot, generation })).ok()?;
            let table = store.table(place.home);
            (place.home != Home::Aside && Self::holds(table, place.row)).then_some((table, place.row))
        })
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
        for table in [&store.dynamic, &store.obstacles] {
            if table.len() > 0 && (table.kind.uniform().is_none() || Self::holds(table, 0)) {
                probe.scan([&table.x, &table.y, &table.radius], 0..table.len(), |row| {
                    if Self::holds(table, row) {
                        visit(Candidate::of(table, row));
                    }
                });
            }
        }
    }

    fn build_base(store: &Store) -> Built {
        let Store { dynamic, obstacles, .. } = store;
        let (cells, others) = (!FIXED && dynamic.len() > 0).then(|| Cells::new(dynamic)).unzip();
        let others = others.into_iter().flatten().map(|row| (dynamic, row as usize));
        let held = (0..obstacles.len()).filter(|&row| Self::holds(obstacles, row));
        let mut built = Built::new(cells, others.chain(held.map(|row| (obstacles, row))));
        built.len += if FIXED { 0 } else { dynamic.len() };
        built
    }
}

/// An index that is built once enough searches have asked for it.
#[derive(Debug, Default)]
struct Lazy {
    requests: AtomicU32,
    built: OnceLock<Arc<Built>>,
}

impl Lazy {
    /// One caller builds while the others go on scanning. None may wait: the builder uses the
    /// pool, where it can pick up a task that searches too.
    #[inline]
    fn get(&self, build: impl FnOnce() -> Built) -> Option<&Built> {
        if self.built.get().is_none() && self.requests.fetch_add(1, Relaxed) == SCANS_BEFORE_BUILDING {
            let built = Arc::new(build());
            self.built.get_or_init(|| built);
        }
        self.built.get().map(Arc::as_ref)
    }
}

impl Clone for Lazy {
    fn clone(&self) -> Self {
        Self { requests: AtomicU32::new(0), built: self.built.clone() }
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
