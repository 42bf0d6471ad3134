//! Opening, saving and reloading, so that no work is lost unasked.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};
use shingle::{Opening, SceneInfo, World};

use super::drafts::{Shelf, Shelved};
use super::setup::{Lineage, Setup};
use super::undo::Streak;
use super::{Session, Source};
use crate::capture::Exposure;
use crate::{IN_BROWSER, Link, Subject, export, opening};

/// The ticks between two looks at the open file.
const WATCH_TICKS: u32 = 10;

/// When a file was changed, and its length.
type Stamp = (SystemTime, u64);

/// Something that was opened. Every world that came of it shares it, so a save holds across undo.
#[derive(Debug)]
pub(super) struct Document {
    pub source: Source,
    /// The revision that its file holds.
    pub saved: u64,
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
    /// The name of the scene or the file.
    pub(super) fn title(&self) -> String {
        self.setup.info.title.clone().unwrap_or_else(|| self.document().source.title())
    }

    /// What a save would write. A question is about the user's work, and not about what has taken its place.
    fn to_be_saved(&self) -> (&World, &SceneInfo, Lineage) {
        match self.hidden_work().filter(|_| self.is_asking()) {
            Some(Shelved { draft, .. }) => (&draft.world, &draft.info, draft.lineage),
            None => (&self.setup.world, &self.setup.info, self.setup.lineage),
        }
    }

    /// Whether a save can replace the open file and lose nothing that is in it.
    pub(super) fn owns_file(&self) -> bool {
        let (document, (.., lineage)) = (self.document(), self.to_be_saved());
        let is_later = [lineage.revision, lineage.base].contains(&document.saved);
        is_later && document.was_written && document.stamp == document.present_stamp()
    }

    pub(super) fn question(&self) -> Option<String> {
        let deed = match self.files.waiting.as_ref()? {
            Intent::Quit => "you quit".into(),
            Intent::Open(_, document) => format!("{} opens", document.source.title()),
            Intent::Reload(_) => "the changed file is loaded".into(),
        };
        let (mut question, hidden) = (format!("Save your work before {deed}?"), self.hidden_work());
        if let Some(Shelved { cause, .. }) = hidden {
            question += &format!("\nSave writes it as it was before the {cause}, not as you see it.");
        }
        if self.setup.shelf.drafts().count() > usize::from(hidden.is_some()) {
            question += "\nEarlier work that was reset, cleared or rewound is kept for the next start, \
                unless you discard.";
        }
        Some(question)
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

    /// Does what waits for an answer, and drops all unsaved work.
    pub(super) fn discard(&mut self) {
        if self.is_asking() {
            self.go_on();
            self.setup.shelf = Shelf::default();
        }
    }

    /// Does what waits for an answer.
    fn go_on(&mut self) {
        match self.files.waiting.take() {
            Some(Intent::Quit) => self.files.has_quit = true,
            Some(Intent::Open(setup, document)) => {
                self.replace(*setup, None);
                let run = self.setup.lineage.run;
                self.setup.lineage =
                    Lineage { document: self.files.documents.len(), run, ..Lineage::default() };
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
        self.showing = (self.opened, self.setup.showing.clone());
        self.plot_opening();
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
        let (setup, shelf) = (Setup::load(&self.document().source)?, self.shelf_after("reset")?);
        self.replace(setup, Some(Streak::Reset));
        (self.setup.shelf, self.setup.lineage.revision) = (shelf, self.document().saved);
        if self.has_unsaved_work() && self.undo.last_revision() == Some(self.setup.lineage.work) {
            self.say("Reset. Undo (U) brings your work back".into(), false);
        }
        Ok(())
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        let (setup, shelf) = (self.setup.cleared()?, self.shelf_after("clear")?);
        self.replace(setup, Some(Streak::Clear));
        let revision = self.undo.next_number();
        self.setup.shelf = shelf;
        self.setup.lineage = Lineage { revision, base: revision, ..self.setup.lineage };
        self.say("Cleared. Undo (U) brings everything back".into(), false);
        Ok(())
    }

    /// What follows the `#` of a [`Link`] to the world: the name of a built-in scene that has not been changed, or
    /// else the world as it is now.
    pub fn link(&mut self) -> Result<String> {
        let is_untouched = self.setup.lineage.revision == 0 && self.setup.lineage.changes == 0;
        if let Some(name) = Link::naming(&self.document().source).filter(|_| is_untouched) {
            return Ok(name);
        }
        self.setup.obey_knobs()?;
        self.setup.info.opening = self.opening();
        Link::holding(&self.setup.world.to_scene_toml(&self.setup.info)?)
    }

    /// Opens what a [`Link`] names, after a question if there is unsaved work. A fault becomes a message.
    pub fn follow_link(&mut self, fragment: &str) {
        let outcome = self.end_stroke(false).and_then(|()| Link::read(fragment)).and_then(|link| {
            let opens = link.source.is_some();
            link.source.map_or(Ok(()), |source| self.open_another(source, true))?;
            // Work that a question is about must not start to run.
            self.paused = link.is_paused || self.paused && (!opens || self.is_asking());
            Ok(())
        });
        self.note(outcome.context("This link cannot be opened"));
    }

    /// What is open now, so that a lesson opens again with its plot and its arrows.
    pub(super) fn opening(&self) -> Opening {
        let (mut opening, log) = (self.setup.info.opening.clone(), &self.log);
        opening::describe(&self.lens, log.chart, &mut opening);
        opening.bodies = match log.chart.map(|it| it.subject) {
            Some(Subject::Bodies) => log.bodies().collect(),
            Some(Subject::Joints) => log.bodies_of_joints(&self.setup.world).collect(),
            _ => Vec::new(),
        };
        opening
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        self.setup.obey_knobs()?;
        self.setup.info.opening = self.opening();
        let (world, info, lineage) = self.to_be_saved();
        export::save(world, info, path)?;
        let deed = if IN_BROWSER { "Sent to your downloads:" } else { "Saved" };
        self.say(format!("{deed} {}", path.display()), false);
        // A table does not open again.
        if export::ending(path) != "csv" {
            let (saved, source) = (lineage.revision, Source::File(path.to_owned()));
            self.setup.lineage = Lineage { work: saved, changes: 0, ..self.setup.lineage };
            self.setup.shelf.remove(lineage.into());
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
