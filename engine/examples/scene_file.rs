//! Loads a scene file, runs it for a second and prints the result as a scene file again.

use std::process::ExitCode;

use shingle::World;

fn run(path: &str) -> Result<String, Box<dyn std::error::Error>> {
    let (mut world, info) = World::load_scene(path)?;
    (0..60).try_for_each(|_| world.step(1.0 / 60.0))?;
    Ok(world.to_scene_toml(&info)?)
}

fn main() -> ExitCode {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/orbits.toml");
    match run(std::env::args().nth(1).as_deref().unwrap_or(example)) {
        Ok(text) => print!("{text}"),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
