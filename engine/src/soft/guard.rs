//! The last word on skins: no body's centre crosses one.
//!
//! A skin is a row of overlapping balls, and contacts stop nearly all that meets it. What is fast,
//! tiny or pressed hard can still get through, and two skins that have crossed stay hooked. So each
//! solved path is swept against the lines between a skin's points, and turned back if it crossed.

use std::ops::Range;

use educe::Educe;
use glam::Vec2;
use rayon::prelude::*;

use super::Spawned;
use super::node::Node;
use crate::bodies::Store;
use crate::handle::{Arena, Handle};
use crate::math::{Aabb, Aabbs, Lanes, Records, Tree, Vec2s, WIDTH, Wrap, set_bits};
use crate::narrow::Screen;
use crate::parallel;
use crate::solver::Motions;

/// How often crossings are looked for. Undoing one moves a skin, which can cause another.
const MAX_ROUNDS: usize = 64;

/// After this many rounds, what still crosses stays where it was for this step. Points that are all
/// held cannot cross, so that ends the knot. They keep their velocities.
const GENTLE_ROUNDS: usize = 10;

/// The consecutive edges that share a leaf of the tree.
const RUN: usize = 8;

const ROWS_PER_TASK: usize = 1024;

/// How far past its ends an edge counts, in its length, so that nothing slips between two.
const OVERHANG: f32 = 0.1;

/// The least distance from an edge at which a body is put back, in the radius of the edge's points.
const MIN_CLEARANCE: f32 = 0.25;

/// The line between two points of a skin.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub ends: [Node; 2],
    pub radius: f32,
    pub owner: Handle,
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Guard {
    /// Those of this step that have an end that is awake.
    pub edges: Vec<Edge>,
    /// The edges in each leaf of the tree.
    runs: Vec<Range<usize>>,
    tree: Tree,
    /// For each task: a row, and an edge that it crosses.
    crossings: Vec<Vec<(usize, usize)>>,
}

/// The world that the skins are in.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub store: &'a Store,
    pub screen: &'a Screen,
    pub wrap: Wrap,
}

/// The bodies on their way through a step.
#[derive(Clone, Copy)]
struct Paths<'a> {
    around: Surroundings<'a>,
    owners: &'a Arena<Spawned>,
    motions: &'a Motions,
    dt: f32,
}

impl Guard {
    /// Turns back those of the first `solid` rows that cross an edge in a step of `dt`.
    pub fn confine(
        &mut self,
        around @ Surroundings { store, wrap, .. }: Surroundings,
        owners: &Arena<Spawned>,
        solid: usize,
        motions: &mut Motions,
        dt: f32,
    ) {
        if self.edges.is_empty() {
            return;
        }
        self.find_runs();
        let mut crossings = std::mem::take(&mut self.crossings);
        crossings.resize_with(solid.div_ceil(ROWS_PER_TASK), Vec::new);
        for round in 0..MAX_ROUNDS {
            let areas = self.runs.iter().map(|run| {
                self.edges[run.clone()]
                    .iter()
                    .fold(Aabb::EMPTY, |area, edge| area.union(edge.area(motions, dt)))
            });
            self.tree.rebuild(areas);
            let paths = Paths { around, owners, motions, dt };
            parallel::each(crossings.par_iter_mut().enumerate(), |(task, found)| {
                found.clear();
                for start in (task * ROWS_PER_TASK..solid).take(ROWS_PER_TASK).step_by(WIDTH) {
                    wrap.images()
                        .for_each(|image| self.search(start..solid.min(start + WIDTH), image, paths, found));
                }
            });
            if crossings.iter().all(Vec::is_empty) {
                break;
            }
            for &(row, edge) in crossings.iter().flatten() {
                let edge = &self.edges[edge];
                let body = Node::awake(store, row).near(edge.ends[0].start, wrap);
                if round < GENTLE_ROUNDS {
                    edge.turn_back(body, store.dynamic.radius[row], motions, dt);
                } else {
                    edge.ends.iter().chain([&body]).for_each(|node| node.hold(motions));
                }
            }
        }
        self.crossings = crossings;
    }

    fn find_runs(&mut self) {
        self.runs.clear();
        let mut start = 0;
        for run in
            self.edges.chunk_by(|a, b| a.ends[1].start == b.ends[0].start).flat_map(|line| line.chunks(RUN))
        {
            self.runs.push(start..start + run.len());
            start += run.len();
        }
    }

    /// Lists the edges that up to eight rows cross, on the side of the seams that `image` takes them to.
    #[inline]
    fn search(&self, rows: Range<usize>, image: Vec2, paths: Paths, found: &mut Vec<(usize, usize)>) {
        let Paths { around: around @ Surroundings { store, wrap, .. }, owners, motions, dt } = paths;
        let centers = store.dynamic.positions(rows.start) + Vec2s::splat(image);
        let shifts = Records::from_array(motions.shifts[rows.start..].as_chunks().0[0]).linear;
        for (run, near) in self.tree.overlapping_lanes(Aabbs::swept_discs(centers, Lanes::ZERO, shifts)) {
            for (edge, index) in self.edges[self.runs[run].clone()].iter().zip(self.runs[run].clone()) {
                let suspects = set_bits(near & edge.changing_sides(centers, shifts, motions, dt));
                let crossers = suspects.map(|lane| rows.start + lane).filter(|&row| {
                    row < rows.end
                        && store.dynamic.is_solid(row)
                        && edge
                            .crossing(Node::awake(store, row).near(edge.ends[0].start, wrap), motions, dt)
                            .is_some()
                        && edge.stops(around, owners, row)
                });
                found.extend(crossers.map(|row| (row, index)));
            }
        }
    }
}

impl Edge {
    pub fn yields(&self) -> bool {
        self.ends.iter().any(Node::yields)
    }

    /// All that the edge covers in the step.
    fn area(&self, motions: &Motions, dt: f32) -> Aabb {
        let reach = OVERHANG * 2.0 * self.radius;
        let [a, b] = self.ends.map(|end| Aabb::around(end.start, reach).swept(end.shift(motions, dt)));
        a.union(b)
    }

    /// Whether the edge holds this row back. A concave body's centre may lie outside it, and is free.
    fn stops(
        &self,
        Surroundings { store, screen, .. }: Surroundings,
        owners: &Arena<Spawned>,
        row: usize,
    ) -> bool {
        let bodies = &store.dynamic;
        // Linked points overlap and so do not collide, but they too must keep to their side.
        let is_fellow = || owners.get(self.owner).is_some_and(|owner| owner.points.contains(&bodies.id[row]));
        let meets = |end: usize| {
            end != row
                && bodies.is_solid(end)
                && bodies.part_ref(row, 0).filter().meets(bodies.filter[end])
                && screen.blocks([row, end].map(|it| bodies.part_ref(it, 0)), || {
                    (bodies.position(end) - bodies.position(row)).normalize_or_zero()
                })
                && (store.may_collide(row, bodies, end) || is_fellow())
        };
        bodies.part_count(row) == 1 && self.ends.iter().all(|end| !end.yields() || meets(end.row as usize))
    }

    /// The bitmask of the lanes that may be on the other side of the edge's line during the step.
    #[inline(always)]
    fn changing_sides(&self, centers: Vec2s, shifts: Vec2s, motions: &Motions, dt: f32) -> u32 {
        let [a, b] = self.ends.map(|end| end.shift(motions, dt));
        let (line, turn) = (Vec2s::splat(self.ends[1].start - self.ends[0].start), Vec2s::splat(b - a));
        let (offset, travel) = (centers - Vec2s::splat(self.ends[0].start), shifts - Vec2s::splat(a));
        // The side is a parabola in time, which stays between its three control points.
        let before = line.cross(offset);
        let control = before + (line.cross(travel) + turn.cross(offset)) * 0.5;
        let [before, control, after] =
            [before, control, (line + turn).cross(offset + travel)].map(|side| side.simd_gt(Lanes::ZERO));
        ((before ^ control) | (before ^ after)).to_bitmask()
    }

    /// The edge, and the way from its first end to the body, at a share of the step.
    #[inline]
    fn seen_at(&self, body: Node, share: f32, motions: &Motions, dt: f32) -> [Vec2; 2] {
        let first = self.ends[0];
        [self.ends[1], body].map(|node| {
            node.start - first.start + (node.shift(motions, dt) - first.shift(motions, dt)) * share
        })
    }

    /// How far along the edge a body first crosses it, if it does, and the sign of the side that
    /// it comes from. An edge that turns can sweep its line over a body twice.
    fn crossing(&self, body: Node, motions: &Motions, dt: f32) -> Option<(f32, f32)> {
        let [before, midway, after] = [0.0, 0.5, 1.0].map(|share| {
            let [line, offset] = self.seen_at(body, share, motions, dt);
            f64::from(line.perp_dot(offset))
        });
        let (slope, bend) = (4.0 * midway - 3.0 * before - after, 2.0 * (before + after) - 4.0 * midway);
        let side = if before > 0.0 { 1.0 } else { -1.0 };
        let pivot = side * (slope * slope - 4.0 * bend * before).sqrt() - slope;
        // The parabola leaves the body's side at the first root, and returns at the second.
        [(2.0 * before / pivot, side), (0.5 * pivot / bend, -side)].into_iter().find_map(|(share, side)| {
            let [line, offset] = self.seen_at(body, share as f32, motions, dt);
            let along = offset.dot(line) / line.length_squared();
            let hits = (0.0..=1.0).contains(&share) && (-OVERHANG..=1.0 + OVERHANG).contains(&along);
            hits.then(|| (along.clamp(0.0, 1.0), side as f32))
        })
    }

    /// Puts a body back on its own side, and stops it there, keeping the momentum of all three.
    fn turn_back(&self, body: Node, radius: f32, motions: &mut Motions, dt: f32) {
        let Some((along, side)) = self.crossing(body, motions, dt) else { return };
        let [[old_line, old_offset], [line, offset]] =
            [0.0, 1.0].map(|share| self.seen_at(body, share, motions, dt));
        let height = old_line.normalize_or_zero().perp_dot(old_offset);
        let normal = line.normalize_or_zero().perp() * side;
        let clearance = height.abs().clamp(MIN_CLEARANCE * self.radius, self.radius + radius);

        let shares = [(body, 1.0), (self.ends[0], along - 1.0), (self.ends[1], -along)];
        let mobility: f32 =
            shares.iter().map(|(node, share)| share * share * node.inverse_mass(motions)).sum();
        let closing: f32 =
            shares.iter().map(|(node, share)| -share * node.velocity(motions).dot(normal)).sum();
        let push = normal * (clearance - offset.dot(normal)) + slide(offset - line * along, normal);
        for (node, share) in shares {
            node.nudge(motions, push * (share / mobility));
            node.kick(motions, normal * (share * closing.max(0.0) / mobility));
        }
    }
}

/// What takes back the part of `offset` that runs along the edge. Left to slide on past the point
/// where it crossed, a body could leave through the next edge.
fn slide(offset: Vec2, normal: Vec2) -> Vec2 {
    -offset.reject_from_normalized(normal)
}
