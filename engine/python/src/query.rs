//! Asking where bodies are.

use pyo3::prelude::*;
use rayon::prelude::*;
use shingle::{BodyId, BodyKind, Error, QueryHit, Vec2};

use crate::arrays::{self, array, pair, vector_array};
use crate::body::Body;
use crate::error::{Failure, Object, Outcome, at_index};
use crate::handles::Bodies;
use crate::reports::record;
use crate::shape::{Region, Shape};
use crate::spawn::KINDS;
use crate::values::choice;
use crate::world::World;

/// Which bodies a query finds.
pub struct Scope {
    pub layers: Option<u32>,
    pub kinds: Option<Vec<BodyKind>>,
    pub sensors: Option<bool>,
    pub ignoring_start: bool,
    pub excluding: Option<BodyId>,
}

impl Scope {
    /// The kinds that some words name, or one word.
    pub fn kinds(words: Option<&Bound<PyAny>>) -> Outcome<Option<Vec<BodyKind>>> {
        let kind = |word: Bound<PyAny>| {
            choice(
                "each kind",
                word.extract().map_err(|_| Failure::expected("each kind", "a string", &word))?,
                KINDS,
            )
        };
        let kinds = |words: &Bound<PyAny>| match words.extract::<&str>() {
            Ok(_) => kind(words.clone()).map(|kind| vec![kind]),
            Err(_) => arrays::list("kinds", words, kind),
        };
        words.map(kinds).transpose()
    }

    fn of<'a>(&self, world: &'a shingle::World) -> shingle::Query<'a> {
        let mut query = world.query().ignoring_start(self.ignoring_start);
        query = self.layers.into_iter().fold(query, shingle::Query::on_layers);
        query = self.kinds.iter().fold(query, |query, kinds| query.kinds(kinds.iter().copied()));
        query = self.sensors.into_iter().fold(query, shingle::Query::sensors);
        self.excluding.into_iter().fold(query, shingle::Query::excluding)
    }
}

/// Many rays: in one world, or as many in each of several.
pub struct Rays {
    origins: Vec<Vec2>,
    directions: Vec<Vec2>,
    max_distances: Vec<f32>,
    /// The axes of the worlds, and then that of the rays.
    shape: Vec<usize>,
}

impl Rays {
    /// Spreads the arguments over each other, and over the axes of the `worlds`.
    pub fn new(
        origins: &Bound<PyAny>,
        directions: &Bound<PyAny>,
        max_distance: Option<&Bound<PyAny>>,
        worlds: &[usize],
    ) -> Outcome<Self> {
        let count = origins
            .py()
            .import("shingle._arrays")?
            .call_method1("ray_count", (origins, directions))?
            .extract()?;
        let shape = [worlds, &[count]].concat();
        let origins = arrays::vectors("origins", origins, &shape)?;
        let directions = arrays::vectors("directions", directions, &shape)?;
        let max_distances = match max_distance {
            Some(distance) => arrays::floats("max_distance", distance, &shape)?,
            None => vec![f32::INFINITY; origins.len()],
        };
        Ok(Self { origins, directions, max_distances, shape })
    }

    /// How many each world has.
    pub fn count(&self) -> usize {
        self.shape[self.shape.len() - 1]
    }

    /// Casts those of the world that has this number.
    pub fn cast(
        &self,
        scope: &Scope,
        world: &shingle::World,
        number: usize,
    ) -> Outcome<Vec<Option<QueryHit>>> {
        let (query, first) = (scope.of(world), number * self.count());
        // Otherwise the first ray would build the index, while the other threads waited for it.
        world.prepare_queries();
        let cast = |ray| {
            query
                .cast_ray(self.origins[ray], self.directions[ray], self.max_distances[ray])
                .map_err(at_index(ray - first))
        };
        (first..first + self.count()).into_par_iter().with_min_len(256).map(cast).collect()
    }

    /// The table of what they met.
    pub fn report<'py>(&self, py: Python<'py>, hits: &[Option<QueryHit>]) -> Object<'py> {
        let vectors = |read: fn(&QueryHit) -> Vec2| {
            vector_array(py, hits.iter().map(|it| it.as_ref().map_or(Vec2::NAN, read)), &self.shape)
        };
        let distances =
            hits.iter().zip(&self.max_distances).map(|(hit, &most)| hit.map_or(most, |it| it.distance));
        record!(
            py,
            RayHits {
                hit: array(py, hits.iter().map(Option::is_some).collect(), &self.shape)?,
                distance: array(py, distances.collect(), &self.shape)?,
                point: vectors(|hit| hit.point)?,
                normal: vectors(|hit| hit.normal)?,
                body_id: array(
                    py,
                    hits.iter().map(|it| it.map_or(u64::MAX, |it| it.body.to_bits())).collect(),
                    &self.shape
                )?,
            }
        )
    }
}

/// Finds bodies by their exact outlines, in the world as it is at each call. `World.query` makes one.
#[pyclass(frozen, module = "shingle")]
pub struct Query {
    world: Py<World>,
    scope: Scope,
}

impl Query {
    fn ask<T>(&self, py: Python, ask: impl FnOnce(shingle::Query) -> Result<T, Error>) -> Outcome<T> {
        self.world.get().read(py, |world| Ok(ask(self.scope.of(world))?))
    }

    fn report<'py>(&self, py: Python<'py>, hit: QueryHit) -> Object<'py> {
        record!(
            py,
            QueryHit {
                body: Body::of(self.world.bind(py), hit.body)?,
                piece: hit.piece,
                point: pair(hit.point),
                normal: pair(hit.normal),
                distance: hit.distance,
            }
        )
    }

    fn first<'py>(
        &self,
        py: Python<'py>,
        ask: impl FnOnce(shingle::Query) -> Result<Option<QueryHit>, Error>,
    ) -> Outcome<Option<Bound<'py, PyAny>>> {
        self.ask(py, ask)?.map(|hit| self.report(py, hit)).transpose()
    }
}

fn or_endless(distance: Option<f32>) -> f32 {
    distance.unwrap_or(f32::INFINITY)
}

#[pymethods]
impl Query {
    /// The bodies that cover a point.
    fn at_point<'py>(&self, py: Python<'py>, point: [f32; 2]) -> Outcome<Bound<'py, Bodies>> {
        Bodies::of(self.world.bind(py), self.ask(py, |query| query.at_point(point))?)
    }

    /// The bodies that touch a region.
    fn in_region<'py>(&self, py: Python<'py>, region: &Region) -> Outcome<Bound<'py, Bodies>> {
        let region = &region.0;
        Bodies::of(
            self.world.bind(py),
            self.ask(py, |it| it.in_shape(region.shape(), region.position(), region.angle()))?,
        )
    }

    /// The nearest surface to a point.
    #[pyo3(signature = (point, max_distance=None))]
    fn nearest<'py>(
        &self,
        py: Python<'py>,
        point: [f32; 2],
        max_distance: Option<f32>,
    ) -> Outcome<Option<Bound<'py, PyAny>>> {
        self.first(py, |query| query.nearest(point, or_endless(max_distance)))
    }

    /// The first body that a ray meets. The length of the direction does not count.
    #[pyo3(signature = (origin, direction, max_distance=None))]
    fn cast_ray<'py>(
        &self,
        py: Python<'py>,
        origin: [f32; 2],
        direction: [f32; 2],
        max_distance: Option<f32>,
    ) -> Outcome<Option<Bound<'py, PyAny>>> {
        self.first(py, |query| query.cast_ray(origin, direction, or_endless(max_distance)))
    }

    /// Where a ray first meets each body on its way, the nearest first.
    #[pyo3(signature = (origin, direction, max_distance=None))]
    fn cast_ray_all<'py>(
        &self,
        py: Python<'py>,
        origin: [f32; 2],
        direction: [f32; 2],
        max_distance: Option<f32>,
    ) -> Outcome<Vec<Bound<'py, PyAny>>> {
        let hits = self.ask(py, |query| query.cast_ray_all(origin, direction, or_endless(max_distance)))?;
        hits.into_iter().map(|hit| self.report(py, hit)).collect()
    }

    /// Many rays at once. Each argument is an array with a row for each ray, or one value for all.
    #[pyo3(signature = (origins, directions, max_distance=None))]
    fn cast_rays<'py>(
        &self,
        origins: &Bound<'py, PyAny>,
        directions: &Bound<PyAny>,
        max_distance: Option<&Bound<PyAny>>,
    ) -> Object<'py> {
        let (py, rays) = (origins.py(), Rays::new(origins, directions, max_distance, &[])?);
        rays.report(
            py,
            &self.world.get().work(py, rays.count(), |state| rays.cast(&self.scope, &state.world, 0))?,
        )
    }

    /// The first body that a shape meets as it slides from a pose, without turning.
    #[pyo3(signature = (shape, position, direction, max_distance=None, *, angle=0.0))]
    fn cast_shape<'py>(
        &self,
        py: Python<'py>,
        shape: &Shape,
        position: [f32; 2],
        direction: [f32; 2],
        max_distance: Option<f32>,
        angle: f32,
    ) -> Outcome<Option<Bound<'py, PyAny>>> {
        self.first(py, |query| {
            query.cast_shape(&shape.0, position, angle, direction, or_endless(max_distance))
        })
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("<Query of {}>", self.world.bind(py).repr()?))
    }
}

#[pymethods]
impl World {
    /// Starts a query, which can be kept. It finds only bodies on some `layers` or of some `kinds`, if those are given,
    /// finds `sensors` only if told to, and can be `excluding` one body. If it is `ignoring_start`, casts pass over
    /// what they start in touch with.
    #[pyo3(signature = (*, layers=None, kinds=None, sensors=None, ignoring_start=false, excluding=None))]
    fn query(
        this: &Bound<Self>,
        layers: Option<u32>,
        kinds: Option<&Bound<PyAny>>,
        sensors: Option<bool>,
        ignoring_start: bool,
        excluding: Option<&Bound<Body>>,
    ) -> Outcome<Query> {
        let excluding = excluding.map(|body| Body::id_in(body, this)).transpose()?;
        let scope = Scope { layers, kinds: Scope::kinds(kinds)?, sensors, ignoring_start, excluding };
        Ok(Query { world: this.clone().unbind(), scope })
    }
}
