//! Finds the contacts of one group: places its parts, pairs them, and collides the pairs.

use std::cell::Cell;
use std::hint::select_unpredictable;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use glam::Vec2;

use super::Inputs;
use super::candidates::Candidates;
use super::compounds::Pairing;
use super::contact::{IMAGE_SHIFT, PartContact, without_image};
use super::outlook::Extremes;
use super::placed::{Placed, PlacedBodies, swing};
use super::screen::{Screen, Screened};
use super::seams::{self, Touching};
use super::time_of_impact::Horizon;
use crate::bodies::{BodyKind, Store};
use crate::broad::{self, Nearby, Pair};
use crate::buffer::recycled;
use crate::forces::Push;
use crate::math::{Lanes, Wrap, lanes_of, load};
use crate::tuning::{CRUSHED, MAX_NEIGHBOURS, MAX_PART_PAIRS, SKIN, WET_MARGIN};

/// The pairs of a crowd that are collided between two counts of its overlaps.
const CROWD_PAIRS: usize = 256;

/// The buffers of one thread, which stay in its cache from one group to the next.
#[derive(Default)]
pub struct Collider<'a> {
    placed: PlacedBodies<'a>,
    candidates: Candidates,
    near: Vec<Nearby<'a>>,
    /// Pairs of bodies with a compound, by the places of their first parts.
    compounds: Vec<[u32; 2]>,
    /// Contacts that may be hidden at a seam.
    touching: Vec<Touching>,
    /// Of the bodies that were near something, since it was lent.
    pub extremes: Extremes,
    /// How often a body had more parts near than are collided, likewise.
    pub crowded: usize,
}

thread_local!(static COLLIDER: Cell<Collider<'static>> = Cell::default());

impl<'a> Collider<'a> {
    /// Lends this thread's collider.
    pub fn lend(collide: impl FnOnce(&mut Self)) {
        let mut collider: Self = COLLIDER.take();
        collide(&mut collider);
        let Self { placed, mut candidates, near, compounds, touching, .. } = collider;
        candidates.count = 0;
        COLLIDER.set(Collider {
            placed: placed.recycled(),
            candidates,
            near: recycled(near),
            compounds,
            touching,
            extremes: Extremes::default(),
            crowded: 0,
        });
    }

    /// How many pairs of parts it has collided since it was lent.
    pub fn collided(&self) -> usize {
        self.candidates.count
    }

    /// Fills an empty list with the contacts of pairs whose rows lie in `window`. They cohere within `reach`.
    pub fn collide_pairs(
        &mut self,
        inputs: Inputs<'a>,
        reach: f32,
        pairs: &[Pair],
        window: Range<usize>,
        (contacts, screened): (&mut Vec<PartContact>, &mut Screened),
    ) {
        if pairs.is_empty() {
            return;
        }
        self.placed.place(&inputs.store.dynamic, pairs, window.clone(), inputs.dt);
        let (bodies, horizon) = (&inputs.store.dynamic, Horizon::new(inputs.wrap, inputs.dt, reach));
        if pairs.len() > 2 * MAX_NEIGHBOURS * self.placed.parts.len() {
            self.collide_crowd(pairs, window, inputs, horizon, (contacts, screened));
        } else {
            self.collide_all(pairs, inputs, horizon, (contacts, screened));
        }
        let parts = &self.placed.parts;
        (0..2).for_each(|side| seams::hide(&mut self.touching, side, parts, |a, b| a == b));
        contacts.extend(self.touching.drain(..).map(|(contact, _)| contact));
        self.extremes = Extremes::of(parts, bodies);
    }

    /// Adds the contacts that count: those of single parts to `contacts`, and those of compounds to `touching`.
    #[inline]
    fn collide_all(
        &mut self,
        pairs: &[Pair],
        inputs: Inputs<'a>,
        horizon: Horizon,
        (contacts, screened): (&mut Vec<PartContact>, &mut Screened),
    ) {
        for pair in pairs {
            let ([a, b], parts) = (pair.map(|row| self.placed.of(row)), &self.placed.parts);
            // Ordered by handle, a pair keeps its features when the rows are sorted.
            let in_order = parts[a as usize].id.index() < parts[b as usize].id.index();
            let ordered = select_unpredictable(in_order, [a, b], [b, a]);
            if parts[a as usize].has_siblings | parts[b as usize].has_siblings {
                self.compounds.push(ordered);
            } else {
                self.candidates.push(parts, ordered);
            }
        }
        let (bodies, parts) = (&inputs.store.dynamic, &mut self.placed.parts);
        let before = [contacts.len(), self.touching.len()];
        self.candidates.collide(parts, horizon, contacts);
        for pair in self.compounds.drain(..) {
            let [a, b] = pair.map(|place| parts[place as usize].stance.position);
            let mut pairing =
                Pairing { bodies, parts, candidates: &mut self.candidates, horizon, room: MAX_PART_PAIRS };
            self.crowded += 2 * usize::from(pairing.bodies(pair, inputs.wrap.shortest(b - a)).is_none());
        }
        let plain = contacts.len();
        let places = self.candidates.collide(parts, horizon, contacts);
        self.touching.extend(contacts.drain(plain..).zip(places.iter().copied()));
        if Screen::is_needed(inputs.store) {
            let mut is_dropped =
                |contact: &mut PartContact| !inputs.screen.admits(contact, bodies, inputs, screened);
            contacts.extract_if(before[0].., &mut is_dropped).for_each(drop);
            self.touching.extract_if(before[1].., |(contact, _)| is_dropped(contact)).for_each(drop);
        }
    }

    /// The same for very many pairs. Thin bodies can have those in a fair stack, so only their contacts tell a heap
    /// on one spot. A body that is deep inside several others already leaves the rest for a later step, but for
    /// much smaller ones.
    #[cold]
    fn collide_crowd(
        &mut self,
        pairs: &[Pair],
        window: Range<usize>,
        inputs: Inputs<'a>,
        horizon: Horizon,
        (contacts, screened): (&mut Vec<PartContact>, &mut Screened),
    ) {
        let (mut deep, mut open) = (vec![0; window.len()], Vec::new());
        let (mut pairs, mut is_cut) = (pairs.iter().copied(), FixedBitSet::with_capacity(window.len()));
        while pairs.len() > 0 {
            let is_open = |pair: &Pair| {
                let (rows, radii) = (
                    pair.map(|row| row as usize - window.start),
                    &inputs.store.dynamic.radius[window.start..],
                );
                let has_room =
                    |own: usize, other: usize| deep[own] < MAX_NEIGHBOURS || radii[own] > 2.0 * radii[other];
                let is_open = has_room(rows[0], rows[1]) && has_room(rows[1], rows[0]);
                is_cut.extend(rows.into_iter().filter(|_| !is_open));
                is_open
            };
            open.splice(.., pairs.by_ref().filter(is_open).take(CROWD_PAIRS));
            let before = [contacts.len(), self.touching.len()];
            self.collide_all(&open, inputs, horizon, (contacts, screened));
            let found = contacts[before[0]..].iter().chain(self.touching[before[1]..].iter().map(|it| &it.0));
            for contact in found.filter(|it| it.touch.gap() < -CRUSHED * it.touch.thickness) {
                contact.rows.iter().for_each(|&row| deep[row as usize - window.start] += 1);
            }
        }
        self.crowded += is_cut.count_ones(..);
    }

    /// Fills an empty list with the contacts of `rows` with obstacles.
    pub fn collide_obstacles(
        &mut self,
        inputs: Inputs<'a>,
        reach: f32,
        rows: Range<usize>,
        (contacts, screened): (&mut Vec<PartContact>, &mut Screened),
    ) {
        let Inputs { store: Store { dynamic: bodies, obstacles, .. }, pushes, dt, .. } = inputs;
        let horizon = Horizon::new(Wrap::default(), dt, reach);
        self.find_near(inputs, horizon.skin, rows);
        let parts = &mut self.placed.parts;
        parts.clear();
        for near in self.near.chunk_by(|a, b| a.row == b.row) {
            let (row, first, room) = (near[0].row, parts.len() as u32, MAX_PART_PAIRS + near.len());
            parts.push(Placed::of_body(bodies, row, dt));
            self.extremes.note_spin(bodies.outline_spin(row));
            let mut pairing = Pairing { bodies, parts, candidates: &mut self.candidates, horizon, room };
            let paired = near.iter().try_for_each(|&other| {
                self.extremes.note_spin(obstacles.outline_spin(other.part.row));
                let wet = bodies.fluid[row].map_or(0.0, |_| WET_MARGIN * bodies.radius[row]);
                let margin = turning(inputs, other) + pushes[row].speed_per_step * dt + wet;
                pairing.parts.push(Placed::of_obstacle(other, obstacles, bodies.position(row), margin));
                pairing.part(pairing.parts.len() as u32 - 1, first, Vec2::ZERO, false)
            });
            self.crowded += usize::from(paired.is_none());
        }
        let places = self.candidates.collide(parts, horizon, contacts);
        self.touching.extend(contacts.drain(..).zip(places.iter().copied()));
        if inputs.wrap.is_on() {
            keep_nearest_images(&mut self.touching);
        }
        // What does not count must not hide anything.
        if Screen::is_needed(inputs.store) {
            self.touching
                .retain_mut(|(contact, _)| inputs.screen.admits(contact, obstacles, inputs, screened));
        }
        let is_fixed = |row: u32| obstacles.kind[row as usize] == BodyKind::Fixed;
        seams::hide(&mut self.touching, 1, parts, |a, b| a == b || is_fixed(a) && is_fixed(b));
        if self.touching.iter().any(|(_, places)| parts[places[0] as usize].has_siblings) {
            seams::hide(&mut self.touching, 0, parts, |a, b| a == b);
        }
        contacts.extend(self.touching.drain(..).map(|(contact, _)| contact));
    }

    fn find_near(
        &mut self,
        Inputs { store, obstacles, pushes, wrap, dt, .. }: Inputs<'a>,
        skin: f32,
        rows: Range<usize>,
    ) {
        let (bodies, fall) = (&store.dynamic, |push: &Push| push.speed_per_step * dt);
        let wet = if bodies.fluid.uniform() == Some(&None) { 0.0 } else { WET_MARGIN };
        let paths = |start: usize| {
            let falls = match pushes.uniform() {
                Some(push) => Lanes::splat(fall(push)),
                None => lanes_of(|lane| fall(&pushes[(start + lane).min(rows.end - 1)])),
            };
            let reach = load(&bodies.radius, start) * (1.0 + skin + wet) + falls;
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
fn keep_nearest_images(touching: &mut Vec<Touching>) {
    let name = |(it, _): &Touching| (it.rows, it.parts[0], without_image(it.parts[1]));
    let distance = |(it, _): &Touching| {
        it.touch.gap() + if it.parts[1] >> IMAGE_SHIFT == 0 { 0.0 } else { SKIN * it.touch.thickness }
    };
    touching.sort_by(|a, b| name(a).cmp(&name(b)).then(distance(a).total_cmp(&distance(b))));
    touching.dedup_by_key(|entry| name(entry));
}
