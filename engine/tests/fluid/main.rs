//! Fluid, against hydrostatics, wave theory and conservation laws.

use std::f32::consts::{PI, TAU};

use shingle::{
    Body, BodyId, Bounds, Emitter, Error, Field, Filter, Fluid, Joint, Particle, Region, Settings, Shape,
    Sink, Vec2, World, scenes,
};

const DT: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 10.0;
const WATER: Fluid = Fluid::WATER;

fn open(gravity: impl Into<Vec2>) -> World {
    World::new(Settings::default().gravity(gravity)).unwrap()
}

/// Four walls, with the origin in the low corner.
fn tank(width: f32, height: f32) -> World {
    let mut world = open([0.0, -GRAVITY]);
    world.set_bounds(Some(Bounds::new([0.0, 0.0], [width, height]))).unwrap();
    world
}

/// A tall tank whose floor is covered by so many particles.
fn pool(size: [usize; 2], spacing: f32) -> World {
    let mut world = tank(size[0] as f32 * spacing, 4.0 * size[1] as f32 * spacing);
    world.spawn_all(WATER.block([0.0, 0.0], size, spacing)).unwrap();
    world
}

fn run(world: &mut World, seconds: f32) {
    (0..(seconds / DT).round() as usize).for_each(|_| world.step(DT).unwrap());
}

/// A measure after each step.
fn record(world: &mut World, seconds: f32, measure: impl Fn(&World) -> f32) -> Vec<f32> {
    let step = |_| {
        world.step(DT).unwrap();
        measure(world)
    };
    (0..(seconds / DT) as usize).map(step).collect()
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, count), it| (sum + f64::from(it), count + 1));
    (sum / f64::from(count)) as f32
}

fn mean_of(world: &World, value: impl Fn(Particle) -> f32) -> f32 {
    mean(world.particles().map(value))
}

/// Of the level pool, standing on y = 0, that the chosen particles are.
fn depth_of(world: &World, chosen: impl Fn(&Particle) -> bool) -> f32 {
    2.0 * mean(world.particles().filter(chosen).map(|it| it.position.y))
}

fn rms_speed(world: &World) -> f32 {
    mean_of(world, |it| it.velocity.length_squared()).sqrt()
}

fn all_within(world: &World, [low, high]: [Vec2; 2]) -> bool {
    world.particles().all(|it| it.position.cmpgt(low).all() && it.position.cmplt(high).all())
}

/// Of a signal that swings about zero, from its first and last crossing.
fn period_of(signal: &[f32]) -> f32 {
    let crosses = |(_, pair): &(usize, &[f32])| (pair[0] > 0.0) != (pair[1] > 0.0);
    let time = |(step, pair): (usize, &[f32])| (step as f32 + pair[0] / (pair[0] - pair[1])) * DT;
    let crossings: Vec<f32> = signal.windows(2).enumerate().filter(crosses).map(time).collect();
    assert!(crossings.len() >= 3, "it crosses zero only at {crossings:?}");
    2.0 * (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f32
}

#[track_caller]
fn assert_near(value: f32, expected: f32, share: f32) {
    println!("{value} for {expected}");
    assert!(
        (value - expected).abs() <= share * expected.abs(),
        "{value} is not within {share} of {expected}"
    );
}

mod flow;
mod limits;
mod sinking;
mod solids;
mod tension;
