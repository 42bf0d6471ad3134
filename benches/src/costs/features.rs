//! What a few unusual bodies, or a mix of sizes, cost a crowd.

use anyhow::Result;
use fastrand::Rng;
use shingle::{Body, Bounds, Fluid, Material, Settings, Shape, Vec2, World};

use super::{STEPS, largest, pile, report, with_and_without};
use crate::engines::{Engine, warmed_up};
use crate::options::recipe;
use crate::timing::{TURN, take_turns};

pub fn boxes(bodies: usize) -> Result<()> {
    let pile = pile(bodies)?;
    let (right, top) = (largest(pile.columns().x), largest(pile.columns().y));
    let boxes = (0..10).map(|index| {
        let position = [right * (index as f32 - 4.5) / 5.0, top + 2.0];
        Body::dynamic(Shape::rect(2.0, 2.0)).position(position).velocity([0.0, -5.0])
    });
    report(&format!("ten boxes in a pile of {bodies}"), "the pile", &with_and_without(pile, boxes)?);
    Ok(())
}

pub fn bullet(bodies: usize) -> Result<()> {
    let pile = pile(bodies)?;
    let corner = Vec2::new(largest(pile.columns().x) + 50.0, 0.0);
    let extras = [
        Body::fixed(Shape::closed_chain([[0.0, 0.0], [5.0, 0.0], [5.0, 5.0], [0.0, 5.0]])).position(corner),
        Body::dynamic(Shape::ball(0.05)).position(corner + 2.0).velocity([400.0, 300.0]),
    ];
    let times = with_and_without(pile, extras.map(|body| body.restitution(1.0).friction(0.0)))?;
    report(&format!("a bullet and a pile of {bodies}"), "the pile", &times);
    Ok(())
}

pub fn cup_of_water(bodies: usize) -> Result<()> {
    let pile = pile(bodies)?;
    let corner = Vec2::new(largest(pile.columns().x) + 50.0, 0.0);
    let cup = Body::fixed(Shape::chain([[0.0, 6.0], [0.0, 0.0], [2.0, 0.0], [2.0, 6.0]])).position(corner);
    let times = with_and_without(pile, Fluid::WATER.block(corner, [20, 20], 0.1).chain([cup]))?;
    report(&format!("a cup of water and a pile of {bodies}"), "the pile", &times);
    Ok(())
}

pub fn runaway(bodies: usize) -> Result<()> {
    let ball = Body::dynamic(Shape::ball(0.5));
    let strays = [ball.clone().position([0.0, -5e4]).velocity([0.0, -1e3]), ball.position([1e9, -1e9])];
    let times = with_and_without(pile(bodies)?, strays)?;
    report(&format!("two runaway balls and a pile of {bodies}"), "the pile", &times);
    Ok(())
}

/// A cloud of small balls on the floor, with no gravity. The large ball ploughs into its side.
pub fn size_ratio(bodies: usize) -> Result<()> {
    const PITCH: f32 = 0.16;
    let (side, mut random) = (bodies.isqrt(), Rng::with_seed(1));
    let mut cloud = World::new(Settings::default().sleeping(false))?;
    cloud.spawn_all((0..bodies).map(|index| {
        let site = Vec2::new((index / side) as f32, (index % side) as f32) + 0.5;
        let velocity = Vec2::new(random.f32(), random.f32()) - 0.5;
        let material = Material::DYNAMIC.restitution(1.0).friction(0.0);
        Body::dynamic(Shape::ball(0.05)).position(site * PITCH).velocity(velocity).material(material)
    }))?;
    let giants = [
        Body::dynamic(Shape::ball(50.0)).position([-50.0, 50.0]).velocity([1.0, 0.0]).restitution(1.0),
        Body::fixed(Shape::rect(1e6, 1.0)).position([0.0, -0.5]),
    ];
    let times = with_and_without(cloud, giants)?;
    report(&format!("a giant ball and floor among {bodies} balls"), "those balls", &times);
    Ok(())
}

/// Gases with no gravity. In one, half of the balls are 1/100 the size of the others: first in a box
/// of their own, and then in the gaps between those. Samples are in proportion to the smallest radius
/// that a ball can meet.
pub fn dust(bodies: usize) -> Result<()> {
    const PITCH: f32 = 3.2;
    let half = bodies.div_ceil(2);
    let gas = |count: usize, corner: Vec2, [radius, pitch, speed]: [f32; 3]| {
        let (side, mut random) = (count.isqrt() + 1, Rng::with_seed(radius.to_bits().into()));
        let ball = Body::dynamic(Shape::ball(radius)).restitution(1.0).friction(0.0);
        (0..count).map(move |index| {
            let site = Vec2::new((index / side) as f32, (index % side) as f32) + 0.5;
            let velocity = speed * (Vec2::new(random.f32(), random.f32()) - 0.5);
            ball.clone().position(corner + site * pitch).velocity(velocity)
        })
    };
    let side = |count: usize| (count.isqrt() + 2) as f32 * PITCH;
    let world = |count: usize| {
        let bounds = Bounds::new([-0.02 * side(count), 0.0], [side(count); 2]);
        World::new(Settings::default().sleeping(false).bounds(bounds))
    };
    let [mut alike, mut beside, mut mixed] = [world(bodies)?, world(half)?, world(half)?];
    alike.spawn_all(gas(bodies, Vec2::ZERO, [1.0, PITCH, 10.0]))?;

    let wall = Shape::segment([0.0, 0.0], [0.0, side(half)]);
    beside.spawn(Body::fixed(wall))?;
    beside.spawn_all(gas(half, Vec2::ZERO, [1.0, PITCH, 10.0]))?;
    let (corner, size) = (Vec2::new(-0.02 * side(half), 0.0), 0.01 * side(half));
    beside.spawn(Body::fixed(Shape::chain([[0.0, size], [size, size], [size, 0.0]])).position(corner))?;
    beside.spawn_all(gas(half, corner, [0.01, 0.01 * PITCH, 0.1]))?;

    mixed.spawn_all(gas(half, Vec2::ZERO, [1.0, PITCH, 0.1]))?;
    mixed.spawn_all(gas(half, Vec2::splat(0.5 * PITCH), [0.01, PITCH, 0.1]))?;

    for (mut world, place) in [(beside, "beside"), (mixed, "among")] {
        let mut alike = alike.clone();
        world.warm_up("Shingle", 60);
        alike.warm_up("Shingle", 60);
        let times = take_turns(&mut [world, alike], STEPS, TURN, World::advance);
        report(&format!("{half} specks of dust {place} as many boulders"), "one size", &times);
    }
    Ok(())
}

pub fn tree(bodies: usize) -> Result<()> {
    const ROUNDS: usize = 3;
    let mut tree = warmed_up(recipe("galaxy")?, bodies)?;
    // From rest, the velocity after one step is in proportion to the force.
    tree.edit_columns(|columns| [columns.velocity_x, columns.velocity_y].map(|column| column.fill(0.0)));
    let mut exact = tree.clone();
    exact.set_mutual_gravity(tree.mutual_gravity().map(|law| law.opening_angle(0.0)))?;
    tree.advance();
    exact.advance();
    let error = |star: shingle::BodyRef| {
        let miss = tree.state(star.id()).velocity - star.velocity();
        f64::from(miss.length_squared() / star.velocity().length_squared().max(f32::MIN_POSITIVE))
    };
    let error = (exact.bodies().map(error).sum::<f64>() / bodies as f64).sqrt();

    let times = take_turns(&mut [exact, tree], ROUNDS, 1, World::advance);
    report(&format!("the exact sum over {bodies} stars"), "the tree", &times);
    println!("the tree's RMS force error: {:.3}% of each star's force", 100.0 * error);
    Ok(())
}
