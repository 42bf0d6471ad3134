//! The main section of a snapshot, which is all the physical state that format version 1 had.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::bodies::Bodies;
use super::keyed::{Keyed, Keys, Stored};
use super::mirror::Mirror;
use super::{SnapshotError, require, stored};
use crate::bodies::{BodyKind, Home};
use crate::error::check;
use crate::handle::{Arena, Handle};
use crate::joints::{Attached, JointId, Reaction};
use crate::{Field, FieldKind, Form, Settings, Shape, World};

#[derive(Serialize, Deserialize)]
pub struct State<K> {
    settings: Keyed<stored::Settings, K>,
    time: f64,
    last_dt: f32,
    bodies: Bodies<K>,
    walls: Option<stored::BodyId>,
    targets: Vec<(stored::BodyId, Vec2, f32)>,
    joints: Items<stored::Attached<K>>,
    soft_bodies: Items<stored::SoftBody>,
    fields: Items<Keyed<stored::Field, K>>,
    mutual_gravity: Option<stored::MutualGravity>,
    emitters: Items<Keyed<stored::Emitter, K>>,
    sinks: Items<Keyed<stored::Sink, K>>,
    sensors: Vec<(stored::BodyId, Vec<stored::BodyId>)>,
}

impl<K: Keys> State<K> {
    pub fn of(world: &World) -> Self {
        Self {
            settings: Keyed::store(&world.settings),
            time: world.time,
            last_dt: world.last_dt,
            bodies: Bodies::of(&world.store),
            walls: Mirror::of(&world.walls),
            targets: world.targets.iter().map(|(id, &(at, angle))| (Mirror::of(id), at, angle)).collect(),
            joints: Items::of(&world.joints.arena),
            soft_bodies: Items::of(&world.soft_bodies.arena),
            fields: Items::of(&world.forces.fields),
            mutual_gravity: Mirror::of(&world.forces.mutual_gravity),
            emitters: Items::of(&world.sources.emitters),
            sinks: Items::of(&world.sources.sinks),
            sensors: world
                .sensors
                .inside
                .iter()
                .filter(|((_, piece), _)| piece.is_none())
                .map(|((id, _), held)| (Mirror::of(id), Mirror::of(held)))
                .collect(),
        }
        .padded()
    }

    /// Checks every value and every reference. The snapshot had `size` bytes.
    pub fn into_world(self, size: usize) -> Result<World, SnapshotError> {
        // All else takes bytes in proportion to its memory.
        check::count("vanes", self.vanes(), Shape::MAX_PARTS + size)?;

        let mut world = World::new(Settings::default())?;
        (world.settings, world.time, world.last_dt) = (self.settings.restore()?, self.time, self.last_dt);
        world.settings.validate()?;
        check::non_negative("time", self.time as f32)?;
        check::non_negative("dt", self.last_dt)?;
        (world.store, world.walls) = (self.bodies.into_store()?, self.walls.live());
        for (id, position, angle) in self.targets {
            restore_target(&mut world, id.live(), position, angle)?;
        }
        restore_joints(&mut world, self.joints.into_arena()?)?;
        world.soft_bodies.arena = self.soft_bodies.into_arena()?;
        world.soft_bodies.arena.iter().try_for_each(|(_, soft)| soft.validate())?;

        world.forces.fields = self.fields.into_arena()?;
        check::count("fields", world.forces.fields.len, World::MAX_FIELDS)?;
        world.forces.fields.iter().try_for_each(|(_, field)| without_closure(field).validate())?;
        world.set_mutual_gravity(self.mutual_gravity.live())?;

        (world.sources.emitters, world.sources.sinks) =
            (self.emitters.into_arena()?, self.sinks.into_arena()?);
        for (_, emitter) in world.emitters() {
            emitter.validate()?;
            check::limit("an emitter's backlog", emitter.owed as f32)?;
        }
        world.sinks().try_for_each(|(_, sink)| sink.region.validate())?;
        world.sensors.inside =
            self.sensors.into_iter().map(|(id, held)| ((id.live(), None), held.live())).collect();
        require(
            world.sensors.inside.values().all(|held| held.is_sorted()),
            "a sensor's list is out of order",
        )?;
        Ok(world)
    }

    /// Restoring allows a vane for each byte past [`Shape::MAX_PARTS`]. A world with more gets
    /// the bytes from a chain that no body has.
    fn padded(mut self) -> Self {
        let excess = self.vanes().saturating_sub(Shape::MAX_PARTS);
        if excess > 0 {
            let points = vec![Vec2::ZERO; excess.div_ceil(size_of::<Vec2>())];
            self.bodies.shapes.push(Mirror::of(&Shape::from(Form::Chain {
                points,
                closed: false,
                rounding: 0.0,
            })));
        }
        self
    }

    fn vanes(&self) -> usize {
        self.shapes().map(stored::Shape::vanes).fold(0, usize::saturating_add)
    }

    pub fn shapes(&self) -> impl Iterator<Item = &stored::Shape> {
        let emitted = self.emitters.values.iter().flat_map(|it| [&it.0.region.shape, &it.0.template.shape]);
        self.bodies
            .shapes
            .iter()
            .chain(emitted)
            .chain(self.sinks.values.iter().map(|sink| &sink.0.region.shape))
    }

    /// In the same order.
    pub fn shapes_mut(&mut self) -> impl Iterator<Item = &mut stored::Shape> {
        let emitted =
            self.emitters.values.iter_mut().flat_map(|it| [&mut it.0.region.shape, &mut it.0.template.shape]);
        let drained = self.sinks.values.iter_mut().map(|sink| &mut sink.0.region.shape);
        self.bodies.shapes.iter_mut().chain(emitted).chain(drained)
    }
}

fn restore_target(
    world: &mut World,
    id: crate::BodyId,
    position: Vec2,
    angle: f32,
) -> Result<(), SnapshotError> {
    let moves =
        world.store.find(id)?.home == Home::Obstacles && world.body(id)?.kind() == BodyKind::Kinematic;
    require(moves, "a body that is not kinematic has a target")?;
    check::vector("position", position)?;
    check::finite("angle", angle)?;
    world.targets.insert(id, (position, angle));
    Ok(())
}

fn restore_joints(world: &mut World, mut arena: Arena<Attached>) -> Result<(), SnapshotError> {
    // Snapshots may hold an axis or an angle for a kind that has no use for it.
    for (_, Attached { joint, .. }) in arena.iter_mut() {
        joint.axis = if joint.kind.has_axis() { joint.axis } else { glam::Vec2::X };
        joint.reference_angle = joint.reference_angle.filter(|_| joint.kind.has_angle());
    }
    for (handle, attached) in arena.iter() {
        let Attached { first, second, joint } = attached;
        joint.validate()?;
        attached.bodies().try_for_each(|id| world.store.find(id).map(drop))?;
        require(Some(*first) != *second, "a body is joined to itself")?;
        let has = [joint.length, joint.reference_angle].map(|it| it.is_some());
        require(
            has == [joint.kind.has_length(), joint.kind.has_angle()],
            "a joint lacks its length or its angle",
        )?;
        world.joints.register(JointId(handle), attached, &mut world.store);
    }
    world.joints.reactions = vec![Reaction::default(); arena.values.len()];
    for (handle, attached) in arena.iter() {
        world.joints.set_reaction(JointId(handle).index(), Reaction::of_new(&attached.joint));
    }
    world.joints.arena = arena;
    Ok(())
}

/// A field that is valid if the rest of this one is.
fn without_closure(field: &Field) -> Field {
    match field.kind {
        FieldKind::Custom => Field { kind: FieldKind::Uniform { acceleration: Vec2::ZERO }, ..field.clone() },
        _ => field.clone(),
    }
}

/// An [`Arena`]: its slots, and a value for each live one.
#[derive(Serialize, Deserialize)]
pub struct Items<T> {
    slots: stored::Slots,
    values: Vec<T>,
}

impl<T: Stored> Items<T> {
    pub fn of(arena: &Arena<T::Live>) -> Self {
        Self {
            slots: Mirror::of(&arena.slots),
            values: arena.iter().map(|(_, value)| T::store(value)).collect(),
        }
    }

    pub fn into_arena(self) -> Result<Arena<T::Live>, SnapshotError> {
        let handles = live_handles(&self.slots)?;
        require(handles.len() == self.values.len(), "handles and values do not pair up")?;
        let mut values: Vec<_> = self.slots.generations.iter().map(|_| None).collect();
        for (handle, value) in handles.iter().zip(self.values) {
            values[handle.slot as usize] = Some(value.restore()?);
        }
        let filled = handles.iter().map(|handle| handle.slot as usize).collect();
        Ok(Arena { slots: self.slots.live(), values, len: handles.len(), filled })
    }
}

/// Also checks that each free slot is vacant, and listed once.
pub fn live_handles(slots: &stored::Slots) -> Result<Vec<Handle>, SnapshotError> {
    let mut generations = slots.generations.clone();
    for &slot in &slots.free {
        let generation = generations.get_mut(slot as usize).map_or(0, std::mem::take);
        require(generation > 0 && generation.is_multiple_of(2), "a slot is both free and taken")?;
    }
    let handles = (0..).zip(generations).map(|(slot, generation)| Handle { slot, generation });
    Ok(handles.filter(|handle| handle.generation % 2 == 1).collect())
}
