//! The pool's threads that stand by during a step.
//!
//! A step has dozens of short loops, and waking a thread through rayon takes as long as some of them.
//! So helpers stay between loops, and watch for the next. Nothing waits for one to arrive: a busy
//! pool only leaves the leader more to do.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::lock;
use crate::math::{Board, pause};

/// The turns that an idle helper waits before it goes back to the pool: some 100 µs.
const PATIENCE: usize = 4096;

#[derive(Default)]
struct Shared {
    board: Board,
    /// How many jobs have been posted.
    round: AtomicUsize,
    /// The helpers that have been called and have not left.
    helpers: AtomicUsize,
    is_dismissed: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

#[derive(Clone, Default)]
pub struct Crew(Arc<Shared>);

thread_local!(static LAST: Cell<Option<Crew>> = const { Cell::new(None) });

impl Crew {
    /// Enters the pool, and runs `lead` with a crew that has been called already.
    pub fn muster<Output: Send>(lead: impl FnOnce(Self) -> Output + Send) -> Output {
        struct Dismissal<'a>(&'a Crew);
        impl Drop for Dismissal<'_> {
            fn drop(&mut self) {
                self.0.dismiss();
            }
        }
        // One that a late helper still holds cannot serve again.
        let crew = LAST.take().filter(|it| Arc::strong_count(&it.0) == 1).unwrap_or_default();
        let helpers = rayon::current_num_threads() - 1;
        crew.0.helpers.store(helpers, Relaxed);
        crew.0.is_dismissed.store(false, Relaxed);
        // Unlike `spawn`, `join` allocates nothing.
        let (output, ()) = rayon::join(
            || {
                let _dismissal = Dismissal(&crew);
                lead(crew.clone())
            },
            || crew.0.call(helpers),
        );
        LAST.set(Some(crew));
        output
    }

    /// Sends the helpers back to the pool, until the next job.
    pub fn dismiss(&self) {
        self.0.is_dismissed.store(true, Relaxed);
    }

    /// Runs `job` on this thread, and on up to `helpers` others that come while it lasts.
    pub fn run(&self, helpers: usize, job: &(dyn Fn() + Sync)) {
        let shared = &*self.0;
        let guarded =
            || _ = catch_unwind(AssertUnwindSafe(job)).map_err(|panic| *lock(&shared.panic) = Some(panic));
        shared.board.post(&guarded, || {
            shared.is_dismissed.store(false, Relaxed);
            shared.round.fetch_add(1, Relaxed);
            for _ in shared.helpers.load(Relaxed)..helpers {
                let shared = Arc::clone(&self.0);
                shared.helpers.fetch_add(1, Relaxed);
                rayon::spawn(move || shared.stand_by());
            }
            job();
        });
        let panic = lock(&shared.panic).take();
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }
}

impl Shared {
    /// Has so many threads stand by.
    fn call(&self, helpers: usize) {
        match helpers {
            0 => {}
            1 => self.stand_by(),
            _ => _ = rayon::join(|| self.call(helpers / 2), || self.call(helpers.div_ceil(2))),
        }
    }

    fn stand_by(&self) {
        let (mut seen, mut idle) = (0, 0);
        while idle < PATIENCE && !self.is_dismissed.load(Relaxed) {
            let round = self.round.load(Relaxed);
            if round == seen {
                idle += 1;
                pause(idle as u8);
            } else {
                (seen, idle) = (round, 0);
                self.board.take();
            }
        }
        self.helpers.fetch_sub(1, Relaxed);
    }
}
