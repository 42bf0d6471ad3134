//! Fields, pair forces, gravity between bodies and explosions.

use pyo3::prelude::*;
use shingle::ValueKind::Number;
use shingle::{
    Error, Explosion, FieldId, Flocking, ForceTable, LennardJones, MutualGravity, PairForceId, PairLaw,
    Properties, Property, SoftRepulsion, Value, Vec2,
};

use crate::arrays;
use crate::body::Body;
use crate::error::{Failure, Outcome};
use crate::handle::handle_class;
use crate::reports::record;
use crate::sort::{Reading, Sort};
use crate::values::{self, Change, Keywords, changed, with_keywords};
use crate::world::World;

handle_class! {
    /// A force on all bodies, or on those in a region. `World.add_field` makes one.
    ///
    /// An attribute that does not apply to its kind is an `AttributeError`.
    Field(FieldId)
}

impl Sort for Field {
    fn declared(&self) -> &'static [Property] {
        shingle::Field::properties()
    }

    fn shown(&self) -> &'static [&'static str] {
        &["kind", "position", "acceleration", "velocity", "strength", "constant", "density"]
    }

    fn find(&self, world: &shingle::World, id: u64) -> Result<(), Error> {
        world.field(FieldId::from_bits(id)).map(drop)
    }

    fn read(&self, world: &shingle::World, id: u64, path: &str) -> Result<Value, Error> {
        world.field(FieldId::from_bits(id))?.property(path)
    }

    fn write(&self, world: &mut shingle::World, id: u64, changes: &[Change]) -> Result<(), Error> {
        let id = FieldId::from_bits(id);
        world.set_field(id, changed(world.field(id)?, changes)?)
    }

    fn remove(&self, world: &mut shingle::World, id: u64) -> Result<(), Error> {
        world.remove_field(FieldId::from_bits(id))
    }
}

handle_class! {
    /// A law between pairs of bodies. `World.add_pair_force` makes one.
    PairForce(PairForceId)
}

impl Sort for PairForce {
    fn readings(&self) -> &'static [Reading] {
        const CUTOFF: Reading =
            Reading::new("cutoff", Number, "The distance from which the force is zero.", |world, id| {
                Ok(world.pair_force(PairForceId::from_bits(id))?.law.cutoff().into())
            });
        &[CUTOFF]
    }

    fn shown(&self) -> &'static [&'static str] {
        &["cutoff"]
    }

    fn find(&self, world: &shingle::World, id: u64) -> Result<(), Error> {
        world.pair_force(PairForceId::from_bits(id)).map(drop)
    }

    fn remove(&self, world: &mut shingle::World, id: u64) -> Result<(), Error> {
        world.remove_pair_force(PairForceId::from_bits(id))
    }
}

#[pymethods]
impl PairForce {
    /// Gives it another law, between the same bodies.
    fn set_law(this: &Bound<Self>, law: &Bound<PyAny>) -> Outcome {
        let (handle, law) = (this.as_super().get(), pair_law(law)?);
        handle.edit(this.py(), |world| {
            let id = PairForceId::from_bits(handle.id);
            let mut force = world.pair_force(id)?.clone();
            force.law = law;
            world.set_pair_force(id, force)
        })
    }
}

/// Whether a value is an instance of a class of `_laws.py`.
fn is_law(value: &Bound<PyAny>, class: &str) -> PyResult<bool> {
    value.is_instance(&value.py().import("shingle._laws")?.getattr(class)?)
}

/// A field of such an instance, unless it is `None`.
fn option(law: &Bound<PyAny>, name: &str) -> Outcome<Option<f32>> {
    let value = law.getattr(name)?;
    value.extract().map_err(|_| Failure::expected(name, "a number", &value))
}

fn number(law: &Bound<PyAny>, name: &str) -> Outcome<f32> {
    option(law, name)?.ok_or_else(|| Failure::of_type(format!("{name} must be a number, but is None")))
}

fn pair_law(law: &Bound<PyAny>) -> Outcome<PairLaw> {
    let get = |name| number(law, name);
    Ok(if is_law(law, "LennardJones")? {
        LennardJones::new(get("epsilon")?, get("sigma")?, get("cutoff")?).into()
    } else if is_law(law, "SoftRepulsion")? {
        SoftRepulsion::new(get("strength")?, get("cutoff")?).into()
    } else if is_law(law, "Flocking")? {
        let usual = Flocking::new(get("cutoff")?);
        let apart = usual.separation(get("separation")?, option(law, "spacing")?.unwrap_or(usual.spacing));
        apart
            .alignment(get("alignment")?)
            .cohesion(get("cohesion")?)
            .cruise(get("speed")?, get("propulsion")?)
            .into()
    } else if is_law(law, "ForceTable")? {
        let forces = law.getattr("forces")?;
        ForceTable::new(
            arrays::floats("forces", &forces, &[arrays::length("forces", &forces)?])?,
            get("cutoff")?,
        )
        .into()
    } else {
        return Err(Failure::expected("law", "a LennardJones, SoftRepulsion, Flocking or ForceTable", law));
    })
}

#[pymethods]
impl World {
    /// Adds a field of a kind. The keywords are the attributes of `Field`.
    ///
    /// One that is to `follow` a body travels with it, and spares it. `"body_gravity"` needs one.
    #[pyo3(signature = (kind, /, *, follow=None, **properties))]
    fn add_field<'py>(
        this: &Bound<'py, Self>,
        kind: &Bound<PyAny>,
        follow: Option<&Bound<Body>>,
        properties: Option<&Keywords>,
    ) -> Outcome<Bound<'py, Field>> {
        let word = values::changes(
            "kind",
            values::find(this.py(), shingle::Field::properties(), "kind")?.kind,
            kind,
        )?;
        let field = changed(shingle::Field::uniform(Vec2::ZERO), &word)?;
        if field.kind() == shingle::FieldKind::Custom {
            return Err(Failure::value(
                "no Python runs during a step: in place of a custom field, use `apply_force`",
            ));
        }
        let source = follow.map(|body| Body::id_in(body, this)).transpose()?;
        let field = with_keywords(source.into_iter().fold(field, shingle::Field::following), properties)?;
        Field::of(this, this.get().edit(this.py(), |world| Ok(world.add_field(field)?))?)
    }

    /// Every field.
    #[getter]
    fn fields<'py>(this: &Bound<'py, Self>) -> Outcome<Vec<Bound<'py, Field>>> {
        Field::all(this, |world| world.fields().map(|(id, _)| id).collect())
    }

    /// Adds a law between all pairs of bodies, or only `between` two species, or only `one_way` from the first of
    /// two on the second. `max_travel` is the furthest that a body may move between two evaluations.
    #[pyo3(signature = (law, *, between=None, one_way=None, max_travel=None))]
    fn add_pair_force<'py>(
        this: &Bound<'py, Self>,
        law: &Bound<PyAny>,
        between: Option<[u8; 2]>,
        one_way: Option<[u8; 2]>,
        max_travel: Option<f32>,
    ) -> Outcome<Bound<'py, PairForce>> {
        let force = max_travel
            .into_iter()
            .fold(shingle::PairForce::new(pair_law(law)?), shingle::PairForce::max_travel);
        let force = match (between, one_way) {
            (None, None) => force,
            (Some([one, other]), None) => force.between(one, other),
            (None, Some([from, on])) => force.one_way(from, on),
            _ => return Err(Failure::of_type("give only one of `between` and `one_way`")),
        };
        PairForce::of(this, this.get().edit(this.py(), |world| Ok(world.add_pair_force(force)?))?)
    }

    /// Every pair force.
    #[getter]
    fn pair_forces<'py>(this: &Bound<'py, Self>) -> Outcome<Vec<Bound<'py, PairForce>>> {
        PairForce::all(this, |world| world.pair_forces().map(|(id, _)| id).collect())
    }

    /// The gravity between all dynamic bodies, if it is on.
    #[getter]
    fn mutual_gravity<'py>(&self, py: Python<'py>) -> Outcome<Option<Bound<'py, PyAny>>> {
        let Some(law) = self.read(py, |world| Ok(world.mutual_gravity()))? else { return Ok(None) };
        let MutualGravity { constant, softening, opening_angle, .. } = law;
        record!(py, MutualGravity { constant: constant, softening: softening, opening_angle: opening_angle })
            .map(Some)
    }

    #[setter]
    fn set_mutual_gravity(&self, py: Python, law: Option<&Bound<PyAny>>) -> Outcome {
        let gravity = |law| {
            if !is_law(law, "MutualGravity")? {
                return Err(Failure::expected("mutual_gravity", "a shingle.MutualGravity or None", law));
            }
            let gravity = MutualGravity::new(number(law, "constant")?).softening(number(law, "softening")?);
            Ok(option(law, "opening_angle")?.into_iter().fold(gravity, MutualGravity::opening_angle))
        };
        let gravity = law.map(gravity).transpose()?;
        self.edit(py, |world| Ok(world.set_mutual_gravity(gravity)?))
    }

    /// Sets off a blast, and returns how many bodies it struck. At its centre it gives an `impulse`, or a `speed`
    /// whatever the mass. It can be limited to some `layers`. Unless `sheltered` is false, obstacles stop it.
    #[pyo3(signature = (center, radius, *, impulse=None, speed=None, layers=None, sheltered=None))]
    fn explode(
        &self,
        py: Python,
        center: [f32; 2],
        radius: f32,
        impulse: Option<f32>,
        speed: Option<f32>,
        layers: Option<u32>,
        sheltered: Option<bool>,
    ) -> Outcome<usize> {
        let mut blast = match (impulse, speed) {
            (Some(impulse), None) => Explosion::impulse(center, radius, impulse),
            (None, Some(speed)) => Explosion::speed(center, radius, speed),
            _ => return Err(Failure::of_type("give exactly one of `impulse` and `speed`")),
        };
        blast = layers.into_iter().fold(blast, Explosion::on_layers);
        blast = sheltered.into_iter().fold(blast, Explosion::sheltered);
        self.edit(py, |world| Ok(world.explode(blast)?))
    }
}
