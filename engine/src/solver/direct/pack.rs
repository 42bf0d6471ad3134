//! Lays out the mechanisms that the search has found, for one slice.

use super::contact::Contact;
use super::member::Member;
use super::search::{Constraint, Mechanism};
use super::{Body, Direct, Extent};
use crate::buffer;
use crate::colouring::Strips;
use crate::joints::{Joints, Reaction};
use crate::math::{Scratch, ToScratch, WIDTH};
use crate::pace::stiffness::stiffness_of;
use crate::solver::context::Context;
use crate::solver::joints::{Block, Connection, Stop};
use crate::tuning::{BLOCK_JOINT_FREQUENCY, DIRECT_FIRMING, DIRECT_FIRMNESS, DIRECT_MENDING};

impl Direct {
    /// Deals the mechanisms out, by the first strip that each touches.
    pub fn pack_all(
        all: &mut Vec<Self>,
        mechanisms: &mut [Mechanism],
        strips: Strips,
        sources: (&Joints, &Context),
    ) {
        let first_strip = |it: &Mechanism| strips.of(it.iter().flat_map(Constraint::rows).min().unwrap_or(0));
        mechanisms.sort_by_key(first_strip);
        let by_strip = || mechanisms.chunk_by(|a, b| first_strip(a) == first_strip(b));
        buffer::make_room(all, by_strip().count());
        all.resize_with(by_strip().count(), Self::default);
        let mut nodes = Scratch::filled(0, if all.is_empty() { 0 } else { strips.rows });
        for (direct, mechanisms) in all.iter_mut().zip(by_strip()) {
            direct.start = strips.start(first_strip(&mechanisms[0]));
            direct.pack(mechanisms, &mut nodes, sources);
        }
    }

    /// `nodes` has each row's node in its mechanism, or zero until it has one.
    fn pack(&mut self, mechanisms: &[Mechanism], nodes: &mut [u32], (joints, context): (&Joints, &Context)) {
        self.members.clear();
        self.contacts.clear();
        self.order.clear();
        self.bodies.clear();
        self.mechanisms.clear();
        let constraints = || mechanisms.iter().flat_map(|it| it.iter());
        buffer::make_room(&mut self.members, constraints().filter_map(Constraint::joint).count());
        buffer::make_room(&mut self.contacts, constraints().filter(|it| it.joint().is_none()).count());
        mechanisms.iter().for_each(|mechanism| self.add(mechanism, nodes, joints, context));
        self.rows.clear();
        self.rows.extend(self.bodies.iter().map(|body| (self.start + body.row) as u32));
        self.rows.sort_unstable();

        self.blocks.clear();
        let connections = constraints().filter_map(Constraint::joint);
        let mut by_kind = connections.zip(0..).scratch();
        by_kind.sort_unstable_by_key(|&(connection, member)| (connection.form, member));
        for eight in by_kind.chunk_by(|a, b| a.0.form == b.0.form).flat_map(|alike| alike.chunks(WIDTH)) {
            for (lane, &(_, member)) in eight.iter().enumerate() {
                let member: &mut Member = &mut self.members[member];
                (member.block, member.lane) = (self.blocks.len(), lane);
            }
            let connections = std::array::from_fn(|lane| eight.get(lane).unwrap_or(&eight[0]).0);
            let len = self.blocks.len();
            buffer::make_room(&mut self.blocks, len + 1);
            self.blocks.push(Block::new(connections.each_ref(), self.start, joints, context));
        }
        self.readings.clear();
        buffer::fit(&mut self.readings, self.blocks.len());
        for Extent { members, firmness, .. } in &self.mechanisms {
            for member in &self.members[members.clone()] {
                self.readings[member.block].firmness.as_mut_array()[member.lane] = *firmness;
            }
        }
    }

    fn add(&mut self, mechanism: &Mechanism, nodes: &mut [u32], joints: &Joints, context: &Context) {
        let [members, contacts, bodies] = [self.members.len(), self.contacts.len(), self.bodies.len()];
        let mut node = |row: u32| {
            let node = &mut nodes[row as usize];
            if *node == 0 {
                self.bodies.push(Body { row: row as usize - self.start, ..Body::default() });
                *node = (self.bodies.len() - bodies) as u32;
            }
            *node as usize
        };
        for constraint in mechanism.iter() {
            self.order.push(constraint.joint().is_some());
            match *constraint {
                Constraint::Joint(Connection { ends, .. }) => {
                    self.members
                        .push(Member::between([1, 0].map(|side| ends[side].row().map_or(0, &mut node))));
                }
                Constraint::Contact(lane, [a, b]) => {
                    self.contacts.push((
                        lane,
                        [node(a), if a == b { 0 } else { node(b) }],
                        Contact::default(),
                    ));
                }
            }
        }
        let masses =
            self.bodies[bodies..].iter().map(|body| 1.0 / context.bodies.inverse_mass[self.start + body.row]);
        let (mass, lightest) = (masses.clone().sum(), masses.fold(f32::INFINITY, f32::min));
        let is_anchored = self.members[members..].iter().any(|member| member.nodes.contains(&0));
        let is_tree = self.contacts.len() == contacts
            && mechanism.len() < self.bodies.len() - bodies + usize::from(is_anchored);
        // A heavy body may land at once, so the joints under it cannot wait to firm up.
        let least = if self.contacts.len() > contacts { mass / lightest } else { 1.0 };
        self.mechanisms.push(Extent {
            members: members..self.members.len(),
            contacts: contacts..self.contacts.len(),
            bodies: bodies..self.bodies.len(),
            mass,
            firmness: firmness(mechanism, is_tree, joints, context).max(least).min(DIRECT_FIRMNESS),
        });
    }
}

/// How many times stiffer than in lanes a mechanism's joints should be. Unless they form a tree it follows the load,
/// as a taut chain that cannot stretch at all has no finite tension.
fn firmness(mechanism: &Mechanism, is_tree: bool, joints: &Joints, context: &Context) -> f32 {
    let reactions =
        mechanism.iter().filter_map(Constraint::joint).map(|it| &joints.reactions[it.slot as usize]);
    // A new tree has no sag to take up.
    if is_tree && reactions.clone().all(|it| it.substep == 0.0) {
        return DIRECT_FIRMNESS;
    }
    let slice = context.slice;
    // Errors are mended so many times slower than in lanes, so it takes this much firmness to sag no further.
    let rate_in_lanes = Stop::soft(BLOCK_JOINT_FREQUENCY, context).rate * slice.substep / slice.base_substep;
    let slowness = rate_in_lanes * slice.step / DIRECT_MENDING;
    // One that comes from the lanes starts as yielding as it was there, or it would stop a sagging load with a jerk.
    // But if it had to stiffen there, it needs all of that now.
    let entering =
        |it: &Reaction| 1.0 + slowness * (it.stiffness[0] / stiffness_of(slice.base_substep) - 1.0);
    let last = |it: &Reaction| if it.firmness > 0.0 { it.firmness } else { entering(it) };
    let (before, strain) =
        reactions.fold((1.0_f32, 0.0_f32), |(a, b), it| (a.max(last(it)), b.max(it.strain)));
    let [least, most] = DIRECT_FIRMING.map(|factor| before * libm::powf(factor, slice.length / slice.step));
    if is_tree { most } else { (strain * slowness).max(least).min(most) }
}
