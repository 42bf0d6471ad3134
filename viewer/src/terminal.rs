//! Words for a terminal that may have been closed.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes a line to standard error. `eprintln!` would panic where nobody is left to read it.
pub fn tell(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}
