//! The engine evaluates forces as often as they need, in any units.

use super::*;

#[test]
fn argon_ends_where_lammps_does_and_keeps_energy_and_momentum() {
    let mut world = scene("argon", 10_000);
    let (first, count) = (world.totals(), world.len() as f32);
    assert_within(first.temperature, 1.5, 1e-5);
    let mut means = [0.0; 3];
    for step in 0..375 {
        world.step(0.02).unwrap();
        if step >= 275 && step % 5 == 4 {
            let now = world.totals();
            let figures = [now.temperature, now.pair_energy / count, now.pressure];
            means.iter_mut().zip(figures).for_each(|(mean, figure)| *mean += figure / 20.0);
        }
    }
    means.into_iter().zip([1.130, -1.708, 2.24]).for_each(|(mean, theirs)| assert_within(mean, theirs, 0.02));
    assert_within(world.totals().energy(), first.energy(), 0.002);
    assert!(world.totals().momentum.length() < 0.01, "{}", world.totals().momentum);
}

#[test]
fn two_atoms_rebound_with_their_energy_at_any_speed_size_mass_and_step() {
    for (sigma, speed, heavy, dt) in [
        (1.0, 1.0, 1.0, DT),
        (1.0, 30.0, 1.0, DT),
        (1.0, 1.0, 1.0, 1.0),
        (8.0, 600.0, 1e4, DT),
        (1e-4, 1e-3, 100.0, DT),
    ] {
        let law = LennardJones::new(0.01 * speed * speed, sigma, 2.5 * sigma);
        let bodies = [point([-5.0 * sigma, 0.0]).velocity([speed, 0.0]), point([0.0, 0.0]).mass(heavy)];
        let (mut world, ids) = world_of(Settings::default(), bodies, [PairForce::new(law)]);
        while world.time() < f64::from(12.0 * sigma / speed) {
            world.step(dt).unwrap();
            assert_eq!(world.stats().shortfall, None);
        }
        assert_within(world.totals().energy(), 0.5 * speed * speed, 0.01);
        assert_within(velocity(&world, ids[1]).x, 2.0 * speed / (1.0 + heavy), 0.01);
    }
}

#[test]
fn a_stiff_law_is_foreseen_even_in_a_closure() {
    for force in [soft(1e5, 1.0), custom(1.0, |distance| 1e5 * (1.0 - distance))] {
        let bodies = [point([-1.2, 0.0]).velocity([1.0, 0.0]), point([0.0, 0.0])];
        let (mut world, ids) = world_of(Settings::default(), bodies, [force]);
        run(&mut world, 30);
        assert_within(velocity(&world, ids[1]).x, 1.0, 0.01);
    }
}

#[test]
fn a_bound_pair_swings_for_a_minute_with_no_drift() {
    let (mut world, _) = world_of(Settings::default(), [point([0.0, 0.0]), point([1.4, 0.0])], [atoms()]);
    let first = world.totals().energy();
    for _ in 0..3600 {
        run(&mut world, 1);
        assert_within(world.totals().energy(), first, 0.002);
    }
}

#[test]
fn atoms_that_start_inside_each_other_part_with_the_energy_that_they_had() {
    let (mut world, _) = world_of(Settings::default(), [point([0.0, 0.0]), point([0.1, 0.0])], [atoms()]);
    let first = world.totals().energy();
    world.set_max_substeps(4096).unwrap();
    run(&mut world, 3);
    assert_within(world.totals().kinetic_energy, first, 0.02);
}

#[test]
fn a_cap_that_is_too_low_is_reported() {
    let bodies = [point([0.0, 0.0]), point([0.7, 0.0])];
    let (mut world, _) = world_of(Settings::default().fixed_budget(4), bodies, [atoms()]);
    run(&mut world, 1);
    assert!(world.stats().shortfall.is_some());
}

#[test]
fn balls_that_attract_rest_against_each_other_or_keep_bouncing() {
    let pair = |restitution: f32| {
        let ball = |x| Body::dynamic(Shape::ball(0.5)).mass(1.0).restitution(restitution).position([x, 0.0]);
        let pull = PairForce::new(ForceTable::new([-10.0; 2], 3.0));
        let (mut world, ids) = world_of(Settings::default(), [ball(-1.0), ball(1.0)], [pull]);
        let first = world.totals();
        run(&mut world, 600);
        (first, world, ids)
    };
    let (_, world, ids) = pair(0.0);
    assert_within(world.body(ids[1]).unwrap().position().x, 0.5, 0.01);
    assert!(velocity(&world, ids[1]).length() < 1e-3);
    assert_within(world.contacts().next().unwrap().force().length(), 10.0, 0.01);
    let (first, world, _) = pair(1.0);
    assert_within(world.totals().energy(), first.energy(), 0.02);
}

#[test]
fn bodies_that_no_force_names_still_sleep() {
    let floor = Body::fixed(Shape::rect(40.0, 1.0)).position([0.0, -0.5]);
    let ball = |x, species| Body::dynamic(Shape::ball(0.5)).position([x, 0.5]).species(species);
    let settings = Settings::default().gravity([0.0, -10.0]);
    let (mut world, ids) =
        world_of(settings, [ball(-5.0, 0), ball(5.0, 1), floor], [soft(1.0, 1.0).between(1, 1)]);
    run(&mut world, 300);
    assert_eq!(world.columns().id[..world.columns().awake], [ids[1]]);
    world.body_mut(ids[0]).unwrap().set_species(1).unwrap();
    assert_eq!(world.columns().awake, 2);
}

#[test]
fn a_point_that_falls_away_for_ever_does_not_set_the_pace() {
    let lattice = (0..400).map(|index| point(Vec2::new((index % 20) as f32, (index / 20) as f32) * 1.2));
    let runaway = point([0.0, -100.0]).velocity([0.0, -1e4]);
    let (mut world, _) = world_of(Settings::default(), lattice.chain([runaway]), [atoms()]);
    run(&mut world, 10);
    assert_eq!((world.stats().substeps, world.stats().shortfall), (4, None));
}

#[test]
fn a_point_that_leaves_the_crowd_still_rebounds_from_one_far_away() {
    for gap in [20.0, 20.3, 20.7] {
        let lattice = (0..400).map(|index| point(Vec2::new((index % 20) as f32, (index / 20) as f32) * 3.0));
        let strays = [point([100.0, 0.0]).velocity([100.0, 0.0]), point([100.0 + gap, 0.0])];
        let (mut world, ids) = world_of(Settings::default(), lattice.chain(strays), [atoms()]);
        world.set_max_substeps(1024).unwrap();
        run(&mut world, 20);
        assert_within(velocity(&world, ids[401]).x, 100.0, 0.02);
    }
}

#[test]
fn a_point_that_floats_on_a_pair_force_has_no_velocity() {
    let bodies = [point([0.0, 0.5]).linear_damping(3.0), Body::fixed(Shape::point())];
    let (mut world, ids) = world_of(Settings::default().gravity([0.0, -10.0]), bodies, [soft(20.0, 1.0)]);
    run(&mut world, 300);
    assert!(velocity(&world, ids[0]).length() < 1e-4, "{}", velocity(&world, ids[0]));
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    for name in ["argon", "flock", "particle-life"] {
        let hash = |threads: usize| {
            let (mut world, pool) =
                (scene(name, 5000), rayon::ThreadPoolBuilder::new().num_threads(threads).build());
            pool.unwrap().install(|| {
                run(&mut world, 20);
                (world.state_hash(), world.totals(), world.neighbours(2.0).unwrap().mean_velocities())
            })
        };
        assert!(hash(1) == hash(3), "{name}");
    }
}
