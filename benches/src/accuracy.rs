//! The race at equal accuracy: what does each engine cost to get a hard scene right?
//!
//! Shingle runs at its defaults. A peer may take more steps in a frame and more substeps in a step, with its contacts
//! as stiff as those allow. It gets the cheapest pair that meets as many of the scene's limits as any does.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use shingle::{Vec2, World};

use crate::builds::Twin;
use crate::engines::{Effort, Lineup, Name, Runner};
use crate::options::{Threads, recipe, threads};
use crate::race::scorable;
use crate::score::{Quality, Samples};
use crate::script::Script;
use crate::timing::{TURN, progress};

#[derive(Args)]
pub struct Options {
    /// Which scenes to race [default: all]
    scenes: Vec<Hard>,
    /// The body count [default: each scene's own]
    #[arg(long, value_name = "N")]
    bodies: Option<NonZeroUsize>,
    /// The numbers of steps in a frame that a peer is tried at, separated by commas
    #[arg(long, value_name = "COUNTS", value_delimiter = ',', default_value = "1,2,3,4,6,8,10,12,16")]
    cuts: Vec<NonZeroUsize>,
    /// The numbers of substeps in a step that it is tried at
    #[arg(long, value_name = "COUNTS", value_delimiter = ',', default_value = "4,8,16")]
    substeps: Vec<NonZeroUsize>,
    #[command(flatten)]
    lineup: Lineup,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, ValueEnum)]
enum Hard {
    /// Mean overlap under 1.5% at the end, and 10% all along
    Sand,
    /// Mean overlap under 7% at the end, and 10% all along; energy within 0.5%
    Hot,
    /// Mean overlap under 10% at the end
    Planks,
    /// Mean overlap under 1.5% over the whole run, as in the three below
    Washer,
    Junkyard,
    Tumbler,
    Ragdolls,
}

impl Hard {
    /// The scene's name, and the most that it may score.
    fn limits(self) -> (&'static str, Score) {
        let none = Score {
            overlap: f64::INFINITY,
            peak_overlap: f64::INFINITY,
            lasting_overlap: f64::INFINITY,
            energy_error: f64::INFINITY,
            escaped: 0,
        };
        let stirred = Score { lasting_overlap: 0.015, ..none };
        match self {
            Self::Sand => ("sand", Score { overlap: 0.015, peak_overlap: 0.1, ..none }),
            Self::Hot => ("hot", Score { overlap: 0.07, peak_overlap: 0.1, energy_error: 0.005, ..none }),
            Self::Planks => ("planks", Score { overlap: 0.1, ..none }),
            Self::Washer => ("washer", stirred),
            Self::Junkyard => ("junkyard", stirred),
            Self::Tumbler => ("tumbler", stirred),
            Self::Ragdolls => ("ragdolls", stirred),
        }
    }
}

/// How wrong a run was.
#[derive(Clone, Copy, Default)]
struct Score {
    /// The mean at the end, the most that it was in any frame that was scored, and its average over those frames.
    overlap: f64,
    peak_overlap: f64,
    lasting_overlap: f64,
    energy_error: f64,
    escaped: usize,
}

impl Score {
    /// Takes in one of so many `frames`.
    fn follow(&mut self, quality: &Quality, frames: usize) {
        self.overlap = quality.ball_overlap.or(quality.shape_overlap).map_or(0.0, |spread| spread.mean);
        self.peak_overlap = self.peak_overlap.max(self.overlap);
        self.lasting_overlap += self.overlap / frames as f64;
        self.energy_error = quality.energy.map_or(0.0, |energy| (energy - 1.0).abs());
        self.escaped = quality.escaped;
    }

    /// How many limits are missed, whatever the later frames bring.
    fn sure_misses(&self, limits: &Self) -> usize {
        usize::from(self.peak_overlap > limits.peak_overlap)
            + usize::from(self.lasting_overlap > limits.lasting_overlap)
    }

    fn misses(&self, limits: &Self) -> usize {
        let at_end = [
            self.overlap > limits.overlap,
            self.energy_error > limits.energy_error,
            self.escaped > limits.escaped,
        ];
        self.sure_misses(limits) + at_end.into_iter().filter(|&missed| missed).count()
    }
}

/// One engine on its way through a scene.
struct Run {
    runner: Runner,
    effort: Effort,
    script: Script,
    seconds: f64,
    score: Score,
}

/// One scene, from its start to its end.
struct Course {
    start: World,
    arena: [Vec2; 2],
    turns: usize,
    limits: Score,
}

impl Course {
    fn enter(&self, name: Name, effort: Effort) -> Result<Run> {
        let runner = Runner { name, engine: name.load(&self.start, effort)?, twin: None };
        Ok(Run { runner, effort, script: Script::new(&self.start), seconds: 0.0, score: Score::default() })
    }

    /// Takes a turn of frames, and scores the last.
    fn take_turn(&self, Run { runner, script, seconds, score, .. }: &mut Run) -> Result<()> {
        let own = (0..TURN).map(|_| script.advance(&mut *runner.engine)).collect::<Result<_>>()?;
        *seconds += runner.times(own)?.iter().sum::<f64>();
        score
            .follow(&Quality::of(&*runner.engine, &script.scene, self.arena, Samples::default()), self.turns);
        Ok(())
    }

    /// The cheapest of some efforts at which a peer misses the fewest limits. A trial ends once it cannot be that.
    fn cheapest(&self, peer: Name, efforts: &[Effort]) -> Result<Effort> {
        let (mut best, mut to_beat) = (Effort::USUAL, (usize::MAX, f64::INFINITY));
        let mut enough: Vec<Effort> = Vec::new();
        for &effort in progress(&format!("trying {}", peer.title()), efforts.len()).wrap_iter(efforts.iter())
        {
            if enough.iter().any(|it| it.steps <= effort.steps && it.substeps <= effort.substeps) {
                continue;
            }
            let mut run = self.enter(peer, effort)?;
            let mut turns = 0;
            while turns < self.turns && (run.score.sure_misses(&self.limits), run.seconds) < to_beat {
                self.take_turn(&mut run)?;
                turns += 1;
            }
            let outcome = (run.score.misses(&self.limits), run.seconds);
            if turns == self.turns && outcome < to_beat {
                (best, to_beat) = (effort, outcome);
                enough.extend((outcome.0 == 0).then_some(effort));
            }
        }
        Ok(best)
    }
}

pub fn run(options: &Options) -> Result<()> {
    let scenes = if options.scenes.is_empty() { Hard::value_variants() } else { &options.scenes };
    scenes.iter().try_for_each(|&scene| options.threads.install(|| race(scene, options)))
}

fn race(scene: Hard, options: &Options) -> Result<()> {
    let (name, limits) = scene.limits();
    let recipe = recipe(name)?;
    let (bodies, frames) = (options.bodies.map_or(recipe.bodies, NonZeroUsize::get), recipe.warm_up);
    let scene = recipe.scene(bodies)?;
    let course = Course { start: scorable(&scene, name)?, arena: scene.arena, turns: frames / TURN, limits };
    println!("{name}, {bodies} bodies, {frames} frames, {}", threads(options.threads.count()));

    let pairs =
        options.cuts.iter().flat_map(|steps| options.substeps.iter().map(move |substeps| (steps, substeps)));
    let mut efforts: Vec<_> =
        pairs.map(|(steps, substeps)| Effort { steps: steps.get(), substeps: substeps.get() }).collect();
    efforts.sort_by_key(|effort| (effort.steps * effort.substeps, effort.steps));
    let mut runs = Vec::new();
    for &name in &options.lineup.engines {
        let effort = if name == Name::Shingle { Ok(Effort::USUAL) } else { course.cheapest(name, &efforts) };
        match effort {
            Ok(effort) => runs.push(course.enter(name, effort)?),
            Err(reason) => eprintln!("  {} is left out: {reason}", name.title()),
        }
    }
    ensure!(!runs.is_empty(), "no engine is left to run");
    let mut unwarmed = *recipe;
    (unwarmed.bodies, unwarmed.warm_up) = (bodies, 0);
    let runners = runs.iter_mut().map(|run| &mut run.runner);
    options.lineup.add_twin(runners, |program| Twin::of_scene(program, &unwarmed, true))?;
    for _ in progress("timing", course.turns).wrap_iter(0..course.turns) {
        runs.iter_mut().try_for_each(|run| course.take_turn(run))?;
    }
    print(&runs, &limits);
    Ok(())
}

fn print(runs: &[Run], limits: &Score) {
    let own = runs.iter().find(|run| run.runner.name == Name::Shingle).map(|run| run.seconds);
    println!(
        "  engine     steps × substeps  seconds   ratio  overlap: at end  on average  at worst  energy  escaped  limits"
    );
    for Run { runner: Runner { name, .. }, effort, seconds, score, .. } in runs {
        let effort = if *name == Name::Shingle {
            "its own".to_owned()
        } else {
            format!("{} × {}", effort.steps, effort.substeps)
        };
        let ratio = own.map_or_else(String::new, |own| format!("{:.2}×", seconds / own));
        let [overlap, lasting, peak, error] =
            [score.overlap, score.lasting_overlap, score.peak_overlap, score.energy_error]
                .map(|it| 100.0 * it);
        let energy = if limits.energy_error.is_finite() { format!("{error:.2}%") } else { String::new() };
        let verdict = if score.misses(limits) == 0 { "met" } else { "missed" };
        print!(
            "  {:<8}{effort:>19}{seconds:>9.3}{ratio:>8}{overlap:>16.2}%{lasting:>11.2}%{peak:>9.2}%",
            name.title()
        );
        println!("{energy:>8}{:>9}  {verdict}", score.escaped);
    }
    println!();
}
