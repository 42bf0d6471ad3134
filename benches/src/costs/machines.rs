//! What the parts of machines cost.

use anyhow::Result;
use shingle::{Body, Drawing, Field, Joint, Region, Settings, Shape, Terrain, Vec2, World};

use super::games::race;
use super::{STEPS, largest, pile, report};
use crate::engines::Engine;
use crate::timing::{TURN, take_turns};

pub fn run(bodies: usize) -> Result<()> {
    in_a_pile(bodies)?;
    let mut arms =
        [arms(bodies / 10, |it| it.servo(1.0, 0.1, 100.0))?, arms(bodies / 10, |it| it.motor(0.1, 100.0))?];
    let times = take_turns(&mut arms, STEPS, TURN, World::advance);
    report(&format!("{} servos", bodies / 10), "as many motors", &times);

    let mut grounds = [(ground(10 * bodies)?, 0.0), (ground(bodies / 10)?, 0.0)];
    let times = take_turns(&mut grounds, STEPS, TURN, |(world, x)| {
        *x += 0.05;
        world.dig(&Region::circle([*x, -1.0], 1.0)).expect("the region is valid");
        world.advance();
    });
    report(&format!("a dig in each step, in {} cells", 10 * bodies), "one in a hundredth as many", &times);
    Ok(())
}

fn in_a_pile(bodies: usize) -> Result<()> {
    let pile = pile(bodies)?;
    let mut locked = pile.clone();
    locked.body_mut(pile.columns().id[0])?.set_x_locked(true);
    race("a lock on one ball", &pile, locked, |_| ());

    let mut flooded = pile.clone();
    flooded.add_field(Field::buoyancy(0.5, 1.0, Vec2::ZERO).within_rect(1e6, largest(pile.columns().y)))?;
    race("a pond up to half the height", &pile, flooded, |_| ());

    let mut drawing = Drawing::default();
    race("drawing the outlines", &pile, pile.clone(), move |world| world.draw(&mut drawing));
    Ok(())
}

/// Arms of two links, with so many hinges in all.
fn arms(hinges: usize, drive: fn(Joint) -> Joint) -> Result<World> {
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]).sleeping(false))?;
    for index in 0..hinges / 2 {
        let base = 5.0 * Vec2::new((index % 100) as f32, (index / 100) as f32);
        let link = |along: f32| Body::dynamic(Shape::capsule(0.8, 0.1)).position(base + along * Vec2::X);
        let [upper, lower] = [world.spawn(link(0.5))?, world.spawn(link(1.5))?];
        world.pin(upper, drive(Joint::revolute(base)))?;
        world.join(lower, upper, drive(Joint::revolute(base + Vec2::X)))?;
    }
    Ok(world)
}

/// A square of about so many cells, and a ball on it.
fn ground(cells: usize) -> Result<World> {
    let (mut world, side) =
        (World::new(Settings::default().gravity([0.0, -10.0]))?, 0.1 * (cells as f32).sqrt());
    world.add_terrain(Terrain::from_region(Region::rect([0.0, -side], [side, 0.0]), 0.1))?;
    world.spawn(Body::dynamic(Shape::ball(0.3)).position([2.0, 0.3]))?;
    world.advance();
    Ok(world)
}
