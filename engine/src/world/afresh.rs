//! Forgets what a scene has taught the stages, once its bodies are gone.

use std::mem::take;

use super::World;

impl World {
    /// Before the first step of a scene, puts the stages as a new world has them. The pace, the grid and the
    /// rhythm of sleep all go by the past, so a scene that is built again would otherwise run differently.
    pub(super) fn begin_scene(&mut self) {
        if self.store.dynamic.len() == 0 || !take(&mut self.awaits_scene) {
            return;
        }
        (self.zones, self.fluid, self.sleep.watch) = Default::default();
        self.pair_forces.forget_past();
        self.store.obstacles.compact();
        self.obstacles.renew(&self.store.obstacles, &take(&mut self.store.obstacle_changes.rows));
        self.obstacles.merge(&self.store.obstacles);
    }
}
