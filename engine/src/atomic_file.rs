//! Replacing a file in one move.

use std::io;
use std::path::{Path, PathBuf};

cfg_select! {
    all(target_family = "wasm", target_os = "unknown") => {
        /// Bare WebAssembly has no files, so none can be opened.
        pub enum AtomicWriteFile {}

        impl AtomicWriteFile {
            fn open(_: &Path) -> io::Result<Self> {
                Err(io::ErrorKind::Unsupported.into())
            }

            pub fn commit(self) -> io::Result<()> {
                match self {}
            }
        }

        impl io::Write for AtomicWriteFile {
            fn write(&mut self, _: &[u8]) -> io::Result<usize> {
                match *self {}
            }

            fn flush(&mut self) -> io::Result<()> {
                match *self {}
            }
        }
    }
    _ => {
        pub use atomic_write_file::AtomicWriteFile;
    }
}

/// Writes beside `path` and then renames, so that a failure leaves the old file as it was.
#[cfg(any(feature = "snapshots", feature = "scene-files"))]
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = open_atomically(path)?;
    io::Write::write_all(&mut file, bytes)?;
    file.commit()
}

/// A file that takes the place of `path` when it is committed.
pub fn open_atomically(path: &Path) -> io::Result<AtomicWriteFile> {
    let path = &destination(path)?;
    if path.metadata().is_ok_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is not a writable file"));
    }
    AtomicWriteFile::open(path)
}

/// The absolute path that a write to `path` replaces or makes.
///
/// Links are followed, even to what does not exist yet, so a link stays a link. Two paths with the
/// same destination would overwrite each other.
///
/// # Errors
///
/// If links form a loop, or a folder on the way cannot be searched.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    // The system reports a loop here, so the recursion ends.
    if path.try_exists()? {
        return Ok(path.canonicalize().unwrap_or(path));
    }
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return Ok(path) };
    match path.read_link() {
        Ok(target) => destination(&folder.join(target)),
        Err(_) => Ok(folder.canonicalize().as_deref().unwrap_or(folder).join(name)),
    }
}
