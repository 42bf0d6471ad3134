//! The ways to look at a world.

use crate::Rect;

/// What the colours of bodies mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Colouring {
    /// Each body has its own
    #[default]
    Body,
    /// Fast bodies are bright
    Speed,
    /// Squeezed bodies are bright
    Pressure,
    /// Chains of force are bright
    Stress,
}

impl Colouring {
    /// In the order of the sidebar.
    pub const ALL: [Self; 4] = [Self::Body, Self::Speed, Self::Pressure, Self::Stress];
}

/// What is drawn besides the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Overlay {
    /// The cells of the broad phase
    Cells,
    /// Contacts, in their graph colours
    Contacts,
    /// Sleeping bodies, in grey
    Sleepers,
    /// The paths that bodies have taken
    Trails,
    /// Arrows for their velocities
    Velocity,
    /// Arrows for the forces on them
    Force,
    /// Lines at round lengths
    Grid,
}

impl Overlay {
    /// In the order of the sidebar. The toolbar has the last.
    pub const ALL: [Self; 7] =
        [Self::Cells, Self::Contacts, Self::Sleepers, Self::Trails, Self::Velocity, Self::Force, Self::Grid];
}

/// How the world is looked at. A frame holds pressures and contacts only if they will be seen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lens {
    /// What colours mean.
    pub colouring: Colouring,
    /// Whether each of [`Overlay::ALL`] is shown.
    pub overlays: [bool; Overlay::ALL.len()],
    /// The part of the world that is in view, if that is known.
    pub visible: Option<Rect>,
}

impl Lens {
    /// Whether an overlay is shown.
    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlays[overlay as usize]
    }

    /// Shows an overlay, or hides it.
    pub fn toggle(&mut self, overlay: Overlay) {
        self.overlays[overlay as usize] ^= true;
    }
}
