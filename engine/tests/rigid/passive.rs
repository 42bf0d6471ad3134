//! Random scenes with no motors, and no overlap at the start, gain no energy.
//!
//! `PASSIVE_SEEDS=0..2000` in the environment runs other seeds than the quick share.

use fastrand::Rng;
use rayon::prelude::*;
use shingle::{Fluid, Joint, SoftBody, Stiffness};

use super::props::*;
use super::*;

/// The height of the floor. Bridges hang at zero.
const FLOOR: f32 = -2.0;

/// Adds one thing of about this mass, within 1 of `center`.
fn add_thing(world: &mut World, random: &mut Rng, center: Vec2, mass: f32, group: u32) {
    let (angle, size) = (6.3 * random.f32(), 0.1 + 0.5 * random.f32());
    let along = direction(angle);
    match random.u8(..10) {
        0 => _ = world.add(Body::dynamic(Shape::ball(size)).position(center).mass(mass)),
        1 => {
            _ = world
                .add(Body::dynamic(Shape::rect(1.4, 2.0 * size)).position(center).angle(angle).mass(mass))
        }
        2 => _ = stack(world, center - Vec2::Y * 0.9, 0.45, &[mass; 4]),
        3 => {
            let site =
                |index: usize| Vec2::new((index % 5) as f32 + 0.1 * random.f32(), (index / 5) as f32) - 2.0;
            let grain =
                |site: Vec2| Body::dynamic(Shape::ball(0.12)).position(center + site * 0.3).mass(mass);
            world.spawn_all((0..25).map(site).map(grain)).unwrap();
        }
        4 => _ = car(world, center, mass, |wheel| wheel),
        5 => {
            let seam = |index: usize| center + along * (0.3 * index as f32 - 0.9);
            let link = Body::dynamic(Shape::rect(0.3, 0.08)).angle(angle).mass(mass);
            let links = (0..6).map(|index| link.clone().position(seam(index) + along * 0.15));
            for (index, pair) in world.spawn_all(links).unwrap().windows(2).enumerate() {
                world.join(pair[0], pair[1], Joint::revolute(seam(index + 1))).unwrap();
            }
        }
        6 => _ = ragdoll(world, center, angle, 15.0 * mass, group),
        7 => {
            let rope = SoftBody::rope(center - 0.9 * along, center + 0.9 * along, 12).mass(13.0 * mass);
            world.spawn_soft_body(if random.bool() { rope.pin(center - 0.9 * along) } else { rope }).unwrap();
        }
        8 => _ = world.spawn_soft_body(SoftBody::blob(center, 0.3 + size, 16).mass(16.0 * mass)).unwrap(),
        _ => _ = world.spawn_all(Fluid::WATER.density(70.0).block(center - 0.6, [10, 10], 0.12)).unwrap(),
    }
}

/// Adds two bodies within 1 of `center`, and a part of a machine between them.
fn add_machine(world: &mut World, random: &mut Rng, center: Vec2, masses: [f32; 2]) {
    let ends = [center - 0.45 * Vec2::X, center + 0.45 * Vec2::X];
    let [first, second] = [0, 1].map(|side| {
        let shape = if random.bool() { Shape::ball(0.3) } else { Shape::rect(0.5, 0.1 + 0.4 * random.f32()) };
        world.add(
            Body::dynamic(shape).position(ends[side]).mass(masses[side]).angular_velocity(4.0 * random.f32()),
        )
    });
    let (weight, spring) =
        (10.0 * masses[0] * (0.5 + 2.0 * random.f32()), Stiffness::frequency(1.0 + 8.0 * random.f32(), 0.1));
    let gear = Joint::gear(6.0 * random.f32() - 3.0);
    let joints = match random.u8(..9) {
        0 => vec![Joint::distance(), gear],
        1 => vec![Joint::distance(), gear.ratchet(0.3)],
        2 => {
            vec![Joint::wheel(ends[0], Vec2::X, spring).limits(-0.2, 0.2), Joint::rack(ends[0], Vec2::X, 0.3)]
        }
        3 => vec![Joint::pulley(ends[0] + Vec2::Y, ends[1] + Vec2::new(0.3, 0.9), 0.5 + random.f32())],
        4 => vec![Joint::winch(0.0, weight).limits(0.5, 1.5).pull_only(random.bool())],
        5 => vec![Joint::distance().limits(0.8, 1.4)],
        6 => vec![Joint::friction(center, weight, 0.1 * weight)],
        7 => vec![Joint::weld(center).stiffness(spring)],
        _ => vec![Joint::weld(center).stiffness(spring).angular_stiffness(spring)],
    };
    joints.into_iter().for_each(|joint| _ = world.join(first, second, joint).unwrap());
}

fn scene_of_machines(seed: u64) -> World {
    let mut random = Rng::with_seed(seed);
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]).sleeping(random.bool())).unwrap();
    world.set_bounds(Some(Bounds::new([-3.0, FLOOR], [3.0, 500.0]))).unwrap();
    let decades = 3.0 * random.f32();
    for index in 0..random.u32(2..9) {
        let center = 2.0 * Vec2::new((index % 2) as f32 - 0.5 + 0.1 * random.f32(), (index / 2) as f32);
        let masses = [(); 2].map(|()| libm::exp10f(decades * random.f32()));
        add_machine(&mut world, &mut random, center, masses);
    }
    world
}

/// Any two bodies' masses are within about 1,000 to 1.
fn passive_scene(seed: u64) -> World {
    let mut random = Rng::with_seed(seed);
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]).sleeping(random.bool())).unwrap();
    world.set_bounds(Some(Bounds::new([-5.0, FLOOR], [5.0, 500.0]))).unwrap();
    let decades = 3.0 * random.f32().sqrt();
    if seed.is_multiple_of(3) {
        let mass = libm::exp10f(decades * random.f32() * random.f32());
        bridge(&mut world, random.usize(4..14), 4.8, 0.02 + 0.6 * random.f32(), mass);
    }
    let columns = random.u32(1..5);
    for index in 0..random.u32(3..11) {
        let site = Vec2::new((index % columns) as f32 - 0.5 * (columns - 1) as f32, (index / columns) as f32);
        let center = site * 2.3 + Vec2::new(0.2 * random.f32() - 0.1, 1.3);
        let mass = libm::exp10f(decades * random.f32());
        add_thing(&mut world, &mut random, center, mass, index + 1);
    }
    world
}

/// How far the energy passes its start, and the most that it rises in a step. Both are shares of its range, from
/// the start to the lowest that it falls to.
fn gains(mut world: World) -> [f32; 2] {
    let start = world.totals().energy();
    let (mut last, mut lowest, mut highest, mut jump) = (start, start, start, 0.0_f32);
    for _ in 0..300 {
        world.step(DT).unwrap();
        let energy = world.totals().energy();
        (lowest, highest, jump) = (lowest.min(energy), highest.max(energy), jump.max(energy - last));
        last = energy;
    }
    assert_eq!(world.bodies_set_aside().count(), 0);
    [highest - start, jump].map(|gain| gain / (start - lowest))
}

#[test]
fn passive_scenes_gain_no_energy() {
    assert_no_gains(passive_scene);
}

#[test]
fn passive_machines_gain_no_energy() {
    assert_no_gains(scene_of_machines);
}

fn assert_no_gains(scene: fn(u64) -> World) {
    let all: Vec<_> =
        seeds("PASSIVE_SEEDS", 0..48).into_par_iter().map(|seed| (seed, gains(scene(seed)))).collect();
    let worst = [0, 1].map(|kind| all.iter().map(|it| it.1[kind]).fold(0.0, f32::max));
    println!("at worst, energy passes its start by {} and jumps by {}", worst[0], worst[1]);
    let faults: Vec<_> = all.into_iter().filter(|&(_, [past, jump])| !(past < 0.01 && jump < 0.1)).collect();
    assert!(faults.is_empty(), "{} seeds: {faults:?}", faults.len());
}
