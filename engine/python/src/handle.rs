//! One thing in a world.

use std::hash::{DefaultHasher, Hash, Hasher};

use pyo3::prelude::*;
use pyo3::types::PyType;
use shingle::{Error, Value};

use crate::attribute;
use crate::error::{Failure, Outcome};
use crate::sort::{Key, Sort};
use crate::values::{Keywords, keyword_changes, show};
use crate::world::World;

/// Names one thing in one world. It holds no state of its own, so its attributes are always the world's.
#[pyclass(subclass, frozen, module = "shingle")]
pub struct Handle {
    /// The world that it belongs to.
    #[pyo3(get)]
    pub world: Py<World>,
    /// The handle as a number, which names the same thing in any copy of the world.
    #[pyo3(get)]
    pub id: u64,
    pub sort: &'static dyn Sort,
}

impl Handle {
    /// Reads its world.
    #[inline]
    pub fn read<T>(&self, py: Python, read: impl FnOnce(&shingle::World) -> Result<T, Error>) -> Outcome<T> {
        self.world.get().read(py, |world| Ok(read(world)?))
    }

    /// Changes its world.
    pub fn edit<T>(
        &self,
        py: Python,
        edit: impl FnOnce(&mut shingle::World) -> Result<T, Error>,
    ) -> Outcome<T> {
        self.world.get().edit(py, |world| Ok(edit(world)?))
    }

    /// Its number, unless it is of another world, where that would name something else.
    pub fn id_in(&self, world: &Py<World>) -> Outcome<u64> {
        if !self.world.is(world) {
            return Err(Failure::value(
                "that handle is of another world: for a copy's, use `Body(copy, body.id)`",
            ));
        }
        Ok(self.id)
    }
}

#[pymethods]
impl Handle {
    /// Whether it is still in its world.
    #[getter]
    fn exists(&self, py: Python) -> Outcome<bool> {
        self.read(py, |world| Ok(self.sort.find(world, self.id).is_ok()))
    }

    /// Changes several properties at once: all of them, or none.
    #[pyo3(signature = (**properties))]
    fn update(&self, py: Python, properties: Option<&Keywords>) -> Outcome {
        let changes = keyword_changes(self.sort.declared(), properties)?;
        self.edit(py, |world| self.sort.write(world, self.id, &changes))
    }

    /// Takes it out of its world.
    fn remove(&self, py: Python) -> Outcome {
        self.edit(py, |world| self.sort.remove(world, self.id))
    }

    fn __eq__(&self, py: Python, other: &Self) -> bool {
        self.id == other.id && self.world.is(&other.world) && self.sort.class(py).is(other.sort.class(py))
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.world.as_ptr(), self.id).hash(&mut hasher);
        hasher.finish()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Py<World>, u64)) {
        (self.sort.class(py), (self.world.clone_ref(py), self.id))
    }

    fn __repr__(&self, py: Python) -> Outcome<String> {
        let keys = self.sort.shown().iter().map(|path| attribute::find(py, self.sort, path));
        let keys = keys.collect::<Outcome<Vec<_>>>()?;
        let state = self.read(py, |world| {
            let entry = |key: &Key| match key.read(self.sort, world, self.id) {
                Ok(Value::None) | Err(_) => String::new(),
                Ok(value) => format!(" {}={}", key.path.replace('.', "_"), show(&value)),
            };
            Ok(self
                .sort
                .find(world, self.id)
                .map_or_else(|_| " (removed)".into(), |()| keys.iter().map(entry).collect::<String>()))
        })?;
        Ok(format!("<{} {}{state}>", self.sort.class(py).name()?, self.id))
    }
}

/// Declares the class of a [`Sort`], whose handles the engine has as an `Id`.
macro_rules! handle_class {
    ($(#[doc = $doc:literal])* $Class:ident($Id:ty)) => {
        $(#[doc = $doc])*
        #[pyclass(extends = $crate::handle::Handle, frozen, module = "shingle")]
        pub struct $Class;

        #[pymethods]
        impl $Class {
            #[new]
            fn new(world: Py<$crate::world::World>, id: u64) -> PyClassInitializer<Self> {
                PyClassInitializer::from($crate::handle::Handle { world, id, sort: &Self }).add_subclass(Self)
            }
        }

        impl $Class {
            /// The Python object for a handle.
            pub fn of<'py>(
                world: &Bound<'py, $crate::world::World>,
                id: $Id,
            ) -> $crate::error::Outcome<Bound<'py, Self>> {
                Ok(Bound::new(world.py(), Self::new(world.clone().unbind(), id.to_bits()))?)
            }

            /// The Python objects for some.
            #[allow(dead_code)]
            pub fn all<'py>(
                world: &Bound<'py, $crate::world::World>,
                list: impl FnOnce(&shingle::World) -> Vec<$Id>,
            ) -> $crate::error::Outcome<Vec<Bound<'py, Self>>> {
                let ids = world.get().read(world.py(), |world| Ok(list(world)))?;
                ids.into_iter().map(|id| Self::of(world, id)).collect()
            }
        }
    };
}
pub(crate) use handle_class;
