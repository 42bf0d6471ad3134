//! Eight joints of one kind, as they are stored, measured and reported.
//!
//! A joint's freedoms are made orthogonal to its locked ones, by Gram and Schmidt's method in the
//! metric of the masses. Solving them in turn is then exact, and keeps its digits at any lever arm.

use super::breaking::{Breaking, Wrench};
use super::connections::{Connection, End};
use super::kinds::{Frame, Freedom, Kind};
use super::report::{Report, Strain, Tuning};
use super::response::{Spring, Stiffnesses, excess, unit_load};
use crate::colouring::live_lanes;
use crate::joints::{JointKind, Joints, Reaction};
use crate::math::{
    LaneOps, Lanes, Lookup, Record, Records, Rows, Vec2s, WIDTH, lanes_of, pick, rotations, wrap_angles,
};
use crate::pace::Reading;
use crate::solver::context::{Context, stiffer_of};
use crate::solver::sides::{Axis, Both, Inertias, Sides, travelled};
use crate::solver::window::Window;
use crate::tuning::{BEND_WEIGHT, BLOCK_JOINT_FREQUENCY};

const ZERO: Lanes = Lanes::ZERO;

/// An impulse on the first body, with its turning impulse on each side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Applied {
    pub linear: Vec2s,
    pub turns: [Lanes; 2],
}

impl Applied {
    #[inline(always)]
    pub fn add(&mut self, axis: &Axis, impulse: Lanes) {
        self.merge(&Self { linear: axis.direction, turns: [axis.lever_a, axis.lever_b] }.scaled(impulse));
    }

    #[inline(always)]
    pub fn merge(&mut self, other: &Self) {
        self.linear += other.linear;
        self.turns = [self.turns[0] + other.turns[0], self.turns[1] + other.turns[1]];
    }

    #[inline(always)]
    pub fn scaled(&self, factor: Lanes) -> Self {
        Self { linear: self.linear * factor, turns: [self.turns[0] * factor, self.turns[1] * factor] }
    }
}

/// What a block needs only once a slice.
#[derive(Clone, Debug)]
struct Plan {
    slots: Rows,
    /// From each body's centre to its anchor, and the joint's axis, in the bodies' own coordinates.
    arms: [Vec2s; 2],
    axis: Vec2s,
    reference_angle: Lanes,
    stiffnesses: Stiffnesses,
    sharers: [Lanes; 2],
    /// The inverse of the length that errors are measured against.
    per_size: Lanes,
}

/// The ends that are not dynamic, for a block that has any.
#[derive(Clone, Debug)]
struct Anchorage {
    ends: [[End; 2]; WIDTH],
    anchors: [Vec2s; 2],
    masks: [Lanes; 2],
    velocities: [Records; 2],
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: &'static Kind,
    pub has_limits: bool,
    pub has_springs: bool,
    pub has_motors: bool,
    pub breaking: Option<Box<Breaking>>,
    anchorage: Option<Box<Anchorage>>,
    /// The joint's second body is side `a`, and its first is `b`.
    pub sides: Sides,
    /// Of `a` and `b`.
    inverse_masses: [Lanes; 2],
    /// At the start of the slice, but with `apart` between the centres.
    start: Frame,
    /// Angles wrap half a turn from here, so a hinge that overshoots stays on the side that it left by.
    middle: Lanes,
    /// Now.
    pub arms: [Vec2s; 2],
    apart: Vec2s,
    /// The acceleration of the first anchor, as the second body sees it, that is due to turning alone.
    pub curving: Vec2s,
    pub freedoms: [Freedom; 3],
    /// The freedoms, made orthogonal. Then the speed that a unit impulse gives each, and its inverse.
    pub basis: [Freedom; 3],
    pub compliances: [Lanes; 3],
    pub masses: [Lanes; 3],
    /// What it has given the bodies in this substep, and will remember.
    pub applied: Applied,
    pub limits: [Lanes; 2],
    pub limit_impulse: Lanes,
    pub spring: Spring,
    pub spring_impulse: Lanes,
    pub motor_speed: Lanes,
    /// The most force or torque of the motor, or of a grab.
    pub strength: Lanes,
    pub motor_impulse: Lanes,
    /// At the end of the slice.
    strain: Strain,
    pub tuning: Tuning,
    plan: Plan,
}

impl Block {
    /// The connections are of one kind, and their window starts at row `start`.
    pub fn new(connections: &[Connection; WIDTH], start: usize, joints: &Joints, context: &Context) -> Self {
        let (bodies, kind) = (context.bodies, connections[0].kind);
        let joint = connections.map(|it| &joints.in_slot(it.slot).joint);
        let (ends, rows) = (connections.map(|it| it.ends), connections.map(|it| it.rows()));
        let anchors = [0, 1].map(|side| Vec2s::of(|lane| joint[lane].anchors[side].point()));
        let masks =
            [0, 1].map(|side| lanes_of(|lane| f32::from(ends[lane][side].row().is_none())).simd_gt(ZERO));
        let pivots = |side: usize| Vec2s::of(|lane| bodies.local_pivot(rows[lane][side] as usize));
        let arms =
            [0, 1].map(|side| Vec2s::select(masks[side], Vec2s::default(), anchors[side] - pivots(side)));
        let [b, a] = [0, 1].map(|side| Lookup::new(rows.map(|rows| rows[side] - start as u32)));

        let limits = joint.map(|joint| joint.range());
        let limits = [0, 1].map(|side| lanes_of(|lane| limits[lane][side]));
        let is_limited = limits[1].is_finite();
        let radius = pick(&bodies.radius[start..], &a).lesser(pick(&bodies.radius[start..], &b));
        let span = arms[0].length() + arms[1].length() + if kind.is_link() { limits[1] } else { ZERO };
        let strength = |lane: usize| joint[lane].motor.map(|motor| motor.strength).or(joint[lane].max_force);
        let reaction = |lane: usize| joints.reactions[connections[lane].slot as usize];

        let impulses = connections.map(|it| context.recall(&joints.reactions[it.slot as usize]));
        let [spring_impulse, limit_impulse, motor_impulse, x, y, turn_a, turn_b] =
            std::array::from_fn(|index| lanes_of(|lane| impulses[lane][index]));
        let is_sprung = lanes_of(|lane| f32::from(joint[lane].stiffness.is_some())).simd_gt(ZERO);
        let has_motor = lanes_of(|lane| f32::from(joint[lane].motor.is_some())).simd_gt(ZERO);
        Self {
            kind: Kind::of(kind),
            has_limits: is_limited.any(),
            has_springs: is_sprung.any(),
            has_motors: has_motor.any(),
            breaking: Breaking::of(joint, reaction).map(Box::new),
            anchorage: (masks[0] | masks[1])
                .any()
                .then(|| Box::new(Anchorage { ends, anchors, masks, velocities: Default::default() })),
            sides: Sides { a, b, inertias: Inertias::default() },
            inverse_masses: [ZERO; 2],
            start: Frame::default(),
            middle: if kind == JointKind::Revolute {
                is_limited & ((limits[0] + limits[1]) * 0.5)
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
            limits,
            limit_impulse: is_limited & limit_impulse,
            spring: Spring::default(),
            spring_impulse: is_sprung & spring_impulse,
            motor_speed: lanes_of(|lane| joint[lane].motor.map_or(0.0, |motor| motor.speed)),
            strength: lanes_of(|lane| strength(lane).unwrap_or(0.0)),
            motor_impulse: has_motor & motor_impulse,
            strain: Strain::default(),
            tuning: Tuning::new(reaction),
            plan: Plan {
                slots: connections.map(|it| it.slot),
                arms,
                axis: Vec2s::of(|lane| joint[lane].axis.normalize()),
                reference_angle: lanes_of(|lane| joint[lane].reference_angle.unwrap_or(0.0)),
                stiffnesses: Stiffnesses::of(|lane| joint[lane].stiffness),
                sharers: [0, 1].map(|side| lanes_of(|lane| ends[lane][side].sharers(context))),
                per_size: span.greater(radius).inverse_or_zero(),
            },
        }
    }

    /// Whether the first or the second body of a lane has no other joint.
    pub fn is_only_joint_of(&self, body: usize, lane: usize) -> bool {
        self.plan.sharers[body].as_array()[lane] == 1.0
    }

    /// Each end's record, or its steady velocity times `time` if it is not dynamic.
    #[inline(always)]
    pub fn gather(&self, records: &[Record], time: f32) -> Both {
        let Both { a, b } = self.sides.gather(records, None);
        let Some(Anchorage { masks, velocities, .. }) = self.anchorage.as_deref() else {
            return Both { a, b };
        };
        let end = |side: usize, own| Records::select(masks[side], travelled(velocities[side], time), own);
        Both { a: end(1, a), b: end(0, b) }
    }

    /// An end that is not dynamic has the other's row, and writes the other's record.
    #[inline(always)]
    pub fn scatter(&self, Both { mut a, mut b }: Both, records: &mut [Record]) {
        if let Some(Anchorage { masks, .. }) = self.anchorage.as_deref() {
            (a, b) = (Records::select(masks[1], b, a), Records::select(masks[0], a, b));
        }
        self.sides.scatter(Both { a, b }, records, false);
    }

    /// Reads the poses and the masses at the start of a slice, and scales the remembered impulses to it.
    /// `stiffnesses` are those of its window.
    pub fn prepare(&mut self, window: &Window, stiffnesses: &[f32], context: &Context) {
        self.locate(window.start, context);
        let masses = self.gather(window.velocities, 1.0);
        self.inverse_masses = [masses.a.inverse, masses.b.inverse];
        self.measure(&Both::default());
        self.foresee(&masses);
        let of_bodies = stiffer_of(stiffnesses, [&self.sides.a, &self.sides.b]);
        self.tuning.prepare(of_bodies, self.curving.length() * self.plan.per_size, context);
        if self.has_springs {
            let (Axis { lever_a, lever_b, .. }, inertias) =
                (self.freedoms[self.kind.limited].axis, self.sides.inertias);
            let (of_first, of_second) = match self.kind.limited == self.kind.turn && self.kind.pull.is_none()
            {
                true => (inertias.b, inertias.a),
                false => (
                    masses.b.inverse + inertias.b * lever_b * lever_b,
                    masses.a.inverse + inertias.a * lever_a * lever_a,
                ),
            };
            let sharers = if self.kind.pull.is_some() { [Lanes::ONE; 2] } else { self.plan.sharers };
            let shared = of_first * sharers[0] + of_second * sharers[1];
            self.spring = self.plan.stiffnesses.spring(of_first + of_second, shared, &context.slice);
        }
        self.scale_impulses(Lanes::splat(context.time_scale));
    }

    #[inline(always)]
    pub fn scale_impulses(&mut self, factor: Lanes) {
        self.applied = self.applied.scaled(factor);
        for impulse in [&mut self.limit_impulse, &mut self.spring_impulse, &mut self.motor_impulse] {
            *impulse *= factor;
        }
    }

    fn locate(&mut self, start: usize, context: &Context) {
        let (bodies, plan) = (context.bodies, &self.plan);
        let [first, second] = [0, 1].map(|side| match &mut self.anchorage {
            None => {
                let rows = [&self.sides.b, &self.sides.a][side];
                let angle = pick(&bodies.angle[start..], rows);
                let center = Vec2s::pick(&bodies.x[start..], &bodies.y[start..], rows);
                (
                    center,
                    angle,
                    plan.arms[side].rotated(rotations(angle)),
                    pick(&bodies.inverse_inertia[start..], rows),
                )
            }
            Some(it) => {
                let ends: [_; WIDTH] = std::array::from_fn(|lane| {
                    it.ends[lane][side].attachment(it.anchors[side].lane(lane), context)
                });
                it.velocities[side] = Records::from_array(ends.map(|end| end.velocity));
                let (center, arm) = (Vec2s::of(|lane| ends[lane].center), Vec2s::of(|lane| ends[lane].arm));
                (center, lanes_of(|lane| ends[lane].angle), arm, lanes_of(|lane| ends[lane].inverse_inertia))
            }
        });
        self.start = Frame {
            arms: [first.2, second.2],
            apart: context.wrap.shortest_lanes(first.0 - second.0),
            angle: first.1 - second.1 - plan.reference_angle,
            axis: plan.axis.rotated(rotations(second.1)),
        };
        self.sides.inertias = Inertias { a: second.3, b: first.3 };
    }

    /// How the bodies stand after these displacements.
    #[inline(always)]
    fn frame(&self, shifts: &Both) -> Frame {
        let (start, turns) = (&self.start, [rotations(shifts.b.angular), rotations(shifts.a.angular)]);
        let arms = [start.arms[0].rotated(turns[0]), start.arms[1].rotated(turns[1])];
        Frame {
            arms,
            apart: start.apart + shifts.relative() + (arms[0] - arms[1]),
            angle: self.middle
                + wrap_angles(start.angle + (shifts.b.angular - shifts.a.angular) - self.middle),
            axis: start.axis.rotated(turns[1]),
        }
    }

    /// The speed that each freedom would gain over the next substep, only because paths curve.
    pub fn curvatures(&self, window: &Window, context: &Context) -> [Lanes; 3] {
        let (shifts, velocities) =
            (self.gather(window.shifts, context.elapsed), self.gather(window.velocities, 1.0));
        let substep = context.slice.substep;
        let ahead = |shift: Records, velocity: Records| Records {
            linear: shift.linear + velocity.linear * substep,
            angular: shift.angular + velocity.angular * substep,
            ..shift
        };
        let next = (self.kind.freedoms)(
            &self.frame(&Both { a: ahead(shifts.a, velocities.a), b: ahead(shifts.b, velocities.b) }),
        );
        std::array::from_fn(|index| match self.freedoms[index] {
            _ if index == self.kind.turn => ZERO,
            Freedom { axis, value } => (next[index].value - value) / substep - velocities.along(axis),
        })
    }

    /// Finds how the anchors' paths curve, at these velocities.
    #[inline(always)]
    pub fn foresee(&mut self, both: &Both) {
        let ([first, second], [own, other]) = (self.arms, [both.b.angular, both.a.angular]);
        let sliding = both.relative() + (first * own - second * other).perp();
        let of_line = match self.kind.swing {
            Some(swing) => {
                let across = sliding.dot(self.freedoms[swing].axis.direction);
                self.freedoms[0].axis.direction * (across * across * self.freedoms[0].value.inverse_or_zero())
            }
            None => -self.apart * (other * other) - sliding.perp() * (other * 2.0),
        };
        self.curving = second * (other * other) - first * (own * own) + of_line;
    }

    /// Finds the freedoms, after these displacements.
    #[inline(always)]
    pub fn measure(&mut self, shifts: &Both) {
        let frame = self.frame(shifts);
        (self.arms, self.apart, self.freedoms) = (frame.arms, frame.apart, (self.kind.freedoms)(&frame));
        let has_free = self.has_limits || self.has_springs || self.has_motors;
        for index in 0..if has_free { 3 } else { self.kind.locked } {
            let Freedom { mut axis, mut value } = self.freedoms[index];
            for (locked, &mass) in self.basis[..index.min(self.kind.locked)].iter().zip(&self.masses) {
                let share = self.coupling(&axis, &locked.axis) * mass;
                axis.direction -= locked.axis.direction * share;
                axis.lever_a -= locked.axis.lever_a * share;
                axis.lever_b -= locked.axis.lever_b * share;
                value -= locked.value * share;
            }
            (self.basis[index], self.compliances[index]) =
                (Freedom { axis, value }, self.coupling(&axis, &axis));
            self.masses[index] = self.compliances[index].inverse_or_zero();
        }
    }

    /// The speed along one axis that a unit impulse along the other gives.
    #[inline(always)]
    fn coupling(&self, one: &Axis, other: &Axis) -> Lanes {
        let linear = (self.inverse_masses[0] + self.inverse_masses[1]) * one.direction.dot(other.direction);
        self.sides.inertias.compliance(linear, *one, *other)
    }

    /// `both`, with the impulses of this substep added.
    #[inline(always)]
    pub fn pushed(&self, mut both: Both) -> Both {
        [both.a.inverse, both.b.inverse] = self.inverse_masses;
        self.sides.inertias.push(&mut both, self.applied.linear, self.applied.turns);
        (both.a.inverse, both.b.inverse) = (ZERO, ZERO);
        both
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

    /// Ends a substep.
    #[inline(always)]
    pub fn conclude(&mut self, context: &Context) {
        if let Some(mut breaking) = self.breaking.take() {
            breaking.conclude(self.wrench(&self.applied), &context.slice);
            self.breaking = Some(breaking);
        }
        if context.is_last && self.kind.pull.is_none() {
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
            let holds = self.motor_impulse.abs().simd_lt(self.strength * substep);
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
        let (Applied { linear, turns }, substep) = (self.applied, report.substep);
        let impulses = [
            self.spring_impulse,
            self.limit_impulse,
            self.motor_impulse,
            linear.x,
            linear.y,
            turns[0],
            turns[1],
        ];
        let (force, torque) = (linear * (1.0 / substep), self.twist(&self.applied) / substep);
        for lane in live_lanes(&self.plan.slots) {
            let (slot, at) = (self.plan.slots[lane], |lanes: &Lanes| lanes.as_array()[lane]);
            let impulses = impulses.each_ref().map(at);
            let reaction = Reaction {
                impulses,
                force: force.lane(lane),
                torque: at(&torque),
                stiffness: self.tuning.of_lane(lane),
                firmness: firmness.as_ref().map_or(0.0, at),
                ..Reaction::default()
            };
            report.note(slot, reaction, [&self.strain.load, &self.strain.turning].map(at));
        }
        self.breaking.iter().for_each(|breaking| report.note_loads(&self.plan.slots, breaking));
    }
}
