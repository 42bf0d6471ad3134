//! What happened in a step, as slices to read after it.

mod contact;

use glam::Vec2;
use rustc_hash::FxHashMap;

pub use contact::Contact;

use crate::bodies::{BodyId, Column, Place, Store, Traits};
use crate::forces::Push;
use crate::joints::JointId;
use crate::pace::Slice;
use crate::solver::{Name, Past, Solved, Solver};
use crate::tuning::FLUSH;

/// An impact that [one of its bodies](crate::Body::hit_events) asked to hear of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The two bodies. If one is an obstacle, it is the second.
    pub bodies: [BodyId; 2],
    /// Where they met.
    pub point: Vec2,
    /// The unit normal, from the first body to the second.
    pub normal: Vec2,
    /// How fast they approached along the normal.
    pub speed: f32,
    /// The impulse along the normal, in this step.
    pub impulse: f32,
}

/// A joint that passed its breaking force or torque, and was removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BrokenJoint {
    /// Its handle, which is now stale.
    pub joint: JointId,
    /// Its first body, and its second unless it was pinned.
    pub bodies: (BodyId, Option<BodyId>),
}

/// A body entered a sensor, or left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct SensorEvent {
    /// The sensor.
    pub sensor: BodyId,
    /// The body that came or went.
    pub body: BodyId,
}

/// The events of the last step. Their order depends on the scene alone.
#[derive(Clone, Debug, Default)]
pub struct Events {
    began: Vec<[BodyId; 2]>,
    ended: Vec<[BodyId; 2]>,
    hits: Vec<Hit>,
    pub(crate) broken: Vec<BrokenJoint>,
    pub(crate) entered: Vec<SensorEvent>,
    pub(crate) left: Vec<SensorEvent>,
    pub(crate) emitted: Vec<BodyId>,
    pub(crate) removed: Vec<BodyId>,
    /// The sorted pairs that have begun and not ended.
    pub(crate) touching: Vec<[BodyId; 2]>,
    /// The sorted pairs that hit in the last step. The rest of their impact is no new hit.
    pub(crate) hitting: Vec<[BodyId; 2]>,
    /// What those two will be after this step.
    seen: Vec<[BodyId; 2]>,
    struck: Vec<[BodyId; 2]>,
    /// Which of `hits` each contact of the current zone is.
    hit_of: FxHashMap<Name, usize>,
}

impl Events {
    /// Pairs that started to touch, lower handle first, of which one
    /// [asked to hear](crate::Body::contact_events).
    pub fn contacts_began(&self) -> &[[BodyId; 2]] {
        &self.began
    }

    /// Pairs that stopped touching, or of which one was removed. Each that began ends once.
    pub fn contacts_ended(&self) -> &[[BodyId; 2]] {
        &self.ended
    }

    /// Impacts above a body's threshold. Of several at one contact, it is the fastest.
    pub fn hits(&self) -> &[Hit] {
        &self.hits
    }

    /// Joints that broke.
    pub fn broken_joints(&self) -> &[BrokenJoint] {
        &self.broken
    }

    /// The bodies that entered a [sensor](crate::Body::sensor), in the order of the
    /// sensors' handles and then of their own.
    ///
    /// A sensor notices the bodies that touch it at the end of a step, if their filters meet. It
    /// ignores other sensors, and a fixed sensor ignores fixed bodies.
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

    /// The bodies that emitters spawned at the end of the step.
    pub fn emitted(&self) -> &[BodyId] {
        &self.emitted
    }

    /// The bodies that lifetimes and sinks removed at the end of the step.
    pub fn removed(&self) -> &[BodyId] {
        &self.removed
    }

    pub(crate) fn begin_step(&mut self) {
        self.began.clear();
        self.ended.clear();
        self.hits.clear();
        self.broken.clear();
        self.entered.clear();
        self.left.clear();
        self.emitted.clear();
        self.removed.clear();
    }

    /// Reads the solved contacts, while the columns still hold the velocities from before.
    pub(crate) fn observe(&mut self, store: &Store, solver: &Solver, pushes: &Column<Push>, slice: &Slice) {
        let asks = |traits: &Traits| traits.contact_events || traits.hit_threshold.is_some();
        if ![&store.dynamic, &store.obstacles].iter().any(|table| table.traits.values().iter().any(asks)) {
            return;
        }
        let second = |contact: &Solved| {
            (
                if contact.obstacle.is_some() { &store.obstacles } else { &store.dynamic },
                contact.rows[1] as usize,
            )
        };
        let traits = |contact: &Solved| {
            let (others, other) = second(contact);
            [&store.dynamic.traits[contact.rows[0] as usize], &others.traits[other]]
        };
        for contact in solver.solved_where(|contact| traits(contact).into_iter().any(asks)) {
            let (bodies, row, (others, other)) =
                (contact.bodies(&solver.ids), contact.rows[0] as usize, second(&contact));
            let pair = bodies[0].pair_with(bodies[1]);
            // A little hysteresis keeps a resting contact from flickering.
            let stays =
                || contact.gap < FLUSH * contact.thickness && self.touching.binary_search(&pair).is_ok();
            if traits(&contact).iter().any(|traits| traits.contact_events) && (contact.touched() || stays()) {
                self.seen.push(pair);
            }
            let point = store.dynamic.position(row) + contact.arm;
            let approach = (store.dynamic.velocity_at(row, point) - others.velocity_at(other, point))
                .dot(contact.normal);
            let speed = approach.max(contact.bounce_speed);
            let heard = traits(&contact)
                .iter()
                .any(|traits| traits.hit_threshold.is_some_and(|least| speed >= least));
            // In a later slice, the impulse may be from an earlier one.
            let has_met =
                !slice.resumes || contact.bounce_speed > 0.0 || contact.gap < 0.1 * contact.thickness;
            if heard && speed > pushes[row].speed_per_step && contact.impulses.total_normal > 0.0 && has_met {
                self.struck.push(pair);
                if contact.bounce_speed > 0.0 || self.hitting.binary_search(&pair).is_err() {
                    let until_impact = if approach > 0.0 {
                        (contact.start_gap / approach).clamp(0.0, slice.length)
                    } else {
                        0.0
                    };
                    let point = point + store.dynamic.velocity(row) * until_impact;
                    let (normal, impulse) = (contact.normal, contact.impulses.total_normal);
                    self.note_hit(
                        Past { bodies, contact }.name(),
                        Hit { bodies, point, normal, speed, impulse },
                    );
                }
            }
        }
    }

    fn note_hit(&mut self, name: Name, hit: Hit) {
        let index = *self.hit_of.entry(name).or_insert(self.hits.len());
        match self.hits.get_mut(index) {
            Some(earlier) if earlier.speed < hit.speed => *earlier = hit,
            Some(_) => {}
            None => self.hits.push(hit),
        }
    }

    /// Gives a zone's hits the impulses of all its slices.
    pub(crate) fn end_zone(&mut self, solver: &Solver, slices: u32) {
        if slices > 1 && !self.hit_of.is_empty() {
            for past in solver.touched() {
                if let Some(&index) = self.hit_of.get(&past.name()) {
                    self.hits[index].impulse = past.contact.impulses.total_normal;
                }
            }
        }
        self.hit_of.clear();
    }

    /// Compares what touched in this step with what did before. Sleepers go on touching.
    pub(crate) fn end_step(&mut self, store: &Store) {
        let dormant = |pair: &&[BodyId; 2]| match pair.map(|id| store.find(id)) {
            [Ok(a), Ok(b)] => [a, b].iter().any(|&place: &Place| store.is_asleep(place)),
            _ => false,
        };
        self.seen.extend(self.touching.iter().filter(dormant));
        self.seen.sort_unstable();
        self.seen.dedup();
        self.began.extend(self.seen.iter().filter(|pair| self.touching.binary_search(pair).is_err()));
        self.ended.extend(self.touching.iter().filter(|pair| self.seen.binary_search(pair).is_err()));
        std::mem::swap(&mut self.touching, &mut self.seen);
        self.seen.clear();
        self.struck.sort_unstable();
        self.struck.dedup();
        std::mem::swap(&mut self.hitting, &mut self.struck);
        self.struck.clear();
    }
}
