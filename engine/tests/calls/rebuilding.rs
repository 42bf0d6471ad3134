//! A scene that is built again in an emptied world runs as it does in a new one.

use super::*;

type Scene = fn(&mut World);

const SCENES: [(&str, Scene); 6] =
    [("car", car), ("heap", heap), ("two heaps", two_heaps), ("pool", pool), ("gas", gas), ("jelly", jelly)];

fn ground(world: &mut World) {
    let tile = |it: i32| Body::fixed(Shape::rect(4.0, 1.0)).position([4.0 * it as f32, -0.5]);
    world.spawn_all((-3..12).map(tile)).unwrap();
}

fn car(world: &mut World) {
    let chassis =
        world.spawn(Body::dynamic(Shape::rect(2.0, 0.4)).density(5.0).position([-5.0, 0.9])).unwrap();
    for x in [-5.7, -4.3] {
        let wheel = world.spawn(Body::dynamic(Shape::ball(0.35)).friction(1.0).position([x, 0.35])).unwrap();
        world
            .join(
                chassis,
                wheel,
                Joint::wheel([x, 0.35], [0.0, 1.0], Stiffness::frequency(4.0, 0.7)).motor(-15.0, 30.0),
            )
            .unwrap();
    }
    let place = |it: usize| [(it % 5) as f32 * 0.45, 0.2 + (it / 5) as f32 * 0.4];
    world.spawn_all((0..30).map(|it| Body::dynamic(Shape::rect(0.4, 0.4)).position(place(it)))).unwrap();
}

fn heap(world: &mut World) {
    let grain = Body::dynamic(Shape::ball(0.1));
    world.fill(Fill::new(Region::rect([0.0, 0.0], [5.0, 4.0]), grain).gap(0.02).jitter(1.0)).unwrap();
}

/// A heavy load gives one of them a pace, and so a zone, of its own.
fn two_heaps(world: &mut World) {
    heap(world);
    let cube = |y: f32| Body::dynamic(Shape::rect(0.5, 0.5)).position([35.0, y]);
    world.spawn_all([cube(0.25), cube(0.75), cube(3.0).density(500.0)]).unwrap();
}

fn pool(world: &mut World) {
    world.spawn(Body::kinematic(Shape::rect(0.1, 1.0)).position([2.0, 0.6]).angular_velocity(1.0)).unwrap();
    world.spawn_all(Fluid::WATER.block([0.0, 0.0], [10, 15], 0.1)).unwrap();
}

/// The worlds have a pair force for this species.
fn gas(world: &mut World) {
    let place = |it: usize| [(it % 10) as f32 * 0.3 + (it % 3) as f32 * 0.01, 0.5 + (it / 10) as f32 * 0.3];
    world
        .spawn_all((0..80).map(|it| Body::dynamic(Shape::ball(0.05)).species(1).position(place(it))))
        .unwrap();
}

fn jelly(world: &mut World) {
    for height in [1.0, 3.0] {
        world.spawn_soft_body(SoftBody::blob([0.1 * height, height], 0.7, 16)).unwrap();
    }
}

fn new_world(has_pair_force: bool) -> World {
    let mut world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
    if has_pair_force {
        world.add_pair_force(PairForce::new(SoftRepulsion::new(2.0, 0.5)).between(1, 1)).unwrap();
    }
    ground(&mut world);
    world
}

/// Handles have later generations the second time, so bodies go by their indices.
fn outcome(world: &mut World, steps: usize) -> Vec<(usize, Vec2, f32, Vec2, bool)> {
    (0..steps).for_each(|_| world.step(DT).unwrap());
    world
        .bodies()
        .map(|it| (it.id().index(), it.position(), it.angle(), it.velocity(), it.is_asleep()))
        .collect()
}

/// Each leaves the ground, or lays it again.
const WAYS_TO_EMPTY: [fn(&mut World); 3] = [
    |world| _ = world.retain(|body| body.kind() == BodyKind::Fixed),
    |world| {
        world.retain(|_| false);
        ground(world);
    },
    |world| {
        let mut ids: Vec<_> = world.bodies().map(|body| body.id()).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut ids);
        ids.into_iter().for_each(|id| world.remove(id).unwrap());
        (0..7).for_each(|_| world.step(DT).unwrap());
        ground(world);
    },
];

#[test]
fn a_scene_runs_as_in_a_new_world_whatever_ran_before_and_however_that_was_removed() {
    for (index, (name, scene)) in SCENES.into_iter().enumerate() {
        let (mut world, steps) = (new_world(name == "gas"), if name == "car" { 300 } else { 100 });
        scene(&mut world);
        let first = outcome(&mut world, steps);
        for (way, empty) in WAYS_TO_EMPTY.into_iter().enumerate() {
            empty(&mut world);
            scene(&mut world);
            assert!(outcome(&mut world, steps) == first, "the {name} differs after way {way}");
            empty(&mut world);
            SCENES[(index + way + 1) % SCENES.len()].1(&mut world);
            outcome(&mut world, 37);
        }
    }
}

#[test]
fn the_handles_of_the_first_scene_stay_stale() {
    let mut world = new_world(false);
    car(&mut world);
    let old: Vec<_> = world.bodies().map(|body| body.id()).collect();
    WAYS_TO_EMPTY[1](&mut world);
    car(&mut world);
    assert!(old.iter().all(|&id| !world.contains(id)));
}
