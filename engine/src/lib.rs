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
//! # Conventions
//!
//! - Describe a thing with a builder, give it to the world, and keep the handle that comes back.
//!   A builder is named for the quantity that it sets, and never fails: the world checks the values.
//! - Bad input, and a handle to something removed, are an [`Error`] that changes nothing. Only
//!   reading and writing files has error types of its own.
//! - Lengths, masses and times are in any units, and no direction is up, so there is no gravity
//!   until you set it. Angles are in radians, from x towards y.
//! - Vectors are [`Vec2`], from `glam`. Arguments also take `[x, y]` and `(x, y)`.
//!
//! # Acting and listening
//!
//! Change bodies before a step, and read its events after it. Nothing calls back with an event.
//!
//! ```
//! # use shingle::{Body, Settings, Shape, World};
//! # let mut world = World::new(Settings::default())?;
//! let wall = world.spawn(Body::fixed(Shape::rect(1.0, 10.0)).position([3.0, 0.0]))?;
//! let puck = world.spawn(Body::dynamic(Shape::ball(0.5)).mass(2.0).hit_events(1.0))?;
//! world.body_mut(puck)?.apply_impulse([10.0, 0.0])?;
//! let mut struck = Vec::new();
//! for _ in 0..60 {
//!     world.step(1.0 / 60.0)?;
//!     struck.extend(world.events().hits().iter().map(|hit| hit.bodies));
//! }
//! assert_eq!(struck, [[puck, wall]]);
//! # Ok::<(), shingle::Error>(())
//! ```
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
//! | Move a player | [`Character`], [`Shape::one_way`], [`World::set_contact_hook`] |
//! | Hold them together | [`Joint`], [`World::join`], [`World::pin`] |
//! | Push them around | [`Field`], [`Explosion`], [`MutualGravity`], [`formulas`] |
//! | Let neighbours feel each other | [`PairForce`], [`PairLaw`], [`World::neighbours`] |
//! | Make jelly and water | [`SoftBody`], [`Fluid`] |
//! | Add and remove them over time | [`Fill`], [`Emitter`], [`Sink`] |
//! | Trade accuracy for time | [`Settings::tolerance`], [`Settings::fixed_budget`], [`Stats::shortfall`] |
//! | Learn what happened | [`World::events`], [`World::contacts_of`], [`World::query`], [`Stats`] |
//! | Run and draw in an app | [`FixedStep`], [`World::instances`] |
//!
//! # Speed and determinism
//!
//! A step is cut as finely as the scene needs, so small and fast bodies need no setting.
//!
//! It runs in the caller's rayon pool. Build with optimisations. Balls use AVX2 wherever the
//! processor has it, and `-C target-cpu=native` gives it to all else. The same calls give the same
//! bits on any number of threads and any SIMD level, and on x86-64, aarch64 and wasm32.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `snapshots` | Saving a world to bytes, and resuming it bit for bit |
//! | `scene-files` | Scene files in TOML |
//! | `export` | Frames over time as VTK and extended XYZ, for ParaView and OVITO |
//! | `scenes` | The demo and benchmark scenes |
//! | `mint` | Vectors to and from `mint`, and so other versions of `glam` |
//! | `wasm-bindgen` | The times in [`Stats`] on wasm32, for apps that wasm-bindgen loads |
//!
//! All are off by default.
//!
//! # What later versions keep
//!
//! Programs keep compiling, and scene files and snapshots keep loading. These may change: the exact
//! bits of a simulation, the wording of errors and of `Debug`, what the built-in scenes hold, and
//! the figures of [`Stats`]. The `serde` traits that `snapshots` gives some types are for its own
//! use: to store a handle, take its [`to_bits`](BodyId::to_bits).

// Below every stage.
mod buffer;
mod error;
mod handle;
mod lazy;
mod math;
mod panics;
mod parallel;
mod properties;
mod shape;
mod surface;
mod tuning;

// The state.
mod bodies;
mod joints;
mod settings;
mod stats;

// The stages of a step.
mod advance;
mod broad;
mod colouring;
mod events;
mod fluid;
mod forces;
mod index;
mod narrow;
mod neighbours;
mod pace;
mod pair_forces;
mod sleep;
mod soft;
mod solver;
mod sources;
mod zones;

mod world;

// What is built on the world.
mod app;
#[cfg(any(feature = "snapshots", feature = "scene-files", feature = "export"))]
mod atomic_file;
mod character;
#[cfg(feature = "export")]
pub mod export;
pub mod formulas;
#[cfg(feature = "scene-files")]
mod scene_file;
#[cfg(feature = "scenes")]
pub mod scenes;
#[cfg(feature = "snapshots")]
mod snapshot;

pub use glam::Vec2;

pub use app::{Disc, Drawing, FixedStep, Instance, Line, Totals};
pub use bodies::{Body, BodyId, BodyKind, Columns, ColumnsMut, Fluid, ForceColumns, Oscillation};
pub use character::{Character, Touch};
pub use error::{Error, ShapeFault};
pub use events::{BrokenJoint, Contact, Events, Hit, SensorEvent};
pub use forces::{BodyForces, Explosion, Field, FieldId, FieldKind, FieldRegion, ForceChunk, MutualGravity};
pub use joints::{Anchor, Joint, JointId, JointKind, Motor, Stiffness};
pub use narrow::PendingContact;
pub use pair_forces::{
    CustomLaw, Flocking, ForceTable, LennardJones, Neighbour, Neighbourhoods, PairBatch, PairBodies,
    PairForce, PairForceId, PairLaw, Pairing, SoftRepulsion,
};
pub use properties::{Dimension, Properties, Property, Range, Value, ValueKind};
#[cfg(feature = "scene-files")]
pub use scene_file::{Drive, Opening, SceneError, SceneInfo, Units};
pub use settings::{Bounds, Settings};
pub use shape::{Form, Part, Piece, Shape, Tile};
#[cfg(feature = "snapshots")]
pub use snapshot::SnapshotError;
pub use soft::{SoftBody, SoftBodyId, SoftKind};
pub use sources::{Emitter, EmitterId, Fill, Lattice, Region, Sink, SinkId, Terrain};
pub use stats::{Cap, Shortfall, Stage, Stats};
pub use surface::{Combine, Filter, Material, Surface};
pub use world::{
    BodyMut, BodyRef, FluidStats, JointRef, Particle, Query, QueryHit, SoftBodyRef, SoftOutline, Stresses,
    World,
};

/// Runs the examples of the manual.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
    struct Readme;
    #[doc = include_str!("../../docs/accuracy.md")]
    struct Accuracy;
    #[doc = include_str!("../../docs/forces.md")]
    struct Forces;
    #[doc = include_str!("../../docs/pair-forces.md")]
    struct PairForces;
    #[doc = include_str!("../../docs/grains.md")]
    struct Grains;
    #[doc = include_str!("../../docs/joints.md")]
    struct Joints;
    #[doc = include_str!("../../docs/terrain.md")]
    struct Terrain;
    #[doc = include_str!("../../docs/soft-bodies.md")]
    struct SoftBodies;
    #[doc = include_str!("../../docs/fluid.md")]
    struct Fluid;
    #[doc = include_str!("../../docs/library.md")]
    struct Library;
    #[doc = include_str!("../../docs/characters.md")]
    struct Characters;
    #[doc = include_str!("../../docs/surfaces.md")]
    struct Surfaces;
    #[doc = include_str!("../../docs/platforms.md")]
    struct Platforms;
    #[doc = include_str!("../../docs/snapshots.md")]
    struct Snapshots;
    #[doc = include_str!("../../docs/scene-files.md")]
    struct SceneFiles;
    #[doc = include_str!("../../docs/export.md")]
    struct Export;
}
