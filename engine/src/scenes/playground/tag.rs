//! What scenes tell the viewer about a body, through its user data.

use glam::Vec2;

/// The part that a body plays in a scene, such as a game of pinball.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A kinematic flipper that points along x, and rises by turning towards y.
    LeftFlipper = 1,
    /// Its mirror image, which points against x.
    RightFlipper,
    /// A kinematic body that shoots the ball along y.
    Plunger,
    /// A body that scores when it is hit.
    Bumper,
    /// The ball in play.
    Ball,
    /// A kinematic body that goes to and fro along x, at the speed that it has.
    Shuttle,
}

impl Role {
    /// The seconds from one end of a shuttle's way to the other. It starts in the middle.
    pub const SHUTTLE_TIME: f32 = 12.0;

    /// The velocity that a shuttle should have at a time, in place of its present one.
    pub fn shuttle_velocity(present: Vec2, time: f64) -> Vec2 {
        let is_outward = ((time / f64::from(Self::SHUTTLE_TIME) + 0.5) as u64).is_multiple_of(2);
        Vec2::X * if is_outward { present.x.abs() } else { -present.x.abs() }
    }
}

/// A colour and a role, packed into a body's user data so that files and snapshots keep them.
///
/// The user data `0x1RRGGBB` is a colour, and bits 32 to 39 are the number of a [`Role`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tag(u64);

impl Tag {
    const COLOURED: u64 = 1 << 24;

    /// The colour `0xRRGGBB`, and no role.
    pub const fn coloured(rgb: u32) -> Self {
        Self(Self::COLOURED | (rgb & 0xff_ffff) as u64)
    }

    /// The same colour, with a role.
    #[must_use]
    pub const fn playing(self, role: Role) -> Self {
        Self(self.0 as u32 as u64 | (role as u64) << 32)
    }

    /// The colour as `0xRRGGBB`, if there is one.
    #[inline]
    pub fn colour(self) -> Option<u32> {
        (self.0 as u32 >> 24 == 1).then_some(self.0 as u32 & 0xff_ffff)
    }

    /// The role, if there is one.
    pub fn role(self) -> Option<Role> {
        [Role::LeftFlipper, Role::RightFlipper, Role::Plunger, Role::Bumper, Role::Ball, Role::Shuttle]
            .into_iter()
            .find(|&role| role as u64 == self.0 >> 32)
    }
}

impl From<u64> for Tag {
    #[inline]
    fn from(user_data: u64) -> Self {
        Self(user_data)
    }
}

impl From<Tag> for u64 {
    fn from(tag: Tag) -> Self {
        tag.0
    }
}
