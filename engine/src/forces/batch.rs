//! Eight bodies, the sum of the forces on them, and the pushes that it comes to.

use glam::Vec2;

use super::{Field, FieldKind, Push, Timing, damping};
use crate::bodies::{Column, Table};
use crate::math::{LaneOps, Lanes, Record, Records, Vec2s, WIDTH, lanes_of, load};

/// The most drag that is told apart from more, in 1 / substeps. It keeps products finite.
pub const MAX_DRAG: f32 = 1e15;

/// The fastest that wind takes hold, in 1 / substeps. Wind enters the solver as a kick that drag
/// then cuts down, and contacts see the velocity in between, so the kick must stay moderate.
const MAX_WIND_DRAG: f32 = 1.0;

#[derive(Clone, Copy, Default)]
pub struct Batch {
    start: usize,
    /// The table's last row, which stands in for the lanes past it.
    last: usize,
    /// Where forces are sampled.
    pub position: Vec2s,
    pub velocity: Vec2s,
    pub inverse_mass: Lanes,
    pub inverse_inertia: Lanes,
    pub acceleration: Vec2s,
    pub angular_acceleration: Lanes,
    pub immersion: Immersion,
}

/// What liquids do, beyond an acceleration.
#[derive(Clone, Copy, Default)]
pub struct Immersion {
    /// Their drags on the motion and on the turn, in 1 / time.
    pub rates: [Lanes; 2],
    /// The size of the upthrust, as an acceleration.
    pub lift: Lanes,
}

impl Batch {
    /// The rows from `start`, under gravity and their own accelerations and loads.
    #[inline(always)]
    pub fn load(bodies: &Table, start: usize, gravity: Vec2, lead: f32) -> Self {
        let velocity = bodies.velocities(start);
        let mut batch = Self {
            start,
            last: bodies.len() - 1,
            position: bodies.positions(start) + velocity * lead,
            velocity,
            inverse_mass: load(&bodies.inverse_mass, start),
            inverse_inertia: load(&bodies.inverse_inertia, start),
            ..Self::default()
        };
        let own = batch.records(&bodies.motion, |motion| {
            Record::new(gravity * motion.gravity_scale + motion.acceleration, motion.angular_acceleration)
        });
        let applied = batch.records(&bodies.applied, |load| Record::new(load.force, load.torque));
        let turns = batch.inverse_inertia.simd_gt(Lanes::ZERO);
        batch.acceleration = own.linear + applied.linear * batch.inverse_mass;
        batch.angular_acceleration = (turns & own.angular) + applied.angular * batch.inverse_inertia;
        batch
    }

    #[inline(always)]
    pub fn row(&self, lane: usize) -> usize {
        (self.start + lane).min(self.last)
    }

    /// The mask of the lanes whose rows pass a test.
    #[inline(always)]
    pub fn mask(&self, test: impl Fn(usize) -> bool) -> Lanes {
        lanes_of(|lane| f32::from(test(self.row(lane)))).simd_gt(Lanes::ZERO)
    }

    /// Adds to the lanes of `mask`. A singular or overflowing force is left out.
    #[inline(always)]
    pub fn accelerate(&mut self, mask: Lanes, by: Vec2s) {
        self.acceleration += Vec2s::select(mask & by.x.is_finite() & by.y.is_finite(), by, Vec2s::default());
    }

    /// Adds drag, wind and damping, which need the sum of all else, and writes the pushes.
    ///
    /// Every drag is made linear in the velocity, so that together they give
    /// `dv/dt = drive - rate · v`. A substep of that is taken implicitly: it never overshoots, and
    /// it comes to rest at exactly `drive / rate`.
    #[inline(always)]
    pub fn finish(&self, bodies: &Table, fields: &[Field], timing: Timing, pushes: &mut [Push]) {
        let drag = self.records(&bodies.motion, |motion| {
            Record::new(Vec2::new(motion.linear_drag, motion.quadratic_drag), 0.0)
        });
        let Immersion { rates: [wet, wet_turning], lift } = self.immersion;
        let mut rate = self.drag_rate(Vec2::ZERO, drag.linear.x, drag.linear.y, timing) + wet;
        let (mut drive, mut windy) = (self.acceleration, Lanes::ZERO);
        for field in fields {
            if let FieldKind::Wind { velocity, linear_drag, quadratic_drag } = field.kind {
                let inside = field.covers(bodies, self);
                let wind_rate =
                    inside & self.drag_rate(velocity, linear_drag.into(), quadratic_drag.into(), timing);
                (rate, drive) = (rate + wind_rate, drive + Vec2s::splat(velocity) * wind_rate);
                windy |= if velocity == Vec2::ZERO { Lanes::ZERO } else { inside };
            }
        }
        let loss = rate * timing.substep;
        let easing = (windy & loss.simd_gt(MAX_WIND_DRAG)).select(MAX_WIND_DRAG / loss, Lanes::ONE);
        // The next term of the exponential makes gentle drag accurate to second order.
        let scale = easing * ((loss * easing).lesser(Lanes::ONE) * 0.5 + 1.0);
        let (drive, keep) = (drive * scale, Lanes::ONE / (loss * scale + 1.0));

        let half = 0.5 * timing.substep;
        let half_kicks =
            Records { linear: drive * half, angular: self.angular_acceleration * half, inverse: Lanes::ZERO };
        let damped = self.records(&bodies.motion, |motion| damping(motion, timing.substep));
        let angular = damped.angular / (wet_turning * timing.substep + 1.0);
        let (half_kicks, keeps) =
            (half_kicks.to_array(), Records { linear: damped.linear * keep, angular, ..damped }.to_array());
        // What floats feels its weight, though that is borne.
        let speeds = (drive.length().greater(lift) * timing.step).to_array();
        for (lane, push) in pushes.iter_mut().enumerate().take(WIDTH) {
            *push = Push { half_kick: half_kicks[lane], keep: keeps[lane], speed_per_step: speeds[lane] };
        }
    }

    /// The drag of a medium that flows at `flow`, over mass and relative speed, in 1 / time.
    #[inline(always)]
    pub fn drag_rate(&self, flow: Vec2, linear: Lanes, quadratic: Lanes, timing: Timing) -> Lanes {
        let (limit, half) = (Lanes::splat(MAX_DRAG / timing.substep), 0.5 * timing.dt);
        let linear = (linear * self.inverse_mass).lesser(limit);
        if quadratic.simd_eq(Lanes::ZERO).all() {
            return linear;
        }
        // The speed s in mid-step solves s + half · (linear · s + quadratic · s²) = the speed
        // without drag. The speed at the step's start would make strong drag alternate.
        let free_speed = (self.velocity - Vec2s::splat(flow) + self.acceleration * half).length();
        let free_rate = (quadratic * free_speed * self.inverse_mass).lesser(limit * MAX_DRAG);
        let slowing = linear * half + 1.0;
        let root = (slowing * slowing + free_rate * (4.0 * half)).sqrt();
        linear + free_rate * 2.0 / (slowing + root)
    }

    /// Up to four numbers from each row of a column, computed once if the rows agree.
    #[inline(always)]
    fn records<T: Copy + PartialEq>(&self, column: &Column<T>, record: impl Fn(&T) -> Record) -> Records {
        Records::from_array(match column.uniform() {
            Some(value) => [record(value); WIDTH],
            None => std::array::from_fn(|lane| record(&column[self.row(lane)])),
        })
    }
}
