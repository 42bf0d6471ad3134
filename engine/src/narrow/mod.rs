//! The narrow phase: where exactly do shapes touch each other, and bodies touch obstacles?
//!
//! Two plain balls need nothing from here: the solver finds their normal in lanes. Everything else
//! gets a [manifold](manifold). Contacts are made before they close, at the pose of first impact,
//! which is what stops fast bodies.

mod contact;
mod manifold;
mod placed;
mod seams;

use glam::Vec2;
use rayon::prelude::*;

pub use contact::{PartContact, thickness_of};
pub use manifold::Manifold;

use crate::bodies::{BodyKind, Column, Store};
use crate::broad::{BroadPhase, ObstaclePart, Obstacles, Pair};
use crate::forces::Push;
use crate::math::{Lanes, WIDTH, Wrap, lanes_of, load, set_bits};
use crate::parallel;
use crate::shape::Convex;
use crate::tuning::SKIN;
use contact::Passage;
use placed::Placed;

/// The contacts of one strip, or the far ones.
#[derive(Clone, Debug, Default)]
pub struct ContactGroup {
    /// Between dynamic bodies.
    pub bodies: Vec<PartContact>,
    /// Between the strip's bodies and obstacles.
    pub obstacles: Vec<PartContact>,
    candidates: Vec<(PartContact, Convex)>,
}

#[derive(Clone, Debug, Default)]
pub struct NarrowPhase {
    /// One for each of the broad phase's groups.
    pub groups: Vec<ContactGroup>,
    placed: Placed,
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
        self.placed.update(&scene.store.dynamic, scene.store.awake);
        self.groups.resize_with(broad.groups.len(), ContactGroup::default);
        let (collider, strips) = (Collider { scene, placed: &self.placed }, broad.strips);
        parallel::each((&mut self.groups, &broad.groups).into_par_iter().enumerate(), |(index, (group, pairs))| {
            group.bodies.clear();
            group.obstacles.clear();
            pairs.shapes.pairs.iter().for_each(|&pair| collider.collide_pair(pair, &mut group.bodies));
            let rows = strips.rows(index);
            collider.collide_obstacles(rows.start..rows.end.min(broad.grid.len()), group);
        });
    }
}

struct Collider<'a> {
    scene: Scene<'a>,
    placed: &'a Placed,
}

impl Collider<'_> {
    /// How far spin can move a body's outline in the step.
    #[inline]
    fn swing(&self, row: usize) -> f32 {
        let bodies = &self.scene.store.dynamic;
        if bodies.is_shaped(row) {
            (bodies.spin[row].abs() * self.scene.dt).min(1.0) * bodies.radius[row]
        } else {
            0.0
        }
    }

    fn collide_pair(&self, mut rows: Pair, contacts: &mut Vec<PartContact>) {
        let bodies = &self.scene.store.dynamic;
        // Ordered by handle, a pair keeps its features when the rows are sorted.
        if bodies.id[rows[0] as usize] > bodies.id[rows[1] as usize] {
            rows.reverse();
        }
        let [a, b] = rows.map(|row| row as usize);
        let passage = Passage {
            offset: self.scene.wrap.shortest(bodies.position(b) - bodies.position(a)),
            travel: (bodies.velocity(b) - bodies.velocity(a)) * self.scene.dt,
            margin: self.swing(a) + self.swing(b),
        };
        let slack = passage.margin + passage.travel.abs().element_sum();
        let within = |part: &Convex, center: Vec2, reach: f32| {
            let reach = (part.reach + reach) * (1.0 + SKIN) + slack;
            part.center.distance_squared(center) < reach * reach
        };
        let (mut ball_a, mut ball_b) = (None, None);
        let (parts_a, parts_b) =
            (self.placed.parts(bodies, a, &mut ball_a), self.placed.parts(bodies, b, &mut ball_b));
        for (part_a, index_a) in parts_a.iter().zip(0..) {
            if parts_a.len() > 1 && !within(part_a, passage.offset, bodies.radius[b]) {
                continue;
            }
            for (part_b, index_b) in parts_b.iter().zip(0..) {
                if within(part_a, part_b.center + passage.offset, part_b.reach)
                    && let Some(touch) =
                        passage.touch(part_a, part_b, thickness_of(part_a).min(thickness_of(part_b)))
                {
                    contacts.push(PartContact {
                        rows,
                        ids: [bodies.id[a], bodies.id[b]],
                        parts: [index_a, index_b],
                        touch,
                    });
                }
            }
        }
    }

    fn collide_obstacles(&self, rows: std::ops::Range<usize>, group: &mut ContactGroup) {
        let Scene { store, obstacles, pushes, dt, .. } = self.scene;
        let bodies = &store.dynamic;
        let mut near: Vec<(usize, &ObstaclePart)> = Vec::new();
        let fall = |push: &Push| push.speed_per_step * dt;
        for start in rows.clone().step_by(WIDTH) {
            let falls = match pushes.uniform() {
                Some(push) => Lanes::splat(fall(push)),
                None => lanes_of(|lane| fall(&pushes[(start + lane).min(rows.end - 1)])),
            };
            let reach = load(&bodies.radius, start) * (1.0 + 2.0 * SKIN) + falls;
            let (centers, travel) = (bodies.positions(start), bodies.velocities(start) * dt);
            for tree in [&obstacles.fixed, &obstacles.kinematic] {
                for (part, lanes) in tree.near(centers, reach, travel) {
                    near.extend(set_bits(lanes).map(|lane| (start + lane, part)));
                }
            }
        }
        near.retain(|&(row, part)| row < rows.end && store.may_collide(row, &store.obstacles, part.row));
        near.sort_by_key(|&(row, _)| row);
        for near in near.chunk_by(|a, b| a.0 == b.0) {
            self.collide_with(near[0].0, near.iter().map(|&(_, part)| part), group);
        }
    }

    fn collide_with<'a>(
        &self,
        row: usize,
        near: impl Iterator<Item = &'a ObstaclePart> + Clone,
        group: &mut ContactGroup,
    ) {
        let Scene { store: Store { dynamic: bodies, obstacles, .. }, pushes, dt, .. } = self.scene;
        let center = bodies.position(row);
        for (part, index) in self.placed.parts(bodies, row, &mut None).iter().zip(0..) {
            group.candidates.extend(near.clone().filter_map(|other| {
                let turning = (obstacles.spin[other.row].abs() * dt).min(1.0) * bodies.radius[row];
                let passage = Passage {
                    offset: Vec2::ZERO,
                    travel: (obstacles.velocity_at(other.row, center) - bodies.velocity(row)) * dt,
                    margin: self.swing(row) + turning + pushes[row].speed_per_step * dt,
                };
                let other_part = other.seen_from(center);
                let contact = PartContact {
                    touch: passage.touch(part, &other_part, thickness_of(part))?,
                    rows: [row as u32, other.row as u32],
                    ids: [bodies.id[row], obstacles.id[other.row]],
                    parts: [index, other.index as u32],
                };
                Some((contact, other_part))
            }));
            let is_fixed = |row: u32| obstacles.kind[row as usize] == BodyKind::Fixed;
            seams::hide(&mut group.candidates, |a, b| a == b || is_fixed(a) && is_fixed(b));
            group.obstacles.extend(group.candidates.drain(..).map(|(contact, _)| contact));
        }
    }
}
