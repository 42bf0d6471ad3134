//! Stands in for the sleepers that an awake body touches.
//!
//! A hold pushes as they did when they fell asleep, and keeps the body still against a change of its
//! load, as friction would. It slips as soon as that change is more than slight. So sleepers are
//! never a wall. They have a hold only while they stand firmly on the ground, so it takes no momentum but what
//! the ground would have taken through them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::context::{Context, Pass};
use super::window::Window;
use crate::math::Record;
use crate::tuning::{HOLD_PUSH, HOLD_WEIGHT};

#[derive(Clone, Copy, Debug, Default)]
pub struct Hold {
    pub row: u32,
    /// The force and the torque that the sleepers gave.
    push: Vec3,
    /// How far the body has moved and turned in the slice, all the same.
    pub slip: Vec3,
    impulse: Vec3,
    /// The velocity that the push gives in a substep, and how far from it the hold may go.
    center: Vec3,
    limit: Vec2,
}

impl Hold {
    pub fn new(row: u32, push: Vec3) -> Self {
        Self { row, push, ..Self::default() }
    }

    /// It must follow all other constraints on the body.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) {
        let (row, index) = (self.row as usize, self.row as usize - window.start);
        match pass {
            Pass::Prepare => {
                let (weight, substep) = (2.0 * unpack(context.pushes[row].half_kick), context.slice.substep);
                let balance = -weight - unpack(window.gains[index]);
                let [inverse_mass, inverse_inertia] =
                    [window.velocities[index].inverse, window.shifts[index].inverse];
                self.center = self.push * Vec2::splat(inverse_mass).extend(inverse_inertia) * substep;
                let limit = HOLD_WEIGHT * weight.xy().length() + HOLD_PUSH * self.center.xy().length();
                let turn = context.bodies.radius[row] * inverse_inertia / inverse_mass;
                self.limit = Vec2::new(limit, limit * turn);
                self.impulse = self.within_limit(balance);
                add(&mut window.gains[index], self.impulse);
            }
            Pass::Solve | Pass::Relax => {
                let impulse = self.within_limit(self.impulse - unpack(window.velocities[index]));
                add(&mut window.velocities[index], impulse - self.impulse);
                (self.impulse, self.slip) = (impulse, unpack(window.shifts[index]));
            }
            _ => {}
        }
    }

    fn within_limit(&self, impulse: Vec3) -> Vec3 {
        let change = impulse - self.center;
        if change.xy().length() <= self.limit.x && change.z.abs() <= self.limit.y {
            return impulse;
        }
        let turn = change.z.max(-self.limit.y).min(self.limit.y);
        self.center + (change.xy().normalize_or_zero() * change.xy().length().min(self.limit.x)).extend(turn)
    }
}

fn unpack(record: Record) -> Vec3 {
    record.linear.extend(record.angular)
}

fn add(record: &mut Record, change: Vec3) {
    record.linear += change.xy();
    record.angular += change.z;
}
