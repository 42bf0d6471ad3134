//! The tree of Barnes and Hut, in which a distant group of bodies pulls as one.
//!
//! Each cell is cut at the middle of the box around its own bodies, so an outlier costs one level
//! and no precision. A cell pulls through its mass and its second moments: in a plane, the errors
//! of mass alone all point the same way. Nearby bodies share one walk of the tree, and then meet
//! what it found in lanes.

use std::ops::Range;

use glam::{DVec2, Vec2};
use rayon::prelude::*;

use super::MutualGravity;
use super::mutual::{Mass, Sources, bearing, pull_all};
use crate::math::{Aabb, Scratch, ToScratch, Vec2s, Vector, Wrap};
use crate::parallel;

/// The most bodies in a cell that is not cut.
const LEAF: usize = 16;

/// The most bodies that share a walk. More make fewer walks, but must open more cells.
const GROUP: usize = 96;

/// Cells with more bodies than this give each quarter a task.
const PARALLEL: usize = 4096;

/// Cells in depth-first order.
#[derive(Clone, Debug, Default)]
pub struct Quadtree {
    cells: Vec<Cell>,
}

#[derive(Clone, Debug, Default)]
struct Cell {
    moments: Moments,
    /// The square of the diagonal of the box around its bodies.
    width_squared: f32,
    /// How many cells it is, with all that it holds.
    span: u32,
    bodies: Range<u32>,
}

/// How the mass of some bodies is spread.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    center: Vec2,
    mass: f32,
    /// The means by mass of x², x · y and y², from the centre.
    spread: [f32; 3],
}

impl Quadtree {
    /// Rearranges `masses`, so that each cell holds a run of them.
    pub fn build(&mut self, masses: &mut [Mass]) {
        self.cells.clear();
        grow(&mut self.cells, masses, 0);
    }

    /// Finds the pull on each of the masses that the tree was built from, over G.
    pub fn sum(&self, masses: &[Mass], law: MutualGravity, wrap: Wrap, sums: &mut [Vec2]) {
        Walk { cells: &self.cells, masses, law, wrap, far: Scratch::new(), near: Scratch::new() }
            .descend(0, sums);
    }
}

/// Appends the cell that holds `masses`, which start at `first`, and all the cells in it.
fn grow(cells: &mut Vec<Cell>, masses: &mut [Mass], first: u32) {
    let (index, count, bounds) = (cells.len(), masses.len(), bounds(masses));
    cells.push(Cell::default());
    let moments = if count <= LEAF {
        Moments::of(masses.iter().map(|body| Moments {
            center: body.position,
            mass: body.mass,
            spread: [0.0; 3],
        }))
    } else {
        let mut next = first;
        let quarters =
            quarter(masses, bounds).into_iter().filter(|masses| !masses.is_empty()).map(|masses| {
                let first = next;
                next += masses.len() as u32;
                (masses, first)
            });
        if count > PARALLEL {
            let mut branches = quarters.map(|(masses, first)| (Scratch::new(), masses, first)).scratch();
            parallel::forking(|| {
                branches.par_iter_mut().for_each(|(cells, masses, first)| grow(cells, masses, *first))
            });
            branches.iter_mut().for_each(|(branch, ..)| cells.append(branch));
        } else {
            quarters.for_each(|(masses, first)| grow(cells, masses, first));
        }
        Moments::of(children(cells, index + 1..cells.len()).map(|child| cells[child].moments))
    };
    cells[index] = Cell {
        moments,
        width_squared: bounds.min.distance_squared(bounds.max),
        span: (cells.len() - index) as u32,
        bodies: first..first + count as u32,
    };
}

/// The outermost of a run of cells.
fn children(cells: &[Cell], run: Range<usize>) -> impl Iterator<Item = usize> + Clone {
    let next = move |&cell: &usize| Some(cell + cells[cell].span as usize).filter(|&next| next < run.end);
    std::iter::successors(Some(run.start), next)
}

fn bounds(masses: &[Mass]) -> Aabb {
    masses
        .iter()
        .fold(Aabb::EMPTY, |bounds, body| bounds.union(Aabb { min: body.position, max: body.position }))
}

/// Cuts `masses` into four runs, each smaller than the whole.
fn quarter(masses: &mut [Mass], bounds: Aabb) -> [&mut [Mass]; 4] {
    if bounds.min == bounds.max {
        let (low, high) = masses.split_at_mut(masses.len() / 2);
        return [low, high, &mut [], &mut []];
    }
    // Between adjacent floats, the middle may round to the higher.
    let middle = bounds.center().min(bounds.max.map(f32::next_down));
    let halves = partition(masses, |position| position.y <= middle.y);
    let [[a, b], [c, d]] = halves.map(|half| partition(half, |position| position.x <= middle.x));
    [a, b, c, d]
}

/// Those that pass a test, and the others. It swaps at every turn, as a branch would be a coin toss.
#[inline(always)]
fn partition(masses: &mut [Mass], test: impl Fn(Vec2) -> bool) -> [&mut [Mass]; 2] {
    let mut passed = 0;
    for index in 0..masses.len() {
        let passes = test(masses[index].position);
        masses.swap(passed, index);
        passed += usize::from(passes);
    }
    masses.split_at_mut(passed).into()
}

impl Cell {
    /// Where the centre is by the shortest way from `group`, if that is the same way between all bodies of both.
    fn nearest_copy(&self, group: Aabb, wrap: Wrap) -> Option<Vec2> {
        let center = self.moments.center - wrap.laps_in(self.moments.center - group.center());
        let furthest = (center - group.min).max(group.max - center) + self.width_squared.sqrt();
        (wrap.period.cmpeq(Vec2::ZERO) | furthest.cmplt(0.5 * wrap.period)).all().then_some(center)
    }
}

impl Moments {
    fn of(parts: impl Iterator<Item = Self> + Clone) -> Self {
        let (mass, weighted) = parts.clone().fold((0.0, DVec2::ZERO), |(mass, weighted), part| {
            (mass + f64::from(part.mass), weighted + part.center.as_dvec2() * f64::from(part.mass))
        });
        let (center, mass) = ((weighted / mass).as_vec2(), mass as f32);
        let spread = parts.fold([0.0; 3], |sum, part| {
            let (Vec2 { x, y }, share) = (part.center - center, part.mass / mass);
            let shift = [x * x, x * y, y * y];
            std::array::from_fn(|term| sum[term] + share * (part.spread[term] + shift[term]))
        });
        Self { center, mass, spread }
    }

    /// The softened pull at some points, over G, expanded to second order about the centre.
    #[inline(always)]
    pub fn pull<L: Vector>(&self, at: Vec2s<L>, softening: f32) -> Vec2s<L> {
        let ((direction, inverse), [xx, xy, yy]) =
            (bearing(Vec2s::all(self.center) - at, softening), self.spread);
        let Vec2s { x, y } = direction;
        let skew = Vec2s { x: x * xx + y * xy, y: x * xy + y * yy } * inverse * inverse;
        let radial = skew.dot(direction) * 7.5 - inverse * (1.5 * (xx + yy)) * inverse + L::one();
        (direction * radial - skew * 3.0) * (inverse * self.mass * inverse)
    }
}

/// One task's way through the tree, and what pulls on its latest group.
struct Walk<'a> {
    cells: &'a [Cell],
    masses: &'a [Mass],
    law: MutualGravity,
    wrap: Wrap,
    far: Scratch<Moments>,
    near: Scratch<Mass>,
}

impl<'a> Walk<'a> {
    /// Fills `sums` for the bodies of a cell.
    fn descend(&mut self, index: usize, mut sums: &mut [Vec2]) {
        let (cells, count) = (self.cells, sums.len());
        if count <= GROUP {
            return self.pull_group(self.bodies(&cells[index]), sums);
        }
        let quarters = children(cells, index + 1..index + cells[index].span as usize)
            .map(|child| (child, sums.split_off_mut(..cells[child].bodies.len()).unwrap_or_default()));
        if count > PARALLEL {
            quarters.scratch().par_iter_mut().for_each(|(child, sums)| {
                Walk { far: Scratch::new(), near: Scratch::new(), ..*self }.descend(*child, sums);
            });
        } else {
            quarters.for_each(|(child, sums)| self.descend(child, sums));
        }
    }

    fn pull_group(&mut self, group: &[Mass], sums: &mut [Vec2]) {
        let (bounds, wrap) = (bounds(group), self.wrap);
        if wrap.is_on() {
            self.gather(bounds, |cell| cell.nearest_copy(bounds, wrap));
        } else {
            self.gather(bounds, |cell| Some(cell.moments.center));
        }
        pull_all(
            group,
            sums,
            Sources { near: &self.near, far: &self.far, softening: self.law.softening, wrap },
        );
    }

    /// Lists the cells that look small from everywhere in `bounds`, and the bodies in no such cell.
    /// `center_of` gives none for a cell that cannot pull as one, however small it looks.
    #[inline(always)]
    fn gather(&mut self, bounds: Aabb, center_of: impl Fn(&Cell) -> Option<Vec2>) {
        let MutualGravity { softening, opening_angle, .. } = self.law;
        self.far.clear();
        self.near.clear();
        let mut index = 0;
        while let Some(cell) = self.cells.get(index) {
            let looks_small = |&center: &Vec2| {
                let gap = (bounds.min - center).max(center - bounds.max).max(Vec2::ZERO);
                // Softening smooths the pull just as distance does, which keeps dense cores cheap.
                let distance_squared = (gap.length_squared() + softening * softening).min(f32::MAX);
                cell.width_squared <= opening_angle * opening_angle * distance_squared
            };
            if let Some(center) = center_of(cell).filter(looks_small) {
                self.far.push(Moments { center, ..cell.moments });
                index += cell.span as usize;
            } else {
                if cell.span == 1 {
                    let bodies = self.bodies(cell);
                    self.near.extend_from_slice(bodies);
                }
                index += 1;
            }
        }
    }

    fn bodies(&self, cell: &Cell) -> &'a [Mass] {
        &self.masses[cell.bodies.start as usize..cell.bodies.end as usize]
    }
}
