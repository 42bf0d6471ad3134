//! The kernel for contacts of one or two points: all but those between two plain balls.
//!
//! The two points are solved together, as a 2×2 block. A face that lands flat then takes equal
//! impulses at both ends, and gains no spin.

use super::context::{Context, Pass, Softness};
use super::sides::{Axis, Both, Sides, travelled};
use super::tally::Reading;
use super::window::Window;
use crate::math::{LaneOps, Lanes, Records, Rows, Vec2s};
use crate::tuning::{FLUSH, OVER_RELAXATION};

const ZERO: Lanes = Lanes::ZERO;

/// The demand of a point that must take no impulse.
const ABSENT: Lanes = Lanes::splat(f32::NEG_INFINITY);

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub lever_a: Lanes,
    pub lever_b: Lanes,
    pub start_gap: Lanes,
    pub gap: Lanes,
    pub impulse: Lanes,
}

/// Eight contacts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Batch {
    pub sides: Sides,
    pub normal: Vec2s,
    pub points: [Point; 2],
    /// Both points lie on one tangent, so one friction impulse serves them.
    pub tangent_levers: [Lanes; 2],
    pub tangent_impulse: Lanes,
    pub friction: Lanes,
    /// How fast the surfaces slide past each other when the bodies are still.
    pub surface_speed: Lanes,
    /// The most torque against rolling for a unit of normal force.
    pub rolling_arm: Lanes,
    pub rolling_impulse: Lanes,
    /// The normal impulse of the step so far.
    pub total_impulse: Lanes,
    pub restitution: Lanes,
    pub bounce_threshold: Lanes,
    pub thickness: Lanes,
    /// The lesser of the points' gaps at the start, however deep.
    pub least_gap: Lanes,
    /// How far the surfaces have slid by the end of the slice.
    pub slide: Lanes,
    /// The fastest approach that bounced in this step.
    pub bounce_speed: Lanes,
    /// Whether no contact has a second point, as with balls. Half the work is then left out.
    pub is_single: bool,
    /// Which contact each lane is.
    pub members: Rows,
}

/// The speed at each point for a unit impulse at each: a symmetric matrix.
#[derive(Clone, Copy)]
struct Block {
    own: [Lanes; 2],
    shared: Lanes,
}

impl Block {
    #[inline(always)]
    fn times(&self, [first, second]: [Lanes; 2]) -> [Lanes; 2] {
        [self.own[0] * first + self.shared * second, self.shared * first + self.own[1] * second]
    }

    /// The least impulses, none negative, that give each point at least the speed it demands.
    #[inline(always)]
    fn solve(&self, [first, second]: [Lanes; 2]) -> [Lanes; 2] {
        let Self { own, shared } = *self;
        // Dividing through first keeps products of inverse masses in range.
        let (per_first, per_second) = (Lanes::ONE / own[0], Lanes::ONE / own[1]);
        let (alone, other_alone) = (first * per_first, second * per_second);
        let (coupling, other_coupling) = (shared * per_first, shared * per_second);
        let independence = Lanes::ONE - coupling * other_coupling;
        let per_independence = Lanes::ONE / independence;
        let together = [alone - coupling * other_alone, other_alone - other_coupling * alone]
            .map(|it| it * per_independence);
        let both = independence.simd_gt(1e-4) & together[0].simd_ge(ZERO) & together[1].simd_ge(ZERO);
        let alone = alone.greater(ZERO);
        let first_is_enough = second.simd_le(shared * alone);
        [
            both.select(together[0], first_is_enough & alone),
            both.select(together[1], !first_is_enough & other_alone.greater(ZERO)),
        ]
    }
}

impl Batch {
    #[inline(always)]
    fn axes(&self) -> [Axis; 2] {
        self.points.map(|point| Axis {
            direction: self.normal,
            lever_a: point.lever_a,
            lever_b: point.lever_b,
        })
    }

    #[inline(always)]
    fn tangent(&self) -> Axis {
        Axis {
            direction: self.normal.perp(),
            lever_a: self.tangent_levers[0],
            lever_b: self.tangent_levers[1],
        }
    }

    #[inline(always)]
    fn shifts(&self, window: &Window, driven: Option<Records>, context: &Context) -> Both {
        self.sides.gather(window.shifts, driven.map(|velocity| travelled(velocity, context.elapsed)))
    }

    #[inline(always)]
    fn impulses(&self) -> [Lanes; 2] {
        [self.points[0].impulse, self.points[1].impulse]
    }

    #[inline(always)]
    fn block(&self, both: &Both) -> Block {
        let ([first, second], compliance) =
            (self.axes(), |one, other| self.sides.compliance(both.inverse_mass(), one, other));
        Block {
            own: [compliance(first, first), compliance(second, second)],
            shared: compliance(first, second),
        }
    }

    #[inline(always)]
    fn push(&self, both: &mut Both, [first, second]: [Lanes; 2]) {
        let [p, q] = &self.points;
        let turns = [p.lever_a * first + q.lever_a * second, p.lever_b * first + q.lever_b * second];
        self.sides.push(both, self.normal * (first + second), turns);
    }

    /// The speeds that the impulses have given the points.
    #[inline(always)]
    fn given<const POINTS: usize>(&self, block: Block) -> [Lanes; 2] {
        if POINTS == 1 { [block.own[0] * self.points[0].impulse, ZERO] } else { block.times(self.impulses()) }
    }

    /// Replaces the impulses with those that meet the demands.
    #[inline(always)]
    fn meet<const POINTS: usize>(&mut self, both: &mut Both, block: Block, demands: [Lanes; 2]) {
        if POINTS == 1 {
            let impulse = (demands[0] / block.own[0]).greater(ZERO);
            self.sides.push_along(both, self.axes()[0], impulse - self.points[0].impulse);
            self.points[0].impulse = impulse;
            return;
        }
        let [first, second] = block.solve(demands);
        self.push(both, [first - self.points[0].impulse, second - self.points[1].impulse]);
        (self.points[0].impulse, self.points[1].impulse) = (first, second);
    }

    /// Stops sliding as far as `load` allows. Returns the tangent impulse, `applied` included.
    #[inline(always)]
    fn solve_friction(&self, both: &mut Both, applied: Lanes, load: Lanes) -> Lanes {
        let (tangent, limit) = (self.tangent(), self.friction * load);
        let slip = both.along(tangent) + self.surface_speed;
        let impulse = (applied - slip / self.sides.compliance(both.inverse_mass(), tangent, tangent))
            .within(-limit, limit);
        self.sides.push_along(both, tangent, impulse - applied);
        impulse
    }

    /// Where friction will hold, stopping the roll must stop the body too, which takes more.
    fn resist_rolling(&mut self, both: &mut Both, load: Lanes) {
        let (sides, tangent) = (&self.sides, self.tangent());
        let (roll, slip) = (both.b.angular - both.a.angular, both.along(tangent) + self.surface_speed);
        let (roll_compliance, slip_compliance) = (
            sides.inverse_inertia_a + sides.inverse_inertia_b,
            sides.compliance(both.inverse_mass(), tangent, tangent),
        );
        let shared = sides.inverse_inertia_a * tangent.lever_a + sides.inverse_inertia_b * tangent.lever_b;
        let (limit, coupling) = (self.rolling_arm * load, shared / slip_compliance);
        let stopping = |roll: Lanes, compliance: Lanes| {
            (self.rolling_impulse - roll * compliance.inverse_or_zero()).within(-limit, limit)
        };
        let without_slip = stopping(roll - coupling * slip, roll_compliance - coupling * shared);
        let tangent_impulse =
            self.tangent_impulse - slip / slip_compliance - coupling * (without_slip - self.rolling_impulse);
        let impulse = tangent_impulse
            .abs()
            .simd_le(self.friction * load)
            .select(without_slip, stopping(roll, roll_compliance));
        sides.push(both, Vec2s::default(), [impulse - self.rolling_impulse; 2]);
        self.rolling_impulse = impulse;
    }

    /// Adds the remembered impulses to the bodies' gains.
    #[inline(always)]
    pub fn warm_start(&self, window: &mut Window, driven: Option<Records>) -> Reading<Lanes> {
        let masses = self.sides.gather(window.velocities, driven);
        self.sides.add_to_gains(window.gains, &masses, driven, |gains| {
            self.push(gains, self.impulses());
            self.sides.push_along(gains, self.tangent(), self.tangent_impulse);
            self.sides.push(gains, Vec2s::default(), [self.rolling_impulse; 2]);
        });
        let ([first, second], axes) = (&self.points, self.axes());
        let (is_first, loads) = (first.gap.simd_le(second.gap), self.block(&masses).times(self.impulses()));
        Reading {
            gap: self.least_gap,
            approach: -is_first.select(masses.along(axes[0]), masses.along(axes[1])),
            load: is_first.select(loads[0], loads[1]).greater(ZERO),
            thickness: self.thickness,
        }
    }

    #[inline(always)]
    pub fn solve<const POINTS: usize>(
        &mut self,
        window: &mut Window,
        driven: Option<Records>,
        softness: Softness,
        per_substep: f32,
    ) {
        let mut both = self.sides.gather(window.velocities, driven);
        let (mut block, axes) = (self.block(&both), self.axes());
        let mut demands = self.given::<POINTS>(block);
        // An open gap may close within the substep, and no more. An overlap is a soft spring.
        let open = [0, 1].map(|index| self.points[index].gap.simd_gt(ZERO));
        let unless = |open: Lanes, value: f32| open.select(Lanes::ONE, Lanes::splat(value));
        for index in 0..POINTS {
            let rate = open[index].select(Lanes::splat(per_substep), Lanes::splat(softness.rate));
            demands[index] -= both.along(axes[index]) * unless(open[index], OVER_RELAXATION)
                + self.points[index].gap * rate;
            block.own[index] *= unless(open[index], 1.0 / softness.share);
        }
        block.shared *= unless(open[0] | open[1], 1.0 / softness.share);
        self.meet::<POINTS>(&mut both, block, demands);
        self.sides.scatter(both, window.velocities, driven.is_some());
    }

    #[inline(always)]
    pub fn relax<const POINTS: usize>(
        &mut self,
        window: &mut Window,
        driven: Option<Records>,
        context: &Context,
    ) {
        let mut both = self.sides.gather(window.velocities, driven);
        let shifts = self.shifts(window, driven, context);
        let (block, axes) = (self.block(&both), self.axes());
        let mut demands = self.given::<POINTS>(block);
        for (index, point) in self.points[..POINTS].iter_mut().enumerate() {
            point.gap = point.start_gap + shifts.along(axes[index]);
            let demand = demands[index]
                - both.along(axes[index])
                - point.gap.greater(ZERO) * (1.0 / context.slice.substep);
            // An idle, open point does not brake, or it would swallow the next substep's bounce.
            demands[index] = (point.gap.simd_gt(ZERO) & point.impulse.simd_le(ZERO)).select(ABSENT, demand);
        }
        self.meet::<POINTS>(&mut both, block, demands);
        let load = self.points[0].impulse + self.points[1].impulse;
        self.total_impulse += load;
        if context.is_last {
            self.slide = shifts.along(self.tangent()).abs();
        }
        if self.rolling_arm.simd_gt(ZERO).any() {
            self.resist_rolling(&mut both, load);
        }
        self.tangent_impulse = self.solve_friction(&mut both, self.tangent_impulse, load);
        self.sides.scatter(both, window.velocities, driven.is_some());
    }

    /// Returns whether anything bounced.
    #[inline(always)]
    pub fn bounce(&mut self, window: &mut Window, driven: Option<Records>, substep: f32) -> bool {
        let both = self.sides.gather(window.velocities, driven);
        let approaches = self.axes().map(|axis| -both.along(axis));
        let gaps = [0, 1]
            .map(|index| self.points[index].gap - (approaches[index] + self.bounce_threshold) * substep);
        let hits =
            [0, 1].map(|index| gaps[index].simd_lt(ZERO) & approaches[index].simd_gt(self.bounce_threshold));
        let hit = (hits[0] | hits[1]) & self.restitution.simd_gt(ZERO);
        if hit.none() {
            return false;
        }
        // A second point that is flush hits with the first.
        let flush = self.thickness * FLUSH;
        let demands =
            [0, 1].map(|index| (hit & gaps[index].simd_lt(flush)).select(approaches[index], ABSENT));
        let impulses = self.block(&both).solve(demands).map(|stop| stop * (self.restitution + 1.0));
        self.strike(both, impulses, window, driven);
        self.bounce_speed = demands[0].greater(demands[1]).greater(self.bounce_speed);
        true
    }

    /// Slows the points within the pass's reach that would overlap a substep on. Returns whether any was too fast.
    #[inline(always)]
    pub fn absorb(
        &mut self,
        window: &mut Window,
        driven: Option<Records>,
        pass: Pass,
        context: &Context,
    ) -> bool {
        let (both, axes) = (self.sides.gather(window.velocities, driven), self.axes());
        let (shifts, reach) = (self.shifts(window, driven, context), pass.reach(self.restitution));
        let excess = [0, 1].map(|index| {
            let gap = self.points[index].start_gap + shifts.along(axes[index]);
            let excess = -both.along(axes[index]) - gap.greater(ZERO) * (1.0 / context.slice.substep);
            gap.simd_lt(self.thickness * reach).select(excess, ABSENT)
        });
        let hit = excess[0].greater(excess[1]).simd_gt(context.slice.negligible_speed);
        if hit.any() {
            let impulses = self.block(&both).solve(excess).map(|impulse| hit & impulse);
            self.strike(both, impulses, window, driven);
        }
        hit.any()
    }

    /// Applies impulses that are not remembered, with their friction.
    #[inline(always)]
    fn strike(&mut self, mut both: Both, impulses: [Lanes; 2], window: &mut Window, driven: Option<Records>) {
        self.push(&mut both, impulses);
        self.solve_friction(&mut both, ZERO, impulses[0] + impulses[1]);
        self.sides.scatter(both, window.velocities, driven.is_some());
        self.total_impulse += impulses[0] + impulses[1];
    }

    /// Moves and turns two bodies, so that each overlap is `share` less than it was at the start.
    pub fn part(&self, window: &mut Window, share: f32) {
        let (masses, mut moved) =
            (self.sides.gather(window.velocities, None), self.sides.gather(window.shifts, None));
        let (axes, inertias) = (self.axes(), (moved.a.inverse, moved.b.inverse));
        let overlaps = [0, 1].map(|index| {
            let start = self.points[index].start_gap;
            -moved.along(axes[index]) - start.greater(start * share)
        });
        (moved.a.inverse, moved.b.inverse) = (masses.a.inverse, masses.b.inverse);
        self.push(&mut moved, self.block(&masses).solve(overlaps));
        (moved.a.inverse, moved.b.inverse) = inertias;
        self.sides.scatter(moved, window.shifts, false);
    }
}
