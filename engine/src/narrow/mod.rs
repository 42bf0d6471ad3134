//! The narrow phase: where exactly do shapes touch each other, and bodies touch obstacles?
//!
//! Two plain balls need nothing from here: the solver finds their normal. For all else, the parts
//! are [placed] and paired into [candidates], and a register of them at a time get a [manifold]. Contacts are
//! made before they close, at the pose of [first impact](time_of_impact), which is what stops fast bodies.

mod candidates;
mod collider;
mod contact;
mod hulls;
mod kernels;
mod manifold;
mod outlook;
mod placed;
mod seams;
mod time_of_impact;

use rayon::prelude::*;

pub use contact::{PartContact, Touches, thickness_of};
pub use kernels::overlap;

use crate::bodies::{Column, Store};
use crate::broad::{BroadPhase, Obstacles};
use crate::forces::Push;
use crate::math::Wrap;
use crate::pace::Need;
use crate::parallel;
use crate::tuning::FOLLOW_THROUGH;
use collider::Collider;
use outlook::{Extremes, Outlook, speed_spread};

/// The contacts of one strip, or the far ones.
#[derive(Clone, Debug, Default)]
pub struct ContactGroup {
    /// Between dynamic bodies.
    pub bodies: Vec<PartContact>,
    /// Between the strip's bodies and obstacles.
    pub obstacles: Vec<PartContact>,
}

#[derive(Clone, Debug, Default)]
pub struct NarrowPhase {
    /// One for each of the broad phase's groups.
    pub groups: Vec<ContactGroup>,
}

/// What the narrow phase reads.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub store: &'a Store,
    pub obstacles: &'a Obstacles,
    pub pushes: &'a Column<Push>,
    pub wrap: Wrap,
    /// The length of the whole step, and of the slice.
    pub step: f32,
    pub dt: f32,
}

impl NarrowPhase {
    /// Finds the contacts of a slice. Returns what they need, which may be a shorter one.
    pub fn update(&mut self, broad: &BroadPhase, inputs: Inputs) -> Need {
        self.groups.resize_with(broad.groups.len(), ContactGroup::default);
        let groups = (&mut self.groups, &broad.groups).into_par_iter().enumerate();
        let outlooks = parallel::map_groups(
            broad.strips.count(),
            groups,
            |(index, (ContactGroup { bodies, obstacles }, pairs))| {
                let (rows, window) = (broad.strips.rows(index), broad.strips.window(index));
                bodies.clear();
                obstacles.clear();
                let mut extremes = Extremes::default();
                Collider::lend(|collider| {
                    collider.collide_pairs(inputs, &pairs.shapes.pairs, window.clone(), bodies);
                    collider.collide_obstacles(
                        inputs,
                        rows.start..rows.end.min(broad.solid_rows()),
                        obstacles,
                    );
                    extremes = collider.extremes;
                });
                let balls = &pairs.balls;
                let travel =
                    || speed_spread(&inputs.store.dynamic, window.clone()) * inputs.dt / broad.smallest;
                let is_fast =
                    balls.kept > 0 && broad.grid_travel > FOLLOW_THROUGH && travel() > FOLLOW_THROUGH;
                let slow = if is_fast { 0 } else { balls.kept };
                (if slow > 0 { Outlook::of_still(broad.smallest) } else { Outlook::default() })
                    .and(extremes.outlook(bodies, inputs))
                    .and(Outlook::of_balls(&balls.pairs[slow..], inputs))
                    .and(Outlook::of_parts(obstacles, true, inputs))
            },
        );
        outlooks.into_iter().fold(Outlook::default(), Outlook::and).need(inputs.step)
    }
}
