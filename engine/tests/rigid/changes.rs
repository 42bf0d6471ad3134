//! A change renews only what is near it, and gives what renewing everything would.

use std::collections::BTreeSet;

use fastrand::Rng;
use shingle::{Joint, SoftBody};

use crate::*;

/// The pairs of balls that overlap, by testing all of them.
fn overlapping(world: &World) -> BTreeSet<[BodyId; 2]> {
    let balls: Vec<_> = world.moving().map(|body| (body.id(), body.position(), body.radius())).collect();
    let pairs = balls.iter().flat_map(|a| balls.iter().map(move |b| (a, b)));
    let deep = pairs.filter(|(a, b)| a.0 < b.0 && a.1.distance(b.1) < a.2 + b.2 - 0.3 * a.2.min(b.2));
    deep.map(|(a, b)| [a.0, b.0]).collect()
}

#[test]
fn spawns_removals_and_teleports_in_a_pile_seldom_sort_it() {
    let (mut world, mut random, mut sorts) = (settled_pile(6000), Rng::with_seed(1), 0);
    let top = world.columns().y.iter().copied().fold(0.0, f32::max);
    for step in 0..40 {
        let place = |side: f32| [side * (2.0 + 1.5 * step as f32), top + 0.6];
        world.add(ball().position(place(1.0)));
        let highest: Vec<_> =
            world.moving().filter(|it| it.position().y > top - 1.5).map(|it| it.id()).collect();
        let chosen = random.choose_multiple(highest, 2);
        world.remove(chosen[0]).unwrap();
        world.body_mut(chosen[1]).unwrap().set_position(place(-1.0)).unwrap();
        world.step(DT).unwrap();
        sorts += counter(&world, "sorts");
    }
    assert!(sorts <= 8, "{sorts} sorts");
    world.run(1.0);
    assert_eq!(overlapping(&world), BTreeSet::new());
}

#[test]
fn balls_of_sizes_a_thousand_to_one_are_in_grids_and_all_collide() {
    let (mut world, mut random) = (bin([60.0, 60.0], 0.0), Rng::with_seed(2));
    for site in (0..400).map(|index| Vec2::new((index / 20) as f32, (index % 20) as f32) * 3.0) {
        let sizes = [(1.0, [1.5, 1.5]), (0.1, [2.8, 2.8]), (0.01, [1.5, 2.53]), (0.001, [2.51, 1.5])];
        for (radius, offset) in sizes {
            let velocity = 0.02 * direction(random.f32() * std::f32::consts::TAU);
            let body = Body::dynamic(Shape::ball(radius)).position(site + Vec2::from(offset));
            world.add(body.velocity(velocity).restitution(1.0).contact_events(true));
        }
    }
    let mut touches = 0;
    for _ in 0..12 {
        for _ in 0..10 {
            world.step(DT).unwrap();
            touches += world.events().contacts_began().len();
        }
        assert_eq!(overlapping(&world), BTreeSet::new());
        assert!(counter(&world, "loose") < 160 && world.stats().crowded == 0);
    }
    assert!(touches > 100, "{touches} touches");
}

#[test]
fn obstacles_that_come_move_and_go_among_many_are_met_where_they_are() {
    let (mut world, mut random) = (earth(), Rng::with_seed(3));
    let ledge =
        |index: usize, height: f32| Body::fixed(Shape::rect(1.5, 0.2)).position([2.0 * index as f32, height]);
    let mut ledges = world.spawn_all((0..300).map(|index| ledge(index, 0.0))).unwrap();
    for _ in 0..200 {
        let (index, height) = (random.usize(..300), random.f32() * 5.0);
        if random.bool() {
            world.remove(ledges[index]).unwrap();
            ledges[index] = world.add(ledge(index, height));
        } else {
            world.body_mut(ledges[index]).unwrap().set_position([2.0 * index as f32, height]).unwrap();
        }
        world.step(DT).unwrap();
    }
    let balls = world.spawn_all((0..300).map(|index| ball().position([2.0 * index as f32, 6.0]))).unwrap();
    world.run(2.0);
    for (ball, ledge) in balls.into_iter().zip(ledges) {
        assert_near(world.get(ball).position().y - world.get(ledge).position().y, 0.6, 0.02);
    }
}

#[test]
fn an_edited_motor_acts_at_once_and_sorts_nothing() {
    let mut world = settled_pile(3000);
    let wheel = world.add(ball().position([0.0, 80.0]));
    let motor = world.pin(wheel, Joint::revolute([0.0, 80.0])).unwrap();
    let ropes: Vec<_> = (0..20).map(|x| SoftBody::rope([x as f32, 90.0], [x as f32, 94.0], 10)).collect();
    let ropes: Vec<_> = ropes.into_iter().map(|rope| world.spawn_soft_body(rope).unwrap()).collect();
    world.step(DT).unwrap();
    ropes.into_iter().for_each(|rope| world.remove_soft_body(rope).unwrap());
    world.run(0.1);
    let mut sorts = 0;
    for speed in (1..=20).map(|step| step as f32) {
        world.edit_joint(motor, |joint| *joint = joint.motor(speed, 1e4)).unwrap();
        world.step(DT).unwrap();
        assert_within_percent(world.get(wheel).angular_velocity().abs(), speed, 0.1);
        sorts += counter(&world, "sorts");
    }
    assert!(sorts <= 1 && world.joint_count() == 1, "{sorts} sorts");
}
