//! How the time of Shingle's step changes with more bodies, and with more threads.

use anyhow::Result;
use clap::Args;
use rayon::ThreadPoolBuilder;

use crate::engines::{Engine, warmed_up};
use crate::options::{Scenes, Steps, Threads, threads};
use crate::timing::{TURN, take_turns};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    scenes: Scenes,
    #[command(flatten)]
    steps: Steps,
    #[command(flatten)]
    threads: Threads,
}

/// Each scene against itself with ten times the bodies.
pub fn by_bodies(options: &Options) -> Result<()> {
    for recipe in options.scenes.each() {
        let (few, many) = (recipe.bodies, recipe.bodies.saturating_mul(10));
        let times = options.threads.install(|| {
            let mut sides = [warmed_up(&recipe, many)?, warmed_up(&recipe, few)?];
            Ok(take_turns(&mut sides, options.steps.get(), TURN, Engine::advance))
        })?;
        let (large, small) = (&times[0], &times[1]);
        let ratio = large.over(small);
        println!(
            "{}: {many} bodies cost {ratio:.2}× as much as {few} ({large} against {small})",
            recipe.name
        );
    }
    Ok(())
}

/// Each scene on one thread, against the same steps on more.
pub fn by_threads(options: &Options) -> Result<()> {
    let count = options.threads.count();
    let pool = |count| ThreadPoolBuilder::new().num_threads(count).build();
    for recipe in options.scenes.each() {
        let world = options.threads.install(|| warmed_up(&recipe, recipe.bodies))?;
        let mut sides = [(pool(1)?, world.clone()), (pool(count)?, world)];
        let times = take_turns(&mut sides, options.steps.get(), TURN, |(pool, world)| {
            pool.install(|| world.advance())
        });
        let (one, many) = (&times[0], &times[1]);
        let speedup = one.over(many);
        print!("{}, {} bodies: {speedup:.2}× as fast on {}", recipe.name, recipe.bodies, threads(count));
        print!(" ({many} against {one})");
        if count > 1 {
            // Karp and Flatt's metric blames serial code for every loss, so it is an upper bound.
            let serial = (count as f64 / speedup - 1.0) / (count as f64 - 1.0);
            print!("; at most {:.1}% is serial", 100.0 * serial.clamp(0.0, 1.0));
        }
        println!();
    }
    Ok(())
}
