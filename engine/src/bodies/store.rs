//! Every body of a world, and the way from a handle to its row.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use educe::Educe;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::shuffle::Shuffler;
use super::{BodyKind, NO_ROW, Row, Stale, Table};
use crate::buffer::Spare;
use crate::error::{Error, check};
use crate::handle::{Handle, Slots, handle};
use crate::parallel;
use crate::tuning::{CHUNK, MAX_PARTS};

handle! {
    /// Names a body of a [`World`](crate::World), wherever sorting moves it.
    BodyId
}

impl BodyId {
    /// The two handles, lower first: the same for a pair whichever way round it is found.
    #[inline]
    pub(crate) fn pair_with(self, other: Self) -> [Self; 2] {
        [self.min(other), self.max(other)]
    }
}

/// The table that a body is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Dynamic,
    /// Fixed and kinematic bodies.
    Obstacles,
    /// Bodies that take no part: disabled by the user, or gone non-finite.
    Aside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub home: Home,
    pub row: usize,
}

/// A packed [`Place`]. It is atomic so that the tasks of a sort can each record their own rows.
#[derive(Debug, Default)]
struct Address(AtomicU32);

/// The tag of the dynamic bodies of a zone that has a table of its own, beside the three [`Home`]s.
const LENT: u32 = 3;

impl Address {
    /// `dynamic` is the tag of the rows that are in the dynamic table now.
    #[inline]
    fn get(&self, dynamic: u32) -> Place {
        let bits = self.0.load(Relaxed);
        let home = match bits % 4 {
            tag if tag == dynamic => Home::Dynamic,
            tag if tag == Home::Obstacles as u32 => Home::Obstacles,
            _ => Home::Aside,
        };
        Place { home, row: bits as usize / 4 }
    }

    #[inline]
    fn set(&self, place: Place) {
        self.set_tagged(place.row, place.home as u32);
    }

    #[inline]
    fn set_tagged(&self, row: usize, tag: u32) {
        self.0.store(row as u32 * 4 + tag, Relaxed);
    }
}

/// What it takes to end a [focus](Store::focus).
#[must_use]
pub struct Focus {
    first: usize,
    hidden: usize,
}

impl Clone for Address {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

/// How the obstacles have changed since the last step.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct ObstacleChanges {
    /// The rows that have been filled, emptied or edited.
    pub rows: BTreeSet<u32>,
    /// Whether one that has joints has changed row or nature.
    pub moves_joints: bool,
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Store {
    /// The awake bodies, and then the sleeping ones.
    pub dynamic: Table,
    pub obstacles: Table,
    pub aside: Table,
    /// How many rows of `dynamic` are awake.
    pub awake: usize,
    pub slots: Slots,
    /// Set when awake rows come, go, move or turn [`Stale`]. A row that has moved differs from its
    /// `last_row`, so nothing lists them.
    pub rows_changed: bool,
    pub obstacle_changes: ObstacleChanges,
    /// For pairs that must not collide, lower handle first: how many joints say so.
    pub apart: FxHashMap<[BodyId; 2], u32>,
    /// The layers whose contacts a user's hook sees. Their balls take the narrow phase, as shapes do.
    pub hooked_layers: u32,
    /// Whether any body has ever had a lock or a cap on its speed, and whether any has dug. Until then none is looked for.
    pub has_restraints: bool,
    pub has_diggers: bool,
    addresses: Vec<Address>,
    shuffler: Spare<Shuffler>,
    /// The tag that the addresses of the rows in `dynamic` have.
    dynamic_tag: u32,
    /// What is swapped with `dynamic` and `shuffler` while a zone is lent.
    other: Spare<Option<Box<(Table, Shuffler)>>>,
}

impl Store {
    pub fn len(&self) -> usize {
        self.dynamic.len() + self.obstacles.len() + self.aside.len()
    }

    pub fn total_parts(&self) -> usize {
        self.dynamic.total_parts() + self.obstacles.total_parts() + self.aside.total_parts()
    }

    /// Checks that the row's convex parts fit, in place of `freed` others.
    #[inline(always)]
    pub fn check_room(&self, row: &Row, freed: usize) -> Result<(), Error> {
        let Some(shape) = &row.shape else { return Ok(()) };
        let parts = self.total_parts() - freed + shape.part_count();
        check::count("convex parts in a world", parts, MAX_PARTS)
    }

    #[inline]
    pub fn table(&self, home: Home) -> &Table {
        match home {
            Home::Dynamic => &self.dynamic,
            Home::Obstacles => &self.obstacles,
            Home::Aside => &self.aside,
        }
    }

    #[inline]
    pub fn table_mut(&mut self, home: Home) -> &mut Table {
        match home {
            Home::Dynamic => &mut self.dynamic,
            Home::Obstacles => &mut self.obstacles,
            Home::Aside => &mut self.aside,
        }
    }

    #[inline]
    pub fn find(&self, id: BodyId) -> Result<Place, Error> {
        if self.slots.is_live(id.0) { Ok(self.place(id)) } else { Err(Error::StaleHandle("body")) }
    }

    /// The body that is in a slot now.
    pub fn in_slot(&self, slot: u32) -> Option<BodyId> {
        let handle = Handle { slot, generation: *self.slots.generations.get(slot as usize)? };
        self.slots.is_live(handle).then_some(BodyId(handle))
    }

    /// Where a body is, that is known to be alive.
    #[inline]
    pub fn place(&self, id: BodyId) -> Place {
        self.addresses[id.index()].get(self.dynamic_tag)
    }

    #[inline]
    pub fn is_awake(&self, place: Place) -> bool {
        place.home == Home::Dynamic && place.row < self.awake
    }

    #[inline]
    pub fn is_asleep(&self, place: Place) -> bool {
        place.home == Home::Dynamic && place.row >= self.awake
    }

    /// Whether any awake body has a joint.
    pub fn has_awake_joints(&self) -> bool {
        self.dynamic.joint_count.values_in(0..self.awake).iter().any(|&count| count > 0)
    }

    /// Whether filters and joints let a dynamic body collide with a row of any table. Pieces with filters of
    /// their own have the [last word](super::PartRef::meets).
    #[inline]
    pub fn may_collide(&self, row: usize, others: &Table, other: usize) -> bool {
        self.filters_meet(row, others, other) && !self.are_kept_apart(row, others.id[other])
    }

    /// The same, as far as filters go.
    #[inline]
    pub fn filters_meet(&self, row: usize, others: &Table, other: usize) -> bool {
        let is_by_piece = |table: &Table, row| table.surfaces(row).is_some_and(|pieces| pieces.has_filters);
        self.dynamic.filter[row].meets(others.filter[other])
            || is_by_piece(&self.dynamic, row)
            || is_by_piece(others, other)
    }

    /// Whether a joint keeps a dynamic body from colliding with another.
    #[inline]
    pub fn are_kept_apart(&self, row: usize, other: BodyId) -> bool {
        self.dynamic.joint_count[row] > 0 && self.apart.contains_key(&self.dynamic.id[row].pair_with(other))
    }

    /// Makes room for more bodies, on the guess that they are dynamic.
    pub fn reserve(&mut self, additional: usize) {
        self.dynamic.reserve(additional);
        self.slots.reserve(additional);
    }

    /// Adds a body under a new handle.
    pub fn insert(&mut self, mut row: Row) -> BodyId {
        let id = BodyId(self.slots.claim());
        row.id = id;
        self.put(row, true);
        id
    }

    /// As [`insert`](Self::insert), straight after that of a dynamic body with the same shared
    /// values, while none sleeps.
    #[inline(always)]
    pub fn insert_alike(&mut self, mut row: Row) -> BodyId {
        let id = BodyId(self.slots.claim());
        row.id = id;
        self.note_place(id, Place { home: Home::Dynamic, row: self.awake });
        self.dynamic.push_alike(row);
        self.awake += 1;
        id
    }

    /// As [`insert_alike`](Self::insert_alike) for many rows with no shape, in parallel. Returns their
    /// handles, or adds none if `row` fails to give one.
    pub fn extend_alike(
        &mut self,
        count: usize,
        row: impl Fn(usize) -> Option<Row> + Sync,
    ) -> Option<&[BodyId]> {
        let rows = self.awake..self.awake + count;
        self.dynamic.extend_alike(count, row).then_some(())?;
        for row in rows.clone() {
            let id = BodyId(self.slots.claim());
            self.dynamic.id[row] = id;
            self.note_place(id, Place { home: Home::Dynamic, row });
        }
        self.awake = rows.end;
        Some(&self.dynamic.id[rows])
    }

    #[inline(always)]
    fn note_place(&mut self, id: BodyId, place: Place) {
        if id.index() >= self.addresses.len() {
            self.addresses.resize_with(self.slots.generations.capacity(), Address::default);
        }
        self.addresses[id.index()].set(place);
    }

    /// Takes back the latest [`insert`](Self::insert), handle and all.
    pub fn undo_insert(&mut self, id: BodyId) {
        self.take(self.place(id));
        self.slots.unclaim(id.0);
    }

    pub fn remove(&mut self, place: Place) -> Row {
        let row = self.take(place);
        self.slots.release(row.id.0);
        row
    }

    /// Puts a body that has its handle into its table, awake.
    pub fn put(&mut self, row: Row, enabled: bool) -> Place {
        let home = match row.kind {
            _ if !enabled => Home::Aside,
            BodyKind::Dynamic => Home::Dynamic,
            BodyKind::Fixed | BodyKind::Kinematic => Home::Obstacles,
        };
        let place = Place { home, row: self.table(home).len() };
        self.note_place(row.id, place);
        self.has_restraints |= row.motion.is_restrained();
        self.has_diggers |= row.traits.digs.is_some();
        // Only a dynamic body bears loads, and a snapshot keeps how it does for no other.
        let row = if home == Home::Dynamic { row } else { row.without_bearings() };
        self.table_mut(home).push(Row { zone: 0, stale: Stale::Nothing, ..row });
        if home == Home::Obstacles {
            self.outdate(place, Stale::All);
        }
        if home == Home::Dynamic { Place { home, row: self.wake(place.row) } } else { place }
    }

    /// Takes a body out of its table. Its handle stays live, for [`put`](Self::put).
    pub fn take(&mut self, place: Place) -> Row {
        let row = if self.is_awake(place) { self.put_to_sleep(place.row) } else { place.row };
        let last = self.table(place.home).len() - 1;
        if place.home == Home::Obstacles {
            [row, last].into_iter().for_each(|row| self.outdate(Place { row, ..place }, Stale::All));
        }
        self.swap(place.home, row, last);
        self.table_mut(place.home).pop()
    }

    /// Moves a sleeping row among the awake, and says where.
    #[inline]
    fn wake(&mut self, row: usize) -> usize {
        self.swap(Home::Dynamic, row, self.awake);
        self.rows_changed = true;
        self.awake += 1;
        self.awake - 1
    }

    /// Moves sleepers among the awake, and says which rows they have.
    pub fn wake_all(&mut self, sleepers: impl Iterator<Item = BodyId>) -> Range<usize> {
        let rows: Vec<usize> = sleepers.map(|id| self.place(id).row).collect();
        let woken = self.awake..self.awake + rows.len();
        // Only those that lie further back must move, each in place of one that sleeps on.
        let mut wakes = vec![false; rows.len()];
        rows.iter().filter(|row| woken.contains(row)).for_each(|row| wakes[row - woken.start] = true);
        let places = woken.clone().filter(|row| !wakes[row - woken.start]);
        for (row, place) in rows.into_iter().filter(|row| !woken.contains(row)).zip(places) {
            self.swap(Home::Dynamic, row, place);
        }
        (self.awake, self.rows_changed) = (woken.end, true);
        woken
    }

    /// Moves an awake row among the sleeping, and says where.
    pub fn put_to_sleep(&mut self, row: usize) -> usize {
        self.awake -= 1;
        self.rows_changed = true;
        self.swap(Home::Dynamic, row, self.awake);
        self.awake
    }

    /// Swaps a dynamic body with the one in `row`.
    pub fn move_to_row(&mut self, id: BodyId, row: usize) {
        self.swap(Home::Dynamic, self.place(id).row, row);
    }

    /// Notes that an edit has outdated what the stages remember of a body.
    #[inline]
    pub fn outdate(&mut self, Place { home, row }: Place, stale: Stale) {
        match home {
            // A body that has not been stepped yet is renewed anyway.
            Home::Dynamic if self.dynamic.last_row[row] == NO_ROW => {}
            Home::Dynamic => {
                self.dynamic.stale.update(row, |known| *known = stale.max(*known));
                self.rows_changed = true;
            }
            Home::Obstacles => {
                self.obstacle_changes.rows.insert(row as u32);
                self.obstacle_changes.moves_joints |= self.obstacles.joint_count[row] > 0;
            }
            Home::Aside => {}
        }
    }

    /// Rearranges the awake rows, so that row `i` is the one that was `order[i]`.
    pub fn sort(&mut self, order: &[u32]) {
        self.dynamic.permute(order, &mut self.shuffler);
        self.note_rows(0..order.len());
    }

    /// Makes these the only awake rows, counted from zero, so that the stages see one zone alone.
    /// The first rows stay where they are. Others are copied out, and all else then seems disabled.
    pub fn focus(&mut self, rows: Range<usize>) -> Focus {
        let focus = Focus { first: rows.start, hidden: self.awake - rows.len() };
        self.awake = rows.len();
        if rows.start > 0 {
            self.dynamic.lend(rows, &mut self.other.get_or_insert_default().0);
            self.swap_tables(LENT);
            self.note_rows(0..self.awake);
        }
        focus
    }

    pub fn unfocus(&mut self, Focus { first, hidden }: Focus) {
        if first > 0 {
            self.swap_tables(Home::Dynamic as u32);
            self.dynamic.take_back(first, &mut self.other.get_or_insert_default().0);
            self.note_rows(first..first + self.awake);
        }
        self.awake += hidden;
    }

    fn swap_tables(&mut self, dynamic_tag: u32) {
        let (table, shuffler) = &mut **self.other.get_or_insert_default();
        std::mem::swap(&mut self.dynamic, table);
        std::mem::swap(&mut *self.shuffler, shuffler);
        self.dynamic_tag = dynamic_tag;
    }

    fn note_rows(&self, rows: Range<usize>) {
        parallel::each(self.dynamic.id[rows.clone()].par_chunks(CHUNK).enumerate(), |(chunk, ids)| {
            for (id, row) in ids.iter().zip(rows.start + chunk * CHUNK..) {
                self.addresses[id.index()].set_tagged(row, self.dynamic_tag);
            }
        });
    }

    #[inline]
    fn swap(&mut self, home: Home, a: usize, b: usize) {
        if a != b {
            self.table_mut(home).swap(a, b);
            for row in [a, b] {
                self.addresses[self.table(home).id[row].index()].set(Place { home, row });
            }
        }
    }
}
