//! Many small worlds, as in learning: each has a walker whose motors get random speeds in every step.

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Args;
use fastrand::Rng;
use shingle::{Body, Filter, Joint, JointId, Settings, Shape, Vec2, World};

use crate::engines::{BUILT, Effort, Engine, Link, Name};
use crate::memory::resident_bytes;
use crate::timing::{TURN, Times, progress, seconds};

#[derive(Args)]
pub struct Options {
    /// The worlds that are stepped in turn, on one thread
    #[arg(long, value_name = "N", default_value = "1000")]
    worlds: NonZeroUsize,
    /// The steps of each world that are timed
    #[arg(long, value_name = "N", default_value = "200")]
    steps: NonZeroUsize,
    /// Engines, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = BUILT)]
    engines: Vec<Name>,
}

/// The steps in which the walker lands, before it is saved.
const LANDING: usize = 30;

/// The fastest that a motor is told to turn, in radians a second.
const TOP_SPEED: f32 = 4.0;

/// Six capsules on five hinges, standing on a chain of 20 segments.
fn walker() -> Result<World> {
    let (mut world, mut random) = (World::new(Settings::default().gravity([0.0, -10.0]))?, Rng::with_seed(1));
    let terrain: Vec<Vec2> = (-10..=10).map(|x| Vec2::new(-x as f32, 0.1 * random.f32())).collect();
    world.spawn(Body::fixed(Shape::chain(terrain)).friction(0.9))?;
    let mut link = |from: [f32; 2], to: [f32; 2], radius: f32| {
        let [middle, half] = [1.0, -1.0].map(|sign| 0.5 * (Vec2::from(to) + sign * Vec2::from(from)));
        let shape = Shape::segment(-half, half).rounded(radius);
        world.spawn(Body::dynamic(shape).position(middle).friction(0.9).filter(Filter::new(2, 1)))
    };
    let torso = link([-0.5, 1.3], [0.5, 1.3], 0.1)?;
    let mut hinges = vec![(link([0.5, 1.3], [0.8, 1.6], 0.08)?, torso, [0.5, 1.3])];
    for x in [-0.5, 0.5] {
        let (thigh, shin) = (link([x, 1.3], [x, 0.75], 0.06)?, link([x, 0.75], [x, 0.2], 0.05)?);
        hinges.extend([(thigh, torso, [x, 1.3]), (shin, thigh, [x, 0.75])]);
    }
    for (first, second, at) in hinges {
        world.join(first, second, Joint::revolute(at).limits(-0.8, 0.8).motor(0.0, 2.0))?;
    }
    world.warm_up("the walker", LANDING);
    Ok(world)
}

/// One engine's worlds.
struct Herd {
    name: Name,
    worlds: Vec<Box<dyn Engine>>,
    random: Rng,
    times: Times,
    /// The gaps of all hinges, at the end of each turn.
    gaps: Vec<f32>,
}

impl Herd {
    /// Steps each world once, with new speeds for its motors.
    fn advance(&mut self, speeds: &mut [(JointId, f32)]) {
        for world in &mut self.worlds {
            speeds.iter_mut().for_each(|(_, speed)| *speed = TOP_SPEED * (2.0 * self.random.f32() - 1.0));
            world.set_motor_speeds(speeds);
            world.advance();
        }
    }
}

pub fn run(options: &Options) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| race(options))
}

fn race(Options { worlds, steps, engines }: &Options) -> Result<()> {
    let (saved, count) = (walker()?, worlds.get());
    let links: Vec<Link> = saved.joints().filter_map(Link::of).collect();
    let mut speeds: Vec<_> = saved.joints().map(|joint| (joint.id(), 0.0)).collect();
    println!("walker, {count} worlds, 1 thread");

    let (mut herds, mut sizes) = (Vec::new(), Vec::new());
    for &name in engines {
        let before = resident_bytes().ok();
        let worlds = (0..count).map(|_| name.load(&saved, Effort::USUAL)).collect::<Result<_>>()?;
        let mut herd =
            Herd { name, worlds, random: Rng::with_seed(2), times: Times::default(), gaps: Vec::new() };
        (0..LANDING).for_each(|_| herd.advance(&mut speeds));
        sizes.push(before.zip(resident_bytes().ok()).map(|(before, after)| (after - before) / count as f64));
        herds.push(herd);
    }
    let turns = steps.get().div_ceil(TURN);
    for _ in progress("timing", turns).wrap_iter(0..turns) {
        for herd in &mut herds {
            let turn: Vec<f64> =
                (0..TURN).map(|_| seconds(|| herd.advance(&mut speeds)) / count as f64).collect();
            herd.times.add_turn(turn);
            herd.gaps
                .extend(herd.worlds.iter().flat_map(|world| links.iter().map(|link| link.gap(&**world))));
        }
    }

    let own = herds.iter().find(|herd| herd.name == Name::Shingle).map(|herd| &herd.times);
    println!("  engine     µs/step   ratio  kB/world  hinges' gap in mm: mean  widest");
    for (Herd { name, times, gaps, .. }, size) in herds.iter().zip(sizes) {
        let ratio = own.map_or_else(String::new, |own| format!("{:.2}×", times.over(own)));
        let size = size.map_or_else(String::new, |bytes| format!("{:.0}", bytes / 1e3));
        let [mean, widest] =
            [gaps.iter().sum::<f32>() / gaps.len() as f32, gaps.iter().copied().fold(0.0, f32::max)];
        let (step, mean, widest) = (1e6 * times.typical(), 1e3 * mean, 1e3 * widest);
        println!("  {:<8}{step:>10.1}{ratio:>8}{size:>10}{mean:>25.3}{widest:>8.1}", name.title());
    }
    println!("  Shingle resets a world in {:.1} µs", 1e6 * reset_time(&saved, count));
    Ok(())
}

/// The seconds that `clone_from` takes, for each of so many worlds that have gone their own way.
fn reset_time(saved: &World, count: usize) -> f64 {
    let mut worlds = vec![saved.clone(); count];
    worlds.iter_mut().for_each(|world| (0..TURN).for_each(|_| world.advance()));
    seconds(|| worlds.iter_mut().for_each(|world| world.clone_from(saved))) / count as f64
}
