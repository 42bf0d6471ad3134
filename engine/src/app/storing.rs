//! What snapshots and scene files share.

use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::error::{Error, check};
use crate::soft::Spawned;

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

/// Checks a soft body that was read, and not spawned. Its handles may be stale, as any one's may.
pub fn check_soft_body(soft: &Spawned) -> Result<(), Error> {
    let fits = (1..=soft.links.len().min(soft.points.len())).contains(&soft.skin);
    check::that(fits, "skin", soft.skin as f32, "from 1 to the number of links and of points")?;
    check::size("point radius", soft.radius)?;
    check::non_negative("area", soft.area)?;
    check::non_negative("damping ratio", soft.damping_ratio)?;
    check::positive("frequency", soft.frequency)
}
