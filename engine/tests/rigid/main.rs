//! The behaviour of rigid bodies, through the public API and at the default settings.
//!
//! Unless a test says otherwise: metres, gravity 10, steps of 1/60 s, and sleeping off.

mod api;
mod balls;
mod budget;
mod caps;
mod changes;
mod cohesion;
mod compounds;
mod containers;
mod distance;
mod events;
mod extremes;
mod fewest_substeps;
mod groups;
mod heavy_loads;
mod joints;
mod kept_manifolds;
mod landings;
mod loaded_joints;
mod pairs;
mod partial_sleep;
mod passive;
mod props;
mod quick_hits;
mod random_scenes;
mod rolling;
mod searches;
mod shapes;
mod size_and_speed;
mod sleep;
mod sleep_against_waking;
mod sleep_outcomes;
mod strength;
mod stress;
mod swings;
mod tangles;
mod walls;
mod zones;

use shingle::{Body, BodyId, BodyRef, Bounds, Settings, Shape, Vec2, World, scenes};

const DT: f32 = 1.0 / 60.0;

fn world_with(gravity: impl Into<Vec2>) -> World {
    World::new(Settings::default().gravity(gravity).sleeping(false)).unwrap()
}

fn space() -> World {
    world_with([0.0, 0.0])
}

fn earth() -> World {
    world_with([0.0, -10.0])
}

fn ball() -> Body {
    Body::dynamic(Shape::ball(0.5))
}

fn unit_box() -> Body {
    Body::dynamic(Shape::rect(1.0, 1.0))
}

/// Its top is at y = 0.
fn floor() -> Body {
    Body::fixed(Shape::rect(400.0, 1.0)).position([0.0, -0.5])
}

/// The same on every target, as the standard library's is not.
fn direction(angle: f32) -> Vec2 {
    Vec2::new(libm::cosf(angle), libm::sinf(angle))
}

fn scene(name: &str, bodies: usize) -> scenes::Scene {
    scenes::find(name).unwrap().scene(bodies).unwrap()
}

/// Four walls, with the origin in the low corner.
fn bin(size: [f32; 2], gravity: f32) -> World {
    let mut world = world_with([0.0, -gravity]);
    world.set_bounds(Some(Bounds::new([0.0, 0.0], size))).unwrap();
    world
}

/// The benchmark's pile, at rest.
fn settled_pile(bodies: usize) -> World {
    let mut world = scene("pile", bodies).build().unwrap();
    world.run(8.0);
    world
}

fn counter(world: &World, name: &str) -> usize {
    world.stats().counter(name).unwrap()
}

fn on_threads<Output: Send>(threads: usize, work: impl FnOnce() -> Output + Send) -> Output {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Shorthands that keep the physics of a test in view.
trait Bench {
    fn add(&mut self, body: Body) -> BodyId;
    fn get(&self, id: BodyId) -> BodyRef<'_>;
    fn run(&mut self, seconds: f32);
    fn moving(&self) -> impl Iterator<Item = BodyRef<'_>>;
    fn rms_speed(&self) -> f32;
    fn energy(&self) -> f32;
    fn mean_height(&self) -> f32;
    fn escaped(&self, arena: [Vec2; 2]) -> usize;
}

impl Bench for World {
    fn add(&mut self, body: Body) -> BodyId {
        self.spawn(body).unwrap()
    }

    fn get(&self, id: BodyId) -> BodyRef<'_> {
        self.body(id).unwrap()
    }

    fn run(&mut self, seconds: f32) {
        (0..(seconds / DT).round() as usize).for_each(|_| self.step(DT).unwrap());
    }

    fn moving(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.columns().id.iter().map(|&id| self.get(id))
    }

    fn rms_speed(&self) -> f32 {
        (self.moving().map(|body| body.velocity().length_squared()).sum::<f32>()
            / self.columns().len() as f32)
            .sqrt()
    }

    fn energy(&self) -> f32 {
        let energy = |body: BodyRef| {
            let per_mass = 0.5 * body.velocity().length_squared() - self.gravity().dot(body.center_of_mass());
            f64::from(body.mass() * per_mass + 0.5 * body.inertia() * body.angular_velocity().powi(2))
        };
        self.moving().map(energy).sum::<f64>() as f32
    }

    fn mean_height(&self) -> f32 {
        self.columns().y.iter().sum::<f32>() / self.columns().len() as f32
    }

    fn escaped(&self, [low, high]: [Vec2; 2]) -> usize {
        self.moving().filter(|body| !(body.position().cmpgt(low) & body.position().cmplt(high)).all()).count()
    }
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_within_percent(actual: f32, expected: f32, percent: f32) {
    assert_near(actual, expected, 0.01 * percent * expected.abs());
}

#[track_caller]
fn assert_below(actual: f32, limit: f32) {
    assert!(actual < limit, "{actual} is not below {limit}");
}

/// The seeds that a variable of the environment names, as in `3..9`, or else the `usual` ones.
fn seeds(variable: &str, usual: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var(variable) else { return usual };
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 16,
        ..Default::default()
    }
}
