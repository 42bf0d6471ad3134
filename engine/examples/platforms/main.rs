//! Prints hashes of many scenes. They are the same on every platform, SIMD level and thread count.
//!
//! Each line has a scene's name, its state hash, a checksum of its events and queries, and one of its snapshot.
//! A number as the argument multiplies the steps, and the bodies of the built-in scenes.

mod busy;
mod host;

use shingle::{Body, Bounds, Character, Fill, Region, Settings, Shape, Vec2, World, scenes};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Makes a world and steps it.
type Case = fn(&mut Trace) -> Result<World>;

const CASES: &[(&str, Case)] = &[
    // Enough balls for several strips.
    ("busy", |trace| Ok(busy::run(2200, 12 * host::length(), |world| trace.step_once(world))?)),
    ("game", game),
    ("sleep", sleep),
    ("zones", zones),
    ("extremes", extremes),
    ("scene-file", scene_file),
    ("old-snapshot", old_snapshot),
];

/// The most bodies in a built-in scene, and its steps. An emulator has to get through all of them.
const BODIES: usize = 60;
const STEPS: usize = 30;

fn main() {
    host::show_panics();
    for (name, case) in CASES {
        report(name, case);
    }
    for recipe in scenes::all() {
        report(recipe.name, |trace| {
            let mut world = recipe.scene(recipe.bodies.min(BODIES * host::length()))?.build()?;
            trace.step(&mut world, STEPS * host::length()).map(|()| world)
        });
    }
}

fn report(name: &str, case: impl Fn(&mut Trace) -> Result<World>) {
    let mut trace = Trace::default();
    let hashes = case(&mut trace).and_then(|world| conclude(world, trace));
    host::print(&format!("{name:14} {}\n", hashes.unwrap_or_else(|error| panic!("{name}: {error}"))));
}

/// Platforms that write the same snapshot, and can each resume their own, can resume each other's.
fn conclude(mut world: World, mut trace: Trace) -> Result<String> {
    let snapshot = world.snapshot();
    let mut copy = World::restore(&snapshot)?;
    for world in [&mut world, &mut copy] {
        trace.step(world, 2)?;
    }
    if copy.state_hash() != world.state_hash() {
        return Err("the restored world went another way".into());
    }
    trace.query(&world)?;
    // A snapshot ends with its own checksum.
    let checksum = u32::from_le_bytes(*snapshot.last_chunk().ok_or("the snapshot is empty")?);
    Ok(format!("{:016x} {:08x} {checksum:08x}", world.state_hash(), trace.0.finalize()))
}

/// A checksum of what a world has told us.
#[derive(Default)]
struct Trace(crc32fast::Hasher);

impl Trace {
    /// `Debug` shows every bit of a number, in the same text on every platform.
    fn note(&mut self, value: impl std::fmt::Debug) {
        self.0.update(format!("{value:?}").as_bytes());
    }

    fn step(&mut self, world: &mut World, steps: usize) -> Result<()> {
        Ok((0..steps).try_for_each(|_| self.step_once(world))?)
    }

    fn step_once(&mut self, world: &mut World) -> std::result::Result<(), shingle::Error> {
        world.step(1.0 / 60.0)?;
        let (events, stats) = (world.events(), world.stats());
        self.note((stats.awake, stats.slices, stats.substeps, stats.contacts));
        self.note((events.hits(), events.contacts_began(), events.contacts_ended(), events.broken_joints()));
        self.note((events.sensor_entered(), events.sensor_left(), events.emitted(), events.removed()));
        Ok(())
    }

    /// Asks often enough for the world to build its index.
    fn query(&mut self, world: &World) -> Result<()> {
        let (query, probe) = (world.query(), Shape::rect(0.8, 0.3));
        for body in world.bodies().step_by(world.len() / 24 + 1) {
            let (near, direction) = (body.position() + Vec2::new(0.3, 2.0), [-0.1, -1.0]);
            self.note((query.in_circle(near, 2.0)?, query.in_shape(&probe, near, 0.4)?));
            self.note((query.nearest(near, 5.0)?, query.cast_ray_all(near, direction, 5.0)?));
            self.note(query.cast_shape(&probe, near, 0.4, direction, 5.0)?);
        }
        Ok(())
    }
}

/// A character runs over a step and through a seam, under shots that a gate counts, in a world of pieces.
fn game(trace: &mut Trace) -> Result<World> {
    let (mut world, _) = World::from_scene_toml(include_str!("../../tests/fixtures/surfaces.toml"))?;
    world.spawn(Body::fixed(Shape::rect(1.0, 0.5)).position([9.0, 0.0]))?;
    world.spawn(Body::fixed(Shape::rect(0.1, 4.0)).position([0.0, 8.0]).sensor(true))?;
    let body = world.spawn(Body::character(Shape::ball(0.3)).position([7.0, 0.5]))?;
    let mut hero = Character::new(body).up([0.0, 1.0]).step_height(0.3).snap(0.2);
    for _ in 0..60 {
        world.spawn(
            Body::dynamic(Shape::ball(0.05)).position([-5.0, 8.0]).velocity([70.0, 0.0]).lifetime(0.2),
        )?;
        let falling = hero.velocity(&world)?.y - 0.2;
        hero.move_and_slide(&mut world, [5.0, falling], 1.0 / 60.0)?;
        trace.note(hero.touches().iter().map(|touch| touch.body).collect::<Vec<_>>());
        trace.step(&mut world, 1)?;
    }
    world.shift_origin([3.0, 1.0])?;
    Ok(world)
}

/// A bed of balls falls asleep in patches, and a box wakes some of them.
fn sleep(trace: &mut Trace) -> Result<World> {
    let bounds = Bounds::new([0.0, 0.0], [200.0, 20.0]);
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]).bounds(bounds))?;
    let bed = Region::rect([0.0, 0.0], [200.0, 3.0]);
    world.fill(Fill::new(bed, Body::dynamic(Shape::ball(0.5))))?;
    trace.step(&mut world, 60)?;
    world.spawn(Body::dynamic(Shape::rect(2.0, 2.0)).position([20.0, 5.0]).velocity([0.0, -10.0]))?;
    trace.step(&mut world, 20)?;
    let asleep = world.bodies().filter(|body| body.is_asleep()).count();
    if asleep == 0 || world.stats().awake < 2 {
        return Err(format!("{asleep} of {} bodies sleep, and only a part should", world.len()).into());
    }
    Ok(world)
}

/// A fast ball far from a slow crowd gets a pace of its own.
fn zones(trace: &mut Trace) -> Result<World> {
    let mut world = World::new(Settings::default())?;
    let grain = Body::dynamic(Shape::ball(0.4)).velocity([1.0, 0.0]);
    world.fill(Fill::new(Region::circle([0.0, 0.0], 8.0), grain))?;
    for x in [995.0, 1005.0] {
        world.spawn(Body::fixed(Shape::rect(1.0, 10.0)).position([x, 0.0]))?;
    }
    world
        .spawn(Body::dynamic(Shape::ball(0.1)).position([1e3, 0.0]).velocity([2e3, 0.0]).restitution(1.0))?;
    trace.step(&mut world, STEPS)?;
    if world.stats().counter("zones") < Some(2) {
        return Err("the world stayed one zone".into());
    }
    Ok(world)
}

/// Where processors differ most: zeros of both signs, subnormal numbers, infinities and NaN.
fn extremes(trace: &mut Trace) -> Result<World> {
    let mut world = World::new(Settings::default().gravity([-0.0, -10.0]))?;
    world.spawn(Body::fixed(Shape::rect(40.0, 2.0)).position([-0.0, -1.0]))?;
    for shape in [Shape::ball(0.5), Shape::rect(1.0, 1.0), Shape::capsule(1.0, 0.5)] {
        for x in [0.0, -0.0, 1e-42, 5.0, 1e7] {
            world.spawn(Body::dynamic(shape.clone()).position([x, 0.5]).velocity([-x, -0.0]))?;
        }
    }
    trace.note(world.query().cast_ray_all([-0.5, -0.0], [1.0, -0.0], 20.0)?);
    trace.step(&mut world, 5)?;
    world.edit_columns(|columns| {
        columns.velocity_x[..4].copy_from_slice(&[f32::NAN, -f32::NAN, f32::INFINITY, f32::MAX]);
    });
    trace.step(&mut world, 2).map(|()| world)
}

/// Every kind of shape, joint and field.
fn scene_file(trace: &mut Trace) -> Result<World> {
    let (mut world, info) = World::from_scene_toml(include_str!("../../tests/fixtures/everything.toml"))?;
    trace.step(&mut world, 30 * host::length())?;
    trace.note(world.to_scene_toml(&info)?);
    Ok(world)
}

/// A snapshot that an earlier version wrote.
fn old_snapshot(trace: &mut Trace) -> Result<World> {
    let mut world = World::restore(include_bytes!("../../tests/fixtures/version-2.snapshot"))?;
    trace.step(&mut world, STEPS * host::length()).map(|()| world)
}
