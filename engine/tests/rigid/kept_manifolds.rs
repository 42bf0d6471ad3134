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
    assert_eq!(collided(&mut world), 0);
    let material = world.get(high).material().friction(0.0);
    world.body_mut(high).unwrap().set_material(material).unwrap();
    world.run(0.5);
    assert_within_percent(world.get(high).velocity().x, 1.0, 3.0);
    world.run(2.0);
    assert!(world.get(high).position().y < 0.8 && world.get(low).position().x.abs() < 0.05);
}

/// Two boxes that have come to rest on a floor: the floor, the lower and the upper.
fn kept_stack() -> (World, [BodyId; 3]) {
    let mut world = earth();
    let ground = world.add(floor());
    let [low, high] = [0.5, 1.5].map(|y| world.add(unit_box().position([0.0, y])));
    world.run(2.0);
    assert_eq!(collided(&mut world), 0);
    (world, [ground, low, high])
}

#[test]
fn a_kept_contact_with_the_ground_ends_when_the_ground_goes() {
    let edits: [fn(&mut World, BodyId); 3] = [
        |world, ground| world.remove(ground).unwrap(),
        |world, ground| world.body_mut(ground).unwrap().set_position([0.0, -50.0]).unwrap(),
        |world, ground| world.body_mut(ground).unwrap().set_enabled(false),
    ];
    for edit in edits {
        let (mut world, [ground, low, _]) = kept_stack();
        edit(&mut world, ground);
        world.run(0.5);
        assert_within_percent(-world.get(low).velocity().y, 5.0, 2.0);
    }
}

#[test]
fn a_kept_stack_meets_a_new_obstacle() {
    let (mut world, [_, low, _]) = kept_stack();
    world.add(Body::fixed(Shape::rect(1.0, 0.8)).position([0.8, 0.5]));
    world.run(2.0);
    assert_below(world.get(low).position().x, -0.18);
}

#[test]
fn a_kept_stack_carries_a_new_mass() {
    for mass in [0.01, 100.0] {
        let (mut world, [_, low, high]) = kept_stack();
        world.body_mut(high).unwrap().set_mass(mass).unwrap();
        world.body_mut(low).unwrap().set_mass(mass).unwrap();
        world.run(2.0);
        assert_near(world.get(high).position().y, 1.5, 0.01);
        assert_below(world.rms_speed(), 0.005);
    }
}

#[test]
fn a_speck_that_drifts_beside_kept_contacts_meets_its_wall() {
    let mut world = space();
    (0..300).for_each(|index| _ = world.add(unit_box().position([(index % 20) as f32, (index / 20) as f32])));
    world.add(Body::fixed(Shape::segment([-3.0, 0.0], [-3.0, 15.0])));
    let specks = (0..8).map(|index| {
        let start = [-2.97 + 0.003 * index as f32, 1.0 + index as f32];
        Body::dynamic(Shape::ball(0.01)).position(start).velocity([-0.03, 0.0])
    });
    let specks = world.spawn_all(specks).unwrap();
    for _ in 0..180 {
        world.step(DT).unwrap();
        assert!(specks.iter().all(|&speck| world.get(speck).position().x > -2.991));
    }
}

#[test]
fn thin_kept_stacks_roll_back_exactly() {
    let mut world = earth();
    world.add(floor());
    for level in 0..3 {
        world.add(Body::dynamic(Shape::rect(0.1, 0.006)).position([0.0, 0.003 + 0.006 * level as f32]));
    }
    world.run(3.0);
    let mut copy = World::restore(&world.snapshot()).unwrap();
    for _ in 0..30 {
        [&mut world, &mut copy].into_iter().for_each(|world| world.step(DT).unwrap());
        assert_eq!((copy.stats().slices, copy.state_hash()), (world.stats().slices, world.state_hash()));
    }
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
