//! Finding a body by what a user calls it.

use anyhow::{Result, bail, ensure};
use shingle::BodyId;

use super::Session;

/// How many names a message lists.
const LISTED: usize = 12;

impl Session {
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
