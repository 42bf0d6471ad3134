//! Calls that are easy to misread.

use super::*;

#[test]
fn a_step_of_zero_has_no_events() {
    let mut world = space();
    world.add(Body::fixed(Shape::ball(1.0)).sensor(true));
    world.add(ball(0.5));
    world.run(DT);
    assert_eq!(world.events().sensor_entered().len(), 1);
    world.step(0.0).unwrap();
    assert_eq!(world.events().sensor_entered(), []);
}

#[test]
fn a_fixed_body_that_is_converted_stops_bouncing() {
    let mut world = earth();
    let [kept, plain, chosen] = [1.0, 1.0, 0.6].map(|it| world.add(floor().restitution(it).friction(0.9)));
    world.edit(kept).set_kind(BodyKind::Dynamic).unwrap();
    world.edit(plain).convert(BodyKind::Dynamic).unwrap();
    world.edit(chosen).convert(BodyKind::Dynamic).unwrap();
    assert_eq!([kept, plain, chosen].map(|id| world.get(id).material().restitution), [1.0, 0.0, 0.6]);
    assert_eq!(world.get(plain).material().friction, 0.9);
}

#[test]
fn a_density_replaces_a_mass_that_nobody_gave() {
    let mut world = space();
    let plank = Body::dynamic(Shape::rect(2.0, 1.0));
    let (light, heavy) = (world.add(plank.clone()), world.add(plank.clone().density(5.0)));
    let copy = world.add(world.get(light).to_body().density(5.0));
    assert_near(world.get(copy).mass(), 10.0, 1e-5);
    assert_near(world.get(copy).inertia(), world.get(heavy).inertia(), 1e-5);

    let oil = world.add(Fluid::WATER.particle(0.5).density(0.8));
    assert_near(world.get(oil).mass(), 0.2, 1e-6);
    assert_eq!(world.get(oil).fluid(), Some(Fluid::WATER.density(0.8)));

    for given in [plank.mass(3.0), world.get(light).to_body().mass(3.0), Fluid::WATER.particle(0.5).mass(3.0)]
    {
        let id = world.add(given.density(5.0));
        assert_near(world.get(id).mass(), 3.0, 1e-6);
    }
}

#[test]
fn retaining_dynamic_bodies_spares_the_walls() {
    let mut world = World::new(Settings::default().bounds(Bounds::new([-9.0; 2], [9.0; 2]))).unwrap();
    let [kept, _] = [1, 0].map(|number| world.add(ball(0.5).user_data(number)));
    assert_eq!(world.retain_dynamic(|body| body.user_data() == 1), 1);
    assert!(world.contains(kept) && world.walls().is_some());
}

#[test]
fn a_body_that_moved_to_a_target_tells_how_fast() {
    let mut world = space();
    let lift = world.add(Body::kinematic(Shape::rect(2.0, 0.2)));
    world.edit(lift).move_to([0.0, 0.1], 0.05).unwrap();
    world.run(DT);
    assert_at(world.get(lift).last_velocity(), [0.0, 6.0], 1e-4);
    assert_near(world.get(lift).last_angular_velocity(), 3.0, 1e-4);
    assert_eq!(world.get(lift).velocity(), Vec2::ZERO);
    world.run(DT);
    assert_eq!(world.get(lift).last_velocity(), Vec2::ZERO);
}

#[test]
fn columns_cannot_spin_a_locked_body() {
    let mut world = space();
    let [locked, free] = [true, false].map(|it| world.add(ball(0.5).lock_rotation(it).filter(Filter::NONE)));
    world.edit_columns(|columns| columns.angular_velocity.fill(1.0));
    world.run(1.0);
    assert_eq!(world.get(locked).angle(), 0.0);
    assert_near(world.get(free).angle(), 1.0, 1e-4);
}

#[test]
fn a_force_on_a_disabled_body_ends_with_the_step() {
    let mut world = space();
    let id = world.add(ball(0.5));
    world.edit(id).apply_force([100.0, 0.0]).unwrap();
    world.edit(id).set_enabled(false);
    world.run(DT);
    world.edit(id).set_enabled(true);
    world.run(DT);
    assert_eq!(world.get(id).velocity(), Vec2::ZERO);
}

#[test]
fn a_joint_across_a_seam_takes_the_short_way() {
    let bounds = Bounds::new([0.0; 2], [20.0; 2]).wrapping(true, false);
    let joints = [Joint::distance(), Joint::revolute([0.0, 5.0]), Joint::prismatic([20.0, 5.0], [1.0, 0.0])];
    for joint in joints {
        let mut world = World::new(Settings::default().bounds(bounds)).unwrap();
        let [left, right] = [1.0, 19.0].map(|x| world.add(ball(0.5).position([x, 5.0]).velocity([0.0, 1.0])));
        let id = world.join(left, right, joint).unwrap();
        world.run(1.0);
        let joint = world.joint(id).unwrap();
        match joint.joint().length {
            Some(length) => assert_near(length, 2.0, 1e-5),
            None => assert_near(joint.travel(), 0.0, 1e-3),
        }
        assert!(joint.joint().anchors.iter().all(|it| matches!(it, Anchor::Local(at) if at.length() < 1.01)));
        assert_at(world.get(left).position(), [1.0, 6.0], 1e-3);
    }
}
