//! The two macros that declare properties.

/// Declares a struct whose fields are properties. Each reads
///
/// ```text
/// /// What it means.
/// #[on(Rope | Spring)]
/// pub name: Type = default, RANGE, DIMENSION => builder;
/// ```
///
/// With no default it is an `Option`, and with no range any finite number will do. `on` names the `kind`s that it
/// applies to, where those are not all. The `others` are plain fields, and the arguments of `with_defaults`.
/// What follows them goes to [`declare!`].
macro_rules! properties {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $Name:ident {$(
            $(#[doc = $doc:literal])+ $(#[doc(alias $($alias:tt)*)])? $(#[on($kinds:pat)])?
            $field_visibility:vis $name:ident: $Type:ty $(= $default:expr)?
            $(, $range:expr, $dimension:expr)? $(=> $builder:ident)?;
        )*}
        $(others { $($(#[$other_doc:meta])* $other_visibility:vis $other:ident: $Other:ty,)* })?
        $(also { $($entries:tt)* } $($rest:tt)*)?
    ) => {
        $(#[$attribute])*
        $visibility struct $Name {
            $(
                $(#[doc = $doc])+ $(#[doc(alias $($alias)*)])?
                $field_visibility $name: $crate::properties::slot_type!($Type $(, $default)?),
            )*
            $($($(#[$other_doc])* $other_visibility $other: $Other,)*)?
        }

        impl $Name {
            pub(crate) const fn with_defaults($($($other: $Other),*)?) -> Self {
                Self { $($name: $crate::properties::first!($($default,)? None),)* $($($other,)*)? }
            }

            $($crate::properties::builder! { [$($builder)?] $name: $Type [$($default)?] $($doc)+ })*
        }

        $crate::properties::declare! {
            impl $Name {
                $(
                    $(#[doc = $doc])+ $(#[on($kinds)])?
                    $Name { $name, .. } => $name: $crate::properties::slot_type!($Type $(, $default)?)
                        = $crate::properties::first!($($default,)? None) $(, $range, $dimension)?;
                )*
                $($($entries)*)?
            }
            $($($rest)*)?
        }
    };
}

/// Declares the properties of a type, each by a pattern that binds it. It applies where that matches.
///
/// The properties of the fields that it `includes` count as its own. `hooks` are further methods of
/// [`Declared`](super::Declared).
macro_rules! declare {
    (
        impl $Name:ident {$(
            $(#[doc = $doc:literal])+ $(#[on($kinds:pat)])?
            $pattern:pat => $name:ident: $Type:ty $(= $default:expr)? $(, $range:expr, $dimension:expr)?;
        )*}
        $(includes { $($inner:ident: $Inner:ty),* })?
        $(hooks { $($hook:item)* })?
    ) => {
        #[allow(unreachable_patterns, irrefutable_let_patterns, unused_imports)]
        const _: () = {
            use std::sync::LazyLock;

            use $crate::error::Error;
            use $crate::properties::dimensions::*;
            use $crate::properties::ranges::*;
            use $crate::properties::{Changes, Declared, Property, Slot, Value, first, split};

            impl Declared for $Name {
                fn all() -> &'static [Property] {
                    static ALL: LazyLock<Vec<Property>> = LazyLock::new(|| {
                        let own = [$(Property {
                            name: stringify!($name),
                            doc: concat!($($doc),+).trim_ascii(),
                            kind: <$Type>::KIND,
                            is_optional: <$Type>::IS_OPTIONAL,
                            range: first!($($range,)? FINITE),
                            dimension: first!($($dimension,)? NUMBER),
                        }),*];
                        [&own[..] $($(, <$Inner>::all())*)?].concat()
                    });
                    &ALL
                }

                fn read(&self, path: &str) -> Option<Value> {
                    let (name, rest) = split(path);
                    match (name, self) {
                        $((stringify!($name), $pattern) $(if matches!(self.kind, $kinds))? => Slot::get($name, rest),)*
                        _ => None $($(.or_else(|| self.$inner.read(path)))*)?,
                    }
                }

                fn write(&mut self, path: &str, value: &Value) -> Option<()> {
                    let (name, rest) = split(path);
                    self.prepare(name);
                    match (name, &mut *self) {
                        $((stringify!($name), $pattern) => $name.put(rest, value),)*
                        _ => None $($(.or_else(|| self.$inner.write(path, value)))*)?,
                    }
                }

                #[inline]
                fn check(&self) -> Result<(), Error> {
                    $(if let $pattern = self {
                        let usual = || -> $Type { first!($($default,)? Slot::blank()) };
                        if !first!($(matches!(self.kind, $kinds),)? true) && *$name != usual() {
                            return Err(Error::Inapplicable(stringify!($name)));
                        }
                        $name.verify(stringify!($name), &const { first!($($range,)? FINITE) })?;
                    })*
                    $($(self.$inner.check()?;)*)?
                    Ok(())
                }

                fn note_changes(&self, base: &Self, prefix: &str, changes: &mut Changes) {
                    $(if let $pattern = self {
                        let old = if let $pattern = base { Some($name) } else { None };
                        $name.compare(old, prefix, stringify!($name), changes);
                    })*
                    $($(self.$inner.note_changes(&base.$inner, prefix, changes);)*)?
                }

                $($($hook)*)?
            }
        };
    };
}

macro_rules! first {
    ($first:expr $(, $other:expr)?) => {
        $first
    };
}

macro_rules! slot_type {
    ($Type:ty) => { Option<$Type> };
    ($Type:ty, $default:expr) => { $Type };
}

macro_rules! builder {
    ([] $($rest:tt)*) => {};
    ([$builder:ident] $name:ident: $Type:ty [$($default:expr)?] $($doc:literal)+) => {
        $(#[doc = $doc])+
        pub const fn $builder(mut self, $name: $Type) -> Self {
            self.$name = $crate::properties::slot_value!($name $(, $default)?);
            self
        }
    };
}

macro_rules! slot_value {
    ($value:expr) => {
        Some($value)
    };
    ($value:expr, $default:expr) => {
        $value
    };
}

pub(crate) use {builder, declare, first, properties, slot_type, slot_value};
