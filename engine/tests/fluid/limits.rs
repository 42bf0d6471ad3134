//! Units, threads, and input that is bad or extreme.

use super::*;

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let hash = |threads: usize| {
        let mut world = scenes::find("waterwheel").unwrap().scene(3000).unwrap().build().unwrap();
        let oil = WATER.density(0.8).viscosity(0.001).surface_tension(0.02);
        world.spawn_all(oil.block([1.2, 1.0], [15, 15], 0.04)).unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| run(&mut world, 0.6));
        world.state_hash()
    };
    assert_eq!([hash(2), hash(3), hash(8)], [hash(1); 3]);
}

#[test]
fn a_splash_is_the_same_in_any_unit_and_any_direction() {
    let reach = |scale: f32, density: f32, up: f32| {
        let mut world = open([0.0, -up * GRAVITY * scale]);
        world.set_bounds(Some(Bounds::new([0.0, -scale], [2.0 * scale, scale]))).unwrap();
        let corner = Vec2::new(0.0, if up > 0.0 { -1.0 } else { 0.4 }) * scale;
        world.spawn_all(WATER.density(density).block(corner, [15, 20], 0.03 * scale)).unwrap();
        run(&mut world, 0.5);
        mean_of(&world, |it| it.position.x) / scale
    };
    let plain = reach(1.0, 1.0, 1.0);
    for (scale, density, up) in [(128.0, 1000.0, 1.0), (1.0 / 128.0, 1e-3, 1.0), (1.0, 1.0, -1.0)] {
        assert_near(reach(scale, density, up), plain, 0.01);
    }
}

#[test]
fn water_rests_at_any_time_step_and_number_of_substeps() {
    for (dt, substeps) in [(1.0 / 15.0, 4), (1.0 / 500.0, 4), (DT, 1), (DT, 7)] {
        let mut world = pool([20, 20], 0.03);
        world.set_substeps(substeps).unwrap();
        (0..(3.0 / dt) as usize).for_each(|_| world.step(dt).unwrap());
        assert_near(depth_of(&world, |_| true), 0.6, 0.03);
        assert!(rms_speed(&world) < 0.02, "{} at {dt} and {substeps}", rms_speed(&world));
    }
}

#[test]
fn particles_on_one_spot_part_gently() {
    let mut world = open([0.0, 0.0]);
    world.spawn_all((0..300).map(|_| WATER.particle(0.1))).unwrap();
    let speeds = record(&mut world, 10.0, rms_speed);
    let spread = [0, 1].map(|axis| mean_of(&world, |it| it.position[axis].powi(2)).sqrt());
    assert!(speeds.iter().all(|&speed| speed < 2.0));
    // A disc of their area has a spread of 0.49 on each axis.
    assert!(spread.iter().all(|&spread| spread > 0.4), "{spread:?}");
}

#[test]
fn a_drop_that_falls_for_ever_costs_no_slices() {
    let slices = |runaways: usize| {
        let mut world = pool([20, 10], 0.03);
        world
            .spawn_all(WATER.block([5.0, -5.0], [runaways, 3], 0.03).map(|it| it.velocity([0.0, -1.0])))
            .unwrap();
        run(&mut world, 5.0);
        world.fluid_stats().slices
    };
    assert_eq!(slices(3), slices(0));
}

#[test]
fn a_world_whose_fluid_is_gone_takes_whole_steps_again() {
    let mut world = pool([10, 10], 0.03);
    run(&mut world, 0.1);
    assert!(world.fluid_stats().slices > 0 && world.stats().substeps > 4);
    world.retain(|body| body.fluid().is_none());
    world.step(DT).unwrap();
    assert_eq!((world.fluid_stats(), world.stats().substeps), (Default::default(), 4));
}

#[test]
fn bad_fluids_are_refused_by_name() {
    let mut world = open([0.0, 0.0]);
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        for (name, fluid) in [
            ("density", WATER.density(bad)),
            ("viscosity", WATER.viscosity(bad)),
            ("surface_tension", WATER.surface_tension(bad)),
        ] {
            let error = world.spawn(fluid.particle(0.1)).unwrap_err();
            assert!(matches!(error, Error::InvalidValue { field, .. } if field == name), "{error}");
        }
        assert!(world.spawn(WATER.particle(bad)).is_err());
    }
    assert!(world.spawn(WATER.particle(0.1).shape(Shape::rect(1.0, 1.0))).is_err());
    let flood = world.spawn_all(WATER.block([0.0, 0.0], [usize::MAX; 2], 0.1));
    assert!(matches!(flood, Err(Error::LimitExceeded { .. })) && world.is_empty());
}

#[test]
fn a_bad_compression_is_refused_by_name() {
    let mut world = open([0.0, 0.0]);
    for bad in [0.0, -0.01, 0.0009, 0.06, f32::NAN, f32::INFINITY] {
        let error = world.set_fluid_compression(bad).unwrap_err();
        assert!(matches!(error, Error::InvalidValue { field: "fluid_compression", .. }), "{error}");
        assert!(World::new(Settings::default().fluid_compression(bad)).is_err());
    }
    assert_eq!(world.fluid_compression(), 0.01);
}

#[test]
fn a_soft_splash_with_tension_resumes_bit_for_bit_from_a_snapshot() {
    let mut world = tank(2.0, 2.0);
    world.set_fluid_compression(0.03).unwrap();
    world.spawn_all(WATER.surface_tension(0.02).block([0.0, 0.0], [15, 50], 0.02)).unwrap();
    world.spawn(Body::fixed(Shape::ball(0.1)).position([0.7, 0.0])).unwrap();
    for _ in 0..8 {
        let mut copy = World::restore(&world.snapshot()).unwrap();
        [&mut world, &mut copy].into_iter().for_each(|world| run(world, 0.1));
        assert_eq!(copy.state_hash(), world.state_hash());
    }
    assert_eq!(World::restore(&world.snapshot_without_caches()).unwrap().fluid_compression(), 0.03);
}

#[test]
fn a_scene_file_keeps_the_compression_and_refuses_a_bad_one() {
    let (world, info) = World::from_scene_toml("version = 1\n[world]\nfluid_compression = 0.04").unwrap();
    let text = world.to_scene_toml(&info).unwrap();
    assert_eq!(World::from_scene_toml(&text).unwrap().0.fluid_compression(), 0.04);
    let error = World::from_scene_toml(&text.replace("0.04", "0.4")).unwrap_err();
    assert!(error.to_string().contains("fluid_compression"), "{error}");
}

#[test]
fn extreme_fluids_stay_in_their_tank_within_the_most_slices() {
    let fluids = [WATER.viscosity(1e30), WATER.surface_tension(1e30), WATER.density(1e-20)];
    for (fluid, gravity) in fluids.map(|fluid| (fluid, GRAVITY)).into_iter().chain([(WATER, 1e7)]) {
        let mut world = pool([10, 5], 0.03);
        world.set_gravity([0.0, -gravity]).unwrap();
        world.spawn_all(fluid.block([0.0, 0.2], [8, 5], 0.03)).unwrap();
        run(&mut world, 0.3);
        assert!(world.fluid_stats().slices <= world.max_slices());
        assert!(
            world.particles().count() == 90 && all_within(&world, [Vec2::ZERO, Vec2::new(0.3, 0.6)]),
            "{fluid:?}"
        );
    }
}

#[test]
fn a_particle_that_is_not_finite_spoils_no_other() {
    let mut world = pool([20, 10], 0.03);
    run(&mut world, 0.2);
    world.edit_columns(|columns| (columns.velocity_x[50], columns.x[90]) = (f32::NAN, 3e38));
    run(&mut world, 1.0);
    assert_eq!((world.bodies_set_aside().count(), world.particles().count()), (1, 199));
    assert_near(depth_of(&world, |it| it.position.x < 1.0), 0.3, 0.04);
}
