//! Sums over each body's neighbours, on request.

use glam::Vec2;
use rayon::prelude::*;

use super::cloud::{Cloud, Wanted};
use super::matrix::Cutoffs;
use super::members::Roll;
use super::tuning::PATCH;
use super::{MAX_PAIRS, check_seams};
use crate::bodies::{Store, Table};
use crate::error::{Error, check};
use crate::math::{Lanes, Records, WIDTH, Wrap, set_bits};
use crate::parallel;

/// The dynamic bodies within a radius of each, from [`World::neighbours`](crate::World::neighbours).
///
/// Every result has an entry for each row of [`World::columns`](crate::World::columns). A body is not
/// its own neighbour.
///
/// ```
/// # use shingle::*;
/// # let mut world = World::new(Settings::default())?;
/// world.spawn_all([0.0, 1.0, 2.0].map(|x| Body::dynamic(Shape::point()).position([x, 0.0])))?;
/// let near = world.neighbours(1.5)?;
/// assert_eq!(near.counts(), [1, 2, 1]);
/// let nearest = near.fold(f32::MAX, |least, _, it| least.min(it.offset.length()));
/// assert_eq!(nearest, [1.0; 3]);
/// # Ok::<(), shingle::Error>(())
/// ```
pub struct Neighbourhoods<'a> {
    bodies: &'a Table,
    cloud: Cloud,
    radius: f32,
    wrap: Wrap,
}

/// One body's neighbour, for [`Neighbourhoods::fold`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its row in [`World::columns`](crate::World::columns).
    pub row: usize,
    /// From the body's centre to its own, the short way round a world that wraps.
    pub offset: Vec2,
    /// See [`Body::species`](crate::Body::species).
    pub species: u8,
}

impl<'a> Neighbourhoods<'a> {
    pub(crate) fn new(store: &'a Store, radius: f32, wrap: Wrap) -> Result<Self, Error> {
        check::size("radius", radius)?;
        check_seams(radius, wrap)?;
        let wanted =
            Wanted { cutoffs: &Cutoffs::uniform(radius), has_velocities: false, skin: 0.0, limit: MAX_PAIRS };
        let (roll, mut cloud) = (Roll { species: u64::MAX, has_obstacles: false }, Ok(Cloud::default()));
        parallel::lead(4 * store.dynamic.len(), || cloud = Cloud::of(store, roll, wrap, wanted));
        Ok(Self { bodies: &store.dynamic, cloud: cloud?, radius, wrap })
    }

    /// How many neighbours each body has.
    pub fn counts(&self) -> Vec<u32> {
        self.fold(0, |count, _, _| count + 1)
    }

    /// The mean velocity of each body's neighbours, or zero if it has none.
    pub fn mean_velocities(&self) -> Vec<Vec2> {
        let sums = self
            .fold((Vec2::ZERO, 0.0), |(sum, count), _, it| (sum + self.bodies.velocity(it.row), count + 1.0));
        sums.into_iter().map(|(sum, count)| sum / f32::max(count, 1.0)).collect()
    }

    /// For each body, `start` after `add` has been given the body's row with each of its neighbours.
    /// It runs in the caller's rayon pool, and gives the same bits on any number of threads.
    pub fn fold<T: Copy + Send + Sync>(
        &self,
        start: T,
        add: impl Fn(T, usize, Neighbour) -> T + Sync,
    ) -> Vec<T> {
        let (members, positions) = (&self.cloud.neighbours.members, &self.cloud.places.positions);
        let mut sums = vec![start; positions.len()];
        let patches = self.cloud.neighbours.patches.par_iter().zip(sums.par_chunks_mut(PATCH)).enumerate();
        let sum_patch = |(index, (patch, sums)): (usize, (&crate::neighbours::Lists, &mut [T]))| {
            for ((list, sums), first) in
                patch.lists().zip(sums.chunks_mut(WIDTH)).zip((index * PATCH..).step_by(WIDTH))
            {
                let own = Records::<Lanes>::from_array(positions.as_chunks().0[first / WIDTH]).linear;
                for others in list.others {
                    let offset = Records::gather(positions, others).linear - own;
                    let offset = if list.crosses_seam { self.wrap.shortest_lanes(offset) } else { offset };
                    let near = offset.length_squared().simd_lt(self.radius * self.radius).to_bitmask();
                    for lane in set_bits(near).filter(|&lane| others.row(lane) as usize != first + lane) {
                        let other = others.row(lane) as usize;
                        let (row, species) = (members.rows[other] as usize, members.species[other]);
                        let neighbour = Neighbour { row, offset: offset.lane(lane), species };
                        sums[lane] = add(sums[lane], members.rows[first + lane] as usize, neighbour);
                    }
                }
            }
        };
        parallel::lead(4 * members.len(), || parallel::each(patches, sum_patch));
        members.slots.iter().map(|&slot| sums[slot as usize]).collect()
    }
}

impl std::fmt::Debug for Neighbourhoods<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Neighbourhoods").field("radius", &self.radius).finish_non_exhaustive()
    }
}
