//! One step, stage by stage.

use std::time::Instant;

use super::World;
use crate::bodies::Load;
use crate::error::{Error, check};
use crate::events::BrokenJoint;
use crate::handle::Handle;
use crate::joints::JointId;
use crate::narrow::Inputs;
use crate::solver::{Context, Motions};
use crate::stats::{Stage, Stats};
use crate::{advance, parallel};

impl World {
    /// Advances the world by `dt`, in the caller's rayon pool. A step of zero does nothing.
    ///
    /// Contacts are as stiff as the substeps allow, so keep `dt` fixed.
    ///
    /// # Errors
    ///
    /// If `dt` is neither zero nor between 1e-12 and 1e12.
    pub fn step(&mut self, dt: f32) -> Result<(), Error> {
        check::that(dt == 0.0 || (1e-12..=1e12).contains(&dt), "dt", dt, "zero, or between 1e-12 and 1e12")?;
        if dt > 0.0 {
            self.stats.parallel = parallel::lead(self.store.awake, || self.run_stages(dt));
        }
        Ok(())
    }

    fn run_stages(&mut self, dt: f32) {
        self.stats = Stats::default();
        self.events.begin_step();
        self.aim_at_targets(dt);
        // Fast fluid needs its neighbours found more often than once a step.
        let slices = self.timed(Stage::Fluid, Self::count_slices, dt);
        let slice = dt / slices as f32;
        for _ in 0..slices {
            self.timed(Stage::Broad, Self::find_pairs, slice);
            self.timed(Stage::Forces, Self::sum_forces, slice);
            self.timed(Stage::Fluid, Self::prepare_pressure, slice);
            self.timed(Stage::Narrow, Self::find_contacts, slice);
            self.timed(Stage::Colouring, Self::colour, slice);
            self.timed(Stage::Solver, Self::solve, slice);
            self.timed(Stage::Events, Self::observe, slice);
            self.timed(Stage::Advance, Self::advance, slice);
        }
        self.timed(Stage::Events, Self::conclude, dt);
    }

    fn timed<Output>(&mut self, stage: Stage, run: fn(&mut Self, f32) -> Output, dt: f32) -> Output {
        let start = Instant::now();
        let output = run(self, dt);
        self.stats.charge(stage, start.elapsed());
        output
    }

    fn count_slices(&mut self, dt: f32) -> u32 {
        if !self.fluid.is_needed(&self.store) {
            return 1;
        }
        // The pace follows the forces and the obstacles as they are now, not as in the last step.
        self.sum_forces(dt);
        self.obstacles.update(&self.store.obstacles, self.store.obstacles_changed, dt);
        self.fluid.set_pace(&self.store, &self.obstacles, &self.forces.pushes, self.settings.substeps, dt)
    }

    fn find_pairs(&mut self, dt: f32) {
        let obstacles_changed = std::mem::take(&mut self.store.obstacles_changed);
        self.obstacles.update(&self.store.obstacles, obstacles_changed, dt);
        self.wake_approached(dt);
        self.broad.update(&mut self.store, self.settings.wrap(), dt);
        self.joints.changed |= obstacles_changed || self.broad.sorted;
    }

    fn sum_forces(&mut self, dt: f32) {
        self.forces.update(&self.store, self.settings.gravity, dt, self.settings.substeps);
    }

    fn prepare_pressure(&mut self, dt: f32) {
        self.soft_bodies.locate(&self.store, &self.joints);
        self.fluid.prepare(&self.store, &self.obstacles, &self.settings, dt);
    }

    fn find_contacts(&mut self, dt: f32) {
        let Self { store, obstacles, forces, settings, .. } = self;
        self.narrow.update(
            &self.broad,
            Inputs { store, obstacles, pushes: &forces.pushes, wrap: settings.wrap(), dt },
        );
    }

    fn colour(&mut self, dt: f32) {
        let context = Context::new(&self.store, &self.forces.pushes, &self.settings, dt, self.solver.substep);
        self.solver.pack(&self.broad, &mut self.narrow, &context);
        if std::mem::take(&mut self.joints.changed) {
            self.solver.pack_joints(&self.joints, &self.store, &context);
        }
    }

    fn solve(&mut self, dt: f32) {
        let context = Context::new(&self.store, &self.forces.pushes, &self.settings, dt, self.solver.substep);
        let is_pressing = self.fluid.pace.slices > 0 || self.soft_bodies.arena.len > 0;
        let press = |motions: &mut Motions, context: &Context| {
            self.fluid.substep(motions, context);
            self.soft_bodies.substep(motions, context);
        };
        self.solver.solve(context, is_pressing.then_some(press));
    }

    fn observe(&mut self, dt: f32) {
        self.events.observe(&self.store, &self.solver, &self.forces.pushes, dt);
        self.count();
    }

    fn conclude(&mut self, dt: f32) {
        self.time += f64::from(dt);
        self.store.dynamic.load.reset(self.store.dynamic.len(), Load::default());
        self.events.end_step(&self.store);
        self.settle(dt);
        self.stop_at_targets();
        self.tend_soft_bodies();
        self.run_sources(dt);
        self.update_sensors();
    }

    fn break_joints(&mut self) {
        for slot in self.solver.report_joints(&mut self.joints.reactions) {
            let joint =
                JointId(Handle { slot, generation: self.joints.arena.slots.generations[slot as usize] });
            let broken = self
                .detach(joint)
                .map(|attached| BrokenJoint { joint, bodies: (attached.first, attached.second) });
            self.events.broken.extend(broken);
        }
    }

    fn advance(&mut self, dt: f32) {
        let Self { store, solver, obstacles, .. } = self;
        self.soft_bodies.guard(store, self.broad.grid.len(), &mut solver.motions, dt);
        advance::guard(store, self.broad.grid.len(), &obstacles.fixed, &mut solver.motions);
        let mut broken =
            advance::bodies(&mut store.dynamic, store.awake, &solver.motions, self.settings.wrap());
        broken.extend(advance::obstacles(&mut store.obstacles, &obstacles.kinematic_rows, dt));
        self.last_dt = dt;
        self.index.invalidate();
        self.break_joints();
        broken.into_iter().for_each(|id| self.put_aside(id));
    }

    fn count(&mut self) {
        let (stats, broad, census) = (&mut self.stats, &self.broad, self.solver.census());
        (stats.contacts, stats.colours, stats.deepest_overlap) =
            (census.contacts, census.colours, census.deepest_overlap);
        (stats.sorted, stats.loose, stats.crowded) = (broad.sorted, broad.loose_count(), broad.crowded);
        (stats.awake, stats.cell_size) = (self.store.awake, broad.grid.layout.cell);
    }
}
