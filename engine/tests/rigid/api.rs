//! Handles, bad input, columns and applied forces.

use shingle::{Bounds, Error};

use crate::*;

#[test]
fn a_zero_step_changes_no_bit_and_a_bad_one_is_refused() {
    let mut plain = scene("mixer", 2500).build().unwrap();
    let mut interrupted = plain.clone();
    for _ in 0..60 {
        interrupted.step(0.0).unwrap();
        for dt in [-DT, f32::NAN, f32::INFINITY] {
            assert!(matches!(interrupted.step(dt), Err(Error::InvalidValue { field: "dt", .. })));
        }
        plain.step(DT).and(interrupted.step(DT)).unwrap();
    }
    assert_eq!(plain.state_hash(), interrupted.state_hash());
}

#[test]
fn bad_numbers_are_refused_by_name() {
    let mut world = space();
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(
            world.spawn(Body::dynamic(Shape::ball(bad))),
            Err(Error::InvalidValue { field: "radius", .. })
        ));
        assert!(matches!(world.spawn(ball().mass(bad)), Err(Error::InvalidValue { field: "mass", .. })));
    }
    assert_eq!(
        world.spawn(ball().density(-2.0)).unwrap_err().to_string(),
        "density must be positive and finite, but is -2"
    );
    assert!(World::new(Settings::default().substeps(0)).is_err());
    assert!(World::new(Settings::default().bounds(Bounds::new([1.0, 0.0], [0.0, 1.0]))).is_err());
    assert!(world.is_empty());
}

#[test]
fn a_refused_batch_changes_nothing() {
    let mut world = space();
    let first = world.add(ball());
    world.add(ball());
    world.remove(first).unwrap();
    let mut untouched = world.clone();
    assert!(world.spawn_all([ball(), floor(), ball().mass(-1.0)]).is_err());
    assert!(world.remove_all([world.columns().id[0], first]).is_err());
    assert!(matches!(world.spawn_all(std::iter::repeat(ball())), Err(Error::LimitExceeded { .. })));
    assert_eq!([world.add(ball()), world.add(ball())], [untouched.add(ball()), untouched.add(ball())]);
    assert_eq!(world.state_hash(), untouched.state_hash());
}

#[test]
fn a_nan_written_into_a_pile_is_set_aside() {
    let mut world = scene("pile", 1000).build().unwrap();
    world.run(2.0);
    let spoilt = world.edit_columns(|columns| {
        columns.velocity_x[500] = f32::NAN;
        columns.id[500]
    });
    world.run(1.0);
    assert_eq!(world.bodies_set_aside().collect::<Vec<_>>(), [spoilt]);
    assert_eq!(world.moving().filter(|body| (body.position() + body.velocity()).is_finite()).count(), 999);
    world.body_mut(spoilt).unwrap().set_enabled(true);
    assert_eq!((world.bodies_set_aside().count(), world.columns().len()), (0, 1000));
}

#[test]
fn a_body_that_overflows_is_set_aside() {
    let mut world = space();
    let doomed = world.add(ball().position([3e38, 0.0]).velocity([3e38, 0.0]));
    world.add(ball());
    world.run(1.0);
    assert_eq!(world.bodies_set_aside().collect::<Vec<_>>(), [doomed]);
}

#[test]
fn a_reused_slot_refuses_the_old_handle_and_inherits_nothing() {
    let mut world = earth();
    world.add(floor());
    let old = world.add(ball().position([0.0, 0.5]).mass(1000.0).user_data(9).linear_damping(3.0));
    world.run(1.0);
    world.body_mut(old).unwrap().apply_force([1e4, 0.0]).unwrap();
    world.remove(old).unwrap();
    let new = world.add(ball().position([0.0, 0.5]));
    assert_eq!(new.index(), old.index());
    assert_eq!(world.body(old).unwrap_err(), Error::StaleHandle("body"));
    assert!(world.remove(old).is_err() && world.body_mut(old).is_err() && !world.contains(BodyId::default()));
    world.step(DT).unwrap();
    assert_below(world.get(new).velocity().length(), 0.01);
    assert_eq!((world.get(new).user_data(), world.get(new).linear_damping()), (0, 0.0));
}

#[test]
fn handles_and_columns_follow_bodies_through_sorting() {
    let mut world = scene("gas", 3000).build().unwrap();
    world.edit_columns(|columns| {
        columns.user_data.iter_mut().zip(columns.id).for_each(|(data, id)| *data = id.to_bits())
    });
    let order = world.columns().id.to_vec();
    world.run(1.0);
    let columns = world.columns();
    assert_ne!(columns.id, order);
    for (row, &id) in columns.id.iter().enumerate() {
        assert_eq!(BodyId::from_bits(columns.user_data[row]), id);
        assert_eq!(world.get(id).position(), Vec2::new(columns.x[row], columns.y[row]));
    }
}

#[test]
fn forces_add_up_for_one_step_and_impulses_act_at_once() {
    let mut world = space();
    let id = world.add(ball().mass(2.0).inertia(4.0));
    let mut body = world.body_mut(id).unwrap();
    body.apply_force([60.0, 0.0]).unwrap();
    body.apply_force_at([60.0, 0.0], [0.0, -2.0]).unwrap();
    body.apply_torque(120.0).unwrap();
    world.run(0.5);
    assert_near(world.get(id).velocity().x, 1.0, 1e-5);
    assert_near(world.get(id).angular_velocity(), 1.0, 1e-5);
    let above = world.get(id).position() + Vec2::Y;
    world.body_mut(id).unwrap().apply_impulse_at([2.0, 0.0], above).unwrap();
    assert_near(world.get(id).velocity().x, 2.0, 1e-5);
    assert_near(world.get(id).angular_velocity(), 0.5, 1e-5);
}

#[test]
fn bounds_are_walls_of_their_material() {
    let bounds = Bounds::new([-5.0, -5.0], [5.0, 5.0])
        .material(shingle::Material::OBSTACLE.friction(0.0).restitution(0.5));
    let mut world = World::new(Settings::default().bounds(bounds)).unwrap();
    let ball = world.add(ball().velocity([8.0, -8.0]).restitution(1.0));
    world.run(1.0);
    assert_near(world.get(ball).velocity().distance(Vec2::new(-4.0, 4.0)), 0.0, 1e-4);
    world.set_bounds(None).unwrap();
    world.run(5.0);
    assert_eq!((world.escaped(bounds.corners()), world.len()), (1, 1));
}

#[test]
fn every_scene_runs_at_any_size() {
    for (recipe, bodies) in scenes::all().flat_map(|recipe| [(recipe, 1), (recipe, 300)]) {
        let mut world = recipe.scene(bodies).unwrap().build().unwrap();
        world.run(0.2);
        assert_eq!(world.bodies_set_aside().count(), 0, "{}", recipe.name);
    }
}

#[test]
fn a_world_can_be_shared_and_cloned() {
    let world = scene("pile", 100).build().unwrap();
    assert_eq!(
        std::thread::scope(|scope| scope.spawn(|| world.clone()).join().unwrap()).state_hash(),
        world.state_hash()
    );
}

#[test]
fn a_large_spawn_gives_the_world_that_single_spawns_do() {
    let body = |index: usize| {
        let shape =
            if index == 40_000 { Shape::rect(0.5, 0.5) } else { Shape::ball(0.3 + 1e-6 * index as f32) };
        let body = Body::dynamic(shape).position([(index % 300) as f32, (index / 300) as f32]);
        body.velocity([0.1, 0.0]).user_data(index as u64).friction(if index < 60_000 { 0.3 } else { 0.5 })
    };
    let (mut bulk, mut single) = (earth(), earth());
    let refused =
        (0..100_000).map(|index| if index == 90_000 { body(index).angle(f32::NAN) } else { body(index) });
    assert!(bulk.spawn_all(refused).is_err() && bulk.is_empty());
    let ids = bulk.spawn_all((0..100_000).map(body)).unwrap();
    assert!((0..100_000).map(|index| single.add(body(index))).eq(ids));
    assert_eq!(bulk.snapshot(), single.snapshot());
}
