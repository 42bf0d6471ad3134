//! The pool's threads that stand by during a step.
//!
//! A step has dozens of short loops, and waking a thread through rayon takes as long as some of them.
//! So helpers stay between loops, and watch for the next. Nothing waits for one to arrive: a busy
//! pool only leaves the leader more to do.

use std::any::Any;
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

/// The leader's end. Dropping it sends the helpers back to the pool.
#[derive(Default)]
pub struct Crew(Arc<Shared>);

impl Crew {
    /// Runs `job` on this thread, and on up to `helpers` others that come while it lasts.
    pub fn run(&self, helpers: usize, job: &(dyn Fn() + Sync)) {
        let shared = &*self.0;
        let guarded =
            || _ = catch_unwind(AssertUnwindSafe(job)).map_err(|panic| *lock(&shared.panic) = Some(panic));
        shared.board.post(&guarded, || {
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

impl Drop for Crew {
    fn drop(&mut self) {
        self.0.is_dismissed.store(true, Relaxed);
    }
}

impl Shared {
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
