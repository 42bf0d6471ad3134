//! The race: every engine steps the same scene, in turns.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::{Deserialize, Serialize};
use shingle::World;
use shingle::scenes::{Recipe, Scene};

use crate::builds::Twin;
use crate::engines::{Lineup, Name, Runner};
use crate::options::{Scenes, Steps, Threads, threads};
use crate::score::Quality;
use crate::timing::Times;
use crate::{queries, script};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    scenes: Scenes,
    #[command(flatten)]
    steps: Steps,
    /// Then race ray casts and circle queries, in batches of this many
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "10000")]
    queries: Option<NonZeroUsize>,
    /// Give Shingle this many substeps, whatever the scene needs
    #[arg(long, value_name = "SUBSTEPS", conflicts_with = "shingle")]
    fixed_budget: Option<u32>,
    #[command(flatten)]
    lineup: Lineup,
    #[command(flatten)]
    threads: Threads,
    /// Also write the results to this file, after each race
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

/// The result of one scene at one size.
#[derive(Serialize, Deserialize)]
pub struct Race {
    pub scene: String,
    pub bodies: usize,
    pub threads: usize,
    pub warm_up: usize,
    pub steps: usize,
    pub entries: Vec<Entry>,
    /// The smallest ratio of a peer: Shingle's speed over the faster one.
    pub lead: Option<f64>,
    pub queries: Vec<queries::Timing>,
}

/// The result of one engine.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub engine: Name,
    /// Milliseconds for a step, in the median turn, or on average over a whole run.
    pub step_ms: f64,
    /// The median, over the rounds, of its time over Shingle's. For a whole run, that of the totals.
    pub ratio: Option<f64>,
    /// The slowest step over the median step.
    pub spike: f64,
    /// After the last step, but for the speed, which is over all turns.
    pub quality: Quality,
}

pub fn run(options: &Options) -> Result<()> {
    let mut races = Vec::new();
    for recipe in options.scenes.each() {
        println!("{}, {} bodies, {}", recipe.name, recipe.bodies, threads(options.threads.count()));
        let race = options.threads.install(|| race(&recipe, options))?;
        print(&race);
        races.push(race);
        if let Some(path) = &options.json {
            std::fs::write(path, serde_json::to_string_pretty(&races)? + "\n")
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    Ok(())
}

/// A world at the start of a scene, with sleeping off, if the scorer can follow its bodies.
pub fn scorable(scene: &Scene, name: &str) -> Result<World> {
    let mut start = scene.build()?;
    start.set_sleeping(false);
    let lasting = start.bodies().all(|body| body.lifetime().is_none());
    ensure!(
        lasting && scene.emitters.is_empty() && scene.sinks.is_empty(),
        "`{name}` cannot be scored, since its bodies come and go"
    );
    Ok(start)
}

fn race(recipe: &Recipe, options: &Options) -> Result<Race> {
    let mut scene = recipe.scene(recipe.bodies)?;
    if let Some(substeps) = options.fixed_budget {
        scene.settings = scene.settings.fixed_budget(substeps);
    }
    let start = scorable(&scene, recipe.name)?;
    let is_whole = script::is_whole_run(recipe);
    let (warm_up, steps) = if is_whole {
        (0, options.steps.or(recipe.warm_up.max(1)))
    } else {
        (recipe.warm_up, options.steps.get())
    };
    let mut runners = options.lineup.start(&start, warm_up);
    ensure!(!runners.is_empty(), "no engine is left to run");
    let mut warmed = *recipe;
    warmed.warm_up = warm_up;
    options.lineup.add_twin(&mut runners, |program| Twin::of_scene(program, &warmed, true))?;
    let results = script::run(&mut runners, steps, &start, scene.arena)?;

    let shingle =
        runners.iter().position(|runner| runner.name == Name::Shingle).map(|index| results[index].0.clone());
    let entry = |(runner, (times, quality)): (&Runner, (Times, Quality))| Entry {
        engine: runner.name,
        step_ms: 1e3 * if is_whole { times.total() / steps as f64 } else { times.typical() },
        ratio: shingle.as_ref().map(|it| if is_whole { times.total() / it.total() } else { times.over(it) }),
        spike: times.spike(),
        quality,
    };
    let entries: Vec<Entry> = runners.iter().zip(results).map(entry).collect();
    let peers = entries.iter().filter(|entry| entry.engine != Name::Shingle);
    Ok(Race {
        scene: recipe.name.to_owned(),
        bodies: recipe.bodies,
        threads: options.threads.count(),
        warm_up,
        steps,
        lead: peers.filter_map(|entry| entry.ratio).reduce(f64::min),
        entries,
        queries: options
            .queries
            .map_or_else(Vec::new, |count| queries::race(&mut runners, &start, count.get())),
    })
}

fn print(race: &Race) {
    println!("  engine     ms/step   ratio  slowest/median  quality");
    for Entry { engine, step_ms, ratio, spike, quality } in &race.entries {
        let ratio = ratio.map_or_else(String::new, |ratio| format!("{ratio:.2}×"));
        println!("  {:<8}{step_ms:>10.3}{ratio:>8}{spike:>16.2}  {quality}", engine.title());
    }
    if let Some(lead) = race.lead {
        println!("  Shingle runs at {lead:.2}× the speed of the faster peer");
    }
    if !race.queries.is_empty() {
        queries::print(&race.queries);
    }
    println!();
}
