//! Revolute, prismatic, weld, wheel and grab joints, one at a time within each group.
//!
//! Each holds two freedoms as a block. Its third, a turn or a slide, may be locked, limited, sprung
//! or driven. A wheel has its motor on the turn, and the rest on the slide.

use glam::{Mat2, Vec2};

use super::context::{Context, Pass};
use super::joint_parts::{Attachment, Connection, End, Spring, Stiffnesses, Stop};
use super::window::Window;
use crate::joints::{Joint, JointKind, Joints, Reaction};
use crate::math::{Lanes, Record, rotation, wrap_angle};
use crate::tuning::BLOCK_JOINT_FREQUENCY;

/// One way in which the first body can move against the second.
#[derive(Clone, Copy, Debug, Default)]
struct Freedom {
    direction: Vec2,
    levers: [f32; 2],
    /// How far it has moved that way.
    value: f32,
}

/// The two bodies' velocities, and what the joint has done to them in this substep.
struct Pair {
    velocities: [Record; 2],
    inverse_inertias: [f32; 2],
    applied: Applied,
}

#[derive(Clone, Copy, Debug, Default)]
struct Applied {
    linear: Vec2,
    turns: [f32; 2],
}

impl Pair {
    fn speed(&self, freedom: &Freedom) -> f32 {
        let [a, b] = self.velocities;
        (a.linear - b.linear).dot(freedom.direction) + a.angular * freedom.levers[0]
            - b.angular * freedom.levers[1]
    }

    /// One side's speed along `one` for a unit impulse along `other`.
    fn compliance_of(&self, side: usize, one: &Freedom, other: &Freedom) -> f32 {
        self.velocities[side].inverse * one.direction.dot(other.direction)
            + self.inverse_inertias[side] * one.levers[side] * other.levers[side]
    }

    fn compliance(&self, one: &Freedom, other: &Freedom) -> f32 {
        self.compliance_of(0, one, other) + self.compliance_of(1, one, other)
    }

    fn add(&mut self, linear: Vec2, turns: [f32; 2]) {
        for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
            let velocity = &mut self.velocities[side];
            velocity.linear += linear * (sign * velocity.inverse);
            velocity.angular += turns[side] * (sign * self.inverse_inertias[side]);
            self.applied.turns[side] += turns[side];
        }
        self.applied.linear += linear;
    }

    fn push(&mut self, freedom: &Freedom, impulse: f32) {
        self.add(freedom.direction * impulse, freedom.levers.map(|lever| lever * impulse));
    }

    /// Replaces an impulse with what `answer` makes of the speed without it, and the compliance.
    fn solve(&mut self, freedom: &Freedom, impulse: &mut f32, answer: impl FnOnce(f32, f32) -> f32) {
        let compliance = self.compliance(freedom, freedom);
        let new = if compliance > 0.0 {
            answer(self.speed(freedom) - compliance * *impulse, compliance)
        } else {
            0.0
        };
        self.push(freedom, new - std::mem::replace(impulse, new));
    }

    /// Replaces an impulse with the one that keeps a freedom within its limits.
    fn stop(&mut self, freedom: &Freedom, limits: [f32; 2], stop: Stop, impulse: &mut f32) {
        let (value, limits) = (Lanes::splat(freedom.value), limits.map(Lanes::splat));
        let correction = |speed| stop.correction(value, limits, Lanes::splat(speed)).as_array()[0];
        self.solve(freedom, impulse, |speed, compliance| correction(speed) / compliance);
    }

    /// As [`solve`](Self::solve) for two freedoms at once. `answer` is also given the inverse compliance.
    fn solve_both(
        &mut self,
        [one, other]: &[Freedom; 2],
        impulses: &mut Vec2,
        answer: impl FnOnce(Vec2, Mat2) -> Vec2,
    ) {
        let (own, shared) = (
            Vec2::new(self.compliance(one, one), self.compliance(other, other)),
            self.compliance(one, other),
        );
        let speeds = Vec2::new(self.speed(one), self.speed(other))
            - own * *impulses
            - shared * Vec2::new(impulses.y, impulses.x);
        // Dividing through first keeps products of inverse masses in range.
        let per_own = Vec2::select(own.cmpgt(Vec2::ZERO), own.recip(), Vec2::ZERO);
        let coupling = shared * per_own;
        let diagonal = per_own / (1.0 - coupling.x * coupling.y).max(1e-6);
        let across = -coupling.x * diagonal.y;
        let new = answer(speeds, Mat2::from_cols_array(&[diagonal.x, across, across, diagonal.y]));
        self.push(one, new.x - impulses.x);
        self.push(other, new.y - impulses.y);
        *impulses = new;
    }
}

/// The freedoms that each of a joint's impulses acts on.
struct Freedoms {
    held: [Freedom; 2],
    /// What the limits and the spring act on.
    free: Freedom,
    driven: Freedom,
    /// From the first body's centre to its anchor.
    arm: Vec2,
}

#[derive(Clone, Debug)]
struct BlockJoint {
    connection: Connection,
    joint: Joint,
    attachments: [Attachment; 2],
    spring: Spring,
    held: Vec2,
    limit: f32,
    sprung: f32,
    motor: f32,
    applied: Applied,
    /// What it has absorbed in this substep, which is not remembered.
    absorbed: Applied,
    /// The impulse of the last substep about the first anchor, and the largest impulses of any.
    turn: f32,
    peaks: [f32; 2],
}

#[derive(Clone, Debug, Default)]
pub struct BlockJoints(Vec<BlockJoint>);

impl BlockJoints {
    pub fn pack(&mut self, connections: &[Connection], joints: &Joints, context: &Context) {
        self.0.clear();
        self.0.extend(connections.iter().map(|&connection| {
            let [x, y, limit, sprung, motor] = context.recall(&joints.reactions[connection.slot as usize]);
            let joint = joints.in_slot(connection.slot).joint;
            let (attachments, spring, applied) = Default::default();
            let when = |active: bool, impulse: f32| if active { impulse } else { 0.0 };
            BlockJoint {
                held: Vec2::new(x, y),
                limit: when(joint.limits.is_some() || joint.kind == JointKind::Weld, limit),
                sprung: when(joint.stiffness.is_some(), sprung),
                motor: when(joint.motor.is_some(), motor),
                turn: 0.0,
                peaks: [0.0; 2],
                connection,
                joint,
                attachments,
                spring,
                applied,
                absorbed: applied,
            }
        }));
    }

    /// Returns whether anything was absorbed.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        let mut any = false;
        for block_joint in &mut self.0 {
            match pass {
                Pass::Prepare => block_joint.prepare(window, context),
                Pass::Bounce | Pass::Part => break,
                Pass::Absorb | Pass::Arrest => any |= block_joint.absorb(window, context),
                Pass::Solve | Pass::Relax => block_joint.solve(pass, window, context),
            }
        }
        any
    }

    /// Notes each joint's reaction, and the slots of those that broke.
    pub fn report(&self, substep: f32, reactions: &mut [Reaction], broken: &mut Vec<u32>) {
        for it in &self.0 {
            let impulses = [it.held.x, it.held.y, it.limit, it.sprung, it.motor];
            reactions[it.connection.slot as usize] =
                Reaction { impulses, substep, force: it.applied.linear / substep, torque: it.turn / substep };
            let passes = |peak: f32, limit: Option<f32>| limit.is_some_and(|limit| peak > limit * substep);
            if passes(it.peaks[0], it.joint.break_force) || passes(it.peaks[1], it.joint.break_torque) {
                broken.push(it.connection.slot);
            }
        }
    }
}

impl BlockJoint {
    /// Each end's record, or its steady velocity times `time` if it is not dynamic.
    fn read(&self, records: &[Record], start: usize, time: f32) -> [Record; 2] {
        [0, 1].map(|side| match self.connection.ends[side] {
            End::Body(row) => records[row as usize - start],
            _ => self.attachments[side].velocity * Record::new(Vec2::splat(time), time),
        })
    }

    fn write(&self, values: [Record; 2], records: &mut [Record], start: usize) {
        for (end, value) in self.connection.ends.iter().zip(values) {
            if let End::Body(row) = end {
                records[*row as usize - start] = value;
            }
        }
    }

    fn pair(&self, window: &Window) -> Pair {
        let velocities = self.read(window.velocities, window.start, 1.0);
        Pair {
            velocities,
            inverse_inertias: self.attachments.map(|attachment| attachment.inverse_inertia),
            applied: self.applied,
        }
    }

    fn freedoms(&self, window: &Window, context: &Context) -> Freedoms {
        let ([shift_a, shift_b], [a, b]) =
            (self.read(window.shifts, window.start, context.elapsed), &self.attachments);
        let (arm, arm_b) = (rotation(shift_a.angular).rotate(a.arm), rotation(shift_b.angular).rotate(b.arm));
        let apart =
            context.wrap.shortest(a.center - b.center) + (shift_a.linear - shift_b.linear) + (arm - arm_b);
        let along = |direction: Vec2, arm_b: Vec2| Freedom {
            direction,
            levers: [arm.perp_dot(direction), arm_b.perp_dot(direction)],
            value: apart.dot(direction),
        };
        let angle = (a.angle - b.angle - self.joint.reference_angle.unwrap_or(0.0))
            + (shift_a.angular - shift_b.angular);
        // Wrapping about the middle of the limits keeps a joint that overshoots on the side that it left by.
        let middle = self
            .joint
            .limits
            .filter(|_| self.joint.kind == JointKind::Revolute)
            .map_or(0.0, |[low, high]| 0.5 * (low + high));
        let turn =
            Freedom { direction: Vec2::ZERO, levers: [1.0; 2], value: middle + wrap_angle(angle - middle) };
        if !matches!(self.joint.kind, JointKind::Prismatic | JointKind::Wheel) {
            return Freedoms {
                held: [along(Vec2::X, arm_b), along(Vec2::Y, arm_b)],
                free: turn,
                driven: turn,
                arm,
            };
        }
        let axis = rotation(b.angle + shift_b.angular).rotate(self.joint.axis.normalize());
        let (slide, sideways) = (along(axis, arm_b + apart), along(axis.perp(), arm_b + apart));
        match self.joint.kind {
            JointKind::Wheel => {
                Freedoms { held: [sideways, Freedom::default()], free: slide, driven: turn, arm }
            }
            _ => Freedoms { held: [sideways, turn], free: slide, driven: slide, arm },
        }
    }

    fn warm_start(&self, pair: &mut Pair, freedoms: &Freedoms) {
        pair.push(&freedoms.held[0], self.held.x);
        pair.push(&freedoms.held[1], self.held.y);
        pair.push(&freedoms.free, self.limit + self.sprung);
        pair.push(&freedoms.driven, self.motor);
    }

    fn prepare(&mut self, window: &mut Window, context: &Context) {
        self.attachments = [0, 1]
            .map(|side| self.connection.ends[side].attachment(self.joint.anchors[side].point(), context));
        (self.applied, self.peaks) = Default::default();
        self.held *= context.time_scale;
        [&mut self.limit, &mut self.sprung, &mut self.motor]
            .into_iter()
            .for_each(|impulse| *impulse *= context.time_scale);
        let (mut pair, freedoms) = (self.pair(window), self.freedoms(window, context));
        if let Some(stiffness) = self.joint.stiffness {
            // A grab's spring is set for a unit of mass, as its block supplies the true one.
            let is_grab = self.joint.kind == JointKind::Grab;
            let compliances = [0, 1].map(|side| {
                if is_grab {
                    pair.velocities[side].inverse
                } else {
                    pair.compliance_of(side, &freedoms.free, &freedoms.free)
                }
            });
            let shared = if is_grab {
                compliances[0] + compliances[1]
            } else {
                compliances[0] * self.attachments[0].sharers + compliances[1] * self.attachments[1].sharers
            };
            self.spring = Stiffnesses::of(|_| Some(stiffness)).spring(
                Lanes::splat(compliances[0] + compliances[1]),
                Lanes::splat(shared),
                &context.slice,
            );
        }
        let gains = self.read(window.gains, window.start, 0.0);
        pair.velocities = [0, 1].map(|side| Record { inverse: pair.velocities[side].inverse, ..gains[side] });
        self.warm_start(&mut pair, &freedoms);
        self.applied = pair.applied;
        self.write(
            pair.velocities.map(|gain| Record::new(gain.linear, gain.angular)),
            window.gains,
            window.start,
        );
    }

    /// The limits of the third freedom, if it has any.
    fn limits(&self) -> Option<[f32; 2]> {
        self.joint.limits.or((self.joint.kind == JointKind::Weld).then_some([0.0; 2]))
    }

    /// Stops the rigid freedoms. Returns whether that changed a speed by much.
    fn absorb(&mut self, window: &mut Window, context: &Context) -> bool {
        let freedoms = self.freedoms(window, context);
        let mut pair = Pair { applied: self.absorbed, ..self.pair(window) };
        let before = pair.velocities;
        if let Some(limits) = self.limits() {
            pair.stop(&freedoms.free, limits, Stop::relaxed(context), &mut 0.0);
        }
        if self.joint.kind != JointKind::Grab {
            pair.solve_both(&freedoms.held, &mut Vec2::default(), |speeds, mass| mass * -speeds);
        }
        self.absorbed = pair.applied;
        self.write(pair.velocities, window.velocities, window.start);
        let change = |side: usize| pair.velocities[side].linear.distance(before[side].linear);
        change(0) + change(1) > context.slice.negligible_speed
    }

    fn solve(&mut self, pass: Pass, window: &mut Window, context: &Context) {
        let (mut pair, freedoms, joint) = (self.pair(window), self.freedoms(window, context), self.joint);
        let (stop, spring) = (
            if pass == Pass::Solve {
                Stop::soft(BLOCK_JOINT_FREQUENCY, context)
            } else {
                Stop::relaxed(context)
            },
            self.spring,
        );
        let scalar = |lanes: Lanes| lanes.as_array()[0];
        let pull = |stretch, speed, compliance| {
            scalar(spring.impulse(Lanes::splat(stretch), Lanes::splat(speed), Lanes::splat(compliance)))
        };
        let (free, errors) = (freedoms.free, Vec2::new(freedoms.held[0].value, freedoms.held[1].value));
        if pass == Pass::Solve {
            // The bodies' gains repeated the last substep's impulse, along the old directions.
            pair.add(-self.applied.linear, self.applied.turns.map(|turn| -turn));
            self.warm_start(&mut pair, &freedoms);
            if let Some(max_force) = joint.max_force {
                let compliance = pair.velocities[0].inverse + pair.velocities[1].inverse;
                pair.solve_both(&freedoms.held, &mut self.held, |speeds, mass| {
                    let wanted =
                        Vec2::new(pull(errors.x, speeds.x, compliance), pull(errors.y, speeds.y, compliance))
                            * compliance;
                    (mass * wanted).clamp_length_max(max_force * context.slice.substep)
                });
            } else if joint.stiffness.is_some() {
                pair.solve(&free, &mut self.sprung, |speed, compliance| pull(free.value, speed, compliance));
            }
        }
        if let Some(motor) = joint.motor {
            let most = motor.strength * context.slice.substep;
            pair.solve(&freedoms.driven, &mut self.motor, |speed, compliance| {
                ((motor.speed - speed) / compliance).max(-most).min(most)
            });
        }
        if let Some(limits) = self.limits() {
            pair.stop(&free, limits, stop, &mut self.limit);
        }
        if joint.kind != JointKind::Grab {
            let (softness, bias) = (stop.softness, errors * stop.softness.rate);
            pair.solve_both(&freedoms.held, &mut self.held, |speeds, mass| {
                mass * (speeds + bias) * -softness.share
            });
        }
        self.applied = pair.applied;
        self.write(pair.velocities, window.velocities, window.start);
        if pass == Pass::Relax {
            let turn = |it: Applied| it.turns[0] - freedoms.arm.perp_dot(it.linear);
            let absorbed = std::mem::take(&mut self.absorbed);
            self.turn = turn(self.applied);
            self.peaks[0] = self.peaks[0].max((self.applied.linear + absorbed.linear).length());
            self.peaks[1] = self.peaks[1].max((self.turn + turn(absorbed)).abs());
        }
    }
}
