//! How a step shares its work with the caller's rayon pool, and how much of it is shared.

mod clock;
mod crew;
mod graph;
mod loops;

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use clock::Instant;
pub use graph::Graph;
pub use loops::{each, each_group, gather, gather_groups, map, map_groups};

use crate::tuning::SHARED_WORK;
use crew::Crew;

/// Plain WebAssembly has one thread. Its builds leave out the shared form of every loop, which keeps downloads small.
const HAS_THREADS: bool = !cfg!(target_family = "wasm") || cfg!(target_feature = "atomics");

/// How much of a job threads could share.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sharing {
    /// How often it forked and joined.
    pub forks: usize,
    /// The time between those.
    pub shared: Duration,
    /// The part of that time that no number of threads would save. Zero unless it was [timed](time).
    pub span: Duration,
}

/// The threads of a job, as its leader sees them.
#[derive(Default)]
struct Team {
    threads: usize,
    /// Whether tasks are timed one by one, which only a lone thread can do truly.
    is_timed: bool,
    /// `None` for a thread on its own.
    crew: Option<Crew>,
    sharing: Sharing,
}

impl Team {
    /// Runs `help` with its thread's index, here and on whichever others come: up to `most` in all.
    fn run(&self, most: usize, help: impl Fn(usize) + Sync) {
        let index = || rayon::current_thread_index().unwrap_or(0).min(self.threads - 1);
        match self.crew.as_ref().filter(|_| self.threads > 1) {
            Some(crew) => crew.run(self.threads.min(most) - 1, &|| help(index())),
            None => help(0),
        }
    }

    fn note_span(&mut self, span: Duration) {
        self.sharing.span += span;
    }
}

thread_local! {
    /// Empty within a loop, so that a loop in a task stays on that task's thread.
    static TEAM: RefCell<Option<Team>> = const { RefCell::new(None) };
}

fn is_leading() -> bool {
    HAS_THREADS && TEAM.with_borrow(Option::is_some)
}

fn take_team() -> Option<Team> {
    if HAS_THREADS { TEAM.take() } else { None }
}

/// Forks and joins once, with this thread's team or else alone.
fn share_out(fork: impl FnOnce(&mut Team)) {
    let Some(mut team) = take_team() else { return fork(&mut Team { threads: 1, ..Team::default() }) };
    let start = Instant::now();
    fork(&mut team);
    team.sharing.forks += 1;
    team.sharing.shared += start.elapsed();
    TEAM.set(Some(team));
}

/// Runs a job of so much `work`, in substeps of one body. A small one stays on this thread. A large
/// one enters the pool once, and keeps a [crew].
pub fn lead(work: usize, job: impl FnOnce() + Send) -> Sharing {
    /// Puts the outer team back, even after a panic.
    struct Outer(Option<Team>);
    impl Drop for Outer {
        fn drop(&mut self) {
            TEAM.set(self.0.take());
        }
    }
    if !HAS_THREADS || work <= SHARED_WORK {
        job();
        return Sharing::default();
    }
    Crew::muster(|crew| {
        let team = Team { threads: rayon::current_num_threads(), crew: Some(crew), ..Team::default() };
        // A thread that waits for a task may start the step of another world.
        let _outer = Outer(TEAM.replace(Some(team)));
        job();
        TEAM.take().map(|team| team.sharing).unwrap_or_default()
    })
}

/// As [`lead`], for a job that may also be part of a step. It then shares that step's crew.
pub fn join_or_lead(work: usize, job: impl FnOnce() + Send) {
    if is_leading() { job() } else { _ = lead(work, job) }
}

/// Keeps the rest of this job on this thread, and measures its span.
pub fn time() {
    TEAM.with_borrow_mut(|team| team.iter_mut().for_each(|team| (team.threads, team.is_timed) = (1, true)));
}

/// Runs work that forks by itself, and counts its time as shared.
pub fn forking<Output>(work: impl FnOnce() -> Output) -> Output {
    let Some(mut team) = take_team() else { return work() };
    team.crew.iter().for_each(Crew::dismiss);
    let (start, output) = (Instant::now(), work());
    team.sharing.shared += start.elapsed();
    TEAM.set(Some(team));
    output
}

/// Alone in its cache line.
#[repr(align(128))]
struct Padded<T>(T);

/// A panic elsewhere ends the job anyway.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
