//! The fixed-step driver, instances and totals.

use shingle::{Body, Bounds, FixedStep, Fluid, Instance, Settings, Shape, Vec2, World};

const DT: f32 = 1.0 / 64.0;

fn empty() -> World {
    World::new(Settings::default()).unwrap()
}

#[test]
fn the_frame_rate_does_not_change_the_simulation() {
    let hash = |frames: u32| {
        let mut world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
        world.spawn(Body::dynamic(Shape::ball(0.5))).unwrap();
        let mut driver = FixedStep::new(DT).unwrap();
        let steps: u32 =
            (0..frames).map(|_| driver.advance(&mut world, 1.001 / frames as f32).unwrap()).sum();
        assert_eq!(steps, 64);
        world.state_hash()
    };
    assert!([30, 60, 144, 1000].into_iter().all(|frames| hash(frames) == hash(24)));
}

#[test]
fn a_stall_is_not_caught_up() {
    let (mut world, mut driver) = (empty(), FixedStep::new(DT).unwrap().max_steps(3));
    assert_eq!(driver.advance(&mut world, 10.0), Ok(3));
    assert_eq!(driver.dropped_time() + world.time(), 10.0);
    assert_eq!(driver.advance(&mut world, DT), Ok(1));
    assert_eq!(driver.advance(&mut world, f32::MAX), Ok(3));
    assert!(driver.advance(&mut world, f32::NAN).is_err() && FixedStep::new(0.0).is_err());
}

#[test]
fn drawn_poses_trail_the_clock_by_one_step() {
    let (mut world, mut driver) = (empty(), FixedStep::new(DT).unwrap());
    // It turns about its centre of mass, which is not its origin.
    let hammer = Body::dynamic(Shape::rect(1.0, 1.0).placed([2.0, 0.0], 0.0));
    let id = world.spawn(hammer.velocity([3.0, 0.0]).angular_velocity(5.0)).unwrap();
    let mut instances = Vec::new();
    for frame in 2..200 {
        driver.advance(&mut world, if frame == 2 { 0.02 } else { 0.01 }).unwrap();
        let time = 0.01 * f64::from(frame) - f64::from(DT);
        let arm = glam::DVec2::from_angle(5.0 * time);
        let (position, angle) = driver.pose(&world, id).unwrap();
        assert!(position.as_dvec2().distance(glam::dvec2(2.0 + 3.0 * time, 0.0) - 2.0 * arm) < 1e-3);
        assert!(glam::DVec2::from_angle(angle.into()).distance(arm) < 1e-3);
        driver.instances(&world, &mut instances);
        assert_eq!((instances[0].position, instances[0].angle), (position, angle));
    }
}

#[test]
fn jumps_are_not_smeared() {
    let bounds = Bounds::new([0.0, 0.0], [10.0, 10.0]).wrapping(true, true);
    let mut world = World::new(Settings::default().bounds(bounds)).unwrap();
    let ball = || Body::dynamic(Shape::ball(0.1));
    let id = world.spawn(ball().position([9.99, 5.0]).velocity([6.4, 0.0])).unwrap();
    let mut driver = FixedStep::new(DT).unwrap();
    driver.advance(&mut world, 1.5 * DT).unwrap();
    assert!(driver.pose(&world, id).unwrap().0.distance(Vec2::new(0.04, 5.0)) < 1e-4);
    world.body_mut(id).unwrap().set_position([5.0, 1.0]).unwrap();
    assert!(driver.pose(&world, id).unwrap().0.distance(Vec2::new(5.0, 1.0)) < 0.06);
    world.remove(id).unwrap();
    let heir = world.spawn(ball().position([2.0, 2.0])).unwrap();
    assert_eq!(driver.pose(&world, heir), Ok((Vec2::splat(2.0), 0.0)));
}

#[test]
fn instances_tell_bodies_apart() {
    let mut world = empty();
    let bodies = [
        (Body::dynamic(Shape::ball(0.5)), 0),
        (Body::dynamic(Shape::rect(1.0, 2.0)), Instance::SHAPED),
        (Fluid::WATER.particle(0.1), Instance::FLUID),
        (Body::fixed(Shape::ball(1.0)).sensor(true), Instance::FIXED | Instance::SENSOR),
        (Body::kinematic(Shape::capsule(1.0, 0.2)), Instance::KINEMATIC | Instance::SHAPED),
    ];
    for (index, (body, flags)) in bodies.into_iter().enumerate() {
        world.spawn(body.position([index as f32, 1.0]).user_data(flags.into())).unwrap();
    }
    let mut instances = vec![Instance::default(); 9];
    world.instances(&mut instances);
    assert_eq!(bytemuck::cast_slice::<_, u8>(&instances).len(), 5 * 48);
    for instance in instances {
        let body = world.body(instance.id).unwrap();
        assert_eq!((instance.position, instance.radius), (body.position(), body.radius()));
        assert_eq!(u64::from(instance.flags), instance.user_data);
    }
}

#[test]
fn totals_match_the_textbook() {
    let mut world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
    let disc = |mass| Body::dynamic(Shape::ball(1.0)).mass(mass);
    world.spawn(disc(2.0).position([0.0, 3.0]).velocity([4.0, 0.0]).angular_velocity(2.0)).unwrap();
    world.spawn(disc(6.0).position([4.0, 1.0]).velocity([0.0, 1.0]).gravity_scale(0.5)).unwrap();
    world.spawn(Body::kinematic(Shape::ball(1.0)).position([50.0, 0.0]).velocity([9.0, 9.0])).unwrap();
    let totals = world.totals();
    let found = [totals.mass, totals.angular_momentum, totals.kinetic_energy, totals.potential_energy];
    for (found, expected) in found.into_iter().zip([8.0, -24.0 + 2.0 + 24.0, 16.0 + 2.0 + 3.0, 60.0 + 30.0]) {
        assert!((found - expected).abs() < 1e-4);
    }
    assert!(totals.momentum.abs_diff_eq(Vec2::new(8.0, 6.0), 1e-5));
    assert!(totals.center_of_mass.abs_diff_eq(Vec2::new(3.0, 1.5), 1e-5));
}

#[test]
fn the_public_types_cross_threads() {
    use shingle::*;

    fn shared<T: Send + Sync + std::fmt::Debug>() {}
    shared::<(World, Settings, Body, Shape, Joint, Field, SoftBody, Fluid, Fill, Emitter, Sink, FixedStep)>();
    shared::<(BodyRef, BodyMut, JointRef, SoftBodyRef, Columns, ColumnsMut, ForceChunk, Query)>();
    shared::<(Events, Stats, Error, SceneError, SnapshotError, SceneInfo, scenes::Scene)>();
}
