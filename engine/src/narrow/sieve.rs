//! Drops the pairs whose turned boxes stay apart. The discs that the broad phase pairs fit a thin shape badly,
//! and this test is a fraction of a manifold's cost.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::candidates::Candidate;
use super::placed::Placed;
use super::time_of_impact::Horizon;
use crate::math::{Level, Vec2s, Vector, into_lanes, with_widest_simd};

/// A box around all that a part may touch, half way along its path.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct MovingBox {
    center: Vec2,
    axis: Vec2,
    half_size: Vec2,
    half_travel: Vec2,
}

impl MovingBox {
    #[inline(always)]
    fn of(part: &Placed, Horizon { dt, skin, .. }: Horizon) -> Self {
        let (stance, core) = (&part.stance, part.core.turned_box.placed(part.pose()));
        let half_travel = stance.velocity * (0.5 * dt);
        let rounding = 2.0 * f32::EPSILON * (stance.position.abs() + half_travel.abs()).element_sum();
        let margin = stance.radius + stance.margin + 0.5 * skin * stance.thickness + rounding;
        // The first part of a compound says nothing of the others.
        let half_size = if part.has_siblings { Vec2::NAN } else { core.half_size + margin };
        Self { center: stance.position + core.center + half_travel, axis: core.axis, half_size, half_travel }
    }
}

/// A [`MovingBox`] in each lane.
struct MovingBoxes<L> {
    center: Vec2s<L>,
    axis: Vec2s<L>,
    half_size: Vec2s<L>,
    half_travel: Vec2s<L>,
}

impl<L: Vector> MovingBoxes<L> {
    #[inline(always)]
    fn of<'a>(item: impl Fn(usize) -> &'a MovingBox + Copy) -> Self {
        let [x, y, cosine, sine] = into_lanes(item, 0);
        let [length, width, travel_x, travel_y] = into_lanes(item, 1);
        Self {
            center: Vec2s { x, y },
            axis: Vec2s { x: cosine, y: sine },
            half_size: Vec2s { x: length, y: width },
            half_travel: Vec2s { x: travel_x, y: travel_y },
        }
    }

    /// The mask of the lanes in which `other` stays beyond one of this box's sides.
    #[inline(always)]
    fn separate(&self, other: &Self) -> L {
        let (offset, travel) = (other.center - self.center, other.half_travel - self.half_travel);
        let (cosine, sine) = (self.axis.dot(other.axis).abs(), self.axis.cross(other.axis).abs());
        let length = self.half_size.x + other.half_size.x * cosine + other.half_size.y * sine;
        let width = self.half_size.y + other.half_size.x * sine + other.half_size.y * cosine;
        (self.axis.dot(offset).abs() - self.axis.dot(travel).abs()).simd_gt(length)
            | (self.axis.cross(offset).abs() - self.axis.cross(travel).abs()).simd_gt(width)
    }
}

#[derive(Default)]
pub struct Sieve {
    boxes: Vec<MovingBox>,
}

impl Sieve {
    /// Sifts the candidates, if there are so many for each part that most must be apart.
    pub fn sift(&mut self, parts: &[Placed], horizon: Horizon, candidates: &mut Vec<Candidate>) {
        if candidates.len() > 3 * parts.len() && !horizon.wrap.is_on() {
            self.boxes.clear();
            self.boxes.extend(parts.iter().map(|part| MovingBox::of(part, horizon)));
            with_widest_simd!(level, [candidates], sift(level, &self.boxes, candidates));
        }
    }
}

#[inline(always)]
fn sift<L: Vector>(_: Level<L>, boxes: &[MovingBox], candidates: &mut Vec<Candidate>) {
    let (len, mut kept) = (candidates.len(), 0);
    candidates.resize(len.next_multiple_of(L::LANES), [0; 2]);
    for first in (0..len).step_by(L::LANES) {
        let some = &candidates[first..][..L::LANES];
        let a = MovingBoxes::<L>::of(|lane| &boxes[some[lane][0] as usize]);
        let b = MovingBoxes::of(|lane| &boxes[some[lane][1] as usize]);
        let are_near = !(a.separate(&b) | b.separate(&a)).to_bitmask();
        for lane in 0..L::LANES.min(len - first) {
            candidates[kept] = candidates[first + lane];
            kept += (are_near >> lane & 1) as usize;
        }
    }
    candidates.truncate(kept);
}
