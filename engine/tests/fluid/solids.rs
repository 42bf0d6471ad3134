//! How fluid and solids act on each other.

use super::*;

fn position(world: &World, id: BodyId) -> Vec2 {
    world.body(id).unwrap().position()
}

#[test]
fn a_plank_of_half_the_density_floats_half_under() {
    let mut world = pool([60, 22], 0.02);
    let plank = world.spawn(Body::dynamic(Shape::rect(0.6, 0.2)).density(0.5).position([0.6, 0.56])).unwrap();
    run(&mut world, 5.0);
    let draught = |world: &World| {
        let center = position(world, plank);
        depth_of(world, |it| (it.position.x - center.x).abs() > 0.36) - (center.y - 0.1)
    };
    assert_near(mean(record(&mut world, 2.0, draught)) / 0.2, 0.5, 0.1);
    assert!(world.body(plank).unwrap().angle().abs() < 0.1);
}

#[test]
fn a_ball_of_twice_the_density_sinks_and_no_particle_gets_inside() {
    let mut world = pool([40, 30], 0.02);
    let ball = world.spawn(Body::dynamic(Shape::ball(0.1)).density(2.0).position([0.4, 1.2])).unwrap();
    let heights = record(&mut world, 3.0, |world| {
        assert!(world.particles().all(|it| it.position.distance(position(world, ball)) > 0.1));
        position(world, ball).y
    });
    assert!(heights[heights.len() - 1] < 0.1 + 0.03, "{:?}", heights.last());
}

#[test]
fn a_body_far_lighter_than_water_rests_on_top() {
    let mut world = pool([40, 12], 0.025);
    let foam = [(Shape::ball(0.08), 0.25), (Shape::rect(0.3, 0.03), 0.7)]
        .map(|(shape, x)| world.spawn(Body::dynamic(shape).density(0.01).position([x, 0.4])).unwrap());
    run(&mut world, 4.0);
    for (id, height) in foam.into_iter().zip([0.38, 0.315]) {
        assert_near(position(&world, id).y, height, 0.08);
        assert!(world.body(id).unwrap().velocity().length() < 0.1);
    }
}

#[test]
fn a_current_carries_a_ball_along() {
    let mut world = open([0.0, -GRAVITY]);
    world.set_bounds(Some(Bounds::new([0.0, 0.0], [1.5, 1.0]).wrapping(true, false))).unwrap();
    world.spawn_all(WATER.block([0.0, 0.0], [50, 12], 0.03).map(|it| it.velocity([1.0, 0.0]))).unwrap();
    let ball = world.spawn(Body::dynamic(Shape::ball(0.08)).density(0.7).position([0.5, 0.46])).unwrap();
    run(&mut world, 3.0);
    let (water, ball_mass) = (1.5 * 0.36, 0.7 * PI * 0.08 * 0.08);
    let speed = mean(record(&mut world, 2.0, |world| world.body(ball).unwrap().velocity().x));
    assert_near(speed, water / (water + ball_mass), 0.1);
    assert_near(depth_of(&world, |_| true), 0.36 + ball_mass / 1.5, 0.04);
}

#[test]
fn no_particle_crosses_a_thin_wall() {
    let walls = [Shape::chain([[0.0, -1.0], [0.0, 0.1], [0.0, 3.0]]), Shape::rect(0.002, 6.0)];
    for (wall, speed) in walls.iter().flat_map(|wall| [0.0, 10.0, 300.0].map(|speed| (wall.clone(), speed))) {
        let mut world = tank(1.0, 2.0);
        world.spawn(Body::fixed(wall).position([0.5, 0.0])).unwrap();
        world.spawn_all(WATER.block([0.0, 0.0], [10, 20], 0.03).map(|it| it.velocity([speed, 0.0]))).unwrap();
        for _ in 0..45 {
            world.step(DT).unwrap();
            assert!(all_within(&world, [Vec2::ZERO, Vec2::new(0.5, 2.0)]), "at {speed}");
        }
        assert_eq!(world.particles().count(), 200);
    }
}

#[test]
fn water_slides_over_the_seams_of_a_tiled_floor() {
    let mut world = open([0.0, -GRAVITY]);
    world.set_bounds(Some(Bounds::new([0.0, -1.0], [1.0, 1.0]).wrapping(true, false))).unwrap();
    let tile = |index| Body::fixed(Shape::rect(0.1, 0.1)).position([0.1 * index as f32 - 0.05, -0.05]);
    world.spawn_all((0..12).map(tile)).unwrap();
    world.spawn_all(WATER.block([0.0, 0.0], [40, 6], 0.025).map(|it| it.velocity([1.0, 0.0]))).unwrap();
    run(&mut world, 2.0);
    assert_near(mean_of(&world, |it| it.velocity.x), 1.0, 0.02);
}

#[test]
fn an_agitator_stirs_a_closed_drum_and_none_escapes() {
    let mut world = open([0.0, -GRAVITY]);
    let rim = (0..32).map(|it| libm::sincosf(it as f32 * TAU / 32.0)).map(|(y, x)| Vec2::new(x, y) * 0.6);
    world.spawn(Body::fixed(Shape::closed_chain(rim))).unwrap();
    world.spawn(Body::kinematic(Shape::agitator(2, 0.55, 0.02)).angular_velocity(3.0)).unwrap();
    for corner in [[-0.39, -0.42], [-0.39, 0.03]] {
        world.spawn_all(WATER.block(corner, [26, 13], 0.03)).unwrap();
    }
    let turning = record(&mut world, 4.0, |world| {
        assert!(world.particles().all(|it| it.position.length() < 0.6));
        mean_of(world, |it| it.position.perp_dot(it.velocity))
            / mean_of(world, |it| it.position.length_squared())
    });
    assert_near(mean(turning[60..].iter().copied()), 3.0, 0.4);
}

#[test]
fn a_stream_turns_a_wheel_away_from_the_side_it_falls_on() {
    for side in [-1.0, 1.0] {
        let mut world = open([0.0, -GRAVITY]);
        let wheel = world.spawn(Body::dynamic(Shape::agitator(8, 0.5, 0.03))).unwrap();
        world.pin(wheel, Joint::revolute([0.0, 0.0])).unwrap();
        let spout = Region::rect([0.25 * side, 0.7], [0.45 * side, 0.9]);
        world.add_emitter(Emitter::new(spout, WATER.particle(0.03), 150.0)).unwrap();
        let drain = world.add_sink(Sink::outside(Region::circle([0.0, 0.0], 1.5))).unwrap();
        run(&mut world, 4.0);
        // Its paddles cannot outrun water that has fallen from the spout.
        let speed = -side * world.body(wheel).unwrap().angular_velocity() * 0.35;
        assert!(speed > 1.0 && speed < (2.0 * GRAVITY * 1.4).sqrt(), "{speed}");
        assert!(position(&world, wheel).length() < 0.005);
        assert!(world.sink(drain).unwrap().removed() > 300);
    }
}

#[test]
fn the_waterwheel_scene_keeps_turning() {
    let mut world = scenes::find("waterwheel").unwrap().scene(800).unwrap().build().unwrap();
    let wheel = world.joints().next().unwrap().bodies().0;
    run(&mut world, 4.0);
    let spins = record(&mut world, 2.0, |world| world.body(wheel).unwrap().angular_velocity());
    assert!(spins.iter().all(|&spin| spin < -0.3), "{spins:?}");
}

#[test]
fn filters_let_fluid_through_solids_and_through_other_fluid() {
    let mut world = tank(0.6, 2.0);
    world.spawn(Body::fixed(Shape::rect(2.0, 0.1)).position([0.3, 0.5]).filter(Filter::new(2, !0))).unwrap();
    for layer in [4, 8] {
        let water = WATER.block([0.0, 0.6], [20, 10], 0.03);
        world.spawn_all(water.map(|it| it.filter(Filter::new(layer, layer | 1)))).unwrap();
    }
    run(&mut world, 4.0);
    assert_near(depth_of(&world, |_| true), 0.3, 0.04);
}
