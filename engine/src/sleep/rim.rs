//! The rim: awake bodies that touch sleepers. The solver [holds](Hold) each in their stead.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::Island;
use crate::bodies::{BodyId, Store, Table};
use crate::broad::Pair;
use crate::math::{Aabb, Lanes, Tree, WIDTH, Wrap, load, set_bits};
use crate::parallel;
use crate::solver::{Hold, Solver};
use crate::tuning::{CHUNK, HOLD_SLIP, WAKE_MARGIN, WAKE_TRAVEL};

/// A push runs ahead of a body by up to so many times its travel, and so many of its radii.
const FORERUN: [f32; 2] = [16.0, 64.0];

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Rim(BTreeMap<BodyId, Held>);

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
struct Held {
    /// Each has the body first, and a sleeper second.
    touches: Vec<Touch>,
    /// How far the body has moved and turned since it came onto the rim.
    slip: Vec3,
}

/// Two neighbours, of which at least one sleeps.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Touch {
    pub bodies: [BodyId; 2],
    /// The force and the torque that each had from the other, when both were last awake.
    pub pushes: [Vec3; 2],
}

impl Touch {
    /// Those of some `pairs` of awake rows, whose contacts are among those of the `islands`.
    pub fn all(
        pairs: impl Iterator<Item = Pair>,
        islands: &[Island],
        store: &Store,
        wrap: Wrap,
    ) -> Vec<Self> {
        let bodies = &store.dynamic;
        let pairs = pairs.map(|[a, b]| bodies.id[a as usize].pair_with(bodies.id[b as usize]));
        let mut pushes: FxHashMap<_, _> = pairs.map(|pair| (pair, [Vec3::ZERO; 2])).collect();
        if pushes.is_empty() {
            return Vec::new();
        }
        for contact in islands.iter().flat_map(|it| &it.contacts) {
            let contact = contact.seen_from(contact.bodies[0].min(contact.bodies[1]));
            let Some(pushes) = pushes.get_mut(&contact.bodies) else { continue };
            for ((push, id), force) in
                pushes.iter_mut().zip(contact.bodies).zip([-contact.force(), contact.force()])
            {
                let arm = wrap.shortest(contact.point - bodies.position(store.place(id).row));
                *push += force.extend(arm.perp_dot(force));
            }
        }
        let mut touches: Vec<_> =
            pushes.into_iter().map(|(bodies, pushes)| Self { bodies, pushes }).collect();
        touches.sort_unstable_by_key(|touch| touch.bodies);
        touches
    }

    pub fn reversed(self) -> Self {
        let Self { bodies: [a, b], pushes: [on_a, on_b] } = self;
        Self { bodies: [b, a], pushes: [on_b, on_a] }
    }
}

impl Held {
    fn sleepers(&self) -> impl Iterator<Item = BodyId> {
        self.touches.iter().map(|touch| touch.bodies[1])
    }
}

impl Rim {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each body with each sleeper that it touches.
    pub fn touches(&self) -> impl Iterator<Item = &Touch> {
        self.0.values().flat_map(|held| &held.touches)
    }

    /// Whether each body is held by touches of its own.
    #[cfg(feature = "snapshots")]
    pub fn is_valid(&self) -> bool {
        self.0
            .iter()
            .all(|(id, it)| !it.touches.is_empty() && it.touches.iter().all(|it| it.bodies[0] == *id))
    }

    /// The sleepers that a body touches.
    pub fn sleepers_of(&self, id: BodyId) -> impl Iterator<Item = BodyId> {
        self.0.get(&id).into_iter().flat_map(Held::sleepers)
    }

    /// Notes that an awake body touches a sleeper.
    pub fn add(&mut self, touch: Touch) {
        self.0.entry(touch.bodies[0]).or_default().touches.push(touch);
    }

    /// Notes that a sleeper beside a body has woken.
    pub fn release(&mut self, id: BodyId, woken: BodyId) {
        if let Entry::Occupied(mut held) = self.0.entry(id) {
            held.get_mut().touches.retain(|touch| touch.bodies[1] != woken);
            if held.get().touches.is_empty() {
                held.remove();
            }
        }
    }

    /// Takes a body off the rim. Returns how it touched sleepers.
    pub fn remove(&mut self, id: BodyId) -> Vec<Touch> {
        self.0.remove(&id).unwrap_or_default().touches
    }

    /// The holds of the current zone.
    pub fn holds(&self, store: &Store) -> impl Iterator<Item = Hold> {
        let places = self.0.iter().map(|(&id, held)| (store.place(id), held));
        places.filter(|it| store.is_awake(it.0)).map(|(place, held)| {
            Hold::new(place.row as u32, held.touches.iter().map(|touch| touch.pushes[0]).sum())
        })
    }

    /// Learns from the slice that has just been solved.
    pub fn follow(&mut self, solver: &Solver) {
        for (id, hold) in solver.holds() {
            self.0.entry(id).and_modify(|it| it.slip += hold.slip);
        }
    }

    /// The sleepers beside a body whose hold has slipped, or that has motion within its margin.
    pub fn disturbed(&self, store: &Store, wrap: Wrap, dt: f32) -> Vec<BodyId> {
        if self.is_empty() {
            return Vec::new();
        }
        let (bodies, mut tree) = (&store.dynamic, Tree::default());
        let movers =
            parallel::gather(0..store.awake.div_ceil(CHUNK), |chunk, areas: &mut Vec<(Aabb, usize)>| {
                for start in (chunk * CHUNK..store.awake).take(CHUNK).step_by(WIDTH) {
                    let (travel, radius) =
                        (bodies.velocities(start).length() * dt, load(&bodies.radius, start));
                    let moves =
                        travel.simd_gt(radius * WAKE_TRAVEL) & bodies.solid_radii(start).simd_gt(Lanes::ZERO);
                    let rows = set_bits(moves.to_bitmask())
                        .map(|lane| start + lane)
                        .filter(|&row| row < store.awake);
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
            });
        tree.rebuild(movers.iter().map(|entry| entry.0));
        let is_disturbed = |id: BodyId, slip: Vec3| {
            let row = store.place(id).row;
            let area = Aabb::around(bodies.position(row), WAKE_MARGIN[0] * bodies.radius[row]);
            slip.truncate().length() / bodies.radius[row] + slip.z.abs() > HOLD_SLIP
                || wrap.images().any(|shift: Vec2| tree.overlapping(area.moved(shift)).next().is_some())
        };
        let disturbed = self.0.iter().filter(|&(&id, held)| is_disturbed(id, held.slip));
        disturbed.flat_map(|(_, held)| held.sleepers()).collect()
    }
}

/// The area in which a body's motion may be felt within a step of `dt`.
pub fn influence(bodies: &Table, row: usize, dt: f32) -> Aabb {
    let (radius, travel) = (bodies.radius[row], bodies.velocity(row) * dt);
    let ahead = (FORERUN[0] * travel.length()).min(FORERUN[1] * radius);
    Aabb::around(bodies.position(row), radius + ahead).swept(travel)
}
