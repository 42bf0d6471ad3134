//! Ctrl+C and other requests to end. The program leaves by its usual way, which removes unfinished files.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::Result;

/// As shells report an interrupt.
pub const EXIT_CODE: u8 = 130;
/// A second request ends the program at once, unless it is just the echo of the first from a process group.
const ECHO: Duration = Duration::from_secs(1);

static FIRST: OnceLock<Instant> = OnceLock::new();

/// Catches interrupts, requests to terminate, and hang-ups that are not being ignored.
pub fn listen() -> Result<()> {
    // `nohup` works by ignoring hang-ups, and ctrlc takes that signal over regardless.
    let was_ignoring = ignore_hang_ups();
    ctrlc::set_handler(|| {
        if FIRST.get_or_init(Instant::now).elapsed() > ECHO {
            std::process::exit(EXIT_CODE.into());
        }
    })?;
    if was_ignoring {
        ignore_hang_ups();
    }
    Ok(())
}

/// Returns whether they were ignored already.
#[allow(unsafe_code, reason = "no safe call tells how a signal is handled")]
fn ignore_hang_ups() -> bool {
    cfg_select! {
        // SAFETY: this installs no handler, and the old one is only compared.
        unix => unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN },
        _ => false,
    }
}

pub fn has_come() -> bool {
    FIRST.get().is_some()
}
