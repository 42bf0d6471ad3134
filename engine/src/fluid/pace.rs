//! How stiff the fluid is, and so how finely a step is cut.
//!
//! Real water is so stiff that following its sound would take thousands of substeps. This one is
//! just stiff enough for its depth, its speed and its load, which are measured before each step.

use glam::{DVec2, Vec2};

use super::tuning::*;
use crate::bodies::{Column, Table};
use crate::forces::Push;
use crate::math::Aabb;
use crate::pace::Need;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pace {
    /// Pressure over strain. All fluids share it, so a heavy one cannot overpower a light one's
    /// particles. Zero while there is no fluid.
    pub stiffness: f64,
    /// How long sound takes to cross a spacing, at the least.
    pub beat: f32,
    pub sound_speed: f32,
    /// The substeps that a step takes for it. Zero while there is no fluid.
    pub substeps: u32,
    /// Those that it would take with no cap. Fluid that gets fewer is softer instead.
    pub wanted_substeps: u32,
    /// The slices of the last step.
    pub slices: u32,
}

impl Pace {
    /// What a step of `dt` must be cut into.
    pub fn need(&self, dt: f32) -> Need {
        let slices = self.substeps.div_ceil(SUBSTEPS_PER_SEARCH);
        let substep = dt / self.substeps as f32;
        Need { slice: if slices > 1 { SUBSTEPS_PER_SEARCH as f32 * substep } else { f32::INFINITY }, substep }
    }

    /// The pace of the next step, of `dt` and at most so many substeps.
    pub(super) fn next(self, demand: &Demand, dt: f32, max_substeps: u32) -> Self {
        let (dt, old) = (f64::from(dt), self.stiffness);
        let stiffness_for = |beat: f64| demand.least_mass / (beat * beat);
        let beats = dt * (old / demand.least_mass).sqrt();
        let excess = demand.mean_strain / strain_of(LOAD_COMPRESSION);
        let loaded = old * excess.min(1.0 + STIFFENING * beats * excess);
        let wanted = demand.stiffness.max(loaded);
        let kept = if old > 0.0 {
            (wanted / STEADY_SHARE).max(old / (1.0 + SOFTENING * beats)).max(stiffness_for(dt)).min(old)
        } else {
            stiffness_for(dt)
        };
        let stiffness = wanted.max(kept).min(stiffness_for(dt / (f64::from(max_substeps) * COURANT)));

        let beat = (demand.least_mass / stiffness).sqrt();
        let substeps_for = |stiffness: f64| {
            let sound = (stiffness / demand.least_mass).sqrt() / COURANT;
            (dt * sound.max(demand.viscous_rate / f64::from(VISCOUS_COURANT)) - 1e-6).ceil() as u32
        };
        Self {
            stiffness,
            beat: beat as f32,
            sound_speed: (stiffness / demand.least_density).sqrt() as f32,
            substeps: substeps_for(stiffness).clamp(1, max_substeps),
            wanted_substeps: substeps_for(wanted),
            slices: 0,
        }
    }
}

/// What still pushes back, of a compression that has lasted.
fn strain_of(compression: f64) -> f64 {
    compression * f64::from(1.0 - CREEP)
}

/// What the particles ask of the next step.
pub(super) struct Demand {
    /// Enough for their weight, their speed and their surface tension.
    stiffness: f64,
    mean_strain: f64,
    /// The largest viscosity over spacing².
    viscous_rate: f64,
    least_mass: f64,
    least_density: f64,
}

/// What [`Demand`] is measured from.
pub(super) struct Survey<'a> {
    pub bodies: &'a Table,
    pub awake: usize,
    /// What forces add to each velocity in half of `substep`.
    pub pushes: &'a Column<Push>,
    pub substep: f32,
    /// The box around all obstacles, if there are any.
    pub obstacles: Option<Aabb>,
}

impl Survey<'_> {
    /// There must be a particle.
    pub fn demand(&self, scratch: &mut Vec<f32>) -> Demand {
        let (mut count, mut strain, mut viscous_rate, mut tension) = (0, 0.0, 0.0_f64, 0.0_f64);
        let (mut least_mass, mut least_density) = (f64::INFINITY, f64::INFINITY);
        let (mut densities, mut velocity) = (0.0, DVec2::ZERO);
        for row in self.rows() {
            let fluid = self.bodies.fluid[row].unwrap_or_default();
            let (spacing, density) = (self.spacing(row), self.density(row));
            count += 1;
            strain += f64::from(self.bodies.squeeze[row].strain());
            viscous_rate = viscous_rate.max(f64::from(fluid.viscosity) / (spacing * spacing));
            tension = tension.max(f64::from(fluid.surface_tension) / spacing);
            least_mass = least_mass.min(density * spacing * spacing);
            least_density = least_density.min(density);
            densities += density;
            velocity += self.bodies.velocity(row).as_dvec2();
        }
        let share = 1.0 / f64::from(count);
        // With nothing to run into, moving together asks for nothing.
        let drift = if self.obstacles.is_some() { DVec2::ZERO } else { velocity * share };
        let stiffness = (densities * share * self.head(scratch) / strain_of(WEIGHT_COMPRESSION))
            .max(self.flow_pressure(drift) * SOUND_OVER_FLOW * SOUND_OVER_FLOW)
            .max(tension * STIFFNESS_OVER_TENSION);
        Demand { stiffness, mean_strain: strain * share, viscous_rate, least_mass, least_density }
    }

    /// The mean pressure over density that forces would cause: in a pool, gravity times half the
    /// depth. The middle half of the potentials spans that, wherever the spray has gone.
    fn head(&self, scratch: &mut Vec<f32>) -> f64 {
        let mut quartiles = |value: &dyn Fn(usize) -> f32| {
            scratch.clear();
            scratch.extend(self.rows_in_play().map(value));
            [1, 2, 3].map(|quarter| match scratch.len() {
                0 => 0.0,
                len => *scratch.select_nth_unstable_by(quarter * len / 4, f32::total_cmp).1,
            })
        };
        let middle =
            Vec2::from([&self.bodies.x, &self.bodies.y].map(|column| quartiles(&|row| column[row])[1]));
        let [low, _, high] =
            quartiles(&|row| self.pushes[row].half_kick.linear.dot(self.bodies.position(row) - middle));
        f64::from(high - low) / f64::from(0.5 * self.substep)
    }

    /// Density times speed², where the energy is: a jet counts in full, beside any still pool.
    fn flow_pressure(&self, drift: DVec2) -> f64 {
        let (mut weighted, mut weights) = (0.0, f64::MIN_POSITIVE);
        for row in self.rows_in_play() {
            let squared_speed = (self.bodies.velocity(row).as_dvec2() - drift).length_squared();
            weighted += self.density(row) * squared_speed * squared_speed;
            weights += squared_speed;
        }
        weighted / weights
    }

    fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.awake).filter(|&row| super::is_particle(self.bodies, row))
    }

    /// All but those that have left the obstacles behind, and may fall for ever.
    fn rows_in_play(&self) -> impl Iterator<Item = usize> {
        self.rows().filter(|&row| {
            let position = self.bodies.position(row);
            let outwards = |area: Aabb| position - position.max(area.min).min(area.max);
            self.obstacles.is_none_or(|area| outwards(area).dot(self.bodies.velocity(row)) <= 0.0)
        })
    }

    fn spacing(&self, row: usize) -> f64 {
        2.0 * f64::from(self.bodies.radius[row])
    }

    fn density(&self, row: usize) -> f64 {
        1.0 / (f64::from(self.bodies.inverse_mass[row]) * self.spacing(row) * self.spacing(row))
    }
}
