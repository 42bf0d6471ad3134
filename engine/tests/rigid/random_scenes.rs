//! Scenes of any scale: below the caps, the tolerance holds, nothing crosses and energy never grows.

use fastrand::Rng;
use proptest::prelude::*;

use super::*;

/// Two chambers, each 16 radii wide, with a wall of no thickness between them.
fn chambers(radius: f32, gravity: f32) -> World {
    let mut world = bin([32.0 * radius, 40.0 * radius], gravity);
    world.add(Body::fixed(Shape::segment([16.0 * radius, 0.0], [16.0 * radius, 40.0 * radius])));
    world
}

/// Whether its centre is inside another body, as it would be on its way through.
fn is_buried(world: &World, body: BodyRef) -> bool {
    !world.query().excluding(body.id()).at_point(body.position()).unwrap().is_empty()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_scale_of_scene_is_right(
        decades in [-2.5..1.5_f32, -2.0..0.7_f32, -1.0..0.9_f32],
        (thin_share, restitution) in (prop_oneof![Just(0.0), 0.0..1.0_f32], prop_oneof![Just(0.0), 0.0..0.6_f32]),
        seed: u64,
    ) {
        // The last two are the fall and the travel of a step, in radii.
        let [radius, fall, travel] = decades.map(libm::exp10f);
        let (mut world, mut random) = (chambers(radius, fall * radius / (DT * DT)), Rng::with_seed(seed));
        let bodies = (0..168).map(|index| {
            let site = Vec2::new((index % 7) as f32 * 2.2 + 16.0 * (index / 84) as f32, (index / 7 % 12) as f32 * 2.2);
            let size = radius * (0.5 + 0.5 * random.f32());
            let shape = if random.f32() < thin_share { Shape::rect(1.9 * size, 0.3 * size) } else { Shape::ball(size) };
            let velocity = direction(6.3 * random.f32()) * travel * radius / DT;
            let body = Body::dynamic(shape).position((site + 1.4) * radius).angle(6.3 * random.f32());
            body.velocity(velocity).restitution(restitution)
        });
        let ids = world.spawn_all(bodies).unwrap();
        let (start, mut lowest) = (world.energy(), world.energy());
        let (mut is_capped, mut overlaps) = (false, Vec::new());
        for _ in 0..300 {
            world.step(DT).unwrap();
            is_capped |= world.stats().shortfall.is_some();
            // Contacts that stiffen lift a pile, by no more than its overlap.
            prop_assert!(is_capped || world.energy() <= 1.03 * lowest + 1e-3 * start, "{} after {lowest}", world.energy());
            let stats = world.stats();
            prop_assert!(is_capped || !world.moving().any(|body| is_buried(&world, body)), "{stats:?}");
            prop_assert!(is_capped || stats.contacts < 168 || stats.mean_overlap < 0.1, "{stats:?}");
            overlaps.push(stats.mean_overlap);
            lowest = lowest.min(world.energy());
        }
        prop_assert_eq!(world.escaped(world.bounds().unwrap().corners()), 0);
        let is_left = |id: &BodyId| world.get(*id).position().x < 16.0 * radius;
        prop_assert!(ids[..84].iter().all(is_left) && !ids[84..].iter().any(is_left));
        prop_assert!(is_capped || world.stats().deepest_overlap < 0.5, "{:?}", world.stats());
        // The mean of so few contacts jumps as they open and close.
        let lasting = overlaps[240..].iter().sum::<f32>() / 60.0;
        prop_assert!(world.stats().shortfall.is_some() || lasting < world.tolerance(), "{lasting}");
    }
}
