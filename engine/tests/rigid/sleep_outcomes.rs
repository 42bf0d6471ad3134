//! Sleep changes no outcome: what moves stays awake, what has settled sleeps, and sleepers hold nothing up.

use shingle::{Joint, JointId, Stiffness};

use crate::props::{Misses, PITCH, both, damp, grain_pile, grains, open_bin, square, time_to_sleep, tray};
use crate::*;

fn sleepy() -> World {
    World::new(Settings::default().gravity([0.0, -10.0])).unwrap()
}

#[test]
fn a_loaded_tray_falls_when_what_held_it_is_gone() {
    let mut misses = Misses::default();
    for (size, shape) in
        [([60, 10], Shape::ball as fn(f32) -> Shape), ([50, 40], Shape::ball), ([100, 8], square)]
    {
        for support in ["pillar", "weld", "ropes"] {
            let mut world = sleepy();
            let (tray, width) = tray(&mut world, size, shape);
            let rope = |x: f32, lean: f32| Joint::rope().world_anchors([x, 1.0], [x + lean, 14.0]);
            let (pillar, joints) = match support {
                "pillar" => {
                    (Some(Body::fixed(Shape::rect(0.6 * width, 2.0)).position([0.5 * width, -1.4])), vec![])
                }
                "weld" => (None, vec![Joint::weld([0.5 * width, -0.2])]),
                _ => (
                    None,
                    vec![rope(-0.2, -9.0), rope(width + 0.2, 9.0), rope(-0.2, 0.0), rope(width + 0.2, 0.0)],
                ),
            };
            let pillar = pillar.map(|body| world.add(body));
            let joints: Vec<JointId> =
                joints.into_iter().map(|joint| world.pin(tray, joint).unwrap()).collect();
            damp(&mut world);
            misses.below(
                format!("{size:?} on {support}, seconds awake"),
                time_to_sleep(&mut world, 25.0),
                24.0,
            );
            let before = world.mean_height();
            world.remove_all(pillar).unwrap();
            joints.into_iter().for_each(|joint| world.remove_joint(joint).unwrap());
            world.run(1.0);
            misses.below(
                format!("{size:?} on {support}, error of fall"),
                (before - world.mean_height() - 5.0).abs(),
                0.1,
            );
        }
    }
    misses.assert_none();
}

#[test]
fn a_row_on_ice_keeps_its_momentum() {
    let mut misses = Misses::default();
    for (shape, count) in [(Shape::ball(0.1), 600), (square(0.1), 600), (Shape::ball(0.1), 1000)] {
        let mut world = sleepy();
        world.add(Body::fixed(Shape::rect(4000.0, 1.0)).position([0.0, -0.5]));
        let body = Body::dynamic(shape).mass(1.0).friction(0.0);
        let row = world
            .spawn_all((0..count).map(|index| body.clone().position([0.2 * index as f32, 0.1])))
            .unwrap();
        assert_below(time_to_sleep(&mut world, 5.0), 4.0);
        for kick in [1.0, 10.0] {
            let mut world = world.clone();
            world.body_mut(row[0]).unwrap().apply_impulse([kick, 0.0]).unwrap();
            world.run(10.0);
            misses.below(
                format!("{count}, struck at {kick}"),
                (world.totals().momentum.x / kick - 1.0).abs(),
                0.02,
            );
        }
    }
    misses.assert_none();
}

#[test]
fn a_loaded_cart_rolls_when_its_load_is_nudged() {
    let mut world = sleepy();
    world.add(floor().position([0.0, -2.0]));
    let (cart, width) = tray(&mut world, [120, 8], Shape::ball);
    for hub in [0.2, 0.8].map(|share| Vec2::new(share * width, -1.0)) {
        let wheel = world.add(ball().position(hub));
        world.join(wheel, cart, Joint::revolute(hub)).unwrap();
    }
    world.add(Body::fixed(Shape::ball(0.1)).position([-0.5, 0.0]));
    world.run(8.0);
    let nudge = |world: &mut World| _ = world.add(ball().position([4.0, 2.2]).velocity([3.0, 0.0]));
    let [asleep, awake] = both(&world, nudge, 6.0).map(|world| world.totals().momentum.x);
    assert_within_percent(asleep, awake, 10.0);
}

#[test]
fn slow_and_steady_motion_goes_on() {
    let pivot = Vec2::new(0.0, 4.0);
    let block = |speed| {
        (Body::dynamic(Shape::rect(4.0, 1.0)).position([0.0, 0.5]).friction(0.0).velocity([speed, 0.0]), None)
    };
    let roller = |speed| (ball().position([0.0, 0.5]).velocity([speed, 0.0]), None);
    let wheel = |spin| (ball().position(pivot).angular_velocity(spin), Some(Joint::revolute(pivot)));
    let door = |damping| {
        let door = Body::dynamic(Shape::rect(2.0, 0.2)).position(pivot + Vec2::X);
        (door.angular_damping(damping).linear_damping(damping), Some(Joint::revolute(pivot)))
    };
    let creeper = |damping| {
        let spring = Joint::spring(Stiffness::constant(1.0, damping)).anchors([0.0, 0.0], [0.0, 60.0]);
        (ball().position([0.0, 50.0]), Some(spring))
    };
    let swing = |x| {
        (
            Body::dynamic(Shape::ball(1.0)).position([x, 2.0]),
            Some(Joint::distance().anchors([0.0, 0.0], [0.0, 32.0])),
        )
    };
    let cases = [
        block(0.01),
        block(0.001),
        roller(0.005),
        wheel(0.02),
        wheel(0.002),
        door(300.0),
        door(3000.0),
        creeper(1000.0),
        swing(0.2),
    ];
    for (index, (body, joint)) in cases.into_iter().enumerate() {
        let mut world = sleepy();
        world.add(floor());
        let body = world.add(body);
        joint.into_iter().for_each(|joint| _ = world.pin(body, joint).unwrap());
        let [on, off] =
            both(&world, |_| (), 30.0).map(|it| it.get(body).position().extend(it.get(body).angle()));
        assert!(on.distance(off) < 1e-3, "case {index}: {on} against {off}");
    }
}

#[test]
fn a_bin_of_boxes_sleeps_soon_after_they_land() {
    let mut world = sleepy();
    open_bin(&mut world, 0.0, PITCH * 200.0, 60.0);
    grains(&mut world, [200, 100], square);
    assert_below(time_to_sleep(&mut world, 16.0), 15.0);
}

#[test]
fn a_steel_block_on_grains_sleeps() {
    let mut world = sleepy();
    grain_pile(&mut world, [200, 75]);
    world.run(4.0);
    let top = world.columns().y.iter().copied().fold(0.0, f32::max);
    let block = world.add(Body::dynamic(Shape::rect(4.0, 2.0)).density(7.8).position([20.0, top + 1.2]));
    let seconds = time_to_sleep(&mut world, 15.0);
    println!("{} are awake after {seconds} s", world.columns().awake);
    // A ball may still roll in a gap, and keep its patch awake.
    assert!(world.get(block).is_asleep() && world.columns().awake < 1000);
}

#[test]
fn a_dent_in_the_ground_wakes_only_what_is_near() {
    let ground = |dent: f32| {
        let floor = (0..=30).map(|x| [x as f32, if x == 1 { -dent } else { 0.0 }]);
        Shape::chain([[0.0, 9.0]].into_iter().chain(floor).chain([[30.0, 9.0]]))
    };
    let mut world = sleepy();
    let chain = world.add(Body::fixed(ground(0.0)));
    grains(&mut world, [146, 25], Shape::ball);
    damp(&mut world);
    assert_below(time_to_sleep(&mut world, 20.0), 19.0);
    world.body_mut(chain).unwrap().set_shape(ground(0.02)).unwrap();
    assert!((1..600).contains(&world.columns().awake), "{} woke", world.columns().awake);
    for _ in 0..120 {
        world.step(DT).unwrap();
        assert!(world.moving().all(|grain| grain.is_asleep() || grain.position().x < 20.0));
    }
    let lowest = world.moving().map(|grain| grain.position().y - grain.radius()).fold(0.0, f32::min);
    assert_below(lowest, -0.015);
}
