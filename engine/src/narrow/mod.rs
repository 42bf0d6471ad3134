//! The narrow phase: where exactly do shapes touch each other, and bodies touch obstacles?
//!
//! Two plain balls need nothing from here: the solver finds their normal. For all else, the parts
//! are [placed] and paired into [candidates], and a register of them at a time get a [manifold]. Contacts are
//! made before they close, at the pose of [first impact](time_of_impact), which is what stops fast bodies.
//! A [screen] drops those that do not count, and a calm strip [keeps](anchors) its manifolds.

mod anchors;
mod candidates;
mod collider;
mod compounds;
mod contact;
mod hook;
mod hulls;
mod kernels;
mod manifold;
mod outlook;
mod placed;
mod screen;
mod seams;
mod time_of_impact;

use std::ops::Range;

use rayon::prelude::*;

pub use anchors::Anchors;
pub use contact::{PartContact, Touches, thickness_of, without_image};
pub use hook::{Amendment, PendingContact};
pub use kernels::overlap;
pub use screen::{Cause, Screen, Screened};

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
    /// Between dynamic bodies, if they `are_new`. Otherwise the solver has them.
    pub bodies: Vec<PartContact>,
    pub are_new: bool,
    pub anchors: Anchors,
    /// Between the strip's bodies and obstacles.
    pub obstacles: Vec<PartContact>,
    pub screened: Screened,
    /// Whether any body or obstacle has cohesion.
    pub may_cohere: bool,
    /// The pairs of parts that the last search collided, and the bodies that had too many.
    pub collided: usize,
    pub crowded: usize,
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
    pub screen: &'a Screen,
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
        let outlooks = parallel::map_groups(broad.strips.count(), groups, |(index, (group, pairs))| {
            let (balls, window) = (&pairs.balls, broad.strips.window(index));
            let travel = || speed_spread(&inputs.store.dynamic, window) * inputs.dt / broad.smallest;
            let is_fast = balls.kept > 0 && broad.grid_travel > FOLLOW_THROUGH && travel() > FOLLOW_THROUGH;
            let slow = if is_fast { 0 } else { balls.kept };
            (if slow > 0 { Outlook::of_still(broad.smallest) } else { Outlook::default() })
                .and(Outlook::of_balls(&balls.pairs[slow..], inputs))
                .and(group.update(index, broad, inputs))
        });
        outlooks.into_iter().fold(Outlook::default(), Outlook::and).need(inputs.step)
    }
}

impl ContactGroup {
    /// Finds the manifolds of the group at `index`.
    fn update(&mut self, index: usize, broad: &BroadPhase, inputs: Inputs) -> Outlook {
        let solid = |rows: Range<usize>| rows.start..rows.end.min(broad.solid_rows());
        let (bodies, pairs, window) =
            (&inputs.store.dynamic, &broad.groups[index].shapes, broad.strips.window(index));
        let keeps = !pairs.changed && self.anchors.hold(bodies, solid(window.clone()), inputs.dt);
        let (mut extremes, reach) = (Extremes::default(), broad.reach.max(inputs.obstacles.reach()));
        self.may_cohere = reach > 0.0;
        self.screened.clear();
        let mut is_fleeting = false;
        Collider::lend(|collider| {
            if !keeps {
                self.bodies.clear();
                collider.collide_pairs(
                    inputs,
                    broad.reach,
                    &pairs.pairs,
                    window.clone(),
                    (&mut self.bodies, &mut self.screened),
                );
                is_fleeting = self.screened.is_fleeting;
            }
            self.obstacles.clear();
            collider.collide_obstacles(
                inputs,
                reach,
                solid(broad.strips.rows(index)),
                (&mut self.obstacles, &mut self.screened),
            );
            (extremes, self.collided, self.crowded) =
                (collider.extremes, collider.collided(), collider.crowded);
        });
        let with_obstacles = Outlook::of_parts(&self.obstacles, true, inputs);
        if keeps {
            return with_obstacles
                .and(extremes.outlook(&[], inputs))
                .and(Outlook::of_still(self.anchors.thickness));
        }
        self.are_new = true;
        if self.bodies.is_empty() || is_fleeting || self.crowded > 0 || index >= broad.strips.count() {
            self.anchors.clear();
        } else {
            self.anchors.set(bodies, solid(window), extremes.thickness(), inputs.dt);
        }
        with_obstacles.and(extremes.outlook(&self.bodies, inputs))
    }
}
