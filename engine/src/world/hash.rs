//! One number that tells whether two worlds are in the same state.

use std::hash::Hasher;

use super::World;
use crate::bodies::Home;

impl World {
    /// A hash of every body's handle, pose and velocity.
    ///
    /// The same calls give the same hash on any number of threads and any SIMD level. Another
    /// version of the engine may give another.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        for table in [Home::Dynamic, Home::Obstacles, Home::Aside].map(|home| self.store.table(home)) {
            table.id.iter().for_each(|id| hasher.write_u64(id.to_bits()));
            for column in
                [&table.x, &table.y, &table.angle, &table.velocity_x, &table.velocity_y, &table.spin]
            {
                column.iter().for_each(|value| hasher.write_u32(value.to_bits()));
            }
        }
        hasher.finish()
    }
}
