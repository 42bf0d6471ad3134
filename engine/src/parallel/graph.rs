//! Tasks that wait only for those that they share a strip with.
//!
//! A task starts as soon as its strips are its own, so there is no barrier. Each thread has a run of
//! strips, and takes the task that became ready last. That makes a slanted wave, which takes a strip
//! through every round while it is in the cache. Neighbouring waves run towards each other, and
//! whichever is ahead takes over more.
//!
//! ```text
//! later     3 6 9 . . . . . 9 6 3      the order in which two threads
//!            2 5 8 . . . . 8 5 2       visit pairs of strips
//! earlier   1 4 7 . . . . . 7 4 1
//! ```

use std::sync::Mutex;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use super::{Instant, Padded, lock, share_out};
use crate::math::{Scratch, ToScratch, pause};

/// One round of tasks. Those that share a strip run in the order in which they were added.
pub struct Graph {
    tasks: Scratch<Task>,
    /// One for each strip of each task.
    claims: Scratch<Claim>,
    /// For each strip, the first task that claims it, and its latest claim.
    ends: Scratch<Option<(usize, usize)>>,
}

struct Task {
    claims: std::ops::Range<usize>,
    /// How many of its strips have no earlier task in the round.
    unshared: usize,
}

struct Claim {
    strip: usize,
    /// The next task to claim the strip, if there is one in the round.
    next: Option<usize>,
}

/// A round, and a task of it.
type Turn = (usize, usize);

impl Graph {
    pub fn new(strips: usize) -> Self {
        Self { tasks: Scratch::new(), claims: Scratch::new(), ends: Scratch::filled(None, strips) }
    }

    /// Adds a task that needs these strips to itself: at least one, and each once.
    pub fn add(&mut self, strips: impl IntoIterator<Item = usize>) {
        let (task, start, mut unshared) = (self.tasks.len(), self.claims.len(), 0);
        for strip in strips {
            let (first, latest) = self.ends[strip].unzip();
            match latest {
                Some(latest) => self.claims[latest].next = Some(task),
                None => unshared += 1,
            }
            self.ends[strip] = Some((first.unwrap_or(task), self.claims.len()));
            self.claims.push(Claim { strip, next: None });
        }
        self.tasks.push(Task { claims: start..self.claims.len(), unshared });
    }

    /// Calls `work` with each round and each task.
    pub fn run(&self, rounds: usize, work: impl Fn(usize, usize) + Sync) {
        if self.ends.len() <= 2 {
            return (0..rounds).for_each(|round| (0..self.tasks.len()).for_each(|task| work(round, task)));
        }
        share_out(|team| {
            let run = Run::new(self, rounds, team.threads);
            if !team.is_timed {
                return team
                    .run(self.ends.len() / 2, |thread| run.help(thread, |(round, task)| work(round, task)));
            }
            // When each strip would be free, with a thread for every task.
            let mut free = vec![Duration::ZERO; self.ends.len()];
            run.help(0, |(round, task)| {
                let start = Instant::now();
                work(round, task);
                let end =
                    self.strips(task).map(|strip| free[strip]).max().unwrap_or_default() + start.elapsed();
                self.strips(task).for_each(|strip| free[strip] = end);
            });
            team.note_span(free.into_iter().max().unwrap_or_default());
        });
    }

    fn strips(&self, task: usize) -> impl Iterator<Item = usize> {
        self.claims[self.tasks[task].claims.clone()].iter().map(|claim| claim.strip)
    }
}

/// The state of a graph while it runs.
struct Run<'a> {
    graph: &'a Graph,
    rounds: usize,
    /// For each task, the strips that its next turn still waits for.
    waits: Scratch<AtomicUsize>,
    /// Each thread's turns that are ready, the latest last.
    ready: Scratch<Padded<Mutex<Scratch<Turn>>>>,
    /// The tasks that have not had their last turn.
    unfinished: AtomicUsize,
    has_panicked: AtomicBool,
}

impl<'a> Run<'a> {
    fn new(graph: &'a Graph, rounds: usize, threads: usize) -> Self {
        let run = Self {
            graph,
            rounds,
            waits: graph.tasks.iter().map(|task| (task.claims.len() - task.unshared).into()).scratch(),
            ready: (0..threads).map(|_| Padded(Mutex::new(Scratch::new()))).scratch(),
            unfinished: (graph.tasks.len() * rounds.min(1)).into(),
            has_panicked: false.into(),
        };
        run.ready.iter().for_each(|ready| lock(&ready.0).reserve(graph.tasks.len()));
        for task in (0..graph.tasks.len()).filter(|&task| run.waits[task].load(Relaxed) == 0) {
            lock(&run.ready[run.home(task)].0).push((0, task));
        }
        run.ready.iter().step_by(2).for_each(|ready| lock(&ready.0).reverse());
        run
    }

    /// The thread whose cache a task's first strip is likely in.
    fn home(&self, task: usize) -> usize {
        self.graph.strips(task).next().unwrap_or(0) * self.ready.len() / self.graph.ends.len()
    }

    /// Takes turns until there are none to come: the thread's own, and else others' oldest.
    fn help(&self, thread: usize, mut work: impl FnMut(Turn)) {
        struct Alarm<'a>(&'a AtomicBool);
        impl Drop for Alarm<'_> {
            fn drop(&mut self) {
                self.0.fetch_or(std::thread::panicking(), Relaxed);
            }
        }
        let (_alarm, mut idle) = (Alarm(&self.has_panicked), 0_u8);
        while self.unfinished.load(Relaxed) > 0 && !self.has_panicked.load(Relaxed) {
            let own = lock(&self.ready[thread].0).pop();
            let oldest = |ready: &Padded<Mutex<Scratch<Turn>>>| {
                ready.0.try_lock().ok().filter(|it| !it.is_empty()).map(|mut it| it.remove(0))
            };
            let mut others = self.ready[thread + 1..].iter().chain(&self.ready[..thread]);
            match own.or_else(|| others.find_map(oldest)) {
                Some(turn) => self.take(turn, &mut work),
                None => (0..8).for_each(|_| {
                    idle = idle.wrapping_add(1);
                    pause(idle);
                }),
            }
        }
    }

    fn take(&self, (round, task): Turn, work: &mut impl FnMut(Turn)) {
        let claims = &self.graph.claims[self.graph.tasks[task].claims.clone()];
        self.waits[task].store(claims.len(), Relaxed);
        work((round, task));
        for claim in claims {
            let first = self.graph.ends[claim.strip].map_or(task, |ends| ends.0);
            let (round, next) = claim.next.map_or((round + 1, first), |next| (round, next));
            if round < self.rounds && self.waits[next].fetch_sub(1, AcqRel) == 1 {
                lock(&self.ready[self.home(next)].0).push((round, next));
            }
        }
        if round + 1 == self.rounds {
            self.unfinished.fetch_sub(1, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parallel::lead;

    #[test]
    fn each_strip_sees_its_tasks_in_order_on_any_threads() {
        let mut random = fastrand::Rng::with_seed(1);
        for threads in [1, 2, 5] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let (mut graph, seen) = (Graph::new(30), [const { Mutex::new(Vec::new()) }; 30]);
            (0..50).for_each(|task| graph.add(random.choose_multiple(0..30, 1 + task % 4)));
            let note =
                |round, task| graph.strips(task).for_each(|strip| lock(&seen[strip]).push((round, task)));
            pool.install(|| lead(usize::MAX, || graph.run(7, note)));
            assert!(seen.iter().all(|turns| lock(turns).is_sorted_by(|a, b| a < b)));
            assert_eq!(seen.iter().map(|turns| lock(turns).len()).sum::<usize>(), 7 * graph.claims.len());
        }
    }

    #[test]
    #[should_panic]
    fn a_panic_stops_the_others_waiting() {
        let mut graph = Graph::new(8);
        (0..7).for_each(|strip| graph.add(strip..strip + 2));
        lead(usize::MAX, || graph.run(3, |round, task| assert_ne!((round, task), (1, 5))));
    }
}
