//! The stress in each body, from the forces of its contacts. It is worked out only on request.

use std::f32::consts::PI;
use std::ops::AddAssign;

use glam::Vec2;

use super::World;
use crate::bodies::{BodyId, Home};
use crate::events::Contact;
use crate::parallel;
use crate::solver::Past;

/// The mean stress in each dynamic body over the last step, in the rows of [`World::columns`].
///
/// A stress is a force over a length, and compression is positive.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stresses {
    /// The normal stress along x.
    pub xx: Vec<f32>,
    /// The normal stress along y.
    pub yy: Vec<f32>,
    /// The shear stress. It is positive in a body that is squeezed along (1, 1).
    pub xy: Vec<f32>,
    /// How many contacts each body had as the step ended, those with obstacles included. A pull across a gap is none.
    pub contacts: Vec<u32>,
}

impl Stresses {
    /// The mean of a row's two normal stresses.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    pub fn pressure(&self, row: usize) -> f32 {
        0.5 * (self.xx[row] + self.yy[row])
    }

    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.xx.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.xx.is_empty()
    }
}

/// A sum of arms times forces, which is a stress times an area. Compression is positive.
#[derive(Clone, Copy, Debug, Default)]
struct Virial {
    pub xx: f32,
    pub yy: f32,
    pub xy: f32,
}

impl Virial {
    /// Of a force on a body, at an arm from its centre. The part that only turns it is left out.
    pub fn of(arm: Vec2, force: Vec2) -> Self {
        Self { xx: -arm.x * force.x, yy: -arm.y * force.y, xy: -0.5 * (arm.x * force.y + arm.y * force.x) }
    }
}

impl AddAssign for Virial {
    fn add_assign(&mut self, other: Self) {
        *self = Self { xx: self.xx + other.xx, yy: self.yy + other.yy, xy: self.xy + other.xy };
    }
}

/// What one contact adds to the rows of its dynamic bodies.
struct Share {
    rows: [Option<u32>; 2],
    virials: [Virial; 2],
    counts: bool,
}

impl World {
    /// The stress in each dynamic body and its count of contacts, sleepers included.
    ///
    /// The stress is the sum of arm times mean force over the body's [contacts](Self::contacts),
    /// with half of that of its [pair forces](crate::PairForce), over its area. That of a point is an equal
    /// share of the bounds or, with none, a disc as wide as the longest cutoff. Each call works it out anew, and a step does nothing for it.
    ///
    /// ```
    /// # use shingle::*;
    /// let mut world = World::new(Settings::default().gravity([0.0, -10.0]))?;
    /// world.spawn(Body::fixed(Shape::rect(9.0, 1.0)).position([0.0, -0.5]))?;
    /// world.spawn(Body::dynamic(Shape::rect(1.0, 1.0)).position([0.0, 0.5]))?;
    /// for _ in 0..30 {
    ///     world.step(1.0 / 60.0)?;
    /// }
    /// // Its weight is 10 at its foot, and nothing at its top.
    /// assert!((world.stresses().yy[0] - 5.0).abs() < 0.05);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn stresses(&self) -> Stresses {
        let (mut virials, contacts) = self.contact_virials();
        let (bodies, of_pairs) =
            (&self.store.dynamic, self.pair_forces.measure(&self.store, self.settings.wrap()));
        virials
            .iter_mut()
            .zip(of_pairs.virials)
            .for_each(|(virial, [xx, yy, xy])| *virial += Virial { xx, yy, xy });
        let disc = |radius: f32| PI * radius * radius;
        let of_point = self
            .bounds()
            .map_or(disc(0.5 * self.pair_forces.cutoff()), |it| (it.area() / bodies.len() as f64) as f32);
        let disc = |row: usize| if bodies.radius[row] > 0.0 { disc(bodies.radius[row]) } else { of_point };
        let area = |row: usize| bodies.geometry(row).map_or(disc(row), |geometry| geometry.area);
        let column = |part: fn(&Virial) -> f32| {
            let stress = |(row, virial)| if area(row) > 0.0 { part(virial) / area(row) } else { 0.0 };
            virials.iter().enumerate().map(stress).collect()
        };
        Stresses { xx: column(|it| it.xx), yy: column(|it| it.yy), xy: column(|it| it.xy), contacts }
    }

    /// What `read` makes of each contact of the last step, in a fixed order.
    fn read_shares<T: Send>(&self, read: impl Fn(Share) -> T + Sync) -> impl Iterator<Item = T> {
        let mut all = Vec::new();
        parallel::lead(self.store.dynamic.len(), || {
            for solver in self.zones.all.iter().map(|zone| &zone.solver) {
                all.push(std::mem::take(
                    &mut *solver.read_ended(|past| self.share_of_awake(past, false).map(&read)),
                ));
                all.extend(
                    solver.read_touched(|past| self.share_of_awake(past, past.contact.touched()).map(&read)),
                );
            }
            let islands: Vec<_> = self.sleep.islands.values().collect();
            all.extend(
                parallel::map(islands, |island| -> Vec<T> {
                    island
                        .contacts
                        .iter()
                        .filter_map(|contact| self.share_of_sleeper(contact))
                        .map(&read)
                        .collect()
                })
                .drain(..),
            );
        });
        all.into_iter().flatten()
    }

    /// The trace of the virial of all contacts.
    pub(crate) fn contact_virial(&self) -> f64 {
        let trace = |share: Share| {
            share
                .rows
                .into_iter()
                .zip(share.virials)
                .filter_map(|(row, it)| row.map(|_| it.xx + it.yy))
                .sum::<f32>()
        };
        self.read_shares(trace).map(f64::from).sum()
    }

    /// For each dynamic row, the virial of its contacts and their count.
    fn contact_virials(&self) -> (Vec<Virial>, Vec<u32>) {
        let rows = self.store.dynamic.len();
        let (mut virials, mut counts) = (vec![Virial::default(); rows], vec![0; rows]);
        for share in self.read_shares(|share| share) {
            for (row, virial) in share.rows.into_iter().zip(share.virials) {
                if let Some(row) = row {
                    virials[row as usize] += virial;
                    counts[row as usize] += u32::from(share.counts);
                }
            }
        }
        (virials, counts)
    }

    fn share_of_awake(&self, Past { bodies, contact }: Past, counts: bool) -> Option<Share> {
        let (rows, force) = (self.dynamic_rows(bodies)?, contact.impulse() / self.last_dt);
        // An island has taken over the contacts of those that fell asleep.
        rows.iter().flatten().all(|&row| (row as usize) < self.store.awake).then(|| Share {
            rows: [rows[0], rows[1].filter(|_| contact.obstacle.is_none())],
            virials: [Virial::of(contact.arms[0], -force), Virial::of(contact.arms[1], force)],
            counts,
        })
    }

    fn share_of_sleeper(&self, contact: &Contact) -> Option<Share> {
        let rows = self.dynamic_rows(contact.bodies)?;
        let arm = |row: u32| {
            self.settings.wrap().shortest(contact.point - self.store.dynamic.position(row as usize))
        };
        let [first, second] = rows.map(|row| row.map_or(Vec2::ZERO, arm));
        let virials = [Virial::of(first, -contact.force()), Virial::of(second, contact.force())];
        Some(Share { rows, virials, counts: contact.normal_force >= 0.0 || contact.overlap > 0.0 })
    }

    /// The rows of those that are dynamic, unless one is gone.
    fn dynamic_rows(&self, [a, b]: [BodyId; 2]) -> Option<[Option<u32>; 2]> {
        let places = [self.store.find(a).ok()?, self.store.find(b).ok()?];
        Some(places.map(|place| (place.home == Home::Dynamic).then_some(place.row as u32)))
    }
}
