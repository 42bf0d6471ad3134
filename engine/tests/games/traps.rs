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
fn a_fixed_body_that_comes_loose_stops_bouncing() {
    let mut world = earth();
    world.add(floor());
    let [plain, chosen] = [1.0, 0.6]
        .map(|it| world.add(Body::fixed(Shape::ball(0.5)).position([9.0 * it, 2.0]).restitution(it)));
    [plain, chosen].into_iter().for_each(|id| world.edit(id).set_kind(BodyKind::Dynamic).unwrap());
    assert_eq!([plain, chosen].map(|id| world.get(id).material().restitution), [0.0, 0.6]);
    world.run(0.8);
    assert_near(world.get(plain).position().y, 0.5, 0.01);
    assert!(world.get(chosen).position().y > 0.8);
}

#[test]
fn a_body_that_changes_kind_and_back_is_as_it_was() {
    let kinds = [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Fixed];
    for (kind, restitution) in kinds.into_iter().flat_map(|kind| [0.0, 0.6, 1.0].map(|it| (kind, it))) {
        let mut world = space();
        let id = world.add(Body::new(kind, Shape::ball(0.5)).restitution(restitution).friction(0.9));
        let material = world.get(id).material();
        for other in kinds.into_iter().chain(kinds) {
            world.edit(id).set_kind(other).unwrap();
            world = World::restore(&world.snapshot_without_caches()).unwrap();
            assert!(other != kind || world.get(id).material() == material, "{kind:?} with {restitution}");
        }
    }
}

#[test]
fn energy_counts_springs_and_pair_forces() {
    let mut world = space();
    let [one, other] = [0.0, 2.0].map(|x| world.add(Body::dynamic(Shape::point()).position([x, 0.0])));
    world.join(one, other, Joint::spring(Stiffness::constant(4.0, 0.0)).length(1.0)).unwrap();
    world.add_pair_force(PairForce::new(SoftRepulsion::new(2.0, 4.0))).unwrap();
    // Half of 4 × 1², and half of 2 × 2² / 4.
    for _ in 0..10 {
        assert_near(world.totals().energy(), 3.0, 0.05);
        world.run(0.1);
    }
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
fn retaining_spares_the_walls() {
    let mut world = World::new(Settings::default().bounds(Bounds::new([-9.0; 2], [9.0; 2]))).unwrap();
    let [kept, ..] = [ball(0.5).user_data(1), ball(0.5), floor()].map(|body| world.add(body));
    assert_eq!(world.retain(|body| body.user_data() == 1), 2);
    assert!(world.contains(kept) && world.walls().is_some());
}

/// A lift that has just moved up at 6 m/s, and turned at 3 rad/s.
fn after_a_move() -> (World, BodyId) {
    let mut world = space();
    let lift = world.add(Body::kinematic(Shape::rect(2.0, 0.2)));
    world.edit(lift).move_to([0.0, 0.1], 0.05).unwrap();
    world.run(DT);
    (world, lift)
}

#[test]
fn a_body_that_moved_to_a_target_tells_how_fast_and_stays_there() {
    let (world, lift) = after_a_move();
    for mut world in [World::restore(&world.snapshot_without_caches()).unwrap(), world] {
        world.step(0.0).unwrap();
        let (body, mut instances) = (world.get(lift), Vec::new());
        assert_at(body.velocity(), [0.0, 6.0], 1e-4);
        assert_near(body.angular_velocity(), 3.0, 1e-4);
        assert_at(body.velocity_at([1.0, 0.1]), [0.0, 9.0], 1e-4);
        world.instances(&mut instances);
        assert_eq!(
            (instances[0].velocity, instances[0].angular_velocity),
            (body.velocity(), body.angular_velocity())
        );
        world.run(DT);
        assert_eq!(
            (world.get(lift).position(), world.get(lift).velocity()),
            (Vec2::new(0.0, 0.1), Vec2::ZERO)
        );
    }
}

#[test]
fn copies_of_a_body_at_its_target_do_not_drift() {
    let (mut world, lift) = after_a_move();
    let copies = world.spawn_all(vec![world.get(lift).to_body(); 9]).unwrap();
    let (mut saved, _) =
        World::from_scene_toml(&world.to_scene_toml(&SceneInfo::default()).unwrap()).unwrap();
    [&mut world, &mut saved].into_iter().for_each(|world| world.run(1.0));
    assert!(saved.bodies().chain([world.get(copies[0])]).all(|body| body.position() == Vec2::new(0.0, 0.1)));
}

#[test]
fn a_body_at_its_target_can_be_thrown_stopped_or_sent_on() {
    let after = |change: fn(&mut BodyMut)| {
        let (mut world, lift) = after_a_move();
        change(&mut world.edit(lift));
        let velocity = world.get(lift).velocity();
        world.run(1.0);
        assert_at(world.get(lift).position(), Vec2::new(0.0, 0.1) + velocity, 1e-3);
        velocity
    };
    assert_at(after(|body| body.set_kind(BodyKind::Dynamic).unwrap()), [0.0, 6.0], 1e-4);
    assert_eq!(after(|body| body.set_kind(BodyKind::Fixed).unwrap()), Vec2::ZERO);
    assert_eq!(after(|body| body.set_enabled(false)), Vec2::ZERO);
    assert_eq!(after(|body| body.set_angular_velocity(1.0).unwrap()), Vec2::ZERO);
    assert_eq!(after(|body| body.set_velocity([1.0, 0.0]).unwrap()), Vec2::X);
}

#[test]
fn a_new_shape_does_not_cancel_a_move() {
    let (mut world, lift) = after_a_move();
    world.edit(lift).move_to([0.0, 0.3], 0.0).unwrap();
    world.edit(lift).set_shape(Shape::rect(3.0, 0.2)).unwrap();
    world.run(DT);
    assert_eq!(world.get(lift).position(), Vec2::new(0.0, 0.3));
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
