//! What one part of a world needs does not disturb another, nor multiply its cost.

use fastrand::Rng;
use shingle::{Fluid, Joint};

use super::*;

/// A cup of 400 particles, 50 beside everything else.
fn add_water(world: &mut World) {
    let left = world.columns().x.iter().copied().fold(0.0, f32::max) + 50.0;
    let cup = Shape::chain([[0.0, 6.0], [0.0, 0.0], [2.0, 0.0], [2.0, 6.0]]);
    world.add(Body::fixed(cup).position([left, 0.0]));
    world.spawn_all(Fluid::WATER.block([left, 0.0], [20, 20], 0.1)).unwrap();
}

fn mean_speed(world: &World, ids: &[BodyId]) -> f32 {
    ids.iter().map(|&id| world.get(id).velocity().length()).sum::<f32>() / ids.len() as f32
}

#[test]
fn a_pile_stays_at_rest_whatever_the_length_of_the_step() {
    let (pile, mut random) = (settled_pile(1000), Rng::with_seed(1));
    let once = |dt: f32| [vec![dt], vec![DT; 60]].concat();
    let wandering = (0..600).map(|_| 1.0 / (30.0 + 210.0 * random.f32())).collect();
    for steps in [once(1e-4), once(1e-5), wandering, vec![1.0 / 240.0; 600], once(0.1)] {
        let mut world = pile.clone();
        for dt in steps {
            world.step(dt).unwrap();
            assert_below(mean_speed(&world, world.columns().id), 0.02);
        }
    }
}

#[test]
fn a_pile_stays_at_rest_when_water_appears_elsewhere() {
    // The smaller is too small to be split off.
    for bodies in [150, 1000] {
        let mut world = settled_pile(bodies);
        let pile = world.columns().id.to_vec();
        add_water(&mut world);
        for _ in 0..120 {
            world.step(DT).unwrap();
            assert_below(mean_speed(&world, &pile), 0.02);
        }
    }
}

#[test]
fn water_bullets_and_runaways_cost_a_pile_elsewhere_nothing() {
    let pile = settled_pile(5000);
    let in_a_box = |world: &mut World| {
        let walls = Shape::closed_chain([[0.0, 0.0], [5.0, 0.0], [5.0, 5.0], [0.0, 5.0]]);
        world.add(Body::fixed(walls).position([200.0, 0.0]).restitution(1.0));
        let bullet = Body::dynamic(Shape::ball(0.05)).position([202.0, 2.0]).velocity([400.0, 300.0]);
        world.add(bullet.restitution(1.0).friction(0.0));
    };
    let runaway = |world: &mut World| _ = world.add(ball().position([0.0, -100.0]).velocity([0.0, -1e4]));
    for disturb in [add_water, in_a_box, runaway] {
        let mut world = pile.clone();
        disturb(&mut world);
        world.run(0.5);
        for _ in 0..100 {
            world.step(DT).unwrap();
            let others = (world.columns().len() - 5000) * world.stats().substeps as usize;
            assert!(counter(&world, "work") <= 4 * 5000 + others, "{:?}", world.stats());
            assert!(counter(&world, "sorts") <= world.stats().slices as usize + 1);
        }
    }
}

#[test]
fn still_water_keeps_a_zone_of_its_own() {
    let mut world = settled_pile(5000);
    add_water(&mut world);
    world.run(0.1);
    for _ in 0..300 {
        world.step(DT).unwrap();
        assert_eq!(counter(&world, "zones"), 2);
    }
}

#[test]
fn zones_merge_before_they_meet_and_when_the_need_has_passed() {
    let mut world = settled_pile(1000);
    let pile = world.columns().id.to_vec();
    add_water(&mut world);
    world.run(0.2);
    assert_eq!(counter(&world, "zones"), 2);

    let water: Vec<BodyId> = world.particles().map(|it| it.id).collect();
    let drop = water[water.len() / 2];
    world.body_mut(drop).unwrap().set_position([0.0, 90.0]).unwrap();
    world.body_mut(drop).unwrap().set_velocity([0.0, -200.0]).unwrap();
    world.run(0.5);
    assert!(world.get(drop).position().y > 15.0, "it has gone through the pile");

    world.remove_all(water).unwrap();
    world.run(5.0);
    assert!(counter(&world, "zones") == 1 && world.stats().substeps <= 4, "{:?}", world.stats());
    assert_below(mean_speed(&world, &pile), 0.02);
}

#[test]
fn a_joint_between_two_zones_holds() {
    let mut world = settled_pile(1000);
    let anchor = world.columns().id[500];
    add_water(&mut world);
    let kite = world.add(ball().position([0.0, 300.0]).velocity([0.0, 100.0]).mass(0.01));
    world.run(0.2);
    let length = world.get(kite).position().distance(world.get(anchor).position());
    world.join(anchor, kite, Joint::distance()).unwrap();
    world.run(0.5);
    assert_near(world.get(kite).position().distance(world.get(anchor).position()), length, 0.5);
}

#[test]
fn a_pile_sleeps_and_wakes_beside_water() {
    let mut world = settled_pile(1000);
    add_water(&mut world);
    world.set_sleeping(true);
    let stone = world.add(ball().position([0.0, 99.0]).gravity_scale(0.0));
    world.run(4.0);
    assert_eq!(world.stats().awake, 400);
    world.body_mut(stone).unwrap().set_velocity([0.0, -300.0]).unwrap();
    world.run(0.5);
    assert!(world.stats().awake == 1401 && world.get(stone).position().y > 15.0);
}

#[test]
fn zones_give_the_same_bits_on_any_threads() {
    let hash = |threads| {
        on_threads(threads, || {
            let mut world = scene("sand", 3000).build().unwrap();
            add_water(&mut world);
            world.run(1.2);
            assert!(counter(&world, "zones") > 1);
            world.state_hash()
        })
    };
    assert_eq!(hash(1), hash(3));
}
