//! The fewest substeps that a zone may take, whatever its loads.

use crate::bodies::Store;
use crate::settings::Settings;
use crate::tuning::{CROWD, HEAP_SUBSTEPS};

/// What the awake bodies are, as far as that lets a step take fewer substeps than usual.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Crowd {
    /// Few bodies, or any with a shape, a joint or a pressure.
    #[default]
    None,
    /// Many plain balls.
    Grains,
    /// The same with no force on them. Their paths are straight, so the solver can time each bounce.
    Gas,
}

impl Crowd {
    /// The bodies `are_pressed` if fluid or pair forces act among them, and `are_free` if no force does.
    pub fn of(store: &Store, are_pressed: bool, are_free: bool) -> Self {
        let are_plain = || !store.dynamic.has_shapes_in(0..store.awake) && !store.has_awake_joints();
        match store.awake >= CROWD && !are_pressed && are_plain() {
            false => Self::None,
            true if are_free => Self::Gas,
            true => Self::Grains,
        }
    }

    /// This only allows fewer. Each body's [stiffness](super::stiffness) still asks for what its load needs.
    pub fn least_substeps(self, settings: &Settings) -> u32 {
        match (settings.substeps, self) {
            (None, Self::Gas) => 1,
            (None, Self::Grains) => HEAP_SUBSTEPS.min(settings.usual_substeps()),
            _ => settings.usual_substeps(),
        }
    }
}
