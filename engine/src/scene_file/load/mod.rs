//! Builds the world that a document describes.

mod bodies;
mod forces;
mod soft;
mod strays;
mod terrain;

use std::path::Path;

use super::advice::excerpt;
use super::body::Templates;
use super::document::{Content, Document, Value};
use super::entries::{OpeningKeys, UnitKeys, WALLS, WorldKeys, check_keys};
use super::error::{Fault, Under, need};
use super::keys::{Keys, Pair, set};
use super::pair_force::PairForceKeys;
use super::read::{Read, optional};
use super::shape::Parts;
use super::{Opening, SceneError, SceneInfo, Units, VERSION, limits};
use crate::error::check;
use crate::sources::Effort;
use crate::{BodyId, Bounds, JointId, MutualGravity, Settings, Vec2, World};
use strays::Strays;

struct Loader {
    world: World,
    info: SceneInfo,
    templates: Templates,
    /// One for each `[[joint]]`.
    joints: Vec<JointId>,
    parts: Parts,
    /// The bodies, and the places of fills, that have been asked for so far.
    bodies: usize,
    places: usize,
    /// The cells of terrain.
    cells: usize,
    /// What is left for trying those places.
    effort: Effort,
    strays: Strays,
}

/// The most [effort](Effort) that all fills may take, which is some seconds of it.
const MAX_FILL_EFFORT: u64 = 1 << 32;

/// `file` is for the warnings.
pub fn load(document: &Document, file: Option<&Path>) -> Result<(World, SceneInfo), SceneError> {
    let root = document.root();
    let Loader { world, mut info, strays, .. } = build(root).map_err(|fault| fault.locate(root))?;
    let warnings = strays.into_warnings().chain(doubtful_forces(root));
    info.warnings =
        warnings.map(|it| SceneError { file: file.map(Path::to_owned), ..it }.to_string()).collect();
    Ok((world, info))
}

fn build(root: Value) -> Result<Loader, Fault> {
    // First of all, as a later version may have other keys.
    check_version(root).under("version")?;
    limits::check(root)?;
    check_keys(root)?;
    let view = optional(root, "view")?.map(corners).transpose().under("view")?;
    let (title, about) = (optional(root, "title")?, optional(root, "about")?);
    let world = empty_world(optional(root, "world")?.unwrap_or_default()).under("world")?;
    let mut loader = Loader {
        strays: Strays::of(&world),
        world,
        info: SceneInfo { title, about, view, ..SceneInfo::default() },
        templates: Templates::default(),
        joints: Vec::new(),
        parts: Parts::default(),
        bodies: 0,
        places: 0,
        cells: 0,
        effort: Effort::up_to(MAX_FILL_EFFORT),
    };
    for (name, template) in root.get("template").into_iter().flat_map(Value::members) {
        let add = |keys| loader.templates.add(name.to_owned(), keys, &mut loader.parts);
        Read::read(template).and_then(add).under(name).under("template")?;
    }
    // What takes few words to ask for is counted before anything is built.
    loader.each(root, "fill", Loader::count_fill)?;
    loader.each(root, "soft_body", Loader::count_soft_body)?;
    loader.spawn_each(root, "body", Loader::add_body)?;
    loader.each(root, "terrain", Loader::add_terrain)?;
    loader.spawn_each(root, "crowd", Loader::add_crowd)?;
    loader.spawn_each(root, "soft_body", Loader::add_soft_body)?;
    loader.spawn_each(root, "fill", Loader::add_fill)?;
    loader.joints = loader.each(root, "joint", Loader::add_joint)?;
    loader.each(root, "soft_mesh", Loader::add_mesh)?;
    loader.each(root, "field", Loader::add_field)?;
    let pair_forces =
        loader.each(root, "pair_force", |loader, keys: PairForceKeys| keys.force(&loader.world))?;
    loader.world.add_pair_forces(pair_forces).under("pair_force")?;
    loader.each(root, "emitter", Loader::add_emitter)?;
    loader.each(root, "sink", Loader::add_sink)?;
    let follow: Option<String> = optional(root, "follow")?;
    loader.info.follow = follow.map(|name| loader.find(&name)).transpose().under("follow")?;
    loader.info.units = units(optional(root, "units")?.unwrap_or_default()).under("units")?;
    loader.info.opening = loader.opening(optional(root, "opening")?.unwrap_or_default()).under("opening")?;
    Ok(loader)
}

fn units(UnitKeys { length, mass, time, .. }: UnitKeys) -> Result<Units, Fault> {
    let symbol = |key: &str, given: Option<String>, usual: String| {
        let fault = || Fault::at_key(key, "a unit has from 1 to 12 letters, and no spaces");
        Some(given.unwrap_or(usual)).filter(|it| Units::is_symbol(it)).ok_or_else(fault)
    };
    let usual = Units::default();
    Ok(Units {
        length: symbol("length", length, usual.length)?,
        mass: symbol("mass", mass, usual.mass)?,
        time: symbol("time", time, usual.time)?,
    })
}

fn check_version(root: Value) -> Result<(), Fault> {
    match root.get("version").map(Value::content) {
        Some(Content::Integer(version)) if version == VERSION.into() => Ok(()),
        Some(Content::Integer(version)) => {
            Err(Fault::new(format!("this engine reads version {VERSION}, but the file has {version}")))
        }
        _ => Err(Fault::new(format!(
            "a scene file starts with `version = {VERSION}`, a whole number with no quotes"
        ))),
    }
}

/// A table of forces has any length, so a decimal comma in one is no error.
fn doubtful_forces(root: Value) -> Option<SceneError> {
    root.items_of("pair_force").enumerate().find_map(|(index, entry)| {
        let forces = entry
            .get("forces")
            .filter(|forces| forces.decimal_comma().is_some_and(|comma| comma.stands_out))?;
        let fault = Fault::at_key("forces", format!("there are {} values", forces.items().count()));
        Err::<(), _>(fault).under_entry("pair_force", index).err().map(|fault| fault.locate(root))
    })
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
    if let Some(bounds) = keys.bounds.take() {
        let [min, max] = corners(bounds).under("bounds")?;
        if keys.wrap.is_some() && keys.periodic.is_some() {
            return Err(Fault::at_key("periodic", "this is another name for `wrap`: give only one"));
        }
        let Pair([x, y]) = keys.wrap.take().or(keys.periodic.take()).unwrap_or(Pair([false; 2]));
        settings.bounds = Some(Bounds::new(min, max).wrapping(x, y));
    }
    std::mem::take(&mut keys.assigned).apply(&mut settings, "a world without bounds")?;
    let mut world = World::new(settings)?;
    if settings.bounds.is_some() && keys.walled.take() == Some(false) {
        world.remove_all(world.walls())?;
    }
    if let Some(keys) = keys.mutual_gravity.take() {
        let mut gravity = MutualGravity::new(need(keys.constant, "constant").under("mutual_gravity")?);
        set(&mut gravity.softening, keys.softening);
        set(&mut gravity.opening_angle, keys.opening_angle);
        world.set_mutual_gravity(Some(gravity))?;
    }
    keys.finish("a world without bounds").map(|()| world)
}

impl Loader {
    /// Reads the entries under `key` one at a time, as all at once would take far more than the world.
    fn each<Entry: Read, Output>(
        &mut self,
        root: Value,
        key: &str,
        add: fn(&mut Self, Entry) -> Result<Output, Fault>,
    ) -> Result<Vec<Output>, Fault> {
        let entries = root.items_of(key).map(Entry::read).enumerate();
        entries.map(|(index, keys)| keys.and_then(|keys| add(self, keys)).under_entry(key, index)).collect()
    }

    /// As [`each`](Self::each), for the entries that make bodies.
    fn spawn_each<Entry: Read, Ids: AsRef<[BodyId]>>(
        &mut self,
        root: Value,
        key: &str,
        spawn: fn(&mut Self, Entry) -> Result<Ids, Fault>,
    ) -> Result<(), Fault> {
        for (index, entry) in root.items_of(key).enumerate() {
            let ids = Entry::read(entry).and_then(|keys| spawn(self, keys)).under_entry(key, index)?;
            self.note_strays((key, index), entry, ids.as_ref());
        }
        Ok(())
    }

    fn opening(&self, keys: OpeningKeys) -> Result<Opening, Fault> {
        let OpeningKeys { tool, show, plot, against, of, bodies, .. } = keys;
        let bodies =
            bodies.iter().flatten().map(|name| self.find(name)).collect::<Result<_, _>>().under("bodies")?;
        Ok(Opening {
            tool,
            show: show.unwrap_or_default(),
            plot: plot.unwrap_or_default(),
            against,
            of,
            bodies,
        })
    }

    fn count_bodies(&mut self, count: usize) -> Result<(), Fault> {
        self.bodies = self.bodies.saturating_add(count);
        Ok(check::count("bodies in a scene file", self.bodies, SceneInfo::MAX_BODIES)?)
    }

    fn new_name(&self, name: String) -> Result<String, Fault> {
        if !SceneInfo::is_name(&name) {
            Err(Fault::at_key("name", format!("a name cannot be empty, hold a `[`, or be \"{WALLS}\"")))
        } else if self.info.names.contains_key(&name) || self.info.groups.contains_key(&name) {
            Err(Fault::at_key("name", format!("the name \"{}\" is used twice", excerpt(&name))))
        } else {
            Ok(name)
        }
    }

    fn name_group(&mut self, name: Option<String>, ids: Vec<BodyId>) -> Result<Vec<BodyId>, Fault> {
        if let Some(name) = name {
            self.info.groups.insert(self.new_name(name)?, ids.clone());
        }
        Ok(ids)
    }

    /// The body called `name`, or `group[index]`.
    fn find(&self, reference: &str) -> Result<BodyId, Fault> {
        self.info.find_body(&self.world, reference).map_err(Fault::new)
    }
}
