//! Turning what minifb reports of keys and wheels into events that mean the same on every system.

use minifb::Key as Raw;

use crate::{Event, Key};

/// The letters of minifb's keys from `A` on.
const LETTERS: std::ops::RangeInclusive<u8> = Raw::A as u8..=Raw::Z as u8;
/// What macOS types for arrows and function keys.
const MAC_FUNCTION_KEYS: std::ops::RangeInclusive<char> = '\u{f700}'..='\u{f8ff}';

/// A window system. Each has its habits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// Keys follow the layout.
    X11,
    /// Keys go by position, and AltGr arrives as Ctrl. Only what is typed follows the layout.
    Windows,
    /// Keys go by position, shortcuts use Cmd, and no key comes up while that is down.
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
    events: Vec<Event>,
}

impl Keyboard {
    /// With no key down.
    pub fn new(system: System) -> Self {
        Self { system, down: Vec::new(), typing: None, events: Vec::new() }
    }

    /// What has happened since the last call.
    pub fn events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }

    /// A key went down, repeated, or came up.
    pub fn key(&mut self, raw: Raw, down: bool) {
        let is_repeat = self.down.iter().any(|it| it.0 == raw);
        self.typing = down.then_some((raw, is_repeat));
        match (down, self.named(raw)) {
            (false, Some(Key::Control)) if is_repeat && self.system == System::MacOs => {
                self.release(|key, meaning| {
                    key == raw || !matches!(meaning, Some(Key::Shift | Key::Control))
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
            _ => {
                self.events.push(Event::Typed(letter));
                if let Some(raw) = raw.filter(|_| letter.is_ascii_alphanumeric()) {
                    self.hold(raw, Some(Key::Letter(letter.to_ascii_lowercase())));
                }
            }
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
