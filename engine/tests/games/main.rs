//! What games need, through the public API and at the default settings.
//!
//! Unless a test says otherwise: metres, and steps of 1/60 s.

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

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_at(actual: Vec2, expected: impl Into<Vec2>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
