//! Finds the contacts of one group: places its parts, pairs them, and collides the pairs.

use std::cell::Cell;
use std::hint::select_unpredictable;
use std::ops::Range;

use glam::Vec2;

use super::candidates::Candidates;
use super::contact::{IMAGE_SHIFT, PartContact};
use super::outlook::Extremes;
use super::placed::{Placed, PlacedBodies, swing};
use super::{Inputs, seams};
use crate::bodies::{BodyKind, Store};
use crate::broad::{self, Nearby, Pair};
use crate::buffer::recycled;
use crate::forces::Push;
use crate::math::{Lanes, Vec2s, Wrap, lanes_of, load};
use crate::tuning::SKIN;

/// The buffers of one thread, which stay in its cache from one group to the next.
#[derive(Default)]
pub struct Collider<'a> {
    placed: PlacedBodies<'a>,
    candidates: Candidates,
    near: Vec<Nearby<'a>>,
    /// Contacts with obstacles, each with the place of the obstacle's part.
    touching: Vec<(PartContact, u32)>,
    /// Of the bodies that were near something, since it was lent.
    pub extremes: Extremes,
}

thread_local!(static COLLIDER: Cell<Collider<'static>> = Cell::default());

impl<'a> Collider<'a> {
    /// Lends this thread's collider.
    pub fn lend(collide: impl FnOnce(&mut Self)) {
        let mut collider: Self = COLLIDER.take();
        collide(&mut collider);
        let Self { placed, candidates, near, touching, .. } = collider;
        COLLIDER.set(Collider {
            placed: placed.recycled(),
            candidates,
            near: recycled(near),
            touching,
            extremes: Extremes::default(),
        });
    }

    /// Adds the contacts of pairs whose rows lie in `window`.
    pub fn collide_pairs(
        &mut self,
        inputs: Inputs<'a>,
        pairs: &[Pair],
        window: Range<usize>,
        contacts: &mut Vec<PartContact>,
    ) {
        if pairs.is_empty() {
            return;
        }
        self.placed.place(&inputs.store.dynamic, pairs, window, inputs.dt);
        let parts = self.placed.parts.as_slice();
        self.extremes = Extremes::of(parts, &inputs.store.dynamic);
        for &[a, b] in pairs {
            let (a, b) = (self.placed.of(a), self.placed.of(b));
            // Ordered by handle, a pair keeps its features when the rows are sorted.
            let in_order = parts[a.start as usize].id.index() < parts[b.start as usize].id.index();
            let (a, b) = select_unpredictable(in_order, (a.clone(), b.clone()), (b, a));
            if a.len() + b.len() == 2 {
                self.candidates.push(parts, [a.start, b.start]);
            } else {
                pair_parts(inputs, parts, [a, b], &mut self.candidates);
            }
        }
        self.candidates.collide(parts, (inputs.wrap, inputs.dt), contacts);
    }

    /// Fills an empty list with the contacts of `rows` with obstacles.
    pub fn collide_obstacles(
        &mut self,
        inputs: Inputs<'a>,
        rows: Range<usize>,
        contacts: &mut Vec<PartContact>,
    ) {
        let Inputs { store: Store { dynamic: bodies, obstacles, .. }, pushes, dt, .. } = inputs;
        self.find_near(inputs, rows);
        let parts = &mut self.placed.parts;
        parts.clear();
        for near in self.near.chunk_by(|a, b| a.row == b.row) {
            let (row, first) = (near[0].row, parts.len() as u32);
            Placed::add_body(parts, bodies, row, dt);
            let own = first..parts.len() as u32;
            self.extremes.note_spin(bodies.outline_spin(row));
            for &other in near {
                self.extremes.note_spin(obstacles.outline_spin(other.part.row));
                let margin = turning(inputs, other) + pushes[row].speed_per_step * dt;
                parts.push(Placed::of_obstacle(other, obstacles, bodies.position(row), margin));
                let may_touch =
                    |&part: &u32| own.len() == 1 || is_near(&parts[part as usize], other, margin, dt);
                own.clone()
                    .filter(may_touch)
                    .for_each(|part| self.candidates.push(parts, [part, parts.len() as u32 - 1]));
            }
        }
        self.touching.clear();
        let others = self.candidates.collide(parts, (Wrap::default(), dt), contacts);
        self.touching.extend(contacts.drain(..).zip(others.iter().copied()));

        if inputs.wrap.is_on() {
            keep_nearest_images(&mut self.touching);
        }
        let own_part = |(contact, _): &(PartContact, u32)| (contact.rows[0], contact.parts[0]);
        let is_fixed = |row: u32| obstacles.kind[row as usize] == BodyKind::Fixed;
        self.touching.sort_unstable_by_key(|entry| (own_part(entry), entry.1));
        for touching in self.touching.chunk_by_mut(|a, b| own_part(a) == own_part(b)) {
            let shown = seams::hide(touching, parts, |a, b| a == b || is_fixed(a) && is_fixed(b));
            contacts.extend(shown.iter().map(|&(contact, _)| contact));
        }
    }

    fn find_near(
        &mut self,
        Inputs { store, obstacles, pushes, wrap, dt, .. }: Inputs<'a>,
        rows: Range<usize>,
    ) {
        let (bodies, fall) = (&store.dynamic, |push: &Push| push.speed_per_step * dt);
        let paths = |start: usize| {
            let falls = match pushes.uniform() {
                Some(push) => Lanes::splat(fall(push)),
                None => lanes_of(|lane| fall(&pushes[(start + lane).min(rows.end - 1)])),
            };
            let reach = load(&bodies.radius, start) * (1.0 + 2.0 * SKIN) + falls;
            (bodies.positions(start), reach, bodies.velocities(start) * dt)
        };
        broad::find_nearby(&obstacles.trees(), rows.clone(), wrap, paths, &mut self.near);
        self.near.retain(|near| {
            bodies.is_solid(near.row) && store.may_collide(near.row, &store.obstacles, near.part.row)
        });
    }
}

/// How much nearer an obstacle's turning can bring it to a body than their velocities show.
#[inline]
fn turning(Inputs { store, dt, .. }: Inputs, Nearby { row, part, shift, .. }: Nearby) -> f32 {
    let (bodies, obstacles, spin) = (&store.dynamic, &store.obstacles, store.obstacles.spin[part.row]);
    if spin == 0.0 {
        return 0.0;
    }
    let center = bodies.position(row) + shift;
    let travel = bodies.velocity(row).distance(obstacles.velocity_at(part.row, center)) * dt;
    let arc = swing(spin, center.distance(part.origin), dt);
    swing(spin, bodies.radius[row] + travel + 0.5 * arc, dt)
}

/// A part that is longer than the world is met on both sides of a seam. Once is enough.
fn keep_nearest_images(touching: &mut Vec<(PartContact, u32)>) {
    let name = |(it, _): &(PartContact, u32)| (it.rows, it.parts[0], it.parts[1] % (1 << IMAGE_SHIFT));
    let distance = |(it, _): &(PartContact, u32)| {
        it.touch.gap() + if it.parts[1] >> IMAGE_SHIFT == 0 { 0.0 } else { SKIN * it.touch.thickness }
    };
    touching.sort_by(|a, b| name(a).cmp(&name(b)).then(distance(a).total_cmp(&distance(b))));
    touching.dedup_by_key(|entry| name(entry));
}

/// Whether one of a body's parts can come within `margin` of an obstacle's.
fn is_near(part: &Placed, other: Nearby, margin: f32, dt: f32) -> bool {
    let ((center, reach), stance) = (part.circle(), part.stance);
    let reach = reach * (1.0 + 2.0 * SKIN) + margin + stance.margin + stance.velocity.length() * dt;
    other.part.near(Vec2s::splat(stance.position + other.shift + center), Lanes::splat(reach)) != 0
}

/// Pairs the parts of two bodies where their circles can meet.
fn pair_parts(inputs: Inputs, parts: &[Placed], [a, b]: [Range<u32>; 2], candidates: &mut Candidates) {
    let (Placed { stance: of_a, .. }, Placed { stance: of_b, row, .. }) =
        (parts[a.start as usize], parts[b.start as usize]);
    let offset = inputs.wrap.shortest(of_b.position - of_a.position);
    let slack = of_a.margin + of_b.margin + ((of_b.velocity - of_a.velocity) * inputs.dt).abs().element_sum();
    let whole_b = (Vec2::ZERO, inputs.store.dynamic.radius[row as usize]);
    for a in a {
        let (center, reach) = parts[a as usize].circle();
        let meets = |(other_center, other_reach): (Vec2, f32)| {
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
