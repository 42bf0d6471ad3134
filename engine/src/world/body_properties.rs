//! The declared properties of a body in a world: a getter and a setter for each, and access by name.

use glam::Vec2;

use super::{BodyMut, BodyRef};
#[cfg(doc)]
use crate::bodies::Body;
use crate::bodies::{Oscillation, argument, natures};
use crate::error::Error;
use crate::properties::{Properties, Value, slot_type, split};

macro_rules! accessors {
    ($(
        $(#[$about:meta])* $column:ident: $Name:ident, $change:ident {$(
            $(#[$doc:meta])* $name:ident / $getter:ident $(/ $setter:ident)?: $Type:ident $(= $default:expr)?
            $(, $range:expr, $dimension:expr)?;
        )*} $({ $($others:tt)* })?
    )*) => {$($(
        impl BodyRef<'_> {
            #[doc = concat!("See [`Body::", stringify!($name), "`].")]
            #[inline]
            pub fn $getter(&self) -> slot_type!($Type $(, $default)?) {
                self.table.$column[self.row].$name
            }
        }

        setter! { [$($setter)?] $name: $Type [$($default)?] $column, $change }
    )*)*};
}

macro_rules! setter {
    ([] $($rest:tt)*) => {};
    ([$setter:ident] $name:ident: bool [$default:expr] $column:ident, $change:ident) => {
        impl BodyMut<'_> {
            #[doc = concat!("See [`Body::", stringify!($name), "`].")]
            pub fn $setter(&mut self, $name: bool) {
                let mut all = self.get().table.$column[self.get().row];
                all.$name = $name;
                self.$change(all).expect("the other values are valid, and a flag has no range");
            }
        }
    };
    ([$setter:ident] $name:ident: $Type:ident [$default:expr] $column:ident, $change:ident) => {
        setter! { [$setter] $name as argument!($Type), $column, $change }
    };
    ([$setter:ident] $name:ident: $Type:ident [] $column:ident, $change:ident) => {
        setter! { [$setter] $name as Option<$Type>, $column, $change }
    };
    ([$setter:ident] $name:ident as $Argument:ty, $column:ident, $change:ident) => {
        impl BodyMut<'_> {
            #[doc = concat!("See [`Body::", stringify!($name), "`].")]
            ///
            /// # Errors
            ///
            /// If the value is out of range, or does not suit the body.
            pub fn $setter(&mut self, $name: $Argument) -> Result<(), Error> {
                let mut all = self.get().table.$column[self.get().row];
                all.$name = $name.into();
                self.$change(all)
            }
        }
    };
}

natures!(accessors);

impl BodyRef<'_> {
    /// One of the [properties](Properties) of a [`Body`], as it is now.
    ///
    /// # Errors
    ///
    /// If there is no such property.
    pub fn property(&self, path: &str) -> Result<Value, Error> {
        let area = || self.shape().area();
        Ok(match path {
            "position" => self.position().into(),
            "angle" => self.angle().into(),
            "velocity" => self.velocity().into(),
            "angular_velocity" => self.angular_velocity().into(),
            "density" if area() > 0.0 => self.fluid().map_or(self.mass() / area(), |it| it.density).into(),
            _ => self.to_body().property(path)?,
        })
    }
}

impl BodyMut<'_> {
    /// Changes one of the [properties](Properties) of a [`Body`], as its own setter would.
    ///
    /// # Errors
    ///
    /// If there is no such property, or the value is of another type, is out of range or does not suit the body.
    pub fn set_property(&mut self, path: &str, value: impl Into<Value>) -> Result<(), Error> {
        // The state is written often, so it is not taken through a whole description.
        match (path, value.into()) {
            ("position", Value::Pair(position)) => self.set_position(position),
            ("angle", Value::Number(angle)) => self.set_angle(angle),
            ("velocity", Value::Pair(velocity)) => self.set_velocity(velocity),
            ("angular_velocity", Value::Number(spin)) => self.set_angular_velocity(spin),
            (_, value) => self.redescribe(path, value),
        }
    }

    fn redescribe(&mut self, path: &str, value: Value) -> Result<(), Error> {
        let old = self.get().to_body();
        let mut new = old.clone();
        new.set_property(path, value)?;
        match (split(path).0, new.inertia.mass) {
            ("kind", _) => self.set_kind(new.kind),
            ("angle", _) => self.set_angle(new.angle),
            ("angular_velocity", _) => self.set_angular_velocity(new.spin),
            ("mass", Some(mass)) => self.set_mass(mass),
            ("lifetime", _) => self.set_lifetime(new.lifetime),
            ("user_data", _) => {
                self.set_user_data(new.user_data);
                Ok(())
            }
            _ if new == old => Ok(()),
            _ if new.material != old.material => self.set_material(new.material),
            _ if new.motion != old.motion => self.change_motion(new.motion),
            _ => self.rebuild(new),
        }
    }
}
