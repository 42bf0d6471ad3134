//! One number that tells whether two worlds are in the same state.

use super::World;
use crate::bodies::Home;

impl World {
    /// A hash of every body's handle, pose and velocity. Both zeros count as one value, and so do all NaNs.
    ///
    /// The same calls give the same hash on any number of threads and any SIMD level, and on x86-64,
    /// aarch64 and wasm32. Another version of the engine may give another.
    pub fn state_hash(&self) -> u64 {
        let mut hash = 0;
        for table in [Home::Dynamic, Home::Obstacles, Home::Aside].map(|home| self.store.table(home)) {
            hash = table.id.iter().map(|id| id.to_bits()).fold(hash, mix);
            for column in
                [&table.x, &table.y, &table.angle, &table.velocity_x, &table.velocity_y, &table.spin]
            {
                hash = column.iter().map(|&value| portable_bits(value)).fold(hash, mix);
            }
        }
        hash
    }
}

/// Can be undone for either argument, so a change in one word always changes the hash.
fn mix(hash: u64, word: u64) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    (hash ^ word).wrapping_add(1).wrapping_mul(GOLDEN_RATIO).rotate_left(29)
}

/// Processors differ in the bits of a NaN, and in which zero `min` and `max` pick.
fn portable_bits(value: f32) -> u64 {
    if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits().into() }
}

#[test]
fn only_bits_that_processors_agree_on_are_hashed() {
    assert_eq!(portable_bits(-0.0), portable_bits(0.0));
    assert_eq!(portable_bits(-f32::NAN), portable_bits(f32::NAN));
    assert_ne!(portable_bits(-1e-45), portable_bits(1e-45));
}
