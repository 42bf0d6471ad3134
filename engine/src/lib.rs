//! A 2D physics engine for very many bodies.

mod advance;
mod app;
mod bodies;
mod broad;
mod buffer;
mod colouring;
mod error;
mod events;
mod fluid;
mod forces;
mod handle;
mod joints;
mod math;
mod narrow;
mod query;
#[cfg(feature = "scene-files")]
mod scene_file;
#[cfg(feature = "scenes")]
pub mod scenes;
mod settings;
mod shape;
mod sleep;
#[cfg(feature = "snapshots")]
mod snapshot;
mod soft;
mod solver;
mod sources;
mod stats;
mod tuning;
mod world;

pub use glam::Vec2;

pub use app::*;
pub use bodies::{Body, BodyId, BodyKind, Combine, Filter, Material};
pub use error::{Error, ShapeFault};
pub use events::{BrokenJoint, Events, Hit};
pub use fluid::*;
pub use forces::*;
pub use joints::{Anchor, Joint, JointId, JointKind, Motor, Stiffness};
pub use query::*;
#[cfg(feature = "scene-files")]
pub use scene_file::*;
pub use settings::{Bounds, Settings};
pub use shape::{Form, Part, Piece, Shape};
#[cfg(feature = "snapshots")]
pub use snapshot::*;
pub use soft::*;
pub use sources::*;
pub use stats::{Stage, Stats};
pub use world::{BodyMut, BodyRef, Columns, ColumnsMut, Contact, JointRef, World};
