//! Scene files, snapshots, pickles, built-in scenes and exported frames.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyTuple};
use shingle::export::Frame;
use shingle::{BodyId, SceneInfo, scenes};

use crate::arrays;
use crate::body::Body;
use crate::error::{Failure, Object, Outcome};
use crate::handles::{Bodies, Handles};
use crate::step::warn;
use crate::threads::detached;
use crate::values::{Keywords, choice, count, items};
use crate::world::World;

/// The groups of a scene, by name, as a pickle holds them beside its snapshot.
type Groups = BTreeMap<String, Vec<u64>>;

/// Builds a world, and passes on the warnings about its file.
fn open(py: Python, read: impl FnOnce() -> Outcome<(shingle::World, SceneInfo)> + Send) -> Outcome<World> {
    let (world, info) = detached(py, read)?;
    info.warnings.iter().try_for_each(|warning| warn(&py.get_type::<PyUserWarning>(), warning))?;
    Ok((world, info).into())
}

/// A view that cannot be changed, since to change a copy would do nothing.
fn read_only<'py>(py: Python<'py>, entries: impl IntoPyDict<'py>) -> Object<'py> {
    Ok(py.import("types")?.call_method1("MappingProxyType", (entries.into_py_dict(py)?,))?)
}

#[pymethods]
impl World {
    /// Opens a scene file or a snapshot.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Outcome<Self> {
        open(py, || Ok(viewer::export::load(&path)?))
    }

    /// Writes a scene file, a snapshot or a table, as the name ends in `.toml`, `.snapshot` or `.csv`.
    /// If that fails, an old file stays as it was.
    fn save(&self, py: Python, path: PathBuf) -> Outcome {
        self.work(py, 0, |state| Ok(viewer::export::save(&state.world, &state.info, &path)?))
    }

    /// The world that the text of a scene file describes.
    #[staticmethod]
    fn from_toml(py: Python, text: &str) -> Outcome<Self> {
        open(py, || Ok(shingle::World::from_scene_toml(text)?))
    }

    /// The world as the text of a scene file.
    fn to_toml(&self, py: Python) -> Outcome<String> {
        self.work(py, 0, |state| Ok(state.world.to_scene_toml(&state.info)?))
    }

    /// The world as bytes, from which it resumes bit for bit.
    fn snapshot<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.work(py, 0, |state| Ok(state.world.snapshot_with(&state.info)))?))
    }

    /// The world that a snapshot holds.
    #[staticmethod]
    fn restore(py: Python, snapshot: &[u8]) -> Outcome<Self> {
        open(py, || Ok(shingle::World::restore_with_info(snapshot)?))
    }

    #[staticmethod]
    fn _unpickle(py: Python, snapshot: &[u8], groups: Groups, lineage: u64) -> Outcome<Self> {
        let world = Self::restore(py, snapshot)?;
        let group =
            |(name, ids): (String, Vec<u64>)| (name, ids.into_iter().map(BodyId::from_bits).collect());
        world.with_state(py, |state| {
            (state.info.groups, state.lineage) = (groups.into_iter().map(group).collect(), lineage);
            Ok(())
        })?;
        Ok(world)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, world) = (this.py(), this.get());
        let group = |(name, ids): (&String, &Vec<BodyId>)| {
            (name.clone(), ids.iter().map(|id| id.to_bits()).collect())
        };
        let groups: Groups =
            world.with_state(py, |state| Ok(state.info.groups.iter().map(group).collect()))?;
        (this.get_type().getattr("_unpickle")?, (world.snapshot(py)?, groups, world.lineage(py)?))
            .into_pyobject(py)
    }

    /// One of the built-in scenes, such as `"pile"` or `"mixer"`, with about so many `bodies`.
    #[staticmethod]
    #[pyo3(signature = (name, bodies=None))]
    fn scene(py: Python, name: &str, bodies: Option<i64>) -> Outcome<Self> {
        let recipe = choice("name", name, scenes::all().map(|recipe| (recipe.name, recipe)))?;
        let bodies = bodies.map_or(Ok(recipe.bodies), |bodies| count("bodies", bodies))?;
        open(py, || {
            let (scene, mut info) = (recipe.scene(bodies)?, SceneInfo::default());
            info.view = Some(scene.view);
            Ok((scene.build()?, info))
        })
    }

    /// The bodies that its scene file gave names.
    #[getter]
    fn names<'py>(this: &Bound<'py, Self>) -> Object<'py> {
        let names = this.get().with_state(this.py(), |state| Ok(state.info.names.clone()))?;
        let entries = names.into_iter().map(|(name, id)| Ok((name, Body::of(this, id)?)));
        read_only(this.py(), entries.collect::<Outcome<Vec<_>>>()?)
    }

    /// The fills, rows and soft bodies that its scene file gave names.
    #[getter]
    fn groups<'py>(this: &Bound<'py, Self>) -> Object<'py> {
        let groups = this.get().with_state(this.py(), |state| Ok(state.info.groups.clone()))?;
        let entries = groups.into_iter().map(|(name, ids)| Ok((name, Bodies::of(this, ids)?)));
        read_only(this.py(), entries.collect::<Outcome<Vec<_>>>()?)
    }
}

/// Frames over time: a VTK series for ParaView if the name ends in `.pvd`, or extended XYZ for OVITO and ASE if it
/// ends in `.xyz`. Use it in a `with`, or `close` it. Until then, old files stay as they were.
#[pyclass(module = "shingle")]
pub struct Trajectory {
    path: PathBuf,
    writer: std::sync::Mutex<Option<shingle::export::Trajectory>>,
}

impl Trajectory {
    fn writer(&mut self) -> &mut Option<shingle::export::Trajectory> {
        self.writer.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

#[pymethods]
impl Trajectory {
    #[new]
    fn new(path: PathBuf) -> Outcome<Self> {
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        let is_vtk =
            choice("the name's ending", &ending, [("pvd", true), ("xyz", false), ("extxyz", false)])?;
        let writer = if is_vtk {
            shingle::export::Trajectory::vtk(&path)
        } else {
            shingle::export::Trajectory::xyz(&path)
        };
        Ok(Self { writer: Some(writer?).into(), path })
    }

    /// Writes the world as it is now, and its `stresses` if asked. Each other keyword is a column of your own,
    /// with a value for each of the `bodies`. It is zero for the rest.
    #[pyo3(signature = (world, *, stresses=false, bodies=None, **columns))]
    fn record(
        &mut self,
        world: &Bound<World>,
        stresses: bool,
        bodies: Option<&Bound<Bodies>>,
        columns: Option<&Keywords>,
    ) -> Outcome {
        let column = |(name, values): (String, _)| {
            let missing =
                || Failure::of_type(format!("the column `{name}` needs the `bodies` that it is for"));
            let Handles { world: owner, ids, .. } = bodies.ok_or_else(missing)?.as_super().get();
            owner.get().check_kinship(world.py(), [world.get().lineage(world.py())?])?;
            let values: HashMap<u64, f32> =
                ids.iter().copied().zip(arrays::floats(&name, &values, &[ids.len()])?).collect();
            Ok((name, values))
        };
        let columns = items(columns).map(column).collect::<Outcome<Vec<_>>>()?;
        let writer = self.writer().as_mut().ok_or_else(|| Failure::value("the trajectory is closed"))?;
        world.get().work(world.py(), 0, |state| {
            let mut frame =
                if stresses { Frame::with_stress_of(&state.world) } else { Frame::of(&state.world) };
            for (name, values) in &columns {
                frame = frame.with_column(name, |id| values.get(&id.to_bits()).copied().unwrap_or(0.0))?;
            }
            Ok(writer.record(&frame)?)
        })
    }

    /// Puts the files in place of any old ones.
    fn close(&mut self) -> Outcome {
        Ok(self.writer().take().map_or(Ok(()), shingle::export::Trajectory::finish)?)
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    /// A run that was interrupted keeps the frames that it has.
    #[pyo3(signature = (*_exception))]
    fn __exit__(&mut self, _exception: &Bound<PyAny>) -> Outcome {
        self.close()
    }

    fn __repr__(&self) -> String {
        format!("<Trajectory {:?}>", self.path)
    }
}
