//! Where the members are at some moment of a slice.

use educe::Educe;
use glam::Vec2;
use rayon::prelude::*;

use super::matrix::Cutoffs;
use super::members::Members;
use super::tuning::PATCH;
use crate::bodies::{Store, Table};
use crate::math::{
    LaneOps, Lanes, Lookup, Record, Records, ToScratch, Vec2s, WIDTH, Wrap, lanes_of, sample_rows,
    with_best_simd,
};
use crate::solver::Motions;
use crate::{buffer, parallel};

/// Added to the row of a member that is fixed or kinematic.
pub(super) const OBSTACLE: u32 = 1 << 30;

/// Where a body is put whose position is not finite. Offsets to it stay finite.
const FAR: f32 = 1e30;

#[derive(Clone, Copy)]
pub(crate) struct Sites<'a> {
    pub bodies: &'a Table,
    pub obstacles: &'a Table,
    pub wrap: Wrap,
    /// What the solver has made of the dynamic bodies, unless their columns are up to date.
    pub motions: Option<&'a Motions>,
    /// How far the obstacles' columns are behind.
    pub elapsed: f32,
}

impl<'a> Sites<'a> {
    /// As the columns have them.
    pub fn of(store: &'a Store, wrap: Wrap) -> Self {
        Self { bodies: &store.dynamic, obstacles: &store.obstacles, wrap, motions: None, elapsed: 0.0 }
    }

    /// The table of a member's row, and its row there.
    #[inline]
    pub(super) fn table(&self, row: u32) -> (&'a Table, usize) {
        (if row < OBSTACLE { self.bodies } else { self.obstacles }, (row % OBSTACLE) as usize)
    }

    #[inline]
    fn position(&self, row: u32) -> Vec2 {
        let (table, at) = self.table(row);
        match self.motions {
            _ if row >= OBSTACLE => table.position(at) + table.velocity(at) * self.elapsed,
            Some(motions) => table.position(at) + motions.shifts[at].linear,
            None => table.position(at),
        }
    }

    #[inline]
    pub(super) fn velocity(&self, row: u32) -> Vec2 {
        let (table, at) = self.table(row);
        self.motions.filter(|_| row < OBSTACLE).map_or(table.velocity(at), |it| it.velocities[at].linear)
    }

    /// For up to eight members. The last fills out the lanes.
    #[inline(always)]
    fn positions(&self, rows: &[u32]) -> Vec2s {
        let Some(rows) = dynamic_eight(rows) else {
            return Vec2s::of(|lane| self.position(rows[lane.min(rows.len() - 1)]));
        };
        let start = Vec2s::pick(&self.bodies.x, &self.bodies.y, &rows);
        self.motions.map_or(start, |motions| start + Records::gather(&motions.shifts, &rows).linear)
    }

    #[inline(always)]
    pub(super) fn velocities(&self, rows: &[u32]) -> Vec2s {
        match (dynamic_eight(rows), self.motions) {
            (None, _) => Vec2s::of(|lane| self.velocity(rows[lane.min(rows.len() - 1)])),
            (Some(rows), Some(motions)) => Records::gather(&motions.velocities, &rows).linear,
            (Some(rows), None) => Vec2s::pick(&self.bodies.velocity_x, &self.bodies.velocity_y, &rows),
        }
    }

    /// Makes this where the members' anchors are.
    pub(super) fn anchor(&self, members: &mut Members) {
        let chunks = (
            members.x.par_chunks_mut(PATCH),
            members.y.par_chunks_mut(PATCH),
            members.rows.par_chunks(PATCH),
        );
        parallel::each(chunks, |(x, y, rows)| {
            for (rows, start) in rows.chunks(WIDTH).zip((0..).step_by(WIDTH)) {
                let position = self.wrap.inside(finite(self.positions(rows)));
                crate::math::store(x, start, position.x);
                crate::math::store(y, start, position.y);
            }
        });
    }
}

/// The rows, if they are eight and all dynamic.
#[inline(always)]
pub(super) fn dynamic_eight(rows: &[u32]) -> Option<Lookup> {
    let rows: &[u32; WIDTH] = rows.first_chunk()?;
    wide::u32x8::from_array(*rows).simd_lt(wide::u32x8::splat(OBSTACLE)).all().then(|| Lookup::new(*rows))
}

#[inline(always)]
fn finite(vector: Vec2s) -> Vec2s {
    let far = Lanes::splat(FAR);
    Vec2s { x: vector.x.within(-far, far), y: vector.y.within(-far, far) }
}

/// What neighbours read of each other: a record for each slot, and spare ones up to whole lanes.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(super) struct Places {
    /// With the class. One that has crossed a seam since the last search stays on its anchor's side.
    pub positions: Vec<Record>,
    /// Empty unless a law reads them.
    pub velocities: Vec<Record>,
}

/// What [`Places::load`] found.
pub(super) struct Change {
    /// Whether any position has other bits than before.
    pub has_moved: bool,
    /// The furthest that a member is from its anchor, beside the way that all have gone together.
    pub furthest: f32,
}

impl Places {
    pub fn load(
        &mut self,
        sites: Sites,
        members: &Members,
        cutoffs: &Cutoffs,
        has_velocities: bool,
    ) -> Change {
        let padded = members.len().next_multiple_of(WIDTH);
        buffer::fit(&mut self.positions, padded);
        buffer::fit(&mut self.velocities, if has_velocities { padded } else { 0 });
        let moved =
            |slot: usize| sites.wrap.shortest(sites.position(members.rows[slot]) - members.anchor(slot));
        let sample = sample_rows(members.len()).step_by(4);
        let drift = sample.clone().map(moved).sum::<Vec2>() / sample.len() as f32;
        let drift = Vec2s::splat(if drift.is_finite() { drift } else { Vec2::ZERO });

        let quarter_lap = 0.25 * sites.wrap.narrowest();
        let mut velocities = self.velocities.chunks_mut(PATCH);
        let mut patches =
            self.positions.chunks_mut(PATCH).map(|it| (it, velocities.next().unwrap_or_default())).scratch();
        let changes =
            parallel::map(patches.par_iter_mut().enumerate(), |(patch, (positions, velocities))| {
                let slots = patch * PATCH..members.len().min((patch + 1) * PATCH);
                let (rows, species) = (&members.rows[slots.clone()], &members.species[slots.clone()]);
                with_best_simd!(_, [positions, velocities], {
                    let (mut furthest, mut differs) = (Lanes::ZERO, Lanes::ZERO);
                    for (block, (records, rows)) in
                        positions.as_chunks_mut().0.iter_mut().zip(rows.chunks(WIDTH)).enumerate()
                    {
                        let (start, last) = (block * WIDTH, rows.len() - 1);
                        let anchor = match last + 1 {
                            WIDTH => Vec2s::load(&members.x, &members.y, slots.start + start),
                            _ => Vec2s::of(|lane| members.anchor(slots.start + start + lane.min(last))),
                        };
                        let position = finite(sites.positions(rows));
                        let has_crossed =
                            (position - anchor).length_squared().simd_gt(quarter_lap * quarter_lap).any();
                        let linear = if has_crossed {
                            position - sites.wrap.laps(position - anchor)
                        } else {
                            position
                        };
                        let angular = match cutoffs.classes {
                            1 => Lanes::ZERO,
                            _ => lanes_of(|lane| cutoffs.class_of(species[start + lane.min(last)]) as f32),
                        };
                        furthest = (linear - anchor - drift).length_squared().greater(furthest);
                        let new = Records { linear, angular, inverse: Lanes::ZERO }.to_array();
                        let [old, twos] =
                            [std::mem::replace(records, new), new].map(bytemuck::cast::<_, [Lanes; 4]>);
                        differs =
                            old.into_iter().zip(twos).fold(differs, |any, (old, new)| any | old.simd_ne(new));
                    }
                    for (records, rows) in velocities.as_chunks_mut().0.iter_mut().zip(rows.chunks(WIDTH)) {
                        *records = Records { linear: finite(sites.velocities(rows)), ..Records::default() }
                            .to_array();
                    }
                    (differs.any(), furthest.largest())
                })
            });
        Change {
            has_moved: changes.iter().any(|change| change.0),
            furthest: changes.iter().map(|change| change.1).fold(0.0, f32::max).sqrt(),
        }
    }
}
