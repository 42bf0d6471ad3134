//! The threads that the engine runs on.
//!
//! Rayon's global pool must never start: a forked process would inherit it without its threads, and wait for
//! them for ever. So each calling thread is a pool of one, and large jobs go to a pool that belongs to one process.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Failure, Outcome};

const MAX_THREADS: usize = 1024;

/// The pool for large jobs, which starts when the first comes.
struct Shared {
    /// Zero leaves the count to rayon.
    count: usize,
    /// The pool, and the process that started it.
    started: Option<(Arc<ThreadPool>, u32)>,
}

static SHARED: Mutex<Shared> = Mutex::new(Shared { count: 0, started: None });

thread_local! {
    static OWN: OnceCell<Option<ThreadPool>> = const { OnceCell::new() };
}

/// Lends the shared pool's state. The interpreter is held, so no fork can come while it is locked.
fn with_shared<T>(_: Python, work: impl FnOnce(&mut Shared) -> T) -> T {
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    // To drop a parent's pool would signal threads that this process does not have.
    std::mem::forget(shared.started.take_if(|(_, starter)| *starter != process::id()));
    work(&mut shared)
}

/// The pool for large jobs.
pub fn pool(py: Python) -> Outcome<Arc<ThreadPool>> {
    with_shared(py, |shared| {
        if let Some((pool, _)) = &shared.started {
            return Ok(pool.clone());
        }
        let builder = ThreadPoolBuilder::new().num_threads(shared.count).thread_name(|_| "shingle".into());
        let pool = builder.build().map_err(|it| PyOSError::new_err(format!("cannot start threads: {it}")))?;
        Ok(shared.started.insert((Arc::new(pool), process::id())).0.clone())
    })
}

/// Runs the engine on this thread. A panic would be a `BaseException`, which `except Exception` lets through.
#[inline]
pub fn guarded<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    OWN.with(|own| {
        _ = own.get_or_init(|| ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok())
    });
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(PyRuntimeError::new_err(format!("a fault in Shingle: {}", text.unwrap_or("it panicked"))).into())
    })
}

/// Runs a long job that needs no world's lock, in the pool and without the interpreter.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    let pool = pool(py)?;
    py.detach(|| guarded(|| pool.install(work)))
}

/// How many threads large worlds and batches of worlds run on.
#[pyfunction]
pub fn threads(py: Python) -> Outcome<usize> {
    Ok(pool(py)?.current_num_threads())
}

/// Chooses how many threads to run on, or one for each core with `None`. Results are the same for any number.
#[pyfunction]
pub fn set_threads(py: Python, count: Option<i64>) -> Outcome {
    if let Some(count) = count.filter(|&count| !(1..=MAX_THREADS as i64).contains(&count)) {
        return Err(Failure::value(format!("count must be from 1 to {MAX_THREADS}, but is {count}")));
    }
    with_shared(py, |shared| *shared = Shared { count: count.unwrap_or(0) as usize, started: None });
    Ok(())
}
