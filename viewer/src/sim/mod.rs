//! The world as the playground runs it: commands in, frames out.

mod build;
mod capture;
mod command;
mod dials;
mod dig;
mod drafts;
mod drives;
mod files;
mod free_body;
mod hand;
mod inspect;
mod links;
mod log;
mod machines;
mod names;
mod outline;
mod pick;
mod piece;
mod pinball;
mod recording;
mod recovery;
mod selection;
mod setup;
mod source;
mod surfaces;
mod timeline;
mod tracker;
mod undo;

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use anyhow::Result;
use shingle::{SceneInfo, Stage, World};

pub use command::Command;
pub use drafts::{Draft, DraftId};
pub(crate) use pinball::BALLS_IN_A_GAME;
pub use recovery::{DraftStore, Offer};
pub use source::Source;

use crate::capture::Exposure;
use crate::opening::Showing;
use crate::{Knob, Lens, Message, Report, StepTimes, Stroke, Tool};
use files::Files;
use hand::Hand;
use log::Log;
use recording::Recording;
use recovery::Recovery;
use selection::Selection;
use setup::Setup;
use timeline::Timeline;
use tracker::Tracker;
use undo::{Checkpoint, Undo};

/// A world, its past, and what the user is doing to it.
#[derive(Debug)]
pub struct Session {
    setup: Setup,
    files: Files,
    recovery: Option<Recovery>,
    undo: Undo,
    timeline: Timeline,
    /// The stroke under way, and the world before it.
    hand: Option<(Hand, Checkpoint)>,
    selection: Selection,
    /// The keys that are down, of those that can drive motors.
    held: BTreeSet<String>,
    log: Log,
    tracker: Tracker,
    recording: Option<Recording>,
    lens: Lens,
    exposure: Exposure,
    paused: bool,
    /// The share of a step that is due.
    owed: f32,
    /// The recent length of a tick, in steps.
    tick_length: f32,
    opened: usize,
    showing: (usize, Showing),
    history: VecDeque<StepTimes>,
    message: Option<Message>,
}

impl Session {
    /// The length of every step, in seconds.
    pub const STEP: f32 = 1.0 / 60.0;

    /// The memory of the timeline, in bytes, unless it is [given another](Self::keep_past_within).
    pub const PAST_BYTES: usize = 512_000_000;

    /// Loads a scene or a file.
    pub fn open(source: Source) -> Result<Self> {
        let (files, setup) = Files::open(source)?;
        let mut session = Self {
            setup,
            files,
            recovery: None,
            undo: Undo::default(),
            timeline: Timeline::new(Self::PAST_BYTES),
            hand: None,
            selection: Selection::default(),
            held: BTreeSet::new(),
            log: Log::default(),
            tracker: Tracker::default(),
            recording: None,
            lens: Lens::default(),
            exposure: Exposure::default(),
            paused: false,
            owed: 0.0,
            tick_length: 1.0,
            opened: 0,
            showing: Default::default(),
            history: VecDeque::new(),
            message: None,
        };
        session.greet();
        Ok(session)
    }

    /// Starts the timeline anew, with so many bytes of memory.
    pub fn keep_past_within(&mut self, bytes: usize) {
        self.timeline = Timeline::new(bytes);
    }

    /// The world, to read.
    pub fn world(&self) -> &World {
        &self.setup.world
    }

    /// What a scene file of the world would say besides.
    pub fn info(&self) -> &SceneInfo {
        &self.setup.info
    }

    /// Carries out a command. A failure becomes a message in the next frame.
    pub fn apply(&mut self, command: Command) {
        let outcome = self.try_to(command);
        self.note(outcome);
    }

    fn try_to(&mut self, command: Command) -> Result<()> {
        use Command::*;
        if !command.spares_stroke() {
            self.end_stroke(false)?;
        }
        match command {
            Open(source) => self.open_another(source, false)?,
            AskToOpen(source) => self.open_another(source, true)?,
            AskToQuit => self.ask_to_quit(),
            Discard => self.discard(),
            Stay => self.files.drop_question(),
            Restore(key) => self.restore(key)?,
            DiscardOffer(key) => self.remove_offer(key)?,
            PutOffOffers => self.put_off_offers(),
            Save(path) => self.save(&path)?,
            Reset => self.reset()?,
            Clear => self.clear()?,

            Checkpoint => self.keep(self.checkpoint(), None),
            Undo => self.undo(),
            Redo => self.redo(),
            Scrub(time) => self.scrub(time)?,
            TogglePause => self.paused = !self.paused,
            Step => {
                self.paused = true;
                self.advance()?;
            }

            Set(knob, value) => self.set(knob, value),
            Press(stroke) => self.press(stroke)?,
            PressToAdd(stroke) => self.selection.press(stroke, true, &self.setup)?,
            Drag(stroke) => match &mut self.hand {
                Some((hand, _)) => hand.drag(stroke, &mut self.setup, self.paused)?,
                None => self.drag_selection(stroke)?,
            },
            Release => self.end_stroke(true)?,
            Cancel => {}
            Draw(points, stroke) => self.edit(None, |session| session.setup.draw(&points, &stroke))?,
            Hold(role, held) => self.setup.game.iter_mut().for_each(|game| {
                game.hold(role, held);
                self.timeline.disturb();
            }),
            Drive(key, down) => {
                if self.setup.driving_keys().contains(&key) {
                    self.timeline.disturb();
                }
                _ = if down { self.held.insert(key) } else { self.held.remove(&key) };
            }

            SelectAt(stroke) => self.selection.point_at(&stroke, &self.setup)?,
            MakeOf(substance) => self.make_of(substance)?,
            Fix(is_fixed) => self.fix(is_fixed)?,
            SelectAll => self.selection.select_all(&self.setup),
            Deselect => self.selection.select([], &self.setup.world),
            BringJoined(with_joined) => self.selection.bring_joined(with_joined, &self.setup.world),
            Edit(edit) => self.edit_property(&edit)?,
            Copy => self.copy()?,
            Cut => self.copy().and_then(|()| self.delete())?,
            Paste(point) => self.paste(point)?,
            Duplicate => self.duplicate()?,
            Delete => self.delete()?,

            Refuse(reason) => self.say(reason, true),
            Look(lens) => self.lens = lens,
            Plot(chart) => self.log.chart = chart,
            SavePlot(path) => {
                self.log.save(&self.setup, &path)?;
                self.say(format!("Saved {}", path.display()), false);
            }
            Record(path, size) => self.start_recording(path, size)?,
            StopRecording => self.stop_recording()?,
        }
        self.log.watch(self.selection.things(), &self.setup.world);
        Ok(())
    }

    fn set(&mut self, knob: Knob, value: f32) {
        self.setup.set(knob, value);
        if !matches!(knob, Knob::TimeScale | Knob::BallSize) {
            self.timeline.disturb();
            self.tracker.is_edited = true;
            // In a built-in scene, sliders are there to be played with, until something is built there.
            if !matches!(self.document().source, Source::Scene(..) | Source::Example(_))
                || self.shows_unsaved_work()
            {
                self.revise();
            }
        }
    }

    fn press(&mut self, stroke: Stroke) -> Result<()> {
        if stroke.tool == Tool::Select {
            return self.selection.press(stroke, false, &self.setup);
        }
        let before = self.checkpoint();
        self.timeline.disturb();
        self.hand = Some((Hand::press(stroke, &mut self.setup)?, before));
        Ok(())
    }

    /// A stroke that has changed nothing leaves nothing to undo.
    fn end_stroke(&mut self, is_finished: bool) -> Result<()> {
        let Some((hand, before)) = self.hand.take() else {
            if self.selection.is_carrying() {
                self.revise();
            }
            self.selection.release(is_finished, &self.setup);
            return Ok(());
        };
        let outcome = if is_finished { hand.release(&mut self.setup) } else { hand.let_go(&mut self.setup) };
        let is_work = hand.is_work(self.paused);
        if hand.acts_at_once() || is_finished && is_work && outcome.is_ok() {
            self.keep(before, None);
            self.selection.refresh(&self.setup.world);
            if is_work {
                self.revise();
            }
        }
        outcome
    }

    /// Lets a sixtieth of a real second pass. Returns whether the picture may have changed.
    pub fn tick(&mut self) -> bool {
        let has_changed = self.setup.age_ripples() | self.watch_file() | self.keep_drafts();
        if self.paused || self.is_asking() {
            let (is_behind, outcome) = (self.setup.lags_knobs(), self.setup.obey_knobs());
            self.note(outcome);
            return has_changed || is_behind;
        }
        self.owed += self.setup.knobs[Knob::TimeScale];
        while self.owed >= 1.0 {
            self.owed -= 1.0;
            let outcome = self.advance();
            self.note(outcome);
        }
        true
    }

    /// Takes a step that the timeline keeps, and the recording.
    fn advance(&mut self) -> Result<()> {
        self.setup.obey_knobs()?;
        self.undo.end_scrubbing();
        self.remember();
        if self.hand.is_some() || self.selection.is_carrying() {
            self.timeline.disturb();
        }
        self.step()?;
        self.timeline.reach(self.setup.world.time());
        self.record()
    }

    /// Takes one step, paused or not.
    pub fn step(&mut self) -> Result<()> {
        let setup = &mut self.setup;
        setup.obey_knobs()?;
        self.hand.as_mut().map_or(Ok(()), |(hand, _)| hand.hold(setup))?;
        self.log.before_step(&setup.world);
        self.tracker.before_step(&setup.world, &self.lens, self.selection.things());
        setup.step(&self.held)?;
        self.selection.after_step(&mut setup.world)?;
        self.log.after_step(&setup.world);
        self.tracker.after_step(&setup.world);
        if self.history.len() == Report::HISTORY {
            self.history.pop_front();
        }
        let stats = setup.world.stats();
        self.history
            .push_back(std::array::from_fn(|stage| 1e3 * stats.time(Stage::ALL[stage]).as_secs_f32()));
        Ok(())
    }

    /// Says how long a tick took, waiting included, so that frames can tell the pace.
    pub fn note_tick_took(&mut self, time: Duration) {
        self.tick_length += 0.08 * (time.as_secs_f32() / Self::STEP - self.tick_length);
    }

    fn note(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.say(format!("{error:#}"), true);
        }
    }

    /// Gives the user a message.
    pub fn say(&mut self, text: String, is_error: bool) {
        let number = self.message.as_ref().map_or(0, |message| message.number + 1);
        self.message = Some(Message { text, is_error, number });
    }
}
