//! Contact and hit events.

use std::collections::BTreeSet;

use shingle::Bounds;

use crate::*;

#[test]
fn a_landing_is_one_hit_and_one_contact_that_outlasts_sleep() {
    for height in (0..8).map(|offset| 5.5 + 0.02 * offset as f32) {
        let mut world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
        let floor = world.add(floor());
        let loud = world.add(ball().position([3.0, height]).mass(2.0).hit_events(1.0).contact_events(true));
        world.add(ball().position([-3.0, height]));
        let (mut hits, mut began) = (Vec::new(), Vec::new());
        for _ in 0..300 {
            world.step(DT).unwrap();
            hits.extend_from_slice(world.events().hits());
            began.extend_from_slice(world.events().contacts_began());
            assert!(world.events().contacts_ended().is_empty());
        }
        let [hit] = hits[..] else { panic!("{hits:?}") };
        assert_eq!((hit.bodies, hit.normal, &began[..]), ([loud, floor], Vec2::NEG_Y, &[[floor, loud]][..]));
        assert_near(hit.point.distance(Vec2::new(3.0, 0.0)), 0.0, 0.01);
        assert_within_percent(hit.speed, 10.0, 3.0);
        assert_within_percent(hit.impulse, 20.0, 4.0);
        assert!(world.get(loud).is_asleep());
        world.remove(loud).unwrap();
        world.step(DT).unwrap();
        assert_eq!(world.events().contacts_ended(), began);
    }
}

#[test]
fn an_obstacle_hears_hits_above_its_threshold() {
    let mut world = space();
    world.add(floor().hit_events(2.0));
    let [_, fast] = [(0.0, -1.0), (5.0, -3.0)]
        .map(|(x, speed)| world.add(ball().position([x, 1.0]).velocity([0.0, speed]).restitution(1.0)));
    let hits: Vec<_> =
        (0..60).flat_map(|_| world.step(DT).map(|()| world.events().hits().to_vec()).unwrap()).collect();
    assert_eq!(hits.iter().map(|hit| (hit.bodies[0], hit.speed)).collect::<Vec<_>>(), [(fast, 3.0)]);
    assert_within_percent(hits[0].impulse, 6.0 * world.get(fast).mass(), 0.01);
}

#[test]
fn each_begin_has_one_end_in_one_order_on_any_number_of_threads() {
    let churn = || {
        let settings =
            Settings::default().gravity([0.0, -10.0]).bounds(Bounds::new([0.0, 0.0], [150.0, 30.0]));
        let (mut world, mut random) = (World::new(settings).unwrap(), fastrand::Rng::with_seed(5));
        let (mut alive, mut open, mut log) = (Vec::new(), BTreeSet::new(), Vec::new());
        let mut step = |world: &mut World| {
            world.step(DT).unwrap();
            assert!(world.events().contacts_ended().iter().all(|pair| open.remove(pair)));
            assert!(world.events().contacts_began().iter().all(|pair| open.insert(*pair)));
            log.extend([world.events().contacts_began(), world.events().contacts_ended()].concat());
        };
        for _ in 0..100_000 {
            if random.u32(..200) == 0 {
                step(&mut world);
            } else if random.usize(..3000) >= alive.len() {
                let body =
                    if random.u8(..4) == 0 { unit_box() } else { ball() }.contact_events(random.bool());
                alive.push(world.add(
                    body.position([random.u32(10..1490) as f32 * 0.1, random.u32(10..290) as f32 * 0.1]),
                ));
            } else {
                world.remove(alive.swap_remove(random.usize(..alive.len()))).unwrap();
            }
        }
        world.remove_all(alive).unwrap();
        step(&mut world);
        assert!(open.is_empty() && log.len() > 10_000);
        log
    };
    let [one, three] = [1, 3].map(|threads| on_threads(threads, churn));
    assert!(one == three);
}
