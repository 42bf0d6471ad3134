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
