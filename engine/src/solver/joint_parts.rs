//! What the two joint kernels share: who is at each end, and how springs and stops answer.

use glam::Vec2;

use super::context::{Context, Softness};
use crate::bodies::{Home, Store};
use crate::colouring::Strips;
use crate::handle::Handle;
use crate::joints::{Attached, JointId, Joints, Stiffness};
use crate::math::{LaneOps, Lanes, Record, rotation};
use crate::pace::Slice;
use crate::tuning::{JOINT_DAMPING, MAX_SHARED_SPRING_PHASE, MAX_SPRING_PHASE};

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
    /// How many joints share the body.
    pub sharers: f32,
}

impl End {
    pub fn row(self) -> Option<u32> {
        if let Self::Body(row) = self { Some(row) } else { None }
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
            sharers: yields * table.joint_count[row] as f32,
        }
    }
}

/// A joint that is awake.
#[derive(Clone, Copy, Debug, Default)]
pub struct Connection {
    pub slot: u32,
    pub ends: [End; 2],
}

/// The awake joints of one group.
#[derive(Clone, Debug, Default)]
pub struct Connections {
    /// Springs, ropes and distance joints between two dynamic bodies.
    pub links: Vec<Connection>,
    /// Those with one dynamic body.
    pub anchored_links: Vec<Connection>,
    /// All other joints.
    pub block_joints: Vec<Connection>,
}

impl Connections {
    fn lists(&mut self) -> [&mut Vec<Connection>; 3] {
        [&mut self.links, &mut self.anchored_links, &mut self.block_joints]
    }

    pub fn rows(&self) -> impl Iterator<Item = u32> {
        let connections = self.links.iter().chain(&self.anchored_links).chain(&self.block_joints);
        connections.flat_map(|connection| connection.ends).filter_map(End::row)
    }

    pub fn len(&self) -> usize {
        self.links.len() + self.anchored_links.len() + self.block_joints.len()
    }
}

/// Sorts all awake joints into the groups of their rows.
pub fn deal(joints: &Joints, store: &Store, strips: Strips, groups: &mut Vec<Connections>) {
    groups.resize_with(strips.groups(), Connections::default);
    groups.iter_mut().flat_map(Connections::lists).for_each(Vec::clear);
    if store.has_awake_joints() {
        joints.arena.iter().for_each(|(handle, attached)| add(handle.slot, attached, store, strips, groups));
    }
}

/// Deals again the joints of some rows, which are sorted. Returns whether each group may have changed.
pub fn renew(
    rows: &[u32],
    joints: &Joints,
    store: &Store,
    strips: Strips,
    groups: &mut [Connections],
) -> Vec<bool> {
    let changed = strips.groups_among(rows);
    let stays = |connection: &Connection| {
        connection.ends.into_iter().filter_map(End::row).all(|row| rows.binary_search(&row).is_err())
    };
    for (connections, _) in groups.iter_mut().zip(&changed).filter(|(_, changed)| **changed) {
        connections.lists().into_iter().for_each(|list| list.retain(stays));
    }
    let rows = rows.iter().map(|&row| row as usize).filter(|&row| row < store.awake);
    for row in rows.filter(|&row| store.dynamic.joint_count[row] > 0) {
        for JointId(Handle { slot, .. }) in joints.of(store.dynamic.id[row]) {
            add(slot, joints.in_slot(slot), store, strips, groups);
        }
    }
    for list in groups.iter_mut().zip(&changed).filter(|(_, changed)| **changed).flat_map(|it| it.0.lists()) {
        list.sort_by_key(|connection| connection.slot);
        list.dedup_by_key(|connection| connection.slot);
    }
    changed
}

/// Adds a joint to its group, if it is awake.
#[inline]
fn add(slot: u32, attached: &Attached, store: &Store, strips: Strips, groups: &mut [Connections]) {
    let end = |id| {
        let place = store.place(id);
        let row = place.row as u32;
        if place.home == Home::Obstacles {
            Some(End::Obstacle(row))
        } else {
            store.is_awake(place).then_some(End::Body(row))
        }
    };
    let (Some(first), Some(second)) = (end(attached.first), attached.second.map_or(Some(End::Ground), end))
    else {
        return;
    };
    let Some(row) = first.row().or(second.row()) else { return };
    let group = &mut groups[strips.group_of([row, second.row().unwrap_or(row)])];
    let list = match first.row().and(second.row()) {
        _ if !attached.joint.kind.is_link() => &mut group.block_joints,
        Some(_) => &mut group.links,
        None => &mut group.anchored_links,
    };
    list.push(Connection { slot, ends: [first, second] });
}

/// A spring's impulse in one substep: `-pull * stretch - brake * speed`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spring {
    pub pull: Lanes,
    pub brake: Lanes,
}

/// A [`Stiffness`] in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stiffnesses {
    stiffness: Lanes,
    damping: Lanes,
    /// The mask of the lanes whose coefficients are for a unit of mass.
    per_mass: Lanes,
}

impl Stiffnesses {
    pub fn of(stiffness: impl Fn(usize) -> Option<Stiffness>) -> Self {
        let mut all = Self::default();
        for lane in 0..crate::math::WIDTH {
            let (stiffness, damping, per_mass) =
                stiffness(lane).map(Stiffness::coefficients).unwrap_or_default();
            all.stiffness.as_mut_array()[lane] = stiffness;
            all.damping.as_mut_array()[lane] = damping;
            all.per_mass.as_mut_array()[lane] = f32::from(per_mass);
        }
        Self { per_mass: all.per_mass.simd_gt(Lanes::ZERO), ..all }
    }

    /// `compliance` is the speed that a unit impulse gives, and `shared_compliance` that if every joint on the
    /// two bodies gave one.
    ///
    /// A soft spring is stepped explicitly, which keeps its energy. As the bodies' springs together
    /// near what a substep can follow, it looks ahead, which damps it and keeps it stable.
    #[inline]
    pub fn spring(&self, compliance: Lanes, shared_compliance: Lanes, slice: &Slice) -> Spring {
        let (substep, per_tuned) =
            (slice.substep, slice.substep / slice.spring_substep / slice.spring_substep);
        let mass = self.per_mass.select(compliance.inverse_or_zero(), Lanes::ONE);
        let per_phase = shared_compliance.inverse_or_zero() * per_tuned;
        let beside_others = compliance.inverse_or_zero() * (MAX_SHARED_SPRING_PHASE * per_tuned);
        let most = shared_compliance
            .simd_gt(compliance)
            .select(beside_others, Lanes::splat(f32::MAX))
            .lesser(per_phase * MAX_SPRING_PHASE);
        let pull = (self.stiffness * mass * substep).lesser(most);
        let phase = pull * shared_compliance * substep;
        let look_ahead = phase * phase * 2.0 / (phase * phase + 2.0);
        let damping = (self.damping * mass * substep).lesser(compliance.inverse_or_zero() * 1e6);
        Spring { pull, brake: damping + pull * look_ahead * substep }
    }
}

impl Spring {
    /// `speed` is what it would be without this impulse.
    #[inline(always)]
    pub fn impulse(&self, stretch: Lanes, speed: Lanes, compliance: Lanes) -> Lanes {
        -(self.pull * stretch + self.brake * speed) / (self.brake * compliance + 1.0)
    }
}

/// How the rigid parts of joints answer in one pass.
#[derive(Clone, Copy)]
pub struct Stop {
    pub softness: Softness,
    per_substep: f32,
}

impl Stop {
    /// Pushes errors out softly.
    pub fn soft(frequency: f32, context: &Context) -> Self {
        Self {
            softness: Softness::new(frequency, JOINT_DAMPING, context),
            per_substep: 1.0 / context.slice.substep,
        }
    }

    /// Only keeps errors from growing.
    pub fn relaxed(context: &Context) -> Self {
        Self { softness: Softness::RIGID, per_substep: 1.0 / context.slice.substep }
    }

    /// The change of `speed` that keeps `value` between two limits, which may be equal.
    #[inline(always)]
    pub fn correction(&self, value: Lanes, [low, high]: [Lanes; 2], speed: Lanes) -> Lanes {
        let (loose, soft, fast) =
            (low.simd_lt(high), Lanes::splat(self.softness.rate), Lanes::splat(self.per_substep));
        let (above_low, below_high) = (loose & value.simd_gt(low), loose & value.simd_lt(high));
        let allowed = speed.within(
            (low - value) * above_low.select(fast, soft),
            (high - value) * below_high.select(fast, soft),
        );
        (allowed - speed) * (above_low & below_high).select(Lanes::ONE, Lanes::splat(self.softness.share))
    }
}
