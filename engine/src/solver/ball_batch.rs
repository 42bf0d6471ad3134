//! The kernel for contacts between two plain balls: the engine's hot loop.
//!
//! The normal passes through both centres, so it turns neither ball, and one point is enough.

use super::context::{Context, Softness};
use super::sides::Both;
use super::window::Window;
use crate::bodies::Material;
use crate::math::{LaneOps, Lanes, Lookup, Record, Records, Vec2s, lanes_of, rotation};
use crate::tuning::{BALL_FREQUENCY, MAX_PUSH_DEPTH, OVER_RELAXATION, STILL};

const ZERO: Lanes = Lanes::ZERO;

/// Eight contacts. What the solve pass needs comes first, so it loads half of the batch.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Batch {
    /// Rows, counted from the start of the group's window.
    pub a: Lookup,
    pub b: Lookup,
    pub normal: Vec2s,
    pub gap: Lanes,
    pub normal_impulse: Lanes,
    pub start_gap: Lanes,
    pub tangent_impulse: Lanes,
    pub radius_a: Lanes,
    pub radius_b: Lanes,
    /// The normal impulse of the whole step.
    pub total_impulse: Lanes,
}

/// What a batch needs to bounce.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rebound {
    pub restitution: Lanes,
    pub threshold: Lanes,
    /// The fastest approach that bounced in this step.
    pub speed: Lanes,
}

/// What a batch needs to resist rolling.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rolling {
    /// The most torque for a unit of normal force.
    pub arm: Lanes,
    pub impulse: Lanes,
}

/// How the solve pass answers a contact. The factors are multiplied out beforehand, because the
/// passes wait on their longest chain of operations.
pub struct Spring {
    /// The speed that a unit of open gap allows.
    open_rate: Lanes,
    /// The speed asked for by a unit of overlap, before the gain.
    rate: Lanes,
    /// The impulse for a closed contact's speed, over the rigid one.
    gain: Lanes,
    /// The change of a closed contact's impulse, over that impulse, when it has that speed.
    leak: Lanes,
}

impl Spring {
    pub fn new(context: &Context) -> Self {
        let Softness { rate, share } = context.softness(BALL_FREQUENCY);
        Self {
            open_rate: Lanes::splat(1.0 / context.substep),
            rate: Lanes::splat(rate / OVER_RELAXATION),
            gain: Lanes::splat(share * OVER_RELAXATION),
            leak: Lanes::splat(share - 1.0),
        }
    }
}

impl Batch {
    #[inline(always)]
    fn gather(&self, records: &[Record]) -> Both {
        Both { a: Records::gather(records, &self.a), b: Records::gather(records, &self.b) }
    }

    #[inline(always)]
    fn scatter(&self, both: Both, records: &mut [Record]) {
        both.a.scatter(records, &self.a);
        both.b.scatter(records, &self.b);
    }

    #[inline(always)]
    pub fn mix(&self, materials: &[Material], combine: impl Fn(&Material, &Material) -> f32) -> Lanes {
        let material = |rows: &Lookup, lane| &materials[rows.row(lane) as usize];
        match materials {
            [all] => Lanes::splat(combine(all, all)),
            _ => lanes_of(|lane| combine(material(&self.a, lane), material(&self.b, lane))),
        }
    }

    /// Finds the normals, and warm starts. Returns the overlaps.
    #[inline(always)]
    pub fn prepare(&mut self, window: &mut Window, context: &Context) -> Lanes {
        let (x, y) = (&context.bodies.x[window.start..], &context.bodies.y[window.start..]);
        let center = |rows| Vec2s::pick(x, y, rows);
        let offset = context.wrap.shortest_lanes(center(&self.b) - center(&self.a));
        let velocities = self.gather(window.velocities);
        let (travel, reach) = (velocities.relative() * context.dt, self.radius_a + self.radius_b);

        // The normal is the one at impact or, for a miss, at the closest approach.
        let (closing, pace) = (-offset.dot(travel), travel.length_squared());
        let excess = offset.length_squared() - reach * reach;
        let mut impact = offset;
        let moves = pace.simd_gt(reach * reach * (STILL * STILL));
        if moves.any() {
            let root = (closing * closing - pace * excess).greater(ZERO).sqrt();
            impact += travel * (moves & ((closing - root) / pace).within(ZERO, Lanes::ONE));
        }
        let distance = impact.length();
        self.normal = impact * (Lanes::ONE / distance);
        if !distance.simd_gt(ZERO).all() {
            self.normal = Vec2s::select(distance.simd_gt(ZERO), self.normal, self.scattered_normals());
        }
        let (gap, smaller) = (offset.dot(self.normal) - reach, self.radius_a.lesser(self.radius_b));
        self.start_gap = gap.greater(smaller * -MAX_PUSH_DEPTH);
        (self.gap, self.total_impulse) = (self.start_gap, ZERO);

        self.normal_impulse *= context.time_scale;
        self.tangent_impulse *= context.time_scale;
        if self.normal_impulse.simd_gt(ZERO).any() {
            let (turns, mut gains) = (self.turns(&self.gather(window.shifts)), self.gather(window.gains));
            let impulse = self.normal * self.normal_impulse + self.normal.perp() * self.tangent_impulse;
            gains.a.linear -= impulse * velocities.a.inverse;
            gains.b.linear += impulse * velocities.b.inverse;
            gains.a.angular -= turns[0] * self.tangent_impulse;
            gains.b.angular -= turns[1] * self.tangent_impulse;
            self.scatter(gains, window.gains);
        }
        -gap / smaller
    }

    /// Balls on one spot part in all directions.
    #[cold]
    fn scattered_normals(&self) -> Vec2s {
        Vec2s::of(|lane| {
            rotation((self.a.row(lane).wrapping_mul(31).wrapping_add(self.b.row(lane)) % 4096) as f32 * 2.4)
        })
    }

    /// The spin that a unit of tangent impulse takes from each ball.
    #[inline(always)]
    fn turns(&self, shifts: &Both) -> [Lanes; 2] {
        [shifts.a.inverse * self.radius_a, shifts.b.inverse * self.radius_b]
    }

    #[inline(always)]
    pub fn solve(&mut self, velocities: &mut [Record], spring: &Spring) {
        let mut ends = self.gather(velocities);
        // An open gap may close within the substep, and no more. An overlap is a soft spring.
        let open = self.gap.simd_gt(ZERO);
        let mass = open.select(Lanes::ONE, spring.gain) / ends.inverse_mass();
        let speed = ends.relative().dot(self.normal) + self.gap * open.select(spring.open_rate, spring.rate);
        let change =
            ((!open & spring.leak) * self.normal_impulse - speed * mass).greater(-self.normal_impulse);
        self.normal_impulse += change;
        ends.a.linear -= self.normal * ends.a.inverse * change;
        ends.b.linear += self.normal * ends.b.inverse * change;
        ends.a.scatter_linear(velocities, &self.a);
        ends.b.scatter_linear(velocities, &self.b);
    }

    #[inline(always)]
    pub fn relax(
        &mut self,
        velocities: &mut [Record],
        shifts: &[Record],
        friction: Lanes,
        per_substep: Lanes,
    ) {
        let is_idle = (self.normal_impulse + self.tangent_impulse.abs()).simd_eq(ZERO).all();
        let shifts = self.gather(shifts);
        self.gap = self.start_gap + shifts.relative().dot(self.normal);
        // As in a gas: contacts with no load have nothing to do while they are open.
        if is_idle && self.gap.simd_gt(ZERO).all() {
            return;
        }
        let (turns, mut ends) = (self.turns(&shifts), self.gather(velocities));
        let mass = Lanes::ONE / ends.inverse_mass();
        let speed = ends.relative().dot(self.normal) + self.gap.greater(ZERO) * per_substep;
        // An open contact may let go but not brake, or it would swallow the next substep's bounce.
        let most = self.gap.simd_gt(ZERO).select(self.normal_impulse, Lanes::splat(f32::MAX));
        let impulse = (self.normal_impulse - speed * mass).within(ZERO, most);
        let grip = self.grip(&mut ends, turns, self.tangent_impulse, friction * impulse);
        ends.push_linear(
            self.normal * (impulse - self.normal_impulse)
                + self.normal.perp() * (grip - self.tangent_impulse),
        );
        (self.normal_impulse, self.tangent_impulse) = (impulse, grip);
        self.total_impulse += impulse;
        self.scatter(ends, velocities);
    }

    /// The tangent impulse, `applied` included, that stops sliding as far as `limit` allows.
    /// It changes the spins, and leaves the linear part to the caller.
    #[inline(always)]
    fn grip(&self, ends: &mut Both, [turn_a, turn_b]: [Lanes; 2], applied: Lanes, limit: Lanes) -> Lanes {
        let slip = self.normal.cross(ends.relative())
            - ends.a.angular * self.radius_a
            - ends.b.angular * self.radius_b;
        let give = ends.inverse_mass() + turn_a * self.radius_a + turn_b * self.radius_b;
        let impulse = (applied - slip / give).within(-limit, limit);
        ends.a.angular -= turn_a * (impulse - applied);
        ends.b.angular -= turn_b * (impulse - applied);
        impulse
    }

    #[inline(always)]
    pub fn bounce(
        &mut self,
        rebound: &mut Rebound,
        velocities: &mut [Record],
        shifts: &[Record],
        friction: Lanes,
        substep: f32,
    ) -> bool {
        let mut ends = self.gather(velocities);
        let approach = -ends.relative().dot(self.normal);
        let arrives = self.gap.simd_lt((approach + rebound.threshold) * substep);
        let hit = arrives & approach.simd_gt(rebound.threshold) & rebound.restitution.simd_gt(ZERO);
        if hit.none() {
            return false;
        }
        let impulse = hit & (approach * (rebound.restitution + 1.0) / ends.inverse_mass());
        let grip = self.grip(&mut ends, self.turns(&self.gather(shifts)), ZERO, friction * impulse);
        ends.push_linear(self.normal * impulse + self.normal.perp() * grip);
        self.scatter(ends, velocities);
        self.total_impulse += impulse;
        rebound.speed = (hit & approach).greater(rebound.speed);
        true
    }

    pub fn resist_rolling(&self, rolling: &mut Rolling, velocities: &mut [Record], shifts: &[Record]) {
        let (mut ends, inertias) = (self.gather(velocities), self.gather(shifts));
        let (limit, roll) = (rolling.arm * self.normal_impulse, ends.b.angular - ends.a.angular);
        let impulse = (rolling.impulse - roll * (inertias.a.inverse + inertias.b.inverse).inverse_or_zero())
            .within(-limit, limit);
        ends.a.angular -= inertias.a.inverse * (impulse - rolling.impulse);
        ends.b.angular += inertias.b.inverse * (impulse - rolling.impulse);
        rolling.impulse = impulse;
        self.scatter(ends, velocities);
    }
}
