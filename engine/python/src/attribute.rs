//! Python's attributes, made from the engine's declared properties.

use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use shingle::{Error, Properties, Property, Settings, Value, ValueKind};

use crate::body::Body;
use crate::description::{self, Description};
use crate::error::{Failure, Object, Outcome};
use crate::forces::{Field, PairForce};
use crate::handle::Handle;
use crate::handles::{Bodies, Handles, Joints};
use crate::joint::Joint;
use crate::soft_body::SoftBody;
use crate::sort::{Key, Sort};
use crate::sources::{Emitter, Sink};
use crate::spawn::Template;
use crate::values::{self, changed};
use crate::world::World;

/// Reads any object that has attributes. The inner error is the engine's.
#[inline]
fn read(object: &Bound<PyAny>, key: Key) -> Outcome<Result<Value, Error>> {
    if let Ok(handle) = object.cast::<Handle>().map(Bound::get) {
        handle.read(object.py(), |world| Ok(key.read(handle.sort, world, handle.id)))
    } else if let Ok(world) = object.cast::<World>() {
        world.get().read(object.py(), |world| Ok(world.settings().property(key.path)))
    } else {
        Ok(object.cast::<Description>().map_err(PyErr::from)?.get().read(key.path))
    }
}

/// The value of an attribute.
pub fn get<'py>(object: &Bound<'py, PyAny>, key: Key) -> Object<'py> {
    match (read(object, key)?, key.kind) {
        (Ok(Value::Group), ValueKind::Group(members)) => {
            let mut values = Vec::new();
            for member in members() {
                let path = &format!("{}.{}", key.path, member.name);
                values.extend(read(object, Key { path, ..key })?.map(|value| (member.name.into(), value)));
            }
            description::group(object.py(), members(), &values)
        }
        (Ok(value), _) => Ok(values::to_python(object.py(), value)?),
        (Err(error @ Error::Inapplicable(_)), _) => Err(PyAttributeError::new_err(error.to_string()).into()),
        (Err(error), _) => Err(error.into()),
    }
}

/// The attribute that a sort of handle has under a name, or an error that suggests the nearest.
pub fn find(py: Python, sort: &dyn Sort, name: &str) -> Outcome<Key<'static>> {
    let class = sort.class(py);
    let key = |name: &str| {
        let attribute = class.getattr(name)?.getattr("fget")?.getattr("__self__")?;
        PyResult::Ok(attribute.cast::<Attribute>()?.get().key)
    };
    key(name).or_else(|_| {
        let names: Vec<String> = class.dir()?.extract()?;
        Err(values::unknown(
            py,
            name,
            names.iter().map(String::as_str).filter(|name| key(name).is_ok()).collect(),
        ))
    })
}

/// The getter and the setter of a `property`, and what a stub must know of it.
#[pyclass(frozen, module = "shingle._shingle")]
pub struct Attribute {
    key: Key<'static>,
    /// Whether it may be `None`.
    #[pyo3(get)]
    is_optional: bool,
}

#[pymethods]
impl Attribute {
    /// Its value for an object.
    fn get<'py>(&self, object: &Bound<'py, PyAny>) -> Object<'py> {
        get(object, self.key)
    }

    /// Changes it.
    fn set(&self, object: &Bound<PyAny>, value: &Bound<PyAny>) -> Outcome {
        let changes = values::changes(self.key.path, self.key.kind, value)?;
        if let Ok(handle) = object.cast::<Handle>().map(Bound::get) {
            return handle.edit(object.py(), |world| self.key.write(handle.sort, world, handle.id, &changes));
        }
        let world = object.cast::<World>().map_err(PyErr::from)?.get();
        world.edit(object.py(), |world| Ok(world.set_settings(changed(world.settings(), &changes)?)?))
    }

    /// Its values for an array of handles. They are locked, since to write to a copy would do nothing.
    fn get_all<'py>(&self, py: Python<'py>, handles: &Handles) -> Object<'py> {
        let array = handles.gather(py, self.key)?;
        array.call_method1("setflags", (false,))?;
        Ok(array)
    }

    /// Changes them.
    fn set_all(&self, handles: &Handles, values: &Bound<PyAny>) -> Outcome {
        handles.scatter(self.key, values)
    }

    /// Whether it is a keyword too.
    #[getter]
    fn is_keyword(&self) -> bool {
        self.key.reading.is_none() && !self.key.is_member()
    }

    /// Its type in Python.
    #[getter]
    fn annotation(&self, py: Python) -> Outcome<String> {
        Ok(match self.key.kind {
            ValueKind::Flag => "bool".into(),
            ValueKind::Whole(_) => "int".into(),
            ValueKind::Number => "float".into(),
            ValueKind::Pair => "Vector".into(),
            ValueKind::Word(words) => format!("Literal{words:?}"),
            ValueKind::Group(members) => description::class_of(py, members())?.name()?.to_string(),
            _ => return Err(Failure::of_type("it has no type in Python")),
        })
    }
}

/// What the objects of a class are, which decides the attributes that they get.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A world, or one thing in it.
    Live,
    /// An array of handles. It holds no groups, but their members.
    Array,
    /// A description, which never changes.
    Value,
}

/// Gives a class a `property`. That of a group's member is named for its path, as `motor_speed` is.
fn install(class: &Bound<PyType>, role: Role, attribute: Attribute, doc: &str) -> PyResult<()> {
    let (py, key) = (class.py(), attribute.key);
    let attribute = Bound::new(py, attribute)?;
    let [get, set] = if role == Role::Array { ["get_all", "set_all"] } else { ["get", "set"] };
    let is_writable = role != Role::Value && key.reading.is_none_or(|reading| reading.set.is_some());
    let (get, set) = (attribute.getattr(get)?, is_writable.then_some(attribute.getattr(set)?));
    // The links are to Rust's documentation, so only their words are kept.
    let doc = py.import("re")?.call_method1("sub", (r"\[([^\]]+)\](\((?:[^()]|\(\))*\))?", r"\1", doc))?;
    let property = py.import("builtins")?.call_method1("property", (get, set, py.None(), doc))?;
    // A property learns its name, for its error messages, only in the body of a class.
    let name = key.path.replace('.', "_");
    property.call_method1("__set_name__", (class, &name))?;
    class.setattr(name, property)
}

fn install_declared(class: &Bound<PyType>, role: Role, properties: &'static [Property]) -> PyResult<()> {
    let add = |path, property: &Property, is_optional| {
        let key = Key { path, kind: property.kind, reading: None };
        install(class, role, Attribute { key, is_optional }, property.doc)
    };
    for property in properties {
        let ValueKind::Group(members) = property.kind else {
            add(property.name, property, property.is_optional)?;
            continue;
        };
        // An emitter's body is its `template`.
        if description::class_of(class.py(), members()).is_err() {
            continue;
        }
        if role != Role::Array {
            add(property.name, property, property.is_optional)?;
        }
        for member in members().iter().filter(|_| role != Role::Value) {
            add(format!("{}.{}", property.name, member.name).leak(), member, member.is_optional)?;
        }
    }
    Ok(())
}

fn install_sort(class: &Bound<PyType>, role: Role, sort: &dyn Sort) -> PyResult<()> {
    install_declared(class, role, sort.declared())?;
    sort.readings().iter().try_for_each(|reading| {
        let key = Key { path: reading.name, kind: reading.kind, reading: Some(reading) };
        install(class, role, Attribute { key, is_optional: false }, reading.doc)
    })
}

/// Gives every class its attributes.
pub fn install_all(py: Python) -> PyResult<()> {
    let sorts: [&dyn Sort; _] = [&Body, &Joint, &Field, &PairForce, &Emitter, &Sink, &SoftBody];
    sorts.into_iter().try_for_each(|sort| install_sort(&sort.class(py), Role::Live, sort))?;
    install_sort(&py.get_type::<Bodies>(), Role::Array, &Body)?;
    install_sort(&py.get_type::<Joints>(), Role::Array, &Joint)?;
    install_declared(&py.get_type::<World>(), Role::Live, Settings::properties())?;
    install_declared(&py.get_type::<Template>(), Role::Value, shingle::Body::properties())?;
    description::groups(py)
        .iter()
        .try_for_each(|(class, members)| install_declared(class, Role::Value, members))
}
