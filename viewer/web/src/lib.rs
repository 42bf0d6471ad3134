//! The browser's shell of the playground: one thread, which the scripts in `page` call with events and for pictures.

mod drafts;
mod keys;

use std::path::Path;
use std::time::Duration;

use shingle::{Vec2, scenes};
use viewer::{App, Button, Canvas, Command, Control, Event, Frame, Lens, Request, Session, Source, export};
use wasm_bindgen::prelude::*;
use web_time::Instant;

/// The memory of the timeline. A phone gives a page far less than a desktop gives a program.
const PAST_BYTES: usize = 128_000_000;
/// A picture takes further steps only while it has spent less than this on steps.
const STEP_BUDGET: Duration = Duration::from_millis(8);
/// Lateness beyond so many steps is given up, so that a stall is not followed by a rush.
const MOST_OWED: f32 = 3.0;
/// How long a still picture stands. Messages go by the clock.
const REPAINT_AFTER: Duration = Duration::from_millis(250);

#[wasm_bindgen(raw_module = "../host.js")]
extern "C" {
    fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = pickFile)]
    fn pick_file();
    #[wasm_bindgen(js_name = shareLink)]
    fn share_link(fragment: &str);
    fn stop(reason: &str);
}

/// A session and its interface.
#[wasm_bindgen]
pub struct Playground {
    session: Session,
    app: App,
    frame: Frame,
    canvas: Canvas,
    /// The same picture, as a page's canvas wants it.
    rgba: Vec<u32>,
    keys: keys::Keys,
    /// The steps that are due.
    owed: f32,
    has_world_changed: bool,
    has_had_event: bool,
    since_picture: Duration,
}

#[wasm_bindgen]
impl Playground {
    /// Opens what follows the `#` of the page's address, in a page of so many pixels.
    #[wasm_bindgen(constructor)]
    pub fn new(fragment: &str, width: usize, height: usize, has_touch: bool) -> Result<Self, JsError> {
        std::panic::set_hook(Box::new(|panic| stop(&panic.to_string())));
        // What a link will replace at once need not be large.
        let name = if fragment.contains('=') { "empty" } else { "playground" };
        let first =
            scenes::find(name).map(Source::of_menu).ok_or_else(|| JsError::new("a scene is missing"))?;
        let mut session = Session::open(first).map_err(|error| JsError::new(&format!("{error:#}")))?;
        session.keep_past_within(PAST_BYTES);
        session.keep_drafts_in(Box::new(drafts::Database::default()));
        session.follow_link(fragment);
        let mut app = App::new([width, height], 1.0, "my-scene.toml".into(), Lens::default());
        has_touch.then(|| app.expect_touch());
        let (frame, rgba, keys, since_picture) = Default::default();
        let canvas = Canvas::new([1, 1]);
        let mut playground = Self {
            session,
            app,
            frame,
            canvas,
            rgba,
            keys,
            owed: 0.0,
            has_world_changed: true,
            has_had_event: true,
            since_picture,
        };
        playground.show_world();
        Ok(playground)
    }

    /// The page has so many pixels, each of which is `density` dots of the screen wide.
    pub fn resize(&mut self, width: usize, height: usize, density: f32) {
        self.app.set_density(density);
        self.handle(Event::Resized([width, height]));
    }

    /// The mouse is at this pixel.
    pub fn point(&mut self, x: f32, y: f32) {
        self.handle(Event::Moved(Vec2::new(x, y)));
    }

    /// A button went down or came up: 0 is the left, 1 the middle and 2 the right.
    pub fn button(&mut self, button: usize, down: bool) {
        let button = [Button::Use, Button::Pan, Button::Menu].into_iter().nth(button);
        button.into_iter().for_each(|button| self.handle(Event::Button(button, down)));
    }

    /// The wheel turned by so many notches, away from the user.
    pub fn wheel(&mut self, notches: f32) {
        self.handle(Event::Wheel(notches.clamp(-5.0, 5.0)));
    }

    /// A finger has landed on this pixel, or moved to it.
    pub fn touch(&mut self, finger: i32, x: f32, y: f32) {
        self.handle(Event::Finger(finger, Some(Vec2::new(x, y))));
    }

    /// It has been lifted, or lost to the system.
    pub fn lift(&mut self, finger: i32, is_lost: bool) {
        self.handle(if is_lost { Event::FingerLost(finger) } else { Event::Finger(finger, None) });
    }

    /// A key went down or repeated, as a `KeyboardEvent` says. Returns whether the playground has a use for it.
    pub fn press(&mut self, key: &str, code: &str, is_repeat: bool, is_shortcut: bool) -> bool {
        let events = self.keys.press(key, code, is_repeat, is_shortcut);
        events.iter().for_each(|&event| self.handle(event));
        !events.is_empty()
    }

    /// The key of this code came up. With none, all did.
    pub fn release(&mut self, code: Option<String>) {
        self.keys.release(code.as_deref()).into_iter().for_each(|event| self.handle(event));
    }

    /// Text has come from a keyboard on the screen, or from the clipboard.
    pub fn write(&mut self, text: &str) {
        let letters = text.chars().filter(|letter| !letter.is_control()).take(256);
        letters.for_each(|letter| _ = self.app.is_typing().then(|| self.handle(Event::Typed(letter))));
    }

    /// Whether a field wants text.
    #[wasm_bindgen(getter, js_name = isTyping)]
    pub fn is_typing(&self) -> bool {
        self.app.is_typing()
    }

    /// Opens a file that the user has picked or dropped.
    pub fn open(&mut self, name: &str, bytes: Vec<u8>) {
        let path = export::add_file(Path::new(name), bytes.into());
        self.session.apply(Command::AskToOpen(Source::File(path)));
        self.has_world_changed = true;
    }

    /// Opens what follows the `#` of a new address.
    pub fn follow(&mut self, fragment: &str) {
        self.session.follow_link(fragment);
        self.has_world_changed = true;
    }

    /// Gives the user a message.
    pub fn say(&mut self, text: String, is_error: bool) {
        self.session.say(text, is_error);
        self.has_world_changed = true;
    }

    /// Hands over the last unsaved work at once, as the page may be about to go.
    pub fn hide(&mut self) {
        // A failure stays on the screen as it is.
        self.session.flush_drafts().ok();
    }

    /// Lets so many seconds pass. Returns whether there is a new picture.
    pub fn advance(&mut self, seconds: f32) -> bool {
        let time = Duration::try_from_secs_f32(seconds).unwrap_or_default();
        self.app.handle(Event::Waited(time));
        self.pass_on();
        self.tick(time);
        self.since_picture += time;
        let is_due = self.has_had_event || !self.app.is_settled() || self.since_picture > REPAINT_AFTER;
        if !self.show_world() && !is_due {
            return false;
        }
        (self.has_had_event, self.since_picture) = (false, Duration::ZERO);
        self.app.paint(&mut self.canvas);
        let opaque = |pixel: &u32| 0xff00_0000 | pixel >> 16 & 0xff | pixel & 0xff00 | (pixel & 0xff) << 16;
        self.rgba.clear();
        self.rgba.extend(self.canvas.pixels().iter().map(opaque));
        true
    }

    /// Where the picture's bytes are in the module's memory, and its width and height in dots.
    pub fn picture(&self) -> Vec<usize> {
        let [width, height] = self.canvas.size();
        vec![self.rgba.as_ptr() as usize, width, height]
    }
}

/// What scripts can ask, to check a page or to drive it.
#[wasm_bindgen]
impl Playground {
    /// The hash of the world's state, as a run with no window prints it.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.session.world().state_hash())
    }

    /// The simulated time.
    pub fn time(&self) -> f64 {
        self.session.world().time()
    }

    /// The mean milliseconds of the last steps.
    #[wasm_bindgen(js_name = stepTime)]
    pub fn step_time(&self) -> f32 {
        self.app.report().mean_time(|stages| stages.iter().sum())
    }

    /// The latest message.
    pub fn message(&self) -> Option<String> {
        self.app.report().message.as_ref().map(|message| message.text.clone())
    }

    /// A table of all bodies.
    pub fn table(&self) -> Result<String, JsError> {
        let mut table = Vec::new();
        export::write_csv(self.session.world(), &mut table)
            .map_err(|error| JsError::new(&error.to_string()))?;
        Ok(String::from_utf8(table)?)
    }

    /// The pixel that shows a point of the world.
    pub fn pixel(&self, x: f32, y: f32) -> Vec<f32> {
        self.app.camera().to_screen(Vec2::new(x, y)).to_array().into()
    }

    /// The low and the high corner of a control, such as `Tool(Box)`, or of a button with this label.
    pub fn find(&self, name: &str) -> Option<Vec<f32>> {
        let control = self.app.controls().find(|control: &Control| format!("{control:?}") == name);
        let rect =
            control.and_then(|control| self.app.find(control)).or_else(|| self.app.find_labelled(name))?;
        Some(vec![rect.min.x, rect.min.y, rect.max.x, rect.max.y])
    }
}

impl Playground {
    /// A browser opens its picker or its clipboard only in answer to an event, so requests cannot wait.
    fn handle(&mut self, event: Event) {
        self.app.handle(event);
        self.has_had_event = true;
        for request in self.app.requests() {
            match request {
                Request::PickFile => pick_file(),
                Request::Link => match self.session.link() {
                    Ok(fragment) => share_link(&fragment),
                    Err(error) => self.say(format!("{error:#}"), true),
                },
            }
        }
    }

    fn pass_on(&mut self) {
        let commands = Command::without_outdated(self.app.commands());
        self.has_world_changed |= !commands.is_empty();
        commands.into_iter().for_each(|command| self.session.apply(command));
        export::take_written().iter().for_each(|(path, bytes)| download(&path.to_string_lossy(), bytes));
    }

    fn tick(&mut self, time: Duration) {
        let (start, due, mut taken) = (Instant::now(), time.as_secs_f32() / Session::STEP, 0.0);
        let late = (self.owed + due - MOST_OWED).max(0.0);
        self.owed += due - late;
        // A screen of about 60 Hz gets one step for each picture, however its clock wavers.
        while self.owed > 0.5 && (taken == 0.0 || self.owed > 0.9 && start.elapsed() < STEP_BUDGET) {
            self.has_world_changed |= self.session.tick();
            (self.owed, taken) = (self.owed - 1.0, taken + 1.0);
        }
        if taken > 0.0 {
            self.session
                .note_tick_took(Duration::from_secs_f32(Session::STEP * (1.0 + late.min(10.0) / taken)));
        }
    }

    /// Returns whether it had changed.
    fn show_world(&mut self) -> bool {
        if self.has_world_changed {
            self.session.capture(&mut self.frame);
            self.app.show(&mut self.frame);
        }
        std::mem::take(&mut self.has_world_changed)
    }
}
