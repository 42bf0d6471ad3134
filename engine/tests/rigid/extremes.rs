//! Scenes that must not cost more than their size. Counters stand in for time.

use crate::*;

#[test]
fn a_crowd_on_one_spot_costs_contacts_in_proportion() {
    let mut world = space();
    world.spawn_all(std::iter::repeat_n(ball(), 100_000)).unwrap();
    for _ in 0..3 {
        world.step(DT).unwrap();
        assert!(world.stats().contacts <= 1_000_000 && world.stats().crowded > 0);
    }
    assert_eq!(world.bodies_set_aside().count(), 0);
}

#[test]
fn runaways_do_not_burden_a_pile() {
    let work = |runaways: &[Vec2]| {
        let mut world = scene("pile", 10_000).build().unwrap();
        world.spawn_all(runaways.iter().map(|&at| ball().position(at))).unwrap();
        world.run(7.0);
        let steps = (0..60).map(|_| world.step(DT).map(|()| world.stats().clone()).unwrap());
        steps.fold([0; 3], |[contacts, sorts, loose], stats| {
            let count = |name| stats.counter(name).unwrap();
            [contacts + stats.contacts, sorts + count("sorts"), loose + count("loose")]
        })
    };
    let ([alone, ..], [contacts, sorts, loose]) =
        (work(&[]), work(&[Vec2::new(0.0, -50.0), Vec2::new(1e9, -1e9)]));
    assert_within_percent(contacts as f32, alone as f32, 2.0);
    assert!(sorts <= 3 && loose < 60 * 100, "{sorts} sorts, {loose} loose");
}

fn dust_and_boulder(count: usize) -> World {
    let mut world = earth();
    world.add(Body::fixed(Shape::rect(1e6, 1.0)).position([0.0, -0.5]));
    let site = |index: usize| {
        [(index / 20) as f32 * 0.102 + (index % 2) as f32 * 0.05, 0.05 + (index % 20) as f32 * 0.09]
    };
    world.spawn_all((0..count).map(|index| Body::dynamic(Shape::ball(0.05)).position(site(index)))).unwrap();
    world.add(Body::dynamic(Shape::ball(50.0)).position([5.0, 51.75]).velocity([1.0, 0.0]).mass(1.0));
    world
}

#[test]
fn a_boulder_does_not_coarsen_the_grid() {
    let mut world = dust_and_boulder(100_000);
    world.step(DT).unwrap();
    assert_below(world.stats().cell_size, 0.2);
    assert!(world.stats().counter("loose") == Some(1) && world.stats().contacts < 310_000);
}

#[test]
fn thousands_of_obstacles_give_contacts_only_where_touched() {
    let mut world = earth();
    let site = |index: usize| Vec2::new((index % 100) as f32, (index / 100) as f32) * 3.0;
    world
        .spawn_all((0..10_000).map(|index| Body::fixed(Shape::rect(1.0, 0.2)).position(site(index))))
        .unwrap();
    world.spawn_all((0..10_000).step_by(7).map(|index| ball().position(site(index) + Vec2::Y))).unwrap();
    world.run(1.0);
    assert_eq!((world.stats().contacts, world.contacts().count()), (1429, 1429));
}

#[test]
fn one_state_hash_on_any_number_of_threads() {
    let hash = || {
        let mut world = scene("mixer", 6000).build().unwrap();
        for step in 0..90 {
            let victims: Vec<BodyId> = world.columns().id.iter().copied().skip(step).step_by(997).collect();
            world.remove_all(victims).unwrap();
            world
                .spawn_all((0..6).map(|index| {
                    unit_box().position([9.0 * index as f32 - 30.0, 55.0 + 2.0 * (step % 20) as f32])
                }))
                .unwrap();
            world.run(2.0 * DT);
        }
        world.state_hash()
    };
    let hashes = [1, 2, 3, 8].map(|threads| on_threads(threads, hash));
    assert_eq!(hashes, [hashes[0]; 4]);
}

#[test]
fn a_world_long_enough_for_waves_gives_one_hash_however_it_is_cut() {
    let hash = || {
        let mut world = scene("mixer", 50_000).build().unwrap();
        world.run(0.5);
        world.state_hash()
    };
    // One wave, two, five, and too many threads for any.
    let hashes = [1, 2, 5, 8].map(|threads| on_threads(threads, hash));
    assert_eq!(hashes, [hashes[0]; 4]);
}
