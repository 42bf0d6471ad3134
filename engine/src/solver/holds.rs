//! Stands in for the sleepers that an awake body touches.
//!
//! A hold pushes as they did when they fell asleep, and keeps the body still against a change of its
//! load, as friction would. It slips as soon as that change is more than slight. So sleepers are
//! never a wall, and take no momentum but what the ground would have taken through them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::context::{Context, Pass};
use super::window::Window;
use crate::math::Record;
use crate::tuning::HOLD_LIMIT;

#[derive(Clone, Copy, Debug, Default)]
pub struct Hold {
    pub row: u32,
    /// The linear and angular acceleration that the sleepers give. The first slice measures it.
    pub baseline: Option<Vec3>,
    /// Whether it could not keep the body still, at the end of the slice.
    pub has_slipped: bool,
    impulse: Vec3,
    /// The impulse of the baseline in a substep, and how far from it the hold may go.
    center: Vec3,
    limit: Vec2,
}

impl Hold {
    pub fn new(row: u32, baseline: Option<Vec3>) -> Self {
        Self { row, baseline, ..Self::default() }
    }

    /// It must follow all other constraints on the body.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) {
        let (row, index) = (self.row as usize, self.row as usize - window.start);
        match pass {
            Pass::Prepare => {
                let (weight, substep) = (2.0 * unpack(context.pushes[row].half_kick), context.slice.substep);
                let balance = -weight - unpack(window.gains[index]);
                self.center = *self.baseline.get_or_insert(balance / substep) * substep;
                let limit = HOLD_LIMIT[0] * weight.xy().length() + HOLD_LIMIT[1] * self.center.xy().length();
                let Record { inverse: inverse_mass, .. } = window.velocities[index];
                let turn = context.bodies.radius[row] * window.shifts[index].inverse / inverse_mass;
                self.limit = Vec2::new(limit, limit * turn);
                self.impulse = self.within_limit(balance);
                add(&mut window.gains[index], self.impulse);
            }
            Pass::Solve | Pass::Relax => {
                let wanted = self.impulse - unpack(window.velocities[index]);
                let impulse = self.within_limit(wanted);
                add(&mut window.velocities[index], impulse - self.impulse);
                (self.impulse, self.has_slipped) = (impulse, impulse != wanted);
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
