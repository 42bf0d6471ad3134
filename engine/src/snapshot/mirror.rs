//! Pairs each stored type with the engine's own, so that the engine's can change.

use glam::Vec2;

/// A stored type, and the way to and from the engine's. Values are checked afterwards.
pub(crate) trait Mirror: Sized {
    type Live;
    fn of(live: &Self::Live) -> Self;
    fn live(self) -> Self::Live;
}

macro_rules! plain {
    ($($Type:ty),*) => {$(
        impl Mirror for $Type {
            type Live = Self;
            fn of(live: &Self) -> Self {
                *live
            }
            fn live(self) -> Self {
                self
            }
        }
    )*};
}

plain!(bool, u32, u64, usize, f32, f64, Vec2);

impl<T: Mirror> Mirror for Option<T> {
    type Live = Option<T::Live>;
    fn of(live: &Self::Live) -> Self {
        live.as_ref().map(T::of)
    }
    fn live(self) -> Self::Live {
        self.map(T::live)
    }
}

impl<T: Mirror> Mirror for Vec<T> {
    type Live = Vec<T::Live>;
    fn of(live: &Self::Live) -> Self {
        live.iter().map(T::of).collect()
    }
    fn live(self) -> Self::Live {
        self.into_iter().map(T::live).collect()
    }
}

impl<T: Mirror> Mirror for [T; 2] {
    type Live = [T::Live; 2];
    fn of(live: &Self::Live) -> Self {
        live.each_ref().map(T::of)
    }
    fn live(self) -> Self::Live {
        self.map(T::live)
    }
}

/// Declares stored structs whose fields match the engine's. Those that the engine's has gained come from the value
/// after `..`, and are then [keyed](super::keyed).
macro_rules! structs {
    ($($Name:ident = $Live:ty { $($field:ident: $Type:ty),* $(,)? $(; ..$rest:expr)? })*) => {$(
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        pub struct $Name {
            $(pub $field: $Type,)*
        }

        impl Mirror for $Name {
            type Live = $Live;
            fn of(live: &$Live) -> Self {
                Self { $($field: Mirror::of(&live.$field),)* }
            }
            #[allow(clippy::needless_update)]
            fn live(self) -> $Live {
                type Live = $Live;
                Live { $($field: self.$field.live(),)* $(..$rest)? }
            }
        }
    )*};
}
pub(super) use structs;

/// Declares stored enums whose variants match the engine's.
macro_rules! enums {
    ($($Name:ident = $Live:ty { $($Variant:ident $({ $($field:ident: $Type:ty),* })?),* $(,)? })*) => {$(
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        pub enum $Name {
            $($Variant $({ $($field: $Type),* })?,)*
        }

        impl Mirror for $Name {
            type Live = $Live;
            fn of(live: &$Live) -> Self {
                type Live = $Live;
                match live {
                    $(Live::$Variant $({ $($field),* })? => Self::$Variant $({ $($field: Mirror::of($field)),* })?,)*
                }
            }
            fn live(self) -> $Live {
                type Live = $Live;
                match self {
                    $(Self::$Variant $({ $($field),* })? => Live::$Variant $({ $($field: $field.live()),* })?,)*
                }
            }
        }
    )*};
}
pub(super) use enums;
