//! Gears, pulleys, winches, servos, brakes and welds that give.

use std::f32::consts::TAU;

use super::*;

/// A wheel on a pin.
fn wheel(world: &mut World, at: [f32; 2], mass: f32) -> (BodyId, JointId) {
    let wheel = world.add(ball(at, mass));
    (wheel, world.pin(wheel, Joint::revolute(at)).unwrap())
}

fn drive(world: &mut World, joint: JointId, speed: f32, strength: f32) {
    world.edit_joint(joint, |joint| *joint = joint.motor(speed, strength)).unwrap();
}

#[test]
fn a_gear_keeps_its_ratio_over_a_thousand_turns_and_torque_goes_by_it() {
    for mass in [0.01, 3.0, 1000.0] {
        let mut world = earth();
        let [(first, motor), (second, brake)] =
            [wheel(&mut world, [0.0; 2], 1.0), wheel(&mut world, [1.0, 0.0], mass)];
        let gear = world.join(first, second, Joint::gear(3.0)).unwrap();
        drive(&mut world, motor, 10.0 * TAU, 1000.0);
        drive(&mut world, brake, 0.0, 6.0);
        world.run(101.0);
        assert_near(world.get(second).angular_velocity(), -10.0 * TAU / 3.0, 0.01);
        assert_near(libm::sinf(world.get(first).angle() + 3.0 * world.get(second).angle()), 0.0, 0.02);
        assert_near(world.joint(motor).unwrap().motor_effort(), 2.0, 0.02);
        assert_near(world.joint(motor).unwrap().speed(), 10.0 * TAU, 0.01);
        // The teeth are a quarter of the way from the first hub to the second, and so have a lever of 0.25.
        assert_near(world.joint(gear).unwrap().force().length(), 8.0, 0.1);
    }
}

#[test]
fn a_planet_rolls_round_its_sun() {
    let mut world = space();
    let (sun, planet) = (world.add(Body::fixed(Shape::ball(0.75))), world.add(ball([1.0, 0.0], 1.0)));
    world.join(planet, sun, Joint::distance()).unwrap();
    world.join(planet, sun, Joint::gear(3.0)).unwrap();
    world.body_mut(planet).unwrap().set_velocity([0.0, 3.0]).unwrap();
    world.run(5.0);
    // A disc that starts to roll keeps two thirds of its speed.
    assert_near(world.get(planet).velocity().length(), 2.0, 0.03);
    assert_near(world.get(planet).angular_velocity(), 8.0, 0.12);
}

#[test]
fn a_pinion_lifts_a_rack() {
    let mut world = earth();
    let (pinion, motor) = wheel(&mut world, [0.0; 2], 1.0);
    let rack = world.add(Body::dynamic(Shape::rect(0.1, 40.0)).position([0.3, -19.0]).mass(50.0));
    let rail = world.pin(rack, Joint::prismatic([0.3, 0.0], [0.0, 1.0])).unwrap();
    world.join(pinion, rack, Joint::rack([0.0, 0.0], [0.0, 1.0], 0.25)).unwrap();
    drive(&mut world, motor, 4.0, 1e4);
    world.run(10.0);
    assert_near(world.joint(rail).unwrap().travel(), 10.0, 0.05);
    assert_near(world.joint(rail).unwrap().speed(), 1.0, 0.01);
    assert_near(world.joint(motor).unwrap().motor_effort(), 125.0, 1.25);
}

#[test]
fn a_ratchet_runs_one_way_and_falls_back_to_its_last_tooth() {
    for way in [1.0, -1.0] {
        let mut world = space();
        let (wheel, motor) = wheel(&mut world, [0.0; 2], 1.0);
        world.pin(wheel, Joint::gear(-1.0).ratchet(0.5 * way)).unwrap();
        drive(&mut world, motor, way, 100.0);
        world.run(1.3);
        assert_near(world.get(wheel).angle(), 1.3 * way, 0.01);
        drive(&mut world, motor, -way, 5.0);
        world.run(3.0);
        assert_near(world.get(wheel).angle(), way, 0.02);
        drive(&mut world, motor, 0.0, 5.0);
        world.run(3.0);
        assert!(world.get(wheel).is_asleep());
    }
}

#[test]
fn weights_on_a_pulley_accelerate_as_atwood_found_and_its_rope_goes_slack() {
    let mut world = earth();
    let [light, heavy] = [ball([-1.0, -10.0], 10.0), ball([1.0, -10.0], 15.0)].map(|it| world.add(it));
    let rope = world.join(light, heavy, Joint::pulley([-1.0, 0.0], [1.0, 0.0], 1.0)).unwrap();
    world.run(1.0);
    assert_near(world.get(light).velocity().y, 2.0, 0.02);
    assert_near(world.get(heavy).velocity().y, -2.0, 0.02);
    assert_near(world.joint(rope).unwrap().force().y, 120.0, 1.2);
    assert_near(world.joint(rope).unwrap().speed(), -2.0, 0.02);

    world.body_mut(light).unwrap().set_velocity([0.0, 12.0]).unwrap();
    world.run(0.2);
    assert_eq!(world.joint(rope).unwrap().force(), Vec2::ZERO);
    assert_near(world.get(heavy).velocity().y, -4.0, 0.03);
}

#[test]
fn a_tackle_balances_unequal_weights_at_any_angle_and_sleeps() {
    for mass in [2.0, 2000.0] {
        let mut world = earth();
        let [first, second] =
            [ball([-3.0, -3.0], 1.0), ball([3.0, 0.25], mass)].map(|it| world.add(it.linear_damping(2.0)));
        // The first strand runs level, to a weight on a rail that a spring holds back.
        world
            .pin(
                first,
                Joint::prismatic([-3.0, -3.0], [1.0, 0.0])
                    .stiffness(Stiffness::constant(50.0 * mass, 5.0 * mass)),
            )
            .unwrap();
        let rope = world.join(first, second, Joint::pulley([0.0, -3.0], [3.0, 4.0], 2.0)).unwrap();
        world.run(20.0);
        assert_near(world.get(first).position().x, -2.9, 0.005);
        assert_near(world.joint(rope).unwrap().span(), 10.5, 0.03);
        assert!(world.get(second).is_asleep());
    }
}

#[test]
fn a_winch_reels_in_and_its_load_coasts() {
    for hook in [None, Some(0.1)] {
        let mut world = earth();
        let load = world.add(ball([0.0, -10.0], 500.0));
        let end = hook.map_or(load, |mass| world.add(ball([0.0, -9.0], mass)));
        hook.map(|_| world.join(load, end, Joint::distance()).unwrap());
        let winch = world.pin(end, Joint::winch(-2.0, 5e4)).unwrap();
        world.run(2.0);
        assert_near(world.get(load).velocity().y, 2.0, 0.02);
        assert_near(world.joint(winch).unwrap().speed(), -2.0, 0.02);
        assert_near(world.joint(winch).unwrap().motor_effort(), -5000.0, 50.0);
        assert_near(
            world.joint(winch).unwrap().joint().length.unwrap(),
            world.joint(winch).unwrap().span(),
            0.02,
        );

        let (start, mut top) = (world.get(load).position().y, f32::MIN);
        drive(&mut world, winch, 0.0, 5e4);
        for _ in 0..300 {
            world.step(DT).unwrap();
            top = top.max(world.get(load).position().y);
        }
        assert_near(top - start, 0.2, 0.015);
        assert!(world.get(load).is_asleep());
    }
}

#[test]
fn a_winch_slips_under_too_much_and_holds_at_its_limits() {
    let mut world = earth();
    let load = world.add(ball([0.0, -2.0], 10.0));
    let winch = world.pin(load, Joint::winch(0.0, 60.0).limits(1.0, 5.0)).unwrap();
    world.run(1.0);
    assert_near(world.get(load).velocity().y, -4.0, 0.04);
    world.run(2.0);
    assert_near(world.get(load).position().y, -5.0, 0.02);
    drive(&mut world, winch, -2.0, 500.0);
    world.run(5.0);
    assert_near(world.get(load).position().y, -1.0, 0.02);
    world.edit_joint(winch, |joint| *joint = joint.servo(3.0, 2.0, 500.0)).unwrap();
    world.run(3.0);
    assert_near(world.get(load).position().y, -3.0, 0.02);
}

#[test]
fn a_slow_winch_lifts_what_has_lain_on_its_slack_rope() {
    let mut world = earth();
    world.add(floor());
    let load = world.add(ball([0.0, 0.25], 10.0));
    world.pin(load, Joint::winch(-0.1, 500.0).anchors([0.0, 0.0], [0.0, 5.25]).length(5.5)).unwrap();
    world.run(10.0);
    assert_near(world.get(load).position().y, 0.75, 0.02);
}

#[test]
fn loads_swing_on_a_winch_and_on_a_pulley_without_losing_energy() {
    for is_winch in [true, false] {
        let mut world = earth();
        let load = world.add(ball([2.0, -2.0], 3.0));
        let pulley = Joint::pulley([0.0, 0.0], [5.0, 0.0], 1.0).anchors([0.0, 0.0], [5.0, -1.0]);
        world.pin(load, if is_winch { Joint::winch(0.0, 1e4) } else { pulley }).unwrap();
        let start = world.totals().energy();
        world.run(20.0);
        assert_near((world.totals().energy() - start) / (30.0 * (8f32.sqrt() - 2.0)), 0.0, 0.03);
    }
}

#[test]
fn a_ram_pushes_and_a_rod_is_free_between_its_limits() {
    let mut world = earth();
    let [lifted, dropped] = [0.0, 5.0].map(|x| world.add(ball([x, 2.0], 100.0).lock_x(true)));
    world.pin(lifted, Joint::winch(0.5, 1e4).pull_only(false).limits(1.0, 3.0)).unwrap();
    world.pin(dropped, Joint::distance().anchors([0.0, 0.0], [5.0, 0.0]).limits(1.0, 3.0)).unwrap();
    world.run(0.4);
    assert_near(world.get(dropped).velocity().y, -4.0, 0.01);
    assert_near(world.get(lifted).velocity().y, 0.5, 0.01);
    world.run(3.0);
    assert_near(world.get(lifted).position().y, 3.0, 0.02);
    assert_near(world.get(dropped).position().y, 1.0, 0.02);
}

#[test]
fn a_servo_holds_and_then_gives_way_and_its_limits_stay() {
    let mut world = earth();
    let arm = world.add(ball([1.0, 0.0], 1.0));
    let hinge = world.pin(arm, Joint::revolute([0.0, 0.0]).limits(-0.5, 0.0).servo(1.0, 3.0, 12.0)).unwrap();
    world.run(0.3);
    assert_near(world.joint(hinge).unwrap().motor_effort(), 10.0, 0.1);
    world.run(3.0);
    assert_near(world.joint(hinge).unwrap().angle(), 0.0, 0.005);
    assert!(world.get(arm).is_asleep());
    drive(&mut world, hinge, 3.0, 8.0);
    world.run(3.0);
    assert_near(world.joint(hinge).unwrap().angle(), -0.5, 0.01);
    assert_near(world.joint(hinge).unwrap().motor_effort(), 8.0, 0.01);
    assert_eq!(world.joint(hinge).unwrap().joint().limits, Some([-0.5, 0.0]));
}

#[test]
fn servos_reach_their_targets_within_their_speed_and_do_not_overshoot() {
    for joint in [Joint::revolute([0.0, 0.0]), Joint::prismatic([0.0, 0.0], [0.0, 1.0])] {
        for strength in [2.0, 1e4] {
            let mut world = space();
            let arm = world.add(ball([1.0, 0.0], 1.0));
            let servo = world.pin(arm, joint.servo(2.0, 1.5, strength)).unwrap();
            let mut reached = 0.0;
            for _ in 0..240 {
                world.step(DT).unwrap();
                let servo = world.joint(servo).unwrap();
                reached = if joint.kind.turns() { servo.angle() } else { servo.travel() };
                assert!(reached < 2.005 && servo.speed() < 1.51, "{reached} at {}", servo.speed());
            }
            assert_near(reached, 2.0, 0.002);
        }
    }
}

#[test]
fn a_friction_joint_stops_a_slide_and_a_spin() {
    let mut world = space();
    let puck = world.add(ball([0.0; 2], 2.0).velocity([1.8, 2.4]).inertia(0.5).angular_velocity(2.0));
    world.pin(puck, Joint::friction([0.0, 0.0], 4.0, 1.0)).unwrap();
    world.run(4.0);
    assert!(world.get(puck).position().abs_diff_eq(2.25 * Vec2::new(0.6, 0.8), 0.01));
    assert_near(world.get(puck).angle(), 1.0, 0.01);
    assert!(world.get(puck).is_asleep());
}

#[test]
fn a_motor_joint_drives_two_free_bodies_apart_and_keeps_their_momentum() {
    let mut world = space();
    let [first, second] = [ball([1.0, 0.0], 1.0), ball([0.0; 2], 3.0)].map(|it| world.add(it));
    world.join(first, second, Joint::friction([1.0, 0.0], 6.0, 0.0).velocity([2.0, 0.0])).unwrap();
    world.run(0.1);
    assert_near(world.get(first).velocity().x, 0.6, 0.01);
    world.run(1.0);
    assert_near(world.get(first).velocity().x, 1.5, 0.01);
    assert_near(world.get(second).velocity().x, -0.5, 0.01);
}

#[test]
fn a_friction_joint_with_no_force_limits_or_springs_an_angle_alone() {
    let mut world = space();
    let free = Joint::friction([0.0, 0.0], 0.0, 0.0);
    let [limited, sprung] = [free.limits(-0.5, 0.7), free.angular_stiffness(Stiffness::frequency(1.0, 0.0))]
        .map(|joint| {
            let body = world
                .add(ball([0.0; 2], 1.0).filter(Filter::NONE).velocity([3.0, 0.0]).angular_velocity(TAU));
            world.pin(body, joint).map(|_| body).unwrap()
        });
    world.run(2.25);
    assert_near(world.get(limited).angle(), 0.7, 0.01);
    assert_near(world.get(sprung).angle(), 1.0, 0.01);
    assert!([limited, sprung].iter().all(|&id| world.get(id).velocity() == Vec2::new(3.0, 0.0)));
}

#[test]
fn a_weld_gives_by_its_stiffnesses() {
    let (linear, angular) = (Stiffness::constant(400.0, 30.0), Stiffness::constant(500.0, 40.0));
    for (stiffness, angular_stiffness) in
        [(Some(linear), None), (None, Some(angular)), (Some(linear), Some(angular))]
    {
        let (mut world, mut joint) = (earth(), Joint::weld([0.0, 0.0]));
        (joint.stiffness, joint.angular_stiffness) = (stiffness, angular_stiffness);
        let beam = world.add(Body::dynamic(Shape::rect(2.0, 0.1)).position([1.0, 0.0]).mass(2.0));
        let weld = world.pin(beam, joint).unwrap();
        world.run(8.0);
        let (weld, sag, bend) = (
            world.joint(weld).unwrap(),
            stiffness.map_or(0.0, |_| 0.05),
            angular_stiffness.map_or(0.0, |_| 0.04),
        );
        assert_near(weld.anchors()[0].y, -sag, 0.002);
        assert_near(weld.angle(), -bend, 0.004);
        assert_near(weld.spring_energy(), 10.0 * (sag + bend), 0.03);
        assert!(world.get(beam).is_asleep());
    }
}

#[test]
fn each_part_breaks() {
    let pulley = Joint::pulley([0.0, 1.0], [2.0, 1.0], 1.0).anchors([0.0, 0.0], [2.0, 0.0]);
    let soft = Joint::weld([0.0, -1.0]).stiffness(Stiffness::frequency(5.0, 1.0));
    for joint in [pulley, Joint::winch(0.0, 1e3), Joint::friction([0.0, -1.0], 1e3, 1.0), soft] {
        for (strength, left) in [(7.0, 0), (20.0, 1)] {
            let mut world = earth();
            let load = world.add(ball([0.0, -1.0], 1.0));
            world.pin(load, joint.break_force(strength)).unwrap();
            world.run(1.0);
            assert_eq!(world.joint_count(), left, "{:?}", joint.kind);
        }
    }
}

#[test]
fn bad_values_are_refused_by_name() {
    for (joint, name) in [
        (Joint::gear(f32::NAN), "ratio"),
        (Joint::gear(1.0).ratchet(0.0), "ratchet"),
        (Joint::pulley([0.0; 2], [1.0; 2], -1.0), "ratio"),
        (Joint::pulley([f32::INFINITY; 2], [1.0; 2], 1.0), "first_pulley"),
        (Joint::winch(1.0, -1.0), "strength"),
        (Joint::winch(1.0, 1.0).limits(-1.0, 1.0), "limit"),
        (Joint::friction([0.0; 2], -1.0, 1.0), "max_force"),
        (Joint::rope().ratchet(1.0), "ratchet"),
        (Joint::revolute([0.0; 2]).servo(f32::NAN, 1.0, 1.0), "target"),
    ] {
        let error = joint.validate().unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
    }
}
