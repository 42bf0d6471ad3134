//! Fills, emitters, sinks and lifetimes.

use shingle::{
    Body, BodyId, Emitter, Error, Fill, Filter, Fluid, Lattice, Region, Settings, Shape, Sink, Vec2, World,
};

const DT: f32 = 1.0 / 60.0;

fn empty() -> World {
    World::new(Settings::default()).unwrap()
}

fn ball(radius: f32) -> Body {
    Body::dynamic(Shape::ball(radius))
}

fn run(world: &mut World, steps: usize) {
    (0..steps).for_each(|_| world.step(DT).unwrap());
}

/// The least gap between one of these balls and any other.
fn least_gap(world: &World, ids: &[BodyId]) -> f32 {
    let gaps = ids.iter().flat_map(|&id| {
        let one = world.body(id).unwrap();
        let others = world.bodies().filter(move |other| other.id() != id);
        others.map(move |other| one.position().distance(other.position()) - one.radius() - other.radius())
    });
    gaps.fold(f32::INFINITY, f32::min)
}

#[test]
fn a_box_takes_as_many_bodies_as_fit() {
    let count = |fill: Fill| empty().fill(fill).unwrap().len();
    let region = || Region::rect([0.0, 0.0], [10.0, 5.0]);
    assert_eq!(count(Fill::new(region(), ball(0.5)).lattice(Lattice::Square)), 50);
    assert_eq!(count(Fill::new(region(), ball(0.5))), 10 + 9 + 10 + 9 + 10);
    assert_eq!(count(Fill::new(region(), Body::dynamic(Shape::rect(2.0, 0.5)))), 50);
    assert_eq!(count(Fill::new(region(), Body::dynamic(Shape::rect(2.0, 0.5))).gap(0.5)), 20);
    assert_eq!(count(Fill::new(region(), Fluid::WATER.particle(0.1))), 5000);
    assert_eq!(count(Fill::new(region(), ball(3.0))), 0);
}

#[test]
fn a_fill_stays_in_its_region_and_overlaps_nothing() {
    let mut world = empty();
    world.spawn(Body::fixed(Shape::ball(2.0)).position([3.0, 3.0])).unwrap();
    let corner = Shape::polygon([[0.0, 0.0], [20.0, 0.0], [20.0, 8.0], [8.0, 8.0], [8.0, 20.0], [0.0, 20.0]]);
    let fill =
        Fill::new(Region::new(corner, [0.0, 0.0], 0.0), ball(1.0)).radii(0.1, 0.25).gap(0.05).jitter(1.0);
    let ids = world.fill(fill).unwrap();
    let room = (256.0 - 12.6) / (0.55 * 0.55 * 0.866);
    assert!((0.88 * room..room).contains(&(ids.len() as f32)), "{}", ids.len());
    assert!(least_gap(&world, &ids) > -1e-3);
    for body in ids.iter().map(|&id| world.body(id).unwrap()) {
        let (at, radius) = (body.position(), body.radius() - 0.03);
        assert!(at.min_element() > radius && at.max_element() < 20.0 - radius);
        assert!(at.distance(at.max(Vec2::splat(8.0))) > radius && (0.1..=0.25).contains(&body.radius()));
    }
}

#[test]
fn a_limited_fill_starts_where_gravity_points() {
    for down in [-1.0, 1.0] {
        let mut world = World::new(Settings::default().gravity([0.0, 10.0 * down])).unwrap();
        world.fill(Fill::new(Region::rect([-5.0, -5.0], [5.0, 5.0]), ball(0.5)).limit(10)).unwrap();
        assert_eq!(world.columns().y, [4.5 * down; 10]);
    }
}

#[test]
fn bad_sources_are_refused_and_change_nothing() {
    let (mut world, region) = (empty(), || Region::circle([0.0, 0.0], 1e6));
    assert!(matches!(world.fill(Fill::new(region(), ball(0.01))), Err(Error::LimitExceeded { .. })));
    assert!(world.fill(Fill::new(region(), Body::dynamic(Shape::point()))).is_err());
    assert!(world.fill(Fill::new(region(), ball(1e5)).radii(2e5, 1e5)).is_err());
    assert!(world.add_emitter(Emitter::new(region(), ball(1.0), f32::NAN)).is_err());
    assert!(world.add_emitter(Emitter::new(region(), ball(-1.0), 1.0)).is_err());
    assert!(world.add_sink(Sink::new(Region::circle([f32::NAN, 0.0], 1.0))).is_err());
    assert_eq!((world.len(), world.emitters().count(), world.sinks().count()), (0, 0, 0));

    let id = world.add_emitter(Emitter::new(region(), ball(1.0), 2.0)).unwrap();
    assert!(world.edit_emitter(id, |emitter| emitter.rate = -1.0).is_err());
    assert_eq!(world.emitter(id).unwrap().rate, 2.0);
    world.remove_emitter(id).unwrap();
    assert_eq!(world.emitter(id), Err(Error::StaleHandle("emitter")));
}

#[test]
fn an_emitter_keeps_its_rate_its_region_and_its_spread() {
    for rate in [0.7, 45.0, 700.0] {
        let (mut world, region) = (empty(), Region::circle([5.0, 0.0], 4.0));
        let emitter = Emitter::new(region.clone(), ball(0.02).velocity([0.0, 10.0]), rate).spread(0.2);
        let id = world.add_emitter(emitter).unwrap();
        for _ in 0..180 {
            run(&mut world, 1);
            for body in world.events().emitted().iter().map(|&id| world.body(id).unwrap()) {
                assert!(body.position().distance(region.position()) < 4.001);
                assert!(body.velocity().y > 9.8 && (body.velocity().length() - 10.0).abs() < 1e-3);
            }
        }
        assert!((world.len() as f32 - 3.0 * rate).abs() <= 1.0);
        assert_eq!(world.emitter(id).unwrap().emitted(), world.len() as u64);
    }
}

#[test]
fn an_emitter_uses_only_free_space() {
    let mut world = empty();
    world.spawn(Body::fixed(Shape::ball(1.0))).unwrap();
    world.add_emitter(Emitter::new(Region::circle([0.0, 0.0], 3.0), ball(1.0), 1e4).radii(0.1, 0.3)).unwrap();
    for _ in 0..30 {
        run(&mut world, 1);
        assert!(least_gap(&world, world.events().emitted()) > 0.0);
    }
    assert!(world.len() > 100);
}

#[test]
fn a_blocked_emitter_saves_up_no_burst_and_a_limited_one_stops() {
    let mut world = empty();
    let lid = world.spawn(Body::fixed(Shape::rect(100.0, 100.0))).unwrap();
    let line = Region::new(Shape::segment([-20.0, 0.0], [20.0, 0.0]), [0.0, 0.0], 0.0);
    world.add_emitter(Emitter::new(line, ball(0.1).velocity([0.0, 20.0]), 60.0).limit(25)).unwrap();
    run(&mut world, 100);
    world.remove(lid).unwrap();
    assert!(world.is_empty());
    run(&mut world, 1);
    assert!((1..=3).contains(&world.len()));
    run(&mut world, 100);
    assert_eq!(world.len(), 25);
}

#[test]
fn bodies_of_every_kind_live_for_their_lifetime() {
    for steps in [30, 60, 50, 144] {
        let mut world = empty();
        let mortal =
            [ball(0.5).lifetime(1.0), Body::fixed(Shape::ball(0.5)).position([5.0, 0.0]).lifetime(1.0)];
        let ids = world.spawn_all(mortal).unwrap();
        world.spawn(ball(0.5).position([-5.0, 0.0])).unwrap();
        for _ in 0..steps {
            assert_eq!(world.len(), 3);
            world.step(1.0 / steps as f32).unwrap();
        }
        assert_eq!((world.len(), world.events().removed()), (1, &ids[..]));
    }
}

#[test]
fn a_sink_takes_the_dynamic_bodies_of_its_layers() {
    let mut world = empty();
    let sink = world.add_sink(Sink::new(Region::rect([5.0, -9.0], [6.0, 9.0])).on_layers(1)).unwrap();
    let taken = world.spawn(ball(0.5).velocity([6.0, 0.0]).position([0.05, 0.0])).unwrap();
    world.spawn(ball(0.5).velocity([6.0, 0.0]).position([0.0, 3.0]).filter(Filter::new(2, 2))).unwrap();
    world.spawn(Body::fixed(Shape::ball(0.5)).position([5.5, -5.0])).unwrap();
    run(&mut world, 45);
    assert_eq!(world.events().removed(), [taken]);
    run(&mut world, 60);
    assert_eq!((world.len(), world.sink(sink).unwrap().removed()), (2, 1));
}

#[test]
fn an_outside_sink_keeps_exactly_what_its_region_contains() {
    let notched = Shape::polygon([[-8.0, -8.0], [8.0, -8.0], [0.0, 0.0], [8.0, 8.0], [-8.0, 8.0]]);
    for shape in [Shape::ball(6.0), Shape::capsule(8.0, 3.0), Shape::rect(9.0, 5.0).rounded(2.0), notched] {
        let (mut world, region) = (empty(), Region::new(shape, [1.0, 2.0], 0.4));
        world.fill(Fill::new(Region::circle([0.0, 0.0], 15.0), ball(0.1)).gap(0.3)).unwrap();
        let (expected, area) =
            (world.bodies().filter(|body| region.contains(body.position())).count(), region.shape().area());
        world.add_sink(Sink::outside(region)).unwrap();
        run(&mut world, 1);
        assert_eq!(world.len(), expected);
        assert!((expected as f32 * 0.25 * 0.866 / area - 1.0).abs() < 0.03);
    }
}

#[test]
fn a_fountain_is_the_same_on_any_thread_count() {
    let hash = |threads| {
        let mut world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
        let drop = ball(0.05).velocity([0.0, 8.0]).lifetime(1.9);
        world.add_emitter(Emitter::new(Region::circle([0.0, 0.0], 5.0), drop, 2000.0).spread(0.5)).unwrap();
        world.add_sink(Sink::new(Region::rect([0.0, -9.0], [20.0, -5.5]))).unwrap();
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| run(&mut world, 150));
        assert!(world.len() > 2000 && !world.events().removed().is_empty());
        world.state_hash()
    };
    assert_eq!(hash(1), hash(3));
}
