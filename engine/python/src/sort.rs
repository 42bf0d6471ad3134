//! What all sorts of thing in a world have in common: bodies, joints, fields and the rest.

use pyo3::PyTypeInfo;
use pyo3::prelude::*;
use pyo3::types::PyType;
use shingle::{Error, Property, Value, ValueKind, World};

use crate::values::Change;

/// One sort of thing, which a world holds by handles. Each is implemented by its class.
pub trait Sort: Class + Sync {
    /// The properties that the engine declares for it.
    fn declared(&self) -> &'static [Property] {
        &[]
    }

    /// Its attributes that are no part of its description.
    fn readings(&self) -> &'static [Reading] {
        &[]
    }

    /// The attributes that its `repr` shows, where they apply.
    fn shown(&self) -> &'static [&'static str];

    /// An error if the handle is stale.
    fn find(&self, world: &World, id: u64) -> Result<(), Error>;

    /// One declared property.
    fn read(&self, _: &World, _id: u64, path: &str) -> Result<Value, Error> {
        Err(Error::UnknownProperty(path.into()))
    }

    /// One property of many, if there is a faster way than to read each. It gives up on a stale handle.
    fn read_floats(&self, _: &World, _ids: &[u64], _path: &str) -> Option<Vec<f32>> {
        None
    }

    /// Whether [`write`](Self::write) would succeed. Only a sort that comes in arrays must know.
    fn check(&self, world: &World, id: u64, _: &[Change]) -> Result<(), Error> {
        self.find(world, id)
    }

    /// Makes all of the changes to declared properties, or none.
    fn write(&self, world: &mut World, id: u64, _: &[Change]) -> Result<(), Error> {
        self.find(world, id)
    }

    /// Takes it out of the world.
    fn remove(&self, world: &mut World, id: u64) -> Result<(), Error>;
}

/// The Python class behind a [`Sort`].
pub trait Class {
    /// The class.
    fn class<'py>(&self, py: Python<'py>) -> Bound<'py, PyType>;
}

impl<T: PyTypeInfo> Class for T {
    fn class<'py>(&self, py: Python<'py>) -> Bound<'py, PyType> {
        T::type_object(py)
    }
}

type Getter = fn(&World, u64) -> Result<Value, Error>;
type Setter = fn(&mut World, u64, &Value) -> Result<(), Error>;

/// An attribute that the world works out, or keeps apart from the description.
pub struct Reading {
    pub name: &'static str,
    pub kind: ValueKind,
    pub doc: &'static str,
    pub get: Getter,
    /// It must take any finite value of the kind.
    pub set: Option<Setter>,
}

impl Reading {
    /// One that cannot be written.
    pub const fn new(name: &'static str, kind: ValueKind, doc: &'static str, get: Getter) -> Self {
        Self { name, kind, doc, get, set: None }
    }

    /// With a way to write it.
    pub const fn writable(self, set: Setter) -> Self {
        Self { set: Some(set), ..self }
    }
}

/// An attribute, found by its path once for any number of handles.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub path: &'a str,
    pub kind: ValueKind,
    pub reading: Option<&'static Reading>,
}

impl Key<'_> {
    /// Whether it is a member of a group.
    pub fn is_member(&self) -> bool {
        self.path.contains('.')
    }

    /// Its value for one handle.
    #[inline]
    pub fn read(&self, sort: &dyn Sort, world: &World, id: u64) -> Result<Value, Error> {
        self.reading.map_or_else(|| sort.read(world, id, self.path), |reading| (reading.get)(world, id))
    }

    /// Whether [`write`](Self::write) would succeed.
    pub fn check(&self, sort: &dyn Sort, world: &World, id: u64, changes: &[Change]) -> Result<(), Error> {
        self.admit(sort, world, id, changes)?;
        if self.reading.is_some() { sort.find(world, id) } else { sort.check(world, id, changes) }
    }

    /// The checks that the engine does not make.
    fn admit(&self, sort: &dyn Sort, world: &World, id: u64, changes: &[Change]) -> Result<(), Error> {
        let fault = match self.reading {
            Some(Reading { set: None, .. }) => "that attribute can only be read",
            Some(_) if !is_finite(&changes[0].1) => "that attribute must be finite, and cannot be None",
            // The engine would fill in the rest, and a motor with no strength does nothing.
            None if self.is_member() && sort.read(world, id, self.path)? == Value::None => {
                "that is a member of a group which is None: first assign a whole one, such as a Motor"
            }
            _ => return Ok(()),
        };
        Err(Error::Unsupported(fault))
    }

    /// Makes the changes that one value stands for.
    pub fn write(
        &self,
        sort: &dyn Sort,
        world: &mut World,
        id: u64,
        changes: &[Change],
    ) -> Result<(), Error> {
        self.admit(sort, world, id, changes)?;
        match self.reading.and_then(|reading| reading.set) {
            Some(set) => set(world, id, &changes[0].1),
            None => sort.write(world, id, changes),
        }
    }
}

/// Whether a value is there, and has no number that is infinite or NaN.
pub fn is_finite(value: &Value) -> bool {
    match value {
        Value::None => false,
        Value::Number(number) => number.is_finite(),
        Value::Pair(pair) => pair.iter().all(|number| number.is_finite()),
        _ => true,
    }
}
