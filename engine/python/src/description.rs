//! Values that have properties of their own, such as a motor or a material.

use std::any::Any;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};
use shingle::{Error, Properties, Property, Value};

use crate::attribute;
use crate::error::{Failure, Object, Outcome};
use crate::sort::Key;
use crate::spawn::Template;
use crate::values::{Change, Keywords, changed, items, show, with_keywords};

/// [`Properties`], for a description of any type.
pub trait Described: Any + Send + Sync {
    fn members(&self) -> &'static [Property];
    fn read(&self, path: &str) -> Result<Value, Error>;
}

impl<T: Properties + Send + Sync + 'static> Described for T {
    fn members(&self) -> &'static [Property] {
        T::properties()
    }

    fn read(&self, path: &str) -> Result<Value, Error> {
        self.property(path)
    }
}

/// A set of properties, which never changes. A body or a joint has an attribute for each member of its own, such as
/// `motor_speed`.
#[pyclass(subclass, frozen, module = "shingle")]
pub struct Description(Box<dyn Described>);

impl Description {
    /// From the engine's.
    pub fn new(value: impl Described) -> Self {
        Self(Box::new(value))
    }

    /// The engine's description. Each subclass holds one type.
    pub fn value<T: Described + Clone>(&self) -> T {
        (&*self.0 as &dyn Any).downcast_ref::<T>().expect("a class holds its own type").clone()
    }

    /// One property.
    pub fn read(&self, path: &str) -> Result<Value, Error> {
        self.0.read(path)
    }

    /// Its properties that apply.
    fn entries(&self) -> impl Iterator<Item = (&'static Property, Value)> {
        self.0.members().iter().filter_map(|member| Some((member, self.read(member.name).ok()?)))
    }

    /// The changes that give a group at a path all the members of a description.
    pub fn as_group(path: &str, members: &[Property], value: &Bound<PyAny>) -> Outcome<Vec<Change<'static>>> {
        let class = class_of(value.py(), members)?;
        let Some(description) = value.cast::<Self>().ok().filter(|it| it.get_type().is(&class)) else {
            return Err(Failure::expected(path, &format!("a shingle.{}", class.name()?), value));
        };
        let entries = description.get().entries();
        let members = entries.map(|(member, value)| (format!("{path}.{}", member.name).into(), value));
        Ok([(path.to_owned().into(), Value::Group)].into_iter().chain(members).collect())
    }

    /// The arguments that would make it again, each with the words that show it.
    fn arguments<'py>(this: &Bound<'py, Self>) -> Outcome<Vec<(&'static str, Bound<'py, PyAny>, String)>> {
        let usual = this.cast::<Template>().ok().map(Template::usual);
        let is_given = |(member, value): &(&Property, Value)| {
            usual.as_ref().is_none_or(|usual| {
                member.name == "kind" || usual.property(member.name).as_ref() != Ok(value)
            })
        };
        let argument = |(member, value): (&'static Property, Value)| {
            let object = attribute::get(this, Key { path: member.name, kind: member.kind, reading: None })?;
            let shown = if value == Value::Group { object.repr()?.to_string() } else { show(&value) };
            Ok((member.name, object, shown))
        };
        let shape =
            this.getattr_opt("shape")?.map(|shape| Ok(("shape", shape.clone(), shape.repr()?.to_string())));
        shape.into_iter().chain(this.get().entries().filter(is_given).map(argument)).collect()
    }
}

#[pymethods]
impl Description {
    fn __getnewargs_ex__<'py>(this: &Bound<'py, Self>) -> Outcome<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        let keywords = PyDict::new(this.py());
        Self::arguments(this)?.into_iter().try_for_each(|(name, value, _)| keywords.set_item(name, value))?;
        Ok((PyTuple::empty(this.py()), keywords))
    }

    fn __eq__(this: &Bound<Self>, other: &Bound<Self>) -> Outcome<bool> {
        Ok(this.get_type().is(other.get_type())
            && Self::__getnewargs_ex__(this)?.1.eq(Self::__getnewargs_ex__(other)?.1)?)
    }

    fn __repr__(this: &Bound<Self>) -> Outcome<String> {
        let arguments = Self::arguments(this)?.into_iter().filter(|(_, value, _)| !value.is_none());
        let arguments: Vec<_> = arguments.map(|(name, _, shown)| format!("{name}={shown}")).collect();
        Ok(format!("{}({})", this.get_type().name()?, arguments.join(", ")))
    }
}

/// The class of the group that has these members.
pub fn class_of<'py>(py: Python<'py>, members: &[Property]) -> Outcome<Bound<'py, PyType>> {
    let found = groups(py).into_iter().find(|(_, own)| std::ptr::eq(*own, members));
    found.map(|(class, _)| class).ok_or_else(|| Failure::of_type("that group has no class in Python"))
}

/// Declares a class for each group, with the value that its keywords start from, and any that has no useful default.
macro_rules! groups {
    ($($(#[doc = $doc:literal])* $Class:ident = $blank:expr $(, needs $needed:literal)?;)*) => {
        $(
            $(#[doc = $doc])*
            #[pyclass(extends = Description, frozen, module = "shingle")]
            pub struct $Class;

            #[pymethods]
            impl $Class {
                #[new]
                #[pyo3(signature = (**properties))]
                fn new(properties: Option<&Keywords>) -> PyResult<PyClassInitializer<Self>> {
                    let description = Description::new(with_keywords($blank, properties)?);
                    $(if !items(properties).any(|(name, _)| name == $needed) {
                        return Err(Failure::of_type(concat!("give its `", $needed, "`")).into());
                    })?
                    Ok(PyClassInitializer::from(description).add_subclass(Self))
                }
            }
        )*

        /// Each group's class and members.
        pub fn groups(py: Python<'_>) -> Vec<(Bound<'_, PyType>, &'static [Property])> {
            vec![$((py.get_type::<$Class>(), shingle::$Class::properties())),*]
        }

        /// The group that has these members, with these values.
        pub fn group<'py>(py: Python<'py>, members: &[Property], values: &[Change]) -> Object<'py> {
            $(if std::ptr::eq(members, shingle::$Class::properties()) {
                let group = PyClassInitializer::from(Description::new(changed($blank, values)?));
                return Ok(Bound::new(py, group.add_subclass($Class))?.into_any());
            })*
            Err(Failure::of_type("that group has no class in Python"))
        }
    };
}

groups! {
    /// Drives a joint at a `speed`, with at most its `strength`.
    Motor = shingle::Motor::new(0.0, 0.0), needs "strength";
    /// How hard a spring pulls: by a `stiffness` and a `damping`, or by a `frequency` and a `damping_ratio`.
    Stiffness = shingle::Stiffness::frequency(0.0, 0.0);
    /// What a fluid is like. By default it is water.
    Fluid = shingle::Fluid::WATER;
    /// How a kinematic body shakes.
    Oscillation = shingle::Oscillation::new([0.0, 0.0], 1.0);
    /// What a surface is like, for the walls of a world or a piece of a shape.
    Material = shingle::Material::DYNAMIC;
    /// Two bodies collide when each is on a layer in the other's mask, unless they share a group.
    Filter = shingle::Filter::default();
}
