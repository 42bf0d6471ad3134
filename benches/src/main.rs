//! The benches.

fn main() {}
