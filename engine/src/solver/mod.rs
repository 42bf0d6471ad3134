//! The solver: soft constraints in substeps, after Erin Catto's method in Box2D.
//!
//! Contacts are found once a step. Each substep then accelerates the bodies, bounces the pairs that
//! are about to hit, solves the constraints as stiff springs, moves the bodies, and relaxes the
//! constraints, so that correcting an overlap leaves no speed behind.

mod ball_batch;
mod balls;
mod context;
mod group;
mod links;
mod manifold_batch;
mod manifolds;
mod mechanisms;
mod memory;
mod report;
mod schedule;
mod sides;
mod ties;
mod window;

use rayon::prelude::*;

pub use context::Context;
pub use report::Solved;
pub use window::Motions;

use crate::bodies::{BodyId, Store};
use crate::broad::BroadPhase;
use crate::colouring::{Palette, Strips};
use crate::joints::{Joints, Reaction};
use crate::math::tuned;
use crate::narrow::NarrowPhase;
use crate::tuning::{BOUNCE_ROUNDS, CHUNK};
use crate::{buffer, parallel};
use context::Pass;
use group::Group;
use manifolds::{OBSTACLE, Remembered};
use memory::{Key, Memory, key};
use schedule::{BodyPass, Sweep};
use ties::Ties;

#[derive(Clone, Debug, Default)]
pub struct Solver {
    pub motions: Motions,
    /// The body in each row of the last step.
    pub ids: Vec<BodyId>,
    /// The length of the last step's substeps.
    pub substep: f32,
    strips: Strips,
    groups: Vec<Group>,
    ties: Vec<Ties>,
    ball_memory: Memory<[f32; 2]>,
    manifold_memory: Memory<Remembered>,
}

/// The impulses of a sleeping island, under [resting rows](resting_row).
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Saved {
    pub balls: Vec<(Key, [f32; 2])>,
    pub manifolds: Vec<(Key, Remembered)>,
}

/// What stands for a sleeper's last row: a number that no awake body has.
pub fn resting_row(id: BodyId) -> u32 {
    OBSTACLE >> 1 | id.0.slot
}

/// Counts of the last step's constraints.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub contacts: usize,
    pub colours: usize,
    pub deepest_overlap: f32,
}

impl Solver {
    /// Deals this step's contacts into batches. A group's batches stay if its pairs did.
    pub fn pack(&mut self, broad: &BroadPhase, narrow: &mut NarrowPhase, context: &Context) {
        let afresh = broad.sorted || self.groups.is_empty();
        self.remember(afresh, broad, narrow);
        self.strips = broad.strips;
        self.groups.resize_with(broad.groups.len(), Group::default);
        if afresh {
            buffer::fit(&mut self.ids, self.strips.rows);
            let chunks = self.ids.par_chunks_mut(CHUNK).zip(context.bodies.id.par_chunks(CHUNK));
            parallel::each(chunks, |(copy, ids)| copy.copy_from_slice(&ids[..copy.len()]));
        }
        let groups = (&mut self.groups, &broad.groups, &mut narrow.groups).into_par_iter().enumerate();
        parallel::each(groups, |(index, (group, pairs, contacts))| {
            let window = self.strips.window(index);
            std::mem::swap(&mut group.shapes.contacts, &mut contacts.bodies);
            std::mem::swap(&mut group.obstacles.contacts, &mut contacts.obstacles);
            Palette::lend(|palette| {
                if afresh || pairs.balls.changed {
                    group.balls.pack(
                        &pairs.balls.pairs,
                        window.clone(),
                        palette,
                        (context.bodies, &self.ball_memory),
                    );
                }
                if !group.keeps_manifolds {
                    group.shapes.pack(false, window.clone(), palette, (context, &self.manifold_memory));
                    group.obstacles.pack(true, window.clone(), palette, (context, &self.manifold_memory));
                }
            });
            group.shapes.refresh(window.start, context);
            group.obstacles.refresh(window.start, context);
        });
        self.ball_memory.strays.clear();
        self.manifold_memory.strays.clear();
    }

    /// Deals the awake joints into batches, after [`pack`](Self::pack).
    pub fn pack_joints(&mut self, joints: &Joints, store: &Store, context: &Context) {
        let strips = self.strips;
        ties::deal(joints, store, strips, &mut self.ties);
        if self.ties.iter().all(|ties| ties.len() == 0)
            && self.groups.iter().all(|group| group.joint_count == 0)
        {
            return;
        }
        parallel::each(
            (&mut self.groups, &self.ties).into_par_iter().enumerate(),
            |(index, (group, ties))| {
                Palette::lend(|palette| {
                    group.links.pack(&ties.links, strips.window(index), palette, (joints, context));
                    group.tethers.pack(&ties.tethers, strips.window(index), palette, (joints, context));
                });
                group.mechanisms.pack(&ties.mechanisms, joints);
                group.joint_count = ties.len();
            },
        );
    }

    /// Notes the reactions of the awake joints. Returns the slots of those that broke.
    pub fn report_joints(&self, reactions: &mut [Reaction]) -> Vec<u32> {
        let mut broken = Vec::new();
        for group in &self.groups {
            group.links.report(self.substep, reactions, &mut broken);
            group.tethers.report(self.substep, reactions, &mut broken);
            group.mechanisms.report(self.substep, reactions, &mut broken);
        }
        broken.sort_unstable();
        broken
    }

    /// The impulses of each of `count` islands, given the island of each row.
    pub fn save(&self, island_of: &[Option<usize>], count: usize) -> Vec<Saved> {
        let mut saved = vec![Saved::default(); count];
        let resting = |row: u32| if row & OBSTACLE == 0 { resting_row(self.ids[row as usize]) } else { row };
        let place = |[a, b]: Key| Some((island_of[a as usize]?, key(resting(a), resting(b))));
        for group in &self.groups {
            for (key, impulses) in group.balls.loads() {
                place(key).into_iter().for_each(|(island, key)| saved[island].balls.push((key, impulses)));
            }
            for (key, impulses) in group.shapes.impulses().chain(group.obstacles.impulses()) {
                place(key)
                    .into_iter()
                    .for_each(|(island, key)| saved[island].manifolds.push((key, impulses)));
            }
        }
        saved
    }

    /// Every impulse that the next step may start from.
    #[cfg(feature = "snapshots")]
    pub fn impulses(&self) -> Saved {
        let mut saved =
            Saved { balls: self.ball_memory.strays.clone(), manifolds: self.manifold_memory.strays.clone() };
        for group in &self.groups {
            saved.balls.extend(group.balls.loads());
            saved.manifolds.extend(group.shapes.impulses().chain(group.obstacles.impulses()));
        }
        saved
    }

    /// Takes back saved impulses, for the next step to start from.
    pub fn restore(&mut self, saved: Saved) {
        self.ball_memory.strays.extend(saved.balls);
        self.manifold_memory.strays.extend(saved.manifolds);
    }

    /// Shelves the impulses of the batches that will be dealt again.
    fn remember(&mut self, afresh: bool, broad: &BroadPhase, narrow: &NarrowPhase) {
        let strips = self.strips;
        let groups = &mut self.groups[..strips.far()];
        let repacks = |index: usize| afresh || broad.groups[index].balls.changed;
        let ball_rooms =
            groups.iter().enumerate().map(|(index, it)| usize::from(repacks(index)) * it.balls.lanes());
        let manifold_rooms = groups.iter().map(|it| it.shapes.contacts.len() + it.obstacles.contacts.len());
        let (balls, manifolds) = (
            self.ball_memory.shelves(strips, ball_rooms),
            self.manifold_memory.shelves(strips, manifold_rooms),
        );
        parallel::each(
            (groups, balls, manifolds).into_par_iter().enumerate(),
            |(index, (group, balls, manifolds))| {
                tuned!([balls] | _ | balls.fill(group.balls.impulses()));
                group.keeps_manifolds = !afresh
                    && group.shapes.matches(&narrow.groups[index].bodies)
                    && group.obstacles.matches(&narrow.groups[index].obstacles);
                let outdated = (!group.keeps_manifolds)
                    .then(|| group.shapes.impulses().chain(group.obstacles.impulses()));
                manifolds.fill(outdated.into_iter().flatten().map(|entry| [entry]));
            },
        );
        if let Some(far) = self.groups.last_mut() {
            far.keeps_manifolds = false;
            self.ball_memory.strays.extend(far.balls.loads());
            self.manifold_memory.strays.extend(far.shapes.impulses());
        }
        self.ball_memory.strays.sort_by_key(|entry| entry.0);
        self.manifold_memory.strays.sort_by_key(|entry| entry.0);
    }

    /// Runs the substeps, and leaves each body's velocity and displacement in `motions`.
    /// `press` adds the forces that change within a step, if there are any, before each substep.
    pub fn solve(&mut self, context: Context, mut press: Option<impl FnMut(&mut Motions, &Context)>) {
        self.substep = context.substep;
        self.motions.resize(self.strips.rows);
        if self.strips.rows == 0 {
            return;
        }
        let nothing: BodyPass = |_, _| ();
        let bounce_rounds = if self.groups.iter().any(Group::can_bounce) { BOUNCE_ROUNDS } else { 0 };
        let mut sweeps =
            vec![Sweep { before: window::load, pass: Pass::Prepare, after: window::kick, context }];
        for substep in 1..=context.substeps {
            let context = Context { elapsed: (substep - 1) as f32 * context.substep, ..context };
            if let Some(press) = &mut press {
                schedule::run(&sweeps, self.strips, &mut self.groups, &mut self.motions);
                sweeps.clear();
                press(&mut self.motions, &context);
            }
            let bounce = Sweep { before: nothing, pass: Pass::Bounce, after: nothing, context };
            sweeps.extend(std::iter::repeat_n(bounce, bounce_rounds));
            sweeps.push(Sweep {
                before: window::warm_start,
                pass: Pass::Solve,
                after: window::drift,
                context,
            });
            let context = Context { elapsed: substep as f32 * context.substep, ..context };
            let after = if substep < context.substeps { window::next_substep } else { nothing };
            sweeps.push(Sweep { before: nothing, pass: Pass::Relax, after, context });
        }
        schedule::run(&sweeps, self.strips, &mut self.groups, &mut self.motions);
    }

    /// Every contact of the last step, open ones too.
    pub fn solved(&self) -> impl Iterator<Item = Solved> {
        self.groups.iter().flat_map(Group::solved)
    }

    /// Those of them that pass a test, in the same order.
    pub fn solved_where(&self, test: impl Fn(&Solved) -> bool + Sync) -> Vec<Solved> {
        parallel::map(&self.groups, |group| group.solved().filter(&test).collect::<Vec<_>>()).concat()
    }

    /// The dynamic row and the obstacle row of each contact with an obstacle.
    pub fn obstacle_contacts(&self) -> impl Iterator<Item = [u32; 2]> {
        self.groups.iter().flat_map(|group| &group.obstacles.contacts).map(|contact| contact.rows)
    }

    /// The two bodies of a contact.
    #[inline]
    pub fn bodies(&self, contact: &Solved) -> [BodyId; 2] {
        let id = |side: usize| self.ids[contact.rows[side] as usize];
        [id(0), contact.obstacle.unwrap_or_else(|| id(1))]
    }

    pub fn census(&self) -> Census {
        self.groups.iter().fold(Census::default(), |all, group @ Group { balls, shapes, obstacles, .. }| {
            Census {
                contacts: all.contacts + group.contact_count(),
                colours: all
                    .colours
                    .max(balls.colours.count() + shapes.colours.count() + obstacles.colours.count()),
                deepest_overlap: [balls.deepest_overlap, shapes.deepest_overlap, obstacles.deepest_overlap]
                    .into_iter()
                    .fold(all.deepest_overlap, f32::max),
            }
        })
    }
}
