//! Conveniences for apps: the fixed-step driver, instances and outlines for drawing, and totals.

mod drawing;
mod fixed_step;
mod instance;
mod totals;

pub use drawing::{Disc, Drawing, Line};
pub use fixed_step::FixedStep;
pub use instance::Instance;
pub use totals::Totals;
