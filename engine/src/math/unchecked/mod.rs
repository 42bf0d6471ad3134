//! The engine's only `unsafe`: addressing eight scattered rows, AVX, and lending to threads.

#[cfg(target_arch = "x86_64")]
mod avx;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod board;
mod lender;
mod lookup;

#[cfg(all(target_arch = "x86_64", target_feature = "avx"))]
pub(super) use avx::Avx;
#[cfg(target_arch = "x86_64")]
pub use avx::with_avx_or;
#[cfg(target_arch = "x86_64")]
pub use avx512::with_avx512_or;
pub use board::{Board, pause};
pub use lender::Lender;
pub use lookup::{Lookup, prefetch};

use super::{Records, Vec2s};

// SAFETY: both are `repr(C)` structs of `Lanes` alone. The derive cannot tell, as they are generic.
unsafe impl bytemuck::Pod for Vec2s {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Records {}
