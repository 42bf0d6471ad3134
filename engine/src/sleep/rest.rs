//! Decides which bodies have come to rest.

use glam::Vec2;

use crate::bodies::{BodyId, Column, Store};
use crate::forces::Push;
use crate::math::wrap_angle;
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
}

/// A body, at the last look.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Sighting {
    id: BodyId,
    position: Vec2,
    angle: f32,
    speed: f32,
    rest: Rest,
}

/// Looks at the awake bodies every so many steps.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Watch {
    /// For each slot.
    pub sightings: Vec<Sighting>,
    /// Counts up through both intervals, and starts again.
    pub steps: u32,
}

impl Watch {
    #[cfg(feature = "snapshots")]
    pub fn is_valid(&self) -> bool {
        self.steps < REST_STEPS.iter().sum()
    }

    pub fn shift(&mut self, by: Vec2) {
        self.sightings.iter_mut().for_each(|sighting| sighting.position += by);
    }

    /// Counts a step. Returns the length of the interval that it ends, in steps, if it ends one.
    pub fn tick(&mut self) -> Option<u32> {
        let [first, second] = REST_STEPS;
        self.steps = (self.steps + 1) % (first + second);
        [(first, first), (0, second)]
            .into_iter()
            .find(|&(end, _)| end == self.steps)
            .map(|(_, length)| length)
    }

    /// Makes a body prove again that it is at rest.
    pub fn forget(&mut self, id: BodyId) {
        if let Some(sighting) = self.sightings.get_mut(id.index()) {
            *sighting = Sighting::default();
        }
    }

    /// Judges each awake row by how far it has moved: for its size, and for how far it would have fallen.
    /// The species with a bit in `restless` never rest. If no row can, there are no verdicts.
    pub fn look(
        &mut self,
        store: &Store,
        pushes: &Column<Push>,
        restless: u64,
        steps: u32,
        dt: f32,
    ) -> Vec<Verdict> {
        let (bodies, time) = (&store.dynamic, steps as f32 * dt);
        let stays_awake = |row: usize| {
            bodies.traits[row].stays_awake
                || bodies.fluid[row].is_some()
                || restless >> bodies.species[row] & 1 == 1
        };
        if (0..store.awake).all(stays_awake) {
            return Vec::new();
        }
        self.sightings.resize(store.slots.generations.len(), Sighting::default());
        let look_at = |row: usize| {
            let (id, position, angle, radius) =
                (bodies.id[row], bodies.position(row), bodies.angle[row], bodies.radius[row]);
            let last = self.sightings[id.index()];
            let speed = bodies.velocity(row).length() + bodies.spin[row].abs() * radius;
            let moved = position.distance(last.position) + wrap_angle(angle - last.angle).abs() * radius;
            let fall = 0.5 * pushes[row].speed_per_step * steps as f32 * time;
            let calm = REST_DISTANCE * if radius > 0.0 { radius.min(fall) } else { 0.1 * fall };
            let [slowing, rounding] = STOPPED_DISTANCE.map(|share| share * radius);
            let stopped = if speed < 0.9 * last.speed { slowing } else { rounding };
            let rest = match moved.max(0.5 * speed * time) {
                _ if last.id != id || stays_awake(row) => Rest::Moving,
                distance if distance <= stopped && (fall == 0.0 || distance <= calm) => Rest::Stopped,
                distance if distance <= calm => Rest::Calm,
                _ => Rest::Moving,
            };
            self.sightings[id.index()] = Sighting { id, position, angle, speed, rest };
            let gain = (speed - last.speed) * (speed + last.speed) - (rounding / time) * (rounding / time);
            Verdict { rest: rest.min(last.rest), gain }
        };
        (0..store.awake).map(look_at).collect()
    }
}
