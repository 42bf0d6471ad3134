//! The parts of machines, through the public API and at the default settings: metres, gravity 10 and steps of 1/60 s.

mod bodies;
mod drawing;
mod joints;
mod liquids;
mod properties;
mod storing;
mod terrain;

use shingle::*;

const DT: f32 = 1.0 / 60.0;

fn space() -> World {
    World::new(Settings::default()).unwrap()
}

fn earth() -> World {
    World::new(Settings::default().gravity([0.0, -10.0])).unwrap()
}

fn ball(at: [f32; 2], mass: f32) -> Body {
    Body::dynamic(Shape::ball(0.25)).position(at).mass(mass)
}

/// Its top is at y = 0.
fn floor() -> Body {
    Body::fixed(Shape::rect(400.0, 1.0)).position([0.0, -0.5])
}

#[track_caller]
fn assert_near(value: f32, expected: f32, margin: f32) {
    assert!((value - expected).abs() <= margin, "{value} is not within {margin} of {expected}");
}

trait Shorthand {
    fn add(&mut self, body: Body) -> BodyId;
    fn get(&self, id: BodyId) -> BodyRef<'_>;
    fn run(&mut self, seconds: f32);
}

impl Shorthand for World {
    fn add(&mut self, body: Body) -> BodyId {
        self.spawn(body).unwrap()
    }

    fn get(&self, id: BodyId) -> BodyRef<'_> {
        self.body(id).unwrap()
    }

    fn run(&mut self, seconds: f32) {
        (0..(seconds / DT).round() as usize).for_each(|_| self.step(DT).unwrap());
    }
}
