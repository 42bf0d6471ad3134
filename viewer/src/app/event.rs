//! What the user does.

use std::time::Duration;

use shingle::Vec2;

/// Something that the user did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The pointer is at this pixel, which may be outside the window.
    Moved(Vec2),
    /// A button went down, or came up.
    Button(Button, bool),
    /// The wheel turned by so many notches, or a part of one: away from the user, if positive.
    Wheel(f32),
    /// A key went down, or came up.
    Key(Key, bool),
    /// A letter was typed.
    Typed(char),
    /// A letter was typed with Ctrl, or with Cmd on macOS.
    Shortcut(char),
    /// The window has this many pixels.
    Resized([usize; 2]),
    /// A key that is held has repeated.
    KeyRepeated(Key),
    /// A letter that is held has repeated.
    TypedAgain(char),
    /// The user wants to close the window.
    Closing,
    /// The finger of this number is at this pixel, or has been lifted.
    Finger(i32, Option<Vec2>),
    /// The system has taken that finger for a gesture of its own.
    FingerLost(i32),
    /// So much time has passed. Only fingers need this, to tell a long press.
    Waited(Duration),
}

/// What only a web page's shell can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// To ask for a file, and open it.
    PickFile,
    /// To hand the user a [link](crate::Session::link).
    Link,
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// The left one, for tools and controls.
    Use,
    /// The right one. A click opens the menu, and a drag pans.
    Menu,
    /// The middle one.
    Pan,
}

/// A key, as something that is held.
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
    Home,
    End,
    /// Ctrl, or Cmd on macOS.
    Control,
    /// The left Alt, or Option on macOS.
    Alt,
    /// The key that has typed this ASCII letter or digit, in lower case.
    Letter(char),
}
