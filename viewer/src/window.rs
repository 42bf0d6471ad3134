//! The minifb window: all that the playground knows of the screen, the mouse and the keyboard.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use minifb::{InputCallback, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};
use shingle::Vec2;
use viewer::{Button, Canvas, Event, Keyboard, Live, System};

use crate::interrupt;

/// minifb reports buttons only as they are at a poll, so polls must be far shorter than a click.
const POLL: Duration = Duration::from_millis(2);

/// Carries events and pictures until the user has quit.
pub fn run(mut size: [usize; 2], live: &Live) -> Result<()> {
    let goes_on = || live.is_running() && !interrupt::has_come();
    while goes_on() {
        let mut window = open(size)?;
        carry(&mut window, live, goes_on)?;
        size = window.get_size().into();
        // minifb cannot refuse a close, so a question about unsaved work needs a new window.
        while goes_on() && !live.is_asking() {
            std::thread::sleep(POLL);
        }
    }
    Ok(())
}

fn open([width, height]: [usize; 2]) -> Result<Window> {
    let options =
        WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
    let mut window = Window::new("Shingle", width, height, options).map_err(|error| {
        anyhow!(
            "cannot open a window: {}; or run without one, as in `--headless --png picture.png`",
            cause(&error)
        )
    })?;
    window.set_target_fps(0);
    Ok(window)
}

/// minifb tells its failures apart only by their words.
fn cause(error: &minifb::Error) -> String {
    let minifb::Error::WindowCreate(words) = error else { return error.to_string() };
    match std::env::var("DISPLAY").ok().filter(|display| !display.is_empty()) {
        _ if words.contains("Xlib") => "libX11 is missing: install it (libx11-6 on Debian)".into(),
        _ if words.contains("XCursor") => "libXcursor is missing: install it (libxcursor1 on Debian)".into(),
        _ if !words.contains("XOpenDisplay") => words.clone(),
        Some(display) => format!("no X server answers at DISPLAY={display}: start one, or set DISPLAY right"),
        None => "DISPLAY is not set: set it to that of X11 or XWayland".into(),
    }
}

fn carry(window: &mut Window, live: &Live, goes_on: impl Fn() -> bool) -> Result<()> {
    let keyboard = Rc::new(RefCell::new(Keyboard::new(System::THIS)));
    window.set_input_callback(Box::new(Listener(keyboard.clone())));
    let (mut canvas, mut before, mut polled) = (Canvas::new([1, 1]), Polled::default(), Instant::now());
    while window.is_open() && goes_on() {
        if live.take_picture(&mut canvas) {
            let [width, height] = canvas.size();
            window.update_with_buffer(canvas.pixels(), width, height).context("cannot draw in the window")?;
        } else {
            std::thread::sleep(POLL);
            window.update();
        }
        let (now, mut keyboard) = (Polled::from(&mut *window), keyboard.borrow_mut());
        keyboard.wait(
            std::mem::replace(&mut polled, Instant::now()).elapsed(),
            now.using || now.pointer != before.pointer,
        );
        if before.is_active && !now.is_active || !window.is_open() {
            keyboard.lose_focus();
        }
        let wheel = window.get_scroll_wheel().filter(|wheel| wheel.1 != 0.0);
        let wheel = wheel.map(|wheel| Event::Wheel(System::THIS.notches(wheel.1)));
        let closing = (!window.is_open()).then_some(Event::Closing);
        keyboard
            .events()
            .chain(now.changes_since(before))
            .chain(wheel)
            .chain(closing)
            .for_each(|it| live.send(it));
        before = now;
    }
    Ok(())
}

/// What minifb reports as a state, and not as events.
#[derive(Clone, Copy, Default)]
struct Polled {
    size: [usize; 2],
    pointer: Vec2,
    using: bool,
    asking: bool,
    panning: bool,
    is_active: bool,
}

impl From<&mut Window> for Polled {
    fn from(window: &mut Window) -> Self {
        Self {
            size: window.get_size().into(),
            pointer: window.get_mouse_pos(MouseMode::Pass).map_or(Vec2::NEG_ONE, Vec2::from),
            using: window.get_mouse_down(MouseButton::Left),
            asking: window.get_mouse_down(MouseButton::Right),
            panning: window.get_mouse_down(MouseButton::Middle),
            is_active: window.is_active(),
        }
    }
}

impl Polled {
    fn changes_since(self, before: Self) -> impl Iterator<Item = Event> {
        let changes = [
            (self.size != before.size).then_some(Event::Resized(self.size)),
            (self.pointer != before.pointer).then_some(Event::Moved(self.pointer)),
            (self.using != before.using).then_some(Event::Button(Button::Use, self.using)),
            (self.asking != before.asking).then_some(Event::Button(Button::Menu, self.asking)),
            (self.panning != before.panning).then_some(Event::Button(Button::Pan, self.panning)),
        ];
        changes.into_iter().flatten()
    }
}

/// Queues keys as they come, so that none is lost between polls.
struct Listener(Rc<RefCell<Keyboard>>);

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        self.0.borrow_mut().typed(code);
    }

    fn set_key_state(&mut self, key: minifb::Key, down: bool) {
        self.0.borrow_mut().key(key, down);
    }
}
