//! The keys of a table that are declared [properties](crate::properties), which need no code of their own.

use std::borrow::Cow;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::document;
use super::error::{Fault, Under, need};
use super::keys::Pair;
use super::read::{self, Read};
use crate::properties::{Changes, Declared, Property, Slot, Value, ValueKind, changes, split};

/// The values that a table gives to properties. A group comes before its members.
#[derive(Clone, Default, PartialEq)]
pub struct Assigned(Changes);

impl Assigned {
    /// Those that make `base` the `other`. TOML cannot unset an option, so `base` should have none set.
    pub fn between<T: Declared>(base: &T, other: &T) -> Self {
        Self(changes(base, other).into_iter().filter(|it| it.1 != Value::None).collect())
    }

    /// Reads a member of a table as one of some properties. `keys` are all that the table can have.
    pub fn read(
        &mut self,
        (among, keys): (&'static [Property], &dyn Fn() -> Vec<&'static str>),
        prefix: &str,
        (key, value): (&str, document::Value),
    ) -> Result<(), Fault> {
        let property =
            among.iter().find(|it| it.name == key).ok_or_else(|| read::unknown_key(key, &keys()))?;
        let path = if prefix.is_empty() { property.name.into() } else { Cow::from([prefix, key].concat()) };
        let read = match property.kind {
            ValueKind::Flag => Value::Flag(read::member(key, value)?),
            ValueKind::Whole(8) => Value::Whole(read::member::<u8>(key, value)?.into()),
            ValueKind::Whole(32) => Value::Whole(read::member::<u32>(key, value)?.into()),
            ValueKind::Whole(_) => Value::Whole(read::member(key, value)?),
            ValueKind::Number => Value::Number(read::member(key, value)?),
            ValueKind::Pair => Value::Pair(Pair::read(value).under(key)?.0),
            ValueKind::Word(words) => words[read::word(value, words).under(key)?].into(),
            ValueKind::Group(members) => {
                let (prefix, keys) = (format!("{path}."), || members().iter().map(|it| it.name).collect());
                self.0.push((path, Value::Group));
                let read = |member| self.read((members(), &keys), &prefix, member);
                return read::members(value).and_then(|mut all| all.try_for_each(read)).under(key);
            }
        };
        self.0.push((path, read));
        Ok(())
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.iter().any(|it| it.0 == path)
    }

    pub fn require(&self, name: &str) -> Result<(), Fault> {
        need(self.has(name).then_some(()), name)
    }

    pub fn set(&mut self, name: &'static str, value: &impl Slot) {
        self.remove(name);
        self.0.splice(..0, value.get("").map(|value| (name.into(), value)));
    }

    /// With its members, if it is a group.
    pub fn remove(&mut self, name: &str) {
        self.0.retain(|it| split(&it.0).0 != name);
    }

    /// Takes out the value of a property that is no group.
    pub fn take<T: Slot>(&mut self, name: &str) -> Option<T> {
        let ((_, value), mut slot) = (self.0.remove(self.0.iter().position(|it| it.0 == name)?), T::blank());
        slot.put("", &value).map(|()| slot)
    }

    /// Takes those that it lacks from `others`.
    pub fn or(self, others: &Self) -> Self {
        let lacking: Changes = others.0.iter().filter(|it| !self.has(&it.0)).cloned().collect();
        Self([lacking, self.0].concat())
    }

    /// Writes them, and refuses those that do not apply to `target` or that contradict each other.
    pub fn apply(&self, target: &mut impl Declared, subject: &str) -> Result<(), Fault> {
        let refused = self.0.iter().find(|(path, value)| target.write(path, value).is_none());
        let refused = refused.or_else(|| self.0.iter().find(|(path, _)| target.read(path).is_none()));
        refused.map_or(Ok(()), |(path, _)| {
            path.rsplit('.')
                .fold(Err(Fault::new(format!("this key does not apply to {subject}"))), Under::under)
        })
    }

    /// The keys of the table itself, each with what it holds.
    pub fn entries(&self) -> impl Iterator<Item = (&str, Entry<'_>)> {
        entries(&self.0, "")
    }
}

/// A value, or a table of those whose paths start with this one's.
pub struct Entry<'a> {
    all: &'a Changes,
    path: &'a str,
    value: &'a Value,
}

fn entries<'a>(all: &'a Changes, group: &'a str) -> impl Iterator<Item = (&'a str, Entry<'a>)> {
    all.iter().filter_map(move |(path, value)| {
        let (parent, key) = path.rsplit_once('.').unwrap_or(("", path));
        (parent == group).then_some((key, Entry { all, path, value }))
    })
}

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::None => serializer.serialize_none(),
            Value::Flag(flag) => flag.serialize(serializer),
            Value::Whole(number) => number.serialize(serializer),
            Value::Number(number) => number.serialize(serializer),
            Value::Pair(pair) => pair.serialize(serializer),
            Value::Word(word) => word.serialize(serializer),
            Value::Group => {
                let mut table = serializer.serialize_map(None)?;
                entries(self.all, self.path)
                    .try_for_each(|(key, entry)| table.serialize_entry(key, &entry))?;
                table.end()
            }
        }
    }
}
