//! A 2D physics engine for very many bodies: balls, shapes, joints, soft bodies and fluid, in one
//! [`World`] and one step.
//!
//! ```
//! use shingle::{Body, Settings, Shape, World};
//!
//! let mut world = World::new(Settings::default().gravity([0.0, -10.0]))?;
//! world.spawn(Body::fixed(Shape::rect(40.0, 1.0)).position([0.0, -0.5]))?;
//! let ball = world.spawn(Body::dynamic(Shape::ball(0.5)).position([0.0, 5.0]))?;
//! for _ in 0..120 {
//!     world.step(1.0 / 60.0)?;
//! }
//! assert!((world.body(ball)?.position().y - 0.5).abs() < 0.01);
//! # Ok::<(), shingle::Error>(())
//! ```
//!
//! Describe a thing with a builder, give it to the world, and keep the handle that comes back.
//! Bad input, and a handle to something removed, are an [`Error`] that changes nothing. Lengths are
//! in any unit, and no direction is up.
//!
//! # Many bodies
//!
//! Spawn from an iterator, and read whole columns. Bodies are kept sorted by place, so rows change
//! order from step to step.
//!
//! ```
//! # use shingle::{Body, Settings, Shape, World};
//! # let mut world = World::new(Settings::default())?;
//! let grain = Body::dynamic(Shape::ball(0.4));
//! world.spawn_all((0..10_000).map(|i| grain.clone().position([(i % 100) as f32, (i / 100) as f32])))?;
//! world.step(1.0 / 60.0)?;
//! let highest = world.columns().y.iter().copied().fold(f32::MIN, f32::max);
//! # assert_eq!(highest, 99.0);
//! # Ok::<(), shingle::Error>(())
//! ```
//!
//! # Where to look
//!
//! | To | See |
//! |---|---|
//! | Describe bodies | [`Body`], [`Shape`], [`Material`], [`Filter`] |
//! | Read and change them | [`World::body`], [`World::body_mut`], [`World::columns`] |
//! | Hold them together | [`Joint`], [`World::join`], [`World::pin`] |
//! | Push them around | [`Field`], [`Explosion`], [`MutualGravity`] |
//! | Make jelly and water | [`SoftBody`], [`Fluid`] |
//! | Add and remove them over time | [`Fill`], [`Emitter`], [`Sink`] |
//! | Learn what happened | [`World::events`], [`World::contacts`], [`World::query`], [`Stats`] |
//! | Run and draw in an app | [`FixedStep`], [`World::instances`] |
//!
//! # Speed and determinism
//!
//! A step runs in the caller's rayon pool, on the SIMD level that the crate was compiled for. Build
//! with optimisations, and with `-C target-cpu=native` for full speed. The same calls give the same
//! bits on any number of threads and any SIMD level.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `snapshots` | Saving a world to bytes, and resuming it bit for bit |
//! | `scene-files` | Scene files in TOML |
//! | `scenes` | The demo and benchmark scenes |

// Below every stage.
mod buffer;
mod error;
mod handle;
mod math;
mod shape;
mod tuning;

// The state.
mod bodies;
mod joints;
mod settings;

// The stages of a step.
mod advance;
mod broad;
mod colouring;
mod events;
mod fluid;
mod forces;
mod narrow;
mod sleep;
mod soft;
mod solver;
mod sources;

// The world, and what is built on it.
mod app;
pub mod formulas;
mod query;
#[cfg(feature = "scene-files")]
mod scene_file;
#[cfg(feature = "scenes")]
pub mod scenes;
#[cfg(feature = "snapshots")]
mod snapshot;
mod stats;
mod world;

pub use glam::Vec2;

pub use app::{FixedStep, Instance, Totals};
pub use bodies::{Body, BodyId, BodyKind, Combine, Filter, Material};
pub use error::{Error, ShapeFault};
pub use events::{BrokenJoint, Events, Hit};
pub use fluid::{Fluid, FluidStats, Particle};
pub use forces::{Explosion, Field, FieldId, FieldKind, FieldRegion, ForceChunk, MutualGravity};
pub use joints::{Anchor, Joint, JointId, JointKind, Motor, Stiffness};
pub use query::{Query, QueryHit, SensorEvent};
#[cfg(feature = "scene-files")]
pub use scene_file::{SceneError, SceneInfo};
pub use settings::{Bounds, Settings};
pub use shape::{Form, Part, Piece, Shape};
#[cfg(feature = "snapshots")]
pub use snapshot::SnapshotError;
pub use soft::{SoftBody, SoftBodyId, SoftBodyRef, SoftKind, SoftOutline};
pub use sources::{Emitter, EmitterId, Fill, Lattice, Region, Sink, SinkId};
pub use stats::{Stage, Stats};
pub use world::{BodyMut, BodyRef, Columns, ColumnsMut, Contact, JointRef, World};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
