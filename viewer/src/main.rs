//! The playground's program: in a window, or headless.

mod headless;
mod options;
mod window;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use viewer::{App, Command, Live, Session};

use options::Options;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(options.threads.map_or(0, usize::from)).build_global()?;
    let mut session = Session::open(options.source())?;
    if options.headless {
        return headless::run(session, options);
    }
    if options.paused {
        session.apply(Command::TogglePause);
    }
    let file = options.file.clone().unwrap_or_else(|| "my-scene.toml".into());
    let live =
        Live::start(session, App::new(options.size, options.ui_scale, file, options.lens()), options.fit)?;
    // The window comes last, so that it is polled from the moment that it can be clicked.
    let outcome = window::open(options.size).and_then(|window| window::run(window, &live));
    live.stop().and(outcome)
}
