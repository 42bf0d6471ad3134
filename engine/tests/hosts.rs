//! A host that keeps a pool of its own never starts rayon's global one. That is a fact about a whole process,
//! so this file has one test.

use rayon::ThreadPoolBuilder;
use shingle::{Body, Field, Settings, Shape, World};

fn sand() -> World {
    let mut world = World::new(Settings::default()).unwrap();
    let grain = |i: u32| Body::dynamic(Shape::ball(0.4)).position([(i % 100) as f32, (i / 100) as f32]);
    world.spawn_all((0..10_000).map(grain)).unwrap();
    world
}

fn take_a_shared_step(world: &mut World) {
    world.step(1.0 / 60.0).unwrap();
    assert!(world.stats().counter("forks") > Some(0));
}

#[test]
fn steps_stay_in_the_pool_of_the_host() {
    let pool = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.install(|| take_a_shared_step(&mut sand()));

    let _alone = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().unwrap();
    let (mut world, caller) = (sand(), std::thread::current().id());
    world.add_field(Field::custom(move |_| assert_eq!(std::thread::current().id(), caller))).unwrap();
    take_a_shared_step(&mut world);

    assert!(ThreadPoolBuilder::new().build_global().is_ok(), "the global pool was started");
}
