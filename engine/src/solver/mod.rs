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
mod pack;
mod report;
mod saved;
mod schedule;
mod sides;
mod ties;
mod window;

pub use context::Context;
pub use report::Solved;
pub use saved::{Saved, resting_row};
pub use window::Motions;

use crate::bodies::BodyId;
use crate::colouring::Strips;
use crate::joints::Reaction;
use crate::parallel;
use crate::tuning::BOUNCE_ROUNDS;
use context::Pass;
use group::Group;
use manifolds::Remembered;
use memory::Memory;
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

/// Counts of the last step's constraints.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub contacts: usize,
    pub colours: usize,
    pub deepest_overlap: f32,
}

impl Solver {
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
