//! What a block has beyond its three freedoms, for the joints that need more. It then runs alone.
//!
//! A rig is taken out of its block while it works on that.

use super::gear::Gearing;
use super::planar::Planar;
use super::pulley::Pulley;
use super::servo::Servo;
use super::winch::Winch;
use super::{Form, grab};
use crate::joints::{Joint, Reaction};
use crate::math::{Lanes, Vec2s, WIDTH};
use crate::pace::Slice;
use crate::solver::context::{Context, Pass};
use crate::solver::joints::{Block, Stop};
use crate::solver::sides::Both;

#[derive(Clone, Debug)]
pub enum Rig {
    Grab,
    Servo(Servo),
    Gearing(Gearing),
    Pulley(Pulley),
    Winch(Winch),
    Planar(Planar),
}

impl Rig {
    pub fn of<'a>(
        form: Form,
        joints: [&Joint; WIDTH],
        reaction: impl Fn(usize) -> &'a Reaction,
    ) -> Option<Self> {
        Some(match form {
            Form::Grab => Self::Grab,
            Form::Gear | Form::Rack => Self::Gearing(Gearing::of(joints, reaction)),
            Form::Pulley => Self::Pulley(Pulley::of(joints)),
            Form::Winch => Self::Winch(Winch::of(joints)),
            Form::Planar | Form::Unturning => Self::Planar(Planar::of(joints)),
            _ if joints.iter().any(|it| it.target.is_some()) => Self::Servo(Servo::of(joints)),
            _ => return None,
        })
    }

    /// Whether the first freedom is its own, so that the frame cannot tell how that curves.
    pub fn sets_curving(&self) -> bool {
        matches!(self, Self::Gearing(_) | Self::Pulley(_) | Self::Planar(_))
    }
}

impl Block {
    #[inline(never)]
    fn with_rig<Output: Default>(&mut self, work: impl FnOnce(&mut Rig, &mut Self) -> Output) -> Output {
        let Some(mut rig) = self.rig.take() else { return Output::default() };
        let output = work(&mut rig, self);
        self.rig = Some(rig);
        output
    }

    /// Starts a slice, once the block is measured. `centers` are those of the first and the second bodies.
    pub fn prepare_rig(&mut self, centers: [Vec2s; 2], context: &Context) {
        self.with_rig(|rig, block| match rig {
            Rig::Gearing(gearing) => gearing.prepare(),
            Rig::Pulley(pulley) => pulley.prepare(block, centers, context.wrap),
            Rig::Winch(winch) => winch.prepare(),
            Rig::Planar(planar) => planar.prepare(block, &context.slice),
            Rig::Grab | Rig::Servo(_) => {}
        });
        self.follow_rig(&Both::default(), context);
    }

    /// Follows the bodies, once the block is measured after these displacements.
    pub fn follow_rig(&mut self, shifts: &Both, context: &Context) {
        self.with_rig(|rig, block| match rig {
            Rig::Servo(servo) => servo.aim(block, &context.slice),
            Rig::Gearing(gearing) => gearing.follow(block, shifts),
            Rig::Pulley(pulley) => pulley.follow(block, shifts),
            Rig::Winch(winch) => winch.follow(block, context),
            Rig::Grab | Rig::Planar(_) => {}
        });
    }

    /// For a rig that [sets the curving](Rig::sets_curving).
    pub fn foresee_rig(&mut self, both: &Both) {
        if let Some(Rig::Pulley(pulley)) = self.rig.as_deref() {
            self.curving = pulley.curving(self, both);
        }
    }

    /// Sets the speed of the motors for a pass of the direct solve.
    pub fn aim_rig(&mut self, stop: Stop<Lanes>) {
        if let Some(Rig::Winch(winch)) = self.rig.as_deref() {
            self.motor_speed = winch.speed(self, stop);
        }
    }

    /// Runs a pass in lanes. Returns whether anything was absorbed.
    pub fn run_rig(&mut self, both: &mut Both, pass: Pass, stop: Stop<Lanes>, slice: &Slice) -> bool {
        self.with_rig(|rig, block| match rig {
            Rig::Grab => {
                (pass == Pass::Solve).then(|| grab::pull(block, both, slice.substep));
                false
            }
            Rig::Pulley(pulley) => pulley.run(block, both, pass, stop, slice),
            Rig::Winch(winch) => winch.run(block, both, pass, stop, slice),
            Rig::Planar(planar) => planar.run(block, both, pass, stop, slice),
            Rig::Servo(_) | Rig::Gearing(_) => block.alone().run(both, pass, stop, slice),
        })
    }

    /// The rope of a pulley pulls the second body another way than it does the first. This is the difference,
    /// for a unit of impulse along the first freedom, and then for all that it has given.
    pub fn skew(&self) -> Option<[Vec2s; 2]> {
        if let Some(Rig::Pulley(pulley)) = self.rig.as_deref() {
            Some([pulley.skew, pulley.given])
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn scale_rig(&mut self, factor: Lanes) {
        if let Some(Rig::Pulley(pulley)) = self.rig.as_deref_mut() {
            pulley.given = pulley.given * factor;
        }
    }

    /// What its joints must keep for the next slice: the slip of a gear, or the length of a winch.
    pub fn state(&self) -> Lanes {
        match self.rig.as_deref() {
            Some(Rig::Gearing(gearing)) => gearing.slip,
            Some(Rig::Winch(winch)) => winch.length,
            _ => Lanes::ZERO,
        }
    }
}
