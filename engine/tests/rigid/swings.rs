//! Joints that turn fast or swing long keep their energy.

use shingle::{Filter, Joint};

use super::props::*;
use super::*;

#[test]
fn a_double_pendulum_keeps_its_energy() {
    let mut misses = Misses::default();
    for (is_hinged, radius) in [(false, 0.1), (true, 0.1), (true, 0.3)] {
        let mut world = earth();
        let bob =
            |x: f32| Body::dynamic(Shape::ball(radius)).position([x, 0.0]).mass(1.0).filter(Filter::NONE);
        let bobs = [1.0, 2.0].map(|x| world.add(bob(x)));
        let rod = |from: f32| match is_hinged {
            true => Joint::revolute([from, 0.0]),
            false => Joint::distance().world_anchors([from + 1.0, 0.0], [from, 0.0]),
        };
        world.pin(bobs[0], rod(0.0)).unwrap();
        world.join(bobs[1], bobs[0], rod(1.0)).unwrap();
        let mut furthest = 0.0_f32;
        for _ in 0..3600 {
            world.step(DT).unwrap();
            furthest = furthest.max(world.energy().abs());
        }
        // It starts 30 J above its lowest.
        misses.below(format!("hinged {is_hinged}, with bobs of {radius}"), furthest / 30.0, 0.03);
    }
    misses.assert_none();
}

#[test]
fn a_fast_crank_holds_its_piston_and_keeps_its_energy() {
    let mut misses = Misses::default();
    for speed in [10.0, 30.0, 100.0, 300.0] {
        let (mut world, part) = (space(), |shape: Shape| Body::dynamic(shape).filter(Filter::NONE));
        let wheel = world.add(part(Shape::ball(0.3)).mass(20.0).angular_velocity(speed));
        let rod = part(Shape::rect(0.4, 0.03)).position([0.3, 0.0]).mass(0.2);
        let rod = world.add(rod.velocity([0.0, 0.05 * speed]).angular_velocity(-0.25 * speed));
        let piston = world.add(part(Shape::rect(0.1, 0.1)).position([0.5, 0.0]).mass(1.0));
        world.pin(wheel, Joint::revolute([0.0, 0.0])).unwrap();
        world.join(rod, wheel, Joint::revolute([0.1, 0.0])).unwrap();
        world.join(piston, rod, Joint::revolute([0.5, 0.0])).unwrap();
        world.pin(piston, Joint::prismatic([0.5, 0.0], Vec2::X)).unwrap();
        let (start, mut furthest) = (world.energy(), 0.0_f32);
        for _ in 0..300 {
            world.step(DT).unwrap();
            let pin = direction(world.get(wheel).angle()) * 0.1;
            let expected = Vec2::X * (pin.x + (0.16 - pin.y * pin.y).sqrt());
            furthest = furthest.max(world.get(piston).position().distance(expected));
        }
        misses.below(format!("at {speed} rad/s the piston is off"), furthest, 0.01);
        misses.below(format!("at {speed} rad/s it loses"), 1.0 - world.energy() / start, 0.1);
        misses.below(format!("at {speed} rad/s it gains"), world.energy() / start - 1.0, 0.01);
    }
    misses.assert_none();
}

#[test]
fn a_whirled_weight_keeps_its_speed_and_its_distance() {
    let mut misses = Misses::default();
    for (speed, is_hinged) in [5.0, 50.0, 500.0].into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut world = space();
        let weight = Body::dynamic(Shape::ball(0.1)).position([1.0, 0.0]).velocity([0.0, speed]);
        let weight = world.add(weight.angular_velocity(if is_hinged { speed } else { 0.0 }));
        let rope = Joint::rope().world_anchors([1.0, 0.0], [0.0, 0.0]);
        world.pin(weight, if is_hinged { Joint::revolute(Vec2::ZERO) } else { rope }).unwrap();
        let start = world.energy();
        // Twenty turns.
        world.run(20.0 * std::f32::consts::TAU / speed);
        let case = format!("at {speed} rad/s, hinged {is_hinged},");
        misses.below(format!("{case} energy is off"), (world.energy() / start - 1.0).abs(), 0.05);
        misses.below(
            format!("{case} length is off"),
            (world.get(weight).position().length() - 1.0).abs(),
            0.015,
        );
    }
    misses.assert_none();
}
