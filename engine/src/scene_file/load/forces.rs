//! The entries that act on bodies: joints and fields.

use super::Loader;
use crate::scene_file::advice::{self, excerpt};
use crate::scene_file::entries::{FieldKeys, JointKeys, MotorKeys};
use crate::scene_file::error::{Fault, Under, need};
use crate::scene_file::keys::Pair;
use crate::{Anchor, Drive, Field, FieldKind, Joint, JointId, JointKind, Stiffness, Vec2};

impl Loader {
    pub(super) fn add_joint(&mut self, mut keys: JointKeys) -> Result<JointId, Fault> {
        let find = |(index, name): (usize, &String)| self.find(name).under_entry("bodies", index);
        let bodies: Vec<_> =
            need(keys.bodies.as_ref(), "bodies")?.iter().enumerate().map(find).collect::<Result<_, _>>()?;
        let (first, second) = match bodies[..] {
            [first] => (first, None),
            [first, second] => (first, Some(second)),
            _ => return Err(Fault::at_key("bodies", "name two bodies, or one to pin it to the world")),
        };
        let mut joint = Joint::new(need(keys.assigned.take("kind"), "kind")?);
        joint.anchors = anchors(&keys, joint.kind, second.is_none())?;
        joint.stiffness = stiffness(&keys)?;
        if joint.kind == JointKind::Grab {
            joint.stiffness = joint.stiffness.or(Joint::grab(Vec2::ZERO, 0.0).stiffness);
            // Files that 0.2 saved have one, though a grab holds no angle.
            keys.assigned.remove("reference_angle");
        }
        let required: &[_] = match joint.kind {
            JointKind::Gear | JointKind::Rack => &["ratio"],
            JointKind::Pulley => &["first_pulley", "second_pulley"],
            _ => &[],
        };
        required.iter().try_for_each(|key| keys.assigned.require(key))?;
        if let Some(motor) = &keys.motor {
            let [speed, strength] = [need(motor.speed, "speed"), need(motor.strength, "strength")];
            joint = joint.motor(speed.under("motor")?, strength.under("motor")?);
        }
        let drive = keys.motor.as_ref().map_or(Ok(None), drive).under("motor")?;
        keys.assigned.apply(&mut joint, "this kind of joint")?;
        let id = match second {
            Some(second) => self.world.join(first, second, joint)?,
            None => self.world.pin(first, joint)?,
        };
        self.info.drives.extend(drive.map(|drive| (id, Drive { motor: joint.motor, ..drive })));
        Ok(id)
    }

    pub(super) fn add_field(&mut self, mut keys: FieldKeys) -> Result<(), Fault> {
        let mut field = Field::new(need(keys.assigned.take("kind"), "kind")?);
        let required: &[_] = match field.kind {
            FieldKind::Uniform { .. } => &["acceleration"],
            FieldKind::Wind { .. } if keys.assigned.has("quadratic_drag") => &["velocity"],
            FieldKind::Wind { .. } => &["linear_drag", "velocity"],
            FieldKind::PointGravity { .. } => &["strength"],
            FieldKind::BodyGravity { .. } => need(keys.follow.as_ref(), "follow").map(|_| &["constant"])?,
            FieldKind::Vortex { .. } => &["strength", "core"],
            FieldKind::Buoyancy { .. } => &["density", "drag"],
            FieldKind::Custom => return Err(Fault::at_key("kind", "a scene file cannot hold a closure")),
        };
        required.iter().try_for_each(|key| keys.assigned.require(key))?;
        field.source = keys.follow.map(|name| self.find(&name)).transpose().under("follow")?;
        keys.assigned.apply(&mut field, "this field, given its kind and its other keys")?;
        Ok(self.world.add_field(field).map(drop)?)
    }
}

fn drive(motor: &MotorKeys) -> Result<Option<Drive>, Fault> {
    let key = |name: &Option<String>| {
        let keys = r#""left", "right", "up", "down", or one letter from a to z or digit"#;
        let unknown = |name: &str| {
            let guess = Some(advice::for_name(name, Drive::ARROWS)).filter(|guess| !guess.is_empty());
            let advice = guess.unwrap_or(format!(": use {keys}"));
            Fault::new(format!("\"{}\" is not a key that can run a motor{advice}", excerpt(name)))
        };
        name.as_ref().map(|name| Drive::key(name).ok_or_else(|| unknown(name))).transpose()
    };
    match (key(&motor.forward).under("forward")?, key(&motor.backward).under("backward")?, motor.brake) {
        (None, None, None) => Ok(None),
        (None, None, Some(_)) => Err(Fault::at_key("brake", "this needs a `forward` or a `backward` key")),
        (forward, backward, brake) => {
            Ok(Some(Drive { forward, backward, brake: brake.unwrap_or(false), motor: None }))
        }
    }
}

fn anchors(keys: &JointKeys, kind: JointKind, is_pinned: bool) -> Result<[Anchor; 2], Fault> {
    let unclear = || Fault::at_key("at", "give exactly one of `at`, `anchors` and `world_anchors`");
    match (keys.at, keys.anchors, keys.world_anchors) {
        (Some(at), None, None) => kind
            .anchors_at(Some(at.into()), is_pinned)
            .ok_or_else(|| Fault::at_key("at", "a link between two bodies has two ends: give `anchors`")),
        (None, None, None) => kind.anchors_at(None, is_pinned).ok_or_else(unclear),
        (None, Some(Pair(points)), None) => Ok(points.map(|point| Anchor::Local(point.into()))),
        (None, None, Some(Pair(points))) => Ok(points.map(|point| Anchor::World(point.into()))),
        _ => Err(unclear()),
    }
}

fn stiffness(keys: &JointKeys) -> Result<Option<Stiffness>, Fault> {
    match (keys.stiffness, keys.damping, keys.frequency, keys.damping_ratio) {
        (None, None, None, None) => Ok(None),
        (Some(stiffness), damping, None, None) => {
            Ok(Some(Stiffness::constant(stiffness, damping.unwrap_or(0.0))))
        }
        (None, None, Some(frequency), ratio) => {
            Ok(Some(Stiffness::frequency(frequency, ratio.unwrap_or(0.0))))
        }
        _ => Err(Fault::at_key(
            "stiffness",
            "give `stiffness` with `damping`, or `frequency` with `damping_ratio`",
        )),
    }
}
