//! The arithmetic below every stage: lanes, packed records, poses, boxes and random numbers.

mod aabb;
mod bundle;
mod forest;
mod lanes;
mod pose;
mod random;
mod record;
mod scratch;
mod simd;
mod tree;
#[allow(unsafe_code)]
mod unchecked;
mod vectors;
mod wrap;

pub use aabb::{Aabb, Aabbs};
pub use bundle::Bundle;
pub(crate) use bundle::bundle;
pub use forest::Forest;
pub use lanes::{
    LANES_OF_MASK, LaneOps, Lanes, Rows, WIDTH, extremes, lanes_of, load, pick, set_bits, store,
};
pub use pose::{Pose, rotation, rotations, unrotate, wrap_angle, wrap_angles};
pub use random::{Random, sample_rows};
pub use record::{Record, Records, from_lanes, into_lanes};
pub use scratch::{Pool, Scratch, ToScratch};
pub use simd::{MOST_LANES, Simd, Vector};
pub(crate) use simd::{with_best_simd, with_widest_simd};
pub use tree::Tree;
pub use unchecked::{Board, Lender, Level, Lookup, Lookups, Shelf, pause, prefetch};
#[cfg(target_arch = "x86_64")]
pub use unchecked::{with_avx_or, with_avx512_or};
pub use vectors::Vec2s;
pub use wrap::Wrap;
