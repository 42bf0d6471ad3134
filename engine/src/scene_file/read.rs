//! Reads a document's values as the types of keys.

use super::advice::{self, excerpt};
use super::document::{Content, Value};
use super::entries::home_of;
use super::error::{Fault, Under};
use super::keys::Pair;
use crate::ValueKind;

/// What a key can hold.
pub trait Read: Sized {
    fn read(value: Value) -> Result<Self, Fault>;
}

/// The fault of a value that is not what its key holds.
pub fn mismatch(value: Value, expected: &str) -> Fault {
    let found = match value.content() {
        Content::Boolean(value) => format!("`{value}`"),
        Content::Integer(value) => format!("`{value}`"),
        Content::Float(value) => format!("`{value:?}`"),
        Content::String(text) if advice::has_decimal_comma(text) => {
            return Fault::new(format!(
                "expected {expected}: {}, with no quotes",
                advice::decimal_comma(text)
            ));
        }
        Content::String(text) => format!("the text \"{}\"", excerpt(text)),
        Content::Date => "a date".to_owned(),
        Content::List => "a list".to_owned(),
        Content::Table => "a table".to_owned(),
    };
    Fault::new(format!("found {found}, expected {expected}"))
}

/// The keys and values of what must be a table.
pub fn members(value: Value<'_>) -> Result<impl Iterator<Item = (&str, Value<'_>)>, Fault> {
    if value.content() == Content::Table {
        Ok(value.members())
    } else {
        Err(mismatch(value, "a table of keys"))
    }
}

/// The values of what must be a list.
pub fn items(value: Value<'_>) -> Result<impl Iterator<Item = Value<'_>>, Fault> {
    match value.content() {
        Content::List => Ok(value.items()),
        Content::Table => Err(mismatch(value, "a list (write [[name]] for each entry)")),
        _ => Err(mismatch(value, "a list")),
    }
}

/// The value of a table's key, if it is given.
pub fn optional<T: Read>(table: Value, key: &str) -> Result<Option<T>, Fault> {
    table.get(key).map(|value| member(key, value)).transpose()
}

/// The value of a known key.
pub fn member<T: Read>(key: &str, value: Value) -> Result<T, Fault> {
    let is_colour = || key == "user_data" && matches!(value.content(), Content::String(_));
    T::read(value).map_err(|fault| if is_colour() { fault.advised(advice::COLOUR) } else { fault }).under(key)
}

/// The fault of a key that is not among those of its table.
pub fn unknown_key(key: &str, keys: &[&'static str]) -> Fault {
    Fault::at_key(key, format!("unknown key: {}", advice::for_key(key, keys, home_of(key, keys))))
}

/// Which of `words` a value is.
pub fn word(value: Value, words: &[&'static str]) -> Result<usize, Fault> {
    let is_empty = |value: Value| {
        matches!(value.content(), Content::List | Content::Table)
            && value.items().count() + value.members().count() == 0
    };
    let mut members = value.members();
    let word = match (value.content(), members.next(), members.next()) {
        (Content::String(word), ..) => word,
        // Serde's other spelling of a word, `{ fixed = {} }`, is part of version 1.
        (_, Some((word, nothing)), None) if is_empty(nothing) => word,
        _ => return Err(mismatch(value, &format!("one of \"{}\"", words.join("\", \"")))),
    };
    let unknown =
        || Fault::new(format!("unknown value \"{}\": {}", excerpt(word), advice::for_word(word, words)));
    words.iter().position(|&known| known == word).ok_or_else(unknown)
}

impl Read for bool {
    fn read(value: Value) -> Result<Self, Fault> {
        let Content::Boolean(boolean) = value.content() else {
            return Err(mismatch(value, "`true` or `false`"));
        };
        Ok(boolean)
    }
}

impl Read for f32 {
    fn read(value: Value) -> Result<Self, Fault> {
        match value.content() {
            Content::Float(number) => Ok(number),
            Content::Integer(number) => Ok(number as f32),
            _ => Err(mismatch(value, "a number")),
        }
    }
}

macro_rules! whole_numbers {
    ($($Type:ty: $expected:expr,)*) => {$(
        impl Read for $Type {
            fn read(value: Value) -> Result<Self, Fault> {
                let number = match value.content() {
                    Content::Integer(number) => number.try_into().ok(),
                    _ => None,
                };
                number.ok_or_else(|| mismatch(value, $expected))
            }
        }
    )*};
}

whole_numbers! {
    u8: ValueKind::Whole(8).expected(),
    u32: ValueKind::Whole(32).expected(),
    u64: ValueKind::Whole(64).expected(),
    usize: "a whole number, 0 or more",
    i64: "a whole number",
}

impl Read for String {
    fn read(value: Value) -> Result<Self, Fault> {
        let Content::String(text) = value.content() else { return Err(mismatch(value, "text in quotes")) };
        Ok(text.to_owned())
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(value: Value) -> Result<Self, Fault> {
        items(value)?.enumerate().map(|(index, item)| T::read(item).under_index(index)).collect()
    }
}

impl<T: Read> Read for Pair<T> {
    fn read(value: Value) -> Result<Self, Fault> {
        let mut items = value.items();
        match (items.next(), items.next(), items.next()) {
            (Some(first), Some(second), None) => {
                Ok(Self([T::read(first).under_index(0)?, T::read(second).under_index(1)?]))
            }
            _ if value.content() != Content::List => Err(mismatch(value, "a list of two values")),
            _ => Err(Fault::new(format!("expected two values, but there are {}", value.items().count()))),
        }
    }
}
