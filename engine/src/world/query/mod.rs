//! Spatial queries, and the sensors that are built on them.
//!
//! A query has two halves. The [index] finds candidates near a [`Probe`], in whatever
//! way is cheapest at the time. Each [`Candidate`] then takes an exact test, and answers
//! are ordered by distance and handle, so they never show how they were found.

mod casts;
mod crossings;
mod initial;
mod overlaps;
mod sensors;
mod tracks;
mod visits;

pub use casts::QueryHit;
pub(crate) use sensors::Sensors;

use glam::Vec2;

use super::{BodyRef, World};
use crate::bodies::{BodyId, BodyKind, PartRef};
use crate::index::{self, Candidate, Extent, Probe};
use crate::math::Aabb;
use crate::shape::Convex;
use crate::surface::Filter;

/// A choice of bodies to ask about. It starts as every enabled body that is not a sensor.
///
/// Queries see the world as it is now, with every spawn and move since the last step.
///
/// ```
/// # use shingle::*;
/// let mut world = World::new(Settings::default())?;
/// let player = world.spawn(Body::dynamic(Shape::ball(0.5)).position([0.0, 3.0]))?;
/// let floor = world.spawn(Body::fixed(Shape::rect(10.0, 2.0)))?;
///
/// let below = world.query().excluding(player).cast_ray([0.0, 3.0], [0.0, -1.0], 100.0)?;
/// assert_eq!(below.map(|hit| (hit.body, hit.distance)), Some((floor, 2.0)));
/// assert_eq!(world.query().in_circle([0.0, 4.0], 1.0)?, [player]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
#[doc(alias("QueryPipeline", "QueryFilter", "b2QueryFilter"))]
pub struct Query<'a> {
    world: &'a World,
    mask: Option<u32>,
    filter: Option<Filter>,
    /// A bit for each [`BodyKind`].
    kinds: u8,
    /// The sets of the [index] that are searched.
    sets: u8,
    sensors: bool,
    ignores_start: bool,
    excluded: BodyId,
    test: Option<&'a (dyn Fn(BodyRef) -> bool + Sync)>,
}

impl World {
    /// Starts a spatial query. Any number can run at once, on any threads.
    #[inline]
    pub fn query(&self) -> Query<'_> {
        let excluded = BodyId::default();
        Query {
            world: self,
            mask: None,
            filter: None,
            kinds: u8::MAX,
            sets: u8::MAX,
            sensors: false,
            ignores_start: false,
            excluded,
            test: None,
        }
    }

    /// Builds the index of queries now. Until the world next changes, no query that fills a buffer or calls
    /// a closure then allocates. Left alone, the 25th query after a step builds it.
    pub fn prepare_queries(&self) {
        self.index.prepare(&self.store);
    }
}

impl<'a> Query<'a> {
    /// Only bodies on one of these layers.
    pub fn on_layers(self, mask: u32) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Only bodies that a body with this filter would collide with.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Only bodies of these kinds.
    pub fn kinds(self, kinds: impl IntoIterator<Item = BodyKind>) -> Self {
        Self { kinds: kinds.into_iter().fold(0, |bits, kind| bits | 1 << kind as u8), ..self }
    }

    /// Whether sensors are found too.
    pub fn sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Whether casts pass over the convex [parts](crate::Shape::parts) that they start in touch with, and
    /// those flush with them. So a box can be cast along the floor that it rests on, tiles and all.
    #[doc(alias("stop_at_penetration", "canEncroach"))]
    pub fn ignoring_start(self, ignores_start: bool) -> Self {
        Self { ignores_start, ..self }
    }

    /// Leaves out one body, such as the one that asks. A later call replaces it.
    pub fn excluding(self, body: BodyId) -> Self {
        Self { excluded: body, ..self }
    }

    /// Only bodies that pass a test. It is called in any order, and perhaps twice for one body.
    pub fn matching(self, test: &'a (dyn Fn(BodyRef) -> bool + Sync)) -> Self {
        Self { test: Some(test), ..self }
    }

    #[inline]
    fn takes(&self, kind: BodyKind) -> bool {
        self.kinds >> kind as u8 & 1 == 1
    }

    #[inline]
    fn admits_part(&self, part: PartRef) -> bool {
        let filter = part.filter();
        self.takes(part.table.kind[part.row])
            && (self.sensors || !part.is_sensor())
            && self.mask.is_none_or(|mask| filter.layers & mask != 0)
            && self.filter.is_none_or(|own| own.meets(filter))
    }

    /// Visits the chosen bodies, or parts of them, that the probe meets on this side of the seams.
    #[inline]
    fn search(&self, probe: &Probe, mut visit: impl FnMut(Candidate)) {
        let (World { index, store, .. }, crowd) = (self.world, &self.world.store.dynamic);
        let is_alike =
            crowd.filter.uniform().is_some() && crowd.traits.uniform().is_some() && !crowd.has_surfaces();
        let takes_crowd =
            is_alike && crowd.len() > 0 && self.test.is_none() && self.admits_part(crowd.part_ref(0, 0));
        let sets = if self.takes(BodyKind::Fixed) { self.sets } else { self.sets & !index::FIXED };
        index.search(store, probe, sets, |found| match found.id == self.excluded {
            true => {}
            false if found.is_dynamic && takes_crowd => visit(found),
            false => self.sift(found, &mut visit),
        });
    }

    /// Visits what is chosen of a candidate: all, nothing, or some of its pieces.
    fn sift(&self, found: Candidate, visit: &mut dyn FnMut(Candidate)) {
        let body @ BodyRef { table, row, .. } = BodyRef::new(self.world, self.world.store.place(found.id));
        let passes = || self.test.is_none_or(|test| test(body));
        if table.surfaces(row).is_none() {
            if self.admits_part(table.part_ref(row, 0)) && passes() {
                visit(found);
            }
        } else {
            let mut parts =
                found.parts(table, row).filter(|&it| self.admits_part(table.part_ref(row, it))).peekable();
            if parts.peek().is_some() && passes() {
                parts.for_each(|part| visit(Candidate { extent: Extent::Part(part as u32), ..found }));
            }
        }
    }

    /// The shifts that take an area to each of its copies in a wrapping world. Otherwise there is only zero.
    #[inline]
    fn shifts_of(&self, area: Aabb) -> impl Iterator<Item = Vec2> + use<> {
        self.world.settings.wrap().shifts_of(area)
    }

    /// Visits what is near an area, each with the shift that takes the area to its side of the seams.
    #[inline]
    pub(crate) fn search_over(&self, area: Aabb, mut visit: impl FnMut(Candidate, Vec2)) {
        for shift in self.shifts_of(area) {
            self.search(&Probe::over(area.moved(shift)), |found| visit(found, shift));
        }
    }

    /// Visits each part whose box meets an area, perhaps twice. The area and the part are given about
    /// `origin`, and the visitor is told where that is on the part's side of the seams.
    pub(crate) fn parts_near(
        &self,
        area: Aabb,
        origin: Vec2,
        mut visit: impl FnMut(PartRef<'a>, Vec2, &Convex),
    ) {
        let store = &self.world.store;
        self.search_over(area.moved(origin), |found, shift| {
            let place = store.place(found.id);
            found.for_parts(store, origin + shift, |index, part| {
                if part.bounds().overlaps(&area) {
                    visit(store.table(place.home).part_ref(place.row, index), origin + shift, part);
                }
            });
        });
    }
}

impl std::fmt::Debug for Query<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut query = formatter.debug_struct("Query");
        query.field("layers", &self.mask).field("filter", &self.filter).field("sensors", &self.sensors);
        query.finish_non_exhaustive()
    }
}
