//! The playground's program: in a window, or headless.

#![warn(clippy::print_stdout, clippy::print_stderr, reason = "they panic once the terminal is closed")]

mod headless;
mod interrupt;
mod options;
mod terminal;
mod window;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use etcetera::BaseStrategy;
use shingle::export::ExportError;
use viewer::{App, Command, DraftFolder, FONT_LICENCE, Live, Session};

use options::Options;
use terminal::tell;

/// As shells report a program whose reader has gone.
const BROKEN_PIPE: u8 = 141;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Err(error) if error.chain().any(is_broken_pipe) => ExitCode::from(BROKEN_PIPE),
        Err(error) => {
            tell(format_args!("error: {error:#}"));
            if interrupt::has_come() { ExitCode::from(interrupt::EXIT_CODE) } else { ExitCode::FAILURE }
        }
        Ok(()) => ExitCode::SUCCESS,
    }
}

fn is_broken_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    // These three do not give their cause as their source.
    let cause = match (error.downcast_ref().map(csv::Error::kind), error.downcast_ref(), error.downcast_ref())
    {
        (Some(csv::ErrorKind::Io(cause)), ..)
        | (_, Some(png::EncodingError::IoError(cause)), _)
        | (.., Some(ExportError::Write { reason: cause, .. })) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn run(options: &Options) -> Result<()> {
    if options.licences {
        return Ok(io::stdout().write_all(FONT_LICENCE.as_bytes())?);
    }
    rayon::ThreadPoolBuilder::new().num_threads(options.threads.map_or(0, usize::from)).build_global()?;
    let session = Session::open(options.source()?)?;
    interrupt::listen()?;
    if options.headless { headless::run(session, options) } else { play(session, options) }
}

fn play(mut session: Session, options: &Options) -> Result<()> {
    session.keep_past_within(options.history.saturating_mul(1_000_000));
    if options.paused {
        session.apply(Command::TogglePause);
    }
    let file = options.file.clone().unwrap_or_else(|| "my-scene.toml".into());
    let mut app = App::new(options.size, options.ui_scale, file, options.lens());
    app.show_profiler(options.profiler);
    let folder = etcetera::choose_base_strategy().map(|base| base.data_dir().join("shingle"));
    match &folder {
        Ok(folder) => {
            app.keep_recent_files_in(folder.join("recent-files.txt"));
            session.keep_drafts_in(Box::new(DraftFolder::new(folder.clone())));
        }
        Err(error) => tell(format_args!("Warning: unsaved work will not be kept safe: {error}")),
    }
    let live = Live::start(session, app, options.fit)?;
    // The window comes last, so that it is polled from the moment that it can be clicked.
    let outcome = window::run(options.size, &live);
    let session = live.stop()?;
    if let Some(folder) = folder.ok().filter(|_| session.has_kept_drafts()) {
        tell(format_args!("Your unsaved work is kept in {}, for the next start to offer", folder.display()));
    }
    outcome
}
