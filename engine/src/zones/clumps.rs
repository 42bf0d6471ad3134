//! Clumps: runs of rows that lie close together, and stand for their bodies when zones are drawn.

use std::ops::Range;

use glam::Vec2;

use crate::bodies::Table;
use crate::math::{Aabb, LaneOps, Lanes, Tree, WIDTH, Wrap, load};
use crate::parallel;
use crate::tuning::CHUNK;

/// The most rows in a clump.
const LONGEST: usize = 128;

/// How far a body may lie from a clump and still join it, in its radii.
const GAP: f32 = 6.0;

/// How far a body is felt, in its radii. Fluid feels a solid from this far.
const REACH: f32 = 4.0;

/// The same for a body that is not fluid.
const DRY_REACH: f32 = 1.25;

/// How far bodies can get in a step.
#[derive(Clone, Copy)]
pub struct Stride {
    pub dt: f32,
    /// The travel that gravity and moving obstacles can add to any body's.
    pub driven: f32,
    pub wrap: Wrap,
}

impl Stride {
    /// The most travel among bodies of up to this speed. A hit can double it.
    pub fn travel(&self, speed: f32) -> f32 {
        2.0 * (speed * self.dt + self.driven)
    }

    /// The items of a tree that overlap an area, across any seam.
    pub fn meeting<'a>(&self, tree: &'a Tree, area: Aabb) -> impl Iterator<Item = usize> + use<'a> {
        self.wrap.images().flat_map(move |shift| tree.overlapping(area.moved(shift)))
    }
}

#[derive(Clone, Debug)]
pub struct Clump {
    pub rows: Range<usize>,
    pub area: Aabb,
    /// That of its fastest point.
    pub speed: f32,
    /// The most radii that a body of it travels in a unit of time.
    pub haste: f32,
    pub is_wet: bool,
}

/// Whether a body is fluid, or of the `species` that pair forces involve. Each of those is stepped as a whole.
#[inline]
pub fn is_wet(bodies: &Table, row: usize, species: u64) -> bool {
    bodies.fluid[row].is_some() || bodies.is_among(row, species)
}

/// The clumps of some rows, in their order.
pub fn of_rows(bodies: &Table, rows: Range<usize>, species: u64) -> Vec<Clump> {
    let in_chunk = |chunk: usize| {
        let mut clumps: Vec<Clump> = Vec::new();
        for row in (rows.start + chunk * CHUNK..rows.end).take(CHUNK) {
            let (position, radius, has_fluid) =
                (bodies.position(row), bodies.radius[row], bodies.fluid[row].is_some());
            let speed = bodies.velocity(row).length() + bodies.outline_spin(row).abs() * radius;
            let area = Aabb::around(position, radius * if has_fluid { REACH } else { DRY_REACH });
            let own = Clump {
                rows: row..row + 1,
                area,
                speed,
                haste: speed / radius,
                is_wet: is_wet(bodies, row, species),
            };
            match clumps.last_mut() {
                Some(last)
                    if last.rows.len() < LONGEST
                        && last.area.overlaps(&Aabb::around(position, GAP * radius)) =>
                {
                    last.absorb(&own);
                }
                _ => clumps.push(own),
            }
        }
        clumps
    };
    parallel::map(0..rows.len().div_ceil(CHUNK), in_chunk).concat()
}

impl Clump {
    pub fn absorb(&mut self, other: &Self) {
        self.rows.end += other.rows.len();
        self.area = self.area.union(other.area);
        (self.speed, self.haste) = (self.speed.max(other.speed), self.haste.max(other.haste));
        self.is_wet |= other.is_wet;
    }
}

/// Whether any two zones, given by their rows, might meet. It errs towards yes, and is quick for the
/// first zone, which is the largest.
pub fn may_meet(bodies: &Table, mut zones: impl Iterator<Item = Range<usize>>, stride: Stride) -> bool {
    let largest = zones.next().unwrap_or_default();
    let mut areas = Vec::new();
    for (zone, rows) in zones.enumerate() {
        let clumps = of_rows(bodies, rows, 0);
        let travel = stride.travel(clumps.iter().map(|clump| clump.speed).fold(0.0, f32::max));
        areas.extend(clumps.iter().map(|clump| (zone, clump.area.grown(travel))));
    }
    let mut tree = Tree::default();
    tree.rebuild(areas.iter().map(|entry| entry.1));

    let runs = parallel::gather(0..largest.len().div_ceil(CHUNK), |chunk, runs| {
        let starts = (chunk * CHUNK..largest.end).take(CHUNK).step_by(LONGEST);
        runs.extend(starts.map(|start| bounds(bodies, start..largest.end.min(start + LONGEST))));
    });
    let travel = stride.travel(runs.iter().map(|run| run.1).fold(0.0, f32::max));
    let is_last = |zone: usize| areas.last().is_some_and(|last| last.0 == zone);
    runs.iter().any(|run| stride.meeting(&tree, run.0.grown(travel)).next().is_some())
        || (areas.iter().filter(|(zone, _)| !is_last(*zone)))
            .any(|&(zone, area)| stride.meeting(&tree, area).any(|item| areas[item].0 != zone))
}

/// The area of some rows, and a bound on their speed.
fn bounds(bodies: &Table, rows: Range<usize>) -> (Aabb, f32) {
    let [mut left, mut down, mut right, mut up] = [Lanes::splat(f32::NEG_INFINITY); 4];
    let mut speed = Lanes::ZERO;
    for start in rows.clone().step_by(WIDTH) {
        // The last eight overlap those before, so as not to reach into the next zone.
        let start = start.min(rows.end.saturating_sub(WIDTH));
        let (at, radius) = (bodies.positions(start), load(&bodies.radius, start));
        let reach = radius * REACH;
        (left, right) = ((reach - at.x).greater(left), (reach + at.x).greater(right));
        (down, up) = ((reach - at.y).greater(down), (reach + at.y).greater(up));
        speed = (bodies.velocities(start).length() + load(&bodies.spin, start).abs() * radius).greater(speed);
    }
    let [low, high] = [[left, down], [right, up]].map(|sides| Vec2::from(sides.map(LaneOps::largest)));
    (Aabb { min: -low, max: high }, speed.largest())
}
