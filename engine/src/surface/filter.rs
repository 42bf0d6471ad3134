//! Which bodies collide with which.

use crate::properties::{Group, properties};

properties! {
    /// The layers that a body is on, and those that it collides with: 32 bits of each.
    ///
    /// Two bodies collide when each is on a layer in the other's mask, unless they share a group.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    #[doc(alias("b2Filter", "InteractionGroups"))]
    pub struct Filter {
        /// The layers that the body is on.
        #[doc(alias("categoryBits", "memberships"))]
        pub layers: u32 = 1;
        /// The layers that it collides with.
        #[doc(alias = "maskBits")]
        pub mask: u32 = u32::MAX;
        /// Bodies of one group pass through each other, as the limbs of one ragdoll do. Zero is no group.
        #[doc(alias = "groupIndex")]
        pub group: u32 = 0 => group;
    }
}

impl Group for Filter {
    fn blank() -> Self {
        Self::default()
    }
}

impl Default for Filter {
    /// On the first layer, and colliding with all.
    fn default() -> Self {
        Self::with_defaults()
    }
}

impl Filter {
    /// On the first layer, and colliding with nothing. Such bodies skip the grid.
    pub const NONE: Self = Self::new(1, 0);

    /// On `layers`, and colliding with `mask`.
    pub const fn new(layers: u32, mask: u32) -> Self {
        Self { layers, mask, group: 0 }
    }

    /// Whether bodies with these two filters collide.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.layers & other.mask != 0
            && other.layers & self.mask != 0
            && (self.group == 0 || self.group != other.group)
    }
}
