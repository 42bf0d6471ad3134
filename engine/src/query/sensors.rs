//! Sensors: bodies that notice what touches them at the end of each step.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::turned_parts;
use crate::bodies::{BodyId, BodyKind};
use crate::error::Error;
use crate::events::{Events, SensorEvent};
use crate::world::{BodyRef, World};

#[derive(Clone, Debug, Default)]
pub struct Sensors {
    /// What each sensor held after the last step, in the order of handles.
    pub inside: BTreeMap<BodyId, Vec<BodyId>>,
}

impl World {
    /// What was inside a sensor at the end of the last step, in the order of handles.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or the body is not a sensor.
    pub fn inside_sensor(&self, sensor: BodyId) -> Result<&[BodyId], Error> {
        if !self.body(sensor)?.is_sensor() {
            return Err(Error::Unsupported("that body is not a sensor"));
        }
        Ok(self.sensors.inside.get(&sensor).map_or(&[], Vec::as_slice))
    }

    pub(crate) fn update_sensors(&mut self) {
        self.enrol_sensors();
        let mut inside = std::mem::take(&mut self.sensors.inside);
        let sensors: Vec<BodyId> = inside.keys().copied().collect();
        let look = |&id: &BodyId| self.active_sensor(id).map(|sensor| self.noticed_by(sensor));
        let mut contents =
            crate::parallel::forking(|| sensors.par_iter().with_min_len(64).map(look).collect::<Vec<_>>())
                .into_iter();
        let Events { entered, left, .. } = &mut self.events;
        inside.retain(|&sensor, before| {
            let now = contents.next().flatten();
            let (is_active, now) = (now.is_some(), now.unwrap_or_default());
            entered.extend(only_in(&now, before).map(|body| SensorEvent { sensor, body }));
            left.extend(only_in(before, &now).map(|body| SensorEvent { sensor, body }));
            *before = now;
            is_active
        });
        self.sensors.inside = inside;
    }

    /// Lists the bodies that have become sensors.
    fn enrol_sensors(&mut self) {
        let suspects = self.index.take_changed().unwrap_or_else(|| {
            let tables = [&self.store.dynamic, &self.store.obstacles].into_iter();
            let tables = tables.filter(|table| table.traits.values().iter().any(|traits| traits.sensor));
            tables.flat_map(|table| table.id.iter().copied()).collect()
        });
        for id in suspects {
            if self.active_sensor(id).is_some() {
                self.sensors.inside.entry(id).or_default();
            }
        }
    }

    fn active_sensor(&self, id: BodyId) -> Option<BodyRef<'_>> {
        self.body(id).ok().filter(|body| body.is_sensor() && body.is_enabled())
    }

    fn noticed_by(&self, sensor: BodyRef) -> Vec<BodyId> {
        let mut query = self.query().filter(sensor.filter());
        if sensor.kind() == BodyKind::Fixed {
            query = query.kinds([BodyKind::Dynamic, BodyKind::Kinematic]);
        }
        query.touching(turned_parts(&sensor.shape(), sensor.angle()), sensor.position())
    }
}

/// The handles in one sorted list that are not in another.
fn only_in(these: &[BodyId], others: &[BodyId]) -> impl Iterator<Item = BodyId> {
    let mut others = others.iter().peekable();
    these.iter().copied().filter(move |id| {
        while others.next_if(|&other| other < id).is_some() {}
        others.peek() != Some(&id)
    })
}
