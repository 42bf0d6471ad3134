//! The minifb window: all that the playground knows of the screen, the mouse and the keyboard.

use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use minifb::{InputCallback, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};
use shingle::Vec2;
use viewer::{Button, Canvas, Event, Key, Live};

/// minifb reports buttons only as they are at a poll, so polls must be far shorter than a click.
const POLL: Duration = Duration::from_millis(2);

/// Opens a window, or says what to do without one.
pub fn open([width, height]: [usize; 2]) -> Result<Window> {
    let options =
        WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
    let mut window = Window::new("Shingle", width, height, options).map_err(|_| {
        anyhow!("cannot open a window: set DISPLAY, or run without one, as in `--headless --png picture.png`")
    })?;
    window.set_target_fps(0);
    Ok(window)
}

/// Carries events and pictures until the window is closed.
pub fn run(mut window: Window, live: &Live) -> Result<()> {
    let (events, typed) = channel();
    window.set_input_callback(Box::new(Keyboard { events, control: false }));
    let (mut canvas, mut before) = (Canvas::new([1, 1]), Polled::default());
    while window.is_open() && live.is_running() {
        if live.take_picture(&mut canvas) {
            let [width, height] = canvas.size();
            window.update_with_buffer(canvas.pixels(), width, height).context("cannot draw in the window")?;
        } else {
            std::thread::sleep(POLL);
            window.update();
        }
        let now = Polled::from(&window);
        let wheel =
            window.get_scroll_wheel().filter(|wheel| wheel.1 != 0.0).map(|wheel| Event::Wheel(wheel.1));
        for event in typed.try_iter().chain(now.changes_since(before)).chain(wheel) {
            if event == Event::Shortcut('q') {
                return Ok(());
            }
            live.send(event);
        }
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
    panning: bool,
}

impl From<&Window> for Polled {
    fn from(window: &Window) -> Self {
        Self {
            size: window.get_size().into(),
            pointer: window.get_mouse_pos(MouseMode::Pass).map_or(Vec2::NEG_ONE, Vec2::from),
            using: window.get_mouse_down(MouseButton::Left),
            panning: window.get_mouse_down(MouseButton::Right) || window.get_mouse_down(MouseButton::Middle),
        }
    }
}

impl Polled {
    fn changes_since(self, before: Self) -> impl Iterator<Item = Event> {
        let changes = [
            (self.size != before.size).then_some(Event::Resized(self.size)),
            (self.pointer != before.pointer).then_some(Event::Moved(self.pointer)),
            (self.using != before.using).then_some(Event::Button(Button::Use, self.using)),
            (self.panning != before.panning).then_some(Event::Button(Button::Pan, self.panning)),
        ];
        changes.into_iter().flatten()
    }
}

/// Queues keys as they come, so that none is lost between polls.
struct Keyboard {
    events: Sender<Event>,
    control: bool,
}

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        if let Some(letter) = char::from_u32(code).filter(|letter| !letter.is_control() && !self.control) {
            self.events.send(Event::Typed(letter)).ok();
        }
    }

    fn set_key_state(&mut self, key: minifb::Key, down: bool) {
        use minifb::Key as Raw;
        let event = match key {
            Raw::LeftCtrl | Raw::RightCtrl => return self.control = down,
            Raw::S if self.control && down => Event::Shortcut('s'),
            Raw::O if self.control && down => Event::Shortcut('o'),
            Raw::Z if self.control && down => Event::Shortcut('z'),
            Raw::Q if self.control && down => Event::Shortcut('q'),
            Raw::Left => Event::Key(Key::Left, down),
            Raw::Right => Event::Key(Key::Right, down),
            Raw::Up => Event::Key(Key::Up, down),
            Raw::Down => Event::Key(Key::Down, down),
            Raw::Enter | Raw::NumPadEnter => Event::Key(Key::Enter, down),
            Raw::Escape => Event::Key(Key::Escape, down),
            Raw::Backspace => Event::Key(Key::Backspace, down),
            Raw::Delete => Event::Key(Key::Delete, down),
            Raw::Tab => Event::Key(Key::Tab, down),
            Raw::LeftShift | Raw::RightShift => Event::Key(Key::Shift, down),
            _ => return,
        };
        self.events.send(event).ok();
    }
}
