//! The past of a run, to scrub through.
//!
//! It keeps a snapshot now and then. The engine is deterministic, so the steps between two are
//! taken again when they are wanted, as far as the user left them alone.

use std::collections::BTreeSet;
use std::mem::{replace, take};

use anyhow::Result;
use shingle::{Settings, World};

use super::Session;
use super::hand::Hand;
use super::setup::Setup;
use super::undo::Streak;
use crate::{Knob, Past};

/// A snapshot is taken after a step for each so many of its bytes, within these counts of steps.
const BYTES_PER_STEP: usize = 100_000;
const INTERVALS: [usize; 2] = [6, 120];
/// While the user interferes, no step can be taken again, so snapshots come this much more often.
const HURRY: usize = 6;
const MOST_MOMENTS: usize = 4_000;
/// The most steps that one scrub takes again, and the most steps times bodies.
const REPLAY_STEPS: usize = 600;
const REPLAY_WORK: usize = 1_500_000;

#[derive(Debug)]
struct Moment {
    number: u64,
    time: f64,
    /// Steps from here repeat the run up to this time.
    reach: f64,
    /// Whether steps from the moment before lead here.
    follows: bool,
    snapshot: Box<[u8]>,
    /// All but the world, its info and the shelf.
    rest: Setup,
    hand: Option<Hand>,
    held: BTreeSet<String>,
}

impl Moment {
    fn bytes(&self) -> usize {
        self.snapshot.len() + size_of::<Self>()
    }
}

#[derive(Debug)]
pub(super) struct Timeline {
    moments: Vec<Moment>,
    budget: usize,
    bytes: usize,
    next_number: u64,
    /// Since the last moment.
    steps: usize,
    is_disturbed: bool,
    /// A count of bodies whose snapshot has proved too large.
    too_many: usize,
}

impl Timeline {
    pub fn new(budget: usize) -> Self {
        let too_many = if budget == 0 { 0 } else { usize::MAX };
        Self {
            moments: Vec::new(),
            budget,
            bytes: 0,
            next_number: 0,
            steps: 0,
            is_disturbed: false,
            too_many,
        }
    }

    pub fn past(&self, now: f64) -> Past {
        let (first, last) = (self.moments.first(), self.moments.last());
        let span = [first.map_or(now, |it| it.time.min(now)), last.map_or(now, |it| it.reach.max(now))];
        let is_kept = first.is_some() || self.too_many == usize::MAX;
        Past { span: is_kept.then_some(span), bytes: self.bytes, budget: self.budget }
    }

    /// The number of the next moment.
    pub fn mark(&self) -> u64 {
        self.next_number
    }

    /// Notes that the user has had a hand in the run, so that steps alone cannot repeat it.
    pub fn disturb(&mut self) {
        self.is_disturbed = true;
    }

    /// Notes an edit: drops all that lies ahead, and keeps the result before the next step.
    pub fn branch(&mut self, now: f64) {
        self.cut(now);
        self.jump();
    }

    /// Drops the moments from a [mark](Self::mark) on.
    pub fn forget_from(&mut self, mark: u64) {
        self.truncate(self.moments.partition_point(|moment| moment.number < mark));
        self.jump();
    }

    /// Notes a step that has led to `now`.
    pub fn reach(&mut self, now: f64) {
        self.steps = self.steps.saturating_add(1);
        if let Some(last) = self.moments.last_mut().filter(|_| !self.is_disturbed) {
            last.reach = now;
        }
    }

    fn jump(&mut self) {
        (self.is_disturbed, self.steps) = (true, usize::MAX);
    }

    fn cut(&mut self, now: f64) {
        self.truncate(self.moments.partition_point(|moment| moment.time <= now));
        self.moments.last_mut().into_iter().for_each(|last| last.reach = last.reach.min(now));
    }

    fn truncate(&mut self, count: usize) {
        self.bytes -= self.moments.drain(count..).map(|moment| moment.bytes()).sum::<usize>();
    }

    fn is_due(&self) -> bool {
        self.moments.last().is_none_or(|last| {
            let interval = (last.snapshot.len() / BYTES_PER_STEP).clamp(INTERVALS[0], INTERVALS[1]);
            self.steps >= if self.is_disturbed { interval / HURRY } else { interval }
        })
    }

    fn add(&mut self, setup: &mut Setup, hand: Option<Hand>, held: &BTreeSet<String>) {
        let (time, bodies) = (setup.world.time(), setup.world.len());
        let Some(blank) = World::new(Settings::default()).ok().filter(|_| bodies < self.too_many) else {
            return self.disturb();
        };
        let snapshot = setup.world.snapshot_with(&setup.info).into_boxed_slice();
        let (world, info) = (replace(&mut setup.world, blank), take(&mut setup.info));
        let mut rest = setup.clone();
        (rest.ripples, rest.shelf) = Default::default();
        (setup.world, setup.info) = (world, info);
        let (number, follows) = (self.next_number, !self.is_disturbed);
        let moment = Moment { number, time, reach: time, follows, snapshot, rest, hand, held: held.clone() };
        if moment.bytes() > self.budget / 2 {
            self.too_many = bodies - bodies / 10;
            return self.disturb();
        }
        self.truncate(self.moments.partition_point(|moment| moment.time < time));
        (self.next_number, self.steps, self.is_disturbed) = (number + 1, 0, false);
        self.bytes += moment.bytes();
        self.moments.push(moment);
        while self.bytes > self.budget || self.moments.len() > MOST_MOMENTS {
            self.thin(time);
        }
    }

    /// Drops the moment that leaves the least gap for its age. The first and the last always stay.
    fn thin(&mut self, now: f64) {
        let moments = &mut self.moments;
        let loss = |at: usize| (moments[at + 1].time - moments[at - 1].time) / (now - moments[at].time + 1.0);
        let at = (1..moments.len() - 1).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(1);
        let dropped = moments.remove(at);
        self.bytes -= dropped.bytes();
        if dropped.follows {
            moments[at - 1].reach = dropped.reach;
        } else if let Some(next) = moments.get_mut(at) {
            next.follows = false;
        }
    }
}

impl Session {
    /// Keeps the world if that is due, before a step.
    pub(super) fn remember(&mut self) {
        self.timeline.cut(self.setup.world.time());
        if self.timeline.is_due() {
            self.timeline.add(&mut self.setup, self.hand.as_ref().map(|it| it.0), &self.held);
        }
    }

    /// Whether the scrub under way has gone back past the moment when something was built.
    pub(super) fn is_before_work(&self) -> bool {
        self.undo.continues(&Some(Streak::Scrub))
            && self.undo.last_revision() > Some(self.setup.lineage.revision)
    }

    pub(super) fn scrub(&mut self, time: f64) -> Result<()> {
        self.paused = true;
        if self.timeline.moments.is_empty() {
            return Ok(());
        }
        if !self.undo.continues(&Some(Streak::Scrub)) {
            self.setup.obey_knobs()?;
            if self.timeline.moments.last().is_some_and(|last| last.reach <= self.setup.world.time()) {
                self.timeline.add(&mut self.setup, None, &self.held);
            }
            self.undo.push(self.checkpoint(), Some(Streak::Scrub));
        }
        let (moments, half_step) = (&self.timeline.moments, 0.5 * f64::from(Self::STEP));
        let moment = &moments[moments.partition_point(|it| it.time <= time + half_step).saturating_sub(1)];
        let (world, info) = World::restore_with_info(&moment.snapshot)?;
        let mut setup = moment.rest.clone();
        (setup.world, setup.info) = (world, info);
        setup.lineage.work = setup.lineage.work.max(self.setup.lineage.work);
        let loses_work = setup.lineage.revision < self.setup.lineage.revision;
        setup.shelf = if loses_work { self.shelf_after("rewind")? } else { self.setup.shelf.clone() };
        setup.shelf.remove(setup.lineage.into());
        moment.hand.map_or(Ok(()), |hand| hand.let_go(&mut setup))?;
        let steps = ((time.min(moment.reach) - moment.time) / f64::from(Self::STEP)).round() as usize;
        if steps <= REPLAY_STEPS.min(REPLAY_WORK / setup.world.len().max(1)) {
            (0..steps).try_for_each(|_| setup.step(&moment.held))?;
        }
        [Knob::TimeScale, Knob::BallSize]
            .into_iter()
            .for_each(|knob| setup.set(knob, self.setup.knobs[knob]));
        setup.game.iter_mut().for_each(|game| game.let_go());
        self.setup = setup;
        self.timeline.jump();
        self.selection.refresh(&self.setup.world);
        Ok(())
    }
}
