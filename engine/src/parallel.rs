//! How a step shares its work with the caller's rayon pool, and how much of it is shared.

use std::cell::Cell;
use std::time::{Duration, Instant};

use rayon::prelude::*;

/// The pieces that a loop is cut into, for each thread. Small ones let the threads end together.
const PIECES: usize = 8;

thread_local! {
    /// While this thread leads a step and is outside its loops: the time that those have taken.
    static IN_LOOPS: Cell<Option<Duration>> = const { Cell::new(None) };
}

/// Runs `step` inside the pool, which spares each of its loops from waiting on a latch.
/// Returns the time that it spent in loops that threads can share.
pub fn lead(step: impl FnOnce() + Send) -> Duration {
    rayon::scope(|_| {
        // A thread that waits for a task may start the step of another world.
        let outer = IN_LOOPS.replace(Some(Duration::ZERO));
        step();
        IN_LOOPS.replace(outer).unwrap_or_default()
    })
}

/// The result of each task, in order. They run in parallel under [`lead`], and in turn elsewhere.
pub fn map<Task: Send, Output: Send>(
    tasks: impl IntoParallelIterator<Item = Task, Iter: IndexedParallelIterator>,
    work: impl Fn(Task) -> Output + Send + Sync,
) -> Vec<Output> {
    let (tasks, mut outputs) = (tasks.into_par_iter(), Vec::new());
    let (so_far, count) = (IN_LOOPS.take(), tasks.len());
    let start = (so_far.is_some() && count > 1).then(Instant::now);
    let (shortest, longest) = match start {
        Some(_) => (1, count.div_ceil(PIECES * rayon::current_num_threads())),
        None => (count, count),
    };
    tasks.with_min_len(shortest).with_max_len(longest).map(work).collect_into_vec(&mut outputs);
    IN_LOOPS.set(so_far.map(|so_far| so_far + start.map_or(Duration::ZERO, |start| start.elapsed())));
    outputs
}

/// As [`map`], for tasks with no result.
pub fn each<Task: Send>(
    tasks: impl IntoParallelIterator<Item = Task, Iter: IndexedParallelIterator>,
    work: impl Fn(Task) + Send + Sync,
) {
    map(tasks, work);
}
