//! Reading and writing files. A file is replaced in one move, once its successor is complete.

mod animation;
mod film;
#[cfg_attr(target_family = "wasm", path = "in_memory.rs")]
mod output;
#[cfg(feature = "playground")]
mod series;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use shingle::{SceneInfo, SnapshotError, World};

pub use film::Film;
pub use output::Output;
#[cfg(target_family = "wasm")]
pub use output::{add_file, take_written};
#[cfg(feature = "playground")]
pub use series::Series;

use crate::Canvas;

/// Reads a snapshot, which is known by its first bytes, or else a scene file.
pub fn load(path: &Path) -> Result<(World, SceneInfo)> {
    cfg_select! {
        target_family = "wasm" => {
            let bytes = output::file(path).context("it is no longer open")?;
            match World::restore_with_info(&bytes) {
                Err(SnapshotError::NotASnapshot) => Ok(World::from_scene_bytes(&bytes, path)?),
                loaded => loaded.with_context(|| format!("cannot read {}", path.display())),
            }
        }
        _ => match World::load_snapshot_with_info(path) {
            Err(SnapshotError::NotASnapshot) => Ok(World::load_scene(path)?),
            loaded => loaded.with_context(|| format!("cannot read {}", path.display())),
        },
    }
}

/// Writes a scene file, a snapshot or a table, as the name's ending says.
pub fn save(world: &World, info: &SceneInfo, path: &Path) -> Result<()> {
    Output::create(path)?.finish(|output| match ending(path).as_str() {
        "toml" => write_scene(world, info, output),
        "snapshot" => write_snapshot_with(world, info, output),
        "csv" => write_csv(world, output),
        _ => bail!("its name must end in .toml, .snapshot or .csv"),
    })
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// What follows the last dot of a name, in lower case.
pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A scene file.
pub fn write_scene(world: &World, info: &SceneInfo, output: &mut dyn Write) -> Result<()> {
    Ok(output.write_all(world.to_scene_toml(info)?.as_bytes())?)
}

/// A snapshot.
pub fn write_snapshot(world: &World, output: &mut dyn Write) -> Result<()> {
    Ok(output.write_all(&world.snapshot())?)
}

/// A snapshot that keeps the scene's names, view and keys.
pub fn write_snapshot_with(world: &World, info: &SceneInfo, output: &mut dyn Write) -> Result<()> {
    Ok(output.write_all(&world.snapshot_with(info))?)
}

/// A header row, and then the state of every body, in the order of handles.
pub fn write_csv(world: &World, output: &mut dyn Write) -> Result<()> {
    let mut table = csv::Writer::from_writer(output);
    let numbers = ["x", "y", "angle", "velocity_x", "velocity_y", "angular_velocity", "radius", "mass"];
    let rest = ["asleep", "user_data", "center_x", "center_y"];
    table.write_record(["id", "kind"].into_iter().chain(numbers).chain(rest))?;
    let mut bodies: Vec<_> = world.bodies().collect();
    bodies.sort_by_key(|body| body.id());
    for body in bodies {
        let kind =
            if body.fluid().is_some() { "fluid".into() } else { format!("{:?}", body.kind()).to_lowercase() };
        let pose = (body.position().x, body.position().y, body.angle());
        let motion = (body.velocity().x, body.velocity().y, body.angular_velocity());
        let rest = (body.radius(), body.mass(), body.is_asleep(), body.user_data());
        table.serialize((body.id().index(), kind, pose, motion, rest, body.center_of_mass().to_array()))?;
    }
    Ok(table.flush()?)
}

/// A picture.
pub fn write_png(canvas: &Canvas, output: &mut dyn Write) -> Result<()> {
    let [width, height] = canvas.size();
    let mut encoder = png::Encoder::new(output, width.try_into()?, height.try_into()?);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&canvas.to_rgb())?;
    Ok(writer.finish()?)
}
