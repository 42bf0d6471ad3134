//! Loops over independent tasks.

use std::sync::Mutex;

use rayon::iter::plumbing::{Producer, ProducerCallback};
use rayon::prelude::*;

use super::{Instant, Padded, lock, share_out};
use crate::math::{Scratch, ToScratch};

/// What a loop runs over.
pub trait Tasks: IntoParallelIterator<Iter: IndexedParallelIterator> {}

impl<T: IntoParallelIterator<Iter: IndexedParallelIterator>> Tasks for T {}

/// Runs the tasks: in parallel under [`lead`](super::lead), and in turn elsewhere. Each costs a
/// lock, so it should cover hundreds of rows.
pub fn each<T: Tasks>(tasks: T, work: impl Fn(T::Item) + Sync) {
    each_group(usize::MAX, tasks, work);
}

/// As [`each`], where only so many of the first tasks follow the rows, and the rest are mostly idle.
pub fn each_group<T: Tasks>(strips: usize, tasks: T, work: impl Fn(T::Item) + Sync) {
    let tasks = tasks.into_par_iter();
    let count = tasks.len();
    tasks.with_producer(Loop { count, strips: strips.min(count), work });
}

/// As [`each`], and gives the tasks' results in order.
#[track_caller]
pub fn map<T: Tasks, Output: Send>(tasks: T, work: impl Fn(T::Item) -> Output + Sync) -> Scratch<Output> {
    map_groups(usize::MAX, tasks, work)
}

/// As [`each_group`], and gives the tasks' results in order.
#[track_caller]
pub fn map_groups<T: Tasks, Output: Send>(
    strips: usize,
    tasks: T,
    work: impl Fn(T::Item) -> Output + Sync,
) -> Scratch<Output> {
    let tasks = tasks.into_par_iter();
    let mut outputs = (0..tasks.len()).map(|_| None).scratch();
    each_group(strips, tasks.zip(&mut *outputs), |(task, output)| *output = Some(work(task)));
    outputs.drain(..).flatten().scratch()
}

/// As [`each`], where each task fills a list. Gives those end to end.
#[track_caller]
pub fn gather<T: Tasks, Item: Send>(
    tasks: T,
    fill: impl Fn(T::Item, &mut Vec<Item>) + Sync,
) -> Scratch<Item> {
    let mut all = Scratch::new();
    gather_groups(usize::MAX, tasks, &mut all, fill);
    all
}

/// The same for [`each_group`], which adds the lists to `all`.
pub fn gather_groups<T: Tasks, Item: Send>(
    strips: usize,
    tasks: T,
    all: &mut Vec<Item>,
    fill: impl Fn(T::Item, &mut Vec<Item>) + Sync,
) {
    let tasks = tasks.into_par_iter();
    let mut lists = (0..tasks.len()).map(|_| Scratch::new()).scratch();
    each_group(strips, tasks.zip(&mut *lists), |(task, list)| fill(task, list));
    lists.iter_mut().for_each(|list| all.append(list));
    // They go back last first, so that each task has the same buffer the next time.
    lists.reverse();
}

/// Gives each thread the same share of every loop, so that a row stays in one core's cache from
/// stage to stage. A thread that has done its own helps the others from the back.
struct Loop<Work> {
    count: usize,
    strips: usize,
    work: Work,
}

impl<Task, Work: Fn(Task) + Sync> ProducerCallback<Task> for Loop<Work> {
    type Output = ();

    fn callback<Tasks: Producer<Item = Task>>(self, tasks: Tasks) {
        let Self { count, strips, work } = self;
        let run = |tasks: Tasks| tasks.into_iter().for_each(&work);
        if count <= 1 || !super::is_leading() {
            return run(tasks);
        }
        share_out(|team| {
            if team.is_timed {
                let mut last = Instant::now();
                let times = tasks.into_iter().map(&work).map(|()| {
                    let start = std::mem::replace(&mut last, Instant::now());
                    last.duration_since(start)
                });
                return team.note_span(times.max().unwrap_or_default());
            }
            let (threads, mut rest) = (team.threads, Share { tasks: Some(tasks), count });
            let edge = |thread: usize| if thread == threads { count } else { thread * strips / threads };
            let shares = (0..threads)
                .map(|thread| Padded(Mutex::new(rest.split_front(edge(thread + 1) - edge(thread)))))
                .scratch();
            team.run(count, |own| {
                for thread in (own..threads).chain(0..own) {
                    let take = || {
                        let mut share = lock(&shares[thread].0);
                        if thread == own { share.split_front(1).tasks } else { share.take_last() }
                    };
                    std::iter::from_fn(take).for_each(run);
                }
            });
        });
    }
}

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
    use std::time::Duration;

    use super::*;
    use crate::parallel::lead;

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
                pool.install(|| {
                    lead(usize::MAX, || results = map(runs.par_iter_mut().enumerate(), task).to_vec())
                });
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
