//! The proof that the processor has a kind of register.

use std::marker::PhantomData;

use crate::math::{Lanes, Vector};

/// Tells a kernel which kind of [`Vector`] to run on. Only the code that has asked the processor can make one.
#[derive(Clone, Copy)]
pub struct Level<L>(PhantomData<L>);

impl Level<Lanes> {
    /// The registers that the build assumes.
    pub const PLAIN: Self = Self(PhantomData);
}

impl<L: Vector> Level<L> {
    /// # Safety
    ///
    /// The processor must have the instructions that `L` uses.
    #[cfg(target_arch = "x86_64")]
    pub(super) unsafe fn assumed() -> Self {
        Self(PhantomData)
    }
}
