//! Bodies that were made inside each other, and that their joints or their parts hold there.
//!
//! The load of such a *tangle* is its own stiffness, so stiffening against it would never end.

use super::Tally;
use crate::tuning::{MAX_PUSH_DEPTH, TANGLE_SPREAD, TANGLED};

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Tangles {
    pub any: bool,
    /// The zone's bodies in the last slice.
    bodies: usize,
}

impl Tangles {
    /// Returns the loads of all other contacts, if there is a tangle.
    /// `can_tangle` tells whether there are joints or compounds.
    pub fn follow(&mut self, tally: Tally, bodies: usize, can_tangle: impl Fn() -> bool) -> Option<Tally> {
        // Those that wake, or come from another zone, bring their loads along.
        let deepest_new = if bodies > self.bodies { tally.deepest } else { tally.deepest_new };
        let any = if self.any { tally.deep > 0.0 } else { deepest_new > TANGLED[0] && can_tangle() };
        *self = Self { any, bodies };
        any.then(|| Tally {
            overlap: (tally.overlap - tally.deep_overlap).max(0.0),
            sag: (tally.sag - TANGLE_SPREAD * MAX_PUSH_DEPTH * tally.deep).max(0.0),
            most_crushed: 0.0,
            ..tally
        })
    }
}
