//! A wrapping world, 20 by 20, in which nothing notices the seams.

use super::*;

fn torus() -> World {
    World::new(Settings::default().bounds(Bounds::new([0.0; 2], [20.0; 2]).wrapping(true, true))).unwrap()
}

#[test]
fn queries_answer_as_in_a_world_of_copies() {
    let (mut world, mut tiled, mut random) = (torus(), space(), fastrand::Rng::with_seed(1));
    let mut place = || Vec2::new(random.f32(), random.f32()) * 20.0;
    for number in 0..60 {
        let bodies =
            [ball(0.8), Body::dynamic(Shape::rect(2.0, 0.5)), Body::fixed(Shape::agitator(3, 2.5, 0.1))];
        let (body, at) = (bodies[number % 3].clone().user_data(number as u64).angle(number as f32), place());
        world.add(body.clone().position(at));
        let laps = (-4..=4).flat_map(|x| (-4..=4).map(move |y| Vec2::new(x as f32, y as f32) * 20.0));
        tiled.spawn_all(laps.map(|lap| body.clone().position(at + lap))).unwrap();
    }
    let shape = Shape::capsule(1.0, 0.2);
    for _ in 0..300 {
        let (at, way) = (place() * 2.0 - 10.0, place() - 10.0);
        let [ours, theirs] = [&world, &tiled].map(|world| {
            let (query, data) = (world.query(), |id| world.get(id).user_data());
            let sets =
                [query.in_circle(at, 2.0), query.in_rect(at, at + way), query.in_shape(&shape, at, 1.0)];
            let sets =
                sets.map(|ids| ids.unwrap().into_iter().map(data).collect::<std::collections::BTreeSet<_>>());
            let hits = [
                query.nearest(at, f32::INFINITY),
                query.cast_ray(at, way, 50.0),
                query.cast_shape(&shape, at, 1.0, way, 50.0),
            ];
            (
                sets,
                query.is_clear(&shape, at, 1.0).unwrap(),
                hits.map(|hit| hit.unwrap().map_or(99.0, |it| it.distance)),
            )
        });
        assert_eq!((ours.0, ours.1), (theirs.0, theirs.1));
        ours.2.into_iter().zip(theirs.2).for_each(|(ours, theirs)| assert_near(ours, theirs, 1e-3));
    }
}

#[test]
fn a_ray_goes_round_and_ends() {
    let mut world = torus();
    let id = world.add(ball(0.1).position([1.0, 5.05]));
    let hit = world.query().cast_ray([1.0, 0.05], [20.0, 1.0], f32::INFINITY).unwrap().unwrap();
    assert_near(hit.distance, 100.025, 1e-2);
    assert_at(hit.point, world.get(id).position(), 0.101);
    assert_eq!(world.query().cast_ray([1.0, 1.0], [1.0, 0.0], f32::INFINITY).unwrap(), None);
}

#[test]
fn stored_worlds_wrap_in_the_one_way() {
    let typed =
        |key: &str| format!("version = 1\n[world]\nbounds = [[0, 0], [20, 20]]\n{key} = [true, true]");
    let saved = torus().to_scene_toml(&SceneInfo::default()).unwrap();
    assert!(saved.contains("wrap = [true, true]") && !saved.contains("periodic"));
    let scenes =
        [typed("wrap"), typed("periodic"), saved].map(|text| World::from_scene_toml(&text).unwrap().0);
    let snapshots = [
        &torus().snapshot()[..],
        include_bytes!("../fixtures/version-1.snapshot"),
        include_bytes!("../fixtures/version-2-surfaces.snapshot"),
    ];
    for mut world in scenes.into_iter().chain(snapshots.map(|bytes| World::restore(bytes).unwrap())) {
        let [low, high] = world.bounds().unwrap().corners();
        let id = world.add(ball(0.5).position([high.x - 0.2, high.y - 1.0]));
        assert!(world.query().at_point([low.x + 0.1, high.y - 1.0]).unwrap().contains(&id));
    }
}

#[test]
fn fields_and_explosions_reach_across() {
    let mut world = torus();
    let [near, far] = [19.0, 3.0].map(|x| world.add(ball(0.2).position([x, 10.0])));
    let field = world.add_field(Field::point_gravity([1.0, 10.0], 4.0, 0.0).within_radius(3.0)).unwrap();
    world.run(0.5);
    assert_near(world.get(near).velocity().x, 0.52, 0.02);
    assert_near(world.get(near).velocity().x, -world.get(far).velocity().x, 1e-3);
    world.remove_field(field).unwrap();
    assert_eq!(world.explode(Explosion::speed([1.0, 10.0], 3.0, 9.0)).unwrap(), 2);
    assert!(world.get(near).velocity().x < -3.0);
    assert_near(world.get(near).velocity().x, -world.get(far).velocity().x, 1e-3);
}

#[test]
fn an_obstacle_that_hangs_over_holds_what_is_on_the_other_side() {
    let mut world = torus();
    world.set_gravity([0.0, -10.0]).unwrap();
    let shelf = world.add(block([16.0, 4.0], [25.0, 5.0]));
    let ids = world
        .spawn_all([
            ball(0.2).position([3.0, 9.0]),
            Body::dynamic(Shape::rect(0.4, 0.4)).position([4.0, 9.0]),
        ])
        .unwrap();
    world.run(4.0);
    assert!(
        ids.iter().all(|&id| (world.get(id).position().y - 5.2).abs() < 0.01 && world.get(id).is_asleep())
    );
    assert_eq!(world.contacts_of(shelf).unwrap().count(), 2);
    world.remove(shelf).unwrap();
    assert_eq!(world.columns().awake, 2);
}

#[test]
fn a_platform_takes_a_character_round_the_world() {
    let mut world = torus();
    let platform =
        world.add(Body::kinematic(Shape::rect(4.0, 1.0)).position([10.0, 4.5]).velocity([5.0, 0.0]));
    let mut hero =
        Character::new(world.add(Body::character(Shape::ball(0.3)).position([11.0, 5.3]))).up([0.0, 1.0]);
    for _ in 0..480 {
        hero.move_and_slide(&mut world, [0.0, -0.2], DT).unwrap();
        world.run(DT);
        assert_eq!(hero.ground().map(|ground| ground.body), Some(platform));
    }
    assert_at(world.get(platform).position(), [10.0, 4.5], 0.01);
    assert_at(world.get(hero.body()).position(), [11.0, 5.3], 0.1);
}

#[test]
fn a_gate_on_the_seam_counts_each_lap() {
    let mut world = torus();
    world.add(Body::fixed(Shape::rect(0.1, 4.0)).position([0.1, 10.0]).sensor(true));
    world.add(ball(0.05).position([10.0, 10.0]).velocity([100.0, 0.0]));
    assert_eq!((0..120).map(|_| (world.run(DT), world.events().sensor_entered().len()).1).sum::<usize>(), 10);
}

#[test]
fn soft_bodies_cross_a_seam_whole_and_keep_shots_out() {
    let [across, inside] = [19.5, 10.0].map(|x| {
        let mut world = torus();
        let id = world.spawn_soft_body(SoftBody::blob([x, 10.0], 2.0, 24)).unwrap();
        let shot = world.add(ball(0.02).position([(x + 4.0) % 20.0, 10.1]).velocity([-200.0, 0.0]));
        world.run(0.1);
        let blob = world.soft_body(id).unwrap();
        let lead = (world.get(shot).position().x - blob.center_of_mass().x).rem_euclid(20.0);
        [blob.area().unwrap() / blob.rest_area(), blob.center_of_mass().x - x, lead]
    });
    assert_near(inside[0], 1.0, 0.05);
    assert!(across[2] > 1.0 && across[2] < 10.0, "{across:?}");
    (0..2).for_each(|measure| assert_near(across[measure], inside[measure], 0.01));
}

#[test]
fn sinks_see_what_is_across_the_seam() {
    let region = Region::rect([17.0, 0.0], [23.0, 20.0]);
    for (sink, left) in [(Sink::new(region.clone()), [false, true]), (Sink::outside(region), [true, false])] {
        let mut world = torus();
        let ids = [2.0, 10.0].map(|x| world.add(ball(0.2).position([x, 5.0])));
        world.add_sink(sink).unwrap();
        world.run(DT);
        assert_eq!(ids.map(|id| world.contains(id)), left);
    }
}

/// The shortest way from one point to another.
fn way(from: Vec2, to: Vec2) -> Vec2 {
    to - from - ((to - from) / 20.0).round() * 20.0
}

#[track_caller]
fn assert_inside_and_apart(world: &World) {
    for one in world.bodies() {
        assert!(one.position().clamp(Vec2::ZERO, Vec2::splat(20.0)) == one.position());
        for other in world.bodies().filter(|other| other.id() < one.id()) {
            let distance = way(one.position(), other.position()).length();
            assert!(distance > 0.995 * (one.radius() + other.radius()), "{one:?} overlaps {other:?}");
        }
    }
}

#[test]
fn an_emitter_puts_no_body_on_another_across_the_seam() {
    for region in [Region::rect([0.0; 2], [20.0; 2]), Region::circle([20.0; 2], 30.0)] {
        let mut world = torus();
        world.add_emitter(Emitter::new(region, ball(1.0), 30_000.0)).unwrap();
        for _ in 0..2 {
            world.run(DT);
            assert_inside_and_apart(&world);
        }
        assert!(world.len() > 50);
    }
}

#[test]
fn a_fill_does_not_come_round_and_meet_itself() {
    let regions =
        [Region::rect([0.0; 2], [20.0; 2]), Region::rect([7.0; 2], [38.0; 2]), Region::circle([3.0; 2], 1e6)];
    for gravity in [-10.0, 10.0] {
        let counts = regions.clone().map(|region| {
            let mut world = torus();
            world.set_gravity([gravity; 2]).unwrap();
            let count = world.fill(Fill::new(region, ball(0.5))).unwrap().len();
            assert_inside_and_apart(&world);
            count
        });
        // Of 22 rows, every other is one short.
        assert_eq!(counts, [11 * 20 + 11 * 19; 3]);
    }
}

#[test]
fn a_fill_flows_round_what_hangs_over_the_seam() {
    let mut world = torus();
    world.add(Body::fixed(Shape::ball(3.0)).position([19.5, 10.0]));
    assert!(world.fill(Fill::new(Region::rect([0.0; 2], [5.0, 20.0]), ball(0.5))).unwrap().len() > 60);
    assert_inside_and_apart(&world);
}

#[test]
fn mutual_gravity_pulls_by_the_shortest_way() {
    // The exact sum, and then the tree.
    for (count, tolerance) in [(100, 1e-4), (4000, 0.01)] {
        let (mut world, mut random) = (torus(), fastrand::Rng::with_seed(2));
        world.set_mutual_gravity(Some(MutualGravity::new(1e-3).softening(0.2))).unwrap();
        // A cloud that is densest at the corner.
        let mut coordinate = || (10.0 * (random.f32() - random.f32())).rem_euclid(20.0);
        let places: Vec<Vec2> = (0..count).map(|_| Vec2::new(coordinate(), coordinate())).collect();
        let ids =
            world.spawn_all(places.iter().map(|&at| Body::dynamic(Shape::point()).position(at))).unwrap();
        world.run(DT);
        let (mut error, mut size) = (0.0, 0.0);
        for (&id, &at) in ids.iter().zip(&places).take(200) {
            let pull =
                |&other: &Vec2| way(at, other) / (way(at, other).length_squared() + 0.04).sqrt().powi(3);
            let expected = 1e-3 * DT * places.iter().map(pull).sum::<Vec2>();
            error += world.get(id).velocity().distance_squared(expected);
            size += expected.length_squared();
        }
        assert_near((error / size).sqrt(), 0.0, tolerance);
    }
}

#[test]
fn masses_half_way_round_the_world_gain_no_momentum() {
    let mut world = torus();
    world.set_mutual_gravity(Some(MutualGravity::new(100.0))).unwrap();
    world.spawn_all([5.0, 15.0].map(|x| Body::dynamic(Shape::point()).position([x, 5.0]))).unwrap();
    world.run(0.5);
    assert_at(world.totals().momentum, Vec2::ZERO, 1e-6);
}

#[test]
fn a_point_across_the_seam_is_a_point_of_the_body() {
    let mut world = torus();
    let (id, click) = (world.add(Body::dynamic(Shape::rect(2.0, 1.0)).position([19.5, 5.0])), [0.25, 5.0]);
    assert_eq!(world.query().at_point(click).unwrap(), [id]);
    assert_at(world.get(id).point_to_local(click), [0.75, 0.0], 1e-5);
    world.edit(id).apply_impulse_at([0.0, 2.0], click).unwrap();
    let spin = 1.5 / world.get(id).inertia();
    assert_near(world.get(id).angular_velocity(), spin, 1e-4);
    assert_at(world.get(id).velocity_at(click), [0.0, 1.0 + 0.75 * spin], 1e-4);

    let beam = world.add(Body::fixed(Shape::segment([0.0, 0.0], [18.0, 0.0])));
    assert_at(world.get(beam).point_to_local([17.0, 0.0]), [17.0, 0.0], 1e-5);
}

/// A floor that is longer than the world lies on itself, and so do the walls of the bounds.
#[test]
fn a_floor_that_meets_itself_is_like_any_other() {
    let bodies =
        [ball(0.5).rolling_resistance(0.1), Body::dynamic(Shape::rect(1.0, 1.0)), ball(0.5).cohesion(20.0)];
    for (body, speed) in bodies.iter().flat_map(|body| [(body, 0.0), (body, 4.0)]) {
        let [across, inside] = [18.0, 8.0].map(|x| {
            let bounds = Bounds::new([0.0; 2], [20.0; 2]).wrapping(true, false);
            let mut world = World::new(Settings::default().gravity([0.0, -10.0]).bounds(bounds)).unwrap();
            let id = world.add(body.clone().position([x, 0.5]).velocity([speed, 0.0]));
            world.run(1.0);
            let support: f32 = world.contacts_of(id).unwrap().map(|it| it.force().y.abs()).sum();
            let body = world.get(id);
            [way(Vec2::new(x, 0.5), body.position()).x, body.velocity().x, support / body.mass()]
        });
        (0..3).for_each(|measure| assert_near(across[measure], inside[measure], 0.05));
    }
}
