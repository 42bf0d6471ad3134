//! Pair forces, to and from their keys.

use super::error::{Fault, need};
use super::keys::{Keys, Pair, keys, set, unless, words};
use crate::{Flocking, ForceTable, LennardJones, PairForce, PairLaw, Pairing, SoftRepulsion, World};

words! {
    LawWord {
        LennardJones = "lennard_jones", SoftRepulsion = "soft_repulsion", Table = "table",
        Flocking = "flocking",
    }
}

keys! {
    PairForceKeys {
        law: LawWord, cutoff: f32, between: Pair<u8>, from: u8, on: u8, max_travel: f32,
        epsilon: f32, sigma: f32, strength: f32, forces: Vec<f32>,
        separation: f32, spacing: f32, alignment: f32, cohesion: f32, speed: f32, propulsion: f32,
    }
}

impl PairForceKeys {
    /// A force that is valid for the world's seams.
    pub fn force(mut self, world: &World) -> Result<PairForce, Fault> {
        let pairing = match (self.between.take(), self.from.take(), self.on.take()) {
            (None, None, None) => Pairing::All,
            (Some(Pair([one, other])), None, None) => Pairing::Between(one, other),
            (None, Some(from), Some(on)) => Pairing::OneWay { from, on },
            _ => return Err(Fault::new("give either `between`, or both `from` and `on`")),
        };
        let force = PairForce { law: self.take_law()?, pairing, max_travel: self.max_travel.take() };
        self.finish("this law")?;
        force.validate()?;
        crate::pair_forces::check_seams(force.law.cutoff(), world.settings.wrap())?;
        Ok(force)
    }

    fn take_law(&mut self) -> Result<PairLaw, Fault> {
        let (word, cutoff) = (need(self.law.take(), "law")?, need(self.cutoff.take(), "cutoff")?);
        Ok(match word {
            LawWord::LennardJones => LennardJones::new(
                need(self.epsilon.take(), "epsilon")?,
                need(self.sigma.take(), "sigma")?,
                cutoff,
            )
            .into(),
            LawWord::SoftRepulsion => {
                SoftRepulsion::new(need(self.strength.take(), "strength")?, cutoff).into()
            }
            LawWord::Table => ForceTable::new(need(self.forces.take(), "forces")?, cutoff).into(),
            LawWord::Flocking => {
                self.speed.map(|_| need(self.propulsion, "propulsion")).transpose()?;
                let mut law = Flocking::new(cutoff);
                set(&mut law.separation, self.separation.take());
                set(&mut law.spacing, self.spacing.take());
                set(&mut law.alignment, self.alignment.take());
                set(&mut law.cohesion, self.cohesion.take());
                set(&mut law.speed, self.speed.take());
                set(&mut law.propulsion, self.propulsion.take());
                law.into()
            }
        })
    }

    /// A closure has none.
    pub fn of(force: &PairForce) -> Option<Self> {
        let mut keys =
            Self { cutoff: Some(force.law.cutoff()), max_travel: force.max_travel, ..Self::default() };
        match force.pairing {
            Pairing::All => {}
            Pairing::Between(one, other) => keys.between = Some(Pair([one, other])),
            Pairing::OneWay { from, on } => (keys.from, keys.on) = (Some(from), Some(on)),
        }
        Some(match &force.law {
            PairLaw::LennardJones(law) => Self {
                law: Some(LawWord::LennardJones),
                epsilon: Some(law.epsilon),
                sigma: Some(law.sigma),
                ..keys
            },
            PairLaw::SoftRepulsion(law) => {
                Self { law: Some(LawWord::SoftRepulsion), strength: Some(law.strength), ..keys }
            }
            PairLaw::Table(law) => {
                Self { law: Some(LawWord::Table), forces: Some(law.forces.to_vec()), ..keys }
            }
            PairLaw::Flocking(law) => Self {
                law: Some(LawWord::Flocking),
                separation: unless(law.separation, 0.0),
                spacing: unless(law.spacing, law.cutoff),
                alignment: unless(law.alignment, 0.0),
                cohesion: unless(law.cohesion, 0.0),
                speed: unless(law.speed, 0.0),
                propulsion: (law.speed + law.propulsion > 0.0).then_some(law.propulsion),
                ..keys
            },
            PairLaw::Custom(_) => return None,
        })
    }
}
