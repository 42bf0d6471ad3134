//! The paths of the kinematic bodies through a step.

use std::collections::BTreeSet;

use crate::bodies::{BodyId, Store, Table};
use crate::math::{Aabb, Record, Scratch, ToScratch, Wrap, wrap_angle};
use crate::pace::{Need, Rule};
use crate::tuning::SLICES_PER_CYCLE;

/// Where the kinematic bodies were at the start of a step. Every zone takes them through all of it.
pub struct Departures(Scratch<Departure>);

struct Departure {
    row: usize,
    pose: Record,
    /// Without that of its oscillation.
    velocity: Record,
}

impl Departures {
    pub fn of(obstacles: &Table, rows: &BTreeSet<u32>) -> Self {
        let departure = |row: usize| Departure {
            row,
            pose: Record::new(obstacles.position(row), obstacles.angle[row]),
            velocity: Record::new(obstacles.velocity(row), obstacles.spin[row]),
        };
        Self(rows.iter().map(|&row| departure(row as usize)).scratch())
    }

    /// Puts them where they are so far into the step.
    pub fn place(&self, obstacles: &mut Table, elapsed: f32) {
        for &Departure { row, pose, velocity } in &*self.0 {
            let shaken = obstacles.oscillation(row).map_or(pose, |it| pose + it.shift(elapsed));
            obstacles.set_position(row, shaken.linear + velocity.linear * elapsed);
            obstacles.angle[row] = wrap_angle(shaken.angular + velocity.angular * elapsed);
        }
    }

    /// Gives those that oscillate the velocity that takes them to the end of a slice of `dt`.
    pub fn steer(&self, obstacles: &mut Table, elapsed: f32, dt: f32) {
        for &Departure { row, velocity, .. } in &*self.0 {
            if let Some(oscillation) = obstacles.oscillation(row) {
                let dt = dt.min(1.0 / (SLICES_PER_CYCLE * oscillation.frequency));
                set_velocities(obstacles, row, velocity + oscillation.after(elapsed).velocity(dt));
            }
        }
    }

    /// Ends a step of `dt`.
    pub fn arrive(&self, obstacles: &mut Table, dt: f32) {
        self.place(obstacles, dt);
        for &Departure { row, velocity, .. } in &*self.0 {
            if let Some(later) = obstacles.oscillation(row).map(|it| it.after(dt)) {
                obstacles.motion.update(row, |motion| motion.oscillation = Some(later));
                set_velocities(obstacles, row, velocity);
            }
        }
    }

    /// Slices short enough to follow the oscillations that can reach an awake body in a step of `dt`.
    pub fn need(&self, store: &Store, wrap: Wrap, dt: f32) -> Need {
        let (obstacles, bodies, mut crowd, mut need) = (&store.obstacles, &store.dynamic, None, Need::NONE);
        let reach_of = |row: usize| {
            Aabb::around(bodies.position(row), bodies.radius[row] + bodies.velocity(row).length() * dt)
        };
        for &Departure { row, pose, velocity } in &*self.0 {
            let Some(oscillation) = obstacles.oscillation(row) else { continue };
            let (slice, radius) = (1.0 / (SLICES_PER_CYCLE * oscillation.frequency), obstacles.radius[row]);
            if slice < dt.min(need.slice) {
                let crowd = crowd
                    .get_or_insert_with(|| (0..store.awake).map(reach_of).fold(Aabb::EMPTY, Aabb::union));
                let area = Aabb::around(pose.linear, radius + oscillation.travel(radius, dt))
                    .swept(velocity.linear * dt);
                let is_held = obstacles.joint_count[row] > 0 && store.has_awake_joints();
                if is_held || wrap.shifts_of(area).any(|shift| area.moved(shift).overlaps(crowd)) {
                    need = Rule::Oscillation.slices(slice);
                }
            }
        }
        need
    }

    /// Those that are no longer finite.
    pub fn broken(&self, obstacles: &Table) -> Vec<BodyId> {
        self.0.iter().filter(|it| !obstacles.is_finite(it.row)).map(|it| obstacles.id[it.row]).collect()
    }
}

fn set_velocities(obstacles: &mut Table, row: usize, velocity: Record) {
    obstacles.set_velocity(row, velocity.linear);
    obstacles.spin[row] = velocity.angular;
}
