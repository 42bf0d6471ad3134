//! Sources and sinks: bodies that come and go by themselves.

mod emitter;
mod fill;
mod region;
mod sink;

pub use emitter::{Emitter, EmitterId};
pub use fill::{Fill, Lattice};
pub use region::Region;
pub use sink::{Sink, SinkId};

use std::mem::take;

use crate::bodies::{Body, BodyId, Home};
use crate::error::{Error, check};
use crate::handle::Arena;
use crate::math::Random;
use crate::query::Query;
use crate::shape::Shape;
use crate::world::World;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    pub emitters: Arena<Emitter>,
    pub sinks: Arena<Sink>,
}

impl World {
    /// Removes first, so that the room it makes can be used at once.
    pub(crate) fn run_sources(&mut self, dt: f32) {
        let mut sources = take(&mut self.sources);
        let (mut emitted, mut removed) = (take(&mut self.events.emitted), take(&mut self.events.removed));
        self.remove_expired(dt, &mut removed);
        sources.sinks.iter_mut().for_each(|(_, sink)| sink.run(self, &mut removed));
        sources.emitters.iter_mut().for_each(|(_, emitter)| emitter.run(self, dt, &mut emitted));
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
        removed.iter().for_each(|&id| self.discard(id));
    }

    /// The bodies that a copy of `template` must not be put on.
    fn in_the_way_of(&self, template: &Body) -> Query<'_> {
        if template.traits.sensor { self.query().on_layers(0) } else { self.query().filter(template.filter) }
    }
}

/// Checks a template, and its copies at both ends of a range of radii.
fn check_template(template: &Body, radii: Option<[f32; 2]>) -> Result<(), Error> {
    template.validate()?;
    let Some([smallest, largest]) = radii else { return Ok(()) };
    if template.shape.as_ball().is_none() {
        return Err(Error::Unsupported("only balls can have a range of radii"));
    }
    [smallest, largest]
        .into_iter()
        .try_for_each(|radius| template.clone().shape(Shape::ball(radius)).validate())?;
    check::that(largest >= smallest, "the largest radius", largest, "at least the smallest")
}

/// A copy of `template`, with a radius from the range if there is one.
fn copy_of(template: &Body, radii: Option<[f32; 2]>, random: &mut Random) -> Body {
    match radii {
        Some([low, high]) => {
            template.clone().shape(Shape::ball((low + (high - low) * random.fraction()).min(high)))
        }
        None => template.clone(),
    }
}
