//! One step: each zone goes through it in [slices](super::slice), and then it is concluded.

use super::World;
use super::slice::Course;
use crate::advance::Departures;
use crate::bodies::{Applied, Focus, NO_ROW};
use crate::error::{Error, check};
use crate::fluid::FluidSolver;
use crate::math::Scratch;
use crate::pace::{Budget, Crowd, Cut, Need, springs, stiffness, tangles};
use crate::panics::Panics;
use crate::parallel::{self, Instant};
use crate::sleep::Island;
use crate::stats::{Cap, Shortfall, Stage, Stats};
use crate::tuning::SINGLE_STRIP;
use crate::zones::{Effort, Stride};

impl World {
    /// Advances the world by `dt`, in the caller's rayon pool. A step of zero only clears the events.
    ///
    /// The engine cuts the step as finely as the scene needs, up to the caps of its
    /// [`Settings`](crate::Settings). `dt` may change from one step to the next.
    ///
    /// # Errors
    ///
    /// If `dt` is neither zero nor between 1e-12 and 1e12, or pair forces have too many
    /// [pairs](Self::MAX_PAIRS). If those double within one step, it ends without pair forces, and then says so.
    ///
    /// # Panics
    ///
    /// If the closure of a custom field, a custom law or the contact hook does. The step first ends without such closures, so the
    /// world is whole and can be stepped again.
    #[doc(alias = "b2World_Step")]
    pub fn step(&mut self, dt: f32) -> Result<(), Error> {
        self.step_after(dt, || ())
    }

    /// A step on one thread that times each of its tasks, for the [counter](Stats::counter) `span`.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    pub fn profile_step(&mut self, dt: f32) -> Result<(), Error> {
        self.step_after(dt, parallel::time)
    }

    fn step_after(&mut self, dt: f32, start: fn()) -> Result<(), Error> {
        check::time_step(dt)?;
        if dt == 0.0 {
            self.events.begin_step();
            return Ok(());
        }
        let mut outcome = Ok(());
        self.stats.sharing = parallel::lead(self.expected_work(), || {
            start();
            let has_own_pool = self.store.len() > SINGLE_STRIP;
            let swap_pools = |world: &mut Self| has_own_pool.then(|| world.pool.swap_with_thread());
            swap_pools(self);
            outcome = self.run_zones(dt);
            swap_pools(self);
        });
        let panics = [&mut self.forces.panics, &mut self.pair_forces.panics, &mut self.screen.panics]
            .map(std::mem::take);
        panics.into_iter().for_each(Panics::resume);
        outcome
    }

    /// The work that threads could share, going by the last step.
    fn expected_work(&self) -> usize {
        // Pair forces cost a body about as much again as a pile's contacts.
        let passes = self.settings.usual_substeps() as usize * (1 + usize::from(self.pair_forces.is_on()));
        let least = self.store.awake * passes;
        if self.store.awake > SINGLE_STRIP { least.max(self.stats.all_work) } else { 0 }
    }

    fn run_zones(&mut self, dt: f32) -> Result<(), Error> {
        let start = Instant::now();
        self.begin_scene();
        self.begin_pair_forces(dt)?;
        (self.stats, self.last_dt) = (Stats::default(), dt);
        self.stats.charge(Stage::Forces, start.elapsed());
        self.events.begin_step();
        self.events.departed.age();
        self.aim_at_targets(dt);
        self.timed(Stage::Solver, |world| springs::renew(&mut world.joints, &mut world.store));
        self.timed(Stage::Broad, |world| world.arrange_zones(dt));
        self.timed(Stage::Events, |world| world.watch_sensors(dt));
        let departures = Departures::of(&self.store.obstacles, &self.obstacles.kinematic_rows);
        let (rest_time, mut sleepers, mut efforts) = (self.sleep.watch.tick(dt), Vec::new(), Scratch::new());
        self.fluid.pace.slices = 0;
        for zone in 0..self.zones.all.len() {
            self.zones.current = zone;
            let focus = self.timed(Stage::Broad, Self::focus);
            let may_be_wet = !self.zones.current().is_dry;
            let (has_fluid, has_pairs) =
                (may_be_wet && FluidSolver::is_needed(&self.store), may_be_wet && self.pair_forces.is_on());
            let are_free = self.forces.are_absent(&self.store.dynamic, self.settings.gravity);
            let crowd = Crowd::of(&self.store, has_fluid || has_pairs, are_free);
            let mut budget = Budget::new(&self.settings, crowd, dt);
            if has_fluid {
                self.timed(Stage::Fluid, |world| world.pace_fluid(&departures, &mut budget));
            }
            let shaking = departures.need(&self.store, self.settings.wrap(), dt);
            budget.follow_shaking(shaking);
            let course = Course { departures: &departures, shaking, has_fluid, has_pairs };
            let focus = self.run_slices(focus, course, &mut budget);
            let Budget { slices, substeps, .. } = budget;
            efforts.push(Effort { bodies: self.store.awake, slices, substeps, has_fluid });
            self.timed(Stage::Events, |world| {
                world.sum_up_zone(&budget);
                sleepers.extend(rest_time.into_iter().flat_map(|time| world.islands_at_rest(time, dt)));
                world.unfocus(focus);
            });
        }
        self.zones.current = 0;
        if rest_time.is_some() {
            self.store.dynamic.compact();
            self.store.obstacles.compact();
        }
        self.zones.account.enter(&efforts, self.settings.usual_substeps());
        self.timed(Stage::Events, |world| world.conclude(&departures, sleepers, dt));
        [self.stats.evaluations, self.stats.searches] = self.pair_forces.counts();
        self.pair_forces.failure.take().map_or(Ok(()), Err)
    }

    pub(super) fn timed<Output>(&mut self, stage: Stage, run: impl FnOnce(&mut Self) -> Output) -> Output {
        let start = Instant::now();
        let output = run(self);
        self.stats.charge(stage, start.elapsed());
        output
    }

    fn arrange_zones(&mut self, dt: f32) {
        let changes = std::mem::take(&mut self.store.obstacle_changes);
        self.obstacles.renew(&self.store.obstacles, &changes.rows);
        self.obstacles.place_kinematic(&self.store.obstacles, dt);
        if !changes.rows.is_empty() {
            self.zones.all.iter_mut().for_each(|zone| zone.narrow.forget_ground());
        }
        if changes.moves_joints {
            self.zones.all.iter_mut().for_each(|zone| zone.solver.forget_joints());
        }
        self.zones.foresee(self.foreseen_effort(dt), self.settings.usual_substeps());
        if self.zones.may_be_several() {
            let driven = self.settings.gravity.length() * dt * dt + self.obstacles.kinematic.travel();
            let stride = Stride { dt, driven, wrap: self.settings.wrap() };
            // One of several zones cannot wake a body in mid-step.
            self.wake_approached(dt, dt);
            self.wake_within_reach(stride);
            let are_local = self.forces.are_local() && self.pair_forces.are_few_points(&self.store);
            self.zones.arrange(
                &mut self.store,
                &self.joints,
                stride,
                are_local.then_some(self.pair_forces.involved()),
            );
        }
        self.zones.take_changes(&mut self.store);
    }

    /// What the step will cost as one zone, as far as pair forces and fast new bodies tell beforehand.
    fn foreseen_effort(&self, dt: f32) -> Effort {
        let (bodies, Need { slice, substep, .. }) = (&self.store.dynamic, self.pair_forces.need());
        let changed = &bodies.last_row[..if self.store.rows_changed { self.store.awake } else { 0 }];
        let new = changed.iter().enumerate().filter(|&(row, &last)| last == NO_ROW && bodies.is_solid(row));
        let haste =
            new.map(|(row, _)| bodies.velocity(row).length() / bodies.radius[row]).fold(0.0, f32::max);
        let [slices, substeps] = [slice, substep].map(|length| (dt * haste.max(1.0 / length)) as u32);
        Effort { bodies: self.store.awake, slices, substeps, has_fluid: false }
    }

    /// Shows the stages the current zone as if it were the whole world.
    fn focus(&mut self) -> Focus {
        let focus = self.store.focus(self.zones.rows(self.zones.current, &self.store));
        self.store.rows_changed = std::mem::take(&mut self.zones.current_mut().rows_changed);
        focus
    }

    fn unfocus(&mut self, focus: Focus) {
        self.zones.current_mut().rows_changed = std::mem::take(&mut self.store.rows_changed);
        self.store.unfocus(focus);
    }

    fn run_slices(&mut self, mut focus: Focus, course: Course, budget: &mut Budget) -> Focus {
        while budget.left > 0.0 {
            let broken = self.run_slice(course, budget);
            if !broken.is_empty() {
                self.unfocus(focus);
                broken.iter().for_each(|&id| self.put_aside(id));
                self.zones.take_changes(&mut self.store);
                focus = self.focus();
            }
        }
        focus
    }

    fn pace_fluid(&mut self, departures: &Departures, budget: &mut Budget) {
        // The pace follows the forces and the obstacles as they are now, not as in the last step.
        let dt = budget.step;
        self.place_obstacles(departures, 0.0, dt);
        departures.steer(&mut self.store.obstacles, 0.0, dt);
        self.sum_forces(dt, Cut { length: dt, substeps: self.settings.usual_substeps() });
        self.fluid.set_pace(&self.store, &self.obstacles, &self.forces.pushes, &self.settings, dt);
        stiffness::match_fluid(
            &mut self.store,
            self.fluid.pace.need(dt).substep.min(dt / self.settings.usual_substeps() as f32),
        );
        let [slices, substeps] = self.fluid.wanted();
        budget.fall_short(Cap::Slices, slices);
        budget.fall_short(Cap::Substeps, substeps);
    }

    fn sum_up_zone(&mut self, budget: &Budget) {
        let (stats, zone) = (&mut self.stats, self.zones.current());
        self.events.end_zone(&zone.solver, budget.slices);
        let census = zone.solver.census();
        let overlap = stats.mean_overlap * stats.overlapping + census.tally.overlap;
        stats.overlapping += census.tally.overlapping;
        stats.mean_overlap = overlap / stats.overlapping.max(1.0);
        (stats.slices, stats.substeps) =
            (stats.slices.max(budget.slices), stats.substeps.max(budget.substeps));
        stats.shortfall = Shortfall::worse(stats.shortfall, budget.shortfall);
        stats.is_tangled |= tangles::any_may_last(&self.store);
        stats.colours = stats.colours.max(census.colours);
        stats.contacts += census.contacts;
        stats.direct_joints += census.direct_joints;
        stats.loose += zone.broad.loose_count();
        stats.awake += self.store.awake;
        stats.work += self.store.awake * budget.substeps as usize;
        stats.all_work += (self.store.awake + census.manifolds_and_joints) * budget.substeps as usize;
        stats.zones += 1;
        stats.cell_size = self.zones.all[0].broad.levels.cell();
    }

    fn conclude(&mut self, departures: &Departures, sleepers: Vec<Island>, dt: f32) {
        self.zones.return_changes(&mut self.store);
        departures.arrive(&mut self.store.obstacles, dt);
        self.index.invalidate();
        if self.fluid.pace.slices == 0 && self.fluid.pace.stiffness > 0.0 {
            self.fluid = FluidSolver::default();
        }
        self.time += f64::from(dt);
        for table in [&mut self.store.dynamic, &mut self.store.aside] {
            table.applied.reset(table.len(), Applied::default());
        }
        self.events.end_step(&self.store);
        self.put_to_sleep(sleepers);
        let broken = departures.broken(&self.store.obstacles);
        self.stop_at_targets();
        self.wrap_kinematic_bodies();
        broken.into_iter().for_each(|id| self.put_aside(id));
        self.tend_soft_bodies();
        self.find_crossings(dt);
        self.run_diggers();
        self.run_sources(dt);
        self.update_sensors();
        self.events.departed.age();
    }
}
