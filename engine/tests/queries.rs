//! Queries and sensors, against brute force in double precision.

use std::collections::BTreeSet;

use fastrand::Rng;
use rayon::prelude::*;
use shingle::{Body, BodyId, BodyKind, Error, Filter, Settings, Shape, Vec2, World};

type Point = glam::DVec2;

/// Answers this close to the edge may go either way.
const EDGE: f64 = 1e-3;

/// Convex parts in the world's coordinates: corners, and a radius.
type Outline = Vec<(Vec<Point>, f64)>;

fn outline(shape: &Shape, position: Vec2, angle: f32) -> Outline {
    let place = |point: &Vec2| Point::from_angle(angle.into()).rotate(point.as_dvec2()) + position.as_dvec2();
    let parts = shape.parts().map(|part| (part.points().iter().map(place).collect(), part.radius().into()));
    if *shape == Shape::point() { vec![(vec![position.as_dvec2()], 0.0)] } else { parts.collect() }
}

fn edges(corners: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    (0..corners.len()).map(|index| (corners[index], corners[(index + 1) % corners.len()]))
}

fn point_to_core(point: Point, corners: &[Point]) -> f64 {
    if corners.len() > 2 && edges(corners).all(|(a, b)| (b - a).perp_dot(point - a) >= 0.0) {
        return 0.0;
    }
    let to_edge = |(a, b): (Point, Point)| {
        point
            .distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b).max(1e-300)).clamp(0.0, 1.0)))
    };
    edges(corners).map(to_edge).fold(f64::INFINITY, f64::min)
}

/// The distance between two outlines: zero or less if they touch.
fn gap(one: &Outline, other: &Outline) -> f64 {
    let straddles = |(a, b): (Point, Point), (c, d): (Point, Point)| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    let cores = |a: &[Point], b: &[Point]| {
        let cross = edges(a).any(|p| edges(b).any(|q| straddles(p, q) && straddles(q, p)));
        let corners = a.iter().map(|&p| point_to_core(p, b)).chain(b.iter().map(|&p| point_to_core(p, a)));
        if cross { 0.0 } else { corners.fold(f64::INFINITY, f64::min) }
    };
    let pairs = one.iter().flat_map(|(a, r)| other.iter().map(move |(b, s)| cores(a, b) - r - s));
    pairs.fold(f64::INFINITY, f64::min)
}

fn outlines(world: &World) -> Vec<(BodyId, Outline)> {
    let bodies = world.bodies().filter(|body| body.is_enabled());
    bodies.map(|body| (body.id(), outline(&body.shape(), body.position(), body.angle()))).collect()
}

fn somewhere(random: &mut Rng) -> Vec2 {
    Vec2::new(random.f32(), random.f32()) * 60.0 - 30.0
}

fn any_shape(random: &mut Rng) -> Shape {
    let size = 0.2 + random.f32() * if random.u8(..20) == 0 { 5.0 } else { 0.6 };
    match random.u8(..10) {
        0 => Shape::rect(size, 2.0 * size),
        1 => Shape::capsule(2.0 * size, 0.2),
        2 => Shape::regular(5, size).rounded(0.1).placed([size, 0.0], 1.0),
        3 => Shape::polygon([[0.0, 0.0], [2.0, 0.0], [0.5, 0.5], [0.0, 2.0]]),
        4 => Shape::point(),
        _ => Shape::ball(size),
    }
}

fn any_body(random: &mut Rng) -> Body {
    let body = match random.u8(..12) {
        0 => Body::fixed(any_shape(random)),
        1 => Body::fixed(Shape::chain([[-2.0, 0.0], [0.0, 1.0], [3.0, 0.0]])),
        2 => Body::kinematic(any_shape(random)).velocity([3.0, 0.0]),
        _ => Body::dynamic(any_shape(random)).velocity(0.2 * somewhere(random)),
    };
    body.position(somewhere(random)).angle(6.0 * random.f32())
}

fn jumble(random: &mut Rng) -> World {
    let mut world = World::new(Settings::default()).unwrap();
    world.spawn_all((0..300).map(|_| any_body(random))).unwrap();
    world.spawn(Body::dynamic(Shape::ball(0.5)).position([1e9, -1e9])).unwrap();
    world
}

fn change_something(world: &mut World, random: &mut Rng) {
    let id = world.bodies().nth(random.usize(..world.len())).unwrap().id();
    match random.u8(..100) {
        0 => world.step(1.0 / 60.0).unwrap(),
        1..5 => world.body_mut(id).unwrap().set_enabled(random.bool()),
        5..10 => world.body_mut(id).unwrap().set_kind(BodyKind::Fixed).unwrap(),
        10..35 => world.remove(id).unwrap(),
        35..65 => world.body_mut(id).unwrap().set_position(somewhere(random)).unwrap(),
        _ => drop(world.spawn(any_body(random)).unwrap()),
    }
}

#[track_caller]
fn assert_finds(world: &World, region: &Outline, found: &[BodyId]) {
    assert!(found.is_sorted_by(|a, b| a < b));
    let bodies = outlines(world);
    assert!(found.iter().all(|id| bodies.iter().any(|body| body.0 == *id)));
    for (id, body) in bodies {
        let gap = gap(region, &body);
        assert!(
            if found.contains(&id) { gap < EDGE } else { gap > 0.0 || (-EDGE..0.0).contains(&gap) },
            "{gap}"
        );
    }
}

#[test]
fn overlaps_match_brute_force_while_the_world_changes() {
    let random = &mut Rng::with_seed(1);
    let (mut world, mut found) = (jumble(random), 0);
    for _ in 0..700 {
        change_something(&mut world, random);
        let (query, at, size) = (world.query(), somewhere(random), 0.1 + 4.0 * random.f32());
        let (shape, angle) = (any_shape(random), random.f32());
        let corner = Vec2::new(size, -2.0);
        for (region, ids) in [
            (outline(&Shape::point(), at, 0.0), query.at_point(at)),
            (outline(&Shape::ball(size), at, 0.0), query.in_circle(at, size)),
            (outline(&Shape::rect(2.0 * size, 4.0), at, 0.0), query.in_rect(at + corner, at - corner)),
            (outline(&shape, at, angle), query.in_shape(&shape, at, angle)),
        ] {
            assert_finds(&world, &region, ids.as_ref().unwrap());
            found += ids.unwrap().len();
        }
        assert_eq!(
            query.is_clear(&shape, at, angle),
            query.in_shape(&shape, at, angle).map(|ids| ids.is_empty())
        );
    }
    assert!(found > 3000);
}

#[test]
fn nearest_matches_brute_force() {
    let random = &mut Rng::with_seed(2);
    let mut world = jumble(random);
    for _ in 0..600 {
        change_something(&mut world, random);
        let at = 2.0 * somewhere(random);
        let point = outline(&Shape::point(), at, 0.0);
        let least = outlines(&world).iter().map(|(_, body)| gap(&point, body)).fold(f64::INFINITY, f64::min);
        let hit = world.query().nearest(at, f32::INFINITY).unwrap().unwrap();
        assert!((f64::from(hit.distance.max(0.0)) - least.max(0.0)).abs() < EDGE);
        assert!((hit.point + hit.normal * hit.distance).distance(at) < 1e-3);
        assert_eq!(world.query().nearest(at, 1.0).unwrap(), Some(hit).filter(|hit| hit.distance <= 1.0));
    }
}

#[test]
fn rays_match_brute_force() {
    let random = &mut Rng::with_seed(3);
    let mut world = jumble(random);
    for _ in 0..600 {
        change_something(&mut world, random);
        let (from, to) = (1.5 * somewhere(random), somewhere(random));
        let hits = world.query().cast_ray_all(from, to - from, from.distance(to)).unwrap();
        assert_eq!(
            world.query().cast_ray(from, to - from, from.distance(to)).unwrap(),
            hits.first().copied()
        );
        assert!(hits.is_sorted_by_key(|hit| hit.distance));
        let line = |to: Vec2| vec![(vec![from.as_dvec2(), to.as_dvec2()], 0.0)];
        let ids = BTreeSet::from_iter(hits.iter().map(|hit| hit.body));
        assert_finds(&world, &line(to), &Vec::from_iter(ids));
        for hit in hits.iter().filter(|hit| hit.distance > 0.05) {
            let body = world.body(hit.body).unwrap();
            let body = outline(&body.shape(), body.position(), body.angle());
            let height = |point| gap(&outline(&Shape::point(), point, 0.0), &body);
            assert!(height(hit.point).abs() < EDGE && (from.distance(hit.point) - hit.distance).abs() < 1e-3);
            assert!(hit.normal.dot(to - from) <= 0.0 && (hit.normal.length() - 1.0).abs() < 1e-3);
            assert!(gap(&line(hit.point.move_towards(from, 0.01)), &body) > 0.0, "it is the first touch");
        }
    }
}

#[test]
fn a_cast_shape_stops_at_its_first_touch() {
    let random = &mut Rng::with_seed(4);
    let (world, mut hits) = (jumble(random), 0);
    let bodies = outlines(&world);
    for _ in 0..200 {
        let (shape, from, direction) = (any_shape(random), somewhere(random), somewhere(random).normalize());
        let hit = world.query().cast_shape(&shape, from, 0.7, direction, 8.0).unwrap();
        let least_gap = |distance: f32| {
            let mover = outline(&shape, from + direction * distance, 0.7);
            bodies.iter().map(|(_, body)| gap(&mover, body)).fold(f64::INFINITY, f64::min)
        };
        let clear = hit.map_or(8.0, |hit| hit.distance);
        assert!(clear == 0.0 || (0..12).all(|step| least_gap(clear * step as f32 / 12.0) > 0.0));
        if let Some(hit) = hit {
            assert!(least_gap(hit.distance) < EDGE);
        }
        if let Some(hit) = hit.filter(|hit| hit.distance > 0.0) {
            let point = outline(&Shape::point(), hit.point, 0.0);
            assert!(gap(&point, &outline(&shape, from + direction * hit.distance, 0.7)).abs() < EDGE);
            assert!(gap(&point, &bodies.iter().find(|body| body.0 == hit.body).unwrap().1).abs() < EDGE);
            assert!(hit.normal.dot(direction) <= 0.0);
            hits += 1;
        }
    }
    assert!(hits > 50);
}

#[test]
fn answers_do_not_depend_on_earlier_queries_or_on_threads() {
    let random = &mut Rng::with_seed(5);
    let mut world = jumble(random);
    // Balls that just touch, so that rays graze them and distances tie.
    let site = |index: i32| [(index % 40 - 20) as f32, (index / 40 + 40) as f32];
    world.spawn_all((0..1600).map(|index| Body::dynamic(Shape::ball(0.5)).position(site(index)))).unwrap();
    let ask = |world: &World, at: Vec2| {
        let query = world.query();
        let rays =
            [Vec2::X, Vec2::NEG_Y, Vec2::ONE, -at + 0.1].map(|way| query.cast_ray(at, way, f32::INFINITY));
        (
            rays,
            query.cast_ray_all(at, Vec2::Y, 1e4),
            query.nearest(at, f32::INFINITY),
            query.in_circle(at, 1.0),
        )
    };
    let mut places: Vec<Vec2> =
        (0..400).map(|_| (4.0 * somewhere(random)).round() * 0.5 + Vec2::Y * 30.0).collect();
    places.extend([Vec2::new(-1e7, 50.0), Vec2::new(1e9, -1e9), Vec2::splat(-3e38), Vec2::splat(1e20)]);
    let unasked: Vec<_> = places.iter().map(|&at| ask(&world.clone(), at)).collect();
    assert_eq!(places.par_iter().map(|&at| ask(&world, at)).collect::<Vec<_>>(), unasked);
    assert_eq!(places.iter().map(|&at| ask(&world, at)).collect::<Vec<_>>(), unasked);
}

#[test]
fn each_query_of_a_long_loop_sees_the_spawns_before_it() {
    let (mut world, random) = (World::new(Settings::default()).unwrap(), &mut Rng::with_seed(6));
    let (ball, mut placed) = (Shape::ball(0.05), BTreeSet::new());
    for _ in 0..60_000 {
        let site = [random.i32(0..300), random.i32(0..300)];
        let at = site.map(|index| index as f32 * 0.2);
        assert_eq!(world.query().is_clear(&ball, at, 0.0).unwrap(), placed.insert(site));
        if placed.len() > world.len() {
            world.spawn(Body::dynamic(ball.clone()).position(at)).unwrap();
        }
    }
}

#[test]
fn no_ray_slips_through_the_joint_of_a_chain() {
    let mut world = World::new(Settings::default()).unwrap();
    let corners = Shape::regular(8, 7.3).parts().flat_map(|part| part.points().to_vec()).collect::<Vec<_>>();
    let drum = world.spawn(Body::fixed(Shape::closed_chain(corners.clone())).angle(0.3)).unwrap();
    let random = &mut Rng::with_seed(7);
    for corner in corners.into_iter().cycle().take(4000) {
        let (from, to) = (0.1 * somewhere(random), world.body(drum).unwrap().point_to_world(corner));
        let hit = world.query().cast_ray(from, to - from, f32::INFINITY).unwrap().unwrap();
        assert!(hit.point.distance(to) < 1e-4);
    }
}

#[test]
fn filters_choose_the_bodies() {
    let mut world = World::new(Settings::default()).unwrap();
    let ball = || Body::dynamic(Shape::ball(1.0));
    let bodies = [
        ball(),
        ball().filter(Filter::new(2, 4)).user_data(7),
        Body::fixed(Shape::ball(1.0)),
        ball().sensor(true),
    ];
    let ids = world.spawn_all(bodies).unwrap();
    let at = |query: shingle::Query| query.at_point([0.0, 0.0]).unwrap();
    assert_eq!(at(world.query()), ids[..3]);
    assert_eq!(at(world.query().sensors(true)), ids);
    assert_eq!(at(world.query().on_layers(2)), [ids[1]]);
    assert_eq!(at(world.query().filter(Filter::default())), [ids[0], ids[2]]);
    assert_eq!(at(world.query().kinds([BodyKind::Fixed])), [ids[2]]);
    assert_eq!(at(world.query().excluding(ids[0])), ids[1..3]);
    assert_eq!(at(world.query().matching(&|body| body.user_data() == 7)), [ids[1]]);
}

#[test]
fn bad_queries_are_refused_and_vast_ones_work() {
    let world = jumble(&mut Rng::with_seed(8));
    let query = world.query();
    assert!(matches!(query.in_circle([0.0, 0.0], -1.0), Err(Error::InvalidValue { field: "radius", .. })));
    assert!(query.at_point([f32::NAN, 0.0]).is_err() && query.nearest([0.0, 0.0], f32::NAN).is_err());
    assert!(query.cast_ray([0.0, 0.0], [0.0, 0.0], 1.0).is_err());
    assert!(query.cast_shape(&Shape::ball(0.0), [0.0, 0.0], 0.0, [1.0, 0.0], 1.0).is_err());
    for _ in 0..30 {
        assert_eq!(query.in_rect(Vec2::MIN, Vec2::MAX).unwrap().len(), world.len());
        assert_eq!(query.in_circle([0.0, 0.0], f32::MAX).unwrap().len(), world.len());
    }
}

#[test]
fn sensors_hold_what_touches_them_and_pair_their_events() {
    let random = &mut Rng::with_seed(9);
    let mut world = jumble(random);
    let (mut inside, mut entries) = (BTreeSet::new(), 0);
    for step in 0..200 {
        if step % 10 == 0 {
            let kind = [BodyKind::Kinematic, BodyKind::Dynamic][step / 10 % 2];
            let sensor = Body::new(kind, Shape::rect(16.0, 6.0)).sensor(true).angular_velocity(1.0);
            world.spawn(sensor.position(somewhere(random)).lifetime(1.0)).unwrap();
        }
        let leaver = inside.first().map(|&(_, body)| body).filter(|_| step % 7 == 0);
        world.remove_all(leaver).unwrap();
        world.step(1.0 / 60.0).unwrap();
        assert!(world.events().sensor_entered().is_sorted() && world.events().sensor_left().is_sorted());
        assert!(world.events().sensor_left().iter().all(|event| inside.remove(&(event.sensor, event.body))));
        assert!(
            world.events().sensor_entered().iter().all(|event| inside.insert((event.sensor, event.body)))
        );
        entries += world.events().sensor_entered().len();

        let (mut solids, mut listed) = (world.clone(), BTreeSet::new());
        solids.retain(|body| !body.is_sensor());
        for sensor in world.bodies().filter(|body| body.is_sensor()) {
            let held = world.inside_sensor(sensor.id()).unwrap();
            let touching =
                solids.query().in_shape(&sensor.shape(), sensor.position(), sensor.angle()).unwrap();
            assert_finds(&solids, &outline(&sensor.shape(), sensor.position(), sensor.angle()), &touching);
            // Any others crossed it in this step.
            let mut entries = world.events().sensor_entered().iter();
            assert!(touching.iter().all(|id| held.contains(id)));
            assert!(
                held.iter().all(|id| touching.contains(id)
                    || entries.any(|it| (it.sensor, it.body) == (sensor.id(), *id)))
            );
            listed.extend(held.iter().map(|&body| (sensor.id(), body)));
        }
        assert_eq!(listed, inside);
    }
    assert!(entries > 100);
}

#[test]
fn a_fixed_sensor_stops_nothing_and_ignores_the_floor() {
    let mut world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
    let floor = world.spawn(Body::fixed(Shape::rect(10.0, 1.0)).position([0.0, -0.5])).unwrap();
    let sensor = world.spawn(Body::fixed(Shape::rect(4.0, 4.0)).sensor(true)).unwrap();
    let ball = world.spawn(Body::dynamic(Shape::ball(0.5)).position([0.0, 5.0])).unwrap();
    (0..300).for_each(|_| world.step(1.0 / 60.0).unwrap());
    assert!((world.body(ball).unwrap().position().y - 0.5).abs() < 0.01);
    assert_eq!(world.inside_sensor(sensor).unwrap(), [ball]);
    assert!(world.inside_sensor(floor).is_err());
}
