//! Which bodies are too fast for the grid, and how far ahead one search may look.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Vec2;

use super::levels::Paths;
use super::sample;
use super::sizes::{Class, Classes};
use crate::bodies::{Store, Table};
use crate::math::{Lanes, Level, Scratch, Simd, Vec2s, Wrap, load, sample_rows};
use crate::pace::{Need, Rule};
use crate::settings::Settings;
use crate::tuning::{
    BALL_OVERRUN, CELL_TRAVEL, CROWD_CELL_TRAVEL, FEW_FAST, FLOWING_FALL, MAX_TRAFFIC_SLICES,
    SHAPE_FLOWING_FALL, TRAVEL_SHARE, TYPICAL_TRAVEL,
};

/// How the bodies of the grid move, from a sample.
#[derive(Clone, Debug)]
pub struct Traffic {
    /// The velocity that speeds are measured against. Bodies that fall together are slow. It is that
    /// of the smallest, which have the least room to travel.
    pub drift: Vec2,
    /// The time in which few bodies outrun their cells.
    horizon: f32,
    /// The time in which the typical body travels against its neighbours as far as the tolerance allows.
    stride: f32,
    /// The same for its fall, if the crowd flows.
    fall: f32,
    /// Whether most are more than plain balls.
    are_shapes: bool,
    /// The speed against the drift that nearly all are below, in radii for each unit of time.
    quick: f32,
    /// The same against the ground, in each body's own radii. It is infinite if that is not known.
    pub brisk: f32,
    /// The shortest slice that is worth cutting for any of these.
    shortest: f32,
    pub classes: Classes,
    /// For each, the radius that its cells are made for.
    largest: Classes<f32>,
    overrun: f32,
}

impl Traffic {
    pub fn of(store: &Store, step: f32, settings: &Settings) -> Self {
        let (tolerance, gravity) = (settings.tolerance, settings.gravity.length());
        let (bodies, mut rows) = (&store.dynamic, sample::solid_rows(store));
        let classes = Class::of_sample(rows.iter().map(|&row| bodies.radius[row]));
        // Fluid is cut as finely as its own pressure needs.
        let is_counted = |&row: &usize| bodies.radius[row] <= classes[0].most && bodies.fluid[row].is_none();
        rows.retain(is_counted);
        let (rows, radii) = (rows.iter().copied(), || rows.iter().map(|&row| bodies.radius[row]));
        let finest = rows.clone().filter(|&row| bodies.radius[row] <= classes[classes.len() - 1].most);
        let traffic = Self {
            drift: sample::crowd(finest.map(|row| bodies.velocity(row))).center(),
            horizon: f32::INFINITY,
            stride: f32::INFINITY,
            fall: f32::INFINITY,
            are_shapes: false,
            quick: 0.0,
            brisk: f32::INFINITY,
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
        let size = |row: usize| traffic.largest_beside(radius(row)).as_array()[0];
        let few = FEW_FAST.0 as f32 / store.awake as f32 + FEW_FAST.1;
        if few >= 1.0 || rows.len() == 0 {
            return traffic;
        }
        let rates = sample::sorted(rows.clone().map(|row| speed(row) / size(row)));
        let quick = rates.iter().rev().nth(1).copied().unwrap_or(0.0);
        let own_rates =
            sample::sorted(rows.clone().map(|row| bodies.velocity(row).length() / bodies.radius[row]));
        let brisk = own_rates.iter().rev().nth(1).copied().unwrap_or(f32::INFINITY);
        let allowed = (few * sample_rows(store.awake).len() as f32) as usize;
        let until_outrun =
            |row: usize| 2.0 * traffic.room(radius(row), CROWD_CELL_TRAVEL).as_array()[0] / speed(row);
        let horizon = sample::sorted(rows.clone().map(until_outrun)).get(allowed).copied();
        let usual = |mut values: Scratch<f32>| {
            let len = values.len().saturating_sub(allowed);
            values.truncate(len);
            values
        };

        // Rows are sorted by place, so the next is a neighbour. Each of the two has a share in their relative speed.
        let against_next =
            |row: usize| bodies.velocity(row).distance(bodies.velocity((row + 1) % store.awake));
        let rates =
            usual(sample::sorted(rows.clone().map(|row| against_next(row) * FRAC_1_SQRT_2 / size(row))));
        let stride = TYPICAL_TRAVEL * tolerance * rates.len() as f32 / rates.iter().sum::<f32>();

        let are_shapes = 2 * rows.clone().filter(|&row| bodies.is_shaped(row)).count() > rows.len();
        let flows =
            usual(sample::sorted(rows.clone().map(speed))).last().is_some_and(|&it| it > gravity * step);
        let typical = sample::sorted(rows.clone().map(size))[rows.len() / 2];
        let fall = (2.0 * if are_shapes { SHAPE_FLOWING_FALL } else { FLOWING_FALL } * tolerance * typical
            / gravity)
            .sqrt();
        Self {
            horizon: horizon.unwrap_or(f32::INFINITY),
            // With no usual body, it is not a number.
            stride: if stride < step { TRAVEL_SHARE * stride } else { stride.min(f32::INFINITY) },
            fall: if flows { fall } else { f32::INFINITY },
            are_shapes,
            quick,
            brisk,
            ..traffic
        }
    }

    /// How far ahead one search may look: few bodies outrun their cells, the typical one keeps its neighbours,
    /// and none goes half way round a world that wraps.
    pub fn need_of_search(&self, store: &Store, wrap: Wrap) -> Need {
        let bodies = &store.dynamic;
        let few = (Rule::Search.slices(self.horizon.max(self.shortest)))
            .and(Rule::Travel.slices(self.stride.max(self.shortest)))
            .and(if self.are_shapes { self.need_of_flow() } else { Need::NONE });
        if !wrap.is_on() {
            return few;
        }
        let speeds =
            (0..store.awake).filter(|&row| bodies.is_solid(row)).map(|row| bodies.velocity(row).abs());
        let laps = speeds.fold(Vec2::ZERO, Vec2::max) / wrap.period;
        let laps = Vec2::select(wrap.period.cmpgt(Vec2::ZERO), laps, Vec2::ZERO).max_element();
        // Two bodies may both be that fast.
        few.and(Rule::Search.slices(0.25 / laps))
    }

    /// Slices for grains that roll round each other. The normals of balls turn from one slice to the next, and
    /// those of shapes from one search to the next.
    pub fn need_of_flow(&self) -> Need {
        Rule::Fall.slices(self.fall.max(self.shortest))
    }

    /// Those of a search that looks `dt` ahead.
    pub fn paths(&self, dt: f32) -> Paths {
        let most_travel = (0.5 * dt * self.quick).clamp(CELL_TRAVEL, CROWD_CELL_TRAVEL);
        Paths { drift: self.drift, half_time: 0.5 * dt, most_travel }
    }

    /// The radius that the cells of these bodies are made for.
    #[inline(always)]
    fn largest_beside<L: Simd>(&self, radius: L) -> L {
        let mut largest = L::splat(self.largest[0]);
        for (class, &own) in self.classes.iter().zip(&self.largest).skip(1) {
            largest = radius.simd_le(L::splat(class.most)).select(L::splat(own), largest);
        }
        largest
    }

    /// How far bodies of these radii may be from where they are filed, in cells that have room for this `travel`.
    #[inline(always)]
    fn room<L: Simd>(&self, radius: L, travel: f32) -> L {
        radius.greater(self.largest_beside(radius)) * (1.0 + travel) - radius * (1.0 - self.overrun)
    }

    /// Two bitmasks of the eight rows from `start`: those that no grid holds, for their size or as they are not
    /// `past_seam`, and those that are too fast for their cells. If a cap has made the paths too long, the second is
    /// still only the fastest few.
    #[inline(always)]
    pub fn misfits<L: Simd>(
        &self,
        _: Level<L>,
        bodies: &Table,
        start: usize,
        past_seam: Vec2,
        paths: Paths,
    ) -> [u32; 2] {
        let (radius, at) = (L::from(load(&bodies.radius, start)), bodies.positions(start).to::<L>());
        let mut fits = L::zero();
        for class in &self.classes {
            fits = fits | class.holds_lanes(radius);
        }
        let is_held = fits & at.x.simd_ge(L::splat(past_seam.x)) & at.y.simd_ge(L::splat(past_seam.y));
        let relative = bodies.velocities(start).to::<L>() - Vec2s::all(self.drift);
        let dt = 2.0 * paths.half_time;
        let dt = if dt < 1.02 * self.shortest { dt } else { dt.min(self.horizon) };
        let (travel, room) = (relative * (0.5 * dt), self.room(radius, paths.most_travel));
        [!is_held.to_bitmask(), travel.length_squared().simd_gt(room * room).to_bitmask()]
    }
}
