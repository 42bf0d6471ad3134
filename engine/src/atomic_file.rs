//! Replacing a file in one move.

use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// Writes beside `path` and then renames, so that a failure leaves the old file as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link.
    let path = &path.canonicalize().or_else(|_| std::path::absolute(path))?;
    if path.metadata().is_ok_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is not a writable file"));
    }
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}
