//! Buoyancy and drag in a region.

use super::*;

/// Its surface is at y = 0.
fn pond(drag: f32) -> World {
    let mut world = earth();
    world
        .add_field(Field::buoyancy(1.0, drag, [0.0, 0.0]).within_rect(100.0, 20.0).at([0.0, -10.0]))
        .unwrap();
    world
}

#[test]
fn a_plank_floats_at_its_density_and_rights_itself() {
    for (thickness, density) in [(0.3, 0.4), (0.02, 0.4), (0.05, 0.01), (0.3, 0.9)] {
        let mut world = pond(2.0);
        let plank = world
            .add(Body::dynamic(Shape::rect(2.0, thickness)).density(density).position([0.0, 1.0]).angle(1.2));
        world.run(30.0);
        assert_near(0.5 - world.get(plank).position().y / thickness, density, 0.01);
        assert_near(libm::sinf(world.get(plank).angle()), 0.0, 0.005);
        assert!(world.get(plank).is_asleep(), "{thickness} {density}");
    }
}

#[test]
fn balls_of_any_size_float_half_deep_or_sink_at_their_terminal_speed() {
    for radius in [0.002, 0.1, 3.0] {
        let mut world = pond(4.0);
        let body =
            |x: f32, density: f32| Body::dynamic(Shape::ball(radius)).position([x, -4.0]).density(density);
        let [cork, stone] = [body(0.0, 0.5), body(20.0, 1.2)].map(|it| world.add(it));
        world.run(4.0);
        assert_near(world.get(stone).velocity().y, -0.5, 0.005);
        world.run(20.0);
        assert_near(world.get(cork).position().y / radius, 0.0, 0.02);
    }
}

#[test]
fn a_keel_turns_a_boat_upright_and_a_current_carries_it() {
    let mut world = earth();
    world.add_field(Field::buoyancy(1.0, 2.0, [1.5, 0.0]).within_rect(400.0, 20.0).at([0.0, -10.0])).unwrap();
    let boat = world.add(Body::dynamic(Shape::ball(1.0)).density(0.5).center_of_mass([0.0, -0.5]).angle(2.5));
    world.run(20.0);
    assert_near(world.get(boat).angle(), 0.0, 0.01);
    assert_near(world.get(boat).velocity().x, 1.5, 0.01);
}

#[test]
fn with_no_drag_a_bob_gains_no_height() {
    let mut world = pond(0.0);
    let float = world.add(Body::dynamic(Shape::rect(3.0, 1.0)).density(0.5).position([0.0, 2.0]));
    for _ in 0..3000 {
        world.step(DT).unwrap();
        assert!(world.get(float).position().y < 2.1);
    }
}

#[test]
fn the_forces_on_a_body_are_told_by_cause_and_give_its_acceleration() {
    let mut world = pond(2.0);
    world.add_field(Field::uniform([3.0, 0.0])).unwrap();
    world.add_field(Field::wind([0.0, 4.0], 0.5, 0.2)).unwrap();
    let stone = Body::dynamic(Shape::rect(2.0, 1.0)).density(3.0).linear_damping(0.1);
    let id = world.add(stone.position([0.0, -5.0]).velocity([1.0, -2.0]));
    let forces = world.forces_on(id).unwrap();
    assert_eq!((forces.weight, forces.fields), (Vec2::new(0.0, -60.0), Vec2::new(18.0, 0.0)));
    assert_near(forces.buoyancy.y, 20.0, 0.01);
    world.step(1e-3).unwrap();
    let net = 6.0 * (world.get(id).velocity() - Vec2::new(1.0, -2.0)) / 1e-3;
    assert_near(net.distance(forces.weight + forces.fields + forces.buoyancy + forces.drag), 0.0, 0.1);
}
