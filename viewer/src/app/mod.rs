//! The playground as its user meets it: events in; commands and pictures out.
//!
//! It knows nothing of the window, and never touches the world, so it answers at once however long
//! a step takes.

mod actions;
mod event;
mod keys;
mod opening;
mod pointer;
mod touch;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use shingle::Vec2;
use web_time::Instant;

pub use event::{Button, Event, Key, Request};

use crate::ui::{Gui, Layout, Outcome, Recent, State, preview};
use crate::{Camera, Canvas, Chart, Command, Control, Frame, Lens, Painter, Rect, Report, Stroke, Tool};

/// The sizes that the interface comes in.
pub const UI_SCALES: [f32; 4] = [1.0, 1.25, 1.5, 2.0];

/// How long a message stays, and how long one about an error does.
const MESSAGE_TIMES: [Duration; 2] = [Duration::from_secs(6), Duration::from_secs(20)];

/// The state of the interface.
#[derive(Debug)]
pub struct App {
    frame: Frame,
    painter: Painter,
    gui: Gui,
    state: State,
    /// Of the last pass.
    outcome: Outcome,
    camera: Camera,
    stroke: Option<Stroke>,
    /// The points so far, of what the Draw tool is making.
    outline: Vec<Vec2>,
    pointer: Vec2,
    panning: bool,
    /// Where the right button went down, for as long as that may be a click.
    menu_from: Option<Vec2>,
    /// Whether the user has asked for the profiler. A benchmark opens it by itself.
    wants_profiler: bool,
    held: Vec<Key>,
    fingers: touch::Fingers,
    requests: Vec<Request>,
    /// What the browser suggests.
    file: PathBuf,
    /// Since when the frame's message has been shown, unless it was dismissed.
    message_since: Option<Instant>,
    /// When the pictures of the last second were painted.
    painted: VecDeque<Instant>,
    commands: Vec<Command>,
    /// What the session was last told to show.
    told: Option<(Lens, Option<Chart>)>,
}

impl App {
    /// An interface of some pixels, at one of the [`UI_SCALES`], that offers to save to `file`.
    pub fn new(size: [usize; 2], scale: f32, file: PathBuf, lens: Lens) -> Self {
        let layout = Layout {
            size: size.map(|side| side.max(1)),
            scale,
            density: 1.0,
            hidden: false,
            has_profiler: false,
        };
        Self {
            frame: Frame::default(),
            painter: Painter::default(),
            gui: Gui::new(),
            state: State::new(layout, lens),
            outcome: Outcome::default(),
            camera: Camera::fitting(layout.viewport(), layout.viewport()),
            stroke: None,
            outline: Vec::new(),
            pointer: Vec2::NEG_ONE,
            panning: false,
            menu_from: None,
            wants_profiler: false,
            held: Vec::new(),
            fingers: Default::default(),
            requests: Vec::new(),
            file,
            message_since: None,
            painted: VecDeque::new(),
            commands: Vec::new(),
            told: None,
        }
    }

    /// Reads the list of recent files from a file, and keeps it there.
    pub fn keep_recent_files_in(&mut self, store: PathBuf) {
        self.state.recent = Recent::kept_in(store);
    }

    /// Responds to an event.
    pub fn handle(&mut self, event: Event) {
        match event {
            // Moves come in floods, and can wait for the next pass.
            Event::Moved(pixel) => return self.move_pointer(pixel),
            Event::Button(Button::Use, true) => self.press(),
            Event::Button(Button::Use, false) => self.release(),
            Event::Button(Button::Menu, down) => self.menu_button(down),
            Event::Button(Button::Pan, down) => self.panning = down && self.is_over_world(),
            Event::Wheel(notches) if self.is_over_world() => self.zoom(notches, self.pointer),
            Event::Wheel(notches) => self.gui.scroll(notches),
            Event::Resized(size) => {
                self.lay_out(Layout { size: size.map(|side| side.max(1)), ..self.state.layout })
            }
            Event::Key(key, down) => self.key(key, down),
            Event::KeyRepeated(key) => self.repeat_key(key),
            Event::Typed(letter) => self.type_letter(letter, false),
            Event::TypedAgain(letter) => self.type_letter(letter, true),
            Event::Shortcut(letter) => self.shortcut(letter),
            Event::Finger(id, Some(pixel)) => return self.touch(id, pixel),
            Event::Finger(id, None) => self.lift(id),
            Event::FingerLost(id) => {
                self.drop_gesture();
                self.lift(id);
            }
            Event::Waited(time) => return self.hold_finger(time),
            Event::Closing => self.shortcut('q'),
        }
        self.refresh();
    }

    /// What the user has asked of the world since the last call, in order.
    pub fn commands(&mut self) -> impl Iterator<Item = Command> {
        if self.gui.has_events() {
            self.refresh();
        }
        let lens = Lens { visible: Some(self.camera.visible()), ..self.state.lens };
        let chart = self.state.shows_plots.then_some(self.state.chart);
        if self.told.replace((lens, chart)) != Some((lens, chart)) {
            self.commands.splice(..0, [Command::Look(lens), Command::Plot(chart)]);
        }
        self.commands.drain(..)
    }

    /// What the user has asked of the shell since the last call.
    pub fn requests(&mut self) -> impl Iterator<Item = Request> + use<> {
        std::mem::take(&mut self.requests).into_iter()
    }

    /// Paints so many dots for each pixel, as a dense screen wants. Events and the camera stay in pixels.
    pub fn set_density(&mut self, density: f32) {
        self.state.layout.density = density;
        self.painter.set_density(density);
        self.refresh();
    }

    /// Shows buttons for the keys that drive, as it does from the first touch on.
    pub fn expect_touch(&mut self) {
        self.state.has_touch = true;
    }

    /// Takes a new frame to show, and leaves the old one in its place, to be used again.
    pub fn show(&mut self, frame: &mut Frame) {
        std::mem::swap(&mut self.frame, frame);
        if self.frame.report.showing.0 != frame.report.showing.0 {
            self.greet(&frame.report.showing.1);
        }
        let (old, new) = (&frame.report, &self.frame.report);
        let is_lost =
            old.followed.is_some() && new.followed.is_none() && !self.camera.visible().meets(new.view);
        if new.opened != old.opened || is_lost {
            self.camera = Camera::opening(new.view, self.state.layout.viewport());
        } else if let Some((from, to)) =
            old.followed.zip(new.followed).filter(|_| self.stroke.is_none() && !self.panning)
        {
            self.camera.follow(from, to);
        }
        if new.message != old.message {
            self.message_since = Some(Instant::now());
        }
        if new.file != old.file {
            // The name of one scene's file is no suggestion for the next scene.
            self.file = new.file.clone().unwrap_or_else(|| self.file.with_file_name("my-scene.toml"));
            new.file.iter().for_each(|file| self.state.recent.add(file));
        }
        self.refresh();
    }

    /// The facts of the frame that it shows.
    pub fn report(&self) -> &Report {
        &self.frame.report
    }

    /// What it shows of the world.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Shows all of the scene, and every body.
    pub fn fit(&mut self) {
        self.camera = Camera::fitting(self.frame.extent(), self.state.layout.viewport());
    }

    /// Where a control is, if it is on the screen or can be scrolled to.
    pub fn find(&self, control: Control) -> Option<Rect> {
        self.outcome.controls.iter().find(|it| it.0 == control).map(|it| self.state.layout.to_pixels(it.1))
    }

    /// Likewise, where a button of a window or a dialog is, or the value of one of the inspector's rows.
    pub fn find_labelled(&self, label: &str) -> Option<Rect> {
        self.outcome.labelled.iter().find(|it| it.0 == label).map(|it| self.state.layout.to_pixels(it.1))
    }

    /// All that [`find`](Self::find) finds.
    pub fn controls(&self) -> impl Iterator<Item = Control> {
        self.outcome.controls.iter().map(|it| it.0)
    }

    /// The words of all that [`find_labelled`](Self::find_labelled) finds, with the labels in the world and in the plot.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.outcome.labelled.iter().map(|it| &*it.0)
    }

    /// Keeps the profiler open in every scene, or folds it away.
    pub fn show_profiler(&mut self, has_profiler: bool) {
        self.wants_profiler = has_profiler;
        self.lay_out(Layout { has_profiler, ..self.state.layout });
    }

    /// Paints the whole window, and gives the canvas its size.
    pub fn paint(&mut self, canvas: &mut Canvas) {
        if canvas.size() != self.state.layout.dots() {
            *canvas = Canvas::new(self.state.layout.dots());
        }
        self.count_frame();
        if self.gui.is_stale() {
            self.refresh();
        }
        self.gui.deliver(&self.state.layout, &mut self.painter.controls);
        self.sketch_preview();
        self.painter.paint(&self.frame, &self.state.lens, &self.camera, canvas);
    }

    /// Whether the picture stays as it is until an event or a frame comes.
    pub fn is_settled(&self) -> bool {
        self.gui.is_settled && self.commands.is_empty()
    }

    /// Lets the controls answer the events so far, and catch up with the state.
    fn refresh(&mut self) {
        let is_shown = |(message, since): (&crate::Message, Instant)| {
            since.elapsed() < MESSAGE_TIMES[usize::from(message.is_error)]
        };
        self.state.shows_message =
            self.frame.report.message.as_ref().zip(self.message_since).is_some_and(is_shown);
        self.outcome = self.gui.pass(
            &mut self.state,
            &self.frame,
            (self.camera, self.stroke),
            &mut self.painter.controls,
        );
        self.commands.append(&mut self.outcome.commands);
        let clicked = std::mem::take(&mut self.outcome.clicked);
        if !clicked.is_empty() {
            clicked.into_iter().for_each(|control| self.activate(control));
            self.refresh();
        }
    }

    fn sketch_preview(&mut self) {
        let stroke = self.stroke.or_else(|| self.is_over_world().then(|| self.new_stroke()));
        let (snaps, point) = (self.is_held(Key::Shift), self.snapped(self.camera.to_world(self.pointer)));
        let (sketch, camera) = (&mut self.painter.preview, &self.camera);
        sketch.restart(camera.viewport);
        if self.state.tool == Tool::Select {
            preview::handles(sketch, &self.frame.highlights, camera);
        }
        preview::outline(sketch, &self.outline, point, camera);
        if let Some(ruler) = self.state.ruler {
            preview::stroke(sketch, &ruler, true, &self.frame.report, camera);
        }
        if let Some(stroke) = stroke {
            snaps.then(|| preview::grid(sketch, point, camera));
            preview::stroke(sketch, &stroke, self.stroke.is_some(), &self.frame.report, camera);
        }
    }

    fn count_frame(&mut self) {
        self.painted.retain(|painted| painted.elapsed().as_secs() < 1);
        self.painted.push_back(Instant::now());
        self.state.frame_rate =
            (self.painted.len() - 1) as f32 / self.painted[0].elapsed().as_secs_f32().max(1e-3);
    }
}
