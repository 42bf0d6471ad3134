//! Finds the contacts of one group: places its parts, pairs them, and collides the pairs.

use std::cell::Cell;
use std::hint::select_unpredictable;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use glam::Vec2;
use rustc_hash::FxHashMap;

use super::candidates::{Candidate, Candidates};
use super::compounds::Pairing;
use super::contact::{IMAGE_SHIFT, PartContact, without_image};
use super::placed::{Placed, PlacedBodies};
use super::screen::Screen;
use super::seams::Seams;
use super::sieve::Sieve;
use super::time_of_impact::Horizon;
use super::{Inputs, Manifolds};
use crate::bodies::{BodyKind, Store, Table};
use crate::broad::{self, Nearby, Pair};
use crate::buffer::recycled;
use crate::forces::Push;
use crate::math::{Lanes, Wrap, lanes_of, load};
use crate::pace::Rule;
use crate::tuning::{CRUSHED, MAX_NEIGHBOURS, MAX_PART_PAIRS, MAX_TURN, SKIN, WET_MARGIN};

/// The pairs of a crowd that are collided between two counts of its overlaps.
const CROWD_PAIRS: usize = 256;

/// The buffers of one thread, which stay in its cache from one group to the next.
#[derive(Default)]
pub struct Collider<'a> {
    placed: PlacedBodies<'a>,
    candidates: Candidates,
    near: Vec<Nearby<'a>>,
    /// Pairs of bodies, by the places of their first parts: all of them, and those with a compound.
    pairs: Vec<Candidate>,
    compounds: Vec<Candidate>,
    sieve: Sieve,
    seams: Seams,
}

thread_local!(static COLLIDER: Cell<Collider<'static>> = Cell::default());

impl<'a> Collider<'a> {
    /// Lends this thread's collider, to fill an empty list.
    pub fn lend(found: &mut Manifolds, collide: impl FnOnce(&mut Self, &mut Manifolds)) {
        let mut collider: Self = COLLIDER.take();
        collide(&mut collider, found);
        let Self { placed, mut candidates, near, pairs, compounds, sieve, seams } = collider;
        (found.collided, found.thinnest) = (std::mem::take(&mut candidates.count), placed.thinnest);
        COLLIDER.set(Collider {
            placed: placed.recycled(),
            candidates,
            near: recycled(near),
            pairs,
            compounds,
            sieve,
            seams,
        });
    }

    /// Finds the contacts of pairs whose rows lie in `window`. They cohere within `reach`.
    pub fn collide_pairs(
        &mut self,
        inputs: Inputs<'a>,
        reach: f32,
        pairs: &[Pair],
        window: Range<usize>,
        found: &mut Manifolds,
    ) {
        self.placed.place_pairs(&inputs.store.dynamic, (pairs, window), inputs.dt, &mut self.pairs);
        let horizon = Horizon::new(inputs.wrap, inputs.dt, reach);
        if pairs.len() > 2 * MAX_NEIGHBOURS * self.placed.parts.len() {
            self.collide_crowd(inputs, horizon, found);
        } else {
            self.collide_all(inputs, horizon, found);
        }
    }

    /// Adds the contacts of `pairs` that count.
    #[inline]
    fn collide_all(&mut self, inputs: Inputs<'a>, horizon: Horizon, found: &mut Manifolds) {
        let (store, parts) = (inputs.store, &mut self.placed.parts);
        self.sieve.sift(parts, horizon, &mut self.pairs);
        for &[a, b] in &self.pairs {
            let (first, second) = (&parts[a as usize], &parts[b as usize]);
            if !store.apart.is_empty() && store.are_kept_apart(first.row as usize, second.id) {
                continue;
            }
            // Ordered by handle, a pair keeps its features when the rows are sorted.
            let ordered = select_unpredictable(first.id.index() < second.id.index(), [a, b], [b, a]);
            if first.has_siblings | second.has_siblings {
                self.compounds.push(ordered);
            } else {
                self.candidates.push(parts, ordered);
            }
        }
        let (bodies, before) = (&store.dynamic, found.contacts.len());
        self.candidates.collide(parts, horizon, &mut found.contacts);
        found.screen(before, bodies, inputs);
        if self.compounds.is_empty() {
            return;
        }
        for pair in self.compounds.drain(..) {
            let [a, b] = pair.map(|place| parts[place as usize].stance.position);
            let mut pairing =
                Pairing { bodies, parts, candidates: &mut self.candidates, horizon, room: MAX_PART_PAIRS };
            found.crowded += 2 * usize::from(pairing.bodies(pair, inputs.wrap.shortest(b - a)).is_none());
        }
        let plain = found.contacts.len();
        self.candidates.collide(parts, horizon, &mut found.contacts);
        // What does not count must not hide anything.
        found.screen(plain, bodies, inputs);
        let family = |it: &PartContact| {
            u64::from(it.rows[0].min(it.rows[1])) << 32 | u64::from(it.rows[0].max(it.rows[1]))
        };
        self.seams.hide((&mut found.contacts, plain), parts, family, |a, b| a == b);
    }

    /// The same for very many pairs. Thin bodies can have those in a fair stack, so only their contacts tell a heap
    /// on one spot. A body that is deep inside several others already leaves the rest for a later step, but for
    /// much smaller ones.
    #[cold]
    fn collide_crowd(&mut self, inputs: Inputs<'a>, horizon: Horizon, found: &mut Manifolds) {
        let (rows, radii) = (self.placed.parts.iter().map(|part| part.row), &inputs.store.dynamic.radius);
        let (radii, place_of): (Vec<f32>, FxHashMap<u32, usize>) =
            rows.enumerate().map(|(place, row)| (radii[row as usize], (row, place))).unzip();
        let (mut deep, mut is_cut) = (vec![0; radii.len()], FixedBitSet::with_capacity(radii.len()));
        let mut pairs = std::mem::take(&mut self.pairs).into_iter();
        while pairs.len() > 0 {
            let is_open = |pair: &Candidate| {
                let [a, b] = pair.map(|place| place as usize);
                let has_room =
                    |own: usize, other: usize| deep[own] < MAX_NEIGHBOURS || radii[own] > 2.0 * radii[other];
                let is_open = has_room(a, b) && has_room(b, a);
                is_cut.extend([a, b].into_iter().filter(|_| !is_open));
                is_open
            };
            self.pairs.splice(.., pairs.by_ref().filter(is_open).take(CROWD_PAIRS));
            let before = found.contacts.len();
            self.collide_all(inputs, horizon, found);
            for contact in
                found.contacts[before..].iter().filter(|it| it.touch.gap() < -CRUSHED * it.touch.thickness)
            {
                contact.rows.iter().for_each(|row| deep[place_of[row]] += 1);
            }
        }
        found.crowded += is_cut.count_ones(..);
    }

    /// Finds the contacts of `rows` with obstacles.
    pub fn collide_obstacles(
        &mut self,
        inputs: Inputs<'a>,
        reach: f32,
        rows: Range<usize>,
        found: &mut Manifolds,
    ) {
        let Inputs { store: Store { dynamic: bodies, obstacles, .. }, pushes, dt, .. } = inputs;
        let horizon = Horizon::new(Wrap::default(), dt, reach);
        self.find_near(inputs, horizon.skin, rows);
        let spins = self.near.iter().map(|near| obstacles.outline_spin(near.part.row).abs());
        found.need = Rule::Turning.slices(MAX_TURN / spins.fold(0.0, f32::max));
        let by_body = || self.near.chunk_by(|a, b| a.row == b.row);
        self.placed.place_rows(bodies, by_body().map(|near| near[0].row), dt);
        let parts = &mut self.placed.parts;
        for (near, first) in by_body().zip(0..) {
            let (row, room) = (near[0].row, MAX_PART_PAIRS + near.len());
            let mut pairing = Pairing { bodies, parts, candidates: &mut self.candidates, horizon, room };
            let paired = near.iter().try_for_each(|&other| {
                let wet = bodies.fluid[row].map_or(0.0, |_| WET_MARGIN * bodies.radius[row]);
                let margin = turning(inputs, other) + pushes[row].speed_per_step * dt + wet;
                pairing.parts.push(Placed::of_obstacle(other, obstacles, bodies.position(row), margin));
                pairing.part(pairing.parts.len() as u32 - 1, first, Vec2::ZERO, false)
            });
            found.crowded += usize::from(paired.is_none());
        }
        self.candidates.collide(parts, horizon, &mut found.contacts);
        if inputs.wrap.is_on() {
            keep_nearest_images(&mut found.contacts);
        }
        found.screen(0, obstacles, inputs);
        let is_fixed = |row: u32| obstacles.kind[row as usize] == BodyKind::Fixed;
        let together = |a, b| a == b || is_fixed(a) && is_fixed(b);
        self.seams.hide((&mut found.contacts, 0), parts, |it| it.rows[0].into(), together);
    }

    fn find_near(
        &mut self,
        Inputs { store, obstacles, pushes, wrap, dt, .. }: Inputs<'a>,
        skin: f32,
        rows: Range<usize>,
    ) {
        let (bodies, fall) = (&store.dynamic, |push: &Push| push.speed_per_step * dt);
        let wet = if bodies.fluid.uniform() == Some(&None) { 0.0 } else { WET_MARGIN };
        broad::find_nearby(
            &obstacles.trees(),
            rows.clone(),
            wrap,
            #[inline(always)]
            |start: usize| {
                let falls = match pushes.uniform() {
                    Some(push) => Lanes::splat(fall(push)),
                    None => lanes_of(|lane| fall(&pushes[(start + lane).min(rows.end - 1)])),
                };
                let reach = load(&bodies.radius, start) * (1.0 + skin + wet) + falls;
                (bodies.positions(start), reach, bodies.velocities(start) * dt)
            },
            &mut self.near,
        );
        self.near.retain(|near| {
            bodies.is_solid(near.row) && store.may_collide(near.row, &store.obstacles, near.part.row)
        });
    }
}

impl Manifolds {
    /// Drops the contacts from `first` on that do not count. `others` is the table of their second bodies.
    fn screen(&mut self, first: usize, others: &Table, inputs: Inputs) {
        if Screen::is_needed(inputs.store) {
            let is_dropped =
                |it: &mut PartContact| !inputs.screen.admits(it, others, inputs, &mut self.screened);
            self.contacts.extract_if(first.., is_dropped).for_each(drop);
        }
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

/// How far spin can move an outline of this radius in a time.
#[inline]
fn swing(spin: f32, radius: f32, dt: f32) -> f32 {
    (spin.abs() * dt).min(1.0) * radius
}

/// A part that is longer than the world is met on both sides of a seam. Once is enough.
fn keep_nearest_images(contacts: &mut Vec<PartContact>) {
    let name = |it: &PartContact| (it.rows, it.parts[0], without_image(it.parts[1]));
    let distance = |it: &PartContact| {
        it.touch.gap() + if it.parts[1] >> IMAGE_SHIFT == 0 { 0.0 } else { SKIN * it.touch.thickness }
    };
    contacts.sort_by(|a, b| name(a).cmp(&name(b)).then(distance(a).total_cmp(&distance(b))));
    contacts.dedup_by_key(|entry| name(entry));
}
