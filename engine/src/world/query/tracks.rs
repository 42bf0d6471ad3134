//! The paths of the bodies that are fast enough to cross a sensor within a step, and near enough to one.

use std::sync::OnceLock;

use educe::Educe;
use glam::Vec2;

use super::sensors::SensorName;
use crate::bodies::{BodyId, Store, Table};
use crate::math::{Aabb, Record, Records, Tree, WIDTH, Wrap, load, set_bits};
use crate::parallel;
use crate::tuning::{CHUNK, SENSOR_TRAVEL};

/// One straight stretch of a body's path.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub id: BodyId,
    /// From the start of the step.
    pub times: [f32; 2],
    /// Of the pivot, at the first of those times.
    pub position: Vec2,
    pub angle: f32,
    pub travel: Vec2,
    pub turn: f32,
}

impl Leg {
    /// Of a body that moves by `shift`, if it would go further in a step than a sensor may overlook.
    #[inline(always)]
    pub fn if_fast(table: &Table, row: usize, shift: Record, times: [f32; 2], step: f32) -> Option<Self> {
        let (thickness, turn) =
            table.geometry(row).map_or((table.radius[row], 0.0), |it| (it.thickness, shift.angular));
        let most = SENSOR_TRAVEL * thickness * (times[1] - times[0]) / step - turn.abs() * table.radius[row];
        (most < 0.0 || shift.linear.length_squared() > most * most).then(|| Self {
            id: table.id[row],
            times,
            position: table.position(row),
            angle: table.angle[row],
            travel: shift.linear,
            turn,
        })
    }

    pub fn area(&self, radius: f32) -> Aabb {
        Aabb::around(self.position, radius).swept(self.travel)
    }

    /// The part of it between two times. Before it starts, the body waits.
    pub fn between(&self, times: [f32; 2]) -> Self {
        let [from, to] =
            times.map(|time| ((time - self.times[0]) / (self.times[1] - self.times[0])).clamp(0.0, 1.0));
        Self {
            times,
            position: self.position + self.travel * from,
            angle: self.angle + self.turn * from,
            travel: self.travel * (to - from),
            turn: self.turn * (to - from),
            ..*self
        }
    }
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Tracks {
    /// Each sensor, and where it may be in this step.
    areas: Vec<(SensorName, Aabb)>,
    /// Over those, once a fast body asks.
    tree: OnceLock<Tree>,
    wrap: Wrap,
    /// Those of one body are in the order of time.
    pub legs: Vec<Leg>,
}

impl Tracks {
    /// Starts a step.
    pub fn new(areas: Vec<(SensorName, Aabb)>, wrap: Wrap) -> Self {
        Self { areas, wrap, ..Self::default() }
    }

    /// Notes the legs of the awake bodies in a slice, while the columns have its start.
    pub fn follow(&mut self, store: &Store, shifts: &[Record], times: [f32; 2], step: f32) {
        if self.areas.is_empty() || times[1] <= times[0] {
            return;
        }
        let (bodies, share) = (&store.dynamic, SENSOR_TRAVEL * (times[1] - times[0]) / step);
        // Most balls are ruled out in lanes.
        let suspects = |start: usize| {
            let (travel, most) = (
                <Records>::from_array(shifts[start..].as_chunks().0[0]).linear,
                load(&bodies.radius, start) * share,
            );
            let rows = start..store.awake.min(start + WIDTH);
            let lanes = if bodies.has_shapes_in(rows.clone()) {
                0xff
            } else {
                travel.length_squared().simd_gt(most * most).to_bitmask()
            };
            set_bits(lanes).map(move |lane| start + lane).filter(move |row| rows.contains(row))
        };
        let in_chunk = |chunk: usize, legs: &mut Vec<Leg>| {
            let rows = (chunk * CHUNK..store.awake).take(CHUNK).step_by(WIDTH).flat_map(suspects);
            legs.extend(rows.filter_map(|row| self.leg(bodies, row, shifts[row], times, step)));
        };
        let mut legs = parallel::gather(0..store.awake.div_ceil(CHUNK), in_chunk);
        self.legs.append(&mut legs);
    }

    /// A body's leg, if it could matter.
    #[inline(always)]
    pub fn leg(&self, table: &Table, row: usize, shift: Record, times: [f32; 2], step: f32) -> Option<Leg> {
        Leg::if_fast(table, row, shift, times, step).filter(|leg| {
            let is_near = || self.sensors_near(leg.area(table.radius[row])).next().is_some();
            shift.linear.is_finite() && leg.turn.is_finite() && (table.senses(row) || is_near())
        })
    }

    /// The sensors that may come into an area. One may come more than once.
    pub fn sensors_near(&self, area: Aabb) -> impl Iterator<Item = SensorName> {
        let tree = self.tree.get_or_init(|| {
            let mut tree = Tree::default();
            tree.rebuild(self.areas.iter().map(|(_, area)| *area));
            tree
        });
        let items = self.wrap.shifts_of(area).flat_map(move |shift| tree.overlapping(area.moved(shift)));
        items.map(|item| self.areas[item].0)
    }
}
