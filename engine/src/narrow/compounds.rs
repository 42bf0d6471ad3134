//! Pairs the parts of compounds through their trees, so that the cost follows the parts that touch.

use glam::Vec2;

use super::candidates::Candidates;
use super::contact::thickness_of;
use super::placed::Placed;
use super::time_of_impact::Horizon;
use crate::bodies::Table;
use crate::math::{Aabb, Pose, unrotate};
use crate::shape::Geometry;

/// Places parts as they are needed, and queues their pairs.
pub struct Pairing<'a, 'b> {
    pub bodies: &'a Table,
    pub parts: &'b mut Vec<Placed<'a>>,
    pub candidates: &'b mut Candidates,
    pub horizon: Horizon,
    /// How many more pairs may be queued.
    pub room: usize,
}

impl<'a> Pairing<'a, '_> {
    /// Pairs the parts of two bodies, given by the places of their first ones and the offset between
    /// them. Returns `None` if there was no room for all.
    pub fn bodies(&mut self, [a, b]: [u32; 2], offset: Vec2) -> Option<()> {
        let radius = |place: u32| self.bodies.radius[self.parts[place as usize].row as usize];
        // A compound counts as the larger, so the large one always is one.
        let a_is_smaller = (self.geometry(a).is_some(), radius(a)) < (self.geometry(b).is_some(), radius(b));
        let (small, large, offset) = if a_is_smaller { (a, b, -offset) } else { (b, a, offset) };
        let Some(geometry) = self.geometry(small) else {
            return self.part(small, large, offset, a_is_smaller);
        };
        let (first, other) = (self.parts[small as usize], self.parts[large as usize]);
        let slack = self.slack(&first, &other);
        let reach = radius(large) * (1.0 + self.horizon.skin) + slack;
        let (pose, of_large) = (geometry.pose(first.stance.rotation), self.geometry(large)?);
        let seen = seen_from(of_large, &other, pose, offset);
        geometry.parts_in(Aabb::around(pose.to_local(-offset), reach)).try_for_each(|index| {
            let part = &geometry.parts[index];
            let margin = part.radius + self.horizon.skin * thickness_of(part).min(of_large.reach) + slack;
            // Most parts are near none of the other's, and need not be placed.
            let mut place = None;
            of_large.parts_in(part.turned_box.placed(seen).bounds().grown(margin)).try_for_each(|near| {
                let own = *place.get_or_insert_with(|| self.place(first.sibling(geometry, index)));
                self.queue(own, other.sibling(of_large, near), a_is_smaller)
            })
        })
    }

    /// Pairs one part, `offset` from a body, with those of that body's parts that it may touch.
    pub fn part(&mut self, part: u32, body: u32, offset: Vec2, part_is_first: bool) -> Option<()> {
        let Some(geometry) = self.geometry(body) else {
            self.candidates.push(self.parts, if part_is_first { [part, body] } else { [body, part] });
            return Some(());
        };
        let (own, first) = (self.parts[part as usize], self.parts[body as usize]);
        let seen = own.core.turned_box.placed(seen_from(geometry, &first, own.pose(), offset));
        let skin = self.horizon.skin * own.stance.thickness.min(geometry.reach);
        let area = seen.bounds().grown(own.stance.radius + skin + self.slack(&own, &first));
        geometry
            .parts_in(area)
            .try_for_each(|index| self.queue(part, first.sibling(geometry, index), part_is_first))
    }

    #[inline(always)]
    fn place(&mut self, part: Placed<'a>) -> u32 {
        self.parts.push(part);
        self.parts.len() as u32 - 1
    }

    /// Queues a part that has its place with another, if there is room.
    #[inline(always)]
    fn queue(&mut self, part: u32, other: Placed<'a>, part_is_first: bool) -> Option<()> {
        self.room = self.room.checked_sub(1)?;
        let other = self.place(other);
        self.candidates.push(self.parts, if part_is_first { [part, other] } else { [other, part] });
        Some(())
    }

    /// That of a part's body, if it has several parts.
    fn geometry(&self, place: u32) -> Option<&'a Geometry> {
        let part = &self.parts[place as usize];
        part.has_siblings.then(|| self.bodies.geometry(part.row as usize)).flatten()
    }

    /// How much nearer two parts can come on their way.
    fn slack(&self, a: &Placed, b: &Placed) -> f32 {
        a.stance.margin + b.stance.margin + a.stance.velocity.distance(b.stance.velocity) * self.horizon.dt
    }
}

/// A pose that is `offset` from a body, in the coordinates of that body's shape.
#[inline(always)]
fn seen_from(geometry: &Geometry, body: &Placed, pose: Pose, offset: Vec2) -> Pose {
    let own = geometry.pose(body.stance.rotation);
    Pose { position: own.to_local(pose.position + offset), rotation: unrotate(own.rotation, pose.rotation) }
}
