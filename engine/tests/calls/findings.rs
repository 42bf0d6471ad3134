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
