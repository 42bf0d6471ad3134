//! Keeping drafts aside as they change, and offering those of earlier runs.
//!
//! A playground can end with no warning, so nothing is left for its last moment. Where the drafts go
//! is up to a [`DraftStore`].

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::drafts::{Draft, DraftId};
use super::{Session, Source};

/// A draft that an earlier run has left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    /// What its store knows it by.
    pub key: usize,
    /// Its [title](Draft::title).
    pub title: String,
    /// Its count of [changes](Draft::changes), or zero if that is not known.
    pub changes: u32,
    /// How long ago it was written.
    pub age: Duration,
}

/// A place for drafts that outlasts the playground. Several playgrounds may share it.
pub trait DraftStore: Debug + Send {
    /// The drafts that no running playground has, newest first. No other is offered them meanwhile.
    fn claim(&mut self) -> Result<Vec<Offer>>;

    /// The [snapshot](Draft::snapshot) of an offer.
    fn read(&mut self, key: usize) -> Result<Vec<u8>>;

    /// Deletes an offer.
    fn remove(&mut self, key: usize) -> Result<()>;

    /// Leaves the remaining offers for a later start.
    fn release(&mut self);

    /// Whether it would take more drafts now. This is how a store sets the pace.
    fn is_ready(&mut self) -> bool;

    /// Starts to store these in place of the last ones, which stay until the new ones are safe.
    fn keep(&mut self, drafts: Vec<Arc<Draft>>);

    /// Waits until that is over.
    fn wait(&mut self);

    /// What went wrong with the last drafts that it is done with.
    fn failure(&self) -> Option<&str>;
}

#[derive(Debug)]
pub(super) struct Recovery {
    store: Box<dyn DraftStore>,
    /// What the store was last given.
    kept: Vec<DraftId>,
    offers: Vec<Offer>,
}

impl Session {
    /// Keeps unsaved work in a store from now on, and [offers](crate::Report::offers) what is in it already.
    pub fn keep_drafts_in(&mut self, mut store: Box<dyn DraftStore>) {
        let mut offers = Vec::new();
        self.note(store.claim().map(|claimed| offers = claimed));
        self.recovery = Some(Recovery { store, kept: Vec::new(), offers });
    }

    /// Ends any stroke, and waits until the store has all unsaved work, and nothing else.
    pub fn flush_drafts(&mut self) -> Result<()> {
        let ended = self.end_stroke(false);
        self.recovery.iter_mut().for_each(|recovery| recovery.store.wait());
        self.send_drafts()?;
        self.recovery.iter_mut().for_each(|recovery| recovery.store.wait());
        self.draft_failure().map_or(ended, |failure| Err(anyhow!(failure)))
    }

    /// Whether there is work in the store for the next start to offer.
    pub fn has_kept_drafts(&self) -> bool {
        self.recovery.as_ref().is_some_and(|recovery| !recovery.kept.is_empty())
    }

    pub(super) fn offers(&self) -> &[Offer] {
        self.recovery.as_ref().map_or(&[], |recovery| &recovery.offers)
    }

    pub(super) fn draft_failure(&self) -> Option<String> {
        Some(format!(
            "Your unsaved work is not being kept safe: {}",
            self.recovery.as_ref()?.store.failure()?
        ))
    }

    /// Passes new work on, if the store is ready. Returns whether a failure has come or gone.
    pub(super) fn keep_drafts(&mut self) -> bool {
        let before = self.draft_failure();
        if self.recovery.as_mut().is_some_and(|recovery| recovery.store.is_ready()) {
            let outcome = self.send_drafts();
            self.note(outcome);
        }
        self.draft_failure() != before
    }

    fn send_drafts(&mut self) -> Result<()> {
        let Some(Recovery { store, kept, .. }) = &self.recovery else { return Ok(()) };
        // A user who has quit has saved the world on the screen, or discarded it.
        let shown = (self.shows_unsaved_work() && !self.has_quit()).then(|| self.setup.lineage.into());
        let ids: Vec<DraftId> = self.setup.shelf.drafts().map(|draft| draft.id()).chain(shown).collect();
        if ids == *kept && store.failure().is_none() {
            return Ok(());
        }
        let shown = shown.map(|_| self.draft()).transpose()?;
        let drafts = self.setup.shelf.drafts().cloned().chain(shown).collect();
        let recovery = self.recovery()?;
        recovery.store.keep(drafts);
        recovery.kept = ids;
        Ok(())
    }

    /// Makes an offer the world on the screen. It is still unsaved work.
    pub(super) fn restore(&mut self, key: usize) -> Result<()> {
        let Some(offer) = self.offers().iter().find(|offer| offer.key == key).cloned() else { return Ok(()) };
        let shelf = self.shelf_after("restore")?;
        let opened = self.recovery()?.store.read(key).and_then(|snapshot| {
            self.open_another(Source::Draft(offer.title.clone(), snapshot.into()), false)
        });
        opened.with_context(|| format!("cannot restore {}", offer.title))?;
        self.revise();
        (self.setup.shelf, self.setup.lineage.changes, self.paused) = (shelf, offer.changes, true);
        // One undo too many would leave it nowhere but in redo.
        self.undo.forget();
        self.say("Restored, and paused. It is not saved yet".into(), false);
        // The old copy goes only once there is a new one.
        let outcome = self.flush_drafts().and_then(|()| self.remove_offer(key));
        self.put_off_offers();
        outcome
    }

    pub(super) fn remove_offer(&mut self, key: usize) -> Result<()> {
        let Recovery { store, offers, .. } = self.recovery()?;
        store.remove(key)?;
        offers.retain(|offer| offer.key != key);
        Ok(())
    }

    pub(super) fn put_off_offers(&mut self) {
        if let Some(Recovery { store, offers, .. }) = &mut self.recovery {
            offers.clear();
            store.release();
        }
    }

    fn recovery(&mut self) -> Result<&mut Recovery> {
        self.recovery.as_mut().context("This playground keeps no drafts")
    }
}
