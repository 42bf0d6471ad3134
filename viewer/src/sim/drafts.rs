//! Work that no file holds.
//!
//! Usually that is the world on the screen. A reset, a clear or a rewind takes it off the screen, and
//! puts it on a shelf. It stays there whatever is built next, and however much undo has to forget.

use std::sync::Arc;

use anyhow::Result;
use shingle::{SceneInfo, World};

use super::Session;
use super::setup::{Lineage, Setup};

/// A shelf holds this many worlds.
const SHELF_ROOM: usize = 5;

/// Tells a draft from the others of its session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DraftId {
    document: usize,
    revision: u64,
}

impl From<Lineage> for DraftId {
    fn from(Lineage { document, revision, .. }: Lineage) -> Self {
        Self { document, revision }
    }
}

/// A copy of a world with unsaved work in it.
#[derive(Debug)]
pub struct Draft {
    title: String,
    pub(super) lineage: Lineage,
    pub(super) world: World,
    pub(super) info: SceneInfo,
}

impl Draft {
    /// Two drafts of the same id hold the same work.
    pub fn id(&self) -> DraftId {
        self.lineage.into()
    }

    /// The name of the scene or the file that it was built in.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// How many unsaved changes it holds.
    pub fn changes(&self) -> u32 {
        self.lineage.changes
    }

    /// What a store keeps of it. This is slow for a large world, and any thread can call it.
    pub fn snapshot(&self) -> Vec<u8> {
        self.world.snapshot_with(&self.info)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Shelved {
    pub draft: Arc<Draft>,
    /// What took it off the screen, as a noun.
    pub cause: &'static str,
}

/// The work that was taken off the screen, oldest first. Each world has its own, so it follows undo.
#[derive(Clone, Debug, Default)]
pub(super) struct Shelf(Vec<Shelved>);

impl Shelf {
    pub fn drafts(&self) -> impl Iterator<Item = &Arc<Draft>> {
        self.0.iter().map(|shelved| &shelved.draft)
    }

    pub fn remove(&mut self, id: DraftId) {
        self.0.retain(|shelved| shelved.draft.id() != id);
    }

    /// A full shelf drops the least work, so that no number of small tries pushes a machine out.
    fn push(&mut self, shelved: Shelved) {
        let least = (0..self.0.len()).min_by_key(|&place| self.0[place].draft.changes());
        if let Some(least) = least.filter(|_| self.0.len() == SHELF_ROOM) {
            self.0.remove(least);
        }
        self.0.push(shelved);
    }
}

impl Session {
    /// Whether the user's latest work is in no file. Play, such as a throw, is not work.
    pub fn has_unsaved_work(&self) -> bool {
        self.shows_unsaved_work() || self.hidden_work().is_some()
    }

    /// Whether that work is on the screen.
    pub(super) fn shows_unsaved_work(&self) -> bool {
        let Lineage { revision, work, .. } = self.setup.lineage;
        work == revision && work != self.document().saved
    }

    /// That work, if it is on the shelf.
    pub(super) fn hidden_work(&self) -> Option<&Shelved> {
        let Lineage { document, work, .. } = self.setup.lineage;
        let latest = DraftId { document, revision: work };
        self.setup.shelf.0.iter().find(|it| it.draft.id() == latest && work != self.document().saved)
    }

    /// A copy of the world on the screen, as it would be if the user let go.
    pub(super) fn draft(&self) -> Result<Arc<Draft>> {
        let mut setup = self.setup.clone();
        self.hand.as_ref().map_or(Ok(()), |(hand, _)| hand.let_go(&mut setup))?;
        setup.obey_knobs()?;
        setup.info.opening = self.opening();
        let Setup { lineage, world, info, .. } = setup;
        Ok(Arc::new(Draft { title: self.title(), lineage, world, info }))
    }

    /// The shelf for the world that `cause` is about to put in place of this one.
    pub(super) fn shelf_after(&self, cause: &'static str) -> Result<Shelf> {
        let mut shelf = self.setup.shelf.clone();
        if self.shows_unsaved_work() {
            shelf.push(Shelved { draft: self.draft()?, cause });
        }
        Ok(shelf)
    }
}
