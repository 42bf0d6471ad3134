//! The solver: soft constraints in substeps, after Erin Catto's method in Box2D.
//!
//! Contacts are found once a slice. Each substep then accelerates the bodies, bounces or stops the
//! pairs that are about to hit, solves the constraints as stiff springs, moves the bodies, and relaxes the
//! constraints, so that correcting an overlap leaves no speed behind.

mod ball_batch;
mod ball_kernel;
mod ball_reports;
mod ball_rolling;
mod balls;
mod batches;
mod cohesion;
mod context;
mod direct;
mod gauge;
mod group;
mod holds;
mod joints;
mod ledger;
mod manifold_batch;
mod manifold_kernel;
mod manifolds;
mod memory;
mod pack;
mod packer;
mod recall;
mod report;
mod restraints;
mod saved;
mod schedule;
mod sides;
mod unfiled;
mod window;

use std::ops::Range;

use educe::Educe;
use rayon::prelude::*;

pub use context::{Context, Press};
pub use holds::Hold;
pub use joints::{Broken, need_of_edited_joints};
pub use ledger::{Name, Past};
pub use report::Solved;
pub use restraints::restrained_rows;
pub use saved::{Saved, resting_row, resting_slot};
pub use window::Motions;

use crate::bodies::{BodyId, Table};
use crate::colouring::Strips;
use crate::joints::Joints;
use crate::math::{Record, Scratch, ToScratch};
use crate::narrow::PartContact;
use crate::pace::{Reading, Slice, Source, Tally};
use crate::parallel;
use crate::tuning::{BOUNCE_ROUNDS, CHUNK};
use context::Pass;
use direct::Direct;
use group::Group;
use joints::{Connection, Connections, News, Report, Terms};
use ledger::Ledger;
use memory::Memory;
use recall::Remembered;
use schedule::{BodyPass, Schedule, Sweep};

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Solver {
    pub motions: Motions,
    /// The body in each row of the last slice.
    pub ids: Vec<BodyId>,
    /// The length of the last slice, and of its substeps.
    pub length: f32,
    pub substep: f32,
    strips: Strips,
    groups: Vec<Group>,
    connections: Vec<Connections>,
    /// The joints that are solved directly, in the order of their slots.
    direct_joints: Vec<Connection>,
    /// The mechanisms, by the first strip that they touch.
    direct: Vec<Direct>,
    ball_memory: Memory<Record>,
    rolling_memory: Memory<f32>,
    manifold_memory: Memory<Remembered>,
    ledger: Ledger,
    /// The contacts of the last slice, in a solver that came from a snapshot and has no batches yet.
    restored: Ledger,
}

/// Counts of the last slice's constraints.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub contacts: usize,
    pub manifolds_and_joints: usize,
    pub colours: usize,
    pub tally: Tally,
    pub direct_joints: usize,
}

impl Solver {
    /// Notes the reactions of the awake joints.
    pub fn report_joints(&self, joints: &mut Joints, slice: &Slice, tolerance: f32) -> News {
        if self.direct.is_empty() && self.groups.iter().all(|group| group.joints.len() == 0) {
            return News::default();
        }
        let terms = Terms::new(&mut joints.reactions, slice, tolerance);
        let start = || Report { terms: &terms, news: News::default() };
        let mut of_groups = parallel::map_groups(self.strips.count(), &self.groups, |group| {
            let mut report = start();
            group.joints.report(&mut report);
            report.news
        });
        let mut report = start();
        self.direct.iter().for_each(|direct| direct.report(&mut report));
        let mut news = of_groups.drain(..).fold(report.news, News::and);
        drop(terms);
        news.outdated.iter().for_each(|&slot| joints.list(slot as usize));
        news.broken.sort_unstable_by_key(|it| it.slot);
        news
    }

    /// Runs the substeps, and leaves each body's velocity and displacement in `motions`.
    /// `press` adds the forces that change within a slice, if there are any, before each substep. If it
    /// `has_halves`, it is called on both sides of the bounces.
    pub fn solve(
        &mut self,
        context: Context,
        mut press: Option<impl FnMut(&mut Motions, &Context, Press)>,
        has_halves: bool,
    ) {
        (self.length, self.substep) = (context.slice.length, context.slice.substep);
        self.motions.resize(self.strips.rows);
        if self.strips.rows == 0 {
            return;
        }
        let (schedule, nothing): (_, BodyPass) =
            (Schedule::new(self.strips, &self.groups, &self.direct), |_, _| ());
        let bounce_rounds = if self.groups.iter().any(Group::can_bounce) { BOUNCE_ROUNDS } else { 0 };
        let has_direct = !self.direct.is_empty();
        // The direct solve comes last in a pass, so the work on bodies that follows it needs a sweep of its own.
        let add = |sweeps: &mut Vec<_>, before, pass, after, context| match has_direct {
            true => sweeps.extend([
                Sweep { before, pass, after: nothing, context },
                Sweep { before: nothing, pass: Pass::Idle, after, context },
            ]),
            false => sweeps.push(Sweep { before, pass, after, context }),
        };
        let mut sweeps = Scratch::new();
        add(&mut sweeps, window::load, Pass::Prepare, window::kick, context);
        for substep in 1..=context.slice.substeps {
            let context = Context { elapsed: (substep - 1) as f32 * context.slice.substep, ..context };
            let mut pause_to = |part: Press, sweeps: &mut Vec<Sweep>| {
                if let Some(press) = &mut press {
                    schedule.run(sweeps, &mut self.groups, &mut self.direct, &mut self.motions);
                    sweeps.clear();
                    press(&mut self.motions, &context, part);
                }
            };
            let is_halved = has_halves && bounce_rounds > 0;
            pause_to(if is_halved { Press::BeforeBounces } else { Press::Whole }, &mut sweeps);
            let bounce = Sweep { before: nothing, pass: Pass::Bounce, after: nothing, context };
            sweeps.extend(std::iter::repeat_n(bounce, bounce_rounds));
            if is_halved {
                pause_to(Press::AfterBounces, &mut sweeps);
            }
            let mut before: BodyPass = window::warm_start;
            if has_direct {
                sweeps.push(Sweep {
                    before: std::mem::replace(&mut before, nothing),
                    pass: Pass::Lead,
                    after: nothing,
                    context,
                });
            }
            add(&mut sweeps, before, Pass::Solve, window::drift, context);
            let (elapsed, is_last) =
                (substep as f32 * context.slice.substep, substep == context.slice.substeps);
            let after = if is_last { nothing } else { window::next_substep };
            add(&mut sweeps, nothing, Pass::Relax, after, Context { elapsed, is_last, ..context });
        }
        schedule.run(&sweeps, &mut self.groups, &mut self.direct, &mut self.motions);
    }

    /// Hands `read` the contacts and joints of the last slice whose error is more than `least`, group by group.
    pub fn read_loads(&self, least: f32, read: &mut dyn FnMut(&[Reading])) {
        let mut readings = Scratch::new();
        for (index, group) in self.groups.iter().enumerate() {
            readings.clear();
            group.read_loads(self.strips.window(index).start, least, &mut readings);
            read(&readings);
        }
        // Those that are solved directly need no stiffness, but they do connect their bodies.
        if least < 0.0 {
            let unloaded = |it: &Connection| Reading {
                rows: it.rows(),
                source: Source::Joint,
                error: 0.0,
                sag: 0.0,
                is_hit: false,
            };
            read(&self.direct_joints.iter().map(unloaded).scratch());
        }
    }

    /// Gives the next solve its holds, after [`pack`](Self::pack).
    pub fn set_holds(&mut self, holds: impl Iterator<Item = Hold>) {
        self.groups.iter_mut().for_each(|group| group.holds.clear());
        holds.for_each(|hold| self.groups[self.strips.of(hold.row)].holds.push(hold));
    }

    /// The holds of the last solve, each with its body.
    pub fn holds(&self) -> impl Iterator<Item = (BodyId, &Hold)> {
        self.groups.iter().flat_map(|group| &group.holds).map(|hold| (self.ids[hold.row as usize], hold))
    }

    /// Every contact that touched or cohered in any slice of the last step.
    pub fn touched(&self) -> impl Iterator<Item = Past> {
        self.ledger.with(self.touched_last())
    }

    /// Those of the last slice.
    fn touched_last(&self) -> impl Iterator<Item = Past> {
        let last = self.groups.iter().flat_map(Group::solved).filter_map(|it| self.past(it));
        last.chain(self.restored.iter())
    }

    /// A contact of the last slice with its bodies, if it touched or cohered.
    fn past(&self, contact: Solved) -> Option<Past> {
        (contact.touched() || contact.acted()).then(|| Past { bodies: contact.bodies(&self.ids), contact })
    }

    /// The contacts of the last step, for a snapshot: those that ended before its last slice, and the others.
    #[cfg(feature = "snapshots")]
    pub fn contacts(&self) -> [Vec<Past>; 2] {
        [self.ledger.iter().collect(), self.touched_last().collect()]
    }

    /// Takes those back, to report until the next step.
    #[cfg(feature = "snapshots")]
    pub fn restore_contacts(&mut self, contacts: [Vec<Past>; 2]) {
        [self.ledger, self.restored] = contacts.map(Ledger::from);
    }

    /// Those of one body, which was dynamic in a row or else is an obstacle.
    pub fn touched_by(&self, id: BodyId, row: Option<u32>) -> Vec<Past> {
        let mut last = Vec::new();
        match row.filter(|_| !self.groups.is_empty()) {
            Some(row) => self.strips.groups_of(row).map(|index| &self.groups[index]).for_each(|group| {
                last.extend(group.balls.solved_at(row));
                last.extend(group.shapes.solved_on(id).chain(group.obstacles.solved_on(id)));
            }),
            None => last.extend(self.groups.iter().flat_map(|group| group.obstacles.solved_on(id))),
        }
        let last = last.into_iter().filter_map(|it| self.past(it));
        self.ledger.of_body_with(id, last.chain(self.restored.of_body(id)))
    }

    /// What `read` makes of each contact that touched or cohered in the last slice, in a list for each group.
    pub fn read_touched<T: Send>(&self, read: impl Fn(Past) -> Option<T> + Sync) -> Vec<Vec<T>> {
        let of_group = |group: &Group| group.solved().filter_map(|it| read(self.past(it)?)).collect();
        let mut all = parallel::map(&self.groups, of_group);
        all.drain(..).chain([self.restored.iter().filter_map(&read).collect()]).collect()
    }

    /// What `read` makes of the contacts of the last slice, open ones too. Those between
    /// bodies are left out where a group's rows are of no interest.
    pub fn read_solved<T: Send>(
        &self,
        is_of_interest: impl Fn(Range<usize>) -> bool + Sync,
        read: impl Fn(Solved) -> Option<T> + Sync,
    ) -> Scratch<T> {
        parallel::gather(self.groups.par_iter().enumerate(), |(index, group), found| {
            if group.contact_count() > 0 && is_of_interest(self.strips.window(index)) {
                found.extend(group.solved().filter_map(&read));
            } else {
                found.extend(group.obstacles.solved().filter_map(&read));
            }
        })
    }

    /// The same for those that have pushed, and that bounced or approached at `speed` or more.
    pub fn read_struck<T: Send>(
        &self,
        (speed, bodies): (f32, &Table),
        is_of_interest: impl Fn(Range<usize>) -> bool + Sync,
        read: impl Fn(Solved) -> Option<T> + Sync,
    ) -> Scratch<T> {
        parallel::gather(self.groups.par_iter().enumerate(), |(index, group), found| {
            let window = self.strips.window(index);
            let between_bodies = (group.contact_count() > 0 && is_of_interest(window))
                .then(|| group.balls.struck(speed, bodies).chain(group.shapes.struck(speed, bodies)));
            let all = between_bodies.into_iter().flatten().chain(group.obstacles.struck(speed, bodies));
            found.extend(all.filter_map(&read));
        })
    }

    /// What `read` makes of each contact that pushed in the last step, if its dynamic bodies are of interest. One that
    /// parted and met again comes more than once, with a share of its impulse each time.
    pub fn read_pushed<T: Send>(
        &self,
        is_of_interest: impl Fn(BodyId) -> bool + Sync,
        read: impl Fn(Past) -> Option<T> + Sync,
    ) -> Scratch<T> {
        let is_chosen = |row: u32| is_of_interest(self.ids[row as usize]);
        let mut all = self.read_ended(|past| is_of_interest(past.bodies[0]).then(|| read(past))?);
        parallel::gather_groups(self.strips.count(), &self.groups, &mut all, |group, found| {
            let balls = group.balls.solved().filter(|it| it.rows.into_iter().all(is_chosen));
            let solved = balls
                .chain(group.shapes.solved_among(is_chosen))
                .chain(group.obstacles.solved_among(is_chosen));
            let pasts = solved
                .filter(Solved::acted)
                .map(|contact| Past { bodies: contact.bodies(&self.ids), contact });
            found.extend(pasts.filter_map(&read));
        });
        all
    }

    /// What `read` makes of the shares that earlier slices of the step have left in the ledger.
    pub fn read_ended<T: Send>(&self, read: impl Fn(Past) -> Option<T> + Sync) -> Scratch<T> {
        parallel::gather(self.ledger.entries().par_chunks(CHUNK), |pasts, found| {
            found.extend(pasts.iter().copied().filter_map(&read));
        })
    }

    /// The manifolds between the bodies of a group, and those with obstacles.
    #[cfg(feature = "snapshots")]
    pub fn manifolds(&self, group: usize) -> [&[PartContact]; 2] {
        [&self.groups[group].shapes.contacts, &self.groups[group].obstacles.contacts]
    }

    pub fn obstacle_contacts(&self) -> impl Iterator<Item = &PartContact> {
        self.groups.iter().flat_map(|group| &group.obstacles.contacts)
    }

    /// Whether the last slice had any contact or joint.
    pub fn has_constraints(&self) -> bool {
        let is_busy = |group: &Group| group.contact_count() + group.joints.len() + group.holds.len() > 0;
        !self.direct.is_empty() || self.groups.iter().any(is_busy)
    }

    pub fn census(&self) -> Census {
        self.groups.iter().fold(Census::default(), |all, group @ Group { balls, shapes, obstacles, .. }| {
            Census {
                contacts: all.contacts + group.contact_count(),
                manifolds_and_joints: all.manifolds_and_joints + shapes.contacts.len() + group.joints.len(),
                colours: all
                    .colours
                    .max(balls.colours.count() + shapes.colours.count() + obstacles.colours.count()),
                tally: all.tally + group.tally(),
                direct_joints: self.direct_joints.len(),
            }
        })
    }
}
