//! Ropes, cloth, soft solids and blobs.

use pyo3::prelude::*;
use shingle::ValueKind::{Flag, Number, Pair, Whole};
use shingle::{Error, Properties, SoftBodyId, SoftBodyRef};

use crate::arrays::{self, points, vector_array};
use crate::body::Body;
use crate::error::{Failure, Outcome};
use crate::handle::handle_class;
use crate::handles::{Bodies, Joints};
use crate::sort::{Reading, Sort};
use crate::values::{self, Keywords, changed, count, items};
use crate::world::World;

handle_class! {
    /// A body of balls and joints, which `World.add_rope`, `add_cloth`, `add_solid` and `add_blob` make.
    ///
    /// They share these keywords:
    ///
    /// - `density` or `mass`, of the whole, and its `velocity` and `user_data`.
    /// - `frequency`, at which the whole wobbles, and the `damping_ratio` of that.
    /// - `max_stretch` of a link, in multiples of its length, and the `tear_force` at which it tears.
    /// - `point_radius`, and a blob's `inflation`: the area that it keeps, over that of its ring.
    /// - `pins`: positions, whose nearest points are fixed. `ties`: pairs of a position and a body to hinge it to.
    /// - Any other attribute of `Body`, such as `friction`, for each of its points.
    SoftBody(SoftBodyId)
}

fn soft(world: &shingle::World, id: u64) -> Result<SoftBodyRef<'_>, Error> {
    world.soft_body(SoftBodyId::from_bits(id))
}

const READINGS: &[Reading] = &[
    Reading::new("center_of_mass", Pair, "The centre of mass of its points.", |world, id| {
        Ok(soft(world, id)?.center_of_mass().into())
    }),
    Reading::new("area", Number, "The area inside its outline, or zero if that is open.", |world, id| {
        Ok(soft(world, id)?.area().unwrap_or(0.0).into())
    }),
    Reading::new("rest_area", Number, "That area at rest.", |world, id| {
        Ok(soft(world, id)?.rest_area().into())
    }),
    Reading::new("torn", Flag, "Whether it has lost a link or a point.", |world, id| {
        Ok(soft(world, id)?.is_torn().into())
    }),
    Reading::new("user_data", Whole(64), "The user's number.", |world, id| {
        Ok(soft(world, id)?.user_data().into())
    }),
];

impl Sort for SoftBody {
    fn readings(&self) -> &'static [Reading] {
        READINGS
    }

    fn shown(&self) -> &'static [&'static str] {
        &["center_of_mass", "torn"]
    }

    fn find(&self, world: &shingle::World, id: u64) -> Result<(), Error> {
        soft(world, id).map(drop)
    }

    fn remove(&self, world: &mut shingle::World, id: u64) -> Result<(), Error> {
        world.remove_soft_body(SoftBodyId::from_bits(id))
    }
}

impl SoftBody {
    fn read<'a, 'py, T>(
        this: &'a Bound<'py, Self>,
        read: impl FnOnce(SoftBodyRef) -> T,
    ) -> Outcome<(&'a Bound<'py, World>, T)> {
        let handle = this.as_super().get();
        Ok((handle.world.bind(this.py()), handle.read(this.py(), |world| soft(world, handle.id).map(read))?))
    }
}

#[pymethods]
impl SoftBody {
    /// Its points that are left: those of the skin in order, and then the others.
    #[getter]
    fn points<'py>(this: &Bound<'py, Self>) -> Outcome<Bound<'py, Bodies>> {
        let (world, points) = Self::read(this, |soft| soft.points().collect::<Vec<_>>())?;
        Bodies::of(world, points)
    }

    /// Its links that are not torn, in the same order.
    #[getter]
    fn links<'py>(this: &Bound<'py, Self>) -> Outcome<Bound<'py, Joints>> {
        let (world, links) = Self::read(this, |soft| soft.links().collect::<Vec<_>>())?;
        Joints::of(world, links)
    }

    /// The point that is now nearest to a position, to grab or join.
    fn nearest_point<'py>(this: &Bound<'py, Self>, position: [f32; 2]) -> Outcome<Bound<'py, Body>> {
        let (world, point) = Self::read(this, |soft| soft.nearest_point(position))?;
        Body::of(world, point)
    }

    /// Its skin, as arrays of points: one while that is whole, and one for each piece once it is torn.
    /// A closed one ends on its first point.
    fn outlines<'py>(this: &Bound<'py, Self>) -> Outcome<Vec<Bound<'py, PyAny>>> {
        let line = |mut outline: shingle::SoftOutline| {
            outline.points.extend(outline.points.first().copied().filter(|_| outline.closed));
            vector_array(this.py(), outline.points.iter().copied(), &[outline.points.len()])
        };
        Self::read(this, |soft| soft.outlines())?.1.into_iter().map(line).collect()
    }
}

/// Applies one keyword.
fn with_keyword(
    world: &Bound<World>,
    soft: shingle::SoftBody,
    name: &str,
    value: &Bound<PyAny>,
) -> Outcome<shingle::SoftBody> {
    let wrong = |expected| move |_: PyErr| Failure::expected(name, expected, value);
    let number = || value.extract::<f32>().map_err(wrong("a number"));
    Ok(match name {
        "density" => soft.density(number()?),
        "mass" => soft.mass(number()?),
        "frequency" => soft.frequency(number()?),
        "damping_ratio" => soft.damping_ratio(number()?),
        "max_stretch" => soft.max_stretch(number()?),
        "tear_force" => soft.tear_force(number()?),
        "point_radius" => soft.point_radius(number()?),
        "inflation" => soft.inflation(number()?),
        "user_data" => soft.user_data(value.extract().map_err(wrong("a whole number, zero or more"))?),
        "pins" => points(name, value)?.into_iter().fold(soft, shingle::SoftBody::pin),
        "ties" => {
            let tie = |entry: Bound<PyAny>| {
                let (position, body): ([f32; 2], Bound<Body>) =
                    entry.extract().map_err(wrong("pairs of a position and a body"))?;
                Ok((position, Body::id_in(&body, world)?))
            };
            arrays::list(name, value, tie)?
                .into_iter()
                .fold(soft, |soft, (position, body)| soft.tie(position, body))
        }
        _ => {
            let changes = values::changes(
                name,
                values::find(world.py(), shingle::Body::properties(), name)?.kind,
                value,
            )?;
            let mut outcome = Ok(());
            let soft = soft.each_point(|point| {
                changed(point.clone(), &changes).map_err(|it| outcome = Err(it)).unwrap_or(point)
            });
            outcome.map(|()| soft)?
        }
    })
}

impl World {
    fn add_soft_body<'py>(
        this: &Bound<'py, Self>,
        soft: shingle::SoftBody,
        keywords: Option<&Keywords>,
    ) -> Outcome<Bound<'py, SoftBody>> {
        let soft =
            items(keywords).try_fold(soft, |soft, (name, value)| with_keyword(this, soft, &name, &value))?;
        SoftBody::of(this, this.get().work(this.py(), 0, |state| Ok(state.world.spawn_soft_body(soft)?))?)
    }
}

#[pymethods]
impl World {
    /// Adds a line of points, with `segments` links between them. `SoftBody` lists the keywords.
    #[pyo3(signature = (start, end, segments, **properties))]
    fn add_rope<'py>(
        this: &Bound<'py, Self>,
        start: [f32; 2],
        end: [f32; 2],
        segments: i64,
        properties: Option<&Keywords>,
    ) -> Outcome<Bound<'py, SoftBody>> {
        Self::add_soft_body(
            this,
            shingle::SoftBody::rope(start, end, count("segments", segments)?),
            properties,
        )
    }

    /// Adds a square mesh that resists stretch but not shear, from its low corner. `SoftBody` lists the keywords.
    #[pyo3(signature = (corner, columns, rows, spacing, **properties))]
    fn add_cloth<'py>(
        this: &Bound<'py, Self>,
        corner: [f32; 2],
        columns: i64,
        rows: i64,
        spacing: f32,
        properties: Option<&Keywords>,
    ) -> Outcome<Bound<'py, SoftBody>> {
        let cloth =
            shingle::SoftBody::cloth(corner, [count("columns", columns)?, count("rows", rows)?], spacing);
        Self::add_soft_body(this, cloth, properties)
    }

    /// Adds a mesh of triangles that fills a polygon, and springs back to its shape. `SoftBody` lists the keywords.
    #[pyo3(signature = (outline, spacing, **properties))]
    fn add_solid<'py>(
        this: &Bound<'py, Self>,
        outline: &Bound<PyAny>,
        spacing: f32,
        properties: Option<&Keywords>,
    ) -> Outcome<Bound<'py, SoftBody>> {
        Self::add_soft_body(this, shingle::SoftBody::solid(points("outline", outline)?, spacing), properties)
    }

    /// Adds a ring of so many points, whose pressure keeps its area. `SoftBody` lists the keywords.
    #[pyo3(signature = (center, radius, points, **properties))]
    fn add_blob<'py>(
        this: &Bound<'py, Self>,
        center: [f32; 2],
        radius: f32,
        points: i64,
        properties: Option<&Keywords>,
    ) -> Outcome<Bound<'py, SoftBody>> {
        Self::add_soft_body(
            this,
            shingle::SoftBody::blob(center, radius, count("points", points)?),
            properties,
        )
    }

    /// Every soft body.
    #[getter]
    fn soft_bodies<'py>(this: &Bound<'py, Self>) -> Outcome<Vec<Bound<'py, SoftBody>>> {
        SoftBody::all(this, |world| world.soft_bodies().map(|soft| soft.id()).collect())
    }

    /// Removes every link of a soft body that crosses a segment. Returns how many.
    fn cut_soft_bodies(&self, py: Python, start: [f32; 2], end: [f32; 2]) -> Outcome<usize> {
        self.edit(py, |world| Ok(world.cut_soft_bodies(start, end)?))
    }
}
