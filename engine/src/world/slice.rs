//! One slice of one zone, stage by stage.

use super::World;
use crate::advance::{self, Departures, Guard};
use crate::bodies::BodyId;
use crate::broad::Traffic;
use crate::events::BrokenJoint;
use crate::joints::JointId;
use crate::narrow::Inputs;
use crate::pace::{Budget, Cut, Need, Slice, Typical};
use crate::soft::Surroundings;
use crate::solver::{Census, Context, Motions, Press};
use crate::stats::{Cap, Stage};
use crate::tuning::CRUSHED;
use crate::zones::Zone;

/// What holds for all slices of a zone's step.
#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub departures: &'a Departures,
    pub has_fluid: bool,
}

impl World {
    /// Simulates as much of what is left of the step as one search for contacts is good for.
    /// Returns the bodies that are no longer finite.
    pub(super) fn run_slice(&mut self, course: Course, budget: &mut Budget) -> Vec<BodyId> {
        let (step, elapsed) = (budget.step, budget.step - budget.left);
        let (known, mut cut) = self.timed(Stage::Broad, |world| world.find_pairs(course, budget));
        self.timed(Stage::Forces, |world| world.sum_forces(step, cut));
        let found = loop {
            let found = self.timed(Stage::Narrow, |world| world.find_contacts(step, cut.length));
            let pace = &self.zones.current().pace;
            let revised = budget.revise(cut, known.and(found).and(pace.expected()), pace.firm_substep());
            if revised == cut {
                break found;
            }
            // The contacts of a slice serve a shorter one, unless they were foreseen from much too far.
            let was_far_off = revised.length < 0.4 * std::mem::replace(&mut cut, revised).length;
            self.timed(Stage::Forces, |world| world.sum_forces(step, cut));
            if !was_far_off {
                break found;
            }
        };
        self.note_waivers();
        let typical = self.typical(step);
        let Zone { pace, broad, .. } = self.zones.current_mut();
        let mut slice = pace.slice(cut, budget, &typical, &self.settings);
        slice.absorbs &= broad.may_exceed(|radius| slice.hard_speed(radius), &self.store.dynamic);
        slice.absorbs &= !(course.has_fluid && self.fluid.is_alone(&self.store));
        slice.may_grow = !course.has_fluid || slice.substep < 0.5 * self.fluid.pace.need(step).substep;
        slice.may_soften = self.sleep.rim.is_empty();
        budget.spend(cut, known.and(found));

        self.timed(Stage::Fluid, |world| world.prepare_pressure(course, &slice));
        self.timed(Stage::Colouring, |world| world.colour(slice));
        self.timed(Stage::Solver, |world| world.solve(course, slice));
        self.timed(Stage::Events, |world| world.observe(&slice, found, &typical, budget));
        let broken = self.timed(Stage::Advance, |world| world.advance(&slice, elapsed));
        self.timed(Stage::Forces, |world| world.finish_pair_forces(course, &slice, budget));
        broken
    }

    /// Guesses at the slice, and finds its pairs. Returns what it is known to need, and the guess.
    fn find_pairs(&mut self, course: Course, budget: &Budget) -> (Need, Cut) {
        let traffic = Traffic::of(&self.store, budget.step, &self.settings);
        let wrap = self.settings.wrap();
        let fluid = if course.has_fluid { self.fluid.pace.need(budget.step) } else { Need::NONE };
        let need = fluid.and(self.pair_forces.need()).and(traffic.need(&self.store, wrap));
        let pace = &self.zones.current().pace;
        let cut = budget.cut(need.and(pace.expected()), pace.firm_substep());

        let is_placed = self.zones.current == 0 && cut.length == budget.step;
        if !is_placed {
            self.place_obstacles(course.departures, budget.step - budget.left, cut.length);
        }
        if !self.zones.are_several() {
            self.wake_approached(cut.length, budget.step);
        }
        let broad = &mut self.zones.current_mut().broad;
        broad.update(&mut self.store, &traffic, wrap, cut.length);
        (need.and(broad.need()), cut)
    }

    /// Puts the kinematic bodies where they are so far into the step, for a slice of `dt`.
    pub(super) fn place_obstacles(&mut self, departures: &Departures, elapsed: f32, dt: f32) {
        departures.place(&mut self.store.obstacles, elapsed);
        self.obstacles.place_kinematic(&self.store.obstacles, dt);
    }

    pub(super) fn sum_forces(&mut self, step: f32, cut: Cut) {
        self.forces.update(&self.store, self.settings.gravity, self.settings.wrap().periodic(), step, cut);
    }

    pub(super) fn typical(&self, step: f32) -> Typical {
        Typical::of(&self.store, |row| self.forces.pushes[row].speed_per_step, step)
    }

    fn find_contacts(&mut self, step: f32, dt: f32) -> Need {
        let Self { store, obstacles, forces, screen, settings, zones, stats, .. } = self;
        let Zone { broad, narrow, .. } = zones.current_mut();
        let inputs =
            Inputs { store, obstacles, pushes: &forces.pushes, screen, wrap: settings.wrap(), step, dt };
        let need = narrow.update(broad, inputs);
        stats.collided += narrow.groups.iter().map(|group| group.collided).sum::<usize>();
        stats.crowded =
            stats.crowded.max(broad.crowded + narrow.groups.iter().map(|it| it.crowded).sum::<usize>());
        need
    }

    fn note_waivers(&mut self) {
        let groups = self.zones.current().narrow.groups.iter();
        self.screen.renew(groups.flat_map(|group| group.screened.waivers.iter().copied()), &self.store);
    }

    fn prepare_pressure(&mut self, course: Course, slice: &Slice) {
        let broad = &self.zones.current().broad;
        if broad.sorted || !broad.renewed.is_empty() {
            self.pair_forces.follow_rows(&self.store, self.settings.wrap());
        }
        self.soft_bodies.locate(&self.store, &self.joints, self.settings.wrap());
        if course.has_fluid {
            self.fluid.prepare(&self.store, &self.obstacles, &self.screen, self.settings.wrap(), slice);
        }
    }

    fn colour(&mut self, slice: Slice) {
        let Zone { broad, narrow, solver, .. } = self.zones.current_mut();
        let context =
            Context::new(&self.store, &self.forces.pushes, self.settings.wrap(), slice, solver.substep);
        solver.pack(broad, narrow, &context);
        solver.pack_joints(broad, &mut self.joints, &self.store, &context);
        solver.list_far_rows(broad);
        solver.set_holds(self.sleep.rim.holds(&self.store));
    }

    fn solve(&mut self, Course { has_fluid, .. }: Course, slice: Slice) {
        let solver = &mut self.zones.current_mut().solver;
        let context =
            Context::new(&self.store, &self.forces.pushes, self.settings.wrap(), slice, solver.substep);
        let has_pairs = self.pair_forces.is_on();
        let is_pressing = has_fluid || has_pairs || self.soft_bodies.is_pressing();
        let press = |motions: &mut Motions, context: &Context, part: Press| {
            if has_pairs {
                self.pair_forces.substep(motions, context, part);
            }
            if part == Press::AfterBounces {
                return;
            }
            if has_fluid {
                self.fluid.substep(motions, context);
            }
            self.soft_bodies.substep(motions, context);
        };
        solver.solve(context, is_pressing.then_some(press), has_pairs);
        if has_fluid {
            self.fluid.finish(&mut self.store);
        }
    }

    fn observe(&mut self, slice: &Slice, found: Need, typical: &Typical, budget: &mut Budget) {
        let (Zone { broad, solver, pace, .. }, stats) = (self.zones.current_mut(), &mut self.stats);
        self.events.observe(&self.store, solver, &self.forces.pushes, slice);
        self.sleep.rim.follow(solver);
        let Census { tally, stretch, .. } = solver.census();
        let can_tangle = || stretch.count > 0.0 || solver.has_compounds();
        let untangled = pace.tangles.follow(tally, self.store.awake, can_tangle);
        let mut tally =
            untangled.unwrap_or_else(|| tally.or_joints(stretch, self.settings.accuracy.tolerance));
        if tally.most_crushed > CRUSHED[1] && self.obstacles.kinematic.travel() > 0.0 {
            tally.limit_driven(slice, &self.store, self.settings.substeps);
        }
        let substeps = pace.follow(slice, found, &tally, typical, &self.settings);
        budget.fall_short(Cap::Substeps, (substeps - 1e-3).ceil() as u32);
        stats.deepest_overlap = stats.deepest_overlap.max(tally.deepest);
        stats.sorts += usize::from(broad.sorted);
    }

    fn advance(&mut self, slice: &Slice, elapsed: f32) -> Vec<BodyId> {
        let Self { store, obstacles, screen, sensors, zones, .. } = self;
        let (Zone { broad, solver, .. }, wrap, dt) =
            (zones.current_mut(), self.settings.wrap(), slice.length);
        self.soft_bodies.guard(
            Surroundings { store, screen, wrap },
            broad.solid_rows(),
            &mut solver.motions,
            dt,
        );
        Guard { store, obstacles, broad, screen, wrap, dt }.confine(&mut solver.motions.shifts);
        sensors.tracks.follow(store, &solver.motions.shifts, [elapsed, elapsed + dt], slice.step);
        let broken = advance::bodies(&mut store.dynamic, store.awake, &solver.motions, wrap);
        self.conclude_joints(slice);
        broken
    }

    fn finish_pair_forces(&mut self, course: Course, slice: &Slice, budget: &Budget) {
        if self.pair_forces.is_on() {
            let is_held = course.has_fluid || self.zones.current().solver.has_constraints();
            let are_free = !is_held && self.forces.are_neutral();
            self.pair_forces.finish(
                &mut self.store,
                self.settings.wrap(),
                slice,
                are_free,
                budget.left <= 0.0,
            );
        }
    }

    fn conclude_joints(&mut self, slice: &Slice) {
        let (Zone { solver, pace, .. }, tolerance) =
            (self.zones.current_mut(), self.settings.accuracy.tolerance);
        let report = solver.report_joints(&mut self.joints, slice, tolerance);
        pace.hardening.follow(if pace.tangles.any { 0.0 } else { report.widest }, tolerance, slice);
        for slot in report.broken {
            let joint = JointId(self.joints.arena.slots.handle(slot as usize));
            let broken = self
                .detach(joint)
                .map(|attached| BrokenJoint { joint, bodies: (attached.first, attached.second) });
            self.events.broken.extend(broken);
        }
    }
}
