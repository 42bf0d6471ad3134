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
        let point = point.into();
        check::vector("point", point)?;
        self.in_circle(point, 0.0)
    }

    /// The bodies that touch a disc, in the order of their handles.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or the radius is negative.
    pub fn in_circle(&self, center: impl Into<Vec2>, radius: f32) -> Result<Vec<BodyId>, Error> {
        self.in_disc(center.into(), radius)
    }

    fn in_disc(&self, center: Vec2, radius: f32) -> Result<Vec<BodyId>, Error> {
        check::vector("center", center)?;
        check::non_negative("radius", radius)?;
        let store = &self.world.store;
        Ok(self.collect(Aabb::around(center, radius), |found| found.touches_disc(store, center, radius)))
    }

    /// The bodies that touch the box between two opposite corners, in the order of their handles.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn in_rect(&self, corner: impl Into<Vec2>, opposite: impl Into<Vec2>) -> Result<Vec<BodyId>, Error> {
        let corners = [corner.into(), opposite.into()];
        corners.iter().try_for_each(|&corner| check::vector("corner", corner))?;
        let area = Aabb { min: corners[0].min(corners[1]), max: corners[0].max(corners[1]) };
        Ok(self.collect(area, |found| self.touches_box(found, area)))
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
    pub fn in_shape(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
    ) -> Result<Vec<BodyId>, Error> {
        let position = position.into();
        check_placed(shape, position, angle)?;
        Ok(self.touching(turned_parts(shape, angle), position))
    }

    /// Whether no body touches a shape at a pose. It stops at the first that does.
    ///
    /// # Errors
    ///
    /// As [`in_shape`](Self::in_shape).
    pub fn is_clear(&self, shape: &Shape, position: impl Into<Vec2>, angle: f32) -> Result<bool, Error> {
        let position = position.into();
        check_placed(shape, position, angle)?;
        Ok(turned_parts(shape, angle).all(|part| self.is_clear_of(&part, position)))
    }

    /// Whether no body touches a part that is given about `origin`.
    pub(crate) fn is_clear_of(&self, part: &Convex, origin: Vec2) -> bool {
        let (probe, mut is_clear) = (Probe::over(part.bounds().moved(origin)), true);
        self.search(&probe, |found| {
            if found.touches(&self.world.store, origin, part) {
                is_clear = false;
                probe.stop();
            }
        });
        is_clear
    }

    /// The bodies that touch parts that are given about `origin`.
    pub(crate) fn touching(&self, parts: impl Iterator<Item = Convex>, origin: Vec2) -> Vec<BodyId> {
        let mut ids = Vec::new();
        for part in parts {
            self.search(&Probe::over(part.bounds().moved(origin)), |found| {
                ids.extend(found.touches(&self.world.store, origin, &part).then_some(found.id));
            });
        }
        in_order(ids)
    }

    #[inline]
    fn collect(&self, area: Aabb, touches: impl Fn(&Candidate) -> bool) -> Vec<BodyId> {
        let mut ids = Vec::with_capacity(32);
        self.search(&Probe::over(area), |found| {
            if touches(&found) {
                ids.push(found.id);
            }
        });
        in_order(ids)
    }
}

fn in_order(mut ids: Vec<BodyId>) -> Vec<BodyId> {
    ids.sort_unstable_by_key(|id| id.0.slot);
    ids.dedup();
    ids
}
