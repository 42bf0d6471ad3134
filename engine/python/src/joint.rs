//! One joint, and how a world is given one.

use pyo3::prelude::*;
use shingle::ValueKind::{Number, Pair};
use shingle::{Anchor, Error, JointId, JointKind, JointRef, Properties, Property, Value, Vec2};

use crate::body::Body;
use crate::error::{Failure, Outcome};
use crate::handle::handle_class;
use crate::handles::Joints;
use crate::sort::{Reading, Sort};
use crate::values::{self, Change, Keywords, changed, with_keywords};
use crate::world::World;

handle_class! {
    /// A joint or a spring in a world. `World.join` makes one.
    ///
    /// Angles, travel and speeds are those of the first body against the second. An attribute that does not
    /// apply to its kind is an `AttributeError`.
    Joint(JointId)
}

fn joint(world: &shingle::World, id: u64) -> Result<JointRef<'_>, Error> {
    world.joint(JointId::from_bits(id))
}

fn move_anchor(world: &mut shingle::World, id: u64, side: usize, point: &Value) -> Result<(), Error> {
    let &Value::Pair(point) = point else { return Ok(()) };
    world.edit_joint(JointId::from_bits(id), |joint| joint.anchors[side] = Anchor::World(point.into()))
}

const READINGS: &[Reading] = &[
    Reading::new(
        "angle",
        Number,
        "The first body's angle against the second, from the reference angle.",
        |world, id| Ok(joint(world, id)?.angle().into()),
    ),
    Reading::new(
        "travel",
        Number,
        "How far the first anchor is from the second, along the axis.",
        |world, id| Ok(joint(world, id)?.travel().into()),
    ),
    Reading::new(
        "span",
        Number,
        "The distance between its anchors, or the rope that a pulley takes.",
        |world, id| Ok(joint(world, id)?.span().into()),
    ),
    Reading::new(
        "speed",
        Number,
        "How fast it turns or travels, as its motor would measure that.",
        |world, id| Ok(joint(world, id)?.speed().into()),
    ),
    Reading::new("motor_effort", Number, "The torque or the force that its motor last gave.", |world, id| {
        Ok(joint(world, id)?.motor_effort().into())
    }),
    Reading::new("force", Pair, "The force on the first body, at the end of the last step.", |world, id| {
        Ok(joint(world, id)?.force().into())
    }),
    Reading::new(
        "torque",
        Number,
        "The torque on the first body about its anchor, likewise.",
        |world, id| Ok(joint(world, id)?.torque().into()),
    ),
    Reading::new("first_anchor", Pair, "Where it holds the first body, in the world.", |world, id| {
        Ok(joint(world, id)?.anchors()[0].into())
    })
    .writable(|world, id, point| move_anchor(world, id, 0, point)),
    Reading::new(
        "second_anchor",
        Pair,
        "Where it holds the second body, or a grab's target, in the world.",
        |world, id| Ok(joint(world, id)?.anchors()[1].into()),
    )
    .writable(|world, id, point| move_anchor(world, id, 1, point)),
];

impl Sort for Joint {
    fn declared(&self) -> &'static [Property] {
        shingle::Joint::properties()
    }

    fn readings(&self) -> &'static [Reading] {
        READINGS
    }

    fn shown(&self) -> &'static [&'static str] {
        &["kind", "first_anchor", "length", "limits", "motor_speed"]
    }

    fn find(&self, world: &shingle::World, id: u64) -> Result<(), Error> {
        joint(world, id).map(drop)
    }

    fn read(&self, world: &shingle::World, id: u64, path: &str) -> Result<Value, Error> {
        joint(world, id)?.joint().property(path)
    }

    fn check(&self, world: &shingle::World, id: u64, changes: &[Change]) -> Result<(), Error> {
        changed(*joint(world, id)?.joint(), changes)?.validate()
    }

    fn write(&self, world: &mut shingle::World, id: u64, changes: &[Change]) -> Result<(), Error> {
        let new = changed(*joint(world, id)?.joint(), changes)?;
        world.edit_joint(JointId::from_bits(id), |joint| *joint = new)
    }

    fn remove(&self, world: &mut shingle::World, id: u64) -> Result<(), Error> {
        world.remove_joint(JointId::from_bits(id))
    }
}

#[pymethods]
impl Joint {
    /// Its first body, and its second unless it is pinned to the world.
    #[getter]
    fn bodies<'py>(this: &Bound<'py, Self>) -> Outcome<(Bound<'py, Body>, Option<Bound<'py, Body>>)> {
        let handle = this.as_super().get();
        let (first, second) = handle.read(this.py(), |world| Ok(joint(world, handle.id)?.bodies()))?;
        let body = |id| Body::of(handle.world.bind(this.py()), id);
        Ok((body(first)?, second.map(body).transpose()?))
    }
}

/// A joint of the kind that a word names, with only what its constructor in Rust would give it.
fn blank(word: &Bound<PyAny>) -> Outcome<shingle::Joint> {
    let kind = values::find(word.py(), shingle::Joint::properties(), "kind")?.kind;
    Ok(match changed(shingle::Joint::distance(), &values::changes("kind", kind, word)?)?.kind {
        JointKind::Grab => {
            changed(shingle::Joint::grab(Vec2::ZERO, 0.0), &[("max_force".into(), Value::None)])?
        }
        kind => shingle::Joint::new(kind),
    })
}

#[pymethods]
impl World {
    /// Joins two bodies, or pins one to the world. The keywords are the attributes of `Joint`.
    ///
    /// Say where with one of these: `at` a point of the world, by two `anchors` in the bodies' own coordinates, or
    /// by two `world_anchors`. With none, a spring, a rod, a rope or a gear holds the bodies' origins.
    #[pyo3(signature = (kind, first, second=None, /, *, at=None, anchors=None, world_anchors=None, **properties))]
    fn join<'py>(
        this: &Bound<'py, Self>,
        kind: &Bound<PyAny>,
        first: &Bound<Body>,
        second: Option<&Bound<Body>>,
        at: Option<[f32; 2]>,
        anchors: Option<[[f32; 2]; 2]>,
        world_anchors: Option<[[f32; 2]; 2]>,
        properties: Option<&Keywords>,
    ) -> Outcome<Bound<'py, Joint>> {
        let (first, second) =
            (Body::id_in(first, this)?, second.map(|it| Body::id_in(it, this)).transpose()?);
        let mut joint = with_keywords(blank(kind)?, properties)?;
        joint.anchors = match (at, anchors, world_anchors) {
            (at, None, None) => {
                joint.kind.anchors_at(at.map(Vec2::from), second.is_none()).ok_or_else(|| {
                    let ways = if at.is_some() { "has two ends: give" } else { "needs a place: give `at`," };
                    Failure::of_type(format!("this joint {ways} `anchors` or `world_anchors`"))
                })?
            }
            (None, Some(points), None) => points.map(|point| Anchor::Local(point.into())),
            (None, None, Some(points)) => points.map(|point| Anchor::World(point.into())),
            _ => return Err(Failure::of_type("give only one of `at`, `anchors` and `world_anchors`")),
        };
        let id = this.get().edit(this.py(), |world| match second {
            Some(second) => Ok(world.join(first, second, joint)?),
            None => Ok(world.pin(first, joint)?),
        })?;
        Joint::of(this, id)
    }

    /// Every joint.
    #[getter]
    fn joints<'py>(this: &Bound<'py, Self>) -> Outcome<Bound<'py, Joints>> {
        Joints::of(
            this,
            this.get().read(this.py(), |world| Ok(world.joints().map(|it| it.id()).collect::<Vec<_>>()))?,
        )
    }
}
