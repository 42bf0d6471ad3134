//! What is nearest, and what does a ray or a moving shape meet?

use std::cmp::Ordering;

use glam::Vec2;

use super::Query;
use super::overlaps::check_placed;
use crate::bodies::BodyId;
use crate::error::{Error, check};
use crate::index::{Extent, Impact, Probe};
use crate::math::Aabb;
use crate::shape::{Shape, turned_parts};

/// A place on a body's surface that a [`Query`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueryHit {
    /// The body.
    pub body: BodyId,
    /// The place, in the world's coordinates.
    pub point: Vec2,
    /// The body's outward unit normal there.
    pub normal: Vec2,
    /// How far the cast went, or how far away the nearest surface is.
    pub distance: f32,
}

/// A hit, and the part that it is on, which settles ties.
#[derive(Clone, Copy)]
struct Ranked(QueryHit, usize);

impl Ranked {
    #[inline]
    fn new(body: BodyId, part: usize, origin: Vec2, impact: Impact) -> Self {
        let Impact { distance, point, normal } = impact;
        Self(QueryHit { body, point: origin + point, normal, distance: distance + 0.0 }, part)
    }

    #[inline]
    fn order(&self, other: &Self) -> Ordering {
        let tie = || (self.0.body, self.1).cmp(&(other.0.body, other.1));
        self.0.distance.total_cmp(&other.0.distance).then_with(tie)
    }

    /// Replaces `best` if this is better, and says whether it was.
    #[inline]
    fn improves(self, best: &mut Option<Self>) -> bool {
        let better = best.is_none_or(|best| self.order(&best).is_lt());
        if better {
            *best = Some(self);
        }
        better
    }
}

/// The unit direction of a cast.
fn check_way(direction: Vec2, max_distance: f32) -> Result<Vec2, Error> {
    check::vector("direction", direction)?;
    check::that(direction != Vec2::ZERO, "the length of the direction", 0.0, "more than zero")?;
    check::limit("max distance", max_distance)?;
    Ok(direction.as_dvec2().normalize().as_vec2())
}

impl Query<'_> {
    /// The nearest surface within `max_distance` of a point, which may be infinite.
    ///
    /// Inside a body the distance is negative: the depth within one of its convex parts.
    ///
    /// # Errors
    ///
    /// If the point is not finite, or the distance is negative or not a number.
    pub fn nearest(&self, point: impl Into<Vec2>, max_distance: f32) -> Result<Option<QueryHit>, Error> {
        let origin = point.into();
        check::vector("point", origin)?;
        check::limit("max distance", max_distance)?;
        let (probe, mut best) = (Probe::around(origin, max_distance), None);
        self.search(&probe, |found| {
            found.for_parts(&self.world.store, origin, |index, part| {
                let nearest = part.nearest(Vec2::ZERO);
                let (distance, normal) = (nearest.distance, nearest.normal);
                let hit = Ranked::new(
                    found.id,
                    index,
                    origin,
                    Impact { distance, point: -normal * distance, normal },
                );
                if distance <= max_distance.min(f32::MAX) && hit.improves(&mut best) {
                    probe.set_reach(distance);
                }
            });
        });
        Ok(best.map(|best| best.0))
    }

    /// The first body that a ray meets within `max_distance`, which may be infinite.
    ///
    /// The direction can have any length. A ray that starts inside a body hits it at distance zero.
    ///
    /// # Errors
    ///
    /// If a vector is not finite, the direction is zero, or the distance is negative or not a number.
    pub fn cast_ray(
        &self,
        origin: impl Into<Vec2>,
        direction: impl Into<Vec2>,
        max_distance: f32,
    ) -> Result<Option<QueryHit>, Error> {
        let mut best = None;
        self.follow_ray(origin.into(), direction.into(), max_distance, |hit, probe| {
            if hit.improves(&mut best) {
                probe.set_length(hit.0.distance);
            }
        })?;
        Ok(best.map(|best| best.0))
    }

    /// Where a [ray](Self::cast_ray) first meets each body on its way, the nearest first.
    ///
    /// # Errors
    ///
    /// As [`cast_ray`](Self::cast_ray).
    pub fn cast_ray_all(
        &self,
        origin: impl Into<Vec2>,
        direction: impl Into<Vec2>,
        max_distance: f32,
    ) -> Result<Vec<QueryHit>, Error> {
        let mut hits = Vec::new();
        self.follow_ray(origin.into(), direction.into(), max_distance, |hit, _| hits.push(hit))?;
        hits.sort_unstable_by(|a, b| a.0.body.cmp(&b.0.body).then_with(|| a.order(b)));
        hits.dedup_by_key(|hit| hit.0.body);
        hits.sort_unstable_by(Ranked::order);
        Ok(hits.into_iter().map(|hit| hit.0).collect())
    }

    fn follow_ray(
        &self,
        origin: Vec2,
        direction: Vec2,
        max_distance: f32,
        mut visit: impl FnMut(Ranked, &Probe),
    ) -> Result<(), Error> {
        check::vector("origin", origin)?;
        let direction = check_way(direction, max_distance)?;
        let probe = Probe::along(Aabb::around(origin, 0.0), direction, max_distance);
        self.search(&probe, |found| {
            let mut report = |index, impact: Option<Impact>| {
                if let Some(impact) = impact.filter(|impact| impact.distance <= probe.length()) {
                    visit(Ranked::new(found.id, index, origin, impact), &probe);
                }
            };
            match found.extent {
                Extent::Disc => report(0, Impact::on_disc(found.center - origin, found.radius, direction)),
                _ => found.for_parts(&self.world.store, origin, |index, part| {
                    report(index, Impact::on_part(part, direction));
                }),
            }
        });
        Ok(())
    }

    /// The first body that a shape meets as it slides from a pose, without turning.
    ///
    /// A shape that starts out touching a body hits it at distance zero.
    ///
    /// # Errors
    ///
    /// As [`cast_ray`](Self::cast_ray), and if the shape is [invalid](Shape::validate) or the angle
    /// is not finite.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
        direction: impl Into<Vec2>,
        max_distance: f32,
    ) -> Result<Option<QueryHit>, Error> {
        let origin = position.into();
        check_placed(shape, origin, angle)?;
        let direction = check_way(direction.into(), max_distance)?;
        let mut best: Option<Ranked> = None;
        for mover in turned_parts(shape, angle) {
            let length = best.map_or(max_distance, |best| best.0.distance);
            let probe = Probe::along(mover.bounds().moved(origin), direction, length);
            self.search(&probe, |found| {
                found.for_parts(&self.world.store, origin, |index, part| {
                    if let Some(impact) = Impact::between(&mover, part, direction)
                        && impact.distance <= probe.length()
                        && Ranked::new(found.id, index, origin, impact).improves(&mut best)
                    {
                        probe.set_length(impact.distance);
                    }
                });
            });
        }
        Ok(best.map(|best| best.0))
    }
}
