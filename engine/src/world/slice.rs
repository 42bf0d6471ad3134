//! One slice of one zone, stage by stage.

use super::World;
use crate::advance::{self, Departures, Guard};
use crate::bodies::{BodyId, Build, Tangle};
use crate::broad::Traffic;
use crate::events::BrokenJoint;
use crate::joints::JointId;
use crate::math::{Scratch, ToScratch};
use crate::narrow::Inputs;
use crate::pace::{
    Budget, Cut, Need, ROUNDING, Review, Rule, Slice, Source, Typical, springs, stiffness, tangles,
};
use crate::soft::Surroundings;
use crate::solver::{Broken, Context, Motions, Press, need_of_edited_joints, restrained_rows};
use crate::stats::Stage;
use crate::tuning::{CRUSHED, DEEP_OVERLAP, FLUTTER, JOINT_TURN};
use crate::zones::Zone;

/// What holds for all slices of a zone's step.
#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub departures: &'a Departures,
    /// What their oscillations need.
    pub shaking: Need,
    pub has_fluid: bool,
    /// Whether pair forces act in it.
    pub has_pairs: bool,
}

/// What is known of a slice before its contacts are.
#[derive(Clone, Copy)]
struct Guess {
    /// What it is sure to need, and what the last slice suggests.
    known: Need,
    expected: Need,
    /// The longest substep that the stiffest body or spring allows.
    firm_substep: f32,
    cut: Cut,
}

impl World {
    /// Simulates as much of what is left of the step as the contacts are good for.
    /// Returns the bodies that are no longer finite.
    pub(super) fn run_slice(&mut self, course: Course, budget: &mut Budget) -> Scratch<BodyId> {
        let elapsed = budget.step - budget.left;
        let guess = self.timed(Stage::Broad, |world| world.find_pairs(course, budget));
        self.timed(Stage::Forces, |world| world.sum_forces(budget.step, guess.cut));
        let found =
            self.timed(Stage::Narrow, |world| world.find_contacts(course, budget.step, guess.cut.length));
        let slice = self.timed(Stage::Forces, |world| world.cut_slice(guess, found, budget));
        course.departures.steer(&mut self.store.obstacles, elapsed, slice.length);
        self.timed(Stage::Fluid, |world| world.prepare_pressure(course, &slice));
        self.timed(Stage::Colouring, |world| world.colour(slice));
        self.timed(Stage::Solver, |world| world.solve(course, slice));
        self.timed(Stage::Events, |world| world.observe(&slice));
        let pinched = self.timed(Stage::Solver, |world| world.answer_loads(&slice, found, budget));
        let broken = self.timed(Stage::Advance, |world| world.advance(&slice, elapsed, &pinched));
        self.timed(Stage::Forces, |world| world.finish_pair_forces(course, &slice, budget));
        broken
    }

    /// Guesses at the slice, and finds its pairs.
    fn find_pairs(&mut self, course: Course, budget: &mut Budget) -> Guess {
        let traffic = Traffic::of(&self.store, budget.step, &self.settings);
        let (wrap, pace) = (self.settings.wrap(), self.zones.current().pace);
        let [fluid, walls] = match course.has_fluid {
            true => [self.fluid.pace.need_of_search(budget.step), self.fluid.pace.need(budget.step)],
            false => [Need::NONE; 2],
        };
        let edits = need_of_edited_joints(&self.joints, &self.store, wrap);
        let joints = Rule::Joint.substeps(JOINT_TURN / pace.joint_turning).and(edits);
        let pairs = if course.has_pairs { self.pair_forces.need() } else { Need::NONE };
        let of_search = fluid.and(joints).and(pairs).and(traffic.need_of_search(&self.store, wrap));
        let afloat = self.forces.need(&self.store, self.settings.gravity, wrap, budget.step);
        let need = of_search.and(afloat).and(traffic.need_of_flow()).and(walls).and(course.shaking);
        let mut firm_substep = self.firm_substep(budget);
        let expected = pace.expected(firm_substep.min(need.substep));
        let cut = budget.cut(need.and(expected), firm_substep);

        // The last search serves for as long as it lasts.
        let left = self.zones.current().broad.foresight.ahead;
        let may_resume = budget.slices > 0 && ROUNDING * left >= cut.length;
        let ahead =
            if may_resume { left.max(cut.length) } else { budget.ahead(cut, of_search, firm_substep) };
        let is_placed = self.zones.current == 0 && ahead == budget.step;
        if !is_placed {
            self.place_obstacles(course.departures, budget.step - budget.left, ahead);
        }
        course.departures.steer(&mut self.store.obstacles, budget.step - budget.left, cut.length);
        let awake = self.store.awake;
        if !self.zones.are_several() {
            self.wake_approached(cut.length, budget.step);
        }
        if self.store.awake > awake {
            firm_substep = self.firm_substep(budget);
        }
        let broad = &mut self.zones.current_mut().broad;
        if !(may_resume && broad.resume(&self.store, wrap)) {
            broad.update(&mut self.store, &traffic, wrap, ahead);
        }
        let searched =
            if ROUNDING * broad.foresight.ahead < cut.length { broad.foresight.ahead } else { f32::INFINITY };
        Guess { known: need.and(Rule::Search.slices(searched)), expected, firm_substep, cut }
    }

    /// The longest substep that the awake bodies' contacts, joints and springs allow, as far as the cap does.
    fn firm_substep(&mut self, budget: &mut Budget) -> f32 {
        let rate = springs::rate(&self.store);
        budget.note_load(rate * rate);
        let of_springs = (1.0 / rate).max(budget.step / self.settings.max_substeps as f32);
        // Under a force, a new body may be in flight. Only a review can tell that it lies in a heap.
        let of_new = if budget.least_substeps == 1 {
            1
        } else {
            self.settings.usual_substeps().max(budget.least_substeps)
        };
        let of_bodies = stiffness::begin(&mut self.store, budget.step / of_new as f32);
        of_bodies.min(of_springs).min(budget.step / budget.least_substeps as f32)
    }

    /// Settles the slice, now that its contacts have shown what they need, and pays for it.
    /// Those that were found for a longer slice serve a shorter one too.
    fn cut_slice(&mut self, guess: Guess, found: Need, budget: &mut Budget) -> Slice {
        let need = guess.known.and(found);
        let cut = budget.revise(guess.cut, need.and(guess.expected), guess.firm_substep);
        if cut != guess.cut {
            self.sum_forces(budget.step, cut);
        }
        // The budget rounds in its own favour.
        if cut.substep() > 1.01 * guess.firm_substep {
            stiffness::give_way(&mut self.store, cut.substep());
        }
        let typical = self.typical(budget.step);
        let slice = self.zones.current_mut().pace.slice(cut, budget, &typical, &self.settings);
        self.stats
            .count_cut(budget.binding_rules(need.and(guess.expected), guess.firm_substep), cut.substeps);
        budget.spend(cut, need);
        slice
    }

    /// Puts the kinematic bodies where they are so far into the step, for a slice of `dt`.
    pub(super) fn place_obstacles(&mut self, departures: &Departures, elapsed: f32, dt: f32) {
        departures.place(&mut self.store.obstacles, elapsed);
        self.obstacles.place_kinematic(&self.store.obstacles, dt);
    }

    pub(super) fn sum_forces(&mut self, step: f32, cut: Cut) {
        self.forces.update(&self.store, self.settings.gravity, self.settings.wrap(), step, cut);
    }

    pub(super) fn typical(&self, step: f32) -> Typical {
        Typical::of(&self.store, |row| self.forces.pushes[row].speed_per_step, step)
    }

    /// Finds the contacts for a slice of up to this `length`.
    fn find_contacts(&mut self, course: Course, step: f32, length: f32) -> Need {
        let Self { store, obstacles, forces, screen, settings, zones, stats, .. } = self;
        let Zone { broad, narrow, solver, .. } = zones.current_mut();
        let (dt, slices) = (broad.foresight.ahead.max(length), [solver.length, length]);
        let inputs = Inputs {
            store,
            obstacles,
            pushes: &forces.pushes,
            screen,
            wrap: settings.wrap(),
            step,
            dt,
            slices,
            is_shaken: course.shaking != Need::NONE,
        };
        let need = narrow.update(broad, inputs);
        stats.collided += narrow.lists().map(|list| list.collided).sum::<usize>();
        let crowded = broad.crowded + narrow.lists().map(|list| list.crowded).sum::<usize>();
        stats.crowded = stats.crowded.max(crowded.min(store.awake));
        screen.renew(narrow.lists().flat_map(|list| list.screened.waivers.iter().copied()), store);
        need
    }

    fn prepare_pressure(&mut self, course: Course, slice: &Slice) {
        let broad = &self.zones.current().broad;
        // Each of several zones counts its rows from zero.
        let is_lent = self.zones.are_several() && !slice.resumes;
        if course.has_pairs && (broad.sorted || !broad.renewed.is_empty() || is_lent) {
            self.pair_forces.follow_rows(&self.store, self.settings.wrap());
        }
        self.soft_bodies.locate(&self.store, &self.joints, self.settings.wrap());
        if course.has_fluid {
            let ahead = (!broad.foresight.is_resumed()).then(|| broad.foresight.ahead.max(slice.length));
            self.fluid.prepare(
                &self.store,
                &self.obstacles,
                &self.screen,
                self.settings.wrap(),
                (slice, ahead),
            );
        }
    }

    fn colour(&mut self, slice: Slice) {
        let Zone { broad, narrow, solver, .. } = self.zones.current_mut();
        let context =
            Context::new(&self.store, &self.forces.pushes, self.settings.wrap(), slice, solver.substep);
        solver.pack(broad, narrow, &context);
        let too_wide = solver.pack_joints(broad, &mut self.joints, &self.store, &context);
        too_wide.iter().for_each(|&row| self.store.dynamic.build.set(row as usize, Build::Heap));
        solver.list_far_rows(broad);
        solver.set_holds(self.sleep.rim.holds(&self.store));
    }

    fn solve(&mut self, Course { has_fluid, has_pairs, .. }: Course, slice: Slice) {
        let (solver, restrained) = (&mut self.zones.current_mut().solver, restrained_rows(&self.store));
        let context = Context {
            restrained: &restrained,
            ..Context::new(&self.store, &self.forces.pushes, self.settings.wrap(), slice, solver.substep)
        };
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

    fn observe(&mut self, slice: &Slice) {
        let Zone { broad, solver, .. } = self.zones.current();
        self.events.observe(&self.store, solver, &self.forces.pushes, slice);
        self.sleep.rim.follow(solver);
        self.stats.sorts += usize::from(broad.sorted);
    }

    /// Sets each body's stiffness for the next slice, and foresees what that will need.
    /// Returns the rows that are pressed in so far that their normals must be found again.
    fn answer_loads(&mut self, slice: &Slice, found: Need, budget: &mut Budget) -> Scratch<u32> {
        let Self { store, settings, forces, zones, stats, .. } = self;
        let Zone { solver, pace, .. } = zones.current_mut();
        let (tally, mut deep) = (solver.census().tally, Scratch::new());
        let may_be_tangled = store.dynamic.tangle.uniform() != Some(&Tangle::Clear);
        solver.read_loads(if may_be_tangled { DEEP_OVERLAP } else { CRUSHED }, &mut |readings| {
            deep.extend_from_slice(readings)
        });
        let has_newcomers = store.dynamic.tangle.values_in(0..store.awake).contains(&Tangle::Unknown);
        tangles::follow(store, &deep);
        let tolerance = settings.tolerance;
        if pace.clock.is_due(slice, tally.sag, has_newcomers || pace.jam.is_suspected(), tolerance) {
            let review = Review { speed_per_step: &|row| forces.pushes[row].speed_per_step, slice, settings };
            let held = solver.holds().map(|(_, hold)| hold.row);
            (pace.needed_stiffness, pace.jam.of_clusters) =
                review.run(store, |read| solver.read_loads(f32::NEG_INFINITY, read), held);
        }
        let is_driven = self.obstacles.kinematic.travel() > 0.0;
        let crushing = stiffness::answer_crushes(store, &deep, is_driven, slice, settings);
        budget.note_load(crushing.max(pace.needed_stiffness));
        let jam = pace.jam.follow(&tally, is_driven, slice, tolerance);
        if let Some(overlap) = jam.filter(|_| !tangles::any_may_last(store)) {
            budget.note_jam(overlap, tolerance);
        }
        stiffness::drift(store, slice);
        pace.follow(slice, found, &tally);
        stats.deepest_overlap = stats.deepest_overlap.max(tally.deepest);
        deep.iter()
            .filter(|it| it.source == Source::Contact && it.error > FLUTTER.0)
            .flat_map(|it| it.rows)
            .scratch()
    }

    fn advance(&mut self, slice: &Slice, elapsed: f32, pinched: &[u32]) -> Scratch<BodyId> {
        let Self { store, obstacles, screen, sensors, zones, .. } = self;
        let (Zone { broad, narrow, solver, .. }, wrap, dt) =
            (zones.current_mut(), self.settings.wrap(), slice.length);
        self.soft_bodies.guard(
            Surroundings { store, screen, wrap },
            broad.solid_rows(),
            &mut solver.motions,
            dt,
        );
        let leeway = advance::leeway(broad, narrow, solver.census().tally.deepest);
        Guard { store, obstacles, broad, screen, wrap, dt, leeway }.confine(&mut solver.motions.shifts);
        broad.follow(
            &store.dynamic,
            [&solver.motions.velocities, &solver.motions.shifts],
            [dt, narrow.thinnest],
            pinched,
        );
        sensors.tracks.follow(store, &solver.motions.shifts, [elapsed, elapsed + dt], slice.step);
        let broken = advance::bodies(&mut store.dynamic, store.awake, &solver.motions, wrap);
        self.conclude_joints(slice);
        broken
    }

    fn finish_pair_forces(&mut self, course: Course, slice: &Slice, budget: &Budget) {
        if course.has_pairs {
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
        let (Zone { solver, pace, .. }, tolerance) = (self.zones.current_mut(), self.settings.tolerance);
        let report = solver.report_joints(&mut self.joints, slice, tolerance);
        pace.joint_turning = report.turning;
        report.reeled.iter().for_each(|&(slot, length)| self.reel(slot, length, slice.length));
        for Broken { slot, force, torque } in report.broken {
            let joint = JointId(self.joints.arena.slots.handle(slot as usize));
            if let Ok((bodies, [point, _])) = self.joint(joint).map(|it| (it.bodies(), it.anchors())) {
                self.events.broken.push(BrokenJoint { joint, bodies, point, force, torque });
                self.detach(joint);
            }
        }
    }
}
