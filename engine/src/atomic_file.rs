//! Replacing a file in one move.

use std::io;
use std::path::Path;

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
    // A link stays a link.
    let path = &path.canonicalize().or_else(|_| std::path::absolute(path))?;
    if path.metadata().is_ok_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is not a writable file"));
    }
    AtomicWriteFile::open(path)
}
