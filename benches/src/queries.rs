//! The race of ray casts and circle queries, on one thread.
//!
//! An engine may put off indexing until it is asked. So each batch runs twice after a step: the
//! first run pays for any indexing, and the second shows the queries alone.

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use shingle::{BodyKind, Vec2, World};

use crate::engines::{Engine, Name, Runner};
use crate::timing::{Times, seconds};

const ROUNDS: usize = 9;
const RAY_LENGTH: f32 = 100.0;
const CIRCLE_RADIUS: f32 = 2.0;

/// One engine's result for one kind of query.
#[derive(Serialize, Deserialize)]
pub struct Timing {
    pub query: String,
    pub engine: Name,
    /// Nanoseconds for a query, in the first batch after a step and in the second.
    pub nanoseconds: [f64; 2],
    /// Its time over that of the first engine, for the same two batches.
    pub ratios: [f64; 2],
    /// The mean distance that a ray went, or the mean count in a circle. The engines should agree.
    pub answer: f64,
}

/// Rays come down on the bodies from above, since the engines differ on rays that start inside one.
/// Circles lie among the bodies.
pub fn race(runners: &mut [Runner], start: &World, count: usize) -> Vec<Timing> {
    let dynamic = start.bodies().filter(|body| body.kind() == BodyKind::Dynamic);
    let places: Vec<Vec2> = dynamic.map(|body| runners[0].engine.state(body.id()).position).collect();
    let Some(top) = places.iter().map(|place| place.y).reduce(f32::max) else { return Vec::new() };
    let mut random = Rng::with_seed(1);
    let probes: Vec<[Vec2; 2]> = (0..count)
        .map(|_| {
            [places[random.usize(..places.len())], Vec2::from_angle(-std::f32::consts::PI * random.f32())]
        })
        .collect();

    let mut timings = race_one("ray", runners, &probes, |engine, [place, direction]| {
        let origin = Vec2::new(place.x, top + 5.0);
        engine.cast_ray(origin, direction, RAY_LENGTH).unwrap_or(RAY_LENGTH)
    });
    timings.extend(race_one("circle", runners, &probes, |engine, [place, offset]| {
        engine.count_in_circle(place + offset, CIRCLE_RADIUS) as f32
    }));
    timings
}

fn race_one(
    query: &str,
    runners: &mut [Runner],
    probes: &[[Vec2; 2]],
    ask: impl Fn(&dyn Engine, [Vec2; 2]) -> f32,
) -> Vec<Timing> {
    let mut results = vec![(<[Times; 2]>::default(), 0.0); runners.len()];
    for _ in 0..ROUNDS {
        for (Runner { engine, .. }, (batches, sum)) in runners.iter_mut().zip(&mut results) {
            engine.advance();
            for times in batches {
                let batch = || *sum = probes.iter().map(|&probe| f64::from(ask(&**engine, probe))).sum();
                times.add_turn([seconds(batch)]);
            }
        }
    }
    let count = probes.len() as f64;
    let timing = |(runner, (batches, sum)): (&Runner, &([Times; 2], f64))| Timing {
        query: query.to_owned(),
        engine: runner.name,
        nanoseconds: batches.each_ref().map(|times| 1e9 * times.typical() / count),
        ratios: [0, 1].map(|batch| batches[batch].over(&results[0].0[batch])),
        answer: sum / count,
    };
    runners.iter().zip(&results).map(timing).collect()
}

pub fn print(timings: &[Timing]) {
    println!("  query   engine    ns after a step   ratio   ns again   ratio  mean answer");
    for Timing { query, engine, nanoseconds, ratios, answer } in timings {
        print!("  {query:<8}{:<8}{:>17.0}{:>7.2}×", engine.title(), nanoseconds[0], ratios[0]);
        println!("{:>11.0}{:>7.2}×{answer:>13.2}", nanoseconds[1], ratios[1]);
    }
}
