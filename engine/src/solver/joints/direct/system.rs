//! The equations of one mechanism, solved together in double precision.
//!
//! Which limits and motors hold is found by an active set method: solve with the last regimes, move each
//! freedom that does not fit its own to the next, and repeat.

use glam::DVec3;

use super::envelope::Envelope;
use super::law::{Law, Regime};

/// A body. Its vectors have x, y and the turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    pub mass: DVec3,
    spin: f64,
    /// How hard its joints' loads turn it back, times the square of the substep.
    pub stiffness: f64,
    /// With what must be damped of that.
    inverse_mass: DVec3,
    /// What the impulses of this solve add to its velocity.
    pub change: DVec3,
    /// The first unknown that acts on it.
    first: Option<usize>,
}

/// One freedom of one joint.
#[derive(Clone, Copy, Debug)]
pub struct Equation {
    /// Its two nodes. Node 0 stands for all that is not dynamic.
    pub nodes: [usize; 2],
    /// How their velocities add to its speed.
    pub jacobian: [DVec3; 2],
    /// Before this solve, with the impulse `given`.
    pub speed: f64,
    pub given: f64,
    pub law: Law,
    pub regime: Regime,
    /// What this solve adds to `given`.
    pub impulse: f64,
}

/// An equation whose impulse is sought.
#[derive(Clone, Copy, Debug)]
struct Unknown {
    equation: usize,
    /// Whether it is at a limit, or locked. A motor must not yield, as nothing would bring it back.
    yields: bool,
}

#[derive(Clone, Debug, Default)]
pub struct System {
    pub nodes: Vec<Node>,
    /// Three for each joint, in an order that keeps those of one body close.
    pub equations: Vec<Equation>,
    unknowns: Vec<Unknown>,
    envelope: Envelope,
}

/// Dampers between neighbours keep a chain stable up to about twice this stiffness, in its links' inertias.
/// Past that the links themselves are damped, which costs the whole swing some energy.
const FOLLOWED: f64 = 12.0;

impl Node {
    pub fn new(inverse_mass: DVec3, spin: f64) -> Self {
        Self { mass: inverse_mass.recip(), spin, ..Self::default() }
    }

    fn restart(&mut self) {
        let damper = (self.stiffness - FOLLOWED * self.mass.z).max(0.0);
        self.inverse_mass = (self.mass + DVec3::Z * damper).recip();
        (self.change, self.first) = (DVec3::NEG_Z * self.spin * damper * self.inverse_mass.z, None);
    }
}

impl Equation {
    /// Its speed, with the changes so far.
    #[inline]
    pub fn speed_now(&self, nodes: &[Node]) -> f64 {
        self.speed
            + self.jacobian[0].dot(nodes[self.nodes[0]].change)
            + self.jacobian[1].dot(nodes[self.nodes[1]].change)
    }

    /// What a unit impulse does to each node.
    #[inline]
    fn response(&self, nodes: &[Node]) -> [DVec3; 2] {
        [0, 1].map(|side| self.jacobian[side] * nodes[self.nodes[side]].inverse_mass)
    }

    #[inline]
    fn push(&mut self, impulse: f64, nodes: &mut [Node]) {
        self.impulse = impulse;
        for (node, response) in self.nodes.into_iter().zip(self.response(nodes)) {
            nodes[node].change += response * impulse;
        }
    }
}

impl System {
    /// Finds the impulses for the present regimes. Each joint yields by `leak` of what its own impulses
    /// do, which also shares a load among joints that repeat each other.
    pub fn solve(&mut self, leak: f64) {
        let Self { nodes, equations, unknowns, envelope } = self;
        nodes.iter_mut().for_each(Node::restart);
        unknowns.clear();
        for (index, equation) in equations.iter_mut().enumerate() {
            match equation.regime {
                Regime::Sliding(motor) if equation.law.brake == 0.0 => {
                    equation.push(equation.law.pull + motor - equation.given, nodes);
                }
                regime => {
                    unknowns.push(Unknown { equation: index, yields: matches!(regime, Regime::Stopped(_)) })
                }
            }
        }
        envelope.clear();
        for (index, own) in unknowns.iter().enumerate() {
            let equation @ Equation { law, .. } = &equations[own.equation];
            let (goal, yielding) = match equation.regime {
                Regime::Sliding(motor) => ((law.pull + motor) / law.brake, 1.0 / law.brake),
                regime => (law.held_speed(regime).unwrap_or(0.0), 0.0),
            };
            let dynamic = equation.nodes.into_iter().filter(|&node| node > 0);
            let first = dynamic.map(|node| *nodes[node].first.get_or_insert(index)).fold(index, usize::min);
            let response = equation.response(nodes);
            let entry = |column: usize| {
                let (unknown, mut sum) = (unknowns[column], 0.0);
                let other = &equations[unknown.equation];
                for (node, jacobian) in other.nodes.into_iter().zip(other.jacobian) {
                    let side = equation.nodes.iter().position(|&own| own == node);
                    sum += side.map_or(0.0, |side| response[side].dot(jacobian));
                }
                let is_one_block = own.yields && unknown.yields && own.equation / 3 == unknown.equation / 3;
                sum * if is_one_block { 1.0 + leak } else { 1.0 }
                    + if column == index { yielding } else { 0.0 }
            };
            envelope.push(first, entry, goal - equation.speed_now(nodes));
        }
        for (unknown, &impulse) in unknowns.iter().zip(envelope.solve()) {
            equations[unknown.equation].push(impulse, nodes);
        }
    }

    /// Moves each freedom whose regime does not fit to the next. Returns whether there was any.
    /// Releases alone are sure to end, and leave no impulse that a joint could not give.
    pub fn revise(&mut self, only_releases: bool) -> bool {
        let mut any = false;
        for equation in self.equations.iter_mut().filter(|it| it.law.has_pieces()) {
            let (Equation { law, regime, given, impulse, .. }, speed) =
                (*equation, equation.speed_now(&self.nodes));
            let caught = || law.catch(regime, speed).filter(|_| !only_releases);
            if let Some(next) = law.release(regime, speed, given + impulse).or_else(caught) {
                (equation.regime, any) = (next, true);
            }
        }
        any
    }
}
