//! A world's pair forces, as matrices of parameters by species.
//!
//! Species that no force names are alike, so they share the last *class*. Forces of one kind that
//! act between different classes share a *layer*, which is one pass over the pairs.

use educe::Educe;

use super::PairForce;
use super::laws::PairLaw;
use super::tuning::{MAX_LAYERS, MAX_SAMPLES};
use crate::bodies::SPECIES;
use crate::error::{Error, check};
use crate::math::Record;

/// One law with an entry for each two classes: that which feels times their number, plus the other.
#[derive(Educe, Debug)]
#[educe(Clone)]
pub(super) struct Layer {
    pub law: PairLaw,
    /// The spare lane of the first is the square of the cutoff, which is zero where the law does not act.
    pub parameters: [Vec<Record>; 2],
    pub samples: Vec<Record>,
}

/// How far each class feels each other one.
#[derive(Educe, Debug, Default, PartialEq)]
#[educe(Clone)]
pub(crate) struct Cutoffs {
    pub classes: usize,
    entries: Vec<f32>,
}

impl Cutoffs {
    /// The same for all.
    pub fn uniform(cutoff: f32) -> Self {
        Self { classes: 1, entries: vec![cutoff] }
    }

    #[inline(always)]
    pub fn class_of(&self, species: u8) -> usize {
        usize::from(species).min(self.classes - 1)
    }

    pub fn get(&self, on: usize, from: usize) -> f32 {
        self.entries[on * self.classes + from]
    }

    pub fn longest(&self) -> f32 {
        self.entries.iter().copied().fold(0.0, f32::max)
    }

    /// A bit for each species that feels or is felt.
    pub fn involved(&self) -> u64 {
        let is_involved =
            |class| (0..self.classes).any(|other| self.get(class, other) + self.get(other, class) > 0.0);
        let species = (0..SPECIES).filter(|&species| self.classes > 0 && is_involved(self.class_of(species)));
        species.map(|species| 1 << species).sum()
    }
}

/// What a class asks of the pace.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Demand {
    /// One over the furthest that it may move between evaluations.
    pub per_travel: f32,
    /// That of the stiffest law that it feels.
    pub stiffness: f32,
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(super) struct Matrix {
    pub layers: Vec<Layer>,
    pub cutoffs: Cutoffs,
    pub demands: Vec<Demand>,
    pub involved: u64,
}

impl Matrix {
    pub fn new(forces: &[&PairForce]) -> Result<Self, Error> {
        let named = forces.iter().filter_map(|force| force.pairing.species()).flatten().max();
        let classes = named.map_or(1, |highest| usize::from(highest) + 2);
        let mut matrix = Self {
            cutoffs: Cutoffs { classes, entries: vec![0.0; classes * classes] },
            demands: vec![Demand::default(); classes],
            ..Self::default()
        };
        forces.iter().try_for_each(|force| matrix.add(force))?;
        Ok(Self { involved: matrix.cutoffs.involved(), ..matrix })
    }

    fn add(&mut self, PairForce { law, pairing, max_travel }: &PairForce) -> Result<(), Error> {
        let (classes, cutoff) = (self.cutoffs.classes, law.cutoff());
        let entries = pairing.entries(classes);
        let has_room = |layer: &Layer| entries.iter().all(|&entry| layer.parameters[0][entry].inverse == 0.0);
        let index = self.layers.iter().position(|layer| layer.law.shares_pass_with(law) && has_room(layer));
        let index = index.unwrap_or_else(|| {
            let parameters = [(); 2].map(|()| vec![Record::default(); classes * classes]);
            self.layers.push(Layer { law: law.clone(), parameters, samples: Vec::new() });
            self.layers.len() - 1
        });
        check::count("pair forces that need a pass of their own", self.layers.len(), MAX_LAYERS)?;

        let layer = &mut self.layers[index];
        let [first, second] = law.parameters(&mut layer.samples);
        let (per_travel, stiffness) = (1.0 / max_travel.unwrap_or(law.max_travel()), law.stiffness());
        for entry in entries {
            layer.parameters[0][entry] = Record { inverse: cutoff * cutoff, ..first };
            layer.parameters[1][entry] = second;
            self.cutoffs.entries[entry] = self.cutoffs.entries[entry].max(cutoff);
            let [on, from] = [entry / classes, entry % classes];
            self.demands[on].stiffness = self.demands[on].stiffness.max(stiffness);
            for class in [on, from] {
                self.demands[class].per_travel = self.demands[class].per_travel.max(per_travel);
            }
        }
        check::count("forces in all tables", self.layers.iter().map(|it| it.samples.len()).sum(), MAX_SAMPLES)
    }

    pub fn reads_velocities(&self) -> bool {
        self.layers.iter().any(|layer| layer.law.reads_velocities())
    }
}
