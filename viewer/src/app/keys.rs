//! What each key does.

use shingle::scenes::Role;

use super::{App, Key, UI_SCALES};
use crate::ui::{Dialog, Layout};
use crate::{Colouring, Command, Control, Session, Tool};

impl App {
    pub(super) fn is_held(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    /// Whether letters go into a field, and are no shortcuts.
    pub fn is_typing(&self) -> bool {
        match self.state.dialog {
            Some(Dialog::Browser(_)) => true,
            _ => !self.is_in_dialog() && self.gui.has_keyboard(),
        }
    }

    pub(super) fn key(&mut self, key: Key, down: bool) {
        self.held.retain(|&held| held != key);
        self.held.extend(down.then_some(key));
        match key {
            Key::Shift => {
                self.gui.hold_shift(down);
                self.move_pointer(self.pointer);
            }
            _ if !down => self.drive(key, false),
            _ if self.is_in_dialog() => self.key_in_dialog(key),
            _ if self.is_typing() => self.gui.press(key),
            Key::Tab => self.activate(Control::Scenes),
            Key::Enter if !self.outline.is_empty() => self.close_outline(),
            Key::Backspace if !self.outline.is_empty() => _ = self.outline.pop(),
            Key::Backspace if self.frame.report.selected > 0 => self.activate(Control::Delete),
            Key::Delete => self.activate(Control::Delete),
            Key::Escape => {
                self.message_since = None;
                if !self.abandon_stroke() {
                    self.commands.push(Command::Deselect);
                }
            }
            _ => self.drive(key, true),
        }
    }

    /// Only moving about and rubbing out repeat, so a key that is held does no harm.
    pub(super) fn repeat_key(&mut self, key: Key) {
        let is_harmless =
            matches!(key, Key::Left | Key::Right | Key::Up | Key::Down | Key::Backspace | Key::Delete);
        if is_harmless && (self.is_in_dialog() || self.is_typing()) {
            self.key(key, true);
        }
    }

    pub(super) fn drive(&mut self, key: Key, down: bool) {
        let (name, role) = match key {
            Key::Left => ("left".into(), Some(Role::LeftFlipper)),
            Key::Right => ("right".into(), Some(Role::RightFlipper)),
            Key::Down => ("down".into(), Some(Role::Plunger)),
            Key::Up => ("up".into(), None),
            Key::Letter(letter) => (letter.into(), None),
            _ => return,
        };
        self.commands.extend(role.map(|role| Command::Hold(role, down)));
        self.commands.push(Command::Drive(name, down));
    }

    fn key_in_dialog(&mut self, key: Key) {
        match (&mut self.state.dialog, key) {
            (None, _) if self.frame.report.question.is_none() => self.key_in_offers(key),
            (None, Key::Enter) => self.activate(Control::Save),
            (None, Key::Escape) => self.commands.push(Command::Stay),
            (Some(Dialog::Browser(browser)), Key::Escape) => {
                _ = browser.back_off() || self.state.dialog.take().is_some()
            }
            (Some(Dialog::Browser(browser)), Key::Up | Key::Down) => browser.step(key),
            (Some(Dialog::Browser(browser)), Key::Enter) => {
                if let Some(command) = browser.accept(&self.frame.report) {
                    self.commands.push(command);
                    self.state.dialog = None;
                }
            }
            (Some(Dialog::Browser(_)), Key::Tab) => {}
            (Some(Dialog::Browser(_)), _) => self.gui.press(key),
            (_, Key::Escape | Key::Tab) | (Some(Dialog::Help), Key::Enter) => self.state.dialog = None,
            (Some(Dialog::Help), Key::Up | Key::Down) => {
                self.gui.scroll(if key == Key::Up { 1.0 } else { -1.0 })
            }
            (Some(Dialog::Menu(menu)), Key::Enter) => {
                let chosen = menu.chosen;
                self.activate(chosen);
            }
            (Some(Dialog::Menu(menu)), _) => menu.step(key),
            _ => {}
        }
    }

    fn key_in_offers(&mut self, key: Key) {
        match key {
            Key::Enter => self.answer_offer(Command::Restore),
            Key::Escape => self.commands.push(Command::PutOffOffers),
            Key::Up | Key::Down => self.state.step_offer(key, &self.frame.report.offers),
            _ => {}
        }
    }

    fn answer_offer(&mut self, answer: fn(usize) -> Command) {
        self.commands
            .extend(self.state.chosen_offer(&self.frame.report.offers).map(|offer| answer(offer.key)));
    }

    pub(super) fn type_letter(&mut self, letter: char, is_repeat: bool) {
        if self.is_typing() {
            return self.gui.type_letter(letter);
        }
        let (layout, middle, report) = (self.state.layout, self.camera.viewport.centre(), &self.frame.report);
        let rescaled = |scale: Option<f32>| Layout { scale: scale.unwrap_or(layout.scale), ..layout };
        match letter.to_ascii_lowercase() {
            _ if report.awaits_answer() => {}
            '+' | '=' => self.zoom(1.0, middle),
            '-' => self.zoom(-1.0, middle),
            '.' => self.activate(Control::Step),
            ',' => self.commands.push(Command::Scrub(report.time - f64::from(Session::STEP))),
            // A key that drives a motor does nothing else.
            letter if is_repeat || report.driving_keys.contains(&letter.to_string()) => {}
            '[' => self.lay_out(rescaled(UI_SCALES.into_iter().rfind(|&next| next < layout.scale))),
            ']' => self.lay_out(rescaled(UI_SCALES.into_iter().find(|&next| next > layout.scale))),
            'i' => self.lay_out(Layout { hidden: !layout.hidden, ..layout }),
            '/' => self
                .activate(Control::Form(self.state.forms.get(&self.state.tool).map_or(1, |place| place + 1))),
            'c' => {
                let next = (self.state.lens.colouring as usize + 1) % Colouring::ALL.len();
                self.activate(Control::Colouring(Colouring::ALL[next]));
            }
            letter => Control::typed(letter).into_iter().for_each(|control| self.activate(control)),
        }
    }

    pub(super) fn shortcut(&mut self, letter: char) {
        match letter {
            'q' => {
                self.state.dialog = None;
                self.commands.push(Command::AskToQuit);
            }
            'd' if self.frame.report.question.is_some() => self.commands.push(Command::Discard),
            'd' if self.state.dialog.is_none() && self.is_in_dialog() => {
                self.answer_offer(Command::DiscardOffer)
            }
            'a' | 'z' | 'y' if self.is_typing() => self.gui.shortcut(letter),
            's' | 'o' => Control::shortcut(letter).into_iter().for_each(|control| self.activate(control)),
            _ if self.is_typing() || self.is_in_dialog() => {}
            'a' => {
                self.activate(Control::Tool(Tool::Select));
                self.commands.push(Command::SelectAll);
            }
            'x' => self.commands.push(Command::Cut),
            'z' if self.is_held(Key::Shift) => self.activate(Control::Redo),
            _ => Control::shortcut(letter).into_iter().for_each(|control| self.activate(control)),
        }
    }
}
