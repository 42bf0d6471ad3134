//! Emitters: bodies at a steady rate, wherever there is room.

use glam::Vec2;

use super::region::Sampler;
use super::{Region, check_template, copy_of};
use crate::bodies::{Body, BodyId};
use crate::broad::Tree;
use crate::error::{Error, check};
use crate::handle::handle;
use crate::math::{Aabb, Random, rotation};
use crate::query::{Probe, within};
use crate::world::World;

/// How many places are tried for each body that is due.
const TRIES: usize = 4;

handle! {
    /// Names an [`Emitter`] of a [`World`].
    EmitterId
}

/// Spawns copies of a body at the end of each step, at random free places in a region.
///
/// A copy that finds no room waits, but a blocked emitter saves up no burst. Read the fields, and
/// change them directly or with the builders.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Emitter {
    /// Where the origins of the copies lie.
    pub region: Region,
    /// What it emits. The position is ignored.
    pub template: Body,
    /// How many bodies it emits in a unit of time, if there is room. Zero pauses it.
    pub rate: f32,
    /// Each velocity is turned at random, by up to this angle to either side.
    pub spread: f32,
    /// Each speed is changed at random, by up to this share of it, from 0 to 1.
    pub speed_variation: f32,
    /// The least and the most radius, if each ball is to have a random one.
    pub radii: Option<[f32; 2]>,
    /// It stops once it has [emitted](Self::emitted()) this many.
    pub limit: Option<u64>,
    /// The state of its random numbers.
    pub(crate) seed: u64,
    /// The bodies that are due, and the share of the next.
    pub(crate) owed: f64,
    pub(crate) emitted: u64,
}

impl Emitter {
    /// The most bodies that one emitter spawns in a step.
    pub const MAX_PER_STEP: usize = 1 << 14;

    /// Emits `rate` copies of `template` in a unit of time, with their origins in `region`.
    /// They have the template's velocity and lifetime. Its position is ignored.
    pub fn new(region: Region, template: Body, rate: f32) -> Self {
        let (spread, speed_variation) = (0.0, 0.0);
        Self {
            region,
            template,
            rate,
            spread,
            speed_variation,
            radii: None,
            limit: None,
            seed: 0,
            owed: 0.0,
            emitted: 0,
        }
    }

    /// With another [`region`](field@Self::region).
    pub fn region(self, region: Region) -> Self {
        Self { region, ..self }
    }

    /// With another [`template`](field@Self::template).
    pub fn template(self, template: Body) -> Self {
        Self { template, ..self }
    }

    /// With another [`rate`](field@Self::rate).
    pub fn rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// With a [`spread`](field@Self::spread).
    pub fn spread(self, spread: f32) -> Self {
        Self { spread, ..self }
    }

    /// With a [`speed_variation`](field@Self::speed_variation).
    pub fn speed_variation(self, speed_variation: f32) -> Self {
        Self { speed_variation, ..self }
    }

    /// With [`radii`](field@Self::radii).
    pub fn radii(self, smallest: f32, largest: f32) -> Self {
        Self { radii: Some([smallest, largest]), ..self }
    }

    /// With a [`limit`](field@Self::limit).
    pub fn limit(self, limit: u64) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Chooses the random numbers. The same seed gives the same bodies.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many bodies it has emitted.
    pub fn emitted(&self) -> u64 {
        self.emitted
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.region.validate()?;
        check_template(&self.template, self.radii)?;
        check::non_negative("rate", self.rate)?;
        check::non_negative("spread", self.spread)?;
        let variation = self.speed_variation;
        check::that((0.0..=1.0).contains(&variation), "speed variation", variation, "from 0 to 1")
    }

    pub(super) fn run(&mut self, world: &mut World, dt: f32, emitted: &mut Vec<BodyId>) {
        let quota = f64::from(self.rate) * f64::from(dt);
        self.owed = self.owed.min(1.0 + quota) + quota;
        let left = self.limit.unwrap_or(u64::MAX).saturating_sub(self.emitted);
        let due = (self.owed as u64).min(left).min(Self::MAX_PER_STEP as u64) as usize;
        if due == 0 || quota == 0.0 {
            return;
        }
        let (sampler, mut random) = (Sampler::new(&self.region), Random { state: self.seed });
        let tries: Vec<Body> = (0..TRIES * (due + 1)).map(|_| self.draw(&sampler, &mut random)).collect();
        self.seed = random.state;
        let before = emitted.len();
        let chosen = choose_free(world, &tries, due);
        // Only a full world, or a number that has overflowed, refuses a copy.
        emitted.extend(chosen.into_iter().filter_map(|index| world.spawn(tries[index].clone()).ok()));
        self.emitted = self.emitted.saturating_add((emitted.len() - before) as u64);
        self.owed -= (emitted.len() - before) as f64;
    }

    fn draw(&self, sampler: &Sampler, random: &mut Random) -> Body {
        let [turn, change] =
            [self.spread, self.speed_variation].map(|most| most * (2.0 * random.fraction() - 1.0));
        copy_of(&self.template, self.radii, random)
            .position(self.region.position() + sampler.point(random))
            .velocity(rotation(turn).rotate(self.template.velocity) * (1.0 + change))
    }
}

/// Up to `wanted` of the bodies whose bounding discs are clear of the world and of each other.
/// One search of the world serves them all.
fn choose_free(world: &World, bodies: &[Body], wanted: usize) -> Vec<usize> {
    let discs: Vec<(Vec2, f32)> = bodies.iter().map(bounding_disc).collect();
    let (mut tree, mut is_free) = (Tree::default(), vec![true; bodies.len()]);
    tree.rebuild(discs.iter().map(|&(center, radius)| Aabb::around(center, radius)));
    world.in_the_way_of(&bodies[0]).search(&Probe::over(tree.bounds()), |found| {
        for index in tree.overlapping(Aabb::around(found.center, found.radius)) {
            let (center, radius) = discs[index];
            is_free[index] = is_free[index] && !found.touches_disc(&world.store, center, radius);
        }
    });
    let Body { filter, traits, .. } = bodies[0];
    let collide = filter.meets(filter) && !traits.sensor && discs[0].1 > 0.0;
    let mut chosen = Vec::new();
    for (index, &(center, radius)) in discs.iter().enumerate() {
        if chosen.len() < wanted && is_free[index] {
            chosen.push(index);
            for other in tree.overlapping(Aabb::around(center, radius)).take_while(|_| collide) {
                is_free[other] &= !within(discs[other].0 - center, discs[other].1 + radius);
            }
        }
    }
    chosen
}

fn bounding_disc(body: &Body) -> (Vec2, f32) {
    match body.shape.geometry() {
        Some(solid) => (body.position + rotation(body.angle).rotate(solid.centroid), solid.reach),
        None => (body.position, body.shape.as_ball().unwrap_or(0.0)),
    }
}

impl World {
    /// Adds an emitter.
    ///
    /// # Errors
    ///
    /// If its region or its template is invalid, or a value is out of range.
    pub fn add_emitter(&mut self, emitter: Emitter) -> Result<EmitterId, Error> {
        emitter.validate()?;
        Ok(EmitterId(self.sources.emitters.insert(emitter)))
    }

    /// Removes an emitter. The bodies that it emitted stay.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn remove_emitter(&mut self, id: EmitterId) -> Result<(), Error> {
        self.sources.emitters.remove(id.0).map(drop).ok_or(Error::StaleHandle("emitter"))
    }

    /// An emitter, to read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn emitter(&self, id: EmitterId) -> Result<&Emitter, Error> {
        self.sources.emitters.get(id.0).ok_or(Error::StaleHandle("emitter"))
    }

    /// Changes an emitter, as in `|emitter| emitter.rate = 0.0`.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or [`add_emitter`](Self::add_emitter) would refuse the result.
    pub fn edit_emitter(&mut self, id: EmitterId, edit: impl FnOnce(&mut Emitter)) -> Result<(), Error> {
        let emitter = self.sources.emitters.get_mut(id.0).ok_or(Error::StaleHandle("emitter"))?;
        let mut edited = emitter.clone();
        edit(&mut edited);
        edited.validate().map(|()| *emitter = edited)
    }

    /// Every emitter, in the order of handles.
    pub fn emitters(&self) -> impl Iterator<Item = (EmitterId, &Emitter)> {
        self.sources.emitters.iter().map(|(handle, emitter)| (EmitterId(handle), emitter))
    }
}
