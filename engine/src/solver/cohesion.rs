//! Cohesion: a constant pull across each contact whose gap is within a range.
//!
//! The pull is an impulse of its own, and the contact pushes back as against any other load. So
//! friction and rolling resistance see it, and a bond holds exactly as much as the pull. It follows
//! from the gap alone, so nothing is remembered from slice to slice.
//!
//! Contacts are springs, and the pull alone would press them all in. A clump would then swell each time
//! they stiffen, and could burst. So each starts early, by a *film* as thick as the pull presses it.

use super::batches::Paired;
use super::context::Context;
use super::gauge::Stiffnesses;
use super::sides::{Axis, Both, Inertias};
use super::window::Window;
use super::{ball_batch, manifold_batch};
use crate::math::{LaneOps, Lanes, Lookup, Records, Simd, Vec2s, Vector};
use crate::pace::{Reading, Source};
use crate::tuning::{CRUSHED, MAX_COHESIVE_SAG, MAX_TURN};

/// What a batch with so many points needs to cohere.
#[derive(Clone, Copy, Debug)]
pub struct Cohesion<const POINTS: usize> {
    force: Lanes,
    /// The widest gap that it acts across.
    range: Lanes,
    /// The impulse on a point that is in range for a whole substep.
    whole: Lanes,
    film: Lanes,
    /// For each point, its gap a substep ago and its impulse.
    last_gaps: [Lanes; POINTS],
    pulls: [Lanes; POINTS],
    swerve: Vec2s,
    /// How crushed each contact counts as. One that is too soft for its pull gets less, and so asks for stiffness.
    pub crush: Lanes,
}

impl<const POINTS: usize> Cohesion<POINTS> {
    pub fn new(force: Lanes, range: Lanes) -> Self {
        let zeros = [Lanes::ZERO; POINTS];
        Self {
            force,
            range,
            whole: Lanes::ZERO,
            film: Lanes::ZERO,
            last_gaps: zeros,
            pulls: zeros,
            swerve: Vec2s::default(),
            crush: Lanes::ZERO,
        }
    }

    /// Starts a slice with substeps of this length, given the overlap that a unit impulse causes.
    #[inline(always)]
    fn fit(&mut self, sag: Lanes, thickness: Lanes, substep: f32) {
        let (wanted, most) = (self.force * substep, thickness * MAX_COHESIVE_SAG / sag);
        (self.whole, self.swerve) = (most.lesser(wanted), Vec2s::default());
        // A bond at its limit opens the film, and must still be in range.
        self.film = (self.whole * sag).within(Lanes::ZERO, self.range * 0.5);
        self.crush = (wanted / most).greater(Lanes::ZERO) * CRUSHED;
    }

    /// Sets a point's impulse, and returns the change. One that crosses the edge of the range gets
    /// its share of the substep, which keeps the energy of the crossing.
    #[inline(always)]
    fn pull(&mut self, point: usize, gap: Lanes) -> Lanes {
        let inside = (self.range - gap) / (gap - self.last_gaps[point]).abs() + 0.5;
        let pull = self.whole * inside.within(Lanes::ZERO, Lanes::ONE);
        pull - std::mem::replace(&mut self.pulls[point], pull)
    }

    /// Starts a point on a slice, and returns its impulse.
    #[inline(always)]
    fn start(&mut self, point: usize, gap: Lanes, travel: Lanes) -> Lanes {
        (self.last_gaps[point], self.pulls[point]) = (gap - travel, Lanes::ZERO);
        self.pull(point, gap)
    }

    /// Takes a point into a substep, and returns the change of its impulse.
    #[inline(always)]
    fn follow(&mut self, point: usize, gap: Lanes) -> Lanes {
        let change = self.pull(point, gap);
        self.last_gaps[point] = gap;
        change
    }

    /// Sets the impulse across the line of centres that makes up for the bodies' `shift`, and returns the change.
    ///
    /// A contact keeps its direction through a slice while its bodies move on, so its `impulse` is a little
    /// off centre. In tension that always speeds a turn up, and a free clump would spin until it burst.
    #[inline(always)]
    fn swerve(&mut self, offset: Vec2s, shift: Vec2s, impulse: Vec2s) -> Vec2s {
        let (pull, span) =
            (self.pulls.into_iter().fold(Lanes::ZERO, LaneOps::greater), offset.length_squared());
        let counts = pull.is_positive() & shift.length_squared().simd_lt(span * (MAX_TURN * MAX_TURN));
        let swerve = offset.perp() * (counts & (impulse.cross(shift) / span));
        swerve - std::mem::replace(&mut self.swerve, swerve)
    }

    pub fn pulls_any(&self) -> bool {
        self.force.is_positive().any()
    }

    /// How crushed one lane of a batch between these rows counts as. They count from `start`.
    pub fn reading(&self, lane: usize, start: usize, rows: [&Lookup; 2]) -> Reading {
        let (rows, crush) = (rows.map(|rows| start as u32 + rows.row(lane)), self.crush.as_array()[lane]);
        Reading { rows, source: Source::Cohesion, error: crush, sag: crush, is_hit: false }
    }

    /// A rebound slower than this would be pulled back within a step.
    #[inline(always)]
    fn bounce_threshold(&self, inverse_mass: Lanes, context: &Context) -> Lanes {
        self.force * inverse_mass * context.slice.step
    }
}

impl<const POINTS: usize> Default for Cohesion<POINTS> {
    fn default() -> Self {
        Self::new(Lanes::ZERO, Lanes::ZERO)
    }
}

/// Balls pull along the line between their centres. A contact's normal is that of the coming impact,
/// and a pull along it would have a torque.
#[derive(Clone, Copy, Debug, Default)]
pub struct BallCohesion {
    pub cohesion: Cohesion<1>,
    /// From centre to centre, at the start of the slice.
    offset: Vec2s,
    direction: Vec2s,
    /// The batch has them with the film.
    radii: [Lanes; 2],
    pub bounce_threshold: Lanes,
}

impl BallCohesion {
    pub fn new(force: Lanes, range: Lanes, batch: &ball_batch::Batch) -> Self {
        Self {
            cohesion: Cohesion::new(force, range),
            radii: [batch.radius_a, batch.radius_b],
            ..Self::default()
        }
    }

    /// Warm starts, before the batch does.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        batch: &mut ball_batch::Batch,
        window: &mut Window,
        stiffnesses: &Stiffnesses,
        context: &Context,
    ) {
        let compliance = Lanes::splat(stiffnesses.compliance) / stiffnesses.shares(batch.rows());
        let (x, y) = (&context.bodies.x[window.start..], &context.bodies.y[window.start..]);
        self.offset = context.wrap.shortest_lanes(Vec2s::pick(x, y, &batch.b) - Vec2s::pick(x, y, &batch.a));
        self.direction = self.offset * self.offset.length().inverse_or_zero();
        let (sides, substep, [a, b]) = (batch.sides(), context.slice.substep, self.radii);
        let (ends, cohesion) = (sides.gather(window.velocities, None), &mut self.cohesion);
        cohesion.fit(ends.inverse_mass() * compliance, a.lesser(b), substep);
        (batch.radius_a, batch.radius_b) = (a + cohesion.film * 0.5, b + cohesion.film * 0.5);
        let pull =
            cohesion.start(0, self.offset.length() - (a + b), ends.relative().dot(self.direction) * substep);
        sides.add_to_gains(window.gains, &ends, None, |gains| gains.push_linear(self.direction * -pull));
        self.bounce_threshold = cohesion.bounce_threshold(ends.inverse_mass(), context);
    }

    /// Gives a substep what the warm start has not.
    #[inline(always)]
    pub fn solve<L: Simd>(&mut self, batches: ball_batch::Batches<L>, window: &mut Window) {
        let (shift, mut ends) =
            (batches.gather(window.shifts).relative().eight(0), batches.gather(window.velocities));
        let (batch, cohesion) = (&mut batches.0[0], &mut self.cohesion);
        let change = cohesion.follow(0, (self.offset + shift).length() - (self.radii[0] + self.radii[1]));
        let pull = self.direction * cohesion.pulls[0];
        let swerve = cohesion.swerve(self.offset, shift, batch.impulse() - pull);
        batch.total_impulse += batch.normal.dot(cohesion.swerve - pull);
        batch.total_tangent += batch.normal.cross(cohesion.swerve - pull);
        ends.push_linear((swerve - self.direction * change).to());
        batches.scatter_linear(ends, window.velocities);
    }
}

impl Cohesion<2> {
    /// Warm starts, before the batch does, and raises its least speeds of bouncing.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        batch: &mut manifold_batch::Batch,
        window: &mut Window,
        driven: Option<Records>,
        stiffnesses: &Stiffnesses,
        context: &Context,
    ) {
        let compliance = Lanes::splat(stiffnesses.compliance) / stiffnesses.shares(batch.rows());
        let (ends, substep) = (batch.sides.gather(window.velocities, driven), context.slice.substep);
        let (axes, inertias) = (batch.axes(), batch.sides.inertias);
        let response =
            |one: usize, other: usize| inertias.compliance(ends.inverse_mass(), axes[one], axes[other]);
        // A single point is there twice.
        let most = (response(0, 0).greater(response(1, 1)) + response(0, 1).greater(Lanes::ZERO)) * 0.5;
        self.fit(most * compliance, batch.thickness, substep);
        // The two ends of a face share its pull.
        self.whole *= batch.points[1].gap.simd_lt(f32::INFINITY).select(Lanes::splat(0.5), Lanes::ONE);
        let pulls =
            [0, 1].map(|point| self.start(point, batch.points[point].gap, ends.along(axes[point]) * substep));
        batch.sides.add_to_gains(window.gains, &ends, driven, |gains| draw(gains, inertias, axes, pulls));
        batch.bounce_threshold =
            self.bounce_threshold(ends.inverse_mass(), context).greater(batch.bounce_threshold);
        for point in &mut batch.points {
            point.gap -= self.film;
        }
    }

    /// Gives a substep what the warm start has not.
    #[inline(always)]
    pub fn solve(&mut self, batch: &mut manifold_batch::Batch, window: &mut Window, driven: Option<Records>) {
        let changes = [0, 1].map(|point| self.follow(point, batch.points[point].true_gap() + self.film));
        let (pull, mut ends) = (self.pulls[0] + self.pulls[1], batch.sides.gather(window.velocities, driven));
        draw(&mut ends, batch.sides.inertias, batch.axes(), changes);
        if driven.is_none() {
            let shift = batch.sides.gather(window.shifts, None).relative();
            ends.push_linear(self.swerve(batch.offset(), shift, batch.impulse() - batch.normal * pull));
        }
        batch.sides.scatter(ends, window.velocities, driven.is_some());
        batch.total_impulse += batch.normal.dot(self.swerve) - pull;
        batch.total_tangent += batch.normal.cross(self.swerve);
    }
}

/// Draws two sides together at both points.
#[inline(always)]
fn draw(both: &mut Both, inertias: Inertias, axes: [Axis; 2], pulls: [Lanes; 2]) {
    inertias.push_along(both, axes[0], -pulls[0]);
    inertias.push_along(both, axes[1], -pulls[1]);
}
