//! Opening, saving and reloading, so that no work is lost unasked.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use super::capture::Exposure;
use super::setup::{Lineage, Setup};
use super::undo::Streak;
use super::{Session, Source};
use crate::export;

/// The ticks between two looks at the open file.
const WATCH_TICKS: u32 = 10;

/// When a file was changed, and its length.
type Stamp = (SystemTime, u64);

/// Something that was opened. Every world that came of it shares it, so a save holds across undo.
#[derive(Debug)]
pub(super) struct Document {
    pub source: Source,
    /// The revision that its file holds.
    saved: u64,
    /// Of the file as it was last read or written.
    stamp: Option<Stamp>,
    was_written: bool,
}

impl Document {
    fn new(source: Source) -> Self {
        let mut document = Self { source, saved: 0, stamp: None, was_written: false };
        document.stamp = document.present_stamp();
        document
    }

    pub fn path(&self) -> Option<&Path> {
        if let Source::File(path) = &self.source { Some(path) } else { None }
    }

    fn present_stamp(&self) -> Option<Stamp> {
        let file = fs::metadata(self.path()?).ok().filter(|found| found.is_file())?;
        Some((file.modified().ok()?, file.len()))
    }
}

/// What waits for an answer. A world is loaded first, so that nobody is asked on behalf of a bad file.
#[derive(Debug)]
enum Intent {
    Quit,
    Open(Box<Setup>, Document),
    Reload(Box<Setup>),
}

#[derive(Debug)]
pub(super) struct Files {
    documents: Vec<Document>,
    waiting: Option<Intent>,
    has_quit: bool,
    ticks: u32,
    /// The open file at the last look.
    seen: Option<Stamp>,
}

impl Files {
    pub fn open(source: Source) -> Result<(Self, Setup)> {
        let document = Document::new(source);
        let setup = Setup::load(&document.source)?;
        Ok((Self { documents: vec![document], waiting: None, has_quit: false, ticks: 0, seen: None }, setup))
    }

    pub fn drop_question(&mut self) {
        self.waiting = None;
    }
}

impl Session {
    /// Whether there is work that no file holds. Play, such as a throw, is not work.
    pub fn has_unsaved_work(&self) -> bool {
        self.setup.lineage.work != self.document().saved
    }

    /// Whether that work is in the world, and not just where undo would bring it back from.
    pub fn shows_unsaved_work(&self) -> bool {
        self.has_unsaved_work() && self.setup.lineage.work == self.setup.lineage.revision
    }

    /// Whether a save can replace the open file and lose nothing that is in it.
    pub(super) fn owns_file(&self) -> bool {
        let (document, lineage) = (self.document(), self.setup.lineage);
        let is_later = [lineage.work, document.saved].contains(&lineage.revision);
        is_later && document.was_written && document.stamp == document.present_stamp()
    }

    pub(super) fn question(&self) -> Option<String> {
        let deed = match self.files.waiting.as_ref()? {
            Intent::Quit => "you quit".into(),
            Intent::Open(_, document) => format!("{} opens", document.source.title()),
            Intent::Reload(_) => "the changed file is loaded".into(),
        };
        Some(match self.shows_unsaved_work() {
            true => format!("Save your work before {deed}?"),
            false => format!("Undo still holds work that is not saved. Cancel to get it back before {deed}."),
        })
    }

    /// Whether a [question](crate::Report::question) waits. Time stands still meanwhile.
    pub fn is_asking(&self) -> bool {
        self.files.waiting.is_some()
    }

    /// Whether the user has quit, and answered for any unsaved work.
    pub fn has_quit(&self) -> bool {
        self.files.has_quit
    }

    pub(super) fn document(&self) -> &Document {
        &self.files.documents[self.setup.lineage.document]
    }

    fn document_mut(&mut self) -> &mut Document {
        &mut self.files.documents[self.setup.lineage.document]
    }

    pub(super) fn open_another(&mut self, source: Source, asks: bool) -> Result<()> {
        let document = Document::new(source);
        self.intend(Intent::Open(Box::new(Setup::load(&document.source)?), document), asks);
        Ok(())
    }

    pub(super) fn ask_to_quit(&mut self) {
        self.intend(Intent::Quit, true);
    }

    fn intend(&mut self, intent: Intent, asks: bool) {
        self.files.waiting = Some(intent);
        if !(asks && self.has_unsaved_work()) {
            self.go_on();
        }
    }

    /// Does what waits for an answer.
    pub(super) fn go_on(&mut self) {
        match self.files.waiting.take() {
            Some(Intent::Quit) => self.files.has_quit = true,
            Some(Intent::Open(setup, document)) => {
                self.replace(*setup, None);
                self.setup.lineage = Lineage {
                    document: self.files.documents.len(),
                    revision: 0,
                    work: 0,
                    ..self.setup.lineage
                };
                self.files.documents.push(document);
                self.greet();
            }
            Some(Intent::Reload(setup)) => {
                self.opened += usize::from(setup.info.view != self.setup.info.view);
                self.replace(*setup, None);
                self.revise();
                self.document_mut().saved = self.setup.lineage.revision;
                self.announce(format!("Reloaded {}", self.document().source.title()));
            }
            None => {}
        }
    }

    pub(super) fn greet(&mut self) {
        self.opened += 1;
        self.history.clear();
        self.exposure = Exposure::default();
        self.announce(match (&self.setup.info.about, self.document().path()) {
            (Some(about), _) => about.clone(),
            (None, Some(path)) => format!("Opened {}", path.display()),
            (None, None) => self.document().source.about().to_owned(),
        });
    }

    fn announce(&mut self, news: String) {
        let warnings = &self.setup.info.warnings;
        let text = warnings.iter().fold(news, |text, warning| format!("{text}\nWarning: {warning}"));
        self.say(text, !warnings.is_empty());
    }

    pub(super) fn reset(&mut self) -> Result<()> {
        self.replace(Setup::load(&self.document().source)?, Some(Streak::Reset));
        self.setup.lineage.revision = self.document().saved;
        if self.has_unsaved_work() {
            self.say("Reset. Undo (U) brings your work back, and the timeline rewinds it".into(), false);
        }
        Ok(())
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        self.replace(self.setup.cleared()?, Some(Streak::Clear));
        self.setup.lineage.revision = self.undo.next_number();
        self.say("Cleared. Undo (U) brings everything back".into(), false);
        Ok(())
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        self.setup.obey_knobs()?;
        export::save(&self.setup.world, &self.setup.info, path)?;
        self.say(format!("Saved {}", path.display()), false);
        // A table does not open again.
        if export::ending(path) != "csv" {
            let (saved, source) = (self.setup.lineage.revision, Source::File(path.to_owned()));
            self.setup.lineage.work = saved;
            *self.document_mut() = Document { saved, was_written: true, ..Document::new(source) };
            // What was saved is now the open file, whatever an editor had made of another.
            self.files.waiting.take_if(|intent| matches!(intent, Intent::Reload(_)));
            self.go_on();
        }
        Ok(())
    }

    /// After an undo across scenes, takes the file as it is now for granted, as a reload would undo the undo.
    pub(super) fn return_to_document(&mut self) {
        let document = self.document_mut();
        if document.stamp != document.present_stamp() {
            *document = Document::new(document.source.clone());
        }
    }

    /// Reloads a scene file that another program has saved. Returns whether it has.
    pub(super) fn watch_file(&mut self) -> bool {
        self.files.ticks = (self.files.ticks + 1) % WATCH_TICKS;
        let is_busy = self.hand.is_some() || self.selection.is_carrying() || self.is_asking();
        let is_scene_file = self.document().path().is_some_and(|path| export::ending(path) != "snapshot");
        if self.files.ticks != 0 || is_busy || !is_scene_file {
            return false;
        }
        let stamp = self.document().present_stamp();
        // An editor may be half way through its save, so the file must hold still between two looks.
        let is_still = std::mem::replace(&mut self.files.seen, stamp) == stamp;
        if !is_still || stamp.is_none() || stamp == self.document().stamp {
            return false;
        }
        let document = self.document_mut();
        (document.stamp, document.was_written) = (stamp, false);
        let outcome =
            Setup::load(&document.source).map(|setup| self.intend(Intent::Reload(Box::new(setup)), true));
        self.note(outcome);
        true
    }
}
