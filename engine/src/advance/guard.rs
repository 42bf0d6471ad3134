//! The last word on walls: no body's core enters an obstacle, or a much larger body.
//!
//! Contacts stop what they could foresee. A body that is struck in mid-slice, or pinched by a vane, can
//! still be driven at a wall. So its solved path is swept as the wall sees it and, where it must be,
//! bent along the surface. Larger bodies come first and fixed obstacles last, so those always win.

use glam::Vec2;
use rayon::prelude::*;

use super::path::Path;
use crate::bodies::{PartRef, Store};
use crate::broad::{BroadPhase, Nearby, Obstacles, Pair, PartTree, find_nearby};
use crate::math::{
    Aabb, LaneOps, Lanes, Lookup, Pose, Record, Records, Scratch, WIDTH, Wrap, extremes, lanes_of, load,
    pick, rotation, set_bits,
};
use crate::narrow::{NarrowPhase, Screen, thickness_of};
use crate::parallel;
use crate::shape::Convex;
use crate::tuning::{CHUNK, CORE, SKIN, STRAY};

/// How often a path is bent before the body is held where it was.
const MAX_BENDS: usize = 4;

/// A dynamic body is a wall to those that are this many times smaller.
const WALL_SIZE: f32 = 2.0;

/// Of a body with more parts than this, one that is among more walls than this is not swept.
const TANGLE: usize = 64;

/// What the guard reads.
#[derive(Clone, Copy)]
pub struct Guard<'a> {
    pub store: &'a Store,
    pub obstacles: &'a Obstacles,
    pub broad: &'a BroadPhase,
    pub screen: &'a Screen,
    pub wrap: Wrap,
    pub dt: f32,
    /// Bodies that move less than [this](leeway) are not swept.
    pub leeway: f32,
}

/// How far a body that is near a wall can move before its core could reach it, if no contact is deeper than `deepest`.
pub fn leeway(broad: &BroadPhase, narrow: &NarrowPhase, deepest: f32) -> f32 {
    // No contact knows of the overlaps in a crowd, or of those of a body that is off its foreseen path.
    if broad.crowded > 0 || narrow.lists().any(|list| list.crowded > 0) {
        return 0.0;
    }
    let deepest = if broad.foresight.is_resumed() { deepest.max(STRAY) } else { deepest };
    (narrow.thinnest * (1.0 - CORE - 2.0 * SKIN - deepest)).max(0.0)
}

/// A convex part, with the centre of the body that it confines as the origin.
struct Wall<'a> {
    part: Convex,
    of: PartRef<'a>,
    /// What it turns about, and its displacement in the slice.
    pivot: Vec2,
    shift: Record,
}

impl Guard<'_> {
    /// Corrects the displacements of the solid bodies.
    pub fn confine(&self, shifts: &mut [Record]) {
        self.confine_by_bodies(shifts);
        let solid = self.broad.solid_rows();
        if self.obstacles.trees().iter().all(|tree| tree.parts.is_empty()) {
            return;
        }
        let driven = self.obstacles.kinematic.travel();
        let chunks = shifts[..solid.next_multiple_of(WIDTH)].par_chunks_mut(CHUNK).enumerate();
        parallel::each(chunks, |(chunk, shifts)| {
            self.confine_by_obstacles((&[&self.obstacles.kinematic], driven), chunk * CHUNK, shifts);
            self.confine_by_obstacles((&self.obstacles.trees()[..2], 0.0), chunk * CHUNK, shifts);
        });
    }

    /// The mask of the eight rows from `start` that may reach a wall, which itself moves by up to `travel`.
    #[inline(always)]
    fn moving(&self, start: usize, shift: &Records, travel: f32) -> Lanes {
        let radius = load(&self.store.dynamic.radius, start);
        let swing = if self.store.dynamic.has_shapes() { shift.angular.abs() * radius } else { Lanes::ZERO };
        // A body that was near nothing has its skin to go.
        !(shift.linear.length() + swing + travel).simd_lt((radius * SKIN).lesser(Lanes::splat(self.leeway)))
    }

    /// Corrects the rows from `first`, among obstacles that move by up to `travel`.
    fn confine_by_obstacles(
        &self,
        (trees, travel): (&[&PartTree], f32),
        first: usize,
        shifts: &mut [Record],
    ) {
        let (Store { dynamic: bodies, obstacles, .. }, solid) = (self.store, self.broad.solid_rows());
        let rows = first..solid.min(first + CHUNK);
        let shift = |start: usize| Records::from_array(shifts[start - first..].as_chunks().0[0]);
        let is_moving = |start: usize| self.moving(start, &shift(start), travel).any();
        if trees.iter().all(|tree| tree.parts.is_empty()) || !rows.clone().step_by(WIDTH).any(is_moving) {
            return;
        }
        let mut nearby = Scratch::new();
        find_nearby(
            trees,
            rows,
            self.wrap,
            #[inline(always)]
            |start: usize| {
                // A shape's parts may lie anywhere within its radius.
                let share = |row: usize| if row < solid && bodies.is_shaped(row) { 1.0 } else { CORE };
                let shares = if bodies.has_shapes() {
                    lanes_of(|lane| share(start + lane))
                } else {
                    Lanes::splat(CORE)
                };
                let (shift, radius) = (shift(start), load(&bodies.radius, start) * shares);
                (
                    bodies.positions(start),
                    self.moving(start, &shift, travel).select(radius, Lanes::splat(f32::NAN)),
                    shift.linear,
                )
            },
            &mut nearby,
        );
        nearby.dedup_by_key(|near| (near.row, near.image));
        for Nearby { row, shift, .. } in nearby.drain(..).filter(|near| bodies.is_solid(near.row)) {
            let center = bodies.position(row) + shift;
            self.bend(row, &mut shifts[row - first], |area| {
                let parts = trees.iter().flat_map(move |tree| {
                    tree.tree.overlapping(area.moved(center)).map(|item| &tree.parts[item])
                });
                parts.filter(|part| self.store.may_collide(row, obstacles, part.row)).map(move |part| Wall {
                    part: part.seen_from(center),
                    of: obstacles.part_ref(part.row, part.index),
                    pivot: part.origin - center,
                    shift: Record::new(
                        obstacles.velocity(part.row) * self.dt,
                        obstacles.spin[part.row] * self.dt,
                    ),
                })
            });
        }
    }

    /// The bitmask of those among up to eight pairs in which one body may be a wall to the other, and may reach it.
    #[inline(always)]
    fn at_risk(&self, pairs: &[Pair], shifts: &[Record]) -> u32 {
        let side =
            |side: usize| Lookup::new(std::array::from_fn(|lane| pairs[lane.min(pairs.len() - 1)][side]));
        let (rows, radii) = ([side(0), side(1)], &self.store.dynamic.radius);
        let (radius_a, radius_b) = (pick(radii, &rows[0]), pick(radii, &rows[1]));
        let are_unlike = radius_a.greater(radius_b).simd_ge(radius_a.lesser(radius_b) * WALL_SIZE);
        let (a, b) = (<Records>::gather(shifts, &rows[0]), <Records>::gather(shifts, &rows[1]));
        let nearing =
            (a.linear - b.linear).length() + a.angular.abs() * radius_a + b.angular.abs() * radius_b;
        (are_unlike & !nearing.simd_lt(self.leeway)).to_bitmask()
    }

    fn confine_by_bodies(&self, shifts: &mut [Record]) {
        let bodies = &self.store.dynamic;
        if !bodies.has_shapes() {
            return;
        }
        let confine = |&[a, b]: &Pair| {
            let (a, b) = (a as usize, b as usize);
            let (row, large) = if bodies.radius[a] < bodies.radius[b] { (a, b) } else { (b, a) };
            let (geometry, shift) = (bodies.geometry(large)?, shifts[large]);
            let pivot = self.wrap.shortest(bodies.position(large) - bodies.position(row));
            let pose = geometry.pose(rotation(bodies.angle[large]));
            let pose = Pose { position: pose.position + pivot, ..pose };
            let slack = shift.linear.length() + shift.angular.abs() * bodies.radius[large];
            // Most bodies within the disc of a large one are clear of its parts.
            let reach = bodies.radius[row] + shifts[row].linear.length() + slack;
            geometry.parts_in(Aabb::around(pose.to_local(Vec2::ZERO), reach)).next()?;
            let mut own = Some(shifts[row]).filter(|_| !self.store.are_kept_apart(row, bodies.id[large]))?;
            self.bend(row, &mut own, |area| {
                let reach = 0.5 * area.min.distance(area.max) + slack;
                let parts = geometry.parts_in(Aabb::around(pose.to_local(area.center()), reach));
                parts.map(move |index| Wall {
                    part: geometry.parts[index].placed(pose),
                    of: bodies.part_ref(large, index),
                    pivot,
                    shift,
                })
            });
            (own != shifts[row]).then_some((row, own))
        };
        let bent = parallel::gather(self.broad.groups.par_iter().enumerate(), |(index, group), bent| {
            let pairs = &group.shapes.pairs;
            let is_varied =
                !pairs.is_empty() && spread(&bodies.radius[self.broad.strips.window(index)]) >= WALL_SIZE;
            let eights = pairs.chunks(WIDTH).filter(|_| is_varied);
            let at_risk = eights
                .flat_map(|eight| set_bits(self.at_risk(eight, shifts)).filter_map(|lane| eight.get(lane)));
            bent.extend(at_risk.filter_map(confine));
        });
        bent.iter().for_each(|&(row, shift)| shifts[row] = shift);
    }

    /// Corrects a body's displacement, so that the middle of each of its parts stays outside the
    /// walls. `walls` gives those that may enter an area, with the body's centre as the origin.
    fn bend<'a, Walls: Iterator<Item = Wall<'a>>>(
        &self,
        row: usize,
        shift: &mut Record,
        walls: impl Fn(Aabb) -> Walls,
    ) {
        let bodies = &self.store.dynamic;
        // How a ball is turned makes no difference.
        let (pose, turn) = match bodies.is_shaped(row) {
            true => (bodies.pose_from(row, bodies.position(row)), rotation(shift.angular)),
            false => (Pose::IDENTITY, Vec2::X),
        };
        let mut carried = Record::default();
        for _ in 0..=MAX_BENDS {
            let hit = (0..bodies.part_count(row)).find_map(|index| {
                let part = bodies.part(row, index, pose);
                let (start, end) = (part.center, shift.linear + turn.rotate(part.center));
                let path = Path { start, end, thickness: thickness_of(&part) };
                let area = Aabb::around(start, CORE * path.thickness).swept(end - start);
                if bodies.part_count(row) > TANGLE && walls(area).nth(TANGLE).is_some() {
                    return None;
                }
                // Ties are broken, so that the order of the walls does not show.
                let hits = walls(area).filter_map(|wall| {
                    let normal = || wall.part.nearest(start).normal;
                    wall.hit(path)
                        .filter(|_| self.screen.blocks([wall.of, bodies.part_ref(row, index)], normal))
                });
                hits.min_by_key(|&(share, by, _)| [share + 0.0, by.x, by.y].map(|it| it.to_bits() as i32))
            });
            let Some((_, correction, with_wall)) = hit else { return };
            (shift.linear, carried) = (shift.linear + correction, with_wall);
        }
        (shift.linear, shift.angular) = (carried.linear, carried.angular);
    }
}

/// The largest radius over the smallest.
fn spread(radii: &[f32]) -> f32 {
    let [smallest, largest] = extremes(radii);
    largest / smallest
}

impl Wall<'_> {
    /// As [`Path::hit`], and the displacement of a body that the wall would simply carry along.
    fn hit(&self, path: Path) -> Option<(f32, Vec2, Record)> {
        let Record { linear, angular, .. } = self.shift;
        let turn = if angular == 0.0 { Vec2::X } else { rotation(angular) };
        // Written as changes, these stay precise however far off the pivot is.
        let (forth, back) = (turn - Vec2::X, Vec2::new(turn.x - 1.0, -turn.y));
        let end = path.end - linear + back.rotate(path.end - linear - self.pivot);
        let (share, correction) = Path { end, ..path }.hit(&self.part)?;
        Some((share, turn.rotate(correction), Record::new(linear - forth.rotate(self.pivot), angular)))
    }
}
