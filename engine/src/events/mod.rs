//! What happened in a step, as slices to read after it.

mod contact;
mod departed;
mod hits;
mod touching;

use educe::Educe;
use glam::Vec2;

pub use contact::Contact;

use crate::bodies::{BodyId, Column, Store, Table};
use crate::forces::Push;
use crate::joints::JointId;
use crate::pace::Slice;
use crate::solver::{Solved, Solver};
use departed::Departed;
use hits::Hits;
use touching::Touching;

/// An impact that [one of its bodies](crate::Body::hit_events) asked to hear of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("b2ContactHitEvent", "ContactForceEvent"))]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Hit {
    /// The two bodies. If one is an obstacle, it is the second.
    pub bodies: [BodyId; 2],
    /// Which [piece](crate::Shape::compound) of each. Any other shape is piece 0.
    #[doc(alias = "parts")]
    pub pieces: [u32; 2],
    /// Their [user data](crate::Body::user_data).
    pub user_data: [u64; 2],
    /// Where they met.
    pub point: Vec2,
    /// The unit normal, from the first body to the second.
    pub normal: Vec2,
    /// How fast they approached along the normal.
    pub speed: f32,
    /// The impulse along the normal, in this step.
    pub impulse: f32,
}

/// A joint that was loaded to its strength, and was removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct BrokenJoint {
    /// Its handle, which is now stale.
    pub joint: JointId,
    /// Its first body, and its second unless it was pinned.
    pub bodies: (BodyId, Option<BodyId>),
    /// Where it broke: its first anchor, in the world.
    pub point: Vec2,
    /// The force on the first body that it broke under, as a mean over about one step. Times the step's length,
    /// that is the impulse of a blow.
    pub force: Vec2,
    /// The torque on the first body about its anchor, likewise.
    pub torque: f32,
}

/// A body entered a sensor, or left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct SensorEvent {
    /// The sensor.
    pub sensor: BodyId,
    /// The [piece](crate::Shape::sensor) of it that is the sensor, unless the whole body is.
    pub piece: Option<u32>,
    /// The body that came or went.
    pub body: BodyId,
    /// The sensor's [user data](crate::Body::user_data), even if it is gone.
    pub sensor_data: u64,
    /// The body's user data, even if it is gone.
    pub body_data: u64,
}

/// The events of the last step. Their order depends on the scene alone.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Events {
    pub(crate) touching: Touching,
    pub(crate) hits: Hits,
    pub(crate) departed: Departed,
    pub(crate) broken: Vec<BrokenJoint>,
    pub(crate) entered: Vec<SensorEvent>,
    pub(crate) left: Vec<SensorEvent>,
    pub(crate) spent: Vec<SensorEvent>,
    pub(crate) emitted: Vec<BodyId>,
    pub(crate) removed: Vec<BodyId>,
}

impl Events {
    /// Whether nothing happened.
    pub fn is_empty(&self) -> bool {
        [self.contacts_began(), self.contacts_ended()].iter().all(|pairs| pairs.is_empty())
            && [self.sensor_entered(), self.sensor_left(), self.sensor_spent()].iter().all(|it| it.is_empty())
            && [self.emitted(), self.removed()].iter().all(|bodies| bodies.is_empty())
            && self.hits().is_empty()
            && self.broken_joints().is_empty()
    }

    /// Pairs that started to touch, lower handle first, of which one
    /// [asked to hear](crate::Body::contact_events).
    #[doc(alias("b2World_GetContactEvents", "CollisionEvent"))]
    pub fn contacts_began(&self) -> &[[BodyId; 2]] {
        &self.touching.began
    }

    /// Pairs that stopped touching, or of which one was removed. Each that began ends once.
    pub fn contacts_ended(&self) -> &[[BodyId; 2]] {
        &self.touching.ended
    }

    /// Impacts above a body's threshold. Of several at one contact, it is the fastest.
    pub fn hits(&self) -> &[Hit] {
        &self.hits.all
    }

    /// Joints that broke.
    pub fn broken_joints(&self) -> &[BrokenJoint] {
        &self.broken
    }

    /// The bodies that entered a [sensor](crate::Body::sensor), in the order of the
    /// sensors' handles and then of their own.
    ///
    /// A sensor notices the bodies that touch it, if their filters meet. It ignores other sensors, and
    /// a fixed sensor ignores fixed bodies. A body that crosses it within one step enters in that step,
    /// and leaves in the next. These handles are live: see [`sensor_spent`](Self::sensor_spent).
    #[doc(alias = "b2World_GetSensorEvents")]
    pub fn sensor_entered(&self) -> &[SensorEvent] {
        &self.entered
    }

    /// The bodies that left a sensor, in the same order.
    ///
    /// Every entry is followed by one of these, even if the body or the sensor is removed or
    /// disabled. So its handles may be stale.
    pub fn sensor_left(&self) -> &[SensorEvent] {
        &self.left
    }

    /// The bodies that reached a sensor in the very step in which one of the two was [removed](Self::removed),
    /// in the same order. They neither enter nor leave.
    pub fn sensor_spent(&self) -> &[SensorEvent] {
        &self.spent
    }

    /// The bodies that emitters spawned at the end of the step.
    pub fn emitted(&self) -> &[BodyId] {
        &self.emitted
    }

    /// The bodies that lifetimes and sinks removed at the end of the step.
    pub fn removed(&self) -> &[BodyId] {
        &self.removed
    }

    pub(crate) fn begin_step(&mut self) {
        self.touching.began.clear();
        self.touching.ended.clear();
        self.hits.all.clear();
        self.broken.clear();
        self.entered.clear();
        self.left.clear();
        self.spent.clear();
        self.emitted.clear();
        self.removed.clear();
    }

    /// Reads the solved contacts, while the columns still hold the velocities from before.
    pub(crate) fn observe(&mut self, store: &Store, solver: &Solver, pushes: &Column<Push>, slice: &Slice) {
        self.touching.observe(store, solver);
        self.hits.observe(store, solver, pushes, slice);
    }

    pub(crate) fn end_zone(&mut self, solver: &Solver, slices: u32) {
        self.hits.end_zone(solver, slices);
    }

    pub(crate) fn end_step(&mut self, store: &Store) {
        self.touching.end_step(store);
        self.hits.end_step();
    }
}

/// The table and the row of each of a contact's bodies.
#[inline]
fn places<'a>(contact: &Solved, store: &'a Store) -> [(&'a Table, usize); 2] {
    let others = if contact.obstacle.is_some() { &store.obstacles } else { &store.dynamic };
    [(&store.dynamic, contact.rows[0] as usize), (others, contact.rows[1] as usize)]
}
