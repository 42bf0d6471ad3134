//! The opening scene. Jets of colour fall through obstacles into a stirred basin, which overflows
//! into drains, so that it runs for ever at about the same number of balls.

use fastrand::Rng;
use glam::Vec2;

use super::{coloured, rail, room, stack};
use crate::scenes::Scene;
use crate::scenes::uniform;
use crate::{Body, Emitter, Joint, Region, Shape, Sink, Stiffness};

/// The basin's half width, and the height of its brim.
const BASIN: Vec2 = Vec2::new(21.5, 4.8);
/// The square of the radius, times the number of balls that heap the basin full.
const CAPACITY: f32 = 158.0;
/// The x, the sideways speed and the colour of each jet.
const JETS: [(f32, f32, u32); 5] = [
    (-21.0, 4.5, 0xff5c8a),
    (-9.5, 0.0, 0xffb347),
    (0.0, 0.0, 0x4fe0b0),
    (9.5, 0.0, 0x35c4f0),
    (21.0, -4.5, 0x9a6bff),
];
/// The seconds in which the jets pour one basin full.
const TURNOVER: f32 = 30.0;
/// The x, the vane length and the angular velocity of each agitator in the basin.
const AGITATORS: [(f32, f32, f32); 3] = [(-13.0, 4.3, 0.75), (0.0, 4.3, 0.9), (13.0, 4.3, -0.75)];
const HUB_HEIGHT: f32 = 5.6;
const VANE_RADIUS: f32 = 0.22;

pub fn scene(count: usize) -> Scene {
    let mut scene = room(48.0, 31.0);
    let radius = (CAPACITY / count as f32).sqrt().min(0.4);
    let ball = Body::dynamic(Shape::ball(radius)).friction(0.05);
    for side in [-1.0, 1.0] {
        scene.add(rail([[side * BASIN.x, 0.2], [side * BASIN.x, BASIN.y]], 0.2));
        scene.sinks.push(Sink::new(Region::rect([side * (BASIN.x + 1.0), 0.0], [side * 24.0, 0.3])));
    }
    for (seed, (x, speed, colour)) in (1..).zip(JETS) {
        let template = coloured(ball.clone(), colour).velocity([speed, -3.0]);
        let rate = count as f32 / (TURNOVER * JETS.len() as f32);
        let jet = Emitter::new(Region::circle([x, 29.7], 0.85), template, rate);
        scene.emitters.push(jet.radii(0.8 * radius, radius).spread(0.06).seed(seed));
    }
    add_obstacles(&mut scene);
    add_springs(&mut scene);
    fill_basin(&mut scene, &ball, radius, count);
    scene
}

fn add_obstacles(scene: &mut Scene) {
    for (x, length, speed) in AGITATORS {
        let agitator = Body::kinematic(Shape::agitator(4, length, VANE_RADIUS));
        scene.add(agitator.position([x, HUB_HEIGHT]).angular_velocity(speed));
    }
    scene.add(
        Body::fixed(Shape::regular(3, 1.9).rounded(0.1)).position([0.0, 23.5]).angle(90_f32.to_radians()),
    );
    for side in [-1.0, 1.0] {
        scene.add(Body::fixed(Shape::ball(1.5)).position([side * 9.6, 24.0]));
        // A ski jump.
        let slope = [[19.2, 24.6], [17.6, 22.0], [16.4, 20.9], [15.2, 20.4], [14.0, 20.4]];
        scene.add(rail(slope.map(|[x, y]| [side * x, y]), 0.16).friction(0.0));
        let wheel = Body::dynamic(Shape::agitator(6, 2.0, 0.13)).position([side * 5.0, 17.0]);
        let wheel = scene.add(coloured(wheel, 0xffe27a));
        scene.joints.push((wheel, None, Joint::revolute([side * 5.0, 17.0])));
    }
}

fn add_springs(scene: &mut Scene) {
    let spring = Joint::spring(Stiffness::frequency(0.55, 0.01)).max_stretch(2.5);
    for (pin, place) in
        [([-19.5, 20.0], [-16.0, 16.5]), ([19.5, 20.0], [16.0, 16.5]), ([0.0, 21.5], [0.0, 14.5])]
    {
        let weight = scene.add(coloured(Body::dynamic(Shape::ball(1.0)).position(place), 0xf4f6fb));
        scene.joints.push((weight, None, spring.length(4.5).anchors(Vec2::ZERO, pin)));
    }
}

/// Upright stripes in the colours of the jets, which the agitators marble.
fn fill_basin(scene: &mut Scene, ball: &Body, radius: f32, count: usize) {
    let is_clear = |place: &Vec2| {
        AGITATORS.iter().all(|&(x, length, _)| {
            let offset = (*place - Vec2::new(x, HUB_HEIGHT)).abs();
            Vec2::new((offset.max_element() - length).max(0.0), offset.min_element()).length()
                > VANE_RADIUS + radius
        })
    };
    let random = &mut Rng::with_seed(4);
    for place in stack(radius, 1.92 * radius, |_| BASIN.x - 0.2 - radius).filter(is_clear).take(count) {
        let stripe = (0.5 + 0.5 * place.x / BASIN.x) * JETS.len() as f32;
        let ball = ball.clone().shape(Shape::ball(uniform(random, 0.8, 1.0) * radius)).position(place);
        scene.add(coloured(ball, JETS[(stripe as usize).min(JETS.len() - 1)].2));
    }
}
