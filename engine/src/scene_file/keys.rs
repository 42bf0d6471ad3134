//! The building blocks of entries: tables of optional keys, pairs and words.

use glam::Vec2;
use serde::Serialize;

use super::error::Fault;

/// A TOML table whose keys may each be left out.
pub trait Keys: Sized {
    /// All that it can have.
    fn names() -> Vec<&'static str>;

    /// The keys that are given.
    fn given(&self) -> Vec<&str>;

    /// Appends a line for each key that is given.
    fn write(&self, text: &mut String);

    /// Takes the keys that it lacks from `others`.
    fn or(self, others: &Self) -> Self;

    /// Refuses the keys that are left once all that apply are taken.
    fn finish(&self, subject: &str) -> Result<(), Fault> {
        let left = self.given().into_iter().next();
        left.map_or(Ok(()), |key| Err(Fault::at_key(key, format!("this key does not apply to {subject}"))))
    }
}

pub fn write_key(text: &mut String, key: &str, value: &impl Serialize) {
    text.extend([key, " = "]);
    value.serialize(toml::ser::ValueSerializer::new(text)).expect("entries hold only what TOML can");
    text.push('\n');
}

/// Declares tables of [`Keys`]. After `+` comes a type whose properties are keys too. An unknown key is an error.
macro_rules! keys {
    ($($(#[$doc:meta])* $Name:ident { $($key:ident: $Type:ty),* $(,)? } $(+ $Declared:ty;)?)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default, PartialEq)]
        pub struct $Name {
            $(pub $key: Option<$Type>,)*
            pub assigned: super::assigned::Assigned,
        }

        impl $Name {
            fn properties() -> &'static [crate::Property] {
                crate::properties::first!($(<$Declared as crate::Properties>::properties(),)? &[])
            }
        }

        impl super::read::Read for $Name {
            fn read(table: super::document::Value) -> Result<Self, super::error::Fault> {
                let (mut keys, names) = (Self::default(), <Self as super::keys::Keys>::names);
                for (key, value) in super::read::members(table)? {
                    match key {
                        $(stringify!($key) => keys.$key = Some(super::read::member(key, value)?),)*
                        _ => keys.assigned.read((Self::properties(), &names), "", (key, value))?,
                    }
                }
                Ok(keys)
            }
        }

        impl serde::Serialize for $Name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;
                let mut table = serializer.serialize_map(None)?;
                $(self.$key.iter().try_for_each(|it| table.serialize_entry(stringify!($key), it))?;)*
                self.assigned.entries().try_for_each(|(key, it)| table.serialize_entry(key, &it))?;
                table.end()
            }
        }

        impl super::keys::Keys for $Name {
            fn names() -> Vec<&'static str> {
                let own = [$(stringify!($key)),*];
                let declared = Self::properties().iter().map(|it| it.name).filter(|it| !own.contains(it));
                own.into_iter().chain(declared).collect()
            }

            fn given(&self) -> Vec<&str> {
                let own = [$(self.$key.is_some().then_some(stringify!($key))),*].into_iter().flatten();
                own.chain(self.assigned.entries().map(|it| it.0)).collect()
            }

            fn write(&self, text: &mut String) {
                $(self.$key.iter().for_each(|it| super::keys::write_key(text, stringify!($key), it));)*
                self.assigned.entries().for_each(|(key, it)| super::keys::write_key(text, key, &it));
            }

            fn or(self, others: &Self) -> Self {
                Self {
                    $($key: self.$key.or_else(|| others.$key.to_owned()),)*
                    assigned: self.assigned.or(&others.assigned),
                }
            }
        }
    )*};
}
pub(super) use keys;

/// Declares the words that a key can hold, and perhaps the engine's enum with the same variants.
macro_rules! words {
    ($Name:ident { $($Variant:ident = $word:literal),* $(,)? }) => {
        #[derive(Clone, Copy, PartialEq, serde::Serialize)]
        pub(crate) enum $Name {
            $(#[serde(rename = $word)] $Variant,)*
        }

        impl super::read::Read for $Name {
            fn read(value: super::document::Value) -> Result<Self, super::error::Fault> {
                super::read::word(value, &[$($word),*]).map(|index| [$(Self::$Variant),*][index])
            }
        }
    };
    ($Name:ident for $Live:ty { $($Variant:ident = $word:literal),* $(,)? }) => {
        super::keys::words! { $Name { $($Variant = $word),* } }

        impl From<$Name> for $Live {
            fn from(word: $Name) -> Self {
                match word { $($Name::$Variant => Self::$Variant,)* }
            }
        }

        impl From<$Live> for $Name {
            fn from(live: $Live) -> Self {
                type Live = $Live;
                match live { $(Live::$Variant => Self::$Variant,)* }
            }
        }
    };
}
pub(super) use words;

/// Exactly two values. An array would drop a third, and so read `[0, -9,81]` as `[0, -9]`.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Pair<T = f32>(pub [T; 2]);

impl From<Vec2> for Pair {
    fn from(vector: Vec2) -> Self {
        Self(vector.into())
    }
}

impl From<Pair> for Vec2 {
    fn from(pair: Pair) -> Self {
        pair.0.into()
    }
}

/// A value, unless it goes without saying.
pub fn unless<T: PartialEq, Key: From<T>>(value: T, default: T) -> Option<Key> {
    (value != default).then(|| value.into())
}

/// Overwrites a default with a key's value, if the key is given.
pub fn set<T>(target: &mut T, key: Option<impl Into<T>>) {
    if let Some(value) = key {
        *target = value.into();
    }
}
