//! The arithmetic below every stage: lanes, packed records, poses and boxes.

mod aabb;
mod lanes;
mod pose;
mod record;
#[allow(unsafe_code)]
mod unchecked;

pub use aabb::{Aabb, Aabbs};
pub use lanes::{LANES_OF_MASK, LaneOps, Lanes, Rows, Vec2s, WIDTH, lanes_of, load, pick, set_bits, store};
pub use pose::{Pose, Wrap, rotation, unrotate, wrap_angle};
pub use record::{Record, Records, from_lanes, into_lanes};
pub use unchecked::{Lookup, tuned};
