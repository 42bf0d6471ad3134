//! The contacts of one body, queries that fill buffers, and casts from rest.

use super::*;

fn assert_contacts_agree(world: &World) {
    let mut expected = std::collections::BTreeMap::<BodyId, Vec<Contact>>::new();
    world
        .contacts()
        .for_each(|it| it.bodies.into_iter().for_each(|id| expected.entry(id).or_default().push(it)));
    assert!(expected.len() > 100);
    for id in world.bodies().map(|body| body.id()) {
        let (found, expected) =
            (world.contacts_of(id).unwrap().collect::<Vec<_>>(), expected.remove(&id).unwrap_or_default());
        assert!(
            found.len() == expected.len() && expected.iter().all(|it| found.contains(it)),
            "{found:?} {expected:?}"
        );
    }
}

#[test]
fn the_contacts_of_a_body_are_those_of_the_world_that_name_it() {
    let mut world = sleeping_pile(3000);
    assert_contacts_agree(&world);
    // A pile that is partly awake, and then steps of many slices.
    world.add(Body::dynamic(Shape::rect(1.0, 1.0)).position([2.0, 40.0]).velocity([0.0, -60.0]).density(5.0));
    let mut most_slices = 0;
    for _ in 0..12 {
        world.run(3.0 * DT);
        most_slices = most_slices.max(world.stats().slices);
        assert_contacts_agree(&world);
    }
    assert!(most_slices > 1);
    let [grown, gone] = [0, 50].map(|row| world.columns().id[row]);
    world.edit(grown).set_shape(Shape::rect(0.3, 0.3)).unwrap();
    world.remove(gone).unwrap();
    assert_contacts_agree(&world);
    assert!(world.contacts_of(gone).is_err());
}

#[test]
fn a_contact_is_seen_from_either_body() {
    let mut world = earth();
    let (ground, id) = (world.add(floor()), world.add(ball(0.5).mass(1.0).position([0.0, 0.5])));
    world.run(0.5);
    let contact = world.contacts_of(ground).unwrap().next().unwrap();
    assert_at(contact.seen_from(ground).force(), [0.0, 10.0], 0.1);
    assert_eq!((contact.seen_from(ground).bodies, contact.seen_from(id)), ([ground, id], contact));
}

#[test]
fn buffers_and_closures_get_what_the_lists_do() {
    let world = sleeping_pile(500);
    let (query, shape, at) = (world.query(), Shape::rect(3.0, 1.0), Vec2::new(1.0, 1.0));
    let (mut ids, mut hits, mut seen) = (vec![BodyId::default()], Vec::new(), [(); 3].map(|()| Vec::new()));
    query
        .for_each_in_circle(at, 2.0, |body| {
            seen[0].push(body.id());
            query.for_each_in_circle(at, 1.0, |_| ()).unwrap();
        })
        .unwrap();
    query.for_each_in_rect(at, 3.0 * at, |body| seen[1].push(body.id())).unwrap();
    query.for_each_in_shape(&shape, at, 0.4, |body| seen[2].push(body.id())).unwrap();
    let lists = [query.in_circle(at, 2.0), query.in_rect(at, 3.0 * at), query.in_shape(&shape, at, 0.4)];
    assert_eq!(seen, lists.map(Result::unwrap));
    assert!(seen.iter().all(|ids| ids.len() > 10));
    query.in_circle_into(at, 2.0, &mut ids).unwrap();
    assert!(query.in_circle_into(at, -1.0, &mut ids).is_err());
    assert_eq!(ids, seen[0]);
    query.for_each_on_ray(at, [1.0, 0.1], 50.0, |hit| hits.push(hit)).unwrap();
    assert_eq!(hits, query.cast_ray_all(at, [1.0, 0.1], 50.0).unwrap());
}

#[test]
fn a_cast_from_rest_can_ignore_the_floor() {
    let wall = || block([3.5, 0.0], [4.0, 5.0]);
    let tiles = (-4..8).map(|tile| block([tile as f32 * 0.5, -0.5], [(tile + 1) as f32 * 0.5, 0.0]));
    let one_body = Body::fixed(Shape::chain([[-9.0, 0.0], [3.5, 0.0], [3.5, 5.0]]));
    for ground in [vec![floor(), wall()], tiles.chain([wall()]).collect(), vec![one_body]] {
        let (mut world, shape) = (earth(), Shape::rect(1.0, 1.0));
        world.spawn_all(ground).unwrap();
        let id = world.add(Body::dynamic(shape.clone()).position([0.0, 0.5]));
        world.run(1.0);
        let (at, angle) = (world.get(id).position(), world.get(id).angle());
        let cast = |query: Query, way| {
            query.cast_shape(&shape, at, angle, way, 10.0).unwrap().map(|hit| hit.distance)
        };
        assert_eq!(cast(world.query().excluding(id), Vec2::Y), Some(0.0));
        let query = world.query().ignoring_start(true);
        assert_eq!(cast(query, Vec2::Y), None);
        assert_near(cast(query, Vec2::X).unwrap(), 3.0, 1e-3);
        assert_near(query.cast_ray(at, [0.1, -1.0], 9.0).unwrap().unwrap().point.y, 0.0, 1e-6);
        assert_near(query.cast_ray([2.0, 0.0], [1.0, 1.0], 9.0).unwrap().unwrap().point.x, 3.5, 1e-5);
    }
}

#[test]
fn a_ray_along_a_segment_hits_its_end() {
    for along in [Vec2::X, -Vec2::Y, direction(33.0)] {
        let mut world = space();
        world.add(Body::fixed(Shape::segment(2.0 * along, 5.0 * along)));
        let hit = world.query().cast_ray([0.0, 0.0], along, 10.0).unwrap().unwrap();
        assert_near(hit.distance, 2.0, 1e-5);
        assert_eq!(world.query().cast_ray(6.0 * along, along, 10.0).unwrap(), None);
        assert_eq!(world.query().cast_ray(1e-3 * along.perp(), along, 10.0).unwrap(), None);
    }
}
