//! The engine's only `unsafe`: addressing eight scattered rows, AVX, lending to threads, and reusing memory.

/// Gives a register the operators that follow from its others.
#[cfg(target_arch = "x86_64")]
macro_rules! derived_operators {
    ($Register:ident) => {
        impl std::ops::Mul<f32> for $Register {
            type Output = Self;
            #[inline(always)]
            fn mul(self, factor: f32) -> Self {
                self * Self::splat(factor)
            }
        }

        impl std::ops::AddAssign for $Register {
            #[inline(always)]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl std::ops::SubAssign for $Register {
            #[inline(always)]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod board;
mod lender;
mod level;
mod lookup;
mod shelf;

#[cfg(all(target_arch = "x86_64", target_feature = "avx"))]
pub(super) use avx::Avx;
#[cfg(target_arch = "x86_64")]
pub use avx::with_avx_or;
#[cfg(target_arch = "x86_64")]
pub use avx512::with_avx512_or;
pub use board::{Board, pause};
pub use lender::Lender;
pub use level::Level;
pub use lookup::{Lookup, Lookups, prefetch};
pub use shelf::Shelf;
