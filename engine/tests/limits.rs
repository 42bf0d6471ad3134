//! The limit on a world's convex parts, and snapshots of worlds with very many.

use shingle::*;

/// So many bodies of the [`long_chain`] fill a world.
const COPIES: usize = World::MAX_PARTS >> 14;

fn long_chain() -> Shape {
    Shape::chain((0..=1 << 14).map(|index| [index as f32, 0.0])).rounded(0.1)
}

fn is_too_many<T>(result: Result<T, Error>) -> bool {
    matches!(
        result,
        Err(Error::LimitExceeded { what: "convex parts in a world", limit: World::MAX_PARTS, .. })
    )
}

#[test]
fn a_world_full_of_parts_takes_only_balls() {
    let (mut world, square) = (World::new(Settings::default()).unwrap(), Shape::rect(1.0, 1.0));
    let chain = Body::dynamic(long_chain());
    assert!(is_too_many(world.spawn_all(vec![chain.clone(); COPIES + 1])));
    let chains = world.spawn_all(vec![chain; COPIES]).unwrap();
    let ball = world.spawn(Body::dynamic(Shape::ball(1.0))).unwrap();
    world.body_mut(chains[0]).unwrap().set_enabled(false);

    let before = world.snapshot();
    assert!(is_too_many(world.spawn(Body::fixed(square.clone()))));
    assert!(is_too_many(world.body_mut(ball).unwrap().set_shape(square.clone())));
    assert!(is_too_many(world.set_bounds(Some(Bounds::new([0.0; 2], [1.0; 2])))));
    assert!(is_too_many(
        world.fill(Fill::new(Region::circle([0.0, 1e5], 5.0), Body::dynamic(square.clone())))
    ));
    assert!(world.snapshot() == before);
    assert!(is_too_many(World::restore(&before).unwrap().spawn(Body::fixed(square.clone()))));

    // A body's own parts make room for its next shape, and a removed body's for others.
    world.body_mut(chains[1]).unwrap().set_shape(long_chain()).unwrap();
    world.remove(chains[0]).unwrap();
    world.spawn(Body::fixed(long_chain())).unwrap();
    assert!(is_too_many(world.spawn(Body::fixed(square))));
}

#[test]
fn a_world_of_very_many_vanes_is_restored() {
    let mut world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
    world.spawn(Body::fixed(Shape::rect(4.0, 1.0))).unwrap();
    let ball = world.spawn(Body::dynamic(Shape::ball(0.5)).position([0.0, 1.0])).unwrap();
    // The ball falls asleep first, as sleep is among the caches that padding must not spoil.
    (0..120).for_each(|_| world.step(1.0 / 60.0).unwrap());
    for index in 0..1100 {
        let vanes = Shape::agitator(1024, 1.0 + index as f32, 0.1);
        world.add_sink(Sink::new(Region::new(vanes, [1e5, 0.0], 0.0))).unwrap();
    }

    assert!(World::restore(&world.snapshot()).unwrap().body(ball).unwrap().is_asleep());
    assert_eq!(World::restore(&world.snapshot_without_caches()).unwrap().sinks().count(), 1100);
}
