//! The race at equal accuracy: what does each engine cost to get a hard scene right?
//!
//! Shingle runs at its defaults. A peer gets each frame cut into k steps, with its contacts as stiff
//! as those allow, at the least k that meets as many of the scene's limits as any k does.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use shingle::{Vec2, World};

use crate::engines::{Engine, Lineup, Name};
use crate::options::{Threads, recipe, threads};
use crate::race::scorable;
use crate::score::{Quality, Samples};
use crate::timing::{TURN, Times, take_watched_turns};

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
}

impl Hard {
    /// The scene's name, and the most that it may score.
    fn limits(self) -> (&'static str, Score) {
        let (name, [overlap, peak_overlap, energy_error]) = match self {
            Self::Sand => ("sand", [0.015, 0.1, f64::INFINITY]),
            Self::Hot => ("hot", [0.07, 0.1, 0.005]),
            Self::Planks => ("planks", [0.1, f64::INFINITY, f64::INFINITY]),
        };
        (name, Score { overlap, peak_overlap, energy_error, escaped: 0 })
    }
}

/// How wrong a run was.
#[derive(Clone, Copy, Default)]
struct Score {
    /// The mean at the end, and the most that it was in any frame that was scored.
    overlap: f64,
    peak_overlap: f64,
    energy_error: f64,
    escaped: usize,
}

impl Score {
    fn follow(&mut self, quality: &Quality) {
        self.overlap = quality.ball_overlap.or(quality.shape_overlap).map_or(0.0, |spread| spread.mean);
        self.peak_overlap = self.peak_overlap.max(self.overlap);
        self.energy_error = quality.energy.map_or(0.0, |energy| (energy - 1.0).abs());
        self.escaped = quality.escaped;
    }

    fn misses(&self, limits: &Self) -> usize {
        let missed = [
            self.overlap > limits.overlap,
            self.peak_overlap > limits.peak_overlap,
            self.energy_error > limits.energy_error,
            self.escaped > limits.escaped,
        ];
        missed.into_iter().filter(|&missed| missed).count()
    }
}

/// One scene, from its start to its end.
struct Course {
    start: World,
    arena: [Vec2; 2],
    frames: usize,
    limits: Score,
}

impl Course {
    /// The engines take turns, and are scored after each.
    fn run(&self, engines: &mut [Box<dyn Engine>]) -> Vec<(Times, Score)> {
        let mut scores = vec![Score::default(); engines.len()];
        let mut engines: Vec<&mut dyn Engine> = engines.iter_mut().map(|engine| &mut **engine as _).collect();
        let watch = |index: usize, engine: &&mut dyn Engine| {
            scores[index].follow(&Quality::of(&**engine, &self.start, self.arena, Samples::default()));
        };
        let times = take_watched_turns(&mut engines, self.frames, TURN, |engine| engine.advance(), watch);
        times.into_iter().zip(scores).collect()
    }

    /// The least of `cuts` at which a peer misses the fewest limits.
    fn least_cuts(&self, peer: Name, cuts: &[NonZeroUsize]) -> Result<usize> {
        let (mut cuts, mut best) = (cuts.to_vec(), (usize::MAX, 1));
        cuts.sort_unstable();
        for cuts in cuts.into_iter().map(NonZeroUsize::get) {
            let (_, score) = self.run(&mut [peer.load(&self.start, cuts)?]).remove(0);
            best = best.min((score.misses(&self.limits), cuts));
            if best.0 == 0 {
                break;
            }
        }
        Ok(best.1)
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
    let course = Course { start: scorable(&scene, name)?, arena: scene.arena, frames, limits };
    println!("{name}, {bodies} bodies, {frames} frames, {}", threads(options.threads.count()));

    let (mut entrants, mut engines) = (Vec::new(), Vec::new());
    for &name in &options.lineup.engines {
        match if name == Name::Shingle { Ok(1) } else { course.least_cuts(name, &options.cuts) } {
            Ok(cuts) => {
                engines.push(name.load(&course.start, cuts)?);
                entrants.push((name, cuts));
            }
            Err(reason) => eprintln!("  {} is left out: {reason}", name.title()),
        }
    }
    ensure!(!engines.is_empty(), "no engine is left to run");
    print(&entrants, &course.run(&mut engines), &limits);
    Ok(())
}

fn print(entrants: &[(Name, usize)], results: &[(Times, Score)], limits: &Score) {
    let own =
        entrants.iter().position(|entrant| entrant.0 == Name::Shingle).map(|index| results[index].0.total());
    println!("  engine    k   seconds   ratio  mean overlap  at worst  energy  escaped  limits");
    for (&(name, cuts), (times, score)) in entrants.iter().zip(results) {
        let (seconds, title) = (times.total(), name.title());
        let ratio = own.map_or_else(String::new, |own| format!("{:.2}×", seconds / own));
        let [overlap, peak, error] =
            [score.overlap, score.peak_overlap, score.energy_error].map(|it| 100.0 * it);
        let energy = if limits.energy_error.is_finite() { format!("{error:.2}%") } else { String::new() };
        let verdict = if score.misses(limits) == 0 { "met" } else { "missed" };
        print!("  {title:<8}{cuts:>3}{seconds:>10.3}{ratio:>8}{overlap:>13.2}%{peak:>9.2}%");
        println!("{energy:>8}{:>9}  {verdict}", score.escaped);
    }
    println!();
}
