//! A small platformer in a macroquad window: the arrow keys run, jump and drop through ledges.
//!
//! Run it with `cargo run -p viewer --example macroquad --features macroquad`. Lengths are pixels, and y points
//! down. Macroquad has a glam of its own, so vectors cross as arrays.

use macroquad::prelude::*;
use shingle::{
    Body, BodyId, Bounds, Character, Error, Fill, FixedStep, Instance, Region, Settings, Shape, World,
};

fn level() -> Result<(World, BodyId), Error> {
    let mut world = World::new(
        Settings::default().gravity([0.0, 1400.0]).bounds(Bounds::new([0.0, 0.0], [800.0, 600.0])),
    )?;
    world.spawn(Body::fixed(Shape::polygon([[0.0, 600.0], [0.0, 440.0], [120.0, 440.0], [340.0, 600.0]])))?;
    let ledge = Body::fixed(Shape::rect(140.0, 10.0).one_way([0.0, -1.0]));
    world.spawn_all([[250.0, 360.0], [450.0, 290.0], [650.0, 440.0]].map(|at| ledge.clone().position(at)))?;
    world.spawn(Body::dynamic(Shape::rect(40.0, 40.0)).density(0.3).position([250.0, 330.0]))?;
    let ball = Body::dynamic(Shape::ball(3.0)).density(0.1);
    world.fill(Fill::new(Region::rect([360.0, 480.0], [800.0, 600.0]), ball).radii(2.5, 3.5))?;
    let upright = Shape::capsule(30.0, 12.0).placed([0.0, 0.0], std::f32::consts::FRAC_PI_2);
    let hero = world.spawn(Body::character(upright).position([60.0, 400.0]))?;
    Ok((world, hero))
}

fn steer(world: &mut World, hero: &mut Character, dt: f32) -> Result<(), Error> {
    let held = |key| f32::from(is_key_down(key));
    let mut velocity = hero.velocity(world)? + world.gravity() * dt;
    velocity.x = 240.0 * (held(KeyCode::Right) - held(KeyCode::Left));
    if is_key_down(KeyCode::Up) && hero.is_grounded() {
        velocity.y = -650.0;
    } else if is_key_down(KeyCode::Down) {
        world.body_mut(hero.body())?.drop_through();
    }
    hero.move_and_slide(world, velocity, dt)
}

fn draw_shape(shape: &Shape, pose: &Instance, colour: Color) {
    let (origin, turn) = (Vec2::from(pose.position.to_array()), Vec2::from_angle(pose.angle));
    for part in shape.parts() {
        let corners: Vec<Vec2> =
            part.points().iter().map(|it| origin + turn.rotate(it.to_array().into())).collect();
        for (index, &from) in corners.iter().enumerate() {
            let to = corners[(index + 1) % corners.len()];
            draw_triangle(corners[0], from, to, colour);
            draw_line(from.x, from.y, to.x, to.y, 2.0 * part.radius(), colour);
            draw_circle(from.x, from.y, part.radius(), colour);
        }
    }
}

#[macroquad::main("Shingle")]
async fn main() -> Result<(), Error> {
    let (mut world, body) = level()?;
    let mut hero = Character::new(body).up([0.0, -1.0]).step_height(12.0).snap(8.0);
    let (mut clock, mut instances) = (FixedStep::new(1.0 / 60.0)?, Vec::new());
    while !is_key_pressed(KeyCode::Escape) {
        clock.advance_with(&mut world, get_frame_time(), |world, dt| {
            steer(world, &mut hero, dt)?;
            world.step(dt)
        })?;
        clock.instances(&world, &mut instances);
        for it in &instances {
            if it.is(Instance::SHAPED) {
                draw_shape(&world.body(it.id)?.shape(), it, if it.id == body { ORANGE } else { GRAY });
            } else {
                draw_poly(it.position.x, it.position.y, 8, it.radius, 0.0, SKYBLUE);
            }
        }
        next_frame().await;
    }
    Ok(())
}
