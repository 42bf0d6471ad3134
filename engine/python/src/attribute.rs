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
use crate::values::{self, Change, changed};
use crate::world::World;

/// What has attributes.
enum Owner<'a> {
    Handle(&'a Handle),
    World(&'a World),
    Description(&'a Description),
}

impl<'a> Owner<'a> {
    #[inline]
    fn of(object: &'a Bound<PyAny>) -> Outcome<Self> {
        if let Ok(handle) = object.cast::<Handle>() {
            Ok(Self::Handle(handle.get()))
        } else if let Ok(world) = object.cast::<World>() {
            Ok(Self::World(world.get()))
        } else {
            Ok(Self::Description(object.cast::<Description>().map_err(PyErr::from)?.get()))
        }
    }

    #[inline]
    fn read(&self, py: Python, key: Key) -> Outcome<Result<Value, Error>> {
        match self {
            Self::Handle(it) => it.read(py, |world| Ok(key.read(it.sort, world, it.id))),
            Self::World(it) => it.read(py, |world| Ok(world.settings().property(key.path))),
            Self::Description(it) => Ok(it.read(key.path)),
        }
    }

    fn write(&self, py: Python, key: Key, changes: &[Change]) -> Outcome {
        match self {
            Self::Handle(it) => it.edit(py, |world| key.write(it.sort, world, it.id, changes)),
            Self::World(it) => {
                it.edit(py, |world| Ok(world.set_settings(changed(world.settings(), changes)?)?))
            }
            Self::Description(it) => it.write(py, changes),
        }
    }
}

/// The value of an attribute. That of a group is a copy, which passes its changes on to the object.
pub fn get<'py>(object: &Bound<'py, PyAny>, key: Key) -> Object<'py> {
    let (py, owner) = (object.py(), Owner::of(object)?);
    match (owner.read(py, key)?, key.kind) {
        (Ok(Value::Group), ValueKind::Group(members)) => {
            let mut values = Vec::new();
            for member in members() {
                let path = &format!("{}.{}", key.path, member.name);
                values.extend(owner.read(py, Key { path, ..key })?.map(|value| (member.name.into(), value)));
            }
            description::group(object, key.path, members(), &values)
        }
        (Ok(value), _) => Ok(values::to_python(py, value)?),
        (Err(error @ Error::Inapplicable(_)), _) => Err(PyAttributeError::new_err(error.to_string()).into()),
        (Err(error), _) => Err(error.into()),
    }
}

/// Changes declared properties of any object that has them.
pub fn write(object: &Bound<PyAny>, changes: &[Change]) -> Outcome {
    Owner::of(object)?.write(object.py(), Key { path: "", kind: ValueKind::Flag, reading: None }, changes)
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
        Owner::of(object)?.write(object.py(), self.key, &changes)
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

    /// Whether it is part of a description, and so a keyword too.
    #[getter]
    fn is_declared(&self) -> bool {
        self.key.reading.is_none()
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

/// Gives a class a `property`. `suffix` chooses between the accessors of one object and of an array.
fn install(class: &Bound<PyType>, attribute: Attribute, doc: &str, suffix: &str) -> PyResult<()> {
    let (py, key) = (class.py(), attribute.key);
    let attribute = Bound::new(py, attribute)?;
    let is_writable = key.reading.is_none_or(|reading| reading.set.is_some());
    let [get, set] = ["get", "set"].map(|verb| attribute.getattr(format!("{verb}{suffix}")));
    // The links are to Rust's documentation, so only their words are kept.
    let doc = py.import("re")?.call_method1("sub", (r"\[([^\]]+)\](\((?:[^()]|\(\))*\))?", r"\1", doc))?;
    let property = py.import("builtins")?.getattr("property")?;
    class.setattr(key.path, property.call1((get?, is_writable.then_some(set?), py.None(), doc))?)
}

/// Gives a class an attribute for each declared property.
pub fn install_declared(
    class: &Bound<PyType>,
    properties: &'static [Property],
    suffix: &str,
) -> PyResult<()> {
    // An array holds no groups, though their members can be had by path. An emitter's body is its `template`.
    let fits = |property: &&Property| match property.kind {
        ValueKind::Group(members) => {
            suffix.is_empty() && description::class_of(class.py(), members()).is_ok()
        }
        _ => true,
    };
    properties.iter().filter(fits).try_for_each(|&Property { name, doc, kind, is_optional, .. }| {
        install(class, Attribute { key: Key { path: name, kind, reading: None }, is_optional }, doc, suffix)
    })
}

fn install_sort(class: &Bound<PyType>, sort: &dyn Sort, suffix: &str) -> PyResult<()> {
    install_declared(class, sort.declared(), suffix)?;
    sort.readings().iter().try_for_each(|reading| {
        let key = Key { path: reading.name, kind: reading.kind, reading: Some(reading) };
        install(class, Attribute { key, is_optional: false }, reading.doc, suffix)
    })
}

/// Gives every class its attributes.
pub fn install_all(py: Python) -> PyResult<()> {
    let sorts: [&dyn Sort; _] = [&Body, &Joint, &Field, &PairForce, &Emitter, &Sink, &SoftBody];
    sorts.into_iter().try_for_each(|sort| install_sort(&sort.class(py), sort, ""))?;
    install_sort(&py.get_type::<Bodies>(), &Body, "_all")?;
    install_sort(&py.get_type::<Joints>(), &Joint, "_all")?;
    install_declared(&py.get_type::<World>(), Settings::properties(), "")?;
    install_declared(&py.get_type::<Template>(), shingle::Body::properties(), "")?;
    description::groups(py).iter().try_for_each(|(class, members)| install_declared(class, members, ""))
}
