//! Conveniences for apps: the fixed-step driver, instances for drawing, and totals.
