//! Sensors that sweep, and events that name bodies that are gone.

use super::*;

/// How many entries and exits there are in so many seconds.
fn traffic(world: &mut World, seconds: f32) -> [usize; 2] {
    (0..(seconds / DT).round() as usize).fold([0; 2], |[entered, left], _| {
        world.run(DT);
        [entered + world.events().sensor_entered().len(), left + world.events().sensor_left().len()]
    })
}

fn gate() -> Body {
    Body::fixed(Shape::rect(0.2, 4.0))
}

#[test]
fn a_fast_body_enters_and_leaves_a_thin_gate_once() {
    let point = Body::dynamic(Shape::point());
    let shots = [ball(0.05), Body::kinematic(Shape::ball(0.05)), Body::dynamic(Shape::rect(0.1, 0.1)), point];
    for (shot, start) in shots.iter().flat_map(|shot| (0..100).map(move |start| (shot, start))) {
        for shot_is_sensor in [false, true] {
            let mut world = space();
            world.add(gate().sensor(!shot_is_sensor));
            world.add(
                shot.clone()
                    .sensor(shot_is_sensor)
                    .position([-3.0 - 0.01 * start as f32, 0.0])
                    .velocity([60.0, 0.0]),
            );
            assert_eq!(traffic(&mut world, 0.15), [1, 1], "from {start}: {shot:?}");
        }
    }
}

#[test]
fn a_near_miss_is_no_crossing() {
    for (y, crossings) in [(2.04, 1), (2.06, 0)] {
        let mut world = space();
        world.add(gate().sensor(true));
        world.add(ball(0.05).position([-2.5, y]).velocity([300.0, 0.0]));
        world.add(ball(0.05).position([-2.5, 0.0]).velocity([300.0, 0.0]).filter(Filter::new(1, 2)));
        assert_eq!(traffic(&mut world, 0.1), [crossings; 2]);
    }
}

#[test]
fn a_bounce_behind_the_gate_counts() {
    let mut world = space();
    world.add(gate().sensor(true));
    world.add(block([0.5, -2.0], [1.0, 2.0]));
    let id = world.add(ball(0.05).restitution(1.0).position([-2.0, 0.0]).velocity([300.0, 0.0]));
    assert_eq!(traffic(&mut world, DT), [1, 0]);
    assert!(world.get(id).position().x < -2.0);
    assert_resumes(&mut world, DT, |_| ());
    assert_eq!(world.events().sensor_left().len(), 1);
}

#[test]
fn two_fast_bodies_cross_only_if_they_are_there_at_once() {
    for (start, crossings) in [(-2.0, 1), (-3.0, 0), (-4.9, 0)] {
        let mut world = space();
        world.add(ball(0.1).sensor(true).position([-2.0, 0.0]).velocity([300.0, 0.0]));
        world.add(ball(0.1).position([0.0, start]).velocity([0.0, 300.0]));
        assert_eq!(traffic(&mut world, 0.1), [crossings; 2]);
    }
}

#[test]
fn a_swung_blade_meets_all_in_its_arc() {
    let mut world = space();
    let shape = Shape::compound([Shape::ball(0.3), Shape::segment([0.5, 0.0], [3.0, 0.0]).sensor(true)]);
    let sword = world.add(Body::kinematic(shape));
    let targets = [(30.0, 2.9), (100.0, 1.0), (100.0, 3.2), (170.0, 2.0), (-30.0, 2.0)];
    let ids = world
        .spawn_all(targets.map(|(degrees, range)| ball(0.02).position(direction(degrees) * range)))
        .unwrap();
    world.edit(sword).move_to([0.0, 0.0], 150_f32.to_radians()).unwrap();
    world.run(DT);
    let struck: Vec<_> = world.events().sensor_entered().iter().map(|it| (it.piece, it.body)).collect();
    assert_eq!(struck, [(Some(1), ids[0]), (Some(1), ids[1])]);
}

#[test]
fn a_gate_counts_every_grain_of_fast_sand_in_pixels_on_any_threads() {
    let count = |threads: usize| {
        let mut world = World::new(Settings::default().gravity([0.0, 980.0])).unwrap();
        world.add(Body::fixed(Shape::segment([-900.0, 600.0], [900.0, 600.0])).sensor(true));
        let grains =
            world.fill(Fill::new(Region::rect([-300.0, -200.0], [300.0, 0.0]), ball(2.0)).gap(0.5)).unwrap();
        let mut events = Vec::new();
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            (0..90)
                .for_each(|_| events.extend_from_slice((world.run(DT), world.events().sensor_entered()).1));
        });
        assert!(grains.len() > 5000 && events.len() == grains.len(), "{} of {}", events.len(), grains.len());
        events
    };
    assert_eq!(count(1), count(3));
}

#[test]
fn events_carry_the_user_data_of_bodies_that_are_gone() {
    let mut world = earth();
    let zone = world.add(Body::fixed(Shape::rect(20.0, 4.0)).sensor(true).user_data(7));
    world.add(floor().contact_events(true));
    let removed = world.add(ball(0.5).position([0.0, 0.5]).user_data(8));
    let expired = world.add(ball(0.5).position([3.0, 0.5]).user_data(9).lifetime(11.0 * DT));
    world.run(10.0 * DT);
    world.remove(removed).unwrap();
    // Its slot is used and freed again.
    let heir = world.add(ball(0.5).user_data(1));
    world.remove(heir).unwrap();
    assert_resumes(&mut world, DT, |_| ());
    let left: Vec<_> =
        world.events().sensor_left().iter().map(|it| (it.sensor, it.sensor_data, it.body_data)).collect();
    assert_eq!(left, [(zone, 7, 8), (zone, 7, 9)]);
    assert_eq!(world.events().removed(), [expired]);
    for (id, number) in [(removed, 8), (expired, 9)] {
        assert!(world.events().contacts_ended()[0].contains(&id));
        assert_eq!(world.user_data(id), Some(number));
        world.run(DT);
    }
    assert_eq!([removed, expired, zone].map(|id| world.user_data(id)), [None, None, Some(7)]);
}

#[test]
fn a_bullet_that_expires_behind_a_gate_is_counted() {
    let mut world = space();
    world.add(gate().sensor(true));
    world.add(ball(0.05).position([-1.0, 0.0]).velocity([300.0, 0.0]).lifetime(DT).user_data(4));
    assert_eq!(traffic(&mut world, DT), [0, 0]);
    assert_eq!(world.events().sensor_spent().iter().map(|it| it.body_data).collect::<Vec<_>>(), [4]);
    assert_eq!(traffic(&mut world, DT), [0, 0]);
}

#[test]
fn a_sensor_on_a_sink_counts_each_body_once_at_any_speed() {
    for speed in [0.5, 2.0, 20.0] {
        let mut world = space();
        world.add(Body::fixed(Shape::rect(1.0, 20.0)).sensor(true));
        world.add_sink(Sink::new(Region::rect([-0.5, -10.0], [0.5, 10.0]))).unwrap();
        let shot = |index: usize| {
            ball(0.2).position([-1.0 - 0.013 * index as f32, index as f32]).velocity([speed, 0.0])
        };
        world.spawn_all((0..10).map(shot)).unwrap();
        let counts = (0..120).map(|_| {
            (world.run(DT), world.events().sensor_spent().len() + world.events().sensor_entered().len()).1
        });
        assert_eq!(counts.sum::<usize>(), 10, "at {speed}");
    }
}
