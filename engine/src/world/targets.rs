//! Carries kinematic bodies to the poses that they were given for the end of the step.

use glam::Vec2;

use super::World;
use crate::math::wrap_angle;

impl World {
    pub(super) fn aim_at_targets(&mut self, dt: f32) {
        for (&id, &(position, angle)) in &self.targets {
            let (row, obstacles) = (self.store.place(id).row, &mut self.store.obstacles);
            obstacles.set_velocity(row, (position - obstacles.position(row)) / dt);
            obstacles.spin[row] = wrap_angle(angle - obstacles.angle[row]) / dt;
        }
    }

    pub(super) fn stop_at_targets(&mut self) {
        for (id, (position, angle)) in std::mem::take(&mut self.targets) {
            let (row, obstacles) = (self.store.place(id).row, &mut self.store.obstacles);
            self.events.arrivals.insert(id, (obstacles.velocity(row), obstacles.spin[row]));
            obstacles.set_position(row, position);
            obstacles.set_velocity(row, Vec2::ZERO);
            (obstacles.angle[row], obstacles.spin[row]) = (angle, 0.0);
        }
    }
}
