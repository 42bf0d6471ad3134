//! Many worlds that are stepped, read and changed together.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyTuple};
use rayon::prelude::*;
use shingle::{Value, ValueKind};

use crate::arrays::{self, array};
use crate::attribute;
use crate::bulk::{Assignment, Column, Edit, Gathered};
use crate::error::{Failure, Object, Outcome, check_count};
use crate::handles::{Bodies, Handles};
use crate::loads::{Loads, Push};
use crate::query::{Rays, Scope};
use crate::threads::detached;
use crate::world::{State, World};
use crate::{step, values};

const MAX_WORLDS: usize = 1 << 16;

/// Copies of one world, `count` of them, or a copy of each in a list. All calls work on them in parallel.
///
/// A handle names the same thing in every copy, so the `Bodies` and `Joints` of the original serve for all.
/// Arrays have the axes `[worlds, handles, …]`, and what is given spreads over those as in NumPy.
#[pyclass(frozen, sequence, module = "shingle")]
pub struct Worlds {
    /// No world is in two batches, so any two callers take their locks in the same order.
    worlds: Vec<Py<World>>,
    /// What a reset goes back to: one state for all, or one for each.
    starts: Vec<State>,
}

impl Worlds {
    fn from_states(py: Python, starts: Vec<State>, states: Vec<State>) -> Outcome<Self> {
        let worlds = states.into_iter().map(|state| Py::new(py, World::from(state)));
        Ok(Self { worlds: worlds.collect::<PyResult<_>>()?, starts })
    }

    fn all(&self) -> Vec<&World> {
        self.worlds.iter().map(Py::get).collect()
    }

    /// What a job gives for each world and its number. Of several errors, it is the first world's.
    fn map<T: Send>(
        &self,
        py: Python,
        job: impl Fn(usize, &mut State) -> Outcome<T> + Send + Sync,
    ) -> Outcome<Vec<T>> {
        World::work_on_all(py, &self.all(), 0, |states| each(states, job))
    }

    /// The axes of an array for these handles, if they are of a world that the batch was made from, or of a copy.
    fn shape(&self, py: Python, handles: &Handles) -> Outcome<[usize; 2]> {
        handles.world.get().check_kinship(py, self.starts.iter().map(|start| start.lineage))?;
        check_count("entries", self.worlds.len() * handles.ids.len(), arrays::MAX_ENTRIES)?;
        Ok([self.worlds.len(), handles.ids.len()])
    }

    fn edit(&self, py: Python, ids: &[u64], edit: &impl Edit) -> Outcome {
        World::work_on_all(py, &self.all(), 0, |states| {
            each(states, |number, state| edit.check(&state.world, ids, number * ids.len()))?;
            each(states, |number, state| edit.apply(&mut state.world, ids, number * ids.len())).map(drop)
        })
    }

    fn push(&self, push: Push, bodies: &Bound<Bodies>, values: &Bound<PyAny>) -> Outcome {
        let bodies = bodies.as_super().get();
        self.edit(values.py(), &bodies.ids, &Loads::new(push, values, &self.shape(values.py(), bodies)?)?)
    }
}

fn each<T: Send>(
    states: &mut [&mut State],
    job: impl Fn(usize, &mut State) -> Outcome<T> + Send + Sync,
) -> Outcome<Vec<T>> {
    let outcomes: Vec<_> =
        states.par_iter_mut().enumerate().map(|(number, state)| job(number, state)).collect();
    (0..)
        .zip(outcomes)
        .map(|(number, it)| it.map_err(|it| it.within(format_args!("in world {number}"))))
        .collect()
}

/// A copy of the state of each world in a list, or of the one.
fn states_of(worlds: &Bound<PyAny>) -> Outcome<Vec<State>> {
    let (mut copied, mut bodies) = (0, 0);
    let mut state = |world: Bound<PyAny>| {
        let world =
            world.cast::<World>().map_err(|_| Failure::expected("each world", "a shingle.World", &world))?;
        world.get().with_state(world.py(), |state| {
            (copied, bodies) = (copied + 1, bodies + state.world.len());
            check_size(copied, bodies).map(|()| state.clone())
        })
    };
    if worlds.is_instance_of::<World>() {
        Ok(vec![state(worlds.clone())?])
    } else {
        arrays::list("worlds", worlds, state)
    }
}

fn check_size(worlds: usize, bodies: usize) -> Outcome {
    check_count("worlds", worlds, MAX_WORLDS)?;
    check_count("bodies in all worlds", bodies, shingle::World::MAX_BODIES)
}

#[pymethods]
impl Worlds {
    #[new]
    #[pyo3(signature = (world, count=None))]
    fn new(world: &Bound<PyAny>, count: Option<i64>) -> Outcome<Self> {
        let starts = states_of(world)?;
        let count = match (count, &starts[..]) {
            (None, _) if world.is_instance_of::<World>() => {
                return Err(Failure::of_type("give the `count` of copies"));
            }
            (None, _) => starts.len(),
            (Some(count), [start]) => {
                let count = values::count("count", count)?;
                check_size(count, count.saturating_mul(start.world.len())).map(|()| count)?
            }
            (Some(_), _) => return Err(Failure::of_type("a list of worlds takes no `count`")),
        };
        let copy = |number: usize| starts[number % starts.len()].clone();
        let states = detached(world.py(), || Ok((0..count).into_par_iter().map(copy).collect()))?;
        Self::from_states(world.py(), starts, states)
    }

    /// Takes `n` steps of `dt` in every world, as `World.step` does in one.
    #[pyo3(signature = (dt, n=1, *, progress=None))]
    fn step(&self, py: Python, dt: f32, n: i64, progress: Option<&Bound<PyAny>>) -> Outcome {
        step::run(py, &self.all(), dt, n, progress)
    }

    /// An attribute of some bodies or joints in every world, by its name: in a new array, or in `out`.
    #[pyo3(signature = (handles, name, *, out=None))]
    fn get<'py>(
        &self,
        py: Python<'py>,
        handles: &Handles,
        name: &str,
        out: Option<Bound<'py, PyAny>>,
    ) -> Object<'py> {
        let (Handles { sort, ids, .. }, shape) = (handles, self.shape(py, handles)?);
        let key = attribute::find(py, *sort, name)?;
        let parts = self.map(py, |_, state| Gathered::read(*sort, &state.world, ids, key))?;
        let all = parts.into_iter().fold(Gathered::default(), Gathered::and);
        arrays::deliver(all.into_array(py, key, &shape)?, out)
    }

    /// Changes an attribute of some bodies or joints in every world. If one value is refused, none is changed.
    fn set(&self, py: Python, handles: &Handles, name: &str, values: &Bound<PyAny>) -> Outcome {
        let key = attribute::find(py, handles.sort, name)?;
        let column = Column::new(key, values, &self.shape(py, handles)?)?;
        self.edit(py, &handles.ids, &Assignment { sort: handles.sort, key, column })
    }

    /// Adds a force to some bodies in every world, for the next step.
    fn apply_force(&self, bodies: &Bound<Bodies>, force: &Bound<PyAny>) -> Outcome {
        self.push(Push::Force, bodies, force)
    }

    /// Adds a torque likewise.
    fn apply_torque(&self, bodies: &Bound<Bodies>, torque: &Bound<PyAny>) -> Outcome {
        self.push(Push::Torque, bodies, torque)
    }

    /// Changes the momentum of some bodies in every world at once.
    fn apply_impulse(&self, bodies: &Bound<Bodies>, impulse: &Bound<PyAny>) -> Outcome {
        self.push(Push::Impulse, bodies, impulse)
    }

    /// Casts rays in every world, from arrays of `[worlds, rays, 2]`. The keywords are those of `World.query`.
    #[pyo3(signature = (origins, directions, max_distance=None, *, layers=None, kinds=None, ignoring_start=false))]
    fn cast_rays<'py>(
        &self,
        origins: &Bound<'py, PyAny>,
        directions: &Bound<PyAny>,
        max_distance: Option<&Bound<PyAny>>,
        layers: Option<u32>,
        kinds: Option<&Bound<PyAny>>,
        ignoring_start: bool,
    ) -> Object<'py> {
        let scope =
            Scope { layers, kinds: Scope::kinds(kinds)?, sensors: None, ignoring_start, excluding: None };
        let (py, rays) = (origins.py(), Rays::new(origins, directions, max_distance, &[self.worlds.len()])?);
        rays.report(py, &self.map(py, |number, state| rays.cast(&scope, &state.world, number))?.concat())
    }

    /// Takes worlds back to how they began: all, or those where a `mask` is true.
    #[pyo3(signature = (mask=None))]
    fn reset(&self, py: Python, mask: Option<&Bound<PyAny>>) -> Outcome {
        let flag = |entry| {
            values::from_python("each entry of the mask", ValueKind::Flag, entry)
                .map(|it| it == Value::Flag(true))
        };
        let mask: Vec<bool> = match mask {
            Some(mask) => arrays::objects("mask", mask, &[self.worlds.len()])?
                .iter()
                .map(flag)
                .collect::<Outcome<_>>()?,
            None => vec![true; self.worlds.len()],
        };
        let reset = |number: usize, state: &mut State| {
            if mask[number] {
                state.reset(&self.starts[number % self.starts.len()]);
            }
            Ok(())
        };
        self.map(py, reset).map(drop)
    }

    /// The time of each world.
    #[getter]
    fn time<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, self.map(py, |_, state| Ok(state.world.time()))?, &[self.worlds.len()])
    }

    fn __len__(&self) -> usize {
        self.worlds.len()
    }

    fn __getitem__(&self, py: Python, index: isize) -> PyResult<Py<World>> {
        let place =
            if index < 0 { self.worlds.len().checked_add_signed(index) } else { Some(index as usize) };
        let missing =
            || PyIndexError::new_err(format!("index {index} is out of {} worlds", self.worlds.len()));
        Ok(place.and_then(|place| self.worlds.get(place)).ok_or_else(missing)?.clone_ref(py))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, &self.worlds)?.try_iter()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let starts: Vec<_> = this.get().starts.iter().cloned().map(World::from).collect();
        (this.get_type().getattr("_unpickle")?, (starts, &this.get().worlds)).into_pyobject(this.py())
    }

    #[staticmethod]
    fn _unpickle(starts: &Bound<PyAny>, worlds: &Bound<PyAny>) -> Outcome<Self> {
        let (py, starts, states) = (starts.py(), states_of(starts)?, states_of(worlds)?);
        if starts.len() != 1 && starts.len() != states.len() {
            return Err(Failure::value("the worlds and their starts differ in number"));
        }
        Self::from_states(py, starts, states)
    }

    fn __repr__(&self) -> String {
        format!("<Worlds of {}>", self.worlds.len())
    }
}
