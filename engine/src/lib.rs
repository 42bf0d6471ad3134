//! A 2D physics engine for very many bodies.

mod advance;
mod bodies;
mod broad;
mod buffer;
mod colouring;
mod error;
mod forces;
mod handle;
mod math;
mod narrow;
#[cfg(feature = "scenes")]
pub mod scenes;
mod settings;
mod shape;
mod solver;
mod stats;
mod tuning;
mod world;

pub use glam::Vec2;

pub use bodies::{Body, BodyId, BodyKind, Combine, Filter, Material};
pub use error::{Error, ShapeFault};
pub use settings::{Bounds, Settings};
pub use shape::{Form, Part, Piece, Shape};
pub use stats::{Stage, Stats};
pub use world::{BodyMut, BodyRef, Columns, ColumnsMut, Contact, World};
