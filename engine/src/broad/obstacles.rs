//! The parts of fixed and kinematic bodies, in trees that bodies search eight at a time.

use std::ops::Range;

use glam::Vec2;

use super::tree::Tree;
use crate::bodies::{BodyKind, Table};
use crate::math::{Aabb, LaneOps, Lanes, Vec2s, WIDTH, lanes_of, set_bits};
use crate::shape::Convex;

/// The most parts that a run of rows is tested against. With more about, it is halved.
const SHORTLIST: usize = 8;

/// For each of some consecutive rows, a disc that holds the body all along its way.
pub struct Paths {
    start: usize,
    /// Eight centres and eight radii at a time.
    discs: Vec<(Vec2s, Lanes)>,
}

impl Paths {
    /// `eight` gives the positions, the radii and the travel of the rows from one on.
    #[inline(always)]
    pub fn new(rows: Range<usize>, eight: impl Fn(usize) -> (Vec2s, Lanes, Vec2s)) -> Self {
        let mut discs = Vec::with_capacity(rows.len().div_ceil(WIDTH));
        for start in rows.clone().step_by(WIDTH) {
            let (position, radius, travel) = eight(start);
            discs.push((position + travel * 0.5, radius + travel.length() * 0.5));
        }
        if let (Some((_, radius)), used @ 1..) = (discs.last_mut(), rows.len() % WIDTH) {
            *radius += lanes_of(|lane| if lane < used { 0.0 } else { f32::NAN });
        }
        Self { start: rows.start, discs }
    }
}

/// The box around some discs. Those with a NaN count for nothing.
fn bounds(discs: &[(Vec2s, Lanes)]) -> Aabb {
    let [mut left, mut down, mut right, mut up] = [Lanes::splat(f32::NEG_INFINITY); 4];
    for &(center, radius) in discs {
        (left, right) = ((radius - center.x).greater(left), (radius + center.x).greater(right));
        (down, up) = ((radius - center.y).greater(down), (radius + center.y).greater(up));
    }
    Aabb { min: -Vec2::new(left.largest(), down.largest()), max: Vec2::new(right.largest(), up.largest()) }
}

/// One convex part of an obstacle.
#[derive(Clone, Debug)]
pub struct ObstaclePart {
    pub row: usize,
    /// Which of its body's parts this is.
    pub index: usize,
    /// Turned as in the world, but still about its body's origin, where it is most precise.
    pub shape: Convex,
    pub origin: Vec2,
    /// The most that any of it moves in the step.
    travel: f32,
    /// A turned box around it, which fits a slanted wall far better than the tree's box.
    axis: Vec2,
    box_center: Vec2,
    half_size: Vec2,
}

impl ObstaclePart {
    fn new(obstacles: &Table, row: usize, index: usize, shape: Convex, dt: f32) -> Self {
        let (origin, axis) = (obstacles.position(row), shape.long_axis());
        let turned = shape.points.rotated(Vec2s::splat(Vec2::new(axis.x, -axis.y)));
        let high = Vec2::new(turned.x.largest(), turned.y.largest());
        let low = -Vec2::new((-turned.x).largest(), (-turned.y).largest());
        let rim_speed = obstacles.spin[row].abs() * (shape.center.length() + shape.reach);
        Self {
            row,
            index,
            shape,
            origin,
            travel: (obstacles.velocity(row).length() + rim_speed) * dt,
            axis,
            box_center: origin + axis.rotate(0.5 * (low + high)),
            half_size: 0.5 * (high - low) + shape.radius,
        }
    }

    fn area(&self) -> Aabb {
        self.shape.bounds().moved(self.origin).grown(self.travel)
    }

    /// The part, with `viewpoint` as the origin.
    #[inline]
    pub fn seen_from(&self, viewpoint: Vec2) -> Convex {
        self.shape.moved(self.origin - viewpoint)
    }

    /// The bitmask of the points that are within `reach` of the turned box.
    #[inline(always)]
    fn near(&self, points: Vec2s, reach: Lanes) -> u32 {
        let (offset, axis) = (points - Vec2s::splat(self.box_center), Vec2s::splat(self.axis));
        let inside =
            Vec2s { x: axis.dot(offset).abs(), y: axis.cross(offset).abs() } - Vec2s::splat(self.half_size);
        let outside = Vec2s { x: inside.x.greater(Lanes::ZERO), y: inside.y.greater(Lanes::ZERO) };
        let reach = reach + self.travel;
        outside.length_squared().simd_le(reach * reach).to_bitmask()
    }
}

/// The parts of the obstacles of one kind.
#[derive(Clone, Debug, Default)]
pub struct PartTree {
    pub parts: Vec<ObstaclePart>,
    pub tree: Tree,
}

impl PartTree {
    fn rebuild(&mut self, obstacles: &Table, rows: impl Iterator<Item = usize>, dt: f32) {
        self.parts.clear();
        for row in rows.filter(|&row| obstacles.is_solid(row)) {
            let pose = obstacles.pose_from(row, obstacles.position(row));
            let part = |index| ObstaclePart::new(obstacles, row, index, obstacles.part(row, index, pose), dt);
            self.parts.extend((0..obstacles.part_count(row)).map(part));
        }
        self.tree.rebuild(self.parts.iter().map(ObstaclePart::area));
    }

    /// What each moving part covers in the step.
    pub fn moving_areas(&self) -> impl Iterator<Item = Aabb> {
        self.parts.iter().filter(|part| part.travel > 0.0).map(ObstaclePart::area)
    }

    /// Hands `found` each row with each part that its path may touch.
    #[inline]
    pub fn near<'a>(&'a self, paths: &Paths, mut found: impl FnMut(usize, &'a ObstaclePart)) {
        if !self.parts.is_empty() {
            self.near_run(paths.start, &paths.discs, &mut found);
        }
    }

    fn near_run<'a>(
        &'a self,
        start: usize,
        discs: &[(Vec2s, Lanes)],
        found: &mut dyn FnMut(usize, &'a ObstaclePart),
    ) {
        let area = bounds(discs);
        if discs.len() > 1 && self.tree.overlapping(area).nth(SHORTLIST).is_some() {
            let (front, back) = discs.split_at(discs.len() / 2);
            self.near_run(start, front, found);
            return self.near_run(start + front.len() * WIDTH, back, found);
        }
        for part in self.tree.overlapping(area).map(|item| &self.parts[item]) {
            for (discs, start) in discs.chunks(32).zip((start..).step_by(32 * WIDTH)) {
                // Testing first, and looking after, keeps branches out of the long loop.
                let (mut masks, mut hit) = ([0; 32], 0);
                for (index, (&(center, radius), mask)) in discs.iter().zip(&mut masks).enumerate() {
                    *mask = part.near(center, radius);
                    hit |= u32::from(*mask != 0) << index;
                }
                for index in set_bits(hit) {
                    set_bits(masks[index]).for_each(|lane| found(start + index * WIDTH + lane, part));
                }
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    pub fixed: PartTree,
    pub kinematic: PartTree,
    pub kinematic_rows: Vec<usize>,
}

impl Obstacles {
    /// Fixed parts are placed again only if `changed`, and kinematic ones in every step.
    pub fn update(&mut self, obstacles: &Table, changed: bool, dt: f32) {
        if changed {
            let rows = |kind| (0..obstacles.len()).filter(move |&row| obstacles.kind[row] == kind);
            self.fixed.rebuild(obstacles, rows(BodyKind::Fixed), dt);
            self.kinematic_rows = rows(BodyKind::Kinematic).collect();
        }
        self.kinematic.rebuild(obstacles, self.kinematic_rows.iter().copied(), dt);
    }
}
