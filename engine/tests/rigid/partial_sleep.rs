//! The still part of a world sleeps, and what is awake behaves as if none did.

use std::sync::LazyLock;

use crate::props::both;
use crate::*;

/// A pile 220 wide, that has been left to fall asleep.
static PILE: LazyLock<World> = LazyLock::new(|| {
    let mut world = scene("pile", 10_000).build().unwrap();
    world.set_sleeping(true);
    world.run(11.5);
    world
});

fn add_stirrer(world: &mut World) {
    world.retain(|body| body.radius() > 1.0 || body.position().distance(Vec2::new(103.0, 32.8)) > 4.8);
    world.add(Body::kinematic(Shape::agitator(4, 4.0, 0.3)).position([103.0, 32.8]).angular_velocity(0.5));
}

#[test]
fn a_pile_sleeps_within_ten_seconds_of_landing() {
    assert_eq!(PILE.columns().awake, 0);
}

#[test]
fn a_stirrer_keeps_only_its_end_of_a_pile_awake() {
    let [mut partial, mut awake] = both(&PILE, add_stirrer, 8.0);
    assert!((500..5000).contains(&partial.columns().awake), "{} awake", partial.columns().awake);
    assert_within_percent(partial.mean_height(), awake.mean_height(), 0.2);
    assert_below(partial.stats().mean_overlap, 0.015);
    // The stirrer sets off avalanches, so one moment says little.
    let [partial, awake] = [&mut partial, &mut awake].map(|world| {
        let speeds = (0..30).map(|_| {
            world.run(0.1);
            world.rms_speed()
        });
        speeds.sum::<f32>()
    });
    assert_within_percent(partial, awake, 30.0);
}

#[test]
fn sleepers_are_no_wall_to_a_heavy_ball() {
    let shot = Body::dynamic(Shape::ball(4.0)).density(8.0).position([0.0, 48.0]).velocity([10.0, -30.0]);
    let [partial, awake] = both(&PILE, |world| _ = world.add(shot.clone()), 1.0).map(|world| {
        let shot = world.moving().find(|body| body.radius() > 1.0).unwrap();
        (shot.position(), world.moving().map(|body| body.mass() * body.velocity().x).sum::<f32>())
    });
    assert_below(partial.0.distance(awake.0), 1.0);
    assert_within_percent(partial.1, awake.1, 15.0);
}

#[test]
fn sleepers_do_not_hang_over_a_hole() {
    let dig = |world: &mut World| {
        world.retain(|body| body.radius() > 1.0 || body.position().distance(Vec2::ZERO) > 12.0);
    };
    let [partial, awake] = both(&PILE, dig, 3.0).map(|world| world.mean_height() - PILE.mean_height());
    assert_within_percent(partial, awake, 10.0);
}

#[test]
fn a_snapshot_of_a_partly_sleeping_pile_resumes_exactly_through_edits() {
    let mut world = PILE.clone();
    add_stirrer(&mut world);
    world.run(1.0);
    let edit = |world: &mut World, step: usize| {
        world.remove(world.columns().id[step * 7]).unwrap();
        world.add(ball().position([100.0 - 1.5 * step as f32, 45.0]));
        world.add(Body::fixed(Shape::ball(0.3)).position([100.2 - 1.5 * step as f32, 44.0]));
    };
    edit(&mut world, 0);
    let mut copy = World::restore(&world.snapshot()).unwrap();
    assert!(copy.columns().awake < 9000);
    for step in 1..50 {
        for world in [&mut world, &mut copy] {
            world.step(DT).unwrap();
            edit(world, step);
        }
        assert_eq!(copy.state_hash(), world.state_hash(), "step {step}");
    }
}

#[test]
fn balls_at_rest_sleep_with_no_gravity_and_take_a_drifter_s_momentum() {
    let mut world = World::new(Settings::default()).unwrap();
    let site = |index: usize| 1.6 * Vec2::new((index / 50) as f32, (index % 50) as f32);
    world.spawn_all((0..2500).map(|index| ball().position(site(index)))).unwrap();
    let drifter = world.add(ball().position([-4.0, 40.0]).velocity([1.0, 0.0]));
    world.run(2.0);
    assert_eq!(world.columns().awake, 1);
    world.run(6.0);
    let momentum: Vec2 = world.moving().map(|body| body.velocity()).sum();
    assert_below(momentum.distance(Vec2::X), 1e-3);
    assert_below(world.get(drifter).velocity().x, 0.6);
}

#[test]
fn a_box_that_starts_to_slide_however_slowly_never_sleeps() {
    for excess in [1e-2, 1e-3, 1e-4] {
        let mut world = World::new(Settings::default().gravity([3.0 + excess, -10.0])).unwrap();
        world.add(floor().friction(0.3));
        let slider = world.add(unit_box().position([0.0, 0.5]).friction(0.3));
        for _ in 0..600 {
            world.step(DT).unwrap();
            assert!(!world.get(slider).is_asleep(), "at an excess of {excess}");
        }
    }
}

#[test]
fn a_sensor_over_sleepers_keeps_them_and_still_sees_changes() {
    let mut world = PILE.clone();
    let sensor = world.add(Body::fixed(Shape::rect(10.0, 200.0)).sensor(true));
    world.run(0.1);
    let inside = world.inside_sensor(sensor).unwrap().to_vec();
    assert!(inside.len() > 400 && world.columns().awake == 0);
    world.remove(inside[0]).unwrap();
    let newcomer = world.add(ball().position([0.0, 70.0]));
    world.step(DT).unwrap();
    let (entered, left) = (world.events().sensor_entered(), world.events().sensor_left());
    assert!(
        entered.iter().any(|event| event.body == newcomer)
            && left.iter().any(|event| event.body == inside[0])
    );
    assert_eq!(world.inside_sensor(sensor).unwrap().len(), inside.len() + entered.len() - left.len());
}
