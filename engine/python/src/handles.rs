//! Arrays of bodies and of joints.

use numpy::{PyUntypedArray, ToPyArray};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use pyo3::types::{PyBool, PyIterator, PyList, PyType};
use shingle::{BodyId, JointId};

use crate::arrays;
use crate::attribute;
use crate::body::Body;
use crate::bulk::{Assignment, Column, Edit, Gathered, TASK};
use crate::error::{Failure, Object, Outcome, at_index, check_count};
use crate::handle::Handle;
use crate::joint::Joint;
use crate::loads::{Loads, Push};
use crate::sort::{Key, Sort};
use crate::world::World;

/// Many handles of one sort, in the order in which they were given. It is indexed as a NumPy array is.
///
/// Each attribute is an array with a row for each handle. It is a copy that cannot be written to: assign a whole
/// array, or one value for all.
#[pyclass(subclass, frozen, sequence, module = "shingle")]
pub struct Handles {
    /// The world that they belong to.
    #[pyo3(get)]
    pub world: Py<World>,
    pub ids: Vec<u64>,
    pub sort: &'static dyn Sort,
}

impl Handles {
    /// From numbers, or from handles of this sort in any copy of the world.
    fn new(world: Py<World>, handles: &Bound<PyAny>, sort: &'static dyn Sort) -> Outcome<Self> {
        let (py, class) = (handles.py(), sort.class(handles.py()));
        let expected = format!("a whole number or a shingle.{}", class.name()?);
        let check = |other: &Py<World>| other.get().check_kinship(py, [world.get().lineage(py)?]);
        let ids = match handles.cast::<Self>().map(Bound::get) {
            Ok(others) if others.sort.class(py).is(&class) => {
                check(&others.world).map(|()| others.ids.clone())?
            }
            _ if handles.is_instance_of::<PyUntypedArray>() => arrays::ids("handles", handles)?,
            _ => arrays::list("handles", handles, |item| match item.cast::<Handle>().map(Bound::get) {
                Ok(handle) if item.get_type().is(&class) => check(&handle.world).map(|()| handle.id),
                _ => item.extract().map_err(|_| Failure::expected("each handle", &expected, &item)),
            })?,
        };
        Ok(Self { world, ids, sort })
    }

    /// Lends the world. Only a job over very many handles is worth the trip to the pool.
    fn with_world<T: Send>(
        &self,
        py: Python,
        job: impl FnOnce(&mut shingle::World) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        match self.ids.len() {
            count if count > 2 * TASK => self.world.get().work(py, count, |state| job(&mut state.world)),
            _ => self.world.get().edit(py, job),
        }
    }

    /// An attribute of each.
    pub fn gather<'py>(&self, py: Python<'py>, key: Key) -> Object<'py> {
        let gathered = self.with_world(py, |world| Gathered::read(self.sort, world, &self.ids, key))?;
        gathered.into_array(py, key, &[self.ids.len()])
    }

    /// Changes an attribute of each.
    pub fn scatter(&self, key: Key, values: &Bound<PyAny>) -> Outcome {
        let column = Column::new(key, values, &[self.ids.len()])?;
        self.edit(values.py(), &Assignment { sort: self.sort, key, column })
    }

    fn edit(&self, py: Python, edit: &impl Edit) -> Outcome {
        self.with_world(py, |world| {
            edit.check(world, &self.ids, 0)?;
            edit.apply(world, &self.ids, 0)
        })
    }

    fn push(&self, push: Push, values: &Bound<PyAny>) -> Outcome {
        self.edit(values.py(), &Loads::new(push, values, &[self.ids.len()])?)
    }

    fn item<'py>(&self, py: Python<'py>, id: u64) -> PyResult<Bound<'py, PyAny>> {
        self.sort.class(py).call1((&self.world, id))
    }
}

#[pymethods]
impl Handles {
    /// The handles as numbers, which name the same things in any copy of the world.
    #[getter(ids)]
    fn id_array<'py>(&self, py: Python<'py>) -> Bound<'py, PyAny> {
        self.ids.to_pyarray(py).into_any()
    }

    /// Whether each is still in the world.
    #[getter]
    fn exists<'py>(&self, py: Python<'py>) -> Object<'py> {
        let exists = |world: &shingle::World| {
            Ok(self.ids.iter().map(|&id| self.sort.find(world, id).is_ok()).collect())
        };
        arrays::array::<bool>(py, self.world.get().read(py, exists)?, &[self.ids.len()])
    }

    /// An attribute of each, by a name such as `"position"` or `"motor_speed"`: in a new array, or in `out`.
    #[pyo3(signature = (name, *, out=None))]
    fn get<'py>(&self, py: Python<'py>, name: &str, out: Option<Bound<'py, PyAny>>) -> Object<'py> {
        arrays::deliver(self.gather(py, attribute::find(py, self.sort, name)?)?, out)
    }

    /// Changes an attribute of each, to one value or to an array of them. If one is refused, none is changed.
    fn set(&self, name: &str, values: &Bound<PyAny>) -> Outcome {
        self.scatter(attribute::find(values.py(), self.sort, name)?, values)
    }

    /// Takes them out of the world. If one is stale, none is removed.
    fn remove(&self, py: Python) -> Outcome {
        self.world.get().edit(py, |world| {
            (0..)
                .zip(&self.ids)
                .try_for_each(|(index, &id)| self.sort.find(world, id).map_err(at_index(index)))?;
            // Only one that is given twice can be refused now.
            self.ids.iter().for_each(|&id| _ = self.sort.remove(world, id));
            Ok(())
        })
    }

    fn __len__(&self) -> usize {
        self.ids.len()
    }

    fn __getitem__<'py>(this: &Bound<'py, Self>, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, own) = (this.py(), this.get());
        match index.extract::<isize>() {
            Ok(place) if !index.is_instance_of::<PyBool>() => {
                let place =
                    if place < 0 { own.ids.len().checked_add_signed(place) } else { Some(place as usize) };
                let missing =
                    || PyIndexError::new_err(format!("index {index} is out of {} handles", own.ids.len()));
                own.item(py, *place.and_then(|place| own.ids.get(place)).ok_or_else(missing)?)
            }
            _ => this.get_type().call1((&own.world, own.id_array(py).get_item(index)?)),
        }
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let items = self.ids.iter().map(|&id| self.item(py, id));
        PyList::new(py, items.collect::<PyResult<Vec<_>>>()?)?.try_iter()
    }

    fn __contains__(&self, item: &Bound<PyAny>) -> bool {
        let handle = item.cast::<Handle>().ok().filter(|it| it.get_type().is(self.sort.class(item.py())));
        handle.is_some_and(|it| it.get().id_in(&self.world).is_ok_and(|id| self.ids.contains(&id)))
    }

    /// Compares each with one handle, or with its counterpart in another array, as NumPy would.
    fn __richcmp__<'py>(&self, other: &Bound<'py, PyAny>, comparison: CompareOp) -> Object<'py> {
        let py = other.py();
        let (world, sort, ids) =
            match (other.cast::<Handle>().map(Bound::get), other.cast::<Self>().map(Bound::get)) {
                (Ok(one), _) => (&one.world, one.sort, other.getattr("id")?),
                (_, Ok(many)) => (&many.world, many.sort, many.id_array(py)),
                _ => return Ok(py.NotImplemented().into_bound(py)),
            };
        if !world.is(&self.world) || !sort.class(py).is(self.sort.class(py)) {
            return Err(Failure::value("only handles of one sort and one world can be compared"));
        }
        Ok(self.id_array(py).rich_compare(ids, comparison)?)
    }

    fn __add__<'py>(this: &Bound<'py, Self>, other: &Bound<'py, Self>) -> Object<'py> {
        let (own, others) = (this.get(), other.get());
        if !this.get_type().is(other.get_type()) || !own.world.is(&others.world) {
            return Err(Failure::value("only handles of one sort and one world can be added"));
        }
        check_count("handles", own.ids.len() + others.ids.len(), arrays::MAX_ENTRIES)?;
        Ok(this.get_type().call1((&own.world, [&own.ids[..], &others.ids].concat().to_pyarray(this.py())))?)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> (Bound<'py, PyType>, (Py<World>, Bound<'py, PyAny>)) {
        (this.get_type(), (this.get().world.clone_ref(this.py()), this.get().id_array(this.py())))
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        Ok(format!("<{} of {}>", this.get_type().name()?, this.get().ids.len()))
    }
}

macro_rules! array_class {
    ($(#[doc = $doc:literal])* $Class:ident($Sort:ident, $Id:ty)) => {
        $(#[doc = $doc])*
        #[pyclass(extends = Handles, frozen, module = "shingle")]
        pub struct $Class;

        #[pymethods]
        impl $Class {
            #[new]
            fn new(world: Py<World>, handles: &Bound<PyAny>) -> PyResult<PyClassInitializer<Self>> {
                Ok(PyClassInitializer::from(Handles::new(world, handles, &$Sort)?).add_subclass(Self))
            }
        }

        impl $Class {
            /// The Python object for some handles.
            pub fn of<'py>(
                world: &Bound<'py, World>,
                ids: impl IntoIterator<Item = $Id>,
            ) -> Outcome<Bound<'py, Self>> {
                let ids = ids.into_iter().map(<$Id>::to_bits).collect();
                let handles = Handles { world: world.clone().unbind(), ids, sort: &$Sort };
                Ok(Bound::new(world.py(), PyClassInitializer::from(handles).add_subclass(Self))?)
            }
        }
    };
}

array_class! {
    /// Many bodies of a world, from their handles or the numbers of those.
    Bodies(Body, BodyId)
}

array_class! {
    /// Many joints of a world, from their handles or the numbers of those.
    Joints(Joint, JointId)
}

#[pymethods]
impl Bodies {
    /// Adds a force at each centre of mass, for the next step.
    fn apply_force(this: &Bound<Self>, force: &Bound<PyAny>) -> Outcome {
        this.as_super().get().push(Push::Force, force)
    }

    /// Adds a torque to each, for the next step.
    fn apply_torque(this: &Bound<Self>, torque: &Bound<PyAny>) -> Outcome {
        this.as_super().get().push(Push::Torque, torque)
    }

    /// Changes the momentum of each at once.
    fn apply_impulse(this: &Bound<Self>, impulse: &Bound<PyAny>) -> Outcome {
        this.as_super().get().push(Push::Impulse, impulse)
    }

    /// Changes the angular momentum of each at once.
    fn apply_angular_impulse(this: &Bound<Self>, impulse: &Bound<PyAny>) -> Outcome {
        this.as_super().get().push(Push::AngularImpulse, impulse)
    }
}
