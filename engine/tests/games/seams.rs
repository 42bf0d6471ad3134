//! A periodic world, 20 by 20, in which nothing notices the seams.

use super::*;

fn torus() -> World {
    World::new(Settings::default().bounds(Bounds::new([0.0; 2], [20.0; 2]).periodic(true, true))).unwrap()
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
fn plain_wrapping_keeps_queries_on_their_side() {
    let mut world = torus();
    let id = world.add(ball(0.5).position([19.8, 5.0]));
    assert_eq!(world.query().at_point([0.1, 5.0]).unwrap(), [id]);
    let text = world.to_scene_toml(&SceneInfo::default()).unwrap();
    for copy in [World::restore(&world.snapshot()).unwrap(), World::from_scene_toml(&text).unwrap().0] {
        assert_eq!(copy.bounds(), world.bounds());
    }
    world.set_bounds(world.bounds().map(|bounds| bounds.wrapping(true, true))).unwrap();
    assert_eq!(world.query().at_point([0.1, 5.0]).unwrap(), []);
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
        let mut world =
            World::new(Settings::default().bounds(Bounds::new([0.0; 2], [20.0; 2]).wrapping(true, true)))
                .unwrap();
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
