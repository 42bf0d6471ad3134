//! Lets a strip keep its manifolds while its bodies have barely moved against each other, and against the ground.

use std::ops::Range;

use educe::Educe;
use glam::{BVec2, Vec2};

use crate::bodies::Table;
use crate::math::{LaneOps, Lanes, Record, Records, Vec2s, WIDTH, lanes_of, load, wrap_angles};
use crate::tuning::KEPT_TRAVEL;

/// The poses of a group's bodies when its manifolds were found. Empty if they were not calm.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Anchors {
    /// The columns x, y and angle.
    poses: [Vec<f32>; 3],
    /// That of the thinnest part.
    pub thickness: f32,
    /// If the contacts with obstacles were found at these poses too, and still hold: the fall that they foresaw.
    pub ground: Option<f32>,
    /// How far each body has moved since, until the solver takes it. Empty if the manifolds are new.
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

    /// The most that any point has moved along one axis: against any other, and against the ground.
    #[inline(always)]
    fn spread(&self) -> Vec2 {
        let ([left, right, down, up], swing) = (self.reach.map(LaneOps::largest), self.swing.largest());
        Vec2::new((left + right).max(down + up) + 2.0 * swing, left.max(right).max(down).max(up) + swing)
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
        if self.are_calm(bodies, rows.clone(), 2.0 * dt, |_| Records::default()).x {
            for (poses, column) in self.poses.iter_mut().zip([&bodies.x, &bodies.y, &bodies.angle]) {
                poses.extend_from_slice(&column[rows.clone()]);
            }
        }
    }

    pub fn clear(&mut self) {
        self.poses.iter_mut().for_each(Vec::clear);
        self.shifts.clear();
        self.ground = None;
    }

    /// Whether the manifolds hold for another slice of `dt`. If so, it finds the shifts.
    pub fn hold(&mut self, bodies: &Table, rows: Range<usize>, dt: f32) -> bool {
        let (mut shifts, [x, y, angle]) = (std::mem::take(&mut self.shifts), &self.poses);
        shifts.clear();
        let moved = |start: usize| {
            let linear = bodies.positions(start) - Vec2s::load(x, y, start - rows.start);
            let angular = wrap_angles(load(&bodies.angle, start) - load(angle, start - rows.start));
            let shift = Records { linear, angular, inverse: Lanes::ZERO };
            shifts.extend(shift.to_array());
            shift
        };
        let fits = self.are_set() && self.poses.iter().all(|column| column.len() == rows.len());
        let holds = if fits { self.are_calm(bodies, rows.clone(), dt, moved) } else { BVec2::FALSE };
        (self.shifts, self.ground) = (shifts, self.ground.filter(|_| holds.all()));
        holds.x
    }

    /// Whether the rows stay close enough to each other, and to where they were, for a time `ahead`.
    /// `moved` gives how far each eight have gone.
    #[inline(always)]
    fn are_calm(
        &self,
        bodies: &Table,
        rows: Range<usize>,
        ahead: f32,
        mut moved: impl FnMut(usize) -> Records,
    ) -> BVec2 {
        let (mut now, mut then) = (Extent::EMPTY, Extent::EMPTY);
        let mut are_calm = BVec2::TRUE;
        for first in rows.clone().step_by(RUN) {
            for start in (first..rows.end).take(RUN).step_by(WIDTH) {
                let is_live = lanes_of(|lane| lane as f32).simd_lt((rows.end - start) as f32);
                let (Records { linear, angular, .. }, radius) = (moved(start), load(&bodies.radius, start));
                now.add(is_live, linear, angular * radius);
                let turned = angular + load(&bodies.spin, start) * ahead;
                then.add(is_live, linear + bodies.velocities(start) * ahead, turned * radius);
            }
            are_calm = now.spread().max(then.spread()).cmple(Vec2::splat(KEPT_TRAVEL * self.thickness));
            if !are_calm.x {
                break;
            }
        }
        are_calm
    }
}
