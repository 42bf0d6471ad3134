//! What each click and key does.

use std::path::PathBuf;

use shingle::Vec2;
use shingle::scenes::{self, Role};

use super::{App, Gesture, UI_SCALES};
use crate::frame::Colouring;
use crate::ui::{Control, Dialog, Errand, Layout, Widget};
use crate::{Camera, Command, Source};

/// The magnification of one notch of the wheel.
const ZOOM: f32 = 1.2;
/// How far the camera may zoom out from the whole scene, and in. Beyond that, pixels outrun `f32`.
const ZOOM_LIMITS: [f32; 2] = [0.02, 1000.0];

/// Something that the user did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The pointer is at this pixel, which may be outside the window.
    Moved(Vec2),
    /// A button went down, or came up.
    Button(Button, bool),
    /// The wheel turned: away from the user, if positive.
    Wheel(f32),
    /// A key went down, or came up.
    Key(Key, bool),
    /// A letter was typed.
    Typed(char),
    /// A letter was typed with Ctrl.
    Shortcut(char),
    /// The window has this many pixels.
    Resized([usize; 2]),
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// The left one, for tools and controls.
    Use,
    /// The right or the middle one.
    Pan,
}

/// A key that types no letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are the names on the keys")]
pub enum Key {
    Left,
    Right,
    Up,
    Down,
    Enter,
    Escape,
    Backspace,
    Delete,
    Tab,
    Shift,
}

impl App {
    /// Responds to an event.
    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Moved(pixel) => self.move_pointer(pixel),
            Event::Button(Button::Use, true) => self.press(),
            Event::Button(Button::Use, false) => self.finish(Command::Release),
            Event::Button(Button::Pan, down) => self.panning = down,
            Event::Wheel(turn) if self.layout.sidebar.contains(self.pointer) => {
                let scroll = self.layout.scroll - 40.0 * turn.signum();
                self.layout = Layout::new(
                    self.size(),
                    self.layout.scale,
                    scroll,
                    self.hidden,
                    &self.frame.report.knobs,
                );
            }
            Event::Wheel(turn) => self.zoom(turn.signum(), self.pointer),
            Event::Resized(size) => self.lay_out(size, self.layout.scale),
            Event::Key(Key::Shift, down) => {
                self.shift = down;
                self.move_pointer(self.pointer);
            }
            Event::Key(key, true) if self.dialog.is_some() => self.key_in_dialog(key),
            Event::Key(key, down) => self.key(key, down),
            Event::Typed(letter) => self.type_letter(letter),
            Event::Shortcut('z') => self.activate(Control::Undo),
            Event::Shortcut('s') => self.activate(Control::Save),
            Event::Shortcut('o') => self.activate(Control::Open),
            Event::Shortcut(_) => {}
        }
    }

    /// Lays the window out anew, and keeps in view what was in view.
    fn lay_out(&mut self, size: [usize; 2], scale: f32) {
        self.layout = Layout::new(
            size.map(|side| side.max(1)),
            scale,
            self.layout.scroll,
            self.hidden,
            &self.frame.report.knobs,
        );
        let fit = |viewport| Camera::opening(self.frame.report.view, viewport).scale;
        self.camera.scale *= fit(self.layout.viewport) / fit(self.camera.viewport);
        self.camera.viewport = self.layout.viewport;
    }

    fn zoom(&mut self, notches: f32, pixel: Vec2) {
        let whole = Camera::fitting(self.frame.report.view, self.layout.viewport).scale;
        let [least, most] = ZOOM_LIMITS.map(|limit| limit * whole);
        if if notches > 0.0 { self.camera.scale < most } else { self.camera.scale > least } {
            self.camera.zoom(ZOOM.powf(notches), pixel);
        }
    }

    fn move_pointer(&mut self, pixel: Vec2) {
        if self.panning {
            self.camera.pan(pixel - self.pointer);
        }
        self.pointer = pixel;
        if let (Some(Dialog::Menu(_)), Some((Control::Scene(row), _))) = (&self.dialog, self.menu_row()) {
            self.dialog = Some(Dialog::Menu(row));
        }
        match &mut self.gesture {
            Some(Gesture::Stroke(stroke)) => {
                (stroke.to, stroke.shift) = (self.camera.to_world(pixel), self.shift);
                self.commands.push(Command::Drag(*stroke));
            }
            &mut Some(Gesture::Slide(knob, slider)) => {
                let ([from, to], knobs) = (self.layout.track(slider), &mut self.frame.report.knobs);
                knobs.slide(knob, (pixel.x - from.x) / (to.x - from.x));
                self.commands.push(Command::Set(knob, knobs[knob]));
            }
            None => {}
        }
    }

    fn menu_row(&self) -> Option<Widget> {
        self.layout.menu().into_iter().find(|(_, row)| row.contains(self.pointer))
    }

    fn press(&mut self) {
        self.message_since = None;
        let widget = match self.dialog.take() {
            Some(Dialog::Menu(_)) => self.menu_row(),
            Some(_) => None,
            None if self.layout.viewport.contains(self.pointer) => {
                let stroke = self.new_stroke();
                self.gesture = Some(Gesture::Stroke(stroke));
                return self.commands.push(Command::Press(stroke));
            }
            None => self.layout.widget_at(self.pointer),
        };
        match widget {
            Some((Control::Slider(knob), slider)) => {
                self.gesture = Some(Gesture::Slide(knob, slider));
                self.commands.push(Command::Checkpoint);
                self.move_pointer(self.pointer);
            }
            Some((control, _)) => self.activate(control),
            None => {}
        }
    }

    /// Ends the gesture, and a stroke with `command`.
    fn finish(&mut self, command: Command) {
        if let Some(Gesture::Stroke(_)) = self.gesture.take() {
            self.commands.push(command);
        }
    }

    fn key(&mut self, key: Key, down: bool) {
        match (key, down) {
            (Key::Left, _) => self.commands.push(Command::Hold(Role::LeftFlipper, down)),
            (Key::Right, _) => self.commands.push(Command::Hold(Role::RightFlipper, down)),
            (Key::Down, _) => self.commands.push(Command::Hold(Role::Plunger, down)),
            (Key::Tab, true) => self.activate(Control::Scenes),
            (Key::Delete, true) => self.activate(Control::Clear),
            (Key::Escape, true) => {
                self.message_since = None;
                self.finish(Command::Cancel);
            }
            _ => {}
        }
    }

    fn key_in_dialog(&mut self, key: Key) {
        let rows = scenes::all().count();
        match (&mut self.dialog, key) {
            (_, Key::Escape | Key::Tab) | (Some(Dialog::Help), Key::Enter) => self.dialog = None,
            (Some(Dialog::Menu(row)), Key::Up) => *row = (*row + rows - 1) % rows,
            (Some(Dialog::Menu(row)), Key::Down) => *row = (*row + 1) % rows,
            (&mut Some(Dialog::Menu(row)), Key::Enter) => self.activate(Control::Scene(row)),
            (Some(Dialog::Prompt { path, suggested, .. }), Key::Backspace) => {
                path.pop();
                *suggested = false;
            }
            (Some(Dialog::Prompt { suggested, .. }), Key::Right) => *suggested = false,
            (Some(Dialog::Prompt { errand, path, .. }), Key::Enter) if !path.is_empty() => {
                self.file = PathBuf::from(&path);
                self.commands.push(match errand {
                    Errand::Save => Command::Save(self.file.clone()),
                    Errand::Open => Command::Open(Source::File(self.file.clone())),
                });
                self.dialog = None;
            }
            _ => {}
        }
    }

    fn type_letter(&mut self, letter: char) {
        if let Some(Dialog::Prompt { path, suggested, .. }) = &mut self.dialog {
            if std::mem::take(suggested) {
                path.clear();
            }
            return path.push(letter);
        }
        let (scale, middle) = (self.layout.scale, self.layout.viewport.centre());
        match letter.to_ascii_lowercase() {
            '+' | '=' => self.zoom(1.0, middle),
            '-' => self.zoom(-1.0, middle),
            '[' => {
                self.lay_out(self.size(), UI_SCALES.into_iter().rfind(|&next| next < scale).unwrap_or(scale))
            }
            ']' => {
                self.lay_out(self.size(), UI_SCALES.into_iter().find(|&next| next > scale).unwrap_or(scale))
            }
            'i' => {
                self.hidden = !self.hidden;
                self.lay_out(self.size(), scale);
            }
            'c' => {
                let next = (self.lens.colouring as usize + 1) % Colouring::ALL.len();
                self.activate(Control::Colouring(Colouring::ALL[next]));
            }
            letter => Control::typed(letter).into_iter().for_each(|control| self.activate(control)),
        }
    }

    fn activate(&mut self, control: Control) {
        let was_open = self.dialog.take();
        let prompt =
            |errand| Dialog::Prompt { errand, path: self.file.display().to_string(), suggested: true };
        match control {
            Control::Tool(tool) => self.tool = tool,
            Control::Slider(_) => {}
            Control::Colouring(colouring) => {
                self.lens.colouring = colouring;
                self.commands.push(Command::Look(self.lens));
            }
            Control::Overlay(overlay) => {
                self.lens.toggle(overlay);
                self.commands.push(Command::Look(self.lens));
            }
            Control::Scenes => {
                let row = scenes::all().position(|recipe| recipe.name == self.frame.report.title);
                self.dialog = Some(Dialog::Menu(row.unwrap_or(0)));
            }
            Control::Scene(row) => {
                let source = |recipe: &'static scenes::Recipe| Source::Scene(recipe, recipe.bodies);
                self.commands.extend(scenes::all().nth(row).map(source).map(Command::Open));
            }
            Control::Pause => self.commands.push(Command::TogglePause),
            Control::Step => self.commands.push(Command::Step),
            Control::Reset => self.commands.push(Command::Reset),
            Control::Clear => self.commands.push(Command::Clear),
            Control::Undo => self.commands.push(Command::Undo),
            Control::Save => self.dialog = Some(prompt(Errand::Save)),
            Control::Open => self.dialog = Some(prompt(Errand::Open)),
            Control::Fit => self.fit(),
            Control::Help => self.dialog = (was_open != Some(Dialog::Help)).then_some(Dialog::Help),
        }
    }
}
