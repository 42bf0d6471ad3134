//! The benchmark scenes of shapes and joints. The first six follow those that Erin Catto publishes for Box2D.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec2;

use super::granular::walled;
use super::{Recipe, Role, Scene, Tag, ragdoll, uniform};
use crate::math::rotation;
use crate::{Body, Filter, Joint, Material, Settings, Shape};

pub const RECIPES: &[Recipe] = &[
    Recipe { name: "hinges", about: "A sheet of hinged balls", bodies: 10_000, warm_up: 500, make: hinges },
    Recipe {
        name: "ragdolls",
        about: "Dolls that fall on tiles",
        bodies: 11_000,
        warm_up: 1000,
        make: ragdolls,
    },
    Recipe {
        name: "pyramids",
        about: "Small pyramids, in storeys",
        bodies: 22_000,
        warm_up: 200,
        make: pyramids,
    },
    Recipe {
        name: "junkyard",
        about: "Pentagons, and a plough",
        bodies: 8_000,
        warm_up: 800,
        make: junkyard,
    },
    Recipe {
        name: "tumbler",
        about: "Boxes in a box on a motor",
        bodies: 2_025,
        warm_up: 750,
        make: tumbler,
    },
    Recipe {
        name: "washer",
        about: "Boxes in a drum with paddles",
        bodies: 8_100,
        warm_up: 500,
        make: washer,
    },
    Recipe {
        name: "compounds",
        about: "Crosses, corners and dumbbells fall in a heap",
        bodies: 4_000,
        warm_up: 500,
        make: compounds,
    },
    Recipe {
        name: "chains",
        about: "Chains of twelve links fall in a heap",
        bodies: 6_000,
        warm_up: 500,
        make: chains,
    },
];

const MATERIAL: Material = Material::DYNAMIC.friction(0.6);

/// 25° a second.
const DRUM_SPEED: f32 = TAU * 25.0 / 360.0;

fn open(arena: [Vec2; 2]) -> Scene {
    Scene::new(Settings::default().gravity([0.0, -10.0]).sleeping(false), arena)
}

/// The places of `count` things in rows from the bottom up, centred on x = 0.
fn rows(count: usize, per_row: usize, pitch: Vec2) -> impl Iterator<Item = Vec2> {
    let cell = move |index: usize| Vec2::new((index % per_row) as f32, (index / per_row) as f32);
    (0..count).map(move |index| (cell(index) - Vec2::X * 0.5 * (per_row - 1) as f32) * pitch)
}

/// Adds a square block of boxes about the origin.
fn add_block(scene: &mut Scene, count: usize, pitch: f32, body: Body) {
    let side = (count - 1).isqrt() + 1;
    let lowest = Vec2::NEG_Y * 0.5 * pitch * (side - 1) as f32;
    scene.bodies.extend(rows(count, side, Vec2::splat(pitch)).map(|at| body.clone().position(lowest + at)));
}

fn hinges(count: usize) -> Scene {
    let side = count.isqrt().max(2);
    let (size, held) = (side as f32, 7.min(side / 2));
    let mut scene = open([Vec2::new(-1.5, -3.0) * size, Vec2::new(1.5, 1.0) * size]);
    scene.view = [Vec2::new(-0.7, -1.5) * size, Vec2::new(0.7, 0.1) * size];
    for (index, at) in rows(side * side, side, Vec2::new(1.0, -1.0)).enumerate() {
        let is_held = ((side - held).div_ceil(2)..(side + held).div_ceil(2)).contains(&index);
        let body = if is_held { Body::fixed(Shape::ball(0.4)) } else { Body::dynamic(Shape::ball(0.4)) };
        scene.add(body.position(at).filter(Filter::NONE));
        let left = (index % side > 0).then(|| (index - 1, Vec2::NEG_X));
        for (other, towards) in left.into_iter().chain(index.checked_sub(side).map(|above| (above, Vec2::Y)))
        {
            scene.joints.push((index, Some(other), Joint::revolute(at + 0.5 * towards)));
        }
    }
    scene
}

/// Each doll is a collision group, numbered from 1.
fn ragdolls(count: usize) -> Scene {
    const PITCH: Vec2 = Vec2::new(1.5, 3.0);
    let dolls = count.div_ceil(ragdoll::LIMBS);
    let per_row = dolls.div_ceil(5);
    let tiles = (per_row as f32 * PITCH.x) as usize + 12;
    let half = 0.5 * tiles as f32;
    let mut scene = open([Vec2::new(-half, 0.0), Vec2::new(half, 30.0)]);
    scene.view[1].y = 20.0;
    let tile = Body::fixed(Shape::rect(1.0, 1.0)).material(MATERIAL);
    scene.bodies.extend(rows(tiles, tiles, Vec2::ONE).map(|at| tile.clone().position(at - 0.5 * Vec2::Y)));
    for (at, group) in rows(dolls, per_row, PITCH).zip(1..) {
        // A stagger keeps them from landing in one another's footprints.
        ragdoll::add(&mut scene, at + Vec2::new(0.13 * (group * 7 % 5) as f32, 3.0), group);
    }
    scene
}

fn pyramids(count: usize) -> Scene {
    const BASE: usize = 10;
    const PITCH: Vec2 = Vec2::new(12.0, 12.0);
    let pyramids = count.div_ceil(BASE * (BASE + 1) / 2);
    let side = (pyramids - 1).isqrt() + 1;
    let size = PITCH * side as f32;
    let mut scene = open([Vec2::new(-0.5 * size.x, 0.0), Vec2::new(0.5 * size.x, size.y)]);
    let floor =
        Body::fixed(Shape::segment(Vec2::NEG_X * 0.5 * size.x, Vec2::X * 0.5 * size.x)).material(MATERIAL);
    scene.bodies.extend(rows(side, 1, PITCH).map(|at| floor.clone().position(at)));
    let square = Body::dynamic(Shape::rect(1.0, 1.0)).material(MATERIAL);
    for foot in rows(pyramids, side, PITCH) {
        for (width, height) in (0..BASE).map(|row| (BASE - row, Vec2::Y * (0.5 + row as f32))) {
            scene
                .bodies
                .extend(rows(width, width, Vec2::ONE).map(|at| square.clone().position(foot + height + at)));
        }
    }
    scene
}

fn junkyard(count: usize) -> Scene {
    const PITCH: f32 = 0.75;
    let per_row = count.div_ceil(40);
    let width = PITCH * per_row as f32 + 20.0;
    let mut scene = walled(Vec2::new(width, 60.0), 10.0, MATERIAL);
    scene.view[1].y = 45.0;
    let blade = Body::kinematic(Shape::rect(4.0, 8.0)).position([0.0, 4.0]).material(MATERIAL);
    let speed = 0.75 * (width - 16.0) / Role::SHUTTLE_TIME;
    scene.add(blade.velocity([speed, 0.0]).user_data(Tag::default().playing(Role::Shuttle).into()));
    let pentagon = Body::dynamic(Shape::regular(5, 0.25)).material(MATERIAL);
    for (index, at) in rows(count, per_row, Vec2::splat(PITCH)).enumerate() {
        let stagger = if (index / per_row).is_multiple_of(2) { -0.1 } else { 0.1 };
        scene.add(pentagon.clone().position(at + Vec2::new(stagger, 12.0)));
    }
    scene
}

fn tumbler(count: usize) -> Scene {
    let half = (10.0 * (count as f32 / 2025.0).sqrt()).max(2.0);
    let mut scene = open([Vec2::splat(-1.5 * half), Vec2::splat(1.5 * half)]);
    let wall = |side: usize| {
        let angle = 0.25 * TAU * side as f32;
        Shape::rect(1.0, 2.0 * half).placed(rotation(angle) * half, angle)
    };
    let drum = scene.add(Body::dynamic(Shape::compound((0..4).map(wall))).density(50.0).material(MATERIAL));
    let axle = scene.add(Body::fixed(Shape::ball(0.2)).filter(Filter::NONE));
    let torque = 1e4 * half * half * half * half;
    scene.joints.push((drum, Some(axle), Joint::revolute(Vec2::ZERO).motor(DRUM_SPEED, torque)));
    add_block(&mut scene, count, 0.4, Body::dynamic(Shape::rect(0.25, 0.25)).material(MATERIAL));
    scene
}

fn washer(count: usize) -> Scene {
    const STAVES: usize = 36;
    let radius = (16.0 * (count as f32 / 8100.0).sqrt()).max(2.0);
    let mut scene = open([Vec2::splat(-1.125 * radius), Vec2::splat(1.125 * radius)]);
    let corner = |stave: usize, share: f32| rotation(TAU * stave as f32 / STAVES as f32) * share * radius;
    let staves = (0..STAVES).map(|stave| {
        let corners =
            [corner(stave, 1.0), corner(stave, 1.125), corner(stave + 1, 1.125), corner(stave + 1, 1.0)];
        Shape::polygon(corners).placed(Vec2::ZERO, 0.0)
    });
    let paddles = (0..4).map(|paddle| {
        let angle = 0.25 * TAU * paddle as f32;
        Shape::rect(0.2 * radius, 0.1 * radius).placed(rotation(angle) * 0.975 * radius, angle)
    });
    scene.add(
        Body::kinematic(Shape::compound(staves.chain(paddles)))
            .angular_velocity(DRUM_SPEED)
            .material(MATERIAL),
    );
    add_block(
        &mut scene,
        count,
        0.21,
        Body::dynamic(Shape::rect(0.2, 0.2)).material(MATERIAL).hit_events(1.0),
    );
    scene
}

/// An open bin for `count` things that fall from so many rows, and the places that they start at.
fn drop_zone(count: usize, row_count: usize, pitch: Vec2) -> (Scene, impl Iterator<Item = Vec2>) {
    let per_row = count.div_ceil(row_count);
    let size = pitch * Vec2::new(per_row as f32 + 1.0, row_count as f32 + 4.0);
    (walled(size, 10.0, MATERIAL), rows(count, per_row, pitch).map(move |at| at + Vec2::Y * pitch.y))
}

fn compounds(count: usize) -> Scene {
    let bar = |center: [f32; 2], angle: f32| Shape::rect(0.9, 0.3).placed(center, angle);
    let weight = |x: f32| Shape::ball(0.22).placed([x, 0.0], 0.0);
    let shapes = [
        Shape::compound([bar([0.0, 0.0], 0.0), bar([0.0, 0.0], 0.25 * TAU)]),
        Shape::compound([bar([0.0, -0.3], 0.0), bar([-0.3, 0.0], 0.25 * TAU)]),
        Shape::compound([Shape::rect(0.7, 0.2).placed([0.0, 0.0], 0.0), weight(-0.35), weight(0.35)]),
    ];
    let ((mut scene, places), random) = (drop_zone(count, 30, Vec2::splat(1.35)), &mut Rng::with_seed(7));
    scene.bodies.extend(places.zip(shapes.iter().cycle()).map(|(at, shape)| {
        Body::dynamic(shape.clone()).position(at).angle(uniform(random, 0.0, TAU)).material(MATERIAL)
    }));
    scene
}

/// Each chain starts straight, at a slant of its own. The rows are staggered, so that chains land across each other.
fn chains(count: usize) -> Scene {
    const LINKS: usize = 12;
    const LENGTH: f32 = 0.5;
    let (mut scene, places) = drop_zone(count.div_ceil(LINKS), 16, Vec2::new(6.5, 2.4));
    let (half, random) = (Vec2::X * 0.4 * LENGTH, &mut Rng::with_seed(8));
    let link = Body::dynamic(Shape::segment(-half, half).rounded(0.1)).material(MATERIAL);
    for place in places {
        let middle = place + Vec2::X * 6.0 * ((0.16 * place.y).fract() - 0.5);
        let angle = uniform(random, -0.3, 0.3);
        let along = |links: f32| middle + rotation(angle) * LENGTH * (links - 0.5 * LINKS as f32);
        for index in 0..LINKS {
            let body = scene.add(link.clone().position(along(index as f32 + 0.5)).angle(angle));
            scene
                .joints
                .extend((index > 0).then(|| (body, Some(body - 1), Joint::revolute(along(index as f32)))));
        }
    }
    scene
}
