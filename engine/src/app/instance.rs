//! Bodies as plain data for a renderer.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use rayon::prelude::*;

use crate::bodies::{BodyId, BodyKind, Table};
use crate::tuning::CHUNK;
use crate::world::{BodyRef, World};

/// One body to draw: 48 bytes with no padding, in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Instance {
    /// Where its shape's origin lies, which for a ball is the centre.
    pub position: Vec2,
    /// In radians.
    pub angle: f32,
    /// See [`BodyRef::radius`](crate::BodyRef::radius). Zero for a point.
    pub radius: f32,
    /// Of its centre of mass.
    pub velocity: Vec2,
    /// In radians / time.
    pub angular_velocity: f32,
    /// [`SHAPED`](Self::SHAPED) and the other constants, as bits.
    pub flags: u32,
    /// Its handle.
    pub id: BodyId,
    /// The user's number.
    pub user_data: u64,
}

impl Instance {
    /// It is neither a plain ball nor a point: draw the parts of its [shape](crate::BodyRef::shape).
    pub const SHAPED: u32 = 1;
    /// It is a particle of fluid.
    pub const FLUID: u32 = 1 << 1;
    /// It is asleep.
    pub const ASLEEP: u32 = 1 << 2;
    /// It is fixed.
    pub const FIXED: u32 = 1 << 3;
    /// It is kinematic.
    pub const KINEMATIC: u32 = 1 << 4;
    /// It is a sensor.
    pub const SENSOR: u32 = 1 << 5;

    /// Of a [line](crate::Line) or a [disc](crate::Disc): it shows a joint of the body.
    pub const JOINT: u32 = 1 << 6;
    /// The same for a contact.
    pub const CONTACT: u32 = 1 << 7;

    /// Whether it has any of these flags.
    #[inline]
    pub const fn is(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    #[inline]
    pub(super) fn new(table: &Table, row: usize, is_asleep: bool) -> Self {
        let flags = [
            (Self::SHAPED, table.is_shaped(row)),
            (Self::FLUID, table.fluid[row].is_some()),
            (Self::ASLEEP, is_asleep),
            (Self::FIXED, table.kind[row] == BodyKind::Fixed),
            (Self::KINEMATIC, table.kind[row] == BodyKind::Kinematic),
            (Self::SENSOR, table.traits[row].sensor),
        ];
        Self {
            position: match table.local_pivot(row) {
                Vec2::ZERO => table.position(row),
                _ => table.pose_from(row, Vec2::ZERO).position,
            },
            angle: table.angle[row],
            radius: table.radius[row],
            velocity: table.velocity(row),
            angular_velocity: table.spin[row],
            flags: flags.into_iter().map(|(flag, is_set)| flag * u32::from(is_set)).sum(),
            id: table.id[row],
            user_data: table.user_data[row],
        }
    }
}

impl World {
    /// Replaces the contents of `buffer` with every enabled body: the dynamic ones in the order of
    /// [`columns`](Self::columns), and then the [`obstacles`](Self::obstacles).
    pub fn instances(&self, buffer: &mut Vec<Instance>) {
        let (dynamic, obstacles) = (&self.store.dynamic, &self.store.obstacles);
        let instance = |row: usize| match row.checked_sub(dynamic.len()) {
            None => Instance::new(dynamic, row, row >= self.store.awake),
            Some(row) => Instance::new(obstacles, row, false),
        };
        let rows = (0..dynamic.len() + obstacles.len()).into_par_iter();
        rows.with_min_len(CHUNK).map(instance).collect_into_vec(buffer);
        for instance in buffer[dynamic.len()..].iter_mut().filter(|it| it.is(Instance::KINEMATIC)) {
            let body = BodyRef::new(self, self.store.place(instance.id));
            (instance.velocity, instance.angular_velocity) = (body.velocity(), body.angular_velocity());
        }
    }
}
