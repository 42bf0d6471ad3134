//! Lends a closure to other threads for the length of a call, without waiting for any to turn up.

use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::SeqCst};

type Job<'a> = &'a (dyn Fn() + Sync);

/// Where one job at a time is posted.
#[derive(Default)]
pub struct Board {
    /// A [`Job`] on the stack of [`post`](Self::post), or null.
    job: AtomicPtr<()>,
    /// The threads that may be looking at it.
    readers: AtomicUsize,
}

impl Board {
    /// Offers `job` while `meanwhile` runs, and then waits until all who took it are done.
    pub fn post(&self, job: Job, meanwhile: impl FnOnce()) {
        struct Withdrawal<'a>(&'a Board);
        impl Drop for Withdrawal<'_> {
            fn drop(&mut self) {
                self.0.job.store(null_mut(), SeqCst);
                for turn in (0..=u8::MAX).cycle().take_while(|_| self.0.readers.load(SeqCst) > 0) {
                    pause(turn);
                }
            }
        }
        let _withdrawal = Withdrawal(self);
        self.job.store((&raw const job).cast_mut().cast(), SeqCst);
        meanwhile();
    }

    /// Runs the job that is on offer, if there is one.
    pub fn take(&self) {
        struct Reader<'a>(&'a AtomicUsize);
        impl Drop for Reader<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, SeqCst);
            }
        }
        self.readers.fetch_add(1, SeqCst);
        let _reader = Reader(&self.readers);
        // SAFETY: this thread counted itself before it saw the pointer, and `post` clears the pointer
        // before it reads the count. So `post` neither returns nor unwinds until `_reader` is dropped.
        if let Some(job) = unsafe { self.job.load(SeqCst).cast::<Job>().as_ref() } {
            job();
        }
    }
}

/// One turn of a short wait. Now and then it makes way, as there may be more threads than cores.
pub fn pause(turn: u8) {
    if turn == u8::MAX { std::thread::yield_now() } else { std::hint::spin_loop() }
}
