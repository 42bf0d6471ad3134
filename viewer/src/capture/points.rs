//! How points that feel each other are drawn: as large as their laws make them.

use std::f32::consts::TAU;

use shingle::scenes::Tag;
use shingle::{Instance, PairLaw, Pairing, World};

use crate::draw::{Colour, Ramp};

/// Gives such points a radius. A bird shows its heading, and each species has its colour.
pub(super) fn dress(world: &World, bodies: &mut [Instance]) {
    let (mut radii, mut flocks, mut has_species) = ([0.0_f32; 64], [false; 64], false);
    for (_, force) in world.pair_forces() {
        let radius = match &force.law {
            PairLaw::LennardJones(law) => 0.5 * law.sigma,
            PairLaw::Flocking(law) => 0.3 * law.spacing,
            PairLaw::SoftRepulsion(law) => 0.3 * law.cutoff,
            law => 0.1 * law.cutoff(),
        };
        let named = match force.pairing {
            Pairing::Between(one, other) | Pairing::OneWay { from: one, on: other } => vec![one, other],
            _ => (0..64).collect(),
        };
        has_species |= force.pairing != Pairing::All;
        for species in named.into_iter().map(usize::from) {
            radii[species] = if radii[species] > 0.0 { radii[species].min(radius) } else { radius };
            flocks[species] |= matches!(force.law, PairLaw::Flocking(_));
        }
    }
    if radii == [0.0; 64] {
        return;
    }
    for (body, species) in
        bodies.iter_mut().zip(world.species().map(usize::from)).filter(|it| it.0.radius == 0.0)
    {
        (body.radius, body.angle) =
            (radii[species], if flocks[species] { body.velocity.to_angle() } else { f32::NAN });
        let colour = match has_species {
            true => Some(Colour::DISTINCT[species % Colour::DISTINCT.len()]),
            false => flocks[species].then(|| Ramp::BODIES.around(body.angle / TAU + 1.0)),
        };
        if let Some(colour) = colour.filter(|_| Tag::from(body.user_data).colour().is_none()) {
            body.user_data = Tag::coloured(colour.0).into();
        }
    }
}
