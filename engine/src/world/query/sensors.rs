//! Sensors: bodies, or pieces of them, that notice what touches them.
//!
//! Each looks at the end of a step. What came and went in between is found by the [crossings](super::crossings).

use std::collections::BTreeMap;
use std::ops::Range;

use educe::Educe;
use glam::Vec2;
use rayon::prelude::*;

use super::Query;
use super::overlaps::put_in_order;
use super::tracks::Tracks;
use crate::bodies::{BodyId, BodyKind};
use crate::error::Error;
use crate::events::SensorEvent;
use crate::index::{ASLEEP, FIXED, MOVING};
use crate::world::{BodyRef, World};

/// A body, and the piece of it that is the sensor unless all of it is.
pub type SensorName = (BodyId, Option<u32>);

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Sensors {
    /// What each sensor held after the last step, in the order of handles.
    pub inside: BTreeMap<SensorName, Vec<BodyId>>,
    pub tracks: Tracks,
    /// The pairs that have touched in the course of this step, some perhaps twice.
    pub crossings: Vec<(SensorName, BodyId)>,
    findings: BTreeMap<SensorName, Findings>,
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

/// A sensor that is enabled.
#[derive(Clone)]
pub struct Sensor<'a> {
    pub body: BodyRef<'a>,
    /// A point has one.
    pub parts: Range<usize>,
}

impl<'a> Sensor<'a> {
    /// What one of its parts can notice.
    pub fn query(&self, part: usize) -> Query<'a> {
        let BodyRef { world, table, row, .. } = self.body;
        let query = world.query().excluding(self.body.id()).filter(table.part_ref(row, part).filter());
        match self.body.kind() {
            BodyKind::Fixed => query.kinds([BodyKind::Dynamic, BodyKind::Kinematic]),
            _ => query,
        }
    }

    fn notices(&self, sets: u8) -> Vec<BodyId> {
        let (BodyRef { table, row, .. }, origin, mut ids) =
            (self.body, self.body.center_of_mass(), Vec::new());
        let pose = table.pose_from(row, origin);
        for part in self.parts.clone() {
            Query { sets, ..self.query(part) }.add_touching(&table.part(row, part, pose), origin, &mut ids);
        }
        put_in_order(&mut ids);
        ids
    }

    /// What it finds now, and whether that may differ from what it found before.
    fn look_again(&self, before: Option<Findings>) -> (Option<Findings>, bool) {
        let (pose, others) = ((self.body.center_of_mass(), self.body.angle()), self.notices(FIXED | MOVING));
        let before = before.filter(|before| before.pose == pose);
        let is_news = before.as_ref().is_none_or(|before| before.others != others);
        let sleepers = before.map_or_else(|| self.notices(ASLEEP), |before| before.sleepers);
        (Some(Findings { pose, sleepers, others }), is_news)
    }
}

impl World {
    /// What was inside a sensor at the end of the last step, or crossed it in that step, in the order of handles.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or the body is not a sensor.
    #[doc(alias("b2Shape_GetSensorData", "intersection_pairs_with"))]
    pub fn inside_sensor(&self, sensor: BodyId) -> Result<&[BodyId], Error> {
        if !self.body(sensor)?.is_sensor() {
            return Err(Error::Unsupported(
                "that body is not a sensor: for a piece of it, ask `inside_piece`",
            ));
        }
        Ok(self.sensors.inside.get(&(sensor, None)).map_or(&[], Vec::as_slice))
    }

    /// The same for a [piece](crate::Shape::sensor) of a body.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or that piece is no sensor of its own.
    pub fn inside_piece(&self, body: BodyId, piece: u32) -> Result<&[BodyId], Error> {
        sensor_parts(self.body(body)?, Some(piece))
            .ok_or(Error::Unsupported("that piece is no sensor of its own"))?;
        Ok(self.sensors.inside.get(&(body, Some(piece))).map_or(&[], Vec::as_slice))
    }

    /// Reports what has entered and left.
    pub(crate) fn update_sensors(&mut self) {
        self.enrol_sensors();
        let Sensors { mut inside, mut crossings, mut findings, sleep_changes, .. } =
            std::mem::take(&mut self.sensors);
        if sleep_changes != self.index.sleep_changes {
            findings.clear();
        }
        let mut sensors: Vec<_> = inside.keys().map(|&name| (name, findings.remove(&name), false)).collect();
        let look = |(name, findings, is_news): &mut (SensorName, Option<Findings>, bool)| {
            (*findings, *is_news) =
                self.sensor(*name).map_or((None, true), |it| it.look_again(findings.take()));
        };
        crate::parallel::forking(|| sensors.par_iter_mut().with_min_len(64).for_each(look));
        let [mut entered, mut left] = [&mut self.events.entered, &mut self.events.left].map(std::mem::take);
        crossings.sort_unstable();
        crossings.dedup();
        let mut crossings = &crossings[..];
        for (name, found, is_news) in sensors {
            let own;
            (own, crossings) = crossings.split_at(crossings.iter().take_while(|it| it.0 == name).count());
            if is_news || !own.is_empty() {
                let (before, mut now) =
                    (inside.remove(&name).unwrap_or_default(), found.as_ref().map(Findings::all));
                self.hold_crossers(own, now.as_mut());
                let contents = now.as_deref().unwrap_or_default();
                entered.extend(only_in(contents, &before).map(|body| self.sensor_event(name, body)));
                left.extend(only_in(&before, contents).map(|body| self.sensor_event(name, body)));
                inside.extend(now.map(|now| (name, now)));
            }
            // With no findings, it looks afresh in the next step, and lets the crossers go.
            findings.extend(found.filter(|_| own.is_empty()).map(|found| (name, found)));
        }
        (self.events.entered, self.events.left) = (entered, left);
        self.sensors =
            Sensors { inside, findings, sleep_changes: self.index.sleep_changes, ..Sensors::default() };
    }

    /// Adds the bodies that crossed a sensor to what it holds, unless one of the two is gone.
    fn hold_crossers(&mut self, crossings: &[(SensorName, BodyId)], mut held: Option<&mut Vec<BodyId>>) {
        for &(name, body) in crossings {
            match held.as_deref_mut().filter(|_| self.contains(body)) {
                Some(held) => held.push(body),
                None => self.events.spent.push(self.sensor_event(name, body)),
            }
        }
        held.filter(|_| !crossings.is_empty()).into_iter().for_each(put_in_order);
    }

    fn sensor_event(&self, (sensor, piece): SensorName, body: BodyId) -> SensorEvent {
        let [sensor_data, body_data] = [sensor, body].map(|id| self.user_data(id).unwrap_or(0));
        SensorEvent { sensor, piece, body, sensor_data, body_data }
    }

    /// Lists the sensors that are new, and makes those that have changed look afresh.
    pub(super) fn enrol_sensors(&mut self) {
        let suspects = self.index.take_changed().unwrap_or_else(|| {
            let tables = [&self.store.dynamic, &self.store.obstacles].into_iter();
            let tables =
                tables.filter(|it| it.has_surfaces() || it.traits.values().iter().any(|it| it.sensor));
            tables.flat_map(|table| table.id.iter().copied()).collect()
        });
        for id in suspects {
            let Ok(place) = self.store.find(id) else { continue };
            let table = self.store.table(place.home);
            if table.senses(place.row) {
                let pieces = table.surfaces(place.row).into_iter().flat_map(|pieces| pieces.sensors());
                for name in pieces.map(Some).chain([None]).map(|piece| (id, piece)) {
                    if self.sensor(name).is_some() {
                        self.sensors.inside.entry(name).or_default();
                        self.sensors.findings.remove(&name);
                    }
                }
            }
        }
    }

    pub(super) fn sensor(&self, (id, piece): SensorName) -> Option<Sensor<'_>> {
        let body = self.body(id).ok().filter(BodyRef::is_enabled)?;
        Some(Sensor { body, parts: sensor_parts(body, piece)? })
    }
}

/// A body that is a sensor as a whole has no piece that is one of its own.
fn sensor_parts(body: BodyRef, piece: Option<u32>) -> Option<Range<usize>> {
    match (piece, body.is_sensor()) {
        (None, true) => Some(0..body.table.part_count(body.row).max(1)),
        (Some(piece), false) => body.table.surfaces(body.row)?.sensor_parts(piece),
        _ => None,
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
