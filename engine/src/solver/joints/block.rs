//! Eight joints of one kind, as they are stored, prepared and reported.

use std::array::from_fn;

use glam::Vec2;
use wide::f32x4;

use super::breaking::{Breaking, Wrench};
use super::connections::{Connection, End};
use super::kinds::{Form, Frame, Freedom, Kind, Rig};
use super::report::{Outcome, Report, Strain, Tuning};
use super::response::{Spring, Stiffnesses, excess, unit_load};
use crate::bodies::Table;
use crate::colouring::live_lanes;
use crate::joints::{Joint, Joints};
use crate::math::{
    LaneOps, Lanes, Lookup, Records, Rows, Vec2s, Vector, WIDTH, bundle, into_lanes, lanes_of, pick,
    rotations,
};
use crate::pace::{Reading, Slice};
use crate::solver::batches::{Batches, Paired};
use crate::solver::context::{Context, stiffer_of};
use crate::solver::sides::{Axis, Both, Inertias, Sides};
use crate::solver::window::Window;
use crate::tuning::{BEND_WEIGHT, BLOCK_JOINT_FREQUENCY};

const ZERO: Lanes = Lanes::ZERO;

/// An impulse on the first body, with its turning impulse on each side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Applied<L = Lanes> {
    pub linear: Vec2s<L>,
    pub turns: [L; 2],
}

bundle!(Applied { linear, turns });

impl<L: Vector> Applied<L> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self { linear: Vec2s::zero(), turns: [L::zero(); 2] }
    }

    #[inline(always)]
    pub fn along(axis: &Axis<L>, impulse: L) -> Self {
        Self { linear: axis.direction, turns: [axis.lever_a, axis.lever_b] }.scaled(impulse)
    }

    #[inline(always)]
    pub fn add(&mut self, axis: &Axis<L>, impulse: L) {
        self.merge(&Self::along(axis, impulse));
    }

    #[inline(always)]
    pub fn merge(&mut self, other: &Self) {
        self.linear += other.linear;
        self.turns = [self.turns[0] + other.turns[0], self.turns[1] + other.turns[1]];
    }

    #[inline(always)]
    pub fn scaled(&self, factor: L) -> Self {
        Self { linear: self.linear * factor, turns: [self.turns[0] * factor, self.turns[1] * factor] }
    }
}

/// What a block needs only once a slice.
#[derive(Clone, Debug, Default)]
struct Plan {
    slots: Rows,
    /// From each body's centre to its anchor, and the joint's axis, in the bodies' own coordinates.
    arms: [Vec2s; 2],
    axis: Vec2s,
    reference_angle: Lanes,
    stiffnesses: Stiffnesses,
    sharers: [Lanes; 2],
    /// The length that errors are measured against, but for a winch's own, and the inverse of the whole.
    size: Lanes,
    per_size: Lanes,
}

/// The ends that are not dynamic, for a block that has any.
#[derive(Clone, Debug)]
pub struct Anchorage {
    ends: [[End; 2]; WIDTH],
    anchors: [Vec2s; 2],
    /// Of the first ends that are not dynamic, and of the second.
    pub masks: [Lanes; 2],
    pub velocities: [Records; 2],
}

impl Anchorage {
    /// `None` if all ends are dynamic.
    fn of(connections: [&Connection; WIDTH], joints: [&Joint; WIDTH]) -> Option<Self> {
        let ends = || connections.map(|it| it.ends);
        let mask = |side: usize| lanes_of(|lane| f32::from(ends()[lane][side].row().is_none())).simd_gt(ZERO);
        connections.iter().any(|it| it.is_anchored()).then(|| Self {
            ends: ends(),
            anchors: [0, 1].map(|side| Vec2s::of(|lane| joints[lane].anchors[side].point())),
            masks: [0, 1].map(mask),
            velocities: Default::default(),
        })
    }

    /// Reads the first or the second ends, and notes their velocities.
    fn locate(&mut self, side: usize, context: &Context) -> Stance {
        let ends: [_; WIDTH] =
            from_fn(|lane| self.ends[lane][side].attachment(self.anchors[side].lane(lane), context));
        self.velocities[side] = Records::from_array(ends.map(|end| end.velocity));
        let angle = lanes_of(|lane| ends[lane].angle);
        Stance {
            center: Vec2s::of(|lane| ends[lane].center),
            angle,
            rotation: rotations(angle),
            arm: Vec2s::of(|lane| ends[lane].arm),
            inverse_inertia: lanes_of(|lane| ends[lane].inverse_inertia),
        }
    }
}

/// One end of each joint, at the start of a slice.
struct Stance {
    center: Vec2s,
    angle: Lanes,
    rotation: Vec2s,
    /// From the centre to the anchor.
    arm: Vec2s,
    inverse_inertia: Lanes,
}

impl Stance {
    /// The `rows` count from `start`, and `arm` is in their own coordinates.
    #[inline(always)]
    fn of_bodies(bodies: &Table, start: usize, rows: &Lookup, arm: Vec2s) -> Self {
        let [x, y, angle, inverse_inertia] = rows.read([
            &bodies.x[start..],
            &bodies.y[start..],
            &bodies.angle[start..],
            &bodies.inverse_inertia[start..],
        ]);
        let (center, rotation) = (Vec2s { x: x.into(), y: y.into() }, rotations(Lanes::from(angle)));
        Self {
            center,
            angle: angle.into(),
            rotation,
            arm: arm.rotated(rotation),
            inverse_inertia: inverse_inertia.into(),
        }
    }
}

/// The fields that every pass reads come first, and share cache lines.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Block {
    pub kind: &'static Kind,
    pub breaking: Option<Box<Breaking>>,
    pub anchorage: Option<Box<Anchorage>>,
    pub rig: Option<Box<Rig>>,
    /// Whether anything acts on a freedom that is not locked, and then what.
    pub has_free: bool,
    pub has_limits: bool,
    pub has_springs: bool,
    pub has_motors: bool,
    /// Whether it may share a register with the next block.
    pub joins_next: bool,
    /// The joint's second body is side `a`, and its first is `b`.
    pub sides: Sides,
    /// What it has given the bodies in this substep, and will remember.
    pub applied: Applied,
    /// The acceleration of the first anchor, as the second body sees it, that is due to turning alone.
    pub curving: Vec2s,
    pub tuning: Tuning,
    /// The freedoms, made orthogonal, and the mass that each has.
    pub masses: [Lanes; 3],
    pub basis: [Freedom; 3],
    /// The speed that a unit impulse gives each.
    pub compliances: [Lanes; 3],
    /// Of `a` and `b`.
    pub inverse_masses: [Lanes; 2],
    /// At the start of the slice, but with `apart` between the centres.
    pub start: Frame,
    /// Angles wrap half a turn from here, so a hinge that overshoots stays on the side that it left by.
    pub middle: Lanes,
    /// Now.
    pub arms: [Vec2s; 2],
    pub apart: Vec2s,
    /// The locked ones are current only at the start of a slice, in its last substep, and in the direct solve.
    pub freedoms: [Freedom; 3],
    pub limits: [Lanes; 2],
    pub limit_impulse: Lanes,
    pub spring: Spring,
    pub spring_impulse: Lanes,
    pub motor_speed: Lanes,
    /// The least and the most force or torque of the motor, or of a grab.
    pub efforts: [Lanes; 2],
    pub motor_impulse: Lanes,
    /// At the end of the slice.
    strain: Strain,
    plan: Plan,
}

pub type Blocks<'a, L> = Batches<'a, Block, L>;

impl Paired for Block {
    #[inline(always)]
    fn rows(&self) -> [&Lookup; 2] {
        [&self.sides.a, &self.sides.b]
    }
}

impl Block {
    /// The connections are of one kind, and their window starts at row `start`.
    pub fn new(connections: [&Connection; WIDTH], start: usize, joints: &Joints, context: &Context) -> Self {
        let (bodies, form) = (context.bodies, connections[0].form);
        let joint: [_; WIDTH] = from_fn(|lane| &joints.in_slot(connections[lane].slot).joint);
        let reaction = |lane: usize| &joints.reactions[connections[lane].slot as usize];
        let [b, a] =
            [0, 1].map(|side| Lookup::new(from_fn(|lane| connections[lane].rows()[side] - start as u32)));

        // One look at each joint gives rows of four numbers, which are then turned into lanes.
        let mut numbers = [[f32x4::ZERO; 5]; WIDTH];
        for (lane, numbers) in numbers.iter_mut().enumerate() {
            let (joint, ends) = (joint[lane], connections[lane].ends);
            let arm = |side: usize| {
                ends[side]
                    .row()
                    .map_or(Vec2::ZERO, |row| joint.anchors[side].point() - bodies.local_pivot(row as usize))
            };
            let ([first, second], [least, most]) = ([arm(0), arm(1)], joint.range());
            let [spring, limit, motor, x, y, turn_a, turn_b] = context.recall(reaction(lane));
            let (speed, strength, motor) = joint
                .motor
                .map_or((0.0, joint.max_force.unwrap_or(0.0), 0.0), |it| (it.speed, it.strength, motor));
            *numbers = [
                [first.x, first.y, second.x, second.y],
                [least, most, speed, strength],
                [joint.axis.x, joint.axis.y, ends[0].sharers(context), ends[1].sharers(context)],
                [
                    joint.spring_of_coordinate().map_or(0.0, |_| spring),
                    limit,
                    motor,
                    joint.reference_angle.unwrap_or(0.0),
                ],
                [x, y, turn_a, turn_b],
            ]
            .map(f32x4::from);
        }
        let lanes = |index: usize| into_lanes::<Lanes, _>(|lane| &numbers[lane], index);
        let [first_x, first_y, second_x, second_y] = lanes(0);
        let [least, most, motor_speed, strength] = lanes(1);
        let [axis_x, axis_y, of_first, of_second] = lanes(2);
        let [spring_impulse, limit_impulse, motor_impulse, reference_angle] = lanes(3);
        let [x, y, turn_a, turn_b] = lanes(4);

        let arms = [Vec2s { x: first_x, y: first_y }, Vec2s { x: second_x, y: second_y }];
        let (axis, is_limited) = (Vec2s { x: axis_x, y: axis_y }, least.is_finite() | most.is_finite());
        let radius = pick(&bodies.radius[start..], &a).lesser(pick(&bodies.radius[start..], &b));
        let (mut span, mut most_push) = (arms[0].length() + arms[1].length(), strength);
        match form {
            Form::Link | Form::Pulley => span += most,
            Form::Winch => {
                most_push &= lanes_of(|lane| f32::from(joint[lane].pull_only)).simd_eq(ZERO);
            }
            _ => {}
        }
        let (rig, has_limits) = (Rig::of(form, joint, reaction).map(Box::new), is_limited.any());
        let has_springs = joint.iter().any(|it| it.spring_of_coordinate().is_some());
        let has_motors = joint.iter().any(|it| it.motor.is_some());
        Self {
            kind: form.kind(),
            has_free: has_limits || has_springs || has_motors || rig.is_some(),
            rig,
            has_limits,
            has_springs,
            has_motors,
            joins_next: false,
            breaking: Breaking::of(joint, reaction).map(Box::new),
            anchorage: Anchorage::of(connections, joint).map(Box::new),
            sides: Sides { a, b, inertias: Inertias::default() },
            inverse_masses: [ZERO; 2],
            start: Frame::default(),
            middle: if matches!(form, Form::Revolute | Form::Planar) {
                is_limited & ((least + most) * 0.5)
            } else {
                ZERO
            },
            arms,
            apart: Vec2s::default(),
            curving: Vec2s::default(),
            freedoms: Default::default(),
            basis: Default::default(),
            compliances: [ZERO; 3],
            masses: [ZERO; 3],
            applied: Applied { linear: Vec2s { x, y }, turns: [turn_a, turn_b] },
            limits: [least, most],
            limit_impulse: is_limited & limit_impulse,
            spring: Spring::default(),
            spring_impulse,
            motor_speed,
            efforts: [-strength, most_push],
            motor_impulse,
            strain: Strain::default(),
            tuning: Tuning::new(reaction),
            plan: Plan {
                slots: from_fn(|lane| connections[lane].slot),
                arms,
                axis: axis * (Lanes::ONE / axis.length()),
                reference_angle,
                stiffnesses: Stiffnesses::of(|lane| joint[lane].spring_of_coordinate()),
                sharers: [of_first, of_second],
                size: span.greater(radius),
                per_size: span.greater(radius).inverse_or_zero(),
            },
        }
    }

    /// Whether two blocks of one kind take the same path through the kernel, and that a path for any register.
    pub fn runs_like(&self, other: &Self) -> bool {
        let is_plain = |it: &Self| it.anchorage.is_none() && it.breaking.is_none() && it.rig.is_none();
        let features = |it: &Self| [it.has_limits, it.has_springs, it.has_motors];
        is_plain(self) && is_plain(other) && features(self) == features(other)
    }

    /// As the kernel sees it.
    #[inline(always)]
    pub fn alone(&mut self) -> Blocks<'_, Lanes> {
        Blocks::at(std::slice::from_mut(self), 0)
    }

    /// Whether the first or the second body of a lane has no other joint.
    pub fn is_only_joint_of(&self, body: usize, lane: usize) -> bool {
        self.plan.sharers[body].as_array()[lane] == 1.0
    }

    /// The inverse of the length that its errors are measured against.
    pub fn per_size(&self) -> Lanes {
        self.plan.per_size
    }

    /// The compliance of its first and its second ends together, if every joint on their bodies pushed as it does.
    pub fn shared(&self, [first, second]: [Lanes; 2]) -> Lanes {
        first * self.plan.sharers[0] + second * self.plan.sharers[1]
    }

    /// Reads the poses and the masses at the start of a slice, and scales the remembered impulses to it.
    /// `stiffnesses` are those of its window.
    pub fn prepare(&mut self, window: &Window, stiffnesses: &[f32], context: &Context) {
        let centers = self.locate(window.start, context);
        let masses = self.alone().ends(window.velocities, 1.0);
        self.inverse_masses = [masses.a.inverse, masses.b.inverse];
        self.alone().measure(&Both::default(), true);
        if self.rig.is_some() {
            self.prepare_rig(centers, context);
        }
        if self.kind.form == Form::Winch {
            self.plan.per_size = (self.plan.size + self.state()).inverse_or_zero();
        }
        self.alone().foresee(&masses);
        let of_bodies = stiffer_of(stiffnesses, [&self.sides.a, &self.sides.b]);
        self.tuning.prepare(of_bodies, self.curving.length() * self.plan.per_size, context);
        if self.has_springs {
            let (Axis { lever_a, lever_b, .. }, inertias) =
                (self.freedoms[self.kind.limited].axis, self.sides.inertias);
            let is_grab = self.kind.form == Form::Grab;
            let (of_first, of_second) = match self.kind.limited == self.kind.turn && !is_grab {
                true => (inertias.b, inertias.a),
                false => (
                    masses.b.inverse + inertias.b * lever_b * lever_b,
                    masses.a.inverse + inertias.a * lever_a * lever_a,
                ),
            };
            let shared = if is_grab { of_first + of_second } else { self.shared([of_first, of_second]) };
            self.spring = self.plan.stiffnesses.spring(of_first + of_second, shared, &context.slice);
        }
        self.scale_impulses(Lanes::splat(context.time_scale));
    }

    #[inline(always)]
    pub fn scale_impulses(&mut self, factor: Lanes) {
        self.applied = self.applied.scaled(factor);
        self.scale_rig(factor);
        for impulse in [&mut self.limit_impulse, &mut self.spring_impulse, &mut self.motor_impulse] {
            *impulse *= factor;
        }
    }

    /// Returns the centres of the first and the second ends.
    fn locate(&mut self, start: usize, context: &Context) -> [Vec2s; 2] {
        let (bodies, plan) = (context.bodies, &self.plan);
        let [first, second] = match &mut self.anchorage {
            None => [
                Stance::of_bodies(bodies, start, &self.sides.b, plan.arms[0]),
                Stance::of_bodies(bodies, start, &self.sides.a, plan.arms[1]),
            ],
            Some(anchorage) => [anchorage.locate(0, context), anchorage.locate(1, context)],
        };
        self.start = Frame {
            arms: [first.arm, second.arm],
            apart: context.wrap.shortest_lanes(first.center - second.center),
            angle: first.angle - second.angle - plan.reference_angle,
            axis: plan.axis.rotated(second.rotation),
        };
        self.sides.inertias = Inertias { a: second.inverse_inertia, b: first.inverse_inertia };
        [first.center, second.center]
    }

    /// `both`, with the impulses of this substep added.
    #[inline(always)]
    pub fn pushed(&self, mut both: Both) -> Both {
        [both.a.inverse, both.b.inverse] = self.inverse_masses;
        self.repeat(&mut both, Lanes::ONE);
        (both.a.inverse, both.b.inverse) = (ZERO, ZERO);
        both
    }

    /// Gives the bodies a share of the impulses of this substep again.
    #[inline(always)]
    pub fn repeat(&self, both: &mut Both, share: Lanes) {
        let Applied { linear, turns } = self.applied.scaled(share);
        self.sides.inertias.push(both, linear, turns);
        if let Some([_, given]) = self.skew() {
            both.a.linear += given * (share * both.a.inverse);
        }
    }

    /// The share of a `blow` that its strength lets it absorb. That counts as given.
    pub fn absorbable(&mut self, blow: &Applied, slice: &Slice) -> Lanes {
        let (applied, blow) = (self.wrench(&self.applied), self.wrench(blow));
        self.breaking.as_mut().map_or(Lanes::ONE, |it| it.absorb(applied, blow, slice))
    }

    /// The turning impulse on the first body, about its anchor.
    #[inline(always)]
    fn twist(&self, applied: &Applied) -> Lanes {
        applied.turns[1] - self.arms[0].cross(applied.linear)
    }

    #[inline(always)]
    pub fn wrench(&self, applied: &Applied) -> Wrench {
        Wrench::new(applied.linear, self.twist(applied))
    }

    /// Ends a substep. Only the last of a slice matters, unless a joint can break.
    pub fn conclude(&mut self, context: &Context) {
        if let Some(mut breaking) = self.breaking.take() {
            breaking.conclude(self.wrench(&self.applied), &context.slice);
            self.breaking = Some(breaking);
        }
        if context.is_last && self.kind.form != Form::Grab {
            self.strain = self.strain(context.slice.substep);
            self.tuning.follow(&self.strain, context);
        }
    }

    fn strain(&self, substep: f32) -> Strain {
        let unit_load = unit_load(BLOCK_JOINT_FREQUENCY, substep);
        let (Kind { locked, limited, driven, turn, .. }, mut strain) = (*self.kind, Strain::default());
        let mut note = |index: usize, is_locked: Lanes, error: Lanes, speed: Lanes| {
            let bend = is_locked.select(Lanes::splat(BEND_WEIGHT), Lanes::ONE);
            let weight = if index == turn { bend } else { self.plan.per_size };
            strain.error = (error.abs() * weight).greater(strain.error);
            strain.load = (speed.abs() * unit_load * weight).greater(strain.load);
        };
        let given = self.pushed(Both::default());
        for (index, freedom) in self.freedoms[..locked].iter().enumerate() {
            note(index, !ZERO, freedom.value, given.along(freedom.axis));
        }
        if self.has_limits {
            let (error, is_locked) =
                (excess(self.freedoms[limited].value, self.limits), self.limits[0].simd_eq(self.limits[1]));
            note(limited, is_locked, error, self.limit_impulse * self.compliances[limited]);
        }
        if self.has_motors {
            let holds = self.motor_impulse.abs().simd_lt(self.efforts[0] * -substep);
            note(driven, ZERO, ZERO, holds & (self.motor_impulse * self.compliances[driven]));
        }
        Strain { turning: (self.curving.length() * self.plan.per_size).sqrt(), ..strain }
    }

    /// Adds the joints whose error is more than `least`. Their window starts at row `start`.
    pub fn read_loads(&self, start: usize, least: f32, readings: &mut Vec<Reading>) {
        self.tuning.read(&self.strain, &self.plan.slots, (start, &self.sides), least, readings);
    }

    /// `firmness` is that of the direct solve, if the joints were in one.
    pub fn report(&self, report: &mut Report, firmness: Option<Lanes>) {
        let (Applied { linear, turns }, substep) = (self.applied, report.terms.substep);
        let outcome = Outcome {
            impulses: [
                self.spring_impulse,
                self.limit_impulse,
                self.motor_impulse,
                linear.x,
                linear.y,
                turns[0],
                turns[1],
            ],
            force: linear * (1.0 / substep),
            torque: self.twist(&self.applied) / substep,
            firmness: firmness.unwrap_or_default(),
            slip: self.state(),
        };
        if self.kind.form == Form::Winch {
            let (slots, lengths) = (&self.plan.slots, self.state().to_array());
            report.news.reeled.extend(live_lanes(slots).map(|lane| (slots[lane], lengths[lane])));
        }
        report.note(&self.plan.slots, &outcome, (&self.strain, &self.tuning), self.breaking.as_deref());
    }
}
