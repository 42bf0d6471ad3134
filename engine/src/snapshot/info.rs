//! The sections that keep a scene's [`SceneInfo`]. They are no part of the world, so readers can pass over them.

use std::path::Path;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::sections::{self, Tag};
use super::{SnapshotError, read_file, seal};
use crate::atomic_file::write_atomically;
use crate::error::check;
use crate::{BodyId, Drive, JointId, Motor, Opening, SceneInfo, Units, World};

const INFO: Tag = *b"info";
const SHOWING: Tag = *b"show";

#[derive(Default, Serialize, Deserialize)]
struct Info {
    title: Option<String>,
    about: Option<String>,
    view: Option<[[f32; 2]; 2]>,
    follow: Option<u64>,
    names: Vec<(String, u64)>,
    drives: Vec<StoredDrive>,
}

#[derive(Serialize, Deserialize)]
struct StoredDrive {
    joint: u64,
    forward: Option<String>,
    backward: Option<String>,
    brake: bool,
    /// Speed and strength.
    motor: Option<[f32; 2]>,
}

/// The units and the opening.
#[derive(PartialEq, Serialize, Deserialize)]
struct Showing {
    /// Of length, mass and time.
    units: [String; 3],
    tool: Option<String>,
    show: Vec<String>,
    plot: Vec<String>,
    against: Option<String>,
    of: Option<String>,
    bodies: Vec<u64>,
}

impl Showing {
    fn of(info: &SceneInfo) -> Self {
        let Units { length, mass, time } = info.units.clone();
        let Opening { tool, show, plot, against, of, bodies } = info.opening.clone();
        let bodies = bodies.into_iter().map(BodyId::to_bits).collect();
        Self { units: [length, mass, time], tool, show, plot, against, of, bodies }
    }

    fn restore(self, info: &mut SceneInfo) {
        let Self { units, tool, show, plot, against, of, bodies } = self;
        if units.iter().all(|symbol| Units::is_symbol(symbol)) {
            [info.units.length, info.units.mass, info.units.time] = units;
        }
        let bodies = bodies.into_iter().map(BodyId::from_bits).collect();
        info.opening = Opening { tool, show, plot, against, of, bodies };
    }
}

impl Info {
    fn of(info: &SceneInfo) -> Self {
        let drive = |(joint, drive): (&JointId, &Drive)| {
            let Drive { forward, backward, brake, motor } = drive.clone();
            let motor = motor.map(|motor| [motor.speed, motor.strength]);
            StoredDrive { joint: joint.to_bits(), forward, backward, brake, motor }
        };
        Self {
            title: info.title.clone(),
            about: info.about.clone(),
            view: info.view.map(|view| view.map(Into::into)),
            follow: info.follow.map(BodyId::to_bits),
            names: info.names.iter().map(|(name, id)| (name.clone(), id.to_bits())).collect(),
            drives: info.drives.iter().map(drive).collect(),
        }
    }

    fn restore(self) -> SceneInfo {
        let drive = |StoredDrive { joint, forward, backward, brake, motor }| {
            let motor = motor.map(|[speed, strength]| Motor::new(speed, strength));
            (JointId::from_bits(joint), Drive { forward, backward, brake, motor })
        };
        let can_be_shown = |&[low, high]: &[Vec2; 2]| {
            low.cmplt(high).all() && check::vector("view", low).and(check::vector("view", high)).is_ok()
        };
        SceneInfo {
            title: self.title,
            about: self.about,
            view: self.view.map(|view| view.map(Vec2::from)).filter(can_be_shown),
            follow: self.follow.map(BodyId::from_bits),
            names: self.names.into_iter().map(|(name, id)| (name, BodyId::from_bits(id))).collect(),
            drives: self.drives.into_iter().map(drive).collect(),
            ..SceneInfo::default()
        }
    }
}

impl World {
    /// A [snapshot](Self::snapshot) that also keeps `info`, without its groups and warnings.
    /// [`restore`](Self::restore) opens it too, and passes over the info.
    pub fn snapshot_with(&self, info: &SceneInfo) -> Vec<u8> {
        let bytes = sections::write(self.bytes_with_caches(), INFO, &Info::of(info));
        let showing = Some(Showing::of(info)).filter(|it| *it != Showing::of(&SceneInfo::default()));
        seal(sections::write_some(bytes, SHOWING, showing))
    }

    /// [Restores](Self::restore) a world, and the info that [`snapshot_with`](Self::snapshot_with)
    /// kept. A plain snapshot gives the default info.
    ///
    /// Handles come back as they were, stale or live. A view that is not a box is left out.
    ///
    /// # Errors
    ///
    /// As [`restore`](Self::restore).
    pub fn restore_with_info(bytes: &[u8]) -> Result<(Self, SceneInfo), SnapshotError> {
        let (world, sections) = Self::restore_sections(bytes)?;
        let mut info = sections.read::<Info>(INFO)?.unwrap_or_default().restore();
        sections.read::<Showing>(SHOWING)?.into_iter().for_each(|showing| showing.restore(&mut info));
        Ok((world, info))
    }

    /// Writes [`snapshot_with`](Self::snapshot_with) to a file. If that fails, an old file stays as it was.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save_snapshot_with(&self, path: impl AsRef<Path>, info: &SceneInfo) -> Result<(), SnapshotError> {
        Ok(write_atomically(path.as_ref(), &self.snapshot_with(info))?)
    }

    /// [Restores](Self::restore_with_info) a world and its info from a file.
    ///
    /// # Errors
    ///
    /// As [`restore`](Self::restore), and if the file cannot be read.
    pub fn load_snapshot_with_info(path: impl AsRef<Path>) -> Result<(Self, SceneInfo), SnapshotError> {
        Self::restore_with_info(&read_file(path.as_ref())?)
    }
}
