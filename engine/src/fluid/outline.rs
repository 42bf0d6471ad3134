//! The outline of a fluid: that of a disc around each of its particles, all merged.
//!
//! It runs along one disc after another, with the fluid on its left, and ends where it enters a
//! solid. It has no state, and moves smoothly as particles join it and leave it.

use glam::Vec2;

use super::Substep;
use super::kernel::{Link, OWN_COMPANY};
use super::links::Eight;
use super::tuning::{FULL_COMPANY, OUTLINE_RADIUS, SUPPORT, WALL_COMPANY};
use crate::math::{Lanes, Level, Lookup, Record, Records, Scratch, Simd, WIDTH, load, set_bits};

/// Where the outline passes from one disc to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    /// The rows of the two particles.
    pub from: u32,
    pub to: u32,
    /// To the corner from each of them.
    pub leaving: Vec2,
    pub arriving: Vec2,
}

/// What the outline is found from. Lengths are as in the passes.
#[derive(Clone, Copy)]
pub(super) struct Discs<'a> {
    pub places: &'a [Record],
    /// Density, viscosity and tension. Particles are of one fluid if the first two agree.
    pub fluids: &'a [Record],
    pub shifts: &'a [Record],
    pub substep: &'a Substep<'a>,
}

/// A neighbour's row, offset and radius.
type Disc = (u32, Vec2, f32);

impl Discs<'_> {
    /// Lists the corners at which the outline leaves the particles of a patch, in their order.
    #[inline(always)]
    pub fn find_corners<L: Simd, const EVEN: bool>(
        &self,
        _: Level<L>,
        patch: usize,
        corners: &mut Vec<Corner>,
    ) {
        let (walls, mut discs) = (self.substep.wall_weights(patch, self.shifts), Scratch::new());
        corners.clear();
        for Eight { block, run, slots, .. } in self.substep.eights(patch) {
            let slots = &slots.all()[run];
            let (own, fluid, mut company) =
                (block.of::<L>(self.places), block.of::<L>(self.fluids), L::one());
            if !fluid.angular.is_positive().any() {
                continue;
            }
            for rows in slots {
                let (other, kind) =
                    (Records::<L>::gather(self.places, rows), Records::<L>::gather(self.fluids, rows));
                let unlike = (kind.linear.x - fluid.linear.x).abs() + (kind.linear.y - fluid.linear.y).abs();
                let offset = own.linear - other.linear;
                let offset = if EVEN { offset } else { self.substep.wrap.shortest_lanes(offset) };
                let link = Link::<L, EVEN>::new(offset, [own.angular, other.angular]);
                company += !unlike.is_positive() & link.company();
            }
            let solids: Lanes = load(&walls, block.in_patch() * WIDTH) * WALL_COMPANY;
            let is_lonely = (company * OWN_COMPANY + solids.into()).simd_lt(L::splat(FULL_COMPANY));
            for lane in set_bits((is_lonely & fluid.angular.is_positive()).to_bitmask()) {
                self.corners_of(block.0 * WIDTH + lane, slots, &mut discs, corners);
            }
        }
    }

    /// A corner is where two circles cross, outside all other discs and all solids.
    fn corners_of(&self, row: usize, slots: &[Lookup], discs: &mut Vec<Disc>, corners: &mut Vec<Corner>) {
        let radius_of = |row: usize| self.places[row].angular * (OUTLINE_RADIUS / SUPPORT);
        let (radius, walls) = (radius_of(row), self.substep.walls.of_row(row));
        discs.clear();
        for other in slots.iter().map(|rows| rows.row(row % WIDTH) as usize) {
            let offset = self.substep.wrap.shortest(self.places[other].linear - self.places[row].linear);
            let reach = radius + radius_of(other);
            if offset.length_squared() < reach * reach && self.fluids[other].linear == self.fluids[row].linear
            {
                discs.push((other as u32, offset, radius_of(other)));
            }
        }
        for &(to, offset, other_radius) in discs.iter() {
            let per_square = 1.0 / offset.length_squared();
            let along = 0.5 + 0.5 * (radius * radius - other_radius * other_radius) * per_square;
            let leaving =
                offset * along - offset.perp() * (radius * radius * per_square - along * along).sqrt();
            let covers = |&(row, center, radius): &Disc| {
                row != to && center.distance_squared(leaving) < radius * radius
            };
            let arm = leaving / self.substep.per_reach;
            if leaving.is_finite()
                && !discs.iter().any(covers)
                && walls
                    .iter()
                    .all(|wall| wall.gap(self.shifts, self.substep.elapsed) + wall.normal.dot(arm) > 0.0)
            {
                corners.push(Corner { from: row as u32, to, leaving, arriving: leaving - offset });
            }
        }
    }
}

/// How far one direction is turned from another towards its left: from 0 to 4 for a whole turn.
pub(super) fn turn(from: Vec2, to: Vec2) -> f32 {
    let (along, across) = (from.dot(to), from.perp_dot(to));
    let share = along / (along.abs() + across.abs());
    // Rounding may put a direction that is the same just behind.
    if across > -1e-4 * along.abs() { 1.0 - share } else { 3.0 + share }
}
