//! The direct solve, for chains and trees under a heavy load.
//!
//! In lanes, a joint sees only its own two bodies, so light links stretch under a heavy one. Here
//! all joints of a [mechanism](search) are one [system], whose cost is linear in their number.

mod envelope;
mod law;
mod member;
mod search;
mod system;

use std::ops::Range;

use glam::{DVec3, Vec2};
use rustc_hash::FxHashMap;

pub use search::{Mechanism, find_mechanisms};

use super::block::{Applied, Block};
use super::report::{Report, Strain};
use super::response::Stop;
use crate::joints::Joints;
use crate::math::{Lanes, Record, WIDTH};
use crate::solver::context::{Context, Pass};
use crate::solver::window::Window;
use crate::tuning::{BLOCK_JOINT_FREQUENCY, DIRECT_FIRMING, DIRECT_FIRMNESS, DIRECT_MENDING};
use law::Law;
use member::Member;
use system::{Equation, Node, System};

/// The most solves in a pass, and the most with releases alone. Regimes that have not settled by
/// then go on from there in the next.
const MAX_SOLVES: [usize; 2] = [4, 8];

/// The mechanisms of one group. Blocks measure their joints, and keep their impulses.
#[derive(Clone, Debug, Default)]
pub struct Direct {
    blocks: Vec<Block>,
    readings: Vec<Readings>,
    members: Vec<Member>,
    /// Each body's row, and the velocity that its mechanism has given it in this substep.
    bodies: Vec<(u32, Record)>,
    mechanisms: Vec<Extent>,
    system: System,
}

/// One mechanism's share of the lists.
#[derive(Clone, Debug)]
struct Extent {
    members: Range<usize>,
    bodies: Range<usize>,
    /// How many times stiffer its joints are than in lanes.
    firmness: f32,
}

/// What a pass reads of a block in lanes, and the impulses that it finds.
#[derive(Clone, Copy, Debug, Default)]
struct Readings {
    speeds: [Lanes; 3],
    allowed: [Lanes; 2],
    impulses: [Lanes; 3],
    firmness: Lanes,
    /// From the velocities at the end of the last substep.
    curvatures: [Lanes; 3],
}

impl Direct {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.bodies.iter().map(|body| body.0)
    }

    /// Replaces the mechanisms. Their window starts at row `start`.
    pub fn pack(&mut self, mechanisms: &[Mechanism], start: usize, (joints, context): (&Joints, &Context)) {
        let Self { blocks, members, bodies, mechanisms: extents, .. } = self;
        let mut nodes = FxHashMap::default();
        blocks.clear();
        members.clear();
        bodies.clear();
        extents.clear();
        for mechanism in mechanisms {
            let first = [members.len(), bodies.len()];
            let mut node = |row: u32| {
                *nodes.entry(row).or_insert_with(|| {
                    bodies.push((row, Record::default()));
                    bodies.len() - first[1]
                })
            };
            members.extend(mechanism.iter().map(|connection| {
                let nodes = [1, 0].map(|side| connection.ends[side].row().map_or(0, &mut node));
                Member { nodes, ..Member::default() }
            }));
            let firmness = firmness(mechanism, joints, context);
            extents.push(Extent {
                members: first[0]..members.len(),
                bodies: first[1]..bodies.len(),
                firmness,
            });
        }
        let mut by_kind: Vec<_> = mechanisms.iter().flatten().zip(members).collect();
        by_kind.sort_by_key(|(connection, _)| connection.kind as u8);
        for eight in
            by_kind.chunk_by_mut(|a, b| a.0.kind == b.0.kind).flat_map(|alike| alike.chunks_mut(WIDTH))
        {
            for (lane, (_, member)) in eight.iter_mut().enumerate() {
                (member.block, member.lane) = (blocks.len(), lane);
            }
            let connections = std::array::from_fn(|lane| *eight.get(lane).unwrap_or(&eight[0]).0);
            blocks.push(Block::new(&connections, start, joints, context));
        }
        self.readings.clear();
        self.readings.resize(
            self.blocks.len(),
            Readings { firmness: Lanes::splat(DIRECT_FIRMNESS), ..Readings::default() },
        );
        for Extent { members, firmness, .. } in &self.mechanisms {
            for member in &self.members[members.clone()] {
                self.readings[member.block].firmness.as_mut_array()[member.lane] = *firmness;
            }
        }
    }

    /// Returns whether anything was absorbed.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        if pass == Pass::Prepare {
            self.warm_start(window, context);
            return false;
        }
        let soft = Stop::soft(BLOCK_JOINT_FREQUENCY, context);
        let mut stop = Stop::relaxed(context);
        if pass == Pass::Solve {
            stop.softness.rate = DIRECT_MENDING / context.slice.step;
        }
        for (row, gain) in self.bodies.iter_mut().filter(|_| pass == Pass::Solve) {
            let velocity = &mut window.velocities[*row as usize - window.start];
            *velocity = *velocity - std::mem::take(gain);
        }
        for (block, readings) in self.blocks.iter_mut().zip(&mut self.readings) {
            if matches!(pass, Pass::Arrest | Pass::Relax) {
                block.measure(&block.gather(window.shifts, context.elapsed));
            }
            let both = block.gather(window.velocities, 1.0);
            readings.speeds = block.freedoms.map(|freedom| both.along(freedom.axis));
            readings.allowed = stop.allowed(block.freedoms[block.kind.limited].value, block.limits).0;
        }
        let mut fastest = 0.0_f32;
        for index in 0..self.mechanisms.len() {
            let Extent { members, bodies, firmness } = self.mechanisms[index].clone();
            let leak = f64::from((1.0 / soft.softness.share - 1.0) / firmness);
            self.load_nodes(bodies.clone(), window);
            if pass == Pass::Solve {
                self.foresee_dampers(members.clone(), context.slice.substep);
            }
            self.load_equations(members.clone(), pass, stop, context.slice.substep);
            self.settle(members.clone(), pass, leak, context.slice.substep);
            self.store_impulses(members, pass);
            for ((row, gain), node) in self.bodies[bodies].iter_mut().zip(&self.system.nodes[1..]) {
                let (change, velocity) =
                    (record(node.change), &mut window.velocities[*row as usize - window.start]);
                *velocity = *velocity + change;
                *gain = if pass.absorbs() { *gain } else { *gain + change };
                fastest = fastest.max(change.linear.abs().max_element());
            }
        }
        for (block, readings) in self.blocks.iter_mut().zip(&mut self.readings) {
            if pass == Pass::Solve {
                block.applied = Applied::default();
            }
            let total = if pass.absorbs() { &mut block.absorbed } else { &mut block.applied };
            block
                .freedoms
                .iter()
                .zip(readings.impulses)
                .for_each(|(it, impulse)| total.add(&it.axis, impulse));
            if pass == Pass::Relax {
                block.conclude(soft.softness.compliance(), context);
                readings.curvatures = block.curvatures(window, context);
            }
        }
        pass.absorbs() && fastest > context.slice.negligible_speed
    }

    fn warm_start(&mut self, window: &mut Window, context: &Context) {
        for (block, readings) in self.blocks.iter_mut().zip(&mut self.readings) {
            block.prepare(window, context);
            readings.curvatures = block.curvatures(window, context);
        }
        let given: Vec<_> = self.blocks.iter().map(|it| it.pushed(Default::default())).collect();
        let given: Vec<_> = given.into_iter().map(|both| [both.a.to_array(), both.b.to_array()]).collect();
        for Extent { members, bodies, .. } in &self.mechanisms {
            for member in &self.members[members.clone()] {
                for (node, side) in member.nodes.into_iter().zip(&given[member.block]).filter(|it| it.0 > 0) {
                    let gain = &mut self.bodies[bodies.start + node - 1].1;
                    *gain = *gain + side[member.lane];
                }
            }
        }
        for &(row, gain) in &self.bodies {
            let gains = &mut window.gains[row as usize - window.start];
            *gains = *gains + gain;
        }
    }

    fn load_nodes(&mut self, bodies: Range<usize>, window: &Window) {
        let node = |&(row, _): &(u32, Record)| {
            let row = row as usize - window.start;
            let (linear, angular) = (window.velocities[row].inverse, window.shifts[row].inverse);
            Node::new(Vec2::splat(linear).extend(angular).as_dvec3(), window.velocities[row].angular.into())
        };
        self.system.nodes.clear();
        self.system
            .nodes
            .extend([Node::new(DVec3::ZERO, 0.0)].into_iter().chain(self.bodies[bodies].iter().map(node)));
    }

    /// A solve pass finds all impulses anew. A relax pass leaves those of springs alone, and one that
    /// absorbs leaves motors alone too.
    fn load_equations(&mut self, members: Range<usize>, pass: Pass, stop: Stop, substep: f32) {
        self.system.equations.clear();
        for member in &self.members[members] {
            let (block, readings) = (&self.blocks[member.block], &self.readings[member.block]);
            let at = |lanes: &Lanes| f64::from(lanes.as_array()[member.lane]);
            // A damped joint does not go on as it did, and foreseeing that would feed it energy.
            let foresees = pass == Pass::Solve && member.dampers == [0.0; 2];
            for (index, freedom) in block.freedoms.iter().enumerate() {
                let curvature = if foresees { at(&readings.curvatures[index]) } else { 0.0 };
                let (mut law, mut limit, mut motor) = (Law::FREE, 0.0, 0.0);
                if index < block.kind.locked {
                    law.allowed = [-at(&freedom.value) * f64::from(stop.softness.rate) - curvature; 2];
                } else if index == block.kind.limited {
                    law.allowed = readings.allowed.each_ref().map(|speed| at(speed) - curvature);
                    limit = if pass.absorbs() { 0.0 } else { at(&block.limit_impulse) };
                    if pass == Pass::Solve {
                        (law.pull, law.brake) =
                            (-at(&block.spring.pull) * at(&freedom.value), at(&block.spring.brake));
                    }
                }
                if index == block.kind.driven && !pass.absorbs() {
                    (law.target, law.strength) =
                        (at(&block.motor_speed), at(&block.strength) * f64::from(substep));
                    motor = at(&block.motor_impulse);
                }
                let direction = freedom.axis.direction.lane(member.lane).as_dvec2();
                self.system.equations.push(Equation {
                    nodes: member.nodes,
                    jacobian: [
                        -direction.extend(at(&freedom.axis.lever_a)),
                        direction.extend(at(&freedom.axis.lever_b)),
                    ],
                    speed: at(&readings.speeds[index]),
                    given: if pass == Pass::Relax { limit + motor } else { 0.0 },
                    law,
                    regime: law.regime_of(limit, motor),
                    impulse: 0.0,
                });
            }
        }
    }

    /// Chooses the dampers for the loads of the last substep.
    fn foresee_dampers(&mut self, members: Range<usize>, substep: f32) {
        for member in &mut self.members[members] {
            let block = &self.blocks[member.block];
            member.load = 0.0;
            member.bear(
                f64::from(block.applied.linear.lane(member.lane).length() * substep),
                block,
                &mut self.system.nodes,
            );
        }
    }

    /// Solves until the regimes and the dampers fit the impulses.
    fn settle(&mut self, members: Range<usize>, pass: Pass, leak: f64, substep: f32) {
        let (members, system) = (&mut self.members[members], &mut self.system);
        let damped = if pass == Pass::Solve { members } else { &mut [] };
        for (member, equations) in damped.iter().zip(system.equations.chunks_mut(3)) {
            member.brake([0.0; 2], self.blocks[member.block].kind, equations);
        }
        system.solve(leak);
        for solves in 1..MAX_SOLVES[0] + MAX_SOLVES[1] {
            let mut has_changed = system.revise(solves >= MAX_SOLVES[0]);
            for (member, equations) in damped.iter_mut().zip(system.equations.chunks_mut(3)) {
                let (block, impulse) =
                    (&self.blocks[member.block], equations.iter().map(|it| it.jacobian[1] * it.impulse));
                let (load, before) =
                    (impulse.sum::<DVec3>().truncate().length() * f64::from(substep), member.dampers);
                // Dampers have room for half as much again.
                if load > 1.5 * member.load {
                    member.bear(load, block, &mut system.nodes);
                    member.brake(before, block.kind, equations);
                    has_changed |= member.dampers != before;
                }
            }
            if !has_changed {
                break;
            }
            system.solve(leak);
        }
    }

    fn store_impulses(&mut self, members: Range<usize>, pass: Pass) {
        for (member, equations) in self.members[members].iter().zip(self.system.equations.chunks(3)) {
            let (block, readings) = (&mut self.blocks[member.block], &mut self.readings[member.block]);
            let set = |lanes: &mut Lanes, value: f64| lanes.as_mut_array()[member.lane] = value as f32;
            readings.impulses.iter_mut().zip(equations).for_each(|(lanes, it)| set(lanes, it.impulse));
            let shares = |index: usize| {
                let it = &equations[index];
                it.law.shares(it.regime, it.speed_now(&self.system.nodes), it.given + it.impulse)
            };
            if block.has_limits && !pass.absorbs() {
                set(&mut block.limit_impulse, shares(block.kind.limited)[0]);
            }
            if block.has_motors && !pass.absorbs() {
                set(&mut block.motor_impulse, shares(block.kind.driven)[1]);
            }
        }
    }

    pub fn strains(&self, context: &Context) -> impl Iterator<Item = Strain> {
        let slowness = slowness(context);
        let blocks = self.blocks.iter().zip(&self.readings);
        blocks
            .map(move |(block, it)| Strain { sag: block.strain.sag * slowness / it.firmness, ..block.strain })
    }

    pub fn report(&self, report: &mut Report) {
        self.blocks
            .iter()
            .zip(&self.readings)
            .for_each(|(block, it)| block.report(report, Some(it.firmness)));
    }
}

/// How many times stiffer than in lanes a mechanism's joints should be. It follows the load, as a taut
/// chain that cannot stretch at all has no finite tension.
fn firmness(mechanism: &Mechanism, joints: &Joints, context: &Context) -> f32 {
    let reactions = mechanism.iter().map(|it| &joints.reactions[it.slot as usize]);
    let (before, strain) =
        reactions.fold((1.0_f32, 0.0_f32), |(a, b), it| (a.max(it.firmness), b.max(it.strain)));
    let [least, most] =
        DIRECT_FIRMING.map(|factor| before * libm::powf(factor, context.slice.length / context.slice.step));
    (strain * slowness(context)).max(least).min(most).min(DIRECT_FIRMNESS)
}

/// How many times slower errors are mended than in lanes.
fn slowness(context: &Context) -> f32 {
    Stop::soft(BLOCK_JOINT_FREQUENCY, context).softness.rate * context.slice.step / DIRECT_MENDING
}

fn record(change: DVec3) -> Record {
    Record::new(change.truncate().as_vec2(), change.z as f32)
}
