//! The solver: soft constraints in substeps, after Erin Catto's method in Box2D.
//!
//! Contacts are found once a step. Each substep then accelerates the bodies, bounces the pairs that
//! are about to hit, solves the constraints as stiff springs, moves the bodies, and relaxes the
//! constraints, so that correcting an overlap leaves no speed behind.

mod balls;
mod context;
mod manifold_batch;
mod manifolds;
mod memory;
mod report;
mod schedule;
mod sides;
mod window;

use rayon::prelude::*;

pub use context::Context;
pub use report::Solved;
pub use window::Motions;

use crate::bodies::BodyId;
use crate::broad::BroadPhase;
use crate::colouring::Strips;
use crate::narrow::NarrowPhase;
use crate::tuning::BOUNCE_ROUNDS;
use balls::Needs;
use context::Pass;
use manifolds::Remembered;
use memory::{Memory, Shelf};
use schedule::{Group, Schedule};

#[derive(Clone, Debug, Default)]
pub struct Solver {
    pub motions: Motions,
    /// The body in each row of the last step.
    pub ids: Vec<BodyId>,
    /// The length of the last step's substeps.
    pub substep: f32,
    strips: Strips,
    groups: Vec<Group>,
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
    /// Deals this step's contacts into batches. Ball batches stay if their pairs did.
    pub fn pack(&mut self, broad: &BroadPhase, narrow: &mut NarrowPhase, context: &Context) {
        self.remember(|group| broad.sorted || broad.groups[group].balls.changed);
        self.strips = broad.strips;
        self.groups.resize_with(broad.groups.len(), Group::default);
        if broad.sorted {
            self.ids.clear();
            self.ids.extend_from_slice(&context.bodies.id[..self.strips.rows]);
        }
        let (strips, changed) = (self.strips, broad.groups.iter().any(|pairs| pairs.balls.changed));
        let needs = changed.then(|| Needs::of(context.bodies));
        let groups = self.groups.par_iter_mut().zip(&broad.groups).zip(&mut narrow.groups).enumerate();
        groups.with_min_len(strips.grain()).for_each(|(index, ((group, pairs), contacts))| {
            let (window, palette) = (strips.window(index), &mut group.palette);
            if let Some(needs) = needs.filter(|_| pairs.balls.changed) {
                group.balls.pack(
                    &pairs.balls.pairs,
                    window.clone(),
                    palette,
                    (context.bodies, needs, &self.ball_memory),
                );
            }
            std::mem::swap(&mut group.shapes.contacts, &mut contacts.bodies);
            std::mem::swap(&mut group.obstacles.contacts, &mut contacts.obstacles);
            group.shapes.pack(false, window.clone(), palette, (context, &self.manifold_memory));
            group.obstacles.pack(true, window, palette, (context, &self.manifold_memory));
        });
        self.ball_memory.strays.clear();
        self.manifold_memory.strays.clear();
    }

    /// Shelves the impulses of all manifolds, and of the ball groups that will be dealt again.
    fn remember(&mut self, balls_change: impl Fn(usize) -> bool + Sync) {
        let Some((far, groups)) = self.groups.split_last() else { return };
        let (balls, manifolds, strips) = (&mut self.ball_memory, &mut self.manifold_memory, self.strips);
        (balls.strips, manifolds.strips) = (strips, strips);
        balls.shelves.resize_with(groups.len(), Shelf::default);
        manifolds.shelves.resize_with(groups.len(), Shelf::default);
        let shelves = groups.par_iter().zip(&mut balls.shelves).zip(&mut manifolds.shelves).enumerate();
        shelves.for_each(|(index, ((group, balls), manifolds))| {
            if balls_change(index) {
                balls.fill(strips, group.balls.impulses());
            }
            manifolds.fill(strips, group.shapes.impulses().chain(group.obstacles.impulses()));
        });
        balls.strays.extend(far.balls.impulses());
        balls.strays.sort_by_key(|entry| entry.0);
        manifolds.strays.extend(far.shapes.impulses());
        manifolds.strays.sort_by_key(|entry| entry.0);
    }

    /// Runs the substeps, and leaves each body's velocity and displacement in `motions`.
    pub fn solve(&mut self, mut context: Context) {
        self.substep = context.substep;
        self.motions.resize(self.strips.rows);
        if self.strips.rows == 0 {
            return;
        }
        let mut schedule =
            Schedule { strips: self.strips, groups: &mut self.groups, motions: &mut self.motions };
        let bouncy = schedule.run(&|w, c| w.load(c), Pass::Prepare, &|w, c| w.kick(c), &context);
        for done in 1..=context.substeps {
            (0..BOUNCE_ROUNDS)
                .all(|_| bouncy && schedule.run(&|_, _| (), Pass::Bounce, &|_, _| (), &context));
            schedule.run(&|w, c| w.warm_start(c), Pass::Solve, &|w, c| w.drift(c), &context);
            context.elapsed = done as f32 * context.substep;
            let next = |window: &mut window::Window, context: &Context| {
                if done < context.substeps {
                    window.next_substep(context);
                }
            };
            schedule.run(&|_, _| (), Pass::Relax, &next, &context);
        }
    }

    /// Every contact of the last step, open ones too.
    pub fn solved(&self) -> impl Iterator<Item = Solved> {
        self.groups.iter().flat_map(|group| {
            group.balls.solved().chain(group.shapes.solved()).chain(group.obstacles.solved())
        })
    }

    /// The two bodies of a contact.
    #[inline]
    pub fn bodies(&self, contact: &Solved) -> [BodyId; 2] {
        let id = |side: usize| self.ids[contact.rows[side] as usize];
        [id(0), contact.obstacle.unwrap_or_else(|| id(1))]
    }

    pub fn census(&self) -> Census {
        self.groups.iter().fold(Census::default(), |all, Group { balls, shapes, obstacles, .. }| Census {
            contacts: all.contacts + balls.len + shapes.contacts.len() + obstacles.contacts.len(),
            colours: all
                .colours
                .max(balls.colours.count() + shapes.colours.count() + obstacles.colours.count()),
            deepest_overlap: [balls.deepest_overlap, shapes.deepest_overlap, obstacles.deepest_overlap]
                .into_iter()
                .fold(all.deepest_overlap, f32::max),
        })
    }
}
