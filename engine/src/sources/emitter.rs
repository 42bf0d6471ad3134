//! Emitters: bodies at a steady rate, wherever there is room.

use super::region::Sampler;
use super::{Region, check_template, copy_of};
use crate::bodies::Body;
use crate::error::Error;
use crate::handle::handle;
use crate::math::{Random, rotation};
use crate::properties::{Declared, properties};
use crate::stats::{Cap, Shortfall};

/// How many places are tried for each body that is due.
const TRIES: usize = 4;

handle! {
    /// Names an [`Emitter`] of a [`World`](crate::World).
    EmitterId
}

properties! {
    /// Spawns copies of a body at the end of each step, at random free places in a region.
    ///
    /// A copy that finds no room waits, but a blocked emitter saves up no burst. Read the fields, and
    /// change them directly or with the builders.
    #[derive(Clone, Debug, PartialEq)]
    #[must_use]
    pub struct Emitter {
        /// How many bodies it emits in a unit of time, if there is room. Zero pauses it.
        pub rate: f32 = 0.0, NON_NEGATIVE, RATE => rate;
        /// Each velocity is turned at random, by up to this angle to either side.
        pub spread: f32 = 0.0, NON_NEGATIVE, ANGLE => spread;
        /// Each speed is changed at random, by up to this share of it, from 0 to 1.
        pub speed_variation: f32 = 0.0, SHARE, NUMBER => speed_variation;
        /// The least and the most radius, if each ball is to have a random one.
        pub radii: [f32; 2], POSITIVE, LENGTH;
        /// It stops once it has [emitted](Self::emitted()) this many.
        pub limit: u64 => limit;
        /// Chooses the random numbers. The same seed gives the same bodies.
        pub(crate) seed: u64 = 0 => seed;
    }
    others {
        /// Where the origins of the copies lie.
        pub region: Region,
        /// What it emits. The position is ignored.
        pub template: Body,
        /// The bodies that are due, and the share of the next.
        pub(crate) owed: f64,
        pub(crate) emitted: u64,
    }
    also {
        /// What it emits. The position is ignored.
        Emitter { template: body, .. } => body: Body;
    }
}

impl Emitter {
    /// The most bodies that one emitter spawns in a step. A rate beyond that is a [shortfall](crate::Cap::Emission).
    pub const MAX_PER_STEP: usize = 1 << 14;

    /// Emits `rate` copies of `template` in a unit of time, with their origins in `region`.
    /// They have the template's velocity and lifetime. Its position is ignored.
    pub fn new(region: Region, template: Body, rate: f32) -> Self {
        Self::with_defaults(region, template, 0.0, 0).rate(rate)
    }

    /// With another [`region`](field@Self::region).
    pub fn region(self, region: Region) -> Self {
        Self { region, ..self }
    }

    /// With another [`template`](field@Self::template).
    pub fn template(self, template: Body) -> Self {
        Self { template, ..self }
    }

    /// With [`radii`](field@Self::radii).
    pub fn radii(self, smallest: f32, largest: f32) -> Self {
        Self { radii: Some([smallest, largest]), ..self }
    }

    /// How many bodies it has emitted.
    pub fn emitted(&self) -> u64 {
        self.emitted
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.region.validate()?;
        self.check()?;
        check_template(&self.template, self.radii)
    }

    /// Lets `dt` pass. Returns how many copies are due, and more than so many to choose them from.
    pub(crate) fn tick(&mut self, dt: f32) -> Option<(usize, Vec<Body>)> {
        let quota = f64::from(self.rate) * f64::from(dt);
        self.owed = self.owed.min(1.0 + quota) + quota;
        let due = (self.owed as u64).min(self.left()).min(Self::MAX_PER_STEP as u64) as usize;
        if due == 0 || quota == 0.0 {
            return None;
        }
        let (sampler, mut random) = (Sampler::new(&self.region), Random { state: self.seed });
        let tries = (0..TRIES * (due + 1)).map(|_| self.draw(&sampler, &mut random)).collect();
        self.seed = random.state;
        Some((due, tries))
    }

    /// How many more its limit allows.
    fn left(&self) -> u64 {
        self.limit.unwrap_or(u64::MAX).saturating_sub(self.emitted)
    }

    /// By how much its rate is too high for a step of `dt`, if it is.
    pub(crate) fn shortfall(&self, dt: f32) -> Option<Shortfall> {
        let (needed, allowed) = ((self.rate * dt).min(self.left() as f32) as u32, Self::MAX_PER_STEP as u32);
        (needed > allowed).then_some(Shortfall { cap: Cap::Emission, needed, allowed })
    }

    pub(crate) fn count_emitted(&mut self, count: usize) {
        self.emitted = self.emitted.saturating_add(count as u64);
        self.owed -= count as f64;
    }

    fn draw(&self, sampler: &Sampler, random: &mut Random) -> Body {
        let [turn, change] =
            [self.spread, self.speed_variation].map(|most| most * (2.0 * random.fraction() - 1.0));
        copy_of(&self.template, self.radii, random)
            .position(self.region.position() + sampler.point(random))
            .velocity(rotation(turn).rotate(self.template.velocity) * (1.0 + change))
    }
}
