//! Recording the view while the world runs.

use std::path::PathBuf;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};

use super::Session;
use crate::export::{self, Film};
use crate::{Camera, Canvas, Frame, IN_BROWSER, Painter};

/// The steps between two pictures.
const EVERY: u64 = 3;
/// The pictures that may wait to be written. Beyond that the world waits, so that none is dropped.
const QUEUE: usize = 8;

#[derive(Debug)]
pub(super) struct Recording {
    steps: u64,
    path: PathBuf,
    size: [usize; 2],
    frame: Frame,
    painter: Painter,
    writer: Writer,
}

enum Writer {
    /// The queue takes each picture with its step.
    Thread(SyncSender<(Canvas, u64)>, JoinHandle<Result<()>>),
    /// A web page has no other thread.
    Here(Film, Result<()>),
}

impl std::fmt::Debug for Writer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Writer")
    }
}

impl Writer {
    fn start(mut film: Film) -> Result<Self> {
        if IN_BROWSER {
            return Ok(Self::Here(film, Ok(())));
        }
        let (queue, canvases) = sync_channel(QUEUE);
        let thread = thread::Builder::new().name("recording".into()).spawn(move || {
            canvases.into_iter().try_for_each(|(canvas, step)| film.add(&canvas, Session::seconds(step)))?;
            film.finish(Session::seconds(EVERY))
        })?;
        Ok(Self::Thread(queue, thread))
    }

    /// Returns whether all is well. If not, [`finish`](Self::finish) says why.
    fn add(&mut self, canvas: Canvas, step: u64) -> bool {
        match self {
            Self::Thread(queue, _) => queue.send((canvas, step)).is_ok(),
            Self::Here(film, outcome) => {
                *outcome = film.add(&canvas, Session::seconds(step));
                outcome.is_ok()
            }
        }
    }

    fn finish(self) -> Result<()> {
        match self {
            Self::Thread(queue, thread) => {
                drop(queue);
                thread.join().map_err(|_| anyhow!("the recording crashed"))?
            }
            Self::Here(film, outcome) => outcome.and_then(|()| film.finish(Session::seconds(EVERY))),
        }
    }
}

impl Recording {
    pub fn pictures(&self) -> u64 {
        self.steps.div_ceil(EVERY)
    }
}

impl Session {
    /// How long so many steps last.
    pub fn seconds(steps: u64) -> f64 {
        f64::from(Self::STEP) * steps as f64
    }

    pub(super) fn start_recording(&mut self, path: PathBuf, size: [usize; 2]) -> Result<()> {
        self.stop_recording()?;
        let film = match export::ending(&path).as_str() {
            "gif" => Film::gif(&path, size)?,
            _ => Film::frames(&path)?,
        };
        let writer = Writer::start(film)?;
        let (frame, painter) = Default::default();
        self.recording = Some(Recording { steps: 0, path, size, frame, painter, writer });
        self.record()
    }

    /// Takes a picture if one is due.
    pub(super) fn record(&mut self) -> Result<()> {
        let Some(mut recording) = self.recording.take() else { return Ok(()) };
        let mut has_failed = false;
        if recording.steps.is_multiple_of(EVERY) {
            let mut canvas = Canvas::new(recording.size);
            self.capture(&mut recording.frame);
            let seen = self.lens.visible.unwrap_or(self.setup.view);
            let scale = (canvas.rect().size() / seen.size()).min_element();
            let camera = Camera { viewport: canvas.rect(), centre: seen.centre(), scale };
            recording.painter.paint(&recording.frame, &self.lens, &camera, &mut canvas);
            has_failed = !recording.writer.add(canvas, recording.steps);
        }
        recording.steps += 1;
        self.recording = Some(recording);
        if has_failed { self.stop_recording() } else { Ok(()) }
    }

    /// Finishes the recording, if one runs, and waits until it is written.
    pub fn stop_recording(&mut self) -> Result<()> {
        let Some(recording) = self.recording.take() else { return Ok(()) };
        let pictures = recording.pictures();
        let Recording { path, writer, .. } = recording;
        writer.finish()?;
        self.say(format!("Saved {pictures} pictures to {}", path.display()), false);
        Ok(())
    }
}
