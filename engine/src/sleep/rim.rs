//! The rim: awake bodies that touch sleepers. The solver [holds](Hold) each in their stead.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use crate::bodies::{BodyId, Store, Table};
use crate::math::{Aabb, Lanes, Tree, WIDTH, Wrap, load, set_bits};
use crate::parallel;
use crate::solver::{Hold, Solver};
use crate::tuning::{CHUNK, WAKE_MARGIN, WAKE_TRAVEL};

/// A push runs ahead of a body by up to so many times its travel, and so many of its radii.
const FORERUN: [f32; 2] = [16.0, 64.0];

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Rim(BTreeMap<BodyId, Held>);

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
struct Held {
    sleepers: Vec<BodyId>,
    /// As the solver last left its hold.
    baseline: Option<Vec3>,
    has_slipped: bool,
}

impl Rim {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each body with each sleeper that it touches.
    pub fn pairs(&self) -> impl Iterator<Item = [BodyId; 2]> {
        self.0.iter().flat_map(|(&id, held)| held.sleepers.iter().map(move |&sleeper| [id, sleeper]))
    }

    /// The sleepers that a body touches.
    pub fn sleepers_of(&self, id: BodyId) -> &[BodyId] {
        self.0.get(&id).map_or(&[], |held| &held.sleepers)
    }

    pub fn add(&mut self, id: BodyId, sleeper: BodyId) {
        let held = self.0.entry(id).or_default();
        held.sleepers.push(sleeper);
        held.baseline = None;
    }

    /// Notes that a sleeper beside a body has woken.
    pub fn release(&mut self, id: BodyId, woken: BodyId) {
        let mut sleepers = self.remove(id);
        sleepers.retain(|&sleeper| sleeper != woken);
        self.0.extend((!sleepers.is_empty()).then(|| (id, Held { sleepers, ..Held::default() })));
    }

    /// Takes a body off the rim. Returns the sleepers that it touched.
    pub fn remove(&mut self, id: BodyId) -> Vec<BodyId> {
        self.0.remove(&id).unwrap_or_default().sleepers
    }

    /// The holds of the current zone.
    pub fn holds(&self, store: &Store) -> impl Iterator<Item = Hold> {
        let places = self.0.iter().map(|(&id, held)| (store.place(id), held.baseline));
        places
            .filter(|it| store.is_awake(it.0))
            .map(|(place, baseline)| Hold::new(place.row as u32, baseline))
    }

    /// Learns from the slice that has just been solved.
    pub fn follow(&mut self, solver: &Solver) {
        for (id, hold) in solver.holds() {
            self.0
                .entry(id)
                .and_modify(|it| (it.baseline, it.has_slipped) = (hold.baseline, hold.has_slipped));
        }
    }

    /// The sleepers beside a body whose hold has slipped, or that has motion within its margin.
    pub fn disturbed(&self, store: &Store, wrap: Wrap, dt: f32) -> Vec<BodyId> {
        if self.is_empty() {
            return Vec::new();
        }
        let (bodies, mut tree) = (&store.dynamic, Tree::default());
        let movers = parallel::map(0..store.awake.div_ceil(CHUNK), |chunk| {
            let mut areas = Vec::new();
            for start in (chunk * CHUNK..store.awake).take(CHUNK).step_by(WIDTH) {
                let (travel, radius) = (bodies.velocities(start).length() * dt, load(&bodies.radius, start));
                let moves =
                    travel.simd_gt(radius * WAKE_TRAVEL) & bodies.solid_radii(start).simd_gt(Lanes::ZERO);
                let rows =
                    set_bits(moves.to_bitmask()).map(|lane| start + lane).filter(|&row| row < store.awake);
                for area in rows.map(|row| influence(bodies, row, dt)) {
                    // Consecutive rows are mostly neighbours, and one box does for those that overlap.
                    match areas.last_mut() {
                        Some((last, count)) if *count < WIDTH && area.overlaps(last) => {
                            (*last, *count) = (area.union(*last), *count + 1);
                        }
                        _ => areas.push((area, 1)),
                    }
                }
            }
            areas
        });
        tree.rebuild(movers.into_iter().flatten().map(|entry| entry.0));
        let is_near = |id: BodyId| {
            let row = store.place(id).row;
            let area = Aabb::around(bodies.position(row), WAKE_MARGIN[0] * bodies.radius[row]);
            wrap.images().any(|shift: Vec2| tree.overlapping(area.moved(shift)).next().is_some())
        };
        let disturbed = self.0.iter().filter(|&(&id, held)| held.has_slipped || is_near(id));
        disturbed.flat_map(|(_, held)| held.sleepers.iter().copied()).collect()
    }
}

/// The area in which a body's motion may be felt within a step of `dt`.
pub fn influence(bodies: &Table, row: usize, dt: f32) -> Aabb {
    let (radius, travel) = (bodies.radius[row], bodies.velocity(row) * dt);
    let ahead = (FORERUN[0] * travel.length()).min(FORERUN[1] * radius);
    Aabb::around(bodies.position(row), radius + ahead).swept(travel)
}
