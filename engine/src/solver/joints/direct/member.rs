//! A joint of a mechanism, and the dampers that keep it stable.
//!
//! A taut chain swings sideways faster than a substep can follow. So the part of its geometric stiffness
//! that the masses cannot follow is taken implicitly, which damps that swing.

use super::system::{Equation, Node};
use crate::solver::joints::block::Block;
use crate::solver::joints::kinds::Kind;

#[derive(Clone, Copy, Debug, Default)]
pub struct Member {
    pub block: usize,
    pub lane: usize,
    /// Those of its block's sides `a` and `b`.
    pub nodes: [usize; 2],
    /// The impulse that its dampers are set for, times the substep.
    pub load: f64,
    /// What they add to the brakes of its turn and its swing.
    pub dampers: [f64; 2],
}

impl Member {
    /// Sets the dampers for a larger load.
    pub fn bear(&mut self, load: f64, block: &Block, nodes: &mut [Node]) {
        let length = f64::from(block.freedoms[0].value.as_array()[self.lane]).max(1e-30);
        let [mut turn, mut swing] = [0.0_f64; 2];
        for (node, arm) in self.nodes.into_iter().zip([&block.arms[1], &block.arms[0]]) {
            let (mass, arm) = (nodes[node].mass, f64::from(arm.lane(self.lane).length()));
            turn = turn.max(load * arm - 0.5 * mass.z);
            swing = block.kind.swing.map_or(0.0, |_| swing.max(load / length - 0.25 * mass.x));
            nodes[node].stiffness += (load - self.load) * arm;
        }
        (self.load, self.dampers) = (load, [turn, swing]);
    }

    /// Gives its equations the dampers, in place of those `before`.
    pub fn brake(&self, before: [f64; 2], kind: &Kind, equations: &mut [Equation]) {
        for (damper, index) in [kind.turn].into_iter().chain(kind.swing).enumerate() {
            equations[index].law.brake += self.dampers[damper] - before[damper];
        }
    }
}
