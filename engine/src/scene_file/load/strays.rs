//! Warns of bodies that start outside the bounds.

use super::Loader;
use crate::math::Aabb;
use crate::scene_file::SceneError;
use crate::scene_file::document::Value;
use crate::scene_file::error::field_of_entry;
use crate::shape::turned_parts;
use crate::{BodyId, BodyKind, BodyRef, Bounds, Vec2, World};

/// So many entries get a warning of their own.
const MAX_WARNINGS: usize = 5;

/// The bodies that were found outside so far.
pub struct Strays {
    /// None where they have no walls, as a body is then free to be outside.
    bounds: Option<Bounds>,
    warnings: Vec<SceneError>,
    /// The place of the first entry that got no warning of its own, and the bodies of all those.
    rest: Option<(SceneError, usize)>,
}

impl Strays {
    pub fn of(world: &World) -> Self {
        Self { bounds: world.walls().and(world.bounds()), warnings: Vec::new(), rest: None }
    }

    pub fn into_warnings(self) -> impl Iterator<Item = SceneError> {
        let rest = self.rest.map(|(place, count)| {
            let bodies = if count == 1 { "body starts" } else { "bodies start" };
            SceneError { field: None, message: format!("{count} more {bodies} outside the bounds"), ..place }
        });
        self.warnings.into_iter().chain(rest)
    }
}

impl Loader {
    /// Looks at the bodies that an entry has made.
    pub(super) fn note_strays(&mut self, (key, index): (&str, usize), entry: Value, ids: &[BodyId]) {
        let Some(bounds) = self.strays.bounds else { return };
        let bodies = ids.iter().enumerate().filter_map(|(nth, &id)| Some((nth, self.world.body(id).ok()?)));
        let mut strays = bodies.filter(|&(_, body)| is_outside(body, bounds));
        let Some((nth, first)) = strays.next() else { return };
        let count = 1 + strays.count();
        if let Some((_, rest)) = &mut self.strays.rest {
            return *rest += count;
        }
        let position = entry.items_of("positions").nth(nth).or(entry.get("position")).or(entry.get("region"));
        let (at, [low, high]) = (first.position(), bounds.corners());
        let message = match (ids.len(), count) {
            (1, _) => format!("it starts at {at}, outside the bounds from {low} to {high}"),
            (_, 1) => format!("one of its bodies starts at {at}, outside the bounds from {low} to {high}"),
            _ => format!(
                "{count} of its bodies start outside the bounds from {low} to {high}, the first at {at}"
            ),
        };
        let (line, field) = (Some(position.unwrap_or(entry).line()), Some(field_of_entry(key, index)));
        let warning = SceneError { file: None, line, field, message };
        if self.strays.warnings.len() < MAX_WARNINGS {
            self.strays.warnings.push(warning);
        } else {
            self.strays.rest = Some((warning, count));
        }
    }
}

/// A dynamic body goes by its centre. Scenery often reaches in from outside, as a floor does.
fn is_outside(body: BodyRef, bounds: Bounds) -> bool {
    let ([min, max], wraps) = (bounds.corners(), bounds.wraps().into());
    let (min, max) = (Vec2::select(wraps, Vec2::NEG_INFINITY, min), Vec2::select(wraps, Vec2::INFINITY, max));
    let misses = |area: Aabb| !area.overlaps(&Aabb { min, max });
    let is_wholly_outside =
        || turned_parts(&body.shape(), body.angle()).all(|part| misses(part.bounds().moved(body.position())));
    body.is_enabled()
        && misses(Aabb::around(body.center_of_mass(), 0.0))
        && (body.kind() == BodyKind::Dynamic || is_wholly_outside())
}
