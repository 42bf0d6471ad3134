//! What the stages remember between steps, and what the last step reported. A world runs without these, but
//! only with them does a restored world read as the original does, and repeat it bit for bit.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::World;
use crate::bodies::{BodyId, Build, Column, ObstacleChanges, Retuning, Squeeze, Stale, Tangle};
use crate::broad::{BroadCache, BroadPhase, Obstacles, Recent};
use crate::events::Events;
use crate::fluid::FluidPace;
use crate::joints::Reaction;
use crate::narrow::{Anchors, ContactGroup, NarrowPhase, PartContact};
use crate::pace::Pace;
use crate::pair_forces::PairCache;
use crate::sleep::{Island, Rim, Sleep, Watch};
use crate::solver::{Past, Saved};
use crate::stats::Stats;
use crate::zones::{Account, Zone, Zones};

#[derive(Serialize, Deserialize)]
pub(crate) struct Caches {
    zones: Vec<ZoneCache>,
    account: Account,
    awaits_scene: bool,
    last_rows: Vec<u32>,
    rows_changed: bool,
    obstacle_changes: ObstacleChanges,
    recent_obstacles: Recent,
    /// These columns have one value, or one for each row.
    stale: Vec<Stale>,
    zone_of_rows: Vec<u8>,
    squeezes: Vec<Squeeze>,
    stiffnesses: Vec<f32>,
    retunings: Vec<Retuning>,
    stirred: Vec<u8>,
    builds: Vec<Build>,
    tangles: Vec<Tangle>,
    fluid: FluidPace,
    pairs: PairCache,
    reactions: Vec<Reaction>,
    watch: Watch,
    rim: Rim,
    islands: Vec<Island>,
    events: Events,
    stats: Stats,
}

#[derive(Serialize, Deserialize)]
struct ZoneCache {
    /// `None` if the next step sorts anyway.
    broad: Option<BroadCache>,
    impulses: Saved,
    contacts: [Vec<Past>; 2],
    kept: Vec<Kept>,
    pace: Pace,
    is_dry: bool,
}

/// A group that keeps its manifolds: its index, its anchors, and those between bodies and with obstacles.
type Kept = (usize, Anchors, [Vec<PartContact>; 2]);

impl World {
    pub(crate) fn caches(&self) -> Caches {
        let zone = |zone: &Zone| ZoneCache {
            broad: (!zone.broad.groups.is_empty()).then(|| zone.broad.cache()),
            impulses: zone.solver.save(1, |row| Some((0, row))).remove(0),
            contacts: zone.solver.contacts(),
            kept: kept_manifolds(zone),
            pace: zone.pace,
            is_dry: zone.is_dry,
        };
        Caches {
            zones: self.zones.all.iter().map(zone).collect(),
            account: self.zones.account,
            awaits_scene: self.awaits_scene,
            last_rows: self.store.dynamic.last_row.clone(),
            rows_changed: self.store.rows_changed,
            obstacle_changes: self.store.obstacle_changes.clone(),
            recent_obstacles: self.obstacles.recent.clone(),
            stale: self.store.dynamic.stale.values().to_vec(),
            zone_of_rows: self.store.dynamic.zone.values().to_vec(),
            squeezes: self.store.dynamic.squeeze.values().to_vec(),
            stiffnesses: self.store.dynamic.stiffness.values().to_vec(),
            retunings: self.store.dynamic.retuning.values().to_vec(),
            stirred: self.store.dynamic.stirred.values().to_vec(),
            builds: self.store.dynamic.build.values().to_vec(),
            tangles: self.store.dynamic.tangle.values().to_vec(),
            fluid: self.fluid.pace,
            pairs: self.pair_forces.cache(),
            reactions: self.joints.reactions.clone(),
            rim: self.sleep.rim.clone(),
            watch: self.sleep.watch.clone(),
            islands: self.sleep.islands.values().cloned().collect(),
            events: self.events.clone(),
            stats: self.stats.clone(),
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
        // A rim is what the borders say it is, so that no body can go while one names it.
        let row_of =
            |id| self.store.find(id).ok().filter(|&place| self.store.is_awake(place)).map(|it| it.row);
        let mut borders: Vec<_> = caches.rim.touches().map(|touch| touch.bodies).collect();
        borders.iter().all(|&[id, _]| row_of(id).is_some_and(|row| row < awake)).then_some(())?;
        for island in &caches.islands {
            let members: FxHashSet<_> = island.members.iter().collect();
            island.border.iter().all(|touch| members.contains(&touch.bodies[0])).then_some(())?;
            borders.extend(island.border.iter().map(|touch| touch.bodies));
        }
        borders.sort_unstable();
        let is_mutual = |&[a, b]: &[BodyId; 2]| {
            borders.binary_search(&[b, a]).is_ok() && row_of(a).max(row_of(b)) >= Some(awake)
        };
        let fits = borders.iter().all(is_mutual)
            && sleepers.into_iter().eq(awake..rows)
            && (awake..rows).all(|row| !self.store.dynamic.is_among(row, self.pair_forces.involved()))
            && caches.last_rows.len() == rows
            && caches.reactions.len() == self.joints.reactions.len()
            && caches.rim.is_valid()
            && caches.watch.is_valid();
        fits.then_some(())?;
        let (zone_of_rows, squeezes) = (column(caches.zone_of_rows, rows)?, column(caches.squeezes, rows)?);
        let (stale, tangles) = (column(caches.stale, rows)?, column(caches.tangles, rows)?);
        let (stiffnesses, retunings) = (column(caches.stiffnesses, rows)?, column(caches.retunings, rows)?);
        let (stirred, builds) = (column(caches.stirred, rows)?, column(caches.builds, rows)?);
        let obstacles = caches.obstacle_changes.rows.is_empty().then(|| self.store.obstacles.len());
        let zones = restore_zones(caches.zones, &zone_of_rows, awake, caches.rows_changed, obstacles)?;

        (self.store.awake, self.store.rows_changed) = (awake, caches.rows_changed);
        self.store.obstacle_changes = caches.obstacle_changes;
        self.obstacles = Obstacles::new(&self.store.obstacles, caches.recent_obstacles);
        let bodies = &mut self.store.dynamic;
        (bodies.stale, bodies.tangle, bodies.stirred, bodies.build) = (stale, tangles, stirred, builds);
        (bodies.stiffness, bodies.retuning) = (stiffnesses, retunings);
        (bodies.last_row, bodies.zone, bodies.squeeze) = (caches.last_rows, zone_of_rows, squeezes);
        self.zones = Zones { all: zones, current: 0, account: caches.account };
        self.awaits_scene = caches.awaits_scene;
        self.fluid.pace = caches.fluid;
        self.pair_forces.restore_cache(caches.pairs, self.settings.wrap());
        for slot in self.joints.arena.filled.clone().into_ones() {
            self.joints.set_reaction(slot, caches.reactions[slot]);
        }
        self.sleep = Sleep::default();
        (self.sleep.watch, self.sleep.rim) = (caches.watch, caches.rim);
        self.sleep.adopt(caches.islands, &self.store);
        (self.events, self.stats) = (caches.events, caches.stats);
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

/// Unless `rows_changed`, the zones have their rows in order, and as they were paired.
fn restore_zones(
    caches: Vec<ZoneCache>,
    zone_of: &Column<u8>,
    awake: usize,
    rows_changed: bool,
    obstacles: Option<usize>,
) -> Option<Vec<Zone>> {
    let fits = (1..=Zones::MOST).contains(&caches.len())
        && zone_of.values().iter().all(|&zone| usize::from(zone) < caches.len())
        && (rows_changed || zone_of.values_in(0..awake).is_sorted());
    fits.then_some(())?;
    let zones = caches.into_iter().zip(0..).map(
        |(ZoneCache { broad, impulses, contacts, kept, pace, is_dry }, index)| {
            let rows = (0..awake).filter(|&row| zone_of[row] == index).count();
            let broad: BroadPhase = broad.map_or(Some(Default::default()), BroadCache::restore)?;
            (rows_changed || broad.groups.is_empty() || broad.strips.rows == rows).then_some(())?;
            let mut zone = Zone {
                pace,
                narrow: restore_manifolds(kept, &broad, obstacles)?,
                broad,
                rows,
                is_dry,
                ..Zone::default()
            };
            zone.solver.restore(impulses);
            zone.solver.restore_contacts(contacts);
            Some(zone)
        },
    );
    zones.collect()
}

fn kept_manifolds(Zone { broad, narrow, solver, .. }: &Zone) -> Vec<Kept> {
    let groups = narrow.groups.iter().take(broad.groups.len()).enumerate();
    let kept = groups.filter(|(_, group)| group.anchors.are_set()).map(
        |(index, ContactGroup { bodies, anchors, obstacles })| {
            // Those of a restored group have not gone to the solver yet.
            let [bodies, obstacles] = if bodies.are_new {
                [&bodies.contacts[..], &obstacles.contacts]
            } else {
                solver.manifolds(index)
            };
            (
                index,
                anchors.clone(),
                [bodies.to_vec(), anchors.ground.map_or(Vec::new(), |_| obstacles.to_vec())],
            )
        },
    );
    kept.collect()
}

/// The world has so many `obstacles`, unless those have changed.
fn restore_manifolds(kept: Vec<Kept>, broad: &BroadPhase, obstacles: Option<usize>) -> Option<NarrowPhase> {
    let mut groups = vec![ContactGroup::default(); broad.groups.len()];
    for (index, anchors, [between, grounded]) in kept {
        let group = groups.get_mut(index)?;
        let lies_in = |rows: Range<usize>, row: u32| {
            rows.contains(&(row as usize)) && (row as usize) < broad.solid_rows()
        };
        let is_between = |[a, b]: [u32; 2]| {
            a != b && [a, b].into_iter().all(|row| lies_in(broad.strips.window(index), row))
        };
        let is_grounded = |[a, b]: [u32; 2]| {
            lies_in(broad.strips.rows(index), a) && obstacles.is_none_or(|len| (b as usize) < len)
        };
        (between.iter().all(|it| is_between(it.rows)) && grounded.iter().all(|it| is_grounded(it.rows)))
            .then_some(())?;
        (group.bodies.contacts, group.obstacles.contacts, group.anchors) = (between, grounded, anchors);
        (group.bodies.are_new, group.obstacles.are_new) = (true, true);
    }
    Some(NarrowPhase { groups, ..NarrowPhase::default() })
}
