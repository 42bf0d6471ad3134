//! What each body remembers of how it bears load. The [pace](crate::pace) keeps these up to date.

/// A change of a body's stiffness that is under way. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Retuning {
    pub goal: f32,
    /// The share by which the stiffness changes in a unit of time.
    pub rate: f32,
}

/// The build of a body's cluster, which says whether the direct solve may take its contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub enum Build {
    /// It may, once a much heavier or lighter body comes near.
    #[default]
    Small,
    /// It must, or the cluster would buckle.
    Slender,
    /// The cluster is too large or too wide for that.
    Heap,
}

/// Whether a body was put inside another, and is still there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub enum Tangle {
    /// It is new, or has been moved or reshaped by hand, so the next slice will tell.
    #[default]
    Unknown,
    Clear,
    /// It touches a tangle, which may slide along to it.
    Near,
    Tangled,
}
