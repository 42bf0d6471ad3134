//! How a step shares its work with the caller's rayon pool, and how much of it is shared.

use std::cell::Cell;
use std::slice::IterMut;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::tuning::SINGLE_STRIP;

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
/// Each costs a lock, so it should cover hundreds of rows.
pub fn map<Task: Send, Output: Send>(
    tasks: impl IntoParallelIterator<Item = Task, Iter: IndexedParallelIterator>,
    work: impl Fn(Task) -> Output + Send + Sync,
) -> Vec<Output> {
    let tasks = tasks.into_par_iter();
    if tasks.len() < 2 || IN_LOOPS.get().is_none() {
        return in_turn(tasks.map(work));
    }
    let mut slots = in_turn(tasks.map(|task| (Some(task), None)));
    forking(|| share(&mut slots, |(task, output)| *output = task.take().map(&work)));
    slots.into_iter().filter_map(|(_, output)| output).collect()
}

/// As [`map`], for tasks with no result.
pub fn each<Task: Send>(
    tasks: impl IntoParallelIterator<Item = Task, Iter: IndexedParallelIterator>,
    work: impl Fn(Task) + Send + Sync,
) {
    map(tasks, work);
}

fn in_turn<Item: Send>(items: impl IndexedParallelIterator<Item = Item>) -> Vec<Item> {
    let (count, mut all) = (items.len(), Vec::new());
    items.with_min_len(count).collect_into_vec(&mut all);
    all
}

/// The items that one thread takes first. Alone in its cache line.
#[repr(align(128))]
struct Share<'a, Item>(Mutex<IterMut<'a, Item>>);

/// Gives each thread the same part of every loop, so that a row stays in one core's cache from stage
/// to stage and from step to step. A thread that has done its own helps the others from the back.
fn share<Item: Send>(mut items: &mut [Item], work: impl Fn(&mut Item) + Sync) {
    let (count, threads) = (items.len(), rayon::current_num_threads());
    let shares: Vec<_> = (0..threads)
        .map(|thread| (thread + 1) * count / threads - thread * count / threads)
        .map(|length| Share(Mutex::new(items.split_off_mut(..length).unwrap_or_default().iter_mut())))
        .collect();
    (0..threads.min(count)).into_par_iter().with_max_len(1).for_each(|_| {
        let own = rayon::current_thread_index().unwrap_or(0);
        for thread in (own..threads).chain(0..own) {
            let take = || {
                let mut left = shares[thread].0.lock().unwrap_or_else(PoisonError::into_inner);
                if thread == own { left.next() } else { left.next_back() }
            };
            std::iter::from_fn(take).for_each(&work);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_task_runs_once_and_the_results_keep_their_order() {
        for threads in [1, 2, 3, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for count in [0, 1, 2, 5, 57, 1000] {
                let (mut runs, mut results) = (vec![0; count], Vec::new());
                let task = |(index, runs): (usize, &mut u32)| {
                    *runs += 1;
                    index
                };
                pool.install(|| lead(usize::MAX, || results = map(runs.par_iter_mut().enumerate(), task)));
                assert_eq!((runs, results), (vec![1; count], (0..count).collect()));
            }
        }
    }
}
