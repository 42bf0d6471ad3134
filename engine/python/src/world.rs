//! The world, and the lock that every call goes through.

use std::hash::{BuildHasher, RandomState};
use std::process;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use shingle::{Bounds, Cap, SceneInfo, Settings, Value};

use crate::arrays::{Pair, pair};
use crate::body::Body;
use crate::error::{Failure, Outcome};
use crate::handles::Bodies;
use crate::step::EventLog;
use crate::threads::{guarded, pool};
use crate::values::{Keywords, show, with_keywords};

/// A job over more bodies or items than this gains from other threads, and so does a step that takes longer.
/// Waking those takes tens of microseconds.
const MANY: usize = 4096;
const LONG_STEP: Duration = Duration::from_micros(300);

/// All that a [`World`] holds.
#[derive(Clone)]
pub struct State {
    pub world: shingle::World,
    /// The names and the view that came with a scene.
    pub info: SceneInfo,
    /// A number that its copies share. In any other world, its handles would name unrelated things.
    pub lineage: u64,
    pub log: EventLog,
    /// The caps that the user has been warned of.
    pub warned: Vec<Cap>,
}

impl State {
    /// Takes on the state of another, in the memory that it has.
    pub fn reset(&mut self, other: &Self) {
        self.world.clone_from(&other.world);
        self.info.clone_from(&other.info);
        self.log.clone_from(&other.log);
    }

    fn is_large(&self) -> bool {
        self.world.columns().awake > MANY || self.world.stats().total_time() > LONG_STEP
    }
}

/// Bodies, joints and all else that is stepped together. The keywords are its attributes.
///
/// It has no gravity until it is given one. `bounds` are the low and the high corner of a box that closes it in.
/// `wrap` says, for x and for y, whether the two ends are joined in a seam, in place of their walls.
#[pyclass(frozen, weakref, module = "shingle")]
pub struct World {
    state: Mutex<State>,
    /// Held by the thread that is next to have the state. Without it, a long run would take that back after every pause.
    turn: Mutex<()>,
    /// The process that last gave it a long job. A fork amid one leaves the lock taken in the child, for good.
    process: AtomicU32,
}

impl From<State> for World {
    fn from(state: State) -> Self {
        Self { state: Mutex::new(state), turn: Mutex::new(()), process: process::id().into() }
    }
}

impl From<(shingle::World, SceneInfo)> for World {
    fn from((world, info): (shingle::World, SceneInfo)) -> Self {
        let lineage = RandomState::new().hash_one(process::id());
        State { world, info, lineage, log: EventLog::default(), warned: Vec::new() }.into()
    }
}

impl World {
    /// Lends the state for a short job, which keeps the interpreter.
    #[inline]
    pub fn with_state<T>(&self, py: Python, work: impl FnOnce(&mut State) -> Outcome<T>) -> Outcome<T> {
        let mut state = self.state.try_lock().or_else(|_| {
            self.claim(process::id())?;
            let _turn = self.turn.lock_py_attached(py);
            Outcome::Ok(self.state.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner))
        })?;
        guarded(|| work(&mut state))
    }

    /// Notes that this process may hold the lock for long, unless a thread that it did not inherit holds it.
    fn claim(&self, process: u32) -> Outcome {
        if self.process.load(Relaxed) != process
            && (self.state.try_lock().is_err() || self.turn.try_lock().is_err())
        {
            return Err(PyRuntimeError::new_err(
                "another thread was using this world when the process forked",
            )
            .into());
        }
        self.process.store(process, Relaxed);
        Ok(())
    }

    /// What it shares with its copies.
    pub fn lineage(&self, py: Python) -> Outcome<u64> {
        self.with_state(py, |state| Ok(state.lineage))
    }

    /// Refuses its handles for worlds of these lineages, unless one is its own.
    pub fn check_kinship(&self, py: Python, lineages: impl IntoIterator<Item = u64>) -> Outcome {
        let own = self.lineage(py)?;
        let unrelated =
            || Failure::value("those handles are of another world, and not of a copy of this one");
        lineages.into_iter().find(|&lineage| lineage == own).map(drop).ok_or_else(unrelated)
    }

    /// Reads the engine's world.
    #[inline]
    pub fn read<T>(&self, py: Python, read: impl FnOnce(&shingle::World) -> Outcome<T>) -> Outcome<T> {
        self.with_state(py, |state| read(&state.world))
    }

    /// Changes it.
    #[inline]
    pub fn edit<T>(&self, py: Python, edit: impl FnOnce(&mut shingle::World) -> Outcome<T>) -> Outcome<T> {
        self.with_state(py, |state| edit(&mut state.world))
    }

    /// Lends the state for a long job over so many `items`, and lets other Python threads run meanwhile.
    pub fn work<T: Send>(
        &self,
        py: Python,
        items: usize,
        work: impl FnOnce(&mut State) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        Self::work_on_all(py, &[self], items, |states| work(states[0]))
    }

    /// The same for several worlds. The calling thread takes the locks: a thread of the pool that waited for one
    /// might be the very thread that holds it, further up its stack.
    pub fn work_on_all<T: Send>(
        py: Python,
        worlds: &[&Self],
        items: usize,
        work: impl FnOnce(&mut [&mut State]) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        let process = process::id();
        worlds.iter().try_for_each(|world| world.claim(process))?;
        let is_large = match worlds {
            [world] => items > MANY || world.with_state(py, |state| Ok(state.is_large()))?,
            _ => true,
        };
        let pool = is_large.then(|| pool(py)).transpose()?;
        py.detach(|| {
            let mut guards: Vec<MutexGuard<State>> = worlds
                .iter()
                .map(|world| {
                    let _turn = world.turn.lock();
                    world.state.lock().unwrap_or_else(PoisonError::into_inner)
                })
                .collect();
            let mut states: Vec<&mut State> = guards.iter_mut().map(|guard| &mut **guard).collect();
            guarded(|| match pool {
                Some(pool) => pool.install(|| work(&mut states)),
                None => work(&mut states),
            })
        })
    }
}

type Corners = [[f32; 2]; 2];

fn no_bounds() -> Failure {
    Failure::value("only a world that has `bounds` can `wrap`")
}

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (*, bounds=None, wrap=None, **settings))]
    fn new(bounds: Option<Corners>, wrap: Option<[bool; 2]>, settings: Option<&Keywords>) -> Outcome<Self> {
        let start = match (bounds, wrap.unwrap_or_default()) {
            (Some([low, high]), [x, y]) => Settings::default().bounds(Bounds::new(low, high).wrapping(x, y)),
            (None, [false, false]) => Settings::default(),
            (None, _) => return Err(no_bounds()),
        };
        let settings = with_keywords(start, settings)?;
        guarded(|| Ok((shingle::World::new(settings)?, SceneInfo::default()).into()))
    }

    /// The low and the high corner of the box that closes it in, if there is one.
    #[getter]
    fn bounds(&self, py: Python) -> Outcome<Option<(Pair, Pair)>> {
        self.read(py, |world| Ok(world.bounds().map(|bounds| bounds.corners().map(pair).into())))
    }

    #[setter]
    fn set_bounds(&self, py: Python, corners: Option<Corners>) -> Outcome {
        self.edit(py, |world| {
            let like_old = |new: Bounds| {
                world.bounds().map_or(new, |old| {
                    new.wrapping(old.wraps()[0], old.wraps()[1]).material(old.wall_material())
                })
            };
            Ok(world.set_bounds(corners.map(|[low, high]| like_old(Bounds::new(low, high))))?)
        })
    }

    /// Whether the bounds wrap around in x, and whether in y.
    #[getter]
    fn wrap(&self, py: Python) -> Outcome<(bool, bool)> {
        self.read(py, |world| Ok(world.bounds().map_or([false; 2], |bounds| bounds.wraps()).into()))
    }

    #[setter]
    fn set_wrap(&self, py: Python, wrap: [bool; 2]) -> Outcome {
        self.edit(py, |world| {
            let bounds = world.bounds().ok_or_else(no_bounds)?;
            Ok(world.set_bounds(Some(bounds.wrapping(wrap[0], wrap[1])))?)
        })
    }

    /// The sum of all steps so far.
    #[getter]
    fn time(&self, py: Python) -> Outcome<f64> {
        self.read(py, |world| Ok(world.time()))
    }

    /// Every body but the walls of the bounds, in the order of their ids.
    #[getter]
    fn bodies<'py>(this: &Bound<'py, Self>) -> Outcome<Bound<'py, Bodies>> {
        let mut ids: Vec<_> = this.get().read(this.py(), |world| {
            Ok(world.bodies().map(|body| body.id()).filter(|&id| Some(id) != world.walls()).collect())
        })?;
        ids.sort_unstable_by_key(|id| id.to_bits());
        Bodies::of(this, ids)
    }

    /// The body that stands for the walls of the bounds in contacts and queries. A change to those makes a new one.
    #[getter]
    fn wall_body<'py>(this: &Bound<'py, Self>) -> Outcome<Option<Bound<'py, Body>>> {
        this.get().read(this.py(), |world| Ok(world.walls()))?.map(|id| Body::of(this, id)).transpose()
    }

    /// The bodies that are dynamic and enabled, in the order of their ids.
    #[getter]
    fn dynamic_bodies<'py>(this: &Bound<'py, Self>) -> Outcome<Bound<'py, Bodies>> {
        let mut ids = this.get().read(this.py(), |world| Ok(world.columns().id.to_vec()))?;
        ids.sort_unstable_by_key(|id| id.to_bits());
        Bodies::of(this, ids)
    }

    /// A hash of every body's handle, pose and velocity. It is the same as in Rust.
    fn state_hash(&self, py: Python) -> Outcome<u64> {
        self.read(py, |world| Ok(world.state_hash()))
    }

    /// Wakes every sleeping body.
    fn wake_all(&self, py: Python) -> Outcome {
        self.edit(py, |world| {
            world.wake_all();
            Ok(())
        })
    }

    /// Makes a point the new origin, by taking it off every position.
    fn shift_origin(&self, py: Python, new_origin: [f32; 2]) -> Outcome {
        self.edit(py, |world| Ok(world.shift_origin(new_origin)?))
    }

    /// Where the origin is, in the coordinates that the world began with.
    #[getter]
    fn origin(&self, py: Python) -> Outcome<(f64, f64)> {
        self.read(py, |world| Ok(world.origin().into()))
    }

    /// A world that goes on as this one would, bit for bit.
    pub fn copy(&self, py: Python) -> Outcome<Self> {
        self.work(py, 0, |state| Ok(state.clone().into()))
    }

    fn __copy__(&self, py: Python) -> Outcome<Self> {
        self.copy(py)
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Outcome<Self> {
        self.copy(_memo.py())
    }

    fn __repr__(&self, py: Python) -> Outcome<String> {
        self.read(py, |world| {
            let (gravity, time) = (show(&Value::from(world.gravity())), world.time() as f32);
            Ok(format!(
                "<World bodies={} joints={} gravity={gravity} time={time:?}>",
                world.len() - usize::from(world.walls().is_some()),
                world.joint_count()
            ))
        })
    }
}
