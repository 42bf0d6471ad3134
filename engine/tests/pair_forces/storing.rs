//! Pair forces and species in snapshots and scene files.

use super::*;

fn with_every_law() -> World {
    let mut world = scene("particle-life", 1500);
    let ball = |index: usize| Body::dynamic(Shape::ball(0.3)).position([index as f32 * 0.7, 5.0]).species(9);
    world.spawn_all((0..40).map(ball).chain([Body::fixed(Shape::ball(1.0)).species(9)])).unwrap();
    let birds = Flocking::new(2.0).separation(3.0, 1.0).alignment(1.0).cohesion(0.5).cruise(2.0, 1.0);
    let atoms = PairForce::new(LennardJones::new(0.1, 0.5, 1.0)).between(9, 9).max_travel(0.02);
    let ids =
        world.add_pair_forces([soft(1.0, 1.0), soft(2.0, 1.0), atoms, PairForce::new(birds).between(1, 1)]);
    world.remove_pair_force(ids.unwrap()[0]).unwrap();
    world.add_emitter(Emitter::new(Region::circle([9.0; 2], 3.0), point([0.0; 2]).species(4), 20.0)).unwrap();
    world
}

#[test]
fn a_snapshot_goes_on_bit_for_bit() {
    for mut world in
        [with_every_law(), scene("argon", 3000), scene("flock", 3000), scene("particle-life", 3000)]
    {
        for steps in [0, 1, 7] {
            run(&mut world, steps);
            let mut copy = World::restore(&world.snapshot()).unwrap();
            assert!(copy.pair_forces().eq(world.pair_forces()) && copy.species().eq(world.species()));
            run(&mut copy, 12);
            run(&mut world, 12);
            assert_eq!(copy.state_hash(), world.state_hash());
        }
    }
}

/// The fixture is `with_every_law` with fewer points, a wet grain, and softer fluid.
#[test]
fn a_file_with_pair_forces_opens_whole() {
    let bytes = include_bytes!("../fixtures/version-2-particles.snapshot");
    let mut world = World::restore(bytes).unwrap();
    assert!(world.pair_forces().skip(36).eq(with_every_law().pair_forces().skip(36)));
    assert_eq!(world.species().filter(|&species| species == 9).count(), 40);
    assert!(world.bodies().any(|body| body.material().cohesion == 3.0) && world.fluid_compression() == 0.03);
    run(&mut world, 10);
}

#[test]
fn a_closure_waits_to_be_given_again() {
    let force = custom(1.0, |distance| 1.0 - distance);
    let (mut world, _) = world_of(Settings::default(), [point([0.0; 2]), point([0.5, 0.0])], [force.clone()]);
    let mut copy = World::restore(&world.snapshot()).unwrap();
    let mut idle = copy.clone();
    copy.set_pair_force(world.pair_forces().next().unwrap().0, force).unwrap();
    [&mut world, &mut copy, &mut idle].into_iter().for_each(|it| run(it, 5));
    assert_eq!((copy.state_hash(), idle.totals().kinetic_energy), (world.state_hash(), 0.0));
}

#[test]
fn a_closure_that_reads_velocities_goes_on_bit_for_bit() {
    let friction = PairForce::new(CustomLaw::new(2.0, |pairs| {
        for (entry, force) in pairs.repulsion.iter_mut().enumerate() {
            let [own, other] = pairs.bodies.velocities(entry);
            *force = 1.0 - (own - other).dot(pairs.bodies.direction(entry));
        }
    }));
    let (mut world, _) =
        world_of(Settings::default(), [point([0.0; 2]), point([0.5, 0.0])], [friction.clone()]);
    run(&mut world, 3);
    let mut copy = World::restore(&world.snapshot()).unwrap();
    copy.set_pair_force(world.pair_forces().next().unwrap().0, friction).unwrap();
    [&mut world, &mut copy].into_iter().for_each(|it| run(it, 5));
    assert_eq!(copy.state_hash(), world.state_hash());
}

#[test]
fn a_scene_file_keeps_forces_and_species() {
    let world = with_every_law();
    let (copy, _) = World::from_scene_toml(&world.to_scene_toml(&SceneInfo::default()).unwrap()).unwrap();
    assert!(copy.pair_forces().map(|it| it.1).eq(world.pair_forces().map(|it| it.1)));
    assert_within(copy.totals().pair_energy, world.totals().pair_energy, 1e-5);
    assert!(copy.emitters().map(|it| &it.1.template).eq(world.emitters().map(|it| &it.1.template)));
}

#[test]
fn a_mistake_in_a_scene_file_is_named() {
    for (keys, named) in [
        ("law = \"soft_repulsion\"\nstrength = 1", "cutoff"),
        ("law = \"soft_repulsion\"\nstrength = 1\ncutoff = 1\nsigma = 1", "sigma"),
        ("law = \"table\"\nforces = [1, 0]\ncutoff = 1\nfrom = 1", "both `from` and `on`"),
        ("law = \"flocking\"\ncutoff = 1\nspeed = 3", "propulsion"),
        ("law = \"flocking\"\ncutoff = 1\nbetween = [0, 70]", "species"),
    ] {
        let error =
            World::from_scene_toml(&format!("version = 1\n[[pair_force]]\n{keys}")).unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
}
