//! How fluid rests and flows.

use super::*;

#[test]
fn still_water_keeps_its_depth_and_its_pressure_grows_linearly() {
    let mut world = pool([100, 50], 0.02);
    run(&mut world, 10.0);
    assert_eq!(world.particles().count(), 5000);
    assert!(all_within(&world, [Vec2::ZERO, Vec2::new(2.0, 1.03)]));
    let depth = depth_of(&world, |_| true);
    assert_near(depth, 1.0, 0.03);
    assert!(rms_speed(&world) < 0.02, "{}", rms_speed(&world));
    assert!(world.fluid_stats().mean_compression < 0.02);
    for band in 0..10 {
        let inside = || world.particles().filter(|it| (it.position.y * 10.0) as usize == band);
        let expected = GRAVITY * (depth - mean(inside().map(|it| it.position.y)));
        let pressure = mean(inside().map(|it| it.pressure));
        assert!((pressure - expected).abs() < 0.05 * GRAVITY * depth, "{pressure} for {expected}");
    }
}

#[test]
fn a_tank_sloshes_at_the_period_of_linear_waves() {
    for size in [[50, 25], [80, 16]] {
        let [width, depth] = size.map(|count| count as f32 * 0.02);
        let (mut world, wavenumber) = (pool(size, 0.02), PI / width);
        world.set_gravity([1.0, -GRAVITY]).unwrap();
        run(&mut world, 0.4);
        world.set_gravity([0.0, -GRAVITY]).unwrap();
        let sway = record(&mut world, 4.5, |world| mean_of(world, |it| it.position.x) - 0.5 * width);
        let frequency = (GRAVITY * wavenumber * (wavenumber * depth).tanh()).sqrt();
        assert_near(period_of(&sway), TAU / frequency, 0.05);
    }
}

#[test]
fn water_poured_into_one_arm_of_a_u_tube_levels_out() {
    let (mut world, spacing) = (tank(0.9, 2.5), 0.025);
    world.spawn(Body::fixed(Shape::rect(0.3, 2.5)).position([0.45, 1.5])).unwrap();
    let drop = WATER.particle(spacing).velocity([0.0, -1.0]);
    world.add_emitter(Emitter::new(Region::rect([0.05, 1.2], [0.25, 1.5]), drop, 400.0).limit(800)).unwrap();
    run(&mut world, 14.0);
    assert_eq!(world.particles().count(), 800);
    let level = |left: bool| {
        let arm = world.particles().filter(|it| (it.position.x < 0.45) == left);
        arm.map(|it| it.position.y).fold(0.0, f32::max)
    };
    assert!((level(true) - level(false)).abs() < 2.0 * spacing, "{} and {}", level(true), level(false));
    assert_near(level(false), 0.25 + (800.0 * spacing * spacing - 0.9 * 0.25) / 0.6, 0.05);
}

#[test]
fn heavy_fluid_sinks_under_light_fluid() {
    let mut world = tank(1.0, 2.0);
    world.spawn_all(WATER.block([0.0, 0.0], [40, 12], 0.025)).unwrap();
    world.spawn_all(WATER.density(2.0).block([0.0, 0.3], [40, 12], 0.025)).unwrap();
    run(&mut world, 10.0);
    // A film of the first fluid, one particle thick, stays on the walls.
    let clear = world.particles().filter(|it| it.position.min_element().min(1.0 - it.position.x) > 0.025);
    let sorted = mean(clear.map(|it| f32::from((it.position.y < 0.31) == (it.fluid.density == 2.0))));
    assert!(sorted > 0.9, "{sorted}");
}

#[test]
fn a_viscous_film_runs_down_a_slope_at_nusselts_speed() {
    let (depth, pull, viscosity) = (0.3, 1.0, 0.05);
    let mut world = open([pull, -GRAVITY]);
    world.set_bounds(Some(Bounds::new([0.0, 0.0], [0.5, 1.0]).wrapping(true, false))).unwrap();
    world.spawn_all(WATER.viscosity(viscosity).block([0.0, 0.0], [25, 15], 0.02)).unwrap();
    run(&mut world, 4.0);
    assert_near(mean_of(&world, |it| it.velocity.x), pull * depth * depth / (3.0 * viscosity), 0.1);
}

#[test]
fn softer_water_is_compressed_as_far_as_it_may_be_and_takes_fewer_substeps() {
    let substeps = [0.0025, 0.01, 0.04, 0.05].map(|compression| {
        let mut world = pool([20, 60], 0.02);
        world.set_fluid_compression(compression).unwrap();
        run(&mut world, 4.0);
        assert_near(world.fluid_stats().mean_compression, compression, 0.2);
        assert!(rms_speed(&world) < 0.02, "{} at {compression}", rms_speed(&world));
        world.stats().substeps as f32
    });
    assert_near(substeps[0] / substeps[1], 2.0, 0.15);
    assert_near(substeps[1] / substeps[2], 2.0, 0.15);
}

#[test]
fn jets_that_meet_head_on_do_not_pass_through_each_other() {
    for (compression, wraps) in [(0.01, false), (0.05, false), (0.01, true)] {
        let mut world = open([0.0, 0.0]);
        world.set_fluid_compression(compression).unwrap();
        // They meet at x = 0, which is a seam if the world wraps.
        world.set_bounds(wraps.then(|| Bounds::new([0.0, -8.0], [16.0, 8.0]).wrapping(true, true))).unwrap();
        let jet = |x: f32, speed: f32| {
            WATER.block([x, -0.3], [20, 30], 0.02).map(move |it| it.velocity([speed, 0.0]))
        };
        world.spawn_all(jet(-0.63, 10.0).chain(jet(0.23, -10.0))).unwrap();
        let energies = record(&mut world, 0.15, |world| rms_speed(world).powi(2) / 100.0);
        assert!(energies.iter().all(|&energy| energy < 1.01), "{energies:?}");
        // Incompressible jets would turn aside altogether.
        assert!(mean_of(&world, |it| it.velocity.y.abs()) > mean_of(&world, |it| it.velocity.x.abs()));
    }
}

#[test]
fn a_dam_breaks_without_gaining_energy_or_losing_water() {
    for compression in [0.01, 0.05] {
        let scene = scenes::find("dam-break").unwrap().scene(4000).unwrap();
        let mut world = scene.build().unwrap();
        world.set_fluid_compression(compression).unwrap();
        let energy =
            |world: &World| mean_of(world, |it| GRAVITY * it.position.y + 0.5 * it.velocity.length_squared());
        let start = energy(&world);
        let compressions = record(&mut world, 2.0, |world| {
            assert!(energy(world) < 1.02 * start && all_within(world, scene.arena));
            world.fluid_stats().mean_compression
        });
        assert_eq!(world.particles().count(), 4000);
        assert!(mean(compressions) < compression);
        assert!(world.particles().any(|it| it.position.x > 0.9 * scene.arena[1].x));
    }
}

#[test]
fn colliding_drops_of_unlike_fluids_keep_their_momentum() {
    let mut world = open([0.0, 0.0]);
    let syrup = WATER.density(3.0).viscosity(0.01).surface_tension(0.05);
    world.spawn_all(WATER.block([-0.5, -0.1], [20, 20], 0.02).map(|it| it.velocity([2.0, 0.0]))).unwrap();
    world.spawn_all(syrup.block([0.1, -0.2], [10, 10], 0.04)).unwrap();
    let mass = |it: Particle| it.fluid.density * it.spacing * it.spacing;
    let momenta = |world: &World| {
        [
            mean_of(world, |it| mass(it) * it.velocity.x),
            mean_of(world, |it| mass(it) * it.position.perp_dot(it.velocity)),
        ]
    };
    let before = momenta(&world);
    run(&mut world, 1.0);
    assert_near(momenta(&world)[0], before[0], 0.001);
    assert_near(momenta(&world)[1], before[1], 0.01);
    assert!(mean(world.particles().filter(|it| it.fluid == syrup).map(|it| it.velocity.x)) > 0.3);
}

#[test]
fn fine_and_coarse_particles_fill_their_own_areas() {
    let mut world = tank(0.8, 2.0);
    world.spawn_all(WATER.block([0.0, 0.0], [20, 24], 0.02)).unwrap();
    world.spawn_all(WATER.block([0.4, 0.0], [10, 12], 0.04)).unwrap();
    run(&mut world, 3.0);
    let area = |it: Particle| it.spacing * it.spacing;
    assert_near(2.0 * mean_of(&world, |it| area(it) * it.position.y) / mean_of(&world, area), 0.48, 0.03);
    assert!(rms_speed(&world) < 0.05, "{}", rms_speed(&world));
}

#[test]
fn a_field_holds_a_planet_of_water_together() {
    let mut world = open([0.0, 0.0]);
    world.spawn_all(WATER.block([-0.6, -0.3], [40, 20], 0.03).map(|it| it.linear_damping(2.0))).unwrap();
    world.add_field(Field::point_gravity([0.0, 0.0], 3.0, 0.3)).unwrap();
    run(&mut world, 4.0);
    assert_near(mean_of(&world, |it| it.position.length()), 2.0 / 3.0 * (1.2 * 0.6 / PI).sqrt(), 0.03);
    assert!(world.fluid_stats().mean_compression < 0.02, "{:?}", world.fluid_stats());
}

#[test]
fn a_particle_that_is_given_another_fluid_flows_as_that() {
    let (oil, tank) = (Fluid::WATER.density(0.5).viscosity(0.01), Bounds::new([0.0, 0.0], [1.0, 1.0]));
    let mut changed = World::new(Settings::default().bounds(tank)).unwrap();
    for id in changed.spawn_all(Fluid::WATER.block([0.0, 0.0], [8, 8], 0.0625)).unwrap() {
        changed.body_mut(id).unwrap().set_fluid(oil).unwrap();
    }
    let mut made = World::new(changed.settings()).unwrap();
    made.spawn_all(oil.block([0.0, 0.0], [8, 8], 0.0625)).unwrap();
    for world in [&mut changed, &mut made] {
        (0..10).for_each(|_| world.step(1.0 / 60.0).unwrap());
    }
    let [found, wanted] = [&changed, &made].map(World::totals);
    assert_eq!(found.mass, wanted.mass);
    assert!((found.kinetic_energy / wanted.kinetic_energy - 1.0).abs() < 1e-3);

    let (particle, walls) = (made.columns().id[0], made.walls().unwrap());
    assert!(made.body_mut(particle).unwrap().set_fluid(oil.viscosity(-1.0)).is_err());
    assert!(made.body_mut(walls).unwrap().set_fluid(oil).is_err());
}
