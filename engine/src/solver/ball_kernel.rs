//! The kernel for contacts between two plain balls: the engine's hot loop.
//!
//! The normal passes through both centres, so it turns neither ball, and one point is enough.

use super::ball_batch::{Batch, Batches, Rebound, Surface};
use super::batches::Paired;
use super::context::{Context, Softness};
use super::gauge::{Start, Stiffnesses};
use super::sides::Both;
use super::window::Window;
use crate::math::{Bundle, Record, Simd, Vec2s, Vector, rotation};
use crate::tuning::{MAX_PUSH_DEPTH, OVER_RELAXATION, STILL};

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

impl<L: Vector> Spring<L> {
    #[inline(always)]
    pub fn new(Softness { rate, share }: Softness, substep: f32) -> Self {
        Self {
            open_rate: L::splat(1.0 / substep),
            rate: L::splat(rate / OVER_RELAXATION),
            gain: L::splat(share * OVER_RELAXATION),
            leak: L::splat(share - 1.0),
        }
    }
}

/// How a tangent impulse acts on each ball.
#[derive(Clone, Copy)]
struct Levers<L> {
    arms: [L; 2],
    /// The spin that a unit of it takes.
    turns: [L; 2],
}

impl<L: Vector> Batches<'_, L> {
    /// Finds the normals, and warm starts.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        window: &mut Window,
        stiffnesses: &Stiffnesses,
        coheres: bool,
        context: &Context,
    ) -> Start<L> {
        let (x, y) = (&context.bodies.x[window.start..], &context.bodies.y[window.start..]);
        let offset = <Vec2s>::of_sets::<L>(
            #[inline(always)]
            |set| {
                context
                    .wrap
                    .shortest_lanes(Vec2s::pick(x, y, &self.0[set].b) - Vec2s::pick(x, y, &self.0[set].a))
            },
        );
        let (ends, [radius_a, radius_b]) = (self.gather(window.velocities), self.radii());
        let impact = impact(offset, ends.relative() * L::splat(context.slice.length), radius_a + radius_b);
        let distance = impact.length();
        let mut normal = impact * (L::one() / distance);
        if !distance.is_positive().all() {
            let scattered = <Vec2s>::of_sets(|set| scattered_normals(&self.0[set]));
            normal = Vec2s::select(distance.is_positive(), normal, scattered);
        }
        let (gap, smaller) = (offset.dot(normal) - (radius_a + radius_b), radius_a.lesser(radius_b));
        let scale = L::splat(context.time_scale);
        let (load, tangent) =
            (scale * self.get(|it| it.normal_impulse), scale * self.get(|it| it.tangent_impulse));
        let (speed, share) = (
            load * ends.inverse_mass(),
            self.get(
                #[inline(always)]
                |it| stiffnesses.shares(it.rows()),
            ),
        );
        let start_gap = stiffnesses.start_gap(gap, speed, smaller, share);
        self.set(|it| &mut it.normal.x, normal.x);
        self.set(|it| &mut it.normal.y, normal.y);
        self.set(|it| &mut it.start_gap, start_gap);
        self.set(|it| &mut it.gap, start_gap);
        if !context.slice.resumes {
            self.set(|it| &mut it.total_impulse, L::zero());
            self.set(|it| &mut it.total_tangent, L::zero());
        }

        self.set_impulses(load, tangent);
        if load.is_positive().any() {
            let ([turn_a, turn_b], mut gains) =
                (self.levers(&self.gather(window.shifts), coheres).turns, self.gather(window.gains));
            let impulse = normal * load + normal.perp() * tangent;
            gains.a.linear -= impulse * ends.a.inverse;
            gains.b.linear += impulse * ends.b.inverse;
            gains.a.angular -= turn_a * tangent;
            gains.b.angular -= turn_b * tangent;
            self.scatter(gains, window.gains);
        }
        let approach = -ends.relative().dot(normal);
        Start { gap, approach, sag: speed * stiffnesses.compliance / share, thickness: smaller }
    }

    #[inline(always)]
    fn set_impulses(&mut self, normal: L, tangent: L) {
        self.set(|it| &mut it.normal_impulse, normal);
        self.set(|it| &mut it.tangent_impulse, tangent);
    }

    #[inline(always)]
    fn add_to_totals(&mut self, normal: L, tangent: L) {
        self.add(|it| &mut it.total_impulse, normal);
        self.add(|it| &mut it.total_tangent, tangent);
    }

    /// With cohesion, friction acts in the middle of the overlap. At the full radii it has a slight
    /// torque, which would turn a free clump by itself.
    #[inline(always)]
    fn levers(&self, shifts: &Both<L>, coheres: bool) -> Levers<L> {
        let (radii, sunk) = (self.radii(), self.get(|it| it.start_gap).lesser(L::zero()) * 0.5);
        let arms = if coheres { [radii[0] + sunk, radii[1] + sunk] } else { radii };
        Levers { arms, turns: [shifts.a.inverse * arms[0], shifts.b.inverse * arms[1]] }
    }

    #[inline(always)]
    pub fn solve(&mut self, velocities: &mut [Record], spring: &Spring<L>) {
        let (mut ends, normal) = (self.gather(velocities), self.normal());
        let (gap, load) = (self.get(|it| it.gap), self.get(|it| it.normal_impulse));
        // An open gap may close within the substep, and no more. An overlap is a soft spring.
        let open = gap.is_positive();
        let mass = open.select(L::one(), spring.gain) / ends.inverse_mass();
        let speed = ends.relative().dot(normal) + gap * open.select(spring.open_rate, spring.rate);
        let change = ((!open & spring.leak) * load - speed * mass).greater(-load);
        self.set(|it| &mut it.normal_impulse, load + change);
        ends.a.linear -= normal * ends.a.inverse * change;
        ends.b.linear += normal * ends.b.inverse * change;
        self.scatter_linear(ends, velocities);
    }

    #[inline(always)]
    pub fn relax(
        &mut self,
        velocities: &mut [Record],
        shifts: &[Record],
        surface: Surface<L>,
        (per_substep, is_timed): (L, bool),
    ) {
        let (shifts, normal) = (self.gather(shifts), self.normal());
        let (old_load, old_tangent) = (self.get(|it| it.normal_impulse), self.get(|it| it.tangent_impulse));
        let gap = shifts.relative().dot(normal) + self.get(|it| it.start_gap);
        self.set(|it| &mut it.gap, gap);
        // As in a gas: contacts with no load have nothing to do while they are open.
        if !old_load.greater(old_tangent).greater(-old_tangent).is_positive().any() && gap.is_positive().all()
        {
            return;
        }
        let (levers, mut ends) = (self.levers(&shifts, surface.coheres), self.gather(velocities));
        let mass = L::one() / ends.inverse_mass();
        let speed = ends.relative().dot(normal) + gap.greater(L::zero()) * per_substep;
        // An open contact may let go but not brake, or it would swallow the next substep's bounce.
        // Nor may one whose bounces are timed, until it has a load.
        let is_open = if is_timed { gap.is_positive() | !old_load.is_positive() } else { gap.is_positive() };
        let most = is_open.select(old_load, L::splat(f32::MAX));
        let load = (old_load - speed * mass).within(L::zero(), most);
        let tangent = self.solve_friction(&mut ends, levers, old_tangent, surface, load);
        ends.push_linear(normal * (load - old_load) + normal.perp() * (tangent - old_tangent));
        self.set_impulses(load, tangent);
        self.add_to_totals(load, tangent);
        self.scatter(ends, velocities);
    }

    /// The tangent impulse, `applied` included, that stops sliding as far as `load` allows.
    /// It changes the spins, and leaves the linear part to the caller.
    #[inline(always)]
    fn solve_friction(
        &self,
        ends: &mut Both<L>,
        Levers { arms: [arm_a, arm_b], turns: [turn_a, turn_b] }: Levers<L>,
        applied: L,
        surface: Surface<L>,
        load: L,
    ) -> L {
        let (normal, limit) = (self.normal(), surface.friction * load);
        let slip = normal.cross(ends.relative()) - ends.a.angular * arm_a - ends.b.angular * arm_b;
        let inverse_mass = ends.inverse_mass() + turn_a * arm_a + turn_b * arm_b;
        let impulse = (applied - (slip + surface.speed) / inverse_mass).within(-limit, limit);
        ends.a.angular -= turn_a * (impulse - applied);
        ends.b.angular -= turn_b * (impulse - applied);
        impulse
    }
}

/// The passes that seldom have anything to do, and so take one batch at a time.
impl<L: Simd> Batches<'_, L> {
    /// Returns whether anything bounced.
    ///
    /// A pair bounces at the start of the substep in which it would touch, and so seems a little larger than it is. If it
    /// `is_timed`, its balls are set back along their new paths, which then pass through the true point of the hit.
    #[inline(always)]
    pub fn bounce(
        &mut self,
        rebound: &mut Rebound,
        window: &mut Window,
        surface: Surface<L>,
        (is_timed, context): (bool, &Context),
    ) -> bool {
        let substep = L::splat(context.slice.substep);
        let (ends, normal, mut gap) = (self.gather(window.velocities), self.normal(), self.get(|it| it.gap));
        let mut lead = L::zero();
        if is_timed {
            let start = self.get(|it| it.start_gap);
            let (now, is_in_lanes) = (
                self.gather(window.shifts).relative().dot(normal) + start,
                start.simd_lt(L::splat(f32::MAX)),
            );
            // To be set back into a neighbour is no overlap, and must not push. It is a hit that came earlier.
            (gap, lead) = (
                is_in_lanes.select(now.greater(gap.lesser(L::zero())), gap),
                is_in_lanes & (now - start.lesser(L::zero())),
            );
            self.set(|it| &mut it.gap, gap);
        }
        let (threshold, restitution) = (L::from(rebound.threshold), L::from(rebound.restitution));
        let approach = -ends.relative().dot(normal);
        let arrives = ((approach + threshold) * substep).simd_gt(gap);
        let hit = arrives & approach.simd_gt(threshold) & restitution.is_positive();
        if !hit.any() {
            return false;
        }
        let speed = hit & (approach * (restitution + L::one()));
        if context.restrained.is_empty() {
            self.strike(ends, speed, window, surface);
        } else {
            self.strike(
                ends,
                speed * self.against_locks(&ends, normal, ends.inverse_mass(), window, context),
                window,
                surface,
            );
            self.relock(window, context);
        }
        if is_timed {
            // Under the pull of cohesion, only the start of a substep keeps the energy.
            self.separate(window, &ends, hit & !threshold.is_positive() & (-lead * (restitution + L::one())));
        }
        rebound.speed = (hit & approach).greater(rebound.speed.into()).into();
        true
    }

    /// Moves the balls apart by a `distance`, about the centre of their `masses`.
    #[inline(always)]
    fn separate(&self, window: &mut Window, masses: &Both<L>, distance: L) {
        let (mut moved, push) =
            (self.gather(window.shifts), self.normal() * (distance / masses.inverse_mass()));
        moved.a.linear -= push * masses.a.inverse;
        moved.b.linear += push * masses.b.inverse;
        self.scatter_linear(moved, window.shifts);
    }

    /// Slows the pairs within `reach` that would overlap a substep on. Returns whether any was too fast.
    #[inline(always)]
    pub fn absorb(&mut self, window: &mut Window, surface: Surface<L>, reach: L, context: &Context) -> bool {
        let (ends, normal) = (self.gather(window.velocities), self.normal());
        let gap = self.gather(window.shifts).relative().dot(normal) + self.get(|it| it.start_gap);
        let excess =
            -ends.relative().dot(normal) - gap.greater(L::zero()) * L::splat(1.0 / context.slice.substep);
        let hit =
            excess.simd_gt(L::splat(context.slice.negligible_speed)) & (reach * self.radii()[0]).simd_gt(gap);
        if hit.any() {
            self.strike(ends, hit & excess, window, surface);
        }
        hit.any()
    }

    /// Slows the approach by `speed`, with friction, by an impulse that is not remembered.
    #[inline(always)]
    fn strike(&mut self, mut ends: Both<L>, speed: L, window: &mut Window, surface: Surface<L>) {
        let (impulse, normal) = (speed / ends.inverse_mass(), self.normal());
        let levers = self.levers(&self.gather(window.shifts), surface.coheres);
        let tangent = self.solve_friction(&mut ends, levers, L::zero(), surface, impulse);
        ends.push_linear(normal * impulse + normal.perp() * tangent);
        self.scatter(ends, window.velocities);
        self.add_to_totals(impulse, tangent);
    }

    /// Moves the balls of a `mask`, so that each overlap is `share` less than at the `start`.
    #[inline(always)]
    pub fn part(&self, window: &mut Window, mask: L, start: L, share: L) {
        let start = start.greater(self.radii()[0].lesser(self.radii()[1]) * -MAX_PUSH_DEPTH);
        if (mask & (self.get(|it| it.start_gap) - start).simd_gt(self.get(|it| it.gap))).any() {
            let parted = self.gather(window.shifts).relative().dot(self.normal());
            let short = mask & (-parted - start.greater(start * share));
            self.separate(window, &self.gather(window.velocities), short.greater(L::zero()));
        }
    }
}

/// Balls on one spot part in all directions.
#[cold]
fn scattered_normals(batch: &Batch) -> Vec2s {
    Vec2s::of(|lane| {
        rotation((batch.a.row(lane).wrapping_mul(31).wrapping_add(batch.b.row(lane)) % 4096) as f32 * 2.4)
    })
}

/// The offset between two balls at impact or, for a miss, at the closest approach.
#[inline(always)]
fn impact<L: Vector>(offset: Vec2s<L>, travel: Vec2s<L>, reach: L) -> Vec2s<L> {
    let (closing, pace) = (-offset.dot(travel), travel.length_squared());
    let moves = pace.simd_gt(reach * reach * L::splat(STILL * STILL));
    if !moves.any() {
        return offset;
    }
    let root =
        (closing * closing - pace * (offset.length_squared() - reach * reach)).greater(L::zero()).sqrt();
    Vec2s::select(moves, offset + travel * ((closing - root) / pace).within(L::zero(), L::one()), offset)
}
