//! What adds and removes bodies: fills, emitters, sinks and terrain.

use pyo3::prelude::*;
use shingle::ValueKind::Whole;
use shingle::{EmitterId, Error, Fill, Lattice, Properties, Property, SinkId, Terrain, Value};

use crate::arrays;
use crate::description::Description;
use crate::error::{Failure, Outcome, check_count};
use crate::handle::handle_class;
use crate::handles::Bodies;
use crate::shape::Region;
use crate::sort::{Reading, Sort};
use crate::spawn::Template;
use crate::values::{Change, Keywords, changed, choice, count, with_keywords};
use crate::world::World;

/// Declares what an emitter and a sink share: properties, a region, and a count of bodies.
macro_rules! source {
    ($Class:ident($Id:ty): $get:ident, $edit:ident, $remove:ident, $tally:ident = $doc:literal, $shown:expr) => {
        impl Sort for $Class {
            fn declared(&self) -> &'static [Property] {
                shingle::$Class::properties()
            }

            fn readings(&self) -> &'static [Reading] {
                const TALLY: Reading = Reading::new(stringify!($tally), Whole(64), $doc, |world, id| {
                    Ok(world.$get(<$Id>::from_bits(id))?.$tally().into())
                });
                &[TALLY]
            }

            fn shown(&self) -> &'static [&'static str] {
                &$shown
            }

            fn find(&self, world: &shingle::World, id: u64) -> Result<(), Error> {
                world.$get(<$Id>::from_bits(id)).map(drop)
            }

            fn read(&self, world: &shingle::World, id: u64, path: &str) -> Result<Value, Error> {
                world.$get(<$Id>::from_bits(id))?.property(path)
            }

            fn write(&self, world: &mut shingle::World, id: u64, changes: &[Change]) -> Result<(), Error> {
                let new = changed(world.$get(<$Id>::from_bits(id))?.clone(), changes)?;
                world.$edit(<$Id>::from_bits(id), |old| *old = new)
            }

            fn remove(&self, world: &mut shingle::World, id: u64) -> Result<(), Error> {
                world.$remove(<$Id>::from_bits(id))
            }
        }

        #[pymethods]
        impl $Class {
            /// Where it acts.
            #[getter]
            fn region(this: &Bound<Self>) -> Outcome<Region> {
                let handle = this.as_super().get();
                handle.read(this.py(), |world| {
                    Ok(Region(world.$get(<$Id>::from_bits(handle.id))?.region.clone()))
                })
            }

            #[setter]
            fn set_region(this: &Bound<Self>, region: &Region) -> Outcome {
                let (handle, region) = (this.as_super().get(), region.0.clone());
                handle.edit(this.py(), |world| {
                    world.$edit(<$Id>::from_bits(handle.id), |it| it.region = region)
                })
            }
        }
    };
}

handle_class! {
    /// Spawns bodies in a region, at a rate. `World.add_emitter` makes one.
    Emitter(EmitterId)
}
source!(Emitter(EmitterId): emitter, edit_emitter, remove_emitter, emitted = "How many bodies it has emitted.", ["rate", "emitted"]);

handle_class! {
    /// Removes the bodies that touch a region, or those `outside` it. `World.add_sink` makes one.
    Sink(SinkId)
}
source!(Sink(SinkId): sink, edit_sink, remove_sink, removed = "How many bodies it has removed.", ["outside", "removed"]);

#[pymethods]
impl Emitter {
    /// What it emits. It can be given a template or a shape.
    #[getter]
    fn template(this: &Bound<Self>) -> Outcome<Py<Template>> {
        let handle = this.as_super().get();
        let id = EmitterId::from_bits(handle.id);
        let body = handle.read(this.py(), |world| Ok(world.emitter(id)?.template.clone()))?;
        let template = PyClassInitializer::from(Description::new(body));
        Ok(Py::new(this.py(), template.add_subclass(Template))?)
    }

    #[setter]
    fn set_template(this: &Bound<Self>, template: &Bound<PyAny>) -> Outcome {
        let (handle, body) = (this.as_super().get(), Template::body(template, None)?);
        let id = EmitterId::from_bits(handle.id);
        handle.edit(this.py(), |world| world.edit_emitter(id, |emitter| emitter.template = body))
    }
}

/// A shape or a template, or a list of those with their shares.
fn mixture(templates: &Bound<PyAny>) -> Outcome<Vec<(shingle::Body, f32)>> {
    if templates.try_iter().is_err() {
        return Ok(vec![(Template::body(templates, None)?, 1.0)]);
    }
    arrays::list("templates", templates, |entry| {
        let wrong = |_| Failure::expected("each entry", "a template and its share", &entry);
        let (template, share): (Bound<PyAny>, f32) = entry.extract().map_err(wrong)?;
        Ok((Template::body(&template, None)?, share))
    })
}

/// Terrain from a region, or from a grid of numbers or of flags.
fn terrain(ground: &Bound<PyAny>, cell: f32) -> Outcome<Terrain> {
    if let Ok(region) = ground.cast::<Region>() {
        return Ok(Terrain::from_region(region.get().0.clone(), cell));
    }
    let grid = ground.py().import("numpy")?.call_method1("asarray", (ground,))?;
    let wrong = |_| Failure::expected("ground", "a shingle.Region or an array of two axes", ground);
    let [rows, columns]: [usize; 2] = grid.getattr("shape")?.extract().map_err(wrong)?;
    check_count("cells", rows.saturating_mul(columns), Terrain::MAX_CELLS)?;
    let values = arrays::floats("ground", &grid, &[rows, columns])?;
    Ok(if grid.getattr("dtype")?.eq("bool")? {
        Terrain::from_bitmap(columns, values.into_iter().map(|value| value > 0.0), cell)
    } else {
        Terrain::from_values(columns, values, cell)
    })
}

#[pymethods]
impl World {
    /// Fills a region with copies of a shape or a template, or with a list of `(template, share)` mixed at random.
    ///
    /// The `lattice` is `"square"` or `"hexagonal"`, with a `gap` between neighbours. `jitter` moves each body at
    /// random, by up to that share of its room. `radii` gives each ball a random radius between two. It stops at
    /// `limit` bodies. The same `seed` gives the same bodies.
    #[pyo3(signature = (region, template, *, lattice=None, gap=None, jitter=None, radii=None, limit=None, seed=None))]
    fn fill<'py>(
        this: &Bound<'py, Self>,
        region: &Region,
        template: &Bound<PyAny>,
        lattice: Option<&str>,
        gap: Option<f32>,
        jitter: Option<f32>,
        radii: Option<[f32; 2]>,
        limit: Option<i64>,
        seed: Option<u64>,
    ) -> Outcome<Bound<'py, Bodies>> {
        let lattices = [("square", Lattice::Square), ("hexagonal", Lattice::Hexagonal)];
        let mut fill = Fill::mixed(region.0.clone(), mixture(template)?);
        fill = lattice
            .map(|word| choice("lattice", word, lattices))
            .transpose()?
            .into_iter()
            .fold(fill, Fill::lattice);
        fill = gap.into_iter().fold(fill, Fill::gap);
        fill = jitter.into_iter().fold(fill, Fill::jitter);
        fill = radii.into_iter().fold(fill, |fill, [smallest, largest]| fill.radii(smallest, largest));
        fill = limit.map(|limit| count("limit", limit)).transpose()?.into_iter().fold(fill, Fill::limit);
        fill = seed.into_iter().fold(fill, Fill::seed);
        Bodies::of(this, this.get().work(this.py(), 0, |state| Ok(state.world.fill(fill)?))?)
    }

    /// Emits `rate` copies of a shape or a template in a unit of time. The keywords are the attributes of `Emitter`.
    #[pyo3(signature = (region, template, /, **properties))]
    fn add_emitter<'py>(
        this: &Bound<'py, Self>,
        region: &Region,
        template: &Bound<PyAny>,
        properties: Option<&Keywords>,
    ) -> Outcome<Bound<'py, Emitter>> {
        let emitter = shingle::Emitter::new(region.0.clone(), Template::body(template, None)?, 0.0);
        let emitter = with_keywords(emitter, properties)?;
        Emitter::of(this, this.get().edit(this.py(), |world| Ok(world.add_emitter(emitter)?))?)
    }

    /// Removes the bodies that touch a region. The keywords are the attributes of `Sink`.
    #[pyo3(signature = (region, /, **properties))]
    fn add_sink<'py>(
        this: &Bound<'py, Self>,
        region: &Region,
        properties: Option<&Keywords>,
    ) -> Outcome<Bound<'py, Sink>> {
        let sink = with_keywords(shingle::Sink::new(region.0.clone()), properties)?;
        Sink::of(this, this.get().edit(this.py(), |world| Ok(world.add_sink(sink)?))?)
    }

    /// Every emitter.
    #[getter]
    fn emitters<'py>(this: &Bound<'py, Self>) -> Outcome<Vec<Bound<'py, Emitter>>> {
        Emitter::all(this, |world| world.emitters().map(|(id, _)| id).collect())
    }

    /// Every sink.
    #[getter]
    fn sinks<'py>(this: &Bound<'py, Self>) -> Outcome<Vec<Bound<'py, Sink>>> {
        Sink::all(this, |world| world.sinks().map(|(id, _)| id).collect())
    }

    /// Adds ground that can be dug, on a grid of this `cell`, and returns its tiles. The keywords are those of `Body`.
    ///
    /// It is solid inside a region, or where an array of `[rows, columns]` is true or above zero. Row 0 is at the
    /// lowest y, and its first cell's low corner is at `corner`.
    #[pyo3(signature = (ground, cell, *, corner=None, **properties))]
    fn add_terrain<'py>(
        this: &Bound<'py, Self>,
        ground: &Bound<PyAny>,
        cell: f32,
        corner: Option<[f32; 2]>,
        properties: Option<&Keywords>,
    ) -> Outcome<Bound<'py, Bodies>> {
        let tile = with_keywords(shingle::Body::fixed(shingle::Shape::point()), properties)?;
        let terrain = terrain(ground, cell)?.corner(corner.unwrap_or_default()).template(tile);
        Bodies::of(this, this.get().work(this.py(), 0, |state| Ok(state.world.add_terrain(terrain)?))?)
    }

    /// Takes a region out of all terrain, and returns the area that it has lost.
    fn dig(&self, py: Python, region: &Region) -> Outcome<f32> {
        self.edit(py, |world| Ok(world.dig(&region.0)?))
    }

    /// Makes all terrain solid within a region, as far as its grid reaches, and returns the area that it has gained.
    fn fill_terrain(&self, py: Python, region: &Region) -> Outcome<f32> {
        self.edit(py, |world| Ok(world.fill_terrain(&region.0)?))
    }
}
