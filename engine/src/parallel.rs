//! How a step shares its work with the caller's rayon pool, and how much of it is shared.

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::iter::plumbing::{Producer, ProducerCallback};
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

/// Runs the tasks: in parallel under [`lead`], and in turn elsewhere. Each costs a lock, so it
/// should cover hundreds of rows.
pub fn each<Task: Send>(
    tasks: impl IntoParallelIterator<Item = Task, Iter: IndexedParallelIterator>,
    work: impl Fn(Task) + Sync,
) {
    let tasks = tasks.into_par_iter();
    let count = tasks.len();
    tasks.with_producer(Loop { count, work });
}

/// As [`each`], and gives the tasks' results in order.
pub fn map<Task: Send, Output: Send>(
    tasks: impl IntoParallelIterator<Item = Task, Iter: IndexedParallelIterator>,
    work: impl Fn(Task) -> Output + Sync,
) -> Vec<Output> {
    let tasks = tasks.into_par_iter();
    let mut outputs: Vec<_> = (0..tasks.len()).map(|_| None).collect();
    each(tasks.zip(&mut outputs), |(task, output)| *output = Some(work(task)));
    outputs.into_iter().flatten().collect()
}

/// Gives each thread the same share of every loop, so that a row stays in one core's cache from
/// stage to stage. A thread that has done its own helps the others from the back.
struct Loop<Work> {
    count: usize,
    work: Work,
}

impl<Task, Work: Fn(Task) + Sync> ProducerCallback<Task> for Loop<Work> {
    type Output = ();

    fn callback<Tasks: Producer<Item = Task>>(self, tasks: Tasks) {
        let (count, run) = (self.count, |tasks: Tasks| tasks.into_iter().for_each(&self.work));
        if count < 2 || IN_LOOPS.get().is_none() {
            return run(tasks);
        }
        let (threads, mut rest) = (rayon::current_num_threads(), Share { tasks: Some(tasks), count });
        let lengths = (0..threads).map(|thread| (thread + 1) * count / threads - thread * count / threads);
        let shares: Vec<_> = lengths.map(|length| Padded(Mutex::new(rest.split_front(length)))).collect();
        let help = |_| {
            let own = rayon::current_thread_index().unwrap_or(0);
            for thread in (own..threads).chain(0..own) {
                let take = || {
                    let mut share = shares[thread].0.lock().unwrap_or_else(PoisonError::into_inner);
                    if thread == own { share.split_front(1).tasks } else { share.take_last() }
                };
                std::iter::from_fn(take).for_each(run);
            }
        };
        forking(|| on_threads(threads.min(count), &help));
    }
}

/// Not generic, so rayon's splitting is compiled once for all loops.
fn on_threads(count: usize, job: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(job);
}

/// Alone in its cache line.
#[repr(align(128))]
struct Padded<T>(T);

/// Consecutive tasks that no thread has taken.
struct Share<Tasks> {
    tasks: Option<Tasks>,
    count: usize,
}

impl<Tasks: Producer> Share<Tasks> {
    /// Takes up to `count` tasks off the front.
    fn split_front(&mut self, count: usize) -> Self {
        let count = count.min(self.count);
        let (front, back) = self.tasks.take().map(|tasks| tasks.split_at(count)).unzip();
        self.count -= count;
        self.tasks = back.filter(|_| self.count > 0);
        Self { tasks: front.filter(|_| count > 0), count }
    }

    fn take_last(&mut self) -> Option<Tasks> {
        let front = self.split_front(self.count.saturating_sub(1));
        std::mem::replace(self, front).tasks
    }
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
