//! The narrow phase against a slow check.

use fastrand::Rng;
use proptest::prelude::*;

use crate::*;

fn uniform(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.u32(..1 << 20) as f32 / (1 << 20) as f32
}

fn random_shape(random: &mut Rng, kind: u8) -> Shape {
    let mut size = || uniform(random, 0.3, 2.0);
    match kind {
        0 => Shape::ball(0.5 * size()),
        1 => Shape::capsule(size(), 0.2 * size()),
        2 => Shape::rect(size(), size()),
        3 => Shape::triangle([-size(), 0.0], [size(), -0.2], [0.0, size()]),
        4 => Shape::regular(7, 0.5 * size()).rounded(0.2 * size()),
        _ => Shape::segment([-size(), 0.0], [size(), 0.0]),
    }
}

/// The least that two convex bodies must move to part, by trying many directions. Negative if apart.
fn slow_overlap(a: BodyRef, b: BodyRef) -> f32 {
    let [a, b] = &[a, b].map(|body| {
        let part = body.shape().parts().next().unwrap();
        (part.points().iter().map(|&point| body.point_to_world(point)).collect(), part.radius())
    });
    let furthest = |(corners, radius): &(Vec<Vec2>, f32), direction: Vec2| {
        corners.iter().map(|corner| corner.dot(direction)).fold(f32::MIN, f32::max) + radius
    };
    let directions =
        (0..2000).map(|index| Vec2::from(libm::sincosf(index as f32 * std::f32::consts::TAU / 2000.0)));
    directions.map(|direction| furthest(a, direction) + furthest(b, -direction)).fold(f32::MAX, f32::min)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_pair_of_shapes_agrees_with_a_slow_check(seed: u64, first in 0..5u8, second in 0..6u8, fixed: bool) {
        let (mut world, random) = (space(), &mut Rng::with_seed(seed));
        let a = world.add(Body::dynamic(random_shape(random, first)).angle(uniform(random, -3.0, 3.0)));
        let (shape, angle) = (random_shape(random, second), uniform(random, -3.0, 3.0));
        let b = world.add(if fixed || second == 5 { Body::fixed(shape) } else { Body::dynamic(shape) }.angle(angle));
        // Bisect to just short of touching, or just past it.
        let (heading, wanted) = (Vec2::from(libm::sincosf(uniform(random, 0.0, 7.0))), if random.bool() { 0.04 } else { -0.02 });
        let [mut near, mut far] = [0.0, 8.0];
        for _ in 0..12 {
            world.body_mut(b).unwrap().set_position(heading * 0.5 * (near + far)).unwrap();
            *(if slow_overlap(world.get(a), world.get(b)) > wanted { &mut near } else { &mut far }) = 0.5 * (near + far);
        }
        let overlap = slow_overlap(world.get(a), world.get(b));
        world.step(DT).unwrap();
        prop_assert_eq!(world.contacts().count(), usize::from(overlap > 0.0));
        prop_assert_eq!(world.stats().deepest_overlap > 0.0, overlap > 0.0);
        // Pushed out along the right normal, the overlap goes and does not overshoot.
        world.run(0.5);
        if overlap > 0.0 {
            let left = slow_overlap(world.get(a), world.get(b));
            prop_assert!(left < 0.004 && left > -0.05, "{left} is left of {overlap}");
        }
    }
}
