//! The threads of the running playground.
//!
//! The simulation and the interface each have one, and neither waits for the other. The window's
//! thread is a third, which only passes events in and pictures out, and so never misses a click.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use crate::{App, Canvas, Command, Event, Frame, Session};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Lateness beyond this is given up, so that a stall is not followed by a rush.
const MOST_CATCH_UP: Duration = Duration::from_millis(50);
/// How long an event waits for a frame to be painted with, and how long a still picture stands.
const REPAINT_AFTER: [Duration; 2] = [Duration::from_millis(20), Duration::from_millis(250)];

/// Hands the newest value from one thread to another by swapping, so that buffers are used again.
struct Mailbox<T>(Mutex<(T, bool)>);

impl<T> Mailbox<T> {
    fn new(value: T) -> Arc<Self> {
        Arc::new(Self(Mutex::new((value, false))))
    }

    fn with<Output>(&self, action: impl FnOnce(&mut T, &mut bool) -> Output) -> Output {
        let (value, is_new) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        action(value, is_new)
    }

    fn is_full(&self) -> bool {
        self.with(|_, is_new| *is_new)
    }

    fn put(&self, new: &mut T) {
        self.with(|value, is_new| {
            std::mem::swap(value, new);
            *is_new = true;
        });
    }

    /// Lends the value, if it is new.
    fn take(&self, take: impl FnOnce(&mut T)) -> bool {
        self.with(|value, is_new| std::mem::take(is_new).then(|| take(value))).is_some()
    }
}

/// What wakes the interface.
enum Call {
    Event(Event),
    Frame,
    Stop,
}

/// A playground that runs on threads of its own.
pub struct Live {
    calls: Sender<Call>,
    pictures: Arc<Mailbox<Canvas>>,
    is_asking: Arc<AtomicBool>,
    simulation: JoinHandle<(Session, thread::Result<()>)>,
    interface: JoinHandle<()>,
}

impl Live {
    /// Starts the threads.
    pub fn start(mut session: Session, mut app: App, fit: bool) -> Result<Self> {
        let mut frame = Frame::default();
        app.commands().for_each(|command| session.apply(command));
        session.capture(&mut frame);
        app.show(&mut frame);
        // The scene may have opened a plot, which must not miss the first step.
        app.commands().for_each(|command| session.apply(command));
        if fit {
            app.fit();
        }
        let ((calls, inbox), (commands, orders)) = (channel(), channel());
        let (frames, pictures) = (Mailbox::new(frame), Mailbox::new(Canvas::new([1, 1])));
        // With a pool of its own, drawing never queues behind a step.
        let painters = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?;
        let is_asking = Arc::new(AtomicBool::new(false));
        let simulation = {
            let (frames, calls, is_asking) = (frames.clone(), calls.clone(), is_asking.clone());
            move || {
                let run = || simulate(&mut session, &orders, &frames, &calls, &is_asking);
                let outcome = catch_unwind(AssertUnwindSafe(run));
                (session, outcome)
            }
        };
        let interface = {
            let pictures = pictures.clone();
            move || painters.install(move || interact(app, &inbox, &commands, &frames, &pictures))
        };
        let named = |name: &str| thread::Builder::new().name(name.to_owned());
        let (simulation, interface) =
            (named("simulation").spawn(simulation)?, named("interface").spawn(interface)?);
        Ok(Self { calls, pictures, is_asking, simulation, interface })
    }

    /// Passes an event on. It never waits.
    pub fn send(&self, event: Event) {
        self.calls.send(Call::Event(event)).ok();
    }

    /// Swaps `canvas` for the newest picture, if there is one that has not been taken.
    pub fn take_picture(&self, canvas: &mut Canvas) -> bool {
        self.pictures.take(|picture| std::mem::swap(picture, canvas))
    }

    /// Whether both threads are alive. They end when the user [has quit](Session::has_quit).
    pub fn is_running(&self) -> bool {
        !self.simulation.is_finished() && !self.interface.is_finished()
    }

    /// Whether a [question](Session::is_asking) waits for the user.
    pub fn is_asking(&self) -> bool {
        self.is_asking.load(Ordering::Relaxed)
    }

    /// Stops, once every event has had its effect: a save is never cut short, nor a recording or a draft.
    pub fn stop(self) -> Result<Session> {
        let crash = |_| anyhow!("the playground crashed");
        self.calls.send(Call::Stop).ok();
        let interface = self.interface.join();
        let (mut session, simulation) = self.simulation.join().map_err(crash)?;
        // A world that has crashed in a step must not replace the draft from before it.
        let drafts = simulation.map_err(crash).and_then(|()| session.flush_drafts());
        drafts.and(session.stop_recording()).and(interface.map_err(crash)).map(|()| session)
    }
}

fn simulate(
    session: &mut Session,
    commands: &Receiver<Command>,
    frames: &Mailbox<Frame>,
    calls: &Sender<Call>,
    is_asking: &AtomicBool,
) {
    let (mut frame, mut due, mut outdated) = (Frame::default(), Instant::now(), true);
    loop {
        let (started, mut end) = (Instant::now(), TryRecvError::Empty);
        let batch =
            Command::without_outdated(std::iter::from_fn(|| commands.try_recv().map_err(|it| end = it).ok()));
        outdated |= !batch.is_empty();
        batch.into_iter().for_each(|command| session.apply(command));
        if end == TryRecvError::Disconnected || session.has_quit() {
            return;
        }
        outdated |= session.tick();
        is_asking.store(session.is_asking(), Ordering::Relaxed);
        // While the last frame waits to be shown, time is better spent on steps.
        if outdated && !frames.is_full() {
            session.capture(&mut frame);
            frames.put(&mut frame);
            calls.send(Call::Frame).ok();
            outdated = false;
        }
        due = (due + TICK).max(Instant::now().checked_sub(MOST_CATCH_UP).unwrap_or(due));
        thread::sleep(due.saturating_duration_since(Instant::now()));
        session.note_tick_took(started.elapsed());
    }
}

fn interact(
    mut app: App,
    calls: &Receiver<Call>,
    commands: &Sender<Command>,
    frames: &Mailbox<Frame>,
    pictures: &Mailbox<Canvas>,
) {
    let (mut canvas, mut painted, mut patience) = (Canvas::new([1, 1]), Instant::now(), Duration::ZERO);
    let mut running = true;
    while running {
        let first = calls.recv_timeout(patience.saturating_sub(painted.elapsed()));
        running = !matches!(first, Err(RecvTimeoutError::Disconnected));
        for call in first.into_iter().chain(calls.try_iter()) {
            match call {
                Call::Event(event) => app.handle(event),
                Call::Frame => continue,
                Call::Stop => running = false,
            }
            patience = patience.min(REPAINT_AFTER[0]);
        }
        let is_new = frames.take(|frame| app.show(frame));
        running &= app.commands().all(|command| commands.send(command).is_ok());
        if is_new || painted.elapsed() >= patience {
            painted = Instant::now();
            app.paint(&mut canvas);
            patience = REPAINT_AFTER[usize::from(app.is_settled())];
            pictures.put(&mut canvas);
        }
    }
}
