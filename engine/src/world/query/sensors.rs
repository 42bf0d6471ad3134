//! Sensors: bodies that notice what touches them at the end of each step.

use std::collections::BTreeMap;

use glam::Vec2;
use rayon::prelude::*;

use super::Query;
use crate::bodies::{BodyId, BodyKind};
use crate::error::Error;
use crate::events::{Events, SensorEvent};
use crate::index::{ASLEEP, FIXED, MOVING};
use crate::shape::turned_parts;
use crate::world::{BodyRef, World};

#[derive(Clone, Debug, Default)]
pub struct Sensors {
    /// What each sensor held after the last step, in the order of handles.
    pub inside: BTreeMap<BodyId, Vec<BodyId>>,
    findings: BTreeMap<BodyId, Findings>,
    /// The index's count, when they last looked.
    sleep_changes: u64,
}

/// What a sensor found. While it stays put and no body wakes or falls asleep, its sleepers stay too.
#[derive(Clone, Debug)]
struct Findings {
    pose: (Vec2, f32),
    sleepers: Vec<BodyId>,
    others: Vec<BodyId>,
}

impl Findings {
    fn all(&self) -> Vec<BodyId> {
        let mut all = [&self.sleepers[..], &self.others].concat();
        // This merges the two runs.
        all.sort();
        all
    }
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
        let Sensors { mut inside, mut findings, sleep_changes } = std::mem::take(&mut self.sensors);
        if sleep_changes != self.index.sleep_changes {
            findings.clear();
        }
        let mut sensors: Vec<_> = inside.keys().map(|&id| (id, findings.remove(&id), false)).collect();
        let look = |(id, findings, is_news): &mut (BodyId, Option<Findings>, bool)| {
            (*findings, *is_news) = match self.active_sensor(*id) {
                Some(sensor) => self.look_again(sensor, findings.take()),
                None => (None, true),
            };
        };
        crate::parallel::forking(|| sensors.par_iter_mut().with_min_len(64).for_each(look));
        let Events { entered, left, .. } = &mut self.events;
        for (sensor, found, is_news) in sensors {
            if is_news {
                let (before, now) =
                    (inside.remove(&sensor).unwrap_or_default(), found.as_ref().map(Findings::all));
                let contents = now.as_deref().unwrap_or_default();
                entered.extend(only_in(contents, &before).map(|body| SensorEvent { sensor, body }));
                left.extend(only_in(&before, contents).map(|body| SensorEvent { sensor, body }));
                inside.extend(now.map(|now| (sensor, now)));
            }
            findings.extend(found.map(|found| (sensor, found)));
        }
        self.sensors = Sensors { inside, findings, sleep_changes: self.index.sleep_changes };
    }

    /// What a sensor finds now, and whether that may differ from what it found before.
    fn look_again(&self, sensor: BodyRef, before: Option<Findings>) -> (Option<Findings>, bool) {
        let (pose, others) = ((sensor.position(), sensor.angle()), self.noticed_by(sensor, FIXED | MOVING));
        let before = before.filter(|before| before.pose == pose);
        let is_news = before.as_ref().is_none_or(|before| before.others != others);
        let sleepers = before.map_or_else(|| self.noticed_by(sensor, ASLEEP), |before| before.sleepers);
        (Some(Findings { pose, sleepers, others }), is_news)
    }

    /// Lists the bodies that have become sensors, and makes those that have changed look afresh.
    fn enrol_sensors(&mut self) {
        let suspects = self.index.take_changed().unwrap_or_else(|| {
            let tables = [&self.store.dynamic, &self.store.obstacles].into_iter();
            let tables = tables.filter(|table| table.traits.values().iter().any(|traits| traits.sensor));
            tables.flat_map(|table| table.id.iter().copied()).collect()
        });
        for id in suspects {
            if self.active_sensor(id).is_some() {
                self.sensors.inside.entry(id).or_default();
                self.sensors.findings.remove(&id);
            }
        }
    }

    fn active_sensor(&self, id: BodyId) -> Option<BodyRef<'_>> {
        self.body(id).ok().filter(|body| body.is_sensor() && body.is_enabled())
    }

    fn noticed_by(&self, sensor: BodyRef, sets: u8) -> Vec<BodyId> {
        let mut query = Query { sets, ..self.query().filter(sensor.filter()) };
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
