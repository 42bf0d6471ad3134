//! The Rust types that a property can have, and their ways to and from a [`Value`].

use std::borrow::Cow;

use glam::Vec2;

use super::{Range, Value, ValueKind};
use crate::error::Error;

/// Paths with their new values, in the order in which they must be written.
pub type Changes = Vec<(Cow<'static, str>, Value)>;

/// `rest` is the part of a path that leads into a group, and is empty for the slot itself.
pub trait Slot: Clone + PartialEq {
    const KIND: ValueKind;
    const IS_OPTIONAL: bool = false;

    /// What an option starts from when it is set.
    fn blank() -> Self;

    fn get(&self, rest: &str) -> Option<Value>;

    fn put(&mut self, rest: &str, value: &Value) -> Option<()>;

    fn verify(&self, _field: &'static str, _range: &Range) -> Result<(), Error> {
        Ok(())
    }

    /// Adds what makes `base`, if there is one, this. The slot's path is `prefix` and then `name`.
    #[inline]
    fn compare(&self, base: Option<&Self>, prefix: &str, name: &'static str, changes: &mut Changes) {
        if base != Some(self) {
            changes.extend(self.get("").map(|value| (path(prefix, name), value)));
        }
    }
}

fn path(prefix: &str, name: &'static str) -> Cow<'static, str> {
    if prefix.is_empty() { name.into() } else { [prefix, name].concat().into() }
}

macro_rules! plain {
    ($($Type:ty: $kind:expr, $Variant:ident, |$own:pat_param| $numbers:expr, $($from:pat => $to:expr),+;)*) => {$(
        impl Slot for $Type {
            const KIND: ValueKind = $kind;

            fn blank() -> Self {
                Self::default()
            }

            fn get(&self, rest: &str) -> Option<Value> {
                rest.is_empty().then(|| Value::$Variant((*self).into()))
            }

            fn put(&mut self, rest: &str, value: &Value) -> Option<()> {
                *self = match *value {
                    $($from if rest.is_empty() => $to,)+
                    _ => return None,
                };
                Some(())
            }

            #[inline]
            fn verify(&self, field: &'static str, range: &Range) -> Result<(), Error> {
                let $own = *self;
                $numbers.into_iter().try_for_each(|number| range.check(field, number))
            }
        }
    )*};
}

plain! {
    bool: ValueKind::Flag, Flag, |_| [], Value::Flag(it) => it;
    u8: ValueKind::Whole(8), Whole, |it| [it.into()], Value::Whole(it) => it.try_into().ok()?;
    u32: ValueKind::Whole(32), Whole, |it| [it as f32], Value::Whole(it) => it.try_into().ok()?;
    u64: ValueKind::Whole(64), Whole, |it| [it as f32], Value::Whole(it) => it;
    f32: ValueKind::Number, Number, |it| [it], Value::Number(it) => it, Value::Whole(it) => it as f32;
    Vec2: ValueKind::Pair, Pair, |it| it.to_array(), Value::Pair(it) => it.into();
    [f32; 2]: ValueKind::Pair, Pair, |it| it, Value::Pair(it) => it;
}

impl<T: Slot> Slot for Option<T> {
    const KIND: ValueKind = T::KIND;
    const IS_OPTIONAL: bool = true;

    fn blank() -> Self {
        None
    }

    fn get(&self, rest: &str) -> Option<Value> {
        self.as_ref().map_or(Some(Value::None), |inner| inner.get(rest))
    }

    fn put(&mut self, rest: &str, value: &Value) -> Option<()> {
        if rest.is_empty() && *value == Value::None {
            *self = None;
            return Some(());
        }
        let mut inner = self.clone().unwrap_or_else(T::blank);
        inner.put(rest, value).map(|()| *self = Some(inner))
    }

    #[inline]
    fn verify(&self, field: &'static str, range: &Range) -> Result<(), Error> {
        self.as_ref().map_or(Ok(()), |inner| inner.verify(field, range))
    }

    #[inline]
    fn compare(&self, base: Option<&Self>, prefix: &str, name: &'static str, changes: &mut Changes) {
        match (self, base.and_then(Option::as_ref)) {
            (Some(inner), base) => inner.compare(base, prefix, name, changes),
            (None, Some(_)) => changes.push((path(prefix, name), Value::None)),
            (None, None) => {}
        }
    }
}

/// A declared type that can be a group in another.
pub trait Group: super::Declared {
    /// See [`Slot::blank`].
    fn blank() -> Self;
}

impl<T: Group> Slot for T {
    const KIND: ValueKind = ValueKind::Group(T::all);

    fn blank() -> Self {
        <T as Group>::blank()
    }

    fn get(&self, rest: &str) -> Option<Value> {
        if rest.is_empty() { Some(Value::Group) } else { self.read(rest) }
    }

    fn put(&mut self, rest: &str, value: &Value) -> Option<()> {
        if rest.is_empty() { (*value == Value::Group).then_some(()) } else { self.write(rest, value) }
    }

    #[inline]
    fn verify(&self, _: &'static str, _: &Range) -> Result<(), Error> {
        self.check()
    }

    fn compare(&self, base: Option<&Self>, prefix: &str, name: &'static str, changes: &mut Changes) {
        if base != Some(self) {
            changes.push((path(prefix, name), Value::Group));
            self.note_changes(base.unwrap_or(&<T as Group>::blank()), &[prefix, name, "."].concat(), changes);
        }
    }
}

/// Spells the variants of an enum. One that has fields is given with the values that they start from.
macro_rules! words {
    ($Enum:ident { $($word:literal => $variant:expr),+ $(,)? }) => {
        const _: () = {
            use $crate::properties::{Slot, Value, ValueKind};
            use std::mem::discriminant;
            use $Enum::*;

            const WORDS: &[&str] = &[$($word),+];
            const VARIANTS: &[$Enum] = &[$($variant),+];

            impl Slot for $Enum {
                const KIND: ValueKind = ValueKind::Word(WORDS);

                fn blank() -> Self {
                    VARIANTS[0]
                }

                fn get(&self, rest: &str) -> Option<Value> {
                    let index = VARIANTS.iter().position(|it| discriminant(it) == discriminant(self))?;
                    rest.is_empty().then(|| WORDS[index].into())
                }

                fn put(&mut self, rest: &str, value: &Value) -> Option<()> {
                    let index = WORDS.iter().position(|&word| rest.is_empty() && *value == word.into())?;
                    if discriminant(self) != discriminant(&VARIANTS[index]) {
                        *self = VARIANTS[index];
                    }
                    Some(())
                }
            }
        };
    };
}
pub(crate) use words;
