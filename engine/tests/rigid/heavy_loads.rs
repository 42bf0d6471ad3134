//! Heavy bodies on light ones, loads on bridges, slender towers and gears: nothing is thrown, and nothing gives way.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use shingle::{Fill, Fluid, Joint, Region};

use super::props::*;
use super::*;

fn sleepy_earth() -> World {
    World::new(Settings::default().gravity([0.0, -10.0])).unwrap()
}

#[test]
fn an_anvil_lands_dead_on_a_light_cube_and_rests_on_it() {
    let mut misses = Misses::default();
    for (mass, dt) in [100.0, 1_000.0, 10_000.0].into_iter().flat_map(|it| [(it, DT), (it, 1.0 / 960.0)]) {
        for fall in [0.0, 1.0, 4.0] {
            let mut world = sleepy_earth();
            world.add(floor());
            world.add(unit_box().position([0.0, 0.5]).mass(1.0));
            let anvil = world.add(unit_box().position([0.0, 1.5 + fall]).mass(mass));
            let case = format!("{mass} kg from {fall} m in steps of {dt}");
            misses.below(format!("{case} rises"), rise(&mut world, anvil, 3.0, dt), 0.05);
            misses.below(format!("{case} is off"), world.get(anvil).position().distance(Vec2::Y * 1.5), 0.02);
        }
    }
    misses.assert_none();
}

#[test]
fn a_heavy_crate_stays_down_on_a_stack() {
    let mut misses = Misses::default();
    for (count, mass) in [1, 3, 10].into_iter().flat_map(|count| [10.0, 30.0, 1_000.0].map(|it| (count, it)))
    {
        for fall in [0.5, 3.0, 8.0] {
            let mut world = sleepy_earth();
            world.add(floor());
            stack(&mut world, Vec2::ZERO, 0.5, &vec![1.0; count]);
            let top = stack(&mut world, Vec2::Y * (0.5 * count as f32 + fall), 0.5, &[mass])[0];
            let case = format!("{mass} kg from {fall} m on {count}");
            misses.below(format!("{case} rises"), rise(&mut world, top, 2.5, DT), 0.1);
            misses.below(
                format!("{case} sinks"),
                0.5 * count as f32 + 0.25 - world.get(top).position().y,
                0.05,
            );
        }
    }
    misses.assert_none();
}

#[test]
fn a_heavy_block_sinks_into_sand_and_sleeps() {
    let mut bed = sleepy_earth();
    open_bin(&mut bed, -3.0, 6.0, 8.0);
    let grain = Body::dynamic(Shape::ball(0.03)).density(1600.0).friction(0.6).rolling_resistance(0.25);
    let sand = Fill::new(Region::rect([-3.0, 0.0], [3.0, 4.0]), grain).radii(0.027, 0.033).jitter(1.0);
    bed.fill(sand.limit(3000)).unwrap();
    bed.run(3.0);
    let level = bed.columns().y.iter().copied().fold(0.0, f32::max) + 0.04;
    let mut misses = Misses::default();
    for (mass, fall) in [(7_800.0, 0.0), (7_800.0, 2.0), (48_000.0, 0.0), (48_000.0, 1.0)] {
        let mut world = bed.clone();
        let block = world.add(unit_box().position([0.0, level + 0.5 + fall]).mass(mass).friction(0.6));
        let case = format!("{mass} kg from {fall} m");
        misses.below(format!("{case} rises"), rise(&mut world, block, 12.0, DT), 0.2);
        misses.below(format!("{case} stands on top"), world.get(block).position().y - level, 0.5);
        misses.below(format!("{case} leaves awake"), world.stats().awake as f32, 1.0);
    }
    misses.assert_none();
}

#[test]
fn nothing_leaves_a_bridge_faster_than_it_fell() {
    let mut misses = Misses::default();
    for shape in [Shape::ball(0.2), Shape::rect(0.4, 0.4)] {
        for (planks, side) in [(10, 4), (10, 8), (10, 12), (4, 8), (20, 10)] {
            let mut world = sleepy_earth();
            world.set_bounds(Some(Bounds::new([-6.0, -5.0], [6.0, 500.0]))).unwrap();
            bridge(&mut world, planks, 5.8, 0.15, 1.0);
            let load = |index: usize| {
                let (column, row) = ((index % side) as f32 - 0.5 * side as f32, index / side);
                let place = [0.43 * column + 0.02 * (row % 2) as f32, 0.8 + 0.43 * row as f32];
                Body::dynamic(shape.clone()).mass(1.0).position(place)
            };
            let loads = world.spawn_all((0..side * side).map(load)).unwrap();
            let (mut up, mut down) = (0.0_f32, 0.0_f32);
            for _ in 0..300 {
                world.step(DT).unwrap();
                for speed in loads.iter().map(|&id| world.get(id).velocity().y) {
                    (up, down) = (up.max(speed), down.max(-speed));
                }
            }
            misses.below(format!("{} on {planks} planks, falling at {down}", side * side), up / down, 1.0);
        }
    }
    misses.assert_none();
}

#[test]
fn a_heavy_car_stays_down_on_a_bridge_that_is_strewn_with_light_balls() {
    let mut misses = Misses::default();
    for (mass, balls) in [(30.0, 12), (30.0, 60), (300.0, 12), (300.0, 60), (1_000.0, 150)] {
        let mut world = sleepy_earth();
        for side in [-1.0, 1.0] {
            world.add(Body::fixed(Shape::rect(40.0, 1.0)).position([side * 25.9, -0.4]).friction(0.9));
        }
        bridge(&mut world, 10, 5.8, 0.05, 2.0);
        let ball = Body::dynamic(Shape::ball(0.06)).mass(0.03).rolling_resistance(0.3);
        let site = |index: usize| [0.25 * (index % 30) as f32 - 3.7, 0.2 + 0.13 * (index / 30) as f32];
        world.spawn_all((0..balls).map(|index| ball.clone().position(site(index)))).unwrap();
        let chassis = car(&mut world, Vec2::new(-8.0, 0.65), mass, |it| it.motor(-12.0, 1.5 * mass));
        let mut highest = 0.0_f32;
        for _ in 0..420 {
            world.step(DT).unwrap();
            highest = highest.max(world.get(chassis).position().y);
        }
        let case = format!("{mass} kg over {balls} balls");
        misses.below(format!("{case} rises"), highest - 0.85, 0.5);
        misses.below(format!("{case} is short of the far bank"), 5.8 - world.get(chassis).position().x, 0.0);
    }
    misses.assert_none();
}

#[test]
fn a_heavy_lid_settles_on_water() {
    let mut misses = Misses::default();
    for ratio in [5.0, 50.0] {
        let mut world = bin([1.6, 6.0], 10.0);
        world.spawn_all(Fluid::WATER.block([0.0, 0.0], [40, 15], 0.04)).unwrap();
        world.run(1.0);
        let (level, water) = (2.0 * world.mean_height(), world.totals().mass);
        let lid = Body::dynamic(Shape::rect(1.598, 0.2)).position([0.8, level + 0.12]).friction(0.0);
        let lid = world.add(lid.mass(ratio * water).lock_rotation(true));
        // The water gives way for a few steps before it has stiffened, and then lifts the lid back.
        misses.below(format!("{ratio} times the water rises"), rise(&mut world, lid, 3.0, DT), 0.15);
        misses.below(
            format!("{ratio} times is off"),
            (world.get(lid).position().y - 0.1 - level).abs(),
            0.04,
        );
    }
    misses.assert_none();
}

#[test]
fn slender_towers_stand() {
    let mut misses = Misses::default();
    for ((count, side), seed) in [(15, 0.1), (25, 0.2), (50, 0.5), (20, 0.05)].into_iter().zip(0..) {
        for sleeping in [true, false] {
            let (mut world, mut random) = (earth(), Rng::with_seed(seed));
            world.set_sleeping(sleeping);
            world.add(floor());
            let cube = |index: usize| {
                let place = Vec2::new(0.04 * random.f32() - 0.02, index as f32 + 0.5);
                Body::dynamic(Shape::rect(side, side)).position(place * side)
            };
            let top = world.spawn_all((0..count).map(cube)).unwrap()[count - 1];
            let start = world.get(top).position();
            world.run(20.0);
            let moved = world.get(top).position().distance(start) / side;
            misses.below(format!("the top of {count} of {side}, sleeping {sleeping}, moves"), moved, 0.3);
        }
    }
    misses.assert_none();
}

/// An involute gear of module 0.1 and a pressure angle of 20°, with 26 corners a tooth and slight backlash.
fn gear(teeth: usize) -> Shape {
    let pitch = 0.05 * teeth as f32;
    let (base, root, tip) = (pitch * libm::cosf(PI / 9.0), pitch - 0.125, pitch + 0.1);
    let involute = |radius: f32| {
        let pressure = libm::acosf((base / radius).min(1.0));
        libm::tanf(pressure) - pressure
    };
    let flank = (0..13).map(|index| {
        let start = base.max(root + 0.02);
        let radius = if index == 0 { root } else { start + (tip - start) * (index - 1) as f32 / 11.0 };
        (radius, 0.47 * PI / teeth as f32 + involute(pitch) - involute(radius))
    });
    let tooth = flank.clone().map(|(radius, half)| (radius, -half)).chain(flank.rev());
    let corners = |index: usize| {
        tooth.clone().map(move |(radius, turn)| direction(TAU * index as f32 / teeth as f32 + turn) * radius)
    };
    Shape::polygon((0..teeth).flat_map(corners))
}

#[test]
fn finely_toothed_gears_mesh_under_load() {
    let mut misses = Misses::default();
    for (speed, density) in [(20.0, 1.0), (2.0, 1.0), (20.0, 3.0)] {
        let mut world = space();
        let driver = world.add(Body::dynamic(gear(16)).density(density));
        let driven =
            world.add(Body::dynamic(gear(32)).density(density).position([2.4, 0.0]).angle(PI / 32.0));
        world.pin(driver, Joint::revolute([0.0, 0.0]).motor(speed, 500.0)).unwrap();
        world.pin(driven, Joint::revolute([2.4, 0.0]).motor(0.0, 200.0)).unwrap();
        let mut turns = [0.0; 2];
        for _ in 0..180 {
            let before = [driver, driven].map(|id| world.get(id).angle());
            world.step(DT).unwrap();
            for ((turn, before), id) in turns.iter_mut().zip(before).zip([driver, driven]) {
                *turn += (world.get(id).angle() - before + PI).rem_euclid(TAU) - PI;
            }
        }
        let case = format!("at {speed} rad/s and a density of {density}");
        misses.below(format!("{case}, the driver lags"), 1.0 - turns[0] / (3.0 * speed), 0.1);
        misses.below(format!("{case}, they slip"), (turns[0] + 2.0 * turns[1]).abs(), 0.05);
    }
    misses.assert_none();
}
