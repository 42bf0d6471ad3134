//! The kernel for joints in blocks.
//!
//! The freedoms turn from substep to substep, so a solve pass first takes back the impulse that the
//! bodies' gains have repeated along the old ones.

use super::block::{Applied, Block, Blocks};
use super::kinds::{Freedom, Kind};
use super::response::Stop;
use crate::math::{Bundle, Lanes, Level, Vec2s, Vector};
use crate::pace::Slice;
use crate::solver::batches::for_batches;
use crate::solver::context::{Context, Pass};
use crate::solver::sides::Both;
use crate::solver::window::Window;
use crate::tuning::BLOCK_JOINT_FREQUENCY;

/// Runs a pass other than the first. If the bodies `have_moved`, it measures the joints anew.
/// Returns whether anything was absorbed.
#[inline(always)]
pub fn run<L: Vector>(
    _: Level<L>,
    all: &mut [Block],
    (pass, have_moved): (Pass, bool),
    window: &mut Window,
    context: &Context,
) -> bool {
    let (soft, mut any) = (Stop::soft(BLOCK_JOINT_FREQUENCY, context), false);
    for_batches!(all, L, |_, mut blocks| {
        if have_moved {
            blocks.follow(window, context.is_last, context);
        }
        any |= blocks.visit(pass, soft, window, context);
    });
    any
}

impl Block {
    /// Takes back what its strength does not allow of all that it has given in this substep.
    #[cold]
    fn give_way(&mut self, window: &mut Window, slice: &Slice) {
        let Some(breaking) = &self.breaking else { return };
        let share = breaking.hold(self.wrench(&self.applied), slice);
        let mut both = self.alone().ends(window.velocities, 1.0);
        self.repeat(&mut both, share - 1.0);
        self.alone().set_ends(both, window.velocities);
        self.scale_impulses(share);
    }
}

impl<L: Vector> Blocks<'_, L> {
    #[inline(always)]
    fn visit(&mut self, pass: Pass, soft: Stop, window: &mut Window, context: &Context) -> bool {
        let mut both = self.ends(window.velocities, 1.0);
        let stop = match pass {
            Pass::Solve => soft.weakened(self.get(|it| it.tuning.share)),
            _ => Stop::relaxed(context).to(),
        };
        let has_absorbed = if self.rig().is_some() {
            let (mut alone, rate) = (Both::part(both, 0), Lanes::part(stop.rate, 0));
            let stop = Stop { rate, share: stop.share, per_substep: stop.per_substep };
            let has_absorbed = self.0[0].run_rig(&mut alone, pass, stop, &context.slice);
            both = Both::join([alone; 2]);
            has_absorbed
        } else {
            self.run(&mut both, pass, stop, &context.slice)
        };
        if pass == Pass::Relax {
            self.foresee(&both);
        }
        self.set_ends(both, window.velocities);
        if matches!(pass, Pass::Solve | Pass::Relax) && self.0[0].breaking.is_some() {
            self.0[0].give_way(window, &context.slice);
        }
        if pass == Pass::Relax && (context.is_last || self.0[0].breaking.is_some()) {
            self.0.iter_mut().for_each(|block| block.conclude(context));
        }
        has_absorbed
    }

    /// Returns whether anything was absorbed.
    #[inline(always)]
    pub fn run(&mut self, both: &mut Both<L>, pass: Pass, stop: Stop<L>, slice: &Slice) -> bool {
        match pass {
            Pass::Solve => {
                self.take_back(both);
                self.solve(both, stop, slice.substep);
            }
            Pass::Relax => {
                self.hold(both, stop, Vec2s::zero());
                self.drive_and_limit(both, stop, slice.substep);
            }
            _ => return self.absorb(both, stop, slice),
        }
        false
    }

    #[inline(always)]
    pub fn apply(&mut self, both: &mut Both<L>, impulse: &Applied<L>) {
        self.inertias().push(both, impulse.linear, impulse.turns);
        let mut applied = self.get(|it| it.applied);
        applied.merge(impulse);
        self.set(|it| &mut it.applied, applied);
    }

    /// Pushes along one of the freedoms, with the locked ones held.
    #[inline(always)]
    fn apply_along(&mut self, both: &mut Both<L>, index: usize, impulse: L) {
        self.apply(both, &Applied::along(&self.get(|it| it.basis[index].axis), impulse));
    }

    #[inline(always)]
    pub fn take_back(&mut self, both: &mut Both<L>) {
        let Applied { linear, turns } = self.get(|it| it.applied);
        self.inertias().push(both, -linear, [-turns[0], -turns[1]]);
        self.set(|it| &mut it.applied, Applied::zero());
    }

    /// The impulse that holds the locked freedoms, given the velocity that the curving of paths will add.
    #[inline(always)]
    fn holding(&self, both: &Both<L>, stop: Stop<L>, curve: Vec2s<L>) -> Applied<L> {
        let mut applied = Applied::zero();
        for index in 0..self.kind().locked {
            let Freedom { axis, value } = self.get(|it| it.basis[index]);
            let speed = both.along(axis) + curve.dot(axis.direction);
            applied.add(&axis, (speed + value * stop.rate) * self.get(|it| it.masses[index]) * -stop.share);
        }
        applied
    }

    #[inline(always)]
    fn hold(&mut self, both: &mut Both<L>, stop: Stop<L>, curve: Vec2s<L>) {
        let impulse = self.holding(both, stop, curve);
        self.apply(both, &impulse);
    }

    /// The speed of a freedom, as it would be without one of its impulses.
    #[inline(always)]
    fn speed_without(&self, both: &Both<L>, index: usize, impulse: L) -> L {
        both.along(self.get(|it| it.freedoms[index].axis)) - self.get(|it| it.compliances[index]) * impulse
    }

    /// The limits' impulse, in place of `old`.
    #[inline(always)]
    fn limiting(&self, both: &Both<L>, stop: Stop<L>, old: L) -> L {
        let index = self.kind().limited;
        let (value, speed) = (self.get(|it| it.freedoms[index].value), self.speed_without(both, index, old));
        stop.correction(value, self.get(|it| it.limits), speed) * self.get(|it| it.masses[index])
    }

    /// Gives all of its impulses anew, once the old ones are taken back.
    #[inline(always)]
    pub fn solve(&mut self, both: &mut Both<L>, stop: Stop<L>, substep: f32) {
        let Kind { limited, driven, .. } = *self.kind();
        self.hold(both, stop, self.get(|it| it.curving) * (0.5 * substep));
        if self.0[0].has_motors {
            self.apply_along(both, driven, self.get(|it| it.motor_impulse));
        }
        if self.0[0].has_springs {
            let (stretch, compliance) =
                (self.get(|it| it.freedoms[limited].value), self.get(|it| it.compliances[limited]));
            let speed = self.speed_without(both, limited, -self.get(|it| it.limit_impulse));
            let impulse = self.get(|it| it.spring).impulse(stretch, speed, compliance);
            self.set(|it| &mut it.spring_impulse, compliance.is_positive() & impulse);
        }
        if self.0[0].has_springs || self.0[0].has_limits {
            self.apply_along(
                both,
                limited,
                self.get(|it| it.spring_impulse) + self.get(|it| it.limit_impulse),
            );
        }
        self.drive_and_limit(both, stop, substep);
    }

    #[inline(always)]
    fn drive_and_limit(&mut self, both: &mut Both<L>, stop: Stop<L>, substep: f32) {
        let Kind { limited, driven, .. } = *self.kind();
        if self.0[0].has_motors {
            let (old, [least, most]) = (self.get(|it| it.motor_impulse), self.get(|it| it.efforts));
            let short = self.get(|it| it.motor_speed) - self.speed_without(both, driven, old);
            let impulse = (short * self.get(|it| it.masses[driven])).within(least * substep, most * substep);
            self.set(|it| &mut it.motor_impulse, impulse);
            self.apply_along(both, driven, impulse - old);
        }
        if self.0[0].has_limits {
            let old = self.get(|it| it.limit_impulse);
            let impulse = self.limiting(both, stop, old);
            self.set(|it| &mut it.limit_impulse, impulse);
            self.apply_along(both, limited, impulse - old);
        }
    }

    /// Stops the rigid freedoms. Returns whether that changed a speed by more than is negligible.
    #[inline(always)]
    fn absorb(&mut self, both: &mut Both<L>, stop: Stop<L>, slice: &Slice) -> bool {
        let (mut impulse, mut held) = (self.holding(both, stop, Vec2s::zero()), *both);
        if self.0[0].has_limits {
            let limited = self.kind().limited;
            self.inertias().push(&mut held, impulse.linear, impulse.turns);
            impulse.add(&self.get(|it| it.basis[limited].axis), self.limiting(&held, stop, L::zero()));
        }
        if self.0[0].breaking.is_some() {
            let share = self.0[0].absorbable(&Applied::part(impulse, 0), slice);
            impulse = impulse.scaled(Lanes::join([share; 2]));
        }
        self.inertias().push(both, impulse.linear, impulse.turns);
        (impulse.linear.length() * both.inverse_mass()).simd_gt(L::splat(slice.negligible_speed)).any()
    }
}
