//! The entries that make and remove bodies.

use super::Loader;
use crate::error::check;
use crate::scene_file::body::BodyKeys;
use crate::scene_file::entries::{CrowdKeys, EmitterKeys, FillKeys, MixKeys, SinkKeys, WALLS};
use crate::scene_file::error::{Fault, Under, need};
use crate::scene_file::keys::{Pair, set};
use crate::scene_file::shape::{Parts, ShapeKeys};
use crate::{Body, BodyId, Emitter, Fill, Region, Shape, Sink};

impl Loader {
    pub(super) fn region(&mut self, keys: Option<ShapeKeys>) -> Result<Region, Fault> {
        need(keys, "region")?.region(&mut self.parts).under("region")
    }

    /// The `body` of an entry that places its copies itself.
    pub(super) fn template(
        &mut self,
        keys: Option<BodyKeys>,
        fallback: Option<Shape>,
    ) -> Result<Body, Fault> {
        let keys = keys.unwrap_or_default();
        if keys.assigned.has("position") {
            return Err(Fault::at_key("position", "this key does not apply to a body that is copied"))
                .under("body");
        }
        self.templates.body(keys, fallback, &mut self.parts).under("body")
    }

    pub(super) fn add_body(&mut self, mut keys: BodyKeys) -> Result<[BodyId; 1], Fault> {
        let BodyKeys { name, enabled, .. } = keys.take_own();
        // A shape of its own is counted as it is built.
        let copies = usize::from(keys.shape.is_none());
        let body = self.templates.body(keys, None, &mut self.parts)?;
        self.parts.count(&body.shape, copies)?;
        self.count_bodies(1)?;
        let id = self.world.spawn(body)?;
        self.world.body_mut(id)?.set_enabled(enabled.unwrap_or(true));
        let lacks_walls = self.world.bounds().is_some() && self.world.walls().is_none();
        match name {
            Some(name) if name == WALLS && lacks_walls => self.world.walls = Some(id),
            Some(name) => _ = self.info.names.insert(self.new_name(name)?, id),
            None => {}
        }
        Ok([id])
    }

    pub(super) fn add_crowd(&mut self, keys: CrowdKeys) -> Result<Vec<BodyId>, Fault> {
        let positions = need(keys.positions, "positions")?;
        let count = positions.len();
        self.count_bodies(count)?;
        let template = self.template(keys.body, keys.radii.as_ref().map(|_| Shape::ball(1.0)))?;
        self.parts.count(&template.shape, count)?;
        if keys.radii.is_some() && (template.shape.as_ball().is_none() || template.fluid.is_some()) {
            return Err(Fault::at_key("radii", "only solid balls can have radii"));
        }
        let (angles, velocities) =
            (list(keys.angles, "angles", count)?, list(keys.velocities, "velocities", count)?);
        let spins = list(keys.angular_velocities, "angular_velocities", count)?;
        let (radii, lifetimes) =
            (list(keys.radii, "radii", count)?, list(keys.lifetimes, "lifetimes", count)?);
        let user_data = list(keys.user_data, "user_data", count)?;
        let mut ids = Vec::with_capacity(count);
        for (index, position) in positions.into_iter().enumerate() {
            let mut body = template.clone().position(position);
            set(&mut body.angle, angles(index));
            set(&mut body.velocity, velocities(index));
            set(&mut body.spin, spins(index));
            set(&mut body.shape, radii(index).map(Shape::ball));
            set(&mut body.lifetime, lifetimes(index));
            set(&mut body.user_data, user_data(index));
            ids.push(self.world.spawn(body)?);
        }
        self.name_group(keys.name, ids)
    }

    fn fill(&mut self, keys: FillKeys) -> Result<Fill, Fault> {
        let radii = keys.radii.map(|Pair(radii)| radii);
        let fallback = || radii.map(|_| Shape::ball(1.0));
        let mut portion = |(index, keys): (usize, MixKeys)| {
            let portion =
                self.template(keys.body, fallback()).and_then(|body| Ok((body, need(keys.share, "share")?)));
            portion.under_entry("mix", index)
        };
        let templates = match (keys.mix, keys.body) {
            (Some(_), Some(_)) => return Err(Fault::at_key("mix", "give a `body` or a `mix`, but not both")),
            (Some(mix), None) => mix.into_iter().enumerate().map(&mut portion).collect::<Result<_, _>>()?,
            (None, body) => vec![(self.template(body, fallback())?, 1.0)],
        };
        let mut fill = Fill { radii, limit: keys.limit, ..Fill::mixed(self.region(keys.region)?, templates) };
        set(&mut fill.lattice, keys.lattice);
        set(&mut fill.gap, keys.gap);
        set(&mut fill.jitter, keys.jitter);
        set(&mut fill.seed, keys.seed);
        Ok(fill)
    }

    pub(super) fn count_fill(&mut self, keys: FillKeys) -> Result<(), Fault> {
        let fill = self.fill(keys)?;
        let places = fill.places(self.world.settings.wrap(), &self.effort)?.len();
        let most = places.min(fill.limit.unwrap_or(places));
        self.count_bodies(most)?;
        let largest = fill.templates.iter().map(|(it, _)| &it.shape).max_by_key(|it| it.part_count());
        largest.map_or(Ok(()), |shape| self.parts.count(shape, most))?;
        self.places += places;
        Ok(check::count("places to fill", self.places, Fill::MAX_PLACES)?)
    }

    pub(super) fn add_fill(&mut self, mut keys: FillKeys) -> Result<Vec<BodyId>, Fault> {
        // Its parts have been counted.
        let (name, counted): (_, Parts) = (keys.name.take(), std::mem::take(&mut self.parts));
        let fill = self.fill(keys)?;
        self.parts = counted;
        let ids = self.world.fill_within(fill, &self.effort)?;
        self.name_group(name, ids)
    }

    pub(super) fn add_emitter(&mut self, keys: EmitterKeys) -> Result<(), Fault> {
        let template = self.template(keys.body, keys.assigned.has("radii").then(|| Shape::ball(1.0)))?;
        let mut emitter = Emitter::new(self.region(keys.region)?, template, 0.0);
        keys.assigned.require("rate")?;
        keys.assigned.apply(&mut emitter, "an emitter")?;
        Ok(self.world.add_emitter(emitter).map(drop)?)
    }

    pub(super) fn add_sink(&mut self, keys: SinkKeys) -> Result<(), Fault> {
        let mut sink = Sink::new(self.region(keys.region)?);
        keys.assigned.apply(&mut sink, "a sink")?;
        Ok(self.world.add_sink(sink).map(drop)?)
    }
}

/// Reads a list that is left out, or has a value for each of `count` bodies.
fn list<T: Copy>(
    values: Option<Vec<T>>,
    key: &str,
    count: usize,
) -> Result<impl Fn(usize) -> Option<T> + use<T>, Fault> {
    match values.as_ref().map_or(count, Vec::len) {
        len if len == count => Ok(move |index: usize| values.as_ref().map(|values| values[index])),
        len => Err(Fault::at_key(key, format!("there are {len} values for {count} positions"))),
    }
}
