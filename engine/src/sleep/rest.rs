//! Decides which bodies have come to rest.

use glam::Vec2;

use super::islands::Forest;
use crate::bodies::{BodyId, Column, Home, Store, Table};
use crate::broad::BroadPhase;
use crate::forces::Push;
use crate::joints::Joints;
use crate::math::wrap_angle;
use crate::solver::Solver;
use crate::tuning::{REST_DISTANCE, REST_STEPS};

/// Where a body was at the last look.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Sighting {
    pub id: BodyId,
    pub position: Vec2,
    pub angle: f32,
    /// Whether it had barely moved since the look before.
    pub was_calm: bool,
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

/// What holds the awake bodies together and up.
#[derive(Clone, Copy)]
pub struct Bonds<'a> {
    pub store: &'a Store,
    pub broad: &'a BroadPhase,
    pub solver: &'a Solver,
    pub joints: &'a Joints,
}

impl Watch {
    #[cfg(feature = "snapshots")]
    pub fn is_valid(&self) -> bool {
        self.steps < REST_STEPS.iter().sum()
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

    /// For each awake row, whether it has barely moved in two intervals running: for its size, and
    /// for how far it would have fallen.
    pub fn look(&mut self, store: &Store, pushes: &Column<Push>, steps: u32, dt: f32) -> Vec<bool> {
        let (bodies, time) = (&store.dynamic, steps as f32 * dt);
        self.sightings.resize(store.slots.generations.len(), Sighting::default());
        let look_at = |row: usize| {
            let (id, position, angle, radius) =
                (bodies.id[row], bodies.position(row), bodies.angle[row], bodies.radius[row]);
            let last = self.sightings[id.index()];
            let fall = 0.5 * pushes[row].speed_per_step * steps as f32 * time;
            let limit = REST_DISTANCE * if radius > 0.0 { radius.min(fall) } else { 0.1 * fall };
            let moved = position.distance(last.position) + wrap_angle(angle - last.angle).abs() * radius;
            let moving = (bodies.velocity(row).length() + bodies.spin[row].abs() * radius) * time;
            let is_calm = last.id == id && moved <= limit && moving <= 2.0 * limit;
            self.sightings[id.index()] = Sighting { id, position, angle, was_calm: is_calm };
            is_calm && last.was_calm && !bodies.traits[row].stays_awake && bodies.fluid[row].is_none()
        };
        (0..store.awake).map(look_at).collect()
    }
}

/// For each awake row, the island that it falls asleep in, numbered from zero, if it does.
///
/// An island sleeps if all of it is `calm`, something holds it up, and nothing drives it.
pub fn islands_at_rest(calm: &[bool], Bonds { store, broad, solver, joints }: Bonds) -> Vec<Option<usize>> {
    let mut forest = Forest::new(calm.len());
    let lists = broad.groups.iter().flat_map(|group| [&group.balls, &group.shapes]);
    lists.flat_map(|list| &list.pairs).for_each(|&pair| forest.unite(pair));
    let is_still = |obstacles: &Table, row: usize| {
        obstacles.velocity(row) == Vec2::ZERO
            && obstacles.spin[row] == 0.0
            && obstacles.material[row].surface_speed == 0.0
    };
    let (mut supported, mut driven) = (Vec::new(), Vec::new());
    for [row, obstacle] in solver.obstacle_contacts() {
        if is_still(&store.obstacles, obstacle as usize) { &mut supported } else { &mut driven }.push(row);
    }
    for (_, attached) in joints.arena.iter() {
        let places = || attached.bodies().map(|id| store.place(id));
        let mut rows = places().filter(|&place| store.is_awake(place)).map(|place| place.row as u32);
        let (Some(row), other) = (rows.next(), rows.next()) else { continue };
        let is_driven = attached.joint.motor.is_some_and(|motor| motor.speed != 0.0)
            || places().any(|place| place.home == Home::Obstacles && !is_still(&store.obstacles, place.row));
        driven.extend(is_driven.then_some(row));
        other.map_or_else(|| supported.push(row), |other| forest.unite([row, other]));
    }

    let mut rests = vec![false; calm.len()];
    supported.into_iter().for_each(|row| rests[forest.root(row)] = true);
    let restless = (0..calm.len() as u32).filter(|&row| !calm[row as usize]);
    restless.chain(driven).for_each(|row| rests[forest.root(row)] = false);
    let (mut islands, mut count) = (Vec::with_capacity(calm.len()), 0);
    for row in 0..calm.len() {
        let root = forest.root(row as u32);
        islands.push(if root < row { islands[root] } else { rests[root].then_some(count) });
        count += usize::from(root == row && rests[root]);
    }
    islands
}
