//! What games need, through the public API and at the default settings.
//!
//! Unless a test says otherwise: metres, and steps of 1/60 s.

mod bulk;
mod character;
mod origin;
mod questions;
mod seams;
mod sensors;
mod surfaces;
mod traps;

use shingle::*;

const DT: f32 = 1.0 / 60.0;

fn space() -> World {
    World::new(Settings::default()).unwrap()
}

fn earth() -> World {
    World::new(Settings::default().gravity([0.0, -10.0])).unwrap()
}

fn ball(radius: f32) -> Body {
    Body::dynamic(Shape::ball(radius))
}

/// Its top is at y = 0.
fn floor() -> Body {
    Body::fixed(Shape::rect(400.0, 1.0)).position([0.0, -0.5])
}

/// Shorthands that keep the physics of a test in view.
trait Bench {
    fn add(&mut self, body: Body) -> BodyId;
    fn get(&self, id: BodyId) -> BodyRef<'_>;
    fn edit(&mut self, id: BodyId) -> BodyMut<'_>;
    fn run(&mut self, seconds: f32);
}

impl Bench for World {
    fn add(&mut self, body: Body) -> BodyId {
        self.spawn(body).unwrap()
    }

    fn get(&self, id: BodyId) -> BodyRef<'_> {
        self.body(id).unwrap()
    }

    fn edit(&mut self, id: BodyId) -> BodyMut<'_> {
        self.body_mut(id).unwrap()
    }

    fn run(&mut self, seconds: f32) {
        (0..(seconds / DT).round() as usize).for_each(|_| self.step(DT).unwrap());
    }
}

/// The same on every target, as the standard library's is not.
fn direction(degrees: f32) -> Vec2 {
    Vec2::new(libm::cosf(degrees.to_radians()), libm::sinf(degrees.to_radians()))
}

/// A fixed box between two corners.
fn block(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Body {
    let (min, max) = (min.into(), max.into());
    Body::fixed(Shape::rect(max.x - min.x, max.y - min.y)).position(min.midpoint(max))
}

/// Balls of radius 0.25 in a bin 20 wide, asleep.
fn sleeping_pile(count: usize) -> World {
    let mut world = earth();
    world.set_bounds(Some(Bounds::new([0.0, 0.0], [20.0, 60.0]))).unwrap();
    let fill = Fill::new(Region::rect([0.0, 0.0], [20.0, 60.0]), ball(0.25).rolling_resistance(0.2));
    world.fill(fill.radii(0.2, 0.25).limit(count)).unwrap();
    world.run(15.0);
    assert_eq!(world.columns().awake, 0);
    world
}

/// Checks that a restored world goes on as this one does. `mend` gives it its closures again.
fn assert_resumes(world: &mut World, seconds: f32, mend: impl Fn(&mut World)) {
    let mut copy = World::restore(&world.snapshot()).unwrap();
    mend(&mut copy);
    for _ in 0..(seconds / DT).round() as usize {
        [&mut *world, &mut copy].into_iter().for_each(|world| world.run(DT));
        assert_eq!(copy.state_hash(), world.state_hash());
        assert_eq!(copy.events().sensor_entered(), world.events().sensor_entered());
        assert_eq!(copy.events().sensor_left(), world.events().sensor_left());
    }
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_at(actual: Vec2, expected: impl Into<Vec2>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
