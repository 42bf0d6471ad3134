//! Turning a page's keyboard events into the playground's.

use std::collections::BTreeMap;

use viewer::{Event, Key};

/// The shortcuts that the playground takes. The browser keeps the rest, such as those that reload and quit.
const SHORTCUTS: &str = "acdopsvxyz";

/// What each key that is down holds, by the code of its place. Its letter may differ by the time that it comes up.
#[derive(Default)]
pub struct Keys(BTreeMap<String, Key>);

impl Keys {
    pub fn press(&mut self, key: &str, code: &str, is_repeat: bool, is_shortcut: bool) -> Vec<Event> {
        match (named(key), key.parse::<char>()) {
            (Some(Key::Left | Key::Right | Key::Tab), _) if is_shortcut => Vec::new(),
            (Some(key), _) if is_repeat => vec![Event::KeyRepeated(key)],
            (Some(key), _) => Vec::from_iter(self.hold(code, key)),
            (_, Ok(letter)) if is_shortcut => {
                // On a Greek or a Russian keyboard, shortcuts go by place.
                let place =
                    code.strip_prefix("Key").and_then(|it| it.parse().ok()).filter(|_| !letter.is_ascii());
                let letter = place.unwrap_or(letter).to_ascii_lowercase();
                // A repeat is kept from the browser too, and does nothing.
                let event =
                    if is_repeat { Event::KeyRepeated(Key::Control) } else { Event::Shortcut(letter) };
                Vec::from_iter(SHORTCUTS.contains(letter).then_some(event))
            }
            (_, Ok(letter)) if is_repeat => vec![Event::TypedAgain(letter)],
            (_, Ok(letter)) => {
                let held = letter.is_ascii_alphanumeric().then(|| Key::Letter(letter.to_ascii_lowercase()));
                [Event::Typed(letter)].into_iter().chain(held.and_then(|key| self.hold(code, key))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn hold(&mut self, code: &str, key: Key) -> Option<Event> {
        let is_new = !self.0.iter().any(|(other, &held)| held == key && other != code);
        self.0.insert(code.to_owned(), key);
        is_new.then_some(Event::Key(key, true))
    }

    /// On macOS no key comes up while Cmd is down, so all do with that.
    pub fn release(&mut self, code: Option<&str>) -> Vec<Event> {
        let comes_up =
            |held: &String, _: &mut Key| code.is_none_or(|code| code == held || code.starts_with("Meta"));
        let released: Vec<_> = self.0.extract_if(.., comes_up).map(|(_, key)| key).collect();
        let is_free = |key: &Key| !self.0.values().any(|held| held == key);
        released.into_iter().filter(is_free).map(|key| Event::Key(key, false)).collect()
    }
}

fn named(key: &str) -> Option<Key> {
    Some(match key {
        "ArrowLeft" => Key::Left,
        "ArrowRight" => Key::Right,
        "ArrowUp" => Key::Up,
        "ArrowDown" => Key::Down,
        "Enter" => Key::Enter,
        "Escape" => Key::Escape,
        "Backspace" => Key::Backspace,
        "Delete" => Key::Delete,
        "Tab" => Key::Tab,
        "Shift" => Key::Shift,
        "Home" => Key::Home,
        "End" => Key::End,
        "Control" | "Meta" => Key::Control,
        "Alt" => Key::Alt,
        _ => return None,
    })
}
