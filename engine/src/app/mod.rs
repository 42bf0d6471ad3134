//! Conveniences for apps: the fixed-step driver, instances for drawing, and totals.

mod fixed_step;
mod instance;
#[cfg(any(feature = "snapshots", feature = "scene-files"))]
mod storing;
mod totals;

pub use fixed_step::FixedStep;
pub use instance::Instance;
#[cfg(any(feature = "snapshots", feature = "scene-files"))]
pub(crate) use storing::{check_soft_body, write_atomically};
pub use totals::Totals;
