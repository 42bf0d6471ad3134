//! What users call bodies and joints.

use anyhow::{Context, Result, bail, ensure};
use shingle::{BodyId, JointId, JointKind, JointRef, SceneInfo};

use super::Session;
use super::setup::Setup;

/// How many names a message lists.
const LISTED: usize = 12;

/// The kinds of joint that a user can choose, and their names on the screen.
pub(super) const JOINT_KINDS: [JointKind; 12] = {
    use JointKind::*;
    [Spring, Distance, Rope, Revolute, Prismatic, Weld, Wheel, Gear, Rack, Pulley, Winch, Friction]
};
pub(super) const JOINT_NAMES: [&str; 12] = [
    "Spring", "Rod", "Rope", "Hinge", "Slider", "Weld", "Wheel", "Gear", "Rack", "Pulley", "Winch",
    "Friction",
];

/// What a scene calls a body.
pub(super) fn name_of(info: &SceneInfo, id: BodyId) -> Option<String> {
    info.names.iter().find(|(_, named)| **named == id).map(|(name, _)| name.clone())
}

impl Setup {
    pub(super) fn name_of_body(&self, id: BodyId) -> String {
        name_of(&self.info, id).unwrap_or_else(|| format!("body {}", id.index()))
    }

    pub(super) fn name_of_joint(&self, joint: JointRef) -> String {
        format!("{} {}", kind_of(joint).to_lowercase(), joint.id().index())
    }
}

pub(super) fn kind_of(joint: JointRef) -> &'static str {
    JOINT_KINDS.iter().position(|&it| it == joint.joint().kind).map_or("Hand", |place| JOINT_NAMES[place])
}

impl Session {
    /// The joint with this index, the only one on the body of this name, or the only one between two, as in `a/b`.
    pub fn find_joint(&self, name: &str) -> Result<JointId> {
        let world = self.world();
        if let Ok(index) = name.parse::<usize>() {
            let found = world.joints().map(|joint| joint.id()).find(|id| id.index() == index);
            let count = world.joint_count();
            return found.with_context(|| format!("there is no joint {index}; the {count} count from 0"));
        }
        let pair = name.split_once('/').filter(|_| !self.info().names.contains_key(name));
        let (one, other) = pair.unwrap_or((name, name));
        let [one, other] = [self.find_body(one)?, self.find_body(other)?];
        let found: Vec<_> =
            world.joints_of(one).filter(|&id| world.joints_of(other).any(|it| it == id)).collect();
        let indices: Vec<_> = found.iter().take(LISTED).map(|id| id.index().to_string()).collect();
        match found[..] {
            [id] => Ok(id),
            [] => bail!("`{name}` has no joint"),
            _ => bail!(
                "`{name}` has several joints; choose from {}, or name both bodies, as in `a/b`",
                indices.join(", ")
            ),
        }
    }

    /// The body with this name or this index, or a member of a scene file's group, as in `sand[1]`.
    pub fn find_body(&self, name: &str) -> Result<BodyId> {
        let (world, names) = (self.world(), &self.info().names);
        let by_index = || {
            let index: usize = name.parse().ok()?;
            world.bodies().map(|body| body.id()).find(|id| id.index() == index)
        };
        if let Some(id) = names.get(name).copied().filter(|&id| world.contains(id)).or_else(by_index) {
            return Ok(id);
        }
        if name.contains('[') {
            let has_groups = !self.info().groups.is_empty();
            ensure!(
                has_groups,
                "cannot find `{name}`: only a scene file can name groups, and none is named here"
            );
            return Ok(self.info().find_body(world, name)?);
        }
        let listed = names.keys().take(LISTED).map(String::as_str).collect::<Vec<_>>().join(", ");
        let advice = match names.len() {
            0 => "no single body has a name, so give an id from --csv".into(),
            1..=LISTED => format!("choose from {listed}"),
            _ => format!("the first names are {listed}"),
        };
        bail!("no body is called `{name}`; {advice}, or one of a group, as in `sand[0]`")
    }
}
