//! The section that holds the impulses that break joints. It is left out if there are none.

use serde::{Deserialize, Serialize};

use super::{SnapshotError, require};
use crate::joints::Reaction;
use crate::world::World;

/// One for each joint.
#[derive(Serialize, Deserialize)]
pub struct Strengths(Vec<Option<f32>>);

impl Strengths {
    pub fn of(world: &World) -> Option<Self> {
        let impulses = || world.joints().map(|it| it.joint().break_impulse);
        impulses().any(|it| it.is_some()).then(|| Self(impulses().collect()))
    }

    pub fn restore(self, world: &mut World) -> Result<(), SnapshotError> {
        require(self.0.len() == world.joint_count(), "the strengths do not fit the joints")?;
        let mut reactions = Vec::new();
        for ((handle, attached), impulse) in world.joints.arena.iter_mut().zip(self.0) {
            attached.joint.break_impulse = impulse;
            attached.joint.validate()?;
            reactions.push((handle.slot as usize, Reaction::of_new(&attached.joint)));
        }
        reactions.into_iter().for_each(|(slot, reaction)| world.joints.set_reaction(slot, reaction));
        Ok(())
    }
}
