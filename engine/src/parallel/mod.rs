//! How a step shares its work with the caller's rayon pool, and how much of it is shared.

mod crew;

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::iter::plumbing::{Producer, ProducerCallback};
use rayon::prelude::*;

use crate::tuning::SINGLE_STRIP;
use crew::Crew;

/// What a thread has while it leads a job.
#[derive(Default)]
struct Leader {
    crew: Crew,
    /// The time that its loops have taken.
    in_loops: Duration,
}

thread_local! {
    /// Empty within a loop, so that a loop in a task stays on that task's thread.
    static LEADER: RefCell<Option<Leader>> = const { RefCell::new(None) };
}

/// Runs a job on so many bodies, and returns the time that it spent in loops that threads can share.
///
/// A small job stays on this thread. A large one enters the pool once, and keeps a [crew].
pub fn lead(bodies: usize, job: impl FnOnce() + Send) -> Duration {
    /// Puts the outer leader back, even after a panic.
    struct Outer(Option<Leader>);
    impl Drop for Outer {
        fn drop(&mut self) {
            LEADER.set(self.0.take());
        }
    }
    if bodies <= SINGLE_STRIP {
        job();
        return Duration::ZERO;
    }
    rayon::scope(|_| {
        // A thread that waits for a task may start the step of another world.
        let _outer = Outer(LEADER.replace(Some(Leader::default())));
        job();
        LEADER.take().map(|leader| leader.in_loops).unwrap_or_default()
    })
}

/// Runs work that forks by itself, and counts its time as shared.
pub fn forking<Output>(work: impl FnOnce() -> Output) -> Output {
    let Some(Leader { crew, in_loops }) = LEADER.take() else { return work() };
    drop(crew);
    let (start, output) = (Instant::now(), work());
    LEADER.set(Some(Leader { crew: Crew::default(), in_loops: in_loops + start.elapsed() }));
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
        let Some(mut leader) = LEADER.with_borrow_mut(|leader| leader.take_if(|_| count > 1)) else {
            return run(tasks);
        };
        let start = Instant::now();
        let (threads, mut rest) = (rayon::current_num_threads(), Share { tasks: Some(tasks), count });
        let lengths = (0..threads).map(|thread| (thread + 1) * count / threads - thread * count / threads);
        let shares: Vec<_> = lengths.map(|length| Padded(Mutex::new(rest.split_front(length)))).collect();
        let help = || {
            let own = rayon::current_thread_index().unwrap_or(0);
            for thread in (own..threads).chain(0..own) {
                let take = || {
                    let mut share = shares[thread].0.lock().unwrap_or_else(PoisonError::into_inner);
                    if thread == own { share.split_front(1).tasks } else { share.take_last() }
                };
                std::iter::from_fn(take).for_each(run);
            }
        };
        leader.crew.run(threads.min(count) - 1, &help);
        leader.in_loops += start.elapsed();
        LEADER.set(Some(leader));
    }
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

    #[test]
    fn a_panic_in_any_task_reaches_the_caller_and_leaves_the_pool_usable() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let run = |faulty: usize| {
            let task = |index: usize| {
                std::thread::sleep(Duration::from_micros(200));
                assert_ne!(index, faulty);
            };
            let job = || pool.install(|| lead(usize::MAX, || each(0..12, task)));
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(job)).is_ok()
        };
        assert!(!(0..12).any(run) && run(12));
    }
}
