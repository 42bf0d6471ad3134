//! The constants that set how rigid bodies behave, each with its unit and its reason.
//! Sizes of buffers and caps on loops stand beside their one use.
//!
//! None is an absolute length or speed, so a world behaves the same in any unit.

/// The range of a shape's lengths, in any unit. Their fourth powers must fit an `f32`.
pub const MIN_SIZE: f32 = 1e-7;
/// See [`MIN_SIZE`].
pub const MAX_SIZE: f32 = 1e9;

/// How far outside a body contacts are looked for, in its radii. A thicker skin keeps pairs for
/// more steps and catches more mid-step hits, and gives the solver more open contacts to carry.
pub const SKIN: f32 = 0.06;

/// The most travel in a step that grid cells make room for, in radii. Faster bodies meet each
/// other from closer by, unless they are bullets. Obstacles are met at any speed.
pub const MAX_CELL_TRAVEL: f32 = 0.3;

/// Bodies this many times smaller than the largest in the grid would crowd its cells.
pub const GRID_SIZE_RATIO: f32 = 12.0;

/// The share of bodies that may leave their skins before all are sorted again.
pub const MAX_LOOSE_SHARE: f32 = 1.0 / 48.0;

/// The most pairs that a body starts with others of its size. Six can touch it; a crowd on one
/// spot would otherwise cost the square of its number. Eight rows that search together share their room.
pub const MAX_NEIGHBOURS: usize = 10;

/// The most bodies of one run of cells that a body is tested against.
pub const MAX_RUN: usize = 2048;

/// The frequency of a contact between balls, over the substep rate.
///
/// A warm-started impulse lags behind its load, and in a deep stack that feeds slow waves. They die
/// out only if (2π × this)² is below the passes' total gain on velocity, `1 + OVER_RELAXATION`.
pub const BALL_FREQUENCY: f32 = 0.24;

/// The same between other shapes. It is lower, since stacked faces have no rolling to damp them.
pub const SHAPE_FREQUENCY: f32 = 0.2;

/// The same against an obstacle. It is higher, so that a wall wins against a crowd.
pub const OBSTACLE_FREQUENCY: f32 = 0.4;

/// How much the solve pass overrates the speed of a closed constraint. The relax pass takes back
/// any excess, so this damps deep stacks and long chains, and makes nothing rebound.
/// At 1.8 a column of boxes never comes to rest.
pub const OVER_RELAXATION: f32 = 1.6;

/// Damping ratio of contacts. Overlap then fades without a kick; 5 jitters more.
pub const CONTACT_DAMPING: f32 = 10.0;

/// The same between shapes other than two balls. At 10 a tall stack rings twice as much, and at
/// 30 overlaps are slow to fade.
pub const SHAPE_DAMPING: f32 = 20.0;

/// The same as [`BALL_FREQUENCY`], for ropes and distance joints.
pub const LINK_FREQUENCY: f32 = 0.25;

/// The same for other joints. They are not over-relaxed, as that drains a swinging hinge.
pub const MECHANISM_FREQUENCY: f32 = 0.22;

/// Damping ratio of the rigid parts of joints.
pub const JOINT_DAMPING: f32 = 2.0;

/// The stiffest that a body's springs may be together, as (angular frequency × substep)².
pub const MAX_SPRING_PHASE: f32 = 16.0;

/// The same for one spring that shares a body with others. Stiffer ones feed slow waves.
pub const MAX_SHARED_SPRING_PHASE: f32 = 1.0;

/// The steps between looks for bodies at rest. They differ, so that no swing keeps time with both.
pub const REST_STEPS: [u32; 2] = [19, 23];

/// How far a body at rest may move between looks, over its radius or its free fall in that time.
pub const REST_DISTANCE: f32 = 0.02;

/// The deepest overlap that pushes back, in thicknesses of the thinner body. Bodies that start
/// inside each other then part gently.
pub const MAX_PUSH_DEPTH: f32 = 0.3;

/// Differences below this share of a body's thickness count as flush.
pub const FLUSH: f32 = 0.01;

/// Two balls that move less against each other in a step, over their distance, keep the normal that
/// they have at its start. It then differs from the one at impact by less than this angle.
pub const STILL: f32 = 1e-3;

/// How often a strip repeats its bounces, and how often all strips do, in one substep. Together
/// they limit how far a hit runs down a row of touching bodies in that time.
pub const LOCAL_BOUNCE_PASSES: usize = 12;
/// See [`LOCAL_BOUNCE_PASSES`].
pub const BOUNCE_ROUNDS: usize = 2;

/// The core of a body, in its thickness, that never enters a fixed obstacle.
pub const CORE: f32 = 0.25;

/// Worlds up to this many bodies are one strip, and stay on one thread: waking another costs more.
pub const SINGLE_STRIP: usize = 1024;

/// Short strips share a small world evenly among threads; long ones fill their batches better. In rows.
pub const SHORT_STRIP: usize = 512;
/// See [`SHORT_STRIP`]. With longer ones, a wave of passes no longer stays in the cache.
pub const LONG_STRIP: usize = 1024;
/// Worlds of this many bodies or more take long strips.
pub const LARGE_WORLD: usize = 64 * LONG_STRIP;

/// The rows in one task of a pass that streams over columns.
pub const CHUNK: usize = 1024;
