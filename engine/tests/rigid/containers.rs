//! Things that turn and move, and what they hold.

use std::f32::consts::TAU;
use std::f64::consts::FRAC_PI_2;

use shingle::{Fluid, Joint};

use super::*;

const RADIUS: f32 = 2.0;
const SIDES: usize = 24;

/// A ring with this much room inside. One of no thickness is a closed chain.
fn drum(wall: f32) -> Shape {
    let corner = |index: usize, radius: f32| direction(TAU * index as f32 / SIDES as f32) * radius;
    if wall == 0.0 {
        return Shape::closed_chain((0..SIDES).map(|index| corner(index, RADIUS)));
    }
    Shape::compound((0..SIDES).map(|side| {
        let (next, outer) = (side + 1, RADIUS + wall);
        Shape::polygon([corner(side, RADIUS), corner(side, outer), corner(next, outer), corner(next, RADIUS)])
    }))
}

fn add_drum(world: &mut World, wall: f32, spin: f32, is_dynamic: bool) -> BodyId {
    if !is_dynamic {
        return world.add(Body::kinematic(drum(wall)).angular_velocity(spin));
    }
    let drum = world.add(Body::dynamic(drum(wall)).angular_velocity(spin));
    world.pin(drum, Joint::revolute([0.0, 0.0]).motor(spin, 1e9)).unwrap();
    drum
}

#[track_caller]
fn assert_all_inside(world: &World, drum: BodyId, case: &str) {
    let centre = world.get(drum).position();
    let outside = world.moving().filter(|body| body.position().distance(centre) > RADIUS);
    assert_eq!(outside.count(), 0, "{case}, at {:.2} s", world.time());
}

#[test]
fn a_ball_stays_in_a_turning_drum() {
    for (wall, is_dynamic) in [(0.5, false), (0.5, true), (0.0, false), (0.01, true)] {
        for (radius, spin) in [0.05, 0.01].into_iter().flat_map(|it| [1.5, 5.0, 12.0].map(|spin| (it, spin)))
        {
            let mut world = space();
            let (drum, place) = (add_drum(&mut world, wall, spin, is_dynamic), Vec2::X * (RADIUS - 0.1));
            world.add(Body::dynamic(Shape::ball(radius)).position(place).velocity(place.perp() * spin));
            for _ in 0..20 {
                world.run(1.0);
                assert_all_inside(&world, drum, &format!("{radius} in a wall of {wall} at {spin}"));
            }
        }
    }
}

#[test]
fn nothing_leaves_a_full_drum_that_is_spun_and_shaken() {
    let sites = || (0..900).map(|index| (Vec2::new((index % 30) as f32, (index / 30) as f32) - 14.5) * 0.125);
    let fillings = [
        Body::dynamic(Shape::ball(0.06)),
        Body::dynamic(Shape::rect(0.11, 0.03)),
        Fluid::WATER.particle(0.125),
    ];
    for (filling, index) in fillings.iter().zip(0..) {
        // A fixed budget leaves the guard alone with it.
        for (wall, is_dynamic, is_fixed) in [(0.0, false, false), (0.0, false, true), (0.02, true, false)] {
            let mut world = earth();
            let mut drum =
                if is_dynamic { Body::dynamic(drum(wall)).mass(1e5) } else { Body::kinematic(drum(wall)) };
            drum = drum.angular_velocity(8.0);
            let drum = world.add(drum);
            let inside = sites().filter(|site| site.length() < RADIUS - 0.12);
            world.spawn_all(inside.map(|site| filling.clone().position(site))).unwrap();
            if is_fixed {
                world.set_fixed_budget(4).unwrap();
            }
            for step in 0..120 {
                let velocity = direction(0.5 * step as f32) * Vec2::new(8.0, 5.0);
                world.body_mut(drum).unwrap().set_velocity(velocity).unwrap();
                world.step(DT).unwrap();
                assert_all_inside(&world, drum, &format!("filling {index} in a wall of {wall}"));
            }
        }
    }
}

#[test]
fn a_flipper_hits_at_any_speed_and_place() {
    for spin in [10.0, 30.0, 47.0, 100.0] {
        for (distance, angle) in
            (0..60).map(|at| (0.3 + 0.12 * (at % 6) as f32, 0.35 + 0.1 * (at / 6) as f32))
        {
            let mut world = space();
            let arm = world.add(Body::kinematic(Shape::rect(1.0, 0.04).placed([0.5, 0.0], 0.0)));
            let ball = world.add(Body::dynamic(Shape::ball(0.05)).position(direction(angle) * distance));
            world.body_mut(arm).unwrap().set_angular_velocity(spin).unwrap();
            // The speed of the hit itself: the arm then slings the ball on.
            world.body_mut(ball).unwrap().set_hit_events(Some(0.1)).unwrap();
            while world.events().hits().is_empty() {
                assert!(world.time() * f64::from(spin) < FRAC_PI_2, "missed at {spin}, {distance}, {angle}");
                world.step(DT).unwrap();
            }
            assert_within_percent(world.events().hits()[0].speed, spin * distance, 25.0);
            world.step(DT).unwrap();
            assert!(world.get(ball).velocity().length() > 0.75 * spin * distance);
        }
    }
}

#[test]
fn a_spinning_rod_does_not_touch_a_floor_that_it_clears() {
    for (spin, clearance) in [(20.0, 0.05), (30.0, 0.05), (-100.0, 0.05), (30.0, 0.01)] {
        let mut world = space();
        world.add(floor());
        let start = Vec2::new(0.0, 1.0 + clearance);
        let rod = world.add(Body::dynamic(Shape::rect(2.0, 0.04)).position(start).angular_velocity(spin));
        world.run(5.0);
        assert_eq!((world.get(rod).position(), world.get(rod).angular_velocity()), (start, spin));
    }
}
