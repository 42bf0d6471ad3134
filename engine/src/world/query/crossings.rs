//! Which bodies touched a sensor in the course of a step?
//!
//! Fast bodies leave [tracks](super::tracks), and all others count as still. Each stretch of two tracks is
//! swept as the larger body sees it. So a bounce behind a gate counts, and two that pass one spot at different
//! times do not.

use glam::Vec2;

use super::sensors::{Sensor, SensorName};
use super::tracks::{Leg, Tracks};
use crate::bodies::{BodyId, BodyKind};
use crate::index::Impact;
use crate::math::{Aabb, Pose, Record, rotation};
use crate::parallel;
use crate::world::{BodyRef, World};

/// The most that two bodies turn in one sweep, in radians, and the most sweeps that a stretch is cut into.
const SWEEP_TURN: f32 = 0.1;
const MAX_SWEEPS: f32 = 256.0;

/// A sensor with more parts than this is watched by its bounding disc.
const MANY_PARTS: usize = 64;

/// The share of a thickness that is left out at the start and the end of a step. The sensor has looked
/// there itself, and rounding must not make it disagree.
const TRIM: f32 = 0.01;

impl World {
    /// Readies the tracks for a step, once kinematic bodies have their velocities.
    pub(crate) fn watch_sensors(&mut self, dt: f32) {
        self.enrol_sensors();
        let area = |&name: &SensorName| Some((name, self.sensor(name)?.area(self.gravity(), dt)));
        let areas: Vec<_> = self.sensors.inside.keys().filter_map(area).collect();
        let rows = self.obstacles.kinematic_rows.iter().take(if areas.is_empty() { 0 } else { usize::MAX });
        let (mut tracks, obstacles) = (Tracks::new(areas, self.settings.wrap()), &self.store.obstacles);
        for row in rows.map(|&row| row as usize) {
            let shift = Record::new(obstacles.velocity(row) * dt, obstacles.spin[row] * dt);
            tracks.legs.extend(tracks.leg(obstacles, row, shift, [0.0, dt], dt));
        }
        self.sensors.tracks = tracks;
    }

    /// Lists the pairs of a sensor and a body that was not inside it before the step, and touched it on the way.
    pub(crate) fn find_crossings(&mut self, dt: f32) {
        if self.sensors.tracks.legs.is_empty() {
            return;
        }
        self.sensors.tracks.legs.sort_by_key(|leg| leg.id);
        let tracks = &self.sensors.tracks;
        let track = |id: BodyId| {
            let legs = &tracks.legs[tracks.legs.partition_point(|leg| leg.id < id)..];
            &legs[..legs.partition_point(|leg| leg.id == id)]
        };
        let all: Vec<&[Leg]> = tracks.legs.chunk_by(|a, b| a.id == b.id).collect();
        let found = parallel::map(all.chunks(256).collect::<Vec<_>>(), |some| {
            let mut pairs = Vec::new();
            some.iter().for_each(|legs| self.add_suspects(legs, tracks, &mut pairs));
            pairs.sort_unstable();
            pairs.dedup();
            pairs.retain(|&(name, id)| {
                self.was_outside(name, id)
                    && self
                        .sensor(name)
                        .zip(self.body(id).ok())
                        .is_some_and(|(sensor, body)| sensor.is_crossed(body, [track(name.0), track(id)], dt))
            });
            pairs
        });
        self.sensors.crossings = found.concat();
    }

    /// Adds the sensors that a body has just reached, as it is removed before they look.
    pub(crate) fn note_last_touches(&mut self, id: BodyId) {
        let Some(body) = self.body(id).ok().filter(|it| it.is_enabled() && !self.sensors.inside.is_empty())
        else {
            return;
        };
        let near = self.sensors.tracks.sensors_near(Aabb::around(body.center_of_mass(), body.radius()));
        let touched = near.filter(|&name| {
            name.0 != id
                && self.was_outside(name, id)
                && self
                    .sensor(name)
                    .is_some_and(|it| it.is_met(body, [rest(it.body, 1.0), rest(body, 1.0)], 1.0))
        });
        let pairs: Vec<_> = touched.map(|name| (name, id)).collect();
        self.sensors.crossings.extend(pairs);
    }

    fn was_outside(&self, sensor: SensorName, id: BodyId) -> bool {
        self.sensors.inside.get(&sensor).is_some_and(|held| held.binary_search(&id).is_err())
    }

    /// Adds the sensors near one body's track, and the bodies near it for each sensor that it has.
    fn add_suspects(&self, legs: &[Leg], tracks: &Tracks, pairs: &mut Vec<(SensorName, BodyId)>) {
        let Some(body) = self.body(legs[0].id).ok().filter(BodyRef::is_enabled) else { return };
        let (id, radius) = (body.id(), body.radius());
        for leg in legs.iter().filter(|_| !body.is_sensor()) {
            pairs.extend(tracks.sensors_near(leg.area(radius)).map(|name| (name, id)));
        }
        for (&name, _) in self.sensors.inside.range((id, None)..=(id, Some(u32::MAX))) {
            let Some(sensor) = self.sensor(name) else { continue };
            let query = if body.table.surfaces(body.row).is_some() { self.query() } else { sensor.query(0) };
            for leg in legs {
                let (start, direction) = (Aabb::around(leg.position, radius), leg.travel.normalize_or_zero());
                query.follow(start, direction, leg.travel.length(), |probe, _| {
                    query.search(probe, |found| pairs.push((name, found.id)));
                });
            }
        }
    }
}

impl Sensor<'_> {
    /// Where it may be in a step, going by its velocity. A dynamic one may be turned aside.
    fn area(&self, gravity: Vec2, dt: f32) -> Aabb {
        let BodyRef { table, row, .. } = self.body;
        let (pose, travel) = (table.pose_from(row, Vec2::ZERO), table.velocity(row) * dt);
        let parts = self.parts.clone().map(|part| table.part(row, part, pose).bounds());
        let swing = (table.outline_spin(row).abs() * dt).min(2.0) * table.radius[row];
        let whole = Aabb::around(table.position(row), table.radius[row]);
        let area = if self.parts.len() > MANY_PARTS {
            whole
        } else {
            parts.fold(Aabb::EMPTY, Aabb::union).grown(swing)
        };
        let acceleration =
            gravity + table.motion[row].acceleration + table.applied[row].force * table.inverse_mass[row];
        match self.body.kind() {
            BodyKind::Dynamic => area.grown(travel.length() + acceleration.length() * dt * dt),
            _ => area.swept(travel),
        }
    }

    /// Whether it touched a body, given the tracks of both.
    fn is_crossed(&self, body: BodyRef, tracks: [&[Leg]; 2], dt: f32) -> bool {
        if body.id() == self.body.id() || !body.is_enabled() {
            return false;
        }
        let mut from = 0.0;
        while from < dt {
            let next = |legs: &[Leg]| legs.get(legs.partition_point(|leg| leg.times[1] <= from)).copied();
            let legs = [(self.body, tracks[0]), (body, tracks[1])]
                .map(|(body, legs)| next(legs).unwrap_or(rest(body, dt)));
            let to = legs.iter().flat_map(|leg| leg.times).filter(|&time| time > from).fold(dt, f32::min);
            let legs = legs.map(|leg| leg.between([from, to]));
            let sweeps =
                ((legs[0].turn.abs() + legs[1].turn.abs()) / SWEEP_TURN).ceil().clamp(1.0, MAX_SWEEPS);
            let time = |sweep: u32| from + (to - from) * (sweep as f32 / sweeps);
            let mut spans = (0..sweeps as u32).map(|sweep| [time(sweep), time(sweep + 1)]);
            if spans.any(|times| self.is_met(body, legs.map(|leg| leg.between(times)), dt)) {
                return true;
            }
            from = to;
        }
        false
    }

    /// Whether it touched a body while both followed one leg.
    fn is_met(&self, body: BodyRef, legs: [Leg; 2], dt: f32) -> bool {
        let (bodies, times) = ([self.body, body], legs[0].times);
        let host = usize::from(body.radius() > self.body.radius());
        let guest = 1 - host;
        let pivot = |side: usize| bodies[side].table.local_pivot(bodies[side].row);
        // The guest's own coordinates in those of the host, at a share of the leg.
        let pose = |image: Vec2, share: f32| {
            let [own, other] = [legs[guest], legs[host]];
            let offset = own.position - other.position + image + (own.travel - other.travel) * share;
            let back = rotation(-other.angle - other.turn * share);
            let rotation = back.rotate(rotation(own.angle + own.turn * share));
            Pose { position: back.rotate(offset) + pivot(host) - rotation.rotate(pivot(guest)), rotation }
        };
        let part = |side: usize, index: usize, pose| bodies[side].table.part(bodies[side].row, index, pose);
        let counts = |own: usize, other: usize| {
            self.parts.contains(&own) && self.query(own).admits_part(body.table.part_ref(body.row, other))
        };
        let guest_parts =
            if guest == 0 { self.parts.clone() } else { 0..body.table.part_count(body.row).max(1) };
        let images = self.body.world.settings.wrap().images();
        let mut sweeps = images.flat_map(|image| guest_parts.clone().map(move |index| (image, index)));
        sweeps.any(|(image, index)| {
            let [start, middle, end] = [0.0, 0.5, 1.0].map(|share| part(guest, index, pose(image, share)));
            let (mover, travel) = (middle.moved(start.center - middle.center), end.center - start.center);
            let (length, direction) = (travel.length(), travel.normalize_or(Vec2::X));
            let geometry = bodies[host].table.geometry(bodies[host].row);
            let near = geometry.into_iter().flat_map(|it| it.parts_in(mover.bounds().swept(travel)));
            near.chain(geometry.is_none().then_some(0)).any(|other| {
                let wall = part(host, other, Pose::IDENTITY);
                let trim = TRIM * length.min(mover.thickness + wall.thickness);
                let [early, late] = [times[0] <= 0.0, times[1] >= 0.9999 * dt].map(|it| f32::from(it) * trim);
                (if guest == 0 { counts(index, other) } else { counts(other, index) })
                    && (length > 0.0 || times == [0.0, dt])
                    && Impact::between(&mover.moved(direction * early), &wall, direction)
                        .is_some_and(|impact| impact.distance <= length - early - late)
            })
        })
    }
}

/// The leg of a body that stays where it is now.
fn rest(body: BodyRef, dt: f32) -> Leg {
    let (position, angle) = (body.center_of_mass(), body.angle());
    Leg { id: body.id(), times: [0.0, dt], position, angle, travel: Vec2::ZERO, turn: 0.0 }
}
