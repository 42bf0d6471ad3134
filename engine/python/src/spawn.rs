//! Descriptions of bodies, and adding them to a world.

use pyo3::prelude::*;
use rayon::prelude::*;
use shingle::{BodyKind, Error, Properties, Value};

use crate::arrays;
use crate::body::Body;
use crate::bulk::Column;
use crate::description::{Description, Fluid};
use crate::error::{Failure, Outcome, at_index};
use crate::handles::Bodies;
use crate::shape::Shape;
use crate::sort::Key;
use crate::values::{Keywords, changed, choice, find, items, with_keywords};
use crate::world::World;

/// The word for each kind of body.
pub const KINDS: [(&str, BodyKind); 3] =
    [("dynamic", BodyKind::Dynamic), ("kinematic", BodyKind::Kinematic), ("fixed", BodyKind::Fixed)];

/// A body that is in no world, to spawn, emit or fill with. The keywords are its attributes.
#[pyclass(extends = Description, frozen, module = "shingle")]
pub struct Template;

/// A plain body of the kind that the keywords name. The kind comes first, as the default material follows from it.
fn plain(shape: shingle::Shape, keywords: Option<&Keywords>) -> Outcome<shingle::Body> {
    let kind = match keywords.map(|it| it.get_item("kind")).transpose()?.flatten() {
        Some(word) => {
            choice("kind", word.extract().map_err(|_| Failure::expected("kind", "a string", &word))?, KINDS)?
        }
        None => BodyKind::Dynamic,
    };
    Ok(shingle::Body::new(kind, shape))
}

impl Template {
    fn holding(body: shingle::Body, keywords: Option<&Keywords>) -> PyResult<PyClassInitializer<Self>> {
        Ok(PyClassInitializer::from(Description::new(with_keywords(body, keywords)?)).add_subclass(Self))
    }

    fn value(this: &Bound<Self>) -> shingle::Body {
        this.as_super().get().value()
    }

    /// The body that a template describes, or a plain one of a shape. The keywords are not yet applied.
    pub fn body(what: &Bound<PyAny>, keywords: Option<&Keywords>) -> Outcome<shingle::Body> {
        match (what.cast::<Shape>(), what.cast::<Self>()) {
            (Ok(shape), _) => plain(shape.get().0.clone(), keywords),
            (_, Ok(template)) => Ok(Self::value(template)),
            _ => Err(Failure::expected("the body", "a shingle.Shape or a shingle.Template", what)),
        }
    }

    /// What it would be with no keyword but its kind.
    pub fn usual(this: &Bound<Self>) -> shingle::Body {
        let word = this.as_super().get().read("kind");
        let kind = KINDS.into_iter().find(|&(it, _)| word == Ok(Value::from(it))).unwrap_or(KINDS[0]).1;
        shingle::Body::new(kind, Self::value(this).outline().clone())
    }
}

#[pymethods]
impl Template {
    #[new]
    #[pyo3(signature = (shape, **properties))]
    fn new(shape: &Shape, properties: Option<&Keywords>) -> PyResult<PyClassInitializer<Self>> {
        Self::holding(plain(shape.0.clone(), properties)?, properties)
    }

    /// A body for a `Character` to move: dynamic, but with no gravity, friction or turning.
    #[staticmethod]
    #[pyo3(signature = (shape, **properties))]
    fn character(py: Python, shape: &Shape, properties: Option<&Keywords>) -> PyResult<Py<Self>> {
        Py::new(py, Self::holding(shingle::Body::character(shape.0.clone()), properties)?)
    }

    /// Its outline.
    #[getter]
    fn shape(this: &Bound<Self>) -> Shape {
        Shape(Self::value(this).outline().clone())
    }
}

#[pymethods]
impl Fluid {
    /// One particle, which stands for a square of this fluid with sides of `spacing`.
    #[pyo3(signature = (spacing, **properties))]
    fn particle(this: &Bound<Self>, spacing: f32, properties: Option<&Keywords>) -> PyResult<Py<Template>> {
        let particle = this.as_super().get().value::<shingle::Fluid>().particle(spacing);
        Py::new(this.py(), Template::holding(particle, properties)?)
    }
}

impl World {
    /// Adds a body at each position. `start` gives the body of a row, before the keywords' entries for that row.
    fn spawn_rows<'py>(
        this: &Bound<'py, Self>,
        position: &Bound<PyAny>,
        keywords: Option<&Keywords>,
        start: impl Fn(usize) -> shingle::Body + Sync,
    ) -> Outcome<Bound<'py, Bodies>> {
        let (py, positions) = (this.py(), arrays::points("position", position)?);
        let count = positions.len();
        let column = |(name, value): (String, _)| {
            let kind = find(py, shingle::Body::properties(), &name)?.kind;
            Column::new(Key { path: &name, kind, reading: None }, &value, &[count])
        };
        let columns = items(keywords).map(column).collect::<Outcome<Vec<_>>>()?;
        let body = |row: usize| -> Result<_, Error> {
            let change = |body, column: &Column| column.with(row, |changes| changed(body, changes));
            columns.iter().try_fold(start(row).position(positions[row]), change)
        };
        let ids = this.get().work(py, count, |state| {
            // Each is made twice, since to keep a million descriptions would take more memory than their world.
            let fault = |row| body(row).and_then(|it| it.validate()).map_err(at_index(row)).err();
            (0..count).into_par_iter().find_map_first(fault).map_or(Ok(()), Err)?;
            Ok(state.world.spawn_all((0..count).map(|row| body(row).expect("it was just made")))?)
        })?;
        Bodies::of(this, ids)
    }
}

#[pymethods]
impl World {
    /// Adds a body of a shape, or a copy of a template. The keywords are the attributes of `Body`.
    #[pyo3(signature = (shape, /, **properties))]
    fn spawn<'py>(
        this: &Bound<'py, Self>,
        shape: &Bound<PyAny>,
        properties: Option<&Keywords>,
    ) -> Outcome<Bound<'py, Body>> {
        let body = with_keywords(Template::body(shape, properties)?, properties)?;
        Body::of(this, this.get().edit(this.py(), |world| Ok(world.spawn(body)?))?)
    }

    /// Adds a body at each position: all of one shape or template, or each of its own shape.
    ///
    /// Each keyword but `kind` is one value, or an array with one for each body. If a body is refused, none is added.
    #[pyo3(signature = (shape, /, position, **properties))]
    fn spawn_many<'py>(
        this: &Bound<'py, Self>,
        shape: &Bound<PyAny>,
        position: &Bound<PyAny>,
        properties: Option<&Keywords>,
    ) -> Outcome<Bound<'py, Bodies>> {
        if shape.try_iter().is_err() {
            let body = Template::body(shape, properties)?;
            return Self::spawn_rows(this, position, properties, |_| body.clone());
        }
        let (shapes, count) = (Shape::list(shape)?, arrays::rows("position", position)?);
        if shapes.len() != count {
            return Err(Failure::value(format!("there are {} shapes for {count} positions", shapes.len())));
        }
        let body = plain(shingle::Shape::point(), properties)?;
        Self::spawn_rows(this, position, properties, |row| body.clone().shape(shapes[row].clone()))
    }

    /// As `spawn_many`, for balls of one radius or of an array of them.
    #[pyo3(signature = (radius, position, **properties))]
    fn spawn_balls<'py>(
        this: &Bound<'py, Self>,
        radius: &Bound<PyAny>,
        position: &Bound<PyAny>,
        properties: Option<&Keywords>,
    ) -> Outcome<Bound<'py, Bodies>> {
        let radii = arrays::floats("radius", radius, &[arrays::rows("position", position)?])?;
        let body = plain(shingle::Shape::point(), properties)?;
        Self::spawn_rows(this, position, properties, |row| {
            body.clone().shape(shingle::Shape::ball(radii[row]))
        })
    }
}
