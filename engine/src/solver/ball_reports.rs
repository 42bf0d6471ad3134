//! What the contacts between plain balls tell after a slice.

use wide::u32x8;

use super::ball_batch::Batch;
use super::balls::BallContacts;
use super::batches::Paired;
use super::cohesion::BallCohesion;
use super::report::{Impulses, Solved};
use super::sides::velocities;
use crate::bodies::Table;
use crate::colouring::live_lanes;
use crate::math::{LaneOps, Lanes};
use crate::pace::Reading;

const ZERO: Lanes = Lanes::ZERO;

impl BallContacts {
    /// The contacts of the last slice.
    pub fn solved(&self) -> impl Iterator<Item = Solved> {
        self.batches.iter().enumerate().flat_map(move |(index, batch)| {
            live_lanes(&batch.a.rows().to_array()).map(move |lane| self.report(index, lane))
        })
    }

    /// Those of one row.
    pub fn solved_at(&self, row: u32) -> impl Iterator<Item = Solved> {
        let row = u32x8::splat(row.wrapping_sub(self.start as u32));
        self.batches.iter().enumerate().flat_map(move |(index, batch)| {
            self.reports(index, bytemuck::cast(batch.a.rows().simd_eq(row) | batch.b.rows().simd_eq(row)))
        })
    }

    /// Those that have pushed, and bounced or approached at `speed` or more.
    pub fn struck(&self, speed: f32, bodies: &Table) -> impl Iterator<Item = Solved> {
        let bounce_speed = |index: usize| self.rebounds.get(index).map_or(ZERO, |it| it.speed);
        // Cohesion may outweigh a push in the total.
        let pushed = move |index: usize, batch: &Batch| {
            batch.total_impulse.greater(batch.normal_impulse).greater(bounce_speed(index)).simd_gt(ZERO)
        };
        let batches =
            self.batches.iter().enumerate().filter(move |(index, batch)| pushed(*index, batch).any());
        batches.flat_map(move |(index, batch)| {
            let [a, b] = [&batch.a, &batch.b].map(|rows| velocities(bodies, self.start, rows).linear);
            let fastest = (a - b).dot(batch.normal).greater(bounce_speed(index));
            self.reports(index, pushed(index, batch) & fastest.simd_ge(speed))
        })
    }

    /// The contacts of a batch that are in a mask.
    fn reports(&self, index: usize, mask: Lanes) -> impl Iterator<Item = Solved> {
        self.batches[index].live(mask).map(move |lane| self.report(index, lane))
    }

    /// Those that have acted in this step and carry no load now, so that nothing remembers them.
    pub fn parted(&self) -> impl Iterator<Item = Solved> {
        self.batches.iter().enumerate().flat_map(move |(index, batch)| {
            let acted = (batch.total_impulse.abs() + batch.total_tangent.abs()).simd_gt(ZERO);
            self.reports(index, acted & batch.normal_impulse.simd_le(ZERO))
        })
    }

    #[inline(always)]
    fn report(&self, index: usize, lane: usize) -> Solved {
        let batch = &self.batches[index];
        let (normal, at) = (batch.normal.lane(lane), |lanes: &Lanes| lanes.as_array()[lane]);
        let start_gap = at(&self.true_start_gaps(index));
        let gap = start_gap + (at(&batch.gap) - at(&batch.start_gap));
        let sunk = (-0.5 * gap).max(0.0);
        Solved {
            rows: [batch.a.row(lane), batch.b.row(lane)].map(|row| self.start as u32 + row),
            parts: [0; 2],
            obstacle: None,
            normal,
            arms: [normal * (at(&batch.radius_a) - sunk), -normal * (at(&batch.radius_b) - sunk)],
            start_gap,
            gap,
            thickness: at(&batch.radius_a).min(at(&batch.radius_b)),
            impulses: Impulses {
                total_normal: at(&batch.total_impulse),
                total_tangent: at(&batch.total_tangent),
            },
            bounce_speed: self.rebounds.get(index).map_or(0.0, |rebound| at(&rebound.speed)),
            colour: self.colours.of(index) as u32,
        }
    }

    /// A batch's own gaps leave out the overlap that [does not push](super::gauge::Stiffnesses).
    #[inline(always)]
    pub(super) fn true_start_gaps(&self, index: usize) -> Lanes {
        let batch = &self.batches[index];
        -Lanes::from(self.gauges[index].overlap) * batch.radius_a.lesser(batch.radius_b)
    }

    /// Adds the contacts that overlap by more than `least`.
    pub fn read_loads(&self, least: f32, readings: &mut Vec<Reading>) {
        for (batch, gauge) in self.batches.iter().zip(&self.gauges).filter(|_| self.tally.deepest > least) {
            let lanes = batch.live(gauge.deeper_than(least));
            readings.extend(lanes.map(|lane| gauge.reading(lane, self.start, batch.rows())));
        }
        for (batch, BallCohesion { cohesion, .. }) in self.batches.iter().zip(&self.cohesions) {
            let lanes = batch.live(cohesion.crush.simd_gt(least.max(0.0)));
            readings.extend(lanes.map(|lane| cohesion.reading(lane, self.start, batch.rows())));
        }
    }

    /// The rows of the contacts that are about to be struck hard, counted from the start of their window.
    pub fn hit_rows(&self) -> impl Iterator<Item = u32> {
        self.batches.iter().zip(&self.gauges).flat_map(|(batch, gauge)| gauge.hit_rows(batch.rows()))
    }
}
