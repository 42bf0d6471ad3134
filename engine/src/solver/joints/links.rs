//! Springs, ropes and distance joints, which come in the hundred thousands and so go in lanes.
//!
//! Each is a spring and a pair of stops along one line. This file stores them, and [another](super::link_kernel) solves them.

use std::ops::Range;

use educe::Educe;

use super::block::Applied;
use super::breaking::Breaking;
use super::connections::{Attachment, Connection, End};
use super::report::{Outcome, Report, Strain, Tuning};
use super::response::{Spring, Stiffnesses, Stop};
use crate::buffer;
use crate::colouring::Palette;
use crate::joints::Joints;
use crate::math::{Lanes, Level, Lookup, Records, Rows, Vec2s, Vector, WIDTH, lanes_of};
use crate::pace::Reading;
use crate::solver::batches::{Batches, Paired, for_batches, join_alike};
use crate::solver::context::{Context, Pass, stiffer_of};
use crate::solver::sides::{Axis, Both, Sides};
use crate::solver::window::Window;
use crate::tuning::LINK_FREQUENCY;

/// Eight links.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub sides: Sides,
    /// From centre to centre, and from each centre to its anchor, at the start of the slice.
    pub offset: Vec2s,
    pub arms: [Vec2s; 2],
    /// From the first anchor to the second, now.
    pub axis: Axis,
    pub length: Lanes,
    /// How far each arm reaches along that.
    pub reaches: [Lanes; 2],
    /// The acceleration of the length that is due to turning alone.
    pub curving: Lanes,
    /// What the link has given the bodies in this substep.
    pub applied: Applied,
    pub stops: [Lanes; 2],
    pub stop_impulse: Lanes,
    pub rest_length: Lanes,
    pub spring: Spring,
    /// The most that the spring may push.
    pub most_push: Lanes,
    pub spring_impulse: Lanes,
    /// At the end of the slice.
    pub strain: Strain,
    pub tuning: Tuning,
    pub has_arms: bool,
    pub has_springs: bool,
    pub has_stops: bool,
    /// The strengths of its links, if any can break.
    pub breaking: Option<Box<Breaking>>,
    /// Whether it may share a register with the next batch.
    pub joins_next: bool,
}

impl Paired for Batch {
    #[inline(always)]
    fn rows(&self) -> [&Lookup; 2] {
        [&self.sides.a, &self.sides.b]
    }
}

/// What a batch needs only once a slice.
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

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Links {
    batches: Vec<Batch>,
    plans: Vec<Plan>,
    /// Beside each batch, the velocities of second ends that are not dynamic. Otherwise empty.
    driven: Vec<Records>,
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
        for ((batch, plan), members) in self.batches.iter_mut().zip(&mut self.plans).zip(dealt) {
            let connections = members.map(|member| connections[member as usize]);
            *plan = Plan::new(&connections, joints, context);
            *batch = Batch { has_arms: !plan.is_plain, ..Batch::new(&connections, joints, context) };
            [batch.sides.a, batch.sides.b] =
                [0, 1].map(|side| Lookup::new(connections.map(|connection| rows(&connection)[side])));
        }
        join_alike(&mut self.batches, palette.colours(), Batch::runs_like, |it| &mut it.joins_next);
    }

    /// Reads the poses at the start of a slice, and adds the remembered impulses to the bodies' gains.
    #[inline(always)]
    pub fn prepare(&mut self, window: &mut Window, stiffnesses: &[f32], context: &Context) {
        for (index, (batch, plan)) in self.batches.iter_mut().zip(&self.plans).enumerate() {
            let velocities = batch.locate(plan, context, window.start);
            let driven = self.driven.get_mut(index).map(|driven| *driven = velocities).map(|()| velocities);
            batch.warm_start(plan, window, driven, context);
            let of_bodies = stiffer_of(stiffnesses, batch.rows());
            batch.tuning.prepare(of_bodies, batch.curving.abs() / batch.stops[1], context);
        }
    }

    /// Runs any later pass. Returns whether anything was absorbed.
    #[inline(always)]
    pub fn run<L: Vector>(
        &mut self,
        _: Level<L>,
        pass: Pass,
        window: &mut Window,
        context: &Context,
    ) -> bool {
        let (soft, mut any) = (Stop::soft(LINK_FREQUENCY, context), false);
        for_batches!(&mut self.batches, L, |first, mut batches| {
            any |= batches.visit(pass, soft, window, batches.driven(&self.driven, first), context);
        });
        any
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    /// Adds the links whose error is more than `least`. Their window starts at row `start`.
    pub fn read_loads(&self, start: usize, least: f32, readings: &mut Vec<Reading>) {
        for (batch, plan) in self.batches.iter().zip(&self.plans) {
            batch.tuning.read(&batch.strain, &plan.slots, (start, &batch.sides), least, readings);
        }
    }

    pub fn report(&self, report: &mut Report) {
        for (batch, plan) in self.batches.iter().zip(&self.plans) {
            let force = batch.applied.linear * (plan.towards_first / report.terms.substep);
            let mut outcome = Outcome { force, ..Outcome::default() };
            outcome.impulses[..2].copy_from_slice(&[batch.spring_impulse, batch.stop_impulse]);
            let breaking = batch.breaking.as_ref().map(|it| it.seen_from(plan.towards_first));
            report.note(&plan.slots, &outcome, (&batch.strain, &batch.tuning), breaking.as_ref());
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
        let reaction = |lane: usize| &joints.reactions[connections[lane].slot as usize];
        let impulses: [_; WIDTH] = std::array::from_fn(|lane| context.recall(reaction(lane)));
        let impulses = |index: usize| lanes_of(|lane| impulses[lane][index]);
        let [shortest, longest] = [0, 1].map(|side| lanes_of(|lane| joint[lane].range()[side]));
        Self {
            stops: [shortest, longest],
            rest_length: lanes_of(length),
            most_push: lanes_of(|lane| if joint[lane].pull_only { 0.0 } else { f32::INFINITY }),
            spring_impulse: impulses(0),
            stop_impulse: impulses(1),
            tuning: Tuning::new(reaction),
            breaking: Breaking::of(joint, reaction).map(Box::new),
            has_springs: joint.iter().any(|joint| joint.stiffness.is_some()),
            has_stops: longest.is_finite().any(),
            ..Self::default()
        }
    }

    /// Reads the poses at the start of the slice. Returns the velocities of the second ends.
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
        Records::from_array(b.map(|attachment| attachment.velocity))
    }

    /// Whether the two take the same path through the kernel, and that a path for any register.
    fn runs_like(&self, other: &Self) -> bool {
        let features = |it: &Self| [it.has_arms, it.has_springs, it.has_stops];
        self.breaking.is_none() && other.breaking.is_none() && features(self) == features(other)
    }

    /// As the kernel sees it.
    #[inline(always)]
    fn alone(&mut self) -> Batches<'_, Self, Lanes> {
        Batches::at(std::slice::from_mut(self), 0)
    }

    #[inline]
    fn warm_start(&mut self, plan: &Plan, window: &mut Window, driven: Option<Records>, context: &Context) {
        self.alone().measure(&Both::default());
        let masses = self.sides.gather(window.velocities, driven);
        self.alone().foresee(&masses);
        if self.has_springs {
            let Axis { lever_a, lever_b, .. } = self.axis;
            let compliance_a = masses.a.inverse + self.sides.inertias.a * lever_a * lever_a;
            let compliance_b = masses.b.inverse + self.sides.inertias.b * lever_b * lever_b;
            let shared = compliance_a * plan.sharers[0] + compliance_b * plan.sharers[1];
            self.spring = plan.stiffnesses.spring(compliance_a + compliance_b, shared, &context.slice);
        }
        self.spring_impulse *= context.time_scale;
        self.stop_impulse *= context.time_scale;
        let (sides, impulse) = (self.sides, self.spring_impulse + self.stop_impulse);
        sides.add_to_gains(window.gains, &masses, driven, |gains| {
            self.alone().apply(gains, Applied::zero(), impulse)
        });
    }
}
