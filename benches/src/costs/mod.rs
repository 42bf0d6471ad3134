//! What single features cost in Shingle, each against a world that is the same but for it.

mod changes;
mod features;
mod games;
mod machines;
mod pairs;
mod parts;
mod rest;
mod spikes;

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::{Args, ValueEnum};
use shingle::{Body, World};

use crate::engines::{Engine, warmed_up};
use crate::options::{Threads, recipe};
use crate::timing::{TURN, Times, take_turns};

#[derive(Args)]
pub struct Options {
    /// What to measure [default: all]
    cases: Vec<Case>,
    /// The body count [default: each case's own]
    #[arg(long, value_name = "N")]
    bodies: Option<NonZeroUsize>,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, ValueEnum)]
enum Case {
    /// Ten boxes dropped into a pile of 100,000
    Boxes,
    /// A ball that knocks about in a box of its own at 500 m/s, beside a pile of 100,000
    Bullet,
    /// 400 particles of water in a cup of their own, beside a pile of 100,000
    CupOfWater,
    /// A ball that falls for ever and one at (1e9, -1e9), beside a pile of 10,000
    Runaway,
    /// A ball of radius 50 and a floor 1e6 long, among 100,000 balls of radius 0.05
    SizeRatio,
    /// 25,000 balls beside 25,000 of 1/100 their size, and then among them
    Dust,
    /// A spawn and a removal in each step of a pile of 100,000
    Drip,
    /// A kinematic body that is placed in each step, beside 100,000 fixed segments
    Lift,
    /// A motor that is edited in each step, after 100,000 other joints were removed
    DeadJoints,
    /// Removing 4,000 ropes one by one, against spawning them
    Removal,
    /// A pile of 100,000 with sleeping on and one small agitator, against the same awake
    Stirrer,
    /// 30 sensors over a sleeping pile of 20,000, against the pile awake
    Sensors,
    /// 100,000 balls at rest with no gravity and one that drifts, against the same awake
    StillSpace,
    /// A pile of 100,000 asleep, against the same pile awake
    Sleep,
    /// 1,200 balls in a dynamic ring of 1,024 segments, against a kinematic one
    DynamicDrum,
    /// A plank on 3,000 segments, against one on 300
    LongPlank,
    /// Two overlapping agitators of 1,024 vanes, against those of 256
    ManyVanes,
    /// Hit and contact events on one ball of a pile of 100,000, and then on all
    Events,
    /// A swept gate, a one-way ledge, a contact hook and a character, each in a pile of 100,000
    Games,
    /// A lock, a pond and drawing in a pile of 100,000, servos against motors, and digging in a large terrain against a small one
    Machines,
    /// Bulk writes, a shift of the origin and the contacts of single bodies, against a step of that pile
    Calls,
    /// Spawning 1,000,000 balls, against a step of them
    Spawn,
    /// The exact sum of gravity in a galaxy of 100,000, against the tree
    Tree,
    /// A closure and a table among 100,000 atoms, against the same laws built in
    Laws,
    /// A flock of 100,000: its step, its neighbours, and sums over those
    Flock,
    /// The slowest step after a pellet, chips, a boulder, a crush, two atoms, waking or a long move, against a calm one
    Spikes,
}

const STEPS: usize = 120;

pub fn run(options: &Options) -> Result<()> {
    let cases = if options.cases.is_empty() { Case::value_variants() } else { &options.cases };
    let bodies = |own: usize| options.bodies.map_or(own, NonZeroUsize::get);
    cases.iter().try_for_each(|case| {
        options.threads.install(|| match case {
            Case::Boxes => features::boxes(bodies(100_000)),
            Case::Bullet => features::bullet(bodies(100_000)),
            Case::CupOfWater => features::cup_of_water(bodies(100_000)),
            Case::Runaway => features::runaway(bodies(10_000)),
            Case::SizeRatio => features::size_ratio(bodies(100_000)),
            Case::Dust => features::dust(bodies(50_000)),
            Case::Drip => changes::drip(bodies(100_000)),
            Case::Lift => changes::lift(bodies(100_000)),
            Case::DeadJoints => changes::dead_joints(bodies(100_000)),
            Case::Removal => changes::removal(bodies(100_000)),
            Case::Stirrer => rest::stirrer(bodies(100_000)),
            Case::Sensors => rest::sensors(bodies(20_000)),
            Case::StillSpace => rest::still_space(bodies(100_000)),
            Case::Sleep => rest::sleep(bodies(100_000)),
            Case::DynamicDrum => parts::dynamic_drum(bodies(1_200)),
            Case::LongPlank => parts::long_plank(bodies(3_000)),
            Case::ManyVanes => parts::many_vanes(bodies(1_024).min(1_024)),
            Case::Events => parts::events(bodies(100_000)),
            Case::Games => games::features(bodies(100_000)),
            Case::Machines => machines::run(bodies(100_000)),
            Case::Calls => games::calls(bodies(100_000)),
            Case::Spawn => changes::spawn(bodies(1_000_000)),
            Case::Laws => pairs::laws(bodies(100_000)),
            Case::Flock => pairs::flock(bodies(100_000)),
            Case::Spikes => spikes::run(bodies),
            Case::Tree => features::tree(bodies(100_000)),
        })
    })
}

fn report(what: &str, baseline: &str, times: &[Times]) {
    let (with, without) = (&times[0], &times[1]);
    println!("{what}: {:.3}× the time of {baseline} ({with} against {without})", with.over(without));
}

fn pile(bodies: usize) -> Result<World> {
    warmed_up(recipe("pile")?, bodies)
}

/// Times `plain` with some bodies added, and as it is.
fn with_and_without(plain: World, extras: impl IntoIterator<Item = Body>) -> Result<Vec<Times>> {
    let mut changed = plain.clone();
    changed.spawn_all(extras)?;
    Ok(take_turns(&mut [changed, plain], STEPS, TURN, World::advance))
}

fn largest(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MIN, f32::max)
}
