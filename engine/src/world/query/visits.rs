//! Queries that call a closure. They fill a buffer of the thread's first, so that each body comes once and in order.

use std::cell::RefCell;
use std::thread::LocalKey;

use glam::Vec2;

use super::{Query, QueryHit};
use crate::bodies::BodyId;
use crate::error::Error;
use crate::shape::Shape;
use crate::world::BodyRef;

/// A buffer for each query that is under way, since a closure may ask again.
type Spares<T> = RefCell<Vec<Vec<T>>>;

thread_local! {
    static IDS: Spares<BodyId> = const { RefCell::new(Vec::new()) };
    static HITS: Spares<QueryHit> = const { RefCell::new(Vec::new()) };
}

fn each<T>(
    spares: &'static LocalKey<Spares<T>>,
    fill: impl FnOnce(&mut Vec<T>) -> Result<(), Error>,
    visit: impl FnMut(T),
) -> Result<(), Error> {
    let mut buffer = spares.with_borrow_mut(Vec::pop).unwrap_or_default();
    let outcome = fill(&mut buffer).map(|()| buffer.drain(..).for_each(visit));
    spares.with_borrow_mut(|spares| spares.push(buffer));
    outcome
}

impl<'a> Query<'a> {
    /// Calls a closure with each body [in a circle](Self::in_circle), in the order of their handles.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn for_each_in_circle(
        &self,
        center: impl Into<Vec2>,
        radius: f32,
        visit: impl FnMut(BodyRef<'a>),
    ) -> Result<(), Error> {
        self.each_body(|ids| self.in_circle_into(center, radius, ids), visit)
    }

    /// Calls a closure with each body [in a box](Self::in_rect), in the order of their handles.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn for_each_in_rect(
        &self,
        corner: impl Into<Vec2>,
        opposite: impl Into<Vec2>,
        visit: impl FnMut(BodyRef<'a>),
    ) -> Result<(), Error> {
        self.each_body(|ids| self.in_rect_into(corner, opposite, ids), visit)
    }

    /// Calls a closure with each body [in a shape](Self::in_shape), in the order of their handles.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn for_each_in_shape(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
        visit: impl FnMut(BodyRef<'a>),
    ) -> Result<(), Error> {
        self.each_body(|ids| self.in_shape_into(shape, position, angle, ids), visit)
    }

    /// Calls a closure with [each hit of a ray](Self::cast_ray_all), the nearest first.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn for_each_on_ray(
        &self,
        origin: impl Into<Vec2>,
        direction: impl Into<Vec2>,
        max_distance: f32,
        visit: impl FnMut(QueryHit),
    ) -> Result<(), Error> {
        each(&HITS, |hits| self.cast_ray_all_into(origin, direction, max_distance, hits), visit)
    }

    fn each_body(
        &self,
        fill: impl FnOnce(&mut Vec<BodyId>) -> Result<(), Error>,
        mut visit: impl FnMut(BodyRef<'a>),
    ) -> Result<(), Error> {
        each(&IDS, fill, |id| visit(BodyRef::new(self.world, self.world.store.place(id))))
    }
}
