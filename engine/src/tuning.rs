//! The constants that set how rigid bodies behave, each with its unit and its reason.
//! Sizes of buffers and caps on loops stand beside their one use.
//!
//! None is an absolute length or speed, so a world behaves the same in any unit.

/// The range of a shape's lengths, in any unit. Their fourth powers must fit an `f32`.
pub const MIN_SIZE: f32 = 1e-7;
/// See [`MIN_SIZE`].
pub const MAX_SIZE: f32 = 1e9;

/// The most bodies in a world, and the most convex parts.
pub const MAX_BODIES: usize = 1 << 26;
/// See [`MAX_BODIES`].
pub const MAX_PARTS: usize = 1 << 24;

/// How far outside a body contacts are looked for, in its radii. A thicker skin keeps pairs for
/// more steps and catches more mid-step hits, and gives the solver more open contacts to carry.
pub const SKIN: f32 = 0.06;

/// A crowd with fewer pairs than this for each body is thin, and keeps candidates for its pairs.
pub const THIN_CROWD: f32 = 0.5;

/// The most that a body may then move before it searches again, in its radii. The candidates go by its square.
pub const MAX_LEEWAY: f32 = 1.2;

/// The fewest steps that a leeway must last for a brisk body to be worth it, and the most that it is made for.
pub const LEEWAY_STEPS: [f32; 2] = [3.0, 8.0];

/// The widest gap that cohesion may act across, in thicknesses. Zones are drawn with room for this much.
pub const MAX_COHESION_RANGE: f32 = 0.5;

/// The deepest that cohesion alone presses a contact, in its thickness. Contacts stiffen until that is enough.
/// Pulls across open gaps bear on it too, and at 0.12 some clumps collapse.
pub const MAX_COHESIVE_SAG: f32 = 0.06;

/// How much further off a particle of fluid gets contacts with obstacles, in radii. Pressure turns
/// it within a slice.
pub const WET_MARGIN: f32 = 1.0;

/// The travel that grid cells always make room for on each side of the middle of a path, in radii.
pub const CELL_TRAVEL: f32 = 0.3;

/// The most that they make room for in a fast crowd, whose search then tests three times as many pairs as at rest.
/// Faster bodies are loose.
pub const CROWD_CELL_TRAVEL: f32 = 0.8;

/// How far from the end of its foreseen path a body may be headed before it searches again, in the least thickness of its zone.
/// Two that both miss by this much still overlap by less than a thickness.
pub const STRAY: f32 = 0.4;

/// If more than this share of the bodies has strayed, a new search for all is cheaper.
pub const MAX_STRAY_SHARE: f32 = 0.125;

/// A search looks ahead for at most so many slices of the length that is expected next.
pub const SEARCH_SLICES: f32 = 8.0;

/// How much further a ball may travel and stay in the grid, in its radii. Two such balls may then
/// meet a slice late, but long before they could pass.
pub const BALL_OVERRUN: f32 = 0.2;

/// So many fast bodies are swept one by one, and this share of the others. For more, it is cheaper
/// to cut the step.
pub const FEW_FAST: (usize, f32) = (256, 1.0 / 48.0);

/// How far the typical body of a crowd travels against its neighbours between two searches, in radii for each unit of tolerance. A
/// hit that follows from another is found a slice late, and overlaps by some third of this.
pub const TYPICAL_TRAVEL: f32 = 11.5;

/// The share of that travel which is aimed for, once a step must be cut anyway.
pub const TRAVEL_SHARE: f32 = 0.76;

/// How far a crowd of balls that flows falls from rest in a slice, in the same measure. In longer ones, grains
/// that glance off each other lose too much speed, and a silo runs an eighth too slowly.
pub const FLOWING_FALL: f32 = 0.4;

/// The same for other shapes, whose faces keep their normals. At one and a half times this, a silo runs 3% too slowly.
pub const SHAPE_FLOWING_FALL: f32 = 1.2;

/// The most slices that are cut for these. Beyond, it is cheaper to sweep them all.
pub const MAX_TRAFFIC_SLICES: f32 = 16.0;

/// All but so many loose bodies are swept at most so many cells in one search.
pub const MAX_SWEEP: (usize, f32) = (1024, 32.0);

/// How far a pair may go on approaching after it hits, before its slice ends, in its thickness.
/// What was struck then moves less than its own diameter with no contacts ahead of it.
pub const FOLLOW_THROUGH: f32 = 1.0;

/// How far a pair that hits approaches in a substep, in its thickness.
pub const SUBSTEP_TRAVEL: f32 = 0.35;

/// A pair that still approaches past this overlap gets so many more substeps for each thickness of
/// travel and of further depth. A light body between two heavy ones takes many passes to stop them.
pub const SINKING: [f32; 2] = [0.2, 40.0];

/// How far turning may bend a contact's path from a straight line in a slice, in its thickness.
pub const MAX_BEND: f32 = 0.1;

/// The same for a stout shape, times its thickness over its radius.
pub const STOUT_BEND: f32 = 1.0;

/// The most that an obstacle turns in a slice while anything is near it, in radians. Beyond that, a
/// straight path does not even tell what it may meet. Cohesion follows the turn of a contact as far.
pub const MAX_TURN: f32 = 0.3;

/// How far a body may fall from rest in a slice, in its thickness.
pub const MAX_FALL: f32 = 0.25;

/// The fewest substeps in a step, unless the settings say otherwise. Shapes, joints and pair forces are tuned for this, and
/// a body in flight is half of such a substep ahead of its true path.
pub const USUAL_SUBSTEPS: u32 = 4;

/// The same for heaps of plain balls that a force acts on. A ball that is thrown out of one flies nearly as true.
pub const HEAP_SUBSTEPS: u32 = 3;

/// A ball that rattles in a heap falls for fewer steps than this.
pub const RATTLE_STEPS: f32 = 8.0;

/// Only a crowd of so many balls takes fewer than usual. A few have no time to save.
pub const CROWD: usize = 256;

/// How many times longer a substep may be than the last, under load. Remembered impulses are scaled
/// with it, and so are their errors.
pub const MAX_SUBSTEP_GROWTH: f32 = 3.0;

/// The mean overlap that a passing load may cause before contacts stiffen at once, in tolerances.
pub const PEAK_OVERLAP: f32 = 3.0;

/// A mean overlap that stays past that for so many steps is a jam. A deep pile that lands is back sooner.
pub const JAM_STEPS: f32 = 60.0;

/// An overlap of this many thicknesses is deep. Bodies that are put so far inside each other are tangled, and
/// those that a load presses so far do not soften.
pub const DEEP_OVERLAP: f32 = 0.15;

/// A load that presses a contact in by this share of its thickness, or opens a joint by this share of its size,
/// stiffens its two bodies at once.
pub const CRUSHED: f32 = 0.3;

/// How many times the least substeps such a load may call for among equal masses, beside a moving obstacle.
pub const DRIVEN_SUBSTEPS: f32 = 3.0;

/// How fast an overlap that its load does not explain is given back, in thicknesses a step.
pub const RELEASE: f32 = 0.2;

/// And so much faster for the speed that gravity gives in a step, or small bodies that fall hard would sink in.
pub const RELEASE_FALL: f32 = 4.0;

/// The same for a joint's error, in its size a step. At five times this, a heavy mesh keeps bouncing.
pub const JOINT_RELEASE: f32 = 0.002;

/// While any overlap is this many thicknesses deep, a slice lasts at most so many substeps. Normals turn only
/// between slices, and in longer ones a thin body that is pinched flutters and sinks.
pub const FLUTTER: (f32, f32) = (0.4, 4.0);

/// The most substeps between two reviews. One costs about as much as a step.
pub const REVIEW_SUBSTEPS: u32 = 512;

/// The share of the tolerance that a cluster aims for, once it has to stiffen.
pub const TOLERANCE_AIM: f32 = 0.88;

/// How fast a change of stiffness may lift or lower a cluster, over the speed that its bodies have anyway.
pub const RETUNING_SPEED: f32 = 0.3;

/// The least share by which a cluster stiffens in a step, while it is past the tolerance.
pub const LEAST_RETUNING: f32 = 0.002;

/// The most by which it stiffens or softens in a step, so that a passing load leaves it as it was.
pub const MOST_RETUNING: f32 = 0.125;

/// After so many reviews in a row that find hard hits in its cluster, a body is in a stream of them. Nothing
/// lands whole there, so no rebound shows, and its hits are not absorbed.
pub const CALM_REVIEWS: u8 = 2;

/// A cluster with more contacts and joints is a heap, whose contacts stay in lanes.
pub const HEAP_CONSTRAINTS: u32 = 512;

/// A column is solved directly once the sag at its foot, times the square of its bodies, is more than this.
/// In lanes it buckles at about 2.5.
pub const BUCKLING: f32 = 0.4;

/// The most that a joint's arms turn in a substep, in radians.
pub const JOINT_TURN: f32 = 0.1;

/// Overlaps this many times deeper than their loads explain are parted by moving the bodies.
/// Springs would leave a crowd with the speed of parting.
pub const UNLOADED_OVERLAP: f32 = 8.0;

/// The share of such an overlap that is taken off in a step.
pub const PARTING: f32 = 0.4;

/// The most passes that part a crowd in a slice.
pub const PARTING_PASSES: f32 = 16.0;

/// The approach of a hard hit, in thicknesses a step, beyond two steps' acceleration.
pub const HARD_HIT: f32 = 0.002;

/// The batches that a strip may visit to absorb or bounce its hits, in one go.
pub const ABSORB_BATCHES: usize = 2048;
/// The least and the most passes that this comes to. A body on one of 1/n its mass needs some 5n.
pub const ABSORB_PASSES: [usize; 2] = [4, 512];

/// Bodies this many times smaller than the largest in the grid would crowd its cells.
pub const GRID_SIZE_RATIO: f32 = 12.0;

/// The share of bodies that may leave their skins before all are sorted again.
pub const MAX_LOOSE_SHARE: f32 = 1.0 / 48.0;

/// So few bodies all search for themselves once they have moved, which is cheaper than to sort them.
pub const FEW_BODIES: usize = 16;

/// The most pairs that a body in a crowd starts with others of its size. Six can touch it; a crowd
/// on one spot would otherwise cost the square of its number.
pub const MAX_NEIGHBOURS: usize = 10;

/// The most pairs of parts that are collided between two compounds, or a compound and the obstacles.
pub const MAX_PART_PAIRS: usize = 8192;

/// How far the bodies of a strip may move against each other and keep their manifolds, in the least
/// thickness. It is well within the margin at which contacts are made.
pub const KEPT_TRAVEL: f32 = 0.04;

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
pub const BLOCK_JOINT_FREQUENCY: f32 = 0.22;

/// Damping ratio of the rigid parts of joints.
pub const JOINT_DAMPING: f32 = 2.0;

/// A mechanism is solved directly once a joint's load would stretch it in lanes by this share of the tolerance.
pub const DIRECT_STRAIN: f32 = 0.2;

/// How many times more that load counts, at most, while the joint swings. Lanes give way viscously, which drains a swing.
pub const SWING_WEIGHT: f32 = 20.0;

/// The contacts around two bodies are solved directly if their masses differ by more than this factor.
pub const UNEQUAL_MASSES: f32 = 16.0;

/// The steps over which a load that called for the direct solve fades. Each switch costs a swing some energy.
pub const DIRECT_STEPS: f32 = 60.0;

/// So many joints are solved directly, and one for so many bodies. For more, substeps are cheaper.
pub const FEW_DIRECT: (usize, usize) = (64, 512);

/// Where more are strained, those few must be strained this many times more than the rest, which set the substeps anyway.
pub const OUTSTANDING_STRAIN: f32 = 4.0;

/// Joints whose loads are this many times past [`DIRECT_STRAIN`] are solved directly, however many they are.
pub const HEAVY_STRAIN: f32 = 3000.0;

/// The most times that joints are stiffer in the direct solve.
pub const DIRECT_FIRMNESS: f32 = 1e8;

/// The least and the most that a step multiplies that by. At once, it would stop a sagging load with a jerk.
pub const DIRECT_FIRMING: [f32; 2] = [0.98, 6.0];

/// The share of an error that the direct solve takes off in a step. In a taut chain, a small one
/// stands for a large sag, and mending that fast would throw its load.
pub const DIRECT_MENDING: f32 = 0.1;

/// The most joints and contacts across a mechanism that is solved directly. The cost of each goes by its square.
pub const MAX_MECHANISM_WIDTH: usize = 16;

/// What a radian of error in a locked turn counts as. Such bends add up along a beam.
pub const BEND_WEIGHT: f32 = 4.0;

/// The longest substep that a body's springs together allow, as (angular frequency × substep)².
pub const MAX_SPRING_PHASE: f32 = 16.0;

/// The same for one spring that shares a body with others. Longer ones feed slow waves.
pub const MAX_SHARED_SPRING_PHASE: f32 = 1.0;

/// How much springs that a cap has softened stiffen in a step, once steps have become shorter.
pub const SPRING_STIFFENING: f32 = 0.005;

/// The steps between looks for bodies at rest. They differ, so that no swing keeps time with both.
pub const REST_STEPS: [u32; 2] = [19, 23];

/// How far a body at rest may move between looks, over its radius or its free fall in that time.
pub const REST_DISTANCE: f32 = 0.02;

/// The same for smooth motion, which would add up where jitter does not. It is a mean over the patch.
pub const STEADY_DISTANCE: f32 = 1e-4;

/// How many times that a heap may creep. Piles of boxes creep by up to four times for as long as they are awake.
pub const HEAP_CREEP: f32 = 10.0;

/// How far a body that nothing holds up may drift between looks and still sleep, in its radii: while
/// it slows down, and in any case.
pub const STOPPED_DISTANCE: [f32; 2] = [1e-3, 1e-6];

/// Piles of more bodies sleep in patches, and this is a patch's side in typical radii.
pub const PATCH: (usize, f32) = (512, 32.0);

/// Bodies more elastic than this stay in one patch, as a hit runs through them all at once.
pub const PATCH_RESTITUTION: f32 = 0.8;

/// How far the edge of a sleeping patch is kept from a body that moves, in radii. Nearer than the first
/// it wakes, and beyond the second it may sleep. A push fades well within that, or is seen coming.
pub const WAKE_MARGIN: [f32; 2] = [14.0, 22.0];

/// The travel in a step, in radii, from which a body wakes patches within the margin.
pub const WAKE_TRAVEL: f32 = 0.01;

/// How far the load on a body beside sleepers may change before its hold slips, as a share of its weight.
pub const HOLD_WEIGHT: f32 = 0.1;

/// And by so much more, as a share of what they press it with.
pub const HOLD_PUSH: f32 = 0.25;

/// How far a hold slips before its sleepers wake, in radii. Jitter makes it slip to and fro by less.
pub const HOLD_SLIP: f32 = 2e-3;

/// Sleepers stay asleep beside awake bodies only if obstacles hold them at least as well as this much friction would.
pub const LEAST_GRIP: f32 = 0.15;

/// The deepest overlap that is parted in one go, in thicknesses of the thinner body. Bodies that start
/// inside each other then part gently.
pub const MAX_PUSH_DEPTH: f32 = 0.3;

/// Differences below this share of a body's thickness count as flush.
pub const FLUSH: f32 = 0.01;

/// Two balls that move less against each other in a slice, over their distance, keep the normal that
/// they have at its start. It then differs from the one at impact by less than this angle.
pub const STILL: f32 = 1e-3;

/// How often a large strip repeats its bounces, and how often all strips do, in one substep. Together they limit
/// how far a hit runs down a row of touching bodies in that time. A round with nothing new to bounce is skipped.
pub const LOCAL_BOUNCE_PASSES: usize = 12;
/// See [`LOCAL_BOUNCE_PASSES`].
pub const BOUNCE_ROUNDS: usize = 5;

/// The core of a body, in its thickness, that never enters an obstacle, or a much larger body.
pub const CORE: f32 = 0.25;

/// A step of up to so many substeps, summed over its bodies, stays on one thread. Waking another, and
/// passing rows between their caches, would cost more than it saves. Builds with debug
/// assertions share sooner, so that small tests meet threads.
pub const SHARED_WORK: usize = if cfg!(debug_assertions) { 4096 } else { 4 * 4096 };

/// Worlds up to this many bodies are one strip.
pub const SINGLE_STRIP: usize = 1024;

/// Short strips share a small world evenly among threads; long ones fill their batches better. In rows.
pub const SHORT_STRIP: usize = 512;
/// See [`SHORT_STRIP`]. With longer ones, a wave of passes no longer stays in the cache.
pub const LONG_STRIP: usize = 1024;
/// Worlds of this many bodies or more take long strips.
pub const LARGE_WORLD: usize = 64 * LONG_STRIP;

/// The rows in one task of a pass that streams over columns.
pub const CHUNK: usize = 1024;

/// A one-way piece holds what meets it within the angle of this cosine. Any wider, and its ends would stop what
/// passes them sideways.
pub const ONE_WAY_COSINE: f32 = 0.5;

/// What passes a one-way piece is held again once it overlaps its solid side by less than this share of its
/// thickness. That is well above the overlap at rest, so that a body slides from one such piece onto the next.
pub const ONE_WAY_DEPTH: f32 = 0.2;

/// A body that moves more than this share of its thickness in a step is swept against sensors. A slower one
/// can only graze a corner unseen.
pub const SENSOR_TRAVEL: f32 = 0.25;

/// The share of the way to its target that a servo aims to go in a step. More would overshoot with a load that lags.
pub const SERVO_CLOSING: f32 = 0.5;

/// Two gears whose hubs are nearer than this share of their size are on one shaft, and their turns count from the world.
pub const COAXIAL: f32 = 0.05;

/// An oscillation is followed by so many straight lines in a cycle. Their speeds are then right to 0.04%.
pub const SLICES_PER_CYCLE: f32 = 64.0;
