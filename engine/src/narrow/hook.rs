//! A user's last word on a contact, before it is solved.

use std::sync::Arc;

use glam::Vec2;

use super::contact::PartContact;
use crate::bodies::{BodyId, PartRef};
use crate::math::Wrap;

/// A contact that is about to be solved, for a [hook](crate::World::set_contact_hook) to veto or change.
///
/// Its last five fields are read back. A number that no [`Material`](crate::Material) could have is ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("ContactModificationContext", "b2Manifold"))]
pub struct PendingContact {
    /// The two bodies. If one is an obstacle, it is the second.
    pub bodies: [BodyId; 2],
    /// Their [user data](crate::Body::user_data).
    pub user_data: [u64; 2],
    /// Which [piece](crate::Shape::compound) of each.
    pub pieces: [u32; 2],
    /// Where the first body touches, or is about to.
    pub point: Vec2,
    /// The unit normal, from the first body to the second.
    pub normal: Vec2,
    /// The distance between the surfaces. Contacts are made before they close, and are negative in overlap.
    pub gap: f32,
    /// The velocity of the second body against the first, at the point.
    pub relative_velocity: Vec2,
    /// Set it to false, and the two pass through each other here.
    pub enabled: bool,
    /// That of the pair.
    pub friction: f32,
    /// That of the pair.
    pub restitution: f32,
    /// That of the pair.
    pub rolling_resistance: f32,
    /// The sum of both [surface speeds](field@crate::Material::surface_speed).
    pub surface_speed: f32,
}

/// What a hook has made of a contact's materials.
#[derive(Clone, Copy, Debug)]
pub struct Amendment {
    pub friction: f32,
    pub restitution: f32,
    pub rolling_resistance: f32,
    pub surface_speed: f32,
}

impl PendingContact {
    pub(super) fn new(contact: &PartContact, sides @ [a, b]: [PartRef; 2], wrap: Wrap) -> Self {
        let touch = &contact.touch;
        let [first, second] = sides.map(|side| side.material());
        Self {
            bodies: contact.ids,
            user_data: sides.map(|side| side.table.user_data[side.row]),
            pieces: sides.map(|side| side.piece()),
            point: a.table.position(a.row) + touch.middle(),
            normal: touch.normal,
            gap: touch.gap(),
            relative_velocity: contact.relative_velocity([a, b], wrap),
            enabled: true,
            friction: first.friction_with(second),
            restitution: first.restitution_with(second),
            rolling_resistance: first.rolling_resistance_with(second),
            surface_speed: first.surface_speed_with(second),
        }
    }

    /// The changes since it was `before`, if there are any.
    pub(super) fn amendment(&self, before: &Self) -> Option<Amendment> {
        let coefficient = |new: f32, old| if (0.0..=1e6).contains(&new) { new } else { old };
        (self != before).then(|| Amendment {
            friction: coefficient(self.friction, before.friction),
            restitution: coefficient(self.restitution, before.restitution),
            rolling_resistance: coefficient(self.rolling_resistance, before.rolling_resistance),
            surface_speed: if self.surface_speed.is_finite() {
                self.surface_speed
            } else {
                before.surface_speed
            },
        })
    }
}

/// A closure that the clones of a world share.
pub type Hook = Arc<dyn Fn(&mut PendingContact) + Send + Sync>;
