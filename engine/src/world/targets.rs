//! Carries kinematic bodies to the poses that they were given for the end of the step, and across seams.

use glam::Vec2;

use super::World;
use crate::bodies::BodyId;
use crate::math::wrap_angle;

impl World {
    pub(super) fn aim_at_targets(&mut self, dt: f32) {
        let wrap = self.settings.wrap();
        for (&id, &(position, angle)) in &self.targets {
            let (row, obstacles) = (self.store.place(id).row, &mut self.store.obstacles);
            obstacles.set_velocity(row, wrap.shortest(position - obstacles.position(row)) / dt);
            obstacles.spin[row] = wrap_angle(angle - obstacles.angle[row]) / dt;
        }
    }

    /// Brings back the kinematic bodies that have left a world that wraps.
    pub(super) fn wrap_kinematic_bodies(&mut self) {
        let (wrap, obstacles) = (self.settings.wrap(), &mut self.store.obstacles);
        if wrap.is_on() {
            let rows = self.obstacles.kinematic_rows.iter().map(|&row| row as usize);
            for row in rows.filter(|&row| obstacles.is_finite(row)).collect::<Vec<_>>() {
                obstacles.set_position(row, wrap.point_inside(obstacles.position(row)));
            }
        }
    }

    /// For a body that can no longer move to a target.
    pub(super) fn forget_target(&mut self, id: BodyId) {
        self.targets.remove(&id);
        self.arrivals.remove(&id);
    }

    pub(super) fn stop_at_targets(&mut self) {
        self.arrivals.clear();
        for (id, (position, angle)) in std::mem::take(&mut self.targets) {
            let (row, obstacles) = (self.store.place(id).row, &mut self.store.obstacles);
            self.arrivals.insert(id, (obstacles.velocity(row), obstacles.spin[row]));
            obstacles.set_position(row, position);
            obstacles.set_velocity(row, Vec2::ZERO);
            (obstacles.angle[row], obstacles.spin[row]) = (angle, 0.0);
        }
    }
}
