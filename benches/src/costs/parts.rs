//! What shapes of many parts cost, and events.

use std::f32::consts::TAU;

use anyhow::Result;
use shingle::{Body, BodyKind, Joint, Settings, Shape, Vec2, World};

use super::{STEPS, pile, report};
use crate::engines::Engine;
use crate::timing::{TURN, take_turns};

fn world(gravity: f32) -> Result<World> {
    Ok(World::new(Settings::default().gravity([0.0, -gravity]).sleeping(false))?)
}

pub fn dynamic_drum(balls: usize) -> Result<()> {
    let side = (balls - 1).isqrt() + 1;
    let drum = |kind: BodyKind| -> Result<World> {
        let (mut world, radius) = (world(10.0)?, 0.8 * side as f32 + 1.0);
        let ring = (0..1024).map(|index| Vec2::from_angle(TAU * index as f32 / 1024.0) * radius);
        let ring = world.spawn(
            Body::new(kind, Shape::closed_chain(ring).rounded(0.25)).density(50.0).angular_velocity(0.3),
        )?;
        world.pin(ring, Joint::revolute(Vec2::ZERO).motor(0.3, 1e9))?;
        let place =
            |index: usize| Vec2::new((index % side) as f32, (index / side) as f32) - 0.5 * side as f32;
        world.spawn_all((0..balls).map(|index| Body::dynamic(Shape::ball(0.45)).position(place(index))))?;
        world.warm_up("Shingle", 240);
        Ok(world)
    };
    let times =
        take_turns(&mut [drum(BodyKind::Dynamic)?, drum(BodyKind::Kinematic)?], STEPS, TURN, World::advance);
    report(&format!("{balls} balls in a dynamic ring of 1024 segments"), "a kinematic one", &times);
    Ok(())
}

pub fn long_plank(segments: usize) -> Result<()> {
    let lying_on = |segments: usize| -> Result<World> {
        let mut world = world(10.0)?;
        let floor = (0..=segments).map(|index| [100.0 * index as f32 / segments as f32 - 50.0, 0.0]);
        world.spawn(Body::fixed(Shape::chain(floor)))?;
        world.spawn(Body::dynamic(Shape::rect(98.0, 1.0)).position([0.0, 0.5]))?;
        world.warm_up("Shingle", 60);
        Ok(world)
    };
    let times =
        take_turns(&mut [lying_on(segments)?, lying_on(segments.div_ceil(10))?], STEPS, TURN, World::advance);
    report(&format!("a plank on {segments} segments"), "one on a tenth of them", &times);
    Ok(())
}

pub fn many_vanes(vanes: usize) -> Result<()> {
    let tangle = |vanes: usize| -> Result<World> {
        let (mut world, agitator) = (world(0.0)?, Body::dynamic(Shape::agitator(vanes, 5.0, 0.01)));
        world.spawn_all([agitator.clone(), agitator.position([3.0, 0.0])])?;
        Ok(world)
    };
    let times = take_turns(&mut [tangle(vanes)?, tangle(vanes.div_ceil(4))?], 3, 1, World::advance);
    report(&format!("two agitators of {vanes} vanes that overlap"), "those with a quarter", &times);
    Ok(())
}

pub fn events(bodies: usize) -> Result<()> {
    let plain = pile(bodies)?;
    for (what, hears_all) in [("one ball", false), ("every ball", true)] {
        let (mut hits, mut contacts) = (plain.clone(), plain.clone());
        for &id in &plain.columns().id[..if hears_all { plain.columns().len() } else { 1 }] {
            hits.body_mut(id)?.set_hit_events(Some(1.0))?;
            contacts.body_mut(id)?.set_contact_events(true);
        }
        let times = take_turns(&mut [hits, contacts, plain.clone()], STEPS, TURN, World::advance);
        for (kind, index) in [("hit", 0), ("contact", 1)] {
            let times = [times[index].clone(), times[2].clone()];
            report(&format!("{kind} events on {what} in a pile of {bodies}"), "the pile", &times);
        }
    }
    Ok(())
}
