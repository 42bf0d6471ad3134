//! What a world costs that is mostly at rest.

use anyhow::Result;
use shingle::{Body, Settings, Shape, Vec2, World};

use super::{STEPS, largest, pile, report};
use crate::engines::Engine;
use crate::timing::{TURN, take_turns};

/// Lets a copy of a world sleep, and times it against the world.
fn against_awake(what: &str, awake: World, mut resting: World) {
    const PATIENCE: usize = 1200;
    resting.set_sleeping(true);
    for _ in 0..PATIENCE {
        resting.advance();
        if resting.stats().awake == 0 {
            break;
        }
    }
    let what = format!("{what}, {} still awake", resting.stats().awake);
    report(&what, "all awake", &take_turns(&mut [resting, awake], STEPS, TURN, World::advance));
}

pub fn sleep(bodies: usize) -> Result<()> {
    let pile = pile(bodies)?;
    against_awake(&format!("a pile of {bodies} with sleeping on"), pile.clone(), pile);
    Ok(())
}

pub fn stirrer(bodies: usize) -> Result<()> {
    let mut pile = pile(bodies)?;
    let hub = Vec2::new(largest(pile.columns().x) - 6.0, 0.8 * largest(pile.columns().y));
    let stirrer = Body::kinematic(Shape::agitator(4, 4.0, 0.3)).position(hub).angular_velocity(0.5);
    pile.remove_all(pile.query().kinds([shingle::BodyKind::Dynamic]).in_circle(hub, 4.5)?)?;
    pile.spawn(stirrer)?;
    pile.warm_up("Shingle", 120);
    against_awake(&format!("a pile of {bodies} with one stirrer"), pile.clone(), pile);
    Ok(())
}

pub fn sensors(bodies: usize) -> Result<()> {
    const SENSORS: usize = 30;
    let pile = pile(bodies)?;
    let (right, top) = (largest(pile.columns().x), largest(pile.columns().y));
    let (mut watched, width) = (pile.clone(), 2.0 * right / SENSORS as f32);
    let sensor = Body::fixed(Shape::rect(width.max(1.0), top)).sensor(true);
    let place = |index: usize| [(index as f32 + 0.5) * width - right, 0.5 * top];
    watched.spawn_all((0..SENSORS).map(|index| sensor.clone().position(place(index))))?;
    against_awake(&format!("{SENSORS} sensors over a pile of {bodies}"), pile, watched);
    Ok(())
}

pub fn still_space(bodies: usize) -> Result<()> {
    let (mut space, side) = (World::new(Settings::default().sleeping(false))?, bodies.isqrt());
    let ball = Body::dynamic(Shape::ball(0.5));
    let site = |index: usize| 1.6 * Vec2::new((index / side) as f32, (index % side) as f32);
    space.spawn_all((0..bodies).map(|index| ball.clone().position(site(index))))?;
    space.spawn(ball.position([-2.0, 0.0]).velocity([0.0, 1.0]))?;
    against_awake(&format!("{bodies} balls at rest in space, and one that drifts"), space.clone(), space);
    Ok(())
}
