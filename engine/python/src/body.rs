//! One body.

use pyo3::prelude::*;
use rayon::prelude::*;
use shingle::ValueKind::{Flag, Number, Pair};
use shingle::{BodyId, BodyKind, BodyMut, BodyRef, Error, Properties, Property, Value, Vec2, World};

use crate::arrays::pair;
use crate::bulk::TASK;
use crate::error::{Object, Outcome};
use crate::handle::handle_class;
use crate::handles::{Bodies, Joints};
use crate::reports;
use crate::shape::Shape;
use crate::sort::{Reading, Sort, is_finite};
use crate::values::{Change, changed};

handle_class! {
    /// A body in a world. `World.spawn` makes one.
    Body(BodyId)
}

#[inline]
fn body(world: &World, id: u64) -> Result<BodyRef<'_>, Error> {
    world.body(BodyId::from_bits(id))
}

const READINGS: &[Reading] = &[
    Reading::new(
        "radius",
        Number,
        "A ball's radius, or that of a circle that holds the body.",
        |world, id| Ok(body(world, id)?.radius().into()),
    ),
    Reading::new("world_center", Pair, "Where its centre of mass is in the world.", |world, id| {
        Ok(body(world, id)?.center_of_mass().into())
    }),
    Reading::new("asleep", Flag, "Whether it is dynamic and asleep.", |world, id| {
        Ok(body(world, id)?.is_asleep().into())
    }),
    Reading::new("touching", Flag, "Whether it touched another body in the last step.", |world, id| {
        Ok(world.contacts_of(BodyId::from_bits(id))?.next().is_some().into())
    }),
    Reading::new(
        "fluid_pressure",
        Number,
        "The pressure of a particle, and zero for any other body.",
        |world, id| {
            Ok(world.particle(BodyId::from_bits(id))?.map_or(0.0, |particle| particle.pressure).into())
        },
    ),
    Reading::new("enabled", Flag, "Whether it takes part in the simulation.", |world, id| {
        Ok(body(world, id)?.is_enabled().into())
    })
    .writable(|world, id, value| {
        world.body_mut(BodyId::from_bits(id)).map(|mut body| body.set_enabled(*value == Value::Flag(true)))
    }),
];

fn floats<const N: usize>(
    world: &World,
    ids: &[u64],
    read: impl Fn(BodyRef) -> [f32; N] + Sync,
) -> Option<Vec<f32>> {
    let mut floats = vec![0.0; N * ids.len()];
    floats.as_chunks_mut::<N>().0.par_chunks_mut(TASK).zip(ids.par_chunks(TASK)).try_for_each(
        |(rows, ids)| {
            rows.iter_mut()
                .zip(ids)
                .try_for_each(|(row, &id)| body(world, id).ok().map(|body| *row = read(body)))
        },
    )?;
    Some(floats)
}

impl Sort for Body {
    fn declared(&self) -> &'static [Property] {
        shingle::Body::properties()
    }

    fn readings(&self) -> &'static [Reading] {
        READINGS
    }

    fn shown(&self) -> &'static [&'static str] {
        &["kind", "position", "velocity", "radius"]
    }

    fn find(&self, world: &World, id: u64) -> Result<(), Error> {
        body(world, id).map(drop)
    }

    fn read(&self, world: &World, id: u64, path: &str) -> Result<Value, Error> {
        body(world, id)?.property(path)
    }

    fn read_floats(&self, world: &World, ids: &[u64], path: &str) -> Option<Vec<f32>> {
        match path {
            "position" => floats(world, ids, |body| body.position().into()),
            "velocity" => floats(world, ids, |body| body.velocity().into()),
            "angle" => floats(world, ids, |body| [body.angle()]),
            "angular_velocity" => floats(world, ids, |body| [body.angular_velocity()]),
            "radius" => floats(world, ids, |body| [body.radius()]),
            _ => None,
        }
    }

    fn check(&self, world: &World, id: u64, changes: &[Change]) -> Result<(), Error> {
        let body = body(world, id)?;
        let is_state = |path: &str| matches!(path, "position" | "velocity" | "angle" | "angular_velocity");
        if body.kind() != BodyKind::Fixed
            && changes.iter().all(|(path, value)| is_state(path) && is_finite(value))
        {
            return Ok(());
        }
        // The world takes changes one by one, so each stage must be valid. A body that becomes fixed stops.
        changes
            .chunks(1)
            .try_fold(body.to_body(), |old, change| {
                let stops = change[0].0 == "kind";
                let new = changed(
                    if stops { old.velocity(Vec2::ZERO).angular_velocity(0.0) } else { old },
                    change,
                )?;
                new.validate().map(|()| new)
            })
            .map(drop)
    }

    fn write(&self, world: &mut World, id: u64, changes: &[Change]) -> Result<(), Error> {
        if changes.len() > 1 {
            self.check(world, id, changes)?;
        }
        let mut body = world.body_mut(BodyId::from_bits(id))?;
        changes.iter().try_for_each(|(path, value)| body.set_property(path, value.clone()))
    }

    fn remove(&self, world: &mut World, id: u64) -> Result<(), Error> {
        world.remove(BodyId::from_bits(id))
    }
}

impl Body {
    /// Its handle, if it is of this world.
    pub fn id_in(this: &Bound<Self>, world: &Bound<crate::world::World>) -> Outcome<BodyId> {
        this.as_super().get().id_in(world.as_unbound()).map(BodyId::from_bits)
    }

    fn world<'a, 'py>(this: &'a Bound<'py, Self>) -> &'a Bound<'py, crate::world::World> {
        this.as_super().get().world.bind(this.py())
    }

    fn read<T>(this: &Bound<Self>, read: impl FnOnce(&World, BodyRef) -> Result<T, Error>) -> Outcome<T> {
        let handle = this.as_super().get();
        handle.read(this.py(), |world| read(world, body(world, handle.id)?))
    }

    fn edit<T>(this: &Bound<Self>, edit: impl FnOnce(&mut BodyMut) -> Result<T, Error>) -> Outcome<T> {
        let handle = this.as_super().get();
        handle.edit(this.py(), |world| edit(&mut world.body_mut(BodyId::from_bits(handle.id))?))
    }
}

#[pymethods]
impl Body {
    /// Its outline. Another one keeps its origin and its density.
    #[getter]
    fn shape(this: &Bound<Self>) -> Outcome<Shape> {
        Self::read(this, |_, body| Ok(Shape(body.shape())))
    }

    #[setter]
    fn set_shape(this: &Bound<Self>, shape: &Shape) -> Outcome {
        Self::edit(this, |body| body.set_shape(shape.0.clone()))
    }

    /// The joints that hold it.
    #[getter]
    fn joints<'py>(this: &Bound<'py, Self>) -> Outcome<Bound<'py, Joints>> {
        Joints::of(
            Self::world(this),
            Self::read(this, |world, body| Ok(world.joints_of(body.id()).collect::<Vec<_>>()))?,
        )
    }

    /// Its contacts of the last step, with itself as the first body of each.
    fn contacts<'py>(this: &Bound<'py, Self>) -> Object<'py> {
        let contacts = Self::read(this, |world, body| {
            Ok(world.contacts_of(body.id())?.map(|contact| contact.seen_from(body.id())).collect::<Vec<_>>())
        })?;
        reports::contacts(Self::world(this), &contacts)
    }

    /// What was inside this sensor at the end of the last step, or crossed it. A `piece` is a sensor of a compound.
    #[pyo3(signature = (piece=None))]
    fn inside<'py>(this: &Bound<'py, Self>, piece: Option<u32>) -> Outcome<Bound<'py, Bodies>> {
        let inside = Self::read(this, |world, body| {
            piece
                .map_or_else(|| world.inside_sensor(body.id()), |piece| world.inside_piece(body.id(), piece))
                .map(Vec::from)
        })?;
        Bodies::of(Self::world(this), inside)
    }

    /// Adds a force for the next step: at its centre of mass, or `at` a point of the world.
    #[pyo3(signature = (force, at=None))]
    fn apply_force(this: &Bound<Self>, force: [f32; 2], at: Option<[f32; 2]>) -> Outcome {
        Self::edit(this, |body| match at {
            Some(point) => body.apply_force_at(force, point),
            None => body.apply_force(force),
        })
    }

    /// Adds a torque for the next step.
    fn apply_torque(this: &Bound<Self>, torque: f32) -> Outcome {
        Self::edit(this, |body| body.apply_torque(torque))
    }

    /// Changes its momentum at once, by a blow at its centre of mass or `at` a point of the world.
    #[pyo3(signature = (impulse, at=None))]
    fn apply_impulse(this: &Bound<Self>, impulse: [f32; 2], at: Option<[f32; 2]>) -> Outcome {
        Self::edit(this, |body| match at {
            Some(point) => body.apply_impulse_at(impulse, point),
            None => body.apply_impulse(impulse),
        })
    }

    /// Changes its angular momentum at once.
    fn apply_angular_impulse(this: &Bound<Self>, impulse: f32) -> Outcome {
        Self::edit(this, |body| body.apply_angular_impulse(impulse))
    }

    /// Makes a kinematic body travel to a pose during the next step, pushing what it meets.
    #[pyo3(signature = (position, angle=None))]
    fn move_to(this: &Bound<Self>, position: [f32; 2], angle: Option<f32>) -> Outcome {
        Self::edit(this, |body| body.move_to(position, angle.unwrap_or(body.get().angle())))
    }

    /// Wakes it, and all that it rests on or holds up.
    fn wake(this: &Bound<Self>) -> Outcome {
        Self::edit(this, |body| {
            body.wake();
            Ok(())
        })
    }

    /// Lets it fall through the one-way pieces that it rests on. Returns whether there were any.
    fn drop_through(this: &Bound<Self>) -> Outcome<bool> {
        Self::edit(this, |body| Ok(body.drop_through()))
    }

    /// Its velocity at a point of the world.
    fn velocity_at(this: &Bound<Self>, point: [f32; 2]) -> Outcome<(f32, f32)> {
        Self::read(this, |_, body| Ok(pair(body.velocity_at(point))))
    }

    /// A point of the body, in the world's coordinates.
    fn to_world(this: &Bound<Self>, point: [f32; 2]) -> Outcome<(f32, f32)> {
        Self::read(this, |_, body| Ok(pair(body.point_to_world(point))))
    }

    /// A point of the world, in the body's coordinates.
    fn to_local(this: &Bound<Self>, point: [f32; 2]) -> Outcome<(f32, f32)> {
        Self::read(this, |_, body| Ok(pair(body.point_to_local(point))))
    }
}
