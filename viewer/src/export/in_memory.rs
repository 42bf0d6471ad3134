//! Files in a web page, which has no disk. The shell puts in those that the user opens, and downloads what is written.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};

thread_local! {
    /// They are kept, so that Reset can read them again.
    static FILES: RefCell<HashMap<PathBuf, Rc<[u8]>>> = RefCell::default();
    static WRITTEN: RefCell<Vec<(PathBuf, Rc<[u8]>)>> = RefCell::default();
}

/// Makes a file, to be [loaded](super::load), and returns its name. That gets a number if another file has it, as
/// the open one must outlast a pick that turns out to be damaged.
pub fn add_file(name: &Path, bytes: Rc<[u8]>) -> PathBuf {
    let stem = name.file_stem().unwrap_or_default().display();
    let numbered = (2..).map(|number| PathBuf::from(format!("{stem} ({number}).{}", super::ending(name))));
    let mut names = [name.to_owned()].into_iter().chain(numbered);
    let path = names.find(|path| file(path).is_none_or(|other| other == bytes)).unwrap_or_default();
    put_file(&path, bytes);
    path
}

fn put_file(path: &Path, bytes: Rc<[u8]>) {
    FILES.with_borrow_mut(|files| files.insert(path.to_owned(), bytes));
}

pub(super) fn file(path: &Path) -> Option<Rc<[u8]>> {
    FILES.with_borrow(|files| files.get(path).cloned())
}

/// The files that have been finished since the last call.
pub fn take_written() -> Vec<(PathBuf, Rc<[u8]>)> {
    WRITTEN.take()
}

/// A file that is being written. Dropped before [`finish`](Self::finish), it leaves nothing.
pub struct Output {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Output {
    /// Starts a file.
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), bytes: Vec::new() })
    }

    /// Writes the rest of the file, and hands it over.
    pub fn finish(mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        write(&mut self.bytes).with_context(|| super::failure(&self.path))?;
        let bytes = Rc::<[u8]>::from(self.bytes);
        if ["toml", "snapshot"].contains(&&*super::ending(&self.path)) {
            put_file(&self.path, bytes.clone());
        }
        WRITTEN.with_borrow_mut(|written| written.push((self.path, bytes)));
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
