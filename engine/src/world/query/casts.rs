//! What is nearest, and what does a ray or a moving shape meet?

use std::cell::Cell;
use std::cmp::Ordering;

use glam::Vec2;

use super::Query;
use super::initial::Start;
use super::overlaps::check_placed;
use crate::bodies::BodyId;
use crate::error::{Error, check};
use crate::index::{Extent, Impact, Probe};
use crate::math::Aabb;
use crate::shape::{Convex, Shape, turned_parts};

/// How often a cast goes round a wrapping world.
const MAX_LAPS: usize = 16;

/// A place on a body's surface that a [`Query`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("b2RayResult", "RayIntersection", "ShapeCastHit"))]
pub struct QueryHit {
    /// The body.
    pub body: BodyId,
    /// Which [piece](Shape::compound) of it. Any other shape is piece 0.
    #[doc(alias = "part")]
    pub piece: u32,
    /// The place, in the world's coordinates.
    pub point: Vec2,
    /// The body's outward unit normal there.
    pub normal: Vec2,
    /// How far the cast went, or how far away the nearest surface is.
    pub distance: f32,
}

impl QueryHit {
    /// Until it is [finished](Query::finish), its `piece` is the convex part, which settles ties.
    #[inline]
    fn new(body: BodyId, part: usize, origin: Vec2, Impact { distance, point, normal }: Impact) -> Self {
        Self { body, piece: part as u32, point: origin + point, normal, distance: distance + 0.0 }
    }

    #[inline]
    fn order(&self, other: &Self) -> Ordering {
        let tie = || (self.body, self.piece).cmp(&(other.body, other.piece));
        // Where a world wraps, two copies of one part can be equally far.
        let place = |hit: &Self| {
            [hit.point.x, hit.point.y, hit.normal.x, hit.normal.y].map(|it| (it + 0.0).to_bits())
        };
        self.distance.total_cmp(&other.distance).then_with(tie).then_with(|| place(self).cmp(&place(other)))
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
    let direction = check::direction("direction", direction)?;
    check::limit("max distance", max_distance).map(|()| direction)
}

impl Query<'_> {
    /// The nearest surface within `max_distance` of a point, which may be infinite.
    ///
    /// Inside a body the distance is negative: the depth within one of its convex parts.
    ///
    /// # Errors
    ///
    /// If the point is not finite, or the distance is negative or not a number.
    #[doc(alias = "project_point")]
    pub fn nearest(&self, point: impl Into<Vec2>, max_distance: f32) -> Result<Option<QueryHit>, Error> {
        let point = point.into();
        check::vector("point", point)?;
        check::limit("max distance", max_distance)?;
        let mut best: Option<QueryHit> = None;
        for origin in self.shifts_of(Aabb::around(point, max_distance.min(1e30))).map(|shift| point + shift) {
            let probe = Probe::around(origin, best.map_or(max_distance, |best| best.distance));
            self.search(&probe, |found| {
                found.for_parts(&self.world.store, origin, |index, part| {
                    let nearest = part.nearest(Vec2::ZERO);
                    let (distance, normal) = (nearest.distance, nearest.normal);
                    let hit = QueryHit::new(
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
        }
        Ok(best.map(|hit| self.finish(hit)))
    }

    /// The first body that a ray meets within `max_distance`, which may be infinite.
    ///
    /// The direction can have any length. A ray that starts inside a body hits it at distance zero,
    /// unless it [ignores its start](Self::ignoring_start). A cast goes round a wrapping world up to 16 times.
    ///
    /// # Errors
    ///
    /// If a vector is not finite, the direction is zero, or the distance is negative or not a number.
    #[doc(alias("b2World_CastRayClosest", "cast_ray_and_get_normal", "raycast"))]
    pub fn cast_ray(
        &self,
        origin: impl Into<Vec2>,
        direction: impl Into<Vec2>,
        max_distance: f32,
    ) -> Result<Option<QueryHit>, Error> {
        let mut best = None;
        self.follow_ray(origin.into(), direction.into(), max_distance, |hit, probe| {
            if hit.improves(&mut best) {
                probe.set_length(hit.distance);
            }
        })?;
        Ok(best.map(|hit| self.finish(hit)))
    }

    /// Where a [ray](Self::cast_ray) first meets each body on its way, the nearest first.
    ///
    /// # Errors
    ///
    /// As [`cast_ray`](Self::cast_ray).
    #[doc(alias("b2World_CastRay", "intersect_ray"))]
    pub fn cast_ray_all(
        &self,
        origin: impl Into<Vec2>,
        direction: impl Into<Vec2>,
        max_distance: f32,
    ) -> Result<Vec<QueryHit>, Error> {
        let mut hits = Vec::new();
        self.cast_ray_all_into(origin, direction, max_distance, &mut hits).map(|()| hits)
    }

    /// As [`cast_ray_all`](Self::cast_ray_all), in place of a buffer's contents.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn cast_ray_all_into(
        &self,
        origin: impl Into<Vec2>,
        direction: impl Into<Vec2>,
        max_distance: f32,
        hits: &mut Vec<QueryHit>,
    ) -> Result<(), Error> {
        let (origin, direction) = (origin.into(), direction.into());
        check::vector("origin", origin).and(check_way(direction, max_distance))?;
        hits.clear();
        self.follow_ray(origin, direction, max_distance, |hit, _| hits.push(hit))?;
        hits.sort_unstable_by(|a, b| a.body.cmp(&b.body).then_with(|| a.order(b)));
        hits.dedup_by_key(|hit| hit.body);
        hits.sort_unstable_by(QueryHit::order);
        hits.iter_mut().for_each(|hit| *hit = self.finish(*hit));
        Ok(())
    }

    fn follow_ray(
        &self,
        origin: Vec2,
        direction: Vec2,
        max_distance: f32,
        mut visit: impl FnMut(QueryHit, &Probe),
    ) -> Result<(), Error> {
        check::vector("origin", origin)?;
        let direction = check_way(direction, max_distance)?;
        let start = self.ignores_start.then(|| Start::new(self, &Convex::POINT, origin, direction));
        self.follow(Aabb::around(origin, 0.0), direction, max_distance, |probe, shift| {
            let origin = origin + shift;
            self.search(probe, |found| {
                let mut report = |index, impact: Option<Impact>| {
                    if let Some(impact) = impact.filter(|impact| impact.distance <= probe.length()) {
                        visit(QueryHit::new(found.id, index, origin, impact), probe);
                    }
                };
                match (found.extent, &start) {
                    (Extent::Disc, None) => {
                        report(0, Impact::on_disc(found.center - origin, found.radius, direction))
                    }
                    _ if found.radius == 0.0 => {}
                    _ => found.for_parts(&self.world.store, origin, |index, part| {
                        let counts = |_: &Impact| !start.as_ref().is_some_and(|start| start.ignores(part));
                        report(index, Impact::on_part(part, direction).filter(counts));
                    }),
                }
            });
        });
        Ok(())
    }

    /// The first body that a shape meets as it slides from a pose, without turning.
    ///
    /// A shape that starts out touching a body hits it at distance zero, unless it
    /// [ignores its start](Self::ignoring_start).
    ///
    /// # Errors
    ///
    /// As [`cast_ray`](Self::cast_ray), and if the shape is [invalid](Shape::validate) or the angle
    /// is not finite.
    #[doc(alias = "b2World_CastShape")]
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
        let mut best: Option<QueryHit> = None;
        for mover in turned_parts(shape, angle) {
            let start = self.ignores_start.then(|| Start::new(self, &mover, origin, direction));
            let length = best.map_or(max_distance, |best| best.distance);
            self.follow(mover.bounds().moved(origin), direction, length, |probe, shift| {
                self.search(probe, |found| {
                    found.for_parts(&self.world.store, origin + shift, |index, part| {
                        if let Some(impact) = Impact::between(&mover, part, direction)
                            && impact.distance <= probe.length()
                            && !start.as_ref().is_some_and(|start| start.ignores(part))
                            && QueryHit::new(found.id, index, origin + shift, impact).improves(&mut best)
                        {
                            probe.set_length(impact.distance);
                        }
                    });
                });
            });
        }
        Ok(best.map(|hit| self.finish(hit)))
    }

    /// Hands out a probe for a box on its way, and in a wrapping world one for each copy of that way, with
    /// its shift. Each starts as short as the last was made.
    #[inline]
    pub(super) fn follow(
        &self,
        start: Aabb,
        direction: Vec2,
        length: f32,
        mut search: impl FnMut(&Probe, Vec2),
    ) {
        let (wrap, length) = (self.world.settings.wrap(), Cell::new(length));
        let lap = (wrap.period / direction.abs())
            .to_array()
            .into_iter()
            .filter(|&it| it > 0.0)
            .fold(1e30, f32::min);
        let laps = (0..if wrap.is_on() { MAX_LAPS } else { 1 }).map(|index| index as f32 * lap);
        for from in laps.take_while(|&from| from <= length.get()) {
            let area = start.moved(direction * from).swept(direction * lap.min(length.get() - from));
            for shift in wrap.shifts_of(area).skip(usize::from(from > 0.0)) {
                let probe = Probe::along(start.moved(shift), direction, length.get());
                search(&probe, shift);
                length.set(probe.length());
            }
        }
    }

    #[inline]
    fn finish(&self, hit: QueryHit) -> QueryHit {
        let store = &self.world.store;
        if !store.dynamic.has_shapes() && !store.obstacles.has_shapes() {
            return hit;
        }
        let place = store.place(hit.body);
        QueryHit { piece: store.table(place.home).part_ref(place.row, hit.piece as usize).piece(), ..hit }
    }
}
