//! Which bodies touch a point, a box, a circle or a shape?

use glam::Vec2;

use super::Query;
use crate::bodies::BodyId;
use crate::error::{Error, check};
use crate::index::{Candidate, Extent, Probe, within};
use crate::math::Aabb;
use crate::shape::{Convex, Shape, turned_parts};

pub(super) fn check_placed(shape: &Shape, position: Vec2, angle: f32) -> Result<(), Error> {
    shape.validate()?;
    check::vector("position", position)?;
    check::finite("angle", angle)
}

impl Query<'_> {
    /// The bodies that cover a point, in the order of their handles.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn at_point(&self, point: impl Into<Vec2>) -> Result<Vec<BodyId>, Error> {
        collected(|ids| self.at_point_into(point, ids))
    }

    /// As [`at_point`](Self::at_point), in place of a buffer's contents.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn at_point_into(&self, point: impl Into<Vec2>, ids: &mut Vec<BodyId>) -> Result<(), Error> {
        let point = point.into();
        check::vector("point", point)?;
        self.in_disc(point, 0.0, ids)
    }

    /// The bodies that touch a disc, in the order of their handles.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or the radius is negative.
    pub fn in_circle(&self, center: impl Into<Vec2>, radius: f32) -> Result<Vec<BodyId>, Error> {
        collected(|ids| self.in_circle_into(center, radius, ids))
    }

    /// As [`in_circle`](Self::in_circle), in place of a buffer's contents.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn in_circle_into(
        &self,
        center: impl Into<Vec2>,
        radius: f32,
        ids: &mut Vec<BodyId>,
    ) -> Result<(), Error> {
        self.in_disc(center.into(), radius, ids)
    }

    fn in_disc(&self, center: Vec2, radius: f32, ids: &mut Vec<BodyId>) -> Result<(), Error> {
        check::vector("center", center)?;
        check::non_negative("radius", radius)?;
        let store = &self.world.store;
        self.collect(Aabb::around(center, radius), ids, |found, shift| {
            found.touches_disc(store, center + shift, radius)
        });
        Ok(())
    }

    /// The bodies that touch the box between two opposite corners, in the order of their handles.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    #[doc(alias("b2World_OverlapAABB", "intersect_aabb_conservative"))]
    pub fn in_rect(&self, corner: impl Into<Vec2>, opposite: impl Into<Vec2>) -> Result<Vec<BodyId>, Error> {
        collected(|ids| self.in_rect_into(corner, opposite, ids))
    }

    /// As [`in_rect`](Self::in_rect), in place of a buffer's contents.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn in_rect_into(
        &self,
        corner: impl Into<Vec2>,
        opposite: impl Into<Vec2>,
        ids: &mut Vec<BodyId>,
    ) -> Result<(), Error> {
        let corners = [corner.into(), opposite.into()];
        corners.iter().try_for_each(|&corner| check::vector("corner", corner))?;
        let area = Aabb { min: corners[0].min(corners[1]), max: corners[0].max(corners[1]) };
        self.collect(area, ids, |found, shift| self.touches_box(found, area.moved(shift)));
        Ok(())
    }

    fn touches_box(&self, found: &Candidate, area: Aabb) -> bool {
        let Aabb { min, max } = area.moved(-found.center);
        let in_reach = within(Vec2::ZERO.clamp(min, max), found.radius);
        if found.extent == Extent::Disc {
            return in_reach;
        }
        // Cut down to the body's size, a vast box stays precise.
        let limit = Vec2::splat(2.0 * found.radius);
        let (min, max) = (min.clamp(-limit, limit), max.clamp(-limit, limit));
        let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
        let part = match min.cmpeq(max) {
            flat if flat.all() => Convex::ball(min, 0.0),
            flat if flat.any() => Convex::new(&[min, max], 0.0),
            _ => Convex::new(&corners, 0.0),
        };
        found.touches(&self.world.store, found.center, &part)
    }

    /// The bodies that touch a shape at a pose, in the order of their handles.
    ///
    /// # Errors
    ///
    /// If the shape is [invalid](Shape::validate), or the pose is not finite.
    #[doc(alias("b2World_OverlapShape", "intersect_shape"))]
    pub fn in_shape(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
    ) -> Result<Vec<BodyId>, Error> {
        collected(|ids| self.in_shape_into(shape, position, angle, ids))
    }

    /// As [`in_shape`](Self::in_shape), in place of a buffer's contents.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn in_shape_into(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
        ids: &mut Vec<BodyId>,
    ) -> Result<(), Error> {
        let position = position.into();
        check_placed(shape, position, angle)?;
        ids.clear();
        turned_parts(shape, angle).for_each(|part| self.add_touching(&part, position, ids));
        put_in_order(ids);
        Ok(())
    }

    /// Whether no body touches a shape at a pose. It stops at the first that does.
    ///
    /// # Errors
    ///
    /// As [`in_shape`](Self::in_shape).
    pub fn is_clear(&self, shape: &Shape, position: impl Into<Vec2>, angle: f32) -> Result<bool, Error> {
        let position = position.into();
        check_placed(shape, position, angle)?;
        Ok(turned_parts(shape, angle).all(|part| self.is_clear_of(&part, position, drop)))
    }

    /// Whether no body touches a part that is given about `origin`. `spend` is told the [work](Probe::work).
    pub(crate) fn is_clear_of(&self, part: &Convex, origin: Vec2, spend: impl Fn(usize)) -> bool {
        let area = part.bounds().moved(origin);
        self.shifts_of(area).all(|shift| {
            let (probe, mut is_clear) = (Probe::over(area.moved(shift)), true);
            self.search(&probe, |found| {
                probe.add_work(Probe::FIND);
                if found.touches(&self.world.store, origin + shift, part) {
                    is_clear = false;
                    probe.stop();
                }
            });
            spend(probe.work());
            is_clear
        })
    }

    /// The bodies that touch parts that are given about `origin`.
    pub(crate) fn touching(&self, parts: impl Iterator<Item = Convex>, origin: Vec2) -> Vec<BodyId> {
        let mut ids = Vec::new();
        parts.for_each(|part| self.add_touching(&part, origin, &mut ids));
        put_in_order(&mut ids);
        ids
    }

    pub(super) fn add_touching(&self, part: &Convex, origin: Vec2, ids: &mut Vec<BodyId>) {
        self.search_over(part.bounds().moved(origin), |found, shift| {
            ids.extend(found.touches(&self.world.store, origin + shift, part).then_some(found.id));
        });
    }

    #[inline]
    fn collect(&self, area: Aabb, ids: &mut Vec<BodyId>, touches: impl Fn(&Candidate, Vec2) -> bool) {
        ids.clear();
        self.search_over(area, |found, shift| {
            if touches(&found, shift) {
                ids.push(found.id);
            }
        });
        put_in_order(ids);
    }
}

#[inline]
fn collected(fill: impl FnOnce(&mut Vec<BodyId>) -> Result<(), Error>) -> Result<Vec<BodyId>, Error> {
    let mut ids = Vec::with_capacity(32);
    fill(&mut ids).map(|()| ids)
}

pub(super) fn put_in_order(ids: &mut Vec<BodyId>) {
    ids.sort_unstable_by_key(|id| id.0.slot);
    ids.dedup();
}
