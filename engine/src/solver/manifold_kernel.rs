//! The kernel for contacts of one or two points: all but those between two plain balls.
//!
//! The two points are solved together, as a 2×2 block. A face that lands flat then takes equal
//! impulses at both ends, and gains no spin. Throughout, `driven` is the velocity of the second side,
//! where that is an obstacle.

use super::batches::Paired;
use super::context::{Context, Pass, Softness};
use super::gauge::{Start, Stiffnesses};
use super::manifold_batch::{Batches, Block};
use super::sides::{Both, travelled};
use super::window::Window;
use crate::math::{Records, Vec2s, Vector};
use crate::tuning::{FLUSH, MAX_PUSH_DEPTH, OVER_RELAXATION};

/// The demand of a point that must take no impulse.
const ABSENT: f32 = f32::NEG_INFINITY;

impl<L: Vector> Block<L> {
    #[inline(always)]
    fn times(&self, [first, second]: [L; 2]) -> [L; 2] {
        [self.own[0] * first + self.shared * second, self.shared * first + self.own[1] * second]
    }

    /// The least impulses, none negative, that give each point at least the speed it demands.
    #[inline(always)]
    fn solve(&self, [first, second]: [L; 2]) -> [L; 2] {
        let (Self { shared, per_own: [per_first, per_second], .. }, zero) = (*self, L::zero());
        // Dividing through first keeps products of inverse masses in range.
        let (alone, other_alone) = (first * per_first, second * per_second);
        let (coupling, other_coupling) = (shared * per_first, shared * per_second);
        let independence = L::one() - coupling * other_coupling;
        let per_independence = L::one() / independence;
        let together = (alone - coupling * other_alone) * per_independence;
        let other_together = (other_alone - other_coupling * alone) * per_independence;
        let both =
            independence.simd_gt(L::splat(1e-4)) & together.simd_ge(zero) & other_together.simd_ge(zero);
        let alone = alone.greater(zero);
        let first_is_enough = second.simd_le(shared * alone);
        [
            both.select(together, first_is_enough & alone),
            both.select(other_together, !first_is_enough & other_alone.greater(zero)),
        ]
    }
}

impl<L: Vector> Batches<'_, L> {
    #[inline(always)]
    fn shifts(&self, window: &Window, driven: Option<Records<L>>, context: &Context) -> Both<L> {
        match driven {
            Some(velocity) => self.gather_driven(window.shifts, Some(travelled(velocity, context.elapsed))),
            None => self.gather(window.shifts),
        }
    }

    #[inline(always)]
    fn impulses(&self) -> [L; 2] {
        self.of_points(|it| it.impulse)
    }

    /// Finds the masses at the points, which hold for the slice. Dividing in every pass would keep the kernel waiting.
    #[inline(always)]
    fn weigh(&mut self, linear: L) {
        let (first, second, tangent, inertias) =
            (self.axis(0), self.axis(1), self.tangent(), self.inertias());
        let own = [inertias.compliance(linear, first, first), inertias.compliance(linear, second, second)];
        let (shared, per_own) =
            (inertias.compliance(linear, first, second), [L::one() / own[0], L::one() / own[1]]);
        self.set(|it| &mut it.block, Block { own, shared, per_own });
        self.set(|it| &mut it.tangent_mass, L::one() / inertias.compliance(linear, tangent, tangent));
    }

    #[inline(always)]
    fn block(&self) -> Block<L> {
        self.get(|it| it.block)
    }

    #[inline(always)]
    fn push(&self, both: &mut Both<L>, [first, second]: [L; 2]) {
        let (p, q) = (self.axis(0), self.axis(1));
        let turns = [p.lever_a * first + q.lever_a * second, p.lever_b * first + q.lever_b * second];
        self.inertias().push(both, p.direction * (first + second), turns);
    }

    /// The speeds that the impulses have given the points.
    #[inline(always)]
    fn given<const POINTS: usize>(&self, block: Block<L>) -> [L; 2] {
        if POINTS == 1 {
            [block.own[0] * self.impulses()[0], L::zero()]
        } else {
            block.times(self.impulses())
        }
    }

    /// Replaces the impulses with those that meet the demands. Returns their sum.
    #[inline(always)]
    fn meet<const POINTS: usize>(&mut self, both: &mut Both<L>, block: Block<L>, demands: [L; 2]) -> L {
        let old = self.impulses();
        if POINTS == 1 {
            let impulse = (demands[0] * block.per_own[0]).greater(L::zero());
            self.inertias().push_along(both, self.axis(0), impulse - old[0]);
            self.set(|it| &mut it.points[0].impulse, impulse);
            return impulse + old[1];
        }
        let [first, second] = block.solve(demands);
        self.push(both, [first - old[0], second - old[1]]);
        self.set(|it| &mut it.points[0].impulse, first);
        self.set(|it| &mut it.points[1].impulse, second);
        first + second
    }

    #[inline(always)]
    fn slip(&self, both: &Both<L>) -> L {
        both.along(self.tangent()) + self.get(|it| it.surface_speed)
    }

    /// Stops sliding as far as `load` allows. Returns the tangent impulse, `applied` included.
    #[inline(always)]
    fn solve_friction(&self, both: &mut Both<L>, applied: L, load: L) -> L {
        let (tangent, inertias, limit) = (self.tangent(), self.inertias(), self.get(|it| it.friction) * load);
        let impulse = (applied - self.slip(both) * self.get(|it| it.tangent_mass)).within(-limit, limit);
        inertias.push_along(both, tangent, impulse - applied);
        impulse
    }

    /// Where friction will hold, stopping the roll must stop the body too, which takes more.
    #[inline(always)]
    fn resist_rolling(&mut self, both: &mut Both<L>, load: L) {
        let (inertias, tangent, old) = (self.inertias(), self.tangent(), self.get(|it| it.rolling_impulse));
        let (roll, slip) = (both.b.angular - both.a.angular, self.slip(both));
        let (roll_compliance, slip_compliance) =
            (inertias.a + inertias.b, inertias.compliance(both.inverse_mass(), tangent, tangent));
        let shared = inertias.a * tangent.lever_a + inertias.b * tangent.lever_b;
        let (limit, coupling) = (self.get(|it| it.rolling_arm) * load, shared / slip_compliance);
        let without_slip = stopping(old, roll - coupling * slip, roll_compliance - coupling * shared, limit);
        let tangent_impulse =
            self.get(|it| it.tangent_impulse) - slip / slip_compliance - coupling * (without_slip - old);
        let holds = tangent_impulse.abs().simd_le(self.get(|it| it.friction) * load);
        let impulse = holds.select(without_slip, stopping(old, roll, roll_compliance, limit));
        inertias.push(both, Vec2s::zero(), [impulse - old; 2]);
        self.set(|it| &mut it.rolling_impulse, impulse);
    }

    /// Adds the remembered impulses to the bodies' gains, and turns the true gaps into those that push.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        window: &mut Window,
        driven: Option<Records<L>>,
        stiffnesses: &Stiffnesses,
        are_weighed: bool,
    ) -> Start<L> {
        let (masses, inertias) = (self.gather_driven(window.velocities, driven), self.inertias());
        if !are_weighed {
            self.weigh(masses.inverse_mass());
        }
        let mut gains = self.gather_driven(window.gains, driven);
        (gains.a.inverse, gains.b.inverse) = (masses.a.inverse, masses.b.inverse);
        self.push(&mut gains, self.impulses());
        inertias.push_along(&mut gains, self.tangent(), self.get(|it| it.tangent_impulse));
        inertias.push(&mut gains, Vec2s::zero(), [self.get(|it| it.rolling_impulse); 2]);
        (gains.a.inverse, gains.b.inverse) = (L::zero(), L::zero());
        self.scatter_driven(gains, window.gains, driven.is_some());

        let (gaps, loads) = (self.of_points(|it| it.gap), self.block().times(self.impulses()));
        let loads = [loads[0].greater(L::zero()), loads[1].greater(L::zero())];
        let (thickness, share) = (
            self.get(|it| it.thickness),
            self.get(
                #[inline(always)]
                |it| stiffnesses.shares(it.rows()),
            ),
        );
        for point in 0..2 {
            let start_gap = stiffnesses.start_gap(gaps[point], loads[point], thickness, share);
            self.set(|it| &mut it.points[point].slack, (start_gap - gaps[point]).greater(L::zero()));
            self.set(|it| &mut it.points[point].start_gap, start_gap);
            self.set(|it| &mut it.points[point].gap, start_gap);
        }
        let is_first = gaps[0].simd_le(gaps[1]);
        Start {
            gap: is_first.select(gaps[0], gaps[1]),
            approach: -is_first.select(masses.along(self.axis(0)), masses.along(self.axis(1))),
            sag: is_first.select(loads[0], loads[1]) * stiffnesses.compliance / share,
            thickness,
        }
    }

    #[inline(always)]
    pub fn solve<const POINTS: usize>(
        &mut self,
        window: &mut Window,
        driven: Option<Records<L>>,
        softness: Softness,
        per_substep: f32,
    ) {
        let mut both = self.gather_driven(window.velocities, driven);
        let (mut block, gaps) = (self.block(), self.of_points(|it| it.gap));
        let mut demands = self.given::<POINTS>(block);
        // An open gap may close within the substep, and no more. An overlap is a soft spring.
        let (open, yielding) =
            ([gaps[0].is_positive(), gaps[1].is_positive()], L::splat(1.0 / softness.share));
        for point in 0..POINTS {
            let rate = open[point].select(L::splat(per_substep), L::splat(softness.rate));
            let gain = open[point].select(L::one(), L::splat(OVER_RELAXATION));
            demands[point] -= both.along(self.axis(point)) * gain + gaps[point] * rate;
            block.per_own[point] =
                open[point].select(block.per_own[point], block.per_own[point] * softness.share);
        }
        block.shared = block.shared * (open[0] | open[1]).select(L::one(), yielding);
        self.meet::<POINTS>(&mut both, block, demands);
        self.scatter_driven(both, window.velocities, driven.is_some());
    }

    #[inline(always)]
    pub fn relax<const POINTS: usize>(
        &mut self,
        window: &mut Window,
        driven: Option<Records<L>>,
        per_substep: f32,
        context: &Context,
    ) {
        let (mut both, shifts) =
            (self.gather_driven(window.velocities, driven), self.shifts(window, driven, context));
        let block = self.block();
        let mut demands = self.given::<POINTS>(block);
        for (point, demand) in demands[..POINTS].iter_mut().enumerate() {
            let gap = self.get(|it| it.points[point].start_gap) + shifts.along(self.axis(point));
            self.set(|it| &mut it.points[point].gap, gap);
            let wanted = *demand - both.along(self.axis(point)) - gap.greater(L::zero()) * per_substep;
            // An idle, open point does not brake, or it would swallow the next substep's bounce.
            let is_idle = gap.is_positive() & self.impulses()[point].simd_le(L::zero());
            *demand = is_idle.select(L::splat(ABSENT), wanted);
        }
        let load = self.meet::<POINTS>(&mut both, block, demands);
        self.add(|it| &mut it.total_impulse, load);
        if context.is_last {
            self.add(|it| &mut it.slide, shifts.along(self.tangent()).abs());
        }
        if self.0[0].resists_rolling {
            self.resist_rolling(&mut both, load);
        }
        let friction = self.solve_friction(&mut both, self.get(|it| it.tangent_impulse), load);
        self.set(|it| &mut it.tangent_impulse, friction);
        self.add(|it| &mut it.total_tangent, friction);
        self.scatter_driven(both, window.velocities, driven.is_some());
    }

    /// Returns whether anything bounced.
    #[inline(always)]
    pub fn bounce(&mut self, window: &mut Window, driven: Option<Records<L>>, context: &Context) -> bool {
        let (both, substep) = (self.gather_driven(window.velocities, driven), context.slice.substep);
        let (threshold, restitution) = (self.get(|it| it.bounce_threshold), self.get(|it| it.restitution));
        let (mut demands, mut hit) = ([L::zero(); 2], L::zero());
        for (point, demand) in demands.iter_mut().enumerate() {
            let approach = -both.along(self.axis(point));
            let gap = self.get(|it| it.points[point].gap) - (approach + threshold) * substep;
            hit = hit | (gap.simd_lt(L::zero()) & approach.simd_gt(threshold) & restitution.is_positive());
            // A second point that is flush hits with the first.
            *demand = gap.simd_lt(self.get(|it| it.thickness) * FLUSH).select(approach, L::splat(ABSENT));
        }
        if !hit.any() {
            return false;
        }
        let demands = [hit.select(demands[0], L::splat(ABSENT)), hit.select(demands[1], L::splat(ABSENT))];
        let ([first, second], mut factor) = (self.block().solve(demands), restitution + L::one());
        if !context.restrained.is_empty() {
            // The work of the impulses, over their square, is the compliance that they meet.
            let work = first * demands[0].greater(L::zero()) + second * demands[1].greater(L::zero());
            let compliance = work / ((first + second) * (first + second));
            factor = factor * self.against_locks(&both, self.axis(0).direction, compliance, window, context);
        }
        self.strike(both, [first * factor, second * factor], window, driven);
        if !context.restrained.is_empty() {
            self.relock(window, context);
        }
        let fastest = demands[0].greater(demands[1]).greater(self.get(|it| it.bounce_speed));
        self.set(|it| &mut it.bounce_speed, fastest);
        true
    }

    /// Slows the points within the pass's reach that would overlap a substep on. Returns whether any was too fast.
    #[inline(always)]
    pub fn absorb(
        &mut self,
        window: &mut Window,
        driven: Option<Records<L>>,
        pass: Pass,
        context: &Context,
    ) -> bool {
        let (both, shifts) =
            (self.gather_driven(window.velocities, driven), self.shifts(window, driven, context));
        let reach = self.get(|it| it.thickness) * self.get(|it| pass.reach(it.restitution));
        let mut excesses = [L::zero(); 2];
        for (point, excess) in excesses.iter_mut().enumerate() {
            let gap = self.get(|it| it.points[point].start_gap) + shifts.along(self.axis(point));
            let speed =
                -both.along(self.axis(point)) - gap.greater(L::zero()) * (1.0 / context.slice.substep);
            *excess = gap.simd_lt(reach).select(speed, L::splat(ABSENT));
        }
        let hit = excesses[0].greater(excesses[1]).simd_gt(L::splat(context.slice.negligible_speed));
        if hit.any() {
            let [first, second] = self.block().solve(excesses);
            self.strike(both, [hit & first, hit & second], window, driven);
        }
        hit.any()
    }

    /// Applies impulses that are not remembered, with their friction.
    #[inline(always)]
    fn strike(
        &mut self,
        mut both: Both<L>,
        impulses: [L; 2],
        window: &mut Window,
        driven: Option<Records<L>>,
    ) {
        self.push(&mut both, impulses);
        let friction = self.solve_friction(&mut both, L::zero(), impulses[0] + impulses[1]);
        self.scatter_driven(both, window.velocities, driven.is_some());
        self.add(|it| &mut it.total_impulse, impulses[0] + impulses[1]);
        self.add(|it| &mut it.total_tangent, friction);
    }

    /// Moves and turns the two bodies of each lane in a `mask`, so that each overlap is `share` less than it was at the start.
    #[inline(always)]
    pub fn part(&self, window: &mut Window, mask: L, share: f32) {
        let (masses, mut moved) = (self.gather(window.velocities), self.gather(window.shifts));
        let (mut overlaps, inertias) =
            (self.of_points(|it| it.start_gap - it.slack), (moved.a.inverse, moved.b.inverse));
        for (point, overlap) in overlaps.iter_mut().enumerate() {
            let start = overlap.greater(self.get(|it| it.thickness) * -MAX_PUSH_DEPTH);
            *overlap =
                mask.select(-moved.along(self.axis(point)) - start.greater(start * share), L::splat(ABSENT));
        }
        (moved.a.inverse, moved.b.inverse) = (masses.a.inverse, masses.b.inverse);
        self.push(&mut moved, self.block().solve(overlaps));
        (moved.a.inverse, moved.b.inverse) = inertias;
        self.scatter(moved, window.shifts);
    }
}

/// The impulse that stops a roll, in place of `old`, as far as `limit` allows.
#[inline(always)]
fn stopping<L: Vector>(old: L, roll: L, compliance: L, limit: L) -> L {
    (old - roll * (compliance.is_positive() & (L::one() / compliance))).within(-limit, limit)
}
