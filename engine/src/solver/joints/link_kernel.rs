//! The kernel for links. Throughout, `driven` is the velocity of the second end, where that is not dynamic.
//!
//! The line between the anchors turns from substep to substep, so a link first takes back the impulse that the
//! bodies' gains have repeated for it.

use super::block::Applied;
use super::breaking::Wrench;
use super::links::Batch;
use super::report::Strain;
use super::response::{Stop, excess, unit_load};
use crate::math::{Bundle, Lanes, Records, Vec2s, Vector};
use crate::solver::batches::Batches;
use crate::solver::context::{Context, Pass};
use crate::solver::sides::{Axis, Both, Inertias, travelled};
use crate::solver::window::Window;
use crate::tuning::{LINK_FREQUENCY, OVER_RELAXATION};

impl<L: Vector> Batches<'_, Batch, L> {
    /// Runs a pass other than the first. Returns whether anything was absorbed.
    #[inline(always)]
    pub fn visit(
        &mut self,
        pass: Pass,
        soft: Stop,
        window: &mut Window,
        driven: Option<Records<L>>,
        context: &Context,
    ) -> bool {
        if pass == Pass::Relax {
            self.measure(&match driven {
                Some(velocity) => {
                    self.gather_driven(window.shifts, Some(travelled(velocity, context.elapsed)))
                }
                None => self.gather(window.shifts),
            });
        }
        if pass != Pass::Solve && !self.0[0].has_stops && self.0[0].breaking.is_none() {
            return false;
        }
        let (mut both, mut has_absorbed) = (self.gather_driven(window.velocities, driven), false);
        match pass {
            Pass::Solve => {
                self.solve(&mut both, soft.weakened(self.get(|it| it.tuning.share)), context.slice.substep)
            }
            Pass::Relax if self.0[0].has_stops => self.relax(&mut both, context),
            Pass::Relax => {}
            _ => has_absorbed = self.absorb(&mut both, context),
        }
        if matches!(pass, Pass::Solve | Pass::Relax) {
            self.give_way(&mut both, pass, context);
        }
        self.scatter_driven(both, window.velocities, driven.is_some());
        has_absorbed
    }

    #[inline(always)]
    fn inertias(&self) -> Inertias<L> {
        self.get(|it| it.sides.inertias)
    }

    /// The speed along the line that a unit impulse gives.
    #[inline(always)]
    fn compliance(&self, both: &Both<L>) -> L {
        let axis = self.get(|it| it.axis);
        self.inertias().compliance(both.inverse_mass(), axis, axis)
    }

    /// Finds the line between the anchors, after these displacements.
    #[inline(always)]
    pub fn measure(&mut self, shifts: &Both<L>) {
        let (mut line, mut arms) = (self.get(|it| it.offset) + shifts.relative(), [Vec2s::zero(); 2]);
        if self.0[0].has_arms {
            let [a, b] = self.get(|it| it.arms);
            arms = [a.rotated(small_rotation(shifts.a.angular)), b.rotated(small_rotation(shifts.b.angular))];
            line += arms[1] - arms[0];
        }
        let length = line.length();
        let direction = Vec2s::select(
            length.is_positive(),
            line * (L::one() / length),
            Vec2s { x: L::one(), y: L::zero() },
        );
        let axis = Axis { direction, lever_a: arms[0].cross(direction), lever_b: arms[1].cross(direction) };
        self.set(|it| &mut it.length, length);
        self.set(|it| &mut it.axis, axis);
        if self.0[0].has_arms {
            self.set(|it| &mut it.reaches, [arms[0].dot(direction), arms[1].dot(direction)]);
        }
    }

    /// Finds how the anchors' paths curve, at these velocities.
    #[inline(always)]
    pub fn foresee(&mut self, both: &Both<L>) {
        let (mut across, mut inwards) = (self.get(|it| it.axis.direction).cross(both.relative()), L::zero());
        if self.0[0].has_arms {
            let reaches = self.get(|it| it.reaches);
            let [a, b] = [both.a.angular * reaches[0], both.b.angular * reaches[1]];
            (across, inwards) = (across + b - a, b * both.b.angular - a * both.a.angular);
        }
        let length = self.get(|it| it.length).greater(self.get(|it| it.stops[1]));
        self.set(|it| &mut it.curving, across * across / length - inwards);
    }

    /// Pushes along the line, on top of what has been `applied` in this substep.
    #[inline(always)]
    pub fn apply(&mut self, both: &mut Both<L>, mut applied: Applied<L>, impulse: L) {
        let axis = self.get(|it| it.axis);
        self.inertias().push_along(both, axis, impulse);
        applied.add(&axis, impulse);
        self.set(|it| &mut it.applied, applied);
    }

    #[inline(always)]
    fn solve(&mut self, both: &mut Both<L>, stop: Stop<L>, substep: f32) {
        let Applied { linear, turns } = self.get(|it| it.applied);
        self.inertias().push(both, -linear, [-turns[0], -turns[1]]);
        let (compliance, speed) = (self.compliance(both), both.along(self.get(|it| it.axis)));
        let (mut of_spring, mut of_stops) =
            (self.get(|it| it.spring_impulse), self.get(|it| it.stop_impulse));
        let length = self.get(|it| it.length);
        if self.0[0].has_springs {
            let (stretch, most_push) = (length - self.get(|it| it.rest_length), self.get(|it| it.most_push));
            let impulse =
                self.get(|it| it.spring).impulse(stretch, speed + compliance * of_stops, compliance);
            of_spring = (stretch.is_positive() | most_push.is_positive()) & impulse.lesser(most_push);
            self.set(|it| &mut it.spring_impulse, of_spring);
        }
        if self.0[0].has_stops {
            let speed = speed + compliance * of_spring + self.get(|it| it.curving) * (0.5 * substep);
            let overrated =
                of_stops.abs().is_positive() & ((speed + compliance * of_stops) * (OVER_RELAXATION - 1.0));
            of_stops = stop.correction(length, self.get(|it| it.stops), speed + overrated) / compliance;
            self.set(|it| &mut it.stop_impulse, of_stops);
        }
        self.apply(both, Applied::zero(), of_spring + of_stops);
    }

    #[inline(always)]
    fn relax(&mut self, both: &mut Both<L>, context: &Context) {
        let (compliance, old) = (self.compliance(both), self.get(|it| it.stop_impulse));
        let (length, stops) = (self.get(|it| it.length), self.get(|it| it.stops));
        let speed = both.along(self.get(|it| it.axis)) - compliance * old;
        let impulse = Stop::relaxed(context).to().correction(length, stops, speed) / compliance;
        self.apply(both, self.get(|it| it.applied), impulse - old);
        self.set(|it| &mut it.stop_impulse, impulse);
        self.foresee(both);
        if context.is_last {
            let per_size = stops[1].inverse_or_zero();
            let strain = Strain {
                error: excess(length, stops) * per_size,
                load: impulse.abs()
                    * compliance
                    * unit_load(LINK_FREQUENCY, context.slice.substep)
                    * per_size,
                turning: impulse.abs().is_positive() & (self.get(|it| it.curving).abs() * per_size).sqrt(),
            };
            self.set(|it| &mut it.strain, strain);
            self.0.iter_mut().for_each(|it| it.tuning.follow(&it.strain, context));
        }
    }

    #[inline(always)]
    fn absorb(&mut self, both: &mut Both<L>, context: &Context) -> bool {
        let (axis, length, stops) =
            (self.get(|it| it.axis), self.get(|it| it.length), self.get(|it| it.stops));
        let change = Stop::relaxed(context).to().correction(length, stops, both.along(axis));
        let (impulse, mut share) = (change / self.compliance(both), L::one());
        if let Batch { breaking: Some(breaking), applied, .. } = &mut self.0[0] {
            let blow = wrench(Vec2s::part(axis.direction * impulse, 0));
            share = Lanes::join([breaking.absorb(wrench(applied.linear), blow, &context.slice); 2]);
        }
        self.inertias().push_along(both, axis, impulse * share);
        (change * share).abs().simd_gt(L::splat(context.slice.negligible_speed)).any()
    }

    /// Takes back what their strengths do not allow of all that they have given. A batch that can break runs alone.
    #[inline(always)]
    fn give_way(&mut self, both: &mut Both<L>, pass: Pass, context: &Context) {
        let Batch { breaking: Some(breaking), applied, spring_impulse, stop_impulse, .. } = &mut self.0[0]
        else {
            return;
        };
        let share = breaking.hold(wrench(applied.linear), &context.slice);
        let back = Applied::join::<L>([applied.scaled(share - 1.0); 2]);
        (*applied, *spring_impulse, *stop_impulse) =
            (applied.scaled(share), *spring_impulse * share, *stop_impulse * share);
        if pass == Pass::Relax {
            breaking.conclude(wrench(applied.linear), &context.slice);
        }
        self.inertias().push(both, back.linear, back.turns);
    }
}

/// A link carries no torque.
fn wrench(impulse: Vec2s) -> Wrench {
    Wrench::new(impulse, Lanes::ZERO)
}

/// The (cosine, sine) of the angles that a step turns through, from the tangent of their halves.
#[inline(always)]
fn small_rotation<L: Vector>(angle: L) -> Vec2s<L> {
    let square = (angle * angle).lesser(L::splat(9.0));
    let tangent = angle * (square * (square * (1.0 / 240.0) + L::splat(1.0 / 24.0)) + L::splat(0.5));
    Vec2s { x: L::one() - tangent * tangent, y: tangent * 2.0 } * (L::one() / (tangent * tangent + L::one()))
}
