//! One hash of a scene that uses much of the engine, to compare builds and thread counts.

// The scene that other platforms are checked with.
#[path = "../../engine/examples/platforms/busy.rs"]
mod busy;

use anyhow::Result;
use clap::Args;

use crate::engines::Engine;
use crate::options::Threads;

#[derive(Args)]
pub struct Options {
    /// Balls in the mixer. The default is enough for several strips
    #[arg(long, value_name = "N", default_value_t = 12_000)]
    bodies: usize,
    /// Steps to take
    #[arg(long, value_name = "N", default_value_t = 120)]
    steps: usize,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(options: &Options) -> Result<()> {
    let step = |world: &mut shingle::World| {
        world.advance();
        Ok(())
    };
    let hash =
        options.threads.install(|| Ok(busy::run(options.bodies, options.steps, step)?.state_hash()))?;
    println!("{hash:016x}");
    Ok(())
}
