//! Lets a strip keep its manifolds while its bodies have barely moved against each other.

use std::ops::Range;

use crate::bodies::Table;
use crate::math::{LaneOps, Lanes, Record, Records, Vec2s, WIDTH, lanes_of, load, wrap_angles};
use crate::tuning::KEPT_TRAVEL;

/// The poses of a group's bodies when its manifolds were found. Empty if they were not calm.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Anchors {
    /// The columns x, y and angle.
    poses: [Vec<f32>; 3],
    /// That of the thinnest part.
    pub thickness: f32,
    /// How far each body has moved since. Empty if the manifolds are new.
    #[cfg_attr(feature = "snapshots", serde(skip))]
    pub shifts: Vec<Record>,
}

/// Bounds on the displacements of some bodies.
struct Extent {
    /// The most towards -x, x, -y and y.
    reach: [Lanes; 4],
    swing: Lanes,
}

impl Extent {
    const EMPTY: Self = Self { reach: [Lanes::splat(f32::NEG_INFINITY); 4], swing: Lanes::ZERO };

    /// Adds the lanes of a mask. `swing` is how far turning moves their outlines.
    #[inline(always)]
    fn add(&mut self, mask: Lanes, shift: Vec2s, swing: Lanes) {
        for (most, reach) in self.reach.iter_mut().zip([-shift.x, shift.x, -shift.y, shift.y]) {
            *most = mask.select(reach.greater(*most), *most);
        }
        self.swing = (mask & swing.abs()).greater(self.swing);
    }

    /// The most that any point has moved against any other, along one axis.
    fn spread(&self) -> f32 {
        let [left, right, down, up] = self.reach.map(LaneOps::largest);
        (left + right).max(down + up) + 2.0 * self.swing.largest()
    }
}

/// The rows between two looks at whether it is worth going on.
const RUN: usize = 16 * WIDTH;

impl Anchors {
    pub fn are_set(&self) -> bool {
        !self.poses[0].is_empty()
    }

    /// Notes the poses of `rows`, if those are likely to stay for a few slices of `dt`.
    pub fn set(&mut self, bodies: &Table, rows: Range<usize>, thickness: f32, dt: f32) {
        self.clear();
        self.thickness = thickness;
        if self.are_calm(bodies, rows.clone(), 2.0 * dt, |_| Records::default()) {
            for (poses, column) in self.poses.iter_mut().zip([&bodies.x, &bodies.y, &bodies.angle]) {
                poses.extend_from_slice(&column[rows.clone()]);
            }
        }
    }

    pub fn clear(&mut self) {
        self.poses.iter_mut().for_each(Vec::clear);
        self.shifts.clear();
    }

    /// Whether the manifolds hold for another slice of `dt`. If so, it finds the shifts.
    pub fn hold(&mut self, bodies: &Table, rows: Range<usize>, dt: f32) -> bool {
        let (mut shifts, [x, y, angle]) = (std::mem::take(&mut self.shifts), &self.poses);
        shifts.clear();
        let holds = self.are_set()
            && self.poses.iter().all(|column| column.len() == rows.len())
            && self.are_calm(bodies, rows.clone(), dt, |start| {
                let linear = bodies.positions(start) - Vec2s::load(x, y, start - rows.start);
                let angular = wrap_angles(load(&bodies.angle, start) - load(angle, start - rows.start));
                let shift = Records { linear, angular, inverse: Lanes::ZERO };
                shifts.extend(shift.to_array());
                shift
            });
        self.shifts = shifts;
        holds
    }

    /// Whether the rows stay close enough for a time `ahead`, given how far each eight have moved.
    #[inline(always)]
    fn are_calm(
        &self,
        bodies: &Table,
        rows: Range<usize>,
        ahead: f32,
        mut moved: impl FnMut(usize) -> Records,
    ) -> bool {
        let (mut now, mut then) = (Extent::EMPTY, Extent::EMPTY);
        rows.clone().step_by(RUN).all(|first| {
            for start in (first..rows.end).take(RUN).step_by(WIDTH) {
                let is_live = lanes_of(|lane| lane as f32).simd_lt((rows.end - start) as f32);
                let (Records { linear, angular, .. }, radius) = (moved(start), load(&bodies.radius, start));
                now.add(is_live, linear, angular * radius);
                let turned = angular + load(&bodies.spin, start) * ahead;
                then.add(is_live, linear + bodies.velocities(start) * ahead, turned * radius);
            }
            now.spread().max(then.spread()) <= KEPT_TRAVEL * self.thickness
        })
    }
}
