//! Decides which bodies have come to rest.

use educe::Educe;
use glam::{Vec2, Vec3};

use crate::bodies::{BodyId, Column, Store};
use crate::forces::Push;
use crate::math::{Record, Scratch, ToScratch, wrap_angle};
use crate::tuning::{REST_DISTANCE, REST_STEPS, STOPPED_DISTANCE};

/// How still a body has been.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub enum Rest {
    #[default]
    Moving,
    /// Still enough to sleep, if something holds it up.
    Calm,
    /// Still enough to sleep anywhere.
    Stopped,
}

/// What a look finds of one body.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// The lesser of the last two intervals.
    pub rest: Rest,
    /// How much the square of its speed has grown, beyond rounding.
    pub gain: f32,
    /// How far it has moved smoothly and one way in either interval, over its size or its free fall.
    pub drift: f32,
}

/// A body, at the last look.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Sighting {
    id: BodyId,
    position: Vec2,
    angle: f32,
    /// With the speed at which its outline turns.
    velocity: Vec3,
    rest: Rest,
    drift: f32,
    swing: Swing,
}

/// What a body's motion between two looks is measured against.
struct Interval {
    time: f32,
    radius: f32,
    /// How far it would have fallen.
    fall: f32,
    /// Its mean speed over the last slice. A wedged body can chatter with a velocity that takes it nowhere.
    headway: f32,
}

impl Sighting {
    /// Sets its rest, drift and swing from how the body has moved since the `last`. Returns its [gain](Verdict::gain).
    fn judge(&mut self, last: &Self, Interval { time, radius, fall, headway }: Interval) -> f32 {
        let shift = (self.position - last.position).extend(wrap_angle(self.angle - last.angle) * radius);
        let [speed, last_speed, moved] = [self.velocity, last.velocity, shift].map(magnitude);
        let scale = if radius > 0.0 { radius.min(fall) } else { 0.1 * fall };
        let calm = REST_DISTANCE * scale;
        let [slowing, rounding] = STOPPED_DISTANCE.map(|share| share * radius);
        let stopped = if speed < 0.9 * last_speed { slowing } else { rounding };
        self.rest = match moved.max(0.5 * speed.min(headway) * time) {
            distance if distance <= stopped && (fall == 0.0 || distance <= calm) => Rest::Stopped,
            distance if distance <= calm => Rest::Calm,
            _ => Rest::Moving,
        };

        // Jitter goes nowhere near where its velocities at the two looks would lead.
        let is_smooth = shift.distance(0.5 * (self.velocity + last.velocity) * time) < 0.5 * shift.length();
        let beyond_rounding = moved - 4.0 * f32::EPSILON * self.position.abs().max_element();
        self.swing = last.swing.after(moved, self.velocity.dot(last.velocity) < 0.0);
        if is_smooth && beyond_rounding > 0.0 && !self.swing.is_within(calm) {
            self.drift = beyond_rounding / if fall > 0.0 { scale } else { radius };
        }
        (speed - last_speed) * (speed + last_speed) - (rounding / time) * (rounding / time)
    }
}

/// The most that any point of a body moves, given how its centre does and how its outline turns.
fn magnitude(motion: Vec3) -> f32 {
    motion.truncate().length() + motion.z.abs()
}

/// How far a body has moved since it last turned back, and between its last two turns.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
struct Swing {
    present: f32,
    last: f32,
}

impl Default for Swing {
    fn default() -> Self {
        Self { present: f32::MAX, last: f32::MAX }
    }
}

impl Swing {
    fn after(self, moved: f32, has_turned: bool) -> Self {
        let present = self.present + moved;
        if has_turned { Self { present: 0.0, last: present } } else { Self { present, ..self } }
    }

    /// Whether it only goes to and fro within this distance. Looks can miss a part of a swing, hence the margin.
    fn is_within(&self, distance: f32) -> bool {
        self.last <= distance && self.present <= 2.0 * self.last
    }
}

/// Looks at the awake bodies every so many steps.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Watch {
    /// For each slot.
    pub sightings: Vec<Sighting>,
    /// Counts up through both intervals, and starts again.
    pub steps: u32,
    /// The time since the last look.
    time: f32,
}

impl Watch {
    #[cfg(feature = "snapshots")]
    pub fn is_valid(&self) -> bool {
        self.steps < REST_STEPS.iter().sum()
    }

    pub fn shift(&mut self, by: Vec2) {
        self.sightings.iter_mut().for_each(|sighting| sighting.position += by);
    }

    /// Counts a step. Returns the length of the interval that it ends, if it ends one.
    pub fn tick(&mut self, dt: f32) -> Option<f32> {
        let [first, second] = REST_STEPS;
        self.steps = (self.steps + 1) % (first + second);
        self.time += dt;
        [0, first].contains(&self.steps).then(|| std::mem::take(&mut self.time))
    }

    /// Makes a body prove again that it is at rest.
    pub fn forget(&mut self, id: BodyId) {
        if let Some(sighting) = self.sightings.get_mut(id.index()) {
            *sighting = Sighting::default();
        }
    }

    /// Judges each awake row by how far it has moved: for its size, and for how far it would have fallen.
    /// It is also given how far each moved in the last slice, and that slice's length.
    /// The species with a bit in `restless` never rest. If no row can, there are no verdicts.
    pub fn look(
        &mut self,
        store: &Store,
        pushes: &Column<Push>,
        (last_shifts, last_length): (&[Record], f32),
        restless: u64,
        time: f32,
        dt: f32,
    ) -> Scratch<Verdict> {
        let bodies = &store.dynamic;
        let stays_awake = |row: usize| {
            !bodies.traits[row].can_sleep || bodies.fluid[row].is_some() || bodies.is_among(row, restless)
        };
        if (0..store.awake).all(stays_awake) {
            return Scratch::new();
        }
        self.sightings.resize(store.slots.generations.len(), Sighting::default());
        let look_at = |row: usize| {
            let (id, radius, Record { linear, angular, .. }) =
                (bodies.id[row], bodies.radius[row], last_shifts[row]);
            let last = Some(self.sightings[id.index()]).filter(|it| it.id == id).unwrap_or_default();
            let mut now = Sighting {
                id,
                position: bodies.position(row),
                angle: bodies.angle[row],
                velocity: bodies.velocity(row).extend(bodies.spin[row] * radius),
                ..Sighting::default()
            };
            let interval = Interval {
                time,
                radius,
                fall: 0.5 * pushes[row].speed_per_step / dt * time * time,
                headway: magnitude(linear.extend(angular * radius)) / last_length,
            };
            let gain = now.judge(&last, interval);
            if last.id != id || stays_awake(row) {
                now.rest = Rest::Moving;
            }
            self.sightings[id.index()] = now;
            Verdict { rest: now.rest.min(last.rest), gain, drift: now.drift.max(last.drift) }
        };
        (0..store.awake).map(look_at).scratch()
    }
}
