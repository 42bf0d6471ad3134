//! A disc of stars, held together by their own gravity.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec2;

use super::{Recipe, Scene, uniform};
use crate::math::rotation;
use crate::{Body, MutualGravity, Settings, Shape};

pub const RECIPES: &[Recipe] = &[Recipe {
    name: "galaxy",
    about: "A disc of stars under their own gravity",
    bodies: 100_000,
    warm_up: 10,
    make: galaxy,
}];

/// The distance over which the density falls by a factor of e.
const SCALE_LENGTH: f32 = 10.0;
/// G times the whole mass. A star at two scale lengths then goes round in 20 s.
const STRENGTH: f32 = 1000.0;
/// In scale lengths.
const SOFTENING: f32 = 0.01;
/// In scale lengths. One star in 12,000 would lie further out.
const EDGE: f32 = 12.0;
/// The intervals of the table of speeds, which is even in the square root of the radius.
const RINGS: usize = 96;

fn galaxy(count: usize) -> Scene {
    let square = |half: f32| [-half, half].map(|corner| Vec2::splat(corner * SCALE_LENGTH));
    let mut scene = Scene::new(Settings::default().sleeping(false), square(100.0));
    scene.view = square(5.0);
    scene.mutual_gravity =
        Some(MutualGravity::new(STRENGTH / count as f32).softening(SOFTENING * SCALE_LENGTH));

    let speeds: [f32; RINGS + 1] = std::array::from_fn(|ring| {
        let root = ring as f32 / RINGS as f32;
        circular_speed(EDGE * root * root) * (STRENGTH / SCALE_LENGTH).sqrt()
    });
    let random = &mut Rng::with_seed(1);
    scene.bodies.extend((0..count).map(|_| {
        let (radius, outwards) = (radius(random), rotation(uniform(random, 0.0, TAU)));
        let place = (radius / EDGE).sqrt() * RINGS as f32;
        let ring = (place as usize).min(RINGS - 1);
        let speed = speeds[ring] + (speeds[ring + 1] - speeds[ring]) * (place - ring as f32);
        Body::dynamic(Shape::point())
            .position(outwards * radius * SCALE_LENGTH)
            .velocity(outwards.perp() * speed)
    }));
    scene
}

/// In scale lengths. Its density r · e^-r is that of the sum of two exponential variables.
fn radius(random: &mut Rng) -> f32 {
    loop {
        let radius = -libm::logf(uniform(random, 0.0, 1.0) * uniform(random, 0.0, 1.0));
        if radius < EDGE {
            return radius;
        }
    }
}

/// The speed of a circular orbit in a softened exponential disc whose G · M and scale length are 1.
///
/// By the Hankel transform of the disc, v² = r ∫ J₁(k · r) · k · e^(-k · ε) / (1 + k²)^1.5 dk.
fn circular_speed(radius: f32) -> f32 {
    const STEP: f32 = 0.05;
    let terms = (0..4000).map(|index| {
        let k = (index as f32 + 0.5) * STEP;
        libm::j1f(k * radius) * k * libm::expf(-k * SOFTENING) / ((1.0 + k * k) * (1.0 + k * k).sqrt())
    });
    (radius * terms.sum::<f32>() * STEP).sqrt()
}
