//! The desktop's store of drafts: a folder of snapshots, written on a thread of their own.
//!
//! A file is written once, under a new name, and is locked for as long as its playground wants it. The
//! system lifts the locks of a program that ends in any way, so a file with no lock has been left behind.

use std::collections::HashMap;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::export::ending;
use crate::{Draft, DraftId, DraftStore, Offer};

/// A file is named `unsaved-CHANGES-RANDOM-TITLE`, so that it can be offered without being read.
const PREFIX: &str = "unsaved-";
const FINISHED: &str = "snapshot";
const UNFINISHED: &str = "part";
/// So many letters of any script fit in a file's name.
const TITLE_LETTERS: usize = 40;
/// The rest after a write is as long as the write, and at least this, so that a drag cannot keep a disk busy.
const LEAST_REST: Duration = Duration::from_millis(100);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(3);

/// Keeps drafts in a folder, as files that only their owner can read.
#[derive(Debug)]
pub struct DraftFolder {
    path: PathBuf,
    /// By the keys of their offers.
    claimed: HashMap<usize, Locked>,
    written: Arc<Mutex<HashMap<DraftId, Locked>>>,
    /// The thread that is writing, and since when.
    writer: Option<(JoinHandle<io::Result<()>>, Instant)>,
    rests_until: Instant,
    failure: Option<String>,
}

impl DraftFolder {
    /// The folder is made when there is first something to keep.
    pub fn new(path: PathBuf) -> Self {
        let (claimed, written) = Default::default();
        Self { path, claimed, written, writer: None, rests_until: Instant::now(), failure: None }
    }

    fn conclude(&mut self, outcome: io::Result<()>, took: Duration) {
        let rest = if outcome.is_ok() { took.max(LEAST_REST) } else { REST_AFTER_FAILURE };
        self.rests_until = Instant::now() + rest;
        self.failure = outcome.err().map(|error| format!("cannot write in {}: {error}", self.path.display()));
    }
}

impl DraftStore for DraftFolder {
    fn claim(&mut self) -> Result<Vec<Offer>> {
        let entries = match fs::read_dir(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => {
                entries.with_context(|| format!("cannot look for unsaved work in {}", self.path.display()))?
            }
        };
        let mut offers = Vec::new();
        for (key, entry) in entries.flatten().enumerate() {
            let path = entry.path();
            let Some(offer) = offer_of(&path, key) else { continue };
            let Some(file) = Locked::try_to_take(path) else { continue };
            if ending(&file.path) == UNFINISHED {
                file.remove().ok();
            } else {
                self.claimed.insert(key, file);
                offers.push(offer);
            }
        }
        offers.sort_by_key(|offer| offer.age);
        Ok(offers)
    }

    fn read(&mut self, key: usize) -> Result<Vec<u8>> {
        // On Windows, only the handle that holds the lock can read.
        let Locked { file, path } = self.claimed.get_mut(&key).context("it is no longer on offer")?;
        let mut bytes = Vec::new();
        let read = file.rewind().and_then(|()| file.read_to_end(&mut bytes));
        read.with_context(|| format!("cannot read {}", path.display()))?;
        Ok(bytes)
    }

    fn remove(&mut self, key: usize) -> Result<()> {
        let Some(file) = self.claimed.get(&key) else { return Ok(()) };
        file.remove().with_context(|| format!("cannot remove {}", file.path.display()))?;
        self.claimed.remove(&key);
        Ok(())
    }

    fn release(&mut self) {
        self.claimed.clear();
    }

    fn is_ready(&mut self) -> bool {
        if self.writer.as_ref().is_some_and(|(writer, _)| writer.is_finished()) {
            self.wait();
        }
        self.writer.is_none() && Instant::now() >= self.rests_until
    }

    fn keep(&mut self, drafts: Vec<Arc<Draft>>) {
        self.wait();
        let (folder, written) = (self.path.clone(), self.written.clone());
        let job =
            move || mirror(&drafts, &folder, &mut written.lock().unwrap_or_else(PoisonError::into_inner));
        match thread::Builder::new().name("drafts".into()).spawn(job) {
            Ok(writer) => self.writer = Some((writer, Instant::now())),
            Err(error) => self.conclude(Err(error), Duration::ZERO),
        }
    }

    fn wait(&mut self) {
        if let Some((writer, started)) = self.writer.take() {
            let outcome = writer.join().unwrap_or_else(|_| Err(io::Error::other("the writer crashed")));
            self.conclude(outcome, started.elapsed());
        }
    }

    fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }
}

impl Drop for DraftFolder {
    /// After a crash, the write that is under way still has the newest work.
    fn drop(&mut self) {
        self.wait();
    }
}

/// Writes the drafts that have no file yet, and then removes the files that have no draft.
fn mirror(drafts: &[Arc<Draft>], folder: &Path, written: &mut HashMap<DraftId, Locked>) -> io::Result<()> {
    for draft in drafts {
        if written.get(&draft.id()).is_none_or(|file| !file.path.exists()) {
            written.insert(draft.id(), Locked::write(draft, folder)?);
        }
    }
    // A file that cannot be removed costs no work, and is tried again with the next drafts.
    written.retain(|&id, file| drafts.iter().any(|draft| draft.id() == id) || file.remove().is_err());
    Ok(())
}

/// What a file would be offered as, if it is one of ours. An empty one may be just about to get its lock.
fn offer_of(path: &Path, key: usize) -> Option<Offer> {
    let stem = path.file_stem()?.to_str()?.strip_prefix(PREFIX)?;
    let found = path.metadata().ok().filter(|found| found.is_file() && found.len() > 0)?;
    let (changes, title) = match stem.splitn(3, '-').collect::<Vec<_>>()[..] {
        [changes, _, title] => (changes.parse().unwrap_or(0), title),
        // Earlier versions gave it only a time.
        _ => (0, "untitled"),
    };
    let age = found.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
    let is_ours = [FINISHED, UNFINISHED].contains(&ending(path).as_str());
    is_ours.then(|| Offer { key, title: title.to_owned(), changes, age })
}

/// Makes a folder and its parents, for their owner alone. One that exists keeps its mode.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// A file that no other playground will touch.
///
/// Where the file system has no locks it goes without: to be offered twice is better than not to be kept.
#[derive(Debug)]
struct Locked {
    file: File,
    path: PathBuf,
}

impl Locked {
    fn write(draft: &Draft, folder: &Path) -> io::Result<Self> {
        create_private_folder(folder)?;
        let plain =
            |letter: char| if letter.is_alphanumeric() || " .-".contains(letter) { letter } else { '_' };
        let title: String = draft.title().chars().take(TITLE_LETTERS).map(plain).collect();
        // A temporary file is its owner's alone from the start.
        let mut part = tempfile::Builder::new()
            .prefix(&format!("{PREFIX}{}-", draft.changes()))
            .suffix(&format!("-{title}.{UNFINISHED}"))
            .tempfile_in(folder)?;
        part.as_file().lock().ok();
        part.write_all(&draft.snapshot())?;
        part.as_file().sync_all()?;
        let path = part.path().with_extension(FINISHED);
        let file = part.persist(&path)?;
        // The new name must reach the disk before the old file leaves it. Windows cannot open a folder.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
        Ok(Self { file, path })
    }

    fn try_to_take(path: PathBuf) -> Option<Self> {
        // NFS locks only what is open for writing.
        let file = File::options().read(true).write(true).open(&path).ok()?;
        let is_free = !matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        // Its playground may have removed it, and only then let go.
        (is_free && path.exists()).then_some(Self { file, path })
    }

    fn remove(&self) -> io::Result<()> {
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            outcome => outcome,
        }
    }
}

impl Drop for Locked {
    /// Closing is not enough while a child process that is being started shares the file.
    fn drop(&mut self) {
        self.file.unlock().ok();
    }
}
