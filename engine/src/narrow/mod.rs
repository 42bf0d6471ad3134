//! The narrow phase: where exactly do shapes touch each other, and bodies touch obstacles?
//!
//! Two plain balls need nothing from here: the solver finds their normal. For all else, the parts
//! are [placed] and paired into [candidates], and eight at a time get a [manifold]. Contacts are
//! made before they close, at the pose of [first impact](passage), which is what stops fast bodies.

mod candidates;
mod contact;
mod hulls;
mod manifold;
mod passage;
mod placed;
mod seams;

use std::ops::Range;

use rayon::prelude::*;

pub use candidates::overlap;
pub use contact::{PartContact, Touches, thickness_of};

use crate::bodies::{BodyKind, Column, Store};
use crate::broad::{BroadPhase, ObstaclePart, Obstacles, Pair, Paths};
use crate::forces::Push;
use crate::math::{Lanes, Wrap, lanes_of, load};
use crate::parallel;
use crate::tuning::SKIN;
use candidates::Candidates;
use placed::{Placed, PlacedBodies};

/// The contacts of one strip, or the far ones.
#[derive(Clone, Debug, Default)]
pub struct ContactGroup {
    /// Between dynamic bodies.
    pub bodies: Vec<PartContact>,
    /// Between the strip's bodies and obstacles.
    pub obstacles: Vec<PartContact>,
    candidates: Candidates,
}

#[derive(Clone, Debug, Default)]
pub struct NarrowPhase {
    /// One for each of the broad phase's groups.
    pub groups: Vec<ContactGroup>,
}

/// What the narrow phase reads.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub store: &'a Store,
    pub obstacles: &'a Obstacles,
    pub pushes: &'a Column<Push>,
    pub wrap: Wrap,
    pub dt: f32,
}

impl NarrowPhase {
    pub fn update(&mut self, broad: &BroadPhase, scene: Scene) {
        self.groups.resize_with(broad.groups.len(), ContactGroup::default);
        let strips = broad.strips;
        parallel::each(
            (&mut self.groups, &broad.groups).into_par_iter().enumerate(),
            |(index, (group, pairs))| {
                let rows = strips.rows(index);
                group.bodies.clear();
                group.obstacles.clear();
                if !pairs.shapes.pairs.is_empty() {
                    scene.collide_pairs(&pairs.shapes.pairs, strips.window(index), group);
                }
                scene.collide_obstacles(rows.start..rows.end.min(broad.grid.len()), group);
            },
        );
    }
}

impl<'a> Scene<'a> {
    fn collide_pairs(&self, pairs: &[Pair], window: Range<usize>, group: &mut ContactGroup) {
        let placed = PlacedBodies::new(&self.store.dynamic, pairs, window, self.dt);
        let parts = placed.parts.as_slice();
        for &[a, b] in pairs {
            let (a, b) = (placed.of(a), placed.of(b));
            // Ordered by handle, a pair keeps its features when the rows are sorted.
            let in_order = parts[a.start as usize].id.index() < parts[b.start as usize].id.index();
            let (a, b) = std::hint::select_unpredictable(in_order, (a.clone(), b.clone()), (b, a));
            if a.len() + b.len() == 2 {
                group.candidates.push(parts, [a.start, b.start]);
            } else {
                self.pair_parts(parts, [a, b], &mut group.candidates);
            }
        }
        group.candidates.collide(parts, (self.wrap, self.dt), |contact, _| group.bodies.push(contact));
    }

    /// Pairs the parts of two bodies where their circles can meet.
    fn pair_parts(&self, parts: &[Placed], [a, b]: [Range<u32>; 2], candidates: &mut Candidates) {
        let (Placed { stance: of_a, .. }, Placed { stance: of_b, row, .. }) =
            (parts[a.start as usize], parts[b.start as usize]);
        let offset = self.wrap.shortest(of_b.position - of_a.position);
        let slack =
            of_a.margin + of_b.margin + ((of_b.velocity - of_a.velocity) * self.dt).abs().element_sum();
        let whole_b = (glam::Vec2::ZERO, self.store.dynamic.radius[row as usize]);
        for a in a {
            let (center, reach) = parts[a as usize].circle();
            let meets = |(other_center, other_reach): (glam::Vec2, f32)| {
                let reach = (reach + other_reach) * (1.0 + SKIN) + slack;
                center.distance_squared(other_center + offset) < reach * reach
            };
            if meets(whole_b) {
                b.clone()
                    .filter(|&b| meets(parts[b as usize].circle()))
                    .for_each(|b| candidates.push(parts, [a, b]));
            }
        }
    }

    /// Each of `rows` with each obstacle's part that it may touch, by row.
    fn near_obstacles(&self, rows: Range<usize>) -> Vec<(usize, &'a ObstaclePart)> {
        let Self { store, obstacles, pushes, dt, .. } = *self;
        let (bodies, fall) = (&store.dynamic, |push: &Push| push.speed_per_step * dt);
        let trees = [&obstacles.fixed, &obstacles.kinematic];
        let mut near = Vec::new();
        if trees.iter().all(|tree| tree.parts.is_empty()) {
            return near;
        }
        let paths = Paths::new(rows.clone(), |start| {
            let falls = match pushes.uniform() {
                Some(push) => Lanes::splat(fall(push)),
                None => lanes_of(|lane| fall(&pushes[(start + lane).min(rows.end - 1)])),
            };
            let reach = load(&bodies.radius, start) * (1.0 + 2.0 * SKIN) + falls;
            (bodies.positions(start), reach, bodies.velocities(start) * dt)
        });
        near.reserve(64);
        trees.into_iter().for_each(|tree| tree.near(&paths, |row, part| near.push((row, part))));
        near.retain(|&(row, part)| store.may_collide(row, &store.obstacles, part.row));
        near.sort_by_key(|&(row, _)| row);
        near
    }

    fn collide_obstacles(&self, rows: Range<usize>, group: &mut ContactGroup) {
        let Self { store: Store { dynamic: bodies, obstacles, .. }, pushes, dt, .. } = *self;
        let near = self.near_obstacles(rows);
        let mut parts = Vec::with_capacity(2 * near.len());
        for near in near.chunk_by(|a, b| a.0 == b.0) {
            let (row, first) = (near[0].0, parts.len() as u32);
            Placed::add_body(&mut parts, bodies, row, dt);
            let own = first..parts.len() as u32;
            for &(_, other) in near {
                let turning = (obstacles.spin[other.row].abs() * dt).min(1.0) * bodies.radius[row];
                let margin = turning + pushes[row].speed_per_step * dt;
                parts.push(Placed::of_obstacle(other, obstacles, bodies.position(row), margin));
                own.clone().for_each(|part| group.candidates.push(&parts, [part, parts.len() as u32 - 1]));
            }
        }
        let mut contacts = Vec::with_capacity(near.len());
        group
            .candidates
            .collide(&parts, (Wrap::default(), dt), |contact, other| contacts.push((contact, other)));
        let own_part = |(contact, _): &(PartContact, _)| (contact.rows[0], contact.parts[0]);
        contacts.sort_by_key(own_part);
        let is_fixed = |row: u32| obstacles.kind[row as usize] == BodyKind::Fixed;
        for contacts in contacts.chunk_by_mut(|a, b| own_part(a) == own_part(b)) {
            let shown = seams::hide(contacts, |a, b| a == b || is_fixed(a) && is_fixed(b));
            group.obstacles.extend(shown.iter().map(|&(contact, _)| contact));
        }
    }
}
