//! What the stages remember between steps. A world runs without it, but only with it does a
//! restored world repeat the original bit for bit.

use serde::{Deserialize, Serialize};

use super::World;
use crate::bodies::{BodyId, Column, Squeeze};
use crate::broad::BroadCache;
use crate::fluid::FluidPace;
use crate::joints::Reaction;
use crate::pace::Pace;
use crate::sleep::{Island, Sleep, Watch};
use crate::solver::Saved;
use crate::zones::{Account, Zone, Zones};

#[derive(Serialize, Deserialize)]
pub(crate) struct Caches {
    zones: Vec<ZoneCache>,
    account: Account,
    last_rows: Vec<u32>,
    /// These two have one value, or one for each row.
    zone_of_rows: Vec<u8>,
    squeezes: Vec<Squeeze>,
    fluid: FluidPace,
    reactions: Vec<Reaction>,
    watch: Watch,
    islands: Vec<Island>,
    touching: Vec<[BodyId; 2]>,
    hitting: Vec<[BodyId; 2]>,
}

#[derive(Serialize, Deserialize)]
struct ZoneCache {
    /// `None` if the next step sorts anyway.
    broad: Option<BroadCache>,
    impulses: Saved,
    pace: Pace,
    is_dry: bool,
}

impl World {
    pub(crate) fn caches(&self) -> Caches {
        let zone = |zone: &Zone| ZoneCache {
            broad: (!self.store.rows_changed && !zone.broad.groups.is_empty()).then(|| zone.broad.cache()),
            impulses: zone.solver.save(1, |row| Some((0, row))).remove(0),
            pace: zone.pace,
            is_dry: zone.is_dry,
        };
        Caches {
            zones: self.zones.all.iter().map(zone).collect(),
            account: self.zones.account,
            last_rows: self.store.dynamic.last_row.clone(),
            zone_of_rows: self.store.dynamic.zone.values().to_vec(),
            squeezes: self.store.dynamic.squeeze.values().to_vec(),
            fluid: self.fluid.pace,
            reactions: self.joints.reactions.clone(),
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
        let fits = sleepers.into_iter().eq(awake..rows)
            && caches.last_rows.len() == rows
            && caches.reactions.len() == self.joints.reactions.len()
            && caches.watch.is_valid();
        fits.then_some(())?;
        let (zone_of_rows, squeezes) = (column(caches.zone_of_rows, rows)?, column(caches.squeezes, rows)?);
        let are_paired = caches.zones.iter().all(|zone| zone.broad.is_some());
        let zones = restore_zones(caches.zones, &zone_of_rows, awake, are_paired)?;

        (self.store.awake, self.store.rows_changed) = (awake, !are_paired);
        let bodies = &mut self.store.dynamic;
        (bodies.last_row, bodies.zone, bodies.squeeze) = (caches.last_rows, zone_of_rows, squeezes);
        self.zones = Zones { all: zones, current: 0, account: caches.account };
        self.fluid.pace = caches.fluid;
        (self.joints.reactions, self.joints.changed) = (caches.reactions, true);
        self.sleep = Sleep::default();
        self.sleep.watch = caches.watch;
        self.sleep.adopt(caches.islands, &self.store);
        (self.events.touching, self.events.hitting) = (caches.touching, caches.hitting);
        Some(())
    }
}

fn column<T: Copy + Default + PartialEq>(values: Vec<T>, rows: usize) -> Option<Column<T>> {
    let mut column = Column::default();
    column.reset(rows, values.first().copied().unwrap_or_default());
    if values.len() > 1 {
        *column.spread() = (values.len() == rows).then_some(values)?;
    }
    Some(column)
}

/// Zones that `are_paired` have their rows in order, and keep their pairs.
fn restore_zones(
    caches: Vec<ZoneCache>,
    zone_of: &Column<u8>,
    awake: usize,
    are_paired: bool,
) -> Option<Vec<Zone>> {
    let fits = (1..=Zones::MOST).contains(&caches.len())
        && zone_of.values().iter().all(|&zone| usize::from(zone) < caches.len())
        && (!are_paired || zone_of.values_in(0..awake).is_sorted());
    fits.then_some(())?;
    let zones = caches.into_iter().zip(0..).map(|(ZoneCache { broad, impulses, pace, is_dry }, index)| {
        let rows = (0..awake).filter(|&row| zone_of[row] == index).count();
        let broad =
            broad.filter(|_| are_paired).map_or(Some(Default::default()), |broad| broad.restore(rows))?;
        let mut zone = Zone { pace, broad, rows, is_dry, ..Zone::default() };
        zone.solver.restore(impulses);
        Some(zone)
    });
    zones.collect()
}
