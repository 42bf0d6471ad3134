//! Fills, and the bodies that come and go at the end of a step.

mod emitters;
mod sinks;
mod terrain;

use std::mem::take;

use super::{Query, World};
use crate::bodies::{Body, BodyId, Home};
use crate::error::{Error, check};
use crate::shape::Shape;
use crate::sources::{Effort, Fill, Planned};

impl World {
    /// Fills a region with bodies that lie inside it, and returns their handles.
    ///
    /// They do not overlap each other, nor any body that they would collide with. Of a region that is wider
    /// than a [wrapping](crate::Bounds::wrapping) world, only the world's width is filled.
    ///
    /// # Errors
    ///
    /// If the region or the template is invalid, a value is out of range, or there would be too
    /// many places, bodies or convex parts.
    pub fn fill(&mut self, fill: Fill) -> Result<Vec<BodyId>, Error> {
        self.fill_within(fill, &Effort::up_to(u64::MAX))
    }

    /// As [`fill`](Self::fill), and refused once `effort` is spent.
    pub(crate) fn fill_within(&mut self, fill: Fill, effort: &Effort) -> Result<Vec<BodyId>, Error> {
        let fewest_parts = fill.templates.iter().map(|(it, _)| it.shape.part_count()).min().unwrap_or(0);
        let copies = (Self::MAX_PARTS - self.store.total_parts()).checked_div(fewest_parts);
        let room = (Self::MAX_BODIES - self.len()).min(copies.unwrap_or(usize::MAX));
        // One more than there is room for is enough to be refused.
        let bodies =
            fill.plan(self.gravity(), self.settings.wrap(), room + 1, effort, |template, part, at| {
                self.in_the_way_of(template).is_clear_of(part, at, |work| effort.spend(work))
            })?;
        check::count("bodies", self.len() + bodies.len(), Self::MAX_BODIES)?;
        self.spawn_all(bodies.into_iter().map(|Planned { template, position, radius }| {
            let body = fill.templates[template].0.clone().position(position);
            match radius {
                Some(radius) => body.shape(Shape::ball(radius)),
                None => body,
            }
        }))
    }

    /// Removes first, so that the room it makes can be used at once.
    pub(crate) fn run_sources(&mut self, dt: f32) {
        let mut sources = take(&mut self.sources);
        let (mut emitted, mut removed) = (take(&mut self.events.emitted), take(&mut self.events.removed));
        self.remove_expired(dt, &mut removed);
        sources.sinks.iter_mut().for_each(|(_, sink)| self.run_sink(sink, &mut removed));
        sources.emitters.iter_mut().for_each(|(_, emitter)| self.run_emitter(emitter, dt, &mut emitted));
        (self.sources, self.events.emitted, self.events.removed) = (sources, emitted, removed);
    }

    fn remove_expired(&mut self, dt: f32, removed: &mut Vec<BodyId>) {
        // Sixty steps of 1/60 are a lifetime of 1, however they were rounded.
        let now = self.time + 1e-3 * f64::from(dt);
        let is_due = |expiry: &Option<f64>| expiry.is_some_and(|expiry| expiry <= now);
        for table in [Home::Dynamic, Home::Obstacles, Home::Aside].map(|home| self.store.table(home)) {
            match table.expiry.uniform() {
                Some(expiry) if is_due(expiry) => removed.extend(&table.id),
                Some(_) => {}
                None => {
                    let rows = table.expiry.values().iter().zip(&table.id);
                    removed.extend(rows.filter(|(expiry, _)| is_due(expiry)).map(|(_, id)| id));
                }
            }
        }
        removed.sort_unstable();
        self.retire(removed);
    }

    fn retire(&mut self, ids: &[BodyId]) {
        ids.iter().for_each(|&id| self.note_last_touches(id));
        ids.iter().for_each(|&id| self.discard(id));
    }

    /// The bodies that a copy of `template` must not be put on.
    fn in_the_way_of(&self, template: &Body) -> Query<'_> {
        if template.traits.sensor { self.query().on_layers(0) } else { self.query().filter(template.filter) }
    }
}
