//! Spatial queries, and the sensors that are built on them.
//!
//! A query has two halves. The [index] finds candidates near a [`Probe`], in whatever
//! way is cheapest at the time. Each [`Candidate`] then takes an exact test, and answers
//! are ordered by distance and handle, so they never show how they were found.

mod casts;
mod overlaps;
mod sensors;

pub use casts::QueryHit;
pub(crate) use sensors::Sensors;

use super::{BodyRef, World};
use crate::bodies::{BodyId, BodyKind, Filter, Table};
use crate::index::{self, Candidate, Probe};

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
pub struct Query<'a> {
    world: &'a World,
    mask: Option<u32>,
    filter: Option<Filter>,
    /// A bit for each [`BodyKind`].
    kinds: u8,
    /// The sets of the [index] that are searched.
    sets: u8,
    sensors: bool,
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
            excluded,
            test: None,
        }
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
    fn admits_row(&self, table: &Table, row: usize) -> bool {
        let filter = table.filter[row];
        self.takes(table.kind[row])
            && (self.sensors || !table.traits[row].sensor)
            && self.mask.is_none_or(|mask| filter.layers & mask != 0)
            && self.filter.is_none_or(|own| own.meets(filter))
    }

    fn admits(&self, id: BodyId) -> bool {
        let body = BodyRef::new(self.world, self.world.store.place(id));
        self.admits_row(body.table, body.row) && self.test.is_none_or(|test| test(body))
    }

    /// Visits the chosen bodies, or parts of them, that the probe meets.
    #[inline]
    pub(crate) fn search(&self, probe: &Probe, mut visit: impl FnMut(Candidate)) {
        let (World { index, store, .. }, crowd) = (self.world, &self.world.store.dynamic);
        let is_alike = crowd.filter.uniform().is_some() && crowd.traits.uniform().is_some();
        let takes_crowd = is_alike && crowd.len() > 0 && self.test.is_none() && self.admits_row(crowd, 0);
        let sets = if self.takes(BodyKind::Fixed) { self.sets } else { self.sets & !index::FIXED };
        index.search(store, probe, sets, |found| {
            if found.id != self.excluded && (found.is_dynamic && takes_crowd || self.admits(found.id)) {
                visit(found);
            }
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
