//! How a step shares its work with the caller's rayon pool, and how much of it is shared.

use std::cell::Cell;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::tuning::SINGLE_STRIP;

/// The pieces that a loop is cut into, for each thread. Small ones let the threads end together.
const PIECES: usize = 8;

thread_local! {
    /// While this thread leads a job and is outside its loops: the time that those have taken.
    static IN_LOOPS: Cell<Option<Duration>> = const { Cell::new(None) };
}

/// Runs a job on so many bodies, and returns the time that it spent in loops that threads can share.
///
/// A small job stays on this thread. A large one enters the pool once, which spares each of its
/// loops from waiting on a latch.
pub fn lead(bodies: usize, job: impl FnOnce() + Send) -> Duration {
    if bodies <= SINGLE_STRIP {
        job();
        return Duration::ZERO;
    }
    rayon::scope(|_| {
        // A thread that waits for a task may start the step of another world.
        let outer = IN_LOOPS.replace(Some(Duration::ZERO));
        job();
        IN_LOOPS.replace(outer).unwrap_or_default()
    })
}

/// Runs work that forks by itself, and counts its time as shared.
pub fn forking<Output>(work: impl FnOnce() -> Output) -> Output {
    let Some(so_far) = IN_LOOPS.take() else { return work() };
    let (start, output) = (Instant::now(), work());
    IN_LOOPS.set(Some(so_far + start.elapsed()));
    output
}

/// The result of each task, in order. They run in parallel under [`lead`], and in turn elsewhere.
pub fn map<Task: Send, Output: Send>(
    tasks: impl IntoParallelIterator<Item = Task, Iter: IndexedParallelIterator>,
    work: impl Fn(Task) -> Output + Send + Sync,
) -> Vec<Output> {
    let tasks = tasks.into_par_iter();
    let (count, mut outputs) = (tasks.len(), Vec::new());
    let run = |shortest, longest| {
        tasks.with_min_len(shortest).with_max_len(longest).map(work).collect_into_vec(&mut outputs)
    };
    if count > 1 && IN_LOOPS.get().is_some() {
        forking(|| run(1, count.div_ceil(PIECES * rayon::current_num_threads())));
    } else {
        run(count, count);
    }
    outputs
}

/// As [`map`], for tasks with no result.
pub fn each<Task: Send>(
    tasks: impl IntoParallelIterator<Item = Task, Iter: IndexedParallelIterator>,
    work: impl Fn(Task) + Send + Sync,
) {
    map(tasks, work);
}
