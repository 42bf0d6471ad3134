//! The narrow phase: where exactly do shapes touch each other, and bodies touch obstacles?
//!
//! Two plain balls need nothing from here: the solver finds their normal. For all else, the parts
//! are [placed] and paired into [candidates], and a register of them at a time get a [manifold]. Contacts are
//! made before they close, at the pose of [first impact](time_of_impact), which is what stops fast bodies.
//! A [screen] drops those that do not count, and a calm strip [keeps](anchors) its manifolds.
//!
//! Manifolds foresee as far ahead as the broad phase's search. Each list notes [how long it holds](outlook), and the slices
//! within that time reuse it. So after a hit, only that group is collided again.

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
mod sieve;
mod time_of_impact;

use std::ops::Range;

use educe::Educe;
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
use crate::tuning::{FOLLOW_THROUGH, KEPT_TRAVEL, SKIN};
use collider::Collider;
use outlook::{need_of_balls, need_of_fall, need_of_parts, speed_spread};

/// One list of contacts.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Manifolds {
    /// Only if they `are_new`. Otherwise the solver has them.
    pub contacts: Vec<PartContact>,
    pub are_new: bool,
    /// Whether they go on from where the last slice left them.
    pub are_resumed: bool,
    pub screened: Screened,
    /// Whether any of their bodies may have cohesion.
    pub may_cohere: bool,
    /// The pairs of parts that were collided for this slice, and the bodies that had too many.
    pub collided: usize,
    pub crowded: usize,
    /// What they call for. Its slice is the time that they still hold for.
    need: Need,
    /// The least thickness among the bodies that were near something.
    thinnest: f32,
    /// The most speed that acceleration gives a body in a step, against an obstacle that it meets.
    speed_per_step: f32,
}

/// The contacts of one strip, or the far ones.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct ContactGroup {
    /// Between dynamic bodies.
    pub bodies: Manifolds,
    pub anchors: Anchors,
    /// Between the strip's bodies and obstacles.
    pub obstacles: Manifolds,
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct NarrowPhase {
    /// One for each of the broad phase's groups.
    pub groups: Vec<ContactGroup>,
    /// The least thickness among the bodies that are near anything.
    pub thinnest: f32,
}

/// What the narrow phase reads.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub store: &'a Store,
    pub obstacles: &'a Obstacles,
    pub pushes: &'a Column<Push>,
    pub screen: &'a Screen,
    pub wrap: Wrap,
    /// The length of the whole step.
    pub step: f32,
    /// How far ahead the broad phase has looked.
    pub dt: f32,
    /// The length of the last slice, and the most that this one may have.
    pub slices: [f32; 2],
    /// Whether an obstacle has another velocity in each slice.
    pub is_shaken: bool,
}

impl NarrowPhase {
    /// Finds the contacts of a slice. Returns what they need, which may be a shorter one.
    pub fn update(&mut self, broad: &BroadPhase, inputs: Inputs) -> Need {
        self.groups.resize_with(broad.groups.len(), ContactGroup::default);
        let groups = (&mut self.groups, &broad.groups).into_par_iter().enumerate();
        let needs = parallel::map_groups(broad.strips.count(), groups, |(index, (group, pairs))| {
            let (balls, window) = (&pairs.balls, broad.strips.window(index));
            let travel = || speed_spread(&inputs.store.dynamic, window) * inputs.dt / broad.smallest;
            let is_fast = balls.kept > 0 && broad.grid_travel > FOLLOW_THROUGH && travel() > FOLLOW_THROUGH;
            group.update_bodies(index, broad, inputs);
            group.update_obstacles(index, broad, inputs);
            let need = need_of_balls(&balls.pairs[if is_fast { 0 } else { balls.kept }..], inputs);
            need.and(group.bodies.need).and(group.obstacles.need)
        });
        let has_balls = broad.groups.iter().any(|group| !group.balls.pairs.is_empty());
        let of_balls = if has_balls { broad.smallest } else { f32::INFINITY };
        self.thinnest = self.lists().map(|list| list.thinnest).fold(of_balls, f32::min);
        let speed_per_step = self.lists().map(|list| list.speed_per_step).fold(0.0, f32::max);
        needs.iter().copied().fold(need_of_fall(speed_per_step / inputs.step, self.thinnest), Need::and)
    }

    /// Makes the next slice collide all bodies with the obstacles.
    pub fn forget_ground(&mut self) {
        self.groups.iter_mut().for_each(|group| group.anchors.ground = None);
    }

    pub fn lists(&self) -> impl Iterator<Item = &Manifolds> {
        self.groups.iter().flat_map(|group| [&group.bodies, &group.obstacles])
    }
}

impl Manifolds {
    /// Takes them up again, if their bodies `are_on_course` and they hold for the whole slice. Returns whether it did.
    fn resume(&mut self, are_on_course: bool, Inputs { slices: [last, next], .. }: Inputs) -> bool {
        (self.need.slice, self.collided) = (self.need.slice - last, 0);
        // A hook may change its mind, and cohesion shifts the gaps in each slice.
        self.are_resumed =
            are_on_course && self.need.slice >= next && !self.screened.is_fleeting && !self.may_cohere;
        self.are_resumed
    }

    /// Replaces them with those that `collide` finds.
    fn renew<'a>(&mut self, reach: f32, collide: impl FnOnce(&mut Collider<'a>, &mut Self)) {
        self.contacts.clear();
        self.screened.clear();
        (self.are_new, self.may_cohere, self.crowded) = (true, reach > 0.0, 0);
        Collider::lend(self, collide);
    }
}

impl ContactGroup {
    /// Finds the manifolds between the bodies of the group at `index`, unless the last ones still hold.
    fn update_bodies(&mut self, index: usize, broad: &BroadPhase, inputs: Inputs) {
        let (Self { bodies: found, anchors, .. }, pairs) = (self, &broad.groups[index].shapes);
        if found.resume(broad.foresight.is_resumed() && !pairs.changed, inputs) {
            return;
        }
        let (bodies, window) = (&inputs.store.dynamic, broad.strips.window(index));
        if !pairs.changed && anchors.hold(bodies, solid(window.clone(), broad), inputs.dt) {
            (found.need, found.thinnest, found.may_cohere) =
                (Need::NONE, anchors.thickness, broad.reach > 0.0);
            return;
        }
        let rows = if pairs.pairs.is_empty() { 0..0 } else { window.clone() };
        found.renew(broad.reach, |collider, found| {
            collider.collide_pairs(inputs, broad.reach, &pairs.pairs, rows, found)
        });
        found.need = need_of_parts(&found.contacts, false, inputs);
        if found.contacts.is_empty()
            || found.screened.is_fleeting
            || found.crowded > 0
            || index >= broad.strips.count()
        {
            anchors.clear();
        } else {
            anchors.set(bodies, solid(window, broad), found.thinnest, inputs.dt);
        }
    }

    /// The same for those with obstacles.
    fn update_obstacles(&mut self, index: usize, broad: &BroadPhase, inputs: Inputs) {
        let (found, rows) = (&mut self.obstacles, solid(broad.strips.rows(index), broad));
        let are_on_course = broad.foresight.is_resumed() && !broad.foresight.has_strays_in(rows.clone());
        if found.resume(are_on_course && !inputs.is_shaken, inputs) {
            return;
        }
        let (reach, anchors) = (broad.reach.max(inputs.obstacles.reach()), &mut self.anchors);
        // Only fixed obstacles stay where they were, and only with no screen do the same contacts count.
        let is_steady =
            inputs.obstacles.kinematic.parts.is_empty() && !Screen::is_needed(inputs.store) && reach == 0.0;
        let speed_per_step = inputs.pushes.uniform().filter(|_| is_steady).map(|push| push.speed_per_step);
        let has_held = !self.bodies.are_resumed && !anchors.shifts.is_empty();
        if let Some((speed, foreseen_fall)) = speed_per_step.zip(anchors.ground)
            && has_held
            && speed * inputs.dt <= foreseen_fall
            && !broad.has_renewed(rows.clone())
        {
            (found.need, found.thinnest, found.speed_per_step) = (Need::NONE, anchors.thickness, speed);
            return;
        }
        let radii = &inputs.store.dynamic.radius[rows.start.min(rows.end)..rows.end];
        found.renew(reach, |collider, found| collider.collide_obstacles(inputs, reach, rows, found));
        found.need = found.need.and(need_of_parts(&found.contacts, true, inputs));
        let speeds =
            found.contacts.iter().map(|contact| inputs.pushes[contact.rows[0] as usize].speed_per_step);
        found.speed_per_step = speeds.fold(0.0, f32::max);
        let are_new = !self.bodies.are_resumed && !has_held && anchors.are_set();
        // No body may cross its skin while the anchors hold, whether or not it is near anything.
        let may_keep = are_new
            && found.crowded == 0
            && found.thinnest >= anchors.thickness
            && radii.iter().all(|radius| SKIN * radius >= KEPT_TRAVEL * anchors.thickness);
        anchors.ground = speed_per_step.filter(|_| may_keep).map(|speed| speed * inputs.dt);
    }
}

/// Those of some rows that may be solid.
fn solid(rows: Range<usize>, broad: &BroadPhase) -> Range<usize> {
    rows.start..rows.end.min(broad.solid_rows())
}
