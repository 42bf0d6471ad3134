//! Sleep: islands of bodies at rest leave the awake rows, and cost nothing until disturbed.
//!
//! An island is a small pile or a [patch](patches) of a large one. It sleeps and wakes as one, and
//! keeps its impulses, so that it wakes under load and does not sag. The awake bodies that touch an
//! island are its [rim], and it has one only while its [footing] is firm.

mod footing;
mod patches;
mod rest;
mod rim;

use std::collections::{BTreeMap, BTreeSet};

use educe::Educe;
use rayon::prelude::*;

pub use footing::Footing;
pub use patches::{Bonds, Patches};
pub use rest::{Rest, Watch};
pub use rim::{Rim, Touch};

use crate::bodies::{BodyId, Store};
use crate::broad::{Obstacles, Probe, swell};
use crate::events::Contact;
use crate::math::{Aabb, Aabbs, Lanes, Tree, Vec2s, WIDTH, Wrap, lanes_of, set_bits};
use crate::parallel;
use crate::solver::Saved;
use crate::tuning::{CHUNK, SKIN};
use crate::zones::Stride;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Island {
    pub members: Vec<BodyId>,
    /// Its contacts, as they were when it fell asleep.
    pub contacts: Vec<Contact>,
    pub impulses: Saved,
    /// Each member that touches a body outside, with that body. Both sides list such a pair.
    pub border: Vec<Touch>,
    /// Of those pairs. One side that sleeps has each, and the same goes for their contacts.
    pub border_impulses: Saved,
    pub footing: Footing,
    /// A member of each island that slept beside it when it fell asleep. Later ones name it in turn.
    #[cfg_attr(feature = "snapshots", serde(skip))]
    neighbours: Vec<BodyId>,
    #[cfg_attr(feature = "snapshots", serde(skip))]
    tree: Tree,
}

impl Island {
    /// One with no members yet.
    pub fn new([impulses, border_impulses]: [Saved; 2]) -> Self {
        Self { impulses, border_impulses, ..Self::default() }
    }
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Sleep {
    pub watch: Watch,
    pub rim: Rim,
    /// Each under the slot of its first member.
    pub islands: BTreeMap<u32, Island>,
    /// Whether the islands' [footing] has been looked at since one last woke.
    pub are_footed: bool,
    /// For the slot of each sleeper, its island's key.
    island_of: Vec<u32>,
    /// Over the islands with these keys. It may still hold some that have woken.
    tree: Tree,
    keys: Vec<u32>,
}

impl Sleep {
    /// Takes charge of islands whose members are among the sleeping rows already.
    pub fn adopt(&mut self, mut islands: Vec<Island>, store: &Store) {
        parallel::each(islands.par_iter_mut(), |Island { members, tree, .. }| {
            let rows = members.iter().map(|&id| store.place(id).row);
            let reach =
                |row: usize| store.dynamic.radius[row] * (1.0 + SKIN + store.dynamic.cohesion_reach(row));
            let area = |row| Aabb::around(store.dynamic.position(row), reach(row));
            tree.rebuild(rows.map(area));
        });
        self.island_of.resize(store.slots.generations.len(), 0);
        islands.retain(|island| !island.members.is_empty());
        for Island { members, .. } in &islands {
            members.iter().for_each(|id| self.island_of[id.index()] = members[0].0.slot);
        }
        for mut island in islands {
            let beside = island.border.iter().map(|touch| touch.bodies[1]);
            let sleepers = beside.filter(|&id| store.is_asleep(store.place(id)));
            let by_island: BTreeMap<u32, BodyId> = sleepers.map(|id| (self.island_of(id), id)).collect();
            island.neighbours = by_island.into_values().collect();
            self.islands.insert(island.members[0].0.slot, island);
        }
        self.keys = self.islands.keys().copied().collect();
        self.tree.rebuild(self.islands.values().map(|island| island.tree.bounds()));
    }

    /// Follows the bodies, which have all moved by one offset.
    pub fn shift(&mut self, by: glam::Vec2, store: &Store) {
        let mut islands: Vec<Island> = std::mem::take(&mut self.islands).into_values().collect();
        islands.iter_mut().flat_map(|island| &mut island.contacts).for_each(|contact| contact.point += by);
        self.adopt(islands, store);
        self.watch.shift(by);
    }

    /// The key of a sleeper's island.
    pub fn island_of(&self, id: BodyId) -> u32 {
        self.island_of[id.index()]
    }

    fn island(&self, item: usize) -> Option<(u32, &Island)> {
        self.islands.get(&self.keys[item]).map(|island| (self.keys[item], island))
    }

    /// The islands that have a body in `area`.
    pub fn islands_in(&self, area: Aabb) -> impl Iterator<Item = u32> {
        let islands = self.tree.overlapping(area).filter_map(|item| self.island(item));
        islands.filter(move |(_, island)| island.tree.overlapping(area).next().is_some()).map(|(key, _)| key)
    }

    /// The same, on either side of the seams. One may come more than once.
    pub fn islands_around(&self, area: Aabb, wrap: Wrap) -> impl Iterator<Item = u32> {
        wrap.shifts_of(area).flat_map(move |shift| self.islands_in(area.moved(shift)))
    }

    /// The islands that an awake body or a moving obstacle could touch in a slice, in order.
    pub fn islands_approached(&self, store: &Store, obstacles: &Obstacles, wrap: Wrap, dt: f32) -> Vec<u32> {
        if self.islands.is_empty() {
            return Vec::new();
        }
        let in_chunk = |chunk: usize, keys: &mut Vec<u32>| {
            for start in (chunk * CHUNK..store.awake).take(CHUNK).step_by(WIDTH) {
                wrap.images().for_each(|shift| self.approached_by(start, shift, store, dt, keys));
            }
        };
        let mut keys = parallel::gather(0..store.awake.div_ceil(CHUNK), in_chunk).to_vec();
        keys.extend(obstacles.kinematic.moving_areas().flat_map(|area| self.islands_around(area, wrap)));
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// The islands that an awake body could touch in a step, whichever way it is turned aside.
    pub fn islands_within_reach(&self, store: &Store, stride: Stride) -> Vec<u32> {
        if self.islands.is_empty() {
            return Vec::new();
        }
        // The rim watches over these.
        let watched: BTreeSet<u32> =
            self.rim.touches().map(|touch| self.island_of(touch.bodies[1])).collect();
        let in_chunk = |chunk: usize| {
            let rows = (chunk * CHUNK..store.awake).take(CHUNK).filter(|&row| store.dynamic.is_solid(row));
            let areas = rows.flat_map(|row| {
                let radius = store.dynamic.radius[row] * (1.0 + store.dynamic.cohesion_reach(row));
                let reach = radius + stride.travel(store.dynamic.velocity(row).length());
                stride
                    .wrap
                    .images()
                    .map(move |shift| Aabb::around(store.dynamic.position(row) + shift, reach))
            });
            areas
                .flat_map(|area| self.islands_in(area))
                .filter(|key| !watched.contains(key))
                .collect::<BTreeSet<_>>()
        };
        parallel::map(0..store.awake.div_ceil(CHUNK), in_chunk).drain(..).flatten().collect()
    }

    fn approached_by(&self, start: usize, shift: glam::Vec2, store: &Store, dt: f32, keys: &mut Vec<u32>) {
        let bodies = &store.dynamic;
        let cohesive = match bodies.material.uniform() {
            Some(material) if !bodies.has_surfaces() => Lanes::splat(material.reach()),
            _ => lanes_of(|lane| bodies.cohesion_reach((start + lane).min(store.awake - 1))),
        };
        let (centers, reach) = (
            bodies.positions(start) + Vec2s::splat(shift),
            bodies.solid_radii(start) * (cohesive + (1.0 + SKIN)),
        );
        let areas = Aabbs::swept_discs(centers, reach, bodies.velocities(start) * dt);
        let meet = |row: usize, sleeper: usize| {
            let swell = swell(bodies.cohesion_reach(row).max(bodies.cohesion_reach(sleeper)));
            let probe = |row: usize, shift| {
                Probe::new(bodies.position(row) + shift, bodies.velocity(row), bodies.radius[row] * swell)
            };
            probe(row, shift).meets(&probe(sleeper, glam::Vec2::ZERO), dt) != 0
        };
        for (key, island) in self.tree.overlapping_lanes(areas).filter_map(|(item, _)| self.island(item)) {
            let is_met = |(member, lanes): (usize, u32)| {
                let sleeper = store.place(island.members[member]).row;
                set_bits(lanes).map(|lane| start + lane).filter(|&row| row < store.awake).any(|row| {
                    bodies.is_solid(row)
                        && bodies.is_solid(sleeper)
                        && store.may_collide(row, bodies, sleeper)
                        && meet(row, sleeper)
                        && self.rim.sleepers_of(bodies.id[row]).next().is_none()
                })
            };
            if keys.last() != Some(&key) && island.tree.overlapping_lanes(areas).any(is_met) {
                keys.push(key);
            }
        }
    }
}
