//! The optional section: what only makes a restored world repeat the original exactly.

use serde::{Deserialize, Serialize};

use crate::fluid::FluidSolver;
use crate::joints::Reaction;
use crate::world::World;

/// The section starts with this, and is read only if it matches. Raise the last number whenever
/// the section's layout or meaning changes, as builds from git can share a version.
const ENGINE: &str = concat!(env!("CARGO_PKG_VERSION"), "/1");

#[derive(Serialize, Deserialize)]
struct Fluid {
    stiffness: f64,
    beat: f32,
    sound_speed: f32,
    slices: u32,
    compression: Vec<f32>,
    slack: Vec<f32>,
}

pub fn append_to(bytes: Vec<u8>, world: &World) -> Vec<u8> {
    let FluidSolver { pace, squeeze, .. } = &world.fluid;
    let fluid = Fluid {
        stiffness: pace.stiffness,
        beat: pace.beat,
        sound_speed: pace.sound_speed,
        slices: pace.slices,
        compression: squeeze.compression.clone(),
        slack: squeeze.slack.clone(),
    };
    let reactions = world.joints.reactions.iter().map(|joint| (joint.impulses, joint.force, joint.torque));
    super::append(bytes, &(ENGINE, world.caches(), reactions.collect::<Vec<_>>(), fluid))
}

/// Returns `None`, and changes nothing, if the section is missing or does not fit.
pub fn restore(bytes: &[u8], world: &mut World) -> Option<()> {
    let (_, bytes) = postcard::take_from_bytes::<&str>(bytes).ok().filter(|(engine, _)| *engine == ENGINE)?;
    let ((stages, reactions, fluid), rest): ((_, Vec<_>, Fluid), _) =
        postcard::take_from_bytes(bytes).ok()?;
    if !rest.is_empty()
        || reactions.len() != world.joints.reactions.len()
        || fluid.compression.len() != fluid.slack.len()
    {
        return None;
    }
    world.restore_caches(stages)?;
    world.joints.reactions =
        reactions.into_iter().map(|(impulses, force, torque)| Reaction { impulses, force, torque }).collect();
    let FluidSolver { pace, squeeze, .. } = &mut world.fluid;
    (pace.stiffness, pace.beat, pace.sound_speed) = (fluid.stiffness, fluid.beat, fluid.sound_speed);
    (pace.slices, squeeze.compression, squeeze.slack) = (fluid.slices, fluid.compression, fluid.slack);
    Some(())
}
