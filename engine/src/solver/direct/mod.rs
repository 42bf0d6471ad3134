//! The direct solve, for loads that lanes cannot carry.
//!
//! In lanes, a joint or a contact sees only its own two bodies. So light links stretch under a heavy one, a light
//! body gives way between two heavy ones, and a slender column buckles. Here all joints and contacts of a
//! [mechanism](search) are one [system], whose cost is linear in their number.

mod contact;
mod envelope;
mod lane;
mod member;
mod pack;
mod search;
mod system;

use std::cell::RefCell;
use std::ops::Range;

use educe::Educe;
use glam::DVec3;

pub use search::{Mechanism, Search};

use super::context::{Context, Pass};
use super::group::Group;
use super::joints::{Applied, Block, Report, Stop};
use super::window::Window;
use crate::colouring::Strips;
use crate::math::{Lender, Record, Scratch, ToScratch};
use crate::pace::Slice;
use crate::tuning::{BLOCK_JOINT_FREQUENCY, DIRECT_MENDING};
use contact::Contact;
use lane::Lane;
use member::{Member, Readings};
use system::{Equation, Node, System};

/// How often a pass solves again, for dampers that its loads have outgrown.
const MAX_DAMPINGS: usize = 4;

/// How many overloaded joints of a mechanism give way one at a time in a pass. The rest then do so together.
const SINGLE_BREAKS: usize = 8;

/// How much a contact yields, as a share of what its impulse would do to the mass of its whole mechanism.
/// With much less, contacts that repeat each other build up loads that throw the bodies.
const CONTACT_LEAK: f64 = 1e-2;

/// The mechanisms that start in one strip. Blocks measure their joints, and keep their impulses.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Direct {
    /// The rows of their bodies in order, and the row that their window starts at.
    pub rows: Vec<u32>,
    pub start: usize,
    blocks: Vec<Block>,
    readings: Vec<Readings>,
    members: Vec<Member>,
    /// Each contact, with its lane and its nodes.
    contacts: Vec<(Lane, [usize; 2], Contact)>,
    /// Whether each constraint is a joint, in the order of the equations.
    order: Vec<bool>,
    bodies: Vec<Body>,
    mechanisms: Vec<Extent>,
}

thread_local!(static SYSTEM: RefCell<System> = RefCell::default());

#[derive(Clone, Copy, Debug, Default)]
struct Body {
    /// In the window.
    row: usize,
    /// The velocity that its mechanism has given it in this substep, and the [held](Node::held) part of that.
    gain: Record,
    held: DVec3,
}

/// One mechanism's share of the lists.
#[derive(Clone, Debug)]
struct Extent {
    members: Range<usize>,
    contacts: Range<usize>,
    bodies: Range<usize>,
    mass: f32,
    /// How many times stiffer its joints are than in lanes.
    firmness: f32,
}

impl Direct {
    /// The strips that a visit must have to itself: those of its bodies, and one of each far group that it borrows from.
    pub fn claims(&self, strips: Strips, groups: &[Group]) -> Scratch<usize> {
        let far = self.contacts.iter().filter_map(|(lane, ..)| groups[lane.group].far_rows.first());
        let mut claims = self.rows.iter().chain(far).map(|&row| strips.of(row)).scratch();
        claims.sort_unstable();
        claims.dedup();
        claims
    }

    pub fn takes_part(&self, pass: Pass) -> bool {
        matches!(pass, Pass::Prepare | Pass::Lead | Pass::Solve | Pass::Relax)
    }

    pub fn run(&mut self, pass: Pass, window: &mut Window, groups: &Lender<Group, 1>, context: &Context) {
        let in_lanes = |contacts: &mut [(Lane, _, Contact)], visit: fn(Lane, &mut Group, &mut Contact)| {
            for (lane, _, contact) in contacts {
                groups.lend(lane.group..lane.group + 1, |[group]| visit(*lane, &mut group[0], contact));
            }
        };
        match pass {
            Pass::Prepare => {
                in_lanes(&mut self.contacts, |lane, group, contact| {
                    *contact = lane.read(group);
                    contact.gaps = contact.start_gaps;
                    lane.write(group, &Contact::absent());
                });
                self.warm_start(window, context);
            }
            Pass::Lead => {
                in_lanes(&mut self.contacts, |lane, group, contact| {
                    lane.set_gaps(group, [f32::INFINITY; 2]);
                    contact.begin_substep();
                });
                self.solve(true, window, context);
                // The velocities that the bodies will move with are now known, and so are their paths.
                for (block, readings) in self.blocks.iter_mut().zip(&mut self.readings) {
                    readings.curvatures = block.alone().curvatures(window, context);
                }
            }
            _ => self.solve(pass == Pass::Solve, window, context),
        }
        if context.is_last {
            in_lanes(&mut self.contacts, |lane, group, contact| lane.write(group, contact));
        } else if matches!(pass, Pass::Prepare | Pass::Relax) {
            // Bounces stay in lanes.
            in_lanes(&mut self.contacts, |lane, group, contact| lane.set_gaps(group, contact.gaps));
        }
    }

    /// Notes what the remembered impulses give each body. The lanes have added that of the contacts already.
    fn warm_start(&mut self, window: &mut Window, context: &Context) {
        for (block, readings) in self.blocks.iter_mut().zip(&mut self.readings) {
            // Their stiffness in lanes does not count here.
            block.prepare(window, &[0.0], context);
            readings.curvatures = block.alone().curvatures(window, context);
        }
        let given = self.blocks.iter().map(|it| it.pushed(Default::default()));
        let given = given.map(|both| [both.a.to_array(), both.b.to_array()]).scratch();
        for Extent { members, contacts, bodies, .. } in &self.mechanisms {
            let bodies = &mut self.bodies[bodies.clone()];
            for member in &self.members[members.clone()] {
                for (node, side) in member.nodes.into_iter().zip(&given[member.block]).filter(|it| it.0 > 0) {
                    let Body { row, gain, .. } = &mut bodies[node - 1];
                    (*gain, window.gains[*row]) =
                        (*gain + side[member.lane], window.gains[*row] + side[member.lane]);
                }
            }
            for (_, nodes, contact) in &self.contacts[contacts.clone()] {
                for (&node, impulse) in nodes.iter().zip(contact.impulses()).filter(|it| *it.0 > 0) {
                    let Body { row, gain, .. } = &mut bodies[node - 1];
                    *gain = *gain + record(impulse * inverse_mass(window, *row, context));
                }
            }
        }
    }

    /// Before the bodies move, it finds all impulses anew and mends errors. After that, it stops what it began.
    fn solve(&mut self, is_anew: bool, window: &mut Window, context: &Context) {
        let rate = if is_anew { DIRECT_MENDING / context.slice.step } else { 0.0 };
        for Body { row, gain, .. } in self.bodies.iter_mut().filter(|_| is_anew) {
            window.velocities[*row] = window.velocities[*row] - std::mem::take(gain);
            window.velocities[*row].linear *= context.free_axes(window.start + *row);
        }
        for (block, readings) in self.blocks.iter_mut().zip(&mut self.readings) {
            if !is_anew {
                block.alone().follow(window, true, context);
            }
            let both = block.alone().ends(window.velocities, 1.0);
            readings.speeds = block.freedoms.map(|freedom| both.along(freedom.axis));
            block.skew().into_iter().for_each(|[skew, _]| readings.speeds[0] += both.a.linear.dot(skew));
            let stop = Stop { rate, ..Stop::relaxed(context) }.to();
            block.aim_rig(stop);
            readings.allowed = stop.allowed(block.freedoms[block.kind.limited].value, block.limits).0;
        }
        SYSTEM.with_borrow_mut(|system| {
            for index in 0..self.mechanisms.len() {
                self.solve_mechanism(
                    self.mechanisms[index].clone(),
                    system,
                    is_anew,
                    rate.into(),
                    window,
                    context,
                );
            }
        });
        for (block, readings) in self.blocks.iter_mut().zip(&mut self.readings) {
            if is_anew {
                block.applied = Applied::default();
            }
            for (freedom, impulse) in block.freedoms.iter().zip(readings.impulses) {
                block.applied.add(&freedom.axis, impulse);
            }
            if !is_anew {
                let velocities = block.alone().ends(window.velocities, 1.0);
                block.alone().foresee(&velocities);
                block.conclude(context);
                readings.curvatures = block.alone().curvatures(window, context);
            }
        }
    }

    fn solve_mechanism(
        &mut self,
        extent: Extent,
        system: &mut System,
        is_anew: bool,
        rate: f64,
        window: &mut Window,
        context: &Context,
    ) {
        let Self { blocks, readings, .. } = self;
        let order = &self.order
            [extent.members.start + extent.contacts.start..extent.members.end + extent.contacts.end];
        let (members, contacts) = (&mut self.members[extent.members], &mut self.contacts[extent.contacts]);
        let (bodies, slice) = (&mut self.bodies[extent.bodies], context.slice);
        let (substep, node) = (f64::from(slice.substep), |&Body { row, gain, held }: &Body| {
            Node::new(
                inverse_mass(window, row, context),
                [vector(window.velocities[row]), vector(gain), held],
            )
        });
        system.nodes.clear();
        system
            .nodes
            .extend([Node::new(DVec3::ZERO, [DVec3::ZERO; 3])].into_iter().chain(bodies.iter().map(node)));
        let sides = |records: &[Record], nodes: [usize; 2], obstacle: DVec3| {
            nodes.map(|node| if node > 0 { vector(records[bodies[node - 1].row]) } else { obstacle })
        };
        for (_, nodes, contact) in contacts.iter_mut().filter(|_| !is_anew) {
            contact.measure(sides(
                window.shifts,
                *nodes,
                vector(contact.obstacle) * f64::from(context.elapsed),
            ));
        }
        for member in members.iter_mut() {
            (member.load, member.dampers) = (0.0, [0.0; 2]);
            if is_anew {
                member.bear(
                    member.last_load(&blocks[member.block]) * substep,
                    &blocks[member.block],
                    &mut system.nodes,
                );
            }
        }

        // A joint yields as far under a load whatever the substep.
        let leak =
            f64::from((1.0 / Stop::soft(BLOCK_JOINT_FREQUENCY, context).share - 1.0) / extent.firmness);
        let of_joints =
            member::Terms { is_anew, rate, leak: leak * f64::from(slice.base_substep) / substep, substep };
        let softness = CONTACT_LEAK / f64::from(extent.mass);
        let of_contacts = contact::Terms { is_anew, rates: [rate, 1.0 / substep], softness };
        let negligible = 0.01 * f64::from(slice.negligible_speed);
        for _ in 0..MAX_DAMPINGS {
            system.equations.clear();
            let (mut next_member, mut next_contact) = (members.iter_mut(), contacts.iter_mut());
            for &is_joint in order {
                if is_joint && let Some(member) = next_member.next() {
                    member.add_equations(
                        &blocks[member.block],
                        &readings[member.block],
                        of_joints,
                        &mut system.equations,
                    );
                } else if let Some((_, nodes, contact)) = next_contact.next() {
                    let velocities = sides(window.velocities, *nodes, vector(contact.obstacle));
                    contact.add_equations(*nodes, velocities, of_contacts, &mut system.equations);
                }
            }
            system.solve(negligible);
            let mut are_outgrown = false;
            for member in members.iter_mut().filter(|_| is_anew) {
                // Dampers have room for half as much again.
                let (load, before) = (member.solved_load(&system.equations) * substep, member.dampers);
                if load > 1.5 * member.load {
                    member.bear(load, &blocks[member.block], &mut system.nodes);
                    are_outgrown |= member.dampers != before;
                }
            }
            if !are_outgrown {
                break;
            }
        }

        if !is_anew && system.has_gained_energy() {
            system.take_back_held();
            system.solve(negligible);
            members.iter().for_each(|member| member.forget_load(&mut blocks[member.block]));
        }
        for round in 0.. {
            if !give_way(members, blocks, &mut system.equations, (is_anew, &slice), round >= SINGLE_BREAKS) {
                break;
            }
            system.solve(negligible);
        }
        if is_anew {
            system.note_held();
        }

        for member in members {
            member.store_impulses(&mut blocks[member.block], &mut readings[member.block], &system.equations);
        }
        for (.., contact) in contacts {
            contact.store_impulses(&system.equations);
            if !is_anew {
                contact.end_substep();
            }
            if context.is_last {
                contact.keep_lasting_load(slice.speed_per_step * extent.mass * slice.substep / slice.step);
            }
        }
        for (Body { row, gain, held }, node) in bodies.iter_mut().zip(&system.nodes[1..]) {
            *held = node.held;
            (*gain, window.velocities[*row]) =
                (*gain + record(node.change), window.velocities[*row] + record(node.change));
        }
    }

    pub fn report(&self, report: &mut Report) {
        self.blocks
            .iter()
            .zip(&self.readings)
            .for_each(|(block, it)| block.report(report, Some(it.firmness)));
    }
}

/// Holds the most overloaded joint to its strength, or `all` that are overloaded. One that gives way often relieves
/// the others. Returns whether there was any.
fn give_way(
    members: &mut [Member],
    blocks: &[Block],
    equations: &mut [Equation],
    (is_anew, slice): (bool, &Slice),
    all: bool,
) -> bool {
    let overloaded = members.iter_mut().filter_map(|member| {
        Some((member.bearable(&blocks[member.block], equations, is_anew, slice)?, member))
    });
    let mut overloaded: Vec<_> = overloaded.collect();
    overloaded.sort_by(|a, b| a.0.total_cmp(&b.0));
    overloaded.truncate(if all { usize::MAX } else { 1 });
    overloaded.iter_mut().for_each(|(share, member)| member.give_way(*share, equations));
    !overloaded.is_empty()
}

fn inverse_mass(window: &Window, row: usize, context: &Context) -> DVec3 {
    (context.free_axes(window.start + row) * window.velocities[row].inverse)
        .extend(window.shifts[row].inverse)
        .as_dvec3()
}

fn vector(record: Record) -> DVec3 {
    record.linear.extend(record.angular).as_dvec3()
}

fn record(change: DVec3) -> Record {
    Record::new(change.truncate().as_vec2(), change.z as f32)
}
