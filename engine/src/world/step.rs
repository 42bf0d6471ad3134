//! One step, stage by stage.

use std::time::Instant;

use super::World;
use crate::bodies::Load;
use crate::error::{Error, check};
use crate::math::wrap_angle;
use crate::narrow::Scene;
use crate::solver::Context;
use crate::stats::{Stage, Stats};
use crate::tuning::SINGLE_STRIP;
use crate::{Vec2, advance};

impl World {
    /// Advances the world by `dt`, in the caller's rayon pool. A step of zero does nothing.
    ///
    /// Contacts are as stiff as the substeps allow, so keep `dt` fixed.
    pub fn step(&mut self, dt: f32) -> Result<(), Error> {
        check::that(dt == 0.0 || (1e-12..=1e12).contains(&dt), "dt", dt, "zero, or between 1e-12 and 1e12")?;
        match (dt, self.store.awake) {
            (0.0, _) => {}
            (_, ..=SINGLE_STRIP) => self.run_stages(dt),
            // Entering the pool once spares each parallel pass from waiting on a latch.
            _ => rayon::scope(|_| self.run_stages(dt)),
        }
        Ok(())
    }

    fn run_stages(&mut self, dt: f32) {
        let (mut stats, clock) = (Stats::default(), &mut Instant::now());
        self.aim_at_targets(dt);
        // Fast fluid needs its neighbours found more often than once a step.
        let slices = self.fluid_slices(dt);
        for _ in 0..slices {
            self.run_slice(dt / slices as f32, &mut stats, clock);
        }
        self.stop_at_targets();
        self.store.dynamic.load.reset(self.store.dynamic.len(), Load::default());
        self.time += f64::from(dt);

        self.tend_soft_bodies();
        self.run_sources(dt);
        self.update_sensors();
        stats.lap(Stage::Events, clock);
        self.stats = stats;
    }

    fn run_slice(&mut self, dt: f32, stats: &mut Stats, clock: &mut Instant) {
        self.find_pairs(dt);
        stats.lap(Stage::Broad, clock);
        self.forces.update(&self.store, self.settings.gravity, dt, self.settings.substeps);
        stats.lap(Stage::Forces, clock);
        self.press_soft_bodies(dt);
        self.solve_fluid(dt);
        stats.lap(Stage::Fluid, clock);

        let Self { store, obstacles, broad, narrow, solver, forces, settings, .. } = self;
        narrow.update(broad, Scene { store, obstacles, pushes: &forces.pushes, wrap: settings.wrap(), dt });
        stats.lap(Stage::Narrow, clock);
        let context = Context::new(store, &forces.pushes, settings, dt, solver.substep);
        solver.pack(broad, narrow, &context);
        stats.lap(Stage::Colouring, clock);
        solver.solve(context);
        stats.lap(Stage::Solver, clock);

        self.count(stats);
        self.advance(dt);
        stats.lap(Stage::Advance, clock);
    }

    fn find_pairs(&mut self, dt: f32) {
        self.obstacles.update(&self.store.obstacles, std::mem::take(&mut self.store.obstacles_changed), dt);
        self.broad.update(&mut self.store, self.settings.wrap(), dt);
    }

    fn advance(&mut self, dt: f32) {
        let Self { store, solver, obstacles, .. } = self;
        advance::guard(store, self.broad.grid.len(), &obstacles.fixed, &mut solver.motions);
        let mut broken =
            advance::bodies(&mut store.dynamic, store.awake, &solver.motions, self.settings.wrap());
        broken.extend(advance::obstacles(&mut store.obstacles, &obstacles.kinematic_rows, dt));
        self.last_dt = dt;
        self.index.invalidate();
        broken.into_iter().for_each(|id| self.put_aside(id));
    }

    fn aim_at_targets(&mut self, dt: f32) {
        for (&id, &(position, angle)) in &self.targets {
            let (row, obstacles) = (self.store.place(id).row, &mut self.store.obstacles);
            obstacles.set_velocity(row, (position - obstacles.position(row)) / dt);
            obstacles.spin[row] = wrap_angle(angle - obstacles.angle[row]) / dt;
        }
    }

    fn stop_at_targets(&mut self) {
        for (id, (position, angle)) in std::mem::take(&mut self.targets) {
            let (row, obstacles) = (self.store.place(id).row, &mut self.store.obstacles);
            obstacles.set_position(row, position);
            obstacles.set_velocity(row, Vec2::ZERO);
            (obstacles.angle[row], obstacles.spin[row]) = (angle, 0.0);
        }
    }

    fn count(&self, stats: &mut Stats) {
        let census = self.solver.census();
        (stats.contacts, stats.colours, stats.deepest_overlap) =
            (census.contacts, census.colours, census.deepest_overlap);
        (stats.sorted, stats.loose, stats.crowded) =
            (self.broad.sorted, self.broad.loose_count(), self.broad.crowded);
        stats.awake = self.store.awake;
    }
}
