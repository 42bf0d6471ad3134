//! Stress, pressure, temperature and stored energy.

use super::*;

#[test]
fn a_lattice_has_the_same_stress_at_every_point() {
    let lattice = (0..100).map(|index| point(Vec2::new((index % 10) as f32, (index / 10) as f32) * 0.8));
    let (mut world, _) = world_of(torus([8.0; 2]), lattice, [soft(10.0, 1.0)]);
    run(&mut world, 1);
    let stresses = world.stresses();
    for row in 0..100 {
        [stresses.xx[row], stresses.yy[row]].into_iter().for_each(|it| assert_within(it, 2.5, 1e-4));
        assert!(stresses.xy[row].abs() < 1e-4);
    }
    assert_within(world.totals().pressure, 2.5, 1e-4);
    assert_within(world.totals().pair_energy, 200.0 * 0.2, 1e-4);
}

#[test]
fn the_energy_of_each_law_is_the_work_that_it_does() {
    let closure = CustomLaw::new(2.0, |pairs| {
        pairs.repulsion.fill(3.0);
        pairs
            .energy
            .into_iter()
            .flatten()
            .zip(pairs.distance)
            .for_each(|(it, distance)| *it = 3.0 * (2.0 - distance));
    });
    let table = ForceTable::new([9.0, 2.0, 1.0, 4.0, -1.0], 2.0);
    for force in [atoms(), soft(3.0, 2.0), PairForce::new(table), PairForce::new(closure)] {
        let (mut world, _) = world_of(Settings::default(), [point([0.0; 2]), point([0.9, 0.0])], [force]);
        let stored = world.totals().pair_energy;
        run(&mut world, 180);
        assert_within(world.totals().kinetic_energy, stored, 0.01);
    }
}

#[test]
fn a_fixed_source_stores_its_energy_in_the_body_that_it_pushes() {
    let source = |x| Body::fixed(Shape::point()).position([x, 0.0]).species(1);
    for force in [soft(3.0, 1.0), soft(3.0, 1.0).one_way(1, 0)] {
        let (mut world, _) =
            world_of(Settings::default(), [source(-0.6), source(0.0), point([0.5, 0.0])], [force]);
        assert_within(world.totals().pair_energy, 0.375, 1e-5);
        run(&mut world, 120);
        assert_within(world.totals().kinetic_energy, 0.375, 0.01);
    }
}

#[test]
fn temperature_ignores_a_common_drift_and_gives_an_ideal_gas_its_pressure() {
    let bodies = [[1.0, 0.0], [-1.0, 0.0], [0.0, 3.0], [0.0, -3.0]]
        .map(|it| point([1.0; 2]).velocity(Vec2::from(it) + 50.0));
    let totals = world_of(torus([4.0, 5.0]), bodies, []).0.totals();
    assert_eq!((totals.temperature, totals.pressure), (10.0 / 3.0, 0.5));
    assert_eq!(World::new(torus([1.0; 2])).unwrap().totals(), Totals::default());
}

#[test]
fn balls_that_are_squeezed_between_walls_press_as_their_contacts_say() {
    let settings = Settings::default().gravity([0.0, -10.0]).bounds(Bounds::new([0.0; 2], [1.1, 4.0]));
    let ball = |y| Body::dynamic(Shape::ball(0.5)).mass(1.0).position([0.55, y]);
    let (mut world, _) = world_of(settings, [ball(0.5), ball(1.5)], []);
    run(&mut world, 120);
    // The floor carries 20 over half a diameter, and the upper ball 10 over a whole one.
    assert_within(world.totals().pressure, 0.5 * (10.0 + 10.0) / 4.4, 0.02);
}

#[test]
fn springs_hold_the_energy_that_their_bodies_lose() {
    let (hooke, tuned) = (Stiffness::constant(20.0, 0.0), Stiffness::frequency(0.7, 0.0));
    for stiffness in [hooke, tuned] {
        for (kind, velocity, spin) in
            [(JointKind::Spring, 2.0, 0.0), (JointKind::Prismatic, 2.0, 0.0), (JointKind::Revolute, 0.0, 3.0)]
        {
            let disc = Body::dynamic(Shape::ball(0.5)).mass(3.0).sensor(true);
            let moving = disc.clone().position([2.0, 0.0]).velocity([velocity, 0.0]).angular_velocity(spin);
            let (mut world, ids) =
                world_of(Settings::default(), [moving, disc.position([2.0 - velocity, 0.0])], []);
            let mut joint = Joint::new(kind);
            (joint.stiffness, joint.axis) = (Some(stiffness), Vec2::X);
            joint.anchors =
                [if kind.is_link() { Anchor::Local(Vec2::ZERO) } else { Anchor::World(2.0 * Vec2::X) }; 2];
            world.join(ids[0], ids[1], joint).unwrap();
            let (first, mut most) = (world.totals().energy(), 0.0_f32);
            for _ in 0..60 {
                run(&mut world, 1);
                most = most.max(world.totals().spring_energy);
                assert_within(world.totals().energy(), first, 0.02);
            }
            assert_within(most, 0.5 * first, 0.03);
        }
    }
}
