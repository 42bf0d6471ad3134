//! Springs and joints against textbook mechanics.

use std::f32::consts::TAU;

use shingle::{Anchor, Error, Filter, Joint, Stiffness};

use crate::*;

fn bob() -> Body {
    Body::dynamic(Shape::ball(0.02)).mass(1.0)
}

/// The mean period of `cycles` swings of a quantity that starts at its peak, and its last peak.
fn swings(world: &mut World, cycles: usize, value: impl Fn(&World) -> f32) -> (f32, f32) {
    let (mut crossings, mut last, mut peak) = (Vec::new(), value(world), 0.0f32);
    for step in 0..6000 {
        world.step(DT).unwrap();
        let now = value(world);
        if last > 0.0 && now <= 0.0 {
            crossings.push((step as f32 + last / (last - now)) * DT);
            if crossings.len() > cycles {
                return ((crossings[cycles] - crossings[0]) / cycles as f32, peak);
            }
            peak = 0.0;
        }
        (last, peak) = (now, peak.max(now));
    }
    panic!("it stopped swinging");
}

fn sprung(joint: Joint, start: f32) -> (World, BodyId) {
    let mut world = space();
    let mass = world.add(bob().position([start, 0.0]));
    world.pin(mass, joint.length(2.0)).unwrap();
    (world, mass)
}

#[test]
fn an_undamped_spring_keeps_its_period_and_amplitude() {
    for stiffness in [Stiffness::constant(100.0, 0.0), Stiffness::frequency(10.0 / TAU, 0.0)] {
        let (mut world, mass) = sprung(Joint::spring(stiffness), 2.5);
        let (period, amplitude) = swings(&mut world, 10, |world| world.get(mass).position().x - 2.0);
        assert_within_percent(period, 0.628, 1.0);
        assert_within_percent(amplitude, 0.5, 5.0);
    }
}

#[test]
fn a_damped_spring_decays_as_its_ratio_says() {
    let (mut world, mass) = sprung(Joint::spring(Stiffness::frequency(1.0, 0.05)), 2.5);
    let (_, amplitude) = swings(&mut world, 3, |world| world.get(mass).position().x - 2.0);
    assert_within_percent(amplitude, 0.5 * libm::expf(-TAU * 0.05 * 3.0), 2.0);
}

#[test]
fn very_stiff_springs_stay_bounded() {
    let (mut world, mass) = sprung(Joint::spring(Stiffness::constant(1e9, 0.0)), 2.5);
    for _ in 0..600 {
        world.step(DT).unwrap();
        assert_near(world.get(mass).position().x, 2.0, 0.5);
    }
    for stiffness in [1e2, 1e3, 1e4, 1e5, 1e6, 1e9] {
        let mut net = scene("net", 400);
        net.joints.iter_mut().for_each(|joint| joint.2 = Joint::spring(Stiffness::constant(stiffness, 0.0)));
        let mut world = net.build().unwrap();
        world.set_gravity([0.0, 0.0]).unwrap();
        let energy = world.energy();
        world.run(10.0);
        assert_below(world.energy(), 1.05 * energy);
    }
}

#[test]
fn a_bungee_only_pulls_and_a_stretch_limit_holds() {
    let (mut world, mass) =
        sprung(Joint::spring(Stiffness::constant(1.0, 1.0)).pull_only(true).max_stretch(2.5), 1.0);
    world.run(1.0);
    assert_eq!(world.get(mass).position().x, 1.0);
    world.body_mut(mass).unwrap().set_velocity([100.0, 0.0]).unwrap();
    let furthest =
        (0..60).map(|_| world.step(DT).map(|()| world.get(mass).position().x).unwrap()).fold(0.0, f32::max);
    assert_near(furthest, 5.0, 0.01);
}

#[test]
fn a_pendulum_keeps_its_period_and_amplitude() {
    for joint in [Joint::distance(), Joint::rope(), Joint::revolute([0.0, 0.0])] {
        let (mut world, (sine, cosine)) = (earth(), libm::sincosf(10f32.to_radians()));
        let bob = world.add(bob().position([sine, -cosine]));
        world.pin(bob, joint).unwrap();
        let (period, amplitude) = swings(&mut world, 10, |world| world.get(bob).position().x);
        assert_within_percent(period, 1.99, 1.0);
        assert_within_percent(amplitude, sine, 5.0);
    }
}

#[test]
fn a_chain_barely_stretches_and_its_top_reads_the_weight() {
    for hinged in [false, true] {
        let mut world = earth();
        let (mut above, mut joints) = (world.add(Body::fixed(Shape::ball(0.01))), Vec::new());
        for link in 1..=31 {
            let y = -0.2 * link.min(30) as f32;
            let (shape, mass) = (Shape::rect(0.05, 0.2), if link == 31 { 1.0 } else { 0.1 });
            let center = if hinged && link < 31 { y + 0.1 } else { y };
            let body =
                world.add(Body::dynamic(shape).position([0.0, center]).mass(mass).filter(Filter::NONE));
            let joint = if link == 31 {
                Joint::revolute([0.0, y])
            } else if hinged {
                Joint::revolute([0.0, y + 0.2])
            } else {
                Joint::distance()
            };
            joints.push(world.join(above, body, joint).unwrap());
            above = body;
        }
        world.run(10.0);
        assert_within_percent(world.get(above).position().y, -6.0, 2.5);
        assert_within_percent(world.joint(joints[0]).unwrap().force().y, -40.0, 2.0);
    }
}

#[test]
fn an_off_centre_link_hangs_a_bar_by_its_end() {
    let mut world = earth();
    let bar = world.add(Body::dynamic(Shape::rect(2.0, 0.2)).linear_damping(1.0).angular_damping(1.0));
    world.pin(bar, Joint::distance().anchors([1.0, 0.0], [1.0, 1.0])).unwrap();
    world.run(20.0);
    assert_near(world.get(bar).position().distance(Vec2::new(1.0, -1.0)), 0.0, 0.01);
}

#[test]
fn a_motor_reaches_its_speed_with_its_torque_and_stops_at_its_limit() {
    let mut world = space();
    let wheel = world.add(ball().inertia(2.0));
    let hinge = world.pin(wheel, Joint::revolute([0.0, 0.0]).motor(1.0, 4.0).limits(-1.0, 2.0)).unwrap();
    world.run(0.25);
    assert_within_percent(world.get(wheel).angular_velocity(), 0.5, 1.0);
    assert_within_percent(world.joint(hinge).unwrap().torque(), 4.0, 1.0);
    world.run(0.75);
    assert_within_percent(world.get(wheel).angular_velocity(), 1.0, 0.1);
    world.run(3.0);
    assert_near(world.joint(hinge).unwrap().angle(), 2.0, 0.001);
    world.edit_joint(hinge, |joint| *joint = joint.motor(-3.0, 50.0)).unwrap();
    world.run(3.0);
    assert_near(world.joint(hinge).unwrap().angle(), -1.0, 0.001);
}

#[test]
fn a_slider_follows_its_axis_to_its_limit_and_a_motor_lifts_it_back() {
    let mut world = earth();
    let block = world.add(unit_box().angular_velocity(3.0));
    let slider = world.pin(block, Joint::prismatic([0.3, 0.0], [3.0, 4.0]).limits(-5.0, 1.0)).unwrap();
    world.run(1.0);
    assert_within_percent(world.get(block).velocity().dot(Vec2::new(0.6, 0.8)), -8.0, 1.0);
    world.run(1.0);
    assert_near(world.get(block).position().distance(Vec2::new(-3.0, -4.0)), 0.0, 0.005);
    assert_near(world.get(block).angle(), 0.0, 0.001);
    world.edit_joint(slider, |joint| *joint = joint.motor(2.0, 100.0)).unwrap();
    world.run(4.0);
    assert_near(world.joint(slider).unwrap().travel(), 1.0, 0.005);
}

#[test]
fn a_weld_holds_a_cantilever_until_it_breaks() {
    let mut world = earth();
    let beam = world.add(Body::dynamic(Shape::rect(4.0, 0.5)).position([2.0, 0.0]).mass(3.0));
    let weld = world.pin(beam, Joint::weld([0.0, 0.0]).break_torque(100.0)).unwrap();
    world.run(2.0);
    assert_near(world.get(beam).position().y, 0.0, 0.005);
    assert_within_percent(world.joint(weld).unwrap().force().y, 30.0, 1.0);
    assert_within_percent(world.joint(weld).unwrap().torque(), 60.0, 1.0);
    world.body_mut(beam).unwrap().apply_force([0.0, -300.0]).unwrap();
    world.step(DT).unwrap();
    assert_eq!(
        world.events().broken_joints().iter().map(|it| (it.joint, it.bodies)).collect::<Vec<_>>(),
        [(weld, (beam, None))]
    );
    assert_eq!(world.joint(weld).unwrap_err(), Error::StaleHandle("joint"));
}

#[test]
fn a_rope_snaps_only_above_its_breaking_force() {
    for (break_force, left) in [(15.0, 1), (8.0, 0)] {
        let mut world = earth();
        let weight = world.add(bob().position([0.0, -1.0]));
        world.pin(weight, Joint::rope().break_force(break_force)).unwrap();
        world.run(1.0);
        assert_eq!(world.joint_count(), left);
    }
}

#[test]
fn a_car_sits_on_its_springs_and_drives() {
    let mut world = earth();
    world.add(floor().friction(1.0));
    let chassis = world.add(Body::dynamic(Shape::rect(4.0, 0.5)).position([0.0, 1.0]).mass(10.0));
    let joints = [-1.5, 1.5].map(|x| {
        let wheel = world.add(ball().position([x, 0.5]).friction(1.0));
        world
            .join(
                wheel,
                chassis,
                Joint::wheel([x, 0.5], [0.0, 1.0], Stiffness::constant(500.0, 50.0)).motor(-6.0, 10.0),
            )
            .unwrap()
    });
    world.run(8.0);
    assert_within_percent(world.get(chassis).velocity().x, 3.0, 1.0);
    joints
        .into_iter()
        .for_each(|joint| assert_within_percent(world.joint(joint).unwrap().travel(), 0.1, 2.0));
}

#[test]
fn a_grab_follows_its_target_but_not_through_a_wall() {
    for max_force in [100.0, 1e9] {
        let mut world = space();
        world.add(Body::fixed(Shape::segment([5.0, -50.0], [5.0, 50.0])));
        let ball = world.add(ball());
        let grab = world.pin(ball, Joint::grab([0.0, 0.0], max_force)).unwrap();
        world.edit_joint(grab, |joint| joint.anchors[1] = Anchor::World(Vec2::new(2.0, 3.0))).unwrap();
        world.run(2.0);
        assert_near(world.get(ball).position().distance(Vec2::new(2.0, 3.0)), 0.0, 0.01);
        world.edit_joint(grab, |joint| joint.anchors[1] = Anchor::World(Vec2::new(15.0, 3.0))).unwrap();
        world.run(5.0);
        assert!((4.0..5.0).contains(&world.get(ball).position().x));
        assert_below(world.joint(grab).unwrap().force().length(), 1.001 * max_force);
    }
}

#[test]
fn a_joint_chooses_whether_its_bodies_collide() {
    for (collide, distance) in [(true, 1.0), (false, 0.2)] {
        let mut world = space();
        let [a, b] = [0.0, 2.0].map(|x| world.add(ball().position([x, 0.0])));
        world.join(a, b, Joint::spring(Stiffness::frequency(1.0, 1.0)).length(0.2).collide(collide)).unwrap();
        world.run(4.0);
        assert_near(world.get(a).position().distance(world.get(b).position()), distance, 0.01);
    }
}

#[test]
fn bad_joints_change_nothing_and_a_body_takes_its_joints_along() {
    let mut world = space();
    let [a, b, gone] = [0.0, 2.0, 4.0].map(|x| world.add(ball().position([x, 0.0])));
    let (kept, lost) =
        (world.join(a, b, Joint::distance()).unwrap(), world.join(b, gone, Joint::rope()).unwrap());
    world.remove(gone).unwrap();
    assert!(world.joint(lost).is_err() && world.remove_joint(lost).is_err());
    assert_eq!(world.join(a, gone, Joint::rope()), Err(Error::StaleHandle("body")));
    assert!(world.join(a, a, Joint::rope()).is_err());
    let bad = [
        Joint::rope().length(-1.0),
        Joint::spring(Stiffness::constant(f32::NAN, 0.0)),
        Joint::revolute([0.0, 0.0]).limits(1.0, -1.0),
        Joint::prismatic([0.0, 0.0], [0.0, 0.0]),
        Joint::distance().motor(1.0, 1.0),
    ];
    for joint in bad {
        assert!(world.join(a, b, joint).is_err() && world.edit_joint(kept, |it| *it = joint).is_err());
    }
    assert_eq!(
        world.joints().map(|joint| (joint.id(), joint.joint().length)).collect::<Vec<_>>(),
        [(kept, Some(2.0))]
    );
}

#[test]
fn jointed_scenes_give_one_hash_on_any_number_of_threads() {
    for (name, bodies) in [("net", 4000), ("cloth", 3000), ("bridge", 1500)] {
        let hash = |threads| {
            let mut world = scene(name, bodies).build().unwrap();
            on_threads(threads, || world.run(1.5));
            world.state_hash()
        };
        assert_eq!(hash(1), hash(3));
    }
}
