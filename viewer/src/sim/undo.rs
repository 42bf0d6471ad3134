//! Undo and redo, which keep whole worlds.

use std::collections::VecDeque;

use anyhow::Result;

use super::Session;
use super::selection::Thing;
use super::setup::{Lineage, Setup};

/// Undo keeps at most this many worlds, with at most this many bodies in all. It always keeps one.
const DEPTH: usize = 200;
const BODIES: usize = 1_500_000;

#[derive(Debug)]
pub(super) struct Checkpoint {
    setup: Setup,
    selected: Vec<Thing>,
    /// The timeline's moments from this one on are not of its past.
    mark: u64,
}

/// Changes that are undone together when they come in a row, so that they push no others out.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Streak {
    Reset,
    Clear,
    Scrub,
    /// Of one drag in the inspector.
    Edit(u64),
}

#[derive(Debug, Default)]
pub(super) struct Undo {
    done: VecDeque<Checkpoint>,
    undone: Vec<Checkpoint>,
    streak: Option<Streak>,
    /// The last number that a run or a revision was given.
    count: u64,
}

impl Undo {
    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn continues(&self, streak: &Option<Streak>) -> bool {
        streak.is_some() && *streak == self.streak
    }

    /// The revision that one undo leads to.
    pub fn last_revision(&self) -> Option<u64> {
        self.done.back().map(|checkpoint| checkpoint.setup.lineage.revision)
    }

    pub fn forget(&mut self) {
        *self = Self { count: self.count, ..Self::default() };
    }

    pub fn end_scrubbing(&mut self) {
        self.streak.take_if(|streak| *streak == Streak::Scrub);
    }

    pub fn push(&mut self, checkpoint: Checkpoint, streak: Option<Streak>) {
        // A look at the past is no reason to lose what could be redone.
        if streak != Some(Streak::Scrub) {
            self.undone.clear();
        }
        self.streak = streak;
        self.done.push_back(checkpoint);
        let bodies = |kept: &VecDeque<Checkpoint>| kept.iter().map(|it| it.setup.world.len()).sum::<usize>();
        while self.done.len() > DEPTH || self.done.len() > 1 && bodies(&self.done) > BODIES {
            self.done.pop_front();
        }
    }

    pub fn next_number(&mut self) -> u64 {
        self.count += 1;
        self.count
    }
}

impl Session {
    pub(super) fn checkpoint(&self) -> Checkpoint {
        self.checkpoint_of(self.setup.clone())
    }

    fn checkpoint_of(&self, setup: Setup) -> Checkpoint {
        Checkpoint { setup, selected: self.selection.things().to_vec(), mark: self.timeline.mark() }
    }

    /// Makes a change undoable. The run goes on from it, so any future that the timeline holds is dropped.
    pub(super) fn keep(&mut self, before: Checkpoint, streak: Option<Streak>) {
        self.undo.push(before, streak);
        self.setup.surfaces.is_outdated = true;
        self.setup.lineage.changes = self.setup.lineage.changes.saturating_add(1);
        self.timeline.branch(self.setup.world.time());
    }

    /// Notes that the world holds work that no file does.
    pub(super) fn revise(&mut self) {
        let (revision, saved) = (self.undo.next_number(), self.document().saved);
        self.tracker.is_edited = true;
        let lineage = &mut self.setup.lineage;
        if lineage.revision == saved {
            lineage.base = saved;
        }
        (lineage.revision, lineage.work) = (revision, revision);
    }

    /// Does a piece of work, undoably. If it fails, the world is as it was.
    pub(super) fn edit(
        &mut self,
        streak: Option<Streak>,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let before = (!self.undo.continues(&streak)).then(|| self.checkpoint());
        let outcome = work(self);
        match (before, &outcome) {
            (Some(before), Err(_)) => self.setup = before.setup,
            (Some(before), Ok(())) => self.keep(before, streak),
            (None, _) => self.timeline.branch(self.setup.world.time()),
        }
        self.selection.refresh(&self.setup.world);
        outcome.map(|()| self.revise())
    }

    /// Starts a new run of the same document, undoably.
    pub(super) fn replace(&mut self, mut setup: Setup, streak: Option<Streak>) {
        setup.lineage = Lineage { run: self.undo.next_number(), changes: 0, ..self.setup.lineage };
        setup.shelf = self.setup.shelf.clone();
        let old = std::mem::replace(&mut self.setup, setup);
        if !self.undo.continues(&streak) {
            self.undo.push(self.checkpoint_of(old), streak);
        }
        self.timeline.forget_from(0);
        self.selection.select([], &self.setup.world);
        self.forget_measures();
    }

    pub(super) fn undo(&mut self) {
        match self.undo.done.pop_back().map(|checkpoint| self.exchange(checkpoint)) {
            Some(present) => self.undo.undone.push(present),
            None => self.say("Nothing to undo".into(), false),
        }
    }

    pub(super) fn redo(&mut self) {
        match self.undo.undone.pop().map(|checkpoint| self.exchange(checkpoint)) {
            Some(present) => self.undo.done.push_back(present),
            None => self.say("Nothing to redo".into(), false),
        }
    }

    /// Goes to a checkpoint, and returns one of where it was.
    fn exchange(&mut self, Checkpoint { setup, selected, mark }: Checkpoint) -> Checkpoint {
        let old = std::mem::replace(&mut self.setup, setup);
        let present = self.checkpoint_of(old);
        self.opened += usize::from(present.setup.view != self.setup.view);
        (self.undo.streak, self.tracker.is_edited) = (None, true);
        self.timeline.forget_from(mark);
        self.selection.select(selected, &self.setup.world);
        self.setup.game.iter_mut().for_each(|game| game.let_go());
        if present.setup.lineage.run != self.setup.lineage.run {
            self.forget_measures();
        }
        if present.setup.lineage.document != self.setup.lineage.document {
            self.plot_opening();
            self.return_to_document();
        }
        present
    }

    fn forget_measures(&mut self) {
        self.tracker = Default::default();
        self.log.restart(&self.setup.world);
        // A file may give the same handles to other bodies than before.
        if self.document().path().is_some() || self.log.bodies().next().is_none() {
            self.plot_opening();
        }
    }

    /// Follows the bodies that the scene names for its plot, and nothing else.
    pub(super) fn plot_opening(&mut self) {
        let named = Vec::from_iter(self.setup.info.opening.bodies.iter().copied().map(Thing::Body));
        self.log.clear();
        self.log.watch(&named, &self.setup.world);
    }
}
