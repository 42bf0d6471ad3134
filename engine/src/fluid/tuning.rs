//! Every tuning constant of fluid, with its unit and its reason.
//!
//! Lengths are in spacings. Times are in beats: a beat is how long sound takes to cross a spacing.

/// How far a particle's kernel reaches, in spacings: to 18 neighbours. Resting particles form a
/// hexagonal lattice, whose shear modulus is here 2% of the pressure. Under 2.25 it is unstable, and
/// at 2.4 it is 6%, which hurries waves.
pub const SUPPORT: f32 = 2.28;

/// How much further neighbours are looked for, in spacings, since they move during a slice.
pub const SKIN: f32 = 0.12;

/// The most neighbours of a particle: enough for one among others of a quarter of its spacing.
pub const MAX_NEIGHBOURS: usize = 128;

/// The most particles of one run of cells that a particle is tested against.
pub const MAX_RUN: usize = 1024;

/// How far off its centre each particle's kernel sits, in spacings. It parts particles that start
/// on one spot, and lets a perfect lattice of heavy fluid on light fluid overturn.
pub const JITTER: f32 = 0.002;

/// The longest substep, in beats. The shortest waves that the kernel carries grow at about 2.
pub const COURANT: f64 = 1.5;

/// The longest substep, in the time that viscosity takes to cross a spacing.
pub const VISCOUS_COURANT: f32 = 0.1;

/// The most substeps at that length between two searches for neighbours.
pub const SUBSTEPS_PER_SEARCH: u32 = 4;

/// The mean compression that the fluid's own weight should cause.
pub const WEIGHT_COMPRESSION: f64 = 0.01;

/// The mean compression above which the fluid stiffens, whatever presses on it.
pub const LOAD_COMPRESSION: f64 = 0.015;

/// The speed of sound over the speed of the flow.
pub const SOUND_OVER_FLOW: f64 = 5.0;

/// Stiffness over the pressure that surface tension gives a drop with a radius of one spacing.
pub const STIFFNESS_OVER_TENSION: f64 = 150.0;

/// The share by which a load of that size raises stiffness in a beat. It grows with the
/// load, so that a light blow is over before it counts, and a heavy weight is met at once.
pub const STIFFENING: f64 = 0.004;

/// The share by which stiffness falls in a beat, once there is too much. Any faster, and rising
/// again would pump energy into sound.
pub const SOFTENING: f64 = 0.0006;

/// The share of the stiffness that must be needed for it to stay as it is.
pub const STEADY_SHARE: f64 = 0.75;

/// The share of a lasting compression that becomes slack. It costs that share of the stiffness, and
/// silences sound within a few periods.
pub const CREEP: f32 = 0.25;

/// How long that takes, in beats: between the times that sound needs for shallow and deep water.
pub const CREEP_TIME: f32 = 40.0;

/// The most that slack changes by creep in a beat, as a share of the density. It sets how gently
/// particles part that start too close.
pub const MAX_CREEP: f32 = 3e-4;

/// The most compression that pushes back. It bounds the energy that any blow or edit can store.
pub const MAX_STRAIN: f32 = 0.12;

/// The viscosity that every fluid has, in spacings² / beat. It calms the particles' own jostling.
pub const CALMING: f32 = 0.008;

/// Viscous pressure over viscosity times the rate of closing. It is 8 for a continuum, of which a
/// kernel of so few particles senses 93%.
pub const SHEAR: f32 = 8.6;

/// Particles closer than this repel each other, in spacings. Pressure alone lets them clump in
/// spray and at the surface, where the kernel is half empty.
pub const CORE: f32 = 0.85;

/// That repulsion, per spacing of overlap, in stiffness · spacings.
pub const CORE_STIFFNESS: f32 = 0.02;

/// How far from a solid its weight is felt, in spacings.
pub const WALL_REACH: f32 = 1.8;

/// That weight on its surface. Half a spacing off, it is then that of the lattice it replaces.
pub const WALL_WEIGHT: f32 = 0.53;

/// A wall's drag per weight, in viscosity / spacing². It is the shear across half a spacing.
pub const WALL_DRAG: f32 = 10.0;

/// The company below which a particle is at a surface. Inside the fluid it is about 1.
pub const FULL_COMPANY: f32 = 1.0;

/// The lack of company at which a particle pulls in full.
pub const SURFACE_LACK: f32 = 0.05;

/// That pull, in tension / spacing. Fitted to the period of drops of 8 to 15 spacings in radius.
pub const SURFACE_PULL: f32 = 4.0;

/// The company that a wall gives, per weight.
pub const WALL_COMPANY: f32 = 1.2;

/// The rows in one task. Each does far more work than a row of a streaming pass.
pub const PATCH: usize = 256;
