//! What the stages remember between steps. A world runs without it, but only with it does a
//! restored world repeat the original bit for bit.

use serde::{Deserialize, Serialize};

use super::World;
use crate::bodies::BodyId;
use crate::broad::BroadCache;
use crate::sleep::{Island, Sleep, Watch};
use crate::solver::{Saved, Solver};

#[derive(Serialize, Deserialize)]
pub(crate) struct Caches {
    /// `None` if the next step sorts anyway.
    broad: Option<BroadCache>,
    last_rows: Vec<u32>,
    impulses: Saved,
    substep: f32,
    watch: Watch,
    islands: Vec<Island>,
    touching: Vec<[BodyId; 2]>,
    hitting: Vec<[BodyId; 2]>,
}

impl World {
    pub(crate) fn caches(&self) -> Caches {
        let is_current = !self.store.rows_changed && !self.broad.groups.is_empty();
        Caches {
            broad: is_current.then(|| self.broad.cache()),
            last_rows: self.store.dynamic.last_row.clone(),
            impulses: self.solver.impulses(),
            substep: self.solver.substep,
            watch: self.sleep.watch.clone(),
            islands: self.sleep.islands.values().cloned().collect(),
            touching: self.events.touching.clone(),
            hitting: self.events.hitting.clone(),
        }
    }

    /// Gives caches back to a world that has its bodies, all awake and in their old rows, and its
    /// joints. The islands' members fall asleep again. Returns `None`, and changes nothing, if
    /// the caches do not fit.
    pub(crate) fn restore_caches(&mut self, caches: Caches) -> Option<()> {
        let (rows, mut sleepers) = (self.store.dynamic.len(), Vec::new());
        for island in &caches.islands {
            for &id in &island.members {
                sleepers.push(self.store.find(id).ok().filter(|&place| self.store.is_awake(place))?.row);
            }
        }
        sleepers.sort_unstable();
        let awake = rows.checked_sub(sleepers.len())?;
        if !sleepers.into_iter().eq(awake..rows) || caches.last_rows.len() != rows || !caches.watch.is_valid()
        {
            return None;
        }
        let broad = caches.broad.map_or(Some(None), |broad| broad.restore(awake).map(Some))?;

        (self.store.awake, self.store.rows_changed) = (awake, broad.is_none());
        self.store.dynamic.last_row = caches.last_rows;
        self.broad = broad.unwrap_or_default();
        self.solver = Solver::default();
        self.solver.substep = caches.substep;
        self.solver.restore(caches.impulses);
        self.joints.changed = true;
        self.sleep = Sleep::default();
        self.sleep.watch = caches.watch;
        self.sleep.adopt(caches.islands, &self.store);
        (self.events.touching, self.events.hitting) = (caches.touching, caches.hitting);
        Some(())
    }
}
