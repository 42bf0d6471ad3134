//! A race in which bodies come and go: streams pour onto a heap, and the oldest balls drain away.

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Args;
use fastrand::Rng;
use shingle::{Body, BodyId, Settings, Shape, Vec2, World};

use crate::builds::Twin;
use crate::engines::{Engine, Lineup, Name};
use crate::options::{Steps, Threads, threads};
use crate::score::{Quality, Samples};
use crate::timing::{TURN, Times, progress, seconds};

#[derive(Args)]
pub struct Options {
    /// The balls that are alive at once
    #[arg(long, value_name = "N", default_value = "100000")]
    bodies: NonZeroUsize,
    #[command(flatten)]
    steps: Steps,
    #[command(flatten)]
    lineup: Lineup,
    #[command(flatten)]
    threads: Threads,
}

/// The steps that a ball lives, so that 1% is replaced in each.
const LIFE: usize = 100;
/// The steps between two balls from one spout, in which the first makes room.
const PERIOD: usize = 6;
const SPEED: f32 = 10.0;
const HEIGHT: f32 = 16.0;
const PITCH: f32 = 1.1;

/// What every engine is told to do. Its world is never stepped, and only hands out the handles.
pub struct Fountain {
    pub scene: World,
    arena: [Vec2; 2],
    /// The balls of each step, oldest first.
    alive: VecDeque<Vec<BodyId>>,
    per_step: usize,
    step: usize,
    random: Rng,
}

impl Fountain {
    pub fn new(bodies: usize) -> Result<Self> {
        let per_step = bodies.div_ceil(LIFE);
        let half = 0.5 * PITCH * (per_step * PERIOD + 1) as f32;
        let mut scene = World::new(Settings::default().gravity([0.0, -10.0]).sleeping(false))?;
        let wall = |x: f32| Body::fixed(Shape::rect(10.0, 6.0 * HEIGHT)).position([x, 2.0 * HEIGHT]);
        let floor = Body::fixed(Shape::rect(2.0 * half, 10.0)).position([0.0, -5.0]);
        scene.spawn_all([floor, wall(-half - 5.0), wall(half + 5.0)].map(|body| body.restitution(0.0)))?;
        let arena = [Vec2::new(-half, 0.0), Vec2::new(half, 5.0 * HEIGHT)];
        Ok(Self { scene, arena, alive: VecDeque::new(), per_step, step: 0, random: Rng::with_seed(1) })
    }

    /// The balls that go before the next step, and those that come.
    fn next(&mut self) -> Result<[Vec<BodyId>; 2]> {
        let is_full = self.alive.len() == LIFE;
        let old = self.alive.pop_front_if(|_| is_full).unwrap_or_default();
        self.scene.remove_all(old.iter().copied())?;
        let new = self.scene.spawn_all((0..self.per_step).map(|index| {
            let spout = (index * PERIOD + self.step % PERIOD + 1) as f32 + 0.08 * (self.random.f32() - 0.5);
            Body::dynamic(Shape::ball(0.4 + 0.1 * self.random.f32()))
                .position([self.arena[0].x + PITCH * spout, HEIGHT])
                .velocity([0.0, -SPEED])
        }))?;
        self.alive.push_back(new.clone());
        self.step += 1;
        Ok([old, new])
    }

    /// Takes a step. Returns the seconds that the engine spent on it, and on the changes before it.
    pub fn advance(&mut self, engine: &mut dyn Engine) -> Result<f64> {
        let [old, new] = self.next()?;
        let new = new.iter().map(|&id| self.scene.body(id)).collect::<Result<Vec<_>, _>>()?;
        let mut replaced = Ok(());
        let time = seconds(|| replaced = engine.replace(&old, &new));
        replaced.map(|()| time + seconds(|| engine.advance()))
    }
}

pub fn run(options: &Options) -> Result<()> {
    println!("fountain, {} bodies, {}", options.bodies, threads(options.threads.count()));
    options.threads.install(|| {
        let start = Fountain::new(options.bodies.get())?;
        let mut sides = Vec::new();
        let mut runners = options.lineup.start(&start.scene, 0);
        options.lineup.add_twin(&mut runners, |program| Twin::of_fountain(program, options.bodies.get()))?;
        for runner in runners {
            sides.push((runner, Fountain::new(options.bodies.get())?, Times::default()));
        }
        let warm_up = 2 * LIFE / TURN;
        let turns = warm_up + options.steps.get().div_ceil(TURN);
        let bar = progress("pouring", turns);
        for turn in bar.wrap_iter(0..turns) {
            for (runner, script, times) in &mut sides {
                let own = (0..TURN).map(|_| script.advance(&mut *runner.engine)).collect::<Result<_>>()?;
                let calls = runner.times(own)?;
                if turn >= warm_up {
                    times.add_turn(calls);
                }
            }
        }
        let shingle = sides.iter().find(|side| side.0.name == Name::Shingle).map(|side| &side.2);
        for (runner, Fountain { scene, arena, .. }, times) in &sides {
            let mut samples = Samples::default();
            samples.sample(&*runner.engine, scene);
            let quality = Quality { energy: None, ..Quality::of(&*runner.engine, scene, *arena, samples) };
            let ratio = shingle.map_or_else(String::new, |shingle| format!("{:.2}×", times.over(shingle)));
            println!("  {:<8}{:>12}{ratio:>8}  {quality}", runner.name.title(), times.to_string());
        }
        Ok(())
    })
}
