//! What it costs to add, move, edit and remove things.

use anyhow::Result;
use shingle::{Body, Joint, Settings, Shape, SoftBody, Vec2, World};

use super::{STEPS, largest, pile, report};
use crate::engines::Engine;
use crate::options::recipe;
use crate::timing::{TURN, Times, seconds, take_turns};

/// A change to a world, before the step of this number.
type Edit<'a> = &'a dyn Fn(&mut World, usize) -> Result<()>;

/// Times two worlds, with each one's edit before each of its steps.
fn edited(sides: [(World, Edit); 2]) -> Vec<Times> {
    let mut sides = sides.map(|(world, edit)| (world, edit, 0));
    take_turns(&mut sides, STEPS, TURN, |(world, edit, step)| {
        edit(world, *step).expect("the edit is valid");
        world.advance();
        *step += 1;
    })
}

pub fn drip(bodies: usize) -> Result<()> {
    let pile = pile(bodies)?;
    let (columns, right) = (pile.columns(), largest(pile.columns().x));
    let mut highest: Vec<usize> = (0..columns.len()).collect();
    highest.sort_by(|&a, &b| columns.y[b].total_cmp(&columns.y[a]));
    let drip = |world: &mut World, step: usize| {
        let place = [right * ((0.618 * step as f32).fract() * 2.0 - 1.0), columns.y[highest[0]] + 1.5];
        world.spawn(Body::dynamic(Shape::ball(0.45)).position(place))?;
        Ok(highest.get(step).map_or(Ok(()), |&row| world.remove(columns.id[row]))?)
    };
    let times = edited([(pile.clone(), &drip), (pile.clone(), &|_, _| Ok(()))]);
    report(&format!("a spawn and a removal in each step of a pile of {bodies}"), "the pile", &times);
    Ok(())
}

pub fn lift(segments: usize) -> Result<()> {
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]).sleeping(false))?;
    let segment = Body::fixed(Shape::segment([0.0, 0.0], [1.0, 0.0]));
    world.spawn_all((0..segments).map(|index| segment.clone().position([index as f32, 0.0])))?;
    let lift = world.spawn(Body::kinematic(Shape::rect(4.0, 0.5)).position([-3.0, 0.0]))?;
    world.spawn(Body::dynamic(Shape::rect(1.0, 1.0)).position([-3.0, 0.75]))?;
    world.warm_up("Shingle", 10);
    let raise = |world: &mut World, step: usize| {
        Ok(world.body_mut(lift)?.set_position([-3.0, 0.002 * step as f32])?)
    };
    let times = edited([(world.clone(), &raise), (world, &|_, _| Ok(()))]);
    report(&format!("a lift that is placed by hand beside {segments} segments"), "leaving it still", &times);
    Ok(())
}

pub fn dead_joints(joints: usize) -> Result<()> {
    let mut clean = World::new(Settings::default().sleeping(false))?;
    let wheel = clean.spawn(Body::dynamic(Shape::ball(1.0)))?;
    let motor = clean.pin(wheel, Joint::revolute([0.0, 0.0]).motor(1.0, 100.0))?;
    let mut used = clean.clone();
    let ball = |index: usize| Body::dynamic(Shape::ball(0.4)).position([5.0 + index as f32, 0.0]);
    let balls = used.spawn_all((0..=joints).map(ball))?;
    balls.windows(2).try_for_each(|pair| used.join(pair[0], pair[1], Joint::distance()).map(drop))?;
    used.advance();
    used.remove_all(balls)?;
    let drive = |world: &mut World, step: usize| {
        Ok(world.edit_joint(motor, |joint| *joint = joint.motor(step as f32 / 60.0, 100.0))?)
    };
    let times = edited([(used, &drive), (clean, &drive)]);
    report(
        &format!("editing a motor after {joints} joints were removed"),
        "a world that never had them",
        &times,
    );
    Ok(())
}

pub fn removal(bodies: usize) -> Result<()> {
    const ROUNDS: usize = 5;
    let (mut world, count) = (pile(bodies)?, bodies.div_ceil(25));
    let rope = |index: usize| {
        let start = Vec2::new(index as f32, 200.0);
        SoftBody::rope(start, start + Vec2::Y * 4.0, 10)
    };
    let mut times = vec![Times::default(); 2];
    for _ in 0..ROUNDS {
        let mut ropes = Ok(Vec::new());
        times[1]
            .add_turn([seconds(|| ropes = (0..count).map(|it| world.spawn_soft_body(rope(it))).collect())]);
        let (ropes, mut removed) = (ropes?, Ok(()));
        world.advance();
        times[0].add_turn([seconds(|| {
            removed = ropes.into_iter().try_for_each(|it| world.remove_soft_body(it))
        })]);
        removed?;
    }
    report(&format!("removing {count} ropes one by one beside {bodies} balls"), "spawning them", &times);
    Ok(())
}

pub fn spawn(bodies: usize) -> Result<()> {
    const ROUNDS: usize = 5;
    let scene = recipe("gas")?.scene(bodies)?;
    let mut world = scene.build()?;
    world.warm_up("Shingle", 30);
    // Dropping the last world has a turn of its own, so that it is not timed.
    let built = std::cell::Cell::new(None);
    let mut sides: [&mut dyn FnMut(); 3] =
        [&mut || built.set(Some(scene.build())), &mut || world.advance(), &mut || built.set(None)];
    let times = take_turns(&mut sides, ROUNDS, 1, |side| side());
    report(&format!("spawning a gas of {bodies}"), "its step", &times);
    Ok(())
}
