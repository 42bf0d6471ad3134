//! The kernel for joints in blocks.
//!
//! The freedoms turn from substep to substep, so a solve pass first takes back the impulse that the
//! bodies' gains have repeated along the old ones.

use super::block::{Applied, Block};
use super::kinds::{Freedom, Kind};
use super::response::Stop;
use crate::math::{LaneOps, Lanes, Vec2s};
use crate::pace::Slice;
use crate::solver::context::{Context, Pass};
use crate::solver::sides::Both;
use crate::solver::window::Window;
use crate::tuning::BLOCK_JOINT_FREQUENCY;

/// Returns whether anything was absorbed.
pub fn run(blocks: &mut [Block], pass: Pass, window: &mut Window, context: &Context) -> bool {
    let (soft, relaxed, mut any) =
        (Stop::soft(BLOCK_JOINT_FREQUENCY, context), Stop::relaxed(context), false);
    let substep = context.slice.substep;
    let stiffnesses = if pass == Pass::Prepare { context.stiffnesses(window, 8 * blocks.len()) } else { &[] };
    for block in blocks {
        if pass == Pass::Prepare {
            block.prepare(window, stiffnesses, context);
            block.scatter(block.pushed(block.gather(window.gains, 0.0)), window.gains);
            continue;
        }
        if matches!(pass, Pass::Arrest | Pass::Relax) {
            block.measure(&block.gather(window.shifts, context.elapsed));
        }
        let mut both = block.gather(window.velocities, 1.0);
        match (pass, block.kind.pull) {
            (Pass::Solve, Some(pull)) => {
                block.take_back(&mut both);
                let impulse = pull(block, &both, substep);
                block.apply(&mut both, &impulse);
            }
            (Pass::Solve, None) => block.solve(&mut both, soft.weakened(block.tuning.share), substep),
            (Pass::Relax, None) => block.relax(&mut both, relaxed, substep),
            (_, None) => any |= block.absorb(&mut both, relaxed, &context.slice),
            (_, Some(_)) => {}
        }
        if let (Pass::Solve | Pass::Relax, Some(breaking)) = (pass, &block.breaking) {
            block.give_way(&mut both, breaking.hold(block.wrench(&block.applied), &context.slice));
        }
        block.scatter(both, window.velocities);
        if pass == Pass::Relax {
            block.conclude(context);
        }
    }
    any
}

impl Block {
    #[inline(always)]
    fn apply(&mut self, both: &mut Both, impulse: &Applied) {
        self.sides.inertias.push(both, impulse.linear, impulse.turns);
        self.applied.merge(impulse);
    }

    /// Pushes along one of the freedoms, with the locked ones held.
    #[inline(always)]
    fn apply_along(&mut self, both: &mut Both, index: usize, impulse: Lanes) {
        let mut applied = Applied::default();
        applied.add(&self.basis[index].axis, impulse);
        self.apply(both, &applied);
    }

    #[inline(always)]
    fn take_back(&mut self, both: &mut Both) {
        let Applied { linear, turns } = std::mem::take(&mut self.applied);
        self.sides.inertias.push(both, -linear, [-turns[0], -turns[1]]);
    }

    /// Takes back all but a `share` of what it has given.
    fn give_way(&mut self, both: &mut Both, share: Lanes) {
        let Applied { linear, turns } = self.applied.scaled(share - 1.0);
        self.sides.inertias.push(both, linear, turns);
        self.scale_impulses(share);
    }

    /// The impulse that holds the locked freedoms, given the velocity that the curving of paths will add.
    #[inline(always)]
    fn holding(&self, both: &Both, stop: Stop, curve: Vec2s) -> Applied {
        let mut applied = Applied::default();
        for (Freedom { axis, value }, &mass) in self.basis[..self.kind.locked].iter().zip(&self.masses) {
            let speed = both.along(*axis) + curve.dot(axis.direction);
            applied.add(axis, (speed + *value * stop.rate) * mass * -stop.share);
        }
        applied
    }

    #[inline(always)]
    fn hold(&mut self, both: &mut Both, stop: Stop, curve: Vec2s) {
        let impulse = self.holding(both, stop, curve);
        self.apply(both, &impulse);
    }

    /// The speed of a freedom, as it would be without one of its impulses.
    #[inline(always)]
    fn speed_without(&self, both: &Both, index: usize, impulse: Lanes) -> Lanes {
        both.along(self.freedoms[index].axis) - self.compliances[index] * impulse
    }

    /// The limits' impulse, in place of `old`.
    #[inline(always)]
    fn limiting(&self, both: &Both, stop: Stop, old: Lanes) -> Lanes {
        let index = self.kind.limited;
        let speed = self.speed_without(both, index, old);
        stop.correction(self.freedoms[index].value, self.limits, speed) * self.masses[index]
    }

    #[inline(always)]
    fn solve(&mut self, both: &mut Both, stop: Stop, substep: f32) {
        let Kind { limited, driven, .. } = *self.kind;
        self.take_back(both);
        self.hold(both, stop, self.curving * (0.5 * substep));
        if self.has_motors {
            self.apply_along(both, driven, self.motor_impulse);
        }
        if self.has_springs {
            let (stretch, compliance) = (self.freedoms[limited].value, self.compliances[limited]);
            let speed = self.speed_without(both, limited, -self.limit_impulse);
            self.spring_impulse =
                compliance.simd_gt(Lanes::ZERO) & self.spring.impulse(stretch, speed, compliance);
        }
        if self.has_springs || self.has_limits {
            self.apply_along(both, limited, self.spring_impulse + self.limit_impulse);
        }
        self.drive_and_limit(both, stop, substep);
    }

    #[inline(always)]
    fn relax(&mut self, both: &mut Both, stop: Stop, substep: f32) {
        self.hold(both, stop, Vec2s::default());
        self.drive_and_limit(both, stop, substep);
        self.foresee(both);
    }

    #[inline(always)]
    fn drive_and_limit(&mut self, both: &mut Both, stop: Stop, substep: f32) {
        let Kind { limited, driven, .. } = *self.kind;
        if self.has_motors {
            let (old, most) = (self.motor_impulse, self.strength * substep);
            let short = self.motor_speed - self.speed_without(both, driven, old);
            self.motor_impulse = (short * self.masses[driven]).within(-most, most);
            self.apply_along(both, driven, self.motor_impulse - old);
        }
        if self.has_limits {
            let old = self.limit_impulse;
            self.limit_impulse = self.limiting(both, stop, old);
            self.apply_along(both, limited, self.limit_impulse - old);
        }
    }

    /// Stops the rigid freedoms. Returns whether that changed a speed by more than is negligible.
    #[inline(always)]
    fn absorb(&mut self, both: &mut Both, stop: Stop, slice: &Slice) -> bool {
        let (mut impulse, mut held) = (self.holding(both, stop, Vec2s::default()), *both);
        if self.has_limits {
            self.sides.inertias.push(&mut held, impulse.linear, impulse.turns);
            impulse.add(&self.basis[self.kind.limited].axis, self.limiting(&held, stop, Lanes::ZERO));
        }
        let [applied, blow] = [&self.applied, &impulse].map(|it| self.wrench(it));
        if let Some(breaking) = &mut self.breaking {
            impulse = impulse.scaled(breaking.absorb(applied, blow, slice));
        }
        self.sides.inertias.push(both, impulse.linear, impulse.turns);
        (impulse.linear.length() * both.inverse_mass()).simd_gt(slice.negligible_speed).any()
    }
}
