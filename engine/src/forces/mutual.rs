//! Gravity between all bodies.

use glam::Vec2;
use rayon::prelude::*;

use super::quadtree::Quadtree;
use crate::bodies::Table;
use crate::error::{Error, check};
use crate::math::{LaneOps, Lanes, Vec2s, WIDTH, Wrap};
use crate::parallel;

/// Up to this many bodies, the exact sum is as fast as the tree.
const EXACT_LIMIT: usize = 512;

/// The bodies that one task of the exact sum finds the pulls on.
const EXACT_CHUNK: usize = 256;

/// Coordinates are clamped to this, so that their differences are finite.
const FURTHEST: Vec2 = Vec2::splat(1e37);

/// Gravity between all dynamic bodies: a force of G · m₁ · m₂ · r / (r² + ε²)^1.5 on each pair.
///
/// Up to 512 bodies are summed exactly, and more through a Barnes–Hut quadtree. In a world that
/// [wraps](crate::Bounds::wrapping), each pair attracts by the shortest way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct MutualGravity {
    /// G, in length³ / (mass · time²). A negative one repels.
    pub constant: f32,
    /// ε: the length below which the pull fades, so that close passes stay gentle.
    pub softening: f32,
    /// The width over distance, from 0 to 1, up to which a group of bodies pulls as one. Smaller
    /// angles are slower and more accurate, and 0 asks for the exact sum of any number of bodies.
    pub opening_angle: f32,
}

impl MutualGravity {
    /// Newton's law with this constant, no softening, and an opening angle of 0.9.
    pub const fn new(constant: f32) -> Self {
        Self { constant, softening: 0.0, opening_angle: 0.9 }
    }

    /// See [`softening`](field@Self::softening).
    pub const fn softening(self, softening: f32) -> Self {
        Self { softening, ..self }
    }

    /// See [`opening_angle`](field@Self::opening_angle).
    pub const fn opening_angle(self, opening_angle: f32) -> Self {
        Self { opening_angle, ..self }
    }

    /// Says why a world would refuse this, if it would.
    ///
    /// # Errors
    ///
    /// If a value is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::finite("gravitational constant", self.constant)?;
        check::non_negative("softening", self.softening)?;
        let angle = self.opening_angle;
        check::that((0.0..=1.0).contains(&angle), "opening angle", angle, "from 0 to 1")
    }
}

/// A body, as gravity sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mass {
    pub position: Vec2,
    pub mass: f32,
    pub row: u32,
}

/// The buffers of mutual gravity. Nothing in them carries over to the next step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attraction {
    masses: Vec<Mass>,
    /// The pull on each of `masses`, over G.
    sums: Vec<Vec2>,
    pulls: Vec<Vec2>,
    tree: Quadtree,
}

impl Attraction {
    /// The acceleration of each row, where the bodies will be after `lead`.
    pub fn pulls(&mut self, law: MutualGravity, bodies: &Table, wrap: Wrap, lead: f32) -> &[Vec2] {
        let Self { masses, sums, pulls, tree } = self;
        masses.clear();
        masses.extend((0..bodies.len()).map(|row| Mass {
            position: (bodies.position(row) + bodies.velocity(row) * lead).clamp(-FURTHEST, FURTHEST),
            mass: 1.0 / bodies.inverse_mass[row],
            row: row as u32,
        }));
        sums.resize(masses.len(), Vec2::ZERO);
        if masses.len() <= EXACT_LIMIT || law.opening_angle == 0.0 {
            let chunks = masses.par_chunks(EXACT_CHUNK).zip(sums.par_chunks_mut(EXACT_CHUNK));
            parallel::forking(|| {
                chunks.for_each(|(targets, sums)| {
                    in_lanes(targets, sums, |at| sum(masses, at, law.softening, wrap))
                })
            });
        } else {
            tree.build(masses);
            parallel::forking(|| tree.sum(masses, law, wrap, sums));
        }
        pulls.resize(masses.len(), Vec2::ZERO);
        for (mass, &sum) in masses.iter().zip(&*sums) {
            // Without softening, two bodies can come close enough to overflow.
            pulls[mass.row as usize] =
                Some(sum * law.constant).filter(|pull| pull.is_finite()).unwrap_or_default();
        }
        pulls
    }
}

/// Evaluates `pull` at each target, eight at a time.
#[inline(always)]
pub(super) fn in_lanes(targets: &[Mass], sums: &mut [Vec2], pull: impl Fn(Vec2s) -> Vec2s) {
    for (targets, sums) in targets.chunks(WIDTH).zip(sums.chunks_mut(WIDTH)) {
        let pulls = pull(Vec2s::of(|lane| targets[lane.min(targets.len() - 1)].position));
        sums.iter_mut().enumerate().for_each(|(lane, sum)| *sum = pulls.lane(lane));
    }
}

/// The pull of these masses at eight points, over G. A mass does not pull at its own position.
#[inline(always)]
pub(super) fn sum(masses: &[Mass], at: Vec2s, softening: f32, wrap: Wrap) -> Vec2s {
    if wrap.is_on() {
        sum_by(masses, softening, |source| shortest_way(Vec2s::splat(source) - at, wrap))
    } else {
        sum_by(masses, softening, |source| Vec2s::splat(source) - at)
    }
}

#[inline(always)]
fn sum_by(masses: &[Mass], softening: f32, offset_to: impl Fn(Vec2) -> Vec2s) -> Vec2s {
    masses.iter().fold(Vec2s::default(), |sum, source| {
        let (direction, inverse) = bearing(offset_to(source.position), softening);
        sum + direction * (inverse * source.mass * inverse)
    })
}

/// Half way round the world, both ways are as short. The two bodies must then choose opposite ones, or they
/// would gain momentum.
#[inline(always)]
fn shortest_way(offset: Vec2s, wrap: Wrap) -> Vec2s {
    let way = wrap.shortest_lanes(Vec2s { x: offset.x.abs(), y: offset.y.abs() });
    Vec2s { x: way.x.flipsign(offset.x), y: way.y.flipsign(offset.y) }
}

/// An offset over its softened length, and one over that length.
#[inline(always)]
pub(super) fn bearing(offset: Vec2s, softening: f32) -> (Vec2s, Lanes) {
    let inverse = (offset.length_squared() + softening * softening).sqrt().inverse_or_zero();
    (offset * inverse, inverse)
}
