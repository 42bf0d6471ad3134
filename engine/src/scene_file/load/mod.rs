//! Builds the world that a document describes.

mod bodies;
mod forces;
mod soft;

use std::collections::BTreeMap;

use toml::Spanned;
use toml::de::DeTable;

use super::body::Templates;
use super::entries::{Document, WALLS, WorldKeys};
use super::error::{Fault, Under, need};
use super::keys::{Keys, Pair, set};
use super::shape::Parts;
use super::{SceneInfo, VERSION};
use crate::error::check;
use crate::{BodyId, Bounds, JointId, Material, MutualGravity, Settings, Vec2, World};

struct Loader {
    world: World,
    info: SceneInfo,
    templates: Templates,
    /// The named crowds, fills and soft bodies.
    groups: BTreeMap<String, Vec<BodyId>>,
    /// One for each `[[joint]]`.
    joints: Vec<JointId>,
    parts: Parts,
    /// The bodies, and the places of fills, that have been asked for so far.
    bodies: usize,
    places: usize,
}

pub fn load(document: Spanned<DeTable>) -> Result<(World, SceneInfo), Fault> {
    // First of all, as a later version may have other keys.
    check_version(document.get_ref()).under("version")?;
    let document: Document = serde_path_to_error::deserialize(toml::de::Deserializer::from(document))?;
    let view = document.view.map(corners).transpose().under("view")?;
    let mut loader = Loader {
        world: empty_world(document.world.unwrap_or_default()).under("world")?,
        info: SceneInfo { title: document.title, about: document.about, view, ..SceneInfo::default() },
        templates: Templates::default(),
        groups: BTreeMap::new(),
        joints: Vec::new(),
        parts: Parts::default(),
        bodies: 0,
        places: 0,
    };
    for (name, keys) in document.template.into_iter().flatten() {
        loader.templates.add(name.clone(), keys, &mut loader.parts).under(&name).under("template")?;
    }
    // What takes few words to ask for is counted before anything is built.
    let fills = loader.each("fill", document.fill, Loader::plan_fill)?;
    let soft_bodies = loader.each("soft_body", document.soft_body, Loader::plan_soft_body)?;
    loader.each("body", document.body, Loader::add_body)?;
    loader.each("crowd", document.crowd, Loader::add_crowd)?;
    loader.each("soft_body", Some(soft_bodies), Loader::add_soft_body)?;
    loader.each("fill", Some(fills), Loader::add_fill)?;
    loader.joints = loader.each("joint", document.joint, Loader::add_joint)?;
    loader.each("soft_mesh", document.soft_mesh, Loader::add_mesh)?;
    loader.each("field", document.field, Loader::add_field)?;
    let pair_forces =
        loader.each("pair_force", document.pair_force, |loader, keys| keys.force(&loader.world))?;
    loader.world.add_pair_forces(pair_forces).under("pair_force")?;
    loader.each("emitter", document.emitter, Loader::add_emitter)?;
    loader.each("sink", document.sink, Loader::add_sink)?;
    loader.info.follow = document.follow.map(|name| loader.find(&name)).transpose().under("follow")?;
    Ok((loader.world, loader.info))
}

fn check_version(document: &DeTable) -> Result<(), Fault> {
    let missing = || {
        Fault::new(format!("a scene file starts with `version = {VERSION}`, a whole number with no quotes"))
    };
    let version =
        document.get("version").and_then(|version| version.get_ref().as_integer()).ok_or_else(missing)?;
    match u32::from_str_radix(version.as_str(), version.radix()) {
        Ok(VERSION) => Ok(()),
        _ => Err(Fault::new(format!("this engine reads version {VERSION}, but the file has {version}"))),
    }
}

/// The low and the high corner of a box, from any two opposite ones.
pub(super) fn corners(Pair(corners): Pair<Pair>) -> Result<[Vec2; 2], Fault> {
    let [one, other] = corners.map(Vec2::from);
    check::vector("a corner", one).and(check::vector("a corner", other))?;
    check::size("the width", (one.x - other.x).abs())?;
    check::size("the height", (one.y - other.y).abs())?;
    Ok([one.min(other), one.max(other)])
}

fn empty_world(mut keys: WorldKeys) -> Result<World, Fault> {
    let mut settings = Settings::default();
    set(&mut settings.gravity, keys.gravity.take());
    set(&mut settings.substeps, keys.substeps.take());
    set(&mut settings.accuracy.tolerance, keys.tolerance.take());
    set(&mut settings.accuracy.max_substeps, keys.max_substeps.take());
    set(&mut settings.accuracy.max_slices, keys.max_slices.take());
    set(&mut settings.accuracy.fluid_compression, keys.fluid_compression.take());
    set(&mut settings.sleeping, keys.sleeping.take());
    if let Some(bounds) = keys.bounds.take() {
        let ([min, max], mut material) = (corners(bounds).under("bounds")?, Material::OBSTACLE);
        let (bounds, mut walls) = (Bounds::new(min, max), keys.walls.take().unwrap_or_default());
        let bounds = match (keys.wrap.take(), keys.periodic.take()) {
            (Some(_), Some(_)) => {
                return Err(Fault::at_key("periodic", "give `wrap` or `periodic`, but not both"));
            }
            (Some(Pair([x, y])), None) => bounds.wrapping(x, y),
            (None, Some(Pair([x, y]))) => bounds.periodic(x, y),
            (None, None) => bounds,
        };
        walls.take_material(&mut material);
        walls.finish("walls, which have only a surface").under("walls")?;
        settings.bounds = Some(bounds.material(material));
    }
    let mut world = World::new(settings)?;
    if let Some(keys) = keys.mutual_gravity.take() {
        let mut gravity = MutualGravity::new(need(keys.constant, "constant").under("mutual_gravity")?);
        set(&mut gravity.softening, keys.softening);
        set(&mut gravity.opening_angle, keys.opening_angle);
        world.set_mutual_gravity(Some(gravity))?;
    }
    keys.finish("a world without bounds").map(|()| world)
}

/// Whether a name can be told from a reference into a group, and from the walls.
pub(super) fn is_allowed(name: &str) -> bool {
    !name.is_empty() && !name.contains('[') && name != WALLS
}

impl Loader {
    fn each<Entry, Output>(
        &mut self,
        key: &str,
        entries: Option<Vec<Entry>>,
        read: fn(&mut Self, Entry) -> Result<Output, Fault>,
    ) -> Result<Vec<Output>, Fault> {
        let entries = entries.into_iter().flatten().enumerate();
        entries.map(|(index, entry)| read(self, entry).under_entry(key, index)).collect()
    }

    fn count_bodies(&mut self, count: usize) -> Result<(), Fault> {
        self.bodies = self.bodies.saturating_add(count);
        Ok(check::count("bodies in a scene file", self.bodies, SceneInfo::MAX_BODIES)?)
    }

    fn new_name(&self, name: String) -> Result<String, Fault> {
        if !is_allowed(&name) {
            Err(Fault::at_key("name", format!("a name cannot be empty, hold a `[`, or be \"{WALLS}\"")))
        } else if self.info.names.contains_key(&name) || self.groups.contains_key(&name) {
            Err(Fault::at_key("name", format!("the name \"{name}\" is used twice")))
        } else {
            Ok(name)
        }
    }

    fn name_group(&mut self, name: Option<String>, ids: Vec<BodyId>) -> Result<(), Fault> {
        if let Some(name) = name {
            self.groups.insert(self.new_name(name)?, ids);
        }
        Ok(())
    }

    /// The body called `name`, or `group[index]`.
    fn find(&self, reference: &str) -> Result<BodyId, Fault> {
        let member = reference.strip_suffix(']').and_then(|rest| rest.split_once('['));
        let (name, index) = member.unwrap_or((reference, ""));
        if let Some(group) = self.groups.get(name) {
            let advice =
                || format!("\"{name}\" has {} bodies: write \"{name}[0]\" for the first", group.len());
            return index
                .parse()
                .ok()
                .and_then(|index: usize| group.get(index).copied())
                .ok_or_else(|| Fault::new(advice()));
        }
        let id =
            if reference == WALLS { self.world.walls() } else { self.info.names.get(reference).copied() };
        id.ok_or_else(|| Fault::new(format!("no body is named \"{reference}\"")))
    }
}
