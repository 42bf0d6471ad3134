//! What sleeps, and what wakes it.

use shingle::{Filter, Joint};

use crate::*;

struct Stack {
    world: World,
    floor: BodyId,
    boxes: Vec<BodyId>,
}

fn sleeping_stack() -> Stack {
    let mut world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
    let floor = world.add(floor());
    let boxes = (0..5).map(|level| world.add(unit_box().position([0.0, 0.5 + level as f32]))).collect();
    world.run(3.0);
    assert_eq!(world.columns().awake, 0);
    Stack { world, floor, boxes }
}

#[test]
fn a_stack_that_loses_its_support_wakes_and_falls() {
    let changes: [fn(&mut Stack); 7] = [
        |stack| stack.world.remove(stack.floor).unwrap(),
        |stack| stack.world.body_mut(stack.floor).unwrap().set_position([0.0, -9.0]).unwrap(),
        |stack| stack.world.body_mut(stack.floor).unwrap().set_enabled(false),
        |stack| stack.world.remove(stack.boxes[0]).unwrap(),
        |stack| stack.world.body_mut(stack.floor).unwrap().set_filter(Filter::NONE),
        |stack| stack.world.body_mut(stack.boxes[0]).unwrap().set_filter(Filter::NONE),
        |stack| stack.world.set_gravity([0.0, 10.0]).unwrap(),
    ];
    for change in changes {
        let mut stack = sleeping_stack();
        change(&mut stack);
        stack.world.run(0.3);
        stack.boxes[1..].iter().for_each(|&id| assert_near(stack.world.get(id).velocity().y.abs(), 3.0, 0.1));
    }
}

#[test]
fn a_slow_drifter_and_a_pendulum_never_freeze() {
    let mut world = World::new(Settings::default()).unwrap();
    let drifter = world.add(ball().velocity([0.001, 0.0]));
    world.run(20.0);
    assert_within_percent(world.get(drifter).position().x, 0.02, 0.1);

    for length in [0.03, 0.125, 1.0, 30.0] {
        let mut world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
        let bob = world.add(Body::dynamic(Shape::ball(0.05)).position(Vec2::new(0.17, -1.0) * length));
        world.pin(bob, Joint::distance()).unwrap();
        for _ in 0..600 {
            world.step(DT).unwrap();
            assert!(!world.get(bob).is_asleep());
        }
    }
}

#[test]
fn the_slowest_push_moves_a_sleeper() {
    let Stack { mut world, boxes, .. } = sleeping_stack();
    world.add(Body::kinematic(Shape::rect(1.0, 0.5)).position([-1.01, 0.5]).velocity([0.001, 0.0]));
    world.run(40.0);
    assert_near(world.get(boxes[0]).position().x, 0.03, 0.002);
}

#[test]
fn a_hit_a_force_or_a_written_column_wakes_a_sleeper() {
    let causes: [fn(&mut Stack); 3] = [
        |stack| _ = stack.world.add(ball().position([-2.0, 4.6]).velocity([20.0, 0.0])),
        |stack| stack.world.body_mut(stack.boxes[4]).unwrap().apply_force([300.0, 0.0]).unwrap(),
        |stack| stack.world.edit_columns(|columns| columns.velocity_x.fill(3.0)),
    ];
    for cause in causes {
        let mut stack = sleeping_stack();
        cause(&mut stack);
        stack.world.run(0.3);
        assert!(stack.world.get(stack.boxes[4]).position().x > 0.3);
    }
}

#[test]
fn a_sleeping_pile_does_no_work_keeps_its_contacts_and_wakes_without_sagging() {
    let mut world = scene("pile", 3000).build().unwrap();
    world.set_sleeping(true);
    world.run(30.0);
    assert_eq!((world.stats().awake, world.stats().contacts), (0, 0));
    let carried: f32 = world
        .contacts()
        .filter(|it| !world.columns().id.contains(&it.bodies[1]))
        .map(|it| -it.force().y)
        .sum();
    assert_within_percent(carried, 10.0 * world.moving().map(|body| body.mass()).sum::<f32>(), 2.0);

    world.add(ball().position([500.0, 0.0]));
    world.step(DT).unwrap();
    assert_eq!(world.stats().awake, 1);
    world.retain(|body| body.position().x < 400.0);
    world.wake_all();
    world.run(0.1);
    assert_below(world.rms_speed(), 0.002);
}

#[test]
fn a_body_that_may_not_sleep_keeps_its_island_awake() {
    let Stack { mut world, boxes, .. } = sleeping_stack();
    world.body_mut(boxes[2]).unwrap().set_can_sleep(false);
    world.run(5.0);
    assert_eq!(world.columns().awake, 5);
}
