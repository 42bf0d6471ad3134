//! Snapshots: a world as versioned bytes.
//!
//! A snapshot is a list of [sections]. The physical state is written through
//! [types of its own](stored), which never change, and [by key](keyed) where those lack a property. What the solver remembers follows in a
//! [section](caches) that only the same version of the engine reads, so tuning can change it freely.

mod bodies;
mod caches;
mod cohesion;
mod fluid;
mod groups;
#[cfg(feature = "scene-files")]
mod info;
mod keyed;
mod mirror;
mod pace;
mod pair_forces;
mod past;
mod sections;
mod space;
mod state;
mod stored;
mod surfaces;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::path::Path;

use crate::atomic_file::write_atomically;
use crate::error::Error;
use crate::properties::Changes;
use crate::world::World;
use cohesion::Cohesions;
use fluid::FluidSettings;
use groups::Groups;
use keyed::Keys;
use pace::Pace;
use pair_forces::{PairForces, Species};
use past::Past;
use sections::{Sections, Tag};
use space::Space;
use state::State;
use surfaces::Surfaces;

const MAGIC: &[u8; 8] = b"SHINGLE\0";
const VERSION: u32 = 3;

const STATE: Tag = *b"WRLD";
const PACE: Tag = *b"PACE";
const GROUPS: Tag = *b"GRUP";
const COHESIONS: Tag = *b"COHE";
const SPECIES: Tag = *b"SPEC";
const PAIR_FORCES: Tag = *b"PAIR";
const FLUID: Tag = *b"FLUI";
const SURFACES: Tag = *b"SURF";
const SPACE: Tag = *b"SPAC";
const PAST: Tag = *b"PAST";
const CACHES: Tag = *b"memo";

/// Why a snapshot could not be restored or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes do not start as a snapshot does.
    #[error("this is not a Shingle snapshot")]
    NotASnapshot,
    /// A later version of the engine wrote it.
    #[error("the snapshot has format version {0}, and this engine reads up to {VERSION}")]
    Newer(u32),
    /// A later version of the engine wrote it, with a part of the world that this one cannot simulate.
    #[error("the snapshot has a section `{0}` that this engine does not know, so it needs a later one")]
    UnknownSection(String),
    /// The same for a property of something in it.
    #[error("the snapshot has a property `{0}` that this engine does not know, so it needs a later one")]
    UnknownProperty(String),
    /// It is cut short, or its bytes have changed, or its parts contradict each other.
    #[error("the snapshot is damaged: {0}")]
    Damaged(&'static str),
    /// It holds a value that no world can have.
    #[error("the snapshot is damaged: {0}")]
    Invalid(Error),
    /// The file could not be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), SnapshotError> {
    if holds { Ok(()) } else { Err(SnapshotError::Damaged(otherwise)) }
}

fn append(bytes: Vec<u8>, value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("plain data of known lengths can be written to memory")
}

// Derived, this would make the error a source too, and reports would print it twice.
impl From<Error> for SnapshotError {
    fn from(error: Error) -> Self {
        Self::Invalid(error)
    }
}

impl World {
    /// The world as bytes. [Restored](Self::restore) by the same version of the engine, it has this one's
    /// contacts and events, and goes on bit for bit as this one does. Later versions restore its physical state.
    ///
    /// ```
    /// # use shingle::*;
    /// let mut world = World::new(Settings::default().gravity([0.0, -10.0]))?;
    /// world.spawn(Body::dynamic(Shape::ball(0.5)))?;
    /// let mut copy = World::restore(&world.snapshot())?;
    /// world.step(1.0 / 60.0)?;
    /// copy.step(1.0 / 60.0)?;
    /// assert_eq!(copy.state_hash(), world.state_hash());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn snapshot(&self) -> Vec<u8> {
        seal(self.bytes_with_caches())
    }

    /// A smaller [snapshot](Self::snapshot), of the physical state alone. The restored world
    /// starts awake, with no events, and finds its contacts afresh, so it parts from this one in the last bits.
    pub fn snapshot_without_caches(&self) -> Vec<u8> {
        seal(self.physical_bytes())
    }

    fn bytes_with_caches(&self) -> Vec<u8> {
        sections::write(self.physical_bytes(), CACHES, &caches::of(self))
    }

    fn physical_bytes(&self) -> Vec<u8> {
        let header = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        let state = State::<Changes>::of(self);
        let bytes = sections::write(sections::write(header, STATE, &state), PACE, &Pace::of(self));
        let bytes = sections::write_some(bytes, SURFACES, Surfaces::of(self, &state));
        let bytes = sections::write_some(bytes, SPACE, Space::of(self));
        let bytes = sections::write_some(bytes, PAST, Past::of(self));
        let bytes = sections::write_some(bytes, SPECIES, Species::of(self));
        sections::write_some(bytes, PAIR_FORCES, PairForces::of(self))
    }

    /// The world that a [snapshot](Self::snapshot) was taken of, with the same handles.
    ///
    /// A [custom field](crate::Field::custom) does nothing until [`set_field`](Self::set_field)
    /// gives it its closure again, and nor does a [custom law](crate::CustomLaw) until
    /// [`set_pair_force`](Self::set_pair_force) does, or a hook until [`set_contact_hook`](Self::set_contact_hook) does.
    ///
    /// # Errors
    ///
    /// If the bytes are not a snapshot, are damaged, or hold what only a later version knows.
    pub fn restore(bytes: &[u8]) -> Result<Self, SnapshotError> {
        Self::restore_sections(bytes).map(|(world, _)| world)
    }

    /// The world, and the sections, of which some may be no part of it.
    fn restore_sections(bytes: &[u8]) -> Result<(Self, Sections<'_>), SnapshotError> {
        let (version, contents) = unseal(bytes)?;
        if version == 1 {
            // It has the state with no frame, and then the caches of an older engine.
            let state: Result<State<()>, _> = postcard::from_bytes(contents);
            let state = state.map_err(|_| SnapshotError::Damaged("its state cannot be decoded"))?;
            return Ok((state.into_world(bytes.len())?, Sections::default()));
        }
        let sections = Sections::split(
            contents,
            &[STATE, PACE, GROUPS, COHESIONS, FLUID, SPECIES, PAIR_FORCES, SURFACES, SPACE, PAST],
        )?;
        let mut world = match version {
            2 => restore_state::<()>(&sections, bytes.len())?,
            _ => restore_state::<Changes>(&sections, bytes.len())?,
        };
        sections.read::<Space>(SPACE)?.map_or(Ok(()), |space| space.restore(&mut world))?;
        sections.read::<Past>(PAST)?.map_or(Ok(()), |past| past.restore(&mut world))?;
        sections.read::<Pace>(PACE)?.map_or(Ok(()), |pace| pace.restore(&mut world))?;
        sections.read::<Groups>(GROUPS)?.map_or(Ok(()), |groups| groups.restore(&mut world))?;
        sections.read::<Cohesions>(COHESIONS)?.map_or(Ok(()), |it| it.restore(&mut world))?;
        sections.read::<Species>(SPECIES)?.map_or(Ok(()), |species| species.restore(&mut world))?;
        sections.read::<PairForces>(PAIR_FORCES)?.map_or(Ok(()), |forces| forces.restore(&mut world))?;
        sections.read::<FluidSettings>(FLUID)?.map_or(Ok(()), |fluid| fluid.restore(&mut world))?;
        // A world runs without its caches, so those of another version are passed over.
        sections.bytes(CACHES).and_then(|bytes| caches::restore(bytes, &mut world));
        Ok((world, sections))
    }

    /// Writes a [snapshot](Self::snapshot) to a file. If that fails, an old file stays as it was.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save_snapshot(&self, path: impl AsRef<Path>) -> Result<(), SnapshotError> {
        Ok(write_atomically(path.as_ref(), &self.snapshot())?)
    }

    /// [Restores](Self::restore) a world from a file.
    ///
    /// # Errors
    ///
    /// As [`restore`](Self::restore), and if the file cannot be read.
    pub fn load_snapshot(path: impl AsRef<Path>) -> Result<Self, SnapshotError> {
        Self::restore(&read_file(path.as_ref())?)
    }
}

/// The world of the main section, in a snapshot of `size` bytes.
fn restore_state<K: Keys>(sections: &Sections, size: usize) -> Result<World, SnapshotError> {
    let mut state: State<K> = sections.read(STATE)?.ok_or(SnapshotError::Damaged("it has no world"))?;
    let mut surfaces: Surfaces<K> = sections.read(SURFACES)?.unwrap_or_default();
    surfaces.dress(&mut state)?;
    let mut world = state.into_world(size)?;
    surfaces.restore(&mut world).map(|()| world)
}

/// Some other file, however long, is read no further than its first bytes.
fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
    file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == MAGIC {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The version, and what lies between it and the checksum.
fn unseal(bytes: &[u8]) -> Result<(u32, &[u8]), SnapshotError> {
    let short = || SnapshotError::Damaged("it is cut short");
    let rest = bytes.strip_prefix(MAGIC).ok_or(SnapshotError::NotASnapshot)?;
    let (&version, rest) = rest.split_first_chunk().ok_or_else(short)?;
    let version = u32::from_le_bytes(version);
    match version {
        0 => return Err(SnapshotError::NotASnapshot),
        1..=VERSION => {}
        _ => return Err(SnapshotError::Newer(version)),
    }
    let (contents, &checksum) = rest.split_last_chunk().ok_or_else(short)?;
    let is_intact = crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() == checksum;
    require(is_intact, "it is cut short, or its bytes have changed").map(|()| (version, contents))
}
