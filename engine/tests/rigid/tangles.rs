//! Jointed and compound bodies that are made inside each other.

use shingle::SoftBody;

use super::*;

/// Five of each kind, nearly on one spot.
fn tangles() -> [World; 3] {
    let mut worlds = [earth(), earth(), earth()];
    for index in (0..5).map(|index| index as f32) {
        let (at, along) = (Vec2::new(0.13 * index, 2.0 + 0.07 * index), direction(0.3 + 1.1 * index));
        worlds[0].spawn_soft_body(SoftBody::rope(at - along, at + along, 20)).unwrap();
        worlds[1].spawn_soft_body(SoftBody::blob(at + 0.3 * along, 0.7, 24)).unwrap();
        worlds[2].add(Body::dynamic(Shape::agitator(5, 1.0, 0.08)).position(at).angle(index));
    }
    worlds.map(|mut world| {
        world.add(floor());
        world
    })
}

#[test]
fn a_tangle_is_reported_and_parts_or_lies_quietly_at_a_bounded_cost() {
    for mut world in tangles() {
        world.step(DT).unwrap();
        assert!(world.stats().is_tangled);
        world.run(10.0);
        let stats = world.stats();
        assert!(stats.substeps <= 12 && stats.shortfall.is_none(), "{stats:?}");
        assert_eq!(stats.is_tangled, stats.deepest_overlap > 0.15, "{stats:?}");
        assert_below(world.rms_speed(), 0.5);
    }
}

#[test]
fn a_tangle_that_wakes_costs_no_more_than_before() {
    let [_, mut world, _] = tangles();
    world.add(ball().position([30.0, 0.5]).can_sleep(false));
    world.set_sleeping(true);
    world.run(30.0);
    assert!(world.stats().awake == 1 && !world.stats().is_tangled, "{:?}", world.stats());
    world.set_sleeping(false);
    world.run(3.0);
    assert!(world.stats().substeps <= 12, "{:?}", world.stats());
}

#[test]
fn a_jointed_body_that_is_crushed_is_no_tangle() {
    let mut world = earth();
    world.add(floor());
    world.spawn_soft_body(SoftBody::rope([-3.0, 0.1], [3.0, 0.1], 60).mass(0.1)).unwrap();
    world.add(Body::dynamic(Shape::rect(5.0, 1.0)).position([0.0, 4.0]).mass(1000.0));
    for _ in 0..120 {
        world.step(DT).unwrap();
        assert!(!world.stats().is_tangled);
    }
}

#[test]
fn a_deep_pile_beside_a_tangle_still_meets_the_tolerance() {
    let pile = scene("deep", 3000);
    let mut world = pile.build().unwrap();
    let at = Vec2::new(0.5 * (pile.arena[0].x + pile.arena[1].x), 2.2 * world.mean_height());
    for along in [Vec2::X, Vec2::Y] {
        world.spawn_soft_body(SoftBody::rope(at - 3.0 * along, at + 3.0 * along, 10)).unwrap();
    }
    world.run(15.0);
    assert!(world.stats().mean_overlap < 0.02, "{:?}", world.stats());
}
