//! What snapshots and scene files share.

use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, check};
use crate::soft::Spawned;

/// Writes beside `path` and then renames, so that a failure leaves the old file as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link.
    let path = &path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is not a writable file"));
    }
    // Made as any new file is, where a temporary one would be private.
    let mut file = tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(path), |path| std::fs::File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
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
