//! The optional section: what only makes a restored world repeat the original exactly.

use serde::Serialize;

use crate::world::World;

/// The section starts with this, and is read only if it matches. Raise the last number whenever
/// the section's layout or meaning changes, as builds from git can share a version.
const ENGINE: &str = concat!(env!("CARGO_PKG_VERSION"), "/3");

pub fn of(world: &World) -> impl Serialize {
    (ENGINE, world.caches())
}

/// Returns `None`, and changes nothing, if the section does not fit.
pub fn restore(bytes: &[u8], world: &mut World) -> Option<()> {
    let (_, bytes) = postcard::take_from_bytes::<&str>(bytes).ok().filter(|(engine, _)| *engine == ENGINE)?;
    let (caches, _) =
        postcard::take_from_bytes(bytes).ok().filter(|(_, rest): &(_, &[u8])| rest.is_empty())?;
    world.restore_caches(caches)
}
