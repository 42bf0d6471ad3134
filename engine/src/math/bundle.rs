//! Structs of [`Lanes`], which a kernel loads into its own kind of register and stores again.

use super::{Lanes, Vector};

/// Eight of something as they are stored: lanes, or an array or a struct of those.
pub trait Bundle: Copy {
    /// The same fields in the registers `L`.
    type In<L: Vector>: Copy;

    /// Puts two sets side by side. A register for one takes the first.
    fn join<L: Vector>(sets: [Self; 2]) -> Self::In<L>;

    /// One of the sets in the registers.
    fn part<L: Vector>(whole: Self::In<L>, set: usize) -> Self;

    /// As many sets as the registers hold.
    #[inline(always)]
    fn of_sets<L: Vector>(set: impl Fn(usize) -> Self) -> Self::In<L> {
        let first = set(0);
        Self::join([first, if L::EIGHTS > 1 { set(1) } else { first }])
    }
}

impl Bundle for Lanes {
    type In<L: Vector> = L;

    #[inline(always)]
    fn join<L: Vector>(sets: [Self; 2]) -> L {
        L::of_lanes(
            #[inline(always)]
            |set| sets[set],
        )
    }

    #[inline(always)]
    fn part<L: Vector>(whole: L, set: usize) -> Self {
        whole.eight(set).into()
    }
}

impl<B: Bundle> Bundle for [B; 2] {
    type In<L: Vector> = [B::In<L>; 2];

    #[inline(always)]
    fn join<L: Vector>([one, other]: [Self; 2]) -> Self::In<L> {
        [B::join([one[0], other[0]]), B::join([one[1], other[1]])]
    }

    #[inline(always)]
    fn part<L: Vector>(whole: Self::In<L>, set: usize) -> Self {
        [B::part(whole[0], set), B::part(whole[1], set)]
    }
}

/// Makes a [`Bundle`] of a struct that is generic over its register, given its fields.
macro_rules! bundle {
    ($Name:ident { $($field:ident),* }) => {
        impl $crate::math::Bundle for $Name {
            type In<L: $crate::math::Vector> = $Name<L>;

            #[inline(always)]
            fn join<L: $crate::math::Vector>([one, other]: [Self; 2]) -> $Name<L> {
                $Name { $($field: $crate::math::Bundle::join::<L>([one.$field, other.$field])),* }
            }

            #[inline(always)]
            fn part<L: $crate::math::Vector>(whole: $Name<L>, set: usize) -> Self {
                Self { $($field: $crate::math::Bundle::part::<L>(whole.$field, set)),* }
            }
        }
    };
}
pub(crate) use bundle;
