//! Which bodies are too fast for the grid, and how short a slice leaves few of them.

use glam::Vec2;

use super::sample;
use super::sizes::Class;
use crate::bodies::{Store, Table};
use crate::math::{LaneOps, Lanes, Vec2s, Wrap, sample_rows};
use crate::pace::Need;
use crate::settings::Settings;
use crate::tuning::{
    BALL_OVERRUN, FEW_FAST, FLOWING_FALL, MAX_CELL_TRAVEL, MAX_TRAFFIC_SLICES, TRAVEL_SHARE, TYPICAL_TRAVEL,
};

/// How the bodies of the grid move, from a sample.
#[derive(Clone, Debug)]
pub struct Traffic {
    /// The velocity that speeds are measured against. Bodies that fall together are slow. It is that
    /// of the smallest, which have the least room to travel.
    pub drift: Vec2,
    /// The time in which few bodies outrun their cells.
    horizon: f32,
    /// The time in which the typical body travels, or falls, as far as the tolerance allows.
    stride: f32,
    /// The shortest slice that is worth cutting for either.
    shortest: f32,
    pub classes: Vec<Class>,
    /// For each, the radius that its cells are made for.
    largest: Vec<f32>,
    overrun: f32,
}

impl Traffic {
    pub fn of(store: &Store, step: f32, settings: &Settings) -> Self {
        let (tolerance, gravity) = (settings.accuracy.tolerance, settings.gravity.length());
        let (bodies, rows) = (&store.dynamic, sample::solid_rows(store));
        let classes = Class::of_sample(rows.iter().map(|&row| bodies.radius[row]).collect());
        // Fluid is cut as finely as its own pressure needs.
        let is_counted = |&row: &usize| bodies.radius[row] <= classes[0].most && bodies.fluid[row].is_none();
        let rows: Vec<usize> = rows.into_iter().filter(is_counted).collect();
        let (rows, radii) = (rows.iter().copied(), || rows.iter().map(|&row| bodies.radius[row]));
        let finest = rows.clone().filter(|&row| bodies.radius[row] <= classes[classes.len() - 1].most);
        let mut traffic = Self {
            drift: sample::crowd(finest.map(|row| bodies.velocity(row))).center(),
            horizon: f32::INFINITY,
            stride: f32::INFINITY,
            shortest: step / MAX_TRAFFIC_SLICES,
            largest: classes
                .iter()
                .map(|class| radii().filter(|&it| it <= class.most).fold(0.0, f32::max))
                .collect(),
            classes,
            // A thin shape has no depth to spare.
            overrun: if bodies.has_shapes() { 0.0 } else { BALL_OVERRUN },
        };
        let (radius, speed) =
            (|row| Lanes::splat(bodies.radius[row]), |row| bodies.velocity(row).distance(traffic.drift));
        let until_outrun = |row: usize| traffic.room(radius(row)).as_array()[0] / speed(row);
        let size = |row: usize| traffic.largest_beside(radius(row)).as_array()[0];
        let few = FEW_FAST.0 as f32 / store.awake as f32 + FEW_FAST.1;
        if few < 1.0 {
            let times = sample::sorted(rows.clone().map(until_outrun));
            let allowed = (few * sample_rows(store.awake).len() as f32) as usize;
            let usual = |values: Vec<f32>| values[..values.len().saturating_sub(allowed)].to_vec();
            let rates = usual(sample::sorted(rows.clone().map(|row| speed(row) / size(row))));
            let mut stride = TYPICAL_TRAVEL * tolerance * rates.len() as f32 / rates.iter().sum::<f32>();
            stride *= if stride < step { TRAVEL_SHARE } else { 1.0 };
            if usual(sample::sorted(rows.clone().map(speed)))
                .last()
                .is_some_and(|&speed| speed > gravity * step)
            {
                let typical = sample::sorted(rows.clone().map(size))[rows.len() / 2];
                stride = stride.min((2.0 * FLOWING_FALL * tolerance * typical / gravity).sqrt());
            }
            (traffic.horizon, traffic.stride) =
                (times.get(allowed).copied().unwrap_or(f32::INFINITY), stride);
        }
        traffic
    }

    /// Slices in which few bodies outrun their cells, and none goes half way round a world that wraps.
    pub fn need(&self, store: &Store, wrap: Wrap) -> Need {
        let bodies = &store.dynamic;
        let few = Need::slices_of(self.horizon.min(self.stride).max(self.shortest));
        if !wrap.is_on() {
            return few;
        }
        let speeds =
            (0..store.awake).filter(|&row| bodies.is_solid(row)).map(|row| bodies.velocity(row).abs());
        let laps = speeds.fold(Vec2::ZERO, Vec2::max) / wrap.period;
        let laps = Vec2::select(wrap.period.cmpgt(Vec2::ZERO), laps, Vec2::ZERO).max_element();
        // Two bodies may both be that fast.
        few.and(Need::slices_of(0.25 / laps))
    }

    /// The radius that the cells of these bodies are made for.
    #[inline(always)]
    fn largest_beside(&self, radius: Lanes) -> Lanes {
        let finer = self.classes.iter().zip(&self.largest).skip(1);
        finer.fold(Lanes::splat(self.largest[0]), |it, (class, &own)| {
            radius.simd_le(class.most).select(Lanes::splat(own), it)
        })
    }

    /// How far bodies of these radii may travel in the grid.
    #[inline(always)]
    fn room(&self, radius: Lanes) -> Lanes {
        radius.greater(self.largest_beside(radius)) * (1.0 + MAX_CELL_TRAVEL) - radius * (1.0 - self.overrun)
    }

    /// The bitmask of the eight rows from `start` that are too fast for a slice of `dt`. If a cap has
    /// made that too long, it is still only the fastest few.
    #[inline(always)]
    pub fn outrunning(&self, bodies: &Table, start: usize, radius: Lanes, dt: f32) -> u32 {
        let relative = bodies.velocities(start) - Vec2s::splat(self.drift);
        let dt = if dt < 1.02 * self.shortest { dt } else { dt.min(self.horizon) };
        let (travel, room) = (relative * dt, self.room(radius));
        travel.length_squared().simd_gt(room * room).to_bitmask()
    }
}
