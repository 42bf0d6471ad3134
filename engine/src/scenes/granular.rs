//! The benchmark scenes of balls and boxes.

use fastrand::Rng;
use glam::Vec2;

use super::{Recipe, Scene, uniform};
use crate::{Body, Material, Settings, Shape};

pub const RECIPES: &[Recipe] = &[
    Recipe { name: "gas", about: "Elastic balls with no gravity", bodies: 100_000, warm_up: 60, make: gas },
    Recipe { name: "pile", about: "Balls at rest, 50 deep", bodies: 100_000, warm_up: 300, make: pile },
    Recipe {
        name: "mixer",
        about: "The pile, stirred by agitators",
        bodies: 100_000,
        warm_up: 300,
        make: mixer,
    },
    Recipe { name: "deep", about: "Balls at rest, 300 deep", bodies: 9_000, warm_up: 1080, make: deep },
    Recipe { name: "mixed", about: "A pile of balls and squares", bodies: 10_000, warm_up: 300, make: mixed },
    Recipe { name: "sand", about: "Fine grains that fall hard", bodies: 5_000, warm_up: 300, make: sand },
    Recipe { name: "hot", about: "The gas, 12 times as fast", bodies: 10_000, warm_up: 120, make: hot },
    Recipe {
        name: "planks",
        about: "Thin boxes that fall in a heap",
        bodies: 4_000,
        warm_up: 600,
        make: planks,
    },
    Recipe {
        name: "pyramid",
        about: "A pyramid of unit squares",
        bodies: 5_050,
        warm_up: 300,
        make: pyramid,
    },
    variant("square", "A pile as deep as it is wide", 600, square),
    variant("tall", "A tower of piles, one on each storey", 300, tall),
    variant("sizes", "A pile with radii spread over 10 to 1", 300, sizes),
    variant("materials", "A pile of ice, wood, rubber and stone", 300, materials),
    variant("bouncy", "A pile of balls with restitution 0.8", 300, bouncy),
    variant("clusters", "Nine piles, two kilometres apart", 300, clusters),
];

/// A change to the pile, which shows whether speed holds away from it.
const fn variant(
    name: &'static str,
    about: &'static str,
    warm_up: usize,
    make: fn(usize) -> Scene,
) -> Recipe {
    Recipe { name, about, bodies: 100_000, warm_up, make }
}

const WALL: f32 = 10.0;
const VANE_LENGTH: f32 = 16.0;
const VANE_RADIUS: f32 = 0.5;
const HUB_SPACING: f32 = 44.0;

/// Four walls around a floor that is centred on the origin. Sleeping is off.
pub(super) fn walled(size: Vec2, gravity: f32, material: Material) -> Scene {
    let settings = Settings::default().gravity([0.0, -gravity]).sleeping(false);
    let mut scene = Scene::new(settings, [Vec2::new(-0.5 * size.x, 0.0), Vec2::new(0.5 * size.x, size.y)]);
    for side in [-1.0, 1.0] {
        let middle = Vec2::new(0.0, 0.5 * size.y);
        let level = Body::fixed(Shape::rect(size.x + 2.0 * WALL, WALL))
            .position(middle + Vec2::Y * side * 0.5 * (size.y + WALL));
        let upright = Body::fixed(Shape::rect(WALL, size.y + 2.0 * WALL))
            .position(middle + Vec2::X * side * 0.5 * (size.x + WALL));
        scene.bodies.extend([level, upright].map(|wall| wall.material(material)));
    }
    scene
}

fn gas(count: usize) -> Scene {
    elastic_balls(count, 5.0)
}

fn hot(count: usize) -> Scene {
    elastic_balls(count, 60.0)
}

/// `speed` is the most along each axis.
fn elastic_balls(count: usize, speed: f32) -> Scene {
    const PITCH: f32 = 1.6;
    let (side, random) = ((count - 1).isqrt() + 1, &mut Rng::with_seed(1));
    let material = Material::DYNAMIC.friction(0.0).restitution(1.0);
    let mut scene = walled(Vec2::splat(side as f32 * PITCH), 0.0, material);
    let corner = scene.arena[0];
    scene.bodies.extend((0..count).map(|index| {
        let cell = Vec2::new((index % side) as f32, (index / side) as f32);
        let velocity = [uniform(random, -speed, speed), uniform(random, -speed, speed)];
        Body::dynamic(Shape::ball(0.5))
            .position(corner + (cell + 0.5) * PITCH)
            .velocity(velocity)
            .material(material)
    }));
    scene
}

/// The box for `count` balls in `rows` rows.
fn bin(count: usize, rows: usize) -> Scene {
    let size = Vec2::new(count.div_ceil(rows) as f32 * 1.1 + 0.65, 2.0 * rows as f32);
    let mut scene = walled(size, 10.0, Material::DYNAMIC);
    scene.view[1].y = 1.3 * rows as f32;
    scene
}

/// The places and radii of staggered rows of balls, from the floor up.
fn lattice(scene: &Scene, per_row: usize) -> impl Iterator<Item = (Vec2, f32)> + use<> {
    let (corner, mut random) = (scene.arena[0], Rng::with_seed(2));
    (0..).map(move |index: usize| {
        let (row, column) = (index / per_row, index % per_row);
        let site = Vec2::new(0.6 + 1.1 * column as f32 + 0.55 * (row % 2) as f32, 0.55 + row as f32);
        let jitter = Vec2::new(uniform(&mut random, -0.04, 0.04), uniform(&mut random, -0.04, 0.04));
        (corner + site + jitter, uniform(&mut random, 0.4, 0.5))
    })
}

fn ball((position, radius): (Vec2, f32)) -> Body {
    Body::dynamic(Shape::ball(radius)).position(position)
}

fn heap(count: usize, rows: usize, body: impl FnMut((Vec2, f32)) -> Body) -> Scene {
    let mut scene = bin(count, rows);
    scene.bodies.extend(lattice(&scene, count.div_ceil(rows)).take(count).map(body));
    scene
}

fn pile(count: usize) -> Scene {
    heap(count, 50, ball)
}

fn deep(count: usize) -> Scene {
    heap(count, 300, ball)
}

/// Grains of 2 pixels under a gravity of 980, in units of 4 pixels.
fn sand(count: usize) -> Scene {
    const ROWS: usize = 100;
    let per_row = count.div_ceil(ROWS);
    let mut scene = walled(Vec2::new(per_row as f32 * 1.1 + 0.65, 200.0), 245.0, Material::DYNAMIC);
    let lifted = |(site, radius): (Vec2, f32)| (Vec2::new(site.x, 75.0 + 1.2 * (site.y - 0.55)), radius);
    scene.bodies.extend(lattice(&scene, per_row).take(count).map(lifted).map(ball));
    scene
}

/// Boxes of 1 × 0.1 at random angles, in 71 rows.
fn planks(count: usize) -> Scene {
    const PITCH: f32 = 1.05;
    let (per_row, random) = (count.div_ceil(71), &mut Rng::with_seed(6));
    let mut scene = walled(Vec2::new(per_row as f32 * PITCH + 0.15, 80.0), 10.0, Material::DYNAMIC);
    scene.view[1].y = 40.0;
    let (corner, plank) = (scene.arena[0] + 0.6, Body::dynamic(Shape::rect(1.0, 0.1)));
    scene.bodies.extend((0..count).map(|index| {
        let cell = Vec2::new((index % per_row) as f32, (index / per_row) as f32);
        plank.clone().position(corner + cell * PITCH).angle(uniform(random, 0.0, std::f32::consts::PI))
    }));
    scene
}

fn mixed(count: usize) -> Scene {
    let mut random = Rng::with_seed(3);
    heap(count, 50, |(position, radius)| {
        let shape = if random.bool() { Shape::ball(radius) } else { Shape::rect(1.6 * radius, 1.6 * radius) };
        Body::dynamic(shape).position(position)
    })
}

fn mixer(count: usize) -> Scene {
    let mut scene = bin(count, 50);
    let hubs = (2.0 * scene.arena[1].x / HUB_SPACING) as usize;
    let first = -0.5 * HUB_SPACING * (hubs as f32 - 1.0);
    let hub = |index: usize| Vec2::new(first + HUB_SPACING * index as f32, 20.0);
    let agitator = Body::kinematic(Shape::agitator(4, VANE_LENGTH, VANE_RADIUS)).material(Material::DYNAMIC);
    let speed = |index: usize| if index.is_multiple_of(2) { 0.5 } else { -0.5 };
    scene
        .bodies
        .extend((0..hubs).map(|index| agitator.clone().position(hub(index)).angular_velocity(speed(index))));
    let clear = |&(position, radius): &(Vec2, f32)| {
        let offset = (position
            - hub((((position.x - first) / HUB_SPACING).round() as usize).min(hubs.max(1) - 1)))
        .abs();
        let to_vane = Vec2::new((offset.max_element() - VANE_LENGTH).max(0.0), offset.min_element());
        hubs == 0 || to_vane.length() > radius + VANE_RADIUS
    };
    scene.bodies.extend(lattice(&scene, count.div_ceil(50)).filter(clear).take(count).map(ball));
    scene
}

fn pyramid(count: usize) -> Scene {
    let (base, material) = (((8 * count + 1).isqrt() - 1) / 2, Material::DYNAMIC.friction(0.6));
    let mut scene = walled(Vec2::new(1.2, 1.1) * base as f32 + 2.0, 10.0, material);
    let square = Body::dynamic(Shape::rect(1.0, 1.0)).material(material);
    for row in 0..base {
        let x = |column: usize| column as f32 - 0.5 * (base - row - 1) as f32;
        scene
            .bodies
            .extend((0..base - row).map(|column| square.clone().position([x(column), 0.5 + row as f32])));
    }
    scene
}

fn square(count: usize) -> Scene {
    heap(count, count.isqrt(), ball)
}

/// Storeys of 50 rows, in a world about 25 times as high as it is wide.
fn tall(count: usize) -> Scene {
    let storeys = (count / 200).isqrt().max(1);
    piles(count, storeys, |storey, size| Vec2::new(0.0, storey as f32 * (size.y + 2.0 * WALL)))
}

fn clusters(count: usize) -> Scene {
    const GAP: f32 = 2000.0;
    piles(count, 9, |index, size| (Vec2::new((index % 3) as f32, (index / 3) as f32) - 1.0) * (size + GAP))
}

/// Shares the balls among piles in boxes of their own. `offset` takes a box's index and size.
fn piles(count: usize, boxes: usize, offset: impl Fn(usize, Vec2) -> Vec2) -> Scene {
    let Scene { settings, arena: [low, high], .. } = bin(count.div_ceil(boxes), 50);
    let (first, last) = (offset(0, high - low), offset(boxes - 1, high - low));
    let mut scene = Scene::new(settings, [first + low, last + high]);
    for (index, share) in (0..boxes).map(|index| (count + index) / boxes).enumerate() {
        let shift = offset(index, high - low);
        let shifted = |body: Body| Body { position: body.position + shift, ..body };
        scene.bodies.extend(pile(share).bodies.into_iter().map(shifted));
    }
    scene
}

/// Radii from 0.1 to 1, with as many balls in each octave, side by side in about 25 rows.
fn sizes(count: usize) -> Scene {
    const GAP: f32 = 0.04;
    let mut random = Rng::with_seed(4);
    let radii: Vec<f32> = (0..count).map(|_| libm::exp10f(uniform(&mut random, -1.0, 0.0))).collect();
    let length: f64 = radii.iter().map(|radius| f64::from(2.0 * radius + GAP)).sum();
    let mut scene = walled(Vec2::new(length as f32 / 25.0 + 2.5, 100.0), 10.0, Material::DYNAMIC);
    scene.view[1].y = 65.0;
    let [left, right] = scene.arena.map(|corner| corner.x);
    let mut cursor = Vec2::new(left + GAP, 1.0 + GAP);
    for radius in radii {
        if cursor.x + 2.0 * radius > right {
            cursor = Vec2::new(left + GAP, cursor.y + 2.0 + GAP);
        }
        scene.bodies.push(ball((cursor + Vec2::X * radius, radius)));
        cursor.x += 2.0 * radius + GAP;
    }
    scene
}

fn materials(count: usize) -> Scene {
    /// Density, friction and restitution.
    const KINDS: [[f32; 3]; 4] = [[0.9, 0.05, 0.1], [0.6, 0.4, 0.3], [1.1, 0.9, 0.7], [2.5, 0.6, 0.0]];
    let mut random = Rng::with_seed(5);
    heap(count, 50, |site| {
        let [density, friction, restitution] = KINDS[usize::from(random.u8(..4))];
        ball(site).density(density).friction(friction).restitution(restitution)
    })
}

fn bouncy(count: usize) -> Scene {
    let mut scene = pile(count);
    scene.bodies = scene.bodies.into_iter().map(|body| body.restitution(0.8)).collect();
    scene
}
