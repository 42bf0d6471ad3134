//! Ctrl+C and other requests to end. The program leaves by its usual way, which removes unfinished files.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::Result;

/// As shells report an interrupt.
pub const EXIT_CODE: u8 = 130;
/// A second request ends the program at once, unless it is just the echo of the first from a process group.
const ECHO: Duration = Duration::from_secs(1);

static FIRST: OnceLock<Instant> = OnceLock::new();

pub fn listen() -> Result<()> {
    Ok(ctrlc::set_handler(|| {
        if FIRST.get_or_init(Instant::now).elapsed() > ECHO {
            std::process::exit(EXIT_CODE.into());
        }
    })?)
}

pub fn has_come() -> bool {
    FIRST.get().is_some()
}
