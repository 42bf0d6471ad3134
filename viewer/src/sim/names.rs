//! Finding a body by what a user calls it.

use std::borrow::Cow;
use std::fs;

use anyhow::{Context, Result, anyhow, bail};
use shingle::{BodyId, World};
use toml::de::DeTable;

use super::{Session, Source};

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
            return member(&self.document().source, name).with_context(|| format!("cannot find `{name}`"));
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

/// Only the loader knows the groups of a scene file, and it gives the same handles every time.
/// So the file is loaded once more, with `reference` as the body to follow.
fn member(source: &Source, reference: &str) -> Result<BodyId> {
    let text = match source {
        Source::Example(example) => Some(Cow::from(example.text)),
        // A pipe cannot be read twice.
        Source::File(path) if path.is_file() => String::from_utf8(fs::read(path)?).ok().map(Cow::from),
        _ => None,
    };
    let text = text.context("only a scene file on disk has groups, so give an id from --csv")?;
    let mut text = text.trim_start_matches('\u{FEFF}').to_owned();
    let quoted = toml::Value::from(reference).to_string();
    let followed = DeTable::parse(&text)?.get_ref().get("follow").map(|value| value.span());
    match followed {
        Some(span) => text.replace_range(span, &quoted),
        None => text.insert_str(0, &format!("follow = {quoted}\n")),
    }
    let (_, info) = World::from_scene_toml(&text).map_err(|error| anyhow!(error.message))?;
    info.follow.context("the scene file has no such body")
}
