//! Properties: each is declared once, with its name, type, range, dimension, default and doc line.
//!
//! Checks, the keys of scene files, the entries of snapshots and the rows of an inspector all follow from that.
//! A *group* is a property that has properties of its own, such as a joint's motor. Their paths are `motor.speed`
//! and so on.

mod declare;
mod measures;
mod slot;

use std::borrow::Cow;

use glam::Vec2;

pub(crate) use declare::*;
pub use measures::{Dimension, Range};
pub(crate) use measures::{dimensions, ranges};
pub(crate) use slot::{Changes, Group, Slot, words};

use crate::error::Error;

/// What one property is like.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Property {
    /// Its key in a scene file, and the name of its builder.
    pub name: &'static str,
    /// What it means, in Markdown.
    pub doc: &'static str,
    /// What it holds.
    pub kind: ValueKind,
    /// Whether it may hold [`Value::None`] too.
    pub is_optional: bool,
    /// Where each of its numbers must lie.
    pub range: Range,
    /// What those measure.
    pub dimension: Dimension,
}

/// The type of a [`Property`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ValueKind {
    /// See [`Value::Flag`].
    Flag,
    /// A [whole number](Value::Whole) of so many bits.
    Whole(u32),
    /// See [`Value::Number`].
    Number,
    /// See [`Value::Pair`].
    Pair,
    /// One of these [words](Value::Word).
    Word(&'static [&'static str]),
    /// A [group](Value::Group) of these properties.
    Group(fn() -> &'static [Property]),
}

impl ValueKind {
    /// What it takes, in words.
    pub(crate) const fn expected(self) -> &'static str {
        match self {
            Self::Flag => "`true` or `false`",
            Self::Whole(8) => "a whole number from 0 to 255",
            Self::Whole(32) => "a whole number from 0 to 4294967295",
            Self::Whole(_) => "a whole number, 0 or more, of up to 64 bits",
            Self::Number => "a number",
            Self::Pair => "two numbers",
            Self::Word(_) => "one of its words",
            Self::Group(_) => "a group, whose members are set one by one",
        }
    }
}

/// The value of a [`Property`].
// Snapshots hold these, so the order of the variants never changes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub enum Value {
    /// That of an option which is not set.
    None,
    /// Yes or no.
    Flag(bool),
    /// A count, or a set of bits. It may stand for a number.
    Whole(u64),
    /// A quantity.
    Number(f32),
    /// A vector, or the least and the most of something.
    Pair([f32; 2]),
    /// A choice, as a scene file spells it.
    Word(Cow<'static, str>),
    /// That of a group which is there. Its members have their own.
    Group,
}

macro_rules! conversions {
    ($($Type:ty => $Variant:ident),*) => {$(
        impl From<$Type> for Value {
            fn from(value: $Type) -> Self {
                Self::$Variant(value.into())
            }
        }
    )*};
}
conversions!(bool => Flag, u64 => Whole, f32 => Number, [f32; 2] => Pair, Vec2 => Pair, &'static str => Word, String => Word);

/// A description whose properties can be listed, read and written by name, as a binding or an editor needs.
///
/// ```
/// use shingle::{Joint, Properties, Value};
///
/// let mut hinge = Joint::revolute([0.0, 1.0]);
/// hinge.set_property("motor.strength", 50.0)?;
/// assert_eq!(hinge.property("motor.speed")?, Value::Number(0.0));
/// assert!(hinge.set_property("break_force", -1.0).is_err());
/// assert!(Joint::properties().iter().any(|it| it.name == "limits"));
/// # Ok::<(), shingle::Error>(())
/// ```
pub trait Properties: Declared {
    /// All that the type can have. Some may not apply to a given kind of it.
    fn properties() -> &'static [Property] {
        Self::all()
    }

    /// The value at a path.
    ///
    /// # Errors
    ///
    /// If there is no such property, or it does not apply.
    fn property(&self, path: &str) -> Result<Value, Error> {
        let name = find(Self::all(), path)?.name;
        self.read(path).ok_or(Error::Inapplicable(name))
    }

    /// Changes the value at a path. Whether the properties suit each other is checked when a world is given them.
    ///
    /// # Errors
    ///
    /// If there is no such property, it does not apply, or the value is of another type or out of range.
    fn set_property(&mut self, path: &str, value: impl Into<Value>) -> Result<(), Error> {
        let (&Property { name, kind, .. }, mut copy) = (find(Self::all(), path)?, self.clone());
        if copy.write(path, &value.into()).is_none() {
            copy.property(path)?;
            return Err(Error::WrongType { field: name, expected: kind.expected() });
        }
        copy.conclude(path);
        copy.property(path)?;
        copy.check().map(|()| *self = copy)
    }
}

impl<T: Declared> Properties for T {}

/// The property at a path.
fn find(among: &'static [Property], path: &str) -> Result<&'static Property, Error> {
    let (name, rest) = split(path);
    let found = match among.iter().find(|it| it.name == name) {
        found if name == path => found,
        Some(Property { kind: ValueKind::Group(members), .. }) => find(members(), rest).ok(),
        _ => None,
    };
    found.ok_or_else(|| Error::UnknownProperty(path.chars().take(60).collect()))
}

/// The first name of a path, and the rest.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.split_once('.').unwrap_or((path, ""))
}

/// What [`declare!`] implements. Its module is private, so only the engine can.
pub trait Declared: Clone + PartialEq {
    /// The properties, in the order in which they must be written.
    #[doc(hidden)]
    fn all() -> &'static [Property];

    /// `None` if there is no such property, or it does not apply.
    #[doc(hidden)]
    fn read(&self, path: &str) -> Option<Value>;

    /// Checks no range. `None` if there is no such property, or the value is of another type.
    #[doc(hidden)]
    fn write(&mut self, path: &str, value: &Value) -> Option<()>;

    /// Checks each property on its own.
    #[doc(hidden)]
    fn check(&self) -> Result<(), Error>;

    /// Adds what must be written to `base` to make it this one, with a `prefix` to each path.
    #[doc(hidden)]
    fn note_changes(&self, base: &Self, prefix: &str, changes: &mut Changes);

    /// Makes room for a property that is about to be written.
    #[doc(hidden)]
    fn prepare(&mut self, _name: &str) {}

    /// Does what its builder would, after a user has written a property.
    #[doc(hidden)]
    fn conclude(&mut self, _path: &str) {}
}

/// What must be written to `base` to make it the `other`.
#[cfg(any(feature = "snapshots", feature = "scene-files"))]
pub(crate) fn changes<T: Declared>(base: &T, other: &T) -> Changes {
    let mut changes = Changes::new();
    other.note_changes(base, "", &mut changes);
    changes
}
