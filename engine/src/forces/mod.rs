//! Forces: everything but contacts and joints, summed once a slice into a [`Push`] for each body.
//!
//! Forces that depend on position are evaluated once, at the mean of the points where the substeps
//! would sample them. From one such point to the next the slice is then exactly a symplectic Euler
//! step, so orbits close. Held from the slice's start, the same forces make them spiral outwards.

mod batch;
mod breakdown;
mod buoyancy;
mod custom;
mod explosion;
mod field;
mod mutual;
mod quadtree;

use educe::Educe;
use glam::Vec2;
use rayon::prelude::*;

pub use breakdown::BodyForces;
pub use custom::ForceChunk;
pub use explosion::Explosion;
pub use field::{Field, FieldId, FieldKind, FieldRegion};
pub use mutual::MutualGravity;

use crate::bodies::{Applied, Column, Motion, Store, Table};
use crate::buffer::Spare;
use crate::handle::Arena;
use crate::math::{Record, Vec2s, WIDTH, Wrap};
use crate::pace::{Cut, Need};
use crate::panics::Panics;
use crate::parallel;
use batch::Batch;
use buoyancy::Liquid;
pub(crate) use mutual::Attraction;

/// The rows that meet all fields before the next rows meet any, so that their sums stay in cache.
const BLOCK: usize = 256;

/// What forces do to a body's velocity in one substep: `(velocity + 2 * half_kick) * keep`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Push {
    /// Half the gain from acceleration. Bounces fall between the two halves.
    pub half_kick: Record,
    /// The share that damping and drag leave. Its spare lane is 1.
    pub keep: Record,
    /// The speed that the acceleration gives in a whole step. Slower impacts do not bounce.
    pub speed_per_step: f32,
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Forces {
    /// One for each awake row.
    pub pushes: Column<Push>,
    pub fields: Arena<Field>,
    pub mutual_gravity: Option<MutualGravity>,
    /// The fields of this step, each where it acts.
    acting: Vec<Field>,
    pub attraction: Spare<Attraction>,
    pub panics: Panics,
}

/// The times of one slice.
#[derive(Clone, Copy)]
struct Timing {
    /// The length of the whole step, and of the slice.
    step: f32,
    dt: f32,
    substep: f32,
    /// From the start of the slice to the mean of its substeps' starts.
    lead: f32,
}

impl Forces {
    /// Whether the forces on a body at rest stay as they are, so that it may sleep.
    pub fn are_steady(&self) -> bool {
        self.mutual_gravity.is_none() && self.fields.iter().all(|(_, field)| field.is_steady())
    }

    /// Whether no body's force depends on another body, so that zones can be stepped apart.
    pub fn are_local(&self) -> bool {
        self.mutual_gravity.is_none() && self.fields.iter().all(|(_, field)| field.source.is_none())
    }

    /// Whether nothing will accelerate or slow any body.
    pub fn are_absent(&self, bodies: &Table, gravity: Vec2) -> bool {
        let is_idle = |it: &Motion| {
            gravity * it.gravity_scale + it.acceleration == Vec2::ZERO && it.linear_damping == 0.0
        };
        self.fields.len == 0 && self.shared_motion(bodies).is_some_and(is_idle)
    }

    /// Whether the last pushes leave every linear velocity as it is.
    pub fn are_neutral(&self) -> bool {
        self.pushes.values().iter().all(|it| it.half_kick.linear == Vec2::ZERO && it.keep.linear == Vec2::ONE)
    }

    /// What the liquids need, for what floats in them.
    pub fn need(&self, store: &Store, gravity: Vec2, wrap: Wrap, step: f32) -> Need {
        let liquids = self
            .fields
            .iter()
            .filter(|(_, it)| matches!(it.kind, FieldKind::Buoyancy { .. }) && !it.is_orphan(store));
        let acting = liquids.filter_map(|(_, field)| field.acting(store, wrap, 0.0));
        let needs = acting
            .filter_map(|it| Some(Liquid::of(&it, gravity)?.need(&store.dynamic, store.awake, wrap, step)));
        needs.fold(Need::NONE, Need::and)
    }

    /// Leaves a push for each awake row.
    pub fn update(
        &mut self,
        store: &Store,
        gravity: Vec2,
        wrap: Wrap,
        step: f32,
        Cut { length: dt, substeps }: Cut,
    ) {
        let (bodies, substep) = (&store.dynamic, dt / substeps as f32);
        let timing = Timing { step, dt, substep, lead: 0.5 * (dt - substep) };
        self.place_fields(store, wrap, timing.lead);
        if let Some(motion) = self.shared_motion(bodies) {
            let acceleration = gravity * motion.gravity_scale + motion.acceleration;
            let push = Push {
                half_kick: Record::new(acceleration * (0.5 * substep), 0.0),
                keep: damping(motion, substep),
                speed_per_step: acceleration.length() * step,
            };
            return self.pushes.reset(store.awake, push);
        }

        let pulls = self.mutual_gravity.map(|law| self.attraction.pulls(law, bodies, wrap, timing.lead));
        self.pushes.reset(store.awake, Push::default());
        let blocks = self.pushes.spread().par_chunks_mut(BLOCK);
        parallel::each(blocks.enumerate(), |(block, pushes)| {
            let rows = block * BLOCK..block * BLOCK + pushes.len();
            let mut batches = [Batch::default(); BLOCK / WIDTH];
            let batches = &mut batches[..rows.len().div_ceil(WIDTH)];
            for (batch, start) in batches.iter_mut().zip(rows.clone().step_by(WIDTH)) {
                *batch = Batch::load(bodies, start, gravity, timing.lead);
                if let Some(pulls) = pulls {
                    batch.acceleration += Vec2s::of(|lane| pulls[batch.row(lane)]);
                }
            }
            self.acting.iter().for_each(|field| {
                field.accelerate(bodies, rows.clone(), batches, (gravity, timing, &self.panics))
            });
            for (batch, pushes) in batches.iter().zip(pushes.chunks_mut(WIDTH)) {
                batch.finish(bodies, &self.acting, timing, pushes);
            }
        });
    }

    /// Drops the fields whose sources are gone, and lists those that act.
    fn place_fields(&mut self, store: &Store, wrap: Wrap, lead: f32) {
        let orphans = self.fields.iter().filter(|(_, field)| field.is_orphan(store));
        for handle in orphans.map(|(handle, _)| handle).collect::<Vec<_>>() {
            self.fields.remove(handle);
        }
        self.acting.clear();
        self.acting.extend(self.fields.iter().filter_map(|(_, field)| field.acting(store, wrap, lead)));
    }

    /// What all bodies have in common, if one push then serves them all.
    fn shared_motion<'a>(&self, bodies: &'a Table) -> Option<&'a Motion> {
        let unloaded = bodies.applied.uniform() == Some(&Applied::default());
        let motion = bodies.motion.uniform()?;
        // These three depend on each body's speed, mass or freedom to turn.
        let individual = [motion.linear_drag, motion.quadratic_drag, motion.angular_acceleration] != [0.0; 3];
        (unloaded && !individual && self.acting.is_empty() && self.mutual_gravity.is_none()).then_some(motion)
    }
}

/// The share of its velocities that a body's damping leaves after a substep.
#[inline]
fn damping(motion: &Motion, substep: f32) -> Record {
    let keep = |rate: f32| if rate == 0.0 { 1.0 } else { libm::expf(-rate * substep) };
    Record {
        linear: Vec2::splat(keep(motion.linear_damping)),
        angular: keep(motion.angular_damping),
        inverse: 1.0,
    }
}
