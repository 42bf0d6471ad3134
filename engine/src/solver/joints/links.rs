//! Springs, ropes and distance joints, which come in the hundred thousands and so go in lanes.
//!
//! Each is a spring and a pair of stops along one line. That line turns from substep to substep,
//! so a link first takes back the impulse that the bodies' gains have repeated for it.

use std::ops::Range;

use super::breaking::{Breaking, Wrench};
use super::connections::{Attachment, Connection, End};
use super::report::{Report, Strain, Tuning};
use super::response::{Spring, Stiffnesses, Stop, excess, unit_load};
use crate::buffer;
use crate::colouring::{Palette, live_lanes};
use crate::joints::{Joints, Reaction};
use crate::math::{LaneOps, Lanes, Lookup, Records, Rows, Vec2s, WIDTH, lanes_of};
use crate::pace::Reading;
use crate::solver::context::{Context, Pass, stiffer_of};
use crate::solver::sides::{Axis, Both, Sides, travelled};
use crate::solver::window::Window;
use crate::tuning::{LINK_FREQUENCY, OVER_RELAXATION};

const ZERO: Lanes = Lanes::ZERO;

/// Eight links.
#[derive(Clone, Copy, Debug, Default)]
struct Batch {
    sides: Sides,
    /// From centre to centre, and from each centre to its anchor, at the start of the step.
    offset: Vec2s,
    arms: [Vec2s; 2],
    /// From the first anchor to the second, now.
    axis: Axis,
    length: Lanes,
    /// How far each arm reaches along that.
    reaches: [Lanes; 2],
    /// The acceleration of the length that is due to turning alone.
    curving: Lanes,
    /// What the link has given the bodies in this substep.
    applied: Vec2s,
    applied_turns: [Lanes; 2],
    stops: [Lanes; 2],
    stop_impulse: Lanes,
    rest_length: Lanes,
    spring: Spring,
    /// The most that the spring may push.
    most_push: Lanes,
    spring_impulse: Lanes,
    /// At the end of the slice.
    strain: Strain,
    tuning: Tuning,
    has_arms: bool,
    has_springs: bool,
    has_stops: bool,
}

/// What a batch needs only once a step.
#[derive(Clone, Copy, Debug, Default)]
struct Plan {
    /// The dynamic end comes first.
    ends: [[End; 2]; WIDTH],
    anchors: [Vec2s; 2],
    stiffnesses: Stiffnesses,
    sharers: [Lanes; 2],
    /// 1 where the ends were swapped, and -1 elsewhere.
    towards_first: Lanes,
    slots: Rows,
    /// Whether every anchor is at the centre of a dynamic body.
    is_plain: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Links {
    batches: Vec<Batch>,
    plans: Vec<Plan>,
    /// Beside each batch, the velocities of second ends that are not dynamic. Otherwise empty.
    driven: Vec<Records>,
    /// Beside each batch, the strengths of its links if any can break.
    breaking: Vec<Option<Box<Breaking>>>,
}

impl Links {
    /// Colours the connections into batches. Either all have two dynamic ends, or none has.
    pub fn pack(
        &mut self,
        connections: &[Connection],
        window: Range<usize>,
        palette: &mut Palette,
        (joints, context): (&Joints, &Context),
    ) {
        let rows = |connection: &Connection| connection.rows().map(|row| row - window.start as u32);
        let dealt = palette.batches(window.len(), connections.iter().map(rows));
        let is_driven = connections.first().is_some_and(Connection::is_anchored);
        buffer::fit(&mut self.batches, dealt.len());
        buffer::fit(&mut self.plans, dealt.len());
        buffer::fit(&mut self.driven, if is_driven { dealt.len() } else { 0 });
        self.breaking.clear();
        for ((batch, plan), members) in self.batches.iter_mut().zip(&mut self.plans).zip(dealt) {
            let connections = members.map(|member| connections[member as usize]);
            *plan = Plan::new(&connections, joints, context);
            *batch = Batch::new(&connections, joints, context);
            let reaction = |lane: usize| joints.reactions[plan.slots[lane] as usize];
            let breaking = Breaking::of(plan.slots.map(|slot| &joints.in_slot(slot).joint), reaction);
            self.breaking.push(breaking.map(Box::new));
            [batch.sides.a, batch.sides.b] =
                [0, 1].map(|side| Lookup::new(connections.map(|connection| rows(&connection)[side])));
        }
    }

    /// Returns whether anything was absorbed.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        let mut any = false;
        let (soft, relaxed) = (Stop::soft(LINK_FREQUENCY, context), Stop::relaxed(context));
        let stiffnesses =
            if pass == Pass::Prepare { context.stiffnesses(window, 8 * self.batches.len()) } else { &[] };
        for (index, (batch, breaking)) in self.batches.iter_mut().zip(&mut self.breaking).enumerate() {
            let driven = self.driven.get(index).copied();
            match pass {
                Pass::Prepare => {
                    let velocities = batch.locate(&self.plans[index], context, window.start);
                    let driven =
                        self.driven.get_mut(index).map(|driven| *driven = velocities).map(|()| velocities);
                    batch.warm_start(&self.plans[index], window, driven, context);
                    let of_bodies = stiffer_of(stiffnesses, [&batch.sides.a, &batch.sides.b]);
                    batch.tuning.prepare(of_bodies, batch.curving.abs() / batch.stops[1], context);
                }
                Pass::Bounce | Pass::Part | Pass::Lead | Pass::Idle => break,
                Pass::Absorb | Pass::Arrest => {
                    any |= batch.absorb(window, driven, breaking.as_deref_mut(), context)
                }
                Pass::Solve => {
                    batch.solve(window, driven, soft.weakened(batch.tuning.share), context.slice.substep)
                }
                Pass::Relax => {
                    batch.measure(
                        &batch.sides.gather(
                            window.shifts,
                            driven.map(|velocity| travelled(velocity, context.elapsed)),
                        ),
                    );
                    batch.relax(window, driven, relaxed, context);
                }
            }
            if let (Pass::Solve | Pass::Relax, Some(breaking)) = (pass, breaking) {
                batch.give_way(window, driven, breaking.hold(wrench(batch.applied), &context.slice));
                if pass == Pass::Relax {
                    breaking.conclude(wrench(batch.applied), &context.slice);
                }
            }
        }
        any
    }

    /// Adds the links whose error is more than `least`. Their window starts at row `start`.
    pub fn read_loads(&self, start: usize, least: f32, readings: &mut Vec<Reading>) {
        for (batch, plan) in self.batches.iter().zip(&self.plans) {
            batch.tuning.read(&batch.strain, &plan.slots, (start, &batch.sides), least, readings);
        }
    }

    pub fn report(&self, report: &mut Report) {
        for ((batch, plan), breaking) in self.batches.iter().zip(&self.plans).zip(&self.breaking) {
            let force = batch.applied * (plan.towards_first / report.substep);
            for lane in live_lanes(&plan.slots) {
                let at = |lanes: &Lanes| lanes.as_array()[lane];
                let mut reaction = Reaction {
                    force: force.lane(lane),
                    stiffness: batch.tuning.of_lane(lane),
                    ..Reaction::default()
                };
                reaction.impulses[..2].copy_from_slice(&[at(&batch.spring_impulse), at(&batch.stop_impulse)]);
                report.note(plan.slots[lane], reaction, [&batch.strain.load, &batch.strain.turning].map(at));
            }
            if let Some(breaking) = breaking {
                report.note_loads(&plan.slots, &breaking.seen_from(plan.towards_first));
            }
        }
    }
}

impl Plan {
    fn new(connections: &[Connection; WIDTH], joints: &Joints, context: &Context) -> Self {
        let joint = connections.map(|connection| &joints.in_slot(connection.slot).joint);
        // The side of the joint that each side of the batch is.
        let order =
            connections.map(|connection| if connection.ends[0].row().is_some() { [0, 1] } else { [1, 0] });
        let ends: [[End; 2]; WIDTH] =
            std::array::from_fn(|lane| order[lane].map(|side| connections[lane].ends[side]));
        let anchors = [0, 1].map(|side| Vec2s::of(|lane| joint[lane].anchors[order[lane][side]].point()));
        let is_central = |lane: usize, side: usize| {
            ends[lane][side]
                .row()
                .is_some_and(|row| anchors[side].lane(lane) == context.bodies.local_pivot(row as usize))
        };
        Self {
            ends,
            anchors,
            stiffnesses: Stiffnesses::of(|lane| joint[lane].stiffness),
            sharers: [0, 1].map(|side| lanes_of(|lane| ends[lane][side].sharers(context))),
            towards_first: lanes_of(|lane| if order[lane][0] == 0 { -1.0 } else { 1.0 }),
            slots: connections.map(|connection| connection.slot),
            is_plain: (0..WIDTH).all(|lane| is_central(lane, 0) && is_central(lane, 1)),
        }
    }
}

impl Batch {
    fn new(connections: &[Connection; WIDTH], joints: &Joints, context: &Context) -> Self {
        let joint = connections.map(|connection| &joints.in_slot(connection.slot).joint);
        let length = |lane: usize| joint[lane].length.unwrap_or(0.0);
        let impulses =
            connections.map(|connection| context.recall(&joints.reactions[connection.slot as usize]));
        let impulses = |index: usize| lanes_of(|lane| impulses[lane][index]);
        let [shortest, longest] = [0, 1].map(|side| lanes_of(|lane| joint[lane].range()[side]));
        Self {
            stops: [shortest, longest],
            rest_length: lanes_of(length),
            most_push: lanes_of(|lane| if joint[lane].pull_only { 0.0 } else { f32::INFINITY }),
            spring_impulse: impulses(0),
            stop_impulse: impulses(1),
            tuning: Tuning::new(|lane| joints.reactions[connections[lane].slot as usize]),
            has_springs: joint.iter().any(|joint| joint.stiffness.is_some()),
            has_stops: longest.is_finite().any(),
            ..Self::default()
        }
    }

    /// Reads the poses at the start of the step. Returns the velocities of the second ends.
    #[inline]
    fn locate(&mut self, plan: &Plan, context: &Context, start: usize) -> Records {
        if plan.is_plain {
            let center = |rows| Vec2s::pick(&context.bodies.x[start..], &context.bodies.y[start..], rows);
            self.offset = context.wrap.shortest_lanes(center(&self.sides.b) - center(&self.sides.a));
            return Records::default();
        }
        let attachments = |side: usize| -> [Attachment; WIDTH] {
            std::array::from_fn(|lane| {
                plan.ends[lane][side].attachment(plan.anchors[side].lane(lane), context)
            })
        };
        let (a, b) = (attachments(0), attachments(1));
        self.offset = context.wrap.shortest_lanes(Vec2s::of(|lane| b[lane].center - a[lane].center));
        self.arms = [Vec2s::of(|lane| a[lane].arm), Vec2s::of(|lane| b[lane].arm)];
        self.sides.inertias.a = lanes_of(|lane| a[lane].inverse_inertia);
        self.sides.inertias.b = lanes_of(|lane| b[lane].inverse_inertia);
        self.has_arms = true;
        Records::from_array(b.map(|attachment| attachment.velocity))
    }

    /// Finds the line between the anchors, after these displacements.
    #[inline(always)]
    fn measure(&mut self, shifts: &Both) {
        let mut line = self.offset + shifts.relative();
        let mut arms = [Vec2s::default(); 2];
        if self.has_arms {
            arms = [
                self.arms[0].rotated(small_rotation(shifts.a.angular)),
                self.arms[1].rotated(small_rotation(shifts.b.angular)),
            ];
            line += arms[1] - arms[0];
        }
        self.length = line.length();
        let direction = Vec2s::select(
            self.length.simd_gt(ZERO),
            line * (Lanes::ONE / self.length),
            Vec2s { x: Lanes::ONE, y: ZERO },
        );
        self.axis = Axis { direction, lever_a: arms[0].cross(direction), lever_b: arms[1].cross(direction) };
        if self.has_arms {
            self.reaches = arms.map(|arm| arm.dot(direction));
        }
    }

    /// Finds how the anchors' paths curve, at these velocities.
    #[inline(always)]
    fn foresee(&mut self, both: &Both) {
        let (mut across, mut inwards) = (self.axis.direction.cross(both.relative()), ZERO);
        if self.has_arms {
            let [a, b] = [both.a.angular * self.reaches[0], both.b.angular * self.reaches[1]];
            (across, inwards) = (across + b - a, b * both.b.angular - a * both.a.angular);
        }
        self.curving = across * across / self.length.greater(self.stops[1]) - inwards;
    }

    #[inline(always)]
    fn apply(&mut self, both: &mut Both, impulse: Lanes) {
        self.sides.inertias.push_along(both, self.axis, impulse);
        self.applied += self.axis.direction * impulse;
        self.applied_turns[0] += self.axis.lever_a * impulse;
        self.applied_turns[1] += self.axis.lever_b * impulse;
    }

    #[inline]
    fn warm_start(&mut self, plan: &Plan, window: &mut Window, driven: Option<Records>, context: &Context) {
        self.measure(&Both::default());
        let masses = self.sides.gather(window.velocities, driven);
        self.foresee(&masses);
        if self.has_springs {
            let Axis { lever_a, lever_b, .. } = self.axis;
            let compliance_a = masses.a.inverse + self.sides.inertias.a * lever_a * lever_a;
            let compliance_b = masses.b.inverse + self.sides.inertias.b * lever_b * lever_b;
            let shared = compliance_a * plan.sharers[0] + compliance_b * plan.sharers[1];
            self.spring = plan.stiffnesses.spring(compliance_a + compliance_b, shared, &context.slice);
        }
        self.spring_impulse *= context.time_scale;
        self.stop_impulse *= context.time_scale;
        (self.applied, self.applied_turns) = (Vec2s::default(), [ZERO; 2]);
        let sides = self.sides;
        sides.add_to_gains(window.gains, &masses, driven, |gains| {
            self.apply(gains, self.spring_impulse + self.stop_impulse)
        });
    }

    fn absorb(
        &mut self,
        window: &mut Window,
        driven: Option<Records>,
        breaking: Option<&mut Breaking>,
        context: &Context,
    ) -> bool {
        let mut both = self.sides.gather(window.velocities, driven);
        let change = Stop::relaxed(context).correction(self.length, self.stops, both.along(self.axis));
        let impulse = change / self.sides.inertias.compliance(both.inverse_mass(), self.axis, self.axis);
        let share = breaking.map_or(Lanes::ONE, |breaking| {
            breaking.absorb(wrench(self.applied), wrench(self.axis.direction * impulse), &context.slice)
        });
        self.sides.inertias.push_along(&mut both, self.axis, impulse * share);
        self.sides.scatter(both, window.velocities, driven.is_some());
        (change * share).abs().simd_gt(context.slice.negligible_speed).any()
    }

    /// Takes back all but a `share` of what it has given.
    fn give_way(&mut self, window: &mut Window, driven: Option<Records>, share: Lanes) {
        let (mut both, back) = (self.sides.gather(window.velocities, driven), share - 1.0);
        self.sides.inertias.push(&mut both, self.applied * back, self.applied_turns.map(|turn| turn * back));
        self.sides.scatter(both, window.velocities, driven.is_some());
        (self.applied, self.applied_turns) =
            (self.applied * share, self.applied_turns.map(|turn| turn * share));
        (self.spring_impulse, self.stop_impulse) = (self.spring_impulse * share, self.stop_impulse * share);
    }

    #[inline(always)]
    fn solve(&mut self, window: &mut Window, driven: Option<Records>, stop: Stop, substep: f32) {
        let mut both = self.sides.gather(window.velocities, driven);
        self.sides.inertias.push(&mut both, -self.applied, self.applied_turns.map(|turn| -turn));
        (self.applied, self.applied_turns) = (Vec2s::default(), [ZERO; 2]);
        let (compliance, speed) = (
            self.sides.inertias.compliance(both.inverse_mass(), self.axis, self.axis),
            both.along(self.axis),
        );
        if self.has_springs {
            let stretch = self.length - self.rest_length;
            let taut = stretch.simd_gt(ZERO) | self.most_push.simd_gt(ZERO);
            self.spring_impulse = taut
                & self
                    .spring
                    .impulse(stretch, speed + compliance * self.stop_impulse, compliance)
                    .lesser(self.most_push);
        }
        if self.has_stops {
            let speed = speed + compliance * self.spring_impulse + self.curving * (0.5 * substep);
            let overrated = self.stop_impulse.simd_ne(ZERO)
                & ((speed + compliance * self.stop_impulse) * (OVER_RELAXATION - 1.0));
            self.stop_impulse = stop.correction(self.length, self.stops, speed + overrated) / compliance;
        }
        self.apply(&mut both, self.spring_impulse + self.stop_impulse);
        self.sides.scatter(both, window.velocities, driven.is_some());
    }

    #[inline(always)]
    fn relax(&mut self, window: &mut Window, driven: Option<Records>, stop: Stop, context: &Context) {
        if self.has_stops {
            let mut both = self.sides.gather(window.velocities, driven);
            let compliance = self.sides.inertias.compliance(both.inverse_mass(), self.axis, self.axis);
            let impulse = stop.correction(
                self.length,
                self.stops,
                both.along(self.axis) - compliance * self.stop_impulse,
            ) / compliance;
            self.apply(&mut both, impulse - self.stop_impulse);
            self.stop_impulse = impulse;
            self.foresee(&both);
            if context.is_last {
                let per_size = self.stops[1].inverse_or_zero();
                self.strain = Strain {
                    error: excess(self.length, self.stops) * per_size,
                    load: impulse.abs()
                        * compliance
                        * unit_load(LINK_FREQUENCY, context.slice.substep)
                        * per_size,
                    turning: impulse.simd_ne(ZERO) & (self.curving.abs() * per_size).sqrt(),
                };
                self.tuning.follow(&self.strain, context);
            }
            self.sides.scatter(both, window.velocities, driven.is_some());
        }
    }
}

/// A link carries no torque.
fn wrench(impulse: Vec2s) -> Wrench {
    Wrench::new(impulse, ZERO)
}

/// The (cosine, sine) of the angles that a step turns through, from the tangent of their halves.
#[inline(always)]
fn small_rotation(angle: Lanes) -> Vec2s {
    let square = (angle * angle).lesser(Lanes::splat(9.0));
    let tangent = angle * (square * (square * (1.0 / 240.0) + 1.0 / 24.0) + 0.5);
    Vec2s { x: Lanes::ONE - tangent * tangent, y: tangent * 2.0 } * (Lanes::ONE / (tangent * tangent + 1.0))
}
