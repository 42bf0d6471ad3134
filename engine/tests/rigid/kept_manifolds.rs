//! Shapes that barely move against each other keep their manifolds.

use super::*;

fn settled_pyramids() -> World {
    let mut world = scene("pyramids", 2200).build().unwrap();
    world.run(3.0);
    world
}

/// The pairs of parts that a step collides, on average over a second.
fn collided(world: &mut World) -> usize {
    let step = |_| {
        world.step(DT).unwrap();
        counter(world, "collided")
    };
    (0..60).map(step).sum::<usize>() / 60
}

#[test]
fn stacks_at_rest_collide_few_pairs_and_stay_at_rest() {
    let mut world = settled_pyramids();
    let height = world.mean_height();
    assert!(collided(&mut world) < world.stats().contacts / 5);
    assert_near(world.mean_height(), height, 1e-3);
    assert_below(world.rms_speed(), 0.005);
}

#[test]
fn a_kept_contact_follows_an_edit_of_its_body() {
    let mut world = earth();
    world.add(floor().friction(1.0));
    let [low, high] = [0.5, 1.5].map(|y| world.add(unit_box().position([0.0, y]).friction(1.0)));
    world.set_gravity([2.0, -10.0]).unwrap();
    world.run(2.0);
    assert_eq!(collided(&mut world), 1, "only the floor is collided");
    let material = world.get(high).material().friction(0.0);
    world.body_mut(high).unwrap().set_material(material).unwrap();
    world.run(0.5);
    assert_within_percent(world.get(high).velocity().x, 1.0, 3.0);
    world.run(2.0);
    assert!(world.get(high).position().y < 0.8 && world.get(low).position().x.abs() < 0.05);
}

#[test]
fn kept_manifolds_roll_back_exactly() {
    let mut world = settled_pyramids();
    for round in 0..6 {
        let mut copy = World::restore(&World::restore(&world.snapshot()).unwrap().snapshot()).unwrap();
        for world in [&mut world, &mut copy] {
            world.run(0.1);
            world.add(ball().position([round as f32, 11.5]).velocity([0.0, -10.0]));
            world.run(0.2);
        }
        assert_eq!(copy.state_hash(), world.state_hash(), "in round {round}");
    }
}
