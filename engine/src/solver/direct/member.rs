//! A joint of a mechanism: its equations, and the dampers that keep it stable.
//!
//! A taut chain swings sideways faster than a substep can follow. So the part of its geometric stiffness
//! that the masses cannot follow is taken implicitly, which damps that swing.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::system::{Equation, Node, UNBOUNDED};
use crate::math::Lanes;
use crate::pace::Slice;
use crate::solver::joints::{Applied, Block};

/// A lock or a spring for each freedom, two limits and a motor.
const MOST_EQUATIONS: usize = 6;

/// What a pass reads of a block in lanes, and the impulses that it finds, for each freedom.
#[derive(Clone, Copy, Debug, Default)]
pub struct Readings {
    pub speeds: [Lanes; 3],
    /// The least and the most speed of the freedom that has limits.
    pub allowed: [Lanes; 2],
    /// From the velocities at the end of the last substep.
    pub curvatures: [Lanes; 3],
    pub impulses: [Lanes; 3],
    pub firmness: Lanes,
}

/// How a pass treats the joints of one mechanism.
#[derive(Clone, Copy)]
pub struct Terms {
    /// Whether it finds all impulses anew. Otherwise it adds to them, and leaves those of springs alone.
    pub is_anew: bool,
    /// The speed asked for by a unit of error.
    pub rate: f64,
    /// How much a joint yields, as a share of what its own impulse does. That also shares a load among joints
    /// that repeat each other.
    pub leak: f64,
    pub substep: f64,
}

/// What an equation of a joint stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Lock,
    Spring,
    Limit,
    Motor,
}

#[derive(Clone, Debug, Default)]
pub struct Member {
    pub block: usize,
    pub lane: usize,
    /// Those of its block's sides `a` and `b`.
    pub nodes: [usize; 2],
    /// The impulse that its dampers are set for, times the substep.
    pub load: f64,
    /// What they add to the brakes of its turn and its swing.
    pub dampers: [f64; 2],
    /// Whether its strength has fixed its impulses in this pass.
    gives_way: bool,
    /// Its first equation, and the freedom and the role of each.
    first: usize,
    roles: ArrayVec<(usize, Role), MOST_EQUATIONS>,
}

impl Member {
    pub fn between(nodes: [usize; 2]) -> Self {
        Self { nodes, ..Self::default() }
    }

    /// Sets the dampers for a larger load.
    pub fn bear(&mut self, load: f64, block: &Block, nodes: &mut [Node]) {
        let length = f64::from(block.freedoms[0].value.as_array()[self.lane]).max(1e-30);
        let [mut turn, mut swing] = [0.0_f64; 2];
        for (side, arm) in [&block.arms[1], &block.arms[0]].into_iter().enumerate() {
            let (node, other) = (self.nodes[side], self.nodes[1 - side]);
            let (mass, mut arm) = (nodes[node].mass, f64::from(arm.lane(self.lane).length()));
            // A body that is pinned, or has no other joint, cannot turn without carrying some mass along.
            if node > 0
                && block.kind.locked > 1
                && (other == 0 || block.is_only_joint_of(1 - side, self.lane))
            {
                arm /= 1.0 + arm * arm / (mass.z / nodes[node].lightest() + mass.z / nodes[other].lightest());
            }
            turn = turn.max(load * arm - 0.5 * mass.z);
            swing =
                block.kind.swing.map_or(0.0, |_| swing.max(load / length - 0.25 * nodes[node].lightest()));
            nodes[node].stiffness += (load - self.load) * arm;
        }
        (self.load, self.dampers) = (load, [turn, swing]);
    }

    pub fn add_equations(
        &mut self,
        block: &Block,
        readings: &Readings,
        terms: Terms,
        equations: &mut Vec<Equation>,
    ) {
        let (lane, kind, Terms { is_anew, rate, leak, substep }) = (self.lane, block.kind, terms);
        let at = |lanes: &Lanes| f64::from(lanes.as_array()[lane]);
        // A damped joint does not go on as it did, and foreseeing that would feed it energy.
        let foresees = is_anew && self.dampers == [0.0; 2];
        self.first = equations.len();
        self.roles.clear();
        self.gives_way = false;
        if block.breaking.as_ref().is_some_and(|it| it.cause_of(lane).is_some()) {
            return;
        }
        for (index, freedom) in block.freedoms.iter().enumerate() {
            let (speed, direction) =
                (at(&readings.speeds[index]), freedom.axis.direction.lane(lane).as_dvec2());
            let skew =
                block.skew().filter(|_| index == 0).map_or(DVec2::ZERO, |[it, _]| it.lane(lane).as_dvec2());
            let jacobian = [
                -(direction - skew).extend(at(&freedom.axis.lever_a)),
                direction.extend(at(&freedom.axis.lever_b)),
            ];
            let base = Equation {
                nodes: self.nodes,
                jacobian,
                excess: speed,
                bounds: UNBOUNDED,
                ..Equation::default()
            };
            let ahead = speed + if foresees { at(&readings.curvatures[index]) } else { 0.0 };
            let compliance = at(&block.compliances[index]);
            let rigid = Equation { softness: leak * compliance, is_rigid: true, ..base.clone() };
            let mut add = |role: Role, equation: Equation| {
                self.roles.push((index, role));
                equations.push(equation);
            };
            if index < kind.locked {
                add(Role::Lock, Equation { excess: ahead + at(&freedom.value) * rate, ..rigid });
                continue;
            }
            if index == kind.limited && block.has_limits {
                let ([least, most], last) = (readings.allowed.each_ref().map(at), at(&block.limit_impulse));
                let sides = [(least, [0.0, f64::INFINITY]), (most, [f64::NEG_INFINITY, 0.0])];
                let sides = if least == most { &[(least, UNBOUNDED)][..] } else { &sides };
                for &(allowed, bounds) in sides.iter().filter(|side| side.0.is_finite()) {
                    let impulse = last.max(bounds[0]).min(bounds[1]);
                    let given = if is_anew { 0.0 } else { impulse };
                    add(
                        Role::Limit,
                        Equation {
                            excess: ahead - allowed,
                            bounds,
                            impulse,
                            given,
                            rest: given,
                            ..rigid.clone()
                        },
                    );
                }
            }
            if index == kind.driven && at(&block.efforts[0]) < 0.0 {
                let (bounds, impulse) =
                    (block.efforts.each_ref().map(|it| at(it) * substep), at(&block.motor_impulse));
                let speed = if kind.swing.is_some() { ahead } else { speed };
                // A motor must not yield, as nothing would bring it back.
                add(
                    Role::Motor,
                    Equation {
                        excess: speed - at(&block.motor_speed),
                        softness: 1e-10 * compliance,
                        bounds,
                        impulse,
                        given: if is_anew { 0.0 } else { impulse },
                        rest: impulse,
                        ..base.clone()
                    },
                );
            }
            let sprung = |lanes: &Lanes| if index == kind.limited { at(lanes) } else { 0.0 };
            let damper =
                |which: usize, of: Option<usize>| if of == Some(index) { self.dampers[which] } else { 0.0 };
            let pull = -sprung(&block.spring.pull) * at(&freedom.value);
            let brake = sprung(&block.spring.brake) + damper(0, Some(kind.turn)) + damper(1, kind.swing);
            if is_anew && brake > 0.0 {
                add(Role::Spring, Equation { softness: 1.0 / brake, rest: pull, ..base });
            } else if is_anew && pull != 0.0 {
                add(Role::Spring, Equation { bounds: [pull; 2], ..base });
            }
        }
    }

    /// The size of its linear impulse in the last solve.
    pub fn solved_load(&self, equations: &[Equation]) -> f64 {
        let own = &equations[self.first..][..self.roles.len()];
        own.iter().map(|it| it.jacobian[1].truncate() * it.impulse).sum::<DVec2>().length()
    }

    /// The same in the last substep.
    pub fn last_load(&self, block: &Block) -> f64 {
        f64::from(block.applied.linear.lane(self.lane).length())
    }

    /// Forgets its impulse before the move, which has been taken back.
    pub fn forget_load(&self, block: &mut Block) {
        let Applied { linear, turns: [first, second] } = &mut block.applied;
        [&mut linear.x, &mut linear.y, first, second]
            .into_iter()
            .for_each(|lanes| lanes.as_mut_array()[self.lane] = 0.0);
    }

    /// What the last solve has added to the impulse of each freedom.
    fn added(&self, equations: &[Equation]) -> [f64; 3] {
        let mut added = [0.0; 3];
        for (&(freedom, _), equation) in self.roles.iter().zip(&equations[self.first..]) {
            added[freedom] += equation.impulse - equation.given;
        }
        added
    }

    /// The share of that which its strength allows, if it is not all.
    pub fn bearable(
        &self,
        block: &Block,
        equations: &[Equation],
        is_anew: bool,
        slice: &Slice,
    ) -> Option<f32> {
        let breaking = block.breaking.as_ref().filter(|_| !self.gives_way && !self.roles.is_empty())?;
        let (given, mut wanted) =
            (if is_anew { Applied::default() } else { block.applied }, Applied::default());
        for (freedom, impulse) in block.freedoms.iter().zip(self.added(equations)) {
            wanted.add(&freedom.axis, Lanes::splat(impulse as f32));
        }
        let shares = breaking.bearable(block.wrench(&given), block.wrench(&wanted), slice);
        Some(shares.as_array()[self.lane]).filter(|&share| share < 1.0)
    }

    /// Fixes its impulses at that `share`, for the next solve.
    pub fn give_way(&mut self, share: f32, equations: &mut [Equation]) {
        for equation in &mut equations[self.first..][..self.roles.len()] {
            equation.bounds = [equation.given + (equation.impulse - equation.given) * f64::from(share); 2];
        }
        self.gives_way = true;
    }

    pub fn store_impulses(&self, block: &mut Block, readings: &mut Readings, equations: &[Equation]) {
        let (added, mut limit, mut motor) = (self.added(equations), 0.0, 0.0);
        for (&(_, role), equation) in self.roles.iter().zip(&equations[self.first..]) {
            limit += if role == Role::Limit { equation.impulse } else { 0.0 };
            motor += if role == Role::Motor { equation.impulse } else { 0.0 };
        }
        let set = |lanes: &mut Lanes, value: f64| lanes.as_mut_array()[self.lane] = value as f32;
        readings.impulses.iter_mut().zip(added).for_each(|(lanes, impulse)| set(lanes, impulse));
        set(&mut block.limit_impulse, limit);
        set(&mut block.motor_impulse, motor);
    }
}
