//! How a step shares its work with the caller's rayon pool.
//!
//! A step forks and joins some fifty times, and waking a sleeping thread can take longer than the
//! work that it is woken for. So while a step runs, the pool's other threads stand by, and take
//! tasks the moment that they appear. No thread is waited for: one that is busy elsewhere just
//! leaves more to the rest.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

/// How long a thread stands by without finding a task.
const PATIENCE: Duration = Duration::from_micros(200);

/// The pieces that a loop is cut into, for each thread. Small ones let the threads end together.
const PIECES: usize = 16;

thread_local! {
    /// While this thread leads a step and is outside its loops: the time that those have taken.
    static IN_LOOPS: Cell<Option<Duration>> = const { Cell::new(None) };
    static ON_DUTY: Cell<bool> = const { Cell::new(false) };
}

/// Runs `step` with the pool standing by. Returns the time that it spent in parallel loops.
pub fn lead(step: impl FnOnce() + Send) -> Duration {
    let done = AtomicBool::new(false);
    rayon::scope(|scope| {
        let outer = (ON_DUTY.replace(true), IN_LOOPS.replace(Some(Duration::ZERO)));
        for _ in 1..rayon::current_num_threads() {
            scope.spawn(|_| stand_by(&done));
        }
        step();
        done.store(true, Relaxed);
        ON_DUTY.set(outer.0);
        IN_LOOPS.replace(outer.1).unwrap_or_default()
    })
}

fn stand_by(done: &AtomicBool) {
    // A thread that picks this up while it waits for a task of its own must not linger.
    if ON_DUTY.replace(true) {
        return;
    }
    let mut last_task = Instant::now();
    while !done.load(Relaxed) && last_task.elapsed() < PATIENCE {
        match rayon::yield_now() {
            Some(rayon::Yield::Executed) => last_task = Instant::now(),
            _ => std::hint::spin_loop(),
        }
    }
    ON_DUTY.set(false);
}

/// The result of each task, in order. They run in parallel under [`lead`], and in turn elsewhere.
pub fn map<Task: Send, Output: Send>(
    tasks: impl IntoParallelIterator<Item = Task, Iter: IndexedParallelIterator>,
    work: impl Fn(Task) -> Output + Send + Sync,
) -> Vec<Output> {
    let (tasks, mut outputs) = (tasks.into_par_iter(), Vec::new());
    let timer = IN_LOOPS.take().map(|so_far| (so_far, Instant::now()));
    let (count, is_shared) = (tasks.len(), timer.is_some() && tasks.len() > 1);
    let piece = if is_shared { count.div_ceil(PIECES * rayon::current_num_threads()) } else { count };
    let least = if is_shared { 1 } else { count };
    tasks.with_min_len(least).with_max_len(piece).map(work).collect_into_vec(&mut outputs);
    IN_LOOPS.set(timer.map(|(so_far, start)| if is_shared { so_far + start.elapsed() } else { so_far }));
    outputs
}

/// As [`map`], for tasks with no result.
pub fn each<Task: Send>(
    tasks: impl IntoParallelIterator<Item = Task, Iter: IndexedParallelIterator>,
    work: impl Fn(Task) + Send + Sync,
) {
    map(tasks, work);
}
