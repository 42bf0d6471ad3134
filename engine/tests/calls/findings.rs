//! What the random sequences found, each in a few calls.

use shingle::*;

#[test]
fn a_refused_batch_leaves_no_trace_of_its_first_bodies() {
    let (mut world, ball) = (World::new(Settings::default()).unwrap(), Body::dynamic(Shape::ball(1.0)));
    world.spawn(ball.clone()).unwrap();
    let before = world.snapshot();
    assert!(world.spawn_all([ball.clone().friction(0.9), ball.angle(f32::NAN)]).is_err());
    assert_eq!(world.snapshot(), before);
}

#[test]
fn an_obstacle_at_the_end_of_the_numbers_hides_no_other() {
    for x in [f32::MIN, f32::MAX] {
        let mut world = World::new(Settings::default()).unwrap();
        let block = Body::fixed(Shape::rect(1.0, 1.0));
        let near = world.spawn(block.clone()).unwrap();
        world.spawn(block.position([x, 0.0])).unwrap();
        // The first searches scan, and later ones use an index.
        for _ in 0..50 {
            assert_eq!(world.query().in_circle([0.0, 0.0], 1.0).unwrap(), [near]);
        }
    }
}

#[test]
fn a_body_that_was_disabled_under_load_comes_back_alike_in_a_restored_world() {
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]).sleeping(false)).unwrap();
    world.set_bounds(Some(Bounds::new([-0.1, 0.0], [0.1, 50.0]))).unwrap();
    let ball = |level: u8| Body::dynamic(Shape::ball(0.1)).position([0.0, 0.1 + 0.2 * f32::from(level)]);
    let top = world.spawn_all((0..100).map(ball)).unwrap()[99];
    (0..120).for_each(|_| world.step(crate::DT).unwrap());
    world.retain(|body| body.id() == top || body.position().y < 0.2);
    world.body_mut(top).unwrap().set_enabled(false);
    (0..120).for_each(|_| world.step(crate::DT).unwrap());
    let [original, copy] = [world.clone(), World::restore(&world.snapshot()).unwrap()].map(|mut world| {
        world.body_mut(top).unwrap().set_enabled(true);
        (0..10).for_each(|_| world.step(crate::DT).unwrap());
        world.state_hash()
    });
    assert_eq!(original, copy);
}
