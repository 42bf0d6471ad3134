//! The building blocks of entries: tables of optional keys, pairs and words.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::error::Fault;

/// A TOML table whose keys may each be left out.
pub trait Keys: Sized {
    /// The keys that are given.
    fn given(&self) -> Vec<&'static str>;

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

pub fn write_key(text: &mut String, key: &str, value: &Option<impl Serialize>) {
    if let Some(value) = value {
        text.extend([key, " = "]);
        value.serialize(toml::ser::ValueSerializer::new(text)).expect("entries hold only what TOML can");
        text.push('\n');
    }
}

/// Declares tables of [`Keys`]. An unknown key is an error.
macro_rules! keys {
    ($($(#[$doc:meta])* $Name:ident { $($key:ident: $Type:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields, remote = "Self")]
        pub struct $Name {
            $(pub $key: Option<$Type>,)*
        }

        impl serde::Serialize for $Name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        // The derived code would also take a list, in the order of the fields, and drop the rest.
        impl<'de> serde::Deserialize<'de> for $Name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Table;
                impl<'de> serde::de::Visitor<'de> for Table {
                    type Value = $Name;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                        formatter.write_str("a table of keys")
                    }

                    fn visit_map<M: serde::de::MapAccess<'de>>(self, map: M) -> Result<$Name, M::Error> {
                        $Name::deserialize(serde::de::value::MapAccessDeserializer::new(map))
                    }
                }
                deserializer.deserialize_map(Table)
            }
        }

        impl super::keys::Keys for $Name {
            fn given(&self) -> Vec<&'static str> {
                [$(self.$key.is_some().then_some(stringify!($key))),*].into_iter().flatten().collect()
            }

            fn write(&self, text: &mut String) {
                $(super::keys::write_key(text, stringify!($key), &self.$key);)*
            }

            fn or(self, others: &Self) -> Self {
                Self { $($key: self.$key.or_else(|| others.$key.to_owned()),)* }
            }
        }
    )*};
}
pub(super) use keys;

/// Declares the words for the variants of the engine's enums.
macro_rules! words {
    ($($Name:ident = $Live:ty { $($Variant:ident),* })*) => {$(
        #[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum $Name {
            $($Variant,)*
        }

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
    )*};
}
pub(super) use words;

/// Exactly two values. An array would drop a third, and so read `[0, -9,81]` as `[0, -9]`.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<T>")]
pub(crate) struct Pair<T = f32>(pub [T; 2]);

impl<T> TryFrom<Vec<T>> for Pair<T> {
    type Error = String;

    fn try_from(values: Vec<T>) -> Result<Self, String> {
        let wrong = |values: Vec<T>| format!("expected two values, but there are {}", values.len());
        values.try_into().map(Self).map_err(wrong)
    }
}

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
