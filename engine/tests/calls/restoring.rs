//! A restored world answers every read as its clone does.

use super::*;

fn restored(world: &World) -> World {
    World::restore(&world.snapshot()).unwrap()
}

fn yard() -> World {
    let bounds = Bounds::new([-10.0, 0.0], [10.0, 40.0]);
    World::new(Settings::default().gravity([0.0, -10.0]).bounds(bounds)).unwrap()
}

fn shapes() -> [Shape; 4] {
    [Shape::ball(0.2), Shape::rect(0.4, 0.3), Shape::capsule(0.2, 0.1), Shape::agitator(3, 0.2, 0.05)]
}

#[test]
fn every_event_and_every_contact_is_there_after_any_step() {
    let mut world = World::from_scene_toml(include_str!("../fixtures/everything.toml")).unwrap().0;
    let frail = Body::dynamic(Shape::ball(0.1)).position([0.0, 5.0]).contact_events(true).hit_events(0.1);
    let frail = world.spawn(frail).unwrap();
    world.pin(frail, Joint::weld([0.0, 5.0]).break_force(0.01)).unwrap();
    let mut seen = [0; 8];
    for step in 0..300 {
        let mut copy = restored(&world);
        assert_alike(&world, &copy, &format!("before step {step}"));
        assert_alike(&world, &restored(&copy), &format!("restored twice, before step {step}"));
        let it = copy.events();
        let counts = [
            it.contacts_began().len(),
            it.contacts_ended().len(),
            it.hits().len(),
            it.broken_joints().len(),
            it.sensor_entered().len(),
            it.sensor_left().len(),
            it.emitted().len(),
            it.removed().len(),
        ];
        seen.iter_mut().zip(counts).for_each(|(seen, count)| *seen += count);
        [&mut world, &mut copy].into_iter().for_each(|world| world.step(DT).unwrap());
        assert_alike(&world, &copy, &format!("after step {step}"));
    }
    assert!(!seen.contains(&0), "some kind of event never happened: {seen:?}");
}

#[test]
fn a_pile_has_its_contacts_while_it_lands_and_while_it_sleeps() {
    for (shape, count) in shapes().into_iter().zip([1500, 300, 30, 3]) {
        let mut world = yard();
        let place = |it: usize| {
            [(it % 41) as f32 * 0.45 - 9.0 + (it % 3) as f32 * 0.02, 1.0 + (it / 41) as f32 * 0.45]
        };
        world.spawn_all((0..count).map(|it| Body::dynamic(shape.clone()).position(place(it)))).unwrap();
        for round in 0..6 {
            (0..40).for_each(|_| world.step(DT).unwrap());
            let copy = restored(&world);
            assert!(copy.contacts().count() > 0);
            assert_alike(&world, &copy, &format!("with {count} bodies, in round {round}"));
        }
    }
}

#[test]
fn a_body_keeps_its_contacts_when_its_kind_changes() {
    let mut world = yard();
    let cube = |y: f32| Body::dynamic(Shape::rect(1.0, 1.0)).position([0.0, y]);
    let stack = world.spawn_all([0.5, 1.5, 2.5].map(cube)).unwrap();
    (0..5).for_each(|_| world.step(DT).unwrap());
    world.body_mut(stack[1]).unwrap().set_kind(BodyKind::Fixed).unwrap();
    assert_eq!(world.contacts_of(stack[1]).unwrap().count(), 2);
    assert_alike(&world, &restored(&world), "after the change");
}

#[test]
fn a_player_who_jumps_on_contact_goes_the_same_way_through_a_snapshot_in_every_step() {
    for shape in shapes() {
        let play = |copy: fn(&World) -> World| {
            let (mut world, mut jumps) = (yard(), 0);
            let player = world.spawn(Body::dynamic(shape.clone()).position([0.0, 1.0])).unwrap();
            for _ in 0..200 {
                world = copy(&world);
                if world.contacts_of(player).unwrap().next().is_some() {
                    world.body_mut(player).unwrap().set_velocity([1.0, 3.0]).unwrap();
                    jumps += 1;
                }
                world.step(DT).unwrap();
            }
            assert!(jumps > 3);
            (jumps, world.state_hash())
        };
        assert_eq!(play(restored), play(World::clone));
    }
}

#[test]
fn a_character_among_crates_goes_the_same_way_through_a_snapshot_in_every_step() {
    for shape in shapes() {
        let play = |copy: fn(&World) -> World| {
            let mut world = yard();
            let body = world.spawn(Body::character(Shape::rect(0.6, 1.6)).position([0.0, 0.8])).unwrap();
            world
                .spawn_all((1..8).map(|it| Body::dynamic(shape.clone()).position([it as f32, 0.3])))
                .unwrap();
            let (mut hero, mut touches) = (Character::new(body).up([0.0, 1.0]), Vec::new());
            for _ in 0..240 {
                world = copy(&world);
                let fall = hero.velocity(&world).unwrap().y - 10.0 * DT;
                hero.move_and_slide(&mut world, [3.0, fall], DT).unwrap();
                touches.extend_from_slice(hero.touches());
                world.step(DT).unwrap();
            }
            assert!(touches.iter().any(|it| Some(it.body) != world.walls()));
            (touches, world.state_hash())
        };
        assert!(play(restored) == play(World::clone));
    }
}
