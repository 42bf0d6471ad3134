//! Every tuning constant of fluid, with its unit and its reason.
//!
//! Lengths are in spacings. Times are in beats: a beat is how long sound takes to cross a spacing.

/// How far a particle's kernel reaches, in spacings: to 18 neighbours. Resting particles form a
/// hexagonal lattice, whose shear modulus is here 2% of the pressure before its [relief](super::relief).
/// Under 2.25 it is unstable, and at 2.4 it is 6%.
pub const SUPPORT: f32 = 2.28;

/// How much further neighbours are looked for, in spacings, since they move during a slice.
/// The kernel's own rim is most of the skin: 0.2 inside it, a neighbour counts for 0.01%.
pub const SKIN: f32 = 0.04;

/// Particles are rough where those within two cells part by more than this in half a slice, in
/// spacings. Two neighbours then part by about a third of that.
pub const CALM_TRAVEL: f32 = 0.9;

/// How far rough particles look for each other, in cells.
pub const ROUGH_REACH: f32 = 2.0;

/// The most neighbours of a particle: enough for one among others of a quarter of its spacing.
pub const MAX_NEIGHBOURS: usize = 128;

/// The most particles of one run of cells that a particle is tested against.
pub const MAX_RUN: usize = 1024;

/// How far off its centre each particle's kernel sits, in spacings. It parts particles that start
/// on one spot, and lets a perfect lattice of heavy fluid on light fluid overturn.
pub const JITTER: f32 = 0.002;

/// The longest substep, in beats, and that over one plus twice the compression, which quickens the
/// shortest waves. With [`HUSH`] they grow from 1.9.
pub const COURANT: [f64; 2] = [1.75, 1.79];

/// The longest substep, in the time that viscosity takes to cross a spacing.
pub const VISCOUS_COURANT: f32 = 0.1;

/// The most of that time between two turns of viscosity. At 0.1, still water rings.
pub const SHEAR_INTERVAL: f32 = 0.06;

/// The substeps in a slice: the fewest that solids call for, and the most.
pub const SLICE_SUBSTEPS: [u32; 2] = [3, 32];

/// The most substeps for each slice that the cap allows. Past that, fluid is softer instead.
pub const SUBSTEPS_PER_CAP: u32 = 4;

/// How far the flow goes in a slice, in spacings: past solids that are curved or dynamic, and at most.
pub const SLICE_TRAVEL: [f32; 2] = [1.0, 9.0];

/// A particle whose centre is this near a solid touches it, in spacings.
pub const TOUCHING: f32 = 0.52;

/// The cosine of the turn within which a surface counts as flat.
pub const FLATNESS: f32 = 0.999;

/// The particles whose depth is measured.
pub const HEAD_SAMPLE: usize = 2048;

/// The mean compression above which the fluid stiffens, whatever presses on it, over the setting.
pub const LOAD_COMPRESSION: f64 = 1.5;

/// The mean pressure of a flow, over density · speed². For 1% of compression, sound is then five
/// times as fast as the flow.
pub const FLOW_SHARE: f64 = 0.25;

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

/// The most that slack falls in a step after the fluid has stiffened, as a share of the compression. Any faster
/// would throw the load that it stiffened for.
pub const SLACK_RELEASE: f32 = 0.03;

/// The most compression that pushes back. It bounds the energy that any blow or edit can store. In
/// softer fluid than the default it grows as the blows do, with the flow's speed over that of sound.
pub const MAX_STRAIN: f32 = 0.12;

/// The share of a substep's change in compression that pushes too. It is a bulk viscosity, which
/// silences the shortest waves. At 0.1, long substeps keep them ringing in still water.
pub const HUSH: f32 = 0.14;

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

/// The [skew](super::relief) of which half is cancelled. A strained lattice has less. More is a surface or a splash,
/// and cancelling that would stir the water.
pub const MAX_SKEW: f32 = 0.1;

/// The density above which viscosity and that repulsion fade, to stay stable.
pub const CROWDED: f32 = 1.4;

/// How far from a solid its weight is felt, in spacings.
pub const WALL_REACH: f32 = 1.8;

/// That weight on its surface. Half a spacing off, it is then that of the lattice it replaces. With less, a small
/// body displaces too little water, and with more, too much.
pub const WALL_WEIGHT: f32 = 0.48;

/// The skew that a wall adds, over that of an even solid. The lattice that it replaces has its particles in rows.
pub const WALL_SKEW: f32 = 1.2;

/// A wall's drag per weight, in viscosity / spacing². It is the shear across half a spacing.
pub const WALL_DRAG: f32 = 10.0;

/// The company below which a particle may be at a surface. Inside the fluid it is about 1.
pub const FULL_COMPANY: f32 = 0.95;

/// The radius of the discs that make a fluid's outline, in spacings. Two that touch are neighbours,
/// and one missing particle leaves no hole.
pub const OUTLINE_RADIUS: f32 = 1.1;

/// How far the outline is smoothed each way, in spacings: the least and the most. Tension then
/// does not feel single particles.
pub const SMOOTHING: [f32; 2] = [1.0, 4.0];

/// The same as a share of its length, so that a small drop still feels its shape.
pub const SMOOTHING_SHARE: f32 = 0.08;

/// Along an outline shorter than this, in spacings, particles pull straight at each other, and with
/// less of the tension. So few have no smooth shape, and would be crushed into a clump that rings.
pub const SHORT_OUTLINE: f32 = 14.0;

/// The share of the tension that is left between a lone pair.
pub const LEAST_TENSION: f32 = 0.2;

/// The company that a wall gives, per weight.
pub const WALL_COMPANY: f32 = 1.2;

/// The rows in one task. Each does far more work than a row of a streaming pass.
pub const PATCH: usize = 256;
