//! Peak memory. The kernel counts it for a whole process, so each measurement gets its own.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Args;
use shingle::scenes::Recipe;

use crate::engines::{Lineup, Runner};
use crate::options::{Scenes, Threads};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    scenes: Scenes,
    #[command(flatten)]
    lineup: Lineup,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(options: &Options) -> Result<()> {
    let recipes: Vec<Recipe> = options.scenes.each().collect();
    if let ([recipe], [_]) = (&recipes[..], &options.lineup.engines[..]) {
        return options.threads.install(|| measure(recipe, &options.lineup));
    }
    for recipe in &recipes {
        for engine in &options.lineup.engines {
            let status = Command::new(std::env::current_exe()?)
                .args(["memory", "--scene", recipe.name, "--engines", &engine.title().to_lowercase()])
                .args(["--bodies", &recipe.bodies.to_string(), "--warm-up", &recipe.warm_up.to_string()])
                .args(["--threads", &options.threads.count().to_string()])
                .status()?;
            ensure!(status.success(), "measuring {} on {} failed", engine.title(), recipe.name);
        }
    }
    Ok(())
}

/// Prints how far resident memory rises while an engine loads a scene and steps through its warm-up.
fn measure(recipe: &Recipe, lineup: &Lineup) -> Result<()> {
    // Both stay alive, or the engine would reuse their pages unseen.
    let scene = recipe.scene(recipe.bodies)?;
    let start = scene.build()?;
    let before = resident_bytes()?;
    for Runner { name, .. } in lineup.start(&start, recipe.warm_up) {
        let peak = status_bytes("VmHWM:")? - before;
        let (mebibytes, each) = (peak / f64::from(1 << 20), peak / recipe.bodies as f64);
        print!("{}, {} bodies: ", recipe.name, recipe.bodies);
        println!("{} peaks at {mebibytes:.1} MiB, {each:.0} bytes a body", name.title());
    }
    Ok(())
}

pub fn resident_bytes() -> Result<f64> {
    status_bytes("VmRSS:")
}

fn status_bytes(field: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status").context("measuring memory needs Linux")?;
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
    Ok(1024.0 * value.with_context(|| format!("the kernel reports no {field}"))?.trim().parse::<f64>()?)
}
