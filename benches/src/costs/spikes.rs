//! What one violent event costs a calm world: its slowest step afterwards, over a calm one.

use anyhow::Result;
use fastrand::Rng;
use shingle::{Body, Filter, Fluid, LennardJones, PairForce, Settings, Shape, Vec2, World};

use super::largest;
use crate::engines::Engine;
use crate::timing::{Times, time_calls};

/// The steps that are timed before an event, and after it.
const STEPS: usize = 90;

/// Each step's time is the least of so many runs. They are the same bit for bit, so that leaves out only noise.
const RUNS: usize = 3;

/// The side of the square that each body of a pile starts in.
const PITCH: f32 = 1.05;

type Event<'a> = &'a dyn Fn(&mut World) -> Result<()>;

/// `bodies` turns each case's own body count into the one that was asked for.
pub fn run(bodies: impl Fn(usize) -> usize) -> Result<()> {
    let (ball, square) = (|size: f32| Shape::ball(0.5 * size), |size: f32| Shape::rect(size, size));
    let mixed = |size: f32| match (1e4 * size) as usize % 3 {
        0 => ball(size),
        1 => square(0.8 * size),
        _ => Shape::regular(5, 0.5 * size),
    };
    report("a pellet in mixed shapes", &pile(bodies(5_000), 80.0, mixed)?, &pellet)?;
    report("a pellet in balls", &pile(bodies(5_000), 80.0, ball)?, &pellet)?;

    let pool = pool(bodies(2_000))?;
    report("chips beside a pool", &pool, &|world| chips(world, Filter::default()))?;
    report("chips that hit only the ground", &pool, &|world| chips(world, ONLY_GROUND))?;

    report("a boulder on boxes", &pile(bodies(20_000), 500.0, square)?, &boulder)?;
    let balls = pile(bodies(20_000), 500.0, ball)?;
    report("a pebble that is crushed on balls", &balls, &crushed_pebble)?;
    report("two atoms far from balls", &balls, &two_atoms)?;
    report("a long reach into balls", &balls, &long_reach)?;

    let awake = pile(bodies(100_000), 2_100.0, ball)?;
    // Each copy falls asleep by itself, so that it has the buffers that a real world would.
    let asleep = || {
        let mut world = awake.clone();
        world.set_sleeping(true);
        while world.stats().awake > 0 && world.time() < 60.0 {
            world.advance();
        }
        world
    };
    let wake = |world: &mut World| {
        // This wakes every body, and keeps the pile from falling asleep again.
        world.set_sleeping(false);
        Ok(())
    };
    print("waking balls", &awake, &after(asleep, &wake)?)
}

fn report(name: &str, calm: &World, event: Event) -> Result<()> {
    print(name, calm, &after(|| calm.clone(), event)?)
}

fn print(name: &str, calm: &World, times: &[f64]) -> Result<()> {
    let mut usual = Times::default();
    after(|| calm.clone(), &|_| Ok(()))?.into_iter().for_each(|time| usual.add_turn([time]));
    let (slowest, mean) =
        (times.iter().copied().fold(0.0, f64::max), times.iter().sum::<f64>() / STEPS as f64);
    let [slowest, mean] = [slowest, mean].map(|time| time / usual.typical());
    let bodies = calm.columns().x.len();
    println!(
        "{name}, {bodies} bodies: {slowest:.1}× a calm step of {usual} at worst, and {mean:.1}× on average"
    );
    Ok(())
}

/// The seconds of each step after an event. The first includes the event itself.
fn after(start: impl Fn() -> World, event: Event) -> Result<Vec<f64>> {
    let mut least = vec![f64::INFINITY; STEPS];
    for _ in 0..RUNS {
        // A first step warms the copy's buffers.
        let (mut world, mut outcome) = (start(), Ok(()));
        world.advance();
        let mut event = Some(event);
        let times = time_calls(STEPS, || {
            event.take().into_iter().for_each(|event| outcome = event(&mut world));
            world.advance();
        });
        outcome?;
        least.iter_mut().zip(times).for_each(|(least, time)| *least = least.min(time));
    }
    Ok(least)
}

/// A world with a floor at y = 0, and walls at x = 0 and at `width`. Sleeping is off.
fn bin(width: f32, height: f32) -> Result<World> {
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]).sleeping(false))?;
    let floor = Body::fixed(Shape::rect(width + 200.0, 2.0)).position([0.5 * width, -1.0]).filter(GROUND);
    let wall = |x: f32| Body::fixed(Shape::rect(2.0, height)).position([x, 0.5 * height]).filter(GROUND);
    world.spawn_all([floor, wall(-1.0), wall(width + 1.0)])?;
    Ok(world)
}

const GROUND: Filter = Filter::new(2, u32::MAX);
const ONLY_GROUND: Filter = Filter::new(4, 2);

/// Shapes of sizes from 0.8 to 1 that have come to rest.
fn pile(count: usize, width: f32, shape: impl Fn(f32) -> Shape) -> Result<World> {
    let (per_row, mut random) = ((width / PITCH) as usize, Rng::with_seed(5));
    let mut world = bin(width, PITCH * (count / per_row) as f32 + 20.0)?;
    world.spawn_all((0..count).map(|index| {
        let size = 0.8 + 0.2 * random.f32();
        let cell = Vec2::new((index % per_row) as f32, (index / per_row) as f32) + 0.5;
        Body::dynamic(shape(size)).position(PITCH * cell + Vec2::X * (PITCH - size) * (random.f32() - 0.5))
    }))?;
    world.warm_up("a pile", 900);
    Ok(world)
}

/// Water, 20 particles deep.
fn pool(count: usize) -> Result<World> {
    let mut world = bin(0.1 * (count / 20) as f32, 4.0)?;
    world.spawn_all(Fluid::WATER.block(Vec2::ZERO, [count / 20, 20], 0.1))?;
    world.warm_up("a pool", 300);
    Ok(world)
}

/// The middle of a pile's surface.
fn top(world: &World) -> Vec2 {
    let (columns, middle) = (world.columns(), 0.5 * largest(world.columns().x));
    let near = columns.x.iter().zip(columns.y).filter(|(x, _)| (*x - middle).abs() < 1.0);
    near.map(|(&x, &y)| Vec2::new(x, y + 0.5)).fold(Vec2::ZERO, |a, b| if b.y > a.y { b } else { a })
}

fn pellet(world: &mut World) -> Result<()> {
    let velocity = 400.0 * Vec2::new(0.28, -0.96);
    world
        .spawn(Body::dynamic(Shape::ball(0.05)).position(top(world) - 0.02 * velocity).velocity(velocity))?;
    Ok(())
}

/// They fly out over the ground, from just outside the pool's wall.
fn chips(world: &mut World, filter: Filter) -> Result<()> {
    let mut random = Rng::with_seed(2);
    world.spawn_all((0..100).map(|index| {
        let place = Vec2::new(-2.5, 0.5) + 0.1 * Vec2::new(-(index % 10) as f32, (index / 10) as f32);
        let velocity = Vec2::from_angle(std::f32::consts::TAU * random.f32()) * (5.0 + 25.0 * random.f32());
        let chip = Body::dynamic(Shape::regular(3, 0.023)).position(place).filter(filter);
        chip.velocity(velocity).angular_velocity(60.0 * random.f32() - 30.0)
    }))?;
    Ok(())
}

fn boulder(world: &mut World) -> Result<()> {
    let place = top(world) + Vec2::Y * 4.0;
    world.spawn(Body::dynamic(Shape::ball(3.0)).density(10.0).position(place).velocity([0.0, -20.0]))?;
    Ok(())
}

/// A crate of 1,000 times the pebble's mass is set down on it.
fn crushed_pebble(world: &mut World) -> Result<()> {
    let place = top(world);
    world.spawn(Body::dynamic(Shape::ball(0.1)).position(place + Vec2::Y * 0.1).mass(0.03))?;
    world.spawn(
        Body::dynamic(Shape::rect(1.0, 1.0)).position(place + Vec2::Y * 0.7).mass(30.0).lock_rotation(true),
    )?;
    Ok(())
}

fn two_atoms(world: &mut World) -> Result<()> {
    let atom = |x: f32| {
        Body::dynamic(Shape::point()).mass(0.01).position([x - 1000.0, 0.0]).gravity_scale(0.0).species(1)
    };
    world.spawn_all([atom(0.0), atom(0.12)])?;
    world.add_pair_force(PairForce::new(LennardJones::new(0.05, 0.1, 0.25)).between(1, 1))?;
    Ok(())
}

fn long_reach(world: &mut World) -> Result<()> {
    let place = top(world);
    let hand = world.spawn(Body::kinematic(Shape::ball(0.5)).position(place + Vec2::Y * 35.0))?;
    Ok(world.body_mut(hand)?.move_to(place - Vec2::Y * 20.0, 0.0)?)
}
