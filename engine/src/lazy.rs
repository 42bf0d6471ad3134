//! An index that is built only once it has been asked for so often that it will pay.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// How many scans cost about as much as building an index.
const SCANS_BEFORE_BUILDING: u32 = 24;

#[derive(Debug)]
pub struct Lazy<T> {
    requests: AtomicU32,
    built: OnceLock<Arc<T>>,
}

impl<T> Lazy<T> {
    /// One caller builds while the others go on scanning. None may wait: the builder uses the
    /// pool, where it can pick up a task that searches too.
    #[inline]
    pub fn get(&self, build: impl FnOnce() -> T) -> Option<&T> {
        if self.built.get().is_none() && self.requests.fetch_add(1, Relaxed) == SCANS_BEFORE_BUILDING {
            self.force(build);
        }
        self.built()
    }

    /// Builds it now, unless that is done.
    pub fn force(&self, build: impl FnOnce() -> T) {
        if self.built.get().is_none() {
            let built = Arc::new(build());
            self.built.get_or_init(|| built);
        }
    }

    #[inline]
    pub fn built(&self) -> Option<&T> {
        self.built.get().map(Arc::as_ref)
    }
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { requests: AtomicU32::new(0), built: OnceLock::new() }
    }
}

impl<T> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self { built: self.built.clone(), ..Self::default() }
    }
}
