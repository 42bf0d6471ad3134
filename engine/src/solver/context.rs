//! What every constraint of a pass is told.

use std::f32::consts::TAU;

use crate::bodies::{Column, Store, Table};
use crate::forces::Push;
use crate::math::{Lanes, Lookup, Wrap, lanes_of};
use crate::settings::Settings;

/// One visit to every constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Once a step: measure, and add the last step's impulses to each body's gain.
    Prepare,
    /// Gives pairs that are about to hit their whole rebound.
    Bounce,
    /// Before positions move: holds, and pushes errors out softly.
    Solve,
    /// After positions move: takes back the speed that pushing out gave, and applies friction.
    Relax,
}

/// A constraint as a damped spring, stepped implicitly (Erin Catto's soft constraints).
#[derive(Clone, Copy, Debug)]
pub struct Softness {
    /// The speed asked for, per unit of error.
    pub rate: f32,
    /// The share of the rigid impulse that is applied.
    pub share: f32,
}

impl Softness {
    /// `cycles` is the spring's frequency times the substep.
    pub fn new(cycles: f32, damping_ratio: f32, substep: f32) -> Self {
        let phase = TAU * cycles;
        let stiffness = phase * (2.0 * damping_ratio + phase);
        Self { rate: phase / (2.0 * damping_ratio + phase) / substep, share: stiffness / (1.0 + stiffness) }
    }
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// As they were at the start of the step.
    pub bodies: &'a Table,
    pub obstacles: &'a Table,
    pub pushes: &'a Column<Push>,
    pub wrap: Wrap,
    pub dt: f32,
    pub substeps: u32,
    /// The length of a substep.
    pub substep: f32,
    /// How far into the step positions are.
    pub elapsed: f32,
    /// This substep over the last step's, which scales remembered impulses.
    pub time_scale: f32,
}

impl<'a> Context<'a> {
    pub fn new(
        store: &'a Store,
        pushes: &'a Column<Push>,
        settings: &Settings,
        dt: f32,
        last_substep: f32,
    ) -> Self {
        let substep = dt / settings.substeps as f32;
        Self {
            bodies: &store.dynamic,
            obstacles: &store.obstacles,
            pushes,
            wrap: settings.wrap(),
            dt,
            substeps: settings.substeps,
            substep,
            elapsed: 0.0,
            // After a far shorter step, impulses say more of impacts than of steady loads.
            time_scale: (substep / last_substep).min(4.0),
        }
    }

    /// The speed below which these rows, counted from `start`, do not bounce.
    #[inline]
    pub fn bounce_threshold(&self, start: usize, rows: &Lookup) -> Lanes {
        match self.pushes.uniform() {
            Some(push) => Lanes::splat(push.speed_per_step),
            None => lanes_of(|lane| self.pushes[start + rows.row(lane) as usize].speed_per_step),
        }
    }
}
