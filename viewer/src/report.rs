//! The facts beside the picture.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

use shingle::{Stage, Stats, Units, Vec2};

use crate::opening::Showing;
use crate::{Knobs, Offer, Overlay, Rect};

/// The milliseconds of each [`Stage`] of one step.
pub type StepTimes = [f32; Stage::ALL.len()];

/// What the interface shows in words and numbers.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The name of the scene or the file.
    pub title: String,
    /// How many scenes have been opened. The camera starts anew with each.
    pub opened: usize,
    /// The number of the scene that was opened last, and what the interface starts with for it.
    pub(crate) showing: (usize, Showing),
    /// What the numbers count.
    pub units: Units,
    /// What is worth showing.
    pub view: Rect,
    /// The sliders.
    pub knobs: Knobs,
    /// Whether time stands still.
    pub paused: bool,
    /// Whether there is an edit to take back.
    pub can_undo: bool,
    /// Whether there is one to make again.
    pub can_redo: bool,
    /// The share of the asked-for speed that the simulation reaches.
    pub pace: f32,
    /// The dynamic bodies.
    pub bodies: usize,
    /// Those of them that are awake.
    pub awake: usize,
    /// The joints and springs.
    pub joints: usize,
    /// The simulated time.
    pub time: f64,
    /// The energy of motion.
    pub kinetic_energy: f32,
    /// The energy of height, springs and pair forces.
    pub potential_energy: f32,
    /// The world's gravity.
    pub gravity: Vec2,
    /// What the last step did.
    pub stats: Stats,
    /// The times of recent steps, oldest first.
    pub history: VecDeque<StepTimes>,
    /// The centre and radius of the ball in the slingshot, if it was there before.
    pub slung: Option<(Vec2, f32)>,
    /// The state of a game of pinball.
    pub score: Option<Score>,
    /// The latest thing that the user should know.
    pub message: Option<Message>,
    /// A question about unsaved work, which waits for a save, a [`Discard`](crate::Command::Discard)
    /// or a [`Stay`](crate::Command::Stay). Any lines after the first explain it.
    pub question: Option<String>,
    /// The unsaved work of earlier runs, until one is [restored](crate::Command::Restore) or the rest
    /// are [put off](crate::Command::PutOffOffers).
    pub offers: Vec<Offer>,
    /// Whether there is work that no file holds.
    pub unsaved: bool,
    /// Whether the timeline has been dragged back past some of the user's work, which one undo brings back.
    pub is_before_work: bool,
    /// Why unsaved work is not being kept aside, for as long as that lasts.
    pub draft_failure: Option<String>,
    /// The file that the world was opened from, or last saved to.
    pub file: Option<PathBuf>,
    /// Whether that file is just as this session wrote it, so that a save loses nothing.
    pub owns_file: bool,
    /// What the timeline holds.
    pub past: Past,
    /// How many pictures have been recorded, while a recording runs.
    pub recorded: Option<u64>,
    /// The keys that drive motors.
    pub driving_keys: BTreeSet<String>,
    /// Where the body is that the camera should follow.
    pub followed: Option<Vec2>,
    /// How many things are selected.
    pub selected: usize,
    /// Whether the first of them is a body that does not move.
    pub is_fixed: bool,
}

impl Report {
    /// How many steps the history holds.
    pub const HISTORY: usize = 180;

    /// The overlays that the scene opens with.
    pub fn overlays(&self) -> &[Overlay] {
        &self.showing.1.overlays
    }

    /// Whether a question or an offer covers the world.
    pub fn awaits_answer(&self) -> bool {
        self.question.is_some() || !self.offers.is_empty()
    }

    /// A line on how far the simulation lags, if it does.
    pub(crate) fn slowness(&self) -> Option<String> {
        (self.pace < 0.93 && !self.paused)
            .then(|| format!("Slower than real time: {:.0}% of full speed", 100.0 * self.pace))
    }

    /// A measure of steps, averaged over the last few so that it can be read.
    pub fn mean_time(&self, measure: impl Fn(&StepTimes) -> f32) -> f32 {
        let recent = self.history.iter().rev().take(30);
        recent.clone().fold(0.0, |sum, times| sum + measure(times)) / recent.len().max(1) as f32
    }
}

/// The part of a run that can be gone back to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Past {
    /// Its first and its last time, unless the world is too large to keep.
    pub span: Option<[f64; 2]>,
    /// The memory that it takes.
    pub bytes: usize,
    /// The most that it may take.
    pub budget: usize,
}

/// The state of a game of pinball.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// The points in this game.
    pub points: u64,
    /// The most points in any.
    pub best: u64,
    /// The number of the ball in play, from 1.
    pub ball: u32,
}

/// News for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// The words.
    pub text: String,
    /// Whether something failed.
    pub is_error: bool,
    /// Tells it from an earlier message of the same words.
    pub number: usize,
}

/// What a cap has cost the last step, in a line, if it has cost anything.
pub fn accuracy_warning(stats: &Stats) -> Option<String> {
    let crowd =
        || format!("Not accurate: {} bodies are too crowded to meet all their neighbours", stats.crowded);
    let capped = stats.shortfall.map(|shortfall| format!("Not accurate: {shortfall}"));
    capped.or_else(|| (stats.crowded > 0).then(crowd))
}
