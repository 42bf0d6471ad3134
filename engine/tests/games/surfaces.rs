//! Pieces with surfaces of their own, one-way platforms and the contact hook.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;

const HOOKED: Filter = Filter::new(1 | 2, u32::MAX);

fn slab(x: f32) -> Shape {
    Shape::rect(10.0, 1.0).placed([x, -0.5], 0.0)
}

fn unit_box() -> Body {
    Body::dynamic(Shape::rect(1.0, 1.0))
}

/// Its top is at y = 0.
fn ledge() -> Body {
    Body::fixed(Shape::rect(10.0, 0.2).one_way([0.0, 1.0])).position([0.0, -0.1])
}

#[test]
fn each_piece_has_its_own_material() {
    let mut world = earth();
    let [ice, rubber, belt] =
        [Material::DYNAMIC.friction(0.0), Material::OBSTACLE, Material::DYNAMIC.surface_speed(1.0)];
    let pieces =
        [slab(0.0).material(ice), slab(10.0), slab(20.0).material(rubber), slab(30.0).material(belt)];
    world.add(Body::fixed(Shape::compound(pieces)).restitution(0.0));
    let slider = world.add(unit_box().position([0.0, 0.5]).velocity([3.0, 0.0]));
    let [dead, lively] = [12.0, 20.0].map(|x| world.add(ball(0.5).restitution(1.0).position([x, 5.5])));
    let rider = world.add(unit_box().position([27.0, 0.5]));
    world.run(1.0);
    assert_near(world.get(slider).velocity().x, 3.0, 1e-3);
    world.run(1.0);
    assert_near(world.get(dead).position().y, 0.5, 0.02);
    assert_near(world.get(lively).position().y, 5.5, 0.1);
    world.run(2.0);
    assert_near(world.get(slider).velocity().x, 0.0, 1e-3);
    assert_near(world.get(rider).velocity().x, 1.0, 1e-2);
}

#[test]
fn a_sticky_piece_holds_a_ball_up() {
    let mut world = earth();
    world.add(Body::fixed(Shape::compound([
        slab(0.0).material(Material::DYNAMIC.cohesion(50.0)),
        slab(10.0),
    ])));
    let [held, dropped] = [0.0, 10.0].map(|x| world.add(ball(0.5).position([x, -1.51])));
    world.run(1.0);
    assert_near(world.get(held).position().y, -1.5, 0.02);
    assert!(world.get(dropped).position().y < -6.0);
}

#[test]
fn each_piece_has_its_own_filter_for_solids_fluid_and_queries() {
    let (red, blue) = (Filter::new(2, 2), Filter::new(4, 4));
    for kind in [BodyKind::Fixed, BodyKind::Dynamic] {
        let mut world = earth();
        let pieces = [slab(0.0).filter(red), slab(10.0).filter(blue), slab(20.0), slab(30.0).sensor(true)];
        let tray = world.add(Body::new(kind, Shape::compound(pieces)).density(1e6).gravity_scale(0.0));
        let sorts = [ball(0.3), unit_box(), Fluid::WATER.particle(0.3)];
        let mut expected = Vec::new();
        for (piece, (filter, own)) in (0..4)
            .flat_map(|piece| [red, blue, Filter::default()].into_iter().zip(0..).map(move |it| (piece, it)))
        {
            for (body, sort) in sorts.iter().zip(0..) {
                let x = (10 * piece + 3 * own + sort) as f32 * 1.0 - 4.0;
                let id = world.add(body.clone().filter(filter).position([x, 1.0]).velocity([0.0, -40.0]));
                expected.push((id, piece == own));
            }
        }
        world.run(0.5);
        assert!(expected.iter().all(|&(id, is_held)| (world.get(id).position().y > 0.0) == is_held));
        let found =
            |query: Query| [0.0, 10.0, 20.0, 30.0].map(|x| query.at_point([x, -0.5]).unwrap() == [tray]);
        assert_eq!(found(world.query()), [true, true, true, false]);
        assert_eq!(found(world.query().on_layers(4)), [false, true, false, false]);
        assert_eq!(found(world.query().sensors(true).filter(Filter::default())), [false, false, true, true]);
    }
}

#[test]
fn contacts_hits_and_casts_name_the_piece() {
    let mut world = earth();
    // The first piece has several convex parts.
    let hook =
        Shape::polygon([[-20.0, 0.0], [-10.0, 0.0], [-10.0, 1.0], [-19.0, 1.0], [-19.0, 5.0], [-20.0, 5.0]]);
    let ground = world.add(Body::fixed(Shape::compound([hook, slab(0.0), slab(10.0)])).user_data(5));
    let shape = Shape::compound([Shape::ball(0.5).placed([0.0, 1.0], 0.0), Shape::rect(2.0, 1.0)]);
    let id = world.add(Body::dynamic(shape).position([10.0, 1.0]).hit_events(1.0).user_data(6));
    let hit = (0..60).find_map(|_| (world.run(DT), world.events().hits().first().copied()).1).unwrap();
    assert_eq!((hit.bodies, hit.pieces, hit.user_data), ([id, ground], [1, 2], [6, 5]));
    for seconds in [0.2, 3.0] {
        world.run(seconds);
        assert_eq!(world.contacts().map(|contact| contact.pieces).collect::<Vec<_>>(), [[1, 2]]);
    }
    let below = |x| world.query().cast_ray([x, 9.0], [0.0, -1.0], 20.0).unwrap().unwrap().piece;
    assert_eq!([-19.5, -12.0, 0.0, 10.0, 10.9, 14.0].map(below), [0, 0, 1, 0, 1, 2]);
}

#[test]
fn a_sensor_piece_weighs_nothing_and_has_events_of_its_own() {
    let mut world = earth();
    let ground = world.add(floor());
    let sensor = |y| Shape::ball(0.3).sensor(true).placed([0.0, y], 0.0);
    let id = world.add(
        Body::dynamic(Shape::compound([Shape::rect(1.0, 1.0), sensor(-0.5), sensor(3.0)]))
            .position([0.0, 2.0]),
    );
    assert_near(world.get(id).mass(), 1.0, 1e-6);
    assert_at(world.get(id).center_of_mass(), [0.0, 2.0], 1e-6);
    let entered: Vec<_> =
        (0..180).flat_map(|_| (world.run(DT), world.events().sensor_entered().to_vec()).1).collect();
    assert_eq!(
        entered.iter().map(|it| (it.sensor, it.piece, it.body)).collect::<Vec<_>>(),
        [(id, Some(1), ground)]
    );
    assert_near(world.get(id).position().y, 0.5, 0.01);
    assert_eq!([1, 2].map(|piece| world.inside_piece(id, piece).unwrap()), [&[ground][..], &[]]);
    assert!(world.inside_piece(id, 0).is_err() && world.inside_sensor(id).is_err());

    world.edit(id).set_surface(1, Surface::default()).unwrap();
    world.run(DT);
    assert_eq!(world.events().sensor_left().len(), 1);
    assert!(world.get(id).mass() > 1.2 && world.edit(id).set_surface(3, Surface::default()).is_err());
}

#[test]
fn what_rises_through_a_ledge_keeps_its_speed_and_lands_on_it() {
    for (body, rest) in
        [(ball(0.5), 0.5), (unit_box(), 0.5), (ball(0.02), 0.02), (Fluid::WATER.particle(0.2), 0.1)]
    {
        let mut world = earth();
        world.add(ledge());
        let id = world.add(body.position([0.0, -2.0]).velocity([1.0, 10.0]));
        world.run(1.0);
        assert_at(world.get(id).velocity(), [1.0, 0.0], 1e-3);
        assert_near(world.get(id).position().y, 3.0, 0.03);
        world.run(1.5);
        assert_near(world.get(id).position().y, rest, 0.25 * rest);
    }
}

#[test]
fn what_gets_only_half_way_through_falls_back() {
    for body in [ball(0.5), unit_box()] {
        let mut world = earth();
        world.add(ledge());
        let id = world.add(body.position([0.0, -1.05]).velocity([0.0, 5.0]));
        world.run(0.5);
        assert_resumes(&mut world, 0.5, |_| ());
        assert_at(world.get(id).velocity(), [0.0, -5.0], 1e-3);
    }
}

#[test]
fn a_ledge_holds_bullets_piles_and_heavy_loads_from_above() {
    let mut world = earth();
    world.add(Body::fixed(Shape::segment([-5.0, 0.0], [5.0, 0.0]).one_way([0.0, 1.0])));
    world.spawn_all([-5.0, 4.0].map(|x| block([x, 0.0], [x + 1.0, 30.0]))).unwrap();
    world.fill(Fill::new(Region::rect([-4.0, 0.0], [4.0, 8.0]), ball(0.1)).jitter(1.0)).unwrap();
    world.add(Body::dynamic(Shape::rect(6.0, 1.0)).density(100.0).position([0.0, 12.0]));
    world.add(ball(0.1).position([3.5, 20.0]).velocity([0.0, -500.0]));
    world.run(4.0);
    assert!(world.columns().y.iter().all(|&y| y > 0.05));
}

#[test]
fn a_box_slides_from_ledge_to_ledge_and_drops_when_told() {
    let mut world = earth();
    world.spawn_all((0..4).map(|index| ledge().position([10.0 * index as f32, -0.1]).friction(0.0))).unwrap();
    let id = world.add(unit_box().position([0.0, 0.5]).velocity([5.0, 0.0]));
    world.run(4.0);
    assert_at(world.get(id).position(), [20.0, 0.5], 0.02);
    world.edit(id).set_velocity([0.0, 0.0]).unwrap();
    world.run(3.0);
    assert!(world.get(id).is_asleep() && world.edit(id).drop_through());
    assert_resumes(&mut world, 1.0, |_| ());
    assert_near(world.get(id).velocity().y, -10.0, 1e-3);
    assert!(!world.edit(id).drop_through());
}

#[test]
fn a_one_way_side_turns_with_its_piece_and_its_body() {
    let piece = Shape::rect(10.0, 0.2).one_way([0.0, 3.0]).placed([0.0, 0.0], 0.5);
    for kind in [BodyKind::Fixed, BodyKind::Kinematic, BodyKind::Dynamic] {
        let mut world = space();
        world.add(Body::new(kind, piece.clone()).angle(std::f32::consts::FRAC_PI_2 - 0.5).density(1e6));
        let [held, passed] = [-1.0, 1.0]
            .map(|side| world.add(ball(0.2).position([2.0 * side, side]).velocity([-90.0 * side, 0.0])));
        world.run(0.1);
        assert_near(world.get(held).position().x, -0.3, 0.02);
        assert_near(world.get(passed).position().x, -7.0, 1e-3);
    }
}

#[test]
fn a_hook_vetoes_contacts_of_every_sort() {
    for (thrown, speed) in [ball(0.3), unit_box()].into_iter().flat_map(|it| [(it.clone(), 5.0), (it, 200.0)])
    {
        for target in [ball(0.5), Body::dynamic(Shape::rect(3.0, 3.0)), block([-0.5, -1.0], [0.5, 1.0])] {
            for passes in [false, true] {
                let mut world = space();
                world.set_contact_hook(2, |contact| contact.enabled = !contact.user_data.contains(&1));
                world.add(target.clone().filter(HOOKED));
                let id = world.add(
                    thrown.clone().position([-3.0, 0.0]).velocity([speed, 0.0]).user_data(passes.into()),
                );
                world.run(1.0);
                assert_eq!((world.get(id).position().x - (speed - 3.0)).abs() < 1e-3 * speed, passes);
            }
        }
    }
}

#[test]
fn a_hook_changes_materials_and_sees_only_its_layers() {
    let mut world = earth();
    let calls = Arc::new(AtomicUsize::new(0));
    let hook = |world: &mut World| {
        let calls = calls.clone();
        world.set_contact_hook(2, move |contact| {
            calls.fetch_add(1, Relaxed);
            assert!(contact.normal.y < -0.99 && contact.user_data[0] > 0);
            (contact.friction, contact.rolling_resistance) = (0.0, f32::NAN);
            contact.restitution = f32::from(contact.user_data[0] == 2);
        });
    };
    hook(&mut world);
    world.add(floor());
    let plain = world.add(unit_box().position([-9.0, 0.5]).velocity([2.0, 0.0]));
    world.run(DT);
    assert_eq!(calls.load(Relaxed), 0);
    let slider = world.add(unit_box().filter(HOOKED).user_data(1).position([9.0, 0.5]).velocity([2.0, 0.0]));
    let bouncer = world.add(ball(0.5).filter(HOOKED).user_data(2).position([0.0, 5.5]));
    world.run(0.5);
    assert_resumes(&mut world, 1.5, hook);
    assert_eq!([plain, slider].map(|id| world.get(id).velocity().x.round()), [0.0, 2.0]);
    assert_near(world.get(bouncer).position().y, 5.5, 0.1);

    world.remove_contact_hook();
    world.run(1.0);
    assert_near(world.get(slider).velocity().x, 0.0, 1e-3);
}

#[test]
fn a_hook_that_panics_leaves_the_world_whole() {
    let mut world = earth();
    world.add(floor());
    let id = world.add(unit_box().position([0.0, 0.5]));
    world.set_contact_hook(1, |_| panic!("in the hook"));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| world.step(DT))).is_err());
    world.remove_contact_hook();
    world.run(1.0);
    assert_near(world.get(id).position().y, 0.5, 0.01);
}

#[test]
fn surfaces_are_stored_in_snapshots_and_scene_files() {
    let sticky = Material::DYNAMIC.cohesion(2.0).friction_rule(Combine::Max);
    let pieces = [
        slab(0.0).material(sticky).one_way([0.0, 2.0]),
        slab(10.0).filter(Filter::new(2, 6).group(3)),
        slab(20.0).sensor(true),
    ];
    let shapes = [Shape::compound(pieces), Shape::compound([0.0, 10.0, 20.0].map(slab))];
    let mut world = earth();
    let ids = world.spawn_all(shapes.clone().map(Body::fixed)).unwrap();
    world.add(ball(0.5).position([20.0, 0.45]));
    let template = Body::dynamic(Shape::ball(0.1).material(sticky));
    world.add_emitter(Emitter::new(Region::point([0.0, 3.0]), template.clone(), 5.0)).unwrap();
    world.run(0.1);
    let info = SceneInfo::default();
    let copies = [
        World::restore(&world.snapshot_without_caches()).unwrap(),
        World::from_scene_toml(&world.to_scene_toml(&info).unwrap()).unwrap().0,
    ];
    for copy in &copies {
        assert_eq!([0, 1].map(|index| copy.get(ids[index]).shape()), shapes);
        assert_eq!(copy.emitters().next().unwrap().1.template, template);
    }
    assert_eq!(copies[0].inside_piece(ids[0], 2).unwrap().len(), 1);
    assert_resumes(&mut world, 2.0, |_| ());
}

#[test]
fn a_bad_surface_is_refused_with_its_cause() {
    let shapes = [slab(0.0).one_way([0.0, 0.0]), slab(0.0).material(Material::DYNAMIC.friction(-1.0))];
    let messages = shapes.map(|shape| space().spawn(Body::fixed(shape)).unwrap_err().to_string());
    assert!(messages[0].contains("one_way") && messages[1].contains("friction"), "{messages:?}");
}

/// The fixture is `surfaces.toml` at step 8, with a hook on layer 2 and its origin moved to (1, 2).
#[test]
fn a_file_with_surfaces_opens_whole() {
    let (mut typed, info) = World::from_scene_toml(include_str!("../fixtures/surfaces.toml")).unwrap();
    let bytes = include_bytes!("../fixtures/version-2-surfaces.snapshot");
    let mut world = World::restore(bytes).unwrap();
    assert!(info.names.values().all(|&id| world.get(id).shape() == typed.get(id).shape()));
    assert_eq!(world.get(info.names["cart"]).surface(1).unwrap().filter, Some(Filter::new(2, 3).group(4)));
    assert_eq!(world.inside_piece(info.names["cart"], 2).unwrap(), [world.walls().unwrap()]);
    assert_eq!(
        (world.origin(), world.hooked_layers(), world.bounds().unwrap().wraps()),
        ([1.0, 2.0], 2, [true, false])
    );
    // The ball is half way through the ledge.
    typed.run(38.0 * DT);
    world.run(30.0 * DT);
    typed.bodies().for_each(|body| {
        assert_at(world.get(body.id()).position() + Vec2::new(1.0, 2.0), body.position(), 0.01)
    });
}
