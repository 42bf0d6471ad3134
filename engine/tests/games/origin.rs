//! Shifting the origin.

use super::*;

const SHIFT: Vec2 = Vec2::new(64.0, -32.0);

#[test]
fn everything_goes_on_as_it_would_have() {
    let mut world = earth();
    world.set_bounds(Some(Bounds::new([-20.0, 0.0], [20.0, 30.0]).wrapping(true, false))).unwrap();
    let bob = world.add(ball(0.3).position([3.0, 10.0]));
    world.pin(bob, Joint::distance().world_anchors([3.0, 10.0], [0.0, 10.0])).unwrap();
    world.add(ball(0.3).position([19.0, 20.0]).velocity([3.0, 0.0]).gravity_scale(0.0));
    world.add_field(Field::uniform([0.0, 1.0]).at([-19.0, 20.0]).within_radius(1.0)).unwrap();
    world.add_emitter(Emitter::new(Region::point([-9.0, 8.0]), ball(0.2), 5.0)).unwrap();
    world.add_sink(Sink::new(Region::circle([-9.0, 2.0], 1.0))).unwrap();
    world.add(Body::fixed(Shape::rect(4.0, 0.1)).position([-9.0, 5.0]).sensor(true));
    let [lift, parked] =
        [10.0, 15.0].map(|x| world.add(Body::kinematic(Shape::rect(2.0, 0.2)).position([x, 3.0])));
    world.add(Body::dynamic(Shape::rect(1.0, 1.0)).position([10.0, 3.6]));
    world.edit(parked).set_enabled(false);
    world.run(0.3);
    world.edit(lift).move_to([10.0, 3.01], 0.0).unwrap();
    let mut shifted = world.clone();
    shifted.shift_origin(SHIFT).unwrap();
    assert_eq!(World::restore(&shifted.snapshot()).unwrap().origin(), [64.0, -32.0]);
    for _ in 0..120 {
        world.run(DT);
        assert_resumes(&mut shifted, DT, |_| ());
        assert_eq!(shifted.events().sensor_entered(), world.events().sensor_entered());
        assert_eq!(shifted.events().removed(), world.events().removed());
    }
    assert_eq!(shifted.len(), world.len());
    world
        .bodies()
        .for_each(|body| assert_at(shifted.get(body.id()).position() + SHIFT, body.position(), 0.01));
}

#[test]
fn sleepers_sleep_on_and_are_found_and_woken_where_they_are() {
    let mut world = sleeping_pile(1500);
    let (near, contact) =
        (world.query().in_circle([5.0, 2.0], 1.0).unwrap(), world.contacts().next().unwrap());
    world.prepare_queries();
    world.shift_origin(SHIFT).unwrap();
    world.run(0.5);
    assert_eq!(world.columns().awake, 0);
    assert_eq!(world.query().in_circle(Vec2::new(5.0, 2.0) - SHIFT, 1.0).unwrap(), near);
    assert_at(world.contacts().next().unwrap().point + SHIFT, contact.point, 1e-4);
    let top = world.columns().y.iter().copied().fold(f32::MIN, f32::max);
    let dropped = world.add(ball(1.0).position([10.0 - SHIFT.x, top + 2.0]));
    world.run(2.0);
    assert!(world.get(dropped).position().y > top - 1.0);
}

#[test]
fn a_pile_keeps_its_loads() {
    let mut world = sleeping_pile(1500);
    world.set_sleeping(false);
    for _ in 0..30 {
        world.shift_origin([1.0, 1.0]).unwrap();
        world.run(DT);
        assert!(world.columns().velocity_y.iter().all(|speed| speed.abs() < 0.05));
    }
}

#[test]
fn drawn_poses_are_not_smeared() {
    let (mut world, mut clock) = (space(), FixedStep::new(0.1).unwrap());
    let id = world.add(ball(0.5).velocity([1.0, 0.0]));
    clock.advance_with(&mut world, 0.15, |world, dt| world.shift_origin(SHIFT).and(world.step(dt))).unwrap();
    assert_at(clock.pose(&world, id).unwrap().0 + SHIFT, [0.05, 0.0], 1e-4);
}

#[test]
fn a_shift_that_overflows_changes_nothing() {
    let mut world = space();
    world.spawn_all([0.0, 3e38].map(|x| ball(0.5).position([x, 0.0]))).unwrap();
    let before = world.snapshot();
    assert!(world.shift_origin([-3e38, 0.0]).is_err() && world.shift_origin([f32::NAN, 0.0]).is_err());
    assert_eq!(world.snapshot(), before);
}
