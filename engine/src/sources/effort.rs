//! A bound on the work of fills, whose cost cannot be told from their size.

use std::cell::Cell;

use crate::error::Error;

/// The work that fills may still do. The unit is about one test of two boxes.
pub(crate) struct Effort(Cell<u64>);

impl Effort {
    /// What placing a convex part, or finding its nearest point, takes.
    pub const PART: usize = 8;

    pub fn up_to(limit: u64) -> Self {
        Self(Cell::new(limit))
    }

    #[inline]
    pub fn spend(&self, work: usize) {
        self.0.set(self.0.get().saturating_sub(work as u64));
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    pub fn check(&self) -> Result<(), Error> {
        let advice =
            "too many tests to find room for the fills: use simpler shapes, smaller regions or larger bodies";
        if self.is_spent() { Err(Error::Unsupported(advice)) } else { Ok(()) }
    }
}
