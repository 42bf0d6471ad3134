//! What an outline is like to touch: its material, whom it collides with, and from which side.

mod filter;
mod material;

use glam::Vec2;

pub use filter::Filter;
pub use material::{Combine, Material};

use crate::error::{Error, check};
use crate::properties::{Declared, properties};

properties! {
    /// How one [piece](crate::Piece) of a shape differs from its body. By default it does not.
    ///
    /// [`Shape::material`](crate::Shape::material) and the builders beside it set each field.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    #[doc(alias("b2ShapeDef", "ColliderBuilder", "fixture"))]
    pub struct Surface {
        /// In place of the body's.
        pub material: Material;
        /// In place of the body's. With no group of its own, the piece stays in that of the body.
        pub filter: Filter;
        /// Whether the piece only notices what is inside it.
        pub sensor: bool = false;
        /// The side on which alone it is solid, in the piece's own coordinates.
        pub one_way: Vec2;
        /// In place of the body's, in mass / length².
        pub density: f32, POSITIVE, DENSITY;
    }
}

impl Default for Surface {
    fn default() -> Self {
        Self::with_defaults()
    }
}

impl Surface {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.check()?;
        self.one_way.map_or(Ok(()), |side| check::direction("one_way", side).map(drop))
    }
}
