//! Shapes of many parts: their seams, and a cost that follows the parts that touch.

use std::f32::consts::TAU;

use shingle::Joint;

use super::*;

#[test]
fn a_raft_of_flush_tiles_is_as_smooth_as_a_floor() {
    for (slider, is_first) in
        [(Shape::rect(1.0, 1.0), true), (Shape::rect(1.0, 1.0), false), (Shape::ball(0.5), true)]
    {
        let mut world = earth();
        world.add(floor().position([0.0, -1.5]));
        let tiles = (0..30).map(|index| Shape::rect(1.0, 1.0).placed([index as f32, -0.5], 0.0));
        let mut bodies = [
            Body::dynamic(slider).position([0.0, 0.5]).velocity([3.0, 0.0]).friction(0.0),
            Body::dynamic(Shape::compound(tiles)).density(100.0),
        ];
        bodies.rotate_left(usize::from(!is_first));
        let slider = world.spawn_all(bodies).unwrap()[usize::from(!is_first)];
        world.run(9.0);
        assert_within_percent(world.get(slider).velocity().x, 3.0, 1.0);
    }
}

#[test]
fn a_sledge_of_flush_tiles_slides_over_a_block() {
    let mut world = earth();
    world.add(Body::fixed(Shape::rect(12.0, 1.0)).position([0.0, -0.5]));
    let tiles = (-10..=10).map(|index| Shape::rect(1.0, 1.0).placed([index as f32, 0.5], 0.0));
    let sledge = world
        .add(Body::dynamic(Shape::compound(tiles)).position([-3.0, 0.0]).velocity([3.0, 0.0]).friction(0.0));
    world.run(2.0);
    assert_within_percent(world.get(sledge).velocity().x, 3.0, 1.0);
}

#[test]
fn a_dynamic_drum_collides_only_the_segments_that_balls_are_near() {
    let mut world = earth();
    let ring = Shape::closed_chain((0..1024).map(|index| direction(TAU * index as f32 / 1024.0) * 20.0))
        .rounded(0.25);
    let ring = world.add(Body::dynamic(ring).density(50.0));
    world.pin(ring, Joint::revolute(Vec2::ZERO).motor(0.3, 1e9)).unwrap();
    let place = |index: usize| Vec2::new((index % 20) as f32, (index / 20) as f32) - 10.0;
    let balls = world.spawn_all((0..400).map(|index| ball().position(place(index) * 1.05))).unwrap();
    world.run(6.0);
    assert!(balls.iter().all(|&id| world.get(id).position().length() < 19.5));
    let per_slice = counter(&world, "collided") / world.stats().slices as usize;
    assert!((30..1500).contains(&per_slice), "{per_slice}");
}

#[test]
fn a_plank_rests_on_thousands_of_segments() {
    let mut world = earth();
    world.add(Body::fixed(Shape::chain((0..=3000).map(|index| [index as f32 / 30.0 - 50.0, 0.0]))));
    let plank = world.add(Body::dynamic(Shape::rect(98.0, 1.0)).position([0.0, 0.5]));
    world.run(1.0);
    assert_near(world.get(plank).position().y, 0.5, 0.005);
    assert!(world.rms_speed() < 0.01 && world.stats().crowded == 0);
    assert!((2900..3100).contains(&counter(&world, "collided")));
}

#[test]
fn tangled_vanes_are_cut_short_and_reported() {
    for kind in [shingle::BodyKind::Dynamic, shingle::BodyKind::Kinematic] {
        let (mut world, vanes) = (space(), Shape::agitator(1024, 5.0, 0.01));
        world.set_max_substeps(8).unwrap();
        world.set_max_slices(2).unwrap();
        world.spawn_all([Body::dynamic(vanes.clone()), Body::new(kind, vanes).position([3.0, 0.0])]).unwrap();
        world.step(DT).unwrap();
        assert!(world.stats().crowded > 0);
        assert!(counter(&world, "collided") < 100_000, "{}", counter(&world, "collided"));
    }
}
