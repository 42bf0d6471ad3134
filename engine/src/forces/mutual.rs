//! Gravity between all bodies.

use glam::Vec2;
use rayon::prelude::*;

use super::quadtree::{Moments, Quadtree};
use crate::bodies::Table;
use crate::error::{Error, check};
use crate::math::{Bundle, Level, Vec2s, Vector, WIDTH, Wrap, with_widest_simd};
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
#[derive(Debug, Default)]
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
            let sources = Sources { near: masses, far: &[], softening: law.softening, wrap };
            let chunks = masses.par_chunks(EXACT_CHUNK).zip(sums.par_chunks_mut(EXACT_CHUNK));
            parallel::forking(|| chunks.for_each(|(targets, sums)| pull_all(targets, sums, sources)));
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

/// Finds the pull at each target, over G, of some masses and of some cells that are far from all targets.
pub(super) fn pull_all(targets: &[Mass], sums: &mut [Vec2], sources: Sources) {
    with_widest_simd!(level, [sums], sources.pull_in(level, targets, sums));
}

/// What pulls.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub near: &'a [Mass],
    pub far: &'a [Moments],
    pub softening: f32,
    pub wrap: Wrap,
}

impl Sources<'_> {
    #[inline(always)]
    fn pull_in<L: Vector>(self, _: Level<L>, targets: &[Mass], sums: &mut [Vec2]) {
        for (targets, sums) in targets.chunks(L::LANES).zip(sums.chunks_mut(L::LANES)) {
            let eight =
                |set: usize| Vec2s::of(|lane| targets[(set * WIDTH + lane).min(targets.len() - 1)].position);
            let pulls = self.pull_at(<Vec2s>::of_sets::<L>(eight));
            for (set, sums) in sums.chunks_mut(WIDTH).enumerate() {
                let pulls = pulls.eight(set);
                sums.iter_mut().enumerate().for_each(|(lane, sum)| *sum = pulls.lane(lane));
            }
        }
    }

    /// A mass does not pull at its own position.
    #[inline(always)]
    fn pull_at<L: Vector>(self, at: Vec2s<L>) -> Vec2s<L> {
        let mut sum = Vec2s::zero();
        for source in self.near {
            let (direction, inverse) =
                bearing(shortest_way(Vec2s::all(source.position) - at, self.wrap), self.softening);
            sum += direction * (inverse * source.mass * inverse);
        }
        for cell in self.far {
            sum += cell.pull(at, self.softening);
        }
        sum
    }
}

/// Half way round the world, both ways are as short. The two bodies must then choose opposite ones, or they
/// would gain momentum.
#[inline(always)]
fn shortest_way<L: Vector>(offset: Vec2s<L>, wrap: Wrap) -> Vec2s<L> {
    if !wrap.is_on() {
        return offset;
    }
    let way = wrap.shortest_lanes(Vec2s { x: offset.x.abs(), y: offset.y.abs() });
    Vec2s {
        x: offset.x.simd_lt(L::zero()).select(-way.x, way.x),
        y: offset.y.simd_lt(L::zero()).select(-way.y, way.y),
    }
}

/// An offset over its softened length, and one over that length.
#[inline(always)]
pub(super) fn bearing<L: Vector>(offset: Vec2s<L>, softening: f32) -> (Vec2s<L>, L) {
    let inverse = (offset.length_squared() + L::splat(softening * softening)).sqrt().inverse_or_zero();
    (offset * inverse, inverse)
}
