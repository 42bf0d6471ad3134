//! Turning what minifb reports of keys and wheels into events that mean the same on every system.

use std::time::Duration;

use minifb::Key as Raw;

use crate::{Event, Key};

/// The letters of minifb's keys from `A` on.
const LETTERS: std::ops::RangeInclusive<u8> = Raw::A as u8..=Raw::Z as u8;
/// What macOS types for arrows and function keys.
const MAC_FUNCTION_KEYS: std::ops::RangeInclusive<char> = '\u{f700}'..='\u{f8ff}';
/// A key that is held repeats sooner than the first of these after its press, and sooner than the second from then on.
const REPEATS_WITHIN: [Duration; 2] = [Duration::from_millis(700), Duration::from_millis(150)];
/// After so long with no sign of the user, a window on macOS has probably lost the focus.
const MAC_SILENCE: Duration = Duration::from_secs(3);

/// A window system. Each has its habits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// Keys follow the layout. One that minifb has no name for, as on the digit row of AZERTY, only types.
    X11,
    /// Keys go by position, and AltGr arrives as Ctrl. Only what is typed follows the layout.
    /// Alt+F4 arrives as keys, and closes nothing.
    Windows,
    /// Keys go by position, shortcuts use Cmd, and no key comes up while that is down.
    /// Nothing tells that the focus has gone.
    MacOs,
}

impl System {
    /// The one that this program is built for.
    pub const THIS: Self = cfg_select! {
        target_os = "windows" => Self::Windows,
        target_os = "macos" => Self::MacOs,
        _ => Self::X11,
    };

    /// The notches that a scroll stands for. A trackpad gives small parts of one.
    pub fn notches(self, amount: f32) -> f32 {
        let notch = match self {
            Self::X11 => 1.0,
            Self::Windows => 12.0,
            Self::MacOs => 3.0,
        };
        (amount / notch).clamp(-5.0, 5.0)
    }
}

/// Knows which keys are down, and so which presses are only repeats.
#[derive(Debug)]
pub struct Keyboard {
    system: System,
    /// Each with what it holds down for the app.
    down: Vec<(Raw, Option<Key>)>,
    /// The key that the next letter comes from, and whether that is a repeat.
    typing: Option<(Raw, bool)>,
    /// The letter of a key that only types, and how much longer that counts as held unless it repeats.
    nameless: Option<(char, Duration)>,
    /// The time since the last key, or the last use of the mouse.
    silence: Duration,
    events: Vec<Event>,
}

impl Keyboard {
    /// With no key down.
    pub fn new(system: System) -> Self {
        Self {
            system,
            down: Vec::new(),
            typing: None,
            nameless: None,
            silence: Duration::ZERO,
            events: Vec::new(),
        }
    }

    /// What has happened since the last call.
    pub fn events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }

    /// A key went down, repeated, or came up.
    pub fn key(&mut self, raw: Raw, down: bool) {
        let is_repeat = self.down.iter().any(|it| it.0 == raw);
        (self.typing, self.silence) =
            ((down && self.named(raw).is_none()).then_some((raw, is_repeat)), Duration::ZERO);
        match (down, self.named(raw)) {
            (true, _) if raw == Raw::F4 && self.system == System::Windows && self.holds(Key::Alt) => {
                self.events.push(Event::Closing);
            }
            (false, Some(Key::Control)) if is_repeat && self.system == System::MacOs => {
                self.release(|key, meaning| {
                    key == raw || !matches!(meaning, Some(Key::Shift | Key::Control | Key::Alt))
                });
            }
            (false, _) => self.release(|key, _| key == raw),
            (true, Some(key)) if is_repeat => self.events.push(Event::KeyRepeated(key)),
            (true, _) if is_repeat => {}
            (true, meaning) => {
                self.hold(raw, meaning);
                if self.system == System::X11 && self.holds(Key::Control) && LETTERS.contains(&(raw as u8)) {
                    self.events.push(Event::Shortcut(char::from(b'a' + raw as u8 - LETTERS.start())));
                }
            }
        }
    }

    /// The last key typed this code point.
    pub fn typed(&mut self, code: u32) {
        let Some(letter) = char::from_u32(code) else { return };
        let (raw, is_repeat) = self.typing.take().map_or((None, false), |(raw, repeat)| (Some(raw), repeat));
        match (self.system, self.holds(Key::Control), letter) {
            (System::Windows, true, '\u{1}'..='\u{1a}') if !is_repeat => {
                self.events.push(Event::Shortcut(char::from(b'a' - 1 + code as u8)));
            }
            _ if letter.is_control() || MAC_FUNCTION_KEYS.contains(&letter) => {}
            (System::MacOs, true, _) => self.events.push(Event::Shortcut(letter.to_ascii_lowercase())),
            (System::X11, true, _) => {}
            _ if is_repeat => self.events.push(Event::TypedAgain(letter)),
            (System::X11, ..) if raw.is_none() && letter.is_ascii_digit() => self.type_nameless(letter),
            _ => {
                self.events.push(Event::Typed(letter));
                if let Some(raw) = raw.filter(|_| letter.is_ascii_alphanumeric()) {
                    self.hold(raw, Some(Key::Letter(letter.to_ascii_lowercase())));
                }
            }
        }
    }

    fn type_nameless(&mut self, letter: char) {
        let is_repeat = self.nameless.is_some_and(|(held, _)| held == letter);
        self.nameless = Some((letter, REPEATS_WITHIN[usize::from(is_repeat)]));
        if is_repeat {
            return self.events.push(Event::TypedAgain(letter));
        }
        self.release(|key, _| key == Raw::Unknown);
        self.events.push(Event::Typed(letter));
        self.hold(Raw::Unknown, Some(Key::Letter(letter)));
    }

    /// Lets time pass, in which the mouse was used or not. Keys come up that the system will never report.
    pub fn wait(&mut self, time: Duration, has_mouse_stirred: bool) {
        self.silence = if has_mouse_stirred { Duration::ZERO } else { self.silence + time };
        self.nameless = self.nameless.and_then(|(letter, left)| Some((letter, left.checked_sub(time)?)));
        if self.nameless.is_none() {
            self.release(|key, _| key == Raw::Unknown);
        }
        if self.system == System::MacOs && self.silence > MAC_SILENCE {
            self.lose_focus();
        }
    }

    /// Lets go of every key, as no key-up comes once another window has the keyboard.
    pub fn lose_focus(&mut self) {
        self.release(|_, _| true);
    }

    fn holds(&self, key: Key) -> bool {
        self.down.iter().any(|it| it.1 == Some(key))
    }

    fn hold(&mut self, raw: Raw, meaning: Option<Key>) {
        self.events.extend(meaning.filter(|&key| !self.holds(key)).map(|key| Event::Key(key, true)));
        self.down.retain(|it| it.0 != raw);
        self.down.push((raw, meaning));
    }

    /// One Shift that comes up says nothing of the other, and macOS reports both at every change.
    fn release(&mut self, comes_up: impl Fn(Raw, Option<Key>) -> bool) {
        while let Some(place) = self.down.iter().position(|&(raw, meaning)| comes_up(raw, meaning)) {
            let (_, meaning) = self.down.remove(place);
            self.events.extend(meaning.filter(|&key| !self.holds(key)).map(|key| Event::Key(key, false)));
        }
    }

    fn named(&self, raw: Raw) -> Option<Key> {
        Some(match raw {
            Raw::LeftSuper | Raw::RightSuper if self.system == System::MacOs => Key::Control,
            Raw::LeftCtrl | Raw::RightCtrl if self.system != System::MacOs => Key::Control,
            Raw::LeftShift | Raw::RightShift => Key::Shift,
            Raw::LeftAlt => Key::Alt,
            Raw::Left => Key::Left,
            Raw::Right => Key::Right,
            Raw::Up => Key::Up,
            Raw::Down => Key::Down,
            Raw::Home => Key::Home,
            Raw::End => Key::End,
            Raw::Enter | Raw::NumPadEnter => Key::Enter,
            Raw::Escape => Key::Escape,
            Raw::Backspace => Key::Backspace,
            Raw::Delete => Key::Delete,
            Raw::Tab => Key::Tab,
            _ => return None,
        })
    }
}
