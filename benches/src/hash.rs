//! One hash of a scene that uses much of the engine, to compare builds and thread counts.

use anyhow::Result;
use clap::Args;
use fastrand::Rng;
use shingle::{Body, BodyId, Field, Shape, World};

use crate::engines::Engine;
use crate::options::{Threads, recipe};

#[derive(Args)]
pub struct Options {
    /// Balls in the mixer. The default is enough for several strips
    #[arg(long, default_value_t = 12_000)]
    bodies: usize,
    /// Steps to take
    #[arg(long, default_value_t = 120)]
    steps: usize,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(options: &Options) -> Result<()> {
    let hash = options.threads.install(|| Ok(stir(options.bodies, options.steps)?.state_hash()))?;
    println!("{hash:016x}");
    Ok(())
}

/// The mixer, where each step swaps a few bodies for new ones that are thrown in from above.
fn stir(bodies: usize, steps: usize) -> Result<World> {
    let scene = recipe("mixer")?.scene(bodies)?;
    let (mut world, mut random) = (scene.build()?, Rng::with_seed(1));
    let shapes = [
        Shape::ball(0.3),
        Shape::ball(1.5),
        Shape::rect(1.2, 0.6),
        Shape::capsule(1.0, 0.3),
        Shape::regular(5, 0.6),
    ];
    world.add_field(Field::vortex([0.0, 40.0], 5.0, 10.0).within_radius(30.0))?;
    world.add_field(Field::wind([3.0, 0.0], 0.02, 0.01))?;
    let mut ids: Vec<BodyId> = world.columns().id.to_vec();
    for _ in 0..steps {
        for shape in &shapes {
            let x = scene.arena[1].x * (1.6 * random.f32() - 0.8);
            let body = Body::dynamic(shape.clone())
                .position([x, 52.0 + 8.0 * random.f32()])
                .velocity([0.0, -20.0])
                .angular_velocity(random.f32())
                .restitution(random.f32());
            ids.push(world.spawn(body)?);
            world.remove(ids.swap_remove(random.u32(..ids.len() as u32) as usize))?;
        }
        world.advance();
    }
    Ok(world)
}
