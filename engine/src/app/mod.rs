//! Conveniences for apps: the fixed-step driver, instances for drawing, and totals.

mod fixed_step;
mod instance;
mod totals;

pub use fixed_step::FixedStep;
pub use instance::Instance;
pub use totals::Totals;
