//! The loop of `race.py`, in Rust. For each line of its input it takes a turn, and prints the seconds of each pass.
//!
//! Its arguments are a snapshot to start from, and the passes in a turn.

use std::time::Instant;

use anyhow::{Context, Result};
use shingle::{Vec2, World};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let mut world = World::load_snapshot(arguments.next().context("name a snapshot")?)?;
    let passes: usize = arguments.next().context("give the passes in a turn")?.parse()?;
    let mut ids = world.columns().id.to_vec();
    ids.sort_by_key(|id| id.to_bits());
    let (mut positions, mut forces) = (vec![Vec2::ZERO; ids.len()], vec![Vec2::ZERO; ids.len()]);

    for _ in std::io::stdin().lines() {
        for _ in 0..passes {
            let start = Instant::now();
            world.step(1.0 / 60.0)?;
            for (position, &id) in positions.iter_mut().zip(&ids) {
                *position = world.body(id)?.position();
            }
            forces.iter_mut().zip(&positions).for_each(|(force, position)| *force = -1e-5 * *position);
            let first = ids[0].index();
            world.apply_forces(|columns| {
                for (row, id) in columns.bodies.id.iter().enumerate() {
                    [columns.force_x[row], columns.force_y[row]] = forces[id.index() - first].into();
                }
            })?;
            print!("{} ", start.elapsed().as_secs_f64());
        }
        println!("{}", world.state_hash());
    }
    Ok(())
}
