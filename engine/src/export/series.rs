//! A VTK series: a folder of frames, and a `.pvd` file that gives each its time.
//!
//! The frames gather in a folder of their own, which takes the old one's place at the end.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Frame, vtu};
use crate::atomic_file::{AtomicWriteFile, destination, open_atomically};

pub struct Series {
    index: AtomicWriteFile,
    /// Where the frames belong, and that folder's name as XML.
    folder: PathBuf,
    reference: String,
    /// Holds the frames so far in [`NEW`].
    staging: TempDir,
    times: Vec<f64>,
}

const NEW: &str = "new";
const OLD: &str = "old";

impl Series {
    pub fn create(path: &Path) -> io::Result<Self> {
        if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pvd")) {
            return Err(io::Error::new(ErrorKind::InvalidInput, "its name must end in .pvd"));
        }
        let folder = std::path::absolute(path.with_extension("frames"))?;
        let reference = folder.file_name().and_then(OsStr::to_str).and_then(escaped).ok_or_else(|| {
            io::Error::new(ErrorKind::InvalidInput, "its name must be Unicode, with no control characters")
        })?;
        let index = open_atomically(path)?;
        let folder = destination(&folder)?;
        let old = folder.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_dir() || old.permissions().readonly()) {
            let message = format!("{} is not a writable folder", folder.display());
            return Err(io::Error::new(ErrorKind::PermissionDenied, message));
        }
        let staging = TempDir::with_prefix_in("unfinished-frames-", folder.parent().unwrap_or(&folder))?;
        let new = staging.path().join(NEW);
        fs::create_dir(&new)?;
        #[cfg(unix)]
        old.map_or(Ok(()), |old| copy_access(&old, &new))?;
        Ok(Self { index, folder, reference, staging, times: Vec::new() })
    }

    pub fn last_time(&self) -> Option<f64> {
        self.times.last().copied()
    }

    pub fn record(&mut self, frame: &Frame) -> io::Result<()> {
        let path = self.staging.path().join(NEW).join(frame_name(self.times.len()));
        let mut file = BufWriter::new(File::create(path)?);
        vtu::write(frame, &mut file)?;
        file.flush()?;
        self.times.push(frame.time);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write_index()?;
        let Self { index, folder, mut staging, .. } = self;
        let [new, old] = [NEW, OLD].map(|name| staging.path().join(name));
        let replaces = folder.is_dir();
        if replaces {
            fs::rename(&folder, &old)?;
        }
        let placed = fs::rename(&new, &folder)
            .and_then(|()| index.commit().or_else(|error| fs::rename(&folder, &new).and(Err(error))));
        if replaces {
            let saved =
                if placed.is_ok() { keep_other_files(&old, &folder) } else { fs::rename(&old, &folder) };
            if let Err(error) = saved {
                staging.disable_cleanup(true);
                let message = format!("{error}; the old files are in {}", old.display());
                return Err(io::Error::new(error.kind(), message));
            }
        }
        placed
    }

    fn write_index(&mut self) -> io::Result<()> {
        let mut output = BufWriter::new(&mut self.index);
        writeln!(output, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(output, "<VTKFile type=\"Collection\" version=\"0.1\">\n<Collection>")?;
        for (number, time) in self.times.iter().enumerate() {
            let (folder, name) = (&self.reference, frame_name(number));
            writeln!(output, r#"<DataSet timestep="{time:?}" part="0" file="{folder}/{name}"/>"#)?;
        }
        writeln!(output, "</Collection>\n</VTKFile>")?;
        output.flush()
    }
}

fn frame_name(number: usize) -> String {
    format!("frame_{number:06}.vtu")
}

/// Opens the new folder to no more users than the old one, before it holds any frame.
#[cfg(unix)]
fn copy_access(old: &fs::Metadata, new: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    const GROUP_BITS: u32 = 0o070;
    // Only root can give a folder away, and only a member can give it to a group.
    chown(new, Some(old.uid()), Some(old.gid())).or_else(|_| chown(new, None, Some(old.gid()))).ok();
    let made = new.metadata()?;
    let mode = if made.gid() == old.gid() { old.mode() } else { old.mode() & !GROUP_BITS };
    // A file system without modes, such as FAT, may refuse to be given even the one that it shows.
    if made.mode() == mode { Ok(()) } else { fs::set_permissions(new, PermissionsExt::from_mode(mode)) }
}

/// Moves across whatever is not an old frame: the user put it there.
fn keep_other_files(old: &Path, new: &Path) -> io::Result<()> {
    let is_frame = |name: &str| {
        let number = name.trim_matches(|it: char| !it.is_ascii_digit());
        number.parse().is_ok_and(|number| frame_name(number) == name)
    };
    for entry in fs::read_dir(old)? {
        let name = entry?.file_name();
        if !name.to_str().is_some_and(is_frame) {
            fs::rename(old.join(&name), new.join(&name))?;
        }
    }
    Ok(())
}

/// The text as an attribute's value, if XML can hold it.
fn escaped(text: &str) -> Option<String> {
    let fits = !text.chars().any(|it| it.is_control() || matches!(it, '\u{FFFE}' | '\u{FFFF}'));
    fits.then(|| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;"))
}
