//! Reading and writing files. A file is replaced in one move, once its successor is complete.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;
use shingle::{SceneInfo, SnapshotError, World};

use crate::Canvas;

/// A file that is being written. Dropped before [`finish`](Self::finish), it leaves the old one be.
pub struct Output {
    path: PathBuf,
    writer: BufWriter<Target>,
}

enum Target {
    Replacement(AtomicWriteFile),
    /// A pipe or a device, which must not be replaced.
    Stream(File),
}

impl Output {
    /// Starts a file. This is where a path that cannot be written is refused.
    pub fn create(path: &Path) -> Result<Self> {
        let target = match fs::metadata(path) {
            Ok(found) if !found.is_file() => File::options().write(true).open(path).map(Target::Stream),
            // A rename would get past the permission, which the engine's own saves respect.
            Ok(found) if found.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
            // Through a link, it is the linked file that is replaced.
            _ => {
                AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path)).map(Target::Replacement)
            }
        };
        let writer = BufWriter::new(target.with_context(|| failure(path))?);
        Ok(Self { path: path.to_owned(), writer })
    }

    /// Writes all of the file, and puts it in place.
    pub fn finish(self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let Self { path, mut writer } = self;
        let written =
            write(&mut writer).and_then(|()| match writer.into_inner().map_err(|it| it.into_error())? {
                Target::Replacement(file) => Ok(file.commit()?),
                Target::Stream(_) => Ok(()),
            });
        written.with_context(|| failure(&path))
    }
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Replacement(file) => file.write(bytes),
            Self::Stream(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Reads a snapshot, which is known by its first bytes, or else a scene file.
pub fn load(path: &Path) -> Result<(World, SceneInfo)> {
    match World::load_snapshot(path) {
        Err(SnapshotError::NotASnapshot) => Ok(World::load_scene(path)?),
        world => {
            Ok((world.with_context(|| format!("cannot read {}", path.display()))?, SceneInfo::default()))
        }
    }
}

/// Writes a scene file, a snapshot or a table, as the name's ending says.
pub fn save(world: &World, info: &SceneInfo, path: &Path) -> Result<()> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Output::create(path)?.finish(|output| match ending.as_str() {
        "toml" => write_scene(world, info, output),
        "snapshot" => write_snapshot(world, output),
        "csv" => write_csv(world, output),
        _ => bail!("its name must end in .toml, .snapshot or .csv"),
    })
}

/// A scene file.
pub fn write_scene(world: &World, info: &SceneInfo, output: &mut dyn Write) -> Result<()> {
    Ok(output.write_all(world.to_scene_toml(info)?.as_bytes())?)
}

/// A snapshot.
pub fn write_snapshot(world: &World, output: &mut dyn Write) -> Result<()> {
    Ok(output.write_all(&world.snapshot())?)
}

/// A header row, and then the state of every body, in the order of handles.
pub fn write_csv(world: &World, output: &mut dyn Write) -> Result<()> {
    let mut table = csv::Writer::from_writer(output);
    let numbers = ["x", "y", "angle", "velocity_x", "velocity_y", "angular_velocity", "radius", "mass"];
    table.write_record(["id", "kind"].into_iter().chain(numbers).chain(["asleep", "user_data"]))?;
    let mut bodies: Vec<_> = world.bodies().collect();
    bodies.sort_by_key(|body| body.id());
    for body in bodies {
        let kind =
            if body.fluid().is_some() { "fluid".into() } else { format!("{:?}", body.kind()).to_lowercase() };
        let pose = (body.position().x, body.position().y, body.angle());
        let motion = (body.velocity().x, body.velocity().y, body.angular_velocity());
        let rest = (body.radius(), body.mass(), body.is_asleep(), body.user_data());
        table.serialize((body.id().index(), kind, pose, motion, rest))?;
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
