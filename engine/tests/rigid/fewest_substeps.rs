//! A crowd of balls takes fewer substeps than usual where nothing is lost, and searches less often if it is thin.

use shingle::{Body, Bounds, Settings, Shape, Vec2, World, scenes};

const DT: f32 = 1.0 / 60.0;

fn scene(name: &str, bodies: usize) -> World {
    scenes::find(name).unwrap().scene(bodies).unwrap().build().unwrap()
}

/// The mean over some steps of what `read` takes from each.
fn mean(world: &mut World, steps: usize, read: impl Fn(&World) -> f32) -> f32 {
    let step = |_| {
        world.step(DT).unwrap();
        read(world)
    };
    (0..steps).map(step).sum::<f32>() / steps as f32
}

fn substeps(world: &mut World, steps: usize) -> f32 {
    mean(world, steps, |world| world.stats().substeps as f32)
}

fn settled_pile() -> World {
    let mut pile = scene("pile", 3000);
    substeps(&mut pile, 900);
    pile
}

#[test]
fn a_gas_takes_one_substep_and_keeps_its_energy() {
    for bodies in [400, 5000] {
        let mut gas = scene("gas", bodies);
        let energy = gas.totals().kinetic_energy;
        let taken = substeps(&mut gas, 600);
        assert!(taken < 1.3, "{taken} substeps");
        assert!((gas.totals().kinetic_energy / energy - 1.0).abs() < 1e-3);
    }
}

#[test]
fn a_setting_is_still_the_least_that_a_step_takes_until_it_is_taken_back() {
    let mut gas = scene("gas", 1000);
    for least in [2, 4, 7] {
        gas.set_substeps(least).unwrap();
        assert!((0..20).all(|_| substeps(&mut gas, 1) >= least as f32));
    }
    gas.set_substeps(None).unwrap();
    substeps(&mut gas, 300);
    assert!(substeps(&mut gas, 60) < 1.3);
}

#[test]
fn a_shallow_pile_takes_three_substeps_within_the_tolerance() {
    let mut pile = settled_pile();
    assert_eq!(substeps(&mut pile, 60), 3.0);
    assert!(pile.stats().mean_overlap < pile.tolerance());
}

#[test]
fn a_ball_that_is_thrown_over_a_pile_flies_as_it_would_alone() {
    let mut pile = settled_pile();
    let mut alone = World::new(pile.settings()).unwrap();
    let [over_pile, by_itself] = [&mut pile, &mut alone].map(|world| {
        let ball = Body::dynamic(Shape::ball(0.45)).position([0.0, 70.0]).velocity([3.0, 8.0]);
        let ball = world.spawn(ball).unwrap();
        substeps(world, 90);
        world.body(ball).unwrap().position()
    });
    assert!(over_pile.distance(by_itself) < 1e-3, "{over_pile} against {by_itself}");
}

#[test]
fn a_few_balls_and_a_gas_with_a_box_or_under_a_force_take_more() {
    assert!(substeps(&mut scene("gas", 16), 60) >= 4.0);

    let mut gas = scene("gas", 1000);
    substeps(&mut gas, 60);
    let (mut with_box, mut falling) = (gas.clone(), gas);
    with_box.spawn(Body::dynamic(Shape::rect(0.3, 0.3)).position([0.0, 9.0])).unwrap();
    falling.set_gravity([0.0, -1.0]).unwrap();
    assert!(substeps(&mut with_box, 1) >= 4.0 && substeps(&mut falling, 1) >= 3.0);
}

#[test]
fn the_engine_s_choice_survives_a_scene_file_and_a_snapshot() {
    let gas = scene("gas", 1000);
    let copies = [
        World::from_scene_toml(&gas.to_scene_toml(&Default::default()).unwrap()).unwrap().0,
        World::restore(&gas.snapshot()).unwrap(),
    ];
    assert!(copies.iter().all(|copy| copy.settings() == gas.settings()));
    assert_ne!(gas.settings(), gas.settings().substeps(1));
}

/// The deepest overlap of any two balls, in radii, by trying every pair that is near along x.
fn deepest_overlap(world: &World) -> f32 {
    let dynamic = world.bodies().filter(|body| body.kind() == shingle::BodyKind::Dynamic);
    let mut centres: Vec<Vec2> = dynamic.map(|body| body.position()).collect();
    centres.sort_by(|a, b| a.x.total_cmp(&b.x));
    let deepest_after = |(index, &centre): (usize, &Vec2)| {
        let near = centres[index + 1..].iter().take_while(|other| other.x < centre.x + 1.0);
        near.map(|other| 2.0 * (1.0 - other.distance(centre))).fold(0.0, f32::max)
    };
    centres.iter().enumerate().map(deepest_after).fold(0.0, f32::max)
}

#[test]
fn a_gas_searches_once_in_several_steps_and_misses_no_hit_while_balls_come_go_and_are_struck() {
    let (mut gas, mut random, mut sorts) = (scene("gas", 4000), fastrand::Rng::with_seed(1), 0);
    for step in 0..300 {
        if step % 3 == 0 {
            let [gone, struck] = [(); 2].map(|()| gas.columns().id[random.usize(..gas.columns().id.len())]);
            gas.body_mut(struck).unwrap().set_velocity([15.0, -9.0]).unwrap();
            let body = gas.body(gone).unwrap().to_body();
            gas.remove(gone).unwrap();
            if random.bool() {
                gas.spawn(body).unwrap();
            }
        }
        gas.step(DT).unwrap();
        sorts += gas.stats().counter("sorts").unwrap();
        assert!(deepest_overlap(&gas) < 0.6, "{} in step {step}", deepest_overlap(&gas));
    }
    assert!(sorts < 200, "{sorts} sorts");
}

#[test]
fn a_gas_resumes_bit_for_bit_from_any_step_between_two_searches() {
    let mut gas = scene("gas", 4000);
    substeps(&mut gas, 30);
    for _ in 0..6 {
        gas.step(DT).unwrap();
        let [own, restored] = [gas.clone(), World::restore(&gas.snapshot()).unwrap()].map(|mut world| {
            substeps(&mut world, 12);
            world.state_hash()
        });
        assert_eq!(own, restored);
    }
}

#[test]
fn a_fast_dense_gas_has_the_pressure_of_hard_discs_in_one_substep_or_more() {
    // The discs cover half of the box, where Kolafa and Rottner's fit gives p A / N k T.
    const FACTOR: f32 = 4.107;
    let pitch = (std::f32::consts::FRAC_PI_4 / 0.5).sqrt();
    for least in [None, Some(4)] {
        let bounds = Bounds::new(Vec2::ZERO, Vec2::splat(24.0 * pitch)).wrapping(true, true);
        let mut gas = World::new(Settings::default().substeps(least).bounds(bounds)).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let disc = |index: u32| {
            let place = Vec2::new((index % 24) as f32, (index / 24) as f32) * pitch;
            let body = Body::dynamic(Shape::ball(0.5)).friction(0.0).restitution(1.0);
            let (sine, cosine) = libm::sincosf(std::f32::consts::TAU * random.f32());
            body.position(place).velocity([3.0 * cosine, 3.0 * sine])
        };
        gas.spawn_all((0..24 * 24).map(disc)).unwrap();
        let energy = gas.totals().kinetic_energy;
        substeps(&mut gas, 120);
        let virial = mean(&mut gas, 900, |gas| gas.contacts().map(|it| it.normal_force).sum());
        let factor = 1.0 + virial / (2.0 * energy);
        assert!((factor / FACTOR - 1.0).abs() < 0.015, "{factor} with {least:?}");
        assert!((gas.totals().kinetic_energy / energy - 1.0).abs() < 2e-3);
    }
}
