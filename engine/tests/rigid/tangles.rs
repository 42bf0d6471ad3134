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
fn a_tangle_is_reported_and_takes_no_more_substeps() {
    for mut world in tangles() {
        world.run(5.0);
        let stats = world.stats();
        assert!(stats.is_tangled && stats.substeps <= 8, "{stats:?}");
    }
}

#[test]
fn nor_does_one_that_wakes() {
    let [mut world, ..] = tangles();
    world.add(ball().position([30.0, 0.5]).can_sleep(false));
    world.set_sleeping(true);
    world.run(15.0);
    assert!(world.stats().awake == 1 && !world.stats().is_tangled, "{:?}", world.stats());
    world.set_sleeping(false);
    world.run(3.0);
    assert!(world.stats().is_tangled && world.stats().substeps <= 8, "{:?}", world.stats());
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
    assert!(world.stats().is_tangled && world.stats().mean_overlap < 0.02, "{:?}", world.stats());
}
