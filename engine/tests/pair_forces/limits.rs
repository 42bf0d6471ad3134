//! Bad values, crowds that are too large, and closures that misbehave.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;

#[test]
fn a_bad_parameter_is_named_and_changes_nothing() {
    let mut world = World::new(torus([10.0; 2])).unwrap();
    for (force, named) in [
        (soft(1.0, 0.0), "cutoff"),
        (soft(f32::NAN, 1.0), "strength"),
        (soft(1.0, 5.1), "half of the size of a world that wraps"),
        (soft(1.0, 1.0).between(0, 64), "species"),
        (soft(1.0, 1.0).max_travel(-1.0), "max_travel"),
        (PairForce::new(LennardJones::new(-1.0, 1.0, 2.5)), "epsilon"),
        (PairForce::new(LennardJones::new(1.0, f32::INFINITY, 2.5)), "sigma"),
        (PairForce::new(ForceTable::new([1.0], 1.0)), "at least 2"),
        (PairForce::new(ForceTable::new([1.0, f32::NAN], 1.0)), "a force in a table"),
        (PairForce::new(Flocking::new(1.0).separation(1.0, 2.0)), "spacing"),
        (PairForce::new(Flocking::new(1.0).alignment(-1.0)), "alignment"),
    ] {
        let error = world.add_pair_forces([soft(1.0, 1.0), force]).unwrap_err().to_string();
        assert!(error.contains(named) && world.pair_forces().count() == 0, "{error}");
    }
    assert!(world.add_pair_forces(std::iter::repeat(soft(1.0, 1.0))).is_err());
    assert!(world.add_pair_forces(vec![soft(1.0, 1.0); 33]).is_err());
    assert!(world.spawn(point([0.0; 2]).species(64)).is_err() && world.neighbours(5.1).is_err());

    let id = world.add_pair_force(soft(1.0, 5.0)).unwrap();
    let narrow = Some(Bounds::new([0.0; 2], [9.0, 50.0]).wrapping(true, false));
    assert!(world.set_bounds(narrow).is_err());
    run(&mut world, 2);
    world.remove_pair_force(id).unwrap();
    assert!(world.set_bounds(narrow).is_ok() && world.pair_force(id).is_err());
}

#[test]
fn too_many_pairs_are_refused_whether_the_cutoff_or_the_crowd_comes_last() {
    let lattice = || (0..20_000).map(|index| point([(index % 200) as f32, (index / 200) as f32]));
    let is_too_many = |error: Error| matches!(error, Error::LimitExceeded { limit: World::MAX_PAIRS, .. });
    let (mut world, _) = world_of(Settings::default(), lattice(), []);
    assert!(is_too_many(world.add_pair_force(soft(1.0, 500.0)).unwrap_err()));
    assert!(is_too_many(world.neighbours(500.0).unwrap_err()));

    let mut world = World::new(Settings::default()).unwrap();
    let id = world.add_pair_force(soft(1.0, 500.0)).unwrap();
    world.spawn_all(lattice()).unwrap();
    let before = world.state_hash();
    assert!(is_too_many(world.step(DT).unwrap_err()) && world.totals().pair_energy.is_nan());
    assert_eq!((world.state_hash(), world.time()), (before, 0.0));
    world.set_pair_force(id, soft(1.0, 1.5)).unwrap();
    run(&mut world, 1);
    assert!(world.totals().kinetic_energy > 0.0);
}

#[test]
fn the_long_cutoff_of_a_species_with_no_bodies_costs_nothing() {
    let prey = (0..60_000).map(|index| point(Vec2::new((index % 250) as f32, (index / 250) as f32) * 0.9));
    let forces = [soft(1.0, 1.0).between(0, 0), soft(1.0, 40.0).between(0, 1)];
    let (mut world, _) = world_of(Settings::default(), prey, forces);
    run(&mut world, 2);
    world.spawn(point([100.0; 2]).species(1)).unwrap();
    run(&mut world, 2);
    assert!(world.totals().kinetic_energy > 0.0);
}

#[test]
fn a_closure_that_panics_leaves_a_whole_step_and_a_world_that_goes_on() {
    for is_field in [false, true] {
        let calls = Arc::new(AtomicUsize::new(0));
        let call = move || assert_ne!(calls.fetch_add(1, Relaxed), 15, "the closure's own words");
        let mut world = scene("argon", 6000);
        let first = world.totals().energy();
        if is_field {
            world.add_field(Field::custom(move |_| call())).unwrap();
        } else {
            world.add_pair_force(PairForce::new(CustomLaw::new(1.0, move |_| call()))).unwrap();
        }

        let panic = catch_unwind(AssertUnwindSafe(|| world.step(DT))).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains("the closure's own words"));
        assert_eq!(world.time(), f64::from(DT));
        run(&mut world, 10);
        assert_within(world.totals().energy(), first, 0.005);
    }
}

#[test]
fn answers_that_are_not_finite_are_ignored_and_a_broken_body_spoils_no_neighbour() {
    let bodies = [point([0.0; 2]), point([0.5, 0.0]), point([0.0, 0.5]).velocity([3e38, 0.0])];
    let (mut world, ids) = world_of(Settings::default(), bodies, [soft(1.0, 1.0), custom(1.0, |_| f32::NAN)]);
    (0..3).for_each(|_| world.step(1.0).unwrap());
    assert!(velocity(&world, ids[1]).x > 0.1 && world.body(ids[0]).unwrap().is_enabled());
    assert!(!world.body(ids[2]).unwrap().is_enabled());
}
