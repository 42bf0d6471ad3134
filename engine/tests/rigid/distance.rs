//! What a body does depends only on what it can reach.

use fastrand::Rng;
use shingle::{Fluid, Joint};

use super::props::*;
use super::*;

const FAR: f32 = 1000.0;

fn crush_a_pebble(world: &mut World, at: Vec2) {
    world.add(Body::dynamic(Shape::ball(0.1)).position(at + Vec2::Y * 0.1).mass(0.03));
    world.add(unit_box().position(at + Vec2::Y * 0.7).mass(30.0).lock_rotation(true));
}

fn add_gas(world: &mut World, balls: usize, speed: f32, restitution: f32) {
    let side = 0.7 * (balls.isqrt() + 2) as f32;
    let corners = [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]];
    world.add(Body::fixed(Shape::closed_chain(corners)).position([FAR, 100.0]));
    let mut random = Rng::with_seed(1);
    let ball = |index: usize| {
        let site = Vec2::new((index % balls.isqrt()) as f32, (index / balls.isqrt()) as f32) * 0.7 + 0.7;
        let ball = Body::dynamic(Shape::ball(0.2)).position(Vec2::new(FAR, 100.0) + site).gravity_scale(0.0);
        ball.velocity(direction(6.3 * random.f32()) * speed).restitution(restitution).friction(0.0)
    };
    world.spawn_all((0..balls).map(ball)).unwrap();
}

fn add_tangle(world: &mut World) {
    ragdoll(world, Vec2::new(FAR + 2.0, 1.1), 0.0, 1.0, 1);
    ragdoll(world, Vec2::new(FAR + 2.05, 1.1), 1.0, 1.0, 2);
}

fn heights(world: &World, ids: &[BodyId]) -> Vec<f32> {
    ids.iter().map(|&id| world.get(id).position().y).collect()
}

fn widest_difference(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one - other).abs()).fold(0.0, f32::max)
}

/// The highest speed of some bodies within some seconds.
fn most_speed(world: &mut World, ids: &[BodyId], seconds: f32) -> f32 {
    (0..(seconds / DT) as usize).fold(0.0, |most, _| {
        world.step(DT).unwrap();
        fastest(world, ids).max(most)
    })
}

#[test]
fn a_crushed_pebble_does_not_stir_far_grains() {
    let mut calm = earth();
    let grains = grain_pile(&mut calm, [500, 40]);
    open_bin(&mut calm, FAR, 5.0, 1.0);
    calm.run(12.0);
    let far: Vec<_> = grains.iter().copied().filter(|&id| calm.get(id).position().x < 20.0).collect();
    let level = heights(&calm, &grains).into_iter().fold(0.0, f32::max) + 0.1;
    let mut misses = Misses::default();
    for at in [Vec2::new(FAR + 2.0, 0.0), Vec2::new(100.0, level)] {
        let mut world = calm.clone();
        crush_a_pebble(&mut world, at);
        misses.below(format!("with the pebble at {at}"), most_speed(&mut world, &far, 3.0), 0.03);
    }
    misses.assert_none();
}

#[test]
fn a_deep_pile_wakes_as_it_slept_beside_a_gas() {
    let mut world = earth();
    world.set_sleeping(true);
    let grains = grain_pile(&mut world, [20, 150]);
    world.run(30.0);
    assert_eq!(world.stats().awake, 0);
    let [alone, beside] = [0, 3600].map(|balls| {
        let mut world = world.clone();
        add_gas(&mut world, balls, 0.5, 1.0);
        world.run(2.0);
        world.wake_all();
        // A single grain may roll off its perch in either, so the pile is judged as a whole.
        let mut whole = Vec::new();
        for _ in 0..180 {
            world.step(DT).unwrap();
            whole.push(heights(&world, &grains).iter().sum::<f32>() / grains.len() as f32);
        }
        whole
    });
    assert_below(widest_difference(&alone, &beside), 0.01);
    assert_below(widest_difference(&beside, &beside[1..]) / DT, 0.03);
}

/// Builds a scene that comes to rest, and returns its bodies.
type Calm = fn(&mut World) -> Vec<BodyId>;

const CALM_SCENES: [(&str, Calm); 6] = [
    ("a pile", |world| grain_pile(world, [20, 40])),
    ("a stack", |world| {
        world.add(floor());
        stack(world, Vec2::ZERO, 0.5, &[1.0; 5])
    }),
    ("a loaded stack", |world| {
        world.add(floor());
        stack(world, Vec2::ZERO, 0.5, &[1.0, 1.0, 1.0, 1.0, 1.0, 1000.0])
    }),
    ("a loaded bridge", |world| {
        let planks = bridge(world, 9, 5.0, 0.3, 1.0);
        planks.iter().for_each(|&id| world.body_mut(id).unwrap().set_linear_damping(2.0).unwrap());
        [planks, stack(world, Vec2::Y * -0.19, 0.5, &[50.0])].concat()
    }),
    ("a loaded net", |world| {
        let knot = |index: usize| {
            let knot = Body::dynamic(Shape::ball(0.05)).mass(if index >= 380 { 30.0 } else { 1.0 });
            knot.linear_damping(2.0).position([0.2 * (index % 20) as f32, -0.2 * (index / 20) as f32])
        };
        let knots = world.spawn_all((0..400).map(knot)).unwrap();
        for (index, &id) in knots.iter().enumerate() {
            let others = [(index % 20 > 0).then(|| index - 1), index.checked_sub(20)];
            others
                .into_iter()
                .flatten()
                .for_each(|it| _ = world.join(id, knots[it], Joint::distance()).unwrap());
            if index < 20 {
                world.pin(id, Joint::revolute(world.get(id).position())).unwrap();
            }
        }
        knots
    }),
    ("a raft on a pool", |world| {
        open_bin(world, 0.0, 1.2, 2.0);
        world.spawn_all(Fluid::WATER.block([0.0, 0.0], [24, 12], 0.05)).unwrap();
        let raft = Body::dynamic(Shape::rect(0.8, 0.2)).density(0.5 * Fluid::WATER.density);
        vec![world.add(raft.position([0.6, 0.71]).linear_damping(2.0).angular_damping(2.0))]
    }),
];

type Violence = fn(&mut World);

const VIOLENT_SCENES: [(&str, Violence); 5] = [
    ("a crushed pebble", |world| crush_a_pebble(world, Vec2::new(FAR + 2.0, 0.0))),
    ("a hot gas", |world| add_gas(world, 100, 100.0, 1.0)),
    ("a tangle", add_tangle),
    ("a jam", |world| {
        let site = |index: usize| [FAR + 0.25 + 0.5 * (index % 10) as f32, 0.25 + 0.5 * (index / 10) as f32];
        world.spawn_all((0..40).map(|index| Body::dynamic(Shape::ball(0.25)).position(site(index)))).unwrap();
        let piston = Body::kinematic(Shape::rect(5.0, 1.0)).position([FAR + 2.5, 2.5]);
        world.add(piston.velocity([0.0, -0.15]));
    }),
    ("a splash", |world| {
        let water = Fluid::WATER.block([FAR + 2.0, 1.0], [10, 10], 0.05);
        world.spawn_all(water.map(|it| it.velocity([0.0, -15.0]))).unwrap();
    }),
];

#[test]
fn a_violent_scene_far_away_changes_neither_rest_nor_sag() {
    let mut misses = Misses::default();
    for (calm_name, build) in CALM_SCENES {
        let mut calm = earth();
        let ids = build(&mut calm);
        open_bin(&mut calm, FAR, 5.0, 3.0);
        calm.run(12.0);
        let mut alone = calm.clone();
        let own_speed = most_speed(&mut alone, &ids, 2.5);
        for (name, add) in VIOLENT_SCENES {
            let mut world = calm.clone();
            add(&mut world);
            let speed = most_speed(&mut world, &ids, 2.5);
            let moved = widest_difference(&heights(&alone, &ids), &heights(&world, &ids));
            misses.below(format!("{name} speeds {calm_name} up"), speed - own_speed, 0.05);
            // A bridge still sways a little. All fluid shares one stiffness, and a pool rises by up to its compression.
            let limit = match calm_name {
                name if name.contains("pool") => 0.007,
                name if name.contains("bridge") => 0.006,
                _ => 0.002,
            };
            misses.below(format!("{name} moves {calm_name}"), moved, limit);
        }
    }
    misses.assert_none();
}

#[test]
fn a_load_that_arrives_beside_a_far_tangle_is_carried_as_without_it() {
    let mut misses = Misses::default();
    for (name, build) in &CALM_SCENES[..5] {
        let [alone, beside] = [false, true].map(|is_tangled| {
            let mut world = earth();
            open_bin(&mut world, FAR, 5.0, 3.0);
            if is_tangled {
                add_tangle(&mut world);
            }
            let ids = build(&mut world);
            world.run(8.0);
            heights(&world, &ids).iter().sum::<f32>() / ids.len() as f32
        });
        misses.below(format!("the mean height of {name} differs"), (alone - beside).abs(), 0.05);
    }
    misses.assert_none();
}

#[test]
fn a_stack_lands_dead_at_any_step_on_any_budget_and_beside_a_stream_of_hits() {
    let mut misses = Misses::default();
    let budgets = [Settings::default(), Settings::default().fixed_budget(8)];
    for (settings, dt) in budgets.into_iter().flat_map(|it| [30.0, 60.0, 960.0].map(|rate| (it, 1.0 / rate)))
    {
        for balls in [0, 400] {
            let mut world = World::new(settings.gravity([0.0, -10.0]).sleeping(false)).unwrap();
            world.add(floor());
            add_gas(&mut world, balls, 5.0, 0.95);
            world.run(1.0);
            let top = stack(&mut world, Vec2::Y, 0.5, &[1.0; 6])[5];
            let case = format!("in steps of {dt} and {} substeps, beside {balls}", world.max_substeps());
            misses.below(case, rise(&mut world, top, 1.5, dt), 0.01);
        }
    }
    misses.assert_none();
}
