//! Frames over time, in files that ParaView, OVITO and ASE open.
//!
//! A [`Frame`] is a copy of the dynamic bodies at one moment. A [`Trajectory`] writes frames as they
//! come, and replaces the old files only when it is finished.
//!
//! ```
//! use shingle::export::{Frame, Trajectory};
//! use shingle::{Body, Settings, Shape, World};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("fall.pvd");
//! let mut world = World::new(Settings::default().gravity([0.0, -10.0]))?;
//! world.spawn(Body::dynamic(Shape::ball(0.5)))?;
//! let mut trajectory = Trajectory::vtk(path)?;
//! for _ in 0..10 {
//!     world.step(1.0 / 60.0)?;
//!     trajectory.record(&Frame::of(&world))?;
//! }
//! trajectory.finish()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod frame;
mod series;
mod vtu;
mod xyz;

use std::path::{Path, PathBuf};
use std::{fmt, io};

pub use crate::atomic_file::destination;
pub use frame::Frame;
use series::Series;
use xyz::XyzFile;

/// Why a frame could not be made or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// A file or a folder could not be written.
    #[error("cannot write {}: {reason}", path.display())]
    #[non_exhaustive]
    Write {
        /// The trajectory's path.
        path: PathBuf,
        /// What went wrong.
        reason: io::Error,
    },
    /// A VTK series was given a frame that is no later than its last. ParaView would merge or reorder them.
    #[error("cannot add to {}: the frame's time must be after {last}, but is {time}", path.display())]
    #[non_exhaustive]
    OutOfOrder {
        /// The trajectory's path.
        path: PathBuf,
        /// The time of the frame that was refused.
        time: f64,
        /// The time of the frame before it.
        last: f64,
    },
    /// A column's name is taken, or is not one that both formats can hold.
    #[error("a column's name must be new, and of ASCII letters, digits and `_`, but is {0:?}")]
    ColumnName(String),
}

/// Frames that are being written. Dropped before [`finish`](Self::finish), it leaves the old files be.
#[must_use = "nothing is in place until `finish` is called"]
pub struct Trajectory {
    path: PathBuf,
    /// Gone once a write has failed, since that may have left half a frame.
    writer: Option<Writer>,
}

enum Writer {
    Vtk(Series),
    Xyz(XyzFile),
}

impl Trajectory {
    /// Starts a VTK series, for ParaView. `run.pvd` lists the times, and the folder `run.frames` beside
    /// it holds a `.vtu` file for each.
    ///
    /// # Errors
    ///
    /// If the name does not end in `.pvd`, or the file or the folder cannot be written.
    pub fn vtk(path: impl AsRef<Path>) -> Result<Self, ExportError> {
        Self::start(path.as_ref(), |path| Series::create(path).map(Writer::Vtk))
    }

    /// Starts one file of extended XYZ, for OVITO and ASE. It may also be a pipe, and
    /// `/dev/stdout` stands for standard output on every system.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn xyz(path: impl AsRef<Path>) -> Result<Self, ExportError> {
        Self::start(path.as_ref(), |path| XyzFile::create(path).map(Writer::Xyz))
    }

    fn start(path: &Path, create: impl FnOnce(&Path) -> io::Result<Writer>) -> Result<Self, ExportError> {
        Ok(Self { path: path.to_owned(), writer: Some(create(path).map_err(failure(path))?) })
    }

    /// Writes a frame.
    ///
    /// # Errors
    ///
    /// A VTK series refuses a frame that is no later than its last, and can go on. After a failed
    /// write, what was written is dropped, and every further call fails.
    pub fn record(&mut self, frame: &Frame) -> Result<(), ExportError> {
        let written = match &mut self.writer {
            Some(Writer::Vtk(series)) => match series.last_time() {
                Some(last) if frame.time <= last => {
                    return Err(ExportError::OutOfOrder { path: self.path.clone(), time: frame.time, last });
                }
                _ => series.record(frame),
            },
            Some(Writer::Xyz(file)) => file.record(frame),
            None => Err(abandoned()),
        };
        written.inspect_err(|_| self.writer = None).map_err(failure(&self.path))
    }

    /// Puts the files in place of any old ones.
    ///
    /// # Errors
    ///
    /// If that fails, or a write has. The old files are then as they were.
    pub fn finish(self) -> Result<(), ExportError> {
        let finished = match self.writer {
            Some(Writer::Vtk(series)) => series.finish(),
            Some(Writer::Xyz(file)) => file.finish(),
            None => Err(abandoned()),
        };
        finished.map_err(failure(&self.path))
    }
}

impl fmt::Debug for Trajectory {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Trajectory").field("path", &self.path).finish_non_exhaustive()
    }
}

fn failure(path: &Path) -> impl FnOnce(io::Error) -> ExportError {
    |reason| ExportError::Write { path: path.to_owned(), reason }
}

fn abandoned() -> io::Error {
    io::Error::other("an earlier frame could not be written")
}
