//! A pinball table. The viewer works its flippers and its plunger, and keeps the score.

use std::f32::consts::PI;

use glam::Vec2;

use super::{Role, Tag, coloured, rail};
use crate::math::rotation;
use crate::scenes::Scene;
use crate::{Body, Combine, Region, Settings, Shape, Sink};

/// The field reaches this far to each side of x = 0. The plunger's lane lies to its right.
const FIELD: f32 = 5.0;
const LANE: f32 = 1.0;
/// The height at which the arch begins.
const SHOULDER: f32 = 14.5;
const RAIL: f32 = 0.12;
const BALL: f32 = 0.3;
/// Where the right flipper turns.
const PIVOT: Vec2 = Vec2::new(2.35, 2.6);

fn cast(body: Body, rgb: u32, role: Role) -> Body {
    body.user_data(Tag::coloured(rgb).playing(role).into())
}

fn bumper(shape: Shape, rgb: u32) -> Body {
    cast(
        Body::fixed(shape).restitution(1.25).restitution_rule(Combine::Max).hit_events(1.0),
        rgb,
        Role::Bumper,
    )
}

/// Balls after the first start under the arch.
pub fn scene(balls: usize) -> Scene {
    let settings = Settings::default().gravity([0.0, -11.0]).substeps(8).sleeping(false);
    let mut scene =
        Scene::new(settings, [Vec2::new(-FIELD - 0.5, -0.5), Vec2::new(FIELD + LANE + 0.5, 20.5)]);
    add_rails(&mut scene);
    add_targets(&mut scene);
    for (side, role) in [(-1.0, Role::LeftFlipper), (1.0, Role::RightFlipper)] {
        let blade = Shape::triangle([0.0, 0.12], [0.0, -0.12], [-side * 1.85, 0.0]).rounded(0.14);
        let flipper = Body::kinematic(blade).position([side * PIVOT.x, PIVOT.y]).angle(side * 0.5);
        scene.add(cast(flipper.restitution(0.1), 0xffd45e, role));
    }
    let lane = FIELD + 0.5 * LANE;
    let plunger = Body::kinematic(Shape::rect(0.72, 0.5)).position([lane, 2.2]).restitution(0.0);
    scene.add(cast(plunger, 0xff5c8a, Role::Plunger));

    let ball = Body::dynamic(Shape::ball(BALL)).restitution(0.4).friction(0.05).linear_damping(0.08);
    scene.add(cast(ball.clone().position([lane, 2.8]), 0xf4f6fb, Role::Ball));
    for extra in 0..(balls - 1).min(24) {
        let place = [0.8 * (extra % 8) as f32 - 2.4, 16.8 + 0.7 * (extra / 8) as f32];
        scene.add(coloured(ball.clone().position(place), 0x9fb0d0));
    }
    scene.sinks.push(Sink::outside(Region::rect(scene.arena[0], scene.arena[1])));
    scene
}

fn add_rails(scene: &mut Scene) {
    let (centre, radius) = (Vec2::new(0.5 * LANE, SHOULDER), FIELD + 0.5 * LANE);
    let arch = (0..=48).map(|point| centre + radius * rotation(PI * point as f32 / 48.0));
    let feet = [Vec2::new(FIELD + LANE, 0.0), Vec2::new(-FIELD, 0.0)];
    let rails = [
        rail([feet[0]].into_iter().chain(arch).chain([feet[1]]), RAIL),
        rail([[FIELD, 0.0], [FIELD, SHOULDER]], RAIL),
        // This throws a ball that hugs the arch back into the field.
        rail([[-FIELD, 12.0], [-FIELD + 0.3, 11.0], [-FIELD + 1.0, 10.2], [-FIELD, 9.2]], RAIL),
        rail([[FIELD, 11.0], [FIELD - 0.8, 10.1], [FIELD, 9.2]], RAIL),
    ];
    let inlanes =
        [-1.0, 1.0].map(|side| rail([[side * FIELD, 4.6], [side * (PIVOT.x + 0.05), PIVOT.y + 0.2]], RAIL));
    scene.bodies.extend(rails.into_iter().chain(inlanes).map(|rail| rail.friction(0.0)));
}

fn add_targets(scene: &mut Scene) {
    let bumpers = [([-1.7, 14.6], 0x35c4f0), ([2.1, 14.6], 0x4fe0b0), ([0.2, 12.0], 0xff5c8a)];
    scene.bodies.extend(bumpers.map(|(place, rgb)| bumper(Shape::ball(0.85), rgb).position(place)));
    for side in [-1.0, 1.0] {
        let kicker = Shape::triangle([side * 0.4, 1.1], [side * 0.4, -0.3], [-side * 0.6, -1.0]).rounded(0.1);
        scene.add(bumper(kicker, 0xa970ff).restitution(1.1).position([side * 3.4, 5.9]));
        scene.add(bumper(Shape::ball(0.4), 0xff8f4d).position([side * 2.2, 9.45]));
    }
}
