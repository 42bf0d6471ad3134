//! Allocated bytes. The allocator counts for the whole process, so this binary has one test.

use std::alloc::System;

use shingle::{Body, Joint, JointId, Settings, Shape, World, scenes};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn live_bytes() -> f32 {
    (ALLOCATOR.stats().bytes_allocated - ALLOCATOR.stats().bytes_deallocated) as f32
}

fn run(world: &mut World, steps: usize) {
    (0..steps).for_each(|_| world.step(1.0 / 60.0).unwrap());
}

fn pile() -> World {
    scenes::find("pile").unwrap().scene(10_000).unwrap().build().unwrap()
}

fn ball() -> Body {
    Body::dynamic(Shape::ball(0.45))
}

/// The bytes that a world holds after some steps.
fn footprint(steps: usize, build: impl FnOnce() -> World) -> f32 {
    let before = live_bytes();
    let mut world = build();
    run(&mut world, steps);
    live_bytes() - before
}

fn churn_stays_flat() {
    let (mut world, mut random) = (pile(), fastrand::Rng::with_seed(1));
    let mut churn = |steps: usize| {
        for _ in 0..steps * 100 {
            let old = world.body(world.columns().id[random.usize(..10_000)]).unwrap();
            let (id, new) = (old.id(), old.to_body());
            world.remove(id).unwrap();
            if world.spawn(new).unwrap().index() >= 10_004 {
                panic!("a slot was not reused");
            }
            if random.u32(..100) == 0 {
                run(&mut world, 1);
            }
        }
    };
    churn(400);
    let (live, allocated) = (live_bytes(), ALLOCATOR.stats().bytes_allocated);
    churn(200);
    assert!(live_bytes() < 1.05 * live, "{} after {live}", live_bytes());
    let per_step = (ALLOCATOR.stats().bytes_allocated - allocated) / 200;
    assert!(per_step < 60_000, "{per_step} bytes a step");
}

fn runaways_add_little() {
    let alone = footprint(120, pile);
    let with_runaways = footprint(120, || {
        let mut world = pile();
        world.spawn_all([[0.0, -50.0], [1e9, -1e9]].map(|at| ball().position(at))).unwrap();
        world
    });
    assert!(with_runaways < 1.2 * alone, "{with_runaways} against {alone}");
}

fn a_crowd_on_one_spot_is_linear() {
    let [few, many] = [10_000, 100_000].map(|count| {
        footprint(2, || {
            let mut world = World::new(Settings::default()).unwrap();
            world.spawn_all(std::iter::repeat_n(ball(), count)).unwrap();
            world
        })
    });
    assert!(many < 12.0 * few, "{many} against {few}");
}

fn queries_allocate_nothing() {
    let (mut world, shape) = (pile(), Shape::compound([Shape::rect(3.0, 1.0), Shape::ball(1.0)]));
    run(&mut world, 2);
    world.prepare_queries();
    let (query, mut ids, mut hits, mut found) =
        (world.query().ignoring_start(true), Vec::new(), Vec::new(), 0);
    let mut ask = || {
        for at in (0..100).map(|index| [index as f32 - 50.0, 5.0]) {
            query.at_point_into(at, &mut ids).unwrap();
            query.in_rect_into(at, [0.0; 2], &mut ids).unwrap();
            query.cast_ray_all_into(at, [1.0, 1.0], 50.0, &mut hits).unwrap();
            query.for_each_in_circle(at, 2.0, |_| found += 1).unwrap();
            query.for_each_in_shape(&shape, at, 1.0, |_| found += 1).unwrap();
            query.for_each_on_ray(at, [1.0, 1.0], 50.0, |_| found += 1).unwrap();
            found += query.cast_shape(&shape, at, 1.0, [0.0, 1.0], 9.0).unwrap().iter().count();
            found += query.nearest(at, 9.0).unwrap().iter().count();
        }
        ALLOCATOR.stats().bytes_allocated
    };
    // The first round gives the buffers their size.
    assert_eq!(ask(), ask());
    assert!(found > 1000);
}

fn allocations(work: impl FnOnce()) -> usize {
    let count = || ALLOCATOR.stats().allocations + ALLOCATOR.stats().reallocations;
    let before = count();
    work();
    count() - before
}

/// Six capsules on hinges with motors, which have landed on a chain.
fn walker() -> World {
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]).sleeping(false)).unwrap();
    world.spawn(Body::fixed(Shape::chain((-10..=10).map(|x| [-x as f32, 0.02 * (x % 3) as f32])))).unwrap();
    let link = |index| {
        Body::dynamic(Shape::segment([-0.25, 0.0], [0.25, 0.0]).rounded(0.06))
            .position([0.5 * index as f32, 0.3])
    };
    let links = world.spawn_all((0..6).map(link)).unwrap();
    for (pair, index) in links.windows(2).zip(0..) {
        let hinge = Joint::revolute([0.5 * index as f32 + 0.25, 0.3]).limits(-0.8, 0.8).motor(1.0, 2.0);
        world.join(pair[0], pair[1], hinge).unwrap();
    }
    run(&mut world, 30);
    world
}

/// Gives each motor a new speed before each step.
fn drive(world: &mut World, hinges: &[JointId], steps: usize) {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..steps {
        for &hinge in hinges {
            world
                .edit_joint(hinge, |it| it.motor.as_mut().unwrap().speed = 8.0 * random.f32() - 4.0)
                .unwrap();
        }
        run(world, 1);
    }
}

fn a_small_world_is_small_and_is_reset_in_place() {
    let saved = walker();
    let hinges: Vec<JointId> = saved.joints().map(|joint| joint.id()).collect();
    // The first fills the buffers that all small worlds of a thread share.
    drive(&mut saved.clone(), &hinges, 200);
    let before = live_bytes();
    let mut world = Box::new(saved.clone());
    drive(&mut world, &hinges, 200);
    assert!(live_bytes() - before < 40_000.0, "{} bytes", live_bytes() - before);

    let hash = world.state_hash();
    assert_eq!(allocations(|| (*world).clone_from(&saved)), 0);
    assert_eq!(allocations(|| drive(&mut world, &hinges, 200)), 0);
    assert_eq!(world.state_hash(), hash);
}

/// Once the buffers have grown to what some steps need, neither going back nor taking those again allocates.
fn steady_steps_allocate_nothing() {
    for name in ["gas", "pile", "mixer", "mixed", "net", "dam-break", "argon", "galaxy"] {
        for bodies in [100, 3000] {
            let mut saved = scenes::find(name).unwrap().scene(bodies).unwrap().build().unwrap();
            run(&mut saved, 400);
            let mut world = saved.clone();
            let mut replay = || {
                allocations(|| {
                    world.clone_from(&saved);
                    run(&mut world, 20);
                })
            };
            let counts = [(); 5].map(|()| replay());
            assert_eq!(counts[4], 0, "{name} of {bodies}: {counts:?}");
        }
    }
}

#[test]
fn memory_follows_the_size_of_the_job() {
    // With one thread, the same one takes each task every time. The pool itself allocates as it is entered.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        a_small_world_is_small_and_is_reset_in_place();
        steady_steps_allocate_nothing();
    });
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global().unwrap();
    churn_stays_flat();
    runaways_add_little();
    queries_allocate_nothing();
    a_crowd_on_one_spot_is_linear();
}
