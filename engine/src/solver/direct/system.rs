//! The equations of one mechanism, solved together in double precision.
//!
//! Each equation has an impulse between two bounds, which makes a quadratic programme in a box. An active set
//! method solves it: find the impulses that are clear of their bounds, go towards them until one meets a
//! bound, and repeat. Every move lowers the energy and keeps within the bounds, so it is safe to stop early.

use std::ops::Range;

use glam::DVec3;

use super::envelope::Envelope;

/// The most factorisations in a pass. What has not settled by then goes on from there in the next.
const MAX_SOLVES: usize = 24;

/// How many of those may be [leaps](System::leap).
const MAX_LEAPS: usize = 4;

/// How often a pass fits the bounds of friction to the loads that it has found.
const MAX_REFITS: usize = 3;

/// The share of its kinetic energy that the error of foreseeing its paths may give a mechanism in a substep.
const MAX_GAIN: f64 = 0.03;

pub const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// Dampers between neighbours keep a chain stable up to about twice this stiffness, in its links' inertias.
/// Past that the links themselves are damped, which costs the whole swing some energy.
const FOLLOWED: f64 = 12.0;

/// Friction's bounds are left as they are while they are within this share of what its load allows.
const FRICTION_SLACK: f64 = 0.02;

/// A body. Its vectors have x, y and the turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    pub mass: DVec3,
    /// Before this solve, and the part of that which its mechanism has given it in this substep.
    velocity: DVec3,
    gain: DVec3,
    /// The part of the gain that is from rigid joints before the move, and how much of it this solve takes back.
    pub held: DVec3,
    taken_back: DVec3,
    /// How hard its joints' loads turn it back, times the square of the substep.
    pub stiffness: f64,
    /// With what must be damped of that.
    inverse_mass: DVec3,
    /// What the impulses of this solve add to its velocity.
    pub change: DVec3,
    /// The first unknown that acts on it.
    first: Option<usize>,
}

impl Node {
    pub fn new(inverse_mass: DVec3, [velocity, gain, held]: [DVec3; 3]) -> Self {
        Self { mass: inverse_mass.recip(), velocity, gain, held, ..Self::default() }
    }

    /// Its mass along an axis that is not locked.
    pub fn lightest(&self) -> f64 {
        self.mass.x.min(self.mass.y)
    }

    fn restart(&mut self) {
        let damper = (self.stiffness - FOLLOWED * self.mass.z).max(0.0);
        self.inverse_mass = (self.mass + DVec3::Z * damper).recip();
        self.change = DVec3::NEG_Z * self.velocity.z * damper * self.inverse_mass.z - self.taken_back;
    }
}

/// One direction in which a joint or a contact acts.
///
/// Where its impulse is clear of the bounds, `excess + softness × (impulse − rest)` becomes zero.
#[derive(Clone, Debug, Default)]
pub struct Equation {
    /// Its two nodes. Node 0 stands for all that is not dynamic.
    pub nodes: [usize; 2],
    /// How their velocities add to its speed.
    pub jacobian: [DVec3; 2],
    /// How far its speed is above the one that it asks for, before this solve.
    pub excess: f64,
    pub softness: f64,
    pub rest: f64,
    pub bounds: [f64; 2],
    /// For friction: the equations whose impulses set its bounds, and the factor.
    pub friction: Option<(Range<usize>, f64)>,
    /// The part of its impulse that the velocities hold already.
    pub given: f64,
    /// A guess, and then the answer.
    pub impulse: f64,
    pub is_free: bool,
    /// Whether it is a lock or a limit of a joint, which can do no work.
    pub is_rigid: bool,
}

impl Equation {
    /// What is left to be made zero, with the changes so far.
    #[inline]
    fn residual(&self, nodes: &[Node]) -> f64 {
        let change = |side: usize| self.jacobian[side].dot(nodes[self.nodes[side]].change);
        self.excess + change(0) + change(1) + self.softness * (self.impulse - self.rest)
    }

    /// What a unit impulse does to each node.
    #[inline(always)]
    fn response(&self, nodes: &[Node]) -> [DVec3; 2] {
        let ([a, b], [of_a, of_b]) = (self.nodes, self.jacobian);
        [of_a * nodes[a].inverse_mass, of_b * nodes[b].inverse_mass]
    }

    #[inline]
    fn move_to(&mut self, impulse: f64, nodes: &mut [Node]) {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        for (node, response) in self.nodes.into_iter().zip(self.response(nodes)) {
            nodes[node].change += response * change;
        }
    }

    fn within_bounds(&self, impulse: f64) -> f64 {
        impulse.max(self.bounds[0]).min(self.bounds[1])
    }

    /// The bound that a `step` leads to, and the share of the step that gets there.
    fn room(&self, step: f64) -> (f64, f64) {
        let bound = self.bounds[usize::from(step > 0.0)];
        (bound, if step == 0.0 { f64::INFINITY } else { (bound - self.impulse) / step })
    }
}

#[derive(Clone, Debug, Default)]
pub struct System {
    pub nodes: Vec<Node>,
    /// In an order that keeps those of one body close.
    pub equations: Vec<Equation>,
    /// The equations that are free.
    unknowns: Vec<usize>,
    envelope: Envelope,
}

impl System {
    /// Finds the impulses, and what they do to the nodes. A bound holds against speeds that are `negligible`.
    pub fn solve(&mut self, negligible: f64) {
        let Self { nodes, equations, .. } = self;
        nodes.iter_mut().for_each(Node::restart);
        for equation in equations {
            let guess = equation.within_bounds(equation.impulse);
            equation.impulse = equation.given;
            equation.move_to(guess, nodes);
            equation.is_free = equation.bounds[0] < guess && guess < equation.bounds[1];
        }
        // With friction, leaps seldom settle.
        let leaps = if self.equations.iter().any(|it| it.friction.is_some()) { 0 } else { MAX_LEAPS };
        if (0..leaps).any(|_| self.leap(negligible)) {
            return;
        }
        let mut refits = 0..MAX_REFITS;
        for _ in leaps..MAX_SOLVES {
            if self.advance()
                && !((refits.next().is_some() && self.bound_friction()) | self.release(negligible))
            {
                return;
            }
        }
        // The guess may have been an impact that is over. What is left of it must not push, and joints must hold.
        self.scale_back();
        self.equations.iter_mut().for_each(|it| it.is_free = it.bounds == UNBOUNDED);
        self.advance();
    }

    /// Notes what the rigid parts of joints have given each node.
    pub fn note_held(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.held = DVec3::ZERO);
        for equation in self.equations.iter().filter(|it| it.is_rigid) {
            for (node, response) in equation.nodes.into_iter().zip(equation.response(&self.nodes)) {
                self.nodes[node].held += response * equation.impulse;
            }
        }
    }

    /// Whether what joints held with before the move has given the bodies energy, now that they have turned.
    /// That happens where a chain snaps taut or whips faster than its paths can be foreseen.
    pub fn has_gained_energy(&self) -> bool {
        let (mut gained, mut energy) = (0.0, 0.0);
        for node in &self.nodes[1..] {
            let mass = DVec3::select(node.mass.is_finite_mask(), node.mass, DVec3::ZERO);
            let (velocity, gain) = (node.velocity + node.change, node.gain + node.change);
            gained += mass.dot(node.held * velocity - 0.5 * gain * gain);
            energy += mass.dot(0.5 * velocity * velocity);
        }
        gained > MAX_GAIN * energy
    }

    /// Makes the next solve take that back, and hold only as the bodies now stand. That can only lose energy.
    pub fn take_back_held(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.taken_back = node.held);
        self.equations.iter_mut().filter(|it| it.is_rigid).for_each(|it| (it.given, it.rest) = (0.0, 0.0));
    }

    /// Takes back the share of all that it has added that lowers the energy most.
    fn scale_back(&mut self) {
        let (mut slope, mut curvature) = (0.0, 0.0);
        for it in self.equations.iter().filter(|it| it.bounds[0] < it.bounds[1]) {
            let added = it.impulse - it.within_bounds(it.given);
            slope += added * it.residual(&self.nodes);
            curvature += added * added * it.softness;
        }
        for node in self.nodes.iter().skip(1) {
            curvature +=
                (node.change * node.change / node.inverse_mass.max(DVec3::splat(1e-300))).element_sum();
        }
        let share = (slope / curvature).min(1.0);
        if share > 0.0 {
            for it in self.equations.iter_mut() {
                let to = it.impulse - share * (it.impulse - it.within_bounds(it.given));
                it.move_to(to, &mut self.nodes);
            }
        }
    }

    /// Takes the free impulses all the way, and then holds all that are out of bounds and frees all that press
    /// away from theirs. That is quick for many motors at once, but may go round in circles. Returns whether it is done.
    fn leap(&mut self, negligible: f64) -> bool {
        self.factorise();
        for (&index, &step) in self.unknowns.iter().zip(self.envelope.solve()) {
            let equation = &mut self.equations[index];
            equation.move_to(equation.impulse + step, &mut self.nodes);
        }
        let mut is_done = !self.release(negligible);
        for equation in self.equations.iter_mut().filter(|it| it.within_bounds(it.impulse) != it.impulse) {
            equation.move_to(equation.within_bounds(equation.impulse), &mut self.nodes);
            (equation.is_free, is_done) = (false, false);
        }
        is_done
    }

    /// Sets up the system of the free equations.
    fn factorise(&mut self) {
        let Self { nodes, equations, unknowns, envelope } = self;
        unknowns.clear();
        unknowns.extend((0..equations.len()).filter(|&index| equations[index].is_free));
        nodes.iter_mut().for_each(|node| node.first = None);
        envelope.clear();
        for (index, equation) in unknowns.iter().map(|&it| &equations[it]).enumerate() {
            let dynamic = equation.nodes.into_iter().filter(|&node| node > 0);
            let first = dynamic.map(|node| *nodes[node].first.get_or_insert(index)).fold(index, usize::min);
            let response = equation.response(nodes);
            let entry = |column: usize| {
                let (other, mut sum) = (&equations[unknowns[column]], 0.0);
                for (node, jacobian) in other.nodes.into_iter().zip(other.jacobian) {
                    let side = equation.nodes.iter().position(|&own| own == node);
                    sum += side.map_or(0.0, |side| response[side].dot(jacobian));
                }
                if column == index { sum + equation.softness } else { sum }
            };
            envelope.push(first, entry, -equation.residual(nodes));
        }
    }

    /// Moves the free impulses towards where all their equations hold. Returns whether they got there.
    fn advance(&mut self) -> bool {
        self.factorise();
        let Self { nodes, equations, unknowns, envelope } = self;
        let steps = unknowns.iter().zip(envelope.solve());
        let share = steps.clone().map(|(&index, &step)| equations[index].room(step).1).fold(1.0, f64::min);
        for (&index, &step) in steps {
            let equation = &mut equations[index];
            let (bound, room) = equation.room(step);
            equation.is_free = room > share;
            let impulse = if equation.is_free {
                equation.within_bounds(equation.impulse + share * step)
            } else {
                bound
            };
            equation.move_to(impulse, nodes);
        }
        share == 1.0
    }

    /// Frees the impulses that press away from their bounds. Returns whether there was any.
    fn release(&mut self, negligible: f64) -> bool {
        let mut any = false;
        for equation in self.equations.iter_mut().filter(|it| !it.is_free) {
            let (residual, [least, most]) = (equation.residual(&self.nodes), equation.bounds);
            equation.is_free = residual < -negligible && equation.impulse < most
                || residual > negligible && equation.impulse > least;
            any |= equation.is_free;
        }
        any
    }

    /// Fits the bounds of friction to the loads. Returns whether that has changed an impulse.
    fn bound_friction(&mut self) -> bool {
        let mut any = false;
        for index in 0..self.equations.len() {
            let Some((normals, factor)) = self.equations[index].friction.clone() else { continue };
            let limit = factor * self.equations[normals].iter().map(|it| it.impulse).sum::<f64>();
            let equation = &mut self.equations[index];
            if (limit - equation.bounds[1]).abs() > FRICTION_SLACK * limit {
                equation.bounds = [-limit, limit];
                if equation.impulse.abs() > limit {
                    equation.move_to(limit.copysign(equation.impulse), &mut self.nodes);
                    (equation.is_free, any) = (false, true);
                }
            }
        }
        any
    }
}
