//! A file that is being written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use shingle::export::destination;

use super::failure;

/// A file that is being written. Dropped before [`finish`](Self::finish), it leaves the old one be.
pub struct Output {
    path: PathBuf,
    writer: BufWriter<Target>,
}

enum Target {
    Replacement(AtomicWriteFile),
    /// A pipe or a device, which must not be replaced.
    Stream(File),
    Standard(Stdout),
}

impl Output {
    /// Whether a path stands for standard output.
    pub fn is_standard(path: &Path) -> bool {
        ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| path == Path::new(name))
    }

    /// Starts a file. This is where a path that cannot be written is refused.
    pub fn create(path: &Path) -> Result<Self> {
        let target = match fs::metadata(path) {
            _ if Self::is_standard(path) => Ok(Target::Standard(io::stdout())),
            Ok(found) if !found.is_file() => File::options().write(true).open(path).map(Target::Stream),
            // A rename would get past the permission, which the engine's own saves respect.
            Ok(found) if found.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
            // Through a link, it is the linked file that is replaced.
            _ => destination(path).and_then(AtomicWriteFile::open).map(Target::Replacement),
        };
        let writer = BufWriter::new(target.with_context(|| failure(path))?);
        Ok(Self { path: path.to_owned(), writer })
    }

    /// Writes the rest of the file, and puts it in place.
    pub fn finish(self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let Self { path, mut writer } = self;
        let written =
            write(&mut writer).and_then(|()| match writer.into_inner().map_err(|it| it.into_error())? {
                Target::Replacement(file) => Ok(file.commit()?),
                mut stream => Ok(stream.flush()?),
            });
        written.with_context(|| failure(&path))
    }

    fn blame(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", failure(&self.path)))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.blame(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.blame(error))
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Replacement(file) => file.write(bytes),
            Self::Stream(file) => file.write(bytes),
            Self::Standard(output) => output.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Standard(output) => output.flush(),
            _ => Ok(()),
        }
    }
}
