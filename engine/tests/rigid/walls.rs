//! Nothing crosses a fixed obstacle, and nothing trips where there is no edge.

use std::f32::consts::TAU;

use crate::*;

fn small_shapes(radius: f32) -> [Shape; 3] {
    [Shape::ball(radius), Shape::rect(2.0 * radius, 2.0 * radius), Shape::capsule(2.0 * radius, radius)]
}

#[test]
fn nothing_crosses_a_thin_wall_at_any_speed() {
    let walls = [Shape::rect(0.02, 1e4), Shape::chain([[0.0, -5e3], [0.0, 0.0], [0.0, 5e3]])];
    for (wall, shape) in walls.iter().flat_map(|wall| small_shapes(0.05).map(|shape| (wall, shape))) {
        for (speed, offset) in [10.0, 100.0, 1000.0]
            .into_iter()
            .flat_map(|speed| (0..100).map(move |offset| (speed, offset as f32)))
        {
            let mut world = space();
            world.add(Body::fixed(wall.clone()));
            let start = [-0.2 - 0.01 * offset * speed * DT, 0.001 * (offset - 50.0)];
            let body = Body::dynamic(shape.clone()).position(start).angle(offset).velocity([speed, 0.0]);
            let body = world.add(body.restitution(offset % 2.0));
            for _ in 0..10 {
                world.step(DT).unwrap();
                assert!(world.get(body).position().x < 0.0, "{shape:?} at {speed}, offset {offset}");
            }
        }
    }
}

#[test]
fn a_ball_struck_in_mid_step_stays_on_its_side() {
    for settings in [Settings::default(), Settings::default().fixed_budget(4)] {
        let mut world = World::new(settings).unwrap();
        world.add(Body::fixed(Shape::segment([0.0, -9.0], [0.0, 9.0])));
        let small = Body::dynamic(Shape::ball(0.05)).restitution(1.0);
        let struck = world.add(small.clone().position([-0.5, 0.0]));
        world.add(small.position([-2.0, 0.0]).velocity([500.0, 0.0]).bullet(true));
        world.step(DT).unwrap();
        let nearest = if world.stats().shortfall.is_some() { -0.2 } else { -0.6 };
        assert!((nearest..0.0).contains(&world.get(struck).position().x));
    }
}

#[test]
fn speed_is_not_capped() {
    let mut world = space();
    world.add(floor());
    let ball = world.add(ball().position([0.0, 1.0]).velocity([0.0, 6e5]));
    world.step(DT).unwrap();
    assert_within_percent(world.get(ball).position().y, 1e4, 0.1);
}

#[test]
fn a_near_miss_changes_nothing() {
    for (unit, offset) in [1.0, 128.0, 1.0 / 128.0, -1.0f32]
        .into_iter()
        .flat_map(|unit| (0..20).map(move |offset| (unit, offset)))
    {
        let mut world = space();
        world.add(Body::fixed(Shape::triangle([0.0, 0.0], [-unit, -unit], [unit, -unit])));
        let (start, velocity) = (Vec2::new(-1.0 - 0.004 * offset as f32, 0.017) * unit, Vec2::X * 5.0 * unit);
        let ball =
            world.add(Body::dynamic(Shape::ball(0.015 * unit.abs())).position(start).velocity(velocity));
        world.run(0.5);
        assert_eq!(world.get(ball).velocity(), velocity);
    }
}

#[test]
fn flush_tiles_and_chains_have_no_bumps() {
    let tiles =
        (0..100).map(|tile| Body::fixed(Shape::rect(1.0, 1.0)).position([tile as f32, -0.5])).collect();
    let chain = vec![Body::fixed(Shape::chain((0..=100).map(|point| [point as f32 - 0.5, 0.0])))];
    for (ground, shape) in
        [tiles, chain].iter().flat_map(|ground: &Vec<Body>| small_shapes(0.25).map(|shape| (ground, shape)))
    {
        let mut world = earth();
        world.spawn_all(ground.iter().cloned()).unwrap();
        let body = world.add(Body::dynamic(shape).position([0.0, 0.25]).velocity([10.0, 0.0]).friction(0.0));
        for _ in 0..580 {
            world.step(DT).unwrap();
            assert_below(world.get(body).velocity().y.abs(), 0.01);
        }
        assert_within_percent(world.get(body).velocity().x, 10.0, 0.5);
    }
}

#[test]
fn the_wall_wins_a_pinch() {
    const DRUM: f32 = 50.0;
    let mut world = earth();
    world.add(Body::fixed(Shape::closed_chain((0..128).map(|point| {
        let (sine, cosine) = libm::sincosf(TAU * point as f32 / 128.0);
        [DRUM * cosine, DRUM * sine]
    }))));
    world.add(Body::kinematic(Shape::agitator(1, DRUM - 1.0, 0.5)).angular_velocity(3.0));
    let sites = (0..100 * 100)
        .map(|index| Vec2::new((index % 100) as f32 - 49.5, (index / 100) as f32 - 49.5) * 1.01);
    let sites = sites.filter(|site| site.length() < DRUM - 1.0 && site.y.abs() > 1.0);
    assert_eq!(world.spawn_all(sites.take(5000).map(|site| ball().position(site))).unwrap().len(), 5000);
    world.run(1.0);
    // With no more than the fewest substeps, it is all up to the guard.
    world.set_fixed_budget(4).unwrap();
    world.run(59.0);
    assert_eq!(world.moving().filter(|body| body.position().length() < DRUM).count(), 5000);
}

#[test]
fn a_grain_that_is_wedged_before_a_plough_does_not_blow_up_its_pile() {
    let mut world = scene("junkyard", 8000).build().unwrap();
    world.run(3.5);
    for _ in 0..8 {
        world.run(0.25);
        let fastest = world.moving().map(|body| body.velocity().length()).fold(0.0, f32::max);
        assert!(fastest < 30.0, "{fastest}, before a blade at 9.6");
    }
}
