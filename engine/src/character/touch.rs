//! What a character reports that it touched.

use glam::Vec2;

use super::walker::Gait;
use crate::bodies::{BodyId, BodyKind};
use crate::error::Error;
use crate::world::BodyRef;

/// Where a [`Character`](crate::Character) met another body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("CharacterCollision", "b2PlaneResult"))]
pub struct Touch {
    /// The other body.
    pub body: BodyId,
    /// Which [piece](crate::Shape::compound) of it.
    pub piece: u32,
    /// The place, in the world's coordinates.
    pub point: Vec2,
    /// The unit normal, towards the character.
    pub normal: Vec2,
}

/// Replaces a list with the last touch of each surface.
pub fn list_once(touches: impl Iterator<Item = Touch>, list: &mut Vec<Touch>) {
    list.clear();
    for touch in touches {
        list.retain(|it| {
            (it.body, it.piece) != (touch.body, touch.piece) || it.normal.dot(touch.normal) < 0.99
        });
        list.push(touch);
    }
}

/// Adds the dynamic bodies that a body touched in the last step. Returns the solid one that bore it best.
pub fn add_contacts(own: BodyRef, gait: Option<Gait>, list: &mut Vec<Touch>) -> Result<Option<Touch>, Error> {
    let (known, mut best) = (list.len(), (0.0, None));
    for contact in own.world.contacts_of(own.id())?.map(|contact| contact.seen_from(own.id())) {
        let (other, piece) = (own.world.body(contact.bodies[1])?, contact.pieces[1]);
        let touch = Touch { body: other.id(), piece, point: contact.point, normal: -contact.normal };
        let is_known = list[..known].iter().any(|it| (it.body, it.piece) == (touch.body, piece));
        if other.kind() == BodyKind::Dynamic && !is_known {
            list.push(touch);
            let bearing = gait.filter(|gait| gait.bears(touch.normal) && other.fluid().is_none());
            let lift = bearing.map_or(0.0, |gait| contact.normal_force * touch.normal.dot(gait.up));
            if lift > best.0 {
                best = (lift, Some(touch));
            }
        }
    }
    Ok(best.1)
}
