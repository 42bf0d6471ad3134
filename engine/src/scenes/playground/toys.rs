//! Three classic toys.

use fastrand::Rng;
use glam::Vec2;

use super::{coloured, rail, room, stack};
use crate::scenes::Scene;
use crate::scenes::uniform;
use crate::{Body, Emitter, Joint, Region, Shape};

/// The balls keep their size, so the bins of a Galton board overflow with many more than 2,000.
pub fn galton(count: usize) -> Scene {
    const PITCH: f32 = 1.0;
    const ROWS: i32 = 16;
    const BINS_HEIGHT: f32 = 12.0;
    let mut scene = room(44.0, 29.0);
    for wall in -13..13 {
        let x = (wall as f32 + 0.5) * PITCH;
        let top = if x.abs() > 12.0 * PITCH { 25.5 } else { BINS_HEIGHT - 0.8 };
        scene.add(rail([[x, 0.0], [x, top]], 0.05));
    }
    for row in 0..ROWS {
        let shift = 0.5 * ((row + 1) % 2) as f32;
        let places = (-12..=12 - (row + 1) % 2)
            .map(|peg| [(peg as f32 + shift) * PITCH, BINS_HEIGHT + 0.85 * row as f32]);
        let inside = places.filter(|[x, _]| x.abs() < 11.6 * PITCH);
        scene.bodies.extend(inside.map(|place| Body::fixed(Shape::ball(0.15)).position(place)));
    }
    for (seed, colour) in (1..).zip([0xff5c8a, 0xffb347, 0xffe27a]) {
        // Air keeps each ball from gathering speed, so that every peg is a fresh choice.
        let ball = Body::dynamic(Shape::ball(0.09)).restitution(0.5).friction(0.1).linear_damping(2.0);
        let source = Emitter::new(
            Region::circle([0.0, 27.5], 0.3),
            coloured(ball, colour).velocity([0.0, -2.0]),
            12.0,
        );
        scene.emitters.push(source.limit((count as u64 + 3 - seed) / 3).seed(seed));
    }
    scene
}

pub fn cradle(count: usize) -> Scene {
    const STRING: f32 = 5.0;
    const BAR: f32 = 8.0;
    // A hair's breadth between the balls makes each impact one between two.
    const PITCH: f32 = 1.002;
    let half = 0.5 * PITCH * (count - 1) as f32;
    let mut scene = room(2.0 * half + 13.0, 10.5);
    scene.settings = scene.settings.sleeping(false);
    scene.add(rail([[-half - 1.0, BAR], [half + 1.0, BAR]], 0.12));
    for index in 0..count {
        let pin = Vec2::new(index as f32 * PITCH - half, BAR);
        let (string, colour) =
            if index == 0 { (Vec2::new(-0.8, -0.6), 0xffb347) } else { (Vec2::NEG_Y, 0xc5d0e6) };
        let ball =
            Body::dynamic(Shape::ball(0.5)).position(pin + STRING * string).restitution(1.0).friction(0.0);
        let ball = scene.add(coloured(ball, colour));
        scene.joints.push((ball, None, Joint::distance().anchors(Vec2::ZERO, pin)));
    }
    scene
}

pub fn hourglass(count: usize) -> Scene {
    const WAIST: f32 = 13.0;
    const BULB: Vec2 = Vec2::new(7.0, 12.0);
    const SANDS: [u32; 4] = [0xffd98a, 0xff9d5c, 0xffefc9, 0xe8626d];
    let mut scene = room(40.0, 2.0 * WAIST);
    let radius = (19.0 / count as f32).sqrt().min(0.25);
    // Grains would arch across a neck of under five.
    let neck = 7.0 * radius;
    let half_width = move |y: f32| {
        let along = ((y - WAIST).abs() / (0.75 * BULB.y)).min(1.0);
        neck + (BULB.x - neck) * along * along * (3.0 - 2.0 * along)
    };
    let heights = (-32..=32).map(|point| WAIST + BULB.y * point as f32 / 32.0);
    let side = |sign: f32| heights.clone().map(move |y| [sign * (half_width(y) + 0.12), y]);
    let glass = Shape::closed_chain(side(1.0).chain(side(-1.0).rev())).rounded(0.12);
    scene.add(coloured(Body::fixed(glass).friction(0.1), 0x8fb4d9));
    for y in [WAIST - BULB.y - 0.5, WAIST + BULB.y + 0.5] {
        scene.add(coloured(Body::fixed(Shape::rect(16.0, 0.5).rounded(0.2)).position([0.0, y]), 0x9c6b4a));
    }
    let random = &mut Rng::with_seed(5);
    let places = stack(WAIST + 0.5, 2.0 * radius, |y| half_width(y) - 2.0 * radius).take(count);
    for place in places {
        let grain = Body::dynamic(Shape::ball(uniform(random, 0.75, 1.0) * radius)).position(place);
        let layer = ((place.y - WAIST) / 0.9) as usize;
        scene.add(coloured(grain.friction(0.5).rolling_resistance(0.1), SANDS[layer % SANDS.len()]));
    }
    scene
}
