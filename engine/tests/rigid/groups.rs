//! Collision groups.

use shingle::{Emitter, Filter, Region};

use super::*;

fn in_group(body: Body, group: u32) -> Body {
    body.filter(Filter::default().group(group))
}

#[test]
fn only_bodies_of_one_group_pass_through_each_other() {
    for (groups, passes) in [([7, 7], true), ([7, 8], false), ([0, 0], false), ([0, 7], false)] {
        for other in [ball(), unit_box(), Body::fixed(Shape::ball(0.5))] {
            let mut world = space();
            let mover = world.add(in_group(ball().position([-2.0, 0.0]).velocity([4.0, 0.0]), groups[0]));
            let other = world.add(in_group(other, groups[1]));
            world.run(1.5);
            assert_eq!(world.get(mover).position().x > world.get(other).position().x, passes, "{groups:?}");
        }
    }
}

#[test]
fn a_body_collides_again_once_it_leaves_its_group() {
    let mut world = space();
    let ids = world.spawn_all([0.0, 0.8].map(|x| in_group(ball().position([x, 0.0]), 1))).unwrap();
    world.run(0.5);
    assert_eq!(world.get(ids[1]).position().x, 0.8);
    world.body_mut(ids[0]).unwrap().set_filter(Filter::default());
    world.run(1.0);
    assert!(world.get(ids[1]).position().distance(world.get(ids[0]).position()) > 0.98);
}

#[test]
fn groups_come_back_from_snapshots_and_scene_files() {
    for groups in [[3, 3], [3, u32::MAX]] {
        let mut world = earth();
        world.spawn_all(groups.map(|group| in_group(ball(), group))).unwrap();
        world.add(in_group(floor(), 4));
        world.add_emitter(Emitter::new(Region::circle([0.0, 9.0], 1.0), in_group(ball(), 5), 10.0)).unwrap();
        let all = |world: &World| {
            let mut world = world.clone();
            world.run(0.5);
            let mut groups: Vec<u32> = world.bodies().map(|body| body.filter().group).collect();
            groups.sort_unstable();
            groups
        };
        assert!(all(&world).contains(&5));
        assert_eq!(all(&World::restore(&world.snapshot()).unwrap()), all(&world));
        let text = world.to_scene_toml(&Default::default()).unwrap();
        assert_eq!(all(&World::from_scene_toml(&text).unwrap().0), all(&world));
    }
}
