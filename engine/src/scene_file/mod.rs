//! Scene files: worlds as TOML that people can write.
//!
//! Text is parsed into a compact [document](document). From there one [entry](entries) at a time is
//! [read](read), and a [loader](load) builds it through the public API, so a file is checked as a
//! program is. A [fault](error) carries the path of its key, which leads to its line.

mod advice;
mod assigned;
mod body;
mod document;
mod entries;
mod error;
mod info;
mod keys;
mod limits;
mod load;
mod pair_force;
mod read;
mod save;
mod shape;

use std::io::Read;
use std::path::Path;

pub use error::SceneError;
pub use info::{Drive, Opening, SceneInfo, Units};

use crate::World;
use crate::atomic_file::write_atomically;
use document::Document;

const VERSION: u32 = 1;

impl World {
    /// The world that a scene file describes.
    ///
    /// # Errors
    ///
    /// As [`from_scene_toml`](Self::from_scene_toml), and if the file cannot be read.
    pub fn load_scene(path: impl AsRef<Path>) -> Result<(Self, SceneInfo), SceneError> {
        let path = path.as_ref();
        let loaded = parse_file(path).and_then(|document| load::load(&document, Some(path)));
        loaded.map_err(|error| error.in_file(path))
    }

    /// The same, for a file that has been read already, as in a web page. Messages call it `name`.
    ///
    /// # Errors
    ///
    /// As [`from_scene_toml`](Self::from_scene_toml), and if the bytes are not UTF-8.
    pub fn from_scene_bytes(bytes: &[u8], name: impl AsRef<Path>) -> Result<(Self, SceneInfo), SceneError> {
        let name = name.as_ref();
        let loaded = parse_bytes(bytes).and_then(|document| load::load(&document, Some(name)));
        loaded.map_err(|error| error.in_file(name))
    }

    /// The world that the text of a scene file describes.
    ///
    /// ```
    /// let (world, info) = shingle::World::from_scene_toml(r#"
    ///     version = 1
    ///
    ///     [[body]]
    ///     name = "moon"
    ///     shape = { ball = 0.5 }
    ///     position = [0, 5]
    /// "#)?;
    /// assert_eq!(world.body(info.names["moon"])?.position().y, 5.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// At the first mistake in the text, value that a world refuses, or [limit](SceneInfo) passed.
    pub fn from_scene_toml(text: &str) -> Result<(Self, SceneInfo), SceneError> {
        load::load(&parse(text)?, None)
    }

    /// Writes the world as a scene file. If that fails, an old file stays as it was.
    ///
    /// # Errors
    ///
    /// As [`to_scene_toml`](Self::to_scene_toml), and if the file cannot be written.
    pub fn save_scene(&self, path: impl AsRef<Path>, info: &SceneInfo) -> Result<(), SceneError> {
        let write = |path| Ok(write_atomically(path, self.to_scene_toml(info)?.as_bytes())?);
        write(path.as_ref()).map_err(|error: SceneError| error.in_file(path.as_ref()))
    }

    /// The world as the text of a scene file.
    ///
    /// Loaded, it starts a new run from where this one is. A snapshot resumes the same run.
    ///
    /// # Errors
    ///
    /// If the world or `info` has what a scene file cannot hold, such as too many bodies, or a closure:
    /// a [custom field](crate::Field::custom), a [custom law](crate::CustomLaw) or a
    /// [contact hook](Self::set_contact_hook).
    pub fn to_scene_toml(&self, info: &SceneInfo) -> Result<String, SceneError> {
        let text = save::save(self, info)?;
        // What could not be loaded is not saved. The text is never seen, so its lines mean nothing.
        let within_limits = parse(&text).and_then(|document| {
            limits::check(document.root()).map_err(|fault| fault.locate(document.root()))
        });
        within_limits.map(|()| text).map_err(|error| SceneError::new(error.message))
    }
}

/// The text is dropped here, before the world takes its memory.
fn parse_file(path: &Path) -> Result<Document, SceneError> {
    let file = std::fs::File::open(path)?;
    let expected = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    check_length(expected)?;
    // A pipe has no length to go by.
    let mut bytes = Vec::with_capacity(expected);
    file.take(SceneInfo::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    parse_bytes(&bytes)
}

fn parse_bytes(bytes: &[u8]) -> Result<Document, SceneError> {
    check_length(bytes.len())?;
    parse(str::from_utf8(bytes).map_err(|error| SceneError::not_utf8(bytes, error))?)
}

fn parse(text: &str) -> Result<Document, SceneError> {
    check_length(text.len())?;
    Document::parse(text)
}

fn check_length(bytes: usize) -> Result<(), SceneError> {
    if bytes <= SceneInfo::MAX_BYTES {
        return Ok(());
    }
    let limit = SceneInfo::MAX_BYTES >> 20;
    Err(SceneError::new(format!("a scene file can have {limit} MiB at most: use fills, or a snapshot")))
}
