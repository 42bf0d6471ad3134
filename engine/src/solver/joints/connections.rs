//! The awake joints, by the rows that they hold and the groups that solve them.

use educe::Educe;
use glam::Vec2;

use super::kinds::Form;
use crate::bodies::{Home, Store};
use crate::colouring::Strips;
use crate::handle::Handle;
use crate::joints::{JointId, Joints};
use crate::math::{Record, Scratch, rotation};
use crate::parallel;
use crate::solver::context::Context;
use crate::tuning::CHUNK;

/// What one end of a joint holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum End {
    Body(u32),
    Obstacle(u32),
    #[default]
    Ground,
}

/// An end, at the start of the step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attachment {
    pub center: Vec2,
    pub angle: f32,
    /// From the centre to the anchor.
    pub arm: Vec2,
    /// Of an obstacle. A body's is in its record.
    pub velocity: Record,
    pub inverse_inertia: f32,
}

impl End {
    pub fn row(self) -> Option<u32> {
        if let Self::Body(row) = self { Some(row) } else { None }
    }

    /// How many joints share the body, if it is dynamic.
    pub fn sharers(self, context: &Context) -> f32 {
        self.row().map_or(0.0, |row| context.bodies.joint_count[row as usize] as f32)
    }

    #[inline]
    pub fn attachment(self, anchor: Vec2, context: &Context) -> Attachment {
        let (table, row, yields) = match self {
            Self::Body(row) => (context.bodies, row as usize, 1.0),
            Self::Obstacle(row) => (context.obstacles, row as usize, 0.0),
            Self::Ground => return Attachment { center: anchor, ..Attachment::default() },
        };
        let (arm, angle) = (anchor - table.local_pivot(row), table.angle[row]);
        Attachment {
            center: table.position(row),
            angle,
            arm: if arm == Vec2::ZERO { arm } else { rotation(angle).rotate(arm) },
            velocity: Record::new(table.velocity(row), table.spin[row]),
            inverse_inertia: yields * table.inverse_inertia[row],
        }
    }
}

/// A joint that is awake.
#[derive(Clone, Copy, Debug)]
pub struct Connection {
    pub slot: u32,
    pub form: Form,
    pub ends: [End; 2],
}

impl Connection {
    /// The joint in a slot, if it is awake.
    #[inline]
    pub fn of(slot: u32, joints: &Joints, store: &Store) -> Option<Self> {
        let end = |id| {
            let place = store.place(id);
            let row = place.row as u32;
            if place.home == Home::Obstacles {
                Some(End::Obstacle(row))
            } else {
                store.is_awake(place).then_some(End::Body(row))
            }
        };
        let attached = joints.in_slot(slot);
        let ends = [end(attached.first)?, attached.second.map_or(Some(End::Ground), end)?];
        ends[0].row().or(ends[1].row()).map(|_| Self { slot, form: Form::of(&attached.joint), ends })
    }

    /// The row of each end. One that is not dynamic has the other's.
    #[inline]
    pub fn rows(&self) -> [u32; 2] {
        let [first, second] = self.ends.map(End::row);
        [first.or(second), second.or(first)].map(Option::unwrap_or_default)
    }

    /// Whether an end is not dynamic.
    #[inline]
    pub fn is_anchored(&self) -> bool {
        self.ends.iter().any(|end| end.row().is_none())
    }
}

/// The awake joints of one group that are solved in lanes, each list in the order of its slots.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Connections {
    /// Springs, ropes and distance joints between two dynamic bodies.
    pub links: Vec<Connection>,
    /// Those with one dynamic body.
    pub anchored_links: Vec<Connection>,
    /// All other joints.
    pub blocks: Vec<Connection>,
}

impl Connections {
    fn lists(&mut self) -> [&mut Vec<Connection>; 3] {
        [&mut self.links, &mut self.anchored_links, &mut self.blocks]
    }

    #[inline]
    fn push(&mut self, connection: Connection) {
        match (connection.form == Form::Link, connection.is_anchored()) {
            (false, _) => self.blocks.push(connection),
            (true, false) => self.links.push(connection),
            (true, true) => self.anchored_links.push(connection),
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.links.iter().chain(&self.anchored_links).chain(&self.blocks).flat_map(Connection::rows)
    }

    pub fn len(&self) -> usize {
        self.links.len() + self.anchored_links.len() + self.blocks.len()
    }
}

/// Sorts joints into the groups of their rows.
#[derive(Clone, Copy)]
pub struct Dealer<'a> {
    pub joints: &'a Joints,
    pub store: &'a Store,
    pub strips: Strips,
    /// Those that are solved directly, and so left out. In the order of their slots.
    pub direct: &'a [Connection],
}

impl Dealer<'_> {
    pub fn deal(self, groups: &mut Vec<Connections>) {
        groups.resize_with(self.strips.groups(), Connections::default);
        groups.iter_mut().flat_map(Connections::lists).for_each(Vec::clear);
        if !self.store.has_awake_joints() {
            return;
        }
        let (filled, slots) = (&self.joints.arena.filled, self.joints.reactions.len());
        let mut found = parallel::gather(0..slots.div_ceil(CHUNK), |chunk, found| {
            let slots = (chunk * CHUNK..slots).take(CHUNK).filter(|&slot| filled.contains(slot));
            found.extend(slots.filter_map(|slot| self.place(slot as u32)));
        });
        found.drain(..).for_each(|(group, connection)| groups[group].push(connection));
    }

    /// Deals again the joints of some rows, which are sorted. Returns whether each group may have changed.
    pub fn renew(self, rows: &[u32], groups: &mut [Connections]) -> Scratch<bool> {
        let (changed, store) = (self.strips.groups_among(rows), self.store);
        let stays =
            |connection: &Connection| connection.rows().iter().all(|row| rows.binary_search(row).is_err());
        for (connections, _) in groups.iter_mut().zip(&*changed).filter(|(_, changed)| **changed) {
            connections.lists().into_iter().for_each(|list| list.retain(stays));
        }
        let rows = rows.iter().map(|&row| row as usize).filter(|&row| row < store.awake);
        for row in rows.filter(|&row| store.dynamic.joint_count[row] > 0) {
            for JointId(Handle { slot, .. }) in self.joints.of(store.dynamic.id[row]) {
                self.place(slot).into_iter().for_each(|(group, connection)| groups[group].push(connection));
            }
        }
        for list in
            groups.iter_mut().zip(&*changed).filter(|(_, changed)| **changed).flat_map(|it| it.0.lists())
        {
            list.sort_unstable_by_key(|connection| connection.slot);
            list.dedup_by_key(|connection| connection.slot);
        }
        changed
    }

    /// The joint in a slot and its group, if it is awake and solved in lanes.
    #[inline]
    fn place(self, slot: u32) -> Option<(usize, Connection)> {
        let connection = Connection::of(slot, self.joints, self.store)?;
        let is_in_lanes = self.direct.binary_search_by_key(&slot, |it| it.slot).is_err();
        is_in_lanes.then(|| (self.strips.group_of(connection.rows()), connection))
    }
}
