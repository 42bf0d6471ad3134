//! Things that several scenes are built from.

use fastrand::Rng;
use shingle::{Filter, Joint, Stiffness};

use super::*;

/// An open bin whose inside runs from `left` for `width`, and up from zero.
pub fn open_bin(world: &mut World, left: f32, width: f32, height: f32) {
    world.add(Body::fixed(Shape::rect(width + 2.0, 1.0)).position([left + 0.5 * width, -0.5]));
    for x in [left - 0.5, left + width + 0.5] {
        world.add(Body::fixed(Shape::rect(1.0, height)).position([x, 0.5 * height]));
    }
}

/// Balls of radius 0.08 to 0.1 and density 1, in a bin of their own that starts at the origin.
pub fn grain_pile(world: &mut World, [columns, rows]: [usize; 2]) -> Vec<BodyId> {
    open_bin(world, 0.0, PITCH * columns as f32, PITCH * rows as f32 + 30.0);
    grains(world, [columns, rows], Shape::ball)
}

/// The distance between [`grains`].
pub const PITCH: f32 = 0.205;

/// Bodies with a half width of 0.08 to 0.1, in a block that starts at the origin.
pub fn grains(world: &mut World, [columns, rows]: [usize; 2], shape: fn(f32) -> Shape) -> Vec<BodyId> {
    let mut random = Rng::with_seed(5);
    let grain = |index: usize| {
        let radius = 0.08 + 0.02 * random.f32();
        let site = (Vec2::new((index % columns) as f32, (index / columns) as f32) + 0.5) * PITCH;
        let leeway = (2.0 * random.f32() - 1.0) * (0.102 - radius);
        Body::dynamic(shape(radius)).position(site + Vec2::X * leeway)
    };
    world.spawn_all((0..columns * rows).map(grain)).unwrap()
}

pub fn square(half: f32) -> Shape {
    Shape::rect(2.0 * half, 2.0 * half)
}

/// Damps the turning of all bodies, or a ball could roll and a bridge swing for minutes.
pub fn damp(world: &mut World) {
    for id in world.columns().id.to_vec() {
        world.body_mut(id).unwrap().set_angular_damping(2.0).unwrap();
    }
}

/// The world after a change and some time: with sleeping on, and off.
pub fn both(world: &World, change: impl Fn(&mut World), seconds: f32) -> [World; 2] {
    [true, false].map(|sleeping| {
        let mut world = world.clone();
        world.set_sleeping(sleeping);
        change(&mut world);
        world.run(seconds);
        world
    })
}

/// Runs until all sleeps. Returns how long that took, or the `limit`.
pub fn time_to_sleep(world: &mut World, limit: f32) -> f32 {
    let steps = (0..(limit / DT).round() as usize)
        .take_while(|_| world.step(DT).is_ok() && world.columns().awake > 0);
    steps.count() as f32 * DT
}

/// A loaded tray whose floor is from 0 to its width, and 0.4 thick below zero.
pub fn tray(world: &mut World, size: [usize; 2], shape: fn(f32) -> Shape) -> (BodyId, f32) {
    let (width, height) = (PITCH * size[0] as f32, PITCH * size[1] as f32 + 1.0);
    let wall = |x: f32| Shape::rect(0.4, height).placed([x, 0.5 * height], 0.0);
    let floor = Shape::rect(width + 0.8, 0.4).placed([0.5 * width, -0.2], 0.0);
    grains(world, size, shape);
    (world.add(Body::dynamic(Shape::compound([floor, wall(-0.2), wall(width + 0.2)])).friction(0.8)), width)
}

/// A column of cubes that stands on `foot`. Masses run from the bottom up.
pub fn stack(world: &mut World, foot: Vec2, side: f32, masses: &[f32]) -> Vec<BodyId> {
    let cube = |(index, &mass): (usize, &f32)| {
        Body::dynamic(Shape::rect(side, side))
            .position(foot + Vec2::Y * side * (index as f32 + 0.5))
            .mass(mass)
    };
    world.spawn_all(masses.iter().enumerate().map(cube)).unwrap()
}

/// Hinged planks 0.2 thick, from `-reach` to `reach` at a height of zero.
pub fn bridge(world: &mut World, planks: usize, reach: f32, sag: f32, mass: f32) -> Vec<BodyId> {
    let hinge = |index: usize| {
        let along = 2.0 * index as f32 / planks as f32 - 1.0;
        Vec2::new(reach * along, -sag * (1.0 - along * along))
    };
    let mut ids = Vec::<BodyId>::new();
    for (from, to) in (0..planks).map(|index| (hinge(index), hinge(index + 1))) {
        let plank = Body::dynamic(Shape::rect(from.distance(to), 0.2)).position(from.midpoint(to));
        let plank = world.add(plank.angle(libm::atan2f(to.y - from.y, to.x - from.x)).mass(mass));
        match ids.last() {
            Some(&last) => world.join(plank, last, Joint::revolute(from)),
            None => world.pin(plank, Joint::revolute(from)),
        }
        .unwrap();
        ids.push(plank);
    }
    world.pin(ids[planks - 1], Joint::revolute(hinge(planks))).unwrap();
    ids
}

/// A chassis and two sprung wheels, within 1 of `center`. Returns the chassis.
pub fn car(world: &mut World, center: Vec2, mass: f32, wheel: impl Fn(Joint) -> Joint) -> BodyId {
    let chassis = world.add(Body::dynamic(Shape::rect(1.6, 0.3)).position(center + Vec2::Y * 0.2).mass(mass));
    for hub in [-0.55, 0.55].map(|x| center + Vec2::new(x, -0.25)) {
        let tyre = world.add(Body::dynamic(Shape::ball(0.28)).position(hub).mass(0.1 * mass).friction(1.0));
        let joint = Joint::wheel(hub, Vec2::Y, Stiffness::frequency(8.0, 0.7)).limits(-0.15, 0.15);
        world.join(tyre, chassis, wheel(joint)).unwrap();
    }
    chassis
}

/// Eleven hinged capsules within 1 of `center`, which do not collide with each other.
pub fn ragdoll(world: &mut World, center: Vec2, angle: f32, density: f32, group: u32) -> Vec<BodyId> {
    // The parent, the heights of both ends, the radius and the limits.
    let leg = |hip| [(0, [-0.1, -0.48], 0.07, [-0.2, 1.3]), (hip, [-0.5, -0.94], 0.06, [-1.6, 0.0])];
    let arm = |shoulder| [(1, [0.4, 0.12], 0.05, [-0.4, 2.5]), (shoulder, [0.1, -0.2], 0.045, [0.0, 1.8])];
    let trunk = [(0, [0.0, -0.08], 0.1, [0.0; 2]), (0, [0.05, 0.38], 0.1, [-0.8, 0.2])];
    let head = [(1, [0.52, 0.7], 0.09, [-0.9, 0.4])];
    let limbs = [&trunk[..], &head, &leg(3), &leg(5), &arm(7), &arm(9)].concat();
    let (place, mut ids) = (|height: f32| center + direction(angle).perp() * height, Vec::<BodyId>::new());
    for (parent, [from, to], radius, [low, high]) in limbs {
        let half = Vec2::Y * 0.5 * (to - from);
        let limb = Body::dynamic(Shape::segment(-half, half).rounded(radius)).density(density).angle(angle);
        let limb = world.add(limb.position(place(0.5 * (from + to))).filter(Filter::default().group(group)));
        if let Some(&parent) = ids.get(parent) {
            world.join(limb, parent, Joint::revolute(place(from)).limits(low, high)).unwrap();
        }
        ids.push(limb);
    }
    ids
}

/// The highest speed of any of these bodies.
pub fn fastest(world: &World, ids: &[BodyId]) -> f32 {
    ids.iter().map(|&id| world.get(id).velocity().length()).fold(0.0, f32::max)
}

/// How far a body rises above the lowest point that it has reached, in some seconds of steps of `dt`.
pub fn rise(world: &mut World, id: BodyId, seconds: f32, dt: f32) -> f32 {
    let (mut lowest, mut rise) = (f32::INFINITY, 0.0_f32);
    for _ in 0..(seconds / dt).round() as usize {
        world.step(dt).unwrap();
        lowest = lowest.min(world.get(id).position().y);
        rise = rise.max(world.get(id).position().y - lowest);
    }
    rise
}

/// Gathers the cases of a test that miss their limits, so that one run names them all.
#[derive(Default)]
pub struct Misses(Vec<String>);

impl Misses {
    pub fn below(&mut self, case: impl std::fmt::Display, value: f32, limit: f32) {
        let line = format!("{case}: {value:.4}, for a limit of {limit}");
        println!("{line}");
        self.0.extend((value.is_nan() || value >= limit).then_some(line));
    }

    #[track_caller]
    pub fn assert_none(self) {
        assert!(self.0.is_empty(), "{:#?}", self.0);
    }
}
