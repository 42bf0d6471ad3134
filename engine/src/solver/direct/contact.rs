//! A contact of a mechanism, and its equations.

use glam::{DVec3, Vec2};

use super::system::Equation;
use crate::math::Record;

/// One direction in which a contact pushes its second side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    jacobian: [DVec3; 2],
    pub impulse: f32,
}

impl Row {
    pub fn new(direction: Vec2, [lever_a, lever_b]: [f32; 2], impulse: f32) -> Self {
        Self {
            jacobian: [-direction.extend(lever_a).as_dvec3(), direction.extend(lever_b).as_dvec3()],
            impulse,
        }
    }

    pub fn turn(impulse: f32) -> Self {
        Self::new(Vec2::ZERO, [1.0; 2], impulse)
    }

    /// How fast, or how far, the sides part along it.
    fn along(&self, [a, b]: [DVec3; 2]) -> f64 {
        self.jacobian[0].dot(a) + self.jacobian[1].dot(b)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    /// The normal at each point, the tangent and the roll.
    pub rows: [Row; 4],
    /// At the start of the slice, and now. A second point that is not there has an infinite gap.
    pub start_gaps: [f32; 2],
    pub gaps: [f32; 2],
    /// The most force against sliding and the most torque against rolling, for a unit of load.
    pub frictions: [f32; 2],
    pub surface_speed: f32,
    pub is_elastic: bool,
    /// The velocity of the second side, if that is an obstacle.
    pub obstacle: Record,
    /// The normal and the tangent impulse of the slice so far.
    pub totals: [f32; 2],
    /// Its load in the substep before the last.
    pub earlier_load: f32,
    /// Its first equation.
    pub first: usize,
}

/// How a pass treats the contacts of one mechanism.
#[derive(Clone, Copy)]
pub struct Terms {
    /// Whether it finds all impulses anew. Otherwise it adds to them.
    pub is_anew: bool,
    /// The speed asked for by a unit of overlap, and that which a unit of open gap allows.
    pub rates: [f64; 2],
    pub softness: f64,
}

impl Contact {
    /// What a lane holds while its contact is borrowed.
    pub fn absent() -> Self {
        Self { start_gaps: [f32::INFINITY; 2], gaps: [f32::INFINITY; 2], ..Self::default() }
    }

    /// The impulse and the turning impulse on each side.
    pub fn impulses(&self) -> [DVec3; 2] {
        [0, 1].map(|side| self.rows.iter().map(|row| row.jacobian[side] * f64::from(row.impulse)).sum())
    }

    /// Finds the gaps, after the sides have moved by `shifts`.
    pub fn measure(&mut self, shifts: [DVec3; 2]) {
        self.gaps = [0, 1].map(|point| self.start_gaps[point] + self.rows[point].along(shifts) as f32);
    }

    /// The rows that can act.
    fn acting(&self) -> impl Iterator<Item = usize> + use<> {
        let [has_second, rubs, resists] =
            [self.start_gaps[1].is_finite(), self.frictions[0] > 0.0, self.frictions[1] > 0.0];
        [true, has_second, rubs, resists]
            .into_iter()
            .zip(0..)
            .filter_map(|(acts, index)| acts.then_some(index))
    }

    pub fn add_equations(
        &mut self,
        nodes: [usize; 2],
        velocities: [DVec3; 2],
        terms: Terms,
        equations: &mut Vec<Equation>,
    ) {
        self.first = equations.len();
        let normals = self.first..self.first + 1 + usize::from(self.start_gaps[1].is_finite());
        let load = f64::from(self.load());
        for index in self.acting() {
            let (row, impulse) = (&self.rows[index], f64::from(self.rows[index].impulse));
            let given = if terms.is_anew { 0.0 } else { impulse };
            let mut equation = Equation {
                nodes,
                jacobian: row.jacobian,
                excess: row.along(velocities),
                softness: terms.softness,
                rest: given,
                given,
                impulse,
                ..Equation::default()
            };
            if let Some(&gap) = self.gaps.get(index) {
                equation.excess += f64::from(gap) * terms.rates[usize::from(gap > 0.0)];
                // After the move, an open contact that braked would swallow the next substep's bounce.
                let may_brake = terms.is_anew || gap <= 0.0 || !self.is_elastic;
                equation.bounds = [0.0, if may_brake { f64::INFINITY } else { impulse }];
            } else {
                let factor = f64::from(self.frictions[index - 2]);
                (equation.bounds, equation.friction) =
                    ([-factor * load, factor * load], Some((normals.clone(), factor)));
                // Friction must not yield, as nothing would bring the bodies back.
                equation.rest = impulse;
                if index == 2 {
                    equation.excess += f64::from(self.surface_speed);
                } else {
                    equation.softness /= factor * factor;
                }
            }
            equations.push(equation);
        }
    }

    pub fn store_impulses(&mut self, equations: &[Equation]) {
        self.rows.iter_mut().for_each(|row| row.impulse = 0.0);
        for (index, equation) in self.acting().zip(&equations[self.first..]) {
            self.rows[index].impulse = equation.impulse as f32;
        }
    }

    fn load(&self) -> f32 {
        self.rows[0].impulse + self.rows[1].impulse
    }

    pub fn begin_substep(&mut self) {
        self.earlier_load = self.load();
    }

    pub fn end_substep(&mut self) {
        self.totals[0] += self.load();
        self.totals[1] += self.rows[2].impulse;
    }

    /// Forgets the part of its impulses that is an impact, beyond the `weight` of its mechanism. The next slice may leave
    /// it to the lanes, which would repeat an impact and could not take it back.
    pub fn keep_lasting_load(&mut self, weight: f32) {
        // Friction may lag behind a load that has gone. The lanes count on none without a load.
        let load = self.load();
        let share = if load > 0.0 { ((1.5 * self.earlier_load + weight) / load).min(1.0) } else { 0.0 };
        self.rows.iter_mut().for_each(|row| row.impulse *= share);
    }
}
