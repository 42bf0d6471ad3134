//! Copy, paste, duplicate and delete.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use shingle::{
    Anchor, BodyId, BodyKind, Joint, JointKind, JointRef, Motor, SceneInfo, Settings, Vec2, World,
};

use super::{Carried, Motion, Thing, joints_on, sorted};
use crate::Rect;
use crate::sim::Session;

const NOTHING: &str = "Nothing is selected: click it with the Select tool (V)";

/// Things in a world of their own, which outlives the scene that they came from.
#[derive(Clone, Debug)]
pub(super) struct Clip {
    world: World,
    info: SceneInfo,
    things: Vec<Thing>,
}

impl Session {
    fn clip(&mut self) -> Result<Clip> {
        self.selection.refresh(&self.setup.world);
        ensure!(!self.selection.group.is_empty(), NOTHING);
        let (mut world, mut info) = (World::new(Settings::default())?, SceneInfo::default());
        let things = transplant(
            &self.selection.group,
            (&self.setup.world, &self.setup.info),
            (&mut world, &mut info),
        )?;
        ensure!(!things.is_empty(), "A joint is copied with its bodies: select those");
        Ok(Clip { world, info, things })
    }

    pub(in crate::sim) fn copy(&mut self) -> Result<()> {
        self.selection.clip = Some(self.clip()?);
        Ok(())
    }

    pub(in crate::sim) fn paste(&mut self, point: Vec2) -> Result<()> {
        let clip = self.selection.clip.clone().context("Nothing has been copied")?;
        self.add(&clip, point - Thing::bounds_of_all(&clip.things, &clip.world).unwrap_or_default().centre())
    }

    /// Puts the copy on the first side on which it is in view, or else within the walls.
    pub(in crate::sim) fn duplicate(&mut self) -> Result<()> {
        let clip = self.clip()?;
        let bounds = Thing::bounds_of_all(&clip.things, &clip.world).unwrap_or_default();
        let seen = self.lens.visible.unwrap_or(self.setup.view);
        let walls = self.setup.world.bounds().map(|bounds| Rect::from(bounds.corners()));
        let stride = 1.05 * bounds.size() + 0.1 * self.setup.knobs.usual_radius();
        let offsets = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|side| side * stride);
        // What rests on the floor has sunk into it a little.
        let core = bounds.grown(-0.05 * bounds.size().min_element()).corners();
        let fits = |offset: Vec2, room: Rect| core.iter().all(|corner| room.contains(corner + offset));
        let mut open = offsets.into_iter().filter(|&offset| walls.is_none_or(|walls| fits(offset, walls)));
        let offset = open.clone().find(|&offset| fits(offset, seen)).or(open.next());
        let offset = offset.context("There is no room beside it: copy it, and paste it where you like")?;
        if !fits(offset, seen) {
            self.say("The copy is beside it, partly out of view".into(), false);
        }
        self.add(&clip, offset)
    }

    fn add(&mut self, clip: &Clip, offset: Vec2) -> Result<()> {
        self.edit(None, |Session { setup, selection, .. }| {
            let things =
                transplant(&clip.things, (&clip.world, &clip.info), (&mut setup.world, &mut setup.info))?;
            Carried::lift(&things, true, &setup.world)
                .put(Motion { offset, ..Motion::default() }, &mut setup.world)?;
            selection.select(things, &setup.world);
            Ok(())
        })
    }

    pub(in crate::sim) fn delete(&mut self) -> Result<()> {
        self.selection.refresh(&self.setup.world);
        ensure!(!self.selection.group.is_empty(), NOTHING);
        if let joined @ 1.. = self.selection.group.len() - self.selection.things.len() {
            self.say(format!("Deleted, with {joined} more joined to it. Undo (U) brings them back"), false);
        }
        self.edit(None, |Session { setup, selection, .. }| {
            for &thing in &selection.group {
                match thing {
                    Thing::Body(_) => {}
                    Thing::Joint(id) => setup.world.remove_joint(id)?,
                    Thing::Field(id) => setup.world.remove_field(id)?,
                    Thing::Emitter(id) => setup.world.remove_emitter(id)?,
                    Thing::Sink(id) => setup.world.remove_sink(id)?,
                }
            }
            Ok(setup.world.remove_all(selection.group.iter().filter_map(Thing::body))?)
        })
    }
}

/// Copies things from one world to the same place in another, with their joints, keys and free names.
fn transplant(
    things: &[Thing],
    (from, from_info): (&World, &SceneInfo),
    (to, to_info): (&mut World, &mut SceneInfo),
) -> Result<Vec<Thing>> {
    let originals =
        things.iter().filter_map(Thing::body).map(|id| from.body(id)).collect::<Result<Vec<_>, _>>()?;
    let copies = to.spawn_all(originals.iter().map(|body| body.to_body()))?;
    let bodies: HashMap<_, _> = originals.iter().map(|body| body.id()).zip(copies).collect();
    let copy_of = |id: BodyId| bodies.get(&id).copied();
    for body in originals.iter().filter(|body| !body.is_enabled()) {
        to.body_mut(bodies[&body.id()])?.set_enabled(false);
    }

    let mut joints = HashMap::new();
    for original in joints_on(from, things).into_iter().filter_map(|id| from.joint(id).ok()) {
        let (first, second) = original.bodies();
        let is_ground = |id: BodyId| from.body(id).is_ok_and(|body| body.kind() != BodyKind::Dynamic);
        let (copy, sense) = match (copy_of(first), second.and_then(copy_of)) {
            (Some(first), Some(second)) => (to.join(first, second, *original.joint())?, 1.0),
            (Some(first), None) if second.is_none_or(is_ground) => {
                (to.pin(first, pinned(original, 0, from)?)?, 1.0)
            }
            (None, Some(second)) if is_ground(first) => (to.pin(second, pinned(original, 1, from)?)?, -1.0),
            _ => continue,
        };
        joints.insert(original.id(), copy);
        if let Some(mut drive) = from_info.drives.get(&original.id()).cloned() {
            drive.motor.iter_mut().for_each(|motor| motor.speed *= sense);
            to_info.drives.insert(copy, drive);
        }
    }
    for soft in from.soft_bodies().filter(|soft| soft.points().any(|id| bodies.contains_key(&id))) {
        to.copy_soft_body(soft, copy_of, |id| joints.get(&id).copied())?;
    }
    for (name, copy) in from_info.names.iter().filter_map(|(name, &id)| Some((name, copy_of(id)?))) {
        if !to_info.names.get(name).is_some_and(|&id| to.contains(id)) {
            to_info.names.insert(name.clone(), copy);
        }
    }

    let mut added: Vec<_> = bodies.values().copied().map(Thing::Body).collect();
    for (id, field) in from.fields() {
        let field = match field.source().map(copy_of) {
            Some(Some(source)) => field.following(source),
            _ if !things.contains(&Thing::Field(id)) => continue,
            _ => field.clone().at(field.position()),
        };
        added.push(Thing::Field(to.add_field(field)?));
    }
    for &thing in things {
        match thing {
            Thing::Emitter(id) => added.push(Thing::Emitter(to.add_emitter(from.emitter(id)?.clone())?)),
            Thing::Sink(id) => added.push(Thing::Sink(to.add_sink(from.sink(id)?.clone())?)),
            _ => {}
        }
    }
    Ok(sorted(added))
}

/// The joint that holds the body at one `end` as `original` does, with the world in place of the other.
fn pinned(original: JointRef, end: usize, world: &World) -> Result<Joint> {
    let ((first, second), mut joint) = (original.bodies(), *original.joint());
    let Some(second) = second else { return Ok(joint) };
    let bodies = [world.body(first)?, world.body(second)?];
    // A length is the same from either end.
    let end_of_coordinate = if joint.length.is_some() { 0 } else { end };
    let sense = [1.0, -1.0][end_of_coordinate];
    joint.anchors = [joint.anchors[end], Anchor::Local(original.anchors()[1 - end])];
    if joint.kind.has_axis() {
        joint.axis = bodies[1].vector_to_world(joint.axis);
    }
    joint.reference_angle = joint.reference_angle.map(|angle| bodies[1 - end].angle() + sense * angle);
    joint.motor = joint.motor.map(|motor| Motor::new(sense * motor.speed, motor.strength));
    joint.limits = joint.limits.map(|[lower, upper]| [[lower, upper], [-upper, -lower]][end_of_coordinate]);
    joint.target = joint.target.map(|target| sense * target);
    joint.velocity = sense * bodies[1].vector_to_world(joint.velocity);
    if end == 1 && joint.kind == JointKind::Pulley {
        (joint.first_pulley, joint.second_pulley) = (joint.second_pulley, joint.first_pulley);
        (joint.ratio, joint.length) = (joint.ratio.recip(), None);
    }
    Ok(joint)
}
