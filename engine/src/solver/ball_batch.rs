//! The kernel for contacts between two plain balls: the engine's hot loop.
//!
//! The normal passes through both centres, so it turns neither ball, and one point is enough.
//! Batches are stored as [`Lanes`], and run on any kind of [`Simd`].

use super::context::{Context, Softness};
use super::sides::Both;
use super::tally::Reading;
use super::window::Window;
use crate::bodies::Material;
use crate::math::{LaneOps, Lanes, Lookup, Record, Records, Simd, Vec2s, lanes_of, rotation};
use crate::tuning::{MAX_PUSH_DEPTH, OVER_RELAXATION, STILL};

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
    /// The normal impulse of the step so far.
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
pub struct Spring<L> {
    /// The speed that a unit of open gap allows.
    open_rate: L,
    /// The speed asked for by a unit of overlap, before the gain.
    rate: L,
    /// The impulse for a closed contact's speed, over the rigid one.
    gain: L,
    /// The change of a closed contact's impulse, over that impulse, when it has that speed.
    leak: L,
}

impl<L: Simd> Spring<L> {
    #[inline(always)]
    pub fn new(Softness { rate, share }: Softness, context: &Context) -> Self {
        Self {
            open_rate: L::splat(1.0 / context.slice.substep),
            rate: L::splat(rate / OVER_RELAXATION),
            gain: L::splat(share * OVER_RELAXATION),
            leak: L::splat(share - 1.0),
        }
    }
}

impl Batch {
    #[inline(always)]
    fn gather<L: Simd>(&self, records: &[Record]) -> Both<L> {
        Both { a: Records::gather(records, &self.a), b: Records::gather(records, &self.b) }
    }

    #[inline(always)]
    fn scatter<L: Simd>(&self, both: Both<L>, records: &mut [Record]) {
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

    /// Finds the normals, and warm starts.
    #[inline(always)]
    pub fn prepare<L: Simd>(&mut self, window: &mut Window, context: &Context) -> Reading<L> {
        let (x, y) = (&context.bodies.x[window.start..], &context.bodies.y[window.start..]);
        let offset = Vec2s::pick(x, y, &self.b) - Vec2s::pick(x, y, &self.a);
        let (offset, ends) =
            (context.wrap.shortest_lanes(offset).to::<L>(), self.gather::<L>(window.velocities));
        let (radius_a, radius_b) = (L::from(self.radius_a), L::from(self.radius_b));
        let impact = impact(offset, ends.relative() * L::splat(context.slice.length), radius_a + radius_b);
        let distance = impact.length();
        let mut normal = impact * (L::splat(1.0) / distance);
        if !distance.is_positive().all() {
            normal = Vec2s::select(distance.is_positive(), normal, self.scattered_normals().to());
        }
        let (gap, smaller) = (offset.dot(normal) - (radius_a + radius_b), radius_a.lesser(radius_b));
        self.normal = Vec2s { x: normal.x.into(), y: normal.y.into() };
        self.start_gap = gap.greater(smaller * L::splat(-MAX_PUSH_DEPTH)).into();
        self.gap = self.start_gap;
        if !context.slice.resumes {
            self.total_impulse = Lanes::ZERO;
        }

        let scale = L::splat(context.time_scale);
        let (load, grip) = (scale * self.normal_impulse.into(), scale * self.tangent_impulse.into());
        (self.normal_impulse, self.tangent_impulse) = (load.into(), grip.into());
        if load.is_positive().any() {
            let ([turn_a, turn_b], mut gains) =
                (self.turns::<L>(&self.gather(window.shifts)), self.gather(window.gains));
            let impulse = normal * load + normal.perp() * grip;
            gains.a.linear -= impulse * ends.a.inverse;
            gains.b.linear += impulse * ends.b.inverse;
            gains.a.angular = gains.a.angular - turn_a * grip;
            gains.b.angular = gains.b.angular - turn_b * grip;
            self.scatter(gains, window.gains);
        }
        let approach = -ends.relative().dot(normal);
        Reading { gap, approach, load: load * ends.inverse_mass(), thickness: smaller }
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
    fn turns<L: Simd>(&self, shifts: &Both<L>) -> [L; 2] {
        [shifts.a.inverse * self.radius_a.into(), shifts.b.inverse * self.radius_b.into()]
    }

    #[inline(always)]
    pub fn solve<L: Simd>(&mut self, velocities: &mut [Record], spring: &Spring<L>) {
        let mut ends = self.gather::<L>(velocities);
        let (normal, gap, load) = (self.normal.to::<L>(), L::from(self.gap), L::from(self.normal_impulse));
        // An open gap may close within the substep, and no more. An overlap is a soft spring.
        let open = gap.is_positive();
        let mass = open.select(L::splat(1.0), spring.gain) / ends.inverse_mass();
        let speed = ends.relative().dot(normal) + gap * open.select(spring.open_rate, spring.rate);
        let change = ((!open & spring.leak) * load - speed * mass).greater(-load);
        self.normal_impulse = (load + change).into();
        ends.a.linear -= normal * ends.a.inverse * change;
        ends.b.linear += normal * ends.b.inverse * change;
        ends.a.scatter_linear(velocities, &self.a);
        ends.b.scatter_linear(velocities, &self.b);
    }

    #[inline(always)]
    pub fn relax<L: Simd>(
        &mut self,
        velocities: &mut [Record],
        shifts: &[Record],
        friction: L,
        per_substep: L,
    ) {
        let (shifts, normal) = (self.gather::<L>(shifts), self.normal.to::<L>());
        let (old_load, old_grip) = (L::from(self.normal_impulse), L::from(self.tangent_impulse));
        let gap = shifts.relative().dot(normal) + self.start_gap.into();
        self.gap = gap.into();
        // As in a gas: contacts with no load have nothing to do while they are open.
        if !old_load.greater(old_grip).greater(-old_grip).is_positive().any() && gap.is_positive().all() {
            return;
        }
        let (turns, mut ends) = (self.turns(&shifts), self.gather(velocities));
        let mass = L::splat(1.0) / ends.inverse_mass();
        let speed = ends.relative().dot(normal) + gap.greater(L::zero()) * per_substep;
        // An open contact may let go but not brake, or it would swallow the next substep's bounce.
        let most = gap.is_positive().select(old_load, L::splat(f32::MAX));
        let load = (old_load - speed * mass).within(L::zero(), most);
        let grip = self.grip(&mut ends, turns, old_grip, friction * load);
        ends.push_linear(normal * (load - old_load) + normal.perp() * (grip - old_grip));
        (self.normal_impulse, self.tangent_impulse) = (load.into(), grip.into());
        self.total_impulse = (load + self.total_impulse.into()).into();
        self.scatter(ends, velocities);
    }

    /// The tangent impulse, `applied` included, that stops sliding as far as `limit` allows.
    /// It changes the spins, and leaves the linear part to the caller.
    #[inline(always)]
    fn grip<L: Simd>(&self, ends: &mut Both<L>, [turn_a, turn_b]: [L; 2], applied: L, limit: L) -> L {
        let (normal, radius_a, radius_b) =
            (self.normal.to::<L>(), L::from(self.radius_a), L::from(self.radius_b));
        let slip = normal.cross(ends.relative()) - ends.a.angular * radius_a - ends.b.angular * radius_b;
        let give = ends.inverse_mass() + turn_a * radius_a + turn_b * radius_b;
        let impulse = (applied - slip / give).within(-limit, limit);
        ends.a.angular = ends.a.angular - turn_a * (impulse - applied);
        ends.b.angular = ends.b.angular - turn_b * (impulse - applied);
        impulse
    }

    #[inline(always)]
    pub fn bounce<L: Simd>(
        &mut self,
        rebound: &mut Rebound,
        velocities: &mut [Record],
        shifts: &[Record],
        friction: L,
        substep: L,
    ) -> bool {
        let (ends, normal) = (self.gather::<L>(velocities), self.normal.to::<L>());
        let (threshold, restitution) = (L::from(rebound.threshold), L::from(rebound.restitution));
        let approach = -ends.relative().dot(normal);
        let arrives = ((approach + threshold) * substep).simd_gt(self.gap.into());
        let hit = arrives & approach.simd_gt(threshold) & restitution.is_positive();
        if !hit.any() {
            return false;
        }
        self.strike(ends, hit & (approach * (restitution + L::splat(1.0))), (velocities, shifts), friction);
        rebound.speed = (hit & approach).greater(rebound.speed.into()).into();
        true
    }

    /// Slows the pairs within `reach` that would overlap a substep on. Returns whether any was too fast.
    #[inline(always)]
    pub fn absorb<L: Simd>(
        &mut self,
        velocities: &mut [Record],
        shifts: &[Record],
        (friction, reach): (L, L),
        context: &Context,
    ) -> bool {
        let (ends, normal) = (self.gather::<L>(velocities), self.normal.to::<L>());
        let gap = self.gather::<L>(shifts).relative().dot(normal) + self.start_gap.into();
        let excess =
            -ends.relative().dot(normal) - gap.greater(L::zero()) * L::splat(1.0 / context.slice.substep);
        let hit = excess.simd_gt(L::splat(context.slice.negligible_speed))
            & (reach * self.radius_a.into()).simd_gt(gap);
        if hit.any() {
            self.strike(ends, hit & excess, (velocities, shifts), friction);
        }
        hit.any()
    }

    /// Slows the approach by `speed`, with friction, by an impulse that is not remembered.
    #[inline(always)]
    fn strike<L: Simd>(
        &mut self,
        mut ends: Both<L>,
        speed: L,
        (velocities, shifts): (&mut [Record], &[Record]),
        friction: L,
    ) {
        let (impulse, normal) = (speed / ends.inverse_mass(), self.normal.to::<L>());
        let grip = self.grip(&mut ends, self.turns(&self.gather(shifts)), L::zero(), friction * impulse);
        ends.push_linear(normal * impulse + normal.perp() * grip);
        self.scatter(ends, velocities);
        self.total_impulse = (impulse + self.total_impulse.into()).into();
    }

    /// Moves the balls, so that each overlap is `share` less than it was at the start.
    #[inline(always)]
    pub fn part<L: Simd>(&self, velocities: &[Record], shifts: &mut [Record], share: L) {
        if (-L::from(self.gap)).is_positive().any() {
            let (masses, mut moved) = (self.gather::<L>(velocities), self.gather::<L>(shifts));
            let normal = self.normal.to::<L>();
            let start = L::from(self.start_gap);
            let short = -moved.relative().dot(normal) - start.greater(start * share);
            let push = normal * (short.greater(L::zero()) / masses.inverse_mass());
            moved.a.linear -= push * masses.a.inverse;
            moved.b.linear += push * masses.b.inverse;
            moved.a.scatter_linear(shifts, &self.a);
            moved.b.scatter_linear(shifts, &self.b);
        }
    }

    pub fn resist_rolling(&self, rolling: &mut Rolling, velocities: &mut [Record], shifts: &[Record]) {
        let (mut ends, inertias): (Both, Both) = (self.gather(velocities), self.gather(shifts));
        let (limit, roll) = (rolling.arm * self.normal_impulse, ends.b.angular - ends.a.angular);
        let impulse = (rolling.impulse - roll * (inertias.a.inverse + inertias.b.inverse).inverse_or_zero())
            .within(-limit, limit);
        ends.a.angular -= inertias.a.inverse * (impulse - rolling.impulse);
        ends.b.angular += inertias.b.inverse * (impulse - rolling.impulse);
        rolling.impulse = impulse;
        self.scatter(ends, velocities);
    }
}

/// The offset between two balls at impact or, for a miss, at the closest approach.
#[inline(always)]
fn impact<L: Simd>(offset: Vec2s<L>, travel: Vec2s<L>, reach: L) -> Vec2s<L> {
    let (closing, pace) = (-offset.dot(travel), travel.length_squared());
    let moves = pace.simd_gt(reach * reach * L::splat(STILL * STILL));
    if !moves.any() {
        return offset;
    }
    let root =
        (closing * closing - pace * (offset.length_squared() - reach * reach)).greater(L::zero()).sqrt();
    Vec2s::select(moves, offset + travel * ((closing - root) / pace).within(L::zero(), L::splat(1.0)), offset)
}
